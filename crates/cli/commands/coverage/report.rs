//! How often each rule fired, in each of the formats.

use std::collections::BTreeMap;

use dagsel_runtime::description::RuleId;
use dagsel_verify::coverage::Agreement;
use serde_json::json;

use super::column::Column;
use super::examples::Example;
use crate::rulebook::Rulebook;

pub struct Report<'a> {
    pub book: &'a Rulebook,
    pub rules: &'a [RuleId],
    pub columns: &'a [Column],
    /// In the order of their rules.
    pub witnesses: &'a [Example],
}

impl Report<'_> {
    /// `fired/applicable` for each file and processor.
    pub fn by_file(&self) -> String {
        let has_any = self.columns.len() > 1;
        let row = |label: &str, rules: &[RuleId]| {
            let each = self
                .columns
                .iter()
                .map(|it| share(rules.iter().map(|rule| it.of(*rule))));
            let most = |rule: &RuleId| self.columns.iter().filter_map(|it| it.of(*rule)).max();
            let any = has_any.then(|| share(rules.iter().map(most)));
            (each.chain(any).collect(), label.to_owned())
        };
        let heading = self.names().chain(has_any.then(|| "any".to_owned()));
        let mut rows = vec![(heading.collect(), "rules of".to_owned())];
        rows.extend(self.files().iter().map(|(file, rules)| row(file, rules)));
        rows.push(row("all files", self.rules));
        aligned(&rows) + &self.simulation()
    }

    pub fn by_rule(&self) -> String {
        let row = |&rule: &RuleId| {
            let counts = self.columns.iter().map(|it| it.of(rule));
            let cells = counts.map(|count| count.map_or("-".to_owned(), |it| it.to_string()));
            (
                cells.collect(),
                format!("{}  {}", self.book.citation(rule), self.book.name(rule)),
            )
        };
        let mut rows = vec![(self.names().collect(), "rule".to_owned())];
        rows.extend(self.files().values().flatten().map(row));
        aligned(&rows)
    }

    pub fn json(&self) -> String {
        let rule = |&rule: &RuleId| {
            let entry = self.book.entry(rule);
            let counts = self
                .columns
                .iter()
                .filter_map(|it| Some((&it.name, it.of(rule)?)));
            let example = self.witnesses.binary_search_by_key(&rule, |it| it.rule);
            let (example, reason) = match example.map(|it| &self.witnesses[it].witness.agreement) {
                Err(_) => (None, None),
                Ok(Agreement::Agrees) => (Some("agrees"), None),
                Ok(Agreement::Differs(difference)) => (Some("differs"), Some(difference)),
                Ok(Agreement::NotRun(it)) if it.is_unmodelled => {
                    (Some("unmodelled"), Some(&it.reason))
                }
                Ok(Agreement::NotRun(it)) => (Some("undefined"), Some(&it.reason)),
            };
            json!({
                "kind": entry.class(),
                "name": self.book.name(rule),
                "file": entry.place.file,
                "line": entry.place.line,
                "via": entry.instantiation.as_ref().map(ToString::to_string),
                "counts": BTreeMap::from_iter(counts),
                "example": example,
                "reason": reason,
            })
        };
        format!(
            "{}\n",
            json!({ "rules": Vec::from_iter(self.rules.iter().map(rule)) })
        )
    }

    /// An LCOV tracefile, with one test for each processor. The rules of one source line, as in a
    /// multiclass, are its branches.
    pub fn lcov(&self) -> String {
        let mut out = Vec::new();
        for column in self.columns {
            for (file, rules) in self.files() {
                let counted = rules.iter().filter_map(|&rule| {
                    Some((self.book.entry(rule).place.line, rule, column.of(rule)?))
                });
                let counted: Vec<_> = counted.collect();
                if counted.is_empty() {
                    continue;
                }
                let test = column
                    .name
                    .replace(|it: char| !it.is_ascii_alphanumeric(), "_");
                out.extend([format!("TN:{test}"), format!("SF:{file}")]);
                let mut lines = BTreeMap::<u32, u64>::new();
                for (line, rule, count) in &counted {
                    *lines.entry(*line).or_default() += count;
                    out.push(format!("BRDA:{line},0,{},{count}", rule.0));
                }
                out.push(format!("BRF:{}", counted.len()));
                out.push(format!(
                    "BRH:{}",
                    counted.iter().filter(|it| it.2 > 0).count()
                ));
                out.extend(
                    lines
                        .iter()
                        .map(|(line, count)| format!("DA:{line},{count}")),
                );
                out.push(format!("LF:{}", lines.len()));
                out.push(format!(
                    "LH:{}",
                    lines.values().filter(|it| **it > 0).count()
                ));
                out.push("end_of_record".to_owned());
            }
        }
        out.into_iter().map(|line| line + "\n").collect()
    }

    fn names(&self) -> impl Iterator<Item = String> {
        self.columns.iter().map(|it| it.name.clone())
    }

    /// The rules of each file, by line.
    fn files(&self) -> BTreeMap<&str, Vec<RuleId>> {
        let mut files = BTreeMap::<_, Vec<_>>::new();
        for &rule in self.rules {
            files
                .entry(&*self.book.entry(rule).place.file)
                .or_default()
                .push(rule);
        }
        for rules in files.values_mut() {
            rules.sort_by_key(|rule| self.book.entry(*rule).place.line);
        }
        files
    }

    fn simulation(&self) -> String {
        if self.witnesses.is_empty() {
            return String::new();
        }
        let count = |is_it: fn(&Agreement) -> bool| {
            let examples = self.witnesses.iter();
            examples.filter(|it| is_it(&it.witness.agreement)).count()
        };
        format!(
            "\nexamples in the simulator: {} agree, {} differ, {} cannot be run\n",
            count(|it| matches!(it, Agreement::Agrees)),
            count(|it| matches!(it, Agreement::Differs(_))),
            count(|it| matches!(it, Agreement::NotRun(_))),
        )
    }
}

fn share(counts: impl Iterator<Item = Option<u64>>) -> String {
    let counts: Vec<_> = counts.flatten().collect();
    match counts.len() {
        0 => "-".to_owned(),
        all => format!("{}/{all}", counts.iter().filter(|it| **it > 0).count()),
    }
}

/// Formats a table. Each row has right-aligned cells, followed by a label.
fn aligned(rows: &[(Vec<String>, String)]) -> String {
    let width = |column: usize| rows.iter().map(|it| it.0[column].chars().count()).max();
    let widths: Vec<_> = (0..rows[0].0.len()).filter_map(width).collect();
    let line = |(cells, label): &(Vec<String>, String)| {
        let cells = cells
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{cell:>width$}  "));
        format!("{}{label}\n", cells.collect::<String>())
    };
    rows.iter().map(line).collect()
}
