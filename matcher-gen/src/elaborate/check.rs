//! Checks which terms each kind of rule may contain. The table compiler and the prover rely on
//! these checks.

use dagsel_diagnostics::{Diagnostic, Span};
use dagsel_runtime::description::{Description, Field, FieldKind};
use dagsel_runtime::ir::{Op, Spaces};
use dagsel_runtime::term::{TermId, TermKind};

use super::failure::{Fallible, fail, fail_with_help};
use crate::rules::{Rule, RuleKind, VariableKind};

struct Checker<'a> {
    rule: &'a Rule,
    spans: &'a [Span],
    description: &'a Description,
    is_left: Vec<bool>,
    is_constant: Vec<bool>,
}

/// `spans` has the place of each term.
pub(super) fn check(rule: &Rule, spans: &[Span], description: &Description) -> Fallible<()> {
    let checker = Checker {
        rule,
        spans,
        description,
        is_left: rule.left_terms(),
        is_constant: rule.constant_terms(),
    };
    checker.left_side()?;
    for &guard in &rule.guards {
        checker.expect_constant(guard, "a guard")?;
    }
    for (id, _) in rule
        .terms
        .iter()
        .filter(|(id, _)| !checker.is_left[id.index()])
    {
        checker.right_term(id)?;
    }
    checker.results()
}

