//! The verifier of selected code, on instructions that no rule would emit.

use dagsel_runtime::description::InstructionId;
use dagsel_runtime::ir::{BlockId, Type};
use dagsel_runtime::machine::Operand::{Block, Immediate, Virtual};
use dagsel_runtime::machine::{
    MachineFunction, MachineInstruction, Opcode, Operand, VirtualRegister,
};
use dagsel_runtime::{ir::Op, text};
use dagsel_targets::verify;

use crate::compiler;

/// Two arguments, a register for the result, and one that nothing defines.
const WORD: Operand = Virtual(VirtualRegister(0));
const QUAD: Operand = Virtual(VirtualRegister(1));
const RESULT: Operand = Virtual(VirtualRegister(2));
const UNDEFINED: Operand = Virtual(VirtualRegister(3));

/// The values of a source's `file`.
const DIRECT: Operand = Immediate(0);
const ARGUMENTS: Operand = Immediate(1);

/// What is wrong with one instruction, or `ok`.
fn verdict(processor: &str, name: &str, results: &[Operand], inputs: &[Operand]) -> String {
    let compiler = compiler(processor);
    let module = text::parse("function @f() {\n  ret\n}", &[]).unwrap();
    let function = &module.functions[0];
    let node = function.nodes().next().unwrap();
    let mut instructions = compiler.description.instructions.iter();
    let id = InstructionId::new(instructions.position(|it| it.name == name).unwrap());

    let mut code = MachineFunction::default();
    for ty in [
        Type::I32,
        Type::I32.with_lanes(4).unwrap(),
        Type::I32,
        Type::I32,
    ] {
        code.new_register(ty);
    }
    code.start_block();
    let argument = MachineInstruction::new(Opcode::Generic(Op::ARG), node);
    code.push(argument, &[WORD], &[Immediate(0)]);
    code.push(argument, &[QUAD], &[Immediate(1)]);
    code.push(
        MachineInstruction::new(Opcode::Target(id), node),
        results,
        inputs,
    );

    let processor = compiler.selector.processor();
    match verify(&compiler.description, processor, function, &code) {
        Ok(()) => "ok".into(),
        Err(error) => {
            assert_eq!(error.line, 2);
            error
                .message
                .split_once(" is ill-formed: ")
                .unwrap()
                .1
                .into()
        }
    }
}

fn on_cypress(name: &str, inputs: &[Operand]) -> String {
    verdict("cypress", name, &[RESULT], inputs)
}

#[test]
fn the_processor_must_have_the_instruction() {
    let count = |processor| verdict(processor, "BCNT_INT", &[RESULT], &[DIRECT, WORD]);
    assert_eq!(count("cypress"), "ok");
    assert_eq!(count("rv770"), "rv770 does not have it");
    assert_eq!(
        on_cypress("RECIP_UINT_r600", &[DIRECT, WORD]),
        "cypress does not have it"
    );
}

#[test]
fn operands_must_be_of_their_kind() {
    let lane = |vector, lane| on_cypress("EXTRACT_SUBREG_V4", &[vector, lane]);
    assert_eq!(lane(QUAD, Immediate(1)), "ok");
    assert_eq!(
        lane(Immediate(0), Immediate(1)),
        "`$vector` must be a register"
    );
    assert_eq!(lane(QUAD, WORD), "`$lane` must be a constant");
    assert_eq!(
        lane(QUAD, Immediate(1 << 32)),
        "`$lane` is 0x100000000, which does not fit i32"
    );
    assert_eq!(
        on_cypress("NOT_INT", &[DIRECT, Block(BlockId(0))]),
        "`$value` must be a register or a constant"
    );
    let jump = |target| verdict("r600", "JUMP", &[], &[target]);
    assert_eq!(jump(Block(BlockId(0))), "ok");
    assert_eq!(jump(Block(BlockId(1))), "there is no block 1");
    assert_eq!(jump(WORD), "`$target` must be a block");
}

#[test]
fn registers_must_be_of_their_class() {
    assert_eq!(
        on_cypress("NOT_INT", &[DIRECT, QUAD]),
        "`$value` has type v4i32, which R600_Reg32 does not hold"
    );
    assert_eq!(
        on_cypress("CUBE_eg_pseudo", &[QUAD]),
        "`$dst` has type i32, which R600_Reg128 does not hold"
    );
}

#[test]
fn operands_are_counted() {
    assert_eq!(on_cypress("NOT_INT", &[DIRECT]), "it has 2 operands, not 3");
    assert_eq!(
        verdict("cypress", "NOT_INT", &[], &[DIRECT, WORD]),
        "it has 0 results, not 1"
    );
}

#[test]
fn a_register_has_one_definition() {
    assert_eq!(
        on_cypress("NOT_INT", &[DIRECT, UNDEFINED]),
        "%3 has 0 definitions"
    );
    assert_eq!(
        verdict("cypress", "NOT_INT", &[WORD], &[DIRECT, WORD]),
        "%0 has 2 definitions"
    );
}

#[test]
fn sources_must_fit_together() {
    const CLASH: &str = "its operands cannot be encoded together";
    let literals = |a, b| on_cypress("ADD_INT", &[DIRECT, Immediate(a), DIRECT, Immediate(b)]);
    assert_eq!(literals(7, 7), "ok");
    assert_eq!(literals(7, 8), CLASH);

    let arguments = |addresses: [u64; 3]| {
        let sources = addresses.map(|address| [ARGUMENTS, Immediate(address)]);
        on_cypress("BFI_INT_eg", sources.as_flattened())
    };
    assert_eq!(arguments([40, 44, 48]), "ok");
    assert_eq!(arguments([36, 44, 48]), CLASH);
}
