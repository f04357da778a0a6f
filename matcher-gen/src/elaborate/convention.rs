//! `CallingConv` records.

use dagsel_runtime::description::{Arguments, CallingConv, CcAction, CcCondition, CcRule, Stack};
use dagsel_runtime::ir::{Op, Type};
use dagsel_tablegen::{Record, Value};

use super::context::Context;
use super::failure::{Fallible, fail};
use super::fields::{Fields, value_type};

/// The operations whose answer is the same for all work-items of a launch.
const LAUNCH_WIDE: [Op; 5] = [
    Op::NUM_GROUPS,
    Op::GLOBAL_SIZE,
    Op::LOCAL_SIZE,
    Op::ENQUEUED_LOCAL_SIZE,
    Op::GLOBAL_OFFSET,
];

impl<'r> Context<'r> {
    pub fn calling_convention(&mut self, record: Record<'r>) -> Fallible<()> {
        let kinds = record.list("For", Value::as_str)?;
        let is_for_subroutines = kinds == ["subroutine"];
        if !is_for_subroutines && !kinds.iter().all(|it| CallingConv::KINDS.contains(it)) {
            let message = format!(
                "`For` lists \"function\", \"kernel\" and \"shader\", or else \"subroutine\" alone, not {kinds:?}"
            );
            return fail(record.place_of("For"), message);
        }
        let arguments = match record.records("Arguments")?[..] {
            [only] if only.name() == "CCAssignToParam" => self.param_block(record)?,
            _ => Arguments::ByRules(self.cc_rules(record, "Arguments")?),
        };
        let convention = CallingConv {
            processors: self.availability(record)?,
            name: record.text("Name")?.to_owned(),
            abi: record.text("Abi").ok().map(str::to_owned),
            kinds: CallingConv::KINDS.map(|it| kinds.contains(&it)),
            arguments,
            results: self.cc_rules(record, "Results")?,
            stack: record
                .record("StackPointer")
                .ok()
                .map(|it| self.stack(record, it))
                .transpose()?,
        };
        let is_stack = |it: &CcRule| matches!(it.action, CcAction::Stack { .. });
        let fault = match (&convention.arguments, &convention.stack) {
            _ if convention.results.iter().any(is_stack) => "a result cannot be on the stack",
            (Arguments::ByRules(rules), None) if rules.iter().any(is_stack) => {
                "`CCAssignToStack` needs a `StackPointer`"
            }
            (_, Some(_)) if is_for_subroutines => "a subroutine has no `StackPointer`",
            (Arguments::InParam { .. }, stack) if stack.is_some() || is_for_subroutines => {
                "a call cannot pass its arguments in `Param`"
            }
            _ if is_for_subroutines && convention.results.is_empty() => {
                "a convention for subroutines needs actions for results"
            }
            (_, Some(_)) if convention.results.is_empty() => {
                "a convention with a `StackPointer` needs actions for results"
            }
            _ => {
                let machine = &mut self.set.description.machine;
                match is_for_subroutines {
                    true => machine.subroutines.push(convention),
                    false => machine.conventions.push(convention),
                }
                return Ok(());
            }
        };
        fail(record.span(), fault)
    }

    fn param_block(&self, record: Record<'r>) -> Fallible<Arguments> {
        let words = |it: Record<'r>| match self.op_of(it.record("Operation")?, it)? {
            op if LAUNCH_WIDE.contains(&op) => Ok((op, it.number::<u16>("Address")?.into())),
            op => fail(
                it.span(),
                format!("`{op:?}` is no size or offset of a launch"),
            ),
        };
        let launch = record.records("Launch")?.into_iter().map(words);
        Ok(Arguments::InParam {
            launch: launch.collect::<Fallible<_>>()?,
            implicit_align: alignment(record, "ImplicitAlignment")?,
        })
    }

    fn stack(&self, record: Record<'r>, pointer: Record<'r>) -> Fallible<Stack> {
        Ok(Stack {
            pointer: self.register_id(pointer, record)?,
            alignment: alignment(record, "StackAlignment")?,
            callee_saved: self.registers(record, "CalleeSaved")?,
            max_stores_per_memcpy: record.optional_number("MaxStoresPerMemcpy")?,
        })
    }

    fn cc_rules(&self, record: Record<'r>, field: &str) -> Fallible<Vec<CcRule>> {
        let actions = record.records(field)?.into_iter();
        actions.map(|it| self.cc_rule(it, record)).collect()
    }

    fn cc_rule(&self, mut record: Record<'r>, convention: Record<'r>) -> Fallible<CcRule> {
        let mut conditions = Vec::new();
        while record.is_a("CCCondition") {
            conditions.push(match () {
                () if record.is_a("CCIfType") => CcCondition::Type(record.value_types("VTs")?),
                () if record.is_a("CCIfSplit") => CcCondition::Split,
                () => CcCondition::Variadic(record.is_a("CCIfArgVarArg")),
            });
            record = record.record("SubAction")?;
        }
        let ty = |must_be_integer: bool| match value_type(record.record("DestTy")?)? {
            ty if ty.width() > 0
                && (!must_be_integer || Type::int(ty.size_in_bits()) == Some(ty)) =>
            {
                Ok(ty)
            }
            ty => fail(
                record.span(),
                format!("this action cannot make a value of type `{ty}`"),
            ),
        };
        let shadows = || self.registers(record, "ShadowRegList");
        let action = match () {
            () if record.is_a("CCPromoteToType") => CcAction::Promote(ty(true)?),
            () if record.is_a("CCSplitToType") => CcAction::Split(ty(true)?),
            () if record.is_a("CCBitConvertToType") => CcAction::BitConvert(ty(false)?),
            () if record.is_a("CCAssignToReg") => {
                let (registers, shadows) = (self.registers(record, "RegList")?, shadows()?);
                if !shadows.is_empty() && shadows.len() != registers.len() {
                    return fail(record.span(), "each register needs one shadow");
                }
                CcAction::Register { registers, shadows }
            }
            () if record.is_a("CCAssignToStack") => CcAction::Stack {
                size: record.number::<u16>("Size")?.into(),
                align: alignment(record, "Align")?,
                shadows: shadows()?,
            },
            () => {
                let message = format!("`{}` cannot be an action of this list", record.name());
                return fail(convention.span(), message);
            }
        };
        Ok(CcRule { conditions, action })
    }
}

fn alignment(record: Record, field: &str) -> Fallible<u32> {
    match record.number::<u16>(field)? {
        bytes if bytes.is_power_of_two() => Ok(bytes.into()),
        _ => fail(
            record.place_of(field),
            format!("`{field}` must be a power of two"),
        ),
    }
}