impl Checker<'_> {
    fn span(&self, term: TermId) -> Span {
        self.spans[term.index()]
    }

    fn kind(&self, term: TermId) -> TermKind {
        self.rule.terms[term].kind
    }

    fn variable_kind(&self, term: TermId) -> Option<VariableKind> {
        match self.kind(term) {
            TermKind::Variable(number) => Some(self.rule.variables[number as usize].kind),
            _ => None,
        }
    }

    fn left_side(&self) -> Fallible<()> {
        let (rule, span) = (self.rule, self.span(self.rule.left));
        let is_any_node = matches!(self.kind(rule.left), TermKind::Form(_))
            || self.variable_kind(rule.left) == Some(VariableKind::Value);
        if is_any_node && !matches!(rule.kind, RuleKind::Alternative(_)) {
            return fail_with_help(
                span,
                "this left side would match every node",
                "start it with an operation, or with a leaf such as `imm:$c`",
            );
        }
        let mut forms = rule
            .terms
            .iter()
            .filter(|(_, it)| matches!(it.kind, TermKind::Form(_)));
        match forms.next() {
            Some((id, _)) if rule.kind != RuleKind::Pat => {
                fail(self.span(id), "only a `Pat` can use a form")
            }
            _ => Ok(()),
        }
    }

    /// Points at the innermost part of `term` that is not known while matching.
    fn expect_constant(&self, term: TermId, user: &str) -> Fallible<()> {
        if self.is_constant[term.index()] {
            return Ok(());
        }
        let mut culprit = term;
        while !self.is_left[culprit.index()]
            && matches!(self.kind(culprit), TermKind::Operation(..))
            && let Some(&operand) =
                (self.rule.terms[culprit].operands.iter()).find(|it| !self.is_constant[it.index()])
        {
            culprit = operand;
        }
        let error = Diagnostic::error(format!("{user} needs a value that is known while matching"));
        let error = match self.kind(culprit) {
            TermKind::Variable(number) => {
                let name = &self.rule.variables[number as usize].name;
                error
                    .label(self.span(term), "")
                    .label(self.span(culprit), format!("`${name}` need not be a constant"))
                    .help(format!("match it as `imm:${name}`, or ask for a fact such as `(known_zeros ${name})`"))
            }
            _ => error.label(self.span(culprit), "this is not a constant"),
        };
        Err(error.into())
    }

    fn right_term(&self, id: TermId) -> Fallible<()> {
        let (term, span) = (&self.rule.terms[id], self.span(id));
        let is_rewrite = matches!(self.rule.kind, RuleKind::Combine | RuleKind::Expand);
        match term.kind {
            TermKind::Rust(_) => (term.operands.iter())
                .filter(|operand| !self.is_left[operand.index()])
                .try_for_each(|&operand| self.expect_constant(operand, "a Rust block")),
            _ if self.is_constant[id.index()] => Ok(()),
            TermKind::Instruction(_) | TermKind::Register(_) if is_rewrite => fail_with_help(
                span,
                "a `Combine` or an `Expand` gives operations, not instructions or registers",
                "a `Pat` selects instructions",
            ),
            TermKind::Operation(op, qualifiers) if is_rewrite => {
                if op.accesses_memory()
                    && qualifiers.spaces == Spaces::NONE
                    && !self.matches_access()
                {
                    return fail_with_help(
                        span,
                        "the left side has no access to take an address space from",
                        format!("write `With<{op:?}, [Global]>`"),
                    );
                }
                term.operands
                    .iter()
                    .try_for_each(|&it| self.expect_not_root(it, span))
            }
            TermKind::Operation(op, _) => fail_with_help(
                span,
                format!(
                    "`{}` is an operation, and not all of its operands are constants",
                    self.description.op_name(op)
                ),
                "this right side is made of instructions; a `Combine` or an `Expand` gives operations",
            ),
            TermKind::Result(_) if self.is_left[term.operands[0].index()] => fail_with_help(
                span,
                "the left side does not match this result",
                "name it there, as in `(result1 ...):$carry`",
            ),
            TermKind::Instruction(_) if self.rule.kind != RuleKind::Pat => {
                fail(span, "an `Alternative` cannot emit instructions")
            }
            TermKind::Instruction(it) => {
                self.operands(&self.description[it].inputs, &term.operands, span)
            }
            TermKind::Form(it) => {
                self.operands(&self.description[it].outputs, &term.operands, span)
            }
            _ => Ok(()),
        }
    }

    fn matches_access(&self) -> bool {
        self.rule.terms.iter().any(|(id, term)| {
            matches!(term.kind, TermKind::Operation(op, _) if op.accesses_memory())
                && self.is_left[id.index()]
        })
    }

    fn results(&self) -> Fallible<()> {
        let (results, span) = (&self.rule.results, self.rule.span);
        match self.rule.kind {
            RuleKind::Alternative(form) => {
                self.operands(&self.description[form].outputs, results, span)
            }
            RuleKind::Pat => results
                .iter()
                .try_for_each(|&it| self.register(it, "a result", span)),
            _ => results
                .iter()
                .try_for_each(|&it| self.expect_not_root(it, span)),
        }
    }

    fn operands(&self, fields: &[Field], operands: &[TermId], user: Span) -> Fallible<()> {
        for (field, &operand) in fields.iter().zip(operands) {
            let name = || format!("`${}`", field.name);
            let is_immediate = self.is_constant[operand.index()]
                || matches!(
                    self.variable_kind(operand),
                    Some(VariableKind::Leaf(Op::GLOBAL_ADDRESS | Op::FRAME_ADDRESS))
                );
            match (field.kind, self.kind(operand)) {
                (FieldKind::Block, _) => {}
                (FieldKind::Form(wanted), TermKind::Form(given)) if wanted == given => {}
                (FieldKind::Register(_), _) => self.register(operand, &name(), user)?,
                _ if is_immediate => {}
                (FieldKind::Immediate, _) => {
                    let error = Diagnostic::error(format!("{} is an immediate", name()))
                        .label(user, "")
                        .label(self.span(operand), "this is in a register")
                        .help("match a constant, as in `imm:$c`");
                    return Err(error.into());
                }
                _ => self.register(operand, &name(), user)?,
            }
        }
        Ok(())
    }

    /// Checks a term that must end up in a register.
    fn register(&self, term: TermId, role: &str, user: Span) -> Fallible<()> {
        let is_matched = self.is_left[term.index()]
            && self.variable_kind(term) != Some(VariableKind::Output { is_immediate: true });
        match self.kind(term) {
            _ if is_matched => self.expect_not_root(term, user),
            _ if self.is_constant[term.index()] => fail_with_help(
                self.span(term),
                format!("{role} needs a register, and this constant has none"),
                "give it to an instruction that loads a constant",
            ),
            TermKind::Form(_) => fail(self.span(term), format!("{role} does not take this form")),
            _ => Ok(()),
        }
    }

    fn expect_not_root(&self, term: TermId, user: Span) -> Fallible<()> {
        if term != self.rule.left || matches!(self.rule.kind, RuleKind::Alternative(_)) {
            return Ok(());
        }
        let error = Diagnostic::error("the right side uses the node that it replaces")
            .label(user, "")
            .label(self.span(term), "the root of the left side");
        Err(error.into())
    }
}
