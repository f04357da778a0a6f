//! The types of the bang operators and of their operands.

use super::state::Scope;
use super::{Children, Elaborator};
use crate::Fallible;
use crate::store::{Head, Op, Operands, Place, Type, TypeId, ValueId};
use crate::syntax::{Node, Nodes, Rule};

/// What an operator asks of an operand.
#[derive(Clone, Copy)]
enum Want {
    /// Any value, even `?`.
    Anything,
    /// A value that converts to this type.
    Like(TypeId),
    /// A value of this very type, or `?`.
    Exactly(TypeId),
    /// A value whose type passes the test. The string describes such a type in errors.
    Such(&'static str, fn(&Type) -> bool),
}

const INT: Want = Want::Like(TypeId::INT);
const STRING: Want = Want::Like(TypeId::STRING);
const DAG: Want = Want::Like(TypeId::DAG);
const TYPED: Want = Want::Such("a value", |ty| *ty != Type::Unset);
const LIST: Want = Want::Such("a list", |ty| matches!(ty, Type::List(_)));
const SIZED: Want = Want::Such("a list, a string or a dag", |ty| {
    matches!(ty, Type::List(_) | Type::String | Type::Dag)
});
const ITERABLE: Want = Want::Such("a list or a dag", |ty| {
    matches!(ty, Type::List(_) | Type::Dag)
});
const ORDERED: Want = Want::Such("a number or a string", |ty| {
    matches!(ty, Type::Bit | Type::Bits(_) | Type::Int | Type::String)
});
const COMPARABLE: Want = Want::Such("a number, a string or a record", |ty| {
    !matches!(ty, Type::Unset | Type::List(_) | Type::Dag)
});

/// The result and operand types of an operator that is not generic. The last operand type also
/// applies to any further operands.
fn signature(op: Op, parameter: TypeId) -> Option<(TypeId, &'static [Want])> {
    use Op::*;
    use Want::{Anything, Exactly, Like};
    Some(match op {
        Add | Sub | Mul | Div | And | Or | Xor | Shl | Sra | Srl => (TypeId::INT, &[INT]),
        Not | LogTwo | Initialized | IsA => (TypeId::INT, &[Anything]),
        Size | Empty => (TypeId::INT, &[SIZED]),
        Exists => (TypeId::INT, &[STRING]),
        Find => (
            TypeId::INT,
            &[
                Exactly(TypeId::STRING),
                Exactly(TypeId::STRING),
                Exactly(TypeId::INT),
            ],
        ),
        Match => (TypeId::BIT, &[STRING]),
        Cast => (parameter, &[Anything]),
        StrConcat => (TypeId::STRING, &[STRING]),
        ToLower | ToUpper | Repr => (TypeId::STRING, &[Anything]),
        Substr => (
            TypeId::STRING,
            &[Exactly(TypeId::STRING), Exactly(TypeId::INT)],
        ),
        Con => (TypeId::DAG, &[DAG]),
        GetDagOp => (parameter, &[Anything]),
        GetDagOpName => (TypeId::STRING, &[Anything]),
        GetDagArg => (parameter, &[DAG, TYPED]),
        GetDagName => (TypeId::STRING, &[DAG, INT]),
        SetDagOp => (TypeId::DAG, &[DAG, Like(TypeId::ANY_RECORD)]),
        SetDagOpName => (TypeId::DAG, &[DAG, STRING]),
        SetDagArg => (TypeId::DAG, &[Anything]),
        SetDagName => (TypeId::DAG, &[Anything, Anything, Exactly(TypeId::STRING)]),
        _ => return None,
    })
}

/// An operator whose operands are yet to be read.
struct Call<'p> {
    op: Op,
    node: Node<'p>,
    place: Place,
    operands: Nodes<'p>,
    expected: Option<TypeId>,
}

