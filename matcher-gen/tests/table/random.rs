//! Random rules, and random graphs in which they nearly or wholly occur.

use std::fmt::{self, Write};

use dagsel_runtime::ir::{
    Builder, Flags, Function, NewNode, NodeId, Op, Parameter, ParameterKind, Signature, Type,
};
use fastrand::Rng;

const TYPES: [Type; 3] = [Type::I32, Type::I16, Type::I1];
const BINARY: [Op; 5] = [Op::ADD, Op::MUL, Op::XOR, Op::SUB, Op::SHL];
/// Constants are below this, so that equal ones are common.
const CONSTANTS: u64 = 4;

/// `Doubled` is an operand form: `(shl $x, 1)` gives `($x, 1)`, and anything else `($x, 0)`.
pub const FORM: &str = "
def Doubled : ComplexPattern<i32, (outs GPR:$value, i1imm:$twice)>;
def : Alternative<Doubled, (shl i32:$x, 1), (outs $x, 1)>;
def : Alternative<Doubled, (i32 $x), (outs $x, 0)>;
";

#[derive(Clone, Debug)]
pub enum Pattern {
    /// An index into [`Rule::variables`].
    Variable(usize),
    Literal(Type, u64),
    Node {
        op: Op,
        ty: Type,
        qualifier: Option<Qualifier>,
        operands: Vec<Pattern>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Qualifier {
    OneUse,
    NoSignedWrap,
}

/// How the rule's instruction takes a variable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Register,
    Immediate,
    Form,
}

/// A `Pat` that emits an instruction of its own, with an operand for each variable.
#[derive(Clone, Debug)]
pub struct Rule {
    pub left: Pattern,
    pub variables: Vec<(Type, Role)>,
    /// An immediate that must be below a bound.
    pub guard: Option<(usize, u64)>,
    /// Two forms that cannot both be doubled.
    pub exclusive: Option<(usize, usize)>,
    /// `true` for the new processor only, and `false` for the old.
    pub wide: Option<bool>,
    pub added_complexity: i64,
    pub cost: u32,
}

/// Each operation that gives `ty`, with its operands' types.
fn operations(ty: Type) -> Vec<(Op, Vec<Type>)> {
    if ty == Type::I1 {
        let compares = [Op::SETEQ, Op::SETULT].into_iter();
        let with_types = |op| [Type::I32, Type::I16].map(|ty| (op, vec![ty, ty]));
        return compares.flat_map(with_types).collect();
    }
    let conversion = match ty {
        Type::I32 => (Op::ZEXT, vec![Type::I16]),
        _ => (Op::TRUNC, vec![Type::I32]),
    };
    let binary = BINARY.into_iter().map(|op| (op, vec![ty, ty]));
    let others = [conversion, (Op::SELECT, vec![Type::I1, ty, ty])];
    binary.chain(others).collect()
}

/// `count` random rules among those that select each operation by itself.
pub fn rules(rng: &mut Rng, count: usize) -> Vec<Rule> {
    let mut rules: Vec<_> = (0..count).map(|_| Rule::random(rng)).collect();
    for ty in TYPES {
        rules.push(Rule::plain(
            Pattern::Variable(0),
            vec![(ty, Role::Immediate)],
        ));
        rules.extend(operations(ty).into_iter().map(|(op, types)| {
            let left = Pattern::Node {
                op,
                ty,
                qualifier: None,
                operands: (0..types.len()).map(Pattern::Variable).collect(),
            };
            Rule::plain(left, types.iter().map(|ty| (*ty, Role::Register)).collect())
        }));
    }
    rng.shuffle(&mut rules);
    rules
}

impl Rule {
    fn plain(left: Pattern, variables: Vec<(Type, Role)>) -> Rule {
        Rule {
            left,
            variables,
            guard: None,
            exclusive: None,
            wide: None,
            added_complexity: 0,
            cost: 2,
        }
    }

