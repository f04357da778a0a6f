//! Turns a right side for some constants into a rule for as many constants as possible.
//!
//! Each immediate becomes one of the terms that have its value. The guard is a few tests that
//! together exclude every sample of the constants on which the result is then wrong.

use dagsel_matcher_gen::rules::RuleKind;
use dagsel_runtime::ir::Op;

use crate::candidate::Candidate;
use crate::lists::{distinct, product};
use crate::machine::{Machine, NoResult};
use crate::operator::Input;
use crate::samples::{self, Subset};
use crate::search::specified_bits;
use crate::terms;
use crate::tree::{Tree, Values, mask};

/// The inputs that judge a rule on one sample of its constants.
const TESTS: usize = 16;
/// How many samples change several constants at once.
const MIXED_SAMPLES: usize = 600;
const MOST_TERMS: usize = 6;
/// How many right sides get a guard.
const FINALISTS: usize = 6;
const MOST_TESTS: usize = 4;
const MOST_RUNNERS_UP: usize = 2;

struct Sample {
    constants: Values,
    /// Empty if the left side has no value with these constants.
    inputs: Vec<(Values, u64)>,
}

/// A right side, with the samples on which it is right and those that a guard must exclude.
struct Outcome {
    right: Tree,
    good: Subset,
    bad: Subset,
}

/// The most general rule that comes from one of the `solutions` for `left` with `constants`.
pub fn generalize(
    machine: &Machine,
    left: &Tree,
    constants: &Values,
    solutions: &[Tree],
) -> Candidate {
    let plain = Candidate::new(
        RuleKind::Pat,
        left.clone(),
        Vec::new(),
        solutions[0].clone(),
    );
    let matched = left.constants();
    if matched.is_empty() {
        let runners_up = Vec::from_iter(solutions.iter().skip(1).take(MOST_RUNNERS_UP).cloned());
        return Candidate {
            runners_up,
            ..plain
        };
    }
    let samples = samples_around(left, constants);
    let rights = solutions
        .iter()
        .flat_map(|it| with_terms(machine, it, &matched, constants));
    let outcomes = distinct(rights)
        .into_iter()
        .map(|it| judge(machine, left, it, &samples));
    let mut outcomes = Vec::from_iter(outcomes);
    outcomes.sort_by_key(|it| (std::cmp::Reverse(it.good.count()), it.right.size));

    let literals = matched
        .iter()
        .filter_map(|it| Some(it.by(Op::SETEQ, it.evaluate(constants)? as i64)));
    let literals = Vec::from_iter(literals);
    let general = terms::conditions(&matched, &machine.fields);
    let guarded = outcomes.iter().take(FINALISTS).filter_map(|outcome| {
        let tests = [&literals[..], &encodings(machine, &outcome.right), &general].concat();
        let (covered, guards) = guard(outcome, tests, &samples)?;
        let size: u32 = guards
            .iter()
            .chain([&outcome.right])
            .map(|it| it.size)
            .sum();
        Some(((std::cmp::Reverse(covered), size), guards, &outcome.right))
    });
    let Some((_, guards, right)) = guarded.min_by_key(|it| it.0) else {
        return plain.instantiate(constants);
    };
    match literals.iter().find(|it| guards.contains(it)) {
        Some(test) => generalize(
            machine,
            &left.replace(&test.operands[0], &test.operands[1]),
            constants,
            solutions,
        ),
        None => Candidate::new(RuleKind::Pat, left.clone(), guards, right.clone()),
    }
}

/// The first sample has the constants themselves.
fn samples_around(left: &Tree, constants: &Values) -> Vec<Sample> {
    let (mut rng, matched) = (samples::seeded(), left.constants());
    let choices = matched.iter().map(|it| {
        let others = Vec::from_iter(matched.iter().filter(|other| *other != it).cloned());
        (
            it,
            samples::constants(it.ty),
            terms::immediates(&others, it.ty, &[]),
        )
    });
    let (choices, mut all) = (Vec::from_iter(choices), vec![*constants]);
    let with = |mut values: Values, variable: &Tree, bits: u64| {
        values[variable.variable().expect("it is a variable")] = bits & mask(variable.ty);
        values
    };
    for (variable, values, _) in &choices {
        all.extend(values.iter().map(|it| with(*constants, variable, *it)));
    }
    for _ in 0..if matched.len() > 1 { MIXED_SAMPLES } else { 0 } {
        // One constant changes, and each other stays, changes too or follows from the rest.
        let (mut mixed, first) = (*constants, rng.usize(..choices.len()));
        for step in 0..choices.len() {
            let (variable, values, related) = &choices[(first + step) % choices.len()];
            let is_amount = variable.evaluate(constants) < Some(variable.ty.width().into());
            let follows = related
                .iter()
                .filter(|it| it.evaluate(constants) == variable.evaluate(constants));
            let bits = match rng.u32(..if step == 0 { 2 } else { 6 }) {
                0 | 1 if is_amount => Some(rng.u32(..=variable.ty.width()).into()),
                0 | 1 => rng.choice(values).copied(),
                2 => rng.choice(related).and_then(|it| it.evaluate(&mixed)),
                3 => None,
                _ => rng
                    .choice(Vec::from_iter(follows))
                    .and_then(|it| it.evaluate(&mixed)),
            };
            mixed = bits.map_or(mixed, |bits| with(mixed, variable, bits));
        }
        all.push(mixed);
    }
    let count = if left.size == 1 { 1 } else { TESTS };
    let sample = |constants| Sample {
        inputs: samples::inputs(&mut rng, left, &constants, count),
        constants,
    };
    distinct(all).into_iter().map(sample).collect()
}

