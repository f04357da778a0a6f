//! Holds rules to the register banks of their instructions.

use dagsel_diagnostics::{Diagnostic, Span};
use dagsel_runtime::constrain::Routes;
use dagsel_runtime::description::{
    ClassId, Description, Field, FieldKind, Instruction, ProcessorId,
};
use dagsel_runtime::ir::{Effects, Op, OpClass, Type};
use dagsel_runtime::term::{Fact, Term, TermId, TermKind};
use rustc_hash::FxHashSet;

use super::failure::{Fallible, fail_with_help};
use crate::rules::{Rule, RuleKind, RuleSet, VariableKind};

/// Each term that a rule gives for a field, with that field and the instruction that has it.
fn operands<'a>(
    rule: &'a Rule,
    description: &'a Description,
) -> Vec<(TermId, &'a Field, Option<&'a Instruction>)> {
    let is_left = rule.left_terms();
    let mut found = Vec::new();
    for (_, term) in rule.terms.iter().filter(|(id, _)| !is_left[id.index()]) {
        let (fields, user) = match term.kind {
            TermKind::Instruction(id) => (&description[id].inputs, Some(&description[id])),
            TermKind::Form(id) => (&description[id].outputs, None),
            _ => continue,
        };
        found.extend(
            term.operands
                .iter()
                .zip(fields)
                .map(|(term, field)| (*term, field, user)),
        );
    }
    if let RuleKind::Alternative(form) = rule.kind {
        let outputs = rule.results.iter().zip(&description[form].outputs);
        found.extend(outputs.map(|(term, field)| (*term, field, None)));
    }
    found
}

fn class_of(field: &Field) -> Option<ClassId> {
    match field.kind {
        FieldKind::Register(class) | FieldKind::RegisterOrImmediate(class) => Some(class),
        _ => None,
    }
}

/// The class of the register that a right-side term defines.
pub(super) fn defined_class(rule: &Rule, description: &Description, id: TermId) -> Option<ClassId> {
    let term = &rule.terms[id];
    let (source, output) = match term.kind {
        TermKind::Result(index) => (&rule.terms[term.operands[0]], index.into()),
        _ => (term, 0),
    };
    match source.kind {
        TermKind::Instruction(it) => class_of(description[it].outputs.get(output)?),
        _ => None,
    }
}

fn has_uniform_output(description: &Description, instruction: &Instruction) -> bool {
    (instruction.outputs.iter().filter_map(class_of)).any(|it| description.is_uniform(it))
}

fn performs(instruction: &Instruction, is_wanted: impl Fn(Op) -> bool) -> bool {
    (instruction.semantics.iter()).any(|it| it.operations().any(&is_wanted))
}

/// Whether all lanes get the same result, whatever they give.
fn agrees(instruction: &Instruction) -> bool {
    performs(instruction, |op| {
        op.class() == OpClass::SubGroup && op != Op::SHUFFLE
    })
}

/// Whether lanes may get different results from equal operands.
fn diverges(instruction: &Instruction) -> bool {
    !agrees(instruction)
        && performs(instruction, |op| {
            matches!(op, Op::LOCAL_ID | Op::LANE_ID) || op.class() == OpClass::Atomic
        })
}

/// Guards a rule so that it puts only uniform values into uniform banks.
pub(super) fn require_uniform(rule: &mut Rule, description: &Description) -> Fallible<()> {
    if !description.machine.banks.iter().any(|it| it.is_uniform) {
        return Ok(());
    }
    let mut must_be_uniform = vec![false; rule.terms.len()];
    for (term, field, user) in operands(rule, description) {
        must_be_uniform[term.index()] |= class_of(field)
            .is_some_and(|it| description.is_uniform(it))
            || user.is_some_and(|it| has_uniform_output(description, it) && !agrees(it));
    }
    let (is_left, is_constant) = (rule.left_terms(), rule.constant_terms());
    let mut guarded = Vec::new();
    for (id, term) in rule.terms.iter().rev() {
        let instruction = match term.kind {
            TermKind::Instruction(it) => Some(&description[it]),
            _ => None,
        };
        let is_wanted = must_be_uniform[id.index()]
            || instruction.is_some_and(|it| has_uniform_output(description, it));
        match (term.kind, instruction) {
            _ if !is_wanted || is_constant[id.index()] || term.ty == Type::VOID => {}
            (TermKind::Variable(number), _)
                if matches!(
                    rule.variables[number as usize].kind,
                    VariableKind::Output { .. }
                ) =>
            {
                guarded.extend(
                    rule.terms
                        .iter()
                        .filter(|(_, it)| {
                            it.operands.contains(&id) && matches!(it.kind, TermKind::Form(_))
                        })
                        .map(|it| it.0)
                        .take(1),
                );
            }
            _ if rule.required_op(id) == Some(Op::GLOBAL_ADDRESS) => {}
            _ if is_left[id.index()] => guarded.push(id),
            (_, Some(it)) if diverges(it) => {
                return fail_with_help(
                    rule.span,
                    format!(
                        "the result of `{}` differs between lanes, and this rule puts it in a uniform bank",
                        it.name
                    ),
                    "use an instruction whose registers are in a bank that is not `Uniform`",
                );
            }
            (_, Some(it)) if agrees(it) => {}
            _ => term
                .operands
                .iter()
                .for_each(|it| must_be_uniform[it.index()] = true),
        }
    }
    guarded.sort_unstable();
    guarded.dedup();
    for value in guarded {
        let fact = Term {
            kind: TermKind::Fact(Fact::IsUniform),
            ty: Type::I1,
            operands: vec![value],
        };
        let stated = |guard: &TermId| rule.terms[*guard] == fact;
        if !rule.guards.iter().any(stated) {
            let guard = rule.terms.push(fact);
            rule.guards.push(guard);
        }
    }
    Ok(())
}

