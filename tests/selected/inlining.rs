//! Which calls stay, on the targets that have calls or subroutines.

use std::fmt::Write;

use serde_json::json;

use crate::command::{json, text};

const PROCESSORS: [&str; 3] = ["gfx1101", "sm_90", "dg2"];

/// `@f` mixes its argument `rounds` times after `prologue`, and `@k` calls it `calls` times.
#[derive(Clone, Copy)]
struct Program<'a> {
    attribute: &'a str,
    prologue: &'a str,
    rounds: u32,
    calls: u32,
}

const SMALL: Program = Program {
    attribute: "",
    prologue: "",
    rounds: 2,
    calls: 3,
};
const LARGE: Program = Program {
    rounds: 100,
    ..SMALL
};

impl Program<'_> {
    fn text(self) -> String {
        let mut text = format!(
            "@cell = internal addrspace(3) global i32 undef
             define internal i32 @f(i32 %x0) {} {{\n{}\n",
            self.attribute, self.prologue
        );
        for n in 0..self.rounds {
            writeln!(text, "%y{n} = mul i32 %x{n}, %x{n}").unwrap();
            writeln!(text, "%x{} = xor i32 %y{n}, {}", n + 1, 77 * n + 1).unwrap();
        }
        writeln!(text, "ret i32 %x{}\n}}", self.rounds).unwrap();
        text += "define spir_kernel void @k(ptr addrspace(1) %out, i32 %x0) {\n";
        for n in 0..self.calls {
            writeln!(text, "%x{} = call i32 @f(i32 %x{n})", n + 1).unwrap();
        }
        text + &format!(
            "store i32 %x{}, ptr addrspace(1) %out\nret void\n}}",
            self.calls
        )
    }

    /// Whether the listing has `@f`, after a check of what the kernel computes.
    fn keeps(self, cpu: &str, options: &[&str]) -> bool {
        let mix = |x: u32, n: u32| x.wrapping_mul(x) ^ (77 * n + 1);
        let wanted = (0..self.calls).fold(5, |x, _| (0..self.rounds).fold(x, mix));
        let file = tempfile::Builder::new().suffix(".ll").tempfile().unwrap();
        let path = file.path().to_str().unwrap();
        std::fs::write(path, self.text()).unwrap();
        let batch = json!([{"kernel": "k", "args": ["u32[]:0", "u32:5"]}]).to_string();
        let replies = json(&["run", path, "--cpu", cpu, "--batch=-"], &batch);
        assert_eq!(replies[0]["args"][0], json!([wanted]), "{cpu}: {replies}");
        text(&[&["select", path, "--cpu", cpu], options].concat(), "").contains("@f:")
    }

    fn with(self, attribute: &'static str) -> Self {
        Program { attribute, ..self }
    }
}

#[test]
fn a_call_stays_if_copies_would_be_larger() {
    let once = Program { calls: 1, ..LARGE };
    for cpu in PROCESSORS {
        let kept = [SMALL, LARGE, once].map(|it| it.keeps(cpu, &[]));
        assert_eq!(kept, [false, true, false], "{cpu}");
    }
}

#[test]
fn attributes_overrule_the_cost() {
    let programs = [
        SMALL.with("noinline"),
        SMALL.with("noinline optnone"),
        LARGE.with("alwaysinline"),
    ];
    for cpu in PROCESSORS {
        let kept = programs.map(|it| it.keeps(cpu, &[]));
        assert_eq!(kept, [true, false, false], "{cpu}");
    }
}

#[test]
fn a_processor_without_calls_inlines_all() {
    for cpu in ["cypress", "hsw"] {
        assert!(!LARGE.with("noinline").keeps(cpu, &[]), "{cpu}");
    }
}

#[test]
fn a_callee_with_a_variable_that_the_kernel_places_is_inlined() {
    let program = Program {
        prologue: "store volatile i32 %x0, ptr addrspace(3) @cell",
        ..SMALL.with("noinline")
    };
    assert_eq!(
        PROCESSORS.map(|cpu| program.keeps(cpu, &[])),
        [false, true, false]
    );
}

#[test]
fn a_named_function_brings_the_callees_that_stay() {
    for cpu in PROCESSORS {
        let kept = [SMALL, LARGE].map(|it| it.keeps(cpu, &["--function=k"]));
        assert_eq!(kept, [false, true], "{cpu}");
    }
}
