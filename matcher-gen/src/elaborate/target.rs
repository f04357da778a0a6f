//! The records that describe a target as a whole: its types, classes, processors and passes.

use dagsel_diagnostics::{Diagnostic, Span};
use dagsel_runtime::description::{PassSetting, Processor};
use dagsel_runtime::ir::Signature;
use dagsel_tablegen::{Record, Records, Value};
use rustc_hash::FxHashSet;

use super::context::Context;
use super::failure::{Fallible, error, fail};
use super::fields::{Fields, value_type};
use super::types::Universe;
use super::vocabulary::Meaning;
use super::{has_prelude, limits};

impl<'r> Context<'r> {
    /// Reads what does not depend on the order of records. Says whether rules can be read.
    pub fn describe_target(&mut self, records: &'r Records, start: Span) -> bool {
        if !has_prelude(records) {
            let error = error(start, "this file does not include the prelude");
            self.errors.push(error.help("add `include \"dagsel.td\"`"));
            return false;
        }
        self.name_target(records, start);
        for record in records.derived_from("Processor") {
            let outcome = self.processor(record);
            self.report(record, outcome);
        }
        if records.derived_from("Processor").next().is_none() {
            let error = error(start, "the target has no processor");
            (self.errors).push(error.help("add `def : Processor<\"name\", []>;`"));
        }
        let errors = self.errors.len();
        self.types_and_classes(records);
        self.errors.len() == errors
    }

    fn name_target(&mut self, records: &'r Records, start: Span) {
        let mut targets = records.derived_from("Target");
        let Some(target) = targets.next() else {
            let error = error(start, "there is no `Target`");
            (self.errors).push(error.help("add `def MyTarget : Target<\"name\">;`"));
            return;
        };
        self.errors.extend(targets.map(|other| {
            Diagnostic::error("a pattern file has only one `Target`")
                .label(other.span(), "another")
                .label(target.span(), "the first")
        }));
        let name = self.report(target, target.text("Name"));
        let all_ones = self.report(target, target.get("TrueIsAllOnes", Value::as_int));
        self.set.description.target = name.unwrap_or_default().to_owned();
        self.set.description.true_is_all_ones = all_ones == Some(1);
    }

    fn processor(&mut self, record: Record<'r>) -> Fallible<()> {
        let name = record.text("Name")?;
        if self.set.description.processor(name).is_some() {
            return fail(record.span(), format!("two processors are named `{name}`"));
        }
        let (mut features, mut names) = (FxHashSet::default(), Vec::new());
        let (mut simd_widths, mut flushes_denormals) = (Vec::new(), false);
        let mut open = record.records("Features")?;
        while let Some(feature) = open.pop() {
            if features.insert(feature.id()) {
                names.push(feature.text("Name")?.to_owned());
                flushes_denormals |= feature.flag("FlushesDenormals")?;
                let by_name = || names.last()?.strip_prefix("simd")?.parse().ok();
                // The first release's prelude has no such field, and so no default for it.
                match feature
                    .optional_number("SimdWidth")?
                    .or_else(by_name)
                    .unwrap_or(0)
                {
                    0 => {}
                    width if Signature::is_simd_width(width) => simd_widths.push(width),
                    _ => return fail(feature.span(), "`SimdWidth` is a power of two up to 64"),
                }
                open.extend(feature.records("Implies")?);
            }
        }
        names.sort();
        simd_widths.sort_unstable();
        simd_widths.dedup();
        self.features.push(features);
        self.set.description.processors.push(Processor {
            name: name.to_owned(),
            features: names,
            simd_widths,
            flushes_denormals,
        });
        Ok(())
    }

    fn types_and_classes(&mut self, records: &'r Records) {
        let mut declared = Vec::new();
        for record in records.derived_from("ValueType") {
            let ty = if declared.len() < limits::TYPES {
                value_type(record)
            } else {
                let message = format!("there are more than {} value types", limits::TYPES);
                self.errors.push(error(record.span(), message));
                return;
            };
            declared.extend(self.report(record, ty).map(|ty| (record, ty)));
        }
        type Reader<'r> = fn(&mut Context<'r>, Record<'r>) -> Fallible<()>;
        let steps: [(_, Reader<'r>); 3] = [
            ("Register", Self::declare_register),
            ("RegisterClass", Self::register_class),
            ("Instruction", Self::pin_set_registers),
        ];
        for (class, read) in steps {
            for record in records.derived_from(class) {
                let outcome = read(self, record);
                if self.report(record, outcome).is_none() {
                    self.meanings.insert(record.id(), Meaning::Broken);
                }
            }
        }
        let types: Vec<_> = declared.iter().map(|(_, ty)| *ty).collect();
        self.universe = Universe::new(&types, &self.set.description.classes);
        for (record, ty) in declared {
            let meaning = Meaning::Types(self.universe.only(ty));
            self.meanings.insert(record.id(), meaning);
        }
    }

    pub fn pass(&mut self, record: Record<'r>) -> Fallible<()> {
        let pass = PassSetting {
            name: record.text("Name")?.to_owned(),
            arguments: record.list("Arguments", Value::as_int)?,
        };
        if let Err(fault) = pass.read() {
            return fail(record.span(), fault);
        }
        self.set.description.passes.push(pass);
        Ok(())
    }
}
