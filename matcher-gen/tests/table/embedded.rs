//! What a host learns of the machine from the Rust module.

use dagsel_diagnostics::Sources;
use dagsel_matcher_gen::rust;
use dagsel_runtime::description::{InstructionId, RegisterId};
use dagsel_runtime::table::Table;

use crate::{HEADER, compile};

const MACHINE: &str = r#"
include "dagsel-machine.td"
def Carry : Register<i1>;
def Zero : Register<i1>;
def Status : RegisterBank;
def Flags : RegisterClass<[i1], [Carry, Zero]> { let Bank = Status; }
let Constraints = "$dst = $b", Uses = [Carry], Defs = [Zero] in
def ADC : Inst<(ins GPR:$a, GPR:$b)>;
"#;

#[test]
fn the_module_names_registers_classes_and_banks() {
    let mut sources = Sources::default();
    let root = sources.add("test.td", format!("{HEADER}{MACHINE}"));
    let set = dagsel_matcher_gen::read(&mut sources, root, &Default::default()).unwrap();
    let module = rust::module(&set, &[]);
    let module = Vec::from_iter(module.split_whitespace()).join(" ");
    for expected in [
        "pub enum Register { Carry, Zero, }",
        "pub enum RegisterClass { GPR, Flags, }",
        "pub enum RegisterBank { Status, }",
    ] {
        assert!(module.contains(expected), "{expected} in {module}");
    }
}

#[test]
fn the_embedded_description_has_the_constraints() {
    let table = Table::embedded(compile(MACHINE).leak()).unwrap();
    let constraints = &table.description().unwrap()[InstructionId(0)].constraints;
    assert_eq!(constraints.tied, [(0, 2)]);
    assert_eq!(constraints.uses, [RegisterId(0)]);
    assert_eq!(constraints.defs, [RegisterId(1)]);
}
