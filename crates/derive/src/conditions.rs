//! Says with features which processors a rule is for.

use dagsel_matcher_gen::rules::RuleKind;
use dagsel_runtime::description::Processor;

use crate::candidate::Candidate;
use crate::lists::distinct;
use crate::machine::Machine;
use crate::operator::class_of;
use crate::spelling::Vocabulary;
use crate::tree::{Head, Tree};

/// `let Requires = [A], Unless = [B] in`, unless the rule's instructions say enough.
pub fn spell(rule: &Candidate, machines: &[Machine], vocabulary: &Vocabulary) -> Option<String> {
    let description = vocabulary.description;
    let is_meant = |machine: &Machine| {
        let is_legal =
            |it: &Tree| it.ty.width() == 0 || description.is_legal_on(machine.processor, it.ty);
        let mut operands = rule
            .left
            .nodes()
            .filter(|it| it.variable().is_some())
            .chain([&rule.left]);
        let is_held = rule.kind == RuleKind::Expand || operands.all(is_legal);
        let mut registers = rule
            .right
            .nodes()
            .filter(|it| matches!(it.head, Head::Register(_)));
        is_held
            && match rule.kind {
                RuleKind::Alternative(form) => {
                    let mut classes = description[form].outputs.iter().filter_map(class_of);
                    classes.all(|it| description[it].storage.processors.has(machine.processor))
                }
                RuleKind::Pat if rule.right.instructions().next().is_some() => {
                    registers.all(|it| machine.cost(it).is_some())
                }
                _ => rule
                    .examples
                    .iter()
                    .any(|it| it.0.processor == machine.processor),
            }
    };
    let has_instructions = |machine: &&Machine| {
        (rule.right.instructions())
            .all(|it| description[it].processors.contains(&machine.processor))
    };
    let (inside, outside): (Vec<_>, Vec<_>) = machines
        .iter()
        .filter(has_instructions)
        .partition(|it| is_meant(it));
    let [inside, mut outside] = [inside, outside]
        .map(|all| Vec::from_iter(all.iter().map(|it| &description[it.processor])));

    // A test is a feature, and whether the processors must have it.
    let features = distinct(description.processors.iter().flat_map(|it| &it.features));
    let tests = [true, false]
        .into_iter()
        .flat_map(|has| features.iter().map(move |it| (*it, has)));
    let meets = |processor: &Processor, test: (&String, bool)| processor.has(test.0) == test.1;
    let tests = Vec::from_iter(tests.filter(|test| inside.iter().all(|it| meets(it, *test))));
    let mut chosen = Vec::new();
    loop {
        let remaining =
            |test: &&(&String, bool)| outside.iter().filter(|it| meets(it, **test)).count();
        match tests.iter().min_by_key(remaining) {
            Some(&test) if remaining(&&test) < outside.len() => {
                outside.retain(|it| meets(it, test));
                chosen.push(test);
            }
            _ => break,
        }
    }
    let lists = [("Requires", true), ("Unless", false)]
        .into_iter()
        .filter_map(|(field, has)| {
            let features = chosen.iter().filter(|it| it.1 == has);
            let names = Vec::from_iter(
                features.filter_map(|it| vocabulary.record_with("Feature", "Name", it.0)),
            );
            (!names.is_empty()).then(|| format!("{field} = [{}]", names.join(", ")))
        });
    (!chosen.is_empty()).then(|| format!("let {} in", Vec::from_iter(lists).join(", ")))
}
