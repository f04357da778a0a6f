//! Compiles guards and computed constants for the accumulator machine.

use dagsel_runtime::ir::{Flags, Op, Type};
use dagsel_runtime::table::code::{Operation, POPPED};
use dagsel_runtime::term::{Fact, Term, TermId, TermKind, Terms};
use rustc_hash::FxHashMap;

use super::bytes::{Bytes, width_of};
use super::fold::Input;

/// A subterm with several users is computed once if it has more operations than this. Shorter ones
/// are repeated, which lets `and` and `or` skip them.
const LONGEST_REPEATED: usize = 8;
/// A subterm with more operations than this is always computed ahead of its user, so that compiling
/// a deep term takes linear time.
const LONGEST_NESTED: usize = 256;
/// An exclusive bound on a number that is stored in the operation itself.
const SIZED_LIMIT: u128 = 1 << (8 * (POPPED - 1));

pub const COMPARISONS: [Operation; 7] = [
    Operation::Equal,
    Operation::Unequal,
    Operation::Below,
    Operation::NotBelow,
    Operation::Above,
    Operation::NotAbove,
    Operation::Disjoint,
];

/// What is needed to compile any constant term of one arena.
pub struct Expressions<'a> {
    pub terms: &'a Terms,
    pub folded: &'a [Option<u128>],
    /// For a term that is not computed: a variable, or a part of the left side.
    pub input: &'a dyn Fn(TermId) -> Option<Input>,
    /// Whether a Rust block takes this operand's bits, rather than its node.
    pub is_constant: &'a dyn Fn(TermId) -> bool,
}

#[derive(Clone)]
enum Item {
    Plain(Bytes),
    /// A jump over this number of items.
    Skip(Operation, usize),
}

impl Item {
    fn compares(&self) -> bool {
        matches!(self, Item::Plain(code) if COMPARISONS.contains(&Operation::from_byte(code.0[0])))
    }
}

/// Code that leaves its value in the accumulator, and the stack unchanged.
type Code = Vec<Item>;

fn bare(operation: Operation) -> Bytes {
    Bytes::of(&[operation.head()])
}

fn small(operation: Operation, operand: impl Into<u128>) -> Bytes {
    Bytes::small(operation.head(), operand)
}

/// A comparison skips nothing until it is joined with a skip.
fn sized_head(operation: Operation, size: u8) -> Bytes {
    let head = Bytes::of(&[operation.head() | size]);
    if COMPARISONS.contains(&operation) {
        head.byte(0)
    } else {
        head
    }
}

fn sized(operation: Operation, bits: u128) -> Bytes {
    let size = if bits == 0 { 0 } else { width_of(bits as u64) };
    sized_head(operation, size as u8).fixed(bits as u64, size)
}

fn first_bytes(code: &Code) -> &[u8] {
    match code.first() {
        Some(Item::Plain(bytes)) => &bytes.0,
        _ => &[],
    }
}

fn then(mut code: Code, last: Bytes) -> Code {
    code.push(Item::Plain(last));
    code
}

/// Computes the values in order. The last stays in the accumulator, and the others are pushed.
fn stacked<'a>(values: impl IntoIterator<Item = &'a Code>) -> Code {
    let values: Vec<_> = values.into_iter().map(Vec::as_slice).collect();
    values.join(&Item::Plain(bare(Operation::Push)))
}

fn number(bits: u128) -> Code {
    let step = match bits.trailing_ones() {
        width @ 9.. if width == bits.count_ones() => small(Operation::Ones, width),
        _ if bits < SIZED_LIMIT => sized(Operation::Number, bits),
        _ => bare(Operation::Wide).number(bits as u64).number(bits >> 64),
    };
    vec![Item::Plain(step)]
}

fn with_number(left: Code, operation: Operation, bits: u128) -> Code {
    match bits < SIZED_LIMIT {
        true => then(left, sized(operation, bits)),
        false => with_popped(&left, operation, &number(bits)),
    }
}

/// Appends a test for zero. A final `And` fuses with it into `Disjoint`, unless a skip may jump
/// over the `And`.
fn is_zero(mut code: Code) -> Code {
    let has_skips = code.iter().any(|item| matches!(item, Item::Skip(..)));
    match code.last_mut() {
        Some(Item::Plain(last))
            if !has_skips && Operation::from_byte(last.0[0]) == Operation::And =>
        {
            let size = last.0[0] - Operation::And.head();
            *last = sized_head(Operation::Disjoint, size).append(&last.0[1..]);
            code
        }
        _ => with_number(code, Operation::Equal, 0),
    }
}

