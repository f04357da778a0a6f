//! Writes operands and operand forms.

use dagsel_runtime::description::{FieldKind, FormId, Listing};
use dagsel_runtime::ir::Type;
use dagsel_runtime::machine::Operand;
use dagsel_runtime::template::NamedOperand;
use serde_json::{Value, json};

use super::line::{Line, Written};
use super::scope::{Item, Scope};
use super::writer::{Affixes, Fallible, SpellingCache, Writer};
use crate::print::spell::{self, Spelled};
use crate::print::styles;

impl<'a> Writer<'a> {
    pub fn operands(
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

    pub fn spelling(&self, form: FormId, style: &str) -> Option<&'a Listing> {
        let mut spellings = self.facts.description.machine.spellings.iter();
        let found = spellings.rfind(|it| {
            it.form == form && it.style == style && it.processors.has(self.facts.processor)
        });
        found.map(|it| &it.text)
    }

    /// A form that a template names has its `Spelling`. One from a list has its `Listing`.
    pub fn form(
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
            let SpellingCache { known, key } = &mut *self.spelled.borrow_mut();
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

    pub fn operand(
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
                let of_class = &self.affixes[class.map_or(0, |it| it.index() + 1)];
                let affixes = of_class[usize::from(is_definition)].get_or_init(|| {
                    let (sample, zero) = (
                        filled(name, data(7_654_321)).ok()?,
                        filled(name, data(0)).ok()?,
                    );
                    let (before, after) = sample.split_once("7654321")?;
                    (zero == format!("{before}0{after}")).then(|| Affixes {
                        before: before.to_owned(),
                        after: after.to_owned(),
                    })
                });
                match affixes {
                    Some(Affixes { before, after }) => {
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
}
