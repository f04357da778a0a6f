//! Formulas: hash-consed graphs of scalar operations on plain bits, which both the solver and the
//! tests read.
//!
//! Nothing here is poison or undefined. Where an operation has no value, as for a division by zero,
//! its bits are unspecified, and whoever builds the formula must not depend on them. Operands come
//! before their users, and equal nodes are one node.

mod assignment;
mod simplify;

use std::cell::RefCell;

use dagsel_runtime::description::RegisterId;
use dagsel_runtime::eval;
use dagsel_runtime::ir::{Op, OpClass, Space, Type};
use dagsel_runtime::term::Accuracy;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(super) use self::assignment::Assignment;

dagsel_runtime::dense_id! {
    /// An entry of a [`Formula`].
    Node
}

pub(super) const FALSE: Node = Node(0);
pub(super) const TRUE: Node = Node(1);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Entry {
    pub kind: Kind,
    pub ty: Type,
    pub operands: SmallVec<[Node; 4]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Constant(u128),
    Unknown(Role),
    /// An [`OpClass::Overflow`] operation stands for its second result.
    Operation(Op),
    /// An uninterpreted function.
    Apply(Function),
}

/// What an unknown stands for, which tells a test how to pick it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Value,
    /// Whether a variable is poison.
    Poison,
    /// Which bits of a fact the analysis has found. All ones means that it knows everything.
    Knowledge,
    /// The base-2 logarithm of an alignment.
    Alignment,
    /// Bits that nothing specifies.
    Unspecified,
    /// How many floats an approximate result lies above the nearest one.
    Error,
    /// Bits that a left side may choose.
    Choice,
    /// An error that a left side may choose.
    ChosenError,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Function {
    /// The byte at an address, after `events` side effects such as barriers.
    Memory {
        space: Space,
        events: usize,
    },
    /// One lane of an uninterpreted operation's result. If the operation has a side effect,
    /// `events` counts the events before it.
    Operation {
        op: Op,
        ty: Type,
        lane: u32,
        events: usize,
    },
    Register {
        register: RegisterId,
        lane: u32,
    },
    /// The lower or upper bound on the result of an approximate operation. Tests compute `Bound`
    /// and `Step`. The solver treats both as uninterpreted, so a proof holds for any error.
    Bound {
        op: Op,
        operand_ty: Type,
        accuracy: Accuracy,
        is_upper: bool,
    },
    /// Takes two bounds, a float and a count. Moves the float by that many ulp, clamped to the
    /// bounds.
    Step,
}

/// Methods take `&self`, so that calls nest as the formula does.
pub(super) struct Formula {
    entries: RefCell<Vec<Entry>>,
    known: RefCell<FxHashMap<Entry, Node>>,
}

impl Formula {
    pub fn new() -> Formula {
        let formula = Formula {
            entries: RefCell::default(),
            known: RefCell::default(),
        };
        formula.constant(Type::I1, 0);
        formula.constant(Type::I1, 1);
        formula
    }

    pub fn into_entries(self) -> Vec<Entry> {
        self.entries.into_inner()
    }

    pub fn len(&self) -> usize {
        self.entries.borrow().len()
    }

    pub fn ty(&self, node: Node) -> Type {
        self.entries.borrow()[node.index()].ty
    }

    fn kind(&self, node: Node) -> Kind {
        self.entries.borrow()[node.index()].kind
    }

