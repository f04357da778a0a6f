//! Finds the instruction whose `Format` gives an operand list: the printer's work, backwards.

use std::collections::HashMap;

use dagsel_runtime::description::{Description, InstructionId};
use dagsel_runtime::machine::Operand;
use dagsel_runtime::template::{self, Action, NamedOperand};

/// The values of a source's `file`, as `patterns/r600/sources.td` numbers them.
pub mod file {
    pub const DIRECT: u64 = 0;
    pub const ARGUMENTS: u64 = 1;
    pub const BUFFERS: u64 = 2;
}

/// The constants that have a register's number.
const INLINE_CONSTANTS: [(u64, &str); 4] = [
    (0, "$zero"),
    (1, "$one_int"),
    (0x3f00_0000, "$half"),
    (0x3f80_0000, "$one"),
];

/// The `sel` of the constant file's first word. Each further word adds one.
const FIRST_SELECT: u64 = 2048;

/// The words of one constant buffer.
const BUFFER_WORDS: u64 = 1 << 14;

/// A piece of a format. Numbers are positions in [`Description::fields`].
#[derive(Clone, Copy, PartialEq, Eq)]
enum Piece<'a> {
    Text(&'a str),
    Field(usize),
    /// The register of the source whose `file` is this field. Its `value` is the next.
    Source(usize),
    /// The place in the constant file that such a source reads.
    Select(usize),
    Literal,
    /// A number that does not change what the instruction computes.
    Ignored,
}

fn parse(description: &Description, id: InstructionId) -> Result<Vec<Piece<'_>>, String> {
    let (name, format) = (&description[id].name, &description[id].format);
    let piece = |piece| match piece {
        template::Piece::Text(text) => Ok(Piece::Text(text)),
        template::Piece::Placeholder(it) => match (it.operand, it.name, it.style, it.action) {
            (Some(NamedOperand::Field(field)), _, "", Action::Write) => Ok(Piece::Field(field)),
            (Some(NamedOperand::Form(first, _)), _, "", Action::Write) => Ok(Piece::Source(first)),
            (Some(NamedOperand::Form(first, _)), _, "sel", _) => Ok(Piece::Select(first)),
            (None, "literal", ..) => Ok(Piece::Literal),
            (None, "any" | "export", ..) => Ok(Piece::Ignored),
            _ => Err(format!(
                "cannot read `{{{}}}` in the format of `{name}`",
                it.name
            )),
        },
    };
    let pieces = template::parse_for(format, description, id)?;
    pieces.into_iter().map(piece).collect()
}

/// The operands in a list, without the flags of registers, and without those that are implicit.
pub fn operand_words(list: &str) -> impl Iterator<Item = &str> {
    let words = list.split(',').map(|word| {
        let flags = ["killed", "dead", "renamable"].iter();
        flags.fold(word.trim(), |word, flag| {
            word.trim_start_matches(flag).trim_start()
        })
    });
    words.filter(|word| !word.is_empty() && !word.starts_with("implicit"))
}

pub struct Templates<'a> {
    pub description: &'a Description,
    by_mnemonic: HashMap<&'a str, Vec<(InstructionId, Vec<Piece<'a>>)>>,
}

/// An instruction, and the text that stands for each placeholder of its format.
pub struct Match<'a, 't> {
    pub id: InstructionId,
    description: &'a Description,
    words: Vec<(Piece<'a>, &'t str)>,
    pub stray_modifiers: Vec<StrayModifiers>,
}

/// Float modifiers on the source of an integer instruction, which has no field for them.
pub struct StrayModifiers {
    /// Where the source's fields start among the inputs.
    pub input: usize,
    pub neg_and_abs: [Operand; 2],
}

