//! One seeded set of rules, in neither language. Rule `n` emits instruction `n`, whose operands
//! are the rule's variables.

use fastrand::Rng;

const RULE_COUNT: usize = 400;
/// A rule matches at most so many operations, and so has at most one more variable.
pub const MAX_OPERATIONS: usize = 4;
pub const WIDTHS: [u8; 2] = [32, 64];
/// The guard of a [`Pattern::Short`].
pub const SHORT_LIMIT: u64 = 1 << 16;

/// An opcode is an index into this, or [`CONSTANT`]. The first [`COMMUTATIVE`] commute.
pub const OPERATIONS: [&str; 12] = [
    "add", "mul", "and", "or", "xor", "smin", "umax", "sub", "shl", "srl", "sra", "rotl",
];
pub const COMMUTATIVE: u8 = 7;
pub const CONSTANT: u8 = OPERATIONS.len() as u8;

#[derive(Clone, PartialEq)]
pub struct Rule {
    pub width: u8,
    pub left: Pattern,
    pub variables: usize,
}

/// Variables are numbered from left to right.
#[derive(Clone, PartialEq)]
pub enum Pattern {
    Value(usize),
    Immediate(usize),
    /// An immediate with a guard.
    Short(usize),
    Literal(u64),
    Node(u8, Box<[Pattern; 2]>),
}

/// Each operation on two registers and on a register and an immediate, then random trees.
pub fn generate() -> Vec<Rule> {
    let mut rules = Vec::new();
    for width in WIDTHS {
        let rule = |left, variables| Rule {
            width,
            left,
            variables,
        };
        rules.push(rule(Pattern::Immediate(0), 1));
        for opcode in 0..CONSTANT {
            let with = |second| Pattern::Node(opcode, Box::new([Pattern::Value(0), second]));
            rules.extend([Pattern::Value(1), Pattern::Short(1)].map(|it| rule(with(it), 2)));
        }
    }
    let mut rng = Rng::with_seed(0);
    while rules.len() < RULE_COUNT {
        // As in real back ends, most rules are small.
        let operations = [1, 2, 2, 2, 2, 3, 3, MAX_OPERATIONS][rng.usize(..8)];
        let (width, mut variables) = (WIDTHS[rng.usize(..WIDTHS.len())], 0);
        let left = tree(&mut rng, operations, &mut variables);
        let rule = Rule {
            width,
            left,
            variables,
        };
        if !rules.contains(&rule) {
            rules.push(rule);
        }
    }
    rules
}

fn tree(rng: &mut Rng, operations: usize, variables: &mut usize) -> Pattern {
    if operations == 0 {
        return variable(Pattern::Value, variables);
    }
    let on_right = rng.usize(..operations);
    let first = tree(rng, operations - 1 - on_right, variables);
    let second = match (on_right, rng.u8(..6)) {
        (0, 0) => variable(Pattern::Immediate, variables),
        (0, 1) => variable(Pattern::Short, variables),
        (0, 2) => Pattern::Literal([1, 8, 16, 31][rng.usize(..4)]),
        _ => tree(rng, on_right, variables),
    };
    Pattern::Node(rng.u8(..CONSTANT), Box::new([first, second]))
}

fn variable(kind: fn(usize) -> Pattern, variables: &mut usize) -> Pattern {
    *variables += 1;
    kind(*variables - 1)
}
