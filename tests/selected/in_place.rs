//! Rules give the same code in place, on any `Graph`, as they give on the bundled DAG.

use dagsel_runtime::analysis::Analysis;
use dagsel_runtime::graph::{Analysed, Graph, import};
use dagsel_runtime::ir::{NodeId, Op, Type};
use dagsel_runtime::select::Scratch;
use dagsel_runtime::text;
use dagsel_targets::Compiler;
use dagsel_verify::random::{Case, Options};

use crate::random::{plain, scale};

#[test]
fn random_kernels_are_rewritten_alike() {
    let (scratch, mut applied) = (&mut Scratch::default(), 0);
    for (cpu, pointer) in [("cypress", Type::I32), ("sm_90", Type::I64)] {
        let compiler = Compiler::shipped(cpu).unwrap();
        let selector = &compiler.selector;
        for seed in 0..20 * scale() {
            let case = Case::new(seed, &Options { pointer, ..plain() });
            let function = &compiler.prepare(&case.module, case.kernel()).unwrap();
            let bundled = selector.rewrite(function, scratch).unwrap();
            let in_place = selector.rewrite_in_place(function, scratch).unwrap();
            applied += scratch.rewrites().len();

            let signature = (*function.signature).clone();
            let copy = import(&in_place, signature, &function.slots).unwrap();
            let [ours, theirs] = [&copy, &bundled].map(|function| {
                let facts = &Analysis::default();
                let code = selector.select_function(&Analysed { function, facts }, scratch);
                selector.cost(&code.unwrap())
            });
            let direct = selector.cost(&selector.select_function(&in_place, scratch).unwrap());
            assert_eq!([ours, direct], [theirs; 2], "{cpu}, seed {seed}");
        }
    }
    assert!(applied > 1000, "only {applied} rules applied");
}

#[test]
fn each_node_names_the_one_that_it_comes_from() {
    let source = "function @f(%x: i32) -> i32 {\n %y = urem i32 %x, 8\n ret %y\n}";
    let host = &text::parse(source, &[]).unwrap().functions[0];
    let selector = Compiler::shipped("cypress").unwrap().selector;
    let rewritten = selector
        .rewrite_in_place(host, &mut Scratch::default())
        .unwrap();
    let nodes = (0..rewritten.node_count()).map(NodeId::new);
    let origins = nodes.map(|it| (rewritten.op(it), host[rewritten.origin(it)].op));
    let expected = [
        (Op::ARG, Op::ARG),
        (Op::CONSTANT, Op::UREM),
        (Op::AND, Op::UREM),
        (Op::RET, Op::RET),
    ];
    assert_eq!(Vec::from_iter(origins), expected);
}

#[test]
fn guards_read_the_facts_that_the_host_gives() {
    let source = "function @f(%x: i32 zeroext i8) -> i32 {\n %y = and i32 %x, 255\n ret %y\n}";
    let function = &text::parse(source, &[]).unwrap().functions[0];
    let selector = Compiler::shipped("cypress").unwrap().selector;
    let (facts, scratch) = (&Analysis::default(), &mut Scratch::default());
    let without = selector.rewrite_in_place(function, scratch).unwrap();
    let host = Analysed { function, facts };
    let with = selector.rewrite_in_place(&host, scratch).unwrap();
    assert_eq!([without.node_count(), with.node_count()], [4, 2]);
}
