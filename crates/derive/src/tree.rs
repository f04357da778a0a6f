//! Terms as immutable trees, which are easy to build, compare and substitute into.

use std::sync::Arc;

use dagsel_runtime::description::{Description, FormId, InstructionId, RegisterId};
use dagsel_runtime::eval;
use dagsel_runtime::ir::{Flags, Op, Type};
use dagsel_runtime::term::{Qualifiers, TermId, TermKind, Terms};

use crate::lists::distinct;

/// The most variables of a rule, and the most inputs of an instruction.
pub const MOST_VARIABLES: usize = 8;
/// Shared subterms count once for each use, so a larger tree is slow to walk.
pub const MOST_NODES: u32 = 400;

/// The bits of each variable.
pub type Values = [u64; MOST_VARIABLES];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    /// A variable that matches any node.
    Value(usize),
    /// A variable that matches a constant, an address or a block.
    Leaf(Op, usize),
    Literal(u64),
    Operation(Op, Qualifiers),
    /// It has an operand for each input, defaults included.
    Instruction(InstructionId),
    Form(FormId),
    Register(RegisterId),
    /// `results`, `seq` or `outs`.
    List(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tree(Arc<Node>);

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub head: Head,
    pub ty: Type,
    /// The number of nodes.
    pub size: u32,
    pub operands: Vec<Tree>,
}

impl std::ops::Deref for Tree {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

/// All bits of a scalar of at most 64 bits.
pub fn mask(ty: Type) -> u64 {
    ty.mask() as u64
}

/// Whether the values of a type fit into the `u64`s that trees are evaluated on.
pub fn is_word(ty: Type) -> bool {
    !ty.is_vector() && (1..=64).contains(&ty.width())
}

impl Tree {
    pub fn new(head: Head, ty: Type, operands: Vec<Tree>) -> Tree {
        let size = (operands.iter()).fold(1u32, |sum, it| sum.saturating_add(it.size));
        Tree(Arc::new(Node {
            head,
            ty,
            size,
            operands,
        }))
    }

    pub fn value(number: usize, ty: Type) -> Tree {
        Tree::new(Head::Value(number), ty, Vec::new())
    }

    pub fn leaf(op: Op, number: usize, ty: Type) -> Tree {
        Tree::new(Head::Leaf(op, number), ty, Vec::new())
    }

    pub fn literal(bits: u64, ty: Type) -> Tree {
        Tree::new(Head::Literal(bits & mask(ty)), ty, Vec::new())
    }

    pub fn operation(op: Op, ty: Type, operands: Vec<Tree>) -> Tree {
        Tree::new(Head::Operation(op, Qualifiers::default()), ty, operands)
    }

    /// The term `root`, unless it is too large or has no counterpart here.
    pub fn of_term(terms: &Terms, root: TermId) -> Option<Tree> {
        let mut trees: Vec<Option<Tree>> = Vec::new();
        for (_, term) in terms.iter() {
            let operands = term.operands.iter().map(|it| trees[it.index()].clone());
            let head = match term.kind {
                TermKind::Variable(number) => Some(Head::Value(number as usize)),
                TermKind::Constant(bits) => u64::try_from(bits).ok().map(Head::Literal),
                TermKind::Operation(op, qualifiers) => Some(Head::Operation(op, qualifiers)),
                _ => None,
            };
            let parts = head.zip(operands.collect());
            let tree = parts.map(|(head, operands)| Tree::new(head, term.ty, operands).folded());
            trees.push(tree.filter(|it| it.size <= MOST_NODES));
        }
        trees.swap_remove(root.index())
    }

    /// Replaces each declared operation that has semantics with those.
    pub fn inlined(&self, description: &Description) -> Tree {
        self.rebuild(&mut |tree| {
            let declared = &description.operations[tree.op()?.declared_index()?];
            let semantics = declared.semantics.as_ref()?;
            let body = Tree::of_term(&semantics.terms, *semantics.results.first()?)?;
            let body = body.inlined(description).substitute(&tree.operands);
            (body.size <= MOST_NODES).then_some(body)
        })
    }

