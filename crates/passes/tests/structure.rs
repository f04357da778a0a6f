//! Random control-flow graphs nest after `structurize`, and visit the same blocks as before.

#[expect(dead_code, reason = "one pass is enough here")]
mod common;

use std::collections::BTreeSet;
use std::fmt::Write;

use common::prepare;
use dagsel_passes::Pass;
use dagsel_runtime::ir::{BlockId, Cfg, Dominators, Function, Module};
use dagsel_runtime::text;
use dagsel_verify::simulate::{self, Argument, Launch};

/// Each block mixes its number into a hash, which picks the successor. Only a block's first edge
/// may lead backwards, and only while there is fuel.
fn tangle(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let count = random.usize(2..14);
    let mut successors = vec![vec![1]];
    for block in 1..count {
        let (any, later) = (random.usize(1..=count), random.usize(block + 1..=count));
        successors.push(match random.u8(..10) {
            0 => vec![],
            1 | 2 => vec![later],
            _ if any == block + 1 => vec![later],
            _ => vec![any, block + 1],
        });
    }
    successors.push(vec![]);

    let mut out = String::from("function @f(%h0: i32, %f0: i32) -> i32 {\nb0:\nbr b1\n");
    for (b, targets) in successors.iter().enumerate().skip(1) {
        let sources = (0..count).filter(|it| successors[*it].contains(&b));
        let sources: Vec<_> = sources.collect();
        let phi = |name: char| {
            let inputs = sources.iter().map(|it| format!("[b{it}: %{name}{it}]"));
            match sources[..] {
                [] => "freeze i32 0".to_owned(),
                [only] if only < b => format!("freeze i32 %{name}{only}"),
                _ => format!("phi i32 {}", Vec::from_iter(inputs).join(", ")),
            }
        };
        let (hash, fuel) = (phi('h'), phi('f'));
        writeln!(out, "b{b}:\n%hash{b} = {hash}\n%fuel{b} = {fuel}").unwrap();
        writeln!(
            out,
            "%m{b} = mul i32 %hash{b}, 0x9e3779b1\n%h{b} = add i32 %m{b}, {b}"
        )
        .unwrap();
        writeln!(
            out,
            "%f{b} = add i32 %fuel{b}, -1\n%has{b} = setgt i1 %f{b}, 0"
        )
        .unwrap();
        writeln!(
            out,
            "%bit{b} = setgt i1 %h{b}, 0\n%c{b} = and i1 %bit{b}, %has{b}"
        )
        .unwrap();
        match targets[..] {
            [yes, no] => writeln!(out, "brcond %c{b}, b{yes}, b{no}"),
            [next] => writeln!(out, "br b{next}"),
            _ => writeln!(out, "ret %h{b}"),
        }
        .unwrap();
    }
    out + "}\n"
}

type Graph = Vec<BTreeSet<usize>>;

/// The graph with each loop's back edges led to a new block that goes on to the loop's exit, and
/// without its breaks. `None` if a loop has several exits or back edges, or does not end in a
/// test. Other cycles remain.
fn unrolled(function: &Function) -> Option<Graph> {
    let (cfg, exit) = (Cfg::new(function), function.block_count());
    let dominators = Dominators::new(&cfg);
    let edges = function.blocks().map(|block| {
        let successors = BTreeSet::from_iter(function.successors(block).map(|it| it.index()));
        if successors.is_empty() {
            BTreeSet::from([exit])
        } else {
            successors
        }
    });
    let mut edges: Graph = edges.chain([BTreeSet::new()]).collect();
    for &header in cfg.reverse_postorder().iter().rev() {
        let first = header.index();
        let mut body = BTreeSet::from([first]);
        let is_below = |it: usize| dominators.dominates(header, BlockId::new(it));
        let mut below = BTreeSet::from_iter((0..exit).filter(|it| is_below(*it)));
        while let Some(next) = (exit + 1..edges.len())
            .find(|end| !below.contains(end) && below.iter().any(|it| edges[*it].contains(end)))
        {
            below.insert(next);
        }
        if !below.iter().any(|it| edges[*it].contains(&first)) {
            continue;
        }
        while let Some(&next) = below
            .iter()
            .find(|it| !body.contains(it) && !edges[**it].is_disjoint(&body))
        {
            body.insert(next);
        }
        let latches = Vec::from_iter(body.iter().filter(|it| edges[**it].contains(&first)));
        matches!(latches[..], [latch] if edges[*latch].len() == 2).then_some(())?;
        let (end, mut exits) = (edges.len(), BTreeSet::new());
        for block in &body {
            exits.extend(&edges[*block] - &body);
            let inside = &edges[*block] & &body;
            edges[*block] = inside
                .into_iter()
                .map(|it| if it == first { end } else { it })
                .collect();
        }
        (exits.len() <= 1).then(|| edges.push(exits))?;
    }
    Some(edges)
}

/// Whether the graph shrinks to one block by folding sequences and arms.
fn nests(function: &Function) -> bool {
    let Some(mut edges) = unrolled(function) else {
        return false;
    };
    while let Some((source, block)) = (1..edges.len()).find_map(|block| {
        let sources = Vec::from_iter((0..edges.len()).filter(|it| edges[*it].contains(&block)));
        let [source] = sources[..] else { return None };
        (edges[source].len() == 1 || edges[block].len() == 1).then_some((source, block))
    }) {
        let onward = std::mem::take(&mut edges[block]);
        edges[source].remove(&block);
        edges[source].extend(onward);
    }
    edges[0].is_empty()
}

fn result(module: &Module, function: &Function, hash: u32) -> String {
    let arguments = [hash, 30].map(|it| Argument::Value(it.to_le_bytes().into()));
    let outcome = simulate::run(module, function, &Launch::new(arguments.into()));
    format!("{:?}", outcome.unwrap().results)
}

#[test]
fn any_graph_nests_and_keeps_its_meaning() {
    let description = common::target(&[Pass::Structurize]);
    let mut tangled = 0;
    for seed in 0..400 {
        let source = tangle(seed);
        let module = text::parse(&source, &[]).unwrap_or_else(|it| panic!("{source}{it}"));
        let before = &module.functions[0];
        let after = prepare(&module, before, &description).unwrap();
        let show = || source.clone() + &text::print_function(&after, &module, &[]);
        assert!(nests(&after), "{}seed {seed}", show());
        for hash in 0..8 {
            let [expected, found] = [before, &after].map(|it| result(&module, it, hash));
            assert_eq!(expected, found, "{}seed {seed}", show());
        }
        let tidied = prepare(&module, before, &common::target(&[])).unwrap();
        tangled += usize::from(!nests(&tidied));

        let again = prepare(&module, &after, &description).unwrap();
        assert_eq!(
            again.block_count(),
            after.block_count(),
            "{}seed {seed}",
            show()
        );
    }
    assert!(tangled > 100, "only {tangled} graphs needed the pass");
}
