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

    /// Checks the hashes on each processor, and that it runs as near to `width` as it can.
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
            let widths = &compiler.processor().simd_widths;
            let nearest = widths.iter().min_by_key(|it| it.abs_diff(width));
            assert_eq!(Some(&lanes.width), nearest, "{name}");
            let stored = qwords(&run(compiler, &module, kernel, &launch).unwrap());
            let hashes = stored.chunks(VALUES as usize / 2).map(|own| own[0] as i32);
            assert_eq!(Vec::from_iter(hashes), wanted, "{name}");
        }
    }
}

const OVERWRITE_THE_LAST: &str = "store %id, %place63 [global]";

#[test]
fn loads_move_to_their_users() {
    Kernel::default().runs_at(32);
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

fn width_on_tgllp(file: &str, source: &str) -> u32 {
    let (module, compiler) = (parse(file, source.into()), &COMPILERS[5]);
    let compiled = compile(compiler, &module, module.functions.last().unwrap()).unwrap();
    compiled.code.lanes.unwrap().width
}

#[test]
fn a_small_kernel_gets_32_lanes_if_it_can_fill_them() {
    let width = |heading: &str, value: &str| {
        let source =
            format!("{heading} {{\n%id = local_id i32 0\n{value}\nstore %x, %id [global]\nret\n}}");
        width_on_tgllp("k.dag", &source)
    };
    let plain = "%x = add i32 %id, 1";
    let texel = "%t = image_load v4i32 1, %id, %id, 0\n%x = extractelt i32 %t, 1";
    assert_eq!(width("kernel @k()", plain), 32);
    assert_eq!(width("kernel @k()", texel), 32);
    assert_eq!(width("kernel @k()", "%x = lane_id i32"), 16);
    assert_eq!(width("kernel @k() group_size(16, 1, 1)", plain), 16);
    assert_eq!(width("function @k()", plain), 16);
}

#[test]
fn the_values_of_a_subroutine_count_at_its_call() {
    let between = OVERWRITE_THE_LAST;
    let callee = Kernel {
        signature: "noinline",
        between,
        ..Kernel::default()
    };
    let callee = callee.text().replace("kernel @k", "function @f");
    let caller = "kernel @k(%data: i32 pointer global) {\ncall @f %data\nret\n}";
    assert_eq!(width_on_tgllp("k.dag", &format!("{callee}\n{caller}")), 8);
}
