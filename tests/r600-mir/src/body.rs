//! Reads the blocks of one function.

use std::collections::HashMap;

use dagsel_runtime::description::{Description, InstructionId, RegisterId};
use dagsel_runtime::ir::{
    BlockId, Builder, Function, GlobalId, Module, NodeId, Op, Signature, Type,
};
use dagsel_runtime::machine::{MachineFunction, MachineInstruction, Opcode, Operand};

use crate::document::{Fault, Line};
use crate::template::{StrayModifiers, Templates, file, inline_constant, operand_words};

/// What `IMPLICIT_DEF` gives. It is not zero, so that code which counts on it fails.
const UNSPECIFIED: Operand = Operand::Immediate(0xa5a5_a5a5);

/// `%1:class, %2:class = FLAGS MNEMONIC OPERANDS :: MEMORY`
struct Statement<'t> {
    definitions: Vec<&'t str>,
    mnemonic: &'t str,
    operands: Vec<&'t str>,
}

enum Item<'t> {
    /// The number in its label.
    Block(&'t str),
    Statement(Statement<'t>),
}

fn parse_line(line: &str) -> Option<Item<'_>> {
    let line = line.split(';').next()?.trim();
    if line.is_empty() || line.starts_with("successors:") || line.starts_with("liveins:") {
        return None;
    }
    if let Some(label) = line.strip_prefix("bb.") {
        return label.split(['.', ' ', ':']).next().map(Item::Block);
    }
    let line = line.split(" ::").next()?;
    let line = line.split("debug-location").next()?;
    let (definitions, rest) = line.split_once(" = ").unwrap_or(("", line));
    // Flags are in lower case.
    let rest = &rest[rest.find(char::is_uppercase).unwrap_or(0)..];
    let (mnemonic, operands) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    Some(Item::Statement(Statement {
        definitions: operand_words(definitions).collect(),
        mnemonic,
        operands: operand_words(operands).collect(),
    }))
}

/// The code, and a function with a node for each of its lines.
pub fn read(
    templates: &Templates,
    module: &Module,
    signature: &Signature,
    lines: &[Line],
) -> Result<(Function, MachineFunction), Fault> {
    let items = lines.iter();
    let items: Vec<_> =
        (items.filter_map(|(line, text)| Some((*line, parse_line(text)?)))).collect();
    let mut reader = Reader {
        description: templates.description,
        templates,
        module,
        code: MachineFunction::default(),
        registers: HashMap::new(),
        blocks: HashMap::new(),
    };
    for (line, item) in &items {
        reader.declare(item).map_err(|why| (*line, why))?;
    }
    let mut places = Builder::new(signature.clone());
    let entry = places.new_block();
    places.start_block(entry);
    for (line, item) in &items {
        let Item::Statement(statement) = item else {
            reader.code.start_block();
            continue;
        };
        places.set_line(*line);
        let node = places.constant(Type::I32, (*line).into());
        let start = MachineInstruction::new(Opcode::Generic(Op::COPY), node);
        reader
            .statement(statement, start)
            .map_err(|why| (*line, why))?;
    }
    places.node(Op::UNREACHABLE, Type::VOID, &[]);
    Ok((places.finish(), reader.code))
}

struct Reader<'a> {
    description: &'a Description,
    templates: &'a Templates<'a>,
    module: &'a Module,
    code: MachineFunction,
    registers: HashMap<String, Operand>,
    blocks: HashMap<&'a str, BlockId>,
}

impl<'a> Reader<'a> {
    /// Numbers the blocks and the registers, which may be named before they are defined.
    fn declare(&mut self, item: &Item<'a>) -> Result<(), String> {
        let definitions = match item {
            Item::Block(number) => {
                let twin = self.blocks.insert(number, BlockId::new(self.blocks.len()));
                return twin.map_or(Ok(()), |_| Err(format!("`bb.{number}` is defined twice")));
            }
            _ if self.blocks.is_empty() => return Err("expected a block's label".into()),
            Item::Statement(statement) => &statement.definitions,
        };
        for (name, class) in definitions.iter().filter_map(|it| it.split_once(':')) {
            let mut classes = self.description.classes.iter();
            let known = classes.find(|known| known.name.eq_ignore_ascii_case(class));
            // LLVM has more classes of scalars than the pattern file needs.
            let ty = known.and_then(|class| class.types.first());
            self.register(name, ty.copied().unwrap_or(Type::I32));
        }
        Ok(())
    }

    fn register(&mut self, name: &str, ty: Type) -> Operand {
        if let Some(register) = self.registers.get(name) {
            return *register;
        }
        let register = Operand::Virtual(self.code.new_register(ty));
        self.registers.insert(name.to_owned(), register);
        register
    }

