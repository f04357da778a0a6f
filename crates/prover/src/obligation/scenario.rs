//! The scenarios in which a rule is proved separately: each choice of address spaces for its
//! accesses, and of extra flags on its root.

use dagsel_model::accuracy::of_flags;
use dagsel_model::rules::Rule;
use dagsel_runtime::ir::{Consistency, Flags, Op, OpClass, Space, Spaces, Type};
use dagsel_runtime::term::{Qualifiers, Term, TermId, TermKind};

use crate::formula::{Formula, Role};
use crate::symbolic::{Modelled, Place, Strength};

/// How many combinations of address spaces a left side may have.
const MAX_PLACEMENTS: usize = 512;

/// The address space of each access of a left side, in order.
type Placement = Vec<(TermId, Space)>;

pub(crate) fn qualifiers(term: &Term) -> Qualifiers {
    match term.kind {
        TermKind::Operation(_, qualifiers) => qualifiers,
        _ => Qualifiers::default(),
    }
}

pub(crate) struct Scenario {
    pub placement: Placement,
    /// What the root has beyond the flags that the rule names.
    pub root_flags: Flags,
}

pub(crate) fn scenarios(rule: &Rule) -> Modelled<Vec<Scenario>> {
    // A right side that copies the root's flags may pass a fast-math flag on to another operation.
    let is_copied = |&flag: &Flags| {
        rule.terms.iter().any(|(_, term)| match term.kind {
            TermKind::Operation(op, it) if it.same_flags => {
                let accuracy = |flags| of_flags(op, term.ty, flags, false);
                matches!(op, Op::FDIV | Op::FREM) || accuracy(flag) != accuracy(Flags::NONE)
            }
            _ => false,
        })
    };
    let permissions = [Flags::RELAXED, Flags::AFN, Flags::ARCP]
        .into_iter()
        .filter(is_copied);
    let flags = Vec::from_iter([Flags::NONE].into_iter().chain(permissions));
    let scenarios = placements(rule)?.into_iter().flat_map(|placement| {
        flags.iter().map(move |&root_flags| Scenario {
            placement: placement.clone(),
            root_flags,
        })
    });
    Ok(scenarios.collect())
}

/// Every way to put the accesses of a left side in address spaces.
fn placements(rule: &Rule) -> Modelled<Vec<Placement>> {
    let mut placements = vec![Vec::new()];
    for ((id, term), is_left) in rule.terms.iter().zip(rule.left_terms()) {
        let TermKind::Operation(op, Qualifiers { spaces, .. }) = term.kind else {
            continue;
        };
        if !is_left || !op.accesses_memory() {
            continue;
        }
        let spaces = Space::all()
            .filter(|&it| spaces == Spaces::NONE || spaces.contains(it))
            .filter(|it| op.class() == OpClass::Load || !it.is_read_only());
        let extended = spaces.flat_map(|space| {
            placements
                .iter()
                .map(move |it| [it, &[(id, space)][..]].concat())
        });
        placements = extended.collect();
        if placements.len() > MAX_PLACEMENTS {
            return Err(format!(
                "its accesses have over {MAX_PLACEMENTS} combinations of address spaces"
            ));
        }
    }
    Ok(placements)
}

/// The accesses of a left side, each with any alignment that it matches.
pub(super) struct Places(Vec<(TermId, Place)>);

impl Places {
    pub fn new(f: &Formula, rule: &Rule, placement: &Placement) -> Places {
        let places = placement.iter().map(|&(id, space)| {
            let stated = qualifiers(&rule.terms[id]);
            let exponent = f.unknown(Type::int(5).unwrap_or(Type::I1), Role::Alignment);
            let alignment = f.binary(
                Op::SHL,
                f.constant(Type::I32, 1),
                f.resize(exponent, Type::I32),
            );
            let required = stated.align.unwrap_or(1) - 1;
            let place = Place {
                space,
                zero_bits: f.with(Op::OR, f.with(Op::SUB, alignment, 1), required.into()),
                strength: match stated.maybe_volatile || is_update(&rule.terms[id]) {
                    true => Strength::at_most(stated),
                    false => Strength::Plain,
                },
            };
            (id, place)
        });
        Places(places.collect())
    }

    pub fn left(&self, access: TermId) -> Option<Place> {
        self.0.iter().find(|it| it.0 == access).map(|it| it.1)
    }

    /// The place of an access on the right side. Whatever it does not state comes from the left
    /// side's first access.
    pub fn right(&self, f: &Formula, rule: &Rule, op: Op, term: &Term) -> Place {
        let (stated, first) = (qualifiers(term), self.0.first().map(|it| it.1));
        let ty = if op.class() == OpClass::Store {
            rule.terms[term.operands[0]].ty
        } else {
            term.ty
        };
        let size = op.access_size(ty).next_power_of_two();
        let inherited = first.map_or(f.constant(Type::I32, u128::MAX), |it| it.zero_bits);
        Place {
            space: (stated.spaces.iter().next().or(first.map(|it| it.space))).unwrap_or_default(),
            zero_bits: match stated.align {
                Some(bytes) => f.constant(Type::I32, (bytes - 1).into()),
                None => f.with(Op::AND, inherited, (size - 1).into()),
            },
            strength: match (is_update(term), self.0.first()) {
                (true, Some((id, _))) => Strength::Atomic(qualifiers(&rule.terms[*id]).consistency),
                (true, None) => Strength::Atomic(Consistency::STRONGEST),
                // A read-modify-write is atomic because of its opcode, so a load or a store does
                // not inherit that.
                (false, Some((id, first))) if !is_update(&rule.terms[*id]) => first.strength,
                (false, _) => Strength::Plain,
            },
        }
    }
}

fn is_update(term: &Term) -> bool {
    matches!(term.kind, TermKind::Operation(op, _) if op.class() == OpClass::Atomic)
}
