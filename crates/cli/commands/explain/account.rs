//! The text that says what became of a line of the input.

use std::collections::{BTreeMap, BTreeSet};

use dagsel_matcher_gen::rules::{Rule, RuleKind};
use dagsel_runtime::description::RuleId;
use dagsel_runtime::ir::{Effects, Function, Module, NodeId, OpClass};
use dagsel_runtime::machine::{MachineInstruction, Opcode};
use dagsel_runtime::rewrite::Rewrite;
use dagsel_runtime::table::Phase;
use dagsel_runtime::text::{describe_node, write_name};
use dagsel_targets::Compiler;
use dagsel_verify::explain::{Attempt, Explainer, Subject};
use dagsel_verify::trace::Trace;

use super::lines;
use crate::misses;
use crate::rulebook::Rulebook;

/// A longer rule is cut short.
const RULE_CHARACTERS: usize = 140;

/// The rewrites, nodes and tiles that came from one line of the input.
#[derive(Default)]
struct LineHistory<'a> {
    rewrites: Vec<(Rewrite, RuleId)>,
    /// Its nodes after the first walk of `Combine` rules.
    combined: Vec<NodeId>,
    /// The selects that became branches, each with the selection that had it.
    branches: Vec<(&'a Trace, NodeId, Attempt<'a>)>,
    /// The copies at its nodes that need no rule, as far as a `Copy` gives them.
    copies: Vec<&'a MachineInstruction>,
    /// Why a value cannot get into the registers of one of its instructions.
    violation: Option<&'a str>,
    /// The tiles that cover one of the line's nodes, and the line's nodes that no rule selects.
    roots: BTreeMap<NodeId, Option<Attempt<'a>>>,
}

pub struct Account<'a> {
    compiler: &'a Compiler<'a>,
    book: &'a Rulebook,
    explainer: &'a Explainer<'a>,
    module: &'a Module,
    combined: &'a Trace,
    selected: &'a Trace,
    shows_all: bool,
    histories: BTreeMap<u32, LineHistory<'a>>,
    instructions: BTreeMap<NodeId, Vec<&'a MachineInstruction>>,
}

impl LineHistory<'_> {
    fn is_selected(&self) -> bool {
        !self.roots.is_empty() || !self.branches.is_empty()
    }

    fn is_touched(&self) -> bool {
        self.is_selected()
            || !self.rewrites.is_empty()
            || !self.copies.is_empty()
            || self.violation.is_some()
    }
}

/// Indented lines.
#[derive(Default)]
struct Outline(String);

impl Outline {
    fn add(&mut self, depth: usize, text: impl AsRef<str>) {
        self.0 += &format!("{:width$}{}\n", "", text.as_ref(), width = 2 * depth);
    }
}

fn operations(function: &Function) -> impl Iterator<Item = NodeId> {
    let is_live = |id: &NodeId| function[*id].uses > 0 || function[*id].effects == Effects::Ordered;
    let nodes = function.nodes().filter(is_live);
    nodes.filter(|id| function[*id].op.class() != OpClass::Leaf)
}

