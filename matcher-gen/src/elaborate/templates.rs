//! Checks the templates of each `Syntax`, and those of the instructions that it reads.

use dagsel_diagnostics::{Diagnostic, Span, nearest};
use dagsel_runtime::description::{Description, InstructionId, Syntax};
use dagsel_runtime::template::{self, NamedOperand, Piece, Placeholder};
use dagsel_tablegen::{Record, Records};
use rustc_hash::FxHashSet;

use super::failure::error;
use super::fields::Fields;
use crate::rules::RuleSet;

/// The fields of an instruction that a syntax reads, apart from `Format`.
pub(super) fn fields(records: &Records) -> Vec<&str> {
    let syntaxes = records
        .derived_from("MachineProperty")
        .filter(|it| it.is_a("Syntax"));
    let mut fields = Vec::from_iter(syntaxes.filter_map(|it| it.text("Field").ok()));
    fields.push(template::MIR_FIELD);
    fields.retain(|it| *it != "Format");
    fields.sort_unstable();
    fields.dedup();
    fields
}

/// `records` has the record of each syntax. Instructions that share a fault get one error.
pub(super) fn check(set: &RuleSet, records: &[Record]) -> Vec<Diagnostic> {
    let description = &set.description;
    let (mut errors, mut told) = (Vec::new(), FxHashSet::default());
    let mut report = |span: Span, owner: String, outcome: Result<(), (String, Option<String>)>| {
        if let Err((fault, help)) = outcome
            && told.insert(fault.clone())
        {
            let error = error(span, format!("in {owner}, {fault}"));
            errors.push(help.into_iter().fold(error, Diagnostic::help));
        }
    };
    for (syntax, record) in description.machine.syntaxes.iter().zip(records) {
        let check = |pieces: Result<Vec<Piece>, String>, id| {
            let (mut pieces, mut outcome) = (pieces.map_err(|fault| (fault, None))?, Ok(()));
            template::visit_mut(&mut pieces, &mut |it| {
                if syntax.printer.is_none() && outcome.is_ok() {
                    outcome = placeholder(description, syntax, id, it);
                }
            });
            outcome
        };
        for (name, text) in &syntax.templates {
            let owner = format!("the template `{name}`");
            report(
                record.place_of(name),
                owner,
                check(template::parse(text), None),
            );
        }
        let Some(field) = &syntax.field else { continue };
        for (index, instruction) in description.instructions.iter().enumerate() {
            let id = InstructionId::new(index);
            if let Some(text) = instruction.template(field)
                && instruction
                    .processors
                    .iter()
                    .any(|it| syntax.processors.has(*it))
            {
                let outcome = check(template::parse_for(text, description, id), Some(id));
                report(
                    set.instruction_spans[index],
                    format!("the `{field}` of `{}`", instruction.name),
                    outcome,
                );
            }
        }
    }
    errors
}

fn placeholder(
    description: &Description,
    syntax: &Syntax,
    instruction: Option<InstructionId>,
    placeholder: &Placeholder,
) -> Result<(), (String, Option<String>)> {
    let Placeholder {
        name,
        style,
        operand,
        ..
    } = *placeholder;
    let spellings = &description.machine.spellings;
    let own = syntax.templates.iter().map(|(name, _)| name.as_str());
    let mut templates = own.chain(template::TEMPLATES.iter().copied());
    let is_known_style = match (operand, name) {
        (Some(NamedOperand::Form(_, form)), _) => {
            style.is_empty()
                || spellings
                    .iter()
                    .any(|it| it.form == form && it.style == style)
        }
        (Some(NamedOperand::Field(_)), _) => template::is_style(style),
        (None, "first") => spellings.iter().any(|it| it.style == style),
        (None, "uses") => description.instructions.iter().any(|it| it.name == style),
        (None, "last" | "parameter" | "assembly") => {
            instruction.is_none_or(|id| template::operand(description, id, style).is_some())
        }
        (None, _) if templates.clone().any(|it| it == name) => true,
        (None, _) if template::NAMES.contains(&name) => template::is_style(style),
        (None, _) => {
            let fields = instruction.map(|id| {
                description[id]
                    .outputs
                    .iter()
                    .chain(&description[id].inputs)
            });
            let fields = fields.into_iter().flatten().map(|it| it.name.as_str());
            let meant = nearest(
                name,
                fields
                    .chain(&mut templates)
                    .chain(template::NAMES.iter().copied()),
            );
            return Err((
                format!("nothing is named `{name}`"),
                meant.map(|it| format!("did you mean `{{{it}}}`?")),
            ));
        }
    };
    match is_known_style {
        true => Ok(()),
        false => Err((format!("`{name}` has no style `{style}`"), None)),
    }
}