    pub fn op(&self) -> Option<Op> {
        match self.head {
            Head::Operation(op, _) => Some(op),
            _ => None,
        }
    }

    pub fn bits(&self) -> Option<u64> {
        match self.head {
            Head::Literal(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn variable(&self) -> Option<usize> {
        match self.head {
            Head::Value(number) | Head::Leaf(_, number) => Some(number),
            _ => None,
        }
    }

    /// Every node, users first and from left to right.
    pub fn nodes(&self) -> impl Iterator<Item = &Tree> + Clone {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.operands.iter().rev());
            Some(next)
        })
    }

    /// Each variable once, in order of appearance.
    pub fn variables(&self) -> Vec<Tree> {
        distinct(self.nodes().filter(|it| it.variable().is_some()).cloned())
    }

    /// The variables that match constants.
    pub fn constants(&self) -> Vec<Tree> {
        let mut variables = self.variables();
        variables.retain(|it| matches!(it.head, Head::Leaf(Op::CONSTANT, _)));
        variables
    }

    pub fn operation_count(&self) -> usize {
        self.nodes().filter(|it| it.op().is_some()).count()
    }

    pub fn instructions(&self) -> impl Iterator<Item = InstructionId> {
        self.nodes().filter_map(|it| match it.head {
            Head::Instruction(id) => Some(id),
            _ => None,
        })
    }

    /// Whether its value is known at match time.
    pub fn is_constant(&self) -> bool {
        match self.head {
            Head::Leaf(Op::CONSTANT, _) | Head::Literal(_) => true,
            Head::Operation(op, _) => {
                op.is_scalar_function() && self.operands.iter().all(Tree::is_constant)
            }
            _ => false,
        }
    }

    /// Whether [`Tree::evaluate`] gives its exact value.
    pub fn is_arithmetic(&self) -> bool {
        self.nodes().all(|it| {
            let is_exact = |op: Op, own: Qualifiers| {
                op.is_scalar_function() && own.accuracy.is_none() && !it.is_approximate()
            };
            is_word(it.ty)
                && match it.head {
                    Head::Operation(op, own) => op == Op::FREEZE || is_exact(op, own),
                    _ => it.operands.is_empty(),
                }
        })
    }

    fn is_approximate(&self) -> bool {
        let inexact = Flags::AFN | Flags::RELAXED;
        matches!(self.head, Head::Operation(_, it) if it.flags & inexact != Flags::NONE)
    }

    /// `None` is poison, or undefined behaviour. Bits of a variable beyond its type are ignored.
    #[inline]
    pub fn evaluate(&self, values: &Values) -> Option<u64> {
        match self.head {
            Head::Literal(bits) => Some(bits),
            Head::Value(number) | Head::Leaf(_, number) => Some(values[number] & mask(self.ty)),
            _ => self.compute(values),
        }
    }

    fn compute(&self, values: &Values) -> Option<u64> {
        let Head::Operation(op, Qualifiers { flags, .. }) = self.head else {
            return None;
        };
        let operand = |n: usize| self.operands.get(n)?.evaluate(values).map(u128::from);
        let from = self.operands.first()?.ty;
        eval::short_circuiting(op, flags, self.ty, from, operand).map(|it| it as u64)
    }

    pub fn holds(&self, values: &Values) -> bool {
        self.evaluate(values) == Some(1)
    }

    pub fn with_operands(&self, operands: Vec<Tree>) -> Tree {
        Tree::new(self.head, self.ty, operands)
    }

    /// Offers each node to `change`, operands first, and folds what becomes constant.
    pub fn rebuild(&self, change: &mut impl FnMut(&Tree) -> Option<Tree>) -> Tree {
        let operands = self.operands.iter().map(|it| it.rebuild(change));
        let tree = self.with_operands(operands.collect()).folded();
        change(&tree).unwrap_or(tree)
    }