impl Elaborator<'_> {
    pub(super) fn operator(&mut self, node: Node, expected: Option<TypeId>) -> Fallible<ValueId> {
        let mut operands = node.clone().into_inner();
        let bang = operands.required();
        let (op, arity) = Op::named(bang.as_str()).ok_or_else(|| {
            crate::unknown(
                "operator",
                bang.as_str(),
                self.span(&bang),
                Op::NAMES.iter().copied(),
            )
        })?;
        let parameter = self.type_parameter(op, &bang, operands.optional(Rule::element))?;
        if !arity.contains(&operands.len()) {
            let wanted = match arity.into_inner() {
                (1, 1) => "1 operand".to_owned(),
                (least, usize::MAX) => format!("at least {least} operands"),
                (least, most) if least == most => format!("{least} operands"),
                (least, most) => format!("{least} to {most} operands"),
            };
            return Err(self.error(
                &node,
                format!("`{}` takes {wanted}, not {}", op.name(), operands.len()),
            ));
        }
        let place = self.place(&node);
        let mut call = Call {
            op,
            node,
            place,
            operands,
            expected,
        };
        let (ty, mut operands) = match signature(op, parameter) {
            Some((ty, wants)) => {
                let wants = (0..call.operands.len()).map(|it| wants[it.min(wants.len() - 1)]);
                (
                    ty,
                    wants
                        .map(|want| self.operand(&mut call, want))
                        .collect::<Fallible<_>>()?,
                )
            }
            None => self.generic(&mut call, parameter)?,
        };
        if op.looks_at_expected_type() {
            self.check_expected(&call, ty)?;
        }
        match (op, operands.len()) {
            (Op::Substr, 2) => operands.push(self.eval.store.int(i64::MAX)),
            (Op::Find, 2) => operands.push(self.eval.store.int(0)),
            _ => {}
        }
        let head = Head::Op(op, parameter);
        while op.is_associative() && operands.len() > 2 {
            let pair = operands.len() - 2;
            operands[pair] = self.build(head, ty, place, &operands[pair..])?;
            operands.pop();
        }
        self.build(head, ty, place, &operands)
    }

    fn type_parameter(&mut self, op: Op, bang: &Node, written: Option<Node>) -> Fallible<TypeId> {
        let name = op.name();
        let Some(written) = written else {
            return match op {
                _ if op.needs_type() => {
                    Err(self.error(bang, format!("`{name}` needs a type: `{name}<type>(...)`")))
                }
                Op::GetDagOp => Ok(TypeId::ANY_RECORD),
                _ => Ok(TypeId::UNSET),
            };
        };
        if !op.needs_type() && op != Op::GetDagOp {
            return Err(self.error(&written, format!("`{name}` takes no type")));
        }
        let ty = self.ty(written.clone())?;
        if op == Op::GetDagOp && !self.eval.store.is_record_type(ty) {
            return Err(self.error(&written, format!("the type of `{name}` must be a class")));
        }
        Ok(ty)
    }

    fn operand(&mut self, call: &mut Call, want: Want) -> Fallible<ValueId> {
        let hint = match want {
            Want::Like(ty) => Some(ty),
            _ => None,
        };
        self.operand_with_hint(call, want, hint)
    }

    fn operand_with_hint(
        &mut self,
        call: &mut Call,
        want: Want,
        hint: Option<TypeId>,
    ) -> Fallible<ValueId> {
        let node = call.operands.required();
        let value = self.value(node.clone(), hint)?;
        let found = self.type_of(value);
        match want {
            Want::Like(TypeId::ANY_RECORD) if !self.eval.store.is_record_type(found) => {
                Err(self.mismatch(&node, "a record", value))
            }
            Want::Like(ty) if self.eval.store.common_type(ty, found).is_none() => {
                Err(self.type_mismatch(&node, ty, value))
            }
            Want::Exactly(ty) if found != ty && found != TypeId::UNSET => {
                Err(self.type_mismatch(&node, ty, value))
            }
            Want::Such(what, test) if !test(self.eval.store.ty(found)) => {
                Err(self.mismatch(&node, what, value))
            }
            _ => Ok(value),
        }
    }

    /// The result and operands of an operator that has no [`signature`].
    fn generic(&mut self, call: &mut Call, parameter: TypeId) -> Fallible<(TypeId, Operands)> {
        let all = |ty, operands: &[ValueId]| Ok((ty, Operands::from_slice(operands)));
        match call.op {
            Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge => {
                let want = if matches!(call.op, Op::Eq | Op::Ne) {
                    COMPARABLE
                } else {
                    ORDERED
                };
                let left = self.operand(call, want)?;
                all(
                    TypeId::BIT,
                    &[left, self.operand(call, Want::Like(self.type_of(left)))?],
                )
            }
            Op::If => {
                let mut operands = Operands::from_slice(&[self.operand(call, Want::Anything)?]);
                let mut ty = None;
                for arm in call.operands.by_ref() {
                    operands.push(self.value(arm.clone(), call.expected)?);
                    ty = self.unify(ty, operands[operands.len() - 1], &arm)?;
                }
                Ok((
                    ty.ok_or_else(|| self.error(&call.node, "both values of this `!if` are `?`"))?,
                    operands,
                ))
            }
            Op::Subst => {
                let target = self.operand(call, Want::Anything)?;
                let replacement = self.operand_with_hint(call, Want::Anything, call.expected)?;
                let value = self.operand_with_hint(call, TYPED, call.expected)?;
                all(self.type_of(value), &[target, replacement, value])
            }
            Op::Head | Op::Tail | Op::ListFlatten => {
                let list = self.operand(call, LIST)?;
                let (ty, element) = (self.type_of(list), self.element_of(list));
                if let Some([] | [ValueId::UNSET, ..]) = self.eval.store.as_list(list) {
                    return Err(self.mismatch(&call.node, "a list with a first element", list));
                }
                let is_nested = self.eval.store.element_type(element).is_some();
                let unwraps = call.op == Op::Head || (call.op == Op::ListFlatten && is_nested);
                all(if unwraps { element } else { ty }, &[list])
            }
            Op::ListConcat | Op::ListRemove => {
                let (mut ty, mut operands) = (call.expected, Operands::new());
                while let Some(node) = call.operands.peek() {
                    let list = self.operand_with_hint(call, LIST, ty)?;
                    ty = self.unify(ty, list, &node)?;
                    operands.push(list);
                }
                Ok((ty.expect("there are operands"), operands))
            }
            Op::ListSplat => {
                let value = self.operand(call, TYPED)?;
                let ty = self.list_type(self.type_of(value), &call.node)?;
                all(ty, &[value, self.operand(call, INT)?])
            }
            Op::Interleave => {
                let list = self.operand(call, LIST)?;
                let element = self.element_of(list);
                if element != TypeId::STRING
                    && !self.eval.store.is_convertible(element, TypeId::INT)
                {
                    return Err(self.mismatch(&call.node, "a list of strings or numbers", list));
                }
                all(TypeId::STRING, &[list, self.operand(call, STRING)?])
            }
            Op::Instances if call.operands.is_empty() => all(
                self.eval.store.list_type(parameter),
                &[self.eval.store.string(".*")],
            ),
            Op::Instances => all(
                self.eval.store.list_type(parameter),
                &[self.operand(call, STRING)?],
            ),
            Op::Dag => {
                let operator = self.operand(call, Want::Anything)?;
                let values = self.operand(
                    call,
                    Want::Such("a list", |ty| matches!(ty, Type::List(_) | Type::Unset)),
                )?;
                let names = self.operand(call, Want::Exactly(TypeId::STRING_LIST))?;
                if [values, names] == [ValueId::UNSET; 2] {
                    return Err(self.error(&call.node, "`!dag` needs its arguments or their names"));
                }
                all(TypeId::DAG, &[operator, values, names])
            }
            Op::Range => self
                .range(call)
                .map(|operands| (TypeId::INT_LIST, operands)),
            Op::Foreach | Op::Filter => self.map(call),
            Op::Foldl => self.foldl(call),
            op => unreachable!("{op:?} has a signature or a syntax of its own"),
        }
    }

    /// Checks an operator's result against the type expected of the whole value. LLVM does this for
    /// some operators even if a suffix follows.
    fn check_expected(&self, call: &Call, ty: TypeId) -> Fallible<()> {
        let store = &self.eval.store;
        let Some(expected) = call.expected.filter(|&it| !store.is_convertible(ty, it)) else {
            return Ok(());
        };
        let (expected, ty) = (store.show_type(expected), store.show_type(ty));
        Err(self.error(
            &call.node,
            format!(
                "expected `{expected}`, but `{}` gives `{ty}`",
                call.op.name()
            ),
        ))
    }

    fn element_of(&self, list: ValueId) -> TypeId {
        self.eval
            .store
            .element_type(self.type_of(list))
            .expect("checked to be a list")
    }

    /// The start, end and step of `!range`.
    fn range(&mut self, call: &mut Call) -> Fallible<Operands> {
        const NUMBER: Want = Want::Such("`int`", |ty| *ty == Type::Int);
        const END: Want = Want::Such("`int` or a list", |ty| {
            matches!(ty, Type::Int | Type::List(_))
        });
        let (mut start, mut step) = (self.eval.store.int(0), self.eval.store.int(1));
        let mut end;
        if call.operands.len() == 1 {
            end = self.operand(call, END)?;
            if self.type_of(end) != TypeId::INT {
                end = self.apply(Op::Size, TypeId::INT, call.place, &[end])?;
            }
        } else {
            (start, end) = (self.operand(call, NUMBER)?, self.operand(call, NUMBER)?);
            if !call.operands.is_empty() {
                step = self.operand(call, NUMBER)?;
            }
        }
        Ok(Operands::from_slice(&[start, end, step]))
    }

    /// `!foreach` and `!filter`.
    fn map(&mut self, call: &mut Call) -> Fallible<(TypeId, Operands)> {
        let name = call.operands.required();
        let sequence = self.operand(
            call,
            if call.op == Op::Foreach {
                ITERABLE
            } else {
                LIST
            },
        )?;
        let mut ty = self.type_of(sequence);
        if ty != TypeId::DAG {
            self.expected_element(call.expected, &call.node)?;
        }
        let store = &self.eval.store;
        let hint = match call.op {
            Op::Foreach => call.expected.and_then(|it| store.element_type(it)),
            _ => None,
        };
        let mut scope = Scope {
            is_operator: true,
            ..Scope::default()
        };
        let name = self.bind(&mut scope, &name, store.element_type(ty).unwrap_or(ty))?;
        let makes_list = call.op == Op::Foreach && ty != TypeId::DAG;
        let want = if makes_list { TYPED } else { Want::Anything };
        let body = self.scoped(scope, |this| this.operand_with_hint(call, want, hint))?;
        if makes_list {
            ty = self.list_type(self.type_of(body), &call.node)?;
        }
        Ok((ty, Operands::from_slice(&[name, sequence, body])))
    }

    fn foldl(&mut self, call: &mut Call) -> Fallible<(TypeId, Operands)> {
        let (start, list) = (self.operand(call, TYPED)?, self.operand(call, LIST)?);
        let ty = self.type_of(start);
        let mut scope = Scope {
            is_operator: true,
            ..Scope::default()
        };
        let total = self.bind(&mut scope, &call.operands.required(), ty)?;
        let element = self.bind(&mut scope, &call.operands.required(), self.element_of(list))?;
        let node = call.operands.required();
        let body = self.scoped(scope, |this| this.value(node.clone(), None))?;
        if self.type_of(body) != ty {
            return Err(self.type_mismatch(&node, ty, body));
        }
        Ok((
            ty,
            Operands::from_slice(&[start, list, total, element, body]),
        ))
    }

    /// Declares an operator's variable in `scope`, and returns its name as an operand.
    fn bind(&mut self, scope: &mut Scope, node: &Node, ty: TypeId) -> Fallible<ValueId> {
        let mut parts = node.clone().into_inner();
        let name_node = parts.required();
        if name_node.as_rule() != Rule::identifier || !parts.is_empty() {
            return Err(self.error(node, "expected the name of a variable"));
        }
        let name = self.identifier(&name_node)?;
        let is_field = self
            .record
            .is_some_and(|it| self.eval.store[it].field(name).is_some());
        let is_bound = self
            .scopes
            .iter()
            .any(|it| it.is_operator && it.variables.contains_key(&name));
        if is_field || is_bound {
            return Err(self.already_defined(&name_node));
        }
        self.iterator(scope, &name_node, name, ty);
        Ok(self.eval.store.string(name_node.as_str()))
    }

    pub(super) fn cond(&mut self, node: Node, expected: Option<TypeId>) -> Fallible<ValueId> {
        let (mut ty, mut operands) = (None, Operands::new());
        let mut children = node.clone().into_inner();
        while let Some(condition) = children.next() {
            operands.push(self.value(condition, None)?);
            let arm = children.required();
            let value = self.value(arm.clone(), expected)?;
            ty = self.unify(ty, value, &arm)?;
            operands.push(value);
        }
        let ty = ty.ok_or_else(|| self.error(&node, "every value of this `!cond` is `?`"))?;
        let place = self.place(&node);
        self.apply(Op::Cond, ty, place, &operands)
    }
}
