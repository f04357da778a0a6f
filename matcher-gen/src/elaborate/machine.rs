//! The records of `dagsel-machine.td`, apart from calling conventions.

use dagsel_runtime::description::{
    AsmConstraint, Bus, ControlOps, Conversions, Field, FieldKind, LiteralSamplers, Memory, Mover,
    Spelling, SwitchLowering, Syntax, Unsupported, Window,
};
use dagsel_runtime::ir::{Effects, Op, Space, Spaces, Type};
use dagsel_tablegen::{DagArg, Record, Value};

use super::banks::mover_fault;
use super::context::Context;
use super::failure::{Fallible, fail};
use super::fields::{Fields, value_type};
use super::vocabulary::{Meaning, consistency, unnamed_field};

impl<'r> Context<'r> {
    pub fn machine_property(&mut self, record: Record<'r>) -> Fallible<()> {
        for class in record.superclasses() {
            return match class {
                "Copy" => self.copy(record),
                "OperandBus" => self.bus(record),
                "AsmConstraint" => self.asm_constraint(record),
                "Memory" => self.memory(record),
                "Unsupported" => self.unsupported(record),
                "CallingConv" => self.calling_convention(record),
                "LiteralSamplers" => self.literal_samplers(record),
                "SwitchLowering" => self.switch_lowering(record),
                "HalvePhis" => self.halve_phis(record),
                "Syntax" => self.syntax(record),
                "Spelling" => self.spelling(record),
                _ => continue,
            };
        }
        fail(record.span(), "unknown kind of `MachineProperty`")
    }

    /// The operations of `prelude/calls.td`, if the file includes it.
    pub fn control_ops(&self) -> Option<ControlOps> {
        let op = |name| self.declared_operations.get(name).copied();
        self.records.has_class("MachineProperty").then_some(())?;
        Some(ControlOps {
            callseq_start: op("callseq_start")?,
            callseq_end: op("callseq_end")?,
            call_direct: op("call_direct")?,
            call_indirect: op("call_indirect")?,
            jump_table: op("jump_table")?,
            brind: op("brind")?,
        })
    }

    fn copy(&mut self, record: Record<'r>) -> Fallible<()> {
        let from = self.class_id(record.record("From")?, record)?;
        let to = self.class_id(record.record("To")?, record)?;
        let &Meaning::Instruction(instruction) =
            self.meaning(record.record("Mover")?, record.span())?
        else {
            return fail(record.span(), "a `Copy` needs an instruction");
        };
        let description = &self.set.description;
        if let Some(fault) = mover_fault(description, &description[instruction], (from, to)) {
            return fail(record.span(), fault);
        }
        let mut processors = self.processors_of(record)?;
        processors.retain(|it| description[instruction].processors.contains(it));
        let processors = self.availability_of(processors);
        (self.set.description.machine.movers).push(Mover {
            from,
            to,
            instruction,
            processors,
        });
        self.copies.push(record);
        Ok(())
    }

    fn bus(&mut self, record: Record<'r>) -> Fallible<()> {
        let sources = record.records("Sources")?.into_iter();
        let bus = Bus {
            processors: self.availability(record)?,
            bank: self.bank(record.record("Bank")?)?,
            sources: sources.map(|it| self.bank(it)).collect::<Fallible<_>>()?,
            width: record.number("Width")?,
            literal: record.text("Literal").ok().map(str::to_owned),
        };
        if bus.sources.contains(&bus.bank) {
            return fail(record.span(), "a bus leads from other banks to its own");
        }
        self.set.description.machine.buses.push(bus);
        Ok(())
    }

    fn asm_constraint(&mut self, record: Record<'r>) -> Fallible<()> {
        let transfers = match [record.record("Input"), record.record("Output")] {
            [Ok(input), Ok(output)] => {
                Some([self.op_of(input, record)?, self.op_of(output, record)?])
            }
            [Err(_), Err(_)] => None,
            _ => {
                return fail(
                    record.span(),
                    "a constraint needs both `Input` and `Output`, or neither",
                );
            }
        };
        let constraint = AsmConstraint {
            processors: self.availability(record)?,
            code: record.text("Code")?.to_owned(),
            name: record.text("Name")?.to_owned(),
            register_bits: record.optional_number("RegisterBits")?,
            register_count: record.optional_number("RegisterCount")?.unwrap_or(0),
            transfers,
        };
        self.set
            .description
            .machine
            .asm_constraints
            .push(constraint);
        Ok(())
    }

