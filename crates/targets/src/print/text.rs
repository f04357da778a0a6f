//! Fills in the templates of a `Syntax`. `docs/templates.md` lists what each can name.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use dagsel_passes::Error;
use dagsel_runtime::constrain::Routes;
use dagsel_runtime::description::{FieldKind, FormId, InstructionId, Listing, Syntax};
use dagsel_runtime::ir::{BlockId, Cfg, Effects, Op, OpClass, Type};
use dagsel_runtime::machine::{MachineInstruction, Opcode, Operand, Selected};
use dagsel_runtime::template::{self, Action, MAX_DEPTH, NamedOperand, Piece, Placeholder};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::facts::Facts;
use super::spell::{self, Spelled};
use super::{defaults, styles};

type Fallible<T = ()> = Result<T, String>;

/// A template may fill in so many others while it writes no instruction.
const MOST_STEPS: usize = 1 << 26;

/// An operand of a line, or several that make a form.
#[derive(Clone, Copy)]
enum Written {
    Plain(Operand, Type),
    Form(usize, FormId),
}

/// An instruction that is being written.
struct Line<'s, 'a> {
    selected: &'s Selected<'s>,
    instruction: &'s MachineInstruction,
    /// Its place in the code.
    position: (BlockId, usize),
    /// Absent if no rule has selected it.
    shape: Option<&'s Shape<'a>>,
    /// One for each field.
    operands: &'s [Operand],
}

/// What all lines of one instruction share.
struct Shape<'a> {
    id: InstructionId,
    template: Option<Vec<Piece<'a>>>,
    types: Vec<Type>,
    defaults: Vec<Option<Operand>>,
}

/// What names stand for, from the innermost list outwards.
#[derive(Clone, Copy)]
struct Scope<'s, 'a> {
    item: Item<'s>,
    line: Option<&'s Line<'s, 'a>>,
    outer: Option<&'s Scope<'s, 'a>>,
    depth: usize,
}

