//! What a table says about its target beyond matching: names, operands and semantics.
//!
//! The interpreter reads none of this. Printers, verifiers, the simulator and the prover do.
//!
//! A register holds untyped bits, as many as its class has. A narrower value lies in the low bits
//! with anything above them, except that an `i1` fills the register: with zeros or ones where
//! [`Description::true_is_all_ones`] is set, and else with 0 or 1.

mod assembly;
mod availability;
mod convention;
mod entries;
mod machine;
mod memory;
mod passes;
mod registers;
mod semantics;
mod syntax;
mod versions;

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Index;

use serde::{Deserialize, Serialize};

pub use self::assembly::AsmConstraint;
pub use self::availability::Availability;
pub use self::convention::{
    Arguments, CallingConv, CcAction, CcCondition, CcRule, ControlOps, LiteralSamplers, Stack,
    SwitchLowering,
};
pub use self::entries::Entries;
pub use self::machine::{Machine, NodeKind};
pub use self::memory::{Conversions, Memory, Unsupported, Window};
pub use self::passes::PassSetting;
#[doc(hidden)]
pub use self::passes::{Pass, PassArguments};
pub use self::registers::{Bank, Bus, Constraints, Mover, Register, RegisterClass, Storage};
#[doc(hidden)]
pub use self::semantics::{Listing, ListingPiece, Semantics, Shown};
pub use self::syntax::{Spelling, Syntax};
use self::versions::added;
pub use crate::id::{BankId, ClassId, FormId, InstructionId, ProcessorId, RegisterId, RuleId};
use crate::ir::{Effects, Op, Type};
use crate::operand::Operand;

macro_rules! described {
    ($($id:ident indexes $list:ident of $item:ident;)*) => {$(
        impl Index<$id> for Description {
            type Output = $item;

            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.$list[id.index()]
            }
        }
    )*};
}

described! {
    ProcessorId indexes processors of Processor;
    ClassId indexes classes of RegisterClass;
    RegisterId indexes registers of Register;
    FormId indexes forms of Form;
    InstructionId indexes instructions of Instruction;
    RuleId indexes rules of RuleSource;
}

/// A table stores each list of [`Entries`] apart from the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Description {
    /// The name that the pattern file's `Target` has.
    pub target: String,
    pub true_is_all_ones: bool,
    /// The target-independent passes that the pattern file turns on.
    pub passes: Vec<PassSetting>,
    #[serde(skip)]
    pub processors: Entries<Processor>,
    pub classes: Vec<RegisterClass>,
    #[serde(skip)]
    pub registers: Entries<Register>,
    /// The declared operations; see [`Op::declared`].
    pub operations: Vec<Operation>,
    #[serde(skip)]
    pub forms: Entries<Form>,
    #[serde(skip)]
    pub instructions: Entries<Instruction>,
    #[serde(skip)]
    pub rules: Entries<RuleSource>,
    #[serde(skip)]
    pub machine: Machine,
}

impl Description {
    pub fn processor(&self, name: &str) -> Option<ProcessorId> {
        let position = self.processors.iter().position(|it| it.name == name);
        position.map(ProcessorId::new)
    }

