//! A table's code as text, one step a line.

use std::collections::BTreeMap;
use std::fmt::Write;

use dagsel_runtime::description::{Description, ProcessorId};
use dagsel_runtime::ir::{Flags, Op, Space, Spaces, Type};
use dagsel_runtime::rewrite::recipe::{self, Ingredient, Matched};
use dagsel_runtime::table::code::{FIRST_PACKED, Limits, Operation, POPPED, Reference, Step};
use dagsel_runtime::table::{Cursor, FewCases, Phase, Program, Reader, Site, SortedCases, Table};
use dagsel_runtime::term::Fact;

use super::expression::COMPARISONS;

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

/// The steps that never fall through to the next one.
const ENDS_A_RUN: [Step; 13] = [
    Step::Fail,
    Step::Jump,
    Step::Return,
    Step::Accept,
    Step::Finish,
    Step::FinishIfFits,
    Step::BeginAndJump,
    Step::SwitchSpace,
    Step::Rewrite,
    Step::SwitchOp,
    Step::SwitchType,
    Step::Bisect,
    Step::TrySwitchOp,
];

struct Listing<'a> {
    table: &'a Table<'a>,
    description: &'a Description,
    program: &'a Program<'a>,
}

fn name<T>(item: Option<&T>, name: impl Fn(&T) -> &str) -> String {
    item.map_or("?", name).escape_debug().to_string()
}

fn type_name(code: u64) -> String {
    Type::from_code(code as u16).map_or("?".into(), |ty| ty.to_string())
}

fn first_operand(code: &mut Cursor) -> u64 {
    match code.head() {
        FIRST_PACKED.. => code.small(),
        _ => code.byte().into(),
    }
}

