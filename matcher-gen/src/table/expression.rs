//! Compiles guards and computed constants into expression trees.

use dagsel_runtime::eval;
use dagsel_runtime::ir::{Flags, Op, Type};
use dagsel_runtime::table::code::{Expression, MAX_EXPRESSION_DEPTH};
use dagsel_runtime::term::{Fact, Term, TermId, TermKind, Terms};
use rustc_hash::FxHashMap;

use super::bytes::Bytes;

/// A subterm with several users is computed once if it is longer than this. Shorter ones are
/// repeated, which lets `and` and `or` skip them.
const LONGEST_REPEATED: usize = 16;

/// Where an expression finds a value that it does not compute.
#[derive(Clone, Copy, Debug)]
pub enum Input {
    Number(u128),
    Slot(u8),
    /// A stored operand of the instruction, and the bits that it can have.
    Field(usize, u128),
}

/// For each term, its value if that is the same at every match.
pub fn fold(terms: &Terms, input: impl Fn(TermId) -> Option<Input>) -> Vec<Option<u128>> {
    let mut values: Vec<Option<u128>> = Vec::with_capacity(terms.len());
    for (id, term) in terms.iter() {
        let operand = |index: usize| values[term.operands.get(index)?.index()];
        let value = match (term.kind, input(id)) {
            (TermKind::Constant(bits), _) | (_, Some(Input::Number(bits))) => {
                Some(bits & term.ty.mask())
            }
            (TermKind::Operation(op, qualifiers), None)
                if op.is_scalar_function() && !term.ty.is_vector() =>
            {
                match (op, term.ty, operand(0)) {
                    (Op::AND, Type::I1, Some(0)) | (Op::OR, Type::I1, Some(1)) => operand(0),
                    (Op::SELECT, _, Some(condition)) => operand(if condition == 1 { 1 } else { 2 }),
                    _ => (0..term.operands.len())
                        .map(operand)
                        .collect::<Option<Vec<_>>>()
                        .and_then(|known| {
                            let known =
                                std::array::from_fn(|index| known.get(index).copied().unwrap_or(0));
                            let operand_ty = terms[term.operands[0]].ty;
                            eval::scalar_with_flags(
                                op,
                                qualifiers.flags,
                                term.ty,
                                operand_ty,
                                known,
                            )
                            .ok()
                        }),
                }
            }
            _ => None,
        };
        values.push(value);
    }
    values
}

/// What is needed to compile any constant term of one arena.
pub struct Expressions<'a> {
    pub terms: &'a Terms,
    pub folded: &'a [Option<u128>],
    /// For a term that is not computed: a variable, or a part of the left side.
    pub input: &'a dyn Fn(TermId) -> Option<Input>,
    /// Whether a Rust block takes this operand's bits, rather than its node.
    pub is_constant: &'a dyn Fn(TermId) -> bool,
}

struct Tree {
    code: Bytes,
    depth: usize,
}

fn node(kind: Expression) -> Bytes {
    Bytes(vec![kind as u8])
}

