//! Unspecified bits, called *open* bits in this crate: those of `anyext` and `freeze`, a NaN's
//! payload, a zero's sign, whether `fmuladd` fuses, and an approximation's error.
//!
//! The right side must be correct for all values of its open bits. The left side need only agree
//! with it for some value of its own. To keep that quantifier from the solver, the left side is
//! executed several times: first with unknowns for its open bits, and then once for each
//! [`Strategy`].

use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::term::{Accuracy, TermId};
use rustc_hash::FxHashMap;

use crate::formula::{Formula, Node, Role};

/// One operation's open bits.
pub(super) struct Opening<'a> {
    pub op: Op,
    pub operands: &'a [Node],
    pub ty: Type,
    pub role: Role,
    /// Bits that a right side is likely to give, such as those that a `trunc` has just dropped.
    pub natural: Option<Node>,
}

type Key = (Op, Type, Vec<Node>);

/// One way to choose all the open bits of a left side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strategy {
    /// Bit `n` decides the `n`th binary choice.
    pub switches: u64,
    pub wide: Wide,
    /// Whether the left side keeps denormals on a processor that flushes them.
    pub keeps_denormals: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Wide {
    /// The unknowns of the first run, which the right side shares if it has the same operation.
    Same,
    Zeros,
    /// Copies of the operand's sign bit.
    Sign,
    Natural,
    /// These bits, at the bottom.
    Low(Node),
    /// These bits, just above those of the operand.
    High(Node),
    /// Each approximate result is as near to this float as its bounds allow.
    Near(Node),
    /// New unknowns, whose values a search finds. This also applies to the binary choices.
    Free,
}

/// An approximate operation of the right side.
pub(crate) struct Approximation {
    pub exact: Node,
    pub accuracy: Accuracy,
    pub moved: Node,
}

/// The state that all runs of one rule's two sides share.
#[derive(Default)]
pub(crate) struct Freedom {
    /// The open bits of the left side's first run, for each rule term, in order.
    first: FxHashMap<TermId, Vec<Node>>,
    /// The open bits of the first run that the right side has not yet reused for the same
    /// operation.
    unshared: FxHashMap<Key, Node>,
    /// How many binary choices the first run had. `wide` counts its choices of several bits.
    pub switches: u32,
    pub wide: u32,
    /// How many approximation errors the first run had. These count as neither kind of choice.
    pub errors: u32,
    pub approximations: Vec<Approximation>,
    pub flushes_denormals: bool,
    /// Whether the rule has an operation that flushing would affect.
    pub meets_denormals: bool,
}

impl Freedom {
    pub fn new(flushes_denormals: bool) -> Freedom {
        Freedom {
            flushes_denormals,
            ..Freedom::default()
        }
    }

    pub fn has_choices(&self) -> bool {
        self.switches + self.wide + self.errors > 0
            || (self.flushes_denormals && self.meets_denormals)
    }
}

/// Which side is being executed, and so how its open bits are chosen.
pub(crate) enum Chooser<'a> {
    FirstLeft,
    Right,
    /// Terms that the right side or a guard reads are `pinned` to the first run.
    Left {
        strategy: Strategy,
        pinned: &'a [bool],
    },
}

/// The choices of one run.
#[derive(Default)]
pub(super) struct Choices {
    /// The rule term that is being run, and how many choices it has made.
    pub place: (TermId, usize),
    switches: u32,
    /// Equal operations on a left side are one DAG node, so they must get the same bits.
    made: FxHashMap<Key, Node>,
}

impl Choices {
    pub fn choose(
        &mut self,
        f: &Formula,
        freedom: &mut Freedom,
        chooser: &Chooser,
        it: Opening,
    ) -> Node {
        let key = (it.op, it.ty, it.operands.to_vec());
        let (term, position) = self.place;
        self.place.1 += 1;
        let is_switch = it.ty == Type::I1;
        let (strategy, pinned) = match *chooser {
            Chooser::Right => {
                return (freedom.unshared.remove(&key))
                    .unwrap_or_else(|| f.unknown(it.ty, it.role));
            }
            Chooser::FirstLeft => {
                let bits = *freedom.unshared.entry(key).or_insert_with(|| {
                    match it.role {
                        Role::Error => freedom.errors += 1,
                        _ if is_switch => freedom.switches += 1,
                        _ => freedom.wide += 1,
                    }
                    f.unknown(it.ty, it.role)
                });
                freedom.first.entry(term).or_default().push(bits);
                return bits;
            }
            Chooser::Left { strategy, pinned } => (strategy, pinned),
        };
        let first = freedom.first.get(&term).and_then(|it| it.get(position));
        let first = first.copied().filter(|&bits| f.ty(bits) == it.ty);
        let (zeros, operand) = (f.constant(it.ty, 0), f.bits(it.operands[0]));
        let width = f.ty(operand).width();
        *self.made.entry(key).or_insert_with(|| match strategy.wide {
            _ if pinned[term.index()] => first.unwrap_or(zeros),
            Wide::Free if it.role == Role::Error => f.unknown(it.ty, Role::ChosenError),
            _ if it.role == Role::Error => zeros,
            Wide::Free => f.unknown(it.ty, Role::Choice),
            _ if is_switch => {
                self.switches += 1;
                f.truth(strategy.switches.rotate_right(self.switches - 1) & 1 != 0)
            }
            Wide::Same => first.unwrap_or(zeros),
            Wide::Zeros => zeros,
            Wide::Sign => {
                let is_negative = f.with(Op::SETLT, operand, 0);
                f.select(is_negative, f.constant(it.ty, u128::MAX), zeros)
            }
            Wide::Natural => it.natural.map_or(zeros, |bits| f.resize(bits, it.ty)),
            Wide::Low(bits) | Wide::Near(bits) => f.resize(bits, it.ty),
            Wide::High(_) if width >= it.ty.width() => zeros,
            Wide::High(bits) => f.with(Op::SHL, f.resize(bits, it.ty), width.into()),
        })
    }
}
