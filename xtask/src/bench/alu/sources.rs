//! The OpenCL sources of the `alu` benchmark, each with a baseline.
//!
//! A kernel's baseline has the same loads and stores, and only adds up what it loads.

use std::fs;

use anyhow::{Context, Result};

use crate::suite::Harness;
use crate::{piglit, workspace};

/// Pins the width of the kernels after it.
const AT_SIMD16: &str = "#define kernel kernel __attribute__((intel_reqd_sub_group_size(16)))\n";

/// The baseline of the kernels in `fusions.cl` that its macro does not make.
const TWO_LOADS: &str = "k_base_add";

pub struct Source {
    pub group: &'static str,
    pub name: String,
    pub text: String,
    /// Many sources have the same one.
    pub baseline: String,
    /// The name of each kernel, and that of its baseline.
    pub kernels: Vec<(String, String)>,
}

pub fn all(harness: &Harness) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    if harness.wants("fusions") {
        let path = workspace::root().join("examples/fusions.cl");
        sources.push(fusions(fs::read_to_string(path)?));
    }
    for program in piglit::programs(|name| name.starts_with("builtin-") && harness.wants(name))? {
        if program
            .source
            .parent()
            .is_some_and(|it| it.ends_with("builtin/int"))
        {
            let source = built_in(&program.name, &fs::read_to_string(&program.source)?);
            sources.push(source.with_context(|| format!("cannot read {}", program.name))?);
        }
    }
    Ok(sources)
}

/// Most kernels are a line `K(NAME, OUT, IN, EXPRESSION)` over `a`, `b` and `c`.
fn fusions(text: String) -> Source {
    let (mut baseline, mut kernels) = (String::new(), Vec::new());
    for line in text.lines() {
        let fields = line
            .strip_prefix("K(")
            .map(|it| it.splitn(4, ',').collect::<Vec<_>>());
        if let Some([name, to, from, expression]) = fields.as_deref() {
            let words = Vec::from_iter(expression.split(|it: char| !it.is_alphanumeric()));
            let used = Vec::from_iter(["a", "b", "c"].into_iter().filter(|it| words.contains(it)));
            baseline += &format!("K({name},{to},{from}, {})\n", used.join(" + "));
            kernels.push((name.to_string(), name.to_string()));
        } else if kernels.is_empty() {
            baseline += &format!("{line}\n");
        } else if let Some((name, _)) = line.strip_prefix("void ").and_then(|it| it.split_once('('))
        {
            kernels.push((name.into(), TWO_LOADS.into()));
        }
    }
    Source {
        group: "fusions.cl",
        name: "fusions".into(),
        text,
        baseline,
        kernels,
    }
}

/// Each kernel is a heading, and a line that stores one call of the function.
fn built_in(name: &str, file: &str) -> Option<Source> {
    let function = name.split('-').nth(2)?;
    let (_, code) = file.split_once("!*/")?;
    let (mut baseline, mut kernels) = (AT_SIMD16.to_owned(), Vec::new());
    let mut lines = code.lines();
    while let Some(heading) = lines.find_map(|it| it.strip_prefix("kernel void ")) {
        let (kernel, parameters) = heading.split_once('(')?;
        let result = parameters.strip_prefix("global ")?.split('*').next()?;
        let (before, call) = lines.next()?.split_once(&format!("{function}("))?;
        let (arguments, after) = split_arguments(call)?;
        let terms = arguments.iter().map(|argument| {
            let lanes = argument
                .strip_prefix("vload")
                .and_then(|it| it.split('(').next());
            format!("convert_{result}{}({argument})", lanes.unwrap_or_default())
        });
        let (twin, sum) = (
            format!("baseline{}", kernels.len()),
            Vec::from_iter(terms).join(" + "),
        );
        baseline += &format!("kernel void {twin}({parameters}\n{before}({sum}){after}\n}}\n");
        kernels.push((kernel.to_owned(), twin));
    }
    Some(Source {
        group: "integer built-ins",
        name: name.into(),
        text: format!("{AT_SIMD16}{code}"),
        baseline,
        kernels,
    })
}

/// The arguments of a call whose `(` has been read, and what follows its `)`.
fn split_arguments(text: &str) -> Option<(Vec<&str>, &str)> {
    let (mut arguments, mut start, mut depth) = (Vec::new(), 0, 0);
    for (index, character) in text.char_indices() {
        match (character, depth) {
            (',' | ')', 0) => {
                arguments.push(text[start..index].trim());
                start = index + 1;
                if character == ')' {
                    return Some((arguments, &text[start..]));
                }
            }
            ('(', _) => depth += 1,
            (')', _) => depth -= 1,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_baseline_keeps_the_loads_and_the_store() {
        let file = "!*/\nkernel void f(global uint* out, global int* a, global int* b){\n\
                    vstore2(abs_diff(vload2(id(0), a), b[id(0)]), id(0), out);\n}\n";
        let source = built_in("builtin-int-abs_diff-1.0", file).unwrap();
        assert_eq!(source.kernels, [("f".into(), "baseline0".into())]);
        let sum =
            "vstore2((convert_uint2(vload2(id(0), a)) + convert_uint(b[id(0)])), id(0), out);";
        assert_eq!(source.baseline.lines().nth(2), Some(sum));

        let source = fusions("#define K\nK(k, int, int, abs(a) * c)\nvoid other(\n".into());
        assert_eq!(source.baseline, "#define K\nK(k, int, int, a + c)\n");
        assert_eq!(source.kernels[1], ("other".into(), TWO_LOADS.into()));
    }
}
