//! The byte offset of a `getelementptr`: a constant plus scaled indices.

use smallvec::SmallVec;

use crate::ast::{Operand, Value};
use crate::layout::Layouts;
use crate::types::{Shape, TypeId};
use crate::{Result, error};

/// What a list of indices adds to a pointer.
pub struct Offset<'a> {
    /// It wraps, like the pointer.
    pub constant: u128,
    /// Each index that is not a literal, with the bytes between its elements.
    pub scaled: SmallVec<[(&'a Operand<'a>, u64); 2]>,
}

impl<'a> Offset<'a> {
    #[inline(always)]
    pub fn of(layouts: &Layouts, pointee: TypeId, indices: &'a [Operand]) -> Result<Offset<'a>> {
        let mut offset = Offset {
            constant: 0,
            scaled: SmallVec::new(),
        };
        let mut ty = pointee;
        for (position, index) in indices.iter().enumerate() {
            let index_type = layouts.value_type(index.ty, index.span)?;
            if !index_type.is_int() {
                return Err(error("an index must be an integer", index.span));
            }
            let literal = match &index.value {
                Value::Splat(lane) => lane.literal(),
                _ => index.literal(),
            };
            ty = match layouts.types.shape(ty) {
                _ if position == 0 => ty,
                Shape::Array(_, element) | Shape::Vector(_, element) => *element,
                _ => {
                    let field = literal.and_then(|it| layouts.member(ty, u64::try_from(it).ok()?));
                    let field = field.ok_or_else(|| {
                        error(
                            format!("`{}` has no such field", layouts.types.show(ty)),
                            index.span,
                        )
                    })?;
                    offset.constant = offset.constant.wrapping_add(field.offset.into());
                    ty = field.ty;
                    continue;
                }
            };
            let stride = layouts.of(ty, index.span)?.size;
            match literal {
                Some(bits) => {
                    let bytes = (index_type.signed(bits) as u128).wrapping_mul(stride.into());
                    offset.constant = offset.constant.wrapping_add(bytes);
                }
                None if stride == 0 => {}
                None => offset.scaled.push((index, stride)),
            }
        }
        Ok(offset)
    }
}
