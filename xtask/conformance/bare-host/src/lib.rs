//! A host without `std`. If any dependency linked it, there would be two panic handlers.
#![no_std]
#![deny(warnings)]

#[cfg(feature = "std")]
extern crate std;

pub mod rules {
    include!(concat!(env!("OUT_DIR"), "/rules.rs"));
}

use dagsel_runtime::graph::Graph;
use dagsel_runtime::select::{Scratch, Selector};

pub fn first_instruction(graph: &impl Graph) -> Option<&'static str> {
    let selector = Selector::new(rules::table(), "names").ok()?;
    let code = selector.select_function(graph, &mut Scratch::default());
    let opcode = code.ok()?.instructions().first()?.opcode;
    Some(rules::Instruction::of(opcode)?.name())
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
