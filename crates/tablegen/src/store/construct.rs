//! Makes values, and takes them apart.

use super::place::Place;
use super::value::{Head, Node, Operands, ValueId};
use super::{RecordId, Store, Symbol, TypeId};

impl std::ops::Index<ValueId> for Store {
    type Output = Node;

    fn index(&self, value: ValueId) -> &Node {
        &self.values.nodes[value.0 as usize]
    }
}

impl Store {
    /// The value with these parts, not folded.
    pub fn value(&mut self, head: Head, ty: TypeId, place: Place, operands: &[ValueId]) -> ValueId {
        let size = match head {
            Head::String(text) | Head::Code(text) => 1 + self.text(text).len() as u32,
            _ => 1,
        };
        self.values.intern(head, ty, place, operands, size)
    }

    pub fn leaf(&mut self, head: Head, ty: TypeId) -> ValueId {
        self.value(head, ty, Place::default(), &[])
    }

    pub fn int(&mut self, value: i64) -> ValueId {
        self.leaf(Head::Int(value), TypeId::INT)
    }

    pub fn string(&mut self, text: &str) -> ValueId {
        self.string_or_code(text, false)
    }

    pub fn string_or_code(&mut self, text: &str, is_code: bool) -> ValueId {
        let head = if is_code { Head::Code } else { Head::String };
        let text = self.symbol(text);
        self.leaf(head(text), TypeId::STRING)
    }

    pub fn def(&mut self, record: RecordId) -> ValueId {
        self.leaf(Head::Def(record), self[record].ty)
    }

    pub fn bits(&mut self, bits: &[ValueId]) -> ValueId {
        let ty = self.bits_type(bits.len());
        self.value(Head::Bits, ty, Place::default(), bits)
    }

    /// A list; `ty` is the type of the whole.
    pub fn list(&mut self, ty: TypeId, elements: &[ValueId]) -> ValueId {
        self.value(Head::List, ty, Place::default(), elements)
    }

    pub fn operands(&self, value: ValueId) -> &[ValueId] {
        self[value].operands(&self.values.operands)
    }

    pub fn as_list(&self, value: ValueId) -> Option<&[ValueId]> {
        (self[value].head == Head::List).then(|| self.operands(value))
    }

    /// The `[value, name]` pairs of a dag: its operator's, and its arguments'.
    pub fn as_dag(&self, value: ValueId) -> Option<(&[ValueId; 2], &[[ValueId; 2]])> {
        let pairs = self.operands(value).as_chunks().0;
        pairs
            .split_first()
            .filter(|_| self[value].head == Head::Dag)
    }

    pub fn as_symbol(&self, value: ValueId) -> Option<Symbol> {
        match self[value].head {
            Head::String(text) | Head::Code(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_str(&self, value: ValueId) -> Option<&str> {
        self.as_symbol(value).map(|text| self.text(text))
    }

    pub fn as_def(&self, value: ValueId) -> Option<RecordId> {
        match self[value].head {
            Head::Def(record) => Some(record),
            _ => None,
        }
    }

    /// The number in an `int` literal.
    pub fn as_int(&self, value: ValueId) -> Option<i64> {
        match self[value].head {
            Head::Int(number) => Some(number),
            _ => None,
        }
    }

    /// The number in an `int`, a `bit`, or `bits` that are all known.
    pub fn as_number(&self, value: ValueId) -> Option<i64> {
        match self[value].head {
            Head::Int(number) => Some(number),
            Head::Bit(bit) => Some(bit.into()),
            Head::Bits => {
                (self.operands(value).iter().rev()).try_fold(0, |high, &bit| match self[bit].head {
                    Head::Bit(bit) => Some(high << 1 | i64::from(bit)),
                    _ => None,
                })
            }
            _ => None,
        }
    }

    /// One bit of a value of type `bit`, `bits` or `int`.
    pub fn bit_of(&mut self, value: ValueId, index: usize) -> ValueId {
        match self[value].head {
            Head::Unset => value,
            Head::Int(number) => ValueId::bit(index < 64 && number >> index & 1 == 1),
            Head::Bits => *self.operands(value).get(index).unwrap_or(&ValueId::UNSET),
            _ if self[value].ty == TypeId::BIT => value,
            _ => self.value(
                Head::BitOf(index as u32),
                TypeId::BIT,
                Place::default(),
                &[value],
            ),
        }
    }

    pub fn uses_variable(&self, value: ValueId, variable: ValueId) -> bool {
        let mut pending = vec![value];
        while let Some(part) = pending.pop() {
            if self[part].head == self[variable].head {
                return true;
            }
            let operands = self.operands(part).iter();
            pending.extend(operands.filter(|&&it| self[it].variables != 0));
        }
        false
    }

    /// The form in which values compare equal wherever they were written.
    pub fn without_places(&mut self, value: ValueId) -> ValueId {
        let node = self[value];
        if !node.has_places {
            return value;
        }
        if let Some(&known) = self.values.without_places.get(&value) {
            return known;
        }
        let mut operands = Operands::from_slice(self.operands(value));
        for operand in &mut operands {
            *operand = super::with_stack(|| self.without_places(*operand));
        }
        let bare = self.value(node.head, node.ty, Place::default(), &operands);
        self.values.without_places.insert(value, bare);
        bare
    }
}
