//! The table and the naive matcher select the same on random rules and graphs.

use dagsel_runtime::ir::NodeId;
use dagsel_runtime::machine::{MachineFunction, Opcode, Operand};
use dagsel_runtime::select::{Scratch, Selector};
use dagsel_runtime::text;
use fastrand::Rng;

use crate::naive::{Input, Naive, Tile};
use crate::random::{self, Planter};
use crate::{compile, select_with, selector};

/// Selected code in the naive matcher's terms.
pub fn tiles(selector: &Selector, code: &MachineFunction) -> Vec<(NodeId, Tile)> {
    let description = selector.table().description().unwrap();
    let input = |operand: &Operand| match operand {
        Operand::Immediate(bits) => Input::Bits(*bits),
        register => {
            let mut instructions = code.instructions().iter();
            let definition = instructions.find(|it| code.results(it).contains(register));
            Input::Node(definition.unwrap().node)
        }
    };
    let selected = code.instructions().iter().filter_map(|instruction| {
        let Opcode::Target(id) = instruction.opcode else {
            return None;
        };
        let tile = Tile {
            rule: description[id].name[1..].parse().unwrap(),
            inputs: code.inputs(instruction).iter().map(input).collect(),
        };
        Some((instruction.node, tile))
    });
    selected.collect()
}

#[test]
fn the_table_agrees_with_a_naive_matcher() {
    let (mut all, mut contested) = (0, 0);
    let scratch = &mut Scratch::default();
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let rules = random::rules(rng, 10 + 5 * seed as usize);
        let file = random::pattern_file(&rules);
        let table = compile(&file);
        for (processor, is_wide) in [[("old", false); 3], [("new", true); 3]].concat() {
            let function = &Planter::graph(rng, &rules, 30, true);
            let selector = selector(&table, processor);
            let naive = Naive {
                rules: &rules,
                function,
                is_wide,
            };
            let expected = naive.munch();
            let [code, again] = [(); 2].map(|()| select_with(&selector, function, scratch));
            assert_eq!(code, again, "seed {seed}: remembered tiles differ");
            let found = tiles(&selector, &code);
            let difference = expected
                .iter()
                .rev()
                .zip(found.iter().rev())
                .find(|(a, b)| a != b);
            assert!(
                expected == found,
                "seed {seed}, {processor}: {difference:?}\n{file}\n{}",
                text::print_function(function, &Default::default(), &[])
            );
            all += expected.len();
            contested += expected
                .iter()
                .filter(|(root, _)| naive.tiles(*root).len() > 2)
                .count();
        }
    }
    assert!(
        contested * 4 > all,
        "few roots had a real choice: {contested} of {all}"
    );
}
