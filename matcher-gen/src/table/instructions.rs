//! Emits the steps that build a `Pat`'s instructions, and those that return an alternative's
//! outputs.

use dagsel_runtime::description::{Field, FieldKind, FormId, InstructionId, Semantics};
use dagsel_runtime::ir::{OpClass, Type};
use dagsel_runtime::machine::Operand;
use dagsel_runtime::table::code::{MAX_PENDING, MAX_PIECES, PADDING, Reference, Step};
use dagsel_runtime::term::{TermId, TermKind, Terms};

use super::bytes::Bytes;
use super::expression::{Expressions, keeps_bits};
use super::fold::{Input, fold};
use super::path::{Action, Fallible, Path};
use crate::rules::VariableKind;

/// What an instruction is given for one input.
enum Argument {
    Default(Operand),
    Fields(Vec<(Reference, u64)>),
    Call(FormId, TermId, u8),
}

/// Strips the operations that do not change the bits of a constant term on the right side.
fn same_bits(terms: &Terms, is_left: &[bool], mut id: TermId) -> TermId {
    while !is_left[id.index()]
        && matches!(terms[id].kind, TermKind::Operation(op, it) if keeps_bits(op, it.flags))
    {
        id = terms[id].operands[0];
    }
    id
}

/// The steps that push these operands. Each fits the interpreter's window.
fn pushes(references: &[(Reference, u64)]) -> Vec<Bytes> {
    let numbers: Vec<_> = references
        .iter()
        .map(|(kind, number)| number << 2 | *kind as u64)
        .collect();
    let push = |count: usize, rest: &[u64]| Bytes::on(Step::Push, count as u8).near(&rest[..count]);
    let (mut steps, mut rest) = (Vec::new(), &numbers[..]);
    while let Some(count) = (1..=rest.len())
        .take_while(|it| push(*it, rest).len() <= PADDING)
        .last()
    {
        steps.push(push(count, rest));
        rest = &rest[count..];
    }
    steps
}

impl Path<'_, '_> {
    pub fn instructions(&mut self) -> Fallible<()> {
        let rule = self.rule;
        for effect in &rule.effects {
            self.slot(*effect)?;
        }
        let results = rule.results.iter().map(|result| self.register(*result));
        let results = results.collect::<Fallible<Vec<_>>>()?;
        if self.instruction_count > MAX_PENDING
            || self.instruction_count + self.operand_count + results.len() >= MAX_PIECES
        {
            return Err(self.error(format!(
                "a rule can emit at most {MAX_PENDING} instructions, and fewer than {MAX_PIECES} instructions and operands in all"
            )));
        }
        let end = Action::Own(Bytes::step(Step::End));
        let last_results = self
            .last_results
            .clone()
            .map(|slot| (Reference::Value, slot as u64));
        match self.actions.last_mut() {
            Some(last) if *last == end && last_results.eq(results.iter().copied()) => {
                *last = Action::Own(Bytes::step(Step::Finish));
                if let [.., Action::Own(fits), _] = &mut self.actions[..]
                    && let Some(both) = fits.fused(Step::Fits, Step::FinishIfFits)
                {
                    *fits = both;
                    self.actions.pop();
                }
            }
            _ => {
                self.push_references(&results);
                self.own_or_site(Bytes::on(Step::Accept, results.len() as u8));
            }
        }
        Ok(())
    }

    pub fn outputs(&mut self, form: FormId) -> Fallible<()> {
        let outputs = self.fields(
            &self.context.set.description[form].outputs,
            &self.rule.results,
        )?;
        let mut steps = pushes(&outputs);
        let last = steps
            .pop()
            .and_then(|it| it.fused(Step::Push, Step::Return));
        steps.push(last.unwrap_or_else(|| Bytes::on(Step::Return, 0)));
        steps.into_iter().for_each(|step| self.own(step));
        Ok(())
    }

    fn fields(&mut self, fields: &[Field], terms: &[TermId]) -> Fallible<Vec<(Reference, u64)>> {
        let pairs = fields.iter().zip(terms);
        pairs
            .map(|(field, term)| self.field(field, *term))
            .collect()
    }

    fn field(&mut self, field: &Field, term: TermId) -> Fallible<(Reference, u64)> {
        let is_leaf = self
            .rule
            .required_op(term)
            .is_some_and(|op| op.class() == OpClass::Leaf);
        let is_immediate = self.is_constant[term.index()] || is_leaf;
        if !is_immediate || matches!(field.kind, FieldKind::Register(_)) {
            return self.register(term);
        }
        Ok(match self.folded[term.index()] {
            Some(bits) if bits < 1 << 62 => (Reference::Number, bits as u64),
            _ => (
                Reference::Immediate,
                self.slot(same_bits(&self.rule.terms, &self.is_left, term))?
                    .into(),
            ),
        })
    }

