//! Guards and computed constants. `None` is poison.

use dagsel_runtime::analysis::Known;
use dagsel_runtime::graph::Graph;
use dagsel_runtime::ir::Op;
use dagsel_runtime::term::{Fact, TermId, TermKind};

use super::attempt::{Attempt, Search};
use super::fault::{Binding, Problem};

impl Search<'_, '_> {
    /// Evaluates the constant terms outside the left side, and checks the guards.
    pub(super) fn compute(self, attempt: &mut Attempt) {
        let rule = attempt.rule;
        let (is_left, is_constant) = (rule.left_terms(), rule.constant_terms());
        for (id, term) in rule.terms.iter().filter(|it| !is_left[it.0.index()]) {
            let constant = |bits| Binding::Constant(term.ty, bits);
            attempt.bindings[id.index()] = match term.kind {
                TermKind::Fact(fact) => attempt.bindings[term.operands[0].index()]
                    .map(|of| constant(u128::from(self.fact(fact, of)) & term.ty.mask())),
                _ if is_constant[id.index()] => rule
                    .terms
                    .evaluate_term(term, |it| self.bits(attempt, it))
                    .map(constant),
                _ => Some(Binding::Register),
            };
        }
        let mut guards = rule.guards.iter();
        if let Some(&guard) = guards.find(|it| self.bits(attempt, **it) != Some(1)) {
            return attempt.fail(self.false_part(attempt, guard), Problem::Guard);
        }
        let made = rule.terms.iter();
        let made = made.filter(|(id, _)| !is_left[id.index()] && !is_constant[id.index()]);
        let mut needed = made.flat_map(|it| &it.1.operands).chain(&rule.results);
        if let Some(&poison) = needed.find(|it| attempt.bindings[it.index()].is_none()) {
            attempt.fail(poison, Problem::Poison);
        }
    }

    fn bits(self, attempt: &Attempt, term: TermId) -> Option<u128> {
        Some(attempt.bindings[term.index()]?.constant(self.function())?.1)
    }

    /// The first of a guard's conjuncts that does not hold.
    fn false_part(self, attempt: &Attempt, mut guard: TermId) -> TermId {
        let terms = &attempt.rule.terms;
        while let TermKind::Operation(Op::AND, _) = terms[guard].kind {
            let holds = self.bits(attempt, terms[guard].operands[0]) == Some(1);
            guard = terms[guard].operands[usize::from(holds)];
        }
        guard
    }

    fn fact(self, fact: Fact, of: Binding) -> u64 {
        let (graph, function) = (self.subject.graph, self.function());
        let constant = of.constant(function);
        let known = constant.map(|(ty, bits)| Known::constant(ty, bits as u64));
        match (fact, known, of.node()) {
            (Fact::UseCount, _, node) => node.map_or(1, |it| function[it].uses).into(),
            (Fact::Alignment, _, Some(node)) => function[node].access().align().min(1 << 30),
            (Fact::KnownZeros, Some(known), _) => known.zeros(),
            (Fact::KnownOnes, Some(known), _) => known.ones(),
            (Fact::SignBits, Some(known), _) => known.sign_bits().into(),
            (Fact::IsUniform, Some(_), _) => 1,
            (_, _, node) => (node.and_then(|it| graph.fact(fact, it)))
                .unwrap_or((fact == Fact::SignBits).into()),
        }
    }
}
