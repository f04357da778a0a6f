//! Which loads are forwarded or merged, and that the rest still read the right bytes.

mod common;

use std::fmt::Write;

use common::{all_passes, prepare, target};
use dagsel_passes::Pass;
use dagsel_runtime::description::Description;
use dagsel_runtime::ir::{Function, Module, Op};
use dagsel_runtime::text;
use dagsel_verify::simulate::{self, Argument, Launch};

/// Stores are forwarded only after inlining, so the kernel has a call.
fn kernel(body: &str) -> Module {
    let source = format!(
        "function @nothing() {{\nret\n}}
         kernel @k(%p: i32 pointer global, %out: i32 pointer global, %n: i32) {{
         entry:
           call @nothing
           %p4 = add i32 %p, 4
           %q = add i32 %p, %n
           {body}
           ret
         }}"
    );
    text::parse(&source, &[]).expect(&source)
}

fn after(module: &Module, description: &Description) -> Function {
    prepare(module, &module.functions[1], description).unwrap()
}

fn load_types(function: &Function) -> Vec<String> {
    let loads = function.node_list().iter().filter(|it| it.op == Op::LOAD);
    loads.map(|it| it.ty.to_string()).collect()
}

#[test]
fn a_store_reaches_a_load_unless_something_may_write_there() {
    let description = target(&[Pass::Inline, Pass::Simplify]);
    let is_forwarded = |between: &str| {
        let body = format!(
            "store %n, %p [global]\n{between}\n%x = load i32 %p [global]\nstore %x, %out [global]"
        );
        load_types(&after(&kernel(&body), &description)).is_empty()
    };
    for between in [
        "",
        "store i32 1, %p4 [global]",
        "store i32 1, %q [local]",
        "%c = setult i1 %n, 9\nbrcond %c, then, end\nthen:\nstore %n, %p4 [global]\nbr end\nend:",
    ] {
        assert!(is_forwarded(between), "{between}");
    }
    for between in [
        "store i32 1, %q [global]",
        "%p3 = add i32 %p, 3\nstore i8 1, %p3 [global]",
        "store i32 1, %p4 [global, volatile]",
        "barrier",
        "%c = setult i1 %n, 9\nbrcond %c, then, end\nthen:\nstore i32 1, %p [global]\nbr end\nend:",
    ] {
        assert!(!is_forwarded(between), "{between}");
    }
}

#[test]
fn a_load_in_a_loop_sees_the_store_of_the_last_iteration() {
    let module = kernel(
        "store %n, %p [global]
         br loop
         loop:
         %x = load i32 %p [global]
         %y = add i32 %x, 1
         store %y, %p [global]
         %c = setult i1 %y, 9
         brcond %c, loop, end
         end:",
    );
    let description = target(&[Pass::Inline, Pass::Simplify]);
    assert_eq!(load_types(&after(&module, &description)), ["i32"]);
}

#[test]
fn neighbouring_loads_merge_unless_a_write_is_between() {
    let description = target(&[Pass::Inline, Pass::SplitAccesses, Pass::MergeLoads]);
    let loads = |second: &str| {
        let body = format!(
            "%a = load i32 %p [global, align 8]\n{second}\n%x = add i32 %a, %b\nstore %x, %out [global]"
        );
        load_types(&after(&kernel(&body), &description)).join(" ")
    };
    assert_eq!(loads("%b = load i32 %p4 [global]"), "v2i32");
    for second in [
        "%b = load i32 %q [global]",
        "%b = load i32 %p4 [global, volatile]",
        "%b = load i32 %p4 [local]",
        "%p8 = add i32 %p, 8\n%b = load i32 %p8 [global]",
        "store %n, %q [global]\n%b = load i32 %p4 [global]",
    ] {
        assert_eq!(loads(second), "i32 i32", "{second}");
    }
}

/// Accesses of any size near `%p` and `%q`, some of them conditional. Each load is hashed.
fn random_accesses(random: &mut fastrand::Rng) -> String {
    let mut body = String::from("%hash0 = add i32 %n, 1\n");
    let mut loads = 0;
    for step in 0..random.usize(4..24) {
        let size = random.choice([1, 2, 4, 4, 4, 8]).unwrap();
        let (base, offset) = (random.choice(["p", "p", "q"]).unwrap(), random.u32(..24));
        let (ty, access) = (
            8 * size,
            format!("%at{step} [global, align {}]", size.min(4)),
        );
        let at = offset - offset % size.min(4);
        writeln!(body, "%at{step} = add i32 %{base}, {at}").unwrap();
        let store = format!("store i{ty} {}, {access}", random.u64(..) >> (64 - ty));
        body += &match random.u32(..6) {
            0 => format!("{store}\n"),
            1 => format!(
                "%if{step} = setlt i1 %hash{loads}, 0
                 brcond %if{step}, then{step}, end{step}
                 then{step}:\n{store}\nbr end{step}\nend{step}:\n"
            ),
            _ => {
                loads += 1;
                format!(
                    "%x{step} = load i{ty} {access}
                     %wide{step} = zext i128 %x{step}
                     %folded{step} = srl i128 %wide{step}, {}
                     %word{step} = trunc i32 %folded{step}
                     %scaled{step} = mul i32 %hash{}, 1000003
                     %hash{loads} = xor i32 %scaled{step}, %word{step}\n",
                    random.u32(..=ty.saturating_sub(32)),
                    loads - 1
                )
            }
        };
    }
    body + &format!("store %hash{loads}, %out [global]")
}

#[test]
fn overlapping_accesses_keep_their_meaning() {
    let description = target(&[all_passes(), vec![Pass::MergeLoads]].concat());
    for seed in 0..1500 {
        let mut random = fastrand::Rng::with_seed(seed);
        let body = random_accesses(&mut random);
        let module = kernel(&body);
        let launch = Launch::new(vec![
            Argument::words(&[(); 12].map(|()| random.u32(..))),
            Argument::words(&[0]),
            format!("u32:{}", 4 * random.u32(..4)).parse().unwrap(),
        ]);
        let [before, after] = [&module.functions[1], &after(&module, &description)].map(|it| {
            let outcome = simulate::run(&module, it, &launch).expect(&body);
            Vec::from_iter(outcome.buffers.into_iter().flatten().map(|it| it.bytes))
        });
        assert_eq!(before, after, "seed {seed}:\n{body}");
    }
}
