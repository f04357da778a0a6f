//! Written rules: their two sides, their rank and their Rust blocks.

use std::path::Path;

use dagsel_diagnostics::Diagnostic;
use dagsel_runtime::description::{FieldKind, InstructionId, ProcessorId, RuleId, RuleSource};
use dagsel_runtime::term::{HookId, Qualifiers, Term, TermId, TermKind, Terms};
use dagsel_tablegen::{Dag, Record};

use super::WrittenRule;
use super::context::Context;
use super::expand::{Expander, RustBlock, Side};
use super::failure::{Fallible, fail};
use super::fields::{Fields, is_headed_by};
use super::spelling::dag_spelling;
use super::types::Relation;
use super::vocabulary::Meaning;
use crate::rules::{Hook, HookParameter, Rank, Rule, RuleKind, VariableKind};

#[derive(Clone, Copy)]
struct Written<'r> {
    record: Record<'r>,
    kind: RuleKind,
    left: Dag<'r>,
    right: Right<'r>,
}

#[derive(Clone, Copy)]
enum Right<'r> {
    Term(Dag<'r>),
    /// The left side is the `Pattern` of this instruction.
    Instruction(InstructionId),
}

impl<'r> Context<'r> {
    pub fn rule(&mut self, record: Record<'r>, kind: RuleKind) -> Fallible<()> {
        self.instantiate(Written {
            record,
            kind,
            left: record.dag("Left")?,
            right: Right::Term(record.dag("Right")?),
        })
    }

    pub fn alternative(&mut self, record: Record<'r>) -> Fallible<()> {
        match self.meaning(record.record("Form")?, record.span())? {
            Meaning::Operand(field) if let FieldKind::Form(form) = field.kind => {
                self.rule(record, RuleKind::Alternative(form))
            }
            _ => fail(record.span(), "`Form` must be a `ComplexPattern`"),
        }
    }

    pub fn pattern(
        &mut self,
        record: Record<'r>,
        id: InstructionId,
        left: Dag<'r>,
    ) -> Fallible<()> {
        self.instantiate(Written {
            record,
            kind: RuleKind::Pat,
            left,
            right: Right::Instruction(id),
        })
    }

    /// What the instruction of a `Copy` must do, as rules for the prover.
    pub fn copy_rules(&mut self, record: Record<'r>) -> Fallible<()> {
        let written = Written {
            record,
            kind: RuleKind::Pat,
            left: record.dag("Left")?,
            right: Right::Term(record.dag("Right")?),
        };
        let mut rules = self.typed_rules(written, &mut Vec::new())?;
        rules.retain(|rule| !rule.processors.is_empty());
        if !rules.is_empty() {
            let [from, to] = ["From", "To"].map(|it| record.record(it).map(Record::name));
            self.add_source(record, format!("Copy<{}, {}>", from?, to?));
            self.set.copies.append(&mut rules);
        }
        Ok(())
    }

    fn add_source(&mut self, record: Record<'r>, name: String) {
        let file = Path::new(self.sources.name(record.span().file)).file_name();
        self.set.description.rules.push(RuleSource {
            name,
            file: file.unwrap_or_default().to_string_lossy().into_owned(),
            line: self.sources.line_column(record.span()).0,
        });
    }

    fn instantiate(&mut self, written: Written<'r>) -> Fallible<()> {
        // Shared rules come in variants for different registers, of which most targets need one.
        let depends_on_types = |field| written.record.records(field).is_ok_and(|it| !it.is_empty());
        if ["IfLegal", "IfIllegal"].into_iter().any(depends_on_types)
            && self.processors_of(written.record)?.is_empty()
        {
            return Ok(());
        }
        let mut hooks = std::mem::take(&mut self.set.hooks);
        let instances = self.typed_rules(written, &mut hooks);
        self.set.hooks = hooks;
        let (record, mut instances) = (written.record, instances?);
        instances.retain(|rule| !rule.processors.is_empty());
        let name = match record.is_anonymous() {
            true => dag_spelling(written.left),
            false => record.name().to_owned(),
        };
        let may_tie = record.number::<u8>("MayTie")? == 1;
        self.annotate(|annotations| {
            let right = match written.right {
                Right::Term(right) => right,
                Right::Instruction(_) => written.left,
            };
            annotations.rules.push(WrittenRule {
                name: name.clone(),
                source: instances.first().map(|rule| rule.source),
                span: record.span(),
                instantiations: record.instantiations().collect(),
                sides: [written.left.span(), right.span()],
                may_tie,
            });
        });
        if instances.is_empty() {
            // A check says more about it.
            let is_checked = self.annotations.is_some();
            if record.instantiations().len() == 0 && !self.features.is_empty() && !is_checked {
                let warning = Diagnostic::warning("no processor can use this rule")
                    .label(record.span(), "")
                    .note("a processor must meet its `Requires` and `Unless`, and have each instruction that it emits");
                self.set.warnings.push(warning);
            }
            return Ok(());
        }
        self.set.rules.append(&mut instances);
        self.add_source(record, name);
        Ok(())
    }