fn slot(code: &mut Cursor) -> String {
    format!("s{}", first_operand(code))
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

impl Listing<'_> {
    fn write(&self, text: &mut String) {
        let forms = (0..).map_while(|form| {
            let label = name(self.description.forms.get(form), |it| &it.name);
            Some((self.program.form(form)?.start(), format!("form {label}")))
        });
        let roots = (self.program.roots())
            .filter_map(|op| Some((self.program.root(op)?, self.op(op.0.into()))));
        let mut pending = BTreeMap::<u32, Vec<String>>::new();
        for (start, label) in forms.chain(roots) {
            pending
                .entry(self.program.position(start))
                .or_default()
                .push(label);
        }
        while let Some((position, labels)) = pending.pop_first() {
            let Some(mut code) = Cursor::at(self.program.code, position) else {
                continue;
            };
            let (step, rule) = (
                Step::from_byte(code.head()),
                self.rule(self.program.site(code.position())),
            );
            let mut targets = Vec::new();
            let operands = self.operands(&mut code, &mut targets) + &rule;
            if !ENDS_A_RUN.contains(&step) {
                targets.push(code.position());
            }
            for target in targets {
                pending.entry(target).or_default();
            }
            labels
                .iter()
                .for_each(|label| _ = writeln!(text, "  {label}:"));
            let line = format!("{position:8}  {:<13} {operands}", format!("{step:?}"));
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
            Step::Op | Step::SwitchOp | Step::TrySwitchOp => self.op(key),
            Step::Type | Step::SwitchType => type_name(key),
            Step::SwitchSpace => {
                Space::from_code(key as u8).map_or("?".into(), |space| space.to_string())
            }
            _ => format!("{key:#x}"),
        }
    }

    fn rule(&self, site: Site) -> String {
        let rule = self.program.rule(site).map(|rule| &self.description[rule]);
        let text = rule.map(|rule| format!("  ; {}:{} {}", rule.file, rule.line, rule.name));
        text.unwrap_or_default().replace(char::is_control, " ")
    }

    fn operands(&self, code: &mut Cursor, targets: &mut Vec<u32>) -> String {
        let (description, step) = (self.description, Step::from_byte(code.head()));
        let mut go = |distance: u64, code: &Cursor| {
            let target = code.after(distance);
            targets.push(target);
            target.to_string()
        };
        match step {
            Step::Fail | Step::End | Step::Finish => String::new(),
            Step::Try | Step::Jump => go(code.short(), code),
            Step::Screen => format!(
                "s{} {:#x} else {}",
                code.byte(),
                code.word(),
                go(code.far(), code)
            ),
            Step::TryOp => format!(
                "{} {} else {}",
                slot(code),
                self.op(code.near()),
                go(code.near(), code)
            ),
            Step::TryEither => {
                let (first, op, link) = (code.small(), self.op(code.near()), code.near());
                let (tested, partner) = (first + link % 2, first + 1 - link % 2);
                let other = (link > 1).then(|| format!(" else {}", go(link / 2, code)));
                format!("s{tested} {op} or s{partner}{}", other.unwrap_or_default())
            }
            Step::TryProcessor => format!(
                "{} else {}",
                self.processors(code.small()),
                go(code.near(), code)
            ),
            Step::TryGuard => format!(
                "{} else {}",
                self.expression(code.short()),
                go(code.near(), code)
            ),
            Step::BeginAndJump => format!(
                "{} {}",
                self.instruction(code.short()),
                go(code.far(), code)
            ),
            Step::SwitchOp | Step::SwitchType | Step::SwitchSpace | Step::TrySwitchOp => {
                let slot = slot(code);
                let other = (step == Step::TrySwitchOp).then(|| code.far());
                let cases = FewCases::read(self.program.code, code)
                    .into_iter()
                    .flat_map(FewCases::iter);
                let cases = cases.map(|(key, to)| (self.key(step, key) + ":", to));
                let all = cases.chain(other.map(|to| ("else".into(), to)));
                format!(
                    "{slot} {}",
                    list(all.map(|(key, to)| format!("{key} {}", go(to, code))))
                )
            }
            Step::Bisect => {
                let slot = code.byte();
                let step = [Step::Op, Step::Type, Step::Bits, Step::SwitchSpace]
                    [usize::from(code.byte()).min(3)];
                let cases = SortedCases::read(self.program.code, code)
                    .into_iter()
                    .flat_map(SortedCases::iter);
                let cases =
                    cases.map(|(key, to)| format!("{}: {}", self.key(step, key), go(to, code)));
                format!("s{slot} {}", list(cases))
            }
            Step::Op | Step::OpenOp => format!("{} {}", slot(code), self.op(code.near())),
            Step::Type | Step::Bits | Step::Constant | Step::Within => {
                format!("{} {}", slot(code), self.key(step, code.number()))
            }
            Step::Same => format!("{} s{}", slot(code), code.byte()),
            Step::Arity => format!("{} {}", slot(code), code.number()),
            Step::Bind => format!("{} {}", slot(code), code.byte()),
            Step::Flags => format!(
                "{} {}",
                slot(code),
                list(Flags(code.number() as u16).names().map(String::from))
            ),
            Step::Access => {
                let (slot, spaces) = (slot(code), Spaces(code.number() as u32));
                let (spaces, limits) = (
                    spaces.iter().map(|it| it.to_string()),
                    Limits::decode(code.number()),
                );
                let align = (limits.align_log2 > 0)
                    .then(|| format!("align {}", 1u128 << limits.align_log2));
                let volatile =
                    ["plain", "maybe volatile"][usize::from(limits.maybe_volatile)].to_string();
                let words = spaces
                    .chain(align)
                    .chain([volatile])
                    .chain(limits.not_atomic.then(|| "not atomic".into()))
                    .chain(limits.consistency.words());
                format!("{slot} {}", list(words))
            }
            Step::IsConstant
            | Step::IsI32
            | Step::IsF32
            | Step::OneUse
            | Step::Open
            | Step::Foldable
            | Step::Commute => slot(code),
            Step::Processor => self.processors(code.small()),
            Step::Guard | Step::Fits | Step::FinishIfFits => self.expression(code.short()),
            Step::Compute => format!(
                "{}: {}",
                self.expression(code.short()),
                type_name(code.number())
            ),
            Step::Physical => name(description.registers.get(code.number() as usize), |it| {
                &it.name
            }),
            Step::Begin | Step::BeginLikeRoot => self.instruction(code.short()),
            Step::Define => type_name(code.number()),
            Step::Push | Step::Return => {
                list((0..code.small() as u8).map(|_| self.reference(code.near())))
            }
            Step::Accept => code.byte().to_string(),
            Step::Form => format!("{} {}", slot(code), self.form(code.near())),
            Step::SharedForm => format!("{} {}", slot(code), self.form(code.number())),
            Step::Override => format!("{:#b}", code.number()),
            Step::Rewrite => self.recipe(&mut Reader::new(
                self.program.code,
                code.position() as usize,
            )),
        }
    }

    fn form(&self, number: u64) -> String {
        name(self.description.forms.get(number as usize), |it| &it.name)
    }

    fn instruction(&self, number: u64) -> String {
        name(self.description.instructions.get(number as usize), |it| {
            &it.name
        })
    }

    fn processors(&self, condition: u64) -> String {
        let has = |(index, _): &(usize, &str)| {
            self.table
                .conditions(ProcessorId::new(*index))
                .has(condition)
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
        match Reference::from_low_bits(reference as u8) {
            Reference::Value => format!("s{number}"),
            Reference::Immediate => format!("#s{number}"),
            Reference::Number => number.to_string(),
            Reference::Physical => name(self.description.registers.get(number as usize), |it| {
                &it.name
            }),
        }
    }

    fn expression(&self, position: u64) -> String {
        let mut position = position as u32;
        let operations = std::iter::from_fn(|| {
            let code = &mut Cursor::at(self.program.expressions, position)?;
            let text = self.operation(code);
            position = code.position();
            text
        });
        format!("[{}]", operations.collect::<Vec<_>>().join("; "))
    }

    /// `None` at the end of an expression.
    fn operation(&self, code: &mut Cursor) -> Option<String> {
        let kind = Operation::from_byte(code.head());
        let own_name = format!("{kind:?}");
        Some(match kind {
            Operation::Poison | Operation::Done => return None,
            Operation::Push | Operation::Share | Operation::Freeze => own_name,
            Operation::Number => format!("{:#x}", code.sized()),
            Operation::Wide => format!(
                "{:#x}",
                u128::from(code.number()) | u128::from(code.number()) << 64
            ),
            Operation::Slot => format!("#{}", slot(code)),
            Operation::MaybeOnes | Operation::MaybeZeros => format!("{own_name} {}", slot(code)),
            Operation::ShiftLeft | Operation::ShiftRight => format!("{own_name} {}", code.byte()),
            Operation::Node => format!("s{}", code.number()),
            Operation::Fact => {
                let slot = slot(code);
                format!(
                    "{} {slot}",
                    name(Fact::NAMED.get(code.number() as usize), |it| it.1)
                )
            }
            Operation::Rust => format!("Rust {} of {}", code.number(), code.byte()),
            Operation::Apply | Operation::Convert => {
                if kind == Operation::Convert {
                    _ = (code.number(), code.number());
                }
                format!("{}:{}", self.op(code.number()), type_name(code.number()))
            }
            Operation::Ones | Operation::Field | Operation::Shared => {
                format!("{own_name} {}", code.small())
            }
            Operation::Skip | Operation::SkipIfFalse | Operation::SkipIfTrue => {
                format!("{own_name} {}", code.number())
            }
            _ => {
                let compares = COMPARISONS.contains(&kind);
                let link = compares.then(|| code.byte()).filter(|link| *link != 0);
                let skip = link.map(|it| format!(" skip {} if {}", it / 2, it % 2 == 1));
                let right =
                    (code.small() != u64::from(POPPED)).then(|| format!(" {:#x}", code.sized()));
                own_name + &right.unwrap_or_default() + &skip.unwrap_or_default()
            }
        })
    }

    fn recipe(&self, step: &mut Reader) -> String {
        let code = &mut Reader::new(self.program.expressions, step.number() as usize);
        step.byte();
        let mut values: Vec<_> = (0..step.byte())
            .map(|_| format!("s{}", step.byte()))
            .collect();
        values.iter().for_each(|_| _ = code.number());
        let mut text = String::new();
        let named =
            |values: &[String], index: usize| values.get(index).cloned().unwrap_or("?".into());
        for number in 0..code.number() {
            let mut operands = Vec::new();
            let operand = |index: usize| values.get(index).map(|name| operands.push(name.clone()));
            match recipe::read_node(code, Matched::default(), operand) {
                None => return text + "?",
                Some((Ingredient::Constant(_, bits), _)) => values.push(bits.to_string()),
                Some((Ingredient::Node(node), _)) => {
                    let operands = operands.join(", ");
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
