//! The options and the result of generating a random program.

use dagsel_runtime::ir::{Module, Op, Space, Type};

use crate::simulate::Launch;

/// A kernel, and a launch of one work-item.
#[derive(Clone, Debug)]
pub struct Case {
    /// The kernel is its last function.
    pub module: Module,
    pub launch: Launch,
}

/// What a kernel may hold.
#[derive(Clone, Debug)]
pub struct Options {
    /// About how many values a function computes.
    pub size: usize,
    /// The scalar types, besides `i1` and `i32`.
    pub types: Vec<Type>,
    /// The lengths of vectors.
    pub lanes: Vec<u32>,
    /// The spaces that it reads and writes, besides the global buffer of its results.
    pub spaces: Vec<Space>,
    /// How deep branches and loops nest.
    pub depth: u32,
    /// How many other functions it may call.
    pub callees: usize,
    /// Whether it calls some of them through a pointer.
    pub has_indirect_calls: bool,
    /// How many parameters each function has, besides the two buffers.
    pub parameters: usize,
    /// The most results of a callee.
    pub results: usize,
    /// The type of an address.
    pub pointer: Type,
    /// Operations that it never picks. It may still need simple ones to keep another defined.
    pub excluded: Vec<Op>,
}

impl Default for Options {
    /// All that OpenCL C has but `half` and `double`.
    fn default() -> Options {
        Options {
            size: 24,
            types: vec![Type::I8, Type::I16, Type::I64, Type::F32],
            lanes: vec![2, 3, 4, 8],
            spaces: vec![Space::GLOBAL, Space::LOCAL, Space::PRIVATE, Space::CONSTANT],
            depth: 2,
            callees: 2,
            has_indirect_calls: false,
            parameters: 3,
            results: 2,
            pointer: Type::I32,
            excluded: Vec::new(),
        }
    }
}
