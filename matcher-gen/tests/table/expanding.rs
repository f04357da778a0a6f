//! What the legality section says about a kind of node never changes which nodes are expanded.

use dagsel_runtime::ir::Op;
use dagsel_runtime::select::Scratch;

use crate::{compile, parse, selector};

const EXPANSION: &str = "
def SUB : Inst<(ins GPR:$a, GPR:$b)>;
def : Expand<(sub i32:$a, $b), (add $a, (mul $b, -1))>;";

/// The first difference has a masked operand, and is used twice.
const DIFFERENCES: &str = "function @f(%x: i32, %y: i32) -> i32 {
  %masked = and i32 %x, 254
  %first = sub i32 %masked, %y
  %second = sub i32 %y, %first
  %third = sub i32 %first, %second
  ret %third
}";

fn differences_left(table: &[u8], processor: &str, scratch: &mut Scratch) -> usize {
    let rewritten = selector(table, processor).rewrite(&parse(DIFFERENCES), scratch);
    let nodes = rewritten.as_ref().unwrap().node_list();
    nodes.iter().filter(|node| node.op == Op::SUB).count()
}

#[test]
fn a_pat_that_reads_facts_is_tried_on_each_node() {
    let scratch = &mut Scratch::default();
    for (guard, left) in [
        ("(seteq (known_zeros $a), 0)", 2),
        ("(setne (known_zeros $a), 0)", 1),
        ("(seteq (use_count $a), 1)", 1),
    ] {
        let pat = format!("let Guard = {guard} in def : Pat<(sub i32:$a, $b), (SUB $a, $b)>;");
        let table = compile(&format!("{EXPANSION}{pat}"));
        assert_eq!(differences_left(&table, "new", scratch), left, "{guard}");
    }
}

#[test]
fn a_pat_without_a_guard_selects_what_a_better_one_does_not() {
    let pats = "def : Pat<(sub i32:$a, $b), (SUB $a, $b)>;
        let Guard = (seteq (known_zeros $a), 0), AddedComplexity = 1 in def : Pat<(sub i32:$a, $b), (SUB $a, $b)>;";
    let table = compile(&format!("{EXPANSION}{pats}"));
    assert_eq!(differences_left(&table, "new", &mut Scratch::default()), 3);
}

#[test]
fn one_scratch_serves_several_processors() {
    let pat = "let Requires = [Wide] in def : Pat<(sub i32:$a, $b), (SUB $a, $b)>;";
    let (table, scratch) = (
        compile(&format!("{EXPANSION}{pat}")),
        &mut Scratch::default(),
    );
    let left = ["new", "old", "new"].map(|processor| differences_left(&table, processor, scratch));
    assert_eq!(left, [3, 0, 3]);
}
