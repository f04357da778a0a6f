//! The `builtins` suite: a kernel for each overload that clang's header declares for OpenCL 1.2.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Result, ensure};

use super::{Check, Report};
use crate::corpus::Source;
use crate::failure::attempt;
use crate::files::write_whole;
use crate::igc::Platform;
use crate::suite::Harness;
use crate::tool::Tool;
use crate::{parallel, workspace};

/// A seed runs one in this many functions.
const ONE_IN: u32 = 16;
const PROCESSORS: [&str; 3] = ["skl", "tgllp", "dg2"];
/// A header that declares fewer has been misread.
const LEAST_FUNCTIONS: usize = 200;

#[derive(Debug, PartialEq)]
struct Overload {
    name: String,
    result: String,
    parameters: Vec<String>,
}

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    let mut functions = BTreeMap::<_, Vec<_>>::new();
    for overload in declarations()?.lines().filter_map(Overload::parse) {
        functions
            .entry(overload.family())
            .or_default()
            .push(overload);
    }
    ensure!(
        functions.len() >= LEAST_FUNCTIONS,
        "the header declares {} functions",
        functions.len()
    );
    functions.retain(|name, _| name != "printf" && harness.sample(ONE_IN).has(name));
    let checks = parallel::flat_map(&Vec::from_iter(functions), |(name, overloads)| {
        let check = |cpu| {
            Ok(Check {
                name: format!("{cpu}/{name}"),
                verdict: attempt(select(harness, name, overloads, Platform::named(cpu)))?,
            })
        };
        PROCESSORS.into_iter().map(check).collect()
    })?;
    Ok(vec![Report::new("builtins", checks).sampled(ONE_IN)])
}

fn declarations() -> Result<String> {
    Tool::new("clang-22")
        .args([
            "-x",
            "cl",
            "-cl-std=CL1.2",
            "-target",
            "nvptx64--nvidiacl",
            "-cl-no-stdinc",
        ])
        .args([
            "-include",
            "opencl-c.h",
            "-fsyntax-only",
            "-Xclang",
            "-ast-dump",
            "-",
        ])
        .text()
}

fn select(harness: &Harness, name: &str, overloads: &[Overload], platform: Platform) -> Result<()> {
    let has_double = platform.has_double;
    let usable = overloads.iter().filter(|it| has_double || !it.has_double());
    let text = String::from_iter(usable.enumerate().map(|(number, it)| it.kernel(number)));
    let name = format!("builtins/{name}{}", if has_double { "" } else { "-single" });
    let path = workspace::scratch().join(format!("{name}.cl"));
    write_whole(&path, text.as_bytes())?;
    let source = Source {
        path: &path,
        options: &[],
        has_double,
    };
    let ir = harness.corpus.by_recipe(&name, source, &text)?;
    harness.dagsel.visa(&ir.path, platform.cpu).run().map(drop)
}

impl Overload {
    /// Reads a line such as `|-FunctionDecl 0x1 <a.h:1:1, col:9> col:7 sin 'float (__private float)'`.
    fn parse(line: &str) -> Option<Overload> {
        let (head, signature) = line
            .get(2..)?
            .strip_prefix("FunctionDecl ")?
            .split_once(" '")?;
        let (result, parameters) = signature.split_once('(')?;
        let parameters = parameters
            .split_once(')')?
            .0
            .split(", ")
            .filter(|it| *it != "void");
        let own_space = |it: &str| match it.contains('*') {
            true => it.trim_end_matches("__private").to_owned(),
            false => it.replace("__private ", ""),
        };
        Some(Overload {
            name: head.rsplit(' ').next()?.to_owned(),
            result: result.trim().to_owned(),
            parameters: parameters.map(own_space).collect(),
        })
    }

    /// The name without its width, its saturation and its rounding mode.
    fn family(&self) -> String {
        let has_suffixes = ["convert_", "vload", "vstore"]
            .iter()
            .any(|it| self.name.starts_with(it));
        let stem = ["_sat", "_rt"]
            .iter()
            .fold(self.name.as_str(), |name, suffix| {
                name.split_once(suffix).map_or(name, |it| it.0)
            });
        match has_suffixes {
            true => stem
                .trim_end_matches(|it: char| it.is_ascii_digit())
                .to_owned(),
            false => self.name.clone(),
        }
    }

    fn has_double(&self) -> bool {
        self.parameters
            .iter()
            .chain([&self.result])
            .any(|it| it.contains("double"))
    }

    /// Each operand comes from memory, and the result goes there.
    fn kernel(&self, number: usize) -> String {
        let mut text =
            format!("kernel void k{number}(global long16 *g, local long16 *l, constant long16 *c");
        let mut arguments = Vec::new();
        for (index, ty) in self.parameters.iter().enumerate() {
            arguments.push(match ty.split_once('*') {
                Some(("__private event_t ", _)) => "&event".to_owned(),
                Some((to, _)) if to.contains("__global") => format!("({ty})g"),
                Some((to, _)) if to.contains("__local") => format!("({ty})l"),
                Some((to, _)) if to.contains("__constant") => format!("({ty})c"),
                Some(_) => format!("({ty})own"),
                None if ty == "event_t" => "event".to_owned(),
                None if ty.contains("image") || ty == "sampler_t" => {
                    _ = write!(text, ", {ty} p{index}");
                    format!("p{index}")
                }
                None => format!("*(global {ty} *)(g + {index} + get_global_id(0))"),
            });
        }
        let destination = match self.result.as_str() {
            "void" | "event_t" => String::new(),
            ty => format!("*(global {ty} *)g = "),
        };
        let call = format!("{destination}{}({})", self.name, arguments.join(", "));
        match call.contains(")own") {
            true => format!("{text}) {{ long16 own[1] = {{*g}}; {call}; g[1] = *own; }}\n"),
            false => format!("{text}) {{ event_t event = 0; {call}; }}\n"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Overload;

    #[test]
    fn a_declaration_becomes_a_kernel() {
        let line = "|-FunctionDecl 0x1 <a.h:1:1, col:9> col:7 vstore_half4_rtz \
                    'void (__private float4, __private size_t, __local half *__private)'";
        let overload = Overload::parse(line).unwrap();
        assert_eq!(overload.family(), "vstore_half");
        let call = "vstore_half4_rtz(*(global float4 *)(g + 0 + get_global_id(0)), \
                    *(global size_t *)(g + 1 + get_global_id(0)), (__local half *)l);";
        assert!(overload.kernel(0).contains(call));
    }
}
