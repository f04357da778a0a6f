//! The frame of a MIR file: YAML documents, one of LLVM IR and then one for each function.
//!
//! `llc` writes each key of a document at the start of a line, and that is all the YAML read here.

use dagsel_runtime::ir::StackSlot;

/// What is wrong, and on which line.
pub type Fault = (u32, String);

/// A line and its number.
pub type Line<'a> = (u32, &'a str);

fn is_boundary(line: &str) -> bool {
    line.starts_with("---") || line.starts_with("...")
}

/// The LLVM IR at the head of a MIR file, at the lines and columns that it has there.
pub fn embedded_ir(text: &str) -> String {
    let mut lines = text.lines();
    let mut ir = String::new();
    for line in lines.by_ref() {
        ir.push('\n');
        if line.starts_with("---") && line.trim_end().ends_with('|') {
            break;
        }
    }
    ir.extend((lines.take_while(|line| !is_boundary(line))).flat_map(|line| [line, "\n"]));
    ir
}

/// The document of one function, from its name on.
pub struct Document<'a>(Vec<Line<'a>>);

pub fn find<'a>(text: &'a str, name: &str) -> Option<Document<'a>> {
    let is_named = |line: &str| {
        let value = line.strip_prefix("name:");
        value.is_some_and(|value| unquoted(value.trim()) == name)
    };
    let lines = (1..).zip(text.lines());
    let lines = lines.skip_while(|(_, line)| !is_named(line));
    let lines: Vec<_> = lines.take_while(|(_, line)| !is_boundary(line)).collect();
    (!lines.is_empty()).then_some(Document(lines))
}

fn unquoted(scalar: &str) -> String {
    match scalar
        .strip_prefix('\'')
        .and_then(|it| it.strip_suffix('\''))
    {
        Some(quoted) => quoted.replace("''", "'"),
        None => serde_json::from_str(scalar).unwrap_or_else(|_| scalar.to_owned()),
    }
}

impl<'a> Document<'a> {
    /// The indented lines under a key.
    pub fn section(&self, key: &str) -> &[Line<'a>] {
        let has_key = |(_, line): &Line| line.split_once(':').is_some_and(|(it, _)| it == key);
        let start = self.0.iter().position(has_key);
        let rest = start.map_or(&[][..], |start| &self.0[start + 1..]);
        let is_key = |(_, line): &Line| line.starts_with(char::is_alphabetic);
        &rest[..rest.iter().position(is_key).unwrap_or(rest.len())]
    }

    pub fn stack(&self) -> Result<Vec<StackSlot>, Fault> {
        let mut objects = Vec::new();
        for (number, line) in self.section("stack") {
            if line.trim_start().starts_with('-') {
                objects.push(StackSlot { size: 0, align: 1 });
            }
            let entries = line.split([',', '{', '}']);
            for (key, value) in entries.filter_map(|entry| entry.split_once(':')) {
                let field = match (key.trim(), objects.last_mut()) {
                    ("size", Some(object)) => &mut object.size,
                    ("alignment", Some(object)) => &mut object.align,
                    _ => continue,
                };
                let value = value.trim();
                let bad = |_| (*number, format!("`{value}` is not a number of bytes"));
                *field = value.parse().map_err(bad)?;
            }
        }
        Ok(objects)
    }
}
