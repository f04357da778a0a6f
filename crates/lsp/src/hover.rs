//! What is known about the text under the cursor, as Markdown.

use std::collections::BTreeSet;

use dagsel_diagnostics::Span;
use dagsel_matcher_gen::rules::Rule;
use dagsel_matcher_gen::{Name, NameKind};
use dagsel_runtime::description::ProcessorId;

use crate::project::{Project, touches};

/// A hover shows at most this many instances of a rule.
const MOST_RULES: usize = 6;
/// Each instance is truncated to this many characters.
const LONGEST_RULE: usize = 300;

pub fn hover(project: &Project, cursor: Span) -> Option<String> {
    let names = project.names_at(cursor);
    let parts = [
        names.first().map(|name| declaration(project, name)),
        instructions(project, &names),
        types(project, cursor),
        rules(project, cursor),
    ];
    let parts = Vec::from_iter(parts.into_iter().flatten());
    (!parts.is_empty()).then(|| parts.join("\n\n"))
}

/// A Markdown code block, whose fence is longer than any run of backticks in `text`.
fn code(text: &str) -> String {
    let longest = text.split(|it| it != '`').map(str::len).max();
    let fence = "`".repeat(longest.unwrap_or(0).max(2) + 1);
    format!("{fence}tablegen\n{text}\n{fence}")
}

/// The line that declares a name, under its comment.
fn declaration(project: &Project, name: &Name) -> String {
    let line = project.line(name.span);
    let before = &project.sources.text(line.file)[..line.range().start];
    let is_comment = |it: &&str| it.starts_with("//");
    let above = before.lines().rev().map(str::trim);
    let mut lines = Vec::from_iter(above.take_while(is_comment));
    lines.reverse();
    lines.push(project.text(line).trim());
    code(&lines.join("\n"))
}

fn instructions(project: &Project, names: &[&Name]) -> Option<String> {
    let is_named =
        |name: &str| (names.iter()).any(|it| it.kind == NameKind::Def && it.text == name);
    let all = project.analysis.rules.description.instructions.iter();
    let named = Vec::from_iter(all.filter(|it| is_named(&it.name)));
    let available = named.iter().flat_map(|it| &it.processors);
    let place = processors(project, available.copied().collect());
    match named[..] {
        [] => None,
        [only] => Some(format!("An instruction of cost {}, on {place}.", only.cost)),
        _ => Some(format!("{} instructions, on {place}.", named.len())),
    }
}

/// The inferred types of the smallest term around the cursor.
fn types(project: &Project, cursor: Span) -> Option<String> {
    let terms = project.analysis.annotations.types.iter();
    let around = terms.filter(|(span, _)| touches(cursor, **span));
    let (_, types) = around.min_by_key(|(span, _)| (span.range().len(), span.start))?;
    let names = Vec::from_iter(types.iter().map(|ty| format!("`{ty}`")));
    Some(format!("Type: {}", names.join(", ")))
}

/// The rules that are written or instantiated at the cursor.
fn rules(project: &Project, cursor: Span) -> Option<String> {
    let (set, written) = (&project.analysis.rules, &project.analysis.annotations.rules);
    let sources: BTreeSet<_> = (written.iter())
        .filter(|it| {
            let mut spans = it.sides.iter().chain(&it.instantiations).chain([&it.span]);
            spans.any(|&span| touches(cursor, span))
        })
        .filter_map(|it| it.source)
        .collect();
    let rules = Vec::from_iter(set.rules.iter().filter(|it| sources.contains(&it.source)));
    let line = |rule: &&Rule| {
        let mut text = rule.display(&set.description).to_string();
        if let Some((end, _)) = text.char_indices().nth(LONGEST_RULE) {
            text.replace_range(end.., "...");
        }
        format!("{text} // rank {}", rule.rank.complexity)
    };
    let mut lines = Vec::from_iter(rules.iter().take(MOST_RULES).map(line));
    if rules.len() > MOST_RULES {
        lines.push(format!("// and {} more", rules.len() - MOST_RULES));
    }
    let applying = rules.iter().flat_map(|it| &it.processors);
    let place = processors(project, applying.copied().collect());
    (!rules.is_empty()).then(|| format!("Applies on {place}:\n{}", code(&lines.join("\n"))))
}

fn processors(project: &Project, ids: BTreeSet<ProcessorId>) -> String {
    let description = &project.analysis.rules.description;
    let names = Vec::from_iter(ids.iter().map(|&it| format!("`{}`", description[it].name)));
    match names.len() {
        0 => "no processor".to_owned(),
        count if count == description.processors.len() => "every processor".to_owned(),
        _ => names.join(", "),
    }
}