    fn memory(&mut self, record: Record<'r>) -> Fallible<()> {
        let window = |it: Record| {
            Ok(Window {
                space: space(it.record("Space")?)?,
                base: it.number("Base")?,
                size: it.number("Size")?,
            })
        };
        let near_atomics = record.records("NearAtomics")?.into_iter();
        let memory = Memory {
            near_atomics: (near_atomics.map(|it| self.op_of(it, record)))
                .collect::<Fallible<_>>()?,
            near_scope: consistency(record.record("NearScope")?)?.unwrap_or_default(),
            widest_private_atomic: record.optional_number("WidestPrivateAtomic")?,
            processors: self.availability(record)?,
            space: space(record.record("Space")?)?,
            number: record.optional_number("Number")?,
            pointer: record.record("Pointer").ok().map(value_type).transpose()?,
            null: record.number("Null")?,
            has_variables: record.flag("HasVariables")?,
            widest: record.number("Widest")?,
            is_unaligned: record.flag("Unaligned")?,
            is_atomic: record.flag("AtomicLoadsAndStores")?,
            reads_whole_words: record.flag("ReadsWholeWords")?,
            start: record.number("Start")?,
            size: record.optional_number("Size")?,
            spare_from: record.number("SpareFrom")?,
            spare: record.number("Spare")?,
            registers: self.registers(record, "Registers")?,
            includes: spaces(record, "Includes")?,
            tag: record.number("Tag")?,
            aligns_vectors: record.flag("AlignsVectors")?,
            atomics: self.kept_atomics(record)?,
            conversions: self.conversions(record)?,
            windows: record
                .records("Holds")?
                .into_iter()
                .map(window)
                .collect::<Fallible<_>>()?,
        };
        let can_be_held =
            |it: &Window| [Space::LOCAL, Space::PRIVATE].contains(&it.space) && it.size > 0;
        let overlap =
            |a: &Window, b: &Window| a != b && a.base < b.base + b.size && b.base < a.base + a.size;
        let fault = if !memory.is_valid() || !memory.widest.is_power_of_two() {
            "`Pointer` is `i32` or `i64`, `Widest` is a power of two from 4 to 256, and `Start` is at most `Size`"
        } else if memory.size.is_some()
            && ![Space::LOCAL, Space::PRIVATE, Space::PARAM].contains(&memory.space)
        {
            "only `Local`, `Private` and `Param` can have a `Size`"
        } else if memory.includes != Spaces::NONE
            && (memory.size.is_some() || memory.space.is_read_only())
        {
            "a space that includes others can be written, and has no `Size`"
        } else if !memory.windows.is_empty()
            && (memory.space != Space::GENERIC || !memory.windows.iter().all(can_be_held))
        {
            "only `Generic` holds other spaces, and those are `Local` and `Private`"
        } else if memory.conversions.is_some()
            && (memory.size.is_some() || memory.pointer.is_none())
        {
            "a space with `ToGeneric` has a `Pointer`, and no `Size`"
        } else if (memory.windows.iter()).any(|a| memory.windows.iter().any(|b| overlap(a, b))) {
            "the windows overlap"
        } else {
            self.set.description.machine.memories.push(memory);
            return Ok(());
        };
        fail(record.span(), fault)
    }

    fn kept_atomics(&self, memory: Record<'r>) -> Fallible<Vec<(Op, Type)>> {
        let mut kept = Vec::new();
        for record in memory.records("Atomics")? {
            let op = self.op_of(record.record("Operation")?, memory)?;
            let types = record.value_types("AtomicTypes")?;
            kept.extend(types.into_iter().map(|ty| (op, ty)));
        }
        Ok(kept)
    }

    fn conversions(&self, memory: Record<'r>) -> Fallible<Option<Conversions>> {
        let operation = |field| {
            let Ok(record) = memory.record(field) else {
                return Ok(None);
            };
            let op = self.op_of(record, memory)?;
            match op
                .declared_index()
                .map(|it| &self.set.description.operations[it])
            {
                Some(it) if it.operand_count == 1 && it.effects == Effects::Pure => Ok(Some(op)),
                _ => fail(
                    memory.place_of(field),
                    format!("`{field}` is a pure declared operation with one operand"),
                ),
            }
        };
        let fields = ["ToGeneric", "FromGeneric", "FromArgument"].map(operation);
        let [to_generic, from_generic, from_argument] = fields;
        match (to_generic?, from_generic?, from_argument?) {
            (None, None, None) => Ok(None),
            (Some(to_generic), Some(from_generic), from_argument) => Ok(Some(Conversions {
                to_generic,
                from_generic,
                from_argument,
            })),
            _ => fail(
                memory.span(),
                "a space needs both `ToGeneric` and `FromGeneric`, or neither",
            ),
        }
    }

