//! Literals, class instances and pasting.

use super::{Children, Elaborator};
use crate::store::{Head, Op, Operands, Place, TypeId, ValueId};
use crate::syntax::{Node, Nodes, Rule};
use crate::{Fallible, limits};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Value,
    /// In a record's name or after `#`, an identifier that is not local stands for its own text.
    Name,
}

impl Elaborator<'_> {
    /// `expected` gives an empty list its type; the caller still has to convert the value.
    pub(super) fn value(&mut self, node: Node, expected: Option<TypeId>) -> Fallible<ValueId> {
        self.value_in(Mode::Value, node, expected)
    }

    pub(super) fn value_in(
        &mut self,
        mode: Mode,
        node: Node,
        expected: Option<TypeId>,
    ) -> Fallible<ValueId> {
        let mut children = node.clone().into_inner();
        let first = self.term(mode, &mut children, expected)?;
        if children.is_empty() {
            return Ok(first);
        }
        self.paste(&node, first, children, expected)
    }

    /// A primary value and its suffixes.
    fn term(
        &mut self,
        mode: Mode,
        children: &mut Nodes,
        expected: Option<TypeId>,
    ) -> Fallible<ValueId> {
        let node = children.required();
        let mut value = match node.as_rule() {
            Rule::identifier => match (children.optional(Rule::arguments), node.as_str()) {
                (Some(arguments), _) => self.instance(&node, arguments)?,
                (None, "true") => self.eval.store.int(1),
                (None, "false") => self.eval.store.int(0),
                (None, _) => self.name_value(&node, mode)?,
            },
            Rule::integer => self.integer(&node)?,
            Rule::string => {
                let mut text = unescape(node.as_str());
                while let Some(next) = children.optional(Rule::string) {
                    text += &unescape(next.as_str());
                }
                self.eval.store.string(&text)
            }
            Rule::code => {
                let text = &node.as_str()[2..node.as_str().len() - 2];
                self.eval
                    .store
                    .string_or_code(&text.replace("\r\n", "\n"), true)
            }
            Rule::unset => ValueId::UNSET,
            Rule::bits => self.bits(node)?,
            Rule::list => self.list(node, expected)?,
            Rule::dag => self.dag(node)?,
            Rule::cond => self.cond(node, expected)?,
            Rule::operator => self.operator(node, expected)?,
            rule => unreachable!("{rule:?} is not a value"),
        };
        while children
            .peek()
            .is_some_and(|it| it.as_rule() != Rule::paste)
        {
            value = self.suffix(value, children.required())?;
        }
        Ok(value)
    }

    /// `#` joins lists if its left side is one and strings otherwise, and groups to the right.
    fn paste(
        &mut self,
        whole: &Node,
        first: ValueId,
        pastes: Nodes,
        mut expected: Option<TypeId>,
    ) -> Fallible<ValueId> {
        let place = self.place(whole);
        let mut terms = Operands::new();
        let mut right = first;
        for paste in pastes {
            let is_list = self.eval.store.element_type(self.type_of(right)).is_some();
            let mut children = paste.into_inner();
            if is_list && children.is_empty() {
                break;
            }
            terms.push(right);
            expected = expected.filter(|_| is_list);
            right = match (is_list, children.is_empty()) {
                (true, _) => self.term(Mode::Value, &mut children, expected)?,
                (false, false) => self.term(Mode::Name, &mut children, None)?,
                (false, true) => self.eval.store.string(""),
            };
        }
        for left in terms.into_iter().rev() {
            if left == ValueId::UNSET || right == ValueId::UNSET {
                return Err(self.error(whole, "`?` cannot be pasted"));
            }
            let ty = self.type_of(left);
            right = if self.eval.store.element_type(ty).is_some() {
                self.apply(Op::ListConcat, ty, place, &[left, right])?
            } else {
                let operands = [self.stringify(left, place)?, self.stringify(right, place)?];
                self.apply(Op::StrConcat, TypeId::STRING, place, &operands)?
            };
        }
        Ok(right)
    }

    fn stringify(&mut self, value: ValueId, place: Place) -> Fallible<ValueId> {
        match self.type_of(value) {
            TypeId::STRING => Ok(value),
            _ => self.apply(Op::Cast, TypeId::STRING, place, &[value]),
        }
    }

    fn instance(&mut self, name: &Node, arguments: Node) -> Fallible<ValueId> {
        let class = self.class_named(name)?;
        let span = self.span(name).to(self.span(&arguments));
        let place = self.eval.store.place(span);
        let arguments = self.arguments(class, name, Some(arguments))?;
        let ty = self.eval.store.record_type(&[class]);
        self.build(Head::Instance(class), ty, place, &arguments)
    }

    pub(super) fn integer(&mut self, node: &Node) -> Fallible<ValueId> {
        let text = node.as_str();
        if let Some(digits) = text
            .strip_prefix("0b")
            .filter(|it| it.len() <= limits::BITS)
        {
            let bits: Operands = digits
                .bytes()
                .rev()
                .map(|it| ValueId::bit(it == b'1'))
                .collect();
            return Ok(self.eval.store.bits(&bits));
        }
        let number = match text.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).map(u64::cast_signed),
            None if text.starts_with('-') => text.parse(),
            None => text.parse().map(u64::cast_signed),
        };
        let number = number.map_err(|_| self.error(node, "this number does not fit in 64 bits"))?;
        Ok(self.eval.store.int(number))
    }

    fn bits(&mut self, node: Node) -> Fallible<ValueId> {
        let mut bits = Operands::new();
        for element in node.clone().into_inner() {
            let value = self.value(element.clone(), None)?;
            // Any other expression is one bit, whatever its type.
            let is_spliced = matches!(self.eval.store[value].head, Head::Bits | Head::Variable(_));
            match self
                .eval
                .store
                .width(self.type_of(value))
                .filter(|_| is_spliced)
            {
                Some(width) => {
                    bits.extend((0..width).rev().map(|it| self.eval.store.bit_of(value, it)))
                }
                None => {
                    let bit = self.eval.coerce(value, TypeId::BIT);
                    bits.push(bit.ok_or_else(|| self.mismatch(&element, "a bit", value))?);
                }
            }
            if bits.len() > limits::BITS {
                return Err(self.error(
                    &node,
                    format!("this value has more than {} bits", limits::BITS),
                ));
            }
        }
        bits.reverse();
        let bits = self.eval.store.bits(&bits);
        self.eval.checked(bits, Place::default())
    }

    fn list(&mut self, node: Node, expected: Option<TypeId>) -> Fallible<ValueId> {
        let expected_element = self.expected_element(expected, &node)?;
        let mut elements = Operands::new();
        let mut ty = None;
        let mut children = node.clone().into_inner();
        while let Some(element) = children.optional(Rule::value) {
            let value = self.value(element.clone(), expected_element)?;
            ty = self.unify(ty, value, &element)?;
            elements.push(value);
        }
        let written = children.next().map(|it| self.ty(it)).transpose()?;
        for (from, to) in [(ty, written), (written.or(ty), expected_element)] {
            let store = &self.eval.store;
            if let Some((from, to)) = from
                .zip(to)
                .filter(|&(from, to)| !store.is_convertible(from, to))
            {
                let (from, to) = (store.show_type(from), store.show_type(to));
                return Err(self.error(
                    &node,
                    format!("expected a list of `{to}`, found one of `{from}`"),
                ));
            }
        }
        let element = written.or(ty).or(expected_element).ok_or_else(|| {
            let error = self.error(&node, "the type of this list's elements is unknown");
            Box::new(error.help("write it after the list, as in `[]<int>`"))
        })?;
        let ty = self.list_type(element, &node)?;
        let list = self.eval.store.list(ty, &elements);
        self.eval.checked(list, Place::default())
    }

    /// The type that is expected of the elements of the list `node`.
    pub(super) fn expected_element(
        &self,
        expected: Option<TypeId>,
        node: &Node,
    ) -> Fallible<Option<TypeId>> {
        let Some(expected) = expected else {
            return Ok(None);
        };
        let store = &self.eval.store;
        match store.element_type(expected) {
            None => Err(self.error(
                node,
                format!("expected `{}`, found a list", store.show_type(expected)),
            )),
            element => Ok(element),
        }
    }

    /// The type that covers both `so_far` and `value`. A `?` fits any.
    pub(super) fn unify(
        &mut self,
        so_far: Option<TypeId>,
        value: ValueId,
        node: &Node,
    ) -> Fallible<Option<TypeId>> {
        match (so_far, self.type_of(value)) {
            (_, TypeId::UNSET) => Ok(so_far),
            (None, ty) => Ok(Some(ty)),
            (Some(so_far), ty) => match self.eval.store.common_type(so_far, ty) {
                None => Err(self.type_mismatch(node, so_far, value)),
                common => Ok(common),
            },
        }
    }

    fn dag(&mut self, node: Node) -> Fallible<ValueId> {
        let spans = node
            .clone()
            .into_inner()
            .skip(1)
            .map(|arg| self.program.span(&arg));
        let place = self.eval.store.dag_place(self.program.span(&node), spans);
        let mut operands = Operands::new();
        for part in node.into_inner() {
            if part.as_rule() == Rule::dag_head && !can_be_operator(&part) {
                return Err(self.error(
                    &part,
                    "a dag's operator must be a name, a list, `?`, `!cast` or `!getdagop`",
                ));
            }
            let mut children = part.into_inner();
            operands.push(match children.optional(Rule::value) {
                Some(value) => self.value(value, None)?,
                None => ValueId::UNSET,
            });
            let label = children.next();
            operands.push(label.map_or(ValueId::UNSET, |it| {
                self.eval.store.string(&it.as_str()[1..])
            }));
        }
        self.build(Head::Dag, TypeId::DAG, place, &operands)
    }
}

fn can_be_operator(head: &Node) -> bool {
    let first = head.clone().into_inner().required().into_inner().required();
    match first.as_rule() {
        Rule::identifier => !matches!(first.as_str(), "true" | "false"),
        Rule::unset | Rule::list => true,
        Rule::operator => matches!(
            first.into_inner().required().as_str(),
            "!cast" | "!getdagop"
        ),
        _ => false,
    }
}

/// The text of a string literal, whose escapes the preprocessor has checked.
fn unescape(literal: &str) -> String {
    let mut rest = &literal[1..literal.len() - 1];
    let mut text = String::new();
    while let Some((plain, escaped)) = rest.split_once('\\') {
        text += plain;
        text += match &escaped[..1] {
            "n" => "\n",
            "t" => "\t",
            quoted => quoted,
        };
        rest = &escaped[1..];
    }
    text + rest
}
