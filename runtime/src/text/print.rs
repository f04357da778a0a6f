//! Writes `.dag` text. An ill-formed function prints too, so that its fault can be seen.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use hashbrown::HashSet;
use rustc_hash::FxBuildHasher;

use super::lexer::{FUNCTION_KINDS, VERSION, is_word_character};
use super::literal;
use crate::description::Operation;
use crate::ir::{
    Access, Consistency, Extension, Function, Global, GlobalKind, Inlining, Linkage, Module,
    NodeId, Op, Parameter, ParameterKind, Part, Prototype, SymbolId, Type,
};

/// A whole file. `declared` are the operations of a pattern file, if there is one.
pub fn print(module: &Module, declared: &[Operation]) -> String {
    let globals = module.globals.iter().map(|item| global(module, item));
    let functions = module.functions.iter();
    let items = globals.chain(functions.map(|item| print_function(item, module, declared)));
    let nulls = module
        .nulls
        .iter()
        .map(|(space, null)| format!("null {space} {null}\n"));
    let header = format!("dag {VERSION}\n{}", joined(nulls, ""));
    joined([header].into_iter().chain(items), "\n")
}

/// One function. `module` only names its globals and callees, and need not hold it.
pub fn print_function(function: &Function, module: &Module, declared: &[Operation]) -> String {
    let signature = &function.signature;
    let kind = FUNCTION_KINDS.iter().find(|kind| kind.0 == signature.kind);
    let mut printer = Printer {
        function,
        module,
        declared,
        names: Vec::new(),
    };
    let (parameter_names, has_line) = printer.name_values();
    let parameters = signature.parameters.iter().zip(parameter_names);
    let mut text = format!(
        "{} {}({})",
        kind.map_or("function", |kind| kind.1),
        name('@', &signature.name),
        joined(parameters.map(|(item, name)| parameter(item, name)), ", "),
    );
    if !signature.results.is_empty() {
        text += " -> ";
        text += &joined(signature.results.iter().map(Type::to_string), ", ");
        text += &extension(signature.result_extension, signature.results[0]);
    }
    if let Some(width) = signature.simd {
        text += &format!(" simd {width}");
    }
    if signature.is_non_uniform {
        text += " non_uniform";
    }
    for (bound, values) in &signature.bounds {
        let values = joined(values.iter().map(u32::to_string), ", ");
        text += &format!(" {}({values})", bound.name());
    }
    if let Some((_, name)) = Inlining::NAMED.iter().find(|it| it.0 == signature.inlining) {
        text += &format!(" {name}");
    }
    text += &linkage(signature.linkage);
    text += " {\n";
    for slot in &function.slots {
        text += &format!("  slot size {} align {}\n", slot.size, slot.align);
    }
    for block in function.blocks() {
        if function.block_count() > 1 {
            text += &format!("b{}:\n", block.0);
        }
        for node in function
            .block_nodes(block)
            .filter(|node| has_line[node.index()])
        {
            text += &format!("  {}\n", printer.statement(node));
        }
    }
    text + "}\n"
}

/// A node on its own, with each operand as its type or its value: `add i32 (i32, 7)`.
pub fn describe_node(
    function: &Function,
    id: NodeId,
    module: &Module,
    declared: &[Operation],
) -> String {
    let node = &function[id];
    let declared = node
        .op
        .declared_index()
        .and_then(|index| declared.get(index));
    let op = declared.map(|it| it.name.as_str()).or(node.op.name());
    let mut words = Vec::from([op.unwrap_or("undeclared").to_string()]);
    words.extend(node.flags.names().map(String::from));
    if node.op.accesses_memory() {
        let access = node.access();
        words.extend(access.volatile.then(|| "volatile".into()));
        words.extend(access.atomic.then(|| "atomic".into()));
        words.push(format!("{} align {}", access.space, access.align()));
    }
    if node.op.has_consistency() {
        words.extend(Consistency::from_payload(node.payload).words());
    }
    words.extend((node.ty != Type::VOID).then(|| node.ty.to_string()));
    words.extend(match node.op {
        Op::CONSTANT => Some(super::write_constant(node.payload.into(), node.ty)),
        Op::ARG | Op::RESULT | Op::BB | Op::FRAME_ADDRESS => Some(node.payload.to_string()),
        Op::GLOBAL_ADDRESS => Some(global_name(module, node.payload as usize)),
        Op::CALL => module
            .symbols
            .get(node.payload as usize)
            .map(|it| name('@', it)),
        _ => None,
    });
    let operands = function.operands(id).iter().map(|it| match &function[*it] {
        it if it.op == Op::CONSTANT => format!(
            "{} {}",
            it.ty,
            super::write_constant(it.payload.into(), it.ty)
        ),
        it if it.op == Op::BB => format!("b{}", it.payload),
        it => it.ty.to_string(),
    });
    words.extend((operands.len() > 0).then(|| format!("({})", joined(operands, ", "))));
    words.join(" ")
}

fn joined(items: impl Iterator<Item = String>, separator: &str) -> String {
    items.collect::<Vec<_>>().join(separator)
}

