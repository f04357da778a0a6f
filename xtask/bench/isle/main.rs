//! Selects the same functions by the same rules, with dagsel and with the Rust that ISLE generates.
//!
//! `isle` prints the rules as a pattern file. `isle TABLE ROUNDS` takes their binary table, checks
//! that both sides select the same instructions, and prints the least time of each.

mod graph;
mod peer;
mod rules;
mod to_tablegen;

use std::collections::BTreeSet;
use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use dagsel_runtime::description::Description;
use dagsel_runtime::machine::{MachineFunction, MachineInstruction, Opcode, Operand};
use dagsel_runtime::select::{Cover, Scratch, Selector};
use dagsel_runtime::table::Table;

use graph::Function;
use peer::Input;

/// Too many for a branch predictor to learn by heart.
const FUNCTIONS: u64 = 500;

/// Each instruction's number and inputs.
type Listing = Vec<(Option<u32>, Vec<Input>)>;

fn main() -> Result<(), Box<dyn Error>> {
    let rules = rules::generate();
    let [_, table, rounds] = &Vec::from_iter(std::env::args())[..] else {
        print!("{}", to_tablegen::source(&rules));
        return Ok(());
    };
    let bytes = std::fs::read(table)?;
    let table = Table::new(&bytes)?;
    let selector = Selector::new(table, to_tablegen::PROCESSOR)?.with_cover(Cover::Greedy);
    let functions = Vec::from_iter((0..FUNCTIONS).map(|seed| graph::random(&rules, seed)));
    let nodes: usize = functions.iter().map(|it| it.0.len()).sum();
    let (mut ours, mut theirs) = (Scratch::default(), peer::Scratch::default());

    let (description, mut selected) = (table.description()?, Vec::new());
    for (seed, function) in functions.iter().enumerate() {
        let listing = our_listing(
            &selector.select_function(function, &mut ours)?,
            &description,
        );
        if Some(&listing)
            != peer::select(function, &mut theirs)
                .map(their_listing)
                .as_ref()
        {
            return Err(format!("the selections of function {seed} differ").into());
        }
        selected.extend(listing.into_iter().filter_map(|(number, _)| number));
    }
    println!(
        "both select the same {} instructions for {nodes} nodes, by {} of {} rules",
        selected.len(),
        BTreeSet::from_iter(&selected).len(),
        rules.len(),
    );

    let (mut our_time, mut their_time) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..rounds.parse::<u32>()? {
        our_time = our_time.min(seconds(&functions, |it| {
            selector.select_function(it, &mut ours)
        }));
        their_time = their_time.min(seconds(&functions, |it| peer::select(it, &mut theirs)));
    }
    let per_node = |seconds: f64| seconds * 1e9 / nodes as f64;
    println!(
        "time: {:.1} ns a node, {:.2} times ISLE's {:.1}",
        per_node(our_time),
        our_time / their_time,
        per_node(their_time),
    );
    Ok(())
}

fn seconds<T>(functions: &[Function], mut select: impl FnMut(&Function) -> T) -> f64 {
    let start = Instant::now();
    for function in functions {
        black_box(select(function));
    }
    start.elapsed().as_secs_f64()
}

fn our_listing(code: &MachineFunction, description: &Description) -> Listing {
    let input = |operand: &Operand| match *operand {
        Operand::Virtual(register) => Input::Register(register.0),
        Operand::Immediate(bits) => Input::Immediate(bits),
        other => unreachable!("the rules have no {other:?}"),
    };
    let line = |instruction: &MachineInstruction| {
        let number = match instruction.opcode {
            Opcode::Target(id) => description[id].name["I".len()..].parse().ok(),
            Opcode::Generic(_) => None,
        };
        (number, code.inputs(instruction).iter().map(input).collect())
    };
    code.instructions().iter().map(line).collect()
}

fn their_listing(code: peer::Code) -> Listing {
    let line = |it: &peer::Instruction| {
        let inputs = &code.inputs[it.inputs.start as usize..it.inputs.end as usize];
        (it.number, inputs.to_vec())
    };
    code.instructions.iter().map(line).collect()
}
