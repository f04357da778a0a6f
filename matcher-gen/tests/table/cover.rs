//! The optimal cover, beside exhaustive search.

use std::collections::BTreeSet;

use dagsel_runtime::ir::{Function, NodeId, Op};
use dagsel_runtime::select::Cover;
use dagsel_runtime::text;
use fastrand::Rng;

use crate::agreement::tiles;
use crate::naive::Naive;
use crate::random::{self, Planter};
use crate::{compile, parse, select, selector};

/// The least cost of selecting all these nodes, over every choice of tiles.
fn least_cost(naive: &Naive, mut needed: BTreeSet<NodeId>) -> u64 {
    needed.retain(|node| naive.function[*node].op != Op::ARG);
    let Some(root) = needed.pop_last() else {
        return 0;
    };
    let ways = naive.tiles(root).into_iter().map(|tile| {
        let rest: BTreeSet<_> = needed.iter().copied().chain(tile.needs()).collect();
        (naive.rules[tile.rule].cost, rest)
    });
    let ways = BTreeSet::from_iter(ways).into_iter();
    let costs = ways.map(|(cost, rest)| u64::from(cost) + least_cost(naive, rest));
    costs.min().unwrap()
}

fn is_tree(function: &Function) -> bool {
    let mut nodes = function.nodes().map(|node| &function[node]);
    nodes.all(|node| node.op == Op::ARG || node.uses <= 1)
}

/// How often each cover was the cheapest.
#[derive(Debug, Default)]
struct Score {
    graphs: u32,
    greedy: u32,
    optimal: u32,
}

#[test]
fn the_optimal_cover_is_exact_on_trees_and_nearly_so_on_dags() {
    let (mut trees, mut dags) = (Score::default(), Score::default());
    for seed in 0..8 {
        let rng = &mut Rng::with_seed(seed);
        let rules = random::rules(rng, 20 + 8 * seed as usize);
        let file = random::pattern_file(&rules);
        let table = compile(&file);
        let greedy = selector(&table, "new");
        let optimal = greedy.with_cover(Cover::Optimal);
        for round in 0..120 {
            let function = &Planter::graph(rng, &rules, 1 + round % 4, round % 3 > 0);
            if function
                .nodes()
                .filter(|it| function[*it].op != Op::ARG)
                .count()
                > 16
            {
                continue;
            }
            let naive = Naive {
                rules: &rules,
                function,
                is_wide: true,
            };
            let context = || {
                let graph = text::print_function(function, &Default::default(), &[]);
                format!("seed {seed}, round {round}\n{file}\n{graph}")
            };
            let code = select(&optimal, function);
            for (root, tile) in tiles(&optimal, &code) {
                assert!(naive.tiles(root).contains(&tile), "{}", context());
            }
            let least = least_cost(&naive, naive.returned().iter().copied().collect());
            let (found, munched) = (optimal.cost(&code), greedy.cost(&select(&greedy, function)));
            assert!(least <= found && found <= munched, "{}", context());
            let score = if is_tree(function) {
                assert_eq!(found, least, "{}", context());
                &mut trees
            } else {
                &mut dags
            };
            score.graphs += 1;
            score.greedy += u32::from(munched == least);
            score.optimal += u32::from(found == least);
        }
    }
    for score in [trees, dags] {
        println!("{score:?}");
        assert!(score.graphs > 300, "too few graphs: {score:?}");
        assert!(score.greedy * 10 < score.graphs * 9, "too easy: {score:?}");
        assert!(score.optimal * 100 >= score.graphs * 98, "{score:?}");
    }
}

const FUSED: &str = "
def MUL : Inst<(ins GPR:$a, GPR:$b)> { let Cost = 3; }
def ADD : Inst<(ins GPR:$a, GPR:$b)>;
def MAD : Inst<(ins GPR:$a, GPR:$b, GPR:$c)> {
  let Cost = 3;
  let Costs = [CostOn<[Wide], 1>];
}
def : Pat<(mul i32:$a, $b), (MUL $a, $b)>;
def : Pat<(add i32:$a, $b), (ADD $a, $b)>;
def : Pat<(add (mul i32:$a, $b), $c), (MAD $a, $b, $c)>;
";

#[test]
fn a_shared_node_is_repeated_only_on_the_processor_where_that_is_cheaper() {
    let function = parse(
        "function @f(%a: i32, %b: i32, %c: i32, %d: i32) -> i32, i32 {
           %p = mul i32 %a, %b
           %x = add i32 %p, %c
           %y = add i32 %p, %d
           ret %x, %y
         }",
    );
    let table = compile(FUSED);
    let cost = |processor, cover| {
        let selector = selector(&table, processor).with_cover(cover);
        selector.cost(&select(&selector, &function))
    };
    assert_eq!(cost("old", Cover::Greedy), 3 + 3);
    assert_eq!(cost("old", Cover::Optimal), 3 + 1 + 1);
    assert_eq!(cost("new", Cover::Optimal), 1 + 1);
}