fn with_popped(left: &Code, operation: Operation, right: &Code) -> Code {
    then(stacked([left, right]), sized_head(operation, POPPED))
}

impl Expressions<'_> {
    /// `None` if the term reads something that is not known while matching.
    pub fn compile(&self, root: TermId) -> Option<Bytes> {
        let users = self.count_users(root);
        let mut order: Vec<_> = users.keys().copied().collect();
        order.sort_unstable();
        let mut codes = FxHashMap::default();
        let (mut shared, mut shared_count) = (Code::new(), 0u32);
        for id in order {
            let mut code = self.code(id, &codes)?;
            let is_reused = users[&id] > 1 && code.len() > LONGEST_REPEATED;
            // The machine has one poison flag. A `freeze` is computed ahead, so that it clears only
            // its own operand's poison.
            let freezes = matches!(self.terms[id].kind, TermKind::Operation(Op::FREEZE, _));
            if is_reused || freezes || code.len() > LONGEST_NESTED {
                shared.extend(then(code, bare(Operation::Share)));
                code = then(Code::new(), small(Operation::Shared, shared_count));
                shared_count += 1;
            }
            codes.insert(id, code);
        }
        shared.extend(then(codes.remove(&root)?, bare(Operation::Done)));
        Some(assemble(&shared))
    }

    /// Recognizes a guard that only tests that a matched constant has no bits outside a mask.
    /// Returns the constant's slot and the mask.
    pub fn within(&self, guard: TermId) -> Option<(u8, u64)> {
        let (tested, mask) = match self.with_constant(guard)? {
            (Op::SETULT, tested, limit) => (tested, limit.checked_sub(1)?),
            (Op::SETULE, tested, most) => (tested, most),
            (Op::SETEQ, masked, 0) => match self.with_constant(masked)? {
                (Op::AND, tested, others) => {
                    let mask = self.terms[tested].ty.mask() & !others;
                    return Some((self.slot(tested)?, mask as u64));
                }
                _ => return None,
            },
            _ => return None,
        };
        (mask & mask.wrapping_add(1) == 0).then_some((self.slot(tested)?, mask as u64))
    }

    /// The parts of a binary operation without flags, whose second operand is a constant.
    fn with_constant(&self, id: TermId) -> Option<(Op, TermId, u128)> {
        match (self.terms[id].kind, &self.terms[id].operands[..]) {
            (TermKind::Operation(op, it), &[a, b])
                if it.flags == Flags::NONE && self.leaf(id).is_none() =>
            {
                Some((op, a, self.folded[b.index()]?))
            }
            _ => None,
        }
    }

    /// One step for the complement of `known_zeros` or `known_ones`.
    fn unknown_bits(&self, id: TermId) -> Option<Bytes> {
        let (op, known, flipped) = self.with_constant(id)?;
        let (known, ty) = (&self.terms[known], self.terms[id].ty);
        let operation = match known.kind {
            _ if (op, flipped) != (Op::XOR, ty.mask()) || ty.width() > 64 => return None,
            TermKind::Fact(Fact::KnownZeros) => Operation::MaybeOnes,
            TermKind::Fact(Fact::KnownOnes) => Operation::MaybeZeros,
            _ => return None,
        };
        Some(small(operation, self.slot(known.operands[0])?))
    }

    /// The operands whose code is part of a term's.
    fn children(&self, id: TermId) -> impl Iterator<Item = TermId> {
        let term = &self.terms[id];
        let is_leaf = self.leaf(id).is_some();
        term.operands
            .iter()
            .copied()
            .filter(move |operand| match term.kind {
                TermKind::Operation(..) => !is_leaf,
                TermKind::Rust(_) => (self.is_constant)(*operand),
                _ => false,
            })
    }

    fn count_users(&self, root: TermId) -> FxHashMap<TermId, u32> {
        let mut users = FxHashMap::default();
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            let count = users.entry(id).or_insert(0);
            *count += 1;
            if *count == 1 {
                pending.extend(self.children(id));
            }
        }
        users
    }

    fn slot(&self, id: TermId) -> Option<u8> {
        match (self.input)(id)? {
            Input::Slot(slot) => Some(slot),
            _ => None,
        }
    }

    fn leaf(&self, id: TermId) -> Option<Input> {
        self.folded[id.index()]
            .map(Input::Number)
            .or((self.input)(id))
    }

    fn code(&self, id: TermId, codes: &FxHashMap<TermId, Code>) -> Option<Code> {
        let term = &self.terms[id];
        let only = |step| then(Code::new(), step);
        let masked = |code| with_number(code, Operation::And, term.ty.mask());
        Some(match (self.leaf(id), term.kind) {
            (Some(Input::Number(bits)), _) => number(bits),
            (Some(Input::Slot(slot)), _) => only(small(Operation::Slot, slot)),
            (Some(Input::Field(index, mask)), _) => {
                let field = only(small(Operation::Field, index as u64));
                if mask <= term.ty.mask() {
                    field
                } else {
                    masked(field)
                }
            }
            (None, TermKind::Fact(fact)) => {
                let number = Fact::NAMED.iter().position(|(known, _)| *known == fact)?;
                only(small(Operation::Fact, self.slot(term.operands[0])?).index(number))
            }
            (None, TermKind::Rust(hook)) => {
                let mut code = Code::new();
                for operand in &term.operands {
                    let argument = match (self.is_constant)(*operand) {
                        true => codes[operand].clone(),
                        false => only(small(Operation::Node, self.slot(*operand)?)),
                    };
                    code.extend(then(argument, bare(Operation::Push)));
                }
                let count = term.operands.len().try_into().ok()?;
                masked(then(code, bare(Operation::Rust).number(hook.0).byte(count)))
            }
            (None, TermKind::Operation(op, qualifiers)) if op.is_scalar_function() => {
                if let Some(step) = self.unknown_bits(id) {
                    return Some(only(step));
                }
                let operands: Vec<_> = term.operands.iter().map(|it| &codes[it]).collect();
                self.operation(op, qualifiers.flags, term, &operands)
            }
            _ => return None,
        })
    }

    fn operation(&self, op: Op, flags: Flags, term: &Term, operands: &[&Code]) -> Code {
        let operand_ty = self.terms[term.operands[0]].ty;
        let skipping = |kind, code: &Code| [&[Item::Skip(kind, code.len())], &code[..]].concat();
        let rest = match (op, operands) {
            _ if keeps_bits(op, flags) => Code::new(),
            (Op::FREEZE, _) => then(Code::new(), bare(Operation::Freeze)),
            (Op::AND, [_, b]) if term.ty == Type::I1 => skipping(Operation::SkipIfFalse, b),
            (Op::OR, [_, b]) if term.ty == Type::I1 => skipping(Operation::SkipIfTrue, b),
            (Op::SELECT, [_, yes, no]) => {
                let test = Item::Skip(Operation::SkipIfFalse, yes.len() + 1);
                [&[test], &yes[..], &skipping(Operation::Skip, no)].concat()
            }
            _ => {
                let on_bits = self.on_bits(op, term, operands);
                return on_bits.filter(|_| flags == Flags::NONE).unwrap_or_else(|| {
                    let step = apply(op, flags, term.ty, operand_ty);
                    then(stacked(operands.iter().copied()), step)
                });
            }
        };
        [operands[0].clone(), rest].concat()
    }

    /// An operation without flags, if the machine can do it without knowing its type.
    fn on_bits(&self, op: Op, term: &Term, operands: &[&Code]) -> Option<Code> {
        let (first, mask) = (operands[0].clone(), term.ty.mask());
        let is_narrow = term.ty.width() <= 64;
        let shift = |operation| {
            let step = bare(operation).byte(term.ty.width() as u8);
            Some(then(stacked(operands.iter().copied()), step))
        };
        match op {
            Op::SHL if is_narrow => return shift(Operation::ShiftLeft),
            Op::SRL if is_narrow => return shift(Operation::ShiftRight),
            Op::FNEG => return Some(with_number(first, Operation::Xor, mask ^ mask >> 1)),
            Op::FABS => return Some(with_number(first, Operation::And, mask >> 1)),
            _ => {}
        }
        let (direct, mirrored) =
            untyped(op).filter(|_| self.terms[term.operands[0]].ty.is_int())?;
        let code = match (
            [0, 1].map(|index| self.leaf(term.operands[index])),
            mirrored,
        ) {
            ([_, Some(Input::Number(0))], _) if op == Op::SETEQ => is_zero(first),
            ([_, Some(Input::Number(bits))], _) => with_number(first, direct, bits),
            ([Some(Input::Number(bits)), _], Some(mirrored)) => {
                with_number(operands[1].clone(), mirrored, bits)
            }
            // A canonical order gives a symmetric guard the same bytes both ways, so that it is not
            // tried twice.
            (_, Some(mirrored)) if first_bytes(operands[1]) < first_bytes(operands[0]) => {
                with_popped(operands[1], mirrored, operands[0])
            }
            _ => with_popped(operands[0], direct, operands[1]),
        };
        Some(match op {
            Op::ADD | Op::SUB => with_number(code, Operation::And, mask),
            _ => code,
        })
    }
}

