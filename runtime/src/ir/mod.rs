//! The bundled selection DAG: functions of blocks, with phis and a graph of nodes per block.

mod builder;
mod flags;
mod function;
mod memory;
mod module;
mod op;
mod types;

pub use builder::{Builder, NewNode};
pub use flags::{Effects, Flags};
pub use function::{BlockId, Function, Node, NodeId, NodeRange, SlotId, StackSlot};
pub use memory::{Access, Space, Spaces};
pub use module::{
    FunctionKind, Global, GlobalId, Module, Parameter, ParameterKind, Part, Relocation,
    ShaderStage, Signature, SymbolId,
};
pub use op::{Op, OpClass};
pub use types::Type;