/// The right sides that equal `right` for these constants.
fn with_terms(machine: &Machine, right: &Tree, matched: &[Tree], constants: &Values) -> Vec<Tree> {
    let Some(operator) = machine.operator(right.head) else {
        return vec![right.clone()];
    };
    let choices = operator
        .inputs
        .iter()
        .zip(&right.operands)
        .map(|(input, operand)| {
            let Some(bits) = operand.bits().filter(|_| !input.is_default()) else {
                return with_terms(machine, operand, matched, constants);
            };
            let terms = terms::immediates(matched, operand.ty, &machine.fields).into_iter();
            let equal = terms.filter(|it| it.evaluate(constants) == Some(bits));
            equal.take(MOST_TERMS).chain([operand.clone()]).collect()
        });
    let all = product(&Vec::from_iter(choices))
        .into_iter()
        .map(|it| right.with_operands(it));
    let mut all = Vec::from_iter(all);
    all.sort_by_key(|it| it.size);
    all.truncate(MOST_TERMS * MOST_TERMS * 2);
    all
}

fn judge(machine: &Machine, left: &Tree, right: Tree, samples: &[Sample]) -> Outcome {
    let (fitting, specified) = (encodings(machine, &right), specified_bits(left));
    let verdicts = samples.iter().map(|sample| {
        if fitting
            .iter()
            .any(|it| it.evaluate(&sample.constants) == Some(0))
        {
            return Err(NoResult::Wrong);
        }
        sample.inputs.first().ok_or(NoResult::Declined)?;
        sample.inputs.iter().try_for_each(|(values, expected)| {
            let bits = machine.run(&right, left.ty, values)?;
            ((bits ^ expected) & specified == 0)
                .then_some(())
                .ok_or(NoResult::Wrong)
        })
    });
    let verdicts = Vec::from_iter(verdicts);
    Outcome {
        good: verdicts.iter().map(Result::is_ok).collect(),
        bad: verdicts
            .iter()
            .map(|it| *it == Err(NoResult::Wrong))
            .collect(),
        right,
    }
}

/// The tests that the immediates of a right side can be encoded.
pub fn encodings(machine: &Machine, right: &Tree) -> Vec<Tree> {
    let mut tests = Vec::new();
    for (node, operator) in right
        .nodes()
        .filter_map(|it| Some((it, machine.operator(it.head)?)))
    {
        let immediate = |(input, it): (&Input, &Tree)| match it.is_constant() {
            true => it.clone(),
            false => Tree::literal(0, input.ty),
        };
        let immediates = Vec::from_iter(operator.inputs.iter().zip(&node.operands).map(immediate));
        let fields = operator.inputs.iter().zip(&immediates);
        tests.extend(fields.filter_map(|(input, term)| input.constants.test(term)));
        let guards = operator.guards.iter().flat_map(conjuncts);
        tests.extend(guards.map(|it| it.substitute(&immediates).simplified()));
    }
    tests.retain(|it| !it.variables().is_empty());
    distinct(tests)
}

fn conjuncts(test: &Tree) -> Vec<&Tree> {
    match test.op() {
        Some(Op::AND) => test.operands.iter().flat_map(conjuncts).collect(),
        _ => vec![test],
    }
}

/// The best guard of some `tests`, and a measure of how many good samples it keeps.
fn guard(
    outcome: &Outcome,
    mut tests: Vec<Tree>,
    samples: &[Sample],
) -> Option<(usize, Vec<Tree>)> {
    tests.retain(|it| it.holds(&samples[0].constants));
    let mut seen = rustc_hash::FxHashSet::default();
    let subsets = tests.into_iter().map(|test| {
        let subset = Subset::from_iter(samples.iter().map(|it| test.holds(&it.constants)));
        (test, subset)
    });
    let tests = Vec::from_iter(subsets.filter(|it| seen.insert(it.1.clone())));

    let mut best: Option<(usize, Vec<usize>)> = None;
    let mut round = vec![(Vec::new(), outcome.good.clone(), outcome.bad.clone())];
    for length in 0..=MOST_TESTS {
        let mut longer = Vec::new();
        for (chosen, good, bad) in round {
            // A further test must earn its place.
            let score = good.count() * 100 / (8 + length);
            if best.as_ref().is_some_and(|it| it.0 >= score) {
            } else if bad.count() == 0 {
                best = Some((score, chosen));
            } else if length < MOST_TESTS {
                let later = chosen.last().map_or(0, |it| it + 1)..tests.len();
                longer.extend(later.map(|next| {
                    let subset = &tests[next].1;
                    (
                        [&chosen[..], &[next]].concat(),
                        good.and(subset),
                        bad.and(subset),
                    )
                }));
            }
        }
        round = longer;
    }
    let (score, chosen) = best?;
    Some((
        score,
        chosen.into_iter().map(|it| tests[it].0.clone()).collect(),
    ))
}
