//! `dp4a`, however the source orders the products.

use std::fmt::Write;

use dagsel_targets::Format;
use dagsel_verify::simulate::Launch;

use crate::{COMPILERS, compile, parse, run};

const WORDS: [u32; 2] = [0x80ff_7f03, 0xfe81_0590];

fn source(extensions: [&str; 2], order: [usize; 4]) -> String {
    let mut text = String::from("function @f(%a: i32, %b: i32, %sum0: i32) -> i32 {\n");
    for (step, byte) in order.into_iter().enumerate() {
        for (word, extension) in ["a", "b"].into_iter().zip(extensions) {
            writeln!(text, "%{word}_high{byte} = srl i32 %{word}, {}", 8 * byte).unwrap();
            writeln!(text, "%{word}_byte{byte} = trunc i8 %{word}_high{byte}").unwrap();
            writeln!(text, "%{word}{byte} = {extension} i32 %{word}_byte{byte}").unwrap();
        }
        writeln!(text, "%product{byte} = mul i32 %a{byte}, %b{byte}").unwrap();
        writeln!(
            text,
            "%sum{} = add i32 %sum{step}, %product{byte}",
            step + 1
        )
        .unwrap();
    }
    text + "ret %sum4\n}"
}

fn dot_product(extensions: [&str; 2]) -> i32 {
    let byte = |word: usize, n: usize| match (extensions[word], WORDS[word].to_le_bytes()[n]) {
        ("sext", byte) => i32::from(byte as i8),
        (_, byte) => i32::from(byte),
    };
    (0..4).map(|n| byte(0, n) * byte(1, n)).sum()
}

#[test]
fn any_signs_in_any_order_take_one_instruction() {
    let compiler = &COMPILERS[5];
    let arguments = [WORDS[0], WORDS[1], 9].map(|it| format!("u32:{it}").parse().unwrap());
    let launch = Launch::new(arguments.into());
    for extensions in [["sext"; 2], ["zext"; 2], ["sext", "zext"], ["zext", "sext"]] {
        for order in [[0, 1, 2, 3], [3, 2, 1, 0], [2, 0, 3, 1], [1, 3, 0, 2]] {
            let module = parse("f.dag", source(extensions, order));
            let function = &module.functions[0];
            let compiled = compile(compiler, &module, function).unwrap();
            let listing = compiler
                .emit(Format::Listing, &module, &[compiled])
                .unwrap();
            let counts = ["DP4A", "MUL", "ADD"].map(|it| listing.matches(it).count());
            assert_eq!(counts, [1, 0, 0], "{extensions:?} {order:?}:\n{listing}");
            let outcome = run(compiler, &module, function, &launch).unwrap();
            let wanted = u128::from((dot_product(extensions) + 9) as u32);
            assert_eq!(outcome.results[0].lanes().next(), Some(Some(wanted)));
        }
    }
}
