//! The fast-math flags of a rule that permit a different result, as opposed to flags that make an
//! assumption.

use dagsel_model::rules::Rule;
use dagsel_runtime::ir::Flags;

use super::obligation::qualifiers;

pub(super) struct Permissions {
    left: Flags,
    right: Flags,
}

impl Permissions {
    pub fn of(rule: &Rule) -> Permissions {
        let (mut left, mut right) = (Flags::NONE, Flags::NONE);
        for ((_, term), is_left) in rule.terms.iter().zip(rule.left_terms()) {
            *(if is_left { &mut left } else { &mut right }) |= qualifiers(term).flags;
        }
        Permissions { left, right }
    }

    /// A message that lists the permissions that the left side requires, if any.
    pub fn needed(&self) -> Option<String> {
        let needed = self.left & (Flags::RELAXED | Flags::ARCP | unbounded());
        let names: Vec<_> = needed.names().collect();
        (!names.is_empty()).then(|| format!("needs `{}`", names.join("`, `")))
    }

    /// A message that names a permission which the right side has and the left side lacks, if any.
    pub fn invented(&self) -> Option<String> {
        let name = (self.right & Flags(!self.left.0) & unbounded())
            .names()
            .next()?;
        Some(format!(
            "it adds `{name}`, which the left side does not have"
        ))
    }
}

/// The flags that let later rules change a result by more than the formula models.
fn unbounded() -> Flags {
    Flags::CONTRACT | Flags::AFN | Flags::REASSOC
}
