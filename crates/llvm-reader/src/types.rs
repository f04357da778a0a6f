//! LLVM's types, interned: two types are the same exactly if their ids are.

use std::fmt;

use dagsel_runtime::dense_id;
use dagsel_runtime::ir::Type;
use rustc_hash::FxHashMap;

use crate::limits::MAX_INTEGER_BITS;

dense_id! {
    /// An index into [`Types`].
    TypeId
}

impl TypeId {
    pub const VOID: TypeId = TypeId(0);
    pub const LABEL: TypeId = TypeId(1);
    pub const METADATA: TypeId = TypeId(2);
    pub const HALF: TypeId = TypeId(3);
    pub const FLOAT: TypeId = TypeId(4);
    pub const DOUBLE: TypeId = TypeId(5);
    pub const I1: TypeId = TypeId(6);
    pub const I8: TypeId = TypeId(7);
    pub const I32: TypeId = TypeId(8);
    pub const I64: TypeId = TypeId(9);
    pub const I16: TypeId = TypeId(10);
    pub const BFLOAT: TypeId = TypeId(11);
    /// A pointer into address space 0.
    pub const POINTER: TypeId = TypeId(12);
}

/// The width of each limb but the last.
pub const LIMB_BITS: u32 = 64;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Void,
    /// An integer or a float.
    Scalar(Type),
    /// An integer that is too wide for a node. Its members are `i64` limbs, and then `last`.
    Limbs {
        width: u32,
        last: TypeId,
    },
    /// A pointer into the address space of this number.
    Pointer(u32),
    Vector(u64, TypeId),
    Array(u64, TypeId),
    Struct {
        fields: Vec<TypeId>,
        packed: bool,
    },
    /// `%name`. Its body is kept apart, because it may come later in the file.
    Named(String),
    /// A type that no node can have, as it is written.
    Other(String),
}

#[derive(Debug)]
pub struct Types {
    shapes: Vec<Shape>,
    ids: FxHashMap<Shape, TypeId>,
    bodies: FxHashMap<TypeId, TypeId>,
}

impl Default for Types {
    fn default() -> Types {
        const USUAL_COUNT: usize = 28;
        let mut types = Types {
            shapes: Vec::with_capacity(USUAL_COUNT),
            ids: FxHashMap::with_capacity_and_hasher(USUAL_COUNT, Default::default()),
            bodies: FxHashMap::default(),
        };
        types.intern(Shape::Void);
        types.intern(Shape::Other("label".into()));
        types.intern(Shape::Other("metadata".into()));
        for ty in [
            Type::F16,
            Type::F32,
            Type::F64,
            Type::I1,
            Type::I8,
            Type::I32,
            Type::I64,
            Type::I16,
            Type::BF16,
        ] {
            types.intern(Shape::Scalar(ty));
        }
        types.intern(Shape::Pointer(0));
        types
    }
}

impl Types {
    pub fn intern(&mut self, shape: Shape) -> TypeId {
        *self.ids.entry(shape).or_insert_with_key(|shape| {
            self.shapes.push(shape.clone());
            TypeId::new(self.shapes.len() - 1)
        })
    }

    pub fn count(&self) -> usize {
        self.shapes.len()
    }

    /// Gives a named type its body, unless it has one already.
    pub fn define(&mut self, name: TypeId, body: TypeId) -> bool {
        self.bodies.insert(name, body).is_none()
    }

    /// The shape of a type, or of its body if it is named and defined.
    #[inline]
    pub fn shape(&self, ty: TypeId) -> &Shape {
        match &self.shapes[ty.index()] {
            Shape::Named(_) => self.body(ty),
            shape => shape,
        }
    }

    #[inline(never)]
    fn body(&self, named: TypeId) -> &Shape {
        &self.shapes[self.bodies.get(&named).unwrap_or(&named).index()]
    }

