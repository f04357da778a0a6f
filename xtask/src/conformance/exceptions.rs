//! A list of the checks that are known to fail.
//!
//! A line is `NAME: CAUSE`, where `*` in the name stands for any text. `#` starts a comment line.

use anyhow::{Context, Result};
use glob::Pattern;

pub struct Exception {
    pub name: String,
    pub cause: String,
    pattern: Pattern,
}

impl Exception {
    pub fn covers(&self, check: &str) -> bool {
        self.pattern.matches(check)
    }
}

pub fn parse(list: &str) -> Result<Vec<Exception>> {
    let lines = (1..).zip(list.trim_start_matches('\u{feff}').lines().map(str::trim));
    lines
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
        .map(|(number, line)| parse_line(line).with_context(|| format!("line {number}")))
        .collect()
}

fn parse_line(line: &str) -> Result<Exception> {
    let (name, cause) = line.split_once(": ").context("expected `NAME: CAUSE`")?;
    let literals: Vec<_> = name.split('*').map(Pattern::escape).collect();
    Ok(Exception {
        name: name.to_owned(),
        cause: cause.to_owned(),
        pattern: Pattern::new(&literals.join("*"))?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_star_is_special() {
        let list = parse("\u{feff}# why\r\n\r\n*/a[0]?: cause: more\r\nb.td:3: cause").unwrap();
        assert!(list[0].covers("x/y/a[0]?"));
        assert!(!list[0].covers("x/a0z"));
        assert!(list[1].covers("b.td:3"));
        assert!(!list[1].covers("b.td:30"));
    }

    #[test]
    fn a_cause_is_required() {
        for list in ["a: b\nname", "a: b\nname: "] {
            let error = parse(list).err().unwrap();
            assert_eq!(format!("{error:#}"), "line 2: expected `NAME: CAUSE`");
        }
    }
}
