//! The flags of a rule that permit another result, rather than promise something.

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

    /// Says which the left side names, if any.
    pub fn needed(&self) -> Option<String> {
        let needed = self.left & (Flags::RELAXED | Flags::ARCP | unbounded());
        let names: Vec<_> = needed.names().collect();
        (!names.is_empty()).then(|| format!("needs `{}`", names.join("`, `")))
    }

    /// Says which the right side takes for itself, if any.
    pub fn invented(&self) -> Option<String> {
        let name = (self.right & Flags(!self.left.0) & unbounded())
            .names()
            .next()?;
        Some(format!(
            "it adds `{name}`, which the left side does not have"
        ))
    }
}

/// Those with which later rules may do more than the formula of a right side shows.
fn unbounded() -> Flags {
    Flags::CONTRACT | Flags::AFN | Flags::REASSOC
}
