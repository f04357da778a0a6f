//! Subroutines.

use dagsel_targets::{Compiler, Format};
use dagsel_verify::simulate::{Argument, Grid, Launch};

use crate::{COMPILERS, compile, parse, qwords, read, run};

const WORK_ITEMS: u32 = 40;
const START: i64 = 1 << 40;

/// What `@nested` of `calls.dag` stores.
fn nested(id: i64) -> i64 {
    let n = id % 5;
    let picked: i64 = (0..n).map(|i| if i % 2 == 0 { n } else { 7 }).sum();
    let result = match (id, n) {
        (3, _) => 0,
        (_, 0) => -1,
        _ => START - 3 * (1 + id % 2) * picked,
    };
    result + id + 100
}

#[test]
fn lanes_call_and_return_apart_at_every_width() {
    let launch = Launch {
        grid: Grid::new(&[WORK_ITEMS], &[WORK_ITEMS], &[]).unwrap(),
        ..Launch::new(vec![
            Argument::words(&[0; 2 * WORK_ITEMS as usize]),
            format!("i64:{START}").parse().unwrap(),
        ])
    };
    let wanted = Vec::from_iter((0..WORK_ITEMS.into()).map(nested));
    for simd in [None, Some(16), Some(32)] {
        let mut module = read("calls.dag");
        module.functions[2].signature_mut().simd = simd;
        let has_width =
            |it: &&Compiler| simd.is_none_or(|n| it.processor().simd_widths.contains(&n));
        for compiler in COMPILERS.iter().filter(has_width) {
            let (name, kernel) = (&compiler.processor().name, &module.functions[2]);
            let compiled = compile(compiler, &module, kernel).unwrap();
            let selected = compiler.selected(&compiled);
            let is_gen7 = ["ivb", "hsw"].contains(&name.as_str());
            let count = selected.with_subroutines().count();
            assert_eq!(count, if is_gen7 { 1 } else { 3 }, "{name}");
            let outcome = run(compiler, &module, kernel, &launch).unwrap();
            assert_eq!(qwords(&outcome), wanted, "{name} at {simd:?}");
        }
    }
}

#[test]
fn a_subroutine_is_a_function_of_its_kernel() {
    let source = "
        function @square(%x: i32) -> i32 noinline internal {
          %y = mul i32 %x, %x
          ret %y
        }
        kernel @k(%out: i32 pointer global) simd 16 {
          %id = local_id i32 0
          %y = call i32 @square %id
          store %y, %out [global]
          ret
        }";
    let (module, compiler) = (parse("k.dag", source.into()), &COMPILERS[5]);
    let compiled = compile(compiler, &module, &module.functions[1]).unwrap();
    insta::assert_snapshot!(compiler.emit(Format::Visa, &module, &[compiled]).unwrap());
}

#[test]
fn recursion_is_refused_at_its_call() {
    let source = "function @f() noinline {\ncall @f\nret\n}\nkernel @k() {\ncall @f\nret\n}";
    let module = parse("k.dag", source.into());
    let error = compile(&COMPILERS[5], &module, &module.functions[1]).unwrap_err();
    insta::assert_snapshot!(error, @"in `@f`, line 2: cannot inline `@f`: it is recursive");
}

#[test]
fn a_function_that_reads_an_image_is_inlined() {
    let source = "
        function @texel(%image: i32, %u: i32) -> v4i32 noinline internal {
          %t = image_load v4i32 %image, %u, %u, 0
          ret %t
        }
        kernel @k(%out: i32 pointer global, %image: i32) {
          %id = local_id i32 0
          %t = call v4i32 @texel %image, %id
          store %t, %out [global]
          ret
        }";
    let module = parse("k.dag", source.into());
    let compiled = compile(&COMPILERS[5], &module, &module.functions[1]).unwrap();
    assert_eq!(compiled.layout.subroutines, []);
}
