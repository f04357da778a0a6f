//! How an instruction's fields are spelled in LLVM's MIR.
//!
//! An instruction's `Format` is its operand list, with these between braces:
//!
//! | | |
//! |---|---|
//! | `{x}` | the field `x`; for a source, its register |
//! | `{x_f}` | the output `f` of the form `x` |
//! | `{sel x}` | the place in the constant file that the source `x` reads, or -1 |
//! | `{literal}` | the literal that any source reads, or 0 |
//! | `{any N}` | the number `N`, where LLVM may have another that computes the same |
//! | `{export N}` | the opcode `N`, or `N + 1` on the last export of its `type` |

use dagsel_runtime::description::{Description, FieldKind, InstructionId};
use dagsel_runtime::machine::Operand;

/// A piece of a format. Numbers are positions in [`Description::fields`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Text(&'a str),
    Field(usize),
    /// The register of the source whose `file` is this field. Its `value` is the next.
    Source(usize),
    Select(usize),
    Literal,
    Any(&'a str),
    Export {
        opcode: u32,
        type_field: usize,
    },
}

/// The pieces of an instruction's format, or what is wrong with it.
pub fn parse<'a>(
    description: &'a Description,
    id: InstructionId,
) -> Result<Vec<Piece<'a>>, String> {
    let instruction = &description[id];
    // Each field's name, and after it that of the output if the field is part of a form.
    let mut names = Vec::with_capacity(16);
    names.extend(instruction.outputs.iter().map(|it| (&*it.name, None)));
    for input in &instruction.inputs {
        let is_form = matches!(input.kind, FieldKind::Form(_));
        let fields = description.spread(input).iter();
        names.extend(fields.map(|field| (&*input.name, is_form.then_some(&*field.name))));
    }
    let field = |name: &str| {
        names.iter().position(|&(input, output)| {
            (name.strip_prefix(input)).is_some_and(|rest| match output {
                Some(_) => rest.strip_prefix('_') == output,
                None => rest.is_empty(),
            })
        })
    };
    let source = |name: &str| {
        let fields = [(name, Some("file")), (name, Some("value"))];
        names.windows(2).position(|pair| pair == fields)
    };
    let placeholder = |text: &'a str| match text.split_once(' ') {
        None if text == "literal" => Some(Piece::Literal),
        None => (field(text).map(Piece::Field)).or_else(|| source(text).map(Piece::Source)),
        Some(("sel", name)) => source(name).map(Piece::Select),
        Some(("any", number)) => Some(Piece::Any(number)),
        Some(("export", opcode)) => Some(Piece::Export {
            opcode: opcode.parse().ok()?,
            type_field: field("type")?,
        }),
        Some(_) => None,
    };

    let mut parts = instruction.format.split('{');
    let mut pieces = Vec::with_capacity(32);
    pieces.extend(parts.next().map(Piece::Text));
    for part in parts {
        let parsed = part.split_once('}');
        let parsed = parsed.and_then(|(name, text)| Some([placeholder(name)?, Piece::Text(text)]));
        pieces.extend(
            parsed.ok_or_else(|| {
                format!("the format of `{}` has a bad `{{{part}`", instruction.name)
            })?,
        );
    }
    Ok(pieces)
}

/// The values of a source's `file`, as `patterns/r600/sources.td` numbers them.
pub mod file {
    pub const DIRECT: u64 = 0;
    pub const ARGUMENTS: u64 = 1;
    pub const BUFFERS: u64 = 2;
}

/// The constants that have a register's number.
pub const INLINE_CONSTANTS: [(u64, &str); 4] = [
    (0, "$zero"),
    (1, "$one_int"),
    (0x3f00_0000, "$half"),
    (0x3f80_0000, "$one"),
];

/// The `sel` of the constant file's first word. Each further word adds one.
pub const FIRST_SELECT: u64 = 2048;

/// What a source's `file` and `value` say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Register(Operand),
    Inline(&'static str),
    Literal(Operand),
    /// The constant file, at this `sel`.
    Constant(u64),
}

impl Source {
    /// The source whose fields start at `first`, if they make sense.
    #[inline(always)]
    pub fn read(operands: &[Operand], first: usize) -> Option<Source> {
        let &[Operand::Immediate(file), value, ..] = operands.get(first..)? else {
            return None;
        };
        match (file, value) {
            (file::DIRECT, Operand::Virtual(_) | Operand::Physical(_)) => {
                Some(Source::Register(value))
            }
            (file::DIRECT, Operand::Immediate(_) | Operand::Global(_)) => {
                let mut inline = INLINE_CONSTANTS.iter();
                let found = inline.find(|(bits, _)| Operand::Immediate(*bits) == value);
                Some(found.map_or(Source::Literal(value), |(_, name)| Source::Inline(name)))
            }
            (file::ARGUMENTS | file::BUFFERS, Operand::Immediate(address)) => {
                Some(Source::Constant(FIRST_SELECT + address / 4))
            }
            _ => None,
        }
    }
}
