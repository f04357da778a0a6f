//! Typed rules: what a pattern file means, once fragments are inlined and every term has one type.
//!
//! The table is made from these, and the prover reads the same ones.

use dagsel_diagnostics::{Diagnostic, Span};
use dagsel_runtime::description::{Description, FormId, InstructionId, ProcessorId, RuleId};
use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::term::{TermId, TermKind, Terms};

/// A whole pattern file.
#[derive(Clone, Debug, Default)]
pub struct RuleSet {
    pub description: Description,
    /// In order of instantiation. A written rule gives one for each type and each fragment.
    pub rules: Vec<Rule>,
    /// Indexed by [`HookId`](dagsel_runtime::term::HookId).
    #[doc(hidden)]
    pub hooks: Vec<Hook>,
    /// The left sides that `Covers` records promise. They have no right side and no source.
    #[doc(hidden)]
    pub promises: Vec<Rule>,
    /// What the instruction of each `Copy` must do. They are proved like rules, and select nothing.
    #[doc(hidden)]
    pub copies: Vec<Rule>,
    /// The declared operations whose first two operands may be swapped.
    #[doc(hidden)]
    pub commutative: Vec<Op>,
    #[doc(hidden)]
    pub processor_costs: Vec<ProcessorCost>,
    /// Where each instruction of the description is defined.
    #[doc(hidden)]
    pub instruction_spans: Vec<Span>,
    /// The warnings about the file, and the output of its `dump` statements.
    pub warnings: Vec<Diagnostic>,
}

impl RuleSet {
    /// The instances of each rule that has something to prove.
    #[doc(hidden)]
    pub fn provable(&self) -> impl Iterator<Item = &[Rule]> {
        [&self.rules, &self.copies]
            .into_iter()
            .flat_map(|it| it.chunk_by(|a, b| a.source == b.source))
    }

    pub fn is_commutative(&self, op: Op) -> bool {
        op.is_commutative() || self.commutative.contains(&op)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RuleKind {
    Pat,
    Combine,
    Expand,
    /// One way to match a form. Its results are the form's outputs.
    Alternative(FormId),
}

impl RuleKind {
    /// The name of its class.
    pub fn name(self) -> &'static str {
        match self {
            RuleKind::Pat => "Pat",
            RuleKind::Combine => "Combine",
            RuleKind::Expand => "Expand",
            RuleKind::Alternative(_) => "Alternative",
        }
    }
}

/// One rule at one type.
///
/// The left side consists of `left` and the terms below it. If a guard or the right side uses one
/// of those terms as an operand, it refers to the matched node. All other terms belong to the
/// guards and the right side.
#[derive(Clone, Debug)]
pub struct Rule {
    #[doc(hidden)]
    pub kind: RuleKind,
    /// The written rule that this is an instance of. Its name is in the description.
    pub source: RuleId,
    pub span: Span,
    /// The `defm` statements that led to it, innermost first.
    pub instantiations: Vec<Span>,
    /// The processors on which the rule applies, in order.
    pub processors: Vec<ProcessorId>,
    #[doc(hidden)]
    pub rank: Rank,
    #[doc(hidden)]
    pub terms: Terms,
    /// Each variable has exactly one term, which is on the left side.
    #[doc(hidden)]
    pub variables: Vec<Variable>,
    /// Made of variables, constants, operations, later results, and forms whose operands are
    /// [outputs](VariableKind::Output). Only an alternative's root can be a plain variable.
    #[doc(hidden)]
    pub left: TermId,
    /// Terms of type `i1` that must all hold.
    #[doc(hidden)]
    pub guards: Vec<TermId>,
    /// Right-side terms that are evaluated first, in order, whether or not a result uses them.
    #[doc(hidden)]
    pub effects: Vec<TermId>,
    /// One for each result of the left side; none if a guard says that those are unused.
    ///
    /// An instruction's operand for a form is either a [`TermKind::Form`] of that form, or a value
    /// that is matched against the form's alternatives. In a `Pat`, a result or an instruction's
    /// operand may have any type of its register class.
    #[doc(hidden)]
    pub results: Vec<TermId>,
    /// The left side's declared operations that some rule creates from a volatile or atomic access.
    #[doc(hidden)]
    pub observable: Vec<TermId>,
    /// For a `Pat`, the operand forms that can fold an operation.
    #[doc(hidden)]
    pub folding_forms: Vec<FormId>,
    /// Why the prover cannot prove it, if the pattern file says.
    pub unproved: Option<String>,
}

#[doc(hidden)]
impl Rule {
    /// The operation that a left-side term's node must have.
    pub fn required_op(&self, id: TermId) -> Option<Op> {
        match self.terms[id].kind {
            TermKind::Variable(number) => match self.variables[number as usize].kind {
                VariableKind::Leaf(op) => Some(op),
                _ => None,
            },
            TermKind::Constant(_) => Some(Op::CONSTANT),
            TermKind::Operation(op, _) => Some(op),
            TermKind::Result(_) => Some(Op::RESULT),
            _ => None,
        }
    }

