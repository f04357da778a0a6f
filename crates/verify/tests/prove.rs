//! The prover as a library, without a solver.

use dagsel_matcher_gen::diagnostics::Sources;
use dagsel_verify::prove::{Prover, Verdict};

/// No unknown has a part in the fault, yet the left side has open bits to search.
#[test]
fn a_fault_on_every_input_is_refuted() {
    let rules = r#"
        include "dagsel.td"
        def : Target<"t">;
        def : Processor<"t1", []>;
        def GPR : RegisterClass<[f32]>;
        def TRAPPING_MIN : Instruction {
          let OutOperandList = (outs GPR:$dst);
          let InOperandList = (ins GPR:$a, GPR:$b);
          let Semantics = [(unreachable), (set f32:$dst, (fminnum $a, $b))];
        }
        def : Pat<(fminnum f32:$a, $b), (TRAPPING_MIN $a, $b)>;
    "#;
    let mut sources = Sources::default();
    let root = sources.add("t.td", rules);
    let set = dagsel_matcher_gen::read(&mut sources, root, &Default::default()).unwrap();
    let prover = Prover {
        description: &set.description,
        solver: None,
    };
    assert_eq!(prover.prove(&set.rules).unwrap().verdict, Verdict::Refuted);
}
