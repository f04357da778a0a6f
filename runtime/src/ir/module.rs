//! What surrounds the graphs: global variables and the names of called functions.

use alloc::string::String;
use alloc::vec::Vec;

use super::{Function, Linkage, Node, Op, Space, Type};

crate::dense_id! {
    /// An index into [`Module::globals`].
    GlobalId
}

crate::dense_id! {
    /// An index into [`Module::symbols`].
    SymbolId
}

/// The contents of one input file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Module {
    pub functions: Vec<Function>,
    pub globals: Vec<Global>,
    /// The names that `call` nodes refer to, defined in this module or not.
    pub symbols: Vec<String>,
    /// How the calls of each symbol pass their values. The list may be shorter than `symbols`, and
    /// calls that differ have a symbol each.
    pub prototypes: Vec<Prototype>,
    /// The null pointer of each address space in which the input gives it a value. No object may
    /// lie there.
    pub nulls: Vec<(Space, i64)>,
    /// The calling convention that the front end has assumed, if it says so.
    pub abi: Option<String>,
}

impl Module {
    pub fn null(&self, space: Space) -> Option<i64> {
        let found = self.nulls.iter().find(|(known, _)| *known == space);
        found.map(|(_, null)| *null)
    }

    pub fn prototype(&self, symbol: SymbolId) -> &Prototype {
        static PLAIN: Prototype = Prototype::PLAIN;
        self.prototypes.get(symbol.index()).unwrap_or(&PLAIN)
    }

    /// The inline assembly that `node` runs, if it is such a call.
    #[inline]
    pub fn assembly(&self, node: &Node) -> Option<&Assembly> {
        (node.op == Op::CALL).then_some(())?;
        self.prototype(SymbolId(node.payload as u32))
            .assembly
            .as_ref()
    }

    pub fn add_symbol(&mut self, name: String, prototype: Prototype) -> SymbolId {
        if prototype != Prototype::PLAIN {
            self.prototypes.resize(self.symbols.len(), Prototype::PLAIN);
            self.prototypes.push(prototype);
        }
        self.symbols.push(name);
        SymbolId::new(self.symbols.len() - 1)
    }

    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions
            .iter()
            .find(|function| function.signature.name == name)
    }
}

/// What a calling convention must know about a call, beyond the types of its operands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Prototype {
    /// Whether the first operand is the callee's address. The arguments then follow it.
    pub is_indirect: bool,
    /// For a variadic callee, how many arguments come before its `...`.
    pub fixed_arguments: Option<u32>,
    /// The arguments that are `zeroext` or `signext`, each with `zext` or `sext`.
    pub extensions: Vec<(u32, Op)>,
    pub result_extension: Option<Op>,
    /// The types of all results, if there are several.
    pub results: Vec<Type>,
    /// What runs in place of a callee. The symbol's name is then empty.
    pub assembly: Option<Assembly>,
}

/// A statement of inline assembly, as LLVM IR has it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Assembly {
    pub text: String,
    /// Those of the outputs, the inputs and the clobbers, with commas between them.
    pub constraints: String,
    /// LLVM's `sideeffect`.
    pub is_volatile: bool,
}

impl Prototype {
    pub const PLAIN: Prototype = Prototype {
        is_indirect: false,
        fixed_arguments: None,
        extensions: Vec::new(),
        result_extension: None,
        results: Vec::new(),
        assembly: None,
    };
}

/// What a global names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GlobalKind {
    #[default]
    Variable,
    /// A variable that nothing writes.
    Constant,
    /// A variable of another module.
    External,
    /// A function of this module or of another, whose address is taken.
    Function,
}

impl GlobalKind {
    /// Each kind with its name in a `.dag` file and in templates.
    pub const NAMED: [(GlobalKind, &str); 4] = [
        (GlobalKind::Variable, "variable"),
        (GlobalKind::Constant, "readonly"),
        (GlobalKind::External, "external"),
        (GlobalKind::Function, "function"),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].1
    }
}

/// A variable at program scope, or another symbol whose address is taken.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Global {
    pub name: String,
    pub kind: GlobalKind,
    pub linkage: Linkage,
    pub space: Space,
    /// In bytes, as is `align`.
    pub size: u64,
    pub align: u64,
    /// The first bytes of its initial value. The rest is zero.
    pub data: Vec<u8>,
    pub relocations: Vec<Relocation>,
}

impl Global {
    /// Whether it is local memory that each launch gives a size. All such variables share one
    /// address, after the others.
    pub fn is_dynamic(&self) -> bool {
        self.space == Space::LOCAL && self.size == 0
    }
}

/// A pointer within a global's initial value: `target`'s address is added to the bytes there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    pub offset: u64,
    /// The integer type of the pointer.
    pub ty: Type,
    pub target: GlobalId,
}