    /// Whether each id that version 3 of the table added has something to name. `is_valid` judges
    /// terms.
    pub(crate) fn ids_are_valid(&self, is_valid: &dyn Fn(&Semantics) -> bool) -> bool {
        let machine = &self.machine;
        let registers = |ids: &[RegisterId]| ids.iter().all(|it| it.index() < self.registers.len());
        let class = |id: ClassId| id.index() < self.classes.len();
        let operation = |op: Op| {
            op.declared_index()
                .is_some_and(|it| it < self.operations.len())
        };
        let storage = |(own, it): (usize, &RegisterClass)| {
            registers(&it.storage.members)
                && (it.storage.bank).is_none_or(|bank| bank.index() < machine.banks.len())
                && (it.storage.super_class).is_none_or(|earlier| earlier.index() < own)
        };
        let constraints = |it: &Instruction| {
            let own = &it.constraints;
            registers(&own.uses)
                && registers(&own.defs)
                && own.implicit_outputs <= it.outputs.len()
                && own.implicit_inputs <= it.inputs.len()
                && own.tied.iter().all(|(output, input)| {
                    (output.saturating_add(1)..=*input).contains(&it.outputs.len())
                })
        };
        let mover = |it: &Mover| {
            let found = self.instructions.get(it.instruction.index());
            class(it.from) && class(it.to) && found.is_some_and(|found| found.moves(it.from, it.to))
        };
        self.classes.iter().enumerate().all(storage)
            && self.registers.iter().all(|it| registers(&it.parts))
            && self.instructions.iter().all(constraints)
            && machine.movers.iter().all(mover)
            && machine
                .memories
                .iter()
                .all(|it| registers(&it.registers) && it.is_valid())
            && (machine.conventions.iter().chain(&machine.subroutines))
                .all(|it| it.is_valid(&registers))
            && machine.samplers.iter().all(|it| is_valid(&it.handle))
            && (machine.asm_constraints.iter())
                .all(|it| it.transfers.into_iter().flatten().all(operation))
            && machine.library.iter().all(|(op, _)| operation(*op))
            && machine
                .control
                .is_none_or(|it| it.all().into_iter().all(operation))
            && machine.spellings.iter().all(|it| {
                it.form.index() < self.forms.len() && it.text.numbers.iter().all(is_valid)
            })
    }

    /// The name of a generic or a declared operation.
    pub fn op_name(&self, op: Op) -> &str {
        let declared = || Some(self.operations.get(op.declared_index()?)?.name.as_str());
        op.name().or_else(declared).unwrap_or("undeclared")
    }

    /// The declared operation that calls to `symbol` are.
    pub fn operation_for(&self, symbol: &str) -> Option<(Op, &Operation)> {
        let mut operations = self.operations.iter().enumerate();
        let (index, found) =
            operations.find(|(_, known)| known.symbol.as_deref() == Some(symbol))?;
        Some((Op::declared(index), found))
    }

    /// Whether some register class holds values of `ty`.
    pub fn is_legal(&self, ty: Type) -> bool {
        self.classes.iter().any(|class| class.types.contains(&ty))
    }

    #[doc(hidden)]
    pub fn has_pass(&self, pass: Pass) -> bool {
        let name = Pass::NAMED[pass as usize].1;
        self.passes.iter().any(|it| it.name == name)
    }

    /// Whether selected code must be [constrained](crate::constrain) to be right.
    #[doc(hidden)]
    pub fn has_constraints(&self) -> bool {
        !self.machine.banks.is_empty() || self.classes.iter().any(|it| it.pinned().is_some())
    }

    /// The register classes of a processor.
    pub fn classes_of(
        &self,
        processor: ProcessorId,
    ) -> impl Iterator<Item = (ClassId, &RegisterClass)> + Clone {
        let classes = (0..).map(ClassId).zip(&self.classes);
        classes.filter(move |(_, class)| class.storage.processors.has(processor))
    }

    /// Whether some register class of a processor holds values of `ty`.
    pub fn is_legal_on(&self, processor: ProcessorId, ty: Type) -> bool {
        (self.classes_of(processor)).any(|(_, class)| class.types.contains(&ty))
    }

    /// Whether the registers of a class hold one value for all lanes.
    pub fn is_uniform(&self, class: ClassId) -> bool {
        (self[class].storage.bank).is_some_and(|it| self.machine.banks[it.index()].is_uniform)
    }

    /// Whether a register of `class` takes a place on the bus.
    pub fn is_on_bus(&self, bus: &Bus, class: ClassId) -> bool {
        (self[class].storage.bank).is_some_and(|it| bus.sources.contains(&it))
    }

    /// Whether a field can read a register of another bank over the bus.
    pub fn reads_bus(&self, bus: &Bus, field: FieldKind) -> bool {
        matches!(field, FieldKind::RegisterOrImmediate(it) if self[it].storage.bank == Some(bus.bank))
    }

    /// Whether a value of `class` can be read over the bus where it is. A pinned one may be gone.
    #[inline]
    pub(crate) fn can_ride(&self, bus: &Bus, class: ClassId) -> bool {
        self.is_on_bus(bus, class) && self[class].pinned().is_none()
    }

