//! The bundled selection DAG: functions of blocks, with phis and a graph of nodes per block.

mod builder;
mod cfg;
mod consistency;
mod flags;
mod function;
mod memory;
mod module;
mod op;
mod operands;
mod sharing;
mod shorthand;
mod types;
mod verify;

pub use builder::{Builder, NewNode};
pub use cfg::{Cfg, Dominators};
pub use consistency::Consistency;
pub use flags::{Effects, Flags};
pub use function::{BlockId, Function, Node, NodeId, NodeRange, SlotId, StackSlot};
pub use memory::{Access, Space, Spaces};
pub use module::{
    Extension, FunctionKind, Global, GlobalId, Module, Parameter, ParameterKind, Part, Relocation,
    ShaderStage, Signature, SymbolId,
};
pub use op::{Op, OpClass};
pub(crate) use operands::Operands;
pub use types::Type;
pub(crate) use verify::check_node;
pub use verify::{VerifyError, verify, verify_module};
