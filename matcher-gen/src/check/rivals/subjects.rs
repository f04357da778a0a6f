//! Value numbering across rules: two terms get the same number if they refer to the same value of
//! an input.

use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::term::{TermId, TermKind};
use rustc_hash::FxHashMap;

use crate::check::symbolic::Entry;
use crate::rules::RuleSet;

pub type Subject = u32;

/// The inputs on which rules are compared.
#[derive(Clone, Copy, PartialEq)]
pub enum Inputs {
    /// The left side of one of them, whose variables are nodes that no rule can look into.
    LeftSides,
    Any,
}

#[derive(PartialEq, Eq, Hash)]
enum Spelling {
    Root,
    Operand(Subject, Op, Place),
    Computed(TermKind, Vec<Subject>),
}

/// Commutative operands match in either order, so only their operations tell them apart.
#[derive(PartialEq, Eq, Hash)]
enum Place {
    At(usize),
    OnlyOne(Op),
    BesideConstant,
}

pub struct Subjects<'a> {
    set: &'a RuleSet,
    inputs: Inputs,
    numbers: FxHashMap<(Spelling, Type), Subject>,
}

impl<'a> Subjects<'a> {
    pub fn new(set: &'a RuleSet, inputs: Inputs) -> Subjects<'a> {
        Subjects {
            set,
            inputs,
            numbers: FxHashMap::default(),
        }
    }

    /// A number for each term of a rule, unless the term may stand for several values of one input.
    pub fn number(&mut self, entry: &Entry) -> Vec<Option<Subject>> {
        let rule = entry.rule;
        let mut subjects = vec![None; rule.terms.len()];
        subjects[rule.left.index()] = Some(self.intern(Spelling::Root, rule.terms[rule.left].ty));
        for (id, term) in rule.terms.iter().rev() {
            let (Some(user), Some(op)) = (subjects[id.index()], rule.required_op(id)) else {
                continue;
            };
            for (at, &operand) in term.operands.iter().enumerate() {
                if let Some(place) = self.place(entry, id, op, at) {
                    let spelling = Spelling::Operand(user, op, place);
                    subjects[operand.index()] = Some(self.intern(spelling, rule.terms[operand].ty));
                }
            }
        }
        let is_computed = |id| entry.is_constant(id) && !entry.is_left(id);
        for (id, term) in rule.terms.iter().filter(|it| is_computed(it.0)) {
            let operands: Option<_> = term
                .operands
                .iter()
                .map(|it| subjects[it.index()])
                .collect();
            subjects[id.index()] =
                operands.map(|it| self.intern(Spelling::Computed(term.kind, it), term.ty));
        }
        subjects
    }

    fn place(&self, entry: &Entry, user: TermId, op: Op, at: usize) -> Option<Place> {
        if at >= 2 || !self.set.is_commutative(op) {
            return Some(Place::At(at));
        }
        let operands = &entry.rule.terms[user].operands;
        let folds_constants = op.is_scalar_function() && operands.len() == 2;
        match [at, 1 - at].map(|it| entry.rule.required_op(operands[it])) {
            [own, other] if own == other => None,
            [Some(own), Some(_)] => Some(Place::OnlyOne(own)),
            [Some(own), None] if self.inputs == Inputs::LeftSides => Some(Place::OnlyOne(own)),
            [Some(Op::CONSTANT), None] if folds_constants => Some(Place::OnlyOne(Op::CONSTANT)),
            [None, Some(Op::CONSTANT)] if folds_constants => Some(Place::BesideConstant),
            _ => None,
        }
    }

    fn intern(&mut self, spelling: Spelling, ty: Type) -> Subject {
        let next = self.numbers.len() as Subject;
        *self.numbers.entry((spelling, ty)).or_insert(next)
    }
}
