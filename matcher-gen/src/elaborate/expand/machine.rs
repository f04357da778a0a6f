//! Instructions, forms and registers in terms, and the entries of an instruction's semantics.

use dagsel_diagnostics::Span;
use dagsel_runtime::description::{Field, FieldKind, FormId, InstructionId, RegisterId};
use dagsel_runtime::ir::Op;
use dagsel_runtime::machine::Operand;
use dagsel_runtime::term::{TermId, TermKind};
use dagsel_tablegen::{Dag, DagArg, Record};

use super::Expander;
use super::expander::{Call, Side};
use crate::elaborate::draft::Kind;
use crate::elaborate::failure::{Fallible, count, fail, fail_with_help};
use crate::elaborate::fields::is_headed_by;
use crate::elaborate::infer::TypeVariable;
use crate::rules::VariableKind;

impl<'r> Expander<'_, 'r> {
    /// Prefers the field's type for its value, and otherwise the first type of its register class.
    pub fn prefer_type_of(&mut self, field: &Field, ty: TypeVariable) {
        self.draft.solver.prefer(ty, field.ty);
        if let FieldKind::Register(class) | FieldKind::RegisterOrImmediate(class) = field.kind {
            for &other in &self.context.set.description[class].types {
                self.draft.solver.prefer_last(ty, other);
            }
        }
    }

    fn field_type(&mut self, field: &Field, span: Span) -> TypeVariable {
        let ty = self.draft.solver.fresh(self.context.types_of(field), span);
        self.prefer_type_of(field, ty);
        ty
    }

    pub(super) fn register(&mut self, id: RegisterId, call: Call) -> Fallible<TermId> {
        self.expect_computed(call)?;
        call.expect_operands(0)?;
        match self.registers.iter().find(|(register, _)| *register == id) {
            Some((_, input)) => Ok(*input),
            None => self.push_register(id, call.span),
        }
    }

    fn push_register(&mut self, id: RegisterId, span: Span) -> Fallible<TermId> {
        let types = (self.context.universe).only(self.context.set.description[id].ty);
        self.push_value(Kind::Term(TermKind::Register(id)), vec![], types, span)
    }

    pub(super) fn instruction(
        &mut self,
        id: InstructionId,
        call: Call<'_, 'r>,
    ) -> Fallible<TermId> {
        self.expect_computed(call)?;
        self.expect_rule(call)?;
        let inputs = &self.context.set.description[id].inputs;
        let operands = self.operands_for(inputs, call)?;
        self.push_instruction(id, operands, call.span)
    }

    fn push_instruction(
        &mut self,
        id: InstructionId,
        operands: Vec<TermId>,
        span: Span,
    ) -> Fallible<TermId> {
        let outputs = self.context.set.description[id].outputs.iter();
        let types = outputs.map(|field| self.field_type(field, span)).collect();
        self.push(Kind::Term(TermKind::Instruction(id)), operands, types, span)
    }

    /// The instruction that its own `Pattern` selects, once that is expanded as a left side.
    pub fn instruction_of_pattern(&mut self, id: InstructionId, span: Span) -> Fallible<TermId> {
        let inputs = &self.context.set.description[id].inputs;
        for field in inputs.iter().filter(|it| it.kind == FieldKind::Immediate) {
            if let Some(term) = self.lookup(&field.name)
                && let Kind::Variable(_, VariableKind::Value) = self.draft.node(term).kind
            {
                self.expect_leaf(term, Op::CONSTANT, span)?;
            }
        }
        self.side = Side::Right;
        let operands = inputs
            .iter()
            .map(|field| self.fill(field, self.lookup(&field.name), span));
        let operands = operands.collect::<Fallible<_>>()?;
        self.push_instruction(id, operands, span)
    }

    pub(super) fn form(&mut self, id: FormId, call: Call<'_, 'r>) -> Fallible<TermId> {
        self.expect_rule(call)?;
        let form = &self.context.set.description[id];
        let operands = if self.side == Side::Left {
            call.expect_operands(form.outputs.len())?;
            let outputs = form.outputs.iter().zip(call.arguments);
            outputs
                .map(|(field, &it)| self.bind_output(field, it))
                .collect::<Fallible<_>>()?
        } else {
            self.operands_for(&form.outputs, call)?
        };
        let types = self.context.universe.sharing_register_with(form.ty);
        let term = self.push_value(Kind::Term(TermKind::Form(id)), operands, types, call.span)?;
        self.draft
            .solver
            .prefer_last(self.draft.type_of(term)?, form.ty);
        Ok(term)
    }

    fn bind_output(&mut self, field: &Field, argument: DagArg<'r>) -> Fallible<TermId> {
        let first_new = self.draft.nodes.len();
        let term = self.argument(argument)?;
        let is_immediate = field.kind == FieldKind::Immediate;
        match &mut self.draft.nodes[term.index()].kind {
            Kind::Variable(_, kind @ VariableKind::Value) if term.index() >= first_new => {
                *kind = VariableKind::Output { is_immediate };
            }
            _ => {
                return fail_with_help(
                    argument.span,
                    "on a left side, each output of a form needs a new name",
                    "test the output in the rule's `Guard`",
                );
            }
        }
        self.fill(field, Some(term), argument.span)
    }

    /// The right side of an `Alternative`: a term for each output of the form.
    pub fn outputs(&mut self, form: FormId, list: Dag<'r>) -> Fallible<Vec<TermId>> {
        let head = list.operator().as_record();
        let Some(head) = head.filter(|_| is_headed_by(list, "outs")) else {
            return fail(
                list.span(),
                "an alternative gives its outputs as `(outs ...)`",
            );
        };
        let call = Call {
            head,
            arguments: &list.args().collect::<Vec<_>>(),
            span: list.span(),
        };
        self.operands_for(&self.context.set.description[form].outputs, call)
    }

    /// A term for each field. A call may omit the fields that have defaults, give them by name, or
    /// give all fields in order.
    fn operands_for(&mut self, fields: &[Field], call: Call<'_, 'r>) -> Fallible<Vec<TermId>> {
        let optional = |argument: &DagArg| {
            (fields.iter()).position(|it| it.default.is_some() && Some(&*it.name) == argument.name)
        };
        let required: Vec<_> = (0..fields.len())
            .filter(|&it| fields[it].default.is_none())
            .collect();
        let is_named = |it: &DagArg| optional(it).is_some() && !it.value.is_unset();
        let unnamed = call.arguments.iter().filter(|it| !is_named(it)).count();
        let is_complete = call.arguments.len() == fields.len()
            && (call.arguments.iter().enumerate())
                .all(|(at, it)| !is_named(it) || optional(it) == Some(at));
        let mut given = vec![None; fields.len()];
        let mut positions = required.iter().copied();
        for (index, &argument) in call.arguments.iter().enumerate() {
            let position = match optional(&argument) {
                _ if is_complete => Some(index),
                Some(position) if is_named(&argument) || unnamed > required.len() => Some(position),
                _ => positions.next(),
            };
            let Some(position) = position else {
                return wrong_operands(fields, call);
            };
            // The name of an optional field does not also name the term.
            let name = argument.name.filter(|_| !is_named(&argument));
            let term = self.argument(DagArg { name, ..argument })?;
            if given[position].replace((term, argument.span)).is_some() {
                return fail(
                    argument.span,
                    format!("`${}` is given twice", fields[position].name),
                );
            }
        }
        if required.iter().any(|&position| given[position].is_none()) {
            return wrong_operands(fields, call);
        }
        (fields.iter().zip(given))
            .map(|(field, it)| self.fill(field, it.map(|it| it.0), it.map_or(call.span, |it| it.1)))
            .collect()
    }

    /// The term of a field, which is its default unless one is given.
    fn fill(&mut self, field: &Field, given: Option<TermId>, span: Span) -> Fallible<TermId> {
        let types = self.context.types_of(field);
        let term = match (given, field.default) {
            (Some(term), _) => term,
            (None, Some(Operand::Physical(register))) => return self.push_register(register, span),
            (None, Some(Operand::Immediate(bits))) => {
                let kind = Kind::Term(TermKind::Constant(bits.into()));
                return self.push_value(kind, vec![], types, span);
            }
            (None, _) => return fail(span, format!("nothing gives `${}` a value", field.name)),
        };
        let is_address = matches!(
            self.draft.node(term).kind,
            Kind::Variable(
                _,
                VariableKind::Leaf(Op::GLOBAL_ADDRESS | Op::FRAME_ADDRESS)
            )
        );
        if !(is_address && field.kind == FieldKind::Immediate) {
            self.restrict(term, types, span)?;
        }
        self.prefer_type_of(field, self.draft.type_of(term)?);
        Ok(term)
    }

    /// An entry of `Semantics` or `Pattern`: its term, and the value of each output that it sets.
    pub fn entry(
        &mut self,
        entry: Dag<'r>,
        outputs: &[Field],
    ) -> Fallible<(TermId, Vec<(usize, TermId)>)> {
        if !is_headed_by(entry, "set") {
            return Ok((self.dag(entry)?, Vec::new()));
        }
        let arguments: Vec<_> = entry.args().collect();
        let [targets @ .., value] = &arguments[..] else {
            return fail(entry.span(), "`set` takes an output and a term");
        };
        let term = self.argument(*value)?;
        let values = match self.side {
            // A left side has its later results without naming them.
            Side::Left => vec![term; targets.len()],
            _ => self.results(term, targets.len(), value.span)?,
        };
        let mut assigned = Vec::new();
        for (index, (target, value)) in targets.iter().zip(values).enumerate() {
            let register = target.value.as_record().filter(|it| it.is_a("Register"));
            let name = register.map(Record::name).or(target.name);
            let Some(output) = outputs.iter().position(|it| Some(&*it.name) == name) else {
                let names = Vec::from_iter(outputs.iter().map(|it| format!("`${}`", it.name)));
                let help = match names.is_empty() {
                    true => "`OutOperandList` is empty".to_owned(),
                    false => format!("`OutOperandList` has {}", names.join(", ")),
                };
                return fail_with_help(target.span, "this is not the name of an output", help);
            };
            if self.side != Side::Left || index == 0 {
                if let Some(record) = target.value.as_record().filter(|_| register.is_none()) {
                    self.annotate(
                        value,
                        self.context.meaning(record, target.span)?,
                        target.span,
                    )?;
                }
                self.fill(&outputs[output], Some(value), target.span)?;
            }
            // Later entries may read an output.
            if self.side != Side::Left {
                self.name(value, target.name, usize::MAX, target.span)?;
            }
            assigned.push((output, value));
        }
        Ok((term, assigned))
    }
}

fn wrong_operands<T>(fields: &[Field], call: Call) -> Fallible<T> {
    let names = |is_optional: bool| {
        let fields = fields
            .iter()
            .filter(|it| it.default.is_some() == is_optional);
        fields
            .map(|it| format!("`${}`", it.name))
            .collect::<Vec<_>>()
    };
    let (required, optional) = (names(false), names(true));
    let expected = count(required.len(), "operand");
    let message = format!(
        "`{}` takes {expected}, not {}",
        call.name(),
        call.arguments.len()
    );
    let mut error = crate::elaborate::failure::error(call.span, message);
    if !required.is_empty() {
        error = error.note(format!("it needs {}", required.join(", ")));
    }
    if let Some(example) = fields.iter().find(|it| it.default.is_some()) {
        let (optional, example) = (optional.join(", "), &example.name);
        error = error.help(format!("give {optional} by name, as in `1:${example}`"));
    }
    Err(error.into())
}
