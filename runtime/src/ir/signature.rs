//! How a function is called: its kind, parameters and results.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Op, Space, Type};

/// How a function is called.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    pub name: String,
    pub kind: FunctionKind,
    pub linkage: Linkage,
    pub parameters: Vec<Parameter>,
    /// The operands of `ret`. An aggregate has one for each of its fields.
    pub results: Vec<Type>,
    /// How the one result must fill its register.
    pub result_extension: Option<Extension>,
    /// Whether the last work-group in each dimension of a launch may be short.
    pub is_non_uniform: bool,
    pub inlining: Inlining,
    /// The size that its sub-groups must have, a power of two up to [`Signature::MAX_SIMD`].
    pub simd: Option<u32>,
    /// What its source promises or asks about each launch. A size has up to three dimensions.
    pub bounds: BTreeMap<LaunchBound, Vec<u32>>,
    /// The line of the input where the function starts, 0 if there is none.
    pub line: u32,
}

impl Signature {
    pub const MAX_SIMD: u32 = 64;
    /// The size of a sub-group where nothing asks for another.
    pub const DEFAULT_SIMD: u32 = 16;

    pub fn is_kernel(&self) -> bool {
        self.kind == FunctionKind::Kernel
    }

    pub fn is_simd_width(width: u32) -> bool {
        width.is_power_of_two() && width <= Signature::MAX_SIMD
    }

    /// How the caller has filled the register of an `arg` node.
    pub fn extension_of_part(&self, part: usize) -> Option<Extension> {
        self.parameters[self.parts().nth(part)?.0].extension
    }

    /// Each part with the index of its parameter, in the order that `arg` nodes and calls use.
    pub fn parts(&self) -> impl Iterator<Item = (usize, Part)> + Clone {
        let parameters = self.parameters.iter().enumerate();
        parameters
            .flat_map(|(index, parameter)| parameter.parts.iter().map(move |part| (index, *part)))
    }
}

/// A fact about a kernel's launches. Selection ignores it, and a syntax can pass it on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LaunchBound {
    GroupSize,
    MaxGroupSize,
    /// How many work-groups should fit on one multiprocessor.
    MinGroups,
    MaxRegisters,
    /// In work-groups. It is zero if the launch must state it.
    ClusterSize,
    MaxClusterSize,
}

impl LaunchBound {
    pub const NAMED: [(LaunchBound, &'static str); 6] = [
        (LaunchBound::GroupSize, "group_size"),
        (LaunchBound::MaxGroupSize, "max_group_size"),
        (LaunchBound::MinGroups, "min_groups"),
        (LaunchBound::MaxRegisters, "max_registers"),
        (LaunchBound::ClusterSize, "cluster_size"),
        (LaunchBound::MaxClusterSize, "max_cluster_size"),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].1
    }
}

/// What the source asks for the calls of a function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inlining {
    #[default]
    ByCost,
    Always,
    Never,
}

impl Inlining {
    /// Each request with its name in LLVM IR and in a `.dag` file.
    pub const NAMED: [(Inlining, &str); 2] = [
        (Inlining::Always, "alwaysinline"),
        (Inlining::Never, "noinline"),
    ];
}

/// How other modules see a definition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    #[default]
    Public,
    /// They cannot name it.
    Internal,
    /// One of them may define it too, and that definition may win.
    Weak,
}

impl Linkage {
    /// Each linkage with its name in a `.dag` file and in templates.
    pub const NAMED: [(Linkage, &str); 3] = [
        (Linkage::Public, "public"),
        (Linkage::Internal, "internal"),
        (Linkage::Weak, "weak"),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].1
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FunctionKind {
    /// Called by other functions.
    #[default]
    Plain,
    /// Launched over a grid of work-items.
    Kernel,
    Shader(ShaderStage),
    /// A plain function that is compiled as a [part](crate::layout::Layout::subroutines) of one that
    /// calls it. No input has this kind.
    Subroutine,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShaderStage {
    Vertex,
    Geometry,
    Pixel,
    Compute,
}

/// A parameter as the source language sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub name: String,
    pub kind: ParameterKind,
    /// The bytes that it takes in a kernel's argument block, padding included.
    pub size: u32,
    pub align: u32,
    /// The values that the function receives: one, or one for each field of an aggregate.
    pub parts: Vec<Part>,
    /// How the caller fills the register of the one part.
    pub extension: Option<Extension>,
    /// How a launch must align the local memory that it allots for this pointer.
    pub pointee_align: Option<u32>,
}

impl Parameter {
    /// A parameter of one part, with the size and the alignment that OpenCL gives its type.
    pub fn new(name: String, kind: ParameterKind, ty: Type) -> Parameter {
        let size = ty.size_in_bytes().next_power_of_two();
        Parameter {
            name,
            kind,
            size,
            align: size,
            parts: alloc::vec![Part { offset: 0, ty }],
            extension: None,
            pointee_align: None,
        }
    }
}

/// LLVM's `zeroext` or `signext`: the bits above a narrow integer in its register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extension {
    /// `zext` or `sext`.
    pub op: Op,
    /// The narrow type, which stays when a pass widens the value.
    pub from: Type,
}

impl Extension {
    /// Each operation with its name in LLVM IR and in a `.dag` file.
    pub const NAMED: [(Op, &'static str); 2] = [(Op::ZEXT, "zeroext"), (Op::SEXT, "signext")];

    /// The operation of `zeroext` or `signext`.
    pub fn op_named(name: &str) -> Option<Op> {
        Self::NAMED.iter().find(|it| it.1 == name).map(|it| it.0)
    }

    /// The inverse of [`Extension::op_named`].
    pub fn name_of(op: Op) -> &'static str {
        Self::NAMED[usize::from(op == Op::SEXT)].1
    }

    /// Whether a value of type `ty` can be extended so.
    pub fn fits(self, ty: Type) -> bool {
        matches!(self.op, Op::ZEXT | Op::SEXT)
            && self.from.is_scalar_int()
            && ty.is_scalar_int()
            && self.from.width() <= ty.width()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParameterKind {
    Value,
    /// The address of a buffer.
    Pointer(Space),
    /// `size` bytes passed by value. The one part is the address of the function's own copy.
    Indirect(Space),
}

/// One value within a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    /// In bytes from the start of the parameter.
    pub offset: u32,
    pub ty: Type,
}

/// The payload of a `copy_from_reg`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterRead {
    /// The number of a physical register.
    pub register: u32,
    pub extension: Option<Extension>,
    /// Whether all lanes have the same value.
    pub is_uniform: bool,
}

impl RegisterRead {
    pub fn to_payload(self) -> u64 {
        let extension =
            (self.extension).map_or(0, |it| it.from.width() << 1 | u32::from(it.op == Op::SEXT));
        u64::from(extension << 1 | u32::from(self.is_uniform)) << 32 | u64::from(self.register)
    }

    pub fn from_payload(payload: u64) -> RegisterRead {
        let high = (payload >> 32) as u32;
        let op = if high & 2 != 0 { Op::SEXT } else { Op::ZEXT };
        RegisterRead {
            register: payload as u32,
            extension: Type::int(high >> 2).map(|from| Extension { op, from }),
            is_uniform: high & 1 != 0,
        }
    }
}
