//! The rules in ISLE, which knows neither commutativity nor ranks. Each order of a rule's operands
//! is a rule of its own, and priorities differ only where rules overlap, since each further
//! priority keeps ISLE from sharing tests.

use std::cmp::Reverse;
use std::fmt::Write;

use crate::rules::Pattern::{self, Immediate, Literal, Node, Short, Value};
use crate::rules::{COMMUTATIVE, CONSTANT, MAX_OPERATIONS, OPERATIONS, Rule, SHORT_LIMIT};

const PRELUDE: &str = "
(type Unit (primitive Unit))
(type NodeId (primitive NodeId))
(type Input (primitive Input))
(decl parts (u8 u8 NodeId NodeId u64) NodeId)
(extern extractor infallible parts parts)
(decl short (u64) u64)
(extern extractor short short)
(decl register (NodeId) Input)
(extern constructor register register)
(decl immediate (u64) Input)
(extern constructor immediate immediate)
(decl partial lower (NodeId) Unit)
(decl constant (u8 u64) NodeId)
";

/// One order of a rule's operands.
struct Variant {
    instruction: usize,
    width: u8,
    left: Pattern,
}

pub fn source(rules: &[Rule]) -> String {
    let mut out = format!("{PRELUDE}(extractor (constant w x) (parts {CONSTANT} w _ _ x))\n");
    for (opcode, name) in OPERATIONS.iter().enumerate() {
        _ = writeln!(out, "(decl i{name} (u8 NodeId NodeId) NodeId)");
        _ = writeln!(out, "(extractor (i{name} w a b) (parts {opcode} w a b _))");
    }
    for count in 1..=MAX_OPERATIONS + 1 {
        _ = writeln!(
            out,
            "(decl emit{count} (u32{}) Unit)",
            " Input".repeat(count)
        );
        _ = writeln!(out, "(extern constructor emit{count} emit{count})");
    }
    let variants = variants(rules);
    for (variant, priority) in variants.iter().zip(priorities(&variants)) {
        let Variant {
            instruction,
            width,
            left,
        } = variant;
        let mut inputs = vec![String::new(); rules[*instruction].variables];
        let left = spell(left, &width.to_string(), &mut inputs);
        let right = format!("emit{} {instruction} {}", inputs.len(), inputs.join(" "));
        _ = writeln!(out, "(rule {priority} (lower {left}) ({right}))");
    }
    out
}

/// Only the root's width is tested, as it implies the others.
fn spell(pattern: &Pattern, width: &str, inputs: &mut [String]) -> String {
    match pattern {
        Value(number) => inputs[*number] = format!("(register v{number})"),
        Immediate(number) | Short(number) => inputs[*number] = format!("(immediate v{number})"),
        _ => {}
    }
    match pattern {
        Value(number) => format!("v{number}"),
        Immediate(number) => format!("(constant {width} v{number})"),
        Short(number) => format!("(constant {width} (short v{number}))"),
        Literal(bits) => format!("(constant {width} {bits})"),
        Node(opcode, operands) => {
            let [a, b] = operands.each_ref().map(|it| spell(it, "_", inputs));
            format!("(i{} {width} {a} {b})", OPERATIONS[usize::from(*opcode)])
        }
    }
}

/// In the order in which dagsel tries them, without those that could never win.
fn variants(rules: &[Rule]) -> Vec<Variant> {
    let mut ranked: Vec<_> = rules.iter().enumerate().collect();
    ranked.sort_by_key(|(_, rule)| Reverse(rank(&rule.left)));
    let mut all: Vec<Variant> = Vec::new();
    for (instruction, rule) in ranked {
        for left in orders(&rule.left) {
            let width = rule.width;
            if !all
                .iter()
                .any(|it| it.width == width && includes(&it.left, &left))
            {
                all.push(Variant {
                    instruction,
                    width,
                    left,
                });
            }
        }
    }
    all
}

/// The lowest that let each variant beat the later ones that it overlaps.
fn priorities(variants: &[Variant]) -> Vec<usize> {
    let mut priorities = vec![0; variants.len()];
    for (index, variant) in variants.iter().enumerate().rev() {
        let later = variants.iter().zip(&priorities).skip(index + 1);
        let rivals =
            later.filter(|(it, _)| it.width == variant.width && overlap(&it.left, &variant.left));
        priorities[index] = rivals.map(|(_, priority)| priority + 1).max().unwrap_or(0);
    }
    priorities
}

fn rank(pattern: &Pattern) -> usize {
    match pattern {
        Value(_) => 0,
        Immediate(_) | Literal(_) => 1,
        Short(_) => 2,
        Node(_, operands) => 1 + operands.iter().map(rank).sum::<usize>(),
    }
}

fn orders(pattern: &Pattern) -> Vec<Pattern> {
    let Node(opcode, operands) = pattern else {
        return vec![pattern.clone()];
    };
    let [firsts, seconds] = operands.each_ref().map(orders);
    let pairs = (firsts.iter()).flat_map(|a| seconds.iter().map(move |b| [a, b]));
    let swapped = pairs.clone().filter(|_| *opcode < COMMUTATIVE);
    let all = pairs.chain(swapped.map(|[a, b]| [b, a]));
    all.map(|pair| Node(*opcode, Box::new(pair.map(Pattern::clone))))
        .collect()
}

/// Whether `wide` matches whatever `narrow` does.
fn includes(wide: &Pattern, narrow: &Pattern) -> bool {
    match (wide, narrow) {
        (Value(_), _) | (Immediate(_), Immediate(_) | Short(_) | Literal(_)) => true,
        (Short(_), Short(_)) => true,
        (Short(_), Literal(bits)) => *bits < SHORT_LIMIT,
        (Node(a, ours), Node(b, theirs)) => {
            a == b && (0..2).all(|i| includes(&ours[i], &theirs[i]))
        }
        _ => wide == narrow,
    }
}

fn overlap(one: &Pattern, other: &Pattern) -> bool {
    match (one, other) {
        (Node(a, ours), Node(b, theirs)) => a == b && (0..2).all(|i| overlap(&ours[i], &theirs[i])),
        _ => includes(one, other) || includes(other, one),
    }
}
