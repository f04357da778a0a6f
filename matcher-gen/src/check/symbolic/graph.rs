//! A hash-consed arena of symbolic inputs, constants and conditions.

use std::ops::Index;

use dagsel_runtime::eval;
use dagsel_runtime::ir::{Flags, Op, Space, Type};
use dagsel_runtime::term::{Fact, HookId, TermKind};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

dagsel_runtime::dense_id! {
    /// A node of a [`Graph`]. Operands come before their users.
    Id
}

impl Id {
    pub const FALSE: Id = Id(0);
    pub const TRUE: Id = Id(1);
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Node {
    pub kind: Kind,
    pub ty: Type,
    pub operands: SmallVec<[Id; 4]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// An unknown node, or an unknown leaf of this operation. The number keeps it distinct from
    /// others.
    Value(Option<Op>, u32),
    Operation(Op, Traits),
    Result(u8),
    /// An instruction, a form or a register.
    Machine(TermKind),

    Literal(u128),
    /// An unknown constant.
    Symbol(u32),
    /// An operation on constants.
    Computed(Op, Flags),
    /// Whether its operand, which is computed, is not poison.
    IsDefined,
    Fact(Fact),
    Rust(HookId),
    /// The constant false, marked with the node that is to blame.
    Blame,
}

/// The symbolic attributes of an operation.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Traits {
    /// An `i16`.
    pub flags: Id,
    /// The use count, an `i32`, if rewriting must keep it.
    pub uses: Option<Id>,
    pub access: Option<Access>,
    /// An `i16`, if the operation has a consistency.
    pub consistency: Option<Id>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Access {
    /// Both are an `i8`.
    pub space: Id,
    pub align_log2: Id,
    /// Volatile or atomic.
    pub is_volatile: Id,
    /// Of a load or a store; it implies `is_volatile`.
    pub is_atomic: Id,
}

pub struct Graph {
    nodes: Vec<Node>,
    ids: FxHashMap<Node, Id>,
}

impl Index<Id> for Graph {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id.index()]
    }
}

impl Node {
    /// The operation that the interpreter would see, if that is known.
    pub fn op(&self) -> Option<Op> {
        match self.kind {
            Kind::Value(leaf, _) => leaf,
            Kind::Operation(op, _) => Some(op),
            Kind::Result(_) => Some(Op::RESULT),
            Kind::Machine(_) => None,
            _ => Some(Op::CONSTANT),
        }
    }

    pub fn is_constant(&self) -> bool {
        self.op() == Some(Op::CONSTANT)
    }

    /// Whether it is an operation that gives a constant if its operands are constants.
    pub fn can_fold(&self) -> bool {
        matches!(self.kind, Kind::Operation(op, _) if op.is_scalar_function() && !self.ty.is_vector())
    }

    pub fn traits(&self) -> Option<Traits> {
        match self.kind {
            Kind::Operation(_, traits) => Some(traits),
            _ => None,
        }
    }
}

impl Graph {
    pub fn new() -> Graph {
        let mut graph = Graph {
            nodes: Vec::new(),
            ids: FxHashMap::default(),
        };
        graph.clear();
        graph
    }

