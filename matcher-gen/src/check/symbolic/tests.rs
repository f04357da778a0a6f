//! Holds the evaluators of terms against each other, on random guards with flags, poison and
//! `freeze`. [`Terms::evaluate`] is the reference.

use std::fmt::Write;

use dagsel_diagnostics::Sources;
use dagsel_model::evaluate::{Evaluator, Fault, NoEffects};
use dagsel_model::value::Value;
use dagsel_runtime::description::{Description, Semantics};
use dagsel_runtime::ir::{Builder, Op, Signature, Type};
use dagsel_runtime::select::{Scratch, Selector};
use dagsel_runtime::table::Table;
use dagsel_runtime::term::{Term, TermId, TermKind, Terms};
use fastrand::Rng;

use super::instance::compute_guard;
use super::{Graph, Model};
use crate::table::{Details, encode};

const GUARDS: usize = 300;
const INPUTS: usize = 6;

/// A `probe` names its rule in its first operand. The others become `$a`, `$b` and `$limit`.
const HEADER: &str = r#"
include "dagsel.td"
def : Target<"test">;
def : Processor<"cpu", []>;
def GPR : RegisterClass<[i32]>;
def probe : SDNode<"probe", SDTFixed<1, [i32, i32, i32, i32, i32]>>;
class Inst<dag guard> : Instruction {
  let OutOperandList = (outs GPR:$dst);
  let InOperandList = (ins i32imm:$a, i32imm:$b, i32imm:$limit);
  let Guard = guard;
}
"#;

/// In a shape, `N` stands for a random `i32` term and `B` for a random `i1` term.
const NUMBERS: &[&str] = &[
    "(freeze N)",
    "(freeze (With<add, [nuw]> N, N))",
    "(select B, N, N)",
    "(add N, N)",
    "(With<add, [nsw]> N, N)",
    "(With<sub, [nuw]> N, N)",
    "(With<mul, [nsw]> N, N)",
    "(With<or, [disjoint]> N, N)",
    "(With<srl, [exact]> N, (and N, 3))",
    "(and N, N)",
    "(xor N, N)",
    "(shl N, N)",
    "(srl N, N)",
    "(sra N, N)",
    "(udiv N, N)",
    "(srem N, N)",
    "(cttz_zero_undef N)",
    "(zext B)",
    "(With<zext, [nneg]> (i16 (trunc N)))",
    "(sext (i16 (With<trunc, [nuw]> N)))",
    "(bitconvert (With<fneg, [nnan]> (f32 (bitconvert N))))",
    "(fp_to_sint (f32 (bitconvert N)))",
];
const BOOLEANS: &[&str] = &[
    "(and B, B)",
    "(or B, B)",
    "(xor B, B)",
    "(freeze B)",
    "(seteq N, N)",
    "(seteq N, 0)",
    "(setult N, N)",
    "(setge N, N)",
];

fn number(rng: &mut Rng) -> u32 {
    let edges = [0, 0, 1, 2, 31, 32, 0x8000, 1 << 31, u32::MAX];
    rng.choice(edges)
        .filter(|_| rng.u8(..4) > 0)
        .unwrap_or(rng.u32(..))
}

fn fill(shape: &str, rng: &mut Rng, depth: u32) -> String {
    let part = |letter| match letter {
        'N' if depth == 0 || rng.u8(..4) == 0 => {
            let literal = format!("(i32 {})", number(rng));
            rng.choice(["$a", "$b", &literal]).unwrap().to_owned()
        }
        'N' => format!(
            "(i32 {})",
            fill(rng.choice(NUMBERS).unwrap(), rng, depth - 1)
        ),
        'B' if depth == 0 => fill("(setult N, N)", rng, 0),
        'B' => format!(
            "(i1 {})",
            fill(rng.choice(BOOLEANS).unwrap(), rng, depth - 1)
        ),
        _ => letter.into(),
    };
    shape.chars().map(part).collect()
}

fn by_reference(guard: &Semantics, term: TermId, fields: [u32; 4]) -> Option<u128> {
    let mut values = Vec::new();
    (guard.terms).evaluate(|field| Some(fields[field as usize].into()), &mut values);
    values[term.index()]
}

/// The compiled guard in the interpreter, after the table compiler has folded its constant parts.
fn by_table(selector: &Selector, rule: usize, [_, a, b, limit]: [u32; 4]) -> bool {
    let mut builder = Builder::new(Signature::default());
    let entry = builder.new_block();
    builder.start_block(entry);
    let operands = [rule as u32, a, b, limit].map(|it| builder.constant(Type::I32, it.into()));
    let probe = builder.node(Op::declared(0), Type::I32, &operands);
    builder.node(Op::RET, Type::VOID, &[probe]);
    (selector.select_function(&builder.finish(), &mut Scratch::default())).is_ok()
}

