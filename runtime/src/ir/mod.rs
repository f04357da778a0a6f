//! The bundled selection DAG: functions of blocks, with phis and a graph of nodes per block.

mod builder;
mod cfg;
mod consistency;
#[doc(hidden)]
pub mod eval;
mod flags;
pub(crate) mod fold;
mod function;
mod ids;
mod memory;
mod module;
mod op;
mod operands;
mod shorthand;
mod signature;
mod types;
mod value_table;
mod verify;

pub use builder::Builder;
pub use cfg::{Cfg, Dominators};
pub use consistency::Consistency;
pub use flags::{Effects, Flags};
pub use function::{Function, NewNode, Node, NodeRange, StackSlot};
pub use ids::{BlockId, NodeId, SlotId};
pub use memory::{Access, Space, Spaces};
pub use module::{Assembly, Global, GlobalId, GlobalKind, Module, Prototype, Relocation, SymbolId};
pub use op::{Op, OpClass};
pub(crate) use operands::Operands;
pub use signature::{
    Extension, FunctionKind, Inlining, LaunchBound, Linkage, Parameter, ParameterKind, Part,
    RegisterRead, ShaderStage, Signature,
};
pub use types::Type;
pub(crate) use value_table::ValueTable;
pub(crate) use verify::check_node;
pub use verify::{VerifyError, verify, verify_module};