    fn random(rng: &mut Rng) -> Rule {
        let mut rule = Rule::plain(Pattern::Variable(0), Vec::new());
        let (ty, depth) = (TYPES[rng.usize(..6).saturating_sub(3)], rng.u32(1..=3));
        rule.left = rule.random_node(rng, ty, depth);
        let with_role = |role| {
            let numbers = 0..rule.variables.len();
            Vec::from_iter(numbers.filter(|number| rule.variables[*number].1 == role))
        };
        let (immediates, forms) = (with_role(Role::Immediate), with_role(Role::Form));
        let guarded = rng.choice(immediates).filter(|_| rng.bool());
        rule.guard = guarded.map(|number| (number, rng.u64(1..CONSTANTS)));
        if let [first, .., last] = forms[..] {
            rule.exclusive = rng.bool().then_some((first, last));
        }
        rule.wide = (rng.u8(..3) == 0).then(|| rng.bool());
        rule.added_complexity = [0, 0, 0, 1, -1][rng.usize(..5)];
        rule.cost = rng.u32(1..=5);
        rule
    }

    fn random_node(&mut self, rng: &mut Rng, ty: Type, depth: u32) -> Pattern {
        // Most rules have one of the first few operations, so that they overlap.
        let mut choices = operations(ty);
        let limit = if rng.bool() { 2 } else { choices.len() };
        let (op, types) = choices.swap_remove(rng.usize(..limit));
        let qualifier = match rng.u8(..10) {
            0 => Some(Qualifier::OneUse),
            1 if op == Op::ADD => Some(Qualifier::NoSignedWrap),
            _ => None,
        };
        let operand = |ty| match depth > 1 && rng.bool() {
            true => self.random_node(rng, ty, depth - 1),
            false => self.random_leaf(rng, ty),
        };
        Pattern::Node {
            op,
            ty,
            qualifier,
            operands: types.into_iter().map(operand).collect(),
        }
    }

    fn random_leaf(&mut self, rng: &mut Rng, ty: Type) -> Pattern {
        let is_repeatable = |it: &(Type, Role)| it.0 == ty && it.1 != Role::Immediate;
        let role = match (rng.u8(..8), self.variables.iter().position(is_repeatable)) {
            (0, Some(earlier)) => return Pattern::Variable(earlier),
            (1, _) if ty != Type::I1 => return Pattern::Literal(ty, rng.u64(..CONSTANTS)),
            (2, _) if ty != Type::I1 => Role::Immediate,
            (3..=5, _) if ty == Type::I32 => Role::Form,
            _ => Role::Register,
        };
        self.variables.push((ty, role));
        Pattern::Variable(self.variables.len() - 1)
    }

    fn term(&self, pattern: &Pattern) -> String {
        match pattern {
            Pattern::Variable(number) => match self.variables[*number] {
                (ty, Role::Immediate) => format!("({ty} imm:$v{number})"),
                (ty, _) => format!("{ty}:$v{number}"),
            },
            Pattern::Literal(ty, bits) => format!("({ty} {bits})"),
            Pattern::Node {
                op,
                ty,
                qualifier,
                operands,
            } => {
                let name = op.name().unwrap();
                let head = match qualifier {
                    Some(Qualifier::OneUse) => format!("With<{name}, [one_use]>"),
                    Some(Qualifier::NoSignedWrap) => format!("With<{name}, [nsw]>"),
                    None => name.to_owned(),
                };
                let operands: Vec<_> = operands.iter().map(|it| self.term(it)).collect();
                format!("({ty} ({head} {}))", operands.join(", "))
            }
        }
    }

    fn write(&self, out: &mut String, number: usize) -> fmt::Result {
        let variables = self.variables.iter().enumerate();
        let (fields, operands): (Vec<_>, Vec<_>) = variables
            .map(|(number, (ty, role))| {
                let kind = match role {
                    Role::Register => "GPR".to_owned(),
                    Role::Immediate => format!("{ty}imm"),
                    Role::Form => "Doubled".to_owned(),
                };
                (format!("{kind}:$v{number}"), format!("$v{number}"))
            })
            .unzip();
        writeln!(out, "def I{number} : Inst<(ins {})> {{", fields.join(", "))?;
        writeln!(out, "  let Cost = {};", self.cost)?;
        if let Some((a, b)) = self.exclusive {
            writeln!(out, "  let Guard = (not (and $v{a}_twice, $v{b}_twice));")?;
        }
        let (left, operands) = (self.term(&self.left), operands.join(", "));
        writeln!(out, "}}\ndef : Pat<{left}, (I{number} {operands})> {{")?;
        writeln!(out, "  let AddedComplexity = {};", self.added_complexity)?;
        if let Some((variable, bound)) = self.guard {
            writeln!(out, "  let Guard = (setult $v{variable}, {bound});")?;
        }
        if let Some(wide) = self.wide {
            let field = if wide { "Requires" } else { "Unless" };
            writeln!(out, "  let {field} = [Wide];")?;
        }
        writeln!(out, "}}")
    }
}

/// Rule `n` emits the instruction `In`.
pub fn pattern_file(rules: &[Rule]) -> String {
    let mut text = FORM.to_owned();
    for (number, rule) in rules.iter().enumerate() {
        rule.write(&mut text, number).unwrap();
    }
    text
}

/// Plants left sides, whose variables are other nodes, and returns some of the values.
pub struct Planter<'a> {
    rng: &'a mut Rng,
    builder: Builder,
    values: Vec<NodeId>,
    /// Whether a value may get several users.
    shares: bool,
}