#[derive(Clone, Copy)]
enum Item<'s> {
    Data(&'s Value),
    Operand(Written),
    /// The style with which one template has named another.
    Style(&'s str),
}

/// What a placeholder names.
enum Found<'s, 'a> {
    Data(Cow<'s, Value>),
    Text(&'s str),
    Operand(Written),
    /// Some fields of the line. With the flag, each form counts as one.
    Operands(std::ops::Range<usize>, bool),
    Template(&'s [Piece<'a>]),
    First,
    Lines,
}

struct Writer<'a> {
    facts: Facts<'a>,
    functions: &'a [Selected<'a>],
    templates: FxHashMap<&'a str, Vec<Piece<'a>>>,
    field: Option<&'a str>,
    keeps_copies: bool,
    shapes: Vec<OnceCell<Box<Fallible<Shape<'a>>>>>,
    /// For each class and for none, as a use and as a definition: the text around the number.
    affixes: Vec<[OnceCell<Option<(String, String)>>; 2]>,
    physical: Vec<OnceCell<String>>,
    /// The pieces of a spelling, for its address and its variables.
    spelled: RefCell<(FxHashMap<Vec<u64>, Rc<[Spelled<'a>]>>, Vec<u64>)>,
    /// The places of the last instructions, for a function, an instruction and one of its fields.
    last: RefCell<BTreeMap<(*const (), InstructionId, usize), BTreeSet<(BlockId, usize)>>>,
    steps: Cell<usize>,
    /// The error of the instruction that could not be written.
    failure: RefCell<Option<Error>>,
}

/// Without a `syntax`, `name` has its default templates.
pub fn write(
    facts: Facts,
    name: &str,
    syntax: Option<&Syntax>,
    functions: &[Selected],
) -> Result<String, Error> {
    let (defaults, default_field) = defaults::of(name);
    let own = syntax.into_iter().flat_map(|it| &it.templates);
    let texts = defaults
        .iter()
        .copied()
        .chain(own.map(|(name, text)| (name.as_str(), text.as_str())));
    let in_syntax = |fault| Error::in_patterns(format!("in the syntax `{name}`, {fault}"));
    let templates = texts.map(|(name, text)| Ok((name, template::parse(text)?)));
    let description = facts.description;
    let writer = Writer {
        facts,
        functions,
        templates: templates.collect::<Fallible<_>>().map_err(in_syntax)?,
        field: match syntax {
            Some(syntax) => syntax.field.as_deref(),
            // Another syntax may have that field in a language of its own.
            None => Some(default_field).filter(|field| {
                (description.machine.syntaxes.iter()).all(|it| it.field.as_deref() != Some(field))
            }),
        },
        keeps_copies: defaults::is_ssa(name),
        shapes: Vec::from_iter((0..description.instructions.len()).map(|_| OnceCell::new())),
        affixes: vec![Default::default(); description.classes.len() + 1],
        physical: vec![OnceCell::new(); description.registers.len()],
        spelled: RefCell::default(),
        last: RefCell::default(),
        steps: Cell::new(0),
        failure: RefCell::default(),
    };
    let mut file = facts.file(functions);
    file["functions"] = functions
        .iter()
        .enumerate()
        .map(|(number, it)| with_blocks(facts.function(number, it), it))
        .collect();
    let scope = Scope {
        item: Item::Data(&file),
        line: None,
        outer: None,
        depth: 0,
    };
    let lines: usize = functions
        .iter()
        .map(|it| it.code.instructions().len())
        .sum();
    let mut out = String::with_capacity(96 * lines);
    match writer.pieces(&writer.templates["File"], &scope, &mut out) {
        Ok(()) => Ok(out),
        Err(fault) => Err(writer.failure.take().unwrap_or_else(|| in_syntax(fault))),
    }
}

fn with_blocks(mut facts: Value, selected: &Selected) -> Value {
    let blocks = selected.code.blocks().map(|block| {
        let successors = BTreeSet::from_iter(selected.function.successors(block).map(|it| it.0));
        json!({ "block_number": block.0, "successors": successors })
    });
    facts["blocks"] = blocks.collect();
    facts
}

impl<'s, 'a> Scope<'s, 'a> {
    fn with(&'s self, item: Item<'s>) -> Fallible<Scope<'s, 'a>> {
        if self.depth > 4 * MAX_DEPTH {
            return Err("templates use each other without end".into());
        }
        Ok(Scope {
            item,
            line: self.line,
            outer: Some(self),
            depth: self.depth + 1,
        })
    }

    fn find(&'s self, name: &str) -> Option<Found<'s, 'a>> {
        std::iter::successors(Some(self), |it| it.outer).find_map(|scope| {
            match (scope.item, name) {
                (Item::Operand(operand), "it") => Some(Found::Operand(operand)),
                (Item::Style(style), "style") => Some(Found::Text(style)),
                (Item::Data(value), "it") => Some(Found::Data(Cow::Borrowed(value))),
                (Item::Data(value), _) => value.get(name).map(|it| Found::Data(Cow::Borrowed(it))),
                _ => None,
            }
        })
    }

    fn index(&'s self, name: &str) -> Fallible<usize> {
        match self.find(name) {
            Some(Found::Data(number)) if let Some(number) = number.as_u64() => Ok(number as usize),
            _ => Err("only the template of a block can name `lines`".into()),
        }
    }

    fn line(&self) -> Fallible<&'s Line<'s, 'a>> {
        self.line
            .ok_or_else(|| "only the template of an instruction can name its operands".into())
    }
}

impl<'a> Writer<'a> {
    fn pieces(&self, pieces: &[Piece<'a>], scope: &Scope<'_, 'a>, out: &mut String) -> Fallible {
        for piece in pieces {
            match piece {
                Piece::Text(text) => *out += text,
                Piece::Placeholder(placeholder) => self.placeholder(placeholder, scope, out)?,
            }
        }
        Ok(())
    }

    fn placeholder(
        &self,
        placeholder: &Placeholder<'a>,
        scope: &Scope<'_, 'a>,
        out: &mut String,
    ) -> Fallible {
        let (found, style) = (self.find(placeholder, scope)?, placeholder.style);
        match &placeholder.action {
            Action::Write => self.value(&found, style, scope, out),
            Action::Choose { equals, yes, no } => {
                let holds = match (&found, equals) {
                    (Found::Data(value), None) => is_true(value),
                    (Found::Operand(Written::Plain(operand, _)), None) => {
                        *operand != Operand::Immediate(0)
                    }
                    (Found::Operands(range, _), None) => !range.is_empty(),
                    _ => {
                        let start = out.len();
                        self.value(&found, style, scope, out)?;
                        let holds = equals.map_or(out.len() > start, |text| out[start..] == *text);
                        out.truncate(start);
                        holds
                    }
                };
                self.pieces(if holds { yes } else { no }, scope, out)
            }
            Action::Repeat { body, separator } => {
                let mut is_first = true;
                let mut write = |item: Item| {
                    if !std::mem::take(&mut is_first) {
                        self.pieces(separator, scope, out)?;
                    }
                    self.pieces(body, &scope.with(item)?, out)
                };
                match &found {
                    Found::Operands(range, has_forms) => {
                        let mut operands = self.operands(scope.line()?, range.clone(), *has_forms);
                        operands.try_for_each(|it| write(Item::Operand(it)))
                    }
                    Found::Data(value) => match &**value {
                        Value::Array(items) => {
                            items.iter().try_for_each(|it| write(Item::Data(it)))
                        }
                        Value::Null => Ok(()),
                        only => write(Item::Data(only)),
                    },
                    _ => Err(format!("`{}` is not a list", placeholder.name)),
                }
            }
        }
    }

    fn find<'s>(
        &'s self,
        placeholder: &Placeholder<'a>,
        scope: &'s Scope<'s, 'a>,
    ) -> Fallible<Found<'s, 'a>> {
        let name = placeholder.name;
        let of_line = match (scope.line, placeholder.operand) {
            (Some(line), Some(operand)) => Some(Found::Operand(line.written(operand))),
            (Some(line), None) => self.of_line(line, placeholder)?,
            (None, _) => None,
        };
        of_line
            .or_else(|| scope.find(name))
            .or_else(|| self.templates.get(name).map(|it| Found::Template(it)))
            .or_else(|| match name {
                "lines" if scope.line.is_none() => Some(Found::Lines),
                "style" => Some(Found::Text("")),
                "registers" => self.registers(scope),
                _ => None,
            })
            .ok_or_else(|| format!("nothing is named `{name}` here"))
    }

    /// The virtual registers of the function, for a syntax that declares them.
    fn registers<'s>(&self, scope: &Scope<'_, 'a>) -> Option<Found<'s, 'a>> {
        let code = self
            .functions
            .get(scope.index("function_number").ok()?)?
            .code;
        let registers =
            (0..code.register_count()).map(dagsel_runtime::machine::VirtualRegister::new);
        let class = |it| {
            code.register_class(it)
                .map(|it| self.facts.description[it].asm_name())
        };
        let registers = registers.map(|it| json!({ "number": it.0, "class": class(it) }));
        Some(Found::Data(Cow::Owned(registers.collect())))
    }

    #[inline]
    fn of_line<'s>(
        &'s self,
        line: &'s Line<'s, 'a>,
        placeholder: &Placeholder,
    ) -> Fallible<Option<Found<'s, 'a>>> {
        let (description, selected) = (self.facts.description, line.selected);
        let described = line.shape.map(|it| &description[it.id]);
        let implicit = described.map_or((0, 0), |it| {
            (
                it.constraints.implicit_outputs,
                it.constraints.implicit_inputs,
            )
        });
        let results = described.map_or(selected.code.results(line.instruction).len(), |it| {
            it.outputs.len()
        });
        let inputs = results..line.operands.len() - implicit.1;
        let data = |value| Found::Data(Cow::Owned(value));
        Ok(Some(match placeholder.name {
            "results" => Found::Operands(0..results - implicit.0, false),
            "operands" => Found::Operands(inputs, true),
            "fields" => Found::Operands(inputs, false),
            "mnemonic" => Found::Text(described.map_or("", |it| &it.mnemonic)),
            "format" => Found::Template(
                line.shape
                    .and_then(|it| it.template.as_ref())
                    .unwrap_or(&self.templates["Operands"]),
            ),
            "implicit" => data(self.implicit(line)),
            "access" => data(described.map_or(Value::Null, |it| self.access(line, it.effects))),
            "callee" => Found::Text(
                selected
                    .call_site(line.instruction)
                    .and_then(|it| it.callee.as_deref())
                    .unwrap_or(""),
            ),
            "first" => Found::First,
            "last" => data(self.is_last(line, placeholder.style)?.into()),
            _ => return Ok(None),
        }))
    }

    fn implicit(&self, line: &Line) -> Value {
        let (uses, defs) = line.selected.implicit_operands(line.instruction);
        let all =
            (defs.into_iter().map(|it| (it, true))).chain(uses.into_iter().map(|it| (it, false)));
        all.map(|(it, is_def)| json!({ "register": self.facts.description[it].asm_name(), "is_def": is_def })).collect()
    }

    /// What a plain load reads. LLVM keeps an access without this in order with all others.
    fn access(&self, line: &Line, effects: Effects) -> Value {
        let node = &line.selected.function[line.instruction.node];
        if effects != Effects::Reads
            || node.op.class() != OpClass::Load
            || node.effects == Effects::Ordered
        {
            return Value::Null;
        }
        let (access, bytes) = (
            node.access(),
            node.op
                .narrow_access_size()
                .unwrap_or(node.ty.size_in_bytes()),
        );
        self.facts
            .address_space(access.space)
            .map_or(Value::Null, |number| {
                json!({
                    "bits": 8 * bytes,
                    "align": access.align(),
                    "is_misaligned": access.align() < bytes.into(),
                    "is_invariant": access.space.is_read_only(),
                    "address_space": number,
                })
            })
    }

    /// Whether no instruction like this one, with the same operand `name`, can follow it.
    fn is_last(&self, line: &Line, name: &str) -> Fallible<bool> {
        let (description, Selected { function, code, .. }) =
            (self.facts.description, *line.selected);
        let named = line
            .shape
            .and_then(|it| Some((it.id, template::operand(description, it.id, name)?)));
        let Some((id, NamedOperand::Field(field))) = named else {
            return Err(format!(
                "`last` needs an operand, and none is named `{name}`"
            ));
        };
        let mut known = self.last.borrow_mut();
        let places = known
            .entry((std::ptr::from_ref(code).cast(), id, field))
            .or_insert_with(|| {
                let mut last_in_block = BTreeMap::new();
                for block in code.blocks() {
                    for (index, it) in code
                        .block(block)
                        .iter()
                        .enumerate()
                        .filter(|it| it.1.opcode == Opcode::Target(id))
                    {
                        last_in_block.insert(
                            (block, description.operands(code, it)[field].as_number()),
                            index,
                        );
                    }
                }
                let (cfg, mut followed) = (Cfg::new(function), BTreeSet::new());
                let mut pending = Vec::from_iter(last_in_block.keys().copied());
                while let Some((block, value)) = pending.pop() {
                    let earlier = cfg.predecessors(block).iter().map(|it| (*it, value));
                    pending.extend(earlier.filter(|it| followed.insert(*it)));
                }
                let last = last_in_block
                    .into_iter()
                    .filter(|(key, _)| !followed.contains(key));
                last.map(|((block, _), index)| (block, index)).collect()
            });
        Ok(places.contains(&line.position))
    }

    fn operands(
        &self,
        line: &Line,
        mut range: std::ops::Range<usize>,
        has_forms: bool,
    ) -> impl Iterator<Item = Written> {
        let description = self.facts.description;
        let mut inputs = line
            .shape
            .filter(|_| has_forms)
            .into_iter()
            .flat_map(|it| &description[it.id].inputs);
        std::iter::from_fn(move || {
            let first = range.start;
            Some(match inputs.next().map(|it| it.kind) {
                Some(FieldKind::Form(form)) => {
                    range.start += description[form].outputs.len();
                    Written::Form(first, form)
                }
                _ => line.written(NamedOperand::Field(range.next()?)),
            })
        })
    }

    fn value(
        &self,
        found: &Found<'_, 'a>,
        style: &str,
        scope: &Scope<'_, 'a>,
        out: &mut String,
    ) -> Fallible {
        match found {
            Found::Operand(Written::Plain(operand, ty)) => {
                return self.operand(*operand, *ty, style, scope, out);
            }
            Found::Operand(Written::Form(first, form)) => {
                return self.form(*first, *form, style, scope, out);
            }
            Found::Template(pieces) => {
                self.steps.set(self.steps.get() + 1);
                if self.steps.get() > MOST_STEPS {
                    return Err("templates use each other too often".into());
                }
                return self.pieces(pieces, &scope.with(Item::Style(style))?, out);
            }
            Found::Lines => return self.lines(scope, out),
            Found::Text(text) => styles::text(out, text, style),
            Found::First => {
                let (line, start) = (scope.line()?, out.len());
                let first_input = line
                    .shape
                    .map_or(0, |it| self.facts.description[it.id].outputs.len());
                for operand in self.operands(line, first_input..line.operands.len(), true) {
                    if let Written::Form(first, form) = operand
                        && out.len() == start
                        && self.spelling(form, style).is_some()
                    {
                        self.form(first, form, style, scope, out)?;
                    }
                }
            }
            Found::Data(value) => match &**value {
                Value::Null => {}
                Value::Bool(holds) => styles::number(out, (*holds).into(), style),
                Value::Number(number) => styles::number(out, number.as_i128().unwrap_or(0), style),
                Value::String(text) => styles::text(out, text, style),
                _ => return Err("a list is written as `{list*body|separator}`".into()),
            },
            Found::Operands(..) => {
                return Err("a list is written as `{list*body|separator}`".into());
            }
        }
        Ok(())
    }

    fn spelling(&self, form: FormId, style: &str) -> Option<&'a Listing> {
        let mut spellings = self.facts.description.machine.spellings.iter();
        let found = spellings.rfind(|it| {
            it.form == form && it.style == style && it.processors.has(self.facts.processor)
        });
        found.map(|it| &it.text)
    }

    /// A form that a template names has its `Spelling`. One from a list has its `Listing`.
    fn form(
        &self,
        first: usize,
        form: FormId,
        style: &str,
        scope: &Scope<'_, 'a>,
        out: &mut String,
    ) -> Fallible {
        let described = &self.facts.description[form];
        let outputs = &scope.line()?.operands[first..][..described.outputs.len()];
        let is_listed = style.is_empty() && matches!(scope.item, Item::Operand(_));
        let listing = match self.spelling(form, style).filter(|_| !is_listed) {
            None if !style.is_empty() => {
                return Err(format!("`{}` has no style `{style}`", described.name));
            }
            spelling => spelling.or(described.listing.as_ref()),
        };
        let Some(listing) = listing else {
            for (index, (operand, field)) in outputs.iter().zip(&described.outputs).enumerate() {
                *out += if index > 0 { ", " } else { "" };
                self.operand(*operand, field.ty, "", scope, out)?;
            }
            return Ok(());
        };
        let pieces = {
            let (known, key) = &mut *self.spelled.borrow_mut();
            key.clear();
            key.push(std::ptr::from_ref(listing).addr() as u64);
            key.extend(spell::variables(outputs));
            match known.get(key) {
                Some(pieces) => pieces.clone(),
                None => known
                    .entry(key.clone())
                    .or_insert(spell::spell(listing, &key[1..]).into())
                    .clone(),
            }
        };
        for piece in pieces.iter() {
            let style = |ty: Type| if ty.is_float() { "float" } else { "" };
            match *piece {
                Spelled::Text(text) => *out += text,
                Spelled::Constant(bits, ty) => styles::constant(out, bits, ty, style(ty)),
                Spelled::Output(index, ty) => {
                    self.operand(outputs[index], ty, style(ty), scope, out)?
                }
            }
        }
        Ok(())
    }

    fn operand(
        &self,
        operand: Operand,
        ty: Type,
        style: &str,
        scope: &Scope<'_, 'a>,
        out: &mut String,
    ) -> Fallible {
        let (description, selected) = (self.facts.description, scope.line()?.selected);
        let fill = |name: &str, data: Value, out: &mut String| {
            self.pieces(&self.templates[name], &scope.with(Item::Data(&data))?, out)
        };
        let filled = |name: &str, data: Value| {
            let mut text = String::new();
            fill(name, data, &mut text).map(|()| text)
        };
        match operand {
            Operand::Immediate(bits) => styles::constant(out, bits.into(), ty, style),
            Operand::Virtual(register) => {
                let (class, is_definition) =
                    (selected.code.register_class(register), style == "def");
                let name = if is_definition {
                    "Definition"
                } else {
                    "Virtual"
                };
                let data = |number: u32| json!({ "number": number, "class": class.map(|it| description[it].asm_name()) });
                // Nearly every template only puts the number between two texts.
                let affixes = self.affixes[class.map_or(0, |it| it.index() + 1)]
                    [usize::from(is_definition)]
                .get_or_init(|| {
                    let (sample, zero) = (
                        filled(name, data(7_654_321)).ok()?,
                        filled(name, data(0)).ok()?,
                    );
                    let (before, after) = sample.split_once("7654321")?;
                    (zero == format!("{before}0{after}"))
                        .then(|| (before.to_owned(), after.to_owned()))
                });
                match affixes {
                    Some((before, after)) => {
                        out.extend([before, itoa::Buffer::new().format(register.0), after])
                    }
                    None => return fill(name, data(register.0), out),
                }
            }
            Operand::Physical(register) => {
                let known = &self.physical[register.index()];
                if known.get().is_none() {
                    let _ = known.set(filled(
                        "Physical",
                        json!({ "name": description[register].asm_name() }),
                    )?);
                }
                out.extend(known.get().map(String::as_str));
            }
            Operand::Block(block) => return fill("Label", json!({ "block_number": block.0 }), out),
            Operand::Global(global) => {
                return fill(
                    "Symbol",
                    json!({ "name": self.facts.module.globals[global.index()].name }),
                    out,
                );
            }
            Operand::Slot(slot) => {
                return fill(
                    "Slot",
                    json!({ "number": slot.0, "is_incoming": selected.layout.incoming == Some(slot) }),
                    out,
                );
            }
        }
        Ok(())
    }

    fn shape(&self, id: InstructionId) -> Fallible<&Shape<'a>> {
        let shape = self.shapes[id.index()].get_or_init(|| {
            let description = self.facts.description;
            let text = self.field.and_then(|field| description[id].template(field));
            let template = text
                .map(|text| template::parse_for(text, description, id))
                .transpose();
            Box::new(template.map(|template| Shape {
                id,
                template,
                types: description.fields(id).map(|it| it.ty).collect(),
                defaults: description.fields(id).map(|it| it.default).collect(),
            }))
        });
        (**shape).as_ref().map_err(String::clone)
    }

    /// Writes the instructions of the block that the scope is in. An empty line is left out.
    fn lines(&self, scope: &Scope<'_, 'a>, out: &mut String) -> Fallible {
        let (selected, block) = (
            &self.functions[scope.index("function_number")?],
            BlockId::new(scope.index("block_number")?),
        );
        let (code, mut operands) = (selected.code, Vec::new());
        let line_template = &self.templates["Line"];
        for (index, instruction) in code.block(block).iter().enumerate() {
            let start = out.len();
            self.steps.set(0);
            let mut write = || {
                let (template, id) = match (instruction.opcode, self.mover(selected, instruction)) {
                    (Opcode::Target(id), _) | (_, Some(id)) => (line_template, Some(id)),
                    (Opcode::Generic(Op::BR_TABLE), _) => return Ok(()),
                    (Opcode::Generic(op), _) => (&self.templates[generic_template(op)?], None),
                };
                let shape = id.map(|it| self.shape(it)).transpose()?;
                operands.clear();
                match shape {
                    Some(shape) => operands
                        .extend(code.with_defaults(instruction, shape.defaults.iter().copied())),
                    None => operands.extend(code.operands(instruction)),
                }
                let line = Line {
                    selected,
                    instruction,
                    position: (block, index),
                    shape,
                    operands: &operands,
                };
                self.pieces(
                    template,
                    &Scope {
                        line: Some(&line),
                        ..*scope
                    },
                    out,
                )
            };
            write().inspect_err(|fault| {
                let name = self.facts.description.opcode_name(instruction.opcode);
                let error = Error::at(
                    selected.function,
                    instruction.node,
                    format!("cannot write `{name}`: {fault}"),
                );
                self.failure.replace(Some(error));
            })?;
            out.truncate(start + out[start..].trim_end().len());
            if out.len() > start {
                out.push('\n');
            }
        }
        Ok(())
    }

    /// The instruction that a plain copy is written as. MIR keeps copies for the register allocator.
    fn mover(&self, selected: &Selected, copy: &MachineInstruction) -> Option<InstructionId> {
        (copy.opcode == Opcode::Generic(Op::COPY) && !self.keeps_copies).then_some(())?;
        let routes = Routes {
            description: self.facts.description,
            processor: self.facts.processor,
        };
        routes.mover(selected.code, copy)
    }
}

impl Line<'_, '_> {
    fn written(&self, operand: NamedOperand) -> Written {
        match operand {
            NamedOperand::Form(first, form) => Written::Form(first, form),
            NamedOperand::Field(field) => Written::Plain(
                self.operands[field],
                self.shape.map_or(Type::I64, |it| it.types[field]),
            ),
        }
    }
}

fn generic_template(op: Op) -> Fallible<&'static str> {
    Ok(match op {
        Op::COPY => "Copy",
        Op::PHI => "Phi",
        Op::ARG => "Argument",
        Op::RET => "Return",
        Op::BR => "Branch",
        Op::BRCOND => "BranchIf",
        Op::UNREACHABLE => "Unreachable",
        _ => return Err("it is no instruction".into()),
    })
}

fn is_true(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(holds) => *holds,
        Value::Number(number) => number.as_u64() != Some(0),
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(_) => true,
    }
}
