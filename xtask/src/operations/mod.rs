//! `docs/operations.md`, made from the records and the comments of the prelude.

mod signature;

use std::fmt::Write;
use std::ops::Range;

use anyhow::{Context, Result, anyhow, ensure};
use dagsel_matcher_gen::diagnostics::Sources;
use dagsel_matcher_gen::{Record, records};

use self::signature::signature;

pub const PAGE: &str = "docs/operations.md";
const SOURCE: &str = "prelude/operations.td";

const INTRODUCTION: &str = include_str!("introduction.md");
const TABLE_HEAD: &str = "| operation | types | meaning |\n|---|---|---|\n";

pub fn page() -> Result<String> {
    let mut sources = Sources::default();
    let root = sources.add("<operations>", r#"include "dagsel.td""#);
    let records = records(&mut sources, root, &Default::default())
        .map_err(|errors| anyhow!(errors[0].render(&sources)))?;
    let file = (sources.files())
        .find(|&it| sources.name(it).ends_with(SOURCE))
        .context(SOURCE)?;
    let operations =
        (records.derived_from("SDPatternOperator")).filter(|it| it.span().file == file);

    let mut page = INTRODUCTION.to_owned();
    for (paragraph, range) in paragraphs(sources.text(file)) {
        let lines = paragraph.lines().filter_map(|it| it.strip_prefix("// "));
        let comment = lines.collect::<Vec<_>>().join(" ");
        if let Some(banner) = paragraph.strip_prefix("//===- ") {
            let title = banner.split(" -").next().unwrap_or(banner);
            let remark = format!("{comment}\n\n");
            write!(page, "\n## {title}\n\n{}{TABLE_HEAD}", remark.trim_start())?;
        }
        let is_here = |it: &Record| range.contains(&it.span().range().start);
        let here: Vec<_> = operations.clone().filter(is_here).collect();
        if let Some(first) = here.first() {
            ensure!(
                !comment.is_empty(),
                "`{}` in {SOURCE} needs a comment that says what it means",
                first.name()
            );
            writeln!(page, "{}", row(&here, &comment)?)?;
        }
    }
    Ok(page)
}

fn paragraphs(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    text.split_inclusive("\n\n").scan(0, |end, paragraph| {
        *end += paragraph.len();
        Some((paragraph, *end - paragraph.len()..*end))
    })
}

fn row(operations: &[Record], meaning: &str) -> Result<String> {
    let names: Vec<_> = operations.iter().copied().map(name).collect();
    let types = operations.iter().map(|&it| signature(it).context(name(it)));
    let mut types: Vec<_> = types.collect::<Result<_>>()?;
    types.dedup();
    let (names, types) = (names.join(" "), types.join("; "));
    Ok(format!("| {names} | {types} | {meaning} |"))
}

fn name(operation: Record) -> String {
    let properties = operation.field("Properties").and_then(|it| it.as_list());
    let mut properties = properties.into_iter().flatten();
    let is_commutative = properties.any(|it| it.to_string() == "SDNPCommutative");
    let mark = if is_commutative { "†" } else { "" };
    format!("`{}`{mark}", operation.name())
}
