//! Which instructions are arithmetic. An instruction is, unless its `Semantics` show otherwise, so a
//! new one is checked or fails the suite.

use dagsel_runtime::description::{Description, Instruction, Semantics};
use dagsel_runtime::ir::{Op, OpClass};
use dagsel_runtime::term::{Term, TermId, TermKind, Terms};

pub fn includes(description: &Description, instruction: &Instruction) -> bool {
    let Some(semantics) = &instruction.semantics else {
        return !instruction.outputs.is_empty();
    };
    let semantics = inlined(description, semantics);
    let ops = Vec::from_iter(semantics.operations());
    let has = |class| ops.iter().any(|it| it.class() == class);

    use OpClass::{Atomic, Bulk, Effect, Load, Store, Terminator};
    let has_effect = [Load, Store, Atomic, Bulk, Effect, Terminator]
        .into_iter()
        .any(has);
    let reads_operand =
        (semantics.terms.iter()).any(|it| matches!(it.1.kind, TermKind::Variable(_)));
    let mut fields = instruction.inputs.iter().chain(&instruction.outputs);
    let moves_tuple = fields.any(|it| it.ty.size_in_bits() > 32)
        && ops.iter().all(|it| it.class() == OpClass::Reshape);
    // Shuffles, votes and reductions. A matrix product also reads other lanes, but is arithmetic.
    let only_crosses_lanes = has(OpClass::SubGroup) && !ops.contains(&Op::FMA);
    let is_copy = ops.is_empty();
    !instruction.outputs.is_empty()
        && reads_operand
        && !(has_effect || is_copy || moves_tuple || only_crosses_lanes)
}

/// The same `Semantics`, with each declared operation replaced by its own.
pub fn inlined(description: &Description, semantics: &Semantics) -> Semantics {
    let mut terms = Terms::default();
    let copies = copy(description, semantics, None, &mut terms);
    let renumbered = |ids: &[TermId]| ids.iter().map(|it| copies[it.index()]).collect();
    Semantics {
        terms,
        effects: renumbered(&semantics.effects),
        results: renumbered(&semantics.results),
    }
}

/// Adds each term of `semantics` to `terms`, with `arguments` for its variables.
fn copy(
    description: &Description,
    semantics: &Semantics,
    arguments: Option<&[TermId]>,
    terms: &mut Terms,
) -> Vec<TermId> {
    let body = |op: Op| {
        let body = description.operations[op.declared_index()?]
            .semantics
            .as_ref();
        body.filter(|it| it.results.len() == 1)
    };
    let mut copies: Vec<TermId> = Vec::new();
    for (_, term) in semantics.terms.iter() {
        let operands = Vec::from_iter(term.operands.iter().map(|it| copies[it.index()]));
        copies.push(match (term.kind, arguments) {
            (TermKind::Variable(number), Some(arguments)) => arguments[number as usize],
            (TermKind::Operation(op, _), _) if let Some(body) = body(op) => {
                copy(description, body, Some(&operands), terms)[body.results[0].index()]
            }
            _ => terms.push(Term { operands, ..*term }),
        });
    }
    copies
}

#[test]
fn only_instructions_that_compute_from_operands_are_arithmetic() {
    let description = &*dagsel_targets::Compiler::shipped("gfx1101")
        .unwrap()
        .description;
    let is_arithmetic = |name: &str| {
        let instruction = description.instructions.iter().find(|it| it.name == name);
        includes(description, instruction.expect(name))
    };
    for name in [
        "V_ADD_F32",
        "S_CMP_EQ_U32",
        "V_MBCNT_LO_U32_B32",
        "V_WMMA_F32_16X16X16_F16",
    ] {
        assert!(is_arithmetic(name), "{name}");
    }
    for name in [
        "S_MOV_B32",
        "BROADCAST_B64",
        "LOCAL_ID_X",
        "DS_BPERMUTE_B32",
        "S_BRANCH",
    ] {
        assert!(!is_arithmetic(name), "{name}");
    }
}
