//! What a target's calling convention fixes about a function: its memory, its arguments and its calls.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use crate::description::Description;
use crate::id::RegisterId;
use crate::ir::{Function, GlobalId, Node, Op, SlotId, Type};
use crate::machine::MachineFunction;

/// The addresses that selected code relies on. The default fixes none: arguments arrive as `arg`
/// values, and globals and stack slots lie wherever their operands say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// The address in the `param` space of each parameter's bytes, or else nothing. Those of an
    /// indirect parameter are its contents.
    pub parameters: Vec<u32>,
    /// The other words of the `param` space.
    pub launch_words: Vec<LaunchWord>,
    /// The address in the `param` space that `implicit_args` gives. Its four words need not be
    /// among the launch words.
    pub implicit_args: u32,
    /// The start of the `local` space. Dynamic variables lie at its end, and the buffers that the
    /// launch asks for come after those.
    pub local: Region<GlobalId>,
    /// The `CLK_` bits of each sampler that the code names by a constant, in order of its index.
    pub samplers: Vec<u32>,
    /// The start of a work-item's `private` space.
    pub frame: Region<SlotId>,
    /// Where the parts of the parameters arrive, if the convention has rules for them.
    pub arguments: Option<Passing>,
    /// Where the results go, unless they are operands of `ret`.
    pub results: Option<Passing>,
    /// The slot that stands for the arguments on the stack, which the caller owns.
    pub incoming: Option<SlotId>,
    pub calls: Vec<CallSite>,
    pub assembly: Vec<AsmStatement>,
    /// The functions that this one reaches by calls, if they are compiled as parts of it. Each comes
    /// after its callers. Their frames lie within [`Layout::frame`].
    pub subroutines: Vec<Selection>,
}

impl Layout {
    /// The call that a node starts, makes or ends.
    #[doc(hidden)]
    pub fn call_at(&self, description: &Description, node: &Node) -> Option<&CallSite> {
        let site = self.calls.get((node.payload as usize).checked_sub(1)?)?;
        let control = description.machine.control?;
        let is_end = [control.callseq_start, control.callseq_end].contains(&node.op);
        (control.is_call(node.op) || is_end).then_some(site)
    }
}

/// A function after the passes and the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection {
    /// The graph that `code` was selected from.
    pub function: Function,
    pub code: MachineFunction,
    pub layout: Layout,
}

/// How one call passes its values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallSite {
    /// Absent for an indirect call.
    pub callee: Option<String>,
    /// The declared operation that it computes, if it is a library call.
    pub library: Option<Op>,
    pub arguments: Passing,
    pub results: Passing,
}

/// A statement of inline assembly, whose constraints have been resolved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AsmStatement {
    pub text: String,
    pub is_volatile: bool,
    pub clobbers_memory: bool,
    /// In the order in which the text numbers them.
    pub operands: Vec<AsmOperand>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AsmOperand {
    Output {
        registers: AsmRegisters,
        /// Whether the text writes it before it has read all inputs.
        is_early: bool,
    },
    Input {
        registers: AsmRegisters,
        /// The output whose registers it shares.
        tied: Option<usize>,
    },
    Immediate(i64),
    Clobber {
        name: String,
        numbers: Range<u32>,
    },
}

/// Where the text finds or leaves a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AsmRegisters {
    /// The [name](crate::description::AsmConstraint::name) of their kind.
    pub name: String,
    /// Their numbers, unless any will do. A register such as `vcc` has none.
    pub fixed: Option<Range<u32>>,
    pub bits: u32,
    /// Where the value waits before or after the statement.
    pub temporary: u32,
}

/// Where a list of values lies at a call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Passing {
    /// The type of each value.
    pub types: Vec<Type>,
    /// In the order of the values, and for each from its lowest bits.
    pub locations: Vec<Location>,
    /// The bytes of the stack that it takes, with padding.
    pub stack_size: u32,
}

impl Passing {
    pub fn registers(&self) -> impl Iterator<Item = RegisterId> {
        self.locations.iter().filter_map(|it| match it.place {
            Place::Register(register) => Some(register),
            Place::Stack(_) => None,
        })
    }
}

/// Where some bits of a value lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    /// An index into [`Passing::types`].
    pub value: usize,
    pub first_bit: u32,
    /// What the place holds.
    pub ty: Type,
    /// `zext`, `sext` or `anyext`: what the place has above the value's last bit.
    pub extension: Op,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Register(RegisterId),
    /// So many bytes above the caller's stack pointer.
    Stack(u32),
}

/// An `i32` in the `param` space that holds the answer to a work-item operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaunchWord {
    pub address: u32,
    /// An operation whose answer is the same for all work-items, such as `num_groups`.
    pub op: Op,
    pub dimension: u32,
}

/// Memory from address 0, with things at constant addresses in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Region<Id> {
    /// In bytes.
    pub size: u32,
    pub addresses: Vec<(Id, u32)>,
}

impl<Id: Copy + PartialEq> Region<Id> {
    /// Makes room for `id` at the end and gives its address, unless that passes 4 GiB.
    pub fn place(&mut self, id: Id, size: u64, align: u64) -> Option<u32> {
        let address = u64::from(self.size).checked_next_multiple_of(align.max(1))?;
        self.size = address.checked_add(size)?.try_into().ok()?;
        self.addresses.push((id, address as u32));
        Some(address as u32)
    }

    pub fn address(&self, id: Id) -> Option<u32> {
        let placed = self.addresses.iter().find(|(placed, _)| *placed == id);
        placed.map(|(_, address)| *address)
    }
}
