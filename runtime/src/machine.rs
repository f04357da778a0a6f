//! Selected code: target instructions over virtual registers.
//!
//! It is in SSA form and has the blocks of the input, until a pass for lanes changes that. An
//! instruction stores its results and then its other operands, without the default operands that no
//! rule overrode.

pub use crate::code::{Lanes, MachineFunction, MachineInstruction, Opcode};
pub use crate::operand::{Operand, VirtualRegister, phi_edges, registers};
pub use crate::selected::Selected;
