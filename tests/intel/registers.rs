//! Kernels with more live values than SIMD16 has registers for.

use std::fmt::Write;

use dagsel_verify::simulate::{Grid, Launch};

use crate::{COMPILERS, compile, parse, qwords, run};

/// So many dwords take all 128 registers at SIMD16.
const VALUES: i32 = 64;
const WORK_ITEMS: u32 = 20;

/// A kernel in which each work-item loads its dwords, runs `between`, and stores a hash of them.
#[derive(Clone, Copy, Default)]
struct Kernel<'a> {
    signature: &'a str,
    access: &'a str,
    between: &'a str,
}

impl Kernel<'_> {
    fn text(self) -> String {
        let Kernel {
            signature,
            access,
            between,
        } = self;
        let mut text = format!(
            "kernel @k(%data: i32 pointer global) {signature} {{
             entry:
               %id = local_id i32 0
               %offset = mul i32 %id, {}
               %own = add i32 %data, %offset
               %hash0 = add i32 %id, 1\n",
            4 * VALUES
        );
        for n in 0..VALUES {
            writeln!(text, "%place{n} = add i32 %own, {}", 4 * n).unwrap();
            writeln!(text, "%value{n} = load i32 %place{n} [global{access}]").unwrap();
        }
        writeln!(text, "{between}").unwrap();
        for n in 0..VALUES {
            writeln!(text, "%product{n} = mul i32 %hash{n}, 31").unwrap();
            writeln!(text, "%hash{} = xor i32 %product{n}, %value{n}", n + 1).unwrap();
        }
        text + &format!("store %hash{VALUES}, %own [global]\nret\n}}")
    }

    /// Checks the hashes on each processor, and that all but `pvc` run at `width`.
    fn runs_at(self, width: u32) {
        let module = parse("k.dag", self.text());
        let kernel = &module.functions[0];
        let dwords = Vec::from_iter((0..WORK_ITEMS as i32 * VALUES).map(|it| 77 * it + 5));
        let listed = Vec::from_iter(dwords.iter().map(i32::to_string)).join(",");
        let launch = Launch {
            grid: Grid::new(&[WORK_ITEMS], &[WORK_ITEMS], &[]).unwrap(),
            ..Launch::new(vec![format!("i32[]:{listed}").parse().unwrap()])
        };
        let mix = |hash: i32, value: &i32| hash.wrapping_mul(31) ^ value;
        let owned = (1..).zip(dwords.chunks(VALUES as usize));
        let wanted = Vec::from_iter(owned.map(|(start, own)| own.iter().fold(start, mix)));
        for compiler in COMPILERS.iter() {
            let name = &compiler.processor().name;
            let compiled = compile(compiler, &module, kernel).unwrap();
            let lanes = compiler.selected(&compiled).code.lanes.as_ref().unwrap();
            assert_eq!(
                lanes.width,
                if name == "pvc" { 16 } else { width },
                "{name}"
            );
            let stored = qwords(&run(compiler, &module, kernel, &launch).unwrap());
            let hashes = stored.chunks(VALUES as usize / 2).map(|own| own[0] as i32);
            assert_eq!(Vec::from_iter(hashes), wanted, "{name}");
        }
    }
}

const OVERWRITE_THE_LAST: &str = "store %id, %place63 [global]";

#[test]
fn loads_move_to_their_users() {
    Kernel::default().runs_at(16);
}

#[test]
fn values_that_outlive_a_store_halve_the_width() {
    let between = OVERWRITE_THE_LAST;
    Kernel {
        between,
        ..Kernel::default()
    }
    .runs_at(8);
}

#[test]
fn volatile_loads_stay_in_place() {
    let access = ", volatile";
    Kernel {
        access,
        ..Kernel::default()
    }
    .runs_at(8);
}

#[test]
fn values_that_outlive_a_loop_halve_the_width() {
    let between = "br loop
                   loop:
                   %n = phi i32 [entry: 0], [loop: %next]
                   %next = add i32 %n, 1
                   %more = setult i1 %n, %id
                   brcond %more, loop, end
                   end:";
    Kernel {
        between,
        ..Kernel::default()
    }
    .runs_at(8);
}

#[test]
fn a_required_width_stays() {
    let (signature, between) = ("simd 16", OVERWRITE_THE_LAST);
    Kernel {
        signature,
        between,
        ..Kernel::default()
    }
    .runs_at(16);
}

#[test]
fn a_kernel_that_can_tell_its_width_keeps_it() {
    for question in ["lane_id i32", "simd_size i32", "reduce_add i32 %id"] {
        let between = &format!("%answer = {question}\nstore %answer, %place63 [global]");
        Kernel {
            between,
            ..Kernel::default()
        }
        .runs_at(16);
    }
}