/// The operation that does `op` on any integers, and the one that does it with its sides swapped.
fn untyped(op: Op) -> Option<(Operation, Option<Operation>)> {
    let [direct, mirrored] = match op {
        Op::SUB => return Some((Operation::Subtract, None)),
        Op::ADD => [Operation::Add; 2],
        Op::AND => [Operation::And; 2],
        Op::OR => [Operation::Or; 2],
        Op::XOR => [Operation::Xor; 2],
        Op::SETEQ => [Operation::Equal; 2],
        Op::SETNE => [Operation::Unequal; 2],
        Op::SETULT => [Operation::Below, Operation::Above],
        Op::SETUGT => [Operation::Above, Operation::Below],
        Op::SETULE => [Operation::NotAbove, Operation::NotBelow],
        Op::SETUGE => [Operation::NotBelow, Operation::NotAbove],
        _ => return None,
    };
    Some((direct, Some(mirrored)))
}

fn apply(op: Op, flags: Flags, ty: Type, operand_ty: Type) -> Bytes {
    let head = match flags == Flags::NONE && operand_ty == ty {
        true => bare(Operation::Apply),
        false => (bare(Operation::Convert).number(flags.0)).number(operand_ty.code()),
    };
    head.number(op.0).number(ty.code())
}

/// Encodes the code backwards, so that each jump distance is known. Skips are threaded through
/// later skips whose outcome they decide. A skip fuses with the comparison before it, unless it is
/// a jump target.
fn assemble(code: &Code) -> Bytes {
    let mut is_landed_on = vec![false; code.len()];
    for (index, item) in code.iter().enumerate() {
        if let Item::Skip(Operation::Skip, count) = item {
            is_landed_on[index + 1 + count] = true;
        }
    }
    let mut reversed = Vec::new();
    // For each item, the number of bytes from its start to the end, and its jump target if it is a
    // skip.
    let mut remaining = vec![0; code.len() + 1];
    let mut targets = vec![0; code.len()];
    let mut link = None;
    for (index, item) in code.iter().enumerate().rev() {
        let bytes = match *item {
            Item::Plain(ref bytes) => match link.take() {
                Some(link) => Bytes::of(&[bytes.0[0], link]).append(&bytes.0[2..]),
                None => bytes.clone(),
            },
            Item::Skip(kind, count) => {
                let target = index + 1 + count;
                targets[index] = match code[target] {
                    Item::Skip(next, _) if next == kind || next == Operation::Skip => {
                        targets[target]
                    }
                    Item::Skip(..) if kind != Operation::Skip => target + 1,
                    _ => target,
                };
                let distance = reversed.len() - remaining[targets[index]];
                let joins =
                    kind != Operation::Skip && !is_landed_on[index] && code[index - 1].compares();
                let both = 2 * distance + usize::from(kind == Operation::SkipIfTrue);
                link = u8::try_from(both).ok().filter(|_| joins);
                link.map_or_else(|| bare(kind).index(distance), |_| Bytes::default())
            }
        };
        reversed.extend(bytes.0.iter().rev());
        remaining[index] = reversed.len();
    }
    reversed.reverse();
    Bytes::of(&reversed)
}

/// Whether an operation gives the bits of its operand, which are kept zero-extended.
pub fn keeps_bits(op: Op, flags: Flags) -> bool {
    matches!(op, Op::ZEXT | Op::ANYEXT | Op::BITCONVERT) && flags == Flags::NONE
}