    fn statement(
        &mut self,
        statement: &Statement,
        mut instruction: MachineInstruction,
    ) -> Result<(), String> {
        let &Statement {
            ref definitions,
            mnemonic,
            ref operands,
        } = statement;
        if mnemonic.starts_with("LIFETIME_") || mnemonic.starts_with("DBG_") {
            return Ok(());
        }
        let results = self.operands(definitions)?;
        if !results
            .iter()
            .all(|it| matches!(it, Operand::Virtual(_) | Operand::Physical(_)))
        {
            return Err("only a register can be defined".into());
        }
        let (mut inputs, output_count);
        if let Some((op, operands)) = self.structural(mnemonic, operands)? {
            instruction.opcode = Opcode::Generic(op);
            (inputs, output_count) = (operands, 1);
        } else {
            let found = self.templates.find(mnemonic, operands)?;
            instruction.opcode = Opcode::Target(found.id);
            instruction.overridden = u64::MAX;
            inputs = found.inputs(|word| self.operand(word))?;
            for stray in &found.stray_modifiers {
                self.move_modifiers_out(stray, &mut inputs, instruction.node)?;
            }
            output_count = self.description[found.id].outputs.len();
        }
        if results.len() != output_count {
            let plural = if output_count == 1 { "" } else { "s" };
            return Err(format!(
                "`{mnemonic}` defines {output_count} register{plural}"
            ));
        }
        self.code.push(instruction, &results, &inputs);
        Ok(())
    }

    /// LLVM takes `neg` and `abs` to act on the sign bit of an integer source too. The pattern file
    /// does not count on that, so they go to a `MOV` of their own.
    fn move_modifiers_out(
        &mut self,
        stray: &StrayModifiers,
        inputs: &mut [Operand],
        node: NodeId,
    ) -> Result<(), String> {
        let mut instructions = self.description.instructions.iter();
        let mov = instructions.position(|instruction| instruction.name == "MOV");
        let mov = mov.ok_or("the pattern file has no instruction `MOV`")?;
        let mov = MachineInstruction::new(Opcode::Target(InstructionId::new(mov)), node);
        let moved = Operand::Virtual(self.code.new_register(Type::F32));
        let source = &mut inputs[stray.input..][..2];
        self.code
            .push(mov, &[moved], &[source, &stray.neg_and_abs[..]].concat());
        source.copy_from_slice(&[Operand::Immediate(file::DIRECT), moved]);
        Ok(())
    }

    /// The instructions that all of LLVM's targets have.
    fn structural(
        &mut self,
        mnemonic: &str,
        words: &[&str],
    ) -> Result<Option<(Op, Vec<Operand>)>, String> {
        Ok(Some(match (mnemonic, words) {
            ("PHI", _) => (Op::PHI, self.operands(words)?),
            ("IMPLICIT_DEF", []) => (Op::COPY, vec![UNSPECIFIED]),
            ("COPY", [source]) => match source.split_once('.') {
                None => (Op::COPY, self.operands(words)?),
                Some((vector, part)) => {
                    let lane = Operand::Immediate(lane(part)? as u64);
                    (Op::EXTRACTELT, vec![self.operand(vector)?, lane])
                }
            },
            ("INSERT_SUBREG", [vector, element, part]) => {
                let mut operands = self.operands(&[vector, element])?;
                operands.push(Operand::Immediate(lane(part)? as u64));
                (Op::INSERTELT, operands)
            }
            ("REG_SEQUENCE", _) if words.len().is_multiple_of(2) => {
                let mut lanes = vec![UNSPECIFIED; LANES.len()];
                for pair in words.chunks_exact(2) {
                    lanes[lane(pair[1])?] = self.operand(pair[0])?;
                }
                (Op::BUILD_VECTOR, lanes)
            }
            _ => return Ok(None),
        }))
    }

    fn operands(&mut self, words: &[&str]) -> Result<Vec<Operand>, String> {
        words.iter().map(|word| self.operand(word)).collect()
    }

    fn operand(&mut self, word: &str) -> Result<Operand, String> {
        let is_number = |text: &str| text.parse::<u32>().is_ok();
        let name = word.split(':').next().unwrap_or(word);
        let operand = if let Some(label) = word.strip_prefix("%bb.") {
            let number = label.split('.').next().unwrap_or(label);
            self.blocks.get(number).copied().map(Operand::Block)
        } else if word.starts_with("undef ") {
            Some(UNSPECIFIED)
        } else if name.strip_prefix('%').is_some_and(is_number) {
            Some(self.register(name, Type::I32))
        } else if let Some(name) = word.strip_prefix('$') {
            let mut registers = self.description.registers.iter();
            let index = registers.position(|it| it.name.eq_ignore_ascii_case(name));
            inline_constant(word).or(index.map(|it| Operand::Physical(RegisterId::new(it))))
        } else if let Some(name) = word.strip_prefix('@') {
            let mut globals = self.module.globals.iter();
            let index = globals.position(|it| it.name == name || quoted(&it.name) == name);
            index.map(|index| Operand::Global(GlobalId::new(index)))
        } else {
            let number = word.parse::<i64>().ok();
            number.map(|number| Operand::Immediate((number as u32).into()))
        };
        operand.ok_or_else(|| format!("unknown operand `{word}`"))
    }
}

/// A name as LLVM writes it between quotes.
fn quoted(name: &str) -> String {
    let escaped = name.bytes().map(|byte| match byte {
        b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

const LANES: [&str; 4] = ["sub0", "sub1", "sub2", "sub3"];

fn lane(word: &str) -> Result<usize, String> {
    let name = word.trim_start_matches("%subreg.");
    (LANES.iter().position(|lane| *lane == name))
        .ok_or_else(|| format!("unknown subregister `{name}`"))
}