/// An error for each pair of classes that some rule needs a copy between, and that has none.
pub(super) fn missing_copies(set: &RuleSet) -> Vec<Diagnostic> {
    let description = &set.description;
    let (mut errors, mut told) = (Vec::new(), FxHashSet::default());
    if !description.has_constraints() {
        return errors;
    }
    for processor in (0..description.processors.len()).map(ProcessorId::new) {
        let routes = Routes {
            description,
            processor,
        };
        let rules = set.rules.iter().filter(|it| {
            matches!(it.kind, RuleKind::Pat | RuleKind::Alternative(_))
                && it.processors.contains(&processor)
        });
        // Where a matched value of each type can be, with the rule that puts it there.
        let mut sources: Vec<(Type, ClassId, Option<Span>)> = Vec::new();
        let mut add = |ty, class: Option<ClassId>, span| {
            let is_new = |class: &ClassId| !sources.iter().any(|it| (it.0, it.1) == (ty, *class));
            sources.extend(class.filter(is_new).map(|class| (ty, class, span)));
        };
        for rule in rules.clone().filter(|it| it.kind == RuleKind::Pat) {
            for (index, result) in rule.results.iter().enumerate() {
                let ty = rule.terms[if index == 0 { rule.left } else { *result }].ty;
                add(
                    ty,
                    defined_class(rule, description, *result),
                    Some(rule.span),
                );
            }
        }
        for ty in description
            .classes_of(processor)
            .flat_map(|(_, it)| &it.types)
        {
            add(*ty, routes.default_class(*ty, false), None);
        }
        let mut needs = |from: ClassId, to: ClassId, user: Option<Span>, source: Option<Span>| {
            if routes.between(from, to).is_none() && told.insert((from, to)) {
                errors.push(no_copy(description, (from, to), user, source));
            }
        };
        for rule in rules {
            let (is_left, is_constant) = (rule.left_terms(), rule.constant_terms());
            for (term, field, _) in operands(rule, description) {
                let Some(to) = class_of(field) else { continue };
                if let Some(from) = defined_class(rule, description, term) {
                    needs(from, to, Some(rule.span), None);
                } else if is_left[term.index()]
                    && (field.kind == FieldKind::Register(to) || !is_constant[term.index()])
                {
                    for (_, from, source) in sources.iter().filter(|it| it.0 == rule.terms[term].ty)
                    {
                        needs(*from, to, Some(rule.span), *source);
                    }
                }
            }
        }
        // A value of any class may flow into a phi.
        for (ty, from, source) in &sources {
            if let Some(to) = routes.default_class(*ty, false) {
                needs(*from, to, None, *source);
            }
        }
    }
    errors
}

fn no_copy(
    description: &Description,
    (from, to): (ClassId, ClassId),
    user: Option<Span>,
    source: Option<Span>,
) -> Diagnostic {
    let (from, to) = (&description[from].name, &description[to].name);
    let mut error = Diagnostic::error(format!("nothing copies a value from {from} to {to}"));
    error = match user {
        Some(user) => error.label(user, format!("this rule needs a value in {to}")),
        None => error.note(format!("a phi needs its inputs in {to}")),
    };
    if let Some(source) = source.filter(|it| Some(*it) != user) {
        error = error.label(source, format!("this rule leaves one in {from}"));
    }
    error.help(format!(
        "add `def : Copy<{from}, {to}, INSTRUCTION>;`, which `dagsel-machine.td` declares"
    ))
}

/// What is wrong with an instruction as the one of a `Copy`, if anything is.
pub(super) fn mover_fault(
    description: &Description,
    instruction: &Instruction,
    (from, to): (ClassId, ClassId),
) -> Option<String> {
    let (name, is_within_bank) = (
        &instruction.name,
        description[from].storage.bank == description[to].storage.bank,
    );
    let is_plain = is_within_bank
        && description[from].pinned().is_none()
        && description[to].pinned().is_none();
    if !instruction.moves(from, to) {
        let (from, to) = (&description[from].name, &description[to].name);
        Some(format!(
            "`{name}` must have one input, in {from}, and one output, in {to}"
        ))
    } else if instruction.effects != Effects::Pure {
        Some(format!("`{name}` has an effect, which a copy cannot have"))
    } else if is_plain && !instruction.constraints.defs.is_empty() {
        Some(format!(
            "`{name}` has `Defs`, but a copy within a bank may come between a flag and its use"
        ))
    } else {
        None
    }
}
