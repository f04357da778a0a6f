//! The memory layout of each type, and the scalars and vectors ("parts") that its values are
//! flattened to.

use dagsel_diagnostics::Span;
use dagsel_runtime::ir::Type;
use smallvec::SmallVec;

use crate::data_layout::DataLayout;
use crate::limits::{MAX_DEPTH, MAX_PARTS, MAX_SIZE};
use crate::types::{LIMB_BITS, Shape, TypeId, Types};
use crate::{Error, Result, error};

/// The offset and the type of each scalar or vector in a value. Most values have one.
pub type PartList = SmallVec<[(u64, Type); 1]>;

#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The node type of a scalar, a pointer or a vector.
    pub value: Option<Type>,
    /// The distance between two elements of an array.
    pub size: u64,
    pub align: u64,
    /// How many scalars and vectors a value holds. It saturates.
    pub part_count: u64,
    /// For each field of a structure, its offset and the number of parts before it.
    pub fields: Vec<(u64, u64)>,
    /// The type of an offset from a pointer, if it is narrower than the pointer.
    pub narrow_index: Option<Type>,
    depth: u32,
    /// Whether it is or holds an integer of over 128 bits.
    holds_limbs: bool,
}

/// Why a type has no layout, and the type within it that is at fault.
#[derive(Clone, Copy, Debug)]
enum Fault {
    Unsupported(TypeId),
    Undefined(TypeId),
    ContainsItself(TypeId),
    TooLarge(TypeId),
    TooDeep,
}

pub struct Layouts<'a> {
    pub types: &'a Types,
    pub data: DataLayout,
    layouts: Vec<Result<Layout, Fault>>,
}

