//! Lays rules out as a part of a pattern file.

use std::fmt::Write;
use std::ops::Range;

use dagsel_matcher_gen::rules::RuleKind;
use dagsel_runtime::description::ProcessorId;
use dagsel_runtime::ir::{Op, OpClass};

use crate::candidate::{Candidate, Evidence};
use crate::spelling::Spelled;

const LINE_WIDTH: usize = 120;
const HEADING_WIDTH: usize = 100;
/// Right sides line up, unless that puts more spaces than this before one.
const MOST_PADDING: usize = 24;

/// A candidate that can be written.
#[derive(Clone)]
pub struct Entry {
    pub rule: Candidate,
    pub spelled: Spelled,
    /// The `let` and the `foreach` that it stands in.
    pub scope: String,
    /// Those that have its rarest instruction.
    pub processors: Vec<ProcessorId>,
    /// Whether it is still on trial.
    pub is_new: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    Constants,
    Integers,
    Floats,
    Comparisons,
    Conversions,
    Forms,
    Memory,
    Other,
    Expansions,
    Programs,
}

impl Topic {
    fn of(rule: &Candidate) -> Topic {
        let accesses = rule
            .left
            .nodes()
            .any(|it| it.op().is_some_and(Op::accesses_memory));
        match (rule.kind, rule.left.op().map(Op::class)) {
            _ if rule.saving.is_some() => Topic::Programs,
            (RuleKind::Expand, _) => Topic::Expansions,
            (RuleKind::Alternative(_), _) => Topic::Forms,
            _ if rule.left.is_constant() => Topic::Constants,
            _ if accesses => Topic::Memory,
            (_, Some(OpClass::Lanewise)) if rule.left.ty.is_float() => Topic::Floats,
            (_, Some(OpClass::Lanewise)) => Topic::Integers,
            (_, Some(OpClass::Compare)) => Topic::Comparisons,
            (_, Some(OpClass::Convert | OpClass::Reshape)) => Topic::Conversions,
            _ => Topic::Other,
        }
    }

    fn heading(self) -> &'static str {
        match self {
            Topic::Constants => "Constants",
            Topic::Integers => "Integer arithmetic",
            Topic::Floats => "Float arithmetic",
            Topic::Comparisons => "Comparisons",
            Topic::Conversions => "Conversions",
            Topic::Forms => "Operand forms",
            Topic::Memory => "Memory",
            Topic::Other => "Other operations",
            Topic::Expansions => "Expansions",
            Topic::Programs => "Cheaper code for the programs",
        }
    }
}

/// The text, and the bytes of each entry in it.
pub fn lay_out(entries: &[Entry]) -> (String, Vec<Range<usize>>) {
    let block = |&n: &usize| {
        let Entry {
            rule,
            scope,
            processors,
            ..
        } = &entries[n];
        (
            Topic::of(rule),
            std::cmp::Reverse(rule.saving),
            scope,
            processors,
        )
    };
    let mut order = Vec::from_iter(0..entries.len());
    order.sort_by_key(|n| {
        let left = &entries[*n].rule.left;
        (
            block(n),
            left.operands.last().unwrap_or(left).ty.width(),
            left.op(),
            left.ty.width(),
        )
    });
    let (mut text, mut places) = (String::new(), vec![0..0; entries.len()]);
    for section in order.chunk_by(|a, b| block(a).0 == block(b).0) {
        let heading = format!("//===- {} ", block(&section[0]).0.heading());
        _ = writeln!(text, "\n{heading:-<width$}===//", width = HEADING_WIDTH - 5);
        for members in section.chunk_by(|a, b| block(a) == block(b)) {
            let first = &entries[members[0]];
            text.push('\n');
            if let Some(saving) = first.rule.saving {
                _ = writeln!(text, "// Saves {saving}.");
            }
            let is_nested = !first.scope.is_empty();
            if is_nested {
                _ = writeln!(text, "{} {{", first.scope);
            }
            let widths = members.iter().map(|it| entries[*it].spelled.start.len());
            let least = widths.clone().min().unwrap_or(0);
            let column = widths
                .filter(|it| *it <= least + MOST_PADDING)
                .max()
                .unwrap_or(0);
            for &member in members {
                let start = text.len();
                write_rule(
                    &mut text,
                    &entries[member],
                    if is_nested { "  " } else { "" },
                    column,
                );
                places[member] = start..text.len();
            }
            if is_nested {
                text.push_str("}\n");
            }
        }
    }
    (text, places)
}

fn write_rule(text: &mut String, Entry { rule, spelled, .. }: &Entry, indent: &str, column: usize) {
    let Spelled {
        start,
        right,
        guard,
        ..
    } = spelled;
    let mut fields = Vec::from_iter(guard.iter().map(|it| format!("let Guard = {it};")));
    if rule.added_complexity != 0 {
        fields.push(format!("let AddedComplexity = {};", rule.added_complexity));
    }
    if rule.evidence == Evidence::Tested {
        fields.push("let Unproved = \"derived without a solver\";".to_owned());
    }
    let mut head = format!("{indent}def : {start:column$} {right}>");
    if head.len() >= LINE_WIDTH {
        let under_left = indent.len() + "def : <".len() + rule.kind.name().len();
        head = format!(
            "{indent}def : {start}\n{:under_left$}{}>",
            "",
            wrapped(right, under_left)
        );
    }
    let inline = format!("{head} {{ {} }}", fields.join(" "));
    _ = match fields.len() {
        0 => writeln!(text, "{head};"),
        _ if inline.len() <= LINE_WIDTH => writeln!(text, "{inline}"),
        _ => {
            let lines = fields
                .iter()
                .map(|it| format!("{indent}  {}\n", wrapped(it, indent.len() + 2)));
            writeln!(text, "{head} {{\n{}{indent}}}", String::from_iter(lines))
        }
    };
}

/// Breaks a term that starts at `column` after the commas that keep its lines short.
fn wrapped(term: &str, column: usize) -> String {
    let (mut text, mut end) = (String::new(), column);
    for piece in term.split_inclusive(", ") {
        if end + piece.len() >= LINE_WIDTH && !text.is_empty() {
            end = column + 4;
            text = format!("{}\n{:end$}", text.trim_end(), "");
        }
        text.push_str(piece);
        end += piece.len();
    }
    text
}
