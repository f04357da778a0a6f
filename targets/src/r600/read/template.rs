//! Finds the instruction whose `Format` gives an operand list: the printer's work, backwards.

use std::collections::HashMap;

use dagsel_runtime::description::{Description, InstructionId};
use dagsel_runtime::machine::Operand;

use crate::r600::syntax::{self, FIRST_SELECT, INLINE_CONSTANTS, Piece, file};

/// The words of one constant buffer.
const BUFFER_WORDS: u64 = 1 << 14;

pub struct Templates<'a> {
    pub description: &'a Description,
    by_mnemonic: HashMap<&'a str, Vec<(InstructionId, Vec<Piece<'a>>)>>,
}

/// An instruction, and the text that stands for each placeholder of its format.
pub struct Match<'a, 't> {
    pub id: InstructionId,
    description: &'a Description,
    words: Vec<(Piece<'a>, &'t str)>,
}

impl<'a> Templates<'a> {
    pub fn new(description: &'a Description) -> Result<Templates<'a>, String> {
        let mut by_mnemonic = HashMap::<_, Vec<_>>::new();
        for (index, instruction) in description.instructions.iter().enumerate() {
            let id = InstructionId::new(index);
            let candidates = by_mnemonic.entry(instruction.mnemonic.as_str());
            (candidates.or_default()).push((id, syntax::parse(description, id)?));
        }
        Ok(Templates {
            description,
            by_mnemonic,
        })
    }

    pub fn find<'t>(&self, mnemonic: &str, operands: &[&'t str]) -> Result<Match<'a, 't>, String> {
        let candidates = (self.by_mnemonic.get(mnemonic))
            .ok_or_else(|| format!("the pattern file has no instruction `{mnemonic}`"))?;
        let found = candidates.iter().find_map(|(id, pieces)| {
            Some(Match {
                id: *id,
                description: self.description,
                words: match_pieces(pieces, operands)?,
            })
        });
        found.ok_or_else(|| format!("the pattern file has no `{mnemonic}` with these operands"))
    }
}

/// A placeholder stands for a whole operand, and the text between two for whole operands too.
fn match_pieces<'a, 't>(
    pieces: &[Piece<'a>],
    operands: &[&'t str],
) -> Option<Vec<(Piece<'a>, &'t str)>> {
    let mut operands = operands.iter().copied();
    let mut words = Vec::new();
    for piece in pieces {
        if let Piece::Text(text) = piece {
            let mut fixed = super::body::operand_words(text);
            fixed
                .all(|word| operands.next() == Some(word))
                .then_some(())?;
        } else {
            words.push((*piece, operands.next()?));
        }
    }
    operands.next().is_none().then_some(words)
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
            "$alu_literal_x" => (file::LITERAL, read(companion(Piece::Literal)?)?),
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
