//! Evaluates terms lazily and at most once each. A `select` evaluates only the arm that it picks.

use dagsel_runtime::description::{Description, Field, FormId, RegisterId, Semantics};
use dagsel_runtime::ir::{Flags, Op, OpClass, Type};
use dagsel_runtime::term::{Qualifiers, Term, TermId, TermKind, Terms};

use super::operation::qualified_operation;
use super::{Environment, Fault, is_arithmetic, overflow_flag};
use crate::value::Value;

/// How deeply one `Semantics` may refer to others.
const MAX_NESTING: u32 = 32;

/// Evaluates the instructions, operand forms, registers and operations of a description.
#[derive(Clone, Copy, Debug)]
pub struct Evaluator<'a> {
    description: &'a Description,
    nesting: u32,
}

impl<'a> Evaluator<'a> {
    pub fn new(description: &'a Description) -> Evaluator<'a> {
        Evaluator {
            description,
            nesting: 0,
        }
    }

    /// Starts an evaluation of `terms`, in which variable `n` has the value `variables[n]`.
    pub fn terms(self, terms: &'a Terms, variables: &'a [Value]) -> Evaluation<'a> {
        Evaluation {
            evaluator: self,
            terms,
            variables,
            root_flags: Flags::NONE,
            values: vec![None; terms.len()],
            later_results: Vec::new(),
            pending: Vec::new(),
            operands: Vec::new(),
        }
    }

    /// Performs the effects of `semantics`, and returns its results. `name` identifies its owner in
    /// errors.
    pub fn semantics(
        self,
        name: &str,
        semantics: Option<&Semantics>,
        variables: &[Value],
        environment: &mut dyn Environment,
    ) -> Result<Vec<Value>, Fault> {
        let unmodelled = |reason| Fault::Unmodelled(format!("`{name}` {reason}"));
        let semantics = semantics.ok_or_else(|| unmodelled("has no semantics"))?;
        if self.nesting == MAX_NESTING {
            return Err(unmodelled("has semantics that nest too deeply"));
        }
        let nesting = self.nesting + 1;
        let mut evaluation = Evaluator { nesting, ..self }.terms(&semantics.terms, variables);
        for effect in &semantics.effects {
            evaluation.value(*effect, environment)?;
        }
        let results = semantics.results.iter();
        results
            .map(|result| evaluation.value(*result, environment))
            .collect()
    }

    /// The value that a form stands for, given its outputs.
    pub fn form(
        self,
        form: FormId,
        outputs: &[Value],
        environment: &mut dyn Environment,
    ) -> Result<Value, Fault> {
        let form = &self.description[form];
        let outputs = self.read_fields(&form.outputs, outputs, environment);
        let results = self.semantics(&form.name, form.semantics.as_ref(), &outputs, environment)?;
        Ok(first(results))
    }

    /// The value of a physical register.
    pub fn register(
        self,
        id: RegisterId,
        environment: &mut dyn Environment,
    ) -> Result<Value, Fault> {
        let register = &self.description[id];
        if register.semantics.is_none()
            && let Some(value) = environment.register(id)
        {
            return Ok(value);
        }
        self.semantics(
            &register.name,
            register.semantics.as_ref(),
            &[],
            environment,
        )
        .map(first)
    }

    /// All results of a generic or a declared operation. The first has type `ty`.
    pub fn operation(
        self,
        op: Op,
        qualifiers: Qualifiers,
        ty: Type,
        operands: &[Value],
        later_results: &mut Vec<Value>,
        environment: &mut dyn Environment,
    ) -> Result<Value, Fault> {
        if is_arithmetic(op) {
            if let (OpClass::Overflow, [a, b]) = (op.class(), operands) {
                later_results.push(overflow_flag(op, a, b));
            }
            return qualified_operation(op, qualifiers, ty, operands, environment);
        }
        let operations = &self.description.operations;
        match op.declared_index().and_then(|index| operations.get(index)) {
            Some(declared) if declared.semantics.is_some() => {
                let semantics = declared.semantics.as_ref();
                let results = self.semantics(&declared.name, semantics, operands, environment)?;
                Ok(split(results, later_results))
            }
            _ => environment.perform(op, qualifiers, ty, operands),
        }
    }

    /// What a register that was given `value` holds when it is read as `ty`.
    ///
    /// A register that does not hold one of the target's two truth values is poison as an `i1`.
    #[inline]
    pub fn read_as(self, value: Value, ty: Type, environment: &mut dyn Environment) -> Value {
        let truth = |ty: Type| match self.description.true_is_all_ones {
            true => ty.mask(),
            false => 1,
        };
        match (value.ty(), ty) {
            (from, to) if from == to => value,
            (Type::I1, _) => Value::from_fn(ty, |_| Some(value.bits()? * truth(ty))),
            (from, Type::I1) => Value::from_fn(ty, |_| {
                value.bits().filter(|bits| [0, truth(from)].contains(bits))
            }),
            (from, to) if from.size_in_bits() >= to.size_in_bits() => value.bitcast(ty, 0),
            _ => value.bitcast(ty, environment.any_bits()),
        }
    }