impl Expressions<'_> {
    /// `None` if the term reads something that is not known while matching.
    pub fn compile(&self, root: TermId) -> Option<Bytes> {
        let users = self.count_users(root);
        let mut order: Vec<_> = users.keys().copied().collect();
        order.sort_unstable();
        let mut trees = FxHashMap::default();
        let (mut shared, mut shared_count) = (Bytes::default(), 0u32);
        for id in order {
            let mut tree = self.tree(id, &trees)?;
            let is_reused = users[&id] > 1 && tree.code.len() > LONGEST_REPEATED;
            if is_reused || tree.depth >= MAX_EXPRESSION_DEPTH / 2 {
                shared = shared.byte(Expression::Let as u8).append(&tree.code.0);
                tree = Tree {
                    code: small(Expression::Shared, shared_count),
                    depth: 0,
                };
                shared_count += 1;
            }
            trees.insert(id, tree);
        }
        Some(shared.append(&trees[&root].code.0))
    }

    /// The operands whose trees are part of a term's tree.
    fn children(&self, id: TermId) -> impl Iterator<Item = TermId> {
        let term = &self.terms[id];
        let is_leaf = self.leaf(id).is_some();
        term.operands
            .iter()
            .copied()
            .filter(move |operand| match term.kind {
                TermKind::Operation(..) => !is_leaf,
                TermKind::Rust(_) => (self.is_constant)(*operand),
                _ => false,
            })
    }

    fn count_users(&self, root: TermId) -> FxHashMap<TermId, u32> {
        let mut users = FxHashMap::default();
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            let count = users.entry(id).or_insert(0);
            *count += 1;
            if *count == 1 {
                pending.extend(self.children(id));
            }
        }
        users
    }

    fn slot(&self, id: TermId) -> Option<u8> {
        match (self.input)(id)? {
            Input::Slot(slot) => Some(slot),
            _ => None,
        }
    }

    fn tree(&self, id: TermId, trees: &FxHashMap<TermId, Tree>) -> Option<Tree> {
        let term = &self.terms[id];
        let children: Vec<&Tree> = self.children(id).map(|child| &trees[&child]).collect();
        let code = match (self.leaf(id), term.kind) {
            (Some(Input::Number(bits)), _) => number(bits),
            (Some(Input::Slot(slot)), _) => small(Expression::Slot, slot),
            (Some(Input::Field(index, mask)), _) if mask <= term.ty.mask() => {
                small(Expression::Field, index as u64)
            }
            (Some(Input::Field(index, _)), _) => {
                masked(term.ty).append(&small(Expression::Field, index as u64).0)
            }
            (None, TermKind::Fact(fact)) => small(Expression::Fact, self.slot(term.operands[0])?)
                .index(Fact::NAMED.iter().position(|(known, _)| *known == fact)?),
            (None, TermKind::Rust(hook)) => {
                let call = masked(term.ty).byte(Expression::Rust as u8).number(hook.0);
                let call = call.byte(term.operands.len().try_into().ok()?);
                term.operands.iter().try_fold(call, |call, operand| {
                    match (self.is_constant)(*operand) {
                        true => Some(call.append(&trees[operand].code.0)),
                        false => {
                            Some(call.append(&small(Expression::Node, self.slot(*operand)?).0))
                        }
                    }
                })?
            }
            (None, TermKind::Operation(op, qualifiers)) if op.is_scalar_function() => {
                self.operation(op, qualifiers.flags, term, &children)
            }
            _ => return None,
        };
        let depth = children.iter().map(|child| child.depth).max().unwrap_or(0) + 2;
        Some(Tree { code, depth })
    }

    fn leaf(&self, id: TermId) -> Option<Input> {
        self.folded[id.index()]
            .map(Input::Number)
            .or((self.input)(id))
    }

    /// Operations that need no type have nodes of their own, which are shorter and faster.
    fn operation(&self, op: Op, flags: Flags, term: &Term, children: &[&Tree]) -> Bytes {
        let with = |head: Bytes, order: &[usize]| {
            (order.iter()).fold(head, |code, it| code.append(&children[*it].code.0))
        };
        let length = |index: usize| children[index].code.len() as u64;
        let operand_ty = self.terms[term.operands[0]].ty;
        let leaves = [0, 1].map(|index| self.leaf(*term.operands.get(index)?));
        let (is_truth, is_int) = (term.ty == Type::I1, operand_ty.is_int());
        match (op, leaves) {
            _ if keeps_bits(op, flags) => with(Bytes::default(), &[0]),
            (Op::SELECT, _) => with(
                node(Expression::Select).number(length(1)).number(length(2)),
                &[0, 1, 2],
            ),
            (Op::AND, _) if is_truth => with(small(Expression::And, length(1)), &[0, 1]),
            (Op::OR, _) if is_truth => with(small(Expression::Or, length(1)), &[0, 1]),
            (Op::XOR, [_, Some(Input::Number(1))]) if is_truth => with(node(Expression::Not), &[0]),
            (Op::SETEQ, [Some(Input::Field(index, mask)), Some(Input::Number(bits))])
                if mask <= operand_ty.mask() && bits <= mask =>
            {
                small(Expression::FieldIs, index as u64).number(bits)
            }
            (Op::AND, _) => with(node(Expression::BitAnd), &[0, 1]),
            (Op::OR, _) if flags == Flags::NONE => with(node(Expression::BitOr), &[0, 1]),
            (Op::XOR, _) => with(node(Expression::BitXor), &[0, 1]),
            (Op::SETEQ, _) => with(node(Expression::Equal), &[0, 1]),
            (Op::SETNE, _) => with(node(Expression::Unequal), &[0, 1]),
            (Op::SETULT, _) if is_int => with(node(Expression::Below), &[0, 1]),
            (Op::SETUGT, _) if is_int => with(node(Expression::Below), &[1, 0]),
            (Op::SETUGE, _) if is_int => with(node(Expression::NotBelow), &[0, 1]),
            (Op::SETULE, _) if is_int => with(node(Expression::NotBelow), &[1, 0]),
            _ => {
                let head = match flags == Flags::NONE && operand_ty == term.ty {
                    true => node(Expression::Apply),
                    false => node(Expression::Convert)
                        .number(flags.0)
                        .number(operand_ty.code()),
                };
                with(
                    head.number(op.0).number(term.ty.code()),
                    &[0, 1, 2][..children.len()],
                )
            }
        }
    }
}

/// Whether an operation gives the bits of its operand, which are kept zero-extended.
pub fn keeps_bits(op: Op, flags: Flags) -> bool {
    matches!(op, Op::ZEXT | Op::ANYEXT | Op::BITCONVERT) && flags == Flags::NONE
}

fn small(kind: Expression, operand: impl Into<u128>) -> Bytes {
    Bytes::small(kind as u8, operand)
}

fn number(bits: u128) -> Bytes {
    match bits.trailing_ones() {
        width @ 8.. if width == bits.count_ones() => small(Expression::Ones, width),
        _ => small(Expression::Number, bits),
    }
}

/// The start of a tree that keeps the low bits of the tree after it.
fn masked(ty: Type) -> Bytes {
    node(Expression::BitAnd).append(&number(ty.mask()).0)
}
