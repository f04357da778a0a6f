//! Types, and the relations between them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Identifies a record among its [`Records`](crate::Records).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RecordId(pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TypeId(pub(super) u32);

impl TypeId {
    pub const UNSET: TypeId = TypeId(0);
    pub const BIT: TypeId = TypeId(1);
    pub const INT: TypeId = TypeId(2);
    pub const STRING: TypeId = TypeId(3);
    pub const DAG: TypeId = TypeId(4);
    pub const ANY_RECORD: TypeId = TypeId(5);
    pub const INT_LIST: TypeId = TypeId(6);
    pub const STRING_LIST: TypeId = TypeId(7);
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    /// The type of `?` alone, which is related to no other.
    Unset,
    Bit,
    Int,
    String,
    Dag,
    Bits(usize),
    List(TypeId),
    /// A record that derives from all of these classes.
    Record(SmallVec<[RecordId; 4]>),
}

pub(super) struct Types {
    pub(super) all: Vec<Type>,
    pub(super) ids: FxHashMap<Type, TypeId>,
}

impl Default for Types {
    fn default() -> Self {
        // In the order of the constants of `TypeId`.
        let all = vec![
            Type::Unset,
            Type::Bit,
            Type::Int,
            Type::String,
            Type::Dag,
            Type::Record(SmallVec::new()),
            Type::List(TypeId::INT),
            Type::List(TypeId::STRING),
        ];
        let ids = all.iter().cloned().zip((0..).map(TypeId)).collect();
        Types { all, ids }
    }
}