    pub fn op_of(&self, record: Record<'r>, user: Record<'r>) -> Fallible<Op> {
        match self.meaning(record, user.span())? {
            Meaning::Operation(signature) => Ok(signature.op),
            _ => fail(
                user.span(),
                format!("`{}` is not an operation", record.name()),
            ),
        }
    }

    fn unsupported(&mut self, record: Record<'r>) -> Fallible<()> {
        let operations = record.records("Operations")?.into_iter();
        let unsupported = Unsupported {
            processors: self.availability(record)?,
            reason: record.text("Reason")?.to_owned(),
            operations: operations
                .map(|it| self.op_of(it, record))
                .collect::<Fallible<_>>()?,
            arithmetic_on: record.value_types("ArithmeticOn")?,
            results: record.value_types("Results")?,
            spaces: spaces(record, "Spaces")?,
            if_used: record.flag("IfUsed")?,
            callees: Vec::from_iter(
                record
                    .list("Callees", Value::as_str)?
                    .into_iter()
                    .map(str::to_owned),
            ),
        };
        self.set.description.machine.unsupported.push(unsupported);
        Ok(())
    }

    fn literal_samplers(&mut self, record: Record<'r>) -> Fallible<()> {
        let (word, span): (Field, _) = (
            unnamed_field(FieldKind::Immediate, Type::I32),
            record.span(),
        );
        let fields = ["bits", "index"].map(|name| (name.to_owned(), &word, span));
        let term = DagArg {
            value: record.get("Handle", Some)?,
            name: None,
            span,
        };
        let samplers = LiteralSamplers {
            processors: self.availability(record)?,
            most: record.number("Most")?,
            handle: self.arithmetic(term, self.universe.only(Type::I32), &fields, 0)?,
        };
        self.set.description.machine.samplers.push(samplers);
        Ok(())
    }

    fn switch_lowering(&mut self, record: Record<'r>) -> Fallible<()> {
        let lowering = SwitchLowering {
            processors: self.availability(record)?,
            min_entries: record.number("MinJumpTableEntries")?,
            min_density: record.number("MinDensity")?,
        };
        if !(1..=100).contains(&lowering.min_density) {
            return fail(record.span(), "`MinDensity` is from 1 to 100");
        }
        self.set.description.machine.switches.push(lowering);
        Ok(())
    }

    fn halve_phis(&mut self, record: Record<'r>) -> Fallible<()> {
        let processors = self.availability(record)?;
        self.set.description.machine.halved_phis.push(processors);
        Ok(())
    }

    fn syntax(&mut self, record: Record<'r>) -> Fallible<()> {
        let is_template = |name: &str| !["Name", "Field", "Printer"].contains(&name);
        let templates = record.fields().filter(|(name, _)| is_template(name));
        let templates = templates
            .filter_map(|(name, value)| Some((name.to_owned(), Value::as_str(value)?.to_owned())));
        let option = |it: Record<'r>| Ok((it.text("Name")?.to_owned(), self.availability(it)?));
        let syntax = Syntax {
            processors: self.availability(record)?,
            name: record.text("Name")?.to_owned(),
            field: record.text("Field").ok().map(str::to_owned),
            printer: record.text("Printer").ok().map(str::to_owned),
            options: record
                .records("Options")?
                .into_iter()
                .map(option)
                .collect::<Fallible<_>>()?,
            templates: templates.collect(),
        };
        self.set.description.machine.syntaxes.push(syntax);
        self.syntaxes.push(record);
        Ok(())
    }

    fn spelling(&mut self, record: Record<'r>) -> Fallible<()> {
        let form = match self.meaning(record.record("Form")?, record.span())? {
            Meaning::Operand(field) if let FieldKind::Form(form) = field.kind => form,
            _ => return fail(record.span(), "`Form` must be a `ComplexPattern`"),
        };
        let text = self.listing(record, "Text", &self.set.description[form].outputs)?;
        let spelling = Spelling {
            processors: self.availability(record)?,
            form,
            style: record.text("Style")?.to_owned(),
            text: text.unwrap_or_default(),
        };
        self.set.description.machine.spellings.push(spelling);
        Ok(())
    }
}

fn spaces(record: Record, field: &str) -> Fallible<Spaces> {
    let mut listed = record.records(field)?.into_iter();
    listed.try_fold(Spaces::NONE, |all, it| Ok(all.with(space(it)?)))
}

fn space(record: Record) -> Fallible<Space> {
    let name = record.text("Name")?;
    Space::from_name(name).map_or_else(
        || fail(record.span(), format!("there is no address space `{name}`")),
        Ok,
    )
}
