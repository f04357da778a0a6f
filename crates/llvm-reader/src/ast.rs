//! The syntax tree of a file. Names are resolved to ids, and whatever selection ignores is left
//! out. Its lists lie in an arena, so no instruction has memory of its own to free.

use std::collections::BTreeMap;

use dagsel_diagnostics::Span;
use dagsel_runtime::dense_id;
use dagsel_runtime::ir::{Consistency, Flags, FunctionKind, LaunchBound, Linkage, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::flavour::Flavour;
use crate::types::{TypeId, Types};
use crate::{Error, Result};

dense_id! {
    /// An `@name`: an index into [`Unit::items`].
    ItemId
}

dense_id! {
    /// A `%name` of one function: a parameter, a result or a block.
    LocalId
}

#[derive(Debug, Default)]
pub struct Unit<'a> {
    pub types: Types,
    pub items: Vec<Item<'a>>,
    /// The functions that have a body, in the file's order.
    pub functions: Vec<(ItemId, Result<Function<'a>>)>,
    pub triple: Option<String>,
    pub data_layout: Option<(String, Span)>,
    /// The flavour that a calling convention or an intrinsic in the file implies.
    pub implied_flavour: Option<Flavour>,
    pub is_opencl: bool,
    /// The first node of `!opencl.ocl.version`. A library that is linked in adds its own after it.
    pub opencl_version: Option<u32>,
    /// The address spaces that some `addrspacecast` leads to.
    pub cast_targets: FxHashSet<u32>,
    /// For each metadata node that `!fpmath` could name, the error that it allows in ulps.
    pub accuracies: FxHashMap<u32, f64>,
    /// For each metadata node that starts with an `i32`, the integers at its start.
    pub counts: FxHashMap<u32, Vec<u32>>,
    /// By the number of an `attributes` line.
    pub attribute_groups: FxHashMap<u32, FunctionAttributes>,
    /// Whether `@llvm.global_ctors` lists code that runs before any function.
    pub has_constructors: bool,
    /// The module flag `target-abi`.
    pub abi: Option<String>,
    /// Whether the module flag `amdhsa_code_object_version` is below 5.
    pub has_old_code_object: bool,
    /// What the file asks of frames or of an assembler, which no target with calls can give.
    pub linked_fault: Option<Error>,
}

/// The attributes of a function that change what it means.
#[derive(Clone, Debug, Default)]
pub struct FunctionAttributes {
    /// `"denormal-fp-math"`, and `"denormal-fp-math-f32"`.
    pub denormals: [Option<DenormalMode>; 2],
    /// `"uniform-work-group-size"="false"`
    pub is_non_uniform: bool,
    pub is_no_inline: bool,
    pub is_always_inline: bool,
    pub is_optnone: bool,
    /// `"fpmath"`: the accuracy of each operation on `float` that states none.
    pub accuracy: Option<f64>,
    /// `+wavefrontsize32` or `+wavefrontsize64` among its `"target-features"`.
    pub wave_size: Option<u32>,
    /// `"nvvm.maxntid"` and its relatives.
    pub bounds: BTreeMap<LaunchBound, Vec<u32>>,
    /// The error for an attribute that is not supported.
    pub fault: Option<Error>,
}

/// What float arithmetic does with denormal results and operands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DenormalMode {
    pub results: Denormals,
    pub operands: Denormals,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Denormals {
    #[default]
    Kept,
    /// Denormals are flushed to a zero of the same sign.
    SignedZero,
    PositiveZero,
}

#[derive(Debug, Default)]
pub struct Item<'a> {
    pub name: String,
    pub definition: Definition<'a>,
    pub linkage: Linkage,
    /// An attribute that only a linker would honour, such as `section`.
    pub for_linker: Option<(String, Span)>,
    pub is_called: bool,
    /// Marked as a kernel by metadata, as NVPTX did before it had a calling convention for that.
    pub is_annotated_kernel: bool,
    /// Those that the same metadata states.
    pub bounds: BTreeMap<LaunchBound, Vec<u32>>,
}

#[derive(Debug, Default)]
pub enum Definition<'a> {
    #[default]
    Missing,
    Variable(Variable<'a>),
    /// A function without a body.
    Declaration,
    Function,
    /// An `alias` or an `ifunc`.
    Alias,
}

#[derive(Debug)]
pub struct Variable<'a> {
    pub ty: TypeId,
    pub address_space: u32,
    pub is_constant: bool,
    pub is_thread_local: bool,
    pub align: Option<u64>,
    pub initializer: Option<Operand<'a>>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Function<'a> {
    pub prefix: Prefix,
    pub result: TypeId,
    /// Those that it states itself, and the numbers of its groups.
    pub attributes: (FunctionAttributes, Vec<u32>),
    pub parameters: &'a [Parameter<'a>],
    /// The entry comes first. Each block ends with its only terminator.
    pub blocks: &'a [Block<'a>],
    pub local_count: usize,
    /// The number of its `!intel_reqd_sub_group_size` node.
    pub sub_group_size: Option<u32>,
    /// The number of its `!reqd_work_group_size` node.
    pub group_size: Option<u32>,
    pub line: u32,
    pub span: Span,
}