/// A name after its sigil, quoted and escaped if it is not a plain word.
pub fn name(sigil: char, name: &str) -> String {
    if !name.is_empty() && name.chars().all(is_word_character) {
        return format!("{sigil}{name}");
    }
    format!("{sigil}{}", quoted(name))
}

fn quoted(text: &str) -> String {
    let escaped = text
        .chars()
        .map(|c| match c.is_control() || c == '"' || c == '\\' {
            true => format!("\\{:02x}", u32::from(c)),
            false => c.to_string(),
        });
    format!("\"{}\"", joined(escaped, ""))
}

fn global_name(module: &Module, index: usize) -> String {
    (module.globals.get(index)).map_or(format!("#{index}"), |global| name('@', &global.name))
}

fn global(module: &Module, global: &Global) -> String {
    let Global {
        space, size, align, ..
    } = global;
    let kind = match global.kind {
        GlobalKind::Variable => String::new(),
        other => format!(" {}", other.name()),
    };
    let mut text = format!(
        "global {} {space} size {size} align {align}{kind}{}\n",
        name('@', &global.name),
        linkage(global.linkage)
    );
    let word = |bytes: &[u8]| joined(bytes.iter().map(|byte| format!("{byte:02x}")), "");
    for row in global.data.chunks(32) {
        text += &format!("  data {}\n", joined(row.chunks(4).map(word), " "));
    }
    for relocation in &global.relocations {
        let target = global_name(module, relocation.target.index());
        text += &format!(
            "  relocation {}: {} {target}\n",
            relocation.offset, relocation.ty
        );
    }
    text
}

fn linkage(linkage: Linkage) -> String {
    match linkage {
        Linkage::Public => String::new(),
        other => format!(" {}", other.name()),
    }
}

/// What follows the operands of a call, if anything does.
fn prototype(prototype: &Prototype) -> Option<String> {
    let word = Extension::name_of;
    let extensions = prototype.extensions.iter();
    let mut words = Vec::from_iter(extensions.map(|(index, op)| format!("{} {index}", word(*op))));
    words.extend((prototype.result_extension).map(|op| format!("{} result", word(op))));
    words.extend(prototype.fixed_arguments.map(|it| format!("fixed {it}")));
    if !prototype.results.is_empty() {
        let types = prototype.results.iter().map(Type::to_string);
        words.push(format!("results {}", joined(types, " ")));
    }
    (!words.is_empty()).then(|| format!("[{}]", words.join(", ")))
}

fn parameter(parameter: &Parameter, name: Option<String>) -> String {
    let mut text = name.map(|name| name + ": ").unwrap_or_default();
    let mut implied = None;
    if let [Part { offset: 0, ty }] = parameter.parts[..] {
        let plain = Parameter::new(String::new(), parameter.kind, ty);
        implied = Some((plain.size, plain.align));
        text += &format!("{ty}{}", extension(parameter.extension, ty));
    } else {
        let parts = parameter
            .parts
            .iter()
            .map(|part| format!("{}: {}", part.offset, part.ty));
        text += &format!("{{{}}}", joined(parts, ", "));
    }
    match parameter.kind {
        ParameterKind::Value => {}
        ParameterKind::Pointer(space) => text += &format!(" pointer {space}"),
        ParameterKind::Indirect(space) => text += &format!(" byval {space}"),
    }
    if let Some(align) = parameter.pointee_align {
        text += &format!(" aligned {align}");
    }
    if implied != Some((parameter.size, parameter.align)) {
        text += &format!(" size {} align {}", parameter.size, parameter.align);
    }
    text
}

/// What follows the type `ty`.
fn extension(extension: Option<Extension>, ty: Type) -> String {
    let Some(Extension { op, from }) = extension else {
        return String::new();
    };
    let name = Extension::name_of(op);
    match from == ty {
        true => format!(" {name}"),
        false => format!(" {name} {from}"),
    }
}

struct Printer<'a> {
    function: &'a Function,
    module: &'a Module,
    declared: &'a [Operation],
    /// The name by which operands refer to each node. A constant that is written inline has none.
    names: Vec<Option<String>>,
}

