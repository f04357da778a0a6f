//! Which variables have a value on every way to a place in a kernel.
//!
//! A set for each block would take the product of blocks and variables. So the sets are paths from
//! the root of one tree of writes, and work is done only where two of them differ.

/// The variables on the path from the root to this write.
#[derive(Clone, Copy, PartialEq)]
pub struct Set(usize);

struct Write {
    before: Set,
    variable: usize,
    /// Whether it is on the path of the current set.
    is_current: bool,
}

pub struct Written {
    writes: Vec<Write>,
    current: Set,
    /// For each variable, whether the current set has it.
    has: Vec<bool>,
}

impl Written {
    /// Starts with the empty set.
    pub fn new(variables: usize) -> Written {
        let root = Write {
            before: Set(0),
            variable: usize::MAX,
            is_current: true,
        };
        Written {
            writes: vec![root],
            current: Set(0),
            has: vec![false; variables],
        }
    }

    pub fn has(&self, variable: usize) -> bool {
        self.has[variable]
    }

    pub fn insert(&mut self, variable: usize) {
        if !self.has[variable] {
            self.current = self.extend(self.current, variable);
            self.mark(self.current, true);
        }
    }

    /// What the current set has in common with `other`, or all of it if there is no other.
    pub fn meet(&mut self, other: Option<Set>) -> Set {
        let Some(other) = other else {
            return self.current;
        };
        let (mut common, beyond) = self.fork(other);
        for write in beyond {
            let variable = self.writes[write.0].variable;
            if self.has[variable] {
                common = self.extend(common, variable);
            }
        }
        common
    }

    /// Makes `set` the current one.
    pub fn enter(&mut self, set: Set) {
        let (common, beyond) = self.fork(set);
        while self.current != common {
            self.mark(self.current, false);
            self.current = self.writes[self.current.0].before;
        }
        for write in beyond {
            self.mark(write, true);
        }
        self.current = set;
    }

    /// Where the path of `set` leaves the current one, and its writes from there on.
    fn fork(&self, mut set: Set) -> (Set, Vec<Set>) {
        let mut beyond = Vec::new();
        while !self.writes[set.0].is_current {
            beyond.push(set);
            set = self.writes[set.0].before;
        }
        (set, beyond)
    }

    fn extend(&mut self, before: Set, variable: usize) -> Set {
        self.writes.push(Write {
            before,
            variable,
            is_current: false,
        });
        Set(self.writes.len() - 1)
    }

    fn mark(&mut self, write: Set, is_current: bool) {
        let write = &mut self.writes[write.0];
        (write.is_current, self.has[write.variable]) = (is_current, is_current);
    }
}

#[test]
fn every_sequence_of_steps_agrees_with_sets_of_bits() {
    const STEPS: u32 = 7;
    for code in 0..6u32.pow(STEPS) {
        let (mut written, mut bits) = (Written::new(2), 0u8);
        let empty = (written.meet(None), bits);
        let mut kept = empty;
        for step in (0..STEPS).map(|place| (code / 6u32.pow(place) % 6) as usize) {
            match step {
                0 | 1 => {
                    written.insert(step);
                    bits |= 1 << step;
                }
                2 => kept = (written.meet(None), bits),
                3 => kept = (written.meet(Some(kept.0)), kept.1 & bits),
                _ => {
                    let (set, its_bits) = [empty, kept][step - 4];
                    written.enter(set);
                    bits = its_bits;
                }
            }
            assert_eq!(
                [0, 1].map(|it| written.has(it)),
                [1, 2].map(|it| bits & it != 0)
            );
        }
    }
}
