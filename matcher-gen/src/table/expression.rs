//! Compiles guards and computed constants into expression trees.

use dagsel_runtime::eval;
use dagsel_runtime::ir::{Flags, Op, Type};
use dagsel_runtime::table::code::{Expression, MAX_EXPRESSION_DEPTH};
use dagsel_runtime::term::{Fact, TermId, TermKind, Terms};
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
        let (mut shared, mut shared_count) = (Bytes::default(), 0);
        for id in order {
            let mut tree = self.tree(id, &trees)?;
            let is_reused = users[&id] > 1 && tree.code.len() > LONGEST_REPEATED;
            if is_reused || tree.depth >= MAX_EXPRESSION_DEPTH / 2 {
                shared = shared.append(&tree.code.0);
                tree = Tree {
                    code: node(Expression::Shared).index(shared_count),
                    depth: 0,
                };
                shared_count += 1;
            }
            trees.insert(id, tree);
        }
        let header = Bytes::default().index(shared_count);
        Some(header.append(&shared.0).append(&trees[&root].code.0))
    }

    /// The operands whose trees are part of a term's tree.
    fn children(&self, id: TermId) -> impl Iterator<Item = TermId> {
        let term = &self.terms[id];
        let is_leaf = self.folded[id.index()].is_some() || (self.input)(id).is_some();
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
        let input = self.folded[id.index()]
            .map(Input::Number)
            .or((self.input)(id));
        let code = match (input, term.kind) {
            (Some(Input::Number(bits)), _) => node(Expression::Number).number(bits),
            (Some(Input::Slot(slot)), _) => node(Expression::Slot).byte(slot),
            (Some(Input::Field(index, mask)), _) => {
                let read = match mask <= term.ty.mask() {
                    true => Bytes::default(),
                    false => apply(Op::TRUNC, Flags::NONE, term.ty, Type::I64),
                };
                read.byte(Expression::Field as u8).index(index)
            }
            (None, TermKind::Fact(fact)) => node(Expression::Fact)
                .byte(Fact::NAMED.iter().position(|(known, _)| *known == fact)? as u8)
                .byte(self.slot(term.operands[0])?),
            (None, TermKind::Rust(hook)) => {
                let call =
                    apply(Op::TRUNC, Flags::NONE, term.ty, Type::I128).byte(Expression::Rust as u8);
                let call = call
                    .number(hook.0)
                    .byte(term.operands.len().try_into().ok()?);
                term.operands.iter().try_fold(call, |call, operand| {
                    match (self.is_constant)(*operand) {
                        true => Some(call.append(&trees[operand].code.0)),
                        false => Some(call.byte(Expression::Node as u8).byte(self.slot(*operand)?)),
                    }
                })?
            }
            (None, TermKind::Operation(op, qualifiers)) if op.is_scalar_function() => {
                let length = |index: usize| children[index].code.len();
                let operand_ty = self.terms[term.operands[0]].ty;
                let head = match (op, term.ty) {
                    (Op::AND, Type::I1) => node(Expression::And).index(length(1)),
                    (Op::OR, Type::I1) => node(Expression::Or).index(length(1)),
                    (Op::SELECT, _) => node(Expression::Select).index(length(1)).index(length(2)),
                    (Op::SETEQ, _) => node(Expression::Equal),
                    (Op::SETNE, _) => node(Expression::Unequal),
                    _ => apply(op, qualifiers.flags, term.ty, operand_ty),
                };
                (children.iter()).fold(head, |code, child| code.append(&child.code.0))
            }
            _ => return None,
        };
        let depth = children.iter().map(|child| child.depth).max().unwrap_or(0) + 2;
        Some(Tree { code, depth })
    }
}

fn apply(op: Op, flags: Flags, ty: Type, operand_ty: Type) -> Bytes {
    let head = match flags {
        Flags::NONE => node(Expression::Apply),
        _ => node(Expression::ApplyFlagged).number(flags.0),
    };
    head.number(op.0)
        .number(ty.code())
        .number(operand_ty.code())
}
