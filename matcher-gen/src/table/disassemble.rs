//! A table's code as text, one step a line.

use std::collections::BTreeMap;
use std::fmt::Write;

use dagsel_runtime::description::{Description, ProcessorId};
use dagsel_runtime::ir::{Flags, Op, Spaces, Type};
use dagsel_runtime::rewrite::recipe::{self, Ingredient, Matched};
use dagsel_runtime::table::code::{Expression, MAX_EXPRESSION_DEPTH, Reader, Reference, Step};
use dagsel_runtime::table::{Phase, Program, Table};
use dagsel_runtime::term::Fact;

/// Lists every step that an entry of the table leads to.
pub fn disassemble(table: &Table, description: &Description) -> String {
    let mut text = String::new();
    for phase in Phase::ALL {
        let program = table.program(phase);
        let listing = Listing {
            table,
            description,
            program,
        };
        let _ = writeln!(text, "{}: {} bytes", phase.name(), table.size(phase));
        listing.write(&mut text);
    }
    text
}

struct Listing<'a> {
    table: &'a Table<'a>,
    description: &'a Description,
    program: &'a Program<'a>,
}

fn name<T>(items: &[T], index: u64, name: impl Fn(&T) -> &str) -> String {
    items
        .get(index as usize)
        .map_or("?", name)
        .escape_debug()
        .to_string()
}

fn type_name(code: u64) -> String {
    Type::from_code(code as u16).map_or("?".into(), |ty| ty.to_string())
}