    /// For each term, whether it is part of the left side.
    pub fn left_terms(&self) -> Vec<bool> {
        let mut is_left = vec![false; self.terms.len()];
        is_left[self.left.index()] = true;
        for (id, term) in self.terms.iter().rev() {
            if is_left[id.index()] {
                for operand in &term.operands {
                    is_left[operand.index()] = true;
                }
            }
        }
        is_left
    }

    /// For each term, whether its value is a constant at match time.
    pub fn constant_terms(&self) -> Vec<bool> {
        let is_left = self.left_terms();
        let mut is_constant = vec![false; self.terms.len()];
        for (id, term) in self.terms.iter() {
            is_constant[id.index()] = match term.kind {
                TermKind::Variable(number) => self.variables[number as usize].kind.is_constant(),
                TermKind::Constant(_) | TermKind::Fact(_) | TermKind::Rust(_) => true,
                TermKind::Operation(op, _) => {
                    !is_left[id.index()]
                        && op.is_scalar_function()
                        && !term.ty.is_vector()
                        && (term.operands.iter()).all(|operand| is_constant[operand.index()])
                }
                _ => false,
            };
        }
        is_constant
    }
}

/// What an instruction costs on some processors, in place of its `Cost`.
#[derive(Clone, Debug)]
pub struct ProcessorCost {
    pub instruction: InstructionId,
    pub processors: Vec<ProcessorId>,
    pub cost: u32,
}

/// Which of two matching rules wins: the higher complexity, then the lower cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rank {
    pub complexity: i64,
    pub cost: u64,
}

impl Rank {
    /// Sorts the winner first.
    pub fn key(self) -> impl Ord {
        (std::cmp::Reverse(self.complexity), self.cost)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    /// Without the `$`. Not unique, since fragments have names of their own.
    pub name: String,
    pub ty: Type,
    pub kind: VariableKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VariableKind {
    /// Any node.
    Value,
    /// A node of this leaf operation: a constant, a block, or the address of a global or a slot.
    Leaf(Op),
    /// A field of an operand form that the left side binds, as in `(Address $base, $offset)`.
    Output { is_immediate: bool },
}

impl VariableKind {
    /// Whether guards can read its bits.
    pub fn is_constant(self) -> bool {
        matches!(
            self,
            VariableKind::Leaf(Op::CONSTANT) | VariableKind::Output { is_immediate: true }
        )
    }
}

/// A block of Rust, already checked to be the body of a block expression.
#[derive(Clone, Debug)]
pub struct Hook {
    pub code: String,
    /// One for each operand of the term.
    pub parameters: Vec<HookParameter>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HookParameter {
    pub name: String,
    /// Whether the block receives the operand as a `u64`, rather than as a `NodeId`.
    pub is_constant: bool,
}
