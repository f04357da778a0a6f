//! OpenCL's image functions, as calls of symbols that a pattern file can bind.
//!
//! An image or a sampler is the low 32 bits of its argument. A missing coordinate is 0.

use dagsel_runtime::ir::{NewNode, NodeId, Op, SymbolId, Type};

use super::function::{Lowering, Parts};
use super::meaning::Image;

impl Lowering<'_> {
    /// `None` if the types are wrong. `ty` is void if the call has no result.
    pub fn image(
        &mut self,
        (call, symbol): (Image, SymbolId),
        ty: Type,
        operands: &[NodeId],
    ) -> Option<Parts> {
        let texel = Type::I32.with_lanes(4)?;
        let is_texel = |ty: Type| ty.width() > 0 && ty.to_int() == texel;
        let mut passed = vec![self.handle(*operands.first()?)?];
        match (call, &operands[1..]) {
            (Image::Sample, &[sampler, position]) if is_texel(ty) => {
                passed.push(self.handle(sampler)?);
                passed.extend(self.coordinates(position, Type::F32)?);
            }
            (Image::Load, &[position]) if is_texel(ty) => {
                passed.extend(self.coordinates(position, Type::I32)?);
            }
            (Image::Write, &[position, colour]) if is_texel(self.type_of(colour)) => {
                passed.extend(self.coordinates(position, Type::I32)?);
                passed.push(self.reinterpret(colour, texel));
            }
            (
                Image::Size(_) | Image::ChannelOrder | Image::ChannelDataType | Image::Sampler,
                [],
            ) if ty.is_scalar_int() => {}
            (Image::Dimensions, []) if matches!(ty.lanes(), 2 | 4) => {}
            _ => return None,
        }
        let node = |ty| NewNode::new(Op::CALL, ty).payload(symbol.0.into());
        if let Image::Write = call {
            return Some(self.effect(node(Type::VOID), &passed));
        }
        if let Image::ChannelOrder | Image::ChannelDataType | Image::Sampler = call {
            let word = self.builder.add(node(Type::I32), &passed);
            return Some(Parts::One(self.resize(word, ty, Op::ZEXT)));
        }
        let result = self.builder.add(node(texel), &passed);
        Some(Parts::One(match call {
            Image::Size(lane) => {
                let size = self.lanes(result)[usize::from(lane)];
                self.resize(size, ty, Op::ZEXT)
            }
            Image::Dimensions => {
                let mut sizes = self.lanes(result);
                sizes[3] = self.builder.constant(Type::I32, 0);
                self.build_vector(ty, &sizes[..ty.lanes() as usize])
            }
            _ => self.reinterpret(result, ty),
        }))
    }

    fn handle(&mut self, value: NodeId) -> Option<NodeId> {
        let ty = self.type_of(value);
        ty.is_scalar_int()
            .then(|| self.resize(value, Type::I32, Op::ZEXT))
    }

    fn coordinates(&mut self, position: NodeId, ty: Type) -> Option<[NodeId; 3]> {
        let mut coordinates = [self.builder.constant(ty, 0); 3];
        for (coordinate, given) in coordinates.iter_mut().zip(self.lanes(position)) {
            *coordinate = match self.type_of(given) {
                from if from == ty => given,
                Type::I32 => self.builder.node(Op::SINT_TO_FP, ty, &[given]),
                _ => return None,
            };
        }
        Some(coordinates)
    }
}
