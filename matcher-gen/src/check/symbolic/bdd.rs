//! Reduced ordered binary decision diagrams (BDDs). Equal functions have the same id.

use rustc_hash::FxHashMap;

/// A Boolean function of the variables.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Bit(u32);

impl Bit {
    pub const ZERO: Bit = Bit(0);
    pub const ONE: Bit = Bit(1);

    pub fn of(is_set: bool) -> Bit {
        Bit(is_set.into())
    }
}

/// One bit of an unknown number. Variables are ordered by group, and within a group the bits of all
/// numbers are interleaved from the lowest. That keeps the diagrams of sums and comparisons small.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variable {
    pub group: u32,
    pub position: u32,
    pub unknown: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Decision {
    variable: Variable,
    /// The successors if the variable is 0, and if it is 1.
    outcomes: [Bit; 2],
}

pub struct Diagrams {
    decisions: Vec<Decision>,
    ids: FxHashMap<Decision, Bit>,
    choices: FxHashMap<[Bit; 3], Bit>,
    /// The remaining budget. Once it is used up, operations return `None`.
    pub steps_left: usize,
}

impl Diagrams {
    pub fn new() -> Diagrams {
        let constant = |bit| Decision {
            variable: Variable {
                group: u32::MAX,
                position: 0,
                unknown: 0,
            },
            outcomes: [bit; 2],
        };
        Diagrams {
            decisions: vec![constant(Bit::ZERO), constant(Bit::ONE)],
            ids: FxHashMap::default(),
            choices: FxHashMap::default(),
            steps_left: 0,
        }
    }

    pub fn variable(&mut self, variable: Variable) -> Bit {
        self.decide(variable, [Bit::ZERO, Bit::ONE])
    }

    fn decide(&mut self, variable: Variable, outcomes: [Bit; 2]) -> Bit {
        if outcomes[0] == outcomes[1] {
            return outcomes[0];
        }
        let entry = self.ids.entry(Decision { variable, outcomes });
        *entry.or_insert_with_key(|decision| {
            self.decisions.push(*decision);
            Bit(self.decisions.len() as u32 - 1)
        })
    }

    pub fn select(&mut self, condition: Bit, then: Bit, otherwise: Bit) -> Option<Bit> {
        let key = [condition, then, otherwise];
        match key {
            [Bit::ONE, kept, _] | [Bit::ZERO, _, kept] | [kept, Bit::ONE, Bit::ZERO] => {
                return Some(kept);
            }
            _ if then == otherwise => return Some(then),
            _ if let Some(&known) = self.choices.get(&key) => return Some(known),
            _ => self.steps_left = self.steps_left.checked_sub(1)?,
        }
        let decisions = key.map(|bit| self.decisions[bit.0 as usize]);
        let first = decisions.iter().map(|it| it.variable).min()?;
        let mut outcomes = [Bit::ZERO; 2];
        for (side, outcome) in outcomes.iter_mut().enumerate() {
            let [a, b, c] = std::array::from_fn(|index| match decisions[index] {
                it if it.variable == first => it.outcomes[side],
                _ => key[index],
            });
            *outcome = self.select(a, b, c)?;
        }
        let chosen = self.decide(first, outcomes);
        self.choices.insert(key, chosen);
        Some(chosen)
    }

    pub fn not(&mut self, bit: Bit) -> Option<Bit> {
        self.select(bit, Bit::ZERO, Bit::ONE)
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Option<Bit> {
        let not_b = self.not(b)?;
        self.select(a, not_b, b)
    }

    /// Narrows a function by making the highest bits zero where it can, so that examples are small.
    pub fn prefer_small(&mut self, mut bit: Bit, mut variables: Vec<Variable>) -> Bit {
        variables.sort();
        for variable in variables.into_iter().rev() {
            let is_set = self.variable(variable);
            let narrowed = self.select(is_set, Bit::ZERO, bit);
            bit = narrowed.filter(|&it| it != Bit::ZERO).unwrap_or(bit);
        }
        bit
    }

    /// A satisfying assignment, as the variables that are set.
    pub fn satisfy(&self, mut bit: Bit) -> Option<Vec<Variable>> {
        let mut set = Vec::new();
        while bit != Bit::ZERO && bit != Bit::ONE {
            let Decision { variable, outcomes } = self.decisions[bit.0 as usize];
            let must_be_set = outcomes[0] == Bit::ZERO;
            set.extend(must_be_set.then_some(variable));
            bit = outcomes[usize::from(must_be_set)];
        }
        (bit == Bit::ONE).then_some(set)
    }
}
