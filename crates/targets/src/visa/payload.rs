//! What a thread starts with in its registers, and where.
//!
//! After the header come the values that differ by lane, and then those that all threads share.

use std::fmt::Write;

use dagsel_runtime::description::Register;
use dagsel_runtime::ir::{GlobalId, Module, Op};
use dagsel_runtime::layout::Layout;
use dagsel_runtime::term::TermKind;
use dagsel_runtime::text::write_name;

use super::input::{Input, SIZES};
use super::sampler::Sampler;
use super::storage::{Kind, Origin, Place, Storage};
use super::text::put;

/// The dwords of the header that hold the group's id.
const GROUP_ID_DWORDS: [u32; 3] = [1, 6, 7];

const FIRST_ARGUMENT: u32 = 64;
const IMPLICIT_ARGUMENT_BYTES: u32 = 16;

/// The place of a physical register, by the work-item operation that is its meaning.
pub fn register(register: &Register, storage: &mut Storage) -> Option<Place> {
    let semantics = register.semantics.as_ref()?;
    let term = &semantics.terms[*semantics.results.first()?];
    let TermKind::Operation(op, _) = term.kind else {
        return None;
    };
    let dimension = match term.operands.first().map(|it| semantics.terms[*it].kind) {
        Some(TermKind::Constant(number @ 0..3)) => number as u32,
        Some(_) => return None,
        None => 0,
    };
    Some(match op {
        Op::GROUP_ID => Place {
            offset: 4 * GROUP_ID_DWORDS[dimension as usize],
            ..storage.input(Input::Header)
        },
        Op::LOCAL_ID => storage.input(Input::LocalId(dimension)),
        Op::LANE_ID => storage.input(Input::LaneId),
        _ => {
            let index = SIZES.iter().position(|it| it.0 == op)?;
            storage.input(Input::Size(index as u32, dimension))
        }
    })
}

/// The place of `size` bytes of the argument block, which are aligned to their size.
pub fn argument(address: u32, size: u32, storage: &mut Storage) -> Place {
    let (input, offset) = match storage.whole_arguments {
        Some(block) => (block, address),
        None => (Input::Argument(address - address % 8), address % 8),
    };
    Place {
        offset,
        size,
        ..storage.input(input)
    }
}

/// The bytes of the argument block, with the implicit arguments.
pub fn argument_bytes(layout: &Layout) -> u32 {
    (layout.implicit_args + IMPLICIT_ARGUMENT_BYTES).next_multiple_of(8)
}

/// Writes an `.input` for each variable that the dispatcher fills, and the kernel's attributes.
pub fn declare(storage: &Storage, module: &Module, layout: &Layout, out: &mut String) {
    let shape = storage.shape;
    let inputs = storage
        .variables
        .iter()
        .filter_map(|it| match (it.origin, it.kind) {
            (Origin::Input(input), Kind::General { bytes }) => {
                Some((input, bytes, it.name.as_str()))
            }
            _ => None,
        });
    let mut inputs: Vec<_> = inputs.collect();
    inputs.sort_unstable();
    let ids = Input::LocalId(0).bytes(shape);
    let mut shared = shape.register + 3 * ids;
    let mut next_address = argument_bytes(layout);
    for (input, bytes, name) in inputs {
        let mut comment = String::new();
        let offset = match input {
            Input::Header => continue,
            Input::LocalId(dimension) => shape.register + dimension * ids,
            Input::LaneId | Input::Frame | Input::Parameter(_) => {
                shared += bytes;
                shared - bytes
            }
            Input::Size(op, dimension) => shared + SIZES[op as usize].1 + 4 * dimension,
            Input::Argument(address) => shared + FIRST_ARGUMENT + address,
            Input::Arguments(_) => shared + FIRST_ARGUMENT,
            Input::Address(global) => {
                let name = write_name('@', &module.globals[global.index()].name);
                comment = format!(" // {name}");
                next_address += bytes;
                shared + FIRST_ARGUMENT + next_address - bytes
            }
        };
        put!(out, ".input ", name, " offset=", offset, " size=", bytes);
        put!(out, comment.as_str(), "\n");
    }
    let _ = writeln!(out, ".kernel_attr Target=\"3d\"");
    let _ = writeln!(out, ".kernel_attr SimdSize={}", shape.simd);
    let per_thread = shared - shape.register;
    let _ = writeln!(out, ".kernel_attr PerThreadInputSize={per_thread}");
    for (bytes, what) in [
        (layout.local.size, "local variables"),
        (layout.frame.size, "frame for each lane"),
    ] {
        if bytes > 0 {
            let _ = writeln!(out, "// {bytes} bytes of {what}");
        }
    }
    let is_dynamic = |(id, _): &&(GlobalId, u32)| module.globals[id.index()].is_dynamic();
    if let Some((_, address)) = layout.local.addresses.iter().find(is_dynamic) {
        let _ = writeln!(out, "// dynamic local memory from byte {address}");
    }
    for (index, bits) in layout.samplers.iter().enumerate() {
        let _ = writeln!(out, "// sampler {index}: {bits:#x}, {}", Sampler(*bits));
    }
}
