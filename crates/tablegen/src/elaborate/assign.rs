//! Giving values to fields, with `let`, and to template parameters, with arguments.

use dagsel_diagnostics::Span;

use super::Children;
use super::Elaborator;
use super::state::{End, Let};
use crate::Fallible;
use crate::store::{
    Field, Head, Op, Operands, Place, RecordId, Symbol, Type, TypeId, ValueId, with_stack,
};
use crate::syntax::{Node, Rule};

impl Elaborator<'_> {
    /// Reads a binding. The field's type is used as the value's expected type only inside a
    /// `record`.
    pub(super) fn binding(&mut self, node: Node, record: Option<RecordId>) -> Fallible<Let> {
        let mut children = node.into_inner();
        let end_word = children.optional(Rule::end_word);
        let name_node = children.required();
        let (name, name_span) = (self.identifier(&name_node)?, self.span(&name_node));
        let value = children.next_back().expect("the grammar requires a value");
        let bits = match children.optional(Rule::bit_range) {
            Some(range) => self.numbers(range.into_inner())?,
            None => self.numbers(children)?,
        };
        if let Some(word) = end_word.as_ref().filter(|_| !bits.is_empty()) {
            let message = format!(
                "`{}` takes a whole field, not a range of bits",
                word.as_str()
            );
            return Err(self.error(word, message));
        }
        let expected = match record {
            None => None,
            Some(_) if !bits.is_empty() => Some(self.eval.store.bits_type(bits.len())),
            Some(record) => {
                let index = self.field_position(record, name, name_span)?;
                Some(self.eval.store[record].fields[index].ty)
            }
        };
        let place = self.place(&value);
        Ok(Let {
            end: end_word.map(|it| match it.as_str() {
                "append" => End::Back,
                _ => End::Front,
            }),
            name,
            name_span,
            bits,
            value: self.value(value, expected)?,
            place,
        })
    }

    fn field_position(&self, record: RecordId, name: Symbol, span: Span) -> Fallible<usize> {
        let (store, record) = (&self.eval.store, &self.eval.store[record]);
        record.position(name).ok_or_else(|| {
            let error = store.unknown("field", name, span, record.fields.iter().map(|it| it.name));
            Box::new(error.label(store.span(record.place), "this record has no such field"))
        })
    }

    pub(super) fn apply_lets(&mut self, record: RecordId) -> Fallible<()> {
        let lets = std::mem::take(&mut self.lets);
        lets.iter()
            .try_for_each(|binding| self.assign(record, binding))?;
        self.lets = lets;
        Ok(())
    }

    pub(super) fn assign(&mut self, record: RecordId, binding: &Let) -> Fallible<()> {
        let index = self.field_position(record, binding.name, binding.name_span)?;
        self.note_field_use(record, binding.name, binding.name_span);
        let field = self.eval.store[record].fields[index];
        let value = if !binding.bits.is_empty() {
            self.with_bits(field.value, binding)?
        } else if self.eval.store[binding.value].head == Head::Variable(binding.name) {
            let name = self.eval.store.text(binding.name);
            return Err(self
                .eval
                .error(binding.place, format!("field `{name}` is set to itself")));
        } else if let Some(end) = binding.end.filter(|_| field.value != ValueId::UNSET) {
            self.extended(field, end, binding)?
        } else {
            binding.value
        };
        self.eval.set_field(record, index, value, binding.place)
    }

    fn extended(&mut self, field: Field, end: End, binding: &Let) -> Fallible<ValueId> {
        let store = &self.eval.store;
        let join = match store.ty(field.ty) {
            Type::List(_) => Op::ListConcat,
            Type::String => Op::StrConcat,
            Type::Dag => Op::Con,
            _ => {
                let (name, ty) = (store.text(field.name), store.show_type(field.ty));
                let message = format!(
                    "only a list, a string or a dag can be added to, and field `{name}` is `{ty}`"
                );
                return Err(crate::error(binding.name_span, message));
            }
        };
        let new = self.value_as(binding, field.ty)?;
        let operands = match end {
            End::Front => [new, field.value],
            End::Back => [field.value, new],
        };
        self.apply(join, field.ty, binding.place, &operands)
    }

    fn value_as(&mut self, binding: &Let, ty: TypeId) -> Fallible<ValueId> {
        self.eval.coerce(binding.value, ty).ok_or_else(|| {
            let store = &self.eval.store;
            let (ty, found) = (store.show_type(ty), store.describe(binding.value));
            (self.eval).error(binding.place, format!("expected `{ty}`, found {found}"))
        })
    }

    fn with_bits(&mut self, old: ValueId, binding: &Let) -> Fallible<ValueId> {
        let fail = |message: String| Err(crate::error(binding.name_span, message));
        let name = self.eval.store.text(binding.name).to_owned();
        if self.eval.store[old].head != Head::Bits {
            return fail(format!("field `{name}` is not of a `bits` type"));
        }
        let ty = self.eval.store.bits_type(binding.bits.len());
        let new = self.value_as(binding, ty)?;
        let mut bits = Operands::from_slice(self.eval.store.operands(old));
        let mut is_set = vec![false; bits.len()];
        for (from, &to) in binding.bits.iter().rev().enumerate() {
            match is_set.get_mut(to as usize) {
                None => return fail(format!("field `{name}` has no bit {to}")),
                Some(true) => return fail(format!("bit {to} of `{name}` is set twice")),
                Some(is_set) => *is_set = true,
            }
            bits[to as usize] = self.eval.store.bit_of(new, from);
        }
        Ok(self.eval.store.bits(&bits))
    }

    /// The arguments of the class or multiclass `template`, each of its parameter's type.
    pub(super) fn arguments(
        &mut self,
        template: RecordId,
        name: &Node,
        list: Option<Node>,
    ) -> Fallible<Operands> {
        let count = self.eval.store[template].parameters.len();
        let mut arguments = Operands::new();
        let mut named = Vec::new();
        for mut node in list.into_iter().flat_map(Node::into_inner) {
            let is_named = node.as_rule() == Rule::named;
            let mut index = arguments.len();
            if is_named {
                let mut children = node.into_inner();
                let key = children.required();
                node = children.required();
                index = self.parameter_position(template, &key)?;
                if index < arguments.len() - named.len() || named.contains(&index) {
                    return Err(
                        self.error(&key, format!("argument `{}` is given twice", key.as_str()))
                    );
                }
                named.push(index);
            } else if !named.is_empty() {
                return Err(self.error(&node, "a positional argument cannot follow a named one"));
            } else if index == count {
                let message = format!("too many arguments: `{}` takes {count}", name.as_str());
                return Err(self.error(&node, message));
            }
            let ty = self.eval.store[template].parameters[index].ty;
            let value = self.value(node.clone(), Some(ty))?;
            if is_named && value == ValueId::UNSET {
                return Err(self.error(&node, "a named argument cannot be `?`"));
            }
            let value = (self.eval.coerce(value, ty))
                .ok_or_else(|| self.type_mismatch(&node, ty, value))?;
            arguments.push(match is_named {
                true => self.eval.store.value(
                    Head::NamedArgument(index as u32),
                    TypeId::UNSET,
                    Place::default(),
                    &[value],
                ),
                false => value,
            });
        }
        let store = &self.eval.store;
        let omitted = (arguments.len() - named.len()..count).filter(|it| !named.contains(it));
        let mut omitted = omitted.map(|index| &store[template].parameters[index]);
        if let Some(parameter) = omitted.find(|it| !self.is_complete(it.value)) {
            let message = format!(
                "`{}` needs an argument for `{}`",
                name.as_str(),
                store.short_name(parameter)
            );
            return Err(Box::new(
                self.error(name, message)
                    .label(store.span(parameter.place), "declared here"),
            ));
        }
        Ok(arguments)
    }

    fn parameter_position(&self, template: RecordId, key: &Node) -> Fallible<usize> {
        let store = &self.eval.store;
        let names = store[template]
            .parameters
            .iter()
            .map(|it| store.short_name(it));
        let name = key.as_str().trim_matches('"');
        (names.clone().position(|it| it == name))
            .ok_or_else(|| crate::unknown("parameter", name, self.span(key), names))
    }

    /// Whether a default value makes its parameter optional. In LLVM it does not if it contains
    /// `?`, or one of a few unresolved operators.
    fn is_complete(&self, value: ValueId) -> bool {
        let store = &self.eval.store;
        let are_parts_complete =
            || with_stack(|| store.operands(value).iter().all(|&it| self.is_complete(it)));
        match store[value].head {
            Head::Unset | Head::Op(Op::Foldl | Op::IsA | Op::Exists | Op::Instances, _) => false,
            Head::Bits | Head::List | Head::Op(Op::Cond, _) => are_parts_complete(),
            Head::Op(op, _) if op.is_ternary() => are_parts_complete(),
            _ => true,
        }
    }
}
