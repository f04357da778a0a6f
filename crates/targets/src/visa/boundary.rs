//! The values that enter and leave a function.
//!
//! A function that is no kernel is printed as one, so that a few instructions can be tried on the
//! finalizer. Its arguments are inputs with a value for each lane, and its results are outputs.

use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::machine::{MachineInstruction, Operand, Selected};

use super::body::Body;
use super::input::Input;
use super::payload;
use super::region::Element;
use super::statement::{Exec, Piece};
use super::storage::{Kind, Origin, Place, Storage};

/// Where a register, or the address of a variable, is.
pub fn place(operand: Operand, kernel: &Selected, storage: &mut Storage) -> Result<Place, String> {
    match operand {
        Operand::Virtual(register) => Ok(storage.register(kernel.code, register)),
        Operand::Physical(id) if kernel.description[id].semantics.is_none() => {
            Ok(storage.passed(id, &kernel.description[id]))
        }
        Operand::Physical(register) => {
            let register = &kernel.description[register];
            payload::register(register, storage)
                .ok_or_else(|| format!("the payload has no `{}`", register.name))
        }
        Operand::Global(global) => Ok(storage.input(Input::Address(global))),
        _ => Err("a constant stands where a register must".into()),
    }
}

/// Pushes the statements for a node that no rule has selected.
pub fn expand(
    op: Op,
    kernel: &Selected,
    instruction: &MachineInstruction,
    body: &mut Body,
) -> Result<(), String> {
    let code = kernel.code;
    match (op, code.operands(instruction)) {
        (Op::ARG, &[Operand::Virtual(register), Operand::Immediate(number)]) => {
            let (ty, input) = (
                code.register_type(register),
                Input::Parameter(number as u32),
            );
            let storage = &mut *body.storage;
            let given = storage.value(Origin::Input(input), input.name(), passed_type(ty), false);
            match ty {
                Type::I1 => flag_from_dword(storage.register(code, register), given, body),
                _ => storage.places[register.index()] = Some(given),
            }
        }
        (Op::COPY, &[to, from]) => {
            let [to, from] = [to, from].map(|it| place(it, kernel, body.storage));
            body.copy_value(to?, from?);
        }
        (Op::RET, results) => {
            for (number, result) in results.iter().enumerate() {
                let value = place(*result, kernel, body.storage)?;
                let ty = match result {
                    Operand::Virtual(register) => code.register_type(*register),
                    _ => Type::I32,
                };
                let name = format!("result{number}");
                let output = (body.storage).value(Origin::Output, name, passed_type(ty), false);
                match body.storage[value.variable].kind {
                    Kind::Flag => dword_from_flag(output, value, body),
                    _ => body.copy_value(output, value),
                }
            }
            body.push(&[Piece::Text("ret (M1, 1)")]);
        }
        _ => return Err(format!("vISA has no `{op:?}`")),
    }
    Ok(())
}

/// A flag can be neither an input nor an output, so it passes as 0 or 1.
fn passed_type(ty: Type) -> Type {
    if ty == Type::I1 { Type::I32 } else { ty }
}

fn flag_from_dword(flag: Place, dword: Place, body: &mut Body) {
    let shape = body.storage.shape;
    for exec in Exec::runs(shape.simd, shape.most_lanes(), true) {
        let dword = Piece::Source(dword.region(exec.first, Element::UD, shape));
        let operands = [
            Piece::Exec(exec),
            name(flag, true),
            dword,
            Piece::Text("0x0:ud"),
        ];
        body.push_spaced(&[Piece::Text("cmp.ne")], &operands);
    }
}

fn dword_from_flag(dword: Place, flag: Place, body: &mut Body) {
    let shape = body.storage.shape;
    for exec in Exec::runs(shape.simd, shape.most_lanes(), true) {
        let dword = Piece::Destination(dword.region(exec.first, Element::UD, shape));
        let head = [Piece::Text("("), name(flag, false), Piece::Text(") sel")];
        body.push_spaced(
            &head,
            &[Piece::Exec(exec), dword, Piece::Text("0x1:ud 0x0:ud")],
        );
    }
}

fn name(flag: Place, is_written: bool) -> Piece<'static> {
    Piece::Name {
        variable: flag.variable,
        is_written,
    }
}
