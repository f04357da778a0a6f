//! Values: literals, and the expressions that wait for a variable or a record.
//!
//! Every value is a head with operands, interned together with its type and place. Two values
//! without places are equal exactly if their ids are; [`Store::without_places`] gives that form.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::{Op, Place, RecordId, Store, Symbol, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ValueId(u32);

impl ValueId {
    pub const UNSET: ValueId = ValueId(0);

    pub const fn bit(is_set: bool) -> ValueId {
        ValueId(1 + is_set as u32)
    }
}

pub(crate) type Operands = SmallVec<[ValueId; 8]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Head {
    Unset,
    Bit(bool),
    Int(i64),
    String(Symbol),
    /// A string that prints as `[{...}]`.
    Code(Symbol),
    Def(RecordId),
    /// The operands are the bits, least significant first.
    Bits,
    List,
    /// The operands are pairs of a value and its name (a string or `?`), the operator's first.
    Dag,
    Variable(Symbol),
    /// The name of an anonymous record, which may still change if another record has taken it.
    AnonymousName(Symbol),
    BitOf(u32),
    FieldOf(Symbol),
    /// `Class<operands>`.
    Instance(RecordId),
    /// An operand of an instance that is given by name, with the parameter's position.
    NamedArgument(u32),
    /// The type is the one in `!op<type>`, or else `UNSET`. Bound variables are string operands.
    Op(Op, TypeId),
}

#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub head: Head,
    pub ty: TypeId,
    pub place: Place,
    first: u32,
    count: u32,
    /// The [`Symbol::mask`] of every variable inside.
    pub variables: u64,
    /// The number of parts when written out in full.
    pub size: u32,
    /// How deep dags and lists nest inside.
    pub nesting: u16,
    /// Whether it is made of literals alone.
    pub is_concrete: bool,
    has_places: bool,
}

impl Node {
    fn operands<'a>(&self, all: &'a [ValueId]) -> &'a [ValueId] {
        &all[self.first as usize..][..self.count as usize]
    }
}

pub(super) struct Values {
    nodes: Vec<Node>,
    operands: Vec<ValueId>,
    /// Each entry holds its hash, so that growing the table touches no node.
    table: HashTable<(ValueId, u32)>,
    without_places: FxHashMap<ValueId, ValueId>,
}

impl Default for Values {
    fn default() -> Self {
        let mut values = Values {
            nodes: Vec::new(),
            operands: Vec::new(),
            table: HashTable::new(),
            without_places: FxHashMap::default(),
        };
        // In the order of the constants of `ValueId`.
        values.intern(Head::Unset, TypeId::UNSET, Place::default(), &[], 1);
        values.intern(Head::Bit(false), TypeId::BIT, Place::default(), &[], 1);
        values.intern(Head::Bit(true), TypeId::BIT, Place::default(), &[], 1);
        values
    }
}

impl Values {
    pub fn bytes(&self) -> usize {
        self.nodes.len() * (size_of::<Node>() + 16) + size_of_val(&self.operands[..])
    }

    fn intern(
        &mut self,
        head: Head,
        ty: TypeId,
        place: Place,
        operands: &[ValueId],
        size: u32,
    ) -> ValueId {
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let hash = FxBuildHasher.hash_one((head, ty, place, operands)) as u32;
        let found = self.table.find(spread(hash), |&(id, other_hash)| {
            other_hash == hash && {
                let node = &self.nodes[id.0 as usize];
                (node.head, node.ty, node.place) == (head, ty, place)
                    && node.operands(&self.operands) == operands
            }
        });
        if let Some(&(id, _)) = found {
            return id;
        }
        let mut node = Node {
            head,
            ty,
            place,
            first: self.operands.len() as u32,
            count: operands.len() as u32,
            variables: match head {
                Head::Variable(name) | Head::AnonymousName(name) => name.mask(),
                _ => 0,
            },
            size,
            nesting: 0,
            is_concrete: !matches!(
                head,
                Head::Variable(_)
                    | Head::AnonymousName(_)
                    | Head::BitOf(_)
                    | Head::FieldOf(_)
                    | Head::Instance(_)
                    | Head::Op(..)
            ),
            has_places: place != Place::default(),
        };
        for operand in operands {
            let operand = &self.nodes[operand.0 as usize];
            node.variables |= operand.variables;
            node.size = node.size.saturating_add(operand.size);
            node.nesting = node.nesting.max(operand.nesting);
            node.is_concrete &= operand.is_concrete;
            node.has_places |= operand.has_places;
        }
        node.nesting += u16::from(matches!(head, Head::List | Head::Dag));
        let id = ValueId(self.nodes.len() as u32);
        self.nodes.push(node);
        self.operands.extend_from_slice(operands);
        (self.table).insert_unique(spread(hash), (id, hash), |&(_, hash)| spread(hash));
        id
    }
}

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
