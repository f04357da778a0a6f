//! The suffixes `{bits}`, `[slice]` and `.field`, and the ranges that they share with statements.

use super::{Children, Elaborator};
use crate::Fallible;
use crate::store::{Head, Op, Operands, TypeId, ValueId};
use crate::syntax::{Node, Nodes, Rule};

impl Elaborator<'_> {
    pub(super) fn suffix(&mut self, value: ValueId, node: Node) -> Fallible<ValueId> {
        match node.as_rule() {
            Rule::bit_range => self.bit_range(value, node),
            Rule::slice => self.slice(value, node),
            _ => self.access(value, &node.into_inner().required()),
        }
    }

    /// The numbers of a list of ranges, which must be known now.
    pub(super) fn numbers(&mut self, pieces: Nodes) -> Fallible<Vec<i64>> {
        let mut numbers = Vec::new();
        for piece in pieces {
            let mut ends = piece.clone().into_inner();
            let first = self.value(ends.required(), None)?;
            numbers.extend(self.piece(&piece, first, ends.next())?);
            self.eval
                .check_length(numbers.len() as u128, self.eval.place)?;
        }
        Ok(numbers)
    }

    pub(super) fn piece(
        &mut self,
        node: &Node,
        first: ValueId,
        last: Option<Node>,
    ) -> Fallible<Vec<i64>> {
        let last = last.map_or(Ok(first), |it| self.value(it, None))?;
        let bound = |value| match self.eval.store.as_int(value) {
            Some(number @ 0..) => Ok(number),
            Some(_) => Err(self.error(node, "a range cannot be negative")),
            None => Err(self.mismatch(node, "a known integer", value)),
        };
        let (first, last) = (bound(first)?, bound(last)?);
        let place = self.place(node);
        self.eval.through(first, last, place)
    }

    fn bit_range(&mut self, value: ValueId, node: Node) -> Fallible<ValueId> {
        let store = &self.eval.store;
        let width = (store
            .as_int(value)
            .map(|_| 64)
            .or(store.width(self.type_of(value))))
        .ok_or_else(|| self.mismatch(&node, "`bits` or a known integer before this", value))?;
        let mut bits = Operands::new();
        for index in self.numbers(node.clone().into_inner())?.into_iter().rev() {
            if index >= width as i64 {
                return Err(
                    self.error(&node, format!("a value of {width} bits has no bit {index}"))
                );
            }
            bits.push(self.eval.store.bit_of(value, index as usize));
        }
        Ok(self.eval.store.bits(&bits))
    }

    fn slice(&mut self, list: ValueId, node: Node) -> Fallible<ValueId> {
        let ty = self.type_of(list);
        let element = (self.eval.store.element_type(ty))
            .ok_or_else(|| self.mismatch(&node, "a list before this", list))?;
        let place = self.place(&node);
        let mut pieces = node.into_inner();
        let is_alone = pieces.len() == 1;
        let mut all = None;
        while let Some(piece) = pieces.optional(Rule::piece) {
            let ends = piece.clone().into_inner().map(|it| self.value(it, None));
            let ends = ends.collect::<Fallible<Operands>>()?;
            let indices = match (
                &ends[..],
                self.type_of(ends[0]),
                self.type_of(ends[ends.len() - 1]),
            ) {
                (&[index], TypeId::INT, _) if is_alone => {
                    return self.apply(Op::Element, element, place, &[list, index]);
                }
                ([_], TypeId::INT, _) => self.eval.store.list(TypeId::INT_LIST, &ends),
                (&[indices], TypeId::INT_LIST, _) => indices,
                (_, TypeId::INT, TypeId::INT) => {
                    self.apply(Op::Through, TypeId::INT_LIST, place, &ends)?
                }
                (&[_, last], TypeId::INT, _) => {
                    return Err(self.type_mismatch(&piece, TypeId::INT, last));
                }
                _ => return Err(self.type_mismatch(&piece, TypeId::INT, ends[0])),
            };
            all = Some(match all {
                None => indices,
                Some(all) => {
                    self.apply(Op::ListConcat, TypeId::INT_LIST, place, &[all, indices])?
                }
            });
        }
        self.apply(
            Op::Slice,
            ty,
            place,
            &[list, all.expect("the grammar requires a piece")],
        )
    }

    fn access(&mut self, value: ValueId, name_node: &Node) -> Fallible<ValueId> {
        let name = self.identifier(name_node)?;
        let store = &self.eval.store;
        if !store.is_record_type(self.type_of(value)) {
            return Err(self.mismatch(name_node, "a record before this field", value));
        }
        let def = store.as_def(value);
        let owners = if def.is_some() {
            def.as_slice()
        } else {
            store.classes_of(self.type_of(value))
        };
        let fields = owners.iter().flat_map(|&owner| &store[owner].fields);
        let Some(ty) = fields.clone().find(|it| it.name == name).map(|it| it.ty) else {
            let error = store.unknown(
                "field",
                name,
                self.span(name_node),
                fields.map(|it| it.name),
            );
            return Err(Box::new(
                error.note(format!("the record is {}", store.describe(value))),
            ));
        };
        if let Some(&owner) = owners.iter().find(|&&it| store[it].field(name).is_some()) {
            self.note_field_use(owner, name, self.span(name_node));
        }
        let place = self.place(name_node);
        self.build(Head::FieldOf(name), ty, place, &[value])
    }
}
