//! Vectors. A vector of one lane is its element, and a shuffle is a `build_vector` of lanes.

use dagsel_runtime::ir::{NodeId, Op, Type};

use super::function::Lowering;
use crate::ast::{Operand, Value};
use crate::{Result, error};

impl Lowering<'_> {
    /// `lanes` has as many nodes as `ty` has lanes.
    pub fn build_vector(&mut self, ty: Type, lanes: &[NodeId]) -> NodeId {
        match lanes {
            [only] => *only,
            _ => self.builder.node(Op::BUILD_VECTOR, ty, lanes),
        }
    }

    /// A scalar in each of `lanes` lanes. A vector stays as it is.
    #[inline]
    pub fn splat(&mut self, node: NodeId, lanes: u32) -> NodeId {
        if lanes == 1 {
            return node;
        }
        let from = self.type_of(node);
        match from.with_lanes(lanes) {
            Some(ty) if ty.is_vector() && !from.is_vector() => {
                self.build_vector(ty, &vec![node; lanes as usize])
            }
            _ => node,
        }
    }

    /// One of a vector's lanes; `index` is less than their number.
    fn lane(&mut self, vector: NodeId, index: u32) -> NodeId {
        let function = self.builder.function();
        let ty = function[vector].ty;
        if !ty.is_vector() {
            return vector;
        }
        if function[vector].op == Op::BUILD_VECTOR {
            let lane = function.operands(vector)[index as usize];
            return self.remade(lane);
        }
        let index = self.builder.constant(Type::I32, index.into());
        self.builder
            .node(Op::EXTRACTELT, ty.element(), &[vector, index])
    }

    pub fn lanes(&mut self, vector: NodeId) -> Vec<NodeId> {
        let function = self.builder.function();
        let is_at_hand = |lane: &NodeId| self.builder.is_in_current_block(*lane);
        if function[vector].op == Op::BUILD_VECTOR
            && function.operands(vector).iter().all(is_at_hand)
        {
            return function.operands(vector).to_vec();
        }
        (0..self.type_of(vector).lanes())
            .map(|index| self.lane(vector, index))
            .collect()
    }

    /// An index that does not fit an `i32` gives poison anyway, so it can be truncated.
    fn lane_index(&mut self, index: &Operand) -> Result<NodeId> {
        if let Some(literal) = index.literal() {
            return Ok(self.builder.constant(Type::I32, literal));
        }
        let node = self.node(index)?;
        Ok(self.resize(node, Type::I32, Op::ZEXT))
    }

    pub fn extract_element(&mut self, operands: &[Operand]) -> Result<NodeId> {
        let vector = self.node(&operands[0])?;
        let ty = self.type_of(vector);
        Ok(match operands[1].literal() {
            Some(index) if index < ty.lanes().into() => self.lane(vector, index as u32),
            Some(_) => self.builder.constant(ty.element(), 0),
            None if !ty.is_vector() => vector,
            None => {
                let index = self.lane_index(&operands[1])?;
                self.builder
                    .node(Op::EXTRACTELT, ty.element(), &[vector, index])
            }
        })
    }

    pub fn insert_element(&mut self, operands: &[Operand]) -> Result<NodeId> {
        let (vector, element) = (self.node(&operands[0])?, self.node(&operands[1])?);
        let ty = self.type_of(vector);
        Ok(match operands[2].literal() {
            _ if !ty.is_vector() => element,
            Some(index) if index >= ty.lanes().into() => vector,
            Some(index) if self.builder.function()[vector].op == Op::BUILD_VECTOR => {
                let mut lanes = self.lanes(vector);
                lanes[index as usize] = element;
                self.build_vector(ty, &lanes)
            }
            _ => {
                let index = self.lane_index(&operands[2])?;
                self.builder
                    .node(Op::INSERTELT, ty, &[vector, element, index])
            }
        })
    }

    pub fn shuffle(&mut self, ty: Type, operands: &[Operand]) -> Result<NodeId> {
        let width = self
            .layouts
            .value_type(operands[0].ty, operands[0].span)?
            .lanes();
        let mask = &operands[2];
        let mut sources = [None; 2];
        let mut lanes = Vec::with_capacity(ty.lanes() as usize);
        for position in 0..ty.lanes() as usize {
            let choice = match &mask.value {
                Value::Elements(choices) => &choices[position],
                Value::Splat(choice) => choice,
                _ => mask,
            };
            if let Value::Undefined = choice.value {
                lanes.push(self.builder.constant(ty.element(), 0));
                continue;
            }
            let index = choice.literal().filter(|index| *index < (2 * width).into());
            let index = index.ok_or_else(|| {
                error(
                    format!("a lane of this mask must be a number below {}", 2 * width),
                    choice.span,
                )
            })? as u32;
            let side = (index / width) as usize;
            let source = match sources[side] {
                Some(node) => node,
                None => *sources[side].insert(self.node(&operands[side])?),
            };
            lanes.push(self.lane(source, index % width));
        }
        Ok(self.build_vector(ty, &lanes))
    }
}
