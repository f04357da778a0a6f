//! Makes types, and says how they relate.

use smallvec::SmallVec;

use super::types::{Type, TypeId, Types};
use super::{RecordId, Store};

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
