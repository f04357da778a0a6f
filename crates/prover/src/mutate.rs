//! Mutation testing: rules with one small mistake each. The prover should refute every mutant whose
//! meaning has changed.

use dagsel_model::rules::Rule;
use dagsel_runtime::description::Description;
use dagsel_runtime::ir::{Op, OpClass};
use dagsel_runtime::term::{Term, TermId, TermKind};
use dagsel_runtime::text::write_constant;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mutation {
    SwapOperands,
    DropGuard,
    ChangeConstant,
    ChangeSignedness,
}

impl Mutation {
    pub const ALL: [Mutation; 4] = [
        Mutation::SwapOperands,
        Mutation::DropGuard,
        Mutation::ChangeConstant,
        Mutation::ChangeSignedness,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Mutation::SwapOperands => "swap_operands",
            Mutation::DropGuard => "drop_guard",
            Mutation::ChangeConstant => "change_constant",
            Mutation::ChangeSignedness => "change_signedness",
        }
    }
}

/// One change to one rule.
#[derive(Clone, Debug)]
pub struct Mutant {
    pub mutation: Mutation,
    /// The change, in words.
    pub change: String,
    edit: Edit,
}

#[derive(Clone, Debug)]
enum Edit {
    Replace(TermId, Term),
    RemoveGuard(usize),
}

impl Mutant {
    /// `rule` is the one that this is a mutant of.
    pub fn apply(&self, rule: &Rule) -> Rule {
        let mut rule = rule.clone();
        match &self.edit {
            Edit::RemoveGuard(index) => _ = rule.guards.remove(*index),
            Edit::Replace(id, new) => {
                let terms = rule.terms.iter();
                rule.terms = terms
                    .map(|(it, old)| if it == *id { new } else { old }.clone())
                    .collect();
            }
        }
        rule
    }
}

/// Each signed operation, with its unsigned twin.
const TWINS: &[[Op; 2]] = &[
    [Op::SRA, Op::SRL],
    [Op::SEXT, Op::ZEXT],
    [Op::MULHS, Op::MULHU],
    [Op::SDIV, Op::UDIV],
    [Op::SREM, Op::UREM],
    [Op::SMIN, Op::UMIN],
    [Op::SMAX, Op::UMAX],
    [Op::SETLT, Op::SETULT],
    [Op::SETLE, Op::SETULE],
    [Op::SETGT, Op::SETUGT],
    [Op::SETGE, Op::SETUGE],
    [Op::SADDSAT, Op::UADDSAT],
    [Op::SSUBSAT, Op::USUBSAT],
    [Op::SSHLSAT, Op::USHLSAT],
    [Op::SADDO, Op::UADDO],
    [Op::SSUBO, Op::USUBO],
    [Op::SMULO, Op::UMULO],
    [Op::SINT_TO_FP, Op::UINT_TO_FP],
    [Op::FP_TO_SINT, Op::FP_TO_UINT],
    [Op::FP_TO_SINT_SAT, Op::FP_TO_UINT_SAT],
    [Op::SEXTLOADI8, Op::ZEXTLOADI8],
    [Op::SEXTLOADI16, Op::ZEXTLOADI16],
    [Op::SEXTLOADI32, Op::ZEXTLOADI32],
    [Op::ATOMIC_LOAD_MIN, Op::ATOMIC_LOAD_UMIN],
    [Op::ATOMIC_LOAD_MAX, Op::ATOMIC_LOAD_UMAX],
];

/// Every mutant of a rule. Each is well typed.
pub fn mutants(rule: &Rule, description: &Description) -> Vec<Mutant> {
    let dropped = rule
        .guards
        .iter()
        .enumerate()
        .map(|(index, &guard)| Mutant {
            mutation: Mutation::DropGuard,
            change: format!(
                "without the guard {}",
                rule.display_term(description, guard)
            ),
            edit: Edit::RemoveGuard(index),
        });
    let mut mutants: Vec<_> = dropped.collect();
    for (id, term) in rule.terms.iter() {
        let mut add = |mutation, change, term| {
            let edit = Edit::Replace(id, term);
            mutants.push(Mutant {
                mutation,
                change,
                edit,
            });
        };
        let (shown, with_kind) = (rule.display_term(description, id), |kind| Term {
            kind,
            ..term.clone()
        });
        if let Some([a, b]) = swappable(rule, term) {
            let mut swapped = term.clone();
            swapped.operands.swap(a, b);
            let change = format!("operands {} and {} swapped in {shown}", a + 1, b + 1);
            add(Mutation::SwapOperands, change, swapped);
        }
        match term.kind {
            TermKind::Constant(bits) => {
                let next = bits.wrapping_add(1) & term.ty.mask();
                let change = format!(
                    "{} for {shown}{}",
                    write_constant(next, term.ty),
                    user(rule, description, id)
                );
                add(
                    Mutation::ChangeConstant,
                    change,
                    with_kind(TermKind::Constant(next)),
                );
            }
            TermKind::Operation(op, qualifiers) if let Some(twin) = twin(rule, op, term) => {
                let change = format!("{} in {shown}", description.op_name(twin));
                add(
                    Mutation::ChangeSignedness,
                    change,
                    with_kind(TermKind::Operation(twin, qualifiers)),
                );
            }
            _ => {}
        }
    }
    mutants
}

/// The first two operands that differ and have one type, unless their order is known not to matter.
fn swappable(rule: &Rule, term: &Term) -> Option<[usize; 2]> {
    let is_commutative = match term.kind {
        TermKind::Operation(op, _) => op.is_commutative(),
        TermKind::Instruction(_) => false,
        _ => return None,
    };
    let count = term.operands.len();
    let mut pairs = (0..count).flat_map(|b| (0..b).map(move |a| [a, b]));
    pairs.find(|&pair| {
        let [a, b] = pair.map(|it| &rule.terms[term.operands[it]]);
        a.ty == b.ty && a != b && !(is_commutative && pair == [0, 1])
    })
}

fn twin(rule: &Rule, op: Op, term: &Term) -> Option<Op> {
    let twins = TWINS.iter().find(|it| it.contains(&op))?;
    // On floats, the `u` of a comparison means unordered.
    let compares_floats =
        op.class() == OpClass::Compare && rule.terms[term.operands[0]].ty.is_float();
    twins
        .iter()
        .copied()
        .find(|&it| it != op && !compares_floats)
}

/// Describes which operand of which term a constant is, for the report.
fn user(rule: &Rule, description: &Description, constant: TermId) -> String {
    let user = rule
        .terms
        .iter()
        .find(|it| it.1.operands.contains(&constant));
    user.map_or(String::new(), |(id, _)| {
        format!(" in {}", rule.display_term(description, id))
    })
}