#[derive(Debug)]
pub struct Parameter<'a> {
    pub name: &'a str,
    pub local: LocalId,
    pub ty: TypeId,
    pub attributes: Argument,
    pub span: Span,
}

/// What a `byval` or `byref` pointer points to.
#[derive(Clone, Copy, Debug)]
pub struct ByValue {
    pub ty: TypeId,
    pub align: Option<u64>,
    /// `byval`, where the callee may write to a copy.
    pub is_copied: bool,
}

#[derive(Debug)]
pub struct Block<'a> {
    pub label: LocalId,
    pub instructions: &'a [&'a Instruction<'a>],
}

#[derive(Debug)]
pub struct Instruction<'a> {
    pub result: Option<LocalId>,
    pub operation: Operation<'a>,
    /// The number of its `!fpmath` node.
    pub fpmath: Option<u32>,
    pub line: u32,
}

/// The right side of an instruction, or a constant expression.
#[derive(Clone, Copy, Debug)]
pub struct Operation<'a> {
    pub opcode: Opcode<'a>,
    pub flags: Flags,
    /// The type of the result.
    pub ty: TypeId,
    /// In the order of the text. Blocks are operands of type `label`.
    pub operands: &'a [Operand<'a>],
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum Opcode<'a> {
    /// Arithmetic, a comparison or a conversion that is one node with the same operands.
    Plain(Op),
    /// `fcmp true` and `fcmp false`.
    Always(bool),
    /// A cast from or to a pointer, which at most changes the width.
    PointerCast,
    BitCast,
    Select,
    Freeze,
    /// A value and a block for each input.
    Phi,
    ExtractElement,
    InsertElement,
    ShuffleVector,
    ExtractValue(&'a [u64]),
    InsertValue(&'a [u64]),
    GetElementPtr(TypeId),
    /// The operand, if there is one, counts the elements.
    Alloca(TypeId, Option<u64>),
    Load(Memory),
    Store(Memory),
    Atomic(Op, Memory),
    Fence(Order),
    Call(ItemId, &'a Call<'a>),
    /// The first operand is the callee.
    IndirectCall(&'a Call<'a>),
    Assembly(&'a Assembly<'a>, &'a Call<'a>),
    Terminator(Op),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Memory {
    pub align: Option<u64>,
    pub volatile: bool,
    /// Whether a load or a store is atomic.
    pub atomic: bool,
    /// Whether a load reads memory that never changes.
    pub is_invariant: bool,
    /// Whether an atomic does not reach the host's memory, or another device's.
    pub is_near: bool,
    pub order: Order,
}

/// What an atomic instruction or a fence orders.
#[derive(Clone, Copy, Debug, Default)]
pub struct Order {
    /// The ordering and the scope.
    pub consistency: Consistency,
    /// Whether an access orders only its own address space.
    pub is_one_space: bool,
}

/// What stands between `define` or `call` and the result's type.
#[derive(Clone, Copy, Debug, Default)]
pub struct Prefix {
    pub kind: FunctionKind,
    pub linkage: Linkage,
    /// `zext` or `sext`.
    pub result_extension: Option<Op>,
    /// The place of a calling convention other than C's, such as `fastcc`.
    pub other_convention: Option<Span>,
    /// That of a call's callee.
    pub address_space: u32,
}

#[derive(Debug)]
pub struct Call<'a> {
    pub prefix: Prefix,
    pub arguments: &'a [Argument],
    /// For a variadic callee, how many arguments come before its `...`.
    pub fixed_arguments: Option<usize>,
    pub is_must_tail: bool,
}

#[derive(Debug)]
pub struct Assembly<'a> {
    pub is_volatile: bool,
    pub text: &'a str,
    pub constraints: &'a str,
}

/// The attributes of a parameter or of a call's operand.
#[derive(Clone, Copy, Debug, Default)]
pub struct Argument {
    pub align: Option<u64>,
    pub by_value: Option<ByValue>,
    /// `zext` or `sext`.
    pub extension: Option<Op>,
    /// Whether it is `noalias` and `readonly`, so that nothing writes what is read through it.
    pub is_unchanging: bool,
    /// `inreg`
    pub is_in_register: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Operand<'a> {
    pub ty: TypeId,
    pub value: Value<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum Value<'a> {
    Local(LocalId),
    Global(ItemId),
    /// The bits of an integer or a float, not yet truncated to its type's width.
    Bits(u128),
    /// `zeroinitializer` and `null`.
    Zero,
    /// `undef` and `poison`, which are lowered to zero.
    Undefined,
    /// The elements of a vector or an array, or the fields of a structure.
    Elements(&'a [Operand<'a>]),
    Bytes(&'a [u8]),
    Splat(&'a Operand<'a>),
    Expression(&'a Operation<'a>),
    /// Well-formed, but an error if it is used.
    Unsupported,
}

impl Operand<'_> {
    /// The bits of an operand that is written as a scalar literal.
    pub fn literal(&self) -> Option<u128> {
        match self.value {
            Value::Bits(bits) => Some(bits),
            Value::Zero | Value::Undefined => Some(0),
            _ => None,
        }
    }
}