impl<'a> Account<'a> {
    /// The traces are of one function, before expansion and at selection.
    pub fn new(
        (compiler, book, explainer): (&'a Compiler<'a>, &'a Rulebook, &'a Explainer<'a>),
        module: &'a Module,
        [combined, selected]: [&'a Trace; 2],
        shows_all: bool,
    ) -> Account<'a> {
        let (mut histories, function) = (BTreeMap::<u32, LineHistory>::new(), &selected.function);
        for rewrite in &selected.rewrites {
            histories
                .entry(rewrite.0.line)
                .or_default()
                .rewrites
                .push(*rewrite);
        }
        for node in operations(&combined.function) {
            histories
                .entry(combined.function[node].line)
                .or_default()
                .combined
                .push(node);
        }
        for (root, attempt) in selected.replay(explainer) {
            for node in attempt.folded().into_iter().chain([root]) {
                let history = histories.entry(function[node].line).or_default();
                history.roots.insert(root, Some(attempt.clone()));
            }
        }
        for &node in selected.code.as_ref().err().iter().flat_map(|it| &it.nodes) {
            histories
                .entry(function[node].line)
                .or_default()
                .roots
                .insert(node, None);
        }
        let mut instructions = BTreeMap::<_, Vec<_>>::new();
        for round in &selected.branched {
            for (root, attempt) in round.replay(explainer) {
                let history = histories.entry(round.function[root].line).or_default();
                history.branches.push((round, root, attempt));
            }
        }
        if let Some(violation) = &selected.violation {
            let history = histories.entry(function[violation.node].line).or_default();
            history.violation = Some(&violation.message);
        }
        for instruction in selected.instructions() {
            if matches!(instruction.opcode, Opcode::Target(_))
                && !selected.tiles.contains_key(&instruction.node)
            {
                let history = histories
                    .entry(function[instruction.node].line)
                    .or_default();
                history.copies.push(instruction);
            }
            instructions
                .entry(instruction.node)
                .or_default()
                .push(instruction);
        }
        Account {
            compiler,
            book,
            explainer,
            module,
            combined,
            selected,
            shows_all,
            histories,
            instructions,
        }
    }

    /// A paragraph for each line on which a rule fired or failed.
    pub fn of_all_lines(&self, text: &[&str]) -> Vec<String> {
        let lines = self.histories.iter().filter(|it| it.1.is_touched());
        lines
            .map(|(&line, _)| self.paragraph(text, line, false).0)
            .collect()
    }

    /// A paragraph for each of `lines`. A line that was optimized away is followed by the lines
    /// that use it.
    pub fn of_lines(&self, text: &[&str], lines: &BTreeSet<u32>) -> Vec<String> {
        let (mut pending, mut seen, mut paragraphs) = (lines.clone(), lines.clone(), Vec::new());
        while let Some(line) = pending.pop_first() {
            let mut out = self.paragraph(text, line, true);
            let function = &self.selected.function;
            if !operations(function).any(|node| function[node].line == line) {
                let users = lines::users(self.module, line);
                let numbers = Vec::from_iter(users.iter().map(u32::to_string)).join(", ");
                let plural = if users.len() == 1 { "" } else { "s" };
                out.add(
                    1,
                    match users.is_empty() {
                        true => "none of its operations is left".to_owned(),
                        false => format!(
                            "none of its operations is left; it was used on line{plural} {numbers}"
                        ),
                    },
                );
                pending.extend(users.into_iter().filter(|it| seen.insert(*it)));
            } else if self.histories.get(&line).is_none_or(|it| !it.is_selected()) {
                out.add(1, "it passes through selection without a rule");
            }
            paragraphs.push(out.0);
        }
        paragraphs
    }

    /// The paragraph for one line. Unless `stands_alone` is set, a tile whose root is on another
    /// line is only referred to.
    fn paragraph(&self, text: &[&str], line: u32, stands_alone: bool) -> Outline {
        let (mut out, function) = (Outline::default(), &self.selected.function);
        let name = write_name('@', &function.signature.name);
        let source = text.get((line as usize).wrapping_sub(1)).unwrap_or(&"");
        out.add(0, format!("{name}, line {line}: {}", source.trim()));
        let Some(history) = self.histories.get(&line) else {
            return out;
        };
        for (rewrite, rule) in &history.rewrites {
            self.rewrite(&mut out, *rewrite, *rule);
        }
        self.before_expansion(&mut out, history);
        for (round, root, winner) in &history.branches {
            out.add(1, self.node(&round.function, *root));
            self.winner(&mut out, winner);
            out.add(3, "becomes a branch and a phi");
            self.rivals(&mut out, round.subject(*root), winner.rule);
        }
        for (&root, winner) in &history.roots {
            let (node, home) = (self.node(function, root), function[root].line);
            match home == line {
                true => out.add(1, node),
                false => out.add(1, format!("folded into {node} of line {home}")),
            }
            match winner {
                _ if home != line && !stands_alone => {}
                Some(winner) => {
                    self.winner(&mut out, winner);
                    for instruction in self.instructions.get(&root).into_iter().flatten() {
                        self.instruction(&mut out, 3, instruction);
                    }
                    self.rivals(&mut out, self.selected.subject(root), winner.rule);
                }
                None => self.failure(&mut out, root),
            }
        }
        for copy in &history.copies {
            self.instruction(&mut out, 1, copy);
        }
        if let Some(reason) = history.violation {
            out.add(1, format!("fails because {reason}"));
        }
        out
    }

    /// The `Combine` rules that a node escaped, and the `Pat` rules that would have saved it from an `Expand`.
    fn before_expansion(&self, out: &mut Outline, history: &LineHistory) {
        let function = &self.combined.function;
        for &node in &history.combined {
            let is_expanded = history.rewrites.iter().any(|(it, _)| {
                (it.phase, it.op, it.ty) == (Phase::Expand, function[node].op, function[node].ty)
            });
            let kinds = [RuleKind::Combine]
                .into_iter()
                .chain(is_expanded.then_some(RuleKind::Pat));
            let subject = self.combined.subject(node);
            let mut attempts: Vec<_> = kinds
                .flat_map(|it| self.explainer.attempts(it, subject))
                .collect();
            attempts.retain(|it| !it.matches() && (self.shows_all || it.is_near_miss()));
            if !attempts.is_empty() {
                out.add(
                    1,
                    format!("{}, before expansion", self.node(function, node)),
                );
                attempts.iter().for_each(|it| self.miss(out, function, it));
            }
        }
    }

    fn rewrite(&self, out: &mut Outline, rewrite: Rewrite, source: RuleId) {
        let kind = self.book.entry(source).kind;
        let rules = kind.map_or(&[][..], |it| self.explainer.rivals(it, Some(rewrite.op)));
        let instances = rules
            .iter()
            .filter(|it| it.source == source && it.terms[it.left].ty == rewrite.ty);
        let text = match Vec::from_iter(instances)[..] {
            [only] => self.text(only),
            // The table does not record which instance of the rule applied.
            _ => self.book.name(source).to_owned(),
        };
        out.add(
            1,
            format!("rewritten by the {}", self.book.citation(source)),
        );
        out.add(2, text);
    }

    fn winner(&self, out: &mut Outline, winner: &Attempt) {
        let rule = winner.rule;
        out.add(
            2,
            format!(
                "selected by the {}, {}",
                self.book.citation(rule.source),
                rank(rule)
            ),
        );
        out.add(3, self.text(rule));
        for alternative in &winner.alternatives {
            let rule = alternative.rule;
            if self.shows_all || rule.required_op(rule.left).is_some() {
                out.add(3, format!("with the {}", self.book.citation(rule.source)));
                out.add(4, self.text(rule));
            }
        }
    }

    fn instruction(&self, out: &mut Outline, depth: usize, instruction: &MachineInstruction) {
        let Ok(code) = &self.selected.code else {
            return;
        };
        let text = self.compiler.spell(self.module, code, instruction);
        let copy = self.selected.copy_rule(self.explainer, instruction);
        let line = match (instruction.site, copy) {
            (Some(_), _) => format!("emits {text}"),
            (None, Some(copy)) => format!("needs {text}, by the {}", self.book.citation(copy)),
            (None, None) => format!("needs {text}"),
        };
        out.add(depth, line);
    }

    /// The other `Pat` rules that match, and those that would have won if they did.
    fn rivals(&self, out: &mut Outline, subject: Subject, rule: &Rule) {
        for mut attempt in self.explainer.attempts(RuleKind::Pat, subject) {
            let other = attempt.rule;
            let would_win = other.rank.key() < rule.rank.key();
            if would_win {
                attempt.pass_over(subject.graph.function);
            }
            if other.source != rule.source && attempt.matches() {
                out.add(
                    2,
                    format!(
                        "outranks the {}, {}",
                        self.book.citation(other.source),
                        rank(other)
                    ),
                );
                out.add(3, self.text(other));
            } else if other.source != rule.source
                && (self.shows_all || would_win && attempt.is_near_miss())
            {
                self.miss(out, subject.graph.function, &attempt);
            }
        }
    }

    fn failure(&self, out: &mut Outline, root: NodeId) {
        out.add(2, "no rule selects it");
        let subject = self.selected.subject(root);
        for attempt in misses::nearest(self.explainer, subject, self.shows_all) {
            self.miss(out, &self.selected.function, &attempt);
        }
    }

    fn miss(&self, out: &mut Outline, function: &Function, attempt: &Attempt) {
        out.add(
            2,
            format!("misses the {}", self.book.citation(attempt.rule.source)),
        );
        out.add(3, self.text(attempt.rule));
        for check in attempt.failed_checks(&self.book.set, self.module, function) {
            out.add(3, format!("because {check}"));
        }
    }

    fn node(&self, function: &Function, node: NodeId) -> String {
        let declared = &self.book.set.description.operations;
        format!("`{}`", describe_node(function, node, self.module, declared))
    }

    fn text(&self, rule: &Rule) -> String {
        let text = rule.display(&self.book.set.description).to_string();
        match text.char_indices().nth(RULE_CHARACTERS) {
            Some((end, _)) => format!("{}...", &text[..end]),
            None => text,
        }
    }
}

fn rank(rule: &Rule) -> String {
    format!(
        "of rank {} and cost {}",
        rule.rank.complexity, rule.rank.cost
    )
}
