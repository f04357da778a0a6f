//! Maps value names to lines of the input. A node keeps its line through every pass and rule, but
//! not its name.

use std::collections::BTreeSet;

use dagsel_diagnostics::{Diagnostic, nearest};
use dagsel_runtime::ir::{Function, Module, Op, OpClass};

use crate::Result;

/// The lines that `--value` and `--line` ask for, or `None` for all lines.
pub fn wanted(text: &[&str], values: &[String], lines: &[u32]) -> Result<Option<BTreeSet<u32>>> {
    let mut wanted = BTreeSet::from_iter(lines.iter().copied());
    if let Some(line) = lines
        .iter()
        .find(|it| !(1..=text.len()).contains(&(**it as usize)))
    {
        return Err(format!("the input has no line {line}").into());
    }
    let definitions = || {
        (1..)
            .zip(text)
            .filter_map(|(number, line)| Some((number, defined(line)?)))
    };
    for value in values {
        let name = value.strip_prefix('%').unwrap_or(value).trim_matches('"');
        let found: Vec<u32> = definitions()
            .filter(|it| it.1 == name)
            .map(|it| it.0)
            .collect();
        if found.is_empty() {
            let error = Diagnostic::error(format!("no line defines `%{name}`"));
            return Err(match nearest(name, definitions().map(|it| it.1)) {
                Some(meant) => error.help(format!("did you mean `%{meant}`?")).into(),
                None => error.into(),
            });
        }
        wanted.extend(found);
    }
    Ok(Some(wanted).filter(|it| !it.is_empty()))
}

/// The name that `%name = ...` defines.
fn defined(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix('%')?;
    let (name, _) = match rest.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"')?,
        None => rest.split_once('=')?,
    };
    Some(name.trim_end())
}

/// Those of `wanted` that have an operation in `function` or in what it calls.
pub fn within(module: &Module, function: &Function, wanted: &BTreeSet<u32>) -> BTreeSet<u32> {
    let (mut pending, mut called, mut lines) = (vec![function], BTreeSet::new(), BTreeSet::new());
    while let Some(function) = pending.pop() {
        for node in function.nodes().map(|id| &function[id]) {
            lines.extend(wanted.get(&node.line));
            if node.op == Op::CALL && called.insert(node.payload) {
                pending.extend(module.function(&module.symbols[node.payload as usize]));
            }
        }
    }
    lines
}

/// The other lines that use a value of `line`.
pub fn users(module: &Module, line: u32) -> BTreeSet<u32> {
    let mut users = BTreeSet::new();
    for function in &module.functions {
        for user in function.nodes().filter(|it| function[*it].line != line) {
            let mut operands = function.operands(user).iter().map(|it| &function[*it]);
            if operands.any(|it| it.line == line && it.op.class() != OpClass::Leaf) {
                users.insert(function[user].line);
            }
        }
    }
    users
}