    /// Whether every register of `class` is in `other`. Where the file does not say, a class is
    /// part of one in its bank that holds all its types and more.
    pub fn is_within(&self, class: ClassId, other: ClassId) -> bool {
        let (part, whole) = (&self[class], &self[other]);
        let mut supers = core::iter::successors(Some(class), |it| self[*it].storage.super_class);
        let members = &part.storage.members;
        supers.any(|it| it == other)
            || part.storage.bank == whole.storage.bank
                && match &whole.storage.members[..] {
                    [] => {
                        members.is_empty()
                            && whole.storage.super_class.is_none()
                            && part.types.len() < whole.types.len()
                            && part.types.iter().all(|it| whole.types.contains(it))
                    }
                    all => !members.is_empty() && members.iter().all(|it| all.contains(it)),
                }
    }

    /// Whether an operand of a class can be this register. A class that lists no registers and
    /// lies within no other has each one whose type it holds.
    pub fn is_member(&self, register: RegisterId, class: ClassId) -> bool {
        let RegisterClass { types, storage, .. } = &self[class];
        match &storage.members[..] {
            [] => storage.super_class.is_none() && types.contains(&self[register].ty),
            members => members.contains(&register),
        }
    }

    /// Whether two registers share bits.
    pub fn overlap(&self, a: RegisterId, b: RegisterId) -> bool {
        let (of_a, of_b) = (&self[a].parts, &self[b].parts);
        a == b || of_b.contains(&a) || of_a.iter().any(|it| *it == b || of_b.contains(it))
    }

    /// An instruction's fields: its outputs, then its inputs with each form spread into its outputs.
    pub fn fields(&self, instruction: InstructionId) -> impl Iterator<Item = &Field> + Clone {
        let instruction = &self[instruction];
        let inputs = instruction.inputs.iter().flat_map(|it| self.spread(it));
        instruction.outputs.iter().chain(inputs)
    }

    /// The fields of the inputs that a selected instruction stores. Bit `n` of `overridden` says
    /// that it stores its `n`th default operand.
    #[inline]
    pub fn stored_inputs(
        &self,
        id: InstructionId,
        mut overridden: u64,
    ) -> impl Iterator<Item = &Field> {
        let fields = self[id].inputs.iter().flat_map(|input| self.spread(input));
        fields.filter(move |field| {
            field.default.is_none() || {
                let is_stored = overridden & 1 != 0;
                overridden >>= 1;
                is_stored
            }
        })
    }

    /// The tied operands of a selected instruction, as positions among its results and its stored
    /// inputs.
    pub fn stored_ties(
        &self,
        id: InstructionId,
        overridden: u64,
    ) -> impl Iterator<Item = (usize, usize)> {
        (self[id].constraints.tied.iter()).filter_map(move |&(output, input)| {
            let input = self.fields(id).nth(input)?;
            let mut stored = self.stored_inputs(id, overridden);
            Some((output, stored.position(|it| core::ptr::eq(it, input))?))
        })
    }

    /// The outputs of the form that an input has, or else the input itself.
    #[inline]
    pub fn spread<'a>(&'a self, input: &'a Field) -> &'a [Field] {
        match input.kind {
            FieldKind::Form(form) => &self[form].outputs,
            _ => core::slice::from_ref(input),
        }
    }
}

/// The `Symbol` of the operation that makes a sampler from its `CLK_` bits.
pub const SAMPLER_SYMBOL: &str = "dagsel.image.sampler";

/// The `Symbol` of the operation that stops a launch.
pub const TRAP_SYMBOL: &str = "llvm.trap";

/// The `Symbol` of the operation that gives unspecified bits.
pub const ANY_VALUE_SYMBOL: &str = "dagsel.any_value";

/// The `Symbol` of the operation that gives the flat address of a kernel's argument.
pub const FLAT_PARAM_SYMBOL: &str = "dagsel.flat.param";

/// The `Symbol` of the operation that runs a statement of inline assembly.
pub const ASSEMBLY_SYMBOL: &str = "dagsel.inline_asm";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Processor {
    pub name: String,
    /// All that it has, implied ones included.
    pub features: Vec<String>,
    /// The widths that a sub-group can have, from the least.
    #[serde(deserialize_with = "added")]
    pub simd_widths: Vec<u32>,
    /// Whether its `f32` arithmetic reads and writes zeros in place of denormals.
    #[serde(deserialize_with = "added")]
    pub flushes_denormals: bool,
}

