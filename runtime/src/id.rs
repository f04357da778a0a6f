//! Dense ids, and those of the entries of a target's description.

use serde::{Deserialize, Serialize};

/// Declares a `u32` newtype that indexes one kind of thing.
#[doc(hidden)]
#[macro_export]
macro_rules! dense_id {
    ($(#[$attribute:meta])* $name:ident) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            /// The id of the item at `index`.
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// The item's position in its list.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

macro_rules! description_ids {
    ($($id:ident indexes $list:ident;)*) => {$(
        dense_id! {
            #[doc = concat!(
                "An index into [`Description::", stringify!($list), "`]",
                "(crate::description::Description::", stringify!($list), ")."
            )]
            #[derive(Serialize, Deserialize)]
            $id
        }
    )*};
}

dense_id! {
    /// An index into [`Machine::banks`](crate::description::Machine::banks).
    #[derive(Serialize, Deserialize)]
    BankId
}

description_ids! {
    ProcessorId indexes processors;
    ClassId indexes classes;
    RegisterId indexes registers;
    FormId indexes forms;
    InstructionId indexes instructions;
    RuleId indexes rules;
}
