//! `SDNode` records: the type profile of each operation, and the operations that a file declares.

use std::rc::Rc;

use dagsel_runtime::description::{Operation, Semantics};
use dagsel_runtime::ir::{Effects, Op, OpClass, Type};
use dagsel_tablegen::Record;

use super::context::Context;
use super::draft::Slot;
use super::expand::{Expander, Side};
use super::failure::{Fallible, count, fail, fail_with_help};
use super::fields::Fields;
use super::infer::Bound;
use super::limits;
use super::signature::{Constraint, Signature};
use super::types::Relation;
use super::vocabulary::{Meaning, named_operands};

impl<'r> Context<'r> {
    pub fn operation(&mut self, record: Record<'r>) -> Fallible<Meaning<'r>> {
        let (name, span) = (record.text("Opcode")?, record.span());
        // The prelude leaves the names of the 32-bit accesses free for declared operations.
        let generic = Op::from_name(name).filter(|op| {
            op.narrow_access_size() != Some(4)
                || record.is_a("SDNodeBeyondPrelude")
                || self.widest_signatures.contains_key(op)
        });
        let known = generic.or(self.declared_operations.get(name).copied());
        let index = self.set.description.operations.len();
        if known.is_none() && index == Op::MAX_DECLARED {
            return fail(span, format!("more than {index} operations are declared"));
        }
        let op = known.unwrap_or(Op::declared(index));
        let mut signature = self.signature(op, record)?;
        match known {
            Some(_) => self.check_alias(record, &signature)?,
            None => self.declare(record, name, &mut signature)?,
        }
        if known.is_none()
            && record.is_a("LibraryCall")
            && self.records.has_class("MachineProperty")
        {
            (self.set.description.machine.library).push((op, record.text("Callee")?.to_owned()));
        }
        let widest = self.widest_signatures.get(&op);
        let is_overload = record.is_a("SDNodeOverload");
        if is_overload && (op.name().is_none() || widest.is_none_or(|it| it.file != span.file)) {
            return fail_with_help(
                span,
                "only the prelude can overload an operation",
                "a further `SDNode` without `SDNodeOverload` narrows the operation's types",
            );
        }
        let Some(widest) = widest.filter(|_| !is_overload) else {
            let signature = Rc::new(signature);
            self.widest_signatures.insert(op, signature.clone());
            return Ok(Meaning::Operation(signature));
        };
        // The evaluator and the checks rely on the types of an operation that has a meaning.
        let operations = &self.set.description.operations;
        if (op.declared_index()).is_none_or(|index| operations[index].semantics.is_some()) {
            let inherited = widest.constraints.iter().map(|it| match *it {
                Constraint::Among(slot, types, _) => Constraint::Among(slot, types, Bound::Open),
                other => other,
            });
            signature.constraints.extend(inherited);
        }
        Ok(Meaning::Operation(Rc::new(signature)))
    }

    fn signature(&self, op: Op, record: Record<'r>) -> Fallible<Signature> {
        let profile = record.record("TypeProfile")?;
        let results: usize = profile.number("NumResults")?;
        if results > limits::RESULTS {
            let message = format!("an operation has at most {} results", limits::RESULTS);
            return fail(profile.span(), message);
        }
        let operands = match profile.number::<i64>("NumOperands")? {
            -1 => None,
            _ => Some(profile.number::<u16>("NumOperands")?.into()),
        };
        let slots = results + operands.unwrap_or(0);
        let constraints = (profile.records("Constraints")?.into_iter())
            .map(|constraint| self.constraint(constraint, slots, profile))
            .collect::<Fallible<_>>()?;
        Ok(Signature {
            op,
            file: record.span().file,
            results,
            operands,
            constraints,
        })
    }

    fn constraint(&self, record: Record<'r>, slots: usize, of: Record) -> Fallible<Constraint> {
        let slot = |field| match record.number(field)? {
            slot if slot < slots => Ok(slot),
            slot => fail_with_help(
                of.span(),
                format!(
                    "a constraint names {slot}, but there are only {slots} results and operands"
                ),
                "results are numbered from 0, and operands after them",
            ),
        };
        let (index, universe) = (slot("Index")?, &self.universe);
        let among = |types, bound| Ok(Constraint::Among(index, types, bound));
        let related = |relation| Ok(Constraint::Related(relation, index, slot("Other")?));
        for class in record.superclasses() {
            return match class {
                "SDTCisVT" => among(
                    self.types(record.record("Allowed")?, of.span())?,
                    Bound::Listed,
                ),
                "SDTCisInt" => among(universe.integers, Bound::Open),
                "SDTCisFP" => among(universe.floats, Bound::Open),
                "SDTCisVec" => among(universe.vectors, Bound::Open),
                "SDTCisPtrTy" => among(universe.set(&[Type::I32, Type::I64]), Bound::Address),
                "SDTCisBlock" => Ok(Constraint::Block(index)),
                "SDTCisSameAs" => Ok(Constraint::Same(index, slot("Other")?)),
                "SDTCisSameSizeAs" => related(Relation::SameSize),
                "SDTCisSameNumEltsAs" => related(Relation::SameLanes),
                "SDTCisEltOfVec" => related(Relation::ElementOf),
                "SDTCisOpSmallerThanOp" => related(Relation::Narrower),
                "SDTCisHalfOf" => related(Relation::HalfOf),
                "SDTCisMaskOf" => related(Relation::MaskOf),
                _ => continue,
            };
        }
        fail(record.span(), "unknown kind of type constraint")
    }

    /// A further record for an operation may narrow its types, and change nothing else.
    fn check_alias(&self, record: Record<'r>, signature: &Signature) -> Fallible<()> {
        let (op, span) = (signature.op, record.span());
        let name = self.set.description.op_name(op);
        let is_structural = matches!(op.class(), OpClass::Structure | OpClass::Bulk);
        if is_structural || [Op::ARG, Op::CALL, Op::SWITCH].contains(&op) {
            return fail(span, format!("rules cannot match `{name}`"));
        }
        let (results, operands) = match (self.widest_signatures.get(&op), op.class()) {
            (Some(first), _) => (first.results, first.operands),
            (_, OpClass::Store | OpClass::Effect | OpClass::Terminator) => (0, op.arity()),
            (_, OpClass::Overflow) => (2, op.arity()),
            _ => (1, op.arity()),
        };
        let is_redefined =
            record.optional_term("Semantics").is_some() || record.text("Symbol").is_ok();
        if is_redefined || (results, operands) != (signature.results, signature.operands) {
            return fail_with_help(
                span,
                format!("`{name}` is already an operation, and this one differs"),
                "give a new operation a name of its own",
            );
        }
        Ok(())
    }

    fn declare(&mut self, record: Record<'r>, name: &'r str, it: &mut Signature) -> Fallible<()> {
        let Some(operand_count) = it.operands else {
            return fail(
                record.span(),
                "a declared operation has a fixed number of operands",
            );
        };
        let properties = record.records("Properties")?;
        let has = |property| properties.iter().any(|it| it.name() == property);
        let effects = match (has("SDNPMayStore"), has("SDNPMayLoad"), has("SDNPHasChain")) {
            (false, false, false) => Effects::Pure,
            (false, true, _) => Effects::Reads,
            _ => Effects::Ordered,
        };
        if has("SDNPCommutative") {
            if operand_count < 2 {
                return fail(record.span(), "a commutative operation needs two operands");
            }
            self.set.commutative.push(it.op);
        }
        let machine = &mut self.set.description.machine;
        (machine.per_lane_operations).extend(has("SDNPPerLane").then_some(it.op));
        let semantics = self.operation_semantics(record, it, operand_count)?;
        if semantics
            .as_ref()
            .is_some_and(|it| self.effects_of(it) > effects)
        {
            return fail_with_help(
                record.span(),
                format!("the semantics of `{name}` has an effect that its properties lack"),
                "add `SDNPHasChain`, with `SDNPMayLoad` or `SDNPMayStore`",
            );
        }
        self.declared_operations.insert(name, it.op);
        self.set.description.operations.push(Operation {
            name: name.to_owned(),
            symbol: record.text("Symbol").ok().map(str::to_owned),
            effects,
            operand_count: operand_count as u32,
            semantics,
        });
        Ok(())
    }

    /// Narrows `signature` to the types that the semantics has.
    fn operation_semantics(
        &self,
        record: Record<'r>,
        signature: &mut Signature,
        operand_count: usize,
    ) -> Fallible<Option<Semantics>> {
        let Some(term) = record.optional_term("Semantics") else {
            return Ok(None);
        };
        let declared = record.optional_term("Operands").map(named_operands);
        let declared = declared.transpose()?.unwrap_or_default();
        if declared.len() != operand_count {
            return fail_with_help(
                record.span(),
                format!("`Operands` must name {}", count(operand_count, "operand")),
                "write `let Operands = (ops $a, $b);`",
            );
        }
        let mut expander = Expander::new(self, Side::Semantics);
        let mut operands = Vec::new();
        for (number, operand) in declared.iter().enumerate() {
            let name = operand.name.unwrap_or_default();
            operands.push(expander.input(number, name, self.universe.all, operand.span)?);
            expander.argument(*operand)?;
        }
        let types = expander.apply_profile(signature, &operands, term.span())?;
        let root = expander.dag(term)?;
        let results = expander.results(root, signature.results, term.span())?;
        for (&result, ty) in results.iter().zip(types) {
            let found = expander.draft.type_of(result)?;
            expander.draft.solver.unify(ty, found, term.span())?;
        }
        let span = term.span();
        let slots = (results.iter().chain(&operands))
            .map(|it| expander.draft.type_of(*it).map(|ty| Slot { ty, span }))
            .collect::<Fallible<Vec<_>>>()?;
        let (semantics, types) = expander.draft.into_semantics(&results, &slots)?;
        let exactly = |(slot, ty)| Constraint::Among(slot, self.universe.only(ty), Bound::Listed);
        (signature.constraints).extend(types.into_iter().enumerate().map(exactly));
        Ok(Some(semantics))
    }
}
