//! What the matched graph adds to an operation of a rule.

use dagsel_runtime::ir::{Consistency, Flags};
use dagsel_runtime::term::Accuracy;

use super::effects::Place;
use super::lanes::Lanes;
use crate::formula::{FALSE, Node, TRUE};

/// The reason why something has no formula.
pub(crate) type Modelled<T> = Result<T, String>;

/// The flags of one operation. Those that a right side copies from the root may be unknown.
#[derive(Clone, Debug, Default)]
pub(crate) struct FlagSet {
    pub certain: Flags,
    pub possible: Vec<(Flags, Node)>,
    /// Stands in for the error that they permit.
    pub accuracy: Option<Accuracy>,
}

impl FlagSet {
    pub fn of(certain: Flags) -> FlagSet {
        FlagSet {
            certain,
            ..FlagSet::default()
        }
    }

    pub(super) fn has(&self, flag: Flags) -> Node {
        let possible = self.possible.iter().find(|it| it.0 == flag);
        if self.certain.contains(flag) {
            TRUE
        } else {
            possible.map_or(FALSE, |it| it.1)
        }
    }
}

/// What the matched graph adds to one operation of a rule.
#[derive(Clone, Debug, Default)]
pub(crate) struct MatchContext {
    pub flags: FlagSet,
    pub place: Option<Place>,
    /// For a sum that may be contracted: which operand is a product, and its factors.
    pub product: Option<(usize, [Lanes; 2])>,
    /// What a fence or a barrier orders.
    pub consistency: Consistency,
    /// The accesses in its semantics stand for volatile or atomic ones.
    pub is_observable: bool,
}