impl Planter<'_> {
    pub fn graph(rng: &mut Rng, rules: &[Rule], plantings: usize, shares: bool) -> Function {
        let parameter = |ty| Parameter::new(String::new(), ParameterKind::Value, ty);
        let mut builder = Builder::new(Signature {
            parameters: TYPES.repeat(64).into_iter().map(parameter).collect(),
            ..Signature::default()
        });
        let entry = builder.new_block();
        builder.start_block(entry);
        let mut planter = Planter {
            rng,
            builder,
            values: Vec::new(),
            shares,
        };
        for _ in 0..plantings {
            let rule = &rules[planter.rng.usize(..rules.len())];
            let root = planter.plant(rule, &rule.left, &mut vec![None; rule.variables.len()]);
            planter.values.push(root);
        }
        let results = planter.values.iter().rev().step_by(2).copied();
        let results: Vec<_> = results.collect();
        planter.builder.node(Op::RET, Type::VOID, &results);
        planter.builder.finish()
    }

    fn plant(&mut self, rule: &Rule, pattern: &Pattern, bound: &mut [Option<NodeId>]) -> NodeId {
        match pattern {
            Pattern::Literal(ty, bits) if self.rng.u8(..8) > 0 => {
                self.builder.constant(*ty, (*bits).into())
            }
            Pattern::Literal(ty, _) => self.value(*ty),
            Pattern::Variable(number) => {
                let (ty, role) = rule.variables[*number];
                let node = match (bound[*number], role, self.rng.u8(..8)) {
                    (Some(earlier), _, 1..) if self.shares => earlier,
                    (_, Role::Immediate, 1..) => self.constant(ty),
                    (_, Role::Form, 3..) => {
                        let operands = [self.value(ty), self.builder.constant(ty, 1)];
                        self.builder.node(Op::SHL, ty, &operands)
                    }
                    _ => self.value(ty),
                };
                *bound[*number].insert(node)
            }
            Pattern::Node {
                op, ty, operands, ..
            } => {
                let operands = operands.iter().map(|it| self.plant(rule, it, bound));
                let mut operands: Vec<_> = operands.collect();
                if op.is_commutative() && self.rng.bool() {
                    operands.swap(0, 1);
                }
                let has_flag = *op == Op::ADD && self.rng.bool();
                let flags = if has_flag { Flags::NSW } else { Flags::NONE };
                let node = (self.builder).add(NewNode::new(*op, *ty).flags(flags), &operands);
                if self.shares && self.rng.u8(..6) == 0 {
                    self.values.push(node);
                }
                node
            }
        }
    }

    fn constant(&mut self, ty: Type) -> NodeId {
        self.builder.constant(ty, self.rng.u64(..CONSTANTS).into())
    }

    /// An earlier value, a constant or an argument.
    fn value(&mut self, ty: Type) -> NodeId {
        let function = self.builder.function();
        let earlier = (self.values.iter()).rposition(|value| function[*value].ty == ty);
        match (earlier, self.rng.u8(..8)) {
            (Some(index), 0..2) if self.shares => self.values[index],
            (Some(index), 0..5) => self.values.remove(index),
            (_, 5) => self.constant(ty),
            _ => {
                let offset = TYPES.iter().position(|it| *it == ty).unwrap();
                let part = self.rng.usize(..64) * TYPES.len() + offset;
                let argument = NewNode::new(Op::ARG, ty).payload(part as u64);
                self.builder.add(argument, &[])
            }
        }
    }
}
