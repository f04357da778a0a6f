//! What a table says about its target beyond matching: names, operands and semantics.
//!
//! The interpreter reads none of this. Printers, verifiers, the simulator and the prover do.
//!
//! A register holds untyped bits, as many as its class has. A narrower value lies in the low bits
//! with anything above them, except that an `i1` fills the register: with zeros or ones where
//! [`Description::true_is_all_ones`] is set, and else with 0 or 1.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Index;

use serde::{Deserialize, Serialize};

pub use crate::entries::Entries;
pub use crate::id::{ClassId, FormId, InstructionId, ProcessorId, RegisterId, RuleId};
use crate::ir::{Effects, Op, Type};
use crate::operand::Operand;
use crate::term::{TermId, Terms};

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
}

impl Description {
    pub fn processor(&self, name: &str) -> Option<ProcessorId> {
        self.processors
            .iter()
            .position(|processor| processor.name == name)
            .map(ProcessorId::new)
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

    /// An instruction's fields: its outputs, then its inputs with each form spread into its outputs.
    pub fn fields(&self, instruction: InstructionId) -> impl Iterator<Item = &Field> + Clone {
        let instruction = &self[instruction];
        instruction.outputs.iter().chain(
            instruction
                .inputs
                .iter()
                .flat_map(|input| self.spread(input)),
        )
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

/// The `Symbol` of the operation that stops a launch.
pub const TRAP_SYMBOL: &str = "llvm.trap";

/// A `Pass` record of the pattern file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PassSetting {
    pub name: String,
    pub arguments: Vec<i64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Processor {
    pub name: String,
    /// All that it has, implied ones included.
    pub features: Vec<String>,
}

impl Processor {
    pub fn has(&self, feature: &str) -> bool {
        self.features.iter().any(|it| it == feature)
    }

    /// Whether its `f32` arithmetic reads and writes zeros in place of denormals.
    pub fn flushes_denormals(&self) -> bool {
        self.has("flush-denormals")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RegisterClass {
    pub name: String,
    /// The class is as wide as the widest of these.
    pub types: Vec<Type>,
}

impl RegisterClass {
    pub fn size_in_bits(&self) -> u32 {
        self.types
            .iter()
            .map(|ty| ty.size_in_bits())
            .max()
            .unwrap_or(0)
    }
}

/// A physical register that rules can name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Register {
    pub name: String,
    pub ty: Type,
    /// Its value throughout a function. There are no variables.
    #[doc(hidden)]
    pub semantics: Option<Semantics>,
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

/// How a listing writes a form.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Listing {
    /// Each has one result, which it computes from immediates. Variable `n` is output `n`.
    pub numbers: Vec<Semantics>,
    pub pieces: Vec<ListingPiece>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct ListingPiece {
    /// It is written if each of these [`Listing::numbers`] has the value beside it.
    pub conditions: Vec<(usize, u32)>,
    pub shown: Shown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[doc(hidden)]
pub enum Shown {
    Text(String),
    /// An output of the form. A constant there is read as this type.
    Output(usize, Type),
    /// One of [`Listing::numbers`].
    Number(usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instruction {
    pub name: String,
    /// What a printer calls it. Several instructions may share one.
    pub mnemonic: String,
    /// A hint to the target's printer, which dagsel does not interpret.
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

/// What something computes.
///
/// First the `effects` happen, in order; then the `results` are computed. A term is evaluated at
/// its first use and at most once. `select` evaluates only the side that it picks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Semantics {
    pub terms: Terms,
    pub effects: Vec<TermId>,
    /// One for each output.
    pub results: Vec<TermId>,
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
