//! Interval bounds on the constants and facts of all the inputs that a rule matches.

use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::term::{TermId, TermKind};
use smallvec::{SmallVec, smallvec};

use super::subjects::Subject;
use crate::check::symbolic::Entry;
use crate::rules::Rule;

/// A region with more cells than this is widened.
const CELLS: usize = 8;
/// The most logical operations of a guard that are analysed.
const CONNECTIVES: usize = 64;

#[derive(Clone, Copy)]
struct Bound {
    subject: Subject,
    /// The term that is bounded, in the rule that the bound comes from.
    term: TermId,
    least: u64,
    most: u64,
    zeros: u64,
    ones: u64,
}

/// A conjunction of bounds, each on a different subject.
type Cell = SmallVec<[Bound; 1]>;

/// A union of cells. It over-approximates the inputs that the rule matches.
#[derive(Clone)]
pub struct Region(SmallVec<[Cell; 1]>);

impl Bound {
    fn within(self, least: u64, most: u64) -> Bound {
        let common = u64::MAX.unbounded_shl(64 - (least ^ most).leading_zeros());
        Bound {
            least,
            most,
            zeros: !least & common,
            ones: least & common,
            ..self
        }
    }

    fn and(self, other: Bound) -> Option<Bound> {
        let both = Bound {
            least: self.least.max(other.least),
            most: self.most.min(other.most),
            zeros: self.zeros | other.zeros,
            ones: self.ones | other.ones,
            ..self
        };
        (both.least <= both.most && both.zeros & both.ones == 0).then_some(both)
    }

    fn or(self, other: Bound) -> Bound {
        Bound {
            least: self.least.min(other.least),
            most: self.most.max(other.most),
            zeros: self.zeros & other.zeros,
            ones: self.ones & other.ones,
            ..self
        }
    }
}

impl Region {
    pub fn of(entry: &Entry, subjects: &[Option<Subject>]) -> Region {
        let rule = entry.rule;
        let mut reader = Reader {
            rule,
            subjects,
            connectives_left: CONNECTIVES,
        };
        let mut region = Region::everything();
        for (id, _) in rule.terms.iter().filter(|it| entry.is_left(it.0)) {
            if let Some(equal) = reader.literal(id).and_then(|it| reader.range(id, it, it)) {
                region = region.and(equal);
            }
        }
        (rule.guards.iter()).fold(region, |all, &guard| all.and(reader.guard(guard, true)))
    }

    pub fn hull(regions: &[Region]) -> Region {
        let cells = regions.iter().flat_map(|it| &it.0).cloned();
        let join = |mut hull: Cell, cell: Cell| {
            hull.retain(|own| {
                let other = cell.iter().find(|it| it.subject == own.subject);
                other.map(|&other| *own = own.or(other)).is_some()
            });
            hull
        };
        Region(cells.reduce(join).into_iter().collect())
    }

    pub fn meets(&self, other: &Region) -> bool {
        let agree = |a: &Bound, b: &Bound| a.subject != b.subject || a.and(*b).is_some();
        let meet = |a: &Cell, b: &Cell| a.iter().all(|a| b.iter().all(|b| agree(a, b)));
        self.0.iter().any(|a| other.0.iter().any(|b| meet(a, b)))
    }

    /// The faces of the region: each part in which one term has its least or greatest value, with
    /// the term and the value.
    pub fn edges(&self) -> impl Iterator<Item = (Region, TermId, u64)> {
        let bounds = self.0.iter().flatten();
        let edges = bounds.flat_map(|it| [it.most, it.least].map(|edge| it.within(edge, edge)));
        edges.map(|it| (self.clone().and(Region::from([it])), it.term, it.least))
    }

    fn everything() -> Region {
        Region(smallvec![Cell::new()])
    }

    fn from(choices: impl IntoIterator<Item = Bound>) -> Region {
        Region(choices.into_iter().map(|it| smallvec![it]).collect())
    }

    fn and(self, other: Region) -> Region {
        let narrow = |mut cell: Cell, &bound: &Bound| {
            match cell.iter_mut().find(|it| it.subject == bound.subject) {
                Some(own) => *own = own.and(bound)?,
                None => cell.push(bound),
            }
            Some(cell)
        };
        let pairs = (self.0.iter()).flat_map(|a| other.0.iter().map(move |b| (a, b)));
        let cells = pairs.filter_map(|(a, b)| b.iter().try_fold(a.clone(), narrow));
        Region(cells.collect()).widened()
    }

    fn or(mut self, other: Region) -> Region {
        self.0.extend(other.0);
        self.widened()
    }

