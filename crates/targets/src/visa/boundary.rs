//! The values that enter and leave a function.
//!
//! A function that is no kernel is printed as one, so that a few instructions can be tried on the
//! finalizer. Its arguments are inputs with a value for each lane, and its results are outputs.

use dagsel_runtime::description::Description;
use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::machine::{MachineFunction, MachineInstruction, Operand};

use super::input::Input;
use super::payload;
use super::region::Element;
use super::statement::{Exec, Piece, Statement, text};
use super::storage::{Kind, Origin, Place, Storage};

/// Where a register, or the address of a variable, is.
pub fn place(
    operand: Operand,
    description: &Description,
    code: &MachineFunction,
    storage: &mut Storage,
) -> Result<Place, String> {
    match operand {
        Operand::Virtual(register) => Ok(storage.register(code, register)),
        Operand::Physical(register) => {
            let register = &description[register];
            payload::register(register, storage)
                .ok_or_else(|| format!("the payload has no `{}`", register.name))
        }
        Operand::Global(global) => Ok(storage.input(Input::Address(global))),
        _ => Err("a constant stands where a register must".into()),
    }
}

/// The statements for a node that no rule has selected.
pub fn expand(
    op: Op,
    description: &Description,
    code: &MachineFunction,
    instruction: &MachineInstruction,
    storage: &mut Storage,
) -> Result<Vec<Statement>, String> {
    let mut statements = Vec::new();
    match (op, code.operands(instruction)) {
        (Op::ARG, &[Operand::Virtual(register), Operand::Immediate(number)]) => {
            let (ty, input) = (
                code.register_type(register),
                Input::Parameter(number as u32),
            );
            let given = storage.value(input.name(), passed_type(ty), false);
            storage.variables[given.variable.index()].origin = Origin::Input(input);
            match ty {
                Type::I1 => {
                    let flag = storage.register(code, register);
                    statements.extend(flag_from_dword(flag, given, storage));
                }
                _ => storage.places[register.index()] = Some(given),
            }
        }
        (Op::RET, results) => {
            for (number, result) in results.iter().enumerate() {
                let value = place(*result, description, code, storage)?;
                let ty = match result {
                    Operand::Virtual(register) => code.register_type(*register),
                    _ => Type::I32,
                };
                let output = storage.value(format!("result{number}"), passed_type(ty), false);
                storage.variables[output.variable.index()].origin = Origin::Output;
                statements.extend(match storage[value.variable].kind {
                    Kind::Flag => dword_from_flag(output, value, storage),
                    _ => Statement::copy_value(output, value, storage.shape),
                });
            }
            statements.push(Statement(vec![text("ret (M1, 1)")]));
        }
        _ => return Err(format!("vISA has no `{op:?}`")),
    }
    Ok(statements)
}

/// A flag can be neither an input nor an output, so it passes as 0 or 1.
fn passed_type(ty: Type) -> Type {
    if ty == Type::I1 { Type::I32 } else { ty }
}

fn flag_from_dword(flag: Place, dword: Place, storage: &Storage) -> Vec<Statement> {
    for_all_lanes(storage, |exec| {
        let dword = Piece::Source(dword.region(exec.first, Element::UD, storage.shape));
        let operands = [Piece::Exec(exec), name(flag, true), dword, text("0x0:ud")];
        Statement::spaced(vec![text("cmp.ne")], operands)
    })
}

fn dword_from_flag(dword: Place, flag: Place, storage: &Storage) -> Vec<Statement> {
    for_all_lanes(storage, |exec| {
        let dword = Piece::Destination(dword.region(exec.first, Element::UD, storage.shape));
        let head = vec![text("("), name(flag, false), text(") sel")];
        Statement::spaced(head, [Piece::Exec(exec), dword, text("0x1:ud 0x0:ud")])
    })
}

fn for_all_lanes(storage: &Storage, make: impl Fn(Exec) -> Statement) -> Vec<Statement> {
    let runs = Exec::runs(storage.shape.simd, storage.shape.most_lanes(), true);
    runs.into_iter().map(make).collect()
}

fn name(flag: Place, is_written: bool) -> Piece {
    Piece::Name {
        variable: flag.variable,
        is_written,
    }
}