impl<'a> Templates<'a> {
    pub fn new(description: &'a Description) -> Result<Templates<'a>, String> {
        let mut by_mnemonic = HashMap::<_, Vec<_>>::new();
        for (index, instruction) in description.instructions.iter().enumerate() {
            let id = InstructionId::new(index);
            let candidates = by_mnemonic.entry(instruction.mnemonic.as_str());
            (candidates.or_default()).push((id, parse(description, id)?));
        }
        Ok(Templates {
            description,
            by_mnemonic,
        })
    }

    pub fn find<'t>(&self, mnemonic: &str, operands: &[&'t str]) -> Result<Match<'a, 't>, String> {
        let candidates = (self.by_mnemonic.get(mnemonic))
            .ok_or_else(|| format!("the pattern file has no instruction `{mnemonic}`"))?;
        let mut candidates = candidates.iter();
        let found = candidates.find_map(|(id, pieces)| self.try_format(*id, pieces, operands));
        found.ok_or_else(|| format!("the pattern file has no `{mnemonic}` with these operands"))
    }

    /// A placeholder stands for a whole operand, and the text between two for whole operands too.
    fn try_format<'t>(
        &self,
        id: InstructionId,
        pieces: &[Piece<'a>],
        operands: &[&'t str],
    ) -> Option<Match<'a, 't>> {
        let mut found = Match {
            id,
            description: self.description,
            words: Vec::new(),
            stray_modifiers: Vec::new(),
        };
        let mut rest = operands;
        for (index, piece) in pieces.iter().enumerate() {
            let Piece::Text(text) = piece else {
                found.words.push((*piece, *rest.split_off_first()?));
                continue;
            };
            let fixed: Vec<_> = operand_words(text).collect();
            let given = rest.split_off(..fixed.len())?;
            if given == fixed {
                continue;
            }
            // An integer source has zeros for `neg`, `rel` and any `abs`, just before its `sel`.
            let (Some(Piece::Source(first)), Some(Piece::Select(_)), [neg, "0", abs @ ..]) =
                (pieces[..index].last(), pieces.get(index + 1), given)
            else {
                return None;
            };
            let bit = |word: &str| ["0", "1"].iter().position(|bit| *bit == word);
            let bits = [bit(neg)?, bit(abs.first().unwrap_or(&"0"))?];
            found.stray_modifiers.push(StrayModifiers {
                input: first.checked_sub(self.description[id].outputs.len())?,
                neg_and_abs: bits.map(|bit| Operand::Immediate(bit as u64)),
            });
        }
        rest.is_empty().then_some(found)
    }
}

impl Match<'_, '_> {
    /// An operand for each field after the outputs. `read` reads one word.
    pub fn inputs(
        &self,
        mut read: impl FnMut(&str) -> Result<Operand, String>,
    ) -> Result<Vec<Operand>, String> {
        let fields = self.description.fields(self.id);
        let mut operands: Vec<_> = fields.clone().map(|field| field.default).collect();
        for (piece, word) in &self.words {
            match *piece {
                Piece::Field(field) => operands[field] = Some(read(word)?),
                Piece::Source(first) => {
                    let (file, value) = self.source(first, word, &mut read)?;
                    operands[first] = Some(Operand::Immediate(file));
                    operands[first + 1] = Some(value);
                }
                _ => {}
            }
        }
        let instruction = &self.description[self.id];
        let inputs = fields.zip(operands).skip(instruction.outputs.len());
        inputs
            .map(|(field, operand)| {
                let (name, field) = (&instruction.name, &field.name);
                operand.ok_or_else(|| format!("the format of `{name}` leaves out `{field}`"))
            })
            .collect()
    }

    /// The `file` and the `value` of the source whose register is `word`.
    fn source(
        &self,
        first: usize,
        word: &str,
        read: &mut impl FnMut(&str) -> Result<Operand, String>,
    ) -> Result<(u64, Operand), String> {
        let companion = |wanted| {
            let found = self.words.iter().find(|(piece, _)| *piece == wanted);
            (found.map(|(_, word)| *word)).ok_or_else(|| format!("`{word}` cannot stand here"))
        };
        Ok(match word {
            "$alu_literal_x" => (file::DIRECT, read(companion(Piece::Literal)?)?),
            "$alu_const" => {
                let select = companion(Piece::Select(first))?;
                let index = (select.parse::<u32>().ok())
                    .and_then(|select| u64::from(select).checked_sub(FIRST_SELECT))
                    .ok_or_else(|| format!("`{select}` is no place in the constant file"))?;
                // A kernel's arguments are the first buffer.
                let file = if index < BUFFER_WORDS {
                    file::ARGUMENTS
                } else {
                    file::BUFFERS
                };
                (file, Operand::Immediate(4 * index))
            }
            _ => (file::DIRECT, read(word)?),
        })
    }
}

/// The constant that a register such as `$half` stands for.
pub fn inline_constant(word: &str) -> Option<Operand> {
    let found = INLINE_CONSTANTS.iter().find(|(_, name)| *name == word);
    found.map(|(bits, _)| Operand::Immediate(*bits))
}
