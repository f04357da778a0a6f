//! Instruction records.

use dagsel_diagnostics::Diagnostic;
use dagsel_runtime::description::{Constraints, FieldKind, Instruction, InstructionId};
use dagsel_runtime::ir::Effects;
use dagsel_tablegen::{Record, Value};

use super::context::Context;
use super::failure::{Fallible, error, fail};
use super::fields::Fields;
use super::limits;
use super::operands::Declared;
use super::vocabulary::Meaning;
use crate::rules::ProcessorCost;

impl<'r> Context<'r> {
    pub fn instruction(&mut self, record: Record<'r>) -> Fallible<Meaning<'r>> {
        let mut outputs = self.declared_fields(record.dag("OutOperandList")?)?;
        let mut inputs = self.declared_fields(record.dag("InOperandList")?)?;
        check_outputs(&outputs, &inputs)?;
        let mut constraints = Constraints {
            uses: self.registers(record, "Uses")?,
            defs: self.registers(record, "Defs")?,
            ..Constraints::default()
        };
        let set = self.implicit_outputs(record, &constraints.defs)?;
        constraints.implicit_outputs = set.len();
        outputs.extend(set);
        let mut semantics = self.instruction_semantics(record, &mut outputs, &mut inputs)?;
        let read = self.implicit_inputs(record, semantics.as_ref())?;
        if !read.is_empty() {
            constraints.implicit_inputs = read.len();
            inputs.extend(read);
            semantics = self.instruction_semantics(record, &mut outputs, &mut inputs)?;
        }
        constraints.tied = self.ties(record, &outputs, &inputs)?;
        let effects = match &semantics {
            Some(semantics) => self.effects_of(semantics),
            None if outputs.is_empty() => Effects::Ordered,
            None => Effects::Pure,
        };
        let name = record.text("Name").ok().filter(|_| record.is_anonymous());
        let name = name.unwrap_or(record.name());
        let mut processors = self.processors_of(record)?;
        for field in outputs
            .iter()
            .chain(&inputs)
            .flat_map(|it| self.set.description.spread(&it.field))
        {
            if let FieldKind::Register(class) | FieldKind::RegisterOrImmediate(class) = field.kind {
                processors.retain(|it| self.set.description[class].storage.processors.has(*it));
            }
        }
        let instruction = Instruction {
            name: name.to_owned(),
            mnemonic: record.text("Mnemonic").unwrap_or(name).to_owned(),
            constraints,
            expands_to_branch: record.flag("ExpandsToBranch")?,
            formats: self.other_formats(record),
            format: record.text("Format")?.to_owned(),
            processors,
            cost: record.number("Cost")?,
            effects,
            semantics,
            guard: self.instruction_guard(record, outputs.len(), &inputs)?,
            outputs: outputs.into_iter().map(|it| it.field).collect(),
            inputs: inputs.into_iter().map(|it| it.field).collect(),
        };
        let id = InstructionId::new(self.set.instruction_spans.len());
        let cost_on = |cost: Record<'r>| {
            Ok(ProcessorCost {
                instruction: id,
                processors: self.processors_of(cost)?,
                cost: cost.number("Cost")?,
            })
        };
        let costs = record.records("Costs")?.into_iter().map(cost_on);
        let costs = costs.collect::<Fallible<Vec<_>>>()?;
        self.set.processor_costs.extend(costs);
        self.set.description.instructions.push(instruction);
        self.set.instruction_spans.push(record.span());
        match record.list("Pattern", Value::as_dag)?[..] {
            [] => {}
            [pattern] => self.pattern(record, id, pattern)?,
            [_, second, ..] => return fail(second.span(), "a `Pattern` has only one entry"),
        }
        Ok(Meaning::Instruction(id))
    }

    /// The templates that some `Syntax` reads, apart from `Format`.
    fn other_formats(&self, record: Record<'r>) -> Vec<(String, String)> {
        let fields = self.format_fields.iter();
        let found = fields.filter_map(|&field| {
            Some((field.to_owned(), record.field(field)?.as_str()?.to_owned()))
        });
        found.collect()
    }
}

fn check_outputs(outputs: &[Declared], inputs: &[Declared]) -> Fallible<()> {
    for (index, output) in outputs.iter().enumerate() {
        if index == limits::RESULTS {
            return fail(
                output.span,
                format!("an instruction has at most {index} outputs"),
            );
        }
        if !matches!(output.field.kind, FieldKind::Register(_)) {
            return Err(error(output.span, "an output needs a register class").into());
        }
        if let Some(input) = inputs.iter().find(|input| input.name == output.name) {
            let error = Diagnostic::error(format!("two operands are named `${}`", input.name));
            return Err(error.label(input.span, "").label(output.span, "").into());
        }
    }
    Ok(())
}