impl Printer<'_> {
    /// Gives the names of the parameters, and which nodes have a line of their own.
    fn name_values(&mut self) -> (Vec<Option<String>>, Vec<bool>) {
        let function = self.function;
        let parameters = &function.signature.parameters;
        let mut taken = HashSet::with_hasher(FxBuildHasher);
        let parameter_names: Vec<_> = (parameters.iter())
            .map(|parameter| (!parameter.name.is_empty()).then(|| name('%', &parameter.name)))
            .map(|name| name.filter(|name| taken.insert(name.clone())))
            .collect();
        let part_names: Vec<_> = (function.signature.parts())
            .map(|(index, _)| {
                parameter_names[index]
                    .as_ref()
                    .filter(|_| parameters[index].parts.len() == 1)
            })
            .collect();

        // A constant that another block uses needs a line, to say where it is made.
        let mut has_line: Vec<_> = (function.nodes())
            .map(|node| !matches!(function[node].op, Op::CONSTANT | Op::BB))
            .collect();
        for block in function.blocks() {
            for node in function.block_nodes(block) {
                for (index, operand) in function.operands(node).iter().enumerate() {
                    let user = match function[node].op {
                        Op::PHI => function.phi_blocks(node)[index],
                        _ => block,
                    };
                    has_line[operand.index()] |= function[*operand].op == Op::CONSTANT
                        && function.block_of(*operand) != user;
                }
            }
        }

        let mut numbers = (0..)
            .map(|n| format!("%{n}"))
            .filter(|name| !taken.contains(name));
        for (id, has_line) in function.nodes().zip(&mut has_line) {
            let node = &function[id];
            let part = part_names.get(node.payload as usize).copied().flatten();
            self.names.push(match (node.op, part) {
                (Op::BB, _) => Some(format!("b{}", node.payload)),
                (Op::ARG, Some(name)) => {
                    *has_line = false;
                    Some(name.clone())
                }
                _ if *has_line && node.ty != Type::VOID => numbers.next(),
                _ => None,
            });
        }
        (parameter_names, has_line)
    }

    fn statement(&self, id: NodeId) -> String {
        let node = self.function.template(id);
        let declared = || Some(self.declared.get(node.op.declared_index()?)?.name.clone());
        let mut words = alloc::vec![declared().unwrap_or_else(|| format!("{:?}", node.op))];
        words.extend(node.flags.names().map(String::from));
        if let Some(name) = &self.names[id.index()] {
            words.insert(0, format!("{name} ="));
            words.push(node.ty.to_string());
        }
        let index = node.payload as usize;
        let symbol = self.module.symbols.get(index);
        let called = self.module.prototype(SymbolId::new(index));
        match (node.op, symbol) {
            (Op::CONSTANT, _) => words.push(literal::write(node.payload.into(), node.ty)),
            (Op::GLOBAL_ADDRESS, _) => words.push(global_name(self.module, index)),
            (Op::CALL, Some(_)) if called.is_indirect => words.push("indirect".into()),
            (Op::CALL, Some(_)) if let Some(it) = &called.assembly => {
                words.push(
                    if it.is_volatile {
                        "asm volatile"
                    } else {
                        "asm"
                    }
                    .into(),
                );
                words.extend([quoted(&it.text), quoted(&it.constraints)]);
            }
            (Op::CALL, Some(symbol)) => words.push(name('@', symbol)),
            (Op::CALL | Op::ARG | Op::FRAME_ADDRESS | Op::RESULT, _)
            | (Op::COPY_FROM_REG | Op::COPY_TO_REG | Op::BR_TABLE, _) => {
                words.push(format!("#{index}"))
            }
            (op, _) if op.declared_index().is_some() && index != 0 => {
                words.push(format!("#{index}"))
            }
            _ => {}
        }
        let operands = self.function.operands(id);
        if !operands.is_empty() {
            words.push(self.operands(id));
        }
        if node.op == Op::CALL {
            words.extend(prototype(called));
        }
        let first = operands
            .first()
            .map_or(Type::VOID, |first| self.function[*first].ty);
        let implied = literal::implied_alignment(node, first);
        if node.op.accesses_memory() {
            words.push(access(Access::from_payload(node.payload), implied));
        }
        if node.op.is_fence() && node.payload != 0 {
            words.push(format!(
                "[{}]",
                Consistency::from_payload(node.payload).words().join(", ")
            ));
        }
        if matches!(node.op, Op::MEMCPY | Op::MEMMOVE) {
            words.push(access(Access::source_from_payload(node.payload), implied));
        }
        words.join(" ")
    }

    fn operands(&self, id: NodeId) -> String {
        let function = self.function;
        let (node, operands) = (function.template(id), function.operands(id));
        let is_named = |operand: &&NodeId| {
            self.names[operand.index()].is_some() && function[**operand].op != Op::BB
        };
        let sibling = operands
            .iter()
            .find(is_named)
            .map(|operand| function[*operand].ty);
        let texts = operands.iter().enumerate().map(|(index, operand)| {
            let (ty, bits) = (function[*operand].ty, function[*operand].payload.into());
            let text = match &self.names[operand.index()] {
                Some(name) => name.clone(),
                None if ty == literal::implied_type(&function.signature, node, index, sibling) => {
                    literal::write(bits, ty)
                }
                None => format!("{ty} {}", literal::write(bits, ty)),
            };
            match node.op {
                Op::PHI => format!("[b{}: {text}]", function.phi_blocks(id)[index].0),
                _ => text,
            }
        });
        joined(texts, ", ")
    }
}

fn access(access: Access, implied_alignment: u64) -> String {
    let words = [
        Some(access.space.to_string()),
        (access.align() != implied_alignment).then(|| format!("align {}", access.align())),
        access.volatile.then(|| "volatile".into()),
        access.atomic.then(|| "atomic".into()),
    ];
    let words = words
        .into_iter()
        .flatten()
        .chain(access.consistency.words());
    format!("[{}]", joined(words, ", "))
}