    fn widened(self) -> Region {
        match self.0.len() > CELLS {
            true => Region::hull(&[self]),
            false => self,
        }
    }
}

/// Reads comparisons with literals out of a rule's guards.
struct Reader<'a> {
    rule: &'a Rule,
    subjects: &'a [Option<Subject>],
    connectives_left: usize,
}

impl Reader<'_> {
    /// The region in which a guard has the value `holds`.
    fn guard(&mut self, id: TermId, holds: bool) -> Region {
        let term = &self.rule.terms[id];
        let (TermKind::Operation(op, _), &[a, b]) = (term.kind, &term.operands[..]) else {
            return Region::everything();
        };
        if !matches!(op, Op::AND | Op::OR | Op::XOR) {
            return (self.comparison(op, a, b, holds)).unwrap_or_else(Region::everything);
        }
        self.connectives_left = self.connectives_left.saturating_sub(1);
        match (op, self.literal(b)) {
            _ if self.connectives_left == 0 => Region::everything(),
            (Op::XOR, Some(bit)) => self.guard(a, holds ^ (bit == 1)),
            (Op::XOR, None) => Region::everything(),
            _ if (op == Op::AND) == holds => self.guard(a, holds).and(self.guard(b, holds)),
            _ => self.guard(a, holds).or(self.guard(b, holds)),
        }
    }

    fn comparison(&self, op: Op, a: TermId, b: TermId, holds: bool) -> Option<Region> {
        // The comparison's result if the first operand is less, equal and greater.
        let mut outcomes = match op {
            Op::SETEQ => [false, true, false],
            Op::SETNE => [true, false, true],
            Op::SETLT | Op::SETULT => [true, false, false],
            Op::SETLE | Op::SETULE => [true, true, false],
            Op::SETGT | Op::SETUGT => [false, false, true],
            Op::SETGE | Op::SETUGE => [false, true, true],
            _ => return None,
        };
        let (subject, limit) = match self.literal(b) {
            Some(limit) => (a, limit),
            None => {
                outcomes.reverse();
                (b, self.literal(a)?)
            }
        };
        let all = mask(self.rule.terms[subject].ty)?;
        let is_signed = matches!(op, Op::SETLT | Op::SETLE | Op::SETGT | Op::SETGE);
        let least = if is_signed { all / 2 + 1 } else { 0 };
        let most = least.wrapping_sub(1) & all;
        let (before, after) = (limit.wrapping_sub(1), limit.wrapping_add(1));
        match outcomes.map(|it| it == holds) {
            [false, true, false] => self.range(subject, limit, limit),
            [true, false, true] => self.range(subject, after, before),
            [true, is_equal, _] => {
                self.range(subject, least, if is_equal { limit } else { before })
            }
            [_, is_equal, _] => self.range(subject, if is_equal { limit } else { after }, most),
        }
    }

    /// The region in which a term lies in a range, which may wrap around.
    fn range(&self, id: TermId, first: u64, last: u64) -> Option<Region> {
        let term = &self.rule.terms[id];
        let all = mask(term.ty)?;
        let (first, last) = (first & all, last & all);
        if let (TermKind::Operation(op, _), &[inner, by]) = (term.kind, &term.operands[..])
            && let Some(by) = self.literal(by)
        {
            match op {
                Op::ADD => return self.range(inner, first.wrapping_sub(by), last.wrapping_sub(by)),
                Op::SUB => return self.range(inner, first.wrapping_add(by), last.wrapping_add(by)),
                Op::AND if first == last => {
                    let zeros = by & !first;
                    return Some(Region::from([Bound {
                        zeros,
                        ones: first,
                        ..self.bound(inner, first, all & !zeros)?
                    }]));
                }
                _ => {}
            }
        }
        Some(match first <= last {
            true => Region::from([self.bound(id, first, last)?]),
            false => Region::from([self.bound(id, first, all)?, self.bound(id, 0, last)?]),
        })
    }

    fn bound(&self, term: TermId, least: u64, most: u64) -> Option<Bound> {
        let free = Bound {
            subject: self.subjects[term.index()]?,
            term,
            least: 0,
            most: u64::MAX,
            zeros: 0,
            ones: 0,
        };
        Some(free.within(least, most))
    }

    fn literal(&self, id: TermId) -> Option<u64> {
        match self.rule.terms[id].kind {
            TermKind::Constant(bits) => bits.try_into().ok(),
            _ => None,
        }
    }
}

/// The bits of a type that bounds can describe.
fn mask(ty: Type) -> Option<u64> {
    (ty.mask().try_into().ok()).filter(|_| ty.is_scalar_int())
}