    pub fn as_constant(&self, node: Node) -> Option<u128> {
        match self.kind(node) {
            Kind::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    /// The operands of `node`, if it is this operation.
    pub fn operands_of<const N: usize>(&self, op: Op, node: Node) -> Option<[Node; N]> {
        let entry = &self.entries.borrow()[node.index()];
        (entry.kind == Kind::Operation(op)).then(|| entry.operands[..].try_into().ok())?
    }

    fn push(&self, entry: Entry) -> Node {
        let mut entries = self.entries.borrow_mut();
        entries.push(entry);
        Node::new(entries.len() - 1)
    }

    fn intern(&self, kind: Kind, ty: Type, operands: &[Node]) -> Node {
        let operands = operands.into();
        let mut known = self.known.borrow_mut();
        *(known.entry(Entry { kind, ty, operands })).or_insert_with_key(|it| self.push(it.clone()))
    }

    pub fn constant(&self, ty: Type, bits: u128) -> Node {
        self.intern(Kind::Constant(bits & ty.mask()), ty, &[])
    }

    pub fn truth(&self, holds: bool) -> Node {
        if holds { TRUE } else { FALSE }
    }

    pub fn unknown(&self, ty: Type, role: Role) -> Node {
        self.push(Entry {
            kind: Kind::Unknown(role),
            ty,
            operands: SmallVec::new(),
        })
    }

    pub fn apply(&self, function: Function, ty: Type, operands: &[Node]) -> Node {
        self.intern(Kind::Apply(function), ty, operands)
    }

    pub fn op(&self, op: Op, ty: Type, operands: &[Node]) -> Node {
        let mut operands = SmallVec::<[Node; 4]>::from_slice(operands);
        if op.is_commutative() {
            operands[..2].sort_by_key(|&it| (self.as_constant(it).is_some(), it));
        }
        let constants: Option<SmallVec<[_; 3]>> =
            operands.iter().map(|&it| self.as_constant(it)).collect();
        if let Some(mut values) = constants {
            values.resize(3, 0);
            let bits = compute(
                op,
                ty,
                self.ty(operands[0]),
                [values[0], values[1], values[2]],
            );
            return self.constant(ty, bits);
        }
        (self.simplify(op, ty, &operands))
            .unwrap_or_else(|| self.intern(Kind::Operation(op), ty, &operands))
    }

    pub fn unary(&self, op: Op, a: Node) -> Node {
        self.op(op, self.ty(a), &[a])
    }

    /// A comparison or a test for overflow gives an `i1`, and anything else the type of `a`.
    pub fn binary(&self, op: Op, a: Node, b: Node) -> Node {
        let is_test = matches!(op.class(), OpClass::Compare | OpClass::Overflow);
        self.op(op, if is_test { Type::I1 } else { self.ty(a) }, &[a, b])
    }

    /// Like [`Formula::binary`], with a constant second operand.
    pub fn with(&self, op: Op, a: Node, bits: u128) -> Node {
        self.binary(op, a, self.constant(self.ty(a), bits))
    }

    pub fn select(&self, condition: Node, on_true: Node, on_false: Node) -> Node {
        self.op(
            Op::SELECT,
            self.ty(on_true),
            &[condition, on_true, on_false],
        )
    }

    pub fn not(&self, a: Node) -> Node {
        self.with(Op::XOR, a, u128::MAX)
    }

    pub fn and(&self, a: Node, b: Node) -> Node {
        self.binary(Op::AND, a, b)
    }

    pub fn or(&self, a: Node, b: Node) -> Node {
        self.binary(Op::OR, a, b)
    }

    pub fn implies(&self, a: Node, b: Node) -> Node {
        self.or(self.not(a), b)
    }

    pub fn all(&self, nodes: impl IntoIterator<Item = Node>) -> Node {
        nodes.into_iter().fold(TRUE, |a, b| self.and(a, b))
    }

    pub fn any(&self, nodes: impl IntoIterator<Item = Node>) -> Node {
        nodes.into_iter().fold(FALSE, |a, b| self.or(a, b))
    }

    /// Whether two values of one width have the same bits.
    pub fn equal(&self, a: Node, b: Node) -> Node {
        self.binary(Op::SETEQ, self.bits(a), self.bits(b))
    }

    pub fn differ(&self, a: Node, b: Node) -> Node {
        self.not(self.equal(a, b))
    }

    /// A value as the integer with its bits.
    pub fn bits(&self, a: Node) -> Node {
        self.op(Op::BITCONVERT, self.ty(a).to_int(), &[a])
    }

    /// The low bits of `a` as a `ty`, with zeros above them.
    pub fn resize(&self, a: Node, ty: Type) -> Node {
        let op = if ty.width() < self.ty(a).width() {
            Op::TRUNC
        } else {
            Op::ZEXT
        };
        self.op(
            Op::BITCONVERT,
            ty,
            &[self.op(op, ty.to_int(), &[self.bits(a)])],
        )
    }

    /// Whether a float is in one of the classes of `is_fpclass`.
    pub fn is_class(&self, a: Node, classes: u128) -> Node {
        self.binary(Op::IS_FPCLASS, a, self.constant(Type::I32, classes))
    }

    pub fn is_nan(&self, a: Node) -> Node {
        self.is_class(a, class::NAN)
    }
}

/// Masks for `is_fpclass`.
pub(super) mod class {
    pub const NAN: u128 = 0x003;
    pub const SIGNALLING: u128 = 0x001;
    pub const INFINITE: u128 = 0x204;
    pub const NEGATIVE: u128 = 0x03c;
    pub const DENORMAL: u128 = 0x090;
    pub const ZERO: u128 = 0x060;
}

fn compute(op: Op, ty: Type, operand_ty: Type, values: [u128; 3]) -> u128 {
    match op.class() {
        OpClass::Overflow => eval::overflows(op, operand_ty, values[0], values[1]).into(),
        _ => eval::scalar(op, ty, operand_ty, values).unwrap_or(0),
    }
}

/// For each entry, whether one of `roots` depends on it.
pub(super) fn reached_from(entries: &[Entry], roots: &[Node]) -> Vec<bool> {
    let mut is_reached = vec![false; entries.len()];
    for root in roots {
        is_reached[root.index()] = true;
    }
    for (index, entry) in entries.iter().enumerate().rev() {
        if is_reached[index] {
            for operand in &entry.operands {
                is_reached[operand.index()] = true;
            }
        }
    }
    is_reached
}
