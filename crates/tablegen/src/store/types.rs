//! Types, and the relations between them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{RecordId, Store};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TypeId(u32);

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
    all: Vec<Type>,
    ids: FxHashMap<Type, TypeId>,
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

impl Store {
    pub fn intern_type(&mut self, ty: Type) -> TypeId {
        let Types { all, ids } = &mut self.types;
        *ids.entry(ty).or_insert_with_key(|ty| {
            all.push(ty.clone());
            TypeId(all.len() as u32 - 1)
        })
    }

    pub fn list_type(&mut self, element: TypeId) -> TypeId {
        self.intern_type(Type::List(element))
    }

    pub fn bits_type(&mut self, width: usize) -> TypeId {
        self.intern_type(Type::Bits(width))
    }

    pub fn record_type(&mut self, classes: &[RecordId]) -> TypeId {
        self.intern_type(Type::Record(classes.into()))
    }

    pub fn ty(&self, ty: TypeId) -> &Type {
        &self.types.all[ty.0 as usize]
    }

    pub fn element_type(&self, list: TypeId) -> Option<TypeId> {
        match self.ty(list) {
            Type::List(element) => Some(*element),
            _ => None,
        }
    }

    pub fn width(&self, bits: TypeId) -> Option<usize> {
        match self.ty(bits) {
            Type::Bits(width) => Some(*width),
            _ => None,
        }
    }

    pub fn is_record_type(&self, ty: TypeId) -> bool {
        matches!(self.ty(ty), Type::Record(_))
    }

    /// The classes of a record type; none for any other type.
    pub fn classes_of(&self, ty: TypeId) -> &[RecordId] {
        match self.ty(ty) {
            Type::Record(classes) => classes,
            _ => &[],
        }
    }

    pub fn derives_from(&self, ty: TypeId, base: RecordId) -> bool {
        (self.classes_of(ty).iter()).any(|&it| it == base || self[it].ancestors.contains(&base))
    }

    /// Whether every value of type `from` is one of type `to` as it stands.
    pub fn is_subtype(&self, from: TypeId, to: TypeId) -> bool {
        from == to
            || match (self.ty(from), self.ty(to)) {
                (Type::List(from), Type::List(to)) => self.is_subtype(*from, *to),
                (Type::Record(_), Type::Record(bases)) => {
                    bases.iter().all(|&base| self.derives_from(from, base))
                }
                _ => false,
            }
    }

    /// Whether some values of type `from` convert to type `to`.
    pub fn is_convertible(&self, from: TypeId, to: TypeId) -> bool {
        match (self.ty(from), self.ty(to)) {
            (Type::Bit | Type::Bits(_), Type::Int)
            | (Type::Int, Type::Bit | Type::Bits(_))
            | (Type::Bit, Type::Bits(1))
            | (Type::Bits(1), Type::Bit) => true,
            (Type::List(from), Type::List(to)) => self.is_convertible(*from, *to),
            _ => self.is_subtype(from, to),
        }
    }

    /// A type that both `a` and `b` convert to.
    pub fn common_type(&mut self, a: TypeId, b: TypeId) -> Option<TypeId> {
        if a == b {
            Some(a)
        } else if self.is_record_type(a) && self.is_record_type(b) {
            Some(self.common_classes(a, b))
        } else if self.is_convertible(a, b) {
            Some(b)
        } else if self.is_convertible(b, a) {
            Some(a)
        } else {
            let element = self.common_type(self.element_type(a)?, self.element_type(b)?)?;
            Some(self.list_type(element))
        }
    }

    fn common_classes(&mut self, a: TypeId, b: TypeId) -> TypeId {
        let mut common = SmallVec::new();
        let mut pending: SmallVec<[RecordId; 8]> = self.classes_of(a).into();
        while let Some(class) = pending.pop() {
            if !self.derives_from(b, class) {
                pending.extend_from_slice(self.classes_of(self[class].ty));
            } else if !common.contains(&class) {
                common.push(class);
            }
        }
        common.sort_unstable();
        self.intern_type(Type::Record(common))
    }
}