    fn register(&mut self, term: TermId) -> Fallible<(Reference, u64)> {
        match self.rule.terms[term].kind {
            TermKind::Register(register) => Ok((Reference::Physical, register.0.into())),
            _ if self.is_constant[term.index()] && !self.is_left[term.index()] => {
                Err(self.error("a constant term has no register; give it to an instruction"))
            }
            _ => Ok((Reference::Value, self.slot(term)?.into())),
        }
    }

    /// Returns the slot of a term, after emitting the steps that build or compute it if needed.
    fn slot(&mut self, id: TermId) -> Fallible<u8> {
        let term = &self.rule.terms[id];
        let slot = match (self.slots[id.index()], term.kind) {
            (Some(slot), _) => slot,
            (_, TermKind::Instruction(instruction)) => self.draft(instruction, id)?,
            (_, TermKind::Result(_)) if self.is_left[term.operands[0].index()] => {
                return Err(
                    self.error("a `Pat` can use only those results that its left side names")
                );
            }
            (_, TermKind::Result(index)) => self.slot(term.operands[0])? + index,
            (_, TermKind::Register(register)) => {
                self.own(Bytes::step(Step::Physical).number(register.0));
                self.take_slots(1)?
            }
            _ => self.slot_or_compute(id)?,
        };
        self.slots[id.index()] = Some(slot);
        Ok(slot)
    }

    fn argument(&mut self, input: &Field, id: TermId) -> Fallible<Argument> {
        let term = &self.rule.terms[id];
        let given = match term.kind {
            TermKind::Register(register) => Some(Operand::Physical(register)),
            _ => self.folded[id.index()].map(|bits| Operand::Immediate(bits as u64)),
        };
        Ok(match (input.kind, input.default) {
            (_, Some(default)) if given == Some(default) => Argument::Default(default),
            (FieldKind::Form(form), _) if term.kind == TermKind::Form(form) => {
                let outputs = &self.context.set.description[form].outputs;
                Argument::Fields(self.fields(outputs, &term.operands)?)
            }
            (FieldKind::Form(form), _) => Argument::Call(form, id, self.slot(id)?),
            _ => Argument::Fields(vec![self.field(input, id)?]),
        })
    }

    /// Gives the slot of the instruction's first result.
    fn draft(&mut self, id: InstructionId, term: TermId) -> Fallible<u8> {
        let instruction = &self.context.set.description[id];
        let operands = instruction
            .inputs
            .iter()
            .zip(&self.rule.terms[term].operands);
        let arguments = operands.map(|(input, operand)| self.argument(input, *operand));
        let arguments = arguments.collect::<Fallible<Vec<_>>>()?;

        let outputs = instruction.outputs.iter().enumerate();
        let types =
            outputs.map(|(index, output)| self.result_type(term, index).unwrap_or(output.ty));
        let types: Vec<_> = types.collect();
        let (step, defined) = match types.split_first() {
            Some((first, others)) if *first == self.rule.terms[self.rule.left].ty => {
                (Step::BeginLikeRoot, others)
            }
            _ => (Step::Begin, &types[..]),
        };
        self.own_or_site(Bytes::short(step, id.index()));
        for ty in defined {
            self.own(Bytes::step(Step::Define).number(ty.code()));
        }
        self.instruction_count += 1;
        self.operand_count += types.len();
        let first_result = self.take_slots(types.len())?;
        let slot_count = self.slot_count;
        self.last_results = first_result.into()..slot_count;
        self.give(&arguments)?;
        self.slot_count = slot_count;

        let defaults = (instruction.inputs.iter().zip(&arguments))
            .filter(|(input, _)| input.default.is_some());
        let mut overridden = 0u64;
        for (index, (_, argument)) in defaults.enumerate() {
            if !matches!(argument, Argument::Default(_)) {
                let bit = 1u64.checked_shl(index as u32);
                overridden |= bit
                    .ok_or_else(|| self.error("only the first 64 default operands can be named"))?;
            }
        }
        if overridden != 0 {
            self.own(Bytes::step(Step::Override).number(overridden));
        }
        self.check_encoding(id, &arguments)?;
        self.own(Bytes::step(Step::End));
        Ok(first_result)
    }

    fn result_type(&self, instruction: TermId, index: usize) -> Option<Type> {
        let terms = &self.rule.terms;
        if index == 0 {
            return Some(terms[instruction].ty);
        }
        let mut later = terms.iter().map(|(_, term)| term);
        let is_it = |kind, operands: &[TermId]| {
            kind == TermKind::Result(index as u8) && operands == [instruction]
        };
        later
            .find(|term| is_it(term.kind, &term.operands))
            .map(|term| term.ty)
    }

