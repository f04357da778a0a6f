//! Pattern files through the table compiler and the interpreter.

mod agreement;
mod cover;
mod damage;
mod dead;
mod effects;
mod embedded;
mod expanding;
mod expressions;
mod memo;
mod naive;
mod order;
mod random;
mod size;

use dagsel_diagnostics::Sources;
use dagsel_matcher_gen::table::{Details, encode};
use dagsel_runtime::analysis::{Analysed, Analysis};
use dagsel_runtime::ir::Function;
use dagsel_runtime::machine::{MachineFunction, Opcode};
use dagsel_runtime::select::{Scratch, Selector};
use dagsel_runtime::table::Table;
use dagsel_runtime::text;

/// What the rules of a test are written after. `new` has the feature and `old` lacks it.
const HEADER: &str = r#"
include "dagsel.td"
def : Target<"test">;
def Wide : Feature<"wide">;
def : Processor<"old", []>;
def : Processor<"new", [Wide]>;
def GPR : RegisterClass<[i32, i16, i1, f32]>;
class Inst<dag operands> : Instruction {
  let OutOperandList = (outs GPR:$dst);
  let InOperandList = operands;
}
"#;

/// The table, or the rendered errors.
fn try_compile(rules: &str) -> Result<Vec<u8>, String> {
    let mut sources = Sources::default();
    let root = sources.add("test.td", format!("{HEADER}{rules}"));
    dagsel_matcher_gen::read(&mut sources, root, &Default::default())
        .and_then(|set| encode(&set, Details::Keep))
        .map_err(|errors| errors.iter().map(|it| it.render(&sources)).collect())
}

fn compile(rules: &str) -> Vec<u8> {
    try_compile(rules).unwrap_or_else(|errors| panic!("{errors}"))
}

fn parse(dag: &str) -> Function {
    text::parse(dag, &[]).unwrap().functions.remove(0)
}

fn selector<'t>(table: &'t [u8], processor: &str) -> Selector<'t> {
    Selector::new(Table::new(table).unwrap(), processor).unwrap()
}

fn select(selector: &Selector, function: &Function) -> MachineFunction {
    select_with(selector, function, &mut Scratch::default())
}

fn select_with(selector: &Selector, function: &Function, scratch: &mut Scratch) -> MachineFunction {
    let graph = Analysed {
        function,
        facts: &Analysis::default(),
    };
    selector.select_function(&graph, scratch).unwrap()
}

/// The names of the target instructions that a function becomes on `new`.
fn selected_names(table: &[u8], function: &Function) -> Vec<String> {
    names(&selector(table, "new"), function)
}

fn names(selector: &Selector, function: &Function) -> Vec<String> {
    let description = selector.table().description().unwrap();
    let name = |opcode| match opcode {
        Opcode::Target(id) => Some(description[id].name.clone()),
        Opcode::Generic(_) => None,
    };
    let code = select(selector, function);
    let opcodes = code.instructions().iter().map(|it| it.opcode);
    opcodes.filter_map(name).collect()
}
