//! What each record means where a term names it.

use std::rc::Rc;

use dagsel_runtime::description::{Field, FieldKind, InstructionId, RegisterId};
use dagsel_runtime::ir::{Consistency, Flags, Space, Type};
use dagsel_runtime::term::{Accuracy, Fact, Qualifiers};
use dagsel_tablegen::{Dag, DagArg, Record, Value};

use super::draft::Literal;
use super::failure::{Fallible, fail};
use super::fields::Fields;
use super::signature::Signature;
use super::types::TypeSet;

#[derive(Clone)]
pub(super) enum Meaning<'r> {
    Types(TypeSet),
    /// A register class, a kind of immediate or a form, as a field without a name.
    Operand(Rc<Field>),
    Operation(Rc<Signature>),
    With(Record<'r>, Conditions),
    Fragment(Rc<Fragment<'r>>),
    Instruction(InstructionId),
    Register(RegisterId),
    Fact(Fact),
    Result(u8),
    Seq,
    Results,
    Rust,
    BitWidth,
    Node,
    /// The record has an error, which is already reported.
    Broken,
}

/// The qualifiers of a `With`.
#[derive(Clone, Copy, Default)]
pub(super) struct Conditions {
    pub qualifiers: Qualifiers,
    pub no_use: bool,
}

pub(super) struct Fragment<'r> {
    pub record: Record<'r>,
    pub operands: Vec<DagArg<'r>>,
    pub terms: Vec<Dag<'r>>,
    pub guard: Option<Dag<'r>>,
}

/// The meaning of a record that the prelude defines by name alone.
pub(super) fn keyword<'r>(name: &str) -> Option<Meaning<'r>> {
    Some(match name {
        "seq" => Meaning::Seq,
        "results" => Meaning::Results,
        "rust" => Meaning::Rust,
        "bit_width" => Meaning::BitWidth,
        "node" => Meaning::Node,
        _ => Meaning::Fact(Fact::NAMED.iter().find(|(_, known)| *known == name)?.0),
    })
}

pub(super) fn with(record: Record<'_>) -> Fallible<Meaning<'_>> {
    let mut conditions = Conditions::default();
    let qualifiers = &mut conditions.qualifiers;
    for qualifier in record.records("Qualifiers")? {
        match qualifier.name() {
            "same_flags" => qualifiers.same_flags = true,
            "one_use" => qualifiers.one_use = true,
            "maybe_volatile" => qualifiers.maybe_volatile = true,
            "not_atomic" => qualifiers.not_atomic = true,
            "no_use" => conditions.no_use = true,
            name if let Some(flag) = Flags::from_name(name) => qualifiers.flags |= flag,
            _ if qualifier.is_a("Aligned") => {
                let bytes: u32 = qualifier.number("Bytes")?;
                if !bytes.is_power_of_two() {
                    return fail(qualifier.span(), "an alignment must be a power of two");
                }
                qualifiers.align = qualifiers.align.max(Some(bytes));
            }
            _ if qualifier.is_a("Accuracy") => qualifiers.accuracy = Some(accuracy(qualifier)?),
            _ if let Some(stated) = consistency(qualifier)? => {
                qualifiers.consistency = qualifiers.consistency | stated;
            }
            _ if let Some(space) = qualifier.text("Name").ok().and_then(Space::from_name) => {
                qualifiers.spaces = qualifiers.spaces.with(space);
            }
            name => return fail(record.span(), format!("unknown qualifier `{name}`")),
        }
    }
    let operator = record.record("Operator")?;
    if operator == record {
        let message = format!("`{}` is defined in terms of itself", record.name());
        return fail(record.span(), message);
    }
    Ok(Meaning::With(operator, conditions))
}

fn accuracy(qualifier: Record<'_>) -> Fallible<Accuracy> {
    let number = |field: &str| {
        let (text, span) = (qualifier.text(field)?, qualifier.span());
        match f32::from_bits(Literal::Text(text).bits(Type::F32, span)? as u32) {
            number @ 0.0..=f32::MAX => Ok(number.abs()),
            f32::INFINITY if field == "Most" => Ok(f32::INFINITY),
            _ => fail(span, format!("`{field}` cannot be {text}")),
        }
    };
    let accuracy = Accuracy {
        ulps: number("Ulps")?,
        growth: number("Growth")?,
        absolute: number("Absolute")?,
        least: number("Least")?,
        most: number("Most")?,
    };
    if accuracy.least > accuracy.most {
        return fail(
            qualifier.span(),
            "the domain is empty: `Least` is above `Most`",
        );
    }
    Ok(accuracy)
}

/// What a `MemoryOrder`, a `MemoryScope` or a `FencedMemory` says.
pub fn consistency(qualifier: Record<'_>) -> Fallible<Option<Consistency>> {
    let (stated, known) = if qualifier.is_a("MemoryOrder") {
        let stated = Consistency::ordering_named(qualifier.text("Name")?);
        (
            stated,
            "orderings are monotonic, acquire, release, acq_rel and seq_cst",
        )
    } else if qualifier.is_a("MemoryScope") {
        let stated = Consistency::scope_named(qualifier.text("Name")?);
        (
            stated,
            "scopes are work_item, sub_group, work_group, device and system",
        )
    } else if qualifier.is_a("FencedMemory") {
        let mut names = qualifier.list("Names", Value::as_str)?.into_iter();
        let stated = names.try_fold(Consistency::NO_MEMORY, Consistency::fencing_named);
        (stated, "fenced memories are global, local and image")
    } else {
        return Ok(None);
    };
    match stated {
        Some(_) => Ok(stated),
        None => fail(qualifier.span(), format!("the {known}")),
    }
}

pub(super) fn fragment(record: Record<'_>) -> Fallible<Meaning<'_>> {
    let terms = record.list("Fragments", Value::as_dag)?;
    if terms.is_empty() {
        return fail(record.span(), "a fragment needs at least one term");
    }
    Ok(Meaning::Fragment(Rc::new(Fragment {
        record,
        operands: named_operands(record.dag("Operands")?)?,
        terms,
        guard: record.optional_term("Guard"),
    })))
}

/// The entries of a list such as `(ops $a, $b)`, each of which has a name of its own.
pub(super) fn named_operands(list: Dag<'_>) -> Fallible<Vec<DagArg<'_>>> {
    let mut names = rustc_hash::FxHashSet::default();
    for operand in list.args() {
        match operand.name {
            None => return fail(operand.span, "this operand needs a name, such as `$a`"),
            Some(name) if !names.insert(name) => {
                return fail(operand.span, format!("two operands are named `${name}`"));
            }
            Some(_) => {}
        }
    }
    Ok(list.args().collect())
}

pub(super) fn unnamed_field(kind: FieldKind, ty: Type) -> Field {
    Field {
        name: String::new(),
        kind,
        ty,
        default: None,
    }
}
