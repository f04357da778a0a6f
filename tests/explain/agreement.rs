//! The explainer shares no code with the table, and must find the rule that the table chose.

use dagsel_diagnostics::Sources;
use dagsel_matcher_gen::rules::RuleKind;
use dagsel_matcher_gen::{BUILT_IN, Options, read};
use dagsel_runtime::analysis::Analysis;
use dagsel_runtime::description::RuleId;
use dagsel_runtime::ir::{Op, OpClass};
use dagsel_runtime::select::Scratch;
use dagsel_targets::Compiler;
use dagsel_verify::explain::Explainer;
use dagsel_verify::random::{self, Case};
use dagsel_verify::trace::Trace;

fn check(file: &str, processors: [&str; 2]) {
    let sources = &mut Sources::default();
    let root = sources.add(
        format!("{BUILT_IN}{file}"),
        dagsel_patterns::file(file).unwrap(),
    );
    let set = read(sources, root, &Options::default()).unwrap();
    let explainer = Explainer::new(&set);
    let compilers = processors.map(|name| Compiler::shipped(name).unwrap());
    let (scratch, mut tiles) = (&mut Scratch::default(), 0);
    for (seed, compiler) in (0..8).zip(compilers.iter().cycle()) {
        let options = random::Options {
            callees: 0,
            lanes: vec![2],
            excluded: Op::all_generic()
                .filter(|op| op.class() == OpClass::Atomic)
                .collect(),
            ..random::Options::default()
        };
        let case = Case::new(seed, &options);
        let function = compiler
            .legalize(&case.module, case.kernel(), scratch)
            .unwrap();
        let trace = Trace::new(&compiler.selector, function, Analysis::default(), scratch);
        for (&root, &chosen) in &trace.tiles {
            let attempts = explainer.attempts(RuleKind::Pat, trace.subject(root));
            let found = attempts
                .first()
                .filter(|it| it.matches())
                .map(|it| it.rule.source);
            let name = |rule: RuleId| &set.description[rule];
            assert_eq!(found.map(name), Some(name(chosen)), "seed {seed}, {root:?}");
        }
        tiles += trace.tiles.len();
    }
    assert!(tiles > 500, "only {tiles} tiles");
}

#[test]
fn on_r600() {
    check("r600/r600.td", ["cypress", "cayman"]);
}

#[test]
fn on_intel() {
    check("intel/intel.td", ["skl", "dg2"]);
}