    fn give(&mut self, arguments: &[Argument]) -> Fallible<()> {
        let mut waiting = Vec::new();
        for argument in arguments {
            match argument {
                Argument::Default(_) => {}
                Argument::Fields(references) => waiting.extend(references),
                Argument::Call(form, term, slot) => {
                    self.push_references(&std::mem::take(&mut waiting));
                    self.own(match self.is_used_twice(*term) {
                        true => Bytes::on(Step::SharedForm, *slot).number(form.0),
                        false => Bytes::on(Step::Form, *slot).near(&[form.0.into()]),
                    });
                    self.operand_count += self.context.set.description[*form].outputs.len();
                    self.take_slots(self.context.forms[form.index()].slot_count.into())?;
                }
            }
        }
        self.push_references(&waiting);
        Ok(())
    }

    fn push_references(&mut self, references: &[(Reference, u64)]) {
        self.operand_count += references.len();
        pushes(references)
            .into_iter()
            .for_each(|step| self.own(step));
    }

    /// Whether the right side may use a matched node more than once. Two outputs can be one node.
    fn is_used_twice(&self, id: TermId) -> bool {
        let users = (self.rule.terms.iter())
            .filter(|(user, _)| !self.is_left[user.index()] && !self.is_constant[user.index()]);
        let uses = users
            .flat_map(|(_, user)| &user.operands)
            .chain(&self.rule.results);
        self.is_output(id)
            || (self.is_left[id.index()] && uses.filter(|used| **used == id).count() > 1)
    }

    /// Emits the instruction's guard, specialized for the operands that this rule fixes.
    fn check_encoding(&mut self, id: InstructionId, arguments: &[Argument]) -> Fallible<()> {
        let description = &self.context.set.description;
        let Some(guard) = &description[id].guard else {
            return Ok(());
        };
        let fold_with = |fields: &[Input]| fold(&guard.terms, |id| field_of(guard, fields, id));
        let holds = |folded: &[Option<u128>]| folded[guard.results[0].index()] == Some(1);
        let fields = self.guard_fields(id, arguments, |_| false);
        let folded = fold_with(&fields);
        if holds(&folded) {
            return Ok(());
        }
        let expressions = Expressions {
            terms: &guard.terms,
            folded: &folded,
            input: &|id| field_of(guard, &fields, id),
            is_constant: &|_| true,
        };
        let code = expressions.compile(guard.results[0]);
        let code =
            code.ok_or_else(|| self.error("an instruction's guard can read only its immediates"))?;
        let allows_one_special = (0..arguments.len()).all(|special| {
            holds(&fold_with(
                &self.guard_fields(id, arguments, |index| index != special),
            ))
        });
        let step = if allows_one_special {
            Step::Fits
        } else {
            Step::Guard
        };
        let position = self.context.pool.position(code);
        self.own(Bytes::short(step, position));
        Ok(())
    }

    /// What an instruction's guard reads, if the forms of some arguments are known to be plain.
    fn guard_fields(
        &self,
        id: InstructionId,
        arguments: &[Argument],
        is_plain: impl Fn(usize) -> bool,
    ) -> Vec<Input> {
        let description = &self.context.set.description;
        let mut fields = vec![Input::Number(0); description[id].outputs.len()];
        let mut stored = fields.len();
        for (number, (input, argument)) in description[id].inputs.iter().zip(arguments).enumerate()
        {
            for (index, field) in description.spread(input).iter().enumerate() {
                let read = Input::Field(stored, field.ty.mask());
                fields.push(match argument {
                    Argument::Default(Operand::Immediate(bits)) => Input::Number((*bits).into()),
                    Argument::Default(_) => Input::Number(0),
                    Argument::Fields(references) => match references[index] {
                        (Reference::Number, bits) => Input::Number(bits.into()),
                        (Reference::Physical, _) => Input::Number(0),
                        _ => read,
                    },
                    // The output of a spelled-out form may be an immediate even where it is plain.
                    Argument::Call(_, term, _) if is_plain(number) && !self.is_output(*term) => {
                        Input::Number(0)
                    }
                    Argument::Call(..) => read,
                });
                stored += usize::from(!matches!(argument, Argument::Default(_)));
            }
        }
        fields
    }

    fn is_output(&self, id: TermId) -> bool {
        matches!(self.rule.terms[id].kind, TermKind::Variable(number)
            if matches!(self.rule.variables[number as usize].kind, VariableKind::Output { .. }))
    }
}

fn field_of(guard: &Semantics, fields: &[Input], id: TermId) -> Option<Input> {
    match guard.terms[id].kind {
        TermKind::Variable(number) => fields.get(number as usize).copied(),
        _ => None,
    }
}