    pub fn replace(&self, old: &Tree, new: &Tree) -> Tree {
        match self == old {
            true => new.clone(),
            false => {
                let operands = self.operands.iter().map(|it| it.replace(old, new));
                self.with_operands(operands.collect()).folded()
            }
        }
    }

    /// Puts `trees[n]` in place of variable `n`.
    pub fn substitute(&self, trees: &[Tree]) -> Tree {
        self.rebuild(&mut |it| trees.get(it.variable()?).cloned())
    }

    /// Puts literals in place of the variables that match constants.
    pub fn instantiate(&self, values: &Values) -> Tree {
        self.rebuild(&mut |it| match it.head {
            Head::Leaf(Op::CONSTANT, number) => Some(Tree::literal(values[number], it.ty)),
            _ => None,
        })
    }

    /// Turns each literal but the `kept` ones into a variable, and numbers the variables in order of
    /// appearance. The values have the literals. `None` if there are too many variables.
    pub fn abstracted(&self, kept: fn(&Tree) -> bool) -> Option<(Tree, Values)> {
        let (mut seen, mut values) = (Vec::new(), Values::default());
        let shape = self.rebuild(&mut |it| {
            if !it.operands.is_empty() || it.bits().is_some() && kept(it) {
                return None;
            }
            let number = seen.iter().position(|old| old == it).unwrap_or_else(|| {
                seen.push(it.clone());
                seen.len() - 1
            });
            *values.get_mut(number)? = it.bits().unwrap_or(0);
            Some(match it.head {
                Head::Literal(_) => Tree::leaf(Op::CONSTANT, number, it.ty),
                _ => Tree::value(number, it.ty),
            })
        });
        (seen.len() <= MOST_VARIABLES).then_some((shape, values))
    }

    /// Orders the operands of commutative operations by size, with constants last.
    pub fn commuted(&self) -> Tree {
        self.rebuild(&mut |it| {
            let key = |it: &Tree| (it.is_constant(), std::cmp::Reverse(it.size), it.op());
            let is_swapped =
                it.op()?.is_commutative() && key(&it.operands[1]) < key(&it.operands[0]);
            let mut operands = is_swapped.then(|| it.operands.clone())?;
            operands.swap(0, 1);
            Some(it.with_operands(operands))
        })
    }

    /// Drops the operations that a zero operand makes needless, and joins masks.
    pub fn simplified(&self) -> Tree {
        self.rebuild(&mut |it| match (it.op()?, &it.operands[..]) {
            (Op::ADD | Op::OR | Op::XOR, [zero, other]) if zero.bits() == Some(0) => {
                Some(other.clone())
            }
            (Op::ADD | Op::SUB | Op::OR | Op::XOR | Op::SHL | Op::SRL | Op::SRA, [other, zero]) => {
                (zero.bits() == Some(0)).then(|| other.clone())
            }
            (Op::AND, [inner, mask])
                if inner.op() == Some(Op::AND)
                    && inner.operands[1].bits().and(mask.bits()).is_some() =>
            {
                let both = it.with_operands(vec![inner.operands[1].clone(), mask.clone()]);
                Some(it.with_operands(vec![inner.operands[0].clone(), both.folded()]))
            }
            (Op::AND | Op::MUL, both) => both.iter().find(|it| it.bits() == Some(0)).cloned(),
            _ => None,
        })
    }

    pub fn folded(self) -> Tree {
        match (self.op(), &self.operands[..]) {
            (Some(Op::SELECT), [condition, a, b]) if let Some(bits) = condition.bits() => {
                if bits == 1 { a } else { b }.clone()
            }
            (Some(_), all) if is_word(self.ty) && all.iter().all(|it| it.bits().is_some()) => {
                let bits = self.evaluate(&Values::default());
                bits.map_or(self.clone(), |bits| Tree::literal(bits, self.ty))
            }
            _ => self,
        }
    }
}