    fn read_fields(
        self,
        fields: &[Field],
        values: &[Value],
        environment: &mut dyn Environment,
    ) -> Vec<Value> {
        std::iter::zip(fields, values)
            .map(|(field, value)| self.read_as(value.clone(), field.ty, environment))
            .collect()
    }
}

fn first(results: Vec<Value>) -> Value {
    split(results, &mut Vec::new())
}

fn split(results: Vec<Value>, later_results: &mut Vec<Value>) -> Value {
    let mut results = results.into_iter();
    let first = results.next().unwrap_or(Value::VOID);
    later_results.extend(results);
    first
}

/// One evaluation of an arena of terms, which caches the value of each term.
#[derive(Debug)]
pub struct Evaluation<'a> {
    evaluator: Evaluator<'a>,
    terms: &'a Terms,
    variables: &'a [Value],
    root_flags: Flags,
    values: Vec<Option<Value>>,
    later_results: Vec<(TermId, Vec<Value>)>,
    pending: Vec<TermId>,
    operands: Vec<Value>,
}

impl Evaluation<'_> {
    /// Sets the flags that [`Qualifiers::same_flags`] copies.
    #[must_use]
    pub fn with_root_flags(self, root_flags: Flags) -> Self {
        Evaluation { root_flags, ..self }
    }

    /// Gives a term a value, in place of evaluating it.
    pub fn bind(&mut self, term: TermId, value: Value) {
        self.values[term.index()] = Some(value);
    }

    /// The first result of `root`.
    pub fn value(
        &mut self,
        root: TermId,
        environment: &mut dyn Environment,
    ) -> Result<Value, Fault> {
        self.pending.clear();
        let mut current = root;
        loop {
            if let Some(value) = &self.values[current.index()] {
                match self.pending.pop() {
                    Some(user) => current = user,
                    None => return Ok(value.clone()),
                }
            } else if let Some(operand) = self.missing_operand(&self.terms[current]) {
                self.pending.push(current);
                current = operand;
            } else {
                self.values[current.index()] = Some(self.compute(current, environment)?);
            }
        }
    }

    /// A later result of a term that has been evaluated, counted from 1.
    pub fn later_result(&self, term: TermId, number: usize) -> Option<&Value> {
        let (_, results) = self.later_results.iter().find(|(id, _)| *id == term)?;
        results.get(number.checked_sub(1)?)
    }

    /// The first operand that `term` needs and that has no value yet.
    #[inline]
    fn missing_operand(&self, term: &Term) -> Option<TermId> {
        let is_missing = |operand: &TermId| self.values[operand.index()].is_none();
        if let (TermKind::Operation(Op::SELECT, _), [condition, on_true, on_false]) =
            (term.kind, &term.operands[..])
            && let Some(condition) = &self.values[condition.index()]
            && !condition.ty().is_vector()
        {
            let holds = condition.bits()? != 0;
            return Some(if holds { *on_true } else { *on_false }).filter(is_missing);
        }
        term.operands.iter().copied().find(is_missing)
    }

    fn compute(&mut self, id: TermId, environment: &mut dyn Environment) -> Result<Value, Fault> {
        let (term, evaluator) = (&self.terms[id], self.evaluator);
        let malformed = || Fault::Unmodelled(format!("{:?} has nothing to read", term.kind));
        self.operands.clear();
        // The only operand without a value is the arm that a `select` did not pick.
        let value_of = |operand: &TermId| self.values[operand.index()].clone();
        let operands = term.operands.iter().map(value_of);
        self.operands
            .extend(operands.map(|value| value.unwrap_or(Value::VOID)));
        let operands = &self.operands;
        let mut later = Vec::new();
        let value = match term.kind {
            TermKind::Constant(bits) => Value::new(term.ty, bits),
            TermKind::Variable(number) => {
                let value = self.variables.get(number as usize);
                value.ok_or_else(malformed)?.clone()
            }
            TermKind::Operation(op, mut qualifiers) => {
                if qualifiers.same_flags {
                    qualifiers.flags |= self.root_flags;
                }
                evaluator.operation(op, qualifiers, term.ty, operands, &mut later, environment)?
            }
            TermKind::Result(number) => {
                let of = term.operands.first();
                let value = of.and_then(|of| self.later_result(*of, number.into()));
                value.ok_or_else(malformed)?.clone()
            }
            TermKind::Fact(fact) => {
                let value = operands.first().ok_or_else(malformed)?;
                environment.fact(fact, term.operands[0], value)?
            }
            TermKind::Instruction(instruction) => {
                let instruction = &evaluator.description[instruction];
                let inputs = evaluator.read_fields(&instruction.inputs, operands, environment);
                let (name, semantics) = (&instruction.name, instruction.semantics.as_ref());
                let results = evaluator.semantics(name, semantics, &inputs, environment)?;
                split(results, &mut later)
            }
            TermKind::Form(form) => evaluator.form(form, operands, environment)?,
            TermKind::Register(register) => evaluator.register(register, environment)?,
            TermKind::Rust(_) => {
                return Err(Fault::Unmodelled("a block of Rust is not a term".into()));
            }
        };
        if !later.is_empty() {
            self.later_results.push((id, later));
        }
        Ok(evaluator.read_as(value, term.ty, environment))
    }
}
