//! Definitions and names that nothing uses.

use dagsel_diagnostics::Diagnostic;
use dagsel_runtime::term::TermKind;
use dagsel_tablegen::{Name, NameKind, Record, Records};
use rustc_hash::FxHashSet;

use super::report::{Report, label_chain};

pub fn check(records: &Records, names: &[Name], report: &mut Report) {
    definitions(records, report);
    rule_variables(report);
    tablegen_variables(names, report);
}

fn definitions(records: &Records, report: &mut Report) {
    let (set, annotations) = (report.set, report.annotations);
    let terms = set.provable().flatten().flat_map(|rule| rule.terms.iter());
    let emitted: FxHashSet<_> = terms
        .filter_map(|(_, term)| match term.kind {
            TermKind::Instruction(id) => Some(set.description[id].name.as_str()),
            _ => None,
        })
        .collect();
    let is_excused = |it: &Record| it.field("MayBeUnused").and_then(|it| it.as_int()) == Some(1);
    for record in records.defs().filter(|it| !is_excused(it)) {
        let name = record.name();
        let warning = match () {
            () if report.is_shared(record.span()) => continue,
            () if record.is_a("Instruction")
                && !emitted.contains(name)
                && !is_named_by_use(record) =>
            {
                Diagnostic::warning(format!("no rule emits the instruction `{name}`"))
                    .help("if other code does, add `let MayBeUnused = true`")
            }
            () if record.is_anonymous() || annotations.used.contains(&record.id()) => continue,
            () if record.is_a("PatFrags") => {
                Diagnostic::warning(format!("the fragment `{name}` is never used"))
            }
            () if record.is_a("ComplexPattern") => {
                Diagnostic::warning(format!("the operand form `{name}` is never used"))
            }
            () => continue,
        };
        report.add(label_chain(
            warning.label(record.span(), ""),
            "it",
            record.instantiations(),
        ));
    }
}

fn rule_variables(report: &mut Report) {
    for binding in report.annotations.bindings.values() {
        let name = &binding.name;
        if binding.is_in_rule
            && binding.uses.is_empty()
            && is_meant_for_use(name)
            && !report.is_shared(binding.span)
        {
            let warning = Diagnostic::warning(format!("`${name}` is never used"))
                .label(binding.span, "")
                .help(format!(
                    "if the rule means to ignore it, name it `$_{name}`"
                ));
            report.add(warning);
        }
    }
}

fn tablegen_variables(names: &[Name], report: &mut Report) {
    for name in names
        .iter()
        .filter(|it| it.uses.is_empty() && is_meant_for_use(&it.text))
    {
        let what = match name.kind {
            _ if report.is_shared(name.span) => continue,
            NameKind::Variable => "variable",
            NameKind::Parameter => "parameter",
            _ => continue,
        };
        let warning = Diagnostic::warning(format!("the {what} `{}` is never used", name.text));
        report.add(warning.label(name.span, ""));
    }
}

/// Whether it is an instruction such as `REG_SEQUENCE<Pair>`, which exists because a rule names it.
fn is_named_by_use(record: Record) -> bool {
    record.is_anonymous() && record.field("Name").is_some()
}

fn is_meant_for_use(name: &str) -> bool {
    !name.starts_with('_')
}
