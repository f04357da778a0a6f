//! The rules that compete for a node, in the order in which the table tries them.

use dagsel_runtime::description::{Description, ProcessorId};
use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::term::{TermId, TermKind};
use rustc_hash::FxHashMap;

use super::Outline;
use crate::rules::{Rule, RuleKind, RuleSet, VariableKind};

/// A rule, with the properties of its terms that each match needs.
pub struct Entry<'a> {
    pub rule: &'a Rule,
    pub outline: Outline,
    is_left: Vec<bool>,
    is_constant: Vec<bool>,
}

impl<'a> Entry<'a> {
    pub fn new(rule: &'a Rule) -> Entry<'a> {
        Entry {
            rule,
            outline: Outline::of_rule(rule),
            is_left: rule.left_terms(),
            is_constant: rule.constant_terms(),
        }
    }

    pub fn is_left(&self, term: TermId) -> bool {
        self.is_left[term.index()]
    }

    pub fn is_constant(&self, term: TermId) -> bool {
        self.is_constant[term.index()]
    }

    /// Whether a term is an output of a form that the left side spells out.
    pub fn is_output(&self, term: TermId) -> bool {
        matches!(self.rule.terms[term].kind, TermKind::Variable(number)
            if matches!(self.rule.variables[number as usize].kind, VariableKind::Output { .. }))
    }
}

/// The key of a set of competing rules. All alternatives of a form compete, whatever their roots.
type Contest = (RuleKind, Option<(Op, Type)>);

fn contest(kind: RuleKind, op: Option<Op>, ty: Type) -> Contest {
    let has_root = !matches!(kind, RuleKind::Alternative(_));
    (kind, op.filter(|_| has_root).map(|op| (op, ty)))
}

/// What legalization asks about a processor, apart from its rules.
#[derive(PartialEq)]
pub struct Machine {
    pub legal_types: Vec<Type>,
    pub has_calls: bool,
}

impl Machine {
    fn of(description: &Description, processor: ProcessorId) -> Machine {
        let classes = description.classes_of(processor);
        let mut legal_types = Vec::from_iter(classes.flat_map(|it| &it.1.types).copied());
        legal_types.sort_by_key(|it| it.code());
        legal_types.dedup();
        Machine {
            legal_types,
            has_calls: description.machine.has_calls(processor),
        }
    }
}

pub struct Ranking<'a> {
    pub set: &'a RuleSet,
    /// One for each processor.
    pub(super) machines: Vec<Machine>,
    contests: Vec<Vec<Entry<'a>>>,
    positions: FxHashMap<Contest, usize>,
}

impl<'a> Ranking<'a> {
    pub fn new(set: &'a RuleSet) -> Ranking<'a> {
        let (mut contests, mut positions) = (Vec::new(), FxHashMap::default());
        for rule in &set.rules {
            let (op, ty) = (rule.required_op(rule.left), rule.terms[rule.left].ty);
            let position = positions.entry(contest(rule.kind, op, ty));
            let position = *position.or_insert_with(|| {
                contests.push(Vec::new());
                contests.len() - 1
            });
            contests[position].push(Entry::new(rule));
        }
        for entries in &mut contests {
            entries.sort_by_key(|entry| entry.rule.rank.key());
        }
        let processors = (0..set.description.processors.len()).map(ProcessorId::new);
        Ranking {
            set,
            machines: Vec::from_iter(processors.map(|it| Machine::of(&set.description, it))),
            contests,
            positions,
        }
    }

    /// Each list of competing rules, from the highest rank to the lowest.
    pub fn contests(&self) -> impl Iterator<Item = &[Entry<'a>]> {
        self.contests.iter().map(Vec::as_slice)
    }

    pub fn rivals(&self, kind: RuleKind, op: Option<Op>, ty: Type) -> &[Entry<'a>] {
        let position = self.positions.get(&contest(kind, op, ty));
        position.map_or(&[], |&position| &self.contests[position])
    }
}
