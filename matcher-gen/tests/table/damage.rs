//! Damaged tables are refused, and those that pass the checksum do no harm.

use dagsel_runtime::analysis::{Analysed, Analysis};
use dagsel_runtime::select::{Cover, Scratch, Selector};
use dagsel_runtime::table::{Table, TableError, VERSION};
use fastrand::Rng;

use crate::compile;
use crate::random::{self, Planter, Rule};

const REWRITES: &str = "
def : Combine<(mul i32:$x, imm:$c), (shl $x, (cttz $c))> { let Guard = (seteq (ctpop $c), 1); }
def : Combine<(sub i32:$x, (xor $x, $y)), (sub (shl (and $x, $y), 1), $y)>;
def : Combine<(add i32:$x, $y), (xor $x, $y)> { let Guard = (seteq (or (known_zeros $x), (known_zeros $y)), -1); }
def : Expand<(shl i16:$x, $n), (trunc (shl (i32 (zext $x)), (zext $n)))>;
";

/// The magic word, the version and the checksum.
const HEADER_LENGTH: usize = 12;

fn sample(rng: &mut Rng) -> (Vec<Rule>, Vec<u8>) {
    let rules = random::rules(rng, 20);
    let table = compile(&(random::pattern_file(&rules) + REWRITES));
    (rules, table)
}

#[test]
fn a_truncated_changed_or_newer_table_is_refused() {
    let (_, table) = sample(&mut Rng::with_seed(1));
    for position in 0..table.len() {
        assert!(Table::new(&table[..position]).is_err());
        let mut changed = table.clone();
        changed[position] ^= 1 << (position % 8);
        assert!(Table::new(&changed).is_err());
    }
    let mut newer = table;
    newer[6] += 1;
    let error = Table::new(&newer).unwrap_err();
    assert_eq!(error, TableError::Version(VERSION + 1));
}

#[test]
fn an_embedded_table_has_the_description_of_a_checked_one() {
    let bytes: &[u8] = sample(&mut Rng::with_seed(3)).1.leak();
    let (checked, embedded) = (Table::new(bytes).unwrap(), Table::embedded(bytes).unwrap());
    assert_eq!(
        embedded.description().unwrap(),
        checked.description().unwrap()
    );
}

#[test]
fn no_table_that_loads_makes_the_interpreter_panic() {
    let rng = &mut Rng::with_seed(2);
    let (rules, table) = sample(rng);
    let function = Planter::graph(rng, &rules, 40, true);
    let code_length = table.len() - Table::new(&table).unwrap().description_size();
    let (scratch, mut selected) = (&mut Scratch::default(), 0);
    for round in 0..1500 {
        let mut bytes = table.clone();
        for _ in 0..rng.u8(1..6) {
            bytes[rng.usize(HEADER_LENGTH..code_length)] = rng.u8(..);
        }
        let checksum = crc32fast::hash(&bytes[HEADER_LENGTH..]);
        bytes[HEADER_LENGTH - 4..HEADER_LENGTH].copy_from_slice(&checksum.to_le_bytes());
        let Ok(selector) = Table::new(&bytes).and_then(|table| Selector::new(table, "new")) else {
            continue;
        };
        let facts = &Analysis::default();
        let rewritten = selector.rewrite(&function, scratch);
        let function = rewritten.as_ref().unwrap_or(&function);
        let selector = selector.with_cover([Cover::Greedy, Cover::Optimal][round % 2]);
        let outcome = selector.select_function(&Analysed { function, facts }, scratch);
        if let Ok(in_place) = selector.rewrite_in_place(function, scratch) {
            let _ = selector.select_function(&in_place, scratch);
        }
        selected += usize::from(outcome.is_ok());
    }
    assert!(
        selected > 500,
        "only {selected} damaged tables ran to the end"
    );
}