    fn typed_rules(&self, written: Written<'r>, hooks: &mut Vec<Hook>) -> Fallible<Vec<Rule>> {
        let added_complexity = written.record.number::<i32>("AddedComplexity")?.into();
        let unproved = written.record.text("Unproved").ok();
        if unproved.is_some_and(|reason| reason.trim().is_empty()) {
            return fail(written.record.span(), "`Unproved` needs a reason");
        }
        let expand = |expander: &mut Expander<'_, 'r>| {
            expander.is_rule = matches!(written.right, Right::Term(_));
            let left = self.left_side(expander, written)?;
            Ok((left, self.right_side(expander, written, left)?))
        };
        self.instances(written.record, written.kind, expand, |rule, blocks| {
            number_hooks(rule, blocks, hooks);
            rule.source = RuleId::new(self.set.description.rules.len());
            rule.unproved = unproved.map(str::to_owned);
            rule.rank = self.rank(rule, added_complexity);
            (rule.processors).retain(|&it| self.has_instructions(it, &rule.terms));
        })
    }

    fn left_side(&self, expander: &mut Expander<'_, 'r>, written: Written<'r>) -> Fallible<TermId> {
        let span = written.left.span();
        let left = match written.right {
            Right::Term(_) => expander.dag(written.left)?,
            Right::Instruction(id) => {
                let (term, assigned) =
                    expander.entry(written.left, &self.set.description[id].outputs)?;
                if !assigned.iter().enumerate().all(|(index, it)| index == it.0) {
                    return fail(span, "a `Pattern` sets its outputs in their order");
                }
                term
            }
        };
        expander.expect_matched(left, span)?;
        let draft = &mut expander.draft;
        if let RuleKind::Alternative(form) = written.kind {
            let (ty, wanted) = (draft.type_of(left)?, self.set.description[form].ty);
            (draft.solver).restrict(ty, self.universe.sharing_register_with(wanted), span)?;
            draft.solver.prefer(ty, wanted);
        }
        Ok(left)
    }

    fn right_side(
        &self,
        expander: &mut Expander<'_, 'r>,
        written: Written<'r>,
        left: TermId,
    ) -> Fallible<Vec<TermId>> {
        let (root, span) = match written.right {
            Right::Instruction(id) => {
                let span = written.left.span();
                (expander.instruction_of_pattern(id, span)?, span)
            }
            Right::Term(right) => {
                if let Some(guard) = written.record.optional_term("Guard") {
                    expander.guard(guard)?;
                }
                expander.side = Side::Right;
                match written.kind {
                    RuleKind::Alternative(form) => return expander.outputs(form, right),
                    _ if is_headed_by(right, "outs") => {
                        return fail(right.span(), "only an `Alternative` gives `outs`");
                    }
                    _ => (expander.dag(right)?, right.span()),
                }
            }
        };
        let expected = match expander.unused {
            Some(_) => Vec::new(),
            None => expander.draft.node(left).types.clone(),
        };
        let results = expander.results(root, expected.len(), span)?;
        for (&result, wanted) in results.iter().zip(expected) {
            let found = expander.draft.type_of(result)?;
            let solver = &mut expander.draft.solver;
            if written.kind == RuleKind::Pat {
                solver.relate(Relation::SharesRegister, [found, wanted], span);
                solver.prefer_same(wanted, found);
            } else {
                solver.unify(wanted, found, span)?;
            }
        }
        Ok(results)
    }

    fn rank(&self, rule: &Rule, added_complexity: i64) -> Rank {
        let mut rank = Rank {
            complexity: added_complexity + rule.guards.len() as i64,
            cost: 0,
        };
        for ((_, term), is_left) in rule.terms.iter().zip(rule.left_terms()) {
            rank.complexity += match term.kind {
                TermKind::Instruction(id) => {
                    rank.cost += u64::from(self.set.description[id].cost);
                    0
                }
                _ if !is_left => 0,
                TermKind::Operation(_, qualifiers) if qualifiers != Qualifiers::default() => 2,
                TermKind::Variable(number) => {
                    matches!(rule.variables[number as usize].kind, VariableKind::Leaf(_)).into()
                }
                TermKind::Form(_) => 0,
                _ => 1,
            };
        }
        rank
    }

    fn has_instructions(&self, processor: ProcessorId, terms: &Terms) -> bool {
        terms.iter().all(|(_, term)| match term.kind {
            TermKind::Instruction(id) => self.set.description[id].processors.contains(&processor),
            _ => true,
        })
    }
}

/// Renumbers a rule's Rust blocks as hooks of the whole file. Equal ones become one hook.
fn number_hooks(rule: &mut Rule, blocks: &[RustBlock], hooks: &mut Vec<Hook>) {
    if blocks.is_empty() {
        return;
    }
    let is_constant = rule.constant_terms();
    let renumber = |(_, term): (TermId, &Term)| {
        let TermKind::Rust(block) = term.kind else {
            return term.clone();
        };
        let block = &blocks[block.index()];
        let parameters: Vec<_> = (block.parameters.iter().zip(&term.operands))
            .map(|(&name, operand)| HookParameter {
                name: name.to_owned(),
                is_constant: is_constant[operand.index()],
            })
            .collect();
        let known =
            (hooks.iter()).position(|it| it.code == block.code && it.parameters == parameters);
        let index = known.unwrap_or_else(|| {
            let (code, span) = (block.code.to_owned(), block.span);
            hooks.push(Hook {
                code,
                parameters,
                span,
            });
            hooks.len() - 1
        });
        Term {
            kind: TermKind::Rust(HookId::new(index)),
            ..term.clone()
        }
    };
    rule.terms = rule.terms.iter().map(renumber).collect();
}