    /// Leaves only [`Id::FALSE`] and [`Id::TRUE`].
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.ids.clear();
        for bits in [0, 1] {
            self.push(Kind::Literal(bits), Type::I1, &[]);
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Adds a node without folding it.
    pub fn push(&mut self, kind: Kind, ty: Type, operands: &[Id]) -> Id {
        let operands = SmallVec::from_slice(operands);
        let entry = self.ids.entry(Node { kind, ty, operands });
        *entry.or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            Id::new(self.nodes.len() - 1)
        })
    }

    /// Adds a node, and folds it where the runtime's builder would.
    pub fn add(&mut self, kind: Kind, ty: Type, operands: &[Id]) -> Id {
        let is_constant = |id: &Id| self[*id].is_constant();
        match (kind, operands) {
            (Kind::Operation(Op::EXTRACTELT, _), &[vector, index])
                if self[vector].op() == Some(Op::BUILD_VECTOR)
                    && let Some(index) = self.bits(index)
                    && let Some(&lane) = self[vector].operands.get(index as usize) =>
            {
                lane
            }
            (Kind::Operation(op, _), _)
                if op.is_scalar_function()
                    && !ty.is_vector()
                    && operands.iter().all(is_constant) =>
            {
                let constant = self.compute(op, ty, operands);
                // A constant that is poison is not folded.
                match self.is_defined(constant) {
                    Id::FALSE => self.push(kind, ty, operands),
                    _ => constant,
                }
            }
            _ => self.push(kind, ty, operands),
        }
    }

    pub fn value(&mut self, leaf: Option<Op>, ty: Type) -> Id {
        self.unique(Kind::Value(leaf, self.len() as u32), ty)
    }

    pub fn symbol(&mut self, ty: Type) -> Id {
        self.unique(Kind::Symbol(self.len() as u32), ty)
    }

    fn unique(&mut self, kind: Kind, ty: Type) -> Id {
        let operands = SmallVec::new();
        self.nodes.push(Node { kind, ty, operands });
        Id::new(self.nodes.len() - 1)
    }

    pub fn literal(&mut self, ty: Type, bits: impl Into<u128>) -> Id {
        match (ty, bits.into() & ty.mask()) {
            (Type::I1, bit) => Id(bit as u32),
            (_, bits) => self.push(Kind::Literal(bits), ty, &[]),
        }
    }

    pub fn bits(&self, id: Id) -> Option<u128> {
        match self[id].kind {
            Kind::Literal(bits) => Some(bits),
            _ => None,
        }
    }

    /// The traits of an operation that has no flags and touches no memory.
    pub fn plain_traits(&mut self) -> Traits {
        Traits {
            flags: self.literal(Type::I16, 0u8),
            uses: None,
            access: None,
            consistency: None,
        }
    }

    /// Traits of which nothing is known.
    pub fn any_traits(&mut self, op: Op) -> Traits {
        Traits {
            flags: self.symbol(Type::I16),
            uses: Some(self.symbol(Type::I32)),
            consistency: op.has_consistency().then(|| self.symbol(Type::I16)),
            access: op.accesses_memory().then(|| {
                let (code, last) = (self.symbol(Type::I8), Space::all().count() as u8 - 1);
                let [is_volatile, is_atomic] = [(); 2].map(|()| self.symbol(Type::I1));
                Access {
                    space: self.against(Op::UMIN, Type::I8, code, last),
                    align_log2: self.symbol(Type::I8),
                    is_volatile,
                    is_atomic: self.compute(Op::AND, Type::I1, &[is_volatile, is_atomic]),
                }
            }),
        }
    }

    pub fn compute(&mut self, op: Op, ty: Type, operands: &[Id]) -> Id {
        self.compute_with(op, Flags::NONE, ty, operands)
    }

    pub fn compute_with(&mut self, op: Op, flags: Flags, ty: Type, operands: &[Id]) -> Id {
        match (op, ty, operands) {
            (Op::SELECT, _, &[Id::TRUE, kept, _] | &[Id::FALSE, _, kept]) => kept,
            (Op::SELECT, _, &[_, a, b]) if a == b => a,
            (Op::AND, Type::I1, &[Id::TRUE, kept] | &[kept, Id::TRUE]) => kept,
            (Op::OR, Type::I1, &[Id::FALSE, kept] | &[kept, Id::FALSE]) => kept,
            (Op::AND | Op::OR, Type::I1, &[a, b]) if a == b => a,
            (Op::AND, Type::I1, _) if operands.contains(&Id::FALSE) => Id::FALSE,
            (Op::OR, Type::I1, _) if operands.contains(&Id::TRUE) => Id::TRUE,
            _ => match self.apply(op, flags, ty, operands, |id| self.bits(id)) {
                Some(bits) => self.literal(ty, bits),
                None => self.push(Kind::Computed(op, flags), ty, operands),
            },
        }
    }

    /// The evaluator's result, if each operand that it needs has a `value` and the result is not poison.
    pub fn apply(
        &self,
        op: Op,
        flags: Flags,
        ty: Type,
        operands: &[Id],
        mut value: impl FnMut(Id) -> Option<u128>,
    ) -> Option<u128> {
        let operand = |index: usize| value(*operands.get(index)?);
        eval::short_circuiting(op, flags, ty, self[operands[0]].ty, operand)
    }

    fn against(&mut self, op: Op, ty: Type, id: Id, bits: impl Into<u128>) -> Id {
        let literal = self.literal(self[id].ty, bits);
        self.compute(op, ty, &[id, literal])
    }

    pub fn compare(&mut self, op: Op, id: Id, bits: impl Into<u128>) -> Id {
        self.against(op, Type::I1, id, bits)
    }

    pub fn combine(&mut self, op: Op, id: Id, bits: impl Into<u128>) -> Id {
        self.against(op, self[id].ty, id, bits)
    }

    pub fn and(&mut self, a: Id, b: Id) -> Id {
        self.compute(Op::AND, Type::I1, &[a, b])
    }

    pub fn or(&mut self, a: Id, b: Id) -> Id {
        self.compute(Op::OR, Type::I1, &[a, b])
    }

    pub fn not(&mut self, id: Id) -> Id {
        self.compute(Op::XOR, Type::I1, &[id, Id::TRUE])
    }

    pub fn unless(&mut self, condition: Id, exception: Id) -> Id {
        let is_no_exception = self.not(exception);
        self.and(condition, is_no_exception)
    }

    pub fn any(&mut self, conditions: impl IntoIterator<Item = Id>) -> Id {
        (conditions.into_iter()).fold(Id::FALSE, |any, it| self.or(any, it))
    }

    pub fn select(&mut self, condition: Id, then: Id, otherwise: Id) -> Id {
        self.compute(Op::SELECT, self[then].ty, &[condition, then, otherwise])
    }

    /// Whether two constants have the same bits.
    pub fn same(&mut self, a: Id, b: Id) -> Id {
        if a == b {
            return Id::TRUE;
        }
        let ty = self[a].ty.to_int();
        let operands = [a, b].map(|id| self.cast(id, ty));
        self.compute(Op::SETEQ, Type::I1, &operands)
    }

    /// A constant's low bits, as another type.
    pub fn cast(&mut self, mut id: Id, to: Type) -> Id {
        if let Some(bits) = self.bits(id) {
            return self.literal(to, bits);
        }
        let from = self[id].ty;
        let resize = match from.width() < to.width() {
            true => Op::ZEXT,
            false => Op::TRUNC,
        };
        let steps = [
            (Op::BITCONVERT, from.to_int()),
            (resize, to.to_int()),
            (Op::BITCONVERT, to),
        ];
        for (op, ty) in steps {
            if from != to && self[id].ty != ty {
                id = self.compute(op, ty, &[id]);
            }
        }
        id
    }

    /// Whether the last step of computing a constant gives no poison.
    pub fn is_defined(&mut self, id: Id) -> Id {
        let Node { kind, ty, operands } = self[id].clone();
        let Kind::Computed(op, flags) = kind else {
            return Id::TRUE;
        };
        match op {
            _ if operands.iter().all(|&it| self.bits(it).is_some()) => Id::FALSE,
            _ if flags != Flags::NONE => self.push(Kind::IsDefined, Type::I1, &[id]),
            Op::SHL | Op::SRL | Op::SRA | Op::SSHLSAT | Op::USHLSAT => {
                self.compare(Op::SETULT, operands[1], ty.width())
            }
            Op::CTLZ_ZERO_UNDEF | Op::CTTZ_ZERO_UNDEF => self.compare(Op::SETNE, operands[0], 0u8),
            Op::UDIV | Op::UREM => self.compare(Op::SETNE, operands[1], 0u8),
            Op::SDIV | Op::SREM => {
                let is_least = self.compare(Op::SETEQ, operands[0], 1u128 << (ty.width() - 1));
                let is_minus_one = self.compare(Op::SETEQ, operands[1], u128::MAX);
                let overflows = self.and(is_least, is_minus_one);
                let has_divisor = self.compare(Op::SETNE, operands[1], 0u8);
                self.unless(has_divisor, overflows)
            }
            Op::FP_TO_SINT | Op::FP_TO_UINT => self.push(Kind::IsDefined, Type::I1, &[id]),
            _ => Id::TRUE,
        }
    }

    pub fn fact(&mut self, fact: Fact, ty: Type, of: Id) -> Id {
        let (is_constant, traits) = (self[of].is_constant(), self[of].traits());
        match fact {
            Fact::KnownOnes if is_constant => self.cast(of, ty),
            Fact::KnownZeros if is_constant => {
                let bits = self.cast(of, ty.to_int());
                let zeros = self.combine(Op::XOR, bits, u128::MAX);
                self.cast(zeros, ty)
            }
            Fact::SignBits if is_constant => {
                let int = self[of].ty.to_int();
                let bits = self.cast(of, int);
                let sign = self.combine(Op::SRA, bits, int.width() - 1);
                let magnitude = self.compute(Op::XOR, int, &[bits, sign]);
                let count = self.compute(Op::CTLZ, int, &[magnitude]);
                self.cast(count, ty)
            }
            Fact::SignBits => {
                let count = self.push(Kind::Fact(fact), ty, &[of]);
                let count = self.combine(Op::UMAX, count, 1u8);
                self.combine(Op::UMIN, count, self[of].ty.width())
            }
            Fact::IsUniform if is_constant => Id::TRUE,
            Fact::UseCount if let Some(uses) = traits.and_then(|it| it.uses) => uses,
            Fact::Alignment if let Some(access) = traits.and_then(|it| it.access) => {
                let log = self.combine(Op::UMIN, access.align_log2, 30u8);
                let operands = [self.literal(ty, 1u8), self.cast(log, ty)];
                self.compute(Op::SHL, ty, &operands)
            }
            _ => self.push(Kind::Fact(fact), ty, &[of]),
        }
    }
}
