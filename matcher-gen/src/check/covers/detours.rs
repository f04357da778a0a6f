//! Follows the detours from a node's plain path. The plain path applies only the `Expand` and `Pat`
//! rules that match whatever the unknown operands are. A detour is any `Combine`, or a rule that
//! wins only if an unknown operand has some shape.
//!
//! The proof is by induction. Assume that an unknown value can be selected by itself, and so can
//! all its parts, unless a [holder](Legalizer::exposures) is among them. Then each rule that may
//! apply must give something selectable, and the users of its node must accept an unknown value in
//! its place.

use dagsel_runtime::description::ProcessorId;
use dagsel_runtime::select::is_structural;
use dagsel_runtime::term::TermId;

use super::legalize::{Detour, Legalizer, Outcome, Safety};
use super::survey::{Stage, Survey};
use super::wrapper::is_wrapper;
use crate::check::precedence::{applies_late, firings};
use crate::check::symbolic::{Entry, Guess, Id, Instance, Kind, Matcher, deeper, is_never};
use crate::limits;
use crate::rules::RuleKind;

impl<'a> Legalizer<'_, 'a> {
    /// The condition that a rule's result can be selected, for every input that the rule matches.
    pub fn survives(&mut self, entry: &'a Entry<'a>, stage: Stage) -> Id {
        let instance = Instance::most_general(&mut self.matcher.graph, entry);
        let inner = entry.rule.terms.iter().map(|it| it.0);
        for term in inner.filter(|&it| entry.is_left(it) && it != entry.rule.left) {
            self.take_as_selected(instance.node(term));
        }
        self.detour(entry, instance.root(), instance.root(), stage)
    }

    /// Follows the `Combine` rules that may apply to a graph before it is expanded.
    pub(super) fn early_detours(&mut self, id: Id) -> Id {
        let node = self.matcher.graph[id].clone();
        let is_made = matches!(node.kind, Kind::Operation(..) | Kind::Result(_));
        if self.survey.is_none() || !is_made || self.given.contains(&id) {
            return Id::TRUE;
        }
        if let Some(&known) = self.early.get(&id) {
            return known;
        }
        self.early.insert(id, Id::TRUE);
        let mut holds = Id::TRUE;
        for &operand in &node.operands {
            let below = deeper(|| self.early_detours(operand));
            holds = self.and(holds, below);
        }
        let (here, may_change) = self.detours(id, Stage::Early);
        if may_change {
            let mut outcome = self.legalize(id);
            self.may_be_replaced(&mut outcome);
            self.outcomes.insert(id, outcome);
        }
        let exposures = self.exposures(id, Stage::Early);
        holds = self.all([holds, here, exposures]);
        self.early.insert(id, holds);
        holds
    }

    /// Returns the condition that each rule which may apply gives something selectable, and whether
    /// any such rule exists.
    pub(super) fn detours(&mut self, id: Id, stage: Stage) -> (Id, bool) {
        let is_plain = self.lean_operands(id) == Id::TRUE;
        let expands = stage == Stage::Late && self.may_expand(id);
        let (mut holds, mut may_change) = (Id::TRUE, false);
        for &kind in stage.kinds() {
            // Another `Pat` changes a node only by keeping it from being expanded.
            let changes = kind == RuleKind::Combine || expands;
            if !changes && (kind == RuleKind::Expand || is_plain) {
                continue;
            }
            for entry in self.matcher.rivals(kind, id) {
                let safety = match self.safety(entry, stage) {
                    Safety::Absent => continue,
                    _ if !is_plain => Safety::Harmful,
                    Safety::Settled if may_change => continue,
                    safety => safety,
                };
                // The plain path already covers the rules that need no guess, so this asks for one
                // more guess.
                let most = match safety {
                    Safety::Harmful => usize::MAX,
                    _ if kind == RuleKind::Combine => 1,
                    _ => 2,
                };
                let mut guesses = self.matcher.guesses(entry.rule, id, &is_open, most);
                let is_cut_short = guesses.len() == most;
                guesses.retain(|it| kind == RuleKind::Combine || !it.is_empty());
                if guesses.is_empty() && !is_cut_short {
                    continue;
                }
                may_change |= changes;
                match safety {
                    Safety::Harmful => {
                        let here = self.guessed(entry, id, &guesses, &[], stage);
                        holds = self.and(holds, here);
                    }
                    Safety::Harmless => {
                        self.safeties.insert((entry.rule, stage), Safety::Settled);
                        self.reached.push((entry, stage, id));
                    }
                    _ => {}
                }
            }
        }
        (holds, may_change)
    }

    /// A holder is a node that is selected together with an operand that cannot be selected alone.
    /// Its users see it as an unknown value, so no rule that looks into such a value may need that
    /// operand alone.
    pub(super) fn exposures(&mut self, holder: Id, stage: Stage) -> Id {
        let (node, stand_alone) = (
            self.matcher.graph[holder].clone(),
            self.lean_operands(holder),
        );
        let (Some(op), Some(survey), false) = (node.op(), &self.survey, stand_alone == Id::TRUE)
        else {
            return Id::TRUE;
        };
        let openers = survey.openers(op, node.ty);
        let outcome = match stage {
            Stage::Early => self.legalize(holder),
            Stage::Late => Outcome::of(holder),
        };
        let is_selected = self.completes(&outcome);
        let is_holder = self.matcher.graph.unless(is_selected, stand_alone);
        if openers.is_empty() || is_never(&self.matcher.graph, is_holder) {
            return Id::TRUE;
        }
        let mut holds = Id::TRUE;
        for (entry, term) in openers {
            if stage == Stage::Late || entry.rule.kind == RuleKind::Combine {
                let mut around = Vec::new();
                let root = self.graft(entry, entry.rule.left, (term, holder), &mut around);
                let guesses = self.matcher.guesses(entry.rule, root, &is_open, usize::MAX);
                let here = self.guessed(entry, root, &guesses, &around, stage);
                holds = self.and(holds, here);
            }
        }
        self.provided(is_holder, holds)
    }

    /// Instantiates a left side with a given node at one term, and unknown values elsewhere.
    fn graft(&mut self, entry: &Entry, id: TermId, at: (TermId, Id), around: &mut Vec<Id>) -> Id {
        let (rule, term) = (entry.rule, &entry.rule.terms[id]);
        let mut leads_there = vec![false; rule.terms.len()];
        for (user, term) in rule.terms.iter() {
            let operands = term.operands.iter();
            leads_there[user.index()] =
                user == at.0 || { operands }.any(|it| leads_there[it.index()]);
        }
        match () {
            () if id == at.0 => at.1,
            () if !leads_there[id.index()] => self.matcher.graph.value(None, term.ty),
            () => {
                let operands = term
                    .operands
                    .iter()
                    .map(|&it| self.graft(entry, it, at, around));
                let operands: Vec<_> = operands.collect();
                around.push(self.matcher.graph.any_match(rule, term, &operands));
                around[around.len() - 1]
            }
        }
    }

    /// The condition that the operands can be selected by themselves. It is [`Id::TRUE`] if they
    /// always can.
    fn lean_operands(&mut self, id: Id) -> Id {
        let mut all = Id::TRUE;
        for operand in self.matcher.graph[id].operands.clone() {
            // A failure further down is reported there.
            let values = self.legalize(operand).values;
            let is_selected = self.completes(&Outcome::from(values));
            if !self.always(is_selected) {
                all = self.and(all, is_selected);
            }
        }
        all
    }

    fn may_expand(&mut self, id: Id) -> bool {
        !self.matcher.rivals(RuleKind::Expand, id).is_empty()
            && self.matcher.has_pat(id) != Id::TRUE
    }

    fn safety(&mut self, entry: &'a Entry<'a>, stage: Stage) -> Safety {
        let (rule, on) = (entry.rule, self.matcher.processors());
        let survey = self
            .survey
            .as_deref_mut()
            .expect("the plain way has no detours");
        *self
            .safeties
            .entry((rule, stage))
            .or_insert_with(|| match () {
                () if !on.iter().any(|it| rule.processors.contains(it)) => Safety::Absent,
                () if rule.kind == RuleKind::Pat => Safety::Settled,
                () if !survey.is_harmless(entry, stage, on) => Safety::Harmful,
                () if survey.unreached(rule, stage, on).is_empty() => Safety::Settled,
                () => Safety::Harmless,
            })
    }

    /// Follows a rule under each guess. The nodes `around` a holder are hypothetical, like those of
    /// a guess.
    fn guessed(
        &mut self,
        entry: &'a Entry<'a>,
        id: Id,
        guesses: &[Guess],
        around: &[Id],
        stage: Stage,
    ) -> Id {
        // A rule that leads back to itself adds nothing, except perhaps a loop.
        if self.guessing.contains(&(entry.rule, stage)) {
            return Id::TRUE;
        }
        // Guesses nest, so where many rules are harmful there is no end to their combinations.
        self.guessed_rules += 1;
        if self.has_guessed_too_much() {
            return self.stop_guessing(id);
        }
        self.guessing.push((entry.rule, stage));
        let mut holds = Id::TRUE;
        for guess in guesses {
            let (mut substitution, mut is_possible) = (guess.substitution(), Id::TRUE);
            let input = substitution.of(&mut self.matcher.graph, id);
            for &opened in guess.opened.iter().chain(around) {
                let opened = substitution.of(&mut self.matcher.graph, opened);
                let may_exist = match opened == input {
                    true => self.may_exist(opened, Stage::Early),
                    false => {
                        self.take_as_selected(opened);
                        self.may_exist(opened, stage)
                    }
                };
                is_possible = self.and(is_possible, may_exist);
            }
            if is_possible != Id::FALSE {
                let here = self.detour(entry, id, input, stage);
                let here = self.provided(is_possible, here);
                holds = self.and(holds, here);
            }
        }
        self.guessing.pop();
        holds
    }

    pub fn has_guessed_too_much(&self) -> bool {
        self.guessed_rules > limits::GUESSES
    }

    /// Stops following guesses at a node. The likely cause is a node without a rule, which has made
    /// the rules that lead to it harmful.
    fn stop_guessing(&mut self, id: Id) -> Id {
        match self.first_without_rule {
            Some(culprit) => self.blame(culprit),
            None => self.give_up(id).holds,
        }
    }

    fn detour(&mut self, entry: &'a Entry<'a>, node: Id, input: Id, stage: Stage) -> Id {
        let (rule, mut holds) = (entry.rule, Id::TRUE);
        for (found, mut fires) in firings(self.matcher, entry, input) {
            if (rule.kind, stage) == (RuleKind::Combine, Stage::Late) {
                let applies = applies_late(self.matcher, &found);
                fires = self.and(fires, applies);
            }
            let here = match rule.kind {
                _ if fires == Id::FALSE => continue,
                RuleKind::Pat => self.select_registers(&found),
                RuleKind::Alternative(_) => {
                    let outputs = found.instance.results();
                    let registers = outputs.filter(|&it| !self.matcher.graph[it].is_constant());
                    self.select_all(&Vec::from_iter(registers))
                }
                _ => {
                    let outcome = self.follow(input, &found, stage);
                    self.completes(&outcome)
                }
            };
            let here = self.provided(fires, here);
            holds = self.and(holds, here);
        }
        if holds != Id::TRUE {
            let detour = Detour { rule, node, input };
            self.detours_taken.entry(holds).or_insert(detour);
        }
        holds
    }

    /// Assumes that an operation is part of an unknown value, and so can be selected.
    fn take_as_selected(&mut self, id: Id) {
        let node = &self.matcher.graph[id];
        if node.is_constant() || node.op().is_none() || !self.given.insert(id) {
            return;
        }
        self.selections.insert(id, Id::TRUE);
        if !node.operands.is_empty() {
            let value = self.unknown(node.ty);
            self.outcomes.insert(id, Outcome::of(value));
        }
    }

    /// The condition that such a node can occur as an operand. For some operands of its own, a
    /// `Pat` must match it. Before expansion, it is enough that it is promised, or selected on the
    /// plain path.
    fn may_exist(&mut self, id: Id, stage: Stage) -> Id {
        let graph = &self.matcher.graph;
        match graph[id].op() {
            _ if graph[id].is_constant() => return self.constant_may_exist(id),
            _ if self.is_library_call(id) => return Id::TRUE,
            Some(op) if !is_structural(op) && !is_wrapper(self.matcher, id) => {}
            _ => return Id::TRUE,
        }
        let mut entries = Vec::from_iter(self.matcher.rivals(RuleKind::Pat, id));
        if let (Stage::Early, Some(survey)) = (stage, &self.survey) {
            entries.extend(self.matcher.rivals(RuleKind::Expand, id));
            entries.extend(survey.promises);
        }
        let mut any = Id::FALSE;
        for entry in entries {
            for guess in self
                .matcher
                .guesses(entry.rule, id, &|_, _| false, usize::MAX)
            {
                let input = guess.substitution().of(&mut self.matcher.graph, id);
                for mut found in self.matcher.matches(entry, input) {
                    if entry.rule.kind == RuleKind::Expand {
                        let is_selected = Legalizer::new(self.matcher, None).selects(input);
                        found.instance.require(&mut self.matcher.graph, is_selected);
                    } else if self.survey.as_ref().is_some_and(|it| it.is_promise(entry)) {
                        found.instance.assume_alignment(&mut self.matcher.graph);
                    }
                    any = self.matcher.graph.or(any, found.condition());
                }
                if any == Id::TRUE {
                    return any;
                }
            }
        }
        any
    }
}

impl<'a> Survey<'a> {
    pub fn is_harmless(&mut self, entry: &'a Entry<'a>, stage: Stage, on: &[ProcessorId]) -> bool {
        let matcher = &mut self.matcher;
        let harmful = self
            .harmful_on
            .entry((entry.rule, stage))
            .or_insert_with(|| {
                let (mut processors, mut harmful) = (entry.rule.processors.clone(), Vec::new());
                while !processors.is_empty() {
                    matcher.release_nodes();
                    let (is_harmless, alike) = matcher.ask(&mut processors, |matcher| {
                        let holds = Legalizer::new(matcher, None).survives(entry, stage);
                        let fails = matcher.graph.not(holds);
                        is_never(&matcher.graph, fails)
                    });
                    harmful.extend(alike.into_iter().filter(|_| !is_harmless));
                }
                harmful
            });
        !harmful.iter().any(|it| on.contains(it))
    }
}

/// Whether another node may replace this one: the result of a rule, or a constant in place of a
/// wrapper.
fn is_open(matcher: &Matcher, id: Id) -> bool {
    matcher.gone.contains_key(&id) || is_wrapper(matcher, id)
}