    /// The type of an element or a field, if there is one at `index`.
    pub fn member(&self, ty: TypeId, index: u64) -> Option<TypeId> {
        match self.shape(ty) {
            Shape::Vector(length, element) | Shape::Array(length, element) => {
                (index < *length).then_some(*element)
            }
            Shape::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            Shape::Limbs { width, last } => {
                let full = u64::from((width - 1) / LIMB_BITS);
                (index <= full).then_some(if index < full { TypeId::I64 } else { *last })
            }
            _ => None,
        }
    }

    /// The integer of so many bits, unless that is none or too many.
    pub fn integer(&mut self, width: u32) -> Option<TypeId> {
        let shape = match Type::int(width) {
            Some(ty) => Shape::Scalar(ty),
            None if !(1..=MAX_INTEGER_BITS).contains(&width) => return None,
            None => Shape::Limbs {
                width,
                last: self.integer((width - 1) % LIMB_BITS + 1)?,
            },
        };
        Some(self.intern(shape))
    }

    pub fn integer_width(&self, ty: TypeId) -> Option<u32> {
        match self.shape(ty) {
            Shape::Scalar(ty) if ty.is_int() => Some(ty.width()),
            Shape::Limbs { width, .. } => Some(*width),
            _ => None,
        }
    }

    #[inline]
    pub fn has_limbs(&self, ty: TypeId) -> bool {
        matches!(self.shape(ty), Shape::Limbs { .. })
    }

    pub fn is_aggregate(&self, ty: TypeId) -> bool {
        matches!(self.shape(ty), Shape::Array(..) | Shape::Struct { .. })
    }

    /// The length and the element of a vector.
    #[inline]
    pub fn vector(&self, ty: TypeId) -> Option<(u64, TypeId)> {
        match self.shape(ty) {
            Shape::Vector(length, element) => Some((*length, *element)),
            _ => None,
        }
    }

    /// A vector of `element` as long as `like`, or `element` itself if `like` is no vector.
    pub fn shaped_like(&mut self, like: TypeId, element: TypeId) -> TypeId {
        match self.vector(like) {
            Some((length, _)) => self.intern(Shape::Vector(length, element)),
            None => element,
        }
    }

    /// The address space of a pointer, or of a vector of pointers.
    #[inline]
    pub fn address_space(&self, ty: TypeId) -> Option<u32> {
        match self.shape(self.vector(ty).map_or(ty, |(_, element)| element)) {
            Shape::Pointer(space) => Some(*space),
            _ => None,
        }
    }

    /// The type as LLVM writes it.
    pub fn show(&self, ty: TypeId) -> impl fmt::Display {
        fmt::from_fn(move |f| self.write(f, ty))
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, ty: TypeId) -> fmt::Result {
        match &self.shapes[ty.index()] {
            Shape::Void => f.write_str("void"),
            Shape::Scalar(Type::F16) => f.write_str("half"),
            Shape::Scalar(Type::BF16) => f.write_str("bfloat"),
            Shape::Scalar(Type::F32) => f.write_str("float"),
            Shape::Scalar(Type::F64) => f.write_str("double"),
            Shape::Scalar(ty) => write!(f, "{ty}"),
            Shape::Limbs { width, .. } => write!(f, "i{width}"),
            Shape::Pointer(0) => f.write_str("ptr"),
            Shape::Pointer(space) => write!(f, "ptr addrspace({space})"),
            Shape::Vector(length, element) => write!(f, "<{length} x {}>", self.show(*element)),
            Shape::Array(length, element) => write!(f, "[{length} x {}]", self.show(*element)),
            Shape::Struct { fields, packed } => {
                f.write_str(if *packed { "<{" } else { "{" })?;
                for (index, field) in fields.iter().enumerate() {
                    write!(
                        f,
                        "{} {}",
                        if index > 0 { "," } else { "" },
                        self.show(*field)
                    )?;
                }
                f.write_str(if *packed { " }>" } else { " }" })
            }
            Shape::Named(name) => write!(f, "%{name}"),
            Shape::Other(text) => f.write_str(text),
        }
    }
}
