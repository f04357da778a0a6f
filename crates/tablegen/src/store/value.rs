//! Values: literals, and the expressions that wait for a variable or a record.
//!
//! Every value is a head with operands, interned together with its type and place. Two values
//! without places are equal exactly if their ids are; `Store::without_places` gives that form.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::place::Place;
use super::{Op, RecordId, Symbol, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ValueId(pub(super) u32);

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
    pub(super) first: u32,
    pub(super) count: u32,
    /// The [`Symbol::mask`] of every variable inside.
    pub variables: u64,
    /// The number of parts when written out in full.
    pub size: u32,
    /// How deep dags and lists nest inside.
    pub nesting: u16,
    /// Whether it is made of literals alone.
    pub is_concrete: bool,
    pub(super) has_places: bool,
}

impl Node {
    pub(super) fn operands<'a>(&self, all: &'a [ValueId]) -> &'a [ValueId] {
        &all[self.first as usize..][..self.count as usize]
    }
}

pub(super) struct Values {
    pub(super) nodes: Vec<Node>,
    pub(super) operands: Vec<ValueId>,
    /// Each entry holds its hash, so that growing the table touches no node.
    pub(super) table: HashTable<(ValueId, u32)>,
    pub(super) without_places: FxHashMap<ValueId, ValueId>,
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

    pub(super) fn intern(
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
