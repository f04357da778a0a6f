//! A program written against the first release of the libraries.

mod rules {
    include!("rules.rs");
}

use std::error::Error;

use dagsel_runtime::graph::{Graph, import};
use dagsel_runtime::ir::{
    Builder, Module, NodeId, Op, Parameter, ParameterKind, Signature, Type, verify_module,
};
use dagsel_runtime::machine::Operand;
use dagsel_runtime::select::{Cover, Scratch, Selector};
use dagsel_runtime::table::Table;
use dagsel_targets::{Compiler, Format};
use dagsel_verify::simulate::{self, Launch};

use rules::{Instruction, Register, operation};

/// `return 0 - 7`, in an IR of the client's own.
struct Negation;

impl Graph for Negation {
    fn node_count(&self) -> usize {
        4
    }

    fn op(&self, node: NodeId) -> Op {
        [Op::CONSTANT, Op::CONSTANT, Op::SUB, Op::RET][node.index()]
    }

    fn ty(&self, node: NodeId) -> Type {
        [Type::I32, Type::I32, Type::I32, Type::VOID][node.index()]
    }

    fn operand_count(&self, node: NodeId) -> usize {
        [0, 0, 2, 1][node.index()]
    }

    fn operand(&self, node: NodeId, index: usize) -> NodeId {
        NodeId::new(if node.index() == 2 { index } else { 2 })
    }

    fn payload(&self, node: NodeId) -> u64 {
        [0, 7, 0, 0][node.index()]
    }
}

#[test]
fn selects_in_place() -> Result<(), Box<dyn Error>> {
    let selector = Selector::new(rules::table(), "old")?;
    let code = selector.select_function(&Negation, &mut Scratch::default())?;
    let opcodes = code
        .instructions()
        .iter()
        .map(|it| Instruction::of(it.opcode));
    assert!(opcodes.eq([Some(Instruction::LI), Some(Instruction::ADD), None]));
    let operands = code.with_defaults(&code.instructions()[1], Instruction::ADD.defaults());
    let operands: Vec<_> = operands.collect();
    assert_eq!(Register::of(operands[1]), Some(Register::Zero));
    assert_eq!(operands[3], Operand::Immediate(1));
    Ok(())
}

#[test]
fn imports() -> Result<(), Box<dyn Error>> {
    let signature = Signature {
        results: vec![Type::I32],
        ..Signature::default()
    };
    let mut module = Module::default();
    module.functions.push(import(&Negation, signature, &[])?);
    let compiler =
        Compiler::new(Table::new(include_bytes!("rules.bin"))?, "old")?.with_cover(Cover::Optimal);
    let compiled = compiler.compile(&module, &module.functions[0], &mut Scratch::default())?;
    let outcome =
        simulate::run_selected(&module, compiler.selected(&compiled), &Launch::new(vec![]))?;
    assert_eq!(outcome.results[0].bits(), Some(0xffff_fff9));
    Ok(())
}

fn module(double: impl Fn(&mut Builder, NodeId) -> NodeId) -> Module {
    let mut builder = Builder::new(Signature {
        name: "double".into(),
        parameters: vec![Parameter::new("x".into(), ParameterKind::Value, Type::I32)],
        results: vec![Type::I32],
        ..Signature::default()
    });
    let entry = builder.new_block();
    builder.start_block(entry);
    let x = builder.argument(0);
    let result = double(&mut builder, x);
    builder.node(Op::RET, Type::VOID, &[result]);
    let mut module = Module::default();
    module.functions.push(builder.finish());
    module
}

#[test]
fn builds_compiles_and_simulates() -> Result<(), Box<dyn Error>> {
    let own = Compiler::new(Table::new(include_bytes!("rules.bin"))?, "new")?;
    let declared = module(|builder, x| builder.node(operation::twice, Type::I32, &[x]));
    let generic = module(|builder, x| builder.node(Op::ADD, Type::I32, &[x, x]));
    for (compiler, module) in [(own, declared), (Compiler::shipped("cypress")?, generic)] {
        verify_module(&module)?;
        let compiled = compiler.compile(&module, &module.functions[0], &mut Scratch::default())?;
        let launch = Launch::new(vec!["u32:21".parse()?]);
        let outcome = simulate::run_selected(&module, compiler.selected(&compiled), &launch)?;
        assert_eq!(outcome.results[0].bits(), Some(42));
        assert!(
            compiler
                .emit(Format::Listing, &module, &[compiled])?
                .starts_with("@double:")
        );
    }
    Ok(())
}
