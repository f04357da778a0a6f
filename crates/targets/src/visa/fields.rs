//! The operands of an instruction, by the names that its format has for them.

use dagsel_runtime::description::{Description, FieldKind, Instruction};
use dagsel_runtime::machine::Operand;

/// A position among an instruction's [fields](Description::fields), if it has such a field.
pub type Position = Option<usize>;

/// A name in a format, with the fields that it stands for.
#[derive(Debug, Default)]
pub struct Name<'a> {
    pub text: &'a str,
    /// The field of this name, or the `value` of the form of this name.
    pub value: Position,
    pub is_output: bool,
    // The other outputs that a form may have.
    pub bits: Position,
    pub at: Position,
    pub signed: Position,
    pub neg: Position,
    pub abs: Position,
    pub not: Position,
    pub inverted: Position,
}

/// Digits in a format, or the name of a field that holds a constant.
#[derive(Debug)]
pub enum Index<'a> {
    Literal(u32),
    Field(Box<Name<'a>>),
}

/// The names that the format of one instruction can use.
pub struct Scope<'a> {
    declared: &'a Instruction,
    /// For each field. An output of a form is `FORM_OUTPUT`.
    names: Vec<String>,
}

impl<'a> Scope<'a> {
    pub fn new(description: &Description, declared: &'a Instruction) -> Self {
        let names = (declared.outputs.iter().chain(&declared.inputs)).flat_map(|field| {
            let outputs = description.spread(field).iter();
            outputs.map(move |output| match field.kind {
                FieldKind::Form(_) => [&field.name, "_", &output.name].concat(),
                _ => field.name.clone(),
            })
        });
        let names = names.collect();
        Scope { declared, names }
    }

    pub fn name(&self, text: &'a str) -> Name<'a> {
        let mut name = Name {
            text,
            is_output: self.declared.outputs.iter().any(|it| it.name == text),
            ..Name::default()
        };
        let mut own = None;
        for (position, field) in self.names.iter().enumerate() {
            let found = match field.strip_prefix(text) {
                Some("") => &mut own,
                Some("_value") => &mut name.value,
                Some("_bits") => &mut name.bits,
                Some("_at") => &mut name.at,
                Some("_signed") => &mut name.signed,
                Some("_neg") => &mut name.neg,
                Some("_abs") => &mut name.abs,
                Some("_not") => &mut name.not,
                Some("_inverted") => &mut name.inverted,
                _ => continue,
            };
            found.get_or_insert(position);
        }
        name.value = own.or(name.value);
        name
    }

    pub fn index(&self, text: &'a str) -> Index<'a> {
        (text.parse()).map_or_else(|_| Index::Field(self.name(text).into()), Index::Literal)
    }
}

/// The results of a selected instruction, and then its inputs with forms and defaults spelled out.
#[derive(Clone, Copy)]
pub struct Fields<'a>(pub &'a [Operand]);

impl Fields<'_> {
    pub fn get(self, position: Position) -> Option<Operand> {
        self.0.get(position?).copied()
    }

    pub fn operand(self, name: &Name) -> Result<Operand, String> {
        (self.get(name.value)).ok_or_else(|| format!("there is no operand `{}`", name.text))
    }

    pub fn number(self, name: &Name) -> Result<u64, String> {
        match self.operand(name)? {
            Operand::Immediate(number) => Ok(number),
            _ => Err(format!("`{}` is no constant", name.text)),
        }
    }

    pub fn index(self, index: &Index) -> Result<u32, String> {
        match index {
            Index::Literal(number) => Ok(*number),
            Index::Field(name) => Ok(self.number(name)? as u32),
        }
    }

    /// An output that a form may have, such as `neg`; 0 if it has none.
    pub fn option(self, position: Position) -> u64 {
        match self.get(position) {
            Some(Operand::Immediate(number)) => number,
            _ => 0,
        }
    }
}