fn slot(code: &mut Reader) -> String {
    format!("s{}", code.byte())
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

impl Listing<'_> {
    fn write(&self, text: &mut String) {
        let forms = (0..self.program.form_count()).filter_map(|form| {
            let label = name(&self.description.forms, form as u64, |it| &it.name);
            Some((self.program.form(form)? + 1, format!("form {label}")))
        });
        let roots = (self.program.roots())
            .filter_map(|op| Some((self.program.root(op)?, self.op(op.0.into()))));
        let mut pending = BTreeMap::<usize, Vec<String>>::new();
        for (position, label) in forms.chain(roots) {
            pending.entry(position).or_default().push(label);
        }
        while let Some((position, labels)) = pending.pop_first() {
            let mut code = Reader::new(self.program.code, position);
            let step = Step::from_byte(code.byte());
            let mut targets = Vec::new();
            let operands = self.operands(step, &mut code, &mut targets);
            let ends = matches!(
                step,
                Step::Fail | Step::Jump | Step::Return | Step::Accept | Step::Rewrite
            );
            if !ends && !matches!(step, Step::SwitchOp | Step::SwitchType | Step::SwitchBits) {
                targets.push(code.position);
            }
            for target in targets {
                pending.entry(target).or_default();
            }
            labels
                .iter()
                .for_each(|label| _ = writeln!(text, "  {label}:"));
            let line = format!("{position:8}  {:<10} {operands}", format!("{step:?}"));
            let _ = writeln!(text, "{}", line.trim_end());
        }
    }

    fn op(&self, number: u64) -> String {
        self.description
            .op_name(Op(number as u16))
            .escape_debug()
            .to_string()
    }

    fn key(&self, step: Step, key: u64) -> String {
        match step {
            Step::Op | Step::TryOp | Step::SwitchOp => self.op(key),
            Step::Type | Step::SwitchType => type_name(key),
            _ => format!("{key:#x}"),
        }
    }

    fn operands(&self, step: Step, code: &mut Reader, targets: &mut Vec<usize>) -> String {
        let description = self.description;
        let mut go = |target: usize| {
            targets.push(target);
            target.to_string()
        };
        match step {
            Step::Fail | Step::End => String::new(),
            Step::Try => format!("else {}", go(code.target())),
            Step::TryOp => format!(
                "{} {} else {}",
                slot(code),
                self.op(code.number()),
                go(code.target())
            ),
            Step::Jump => go(code.target()),
            Step::SwitchOp | Step::SwitchType | Step::SwitchBits => {
                let slot = slot(code);
                let cases = code.switch().iter();
                format!(
                    "{slot} {}",
                    list(cases.map(|(key, to)| format!("{}: {}", self.key(step, key), go(to))))
                )
            }
            Step::Op | Step::Type | Step::Bits => {
                format!("{} {}", slot(code), self.key(step, code.number()))
            }
            Step::Same => format!("{} {}", slot(code), slot(code)),
            Step::Flags => format!(
                "{} {}",
                slot(code),
                list(Flags(code.number() as u16).names().map(String::from))
            ),
            Step::Access => {
                let (slot, spaces, limits) =
                    (slot(code), Spaces(code.number() as u32), code.byte());
                let spaces = spaces.iter().map(|space| space.to_string());
                let align = (limits > 1).then(|| format!("align {}", 1u128 << (limits >> 1)));
                let volatile = ["plain", "maybe volatile"][usize::from(limits & 1)].to_string();
                format!("{slot} {}", list(spaces.chain(align).chain([volatile])))
            }
            Step::OneUse | Step::Foldable | Step::Commute => slot(code),
            Step::Processor => self.processors(code.number() as usize),
            Step::Guard => self.expression(code.number()),
            Step::Open => format!("{} {}", slot(code), code.byte()),
            Step::Compute => format!(
                "{} {}",
                type_name(code.number()),
                self.expression(code.number())
            ),
            Step::Physical => name(&description.registers, code.number(), |it| &it.name),
            Step::Rule => match description.rules.get(code.number() as usize) {
                Some(rule) => format!("{}:{} {}", rule.file, rule.line, rule.name)
                    .escape_debug()
                    .to_string(),
                None => "?".into(),
            },
            Step::Begin => name(&description.instructions, code.number(), |it| &it.name),
            Step::Define => match code.number() {
                0 => "like s0".into(),
                ty => type_name(ty),
            },
            Step::Push | Step::Return | Step::Accept => {
                list((0..code.byte()).map(|_| self.reference(code.number())))
            }
            Step::Form | Step::SharedForm => {
                format!(
                    "{} {}",
                    name(&description.forms, code.number(), |it| &it.name),
                    slot(code)
                )
            }
            Step::Bind => code.byte().to_string(),
            Step::Override => format!("{:#b}", code.number()),
            Step::Rewrite => self.recipe(code),
        }
    }

    fn processors(&self, condition: usize) -> String {
        let has = |(index, _): &(usize, &str)| {
            let byte = self
                .table
                .conditions(ProcessorId::new(*index))
                .get(condition / 8);
            byte.is_some_and(|byte| byte >> (condition % 8) & 1 != 0)
        };
        list(
            self.table
                .processors()
                .enumerate()
                .filter(has)
                .map(|(_, name)| name.escape_debug().to_string()),
        )
    }

    fn reference(&self, reference: u64) -> String {
        let number = reference >> 2;
        match Reference::from_byte(reference as u8 & 3) {
            Reference::Value => format!("s{number}"),
            Reference::Immediate => format!("#s{number}"),
            Reference::Number => number.to_string(),
            Reference::Physical => name(&self.description.registers, number, |it| &it.name),
        }
    }

    fn expression(&self, position: u64) -> String {
        let code = &mut Reader::new(self.program.expressions, position as usize);
        let count = code.number().min(self.program.expressions.len() as u64);
        let shared: String = (0..count)
            .map(|index| format!("v{index} = {}; ", self.tree(code, 0)))
            .collect();
        shared + &self.tree(code, 0)
    }

    fn tree(&self, code: &mut Reader, depth: usize) -> String {
        let kind = Expression::from_byte(code.byte());
        let lengths = |code: &mut Reader, count| (0..count).for_each(|_| _ = code.number());
        let (head, arity) = match kind {
            _ if depth > MAX_EXPRESSION_DEPTH => return "poison".into(),
            Expression::Poison => return "poison".into(),
            Expression::Number => return code.wide_number().to_string(),
            Expression::Slot => return format!("#{}", slot(code)),
            Expression::Node => return slot(code),
            Expression::Field => return format!("operand{}", code.number()),
            Expression::Shared => return format!("v{}", code.number()),
            Expression::Fact => {
                let fact = name(&Fact::NAMED, code.byte().into(), |(_, name)| name);
                return format!("({fact} {})", slot(code));
            }
            Expression::Rust => (format!("rust{}", code.number()), code.byte().into()),
            Expression::Equal => ("seteq".into(), 2),
            Expression::Unequal => ("setne".into(), 2),
            Expression::And | Expression::Or | Expression::Select => {
                let skippable = 1 + usize::from(kind == Expression::Select);
                lengths(code, skippable);
                (format!("{kind:?}").to_lowercase(), skippable + 1)
            }
            Expression::Apply | Expression::ApplyFlagged => {
                lengths(code, usize::from(kind == Expression::ApplyFlagged));
                let op = code.number();
                lengths(code, 2);
                (self.op(op), Op(op as u16).arity().unwrap_or(0))
            }
        };
        format!(
            "({head} {})",
            list((0..arity).map(|_| self.tree(code, depth + 1)))
        )
    }

    fn recipe(&self, step: &mut Reader) -> String {
        let code = &mut Reader::new(self.program.expressions, step.number() as usize);
        step.byte();
        let mut values: Vec<_> = (0..step.byte()).map(|_| slot(step)).collect();
        values.iter().for_each(|_| _ = code.number());
        let (mut text, mut operands) = (String::new(), Vec::new());
        let named =
            |values: &[String], index: usize| values.get(index).cloned().unwrap_or("?".into());
        for number in 0..code.number() {
            match recipe::read_node(code, Matched::default(), &mut operands) {
                None => return text + "?",
                Some((Ingredient::Constant(_, bits), _)) => values.push(bits.to_string()),
                Some((Ingredient::Node(node), _)) => {
                    let operands = list(operands.iter().map(|index| named(&values, *index)));
                    let _ = write!(
                        text,
                        "v{number} = {} {} {operands}; ",
                        self.op(node.op.0.into()),
                        node.ty
                    );
                    values.push(format!("v{number}"));
                }
            }
        }
        text + &list((0..code.byte()).map(|_| named(&values, code.number() as usize)))
    }
}
