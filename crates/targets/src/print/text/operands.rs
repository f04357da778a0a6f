//! Writes operands and operand forms.

use dagsel_runtime::description::{ClassId, FieldKind, FormId, Listing};
use dagsel_runtime::ir::Type;
use dagsel_runtime::machine::Operand;
use dagsel_runtime::template::NamedOperand;

use super::line::Line;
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
    ) -> impl Iterator<Item = NamedOperand> {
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
                    NamedOperand::Form(first, form)
                }
                _ => NamedOperand::Field(range.next()?),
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
        let outputs = scope
            .line()?
            .immediates(first..first + described.outputs.len());
        let is_listed = style.is_empty() && matches!(scope.item, Item::Operand(_));
        let listing = match self.spelling(form, style).filter(|_| !is_listed) {
            None if !style.is_empty() => {
                return Err(format!("`{}` has no style `{style}`", described.name));
            }
            spelling => spelling.or(described.listing.as_ref()),
        };
        let Some(listing) = listing else {
            for (index, field) in described.outputs.iter().enumerate() {
                *out += if index > 0 { ", " } else { "" };
                self.operand(first + index, field.ty, "", scope, out)?;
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
                    self.operand(first + index, ty, style(ty), scope, out)?
                }
            }
        }
        Ok(())
    }

    fn virtual_register(
        &self,
        field: usize,
        class: Option<ClassId>,
        is_definition: bool,
        scope: &Scope<'_, 'a>,
        out: &mut String,
    ) -> Fallible {
        let (line, start) = (scope.line()?, out.len());
        if let Some(Affixes { before, after }) = self.affixes.borrow().get(&(class, is_definition))
        {
            *out += before;
            line.write_hole(field, Type::I32, out);
            *out += after;
            return Ok(());
        }
        let template = &self.templates[if is_definition {
            "Definition"
        } else {
            "Virtual"
        }];
        let item = Item::Register(field, class.map(|it| self.facts.description[it].asm_name()));
        let first_hole = line.holes.borrow().len();
        let had_looked_around = line.has_looked_around.replace(false);
        self.pieces(template.pieces()?, &scope.with(item)?, out)?;
        // Nearly every template only puts the number between two texts.
        if let [only] = &line.holes.borrow()[first_hole..]
            && !line.has_looked_around.get()
            && !line.is_unique.get()
        {
            let affixes = Affixes {
                before: out[start..only.digits.start].into(),
                after: out[only.digits.end..].into(),
            };
            self.affixes
                .borrow_mut()
                .insert((class, is_definition), affixes);
        }
        line.has_looked_around.update(|it| it | had_looked_around);
        Ok(())
    }

    /// Writes a field of the line. A constant there is read as `ty`.
    pub fn operand(
        &self,
        field: usize,
        ty: Type,
        style: &str,
        scope: &Scope<'_, 'a>,
        out: &mut String,
    ) -> Fallible {
        let (description, line) = (self.facts.description, scope.line()?);
        let mut fill = |template: &str, item: Item| {
            self.pieces(self.templates[template].pieces()?, &scope.with(item)?, out)
        };
        match line.operands[field] {
            Operand::Immediate(bits) => {
                match style.is_empty() {
                    true => line.write_hole(field, ty, out),
                    false => {
                        line.immediates(field..field + 1);
                        styles::constant(out, bits.into(), ty, style);
                    }
                }
                Ok(())
            }
            Operand::Virtual(register) => {
                let class = line.selected.code.register_class(register);
                self.virtual_register(field, class, style == "def", scope, out)
            }
            Operand::Physical(register) => {
                let name = description[register].asm_name();
                fill("Physical", Item::Named(&[("name", name.into())]))
            }
            Operand::Block(block) => {
                fill("Label", Item::Named(&[("block_number", block.0.into())]))
            }
            Operand::Global(global) => {
                let name = self.facts.module.globals[global.index()].name.as_str();
                fill("Symbol", Item::Named(&[("name", name.into())]))
            }
            Operand::Slot(slot) => {
                let is_incoming = line.selected.layout.incoming == Some(slot);
                let names = [
                    ("number", slot.0.into()),
                    ("is_incoming", is_incoming.into()),
                ];
                fill("Slot", Item::Named(&names))
            }
        }
    }
}
