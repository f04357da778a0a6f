//! A table's code as text, one step a line.

use std::collections::BTreeMap;
use std::fmt::Write;

use dagsel_runtime::description::{Description, ProcessorId};
use dagsel_runtime::ir::{Flags, Op, Spaces, Type};
use dagsel_runtime::rewrite::recipe::{self, Ingredient, Matched};
use dagsel_runtime::table::code::{ESCAPE, Expression, MAX_EXPRESSION_DEPTH, Reference, Step};
use dagsel_runtime::table::{Cases, Phase, Program, Reader, Site, Table};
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

/// The steps after which the code never goes straight on.
const ENDS_A_RUN: [Step; 10] = [
    Step::Fail,
    Step::Jump,
    Step::Return,
    Step::Accept,
    Step::Finish,
    Step::Rewrite,
    Step::SwitchOp,
    Step::SwitchType,
    Step::SwitchBits,
    Step::TrySwitchOp,
];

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

fn slot(head: u8, code: &mut Reader) -> String {
    format!("s{}", code.small(head))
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
            let head = code.byte();
            let (step, rule) = (Step::from_byte(head), self.rule(Site(code.position as u32)));
            let mut targets = Vec::new();
            let operands = self.operands(head, &mut code, &mut targets) + &rule;
            if !ENDS_A_RUN.contains(&step) {
                targets.push(code.position);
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
            _ => format!("{key:#x}"),
        }
    }

    fn rule(&self, site: Site) -> String {
        let rule = self.program.rule(site).map(|rule| &self.description[rule]);
        let text = rule.map(|rule| format!("  ; {}:{} {}", rule.file, rule.line, rule.name));
        text.unwrap_or_default().replace(char::is_control, " ")
    }

    fn operands(&self, head: u8, code: &mut Reader, targets: &mut Vec<usize>) -> String {
        let (description, step) = (self.description, Step::from_byte(head));
        let mut go = |target: usize| {
            targets.push(target);
            target.to_string()
        };
        match step {
            Step::Fail | Step::End | Step::Finish => String::new(),
            Step::Try | Step::Jump => {
                let distance = code.short(head);
                go(code.ahead(distance))
            }
            Step::TryOp => format!(
                "{} {} else {}",
                slot(head, code),
                self.op(code.number()),
                go(code.target())
            ),
            Step::TryProcessor => format!(
                "{} else {}",
                self.processors(code.small(head)),
                go(code.target())
            ),
            Step::SwitchOp | Step::SwitchType | Step::SwitchBits | Step::TrySwitchOp => {
                let slot = slot(head, code);
                let other =
                    (step == Step::TrySwitchOp).then(|| format!("else {}", go(code.target())));
                let cases = code.cases().into_iter().flat_map(Cases::iter);
                let cases = cases.map(|(key, to)| format!("{}: {}", self.key(step, key), go(to)));
                format!("{slot} {}", list(cases.chain(other)))
            }
            Step::Op | Step::Type | Step::Bits => {
                format!("{} {}", slot(head, code), self.key(step, code.number()))
            }
            Step::Same => format!("{} s{}", slot(head, code), code.number()),
            Step::Arity => format!("{} {}", slot(head, code), code.number()),
            Step::Flags => format!(
                "{} {}",
                slot(head, code),
                list(Flags(code.number() as u16).names().map(String::from))
            ),
            Step::Access => {
                let (slot, spaces, limits) =
                    (slot(head, code), Spaces(code.number() as u32), code.byte());
                let spaces = spaces.iter().map(|space| space.to_string());
                let align = (limits > 1).then(|| format!("align {}", 1u128 << (limits >> 1)));
                let volatile = ["plain", "maybe volatile"][usize::from(limits & 1)].to_string();
                format!("{slot} {}", list(spaces.chain(align).chain([volatile])))
            }
            Step::IsConstant
            | Step::IsI32
            | Step::IsF32
            | Step::OneUse
            | Step::Foldable
            | Step::Open
            | Step::Commute => slot(head, code),
            Step::Processor => self.processors(code.small(head)),
            Step::Guard => self.expression(code.short(head)),
            Step::Compute => format!(
                "{}: {}",
                self.expression(code.short(head)),
                type_name(code.number())
            ),
            Step::Physical => name(&description.registers, code.number(), |it| &it.name),
            Step::Begin | Step::BeginLikeRoot => {
                name(&description.instructions, code.short(head), |it| &it.name)
            }
            Step::Define => type_name(code.number()),
            Step::Push | Step::Return | Step::Accept => {
                list((0..code.small(head) as u8).map(|_| self.reference(code.number())))
            }
            Step::Form | Step::SharedForm => {
                format!(
                    "{} {}",
                    slot(head, code),
                    name(&description.forms, code.number(), |it| &it.name)
                )
            }
            Step::Bind => code.number().to_string(),
            Step::Override => format!("{:#b}", code.number()),
            Step::Rewrite => self.recipe(code),
        }
    }

    fn processors(&self, condition: u64) -> String {
        let has = |(index, _): &(usize, &str)| {
            let byte = self
                .table
                .conditions(ProcessorId::new(*index))
                .get(condition as usize / 8);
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
        let mut text = String::new();
        for index in 0.. {
            if Expression::from_byte(code.clone().byte()) != Expression::Let {
                break;
            }
            code.byte();
            let _ = write!(text, "v{index} = {}; ", self.tree(code, 0));
        }
        text + &self.tree(code, 0)
    }

    fn tree(&self, code: &mut Reader, depth: usize) -> String {
        let head = code.byte();
        let kind = Expression::from_byte(head);
        let skip = |code: &mut Reader, count| (0..count).for_each(|_| _ = code.number());
        let own_name = format!("{kind:?}").to_lowercase();
        let (name, arity) = match kind {
            _ if depth > MAX_EXPRESSION_DEPTH => return "poison".into(),
            Expression::Poison => return own_name,
            Expression::Number if head & ESCAPE == ESCAPE => return code.wide_number().to_string(),
            Expression::Number => return code.small(head).to_string(),
            Expression::Ones => return format!("(ones {})", code.small(head)),
            Expression::Slot => return format!("#{}", slot(head, code)),
            Expression::Node => return slot(head, code),
            Expression::Field => return format!("operand{}", code.small(head)),
            Expression::FieldIs => {
                return format!("(equal operand{}, {})", code.small(head), code.number());
            }
            Expression::Shared => return format!("v{}", code.small(head)),
            Expression::Fact => {
                let slot = slot(head, code);
                return format!(
                    "({} {slot})",
                    name(&Fact::NAMED, code.number(), |(_, name)| name)
                );
            }
            Expression::Rust => (format!("rust{}", code.number()), code.byte().into()),
            Expression::Not => (own_name, 1),
            Expression::And | Expression::Or => {
                code.small(head);
                (own_name, 2)
            }
            Expression::Select => {
                skip(code, 2);
                (own_name, 3)
            }
            Expression::Apply | Expression::Convert => {
                skip(code, if kind == Expression::Convert { 2 } else { 0 });
                let (op, ty) = (code.number(), type_name(code.number()));
                (
                    format!("{}:{ty}", self.op(op)),
                    Op(op as u16).arity().unwrap_or(0),
                )
            }
            _ => (own_name, 2),
        };
        format!(
            "({name} {})",
            list((0..arity).map(|_| self.tree(code, depth + 1)))
        )
    }

    fn recipe(&self, step: &mut Reader) -> String {
        let code = &mut Reader::new(self.program.expressions, step.number() as usize);
        step.byte();
        let mut values: Vec<_> = (0..step.byte())
            .map(|_| format!("s{}", step.byte()))
            .collect();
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
