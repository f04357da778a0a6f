//! Cuts loads and stores into pieces that the target can access.
//!
//! A piece is an aligned `i8`, `i16` or `i32`, or a legal type. It is no larger than its address
//! space allows, and each of its elements is aligned. Narrow elements are packed into words where
//! the alignment permits. Pieces go from low addresses to high. An atomic access is never split.

use dagsel_runtime::ir::{Access, Builder, Flags, Function, NewNode, NodeId, Op, OpClass, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::fields::BitField;
use super::{Place, realign};
use crate::bits::{Bits, Values, int};
use crate::rebuild::Rebuild;
use crate::{Pass, Settings};

pub struct Splitter<'a> {
    settings: &'a Settings,
    poison: Poison,
    /// For each old load of a scalar that was cut, the scalars of its pieces.
    loaded_pieces: FxHashMap<NodeId, Values>,
}

/// Whether any access must be cut or realigned.
pub fn is_needed(function: &Function, settings: &Settings) -> bool {
    let is_access =
        |id: &NodeId| matches!(function[*id].op.class(), OpClass::Load | OpClass::Store);
    function.nodes().filter(is_access).any(|id| {
        let (node, operands) = (function.template(id), function.operands(id));
        realign::words_of(node, settings).is_some()
            || type_to_cut(function, node, operands, settings).is_some()
    })
}

impl<'a> Splitter<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Splitter {
            settings,
            poison: Poison::default(),
            loaded_pieces: FxHashMap::default(),
        }
    }

    /// The replacement of a node that reads a bit field of a load that was cut.
    #[inline]
    pub fn field(&self, walk: &mut Rebuild, node: NodeId) -> Option<NodeId> {
        (!self.loaded_pieces.is_empty()).then_some(())?;
        let field = BitField::of(walk.old, node)?;
        let scalars = self.loaded_pieces.get(&field.load)?;
        let bits = walk.new.slice(scalars, field.start, int(field.width));
        Some(walk.new.resize(field.extend, bits, walk.old[node].ty))
    }

    /// Makes an access in place of the old node `id`, if it must be cut or realigned.
    pub fn access(
        &mut self,
        new: &mut Builder,
        id: NodeId,
        node: NewNode,
        operands: &[NodeId],
    ) -> Option<NodeId> {
        if let Some(words) = realign::words_of(node, self.settings) {
            return Some(realign::load(
                new,
                node,
                operands[0],
                words,
                |new, load, address| {
                    (self.cut(new, None, load, &[address]))
                        .unwrap_or_else(|| new.add(load, &[address]))
                },
            ));
        }
        self.cut(new, Some(id), node, operands)
    }

    fn cut(
        &mut self,
        new: &mut Builder,
        id: Option<NodeId>,
        node: NewNode,
        operands: &[NodeId],
    ) -> Option<NodeId> {
        let ty = type_to_cut(new.function(), node, operands, self.settings)?;
        let place = Place {
            address: *operands.last()?,
            access: Access::from_payload(node.payload),
        };
        let pieces = pieces(ty, place.access, self.settings);
        if node.op.class() == OpClass::Load {
            let mut scalars = Values::new();
            for (offset, piece) in pieces {
                let loaded = place.at(new, offset.into()).load(new, piece);
                (0..piece.lanes()).for_each(|lane| scalars.push(new.lane(loaded, lane)));
            }
            let value = new.slice(&scalars, 0, ty);
            if ty.is_vector() {
                return Some(value);
            }
            self.loaded_pieces.extend(id.map(|id| (id, scalars)));
            let is_signed = matches!(node.op, Op::SEXTLOADI16 | Op::SEXTLOADI32);
            return Some(new.resize(if is_signed { Op::SEXT } else { Op::ZEXT }, value, node.ty));
        }
        let value = new.resize(Op::ZEXT, operands[0], ty);
        let mut scalars = new.lanes(value);
        // A poison lane must not spoil the lanes that are packed with it.
        if ty.is_vector()
            && (pieces.iter()).any(|(_, piece)| !ty.width().is_multiple_of(piece.width()))
        {
            (scalars.iter_mut()).for_each(|lane| *lane = self.poison.freeze(new, *lane));
        }
        let stores = pieces.into_iter().map(|(offset, piece)| {
            let value = new.slice(&scalars, 8 * offset, piece);
            place.at(new, offset.into()).store(new, value)
        });
        stores.reduce(|_, last| last)
    }
}

/// The memory type of `node`, if it is a load or a store that must be split.
fn type_to_cut(
    function: &Function,
    node: NewNode,
    operands: &[NodeId],
    settings: &Settings,
) -> Option<Type> {
    let ty = match (node.op, node.op.narrow_access_size()) {
        (_, Some(size)) => int(8 * size),
        (Op::LOAD, _) => node.ty,
        (Op::STORE, _) => function[operands[0]].ty,
        _ => return None,
    };
    let (access, size) = (Access::from_payload(node.payload), ty.size_in_bytes());
    let first_piece =
        || settings.access_type(access.space, size.into(), access.align(), ty.element());
    (settings.has(Pass::SplitAccesses) && !access.atomic && !ty.is_opaque() && first_piece() != ty)
        .then_some(ty)
}

/// The offset in bytes and the type of each piece.
fn pieces(ty: Type, access: Access, settings: &Settings) -> SmallVec<[(u32, Type); 16]> {
    let (mut pieces, mut offset) = (SmallVec::new(), 0);
    while offset < ty.size_in_bytes() {
        let (rest, align) = (
            ty.size_in_bytes() - offset,
            access.at_offset(offset.into()).align(),
        );
        let piece = settings.access_type(access.space, rest.into(), align, ty.element());
        pieces.push((offset, piece));
        offset += piece.size_in_bytes();
    }
    pieces
}

/// For each node built so far, whether an operation may have made it poison. Loads and arguments
/// never count, since they are plain bits on any target.
#[derive(Default)]
struct Poison(Vec<bool>);

impl Poison {
    fn freeze(&mut self, new: &mut Builder, value: NodeId) -> NodeId {
        let function = new.function();
        for node in (self.0.len()..=value.index()).map(NodeId::new) {
            let (op, operands) = (function[node].op, function.operands(node));
            let is_in_range = |amount| amount < function[node].ty.width().into();
            self.0.push(match op {
                _ if op == Op::FREEZE || op.accesses_memory() => false,
                Op::PHI
                | Op::FP_TO_SINT
                | Op::FP_TO_UINT
                | Op::CTLZ_ZERO_UNDEF
                | Op::CTTZ_ZERO_UNDEF => true,
                Op::SHL | Op::SRL | Op::SRA | Op::SSHLSAT | Op::USHLSAT
                    if !function.constant(operands[1]).is_some_and(is_in_range) =>
                {
                    true
                }
                _ => {
                    function[node].flags != Flags::NONE
                        || operands.iter().any(|operand| self.0[operand.index()])
                }
            });
        }
        match self.0[value.index()] {
            true => new.node(Op::FREEZE, new.type_of(value), &[value]),
            false => value,
        }
    }
}
