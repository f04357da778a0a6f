//! Counts the instructions that a program executes within given functions. Unlike a time, the
//! count repeats, whatever else the machine is doing.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use glob::Pattern;

use crate::tool::Tool;

/// A profile in callgrind's text format, written without compression.
pub struct Profile(String);

impl Profile {
    pub fn record(command: Tool) -> Result<Self> {
        let file = tempfile::NamedTempFile::new()?;
        let valgrind = Tool::new("valgrind")
            .args(["--tool=callgrind", "--quiet"])
            .args(["--compress-strings=no", "--compress-pos=no"])
            .arg(format!("--callgrind-out-file={}", file.path().display()));
        let profiled = command.under(valgrind);
        profiled.time_limit(Duration::from_secs(1800)).run()?;
        Ok(Self(fs::read_to_string(file)?))
    }

    /// The cost of the whole process, all threads and the dynamic loader included.
    pub fn total(&self) -> Result<u64> {
        let total = self.0.lines().find_map(|it| it.strip_prefix("totals: "));
        Ok(total.context("the profile has no total")?.trim().parse()?)
    }

    /// The cost of all calls to the functions that match a glob, what they call included.
    pub fn inclusive(&self, functions: &str) -> Result<u64> {
        let pattern = Pattern::new(functions)?;
        // A function that is entered again while it runs is named `NAME'2`. Its cost is
        // already part of the outer call's.
        let matches = |name: &str| !name.ends_with("'2") && pattern.matches(name);
        let (mut caller, mut callee, mut total) = ("", "", 0);
        let mut lines = self.0.lines();
        while let Some(line) = lines.next() {
            match line.split_once('=') {
                Some(("fn", name)) => caller = name,
                Some(("cfn", name)) => callee = name,
                Some(("calls", _)) if matches(callee) && !pattern.matches(caller) => {
                    let cost = lines.next().and_then(|line| line.split(' ').nth(1));
                    total += cost.unwrap_or_default().parse::<u64>()?;
                }
                _ => {}
            }
        }
        ensure!(
            total > 0,
            "the profile has no call to `{functions}`; was it inlined?"
        );
        Ok(total)
    }
}

/// The cost of a whole process. Cachegrind keeps no call graph, and so is several times faster.
pub fn count(command: Tool) -> Result<u64> {
    let file = tempfile::NamedTempFile::new()?;
    let valgrind = Tool::new("valgrind")
        .args(["--tool=cachegrind", "--cache-sim=no", "--quiet"])
        .arg(format!("--cachegrind-out-file={}", file.path().display()));
    command
        .under(valgrind)
        .time_limit(Duration::from_secs(1800))
        .run()?;
    let profile = fs::read_to_string(file)?;
    let total = profile.lines().find_map(|it| it.strip_prefix("summary: "));
    Ok(total
        .context("the profile has no summary")?
        .trim()
        .parse()?)
}

#[cfg(test)]
mod tests {
    use super::Profile;

    #[test]
    fn nested_calls_count_once() {
        let calls = [
            ("main", "a::run(int)", 100),
            ("a::run(int)", "b::run()", 60),
            ("b::run()", "helper", 30),
            ("helper", "a::run(int)'2", 10),
            ("main", "b::run()", 7),
        ];
        let text = calls
            .map(|(from, to, cost)| format!("fn={from}\n1 2\ncfn={to}\ncalls=1 0\n3 {cost}\n"));
        let profile = Profile(text.concat());
        assert_eq!(profile.inclusive("*::run(*").unwrap(), 107);
        assert_eq!(profile.inclusive("b::*").unwrap(), 67);
        assert!(profile.inclusive("absent").is_err());
    }
}