impl<'a> Layouts<'a> {
    /// Lays out every type, members first.
    pub fn new(types: &'a Types, data: DataLayout) -> Layouts<'a> {
        let all = (0..types.count()).map(TypeId::new);
        // A type whose layout is needed before it is finished contains itself.
        let layouts = all
            .clone()
            .map(|ty| Err(Fault::ContainsItself(ty)))
            .collect();
        let mut this = Layouts {
            types,
            data,
            layouts,
        };
        let mut is_seen = vec![false; types.count()];
        let mut pending: Vec<_> = all.rev().map(|ty| (ty, false)).collect();
        while let Some((ty, has_members)) = pending.pop() {
            if has_members {
                this.layouts[ty.index()] = this.compute(ty);
            } else if !std::mem::replace(&mut is_seen[ty.index()], true) {
                pending.push((ty, true));
                let members = match types.shape(ty) {
                    Shape::Vector(_, element) | Shape::Array(_, element) => {
                        std::slice::from_ref(element)
                    }
                    Shape::Struct { fields, .. } => fields,
                    _ => &[],
                };
                pending.extend(members.iter().map(|member| (*member, false)));
            }
        }
        this
    }

    fn compute(&self, ty: TypeId) -> Result<Layout, Fault> {
        let member = |ty: &TypeId| self.layouts[ty.index()].as_ref().map_err(|fault| *fault);
        let first_class = |value: Type, align| Layout {
            value: Some(value),
            size: value.size_in_bytes().into(),
            align,
            part_count: 1,
            narrow_index: (self.types.address_space(ty)).and_then(|it| self.data.narrow_index(it)),
            ..Layout::default()
        };
        let mut layout = match self.types.shape(ty) {
            Shape::Void => Layout {
                align: 1,
                ..Layout::default()
            },
            Shape::Scalar(value) => first_class(*value, self.data.scalar_align(*value)),
            Shape::Limbs { width, .. } => Layout {
                size: width.div_ceil(8).into(),
                align: self.data.integer_align(*width),
                part_count: width.div_ceil(LIMB_BITS).into(),
                holds_limbs: true,
                ..Layout::default()
            },
            Shape::Pointer(space) => match self.data.pointer(*space) {
                (Type::VOID, _) => return Err(Fault::Unsupported(ty)),
                (value, align) => first_class(value, align),
            },
            Shape::Vector(length, element) => {
                let lane = member(element)?.value.filter(|lane| !lane.is_vector());
                let value = lane.and_then(|lane| lane.with_lanes(u32::try_from(*length).ok()?));
                let value = value.ok_or(Fault::Unsupported(ty))?;
                first_class(value, self.data.vector_align(value))
            }
            Shape::Array(length, element) => {
                let element = member(element)?;
                Layout {
                    size: element.size.saturating_mul(*length),
                    align: element.align,
                    part_count: element.part_count.saturating_mul(*length),
                    depth: element.depth + 1,
                    holds_limbs: element.holds_limbs,
                    ..Layout::default()
                }
            }
            Shape::Struct { fields, packed } => {
                let align = if *packed {
                    1
                } else {
                    self.data.aggregate_align
                };
                let mut layout = Layout {
                    align,
                    ..Layout::default()
                };
                for field in fields {
                    let field = member(field)?;
                    let align = if *packed { 1 } else { field.align };
                    let offset = layout.size.min(MAX_SIZE + 1).next_multiple_of(align);
                    layout.fields.push((offset, layout.part_count));
                    layout.size = offset + field.size;
                    layout.align = layout.align.max(align);
                    layout.part_count = layout.part_count.saturating_add(field.part_count);
                    layout.depth = layout.depth.max(field.depth + 1);
                    layout.holds_limbs |= field.holds_limbs;
                }
                layout
            }
            Shape::Named(_) => return Err(Fault::Undefined(ty)),
            Shape::Other(_) => return Err(Fault::Unsupported(ty)),
        };
        if layout.size > MAX_SIZE {
            return Err(Fault::TooLarge(ty));
        }
        if layout.depth > MAX_DEPTH {
            return Err(Fault::TooDeep);
        }
        layout.size = layout.size.next_multiple_of(layout.align);
        Ok(layout)
    }

    /// The layout of a type that is used at `span`.
    #[inline]
    pub fn of(&self, ty: TypeId, span: Span) -> Result<&Layout> {
        self.layouts[ty.index()]
            .as_ref()
            .map_err(|fault| self.explain(*fault, span))
    }

    #[cold]
    fn explain(&self, fault: Fault, span: Span) -> Error {
        let show = |ty| self.types.show(ty);
        let message = match fault {
            Fault::Unsupported(ty) => format!("the type `{}` is not supported", show(ty)),
            Fault::Undefined(ty) => format!("the type `{}` has no body", show(ty)),
            Fault::ContainsItself(ty) => format!("the type `{}` contains itself", show(ty)),
            Fault::TooLarge(ty) => format!("the type `{}` takes over {MAX_SIZE} bytes", show(ty)),
            Fault::TooDeep => format!("this type nests more than {MAX_DEPTH} deep"),
        };
        error(message, span)
    }

    /// The node type of a scalar, a pointer or a vector.
    #[inline]
    pub fn value_type(&self, ty: TypeId, span: Span) -> Result<Type> {
        (self.of(ty, span)?.value).ok_or_else(|| self.no_value_type(ty, span))
    }

    #[cold]
    fn no_value_type(&self, ty: TypeId, span: Span) -> Error {
        let found = self.types.show(ty);
        let message = match self.types.has_limbs(ty) {
            true => format!("`{found}` has over 128 bits, which is not supported here"),
            false => format!("expected a scalar or a vector, found `{found}`"),
        };
        error(message, span)
    }

    #[inline]
    pub fn parts(&self, ty: TypeId, span: Span) -> Result<PartList> {
        match self.of(ty, span)?.value {
            Some(value) => Ok(PartList::from_buf([(0, value)])),
            None => self.aggregate_parts(ty, span),
        }
    }

    /// Conventions pass a wide integer otherwise than its limbs.
    pub fn check_passable(&self, ty: TypeId, span: Span) -> Result<()> {
        if self.of(ty, span)?.holds_limbs {
            let message = "an integer of over 128 bits cannot be passed or returned";
            return Err(error(message, span));
        }
        Ok(())
    }

    /// The parts of an argument or a result.
    pub fn passed_parts(&self, ty: TypeId, span: Span) -> Result<PartList> {
        self.check_passable(ty, span)?;
        self.parts(ty, span)
    }

    fn aggregate_parts(&self, ty: TypeId, span: Span) -> Result<PartList> {
        if self.of(ty, span)?.part_count > MAX_PARTS {
            let message = format!("a value may hold at most {MAX_PARTS} scalars and vectors");
            return Err(error(message, span));
        }
        let mut parts = PartList::new();
        self.collect_parts(ty, 0, span, &mut parts)?;
        Ok(parts)
    }

    fn collect_parts(
        &self,
        ty: TypeId,
        start: u64,
        span: Span,
        parts: &mut PartList,
    ) -> Result<()> {
        let layout = self.of(ty, span)?;
        if let Some(value) = layout.value {
            parts.push((start, value));
        } else if layout.part_count > 0 {
            let members = (0..).map_while(|index| self.member(ty, index));
            for member in members {
                self.collect_parts(member.ty, start + member.offset, span, parts)?;
            }
        }
        Ok(())
    }

    /// The place of a field or an element, if an aggregate with a layout has one at `index`.
    pub fn member(&self, aggregate: TypeId, index: u64) -> Option<Member> {
        let layout = self.layouts[aggregate.index()].as_ref().ok()?;
        let ty = self.types.member(aggregate, index)?;
        let (offset, first_part) = match self.types.shape(aggregate) {
            Shape::Struct { .. } => layout.fields[index as usize],
            Shape::Limbs { .. } => (index * u64::from(LIMB_BITS / 8), index),
            _ => {
                let element = self.layouts[ty.index()].as_ref().ok()?;
                (
                    element.size * index,
                    element.part_count.saturating_mul(index),
                )
            }
        };
        Some(Member {
            ty,
            offset,
            first_part,
        })
    }
}

/// The position of a field or an element within its aggregate.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub ty: TypeId,
    pub offset: u64,
    pub first_part: u64,
}