/// The checker's condition, once from literals and once from symbols that get their values later.
fn by_checker(guard: &Semantics, fields: [u32; 4]) -> [bool; 2] {
    let mut graph = Graph::new();
    let literals = fields.map(|it| graph.literal(Type::I32, it));
    let symbols = fields.map(|_| graph.symbol(Type::I32));
    let conditions = [literals, symbols].map(|it| compute_guard(&mut graph, guard, &it));
    let mut model = Model::default().changed(symbols.into_iter().zip(fields.map(u128::from)));
    conditions.map(|it| model.holds(&graph, it))
}

/// The evaluator of the simulator. There `and` and `or` read both operands, as a `select` does not.
fn by_model(guard: &Semantics, term: TermId, fields: [u32; 4]) -> Result<Option<u128>, Fault> {
    let lazily = |(_, term): (_, &Term)| {
        let (operands, it) = match (term.kind, term.ty, &term.operands[..]) {
            (TermKind::Operation(Op::AND, it), Type::I1, &[a, b]) => (vec![a, b, a], it),
            (TermKind::Operation(Op::OR, it), Type::I1, &[a, b]) => (vec![a, a, b], it),
            _ => return term.clone(),
        };
        let kind = TermKind::Operation(Op::SELECT, it);
        Term {
            kind,
            operands,
            ..*term
        }
    };
    let (terms, description) = (
        Terms::from_iter(guard.terms.iter().map(lazily)),
        Description::default(),
    );
    let fields = fields.map(|it| Value::new(Type::I32, it.into()));
    let mut evaluation = Evaluator::new(&description).terms(&terms, &fields);
    Ok(evaluation.value(term, &mut NoEffects)?.bits())
}

#[test]
fn the_evaluators_of_terms_agree() {
    let rng = &mut Rng::with_seed(0);
    let texts = Vec::from_iter((0..GUARDS).map(|_| fill("(setule N, $limit)", rng, 3)));
    let mut file = HEADER.to_owned();
    for (rule, text) in texts.iter().enumerate() {
        let left = format!("(probe {rule}, imm:$a, imm:$b, imm:$limit)");
        writeln!(file, "def I{rule} : Inst<{text}>;").unwrap();
        writeln!(file, "def : Pat<{left}, (I{rule} $a, $b, $limit)>;").unwrap();
    }
    let mut sources = Sources::default();
    let root = sources.add("test.td", file);
    let set = crate::read(&mut sources, root, &Default::default());
    let set = set.unwrap_or_else(|errors| panic!("{}", errors[0].render(&sources)));
    let table = encode(&set, Details::Keep).unwrap();
    let selector = Selector::new(Table::new(&table).unwrap(), "cpu").unwrap();

    let mut poisons = 0;
    for (rule, text) in texts.iter().enumerate() {
        let mut instructions = set.description.instructions.iter();
        let instruction = instructions
            .find(|it| it.name == format!("I{rule}"))
            .unwrap();
        let guard = instruction.guard.as_ref().unwrap();
        let term = guard.terms[guard.results[0]].operands[0];
        for _ in 0..INPUTS {
            let [a, b] = [(); 2].map(|()| number(rng));
            let case = format!("{text} with $a = {a}, $b = {b}");
            let value = by_reference(guard, term, [0, a, b, 0]);
            poisons += usize::from(value.is_none());
            match by_model(guard, term, [0, a, b, 0]) {
                Err(Fault::Undefined(_)) => assert!(text.contains("div") || text.contains("rem")),
                modelled => assert_eq!(modelled, Ok(value), "model: {case}"),
            }
            // A guard shows only whether it holds, so two limits pin the value down.
            let value = value.map(|it| it as u32);
            for limit in value.map_or([u32::MAX; 2], |it| [it, it.wrapping_sub(1)]) {
                let (fields, holds) = ([0, a, b, limit], value.is_some_and(|it| it <= limit));
                assert_eq!(by_table(&selector, rule, fields), holds, "table: {case}");
                assert_eq!(by_checker(guard, fields), [holds; 2], "checker: {case}");
            }
        }
    }
    let cases = GUARDS * INPUTS;
    assert!((cases / 10..cases / 2).contains(&poisons), "{poisons}");
}
