//! The texts of a MIR file that all its functions share.

use std::cell::OnceCell;

use dagsel_runtime::description::{ClassId, Description, FieldKind, InstructionId};
use dagsel_runtime::machine::Operand;

use super::buffer::{Buffer, Phrase};
use super::syntax::{self, Piece};

/// It holds every other class of scalars.
const ANY_CHANNEL: &str = "R600_Reg32";
/// Its one register is named outright.
const PREDICATE: &str = "R600_Predicate_Bit";

pub struct Spellings<'a> {
    description: &'a Description,
    /// For each instruction, once it is printed.
    formats: Vec<OnceCell<Box<Result<Format<'a>, String>>>>,
    /// What follows a register of each class where it is defined.
    classes: Vec<Phrase>,
    predicate: Option<ClassId>,
    any_channel: Option<ClassId>,
}

pub struct Format<'a> {
    /// For each field.
    pub defaults: Vec<Option<Operand>>,
    /// How many fields come before the first that has a default.
    pub first_default: usize,
    /// For each field, the class that a value must be copied to unless it is there.
    pub classes: Vec<Option<ClassId>>,
    /// The pieces that vary, each after the fixed text before it. The mnemonic comes first.
    pub pieces: Vec<(Phrase, Piece<'a>)>,
    pub end: Phrase,
    /// The field that has an export's type.
    pub export_type: Option<usize>,
}

impl<'a> Spellings<'a> {
    pub fn new(description: &'a Description) -> Spellings<'a> {
        let classes = description.classes.iter();
        let named = |name| (classes.clone().position(|it| it.name == name)).map(ClassId::new);
        Spellings {
            description,
            formats: Vec::from_iter((0..description.instructions.len()).map(|_| OnceCell::new())),
            predicate: named(PREDICATE),
            any_channel: named(ANY_CHANNEL),
            classes: Vec::from_iter(
                classes.map(|it| Phrase::new(&[":", &it.name.to_lowercase()].concat())),
            ),
        }
    }

    #[inline]
    pub fn format(&self, id: InstructionId) -> Result<&Format<'a>, String> {
        let format = self.formats[id.index()].get_or_init(|| Box::new(self.read_format(id)));
        (**format).as_ref().map_err(String::clone)
    }

    fn read_format(&self, id: InstructionId) -> Result<Format<'a>, String> {
        let parsed = syntax::parse(self.description, id)?;
        let (mut pieces, mut export_type) = (Vec::with_capacity(parsed.len() / 2), None);
        let mut text = String::with_capacity(64);
        text.extend([&self.description[id].mnemonic, " "]);
        for piece in parsed {
            match piece {
                Piece::Text(fixed) | Piece::Any(fixed) => text += fixed,
                _ => {
                    pieces.push((Phrase::new(&text), piece));
                    text.clear();
                }
            }
            if let Piece::Export { type_field, .. } = piece {
                export_type.get_or_insert(type_field);
            }
        }
        let (mut defaults, mut classes) = (Vec::with_capacity(16), Vec::with_capacity(16));
        self.description.fields(id).for_each(|field| {
            defaults.push(field.default);
            classes.push(match field.kind {
                FieldKind::Register(class) if Some(class) != self.any_channel => Some(class),
                _ => None,
            });
        });
        Ok(Format {
            first_default: defaults.iter().take_while(|it| it.is_none()).count(),
            defaults,
            classes,
            pieces,
            end: Phrase::new(&text),
            export_type,
        })
    }

    #[inline(always)]
    fn is_predicate(&self, class: Option<ClassId>) -> bool {
        class.is_some() && class == self.predicate
    }

    #[inline(always)]
    pub fn register(&self, out: &mut Buffer, register: usize, class: Option<ClassId>) {
        if self.is_predicate(class) {
            *out += "$predicate_bit";
        } else {
            *out += "%";
            out.number(register as i64);
        }
    }

    #[inline]
    pub fn definition(&self, out: &mut Buffer, register: usize, class: Option<ClassId>) {
        self.register(out, register, class);
        if let Some(class) = class.filter(|_| !self.is_predicate(class)) {
            out.phrase(&self.classes[class.index()]);
        }
    }
}