impl Processor {
    pub fn has(&self, feature: &str) -> bool {
        self.features.iter().any(|it| it == feature)
    }
}

/// An operation that the pattern file declares.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Operation {
    pub name: String,
    /// Calls to this function are the operation.
    pub symbol: Option<String>,
    pub effects: Effects,
    pub operand_count: u32,
    /// Variable `n` is operand `n`. Without semantics it is a function that nothing is known about.
    #[doc(hidden)]
    pub semantics: Option<Semantics>,
}

/// A `ComplexPattern`: one way to write an operand as several fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Form {
    pub name: String,
    /// The type of the value that it stands for.
    pub ty: Type,
    pub outputs: Vec<Field>,
    /// That value. Variable `n` is output `n`.
    #[doc(hidden)]
    pub semantics: Option<Semantics>,
    #[doc(hidden)]
    pub listing: Option<Listing>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instruction {
    pub name: String,
    /// What a printer calls it. Several instructions may share one.
    pub mnemonic: String,
    /// The template in its field `Format`.
    pub format: String,
    pub outputs: Vec<Field>,
    pub inputs: Vec<Field>,
    /// The processors that have it, in order.
    pub processors: Vec<ProcessorId>,
    pub cost: u32,
    /// The strongest effect in its semantics.
    pub effects: Effects,
    /// Variable `n` is input `n`. For a form, that is the form's value, read as the input's type.
    #[doc(hidden)]
    pub semantics: Option<Semantics>,
    /// One result, an `i1`, that holds for operands that the hardware can encode together.
    /// Variable `n` is field `n` of [`Description::fields`], and only immediates are read.
    #[doc(hidden)]
    pub guard: Option<Semantics>,
    #[serde(deserialize_with = "added")]
    pub constraints: Constraints,
    /// Whether it stands for a `select` that becomes a branch.
    #[serde(deserialize_with = "added")]
    pub expands_to_branch: bool,
    /// The templates in its other fields, each after the field's name.
    #[serde(deserialize_with = "added")]
    pub formats: Vec<(String, String)>,
}

impl Instruction {
    /// The template in a field, unless that is missing or empty.
    pub fn template(&self, field: &str) -> Option<&str> {
        let template = match field {
            "Format" => &self.format,
            _ => &self.formats.iter().find(|(name, _)| name == field)?.1,
        };
        (!template.is_empty()).then_some(template)
    }

    /// Whether a rule gives it one input, of the class `from`, and gets a result of the class `to`.
    #[doc(hidden)]
    pub fn moves(&self, from: ClassId, to: ClassId) -> bool {
        let mut inputs = self.inputs.iter().filter(|it| it.default.is_none());
        let is_source = |it: &Field| matches!(it.kind, FieldKind::Register(own) | FieldKind::RegisterOrImmediate(own) if own == from);
        matches!(&self.outputs[..], [only] if only.kind == FieldKind::Register(to))
            && inputs.next().is_some_and(is_source)
            && inputs.next().is_none()
    }

    /// Whether its semantics has this operation.
    pub fn performs(&self, op: Op) -> bool {
        (self.semantics.iter()).any(|it| it.operations().any(|found| found == op))
    }
}

/// An operand in the declaration of an instruction or a form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    pub kind: FieldKind,
    /// How the semantics reads or writes it.
    pub ty: Type,
    /// Its value unless a rule names it. A table keeps these in a section of their own.
    #[serde(skip)]
    pub default: Option<Operand>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FieldKind {
    Register(ClassId),
    /// A constant, or the address of a global or a stack slot.
    Immediate,
    /// Whichever of the two the rule gives.
    RegisterOrImmediate(ClassId),
    Block,
    /// Only among an instruction's inputs.
    Form(FormId),
}

/// Where a rule of the table was written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleSource {
    /// The record's name, or the left side of an anonymous rule.
    pub name: String,
    /// The file's name without its folders, so that a table is the same on every machine.
    pub file: String,
    pub line: u32,
}
