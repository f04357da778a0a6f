//! The functions of matched constants that an immediate may be, and the tests that a guard may have.

use dagsel_runtime::ir::{Op, OpClass, Type};

use crate::lists::distinct;
use crate::tree::Tree;

impl Tree {
    pub fn unary(&self, op: Op) -> Tree {
        Tree::operation(op, self.ty, vec![self.clone()])
    }

    pub fn binary(&self, op: Op, other: &Tree) -> Tree {
        let ty = match op.class() {
            OpClass::Compare => Type::I1,
            _ => self.ty,
        };
        Tree::operation(op, ty, vec![self.clone(), other.clone()])
    }

    /// A literal of the same type.
    pub fn number(&self, number: i64) -> Tree {
        Tree::literal(number as u64, self.ty)
    }

    /// An operation whose second operand is a literal.
    pub fn by(&self, op: Op, number: i64) -> Tree {
        self.binary(op, &self.number(number))
    }

    pub fn convert(&self, op: Op, ty: Type) -> Tree {
        Tree::operation(op, ty, vec![self.clone()])
    }

    /// The ways to give it another type.
    pub fn conversions(&self, ty: Type) -> Vec<Tree> {
        let ops: &[Op] = match ty.width().cmp(&self.ty.width()) {
            _ if ty == self.ty => return vec![self.clone()],
            std::cmp::Ordering::Equal => &[Op::BITCONVERT],
            _ if ty.is_float() || self.ty.is_float() => &[],
            std::cmp::Ordering::Less => &[Op::TRUNC],
            std::cmp::Ordering::Greater => &[Op::SEXT, Op::ZEXT],
        };
        ops.iter().map(|&op| self.convert(op, ty)).collect()
    }

    pub fn width(&self) -> i64 {
        self.ty.width().into()
    }

    pub fn negated(&self) -> Tree {
        self.number(0).binary(Op::SUB, self)
    }

    /// The low bits, as a signed number.
    pub fn low_signed(&self, bits: u32) -> Tree {
        let spare = self.width() - i64::from(bits);
        self.by(Op::SHL, spare).by(Op::SRA, spare)
    }

    pub fn low_unsigned(&self, bits: u32) -> Tree {
        self.by(Op::AND, ((1u64 << bits) - 1) as i64)
    }

    pub fn fits_signed(&self, bits: u32) -> Tree {
        self.by(Op::ADD, 1 << (bits - 1)).fits_unsigned(bits)
    }

    pub fn fits_unsigned(&self, bits: u32) -> Tree {
        self.by(Op::SETULT, 1 << bits)
    }

    pub fn ends_in_zeros(&self, bits: u32) -> Tree {
        self.low_unsigned(bits).by(Op::SETEQ, 0)
    }

    /// A mask of so many low bits.
    pub fn ones_below(&self) -> Tree {
        self.number(1).binary(Op::SHL, self).by(Op::SUB, 1)
    }

    fn is_power_of_two(&self) -> Tree {
        self.unary(Op::CTPOP).by(Op::SETEQ, 1)
    }

    /// Whether arithmetic on it makes sense.
    fn is_number(&self) -> bool {
        self.ty.is_int() && self.ty != Type::I1
    }
}

/// The functions of one constant. `fields` are the widths at which the target splits numbers.
fn of_one(c: &Tree, fields: &[u32]) -> Vec<Tree> {
    if !c.is_number() {
        return vec![c.clone()];
    }
    let (half, top) = (c.by(Op::SRA, 1), c.width() - 1);
    let mut terms = vec![
        c.clone(),
        c.unary(Op::CTPOP),
        c.unary(Op::CTTZ),
        c.unary(Op::CTLZ),
        c.by(Op::AND, top),
        c.by(Op::ADD, 1),
        c.by(Op::ADD, -1),
        c.negated(),
        c.by(Op::XOR, -1),
        c.number(c.width()).binary(Op::SUB, c),
        c.negated().by(Op::AND, top),
        c.number(1).binary(Op::SHL, c),
        c.number(-1).binary(Op::SHL, c),
        c.number(-1).binary(Op::SRL, c),
        c.ones_below(),
        c.binary(Op::SUB, &half),
        half,
    ];
    let within = fields.iter().filter(|it| **it < c.ty.width());
    terms.extend(within.map(|&bits| c.by(Op::SRL, bits.into())));
    terms
}

/// The ordered pairs of numbers of one type, and whether each is the first of its two orders.
fn pairs(constants: &[Tree]) -> impl Iterator<Item = (&Tree, &Tree, bool)> {
    let all = (constants.iter()).flat_map(move |c| constants.iter().map(move |d| (c, d)));
    all.filter(|(c, d)| c != d && c.ty == d.ty && c.is_number())
        .map(|(c, d)| (c, d, c.variable() < d.variable()))
}

/// The terms of type `ty` over some constants, the simplest first.
pub fn immediates(constants: &[Tree], ty: Type, fields: &[u32]) -> Vec<Tree> {
    let mut terms = Vec::new();
    for c in constants {
        terms.extend(of_one(c, fields));
        terms.extend(c.conversions(ty).iter().flat_map(|it| of_one(it, fields)));
    }
    for (c, d, is_first) in pairs(constants) {
        let commutative = [Op::ADD, Op::AND, Op::OR, Op::XOR].into_iter();
        let ops = (commutative.filter(|_| is_first)).chain([Op::SUB, Op::SHL, Op::SRL]);
        terms.extend(ops.map(|op| c.binary(op, d)));
    }
    let mut terms = distinct(terms.iter().flat_map(|it| it.conversions(ty)));
    terms.sort_by_key(|it| it.size);
    terms
}

/// The conditions on some constants, other than that one equals a literal.
pub fn conditions(constants: &[Tree], fields: &[u32]) -> Vec<Tree> {
    let mut tests = Vec::new();
    for c in constants.iter().filter(|it| it.is_number()) {
        tests.extend([
            c.by(Op::SETNE, 0),
            c.by(Op::SETNE, -1),
            c.by(Op::SETULT, c.width()),
            c.by(Op::SETGE, 0),
            c.by(Op::SETLT, 0),
            c.is_power_of_two(),
            c.by(Op::ADD, 1).is_power_of_two(),
            c.negated().is_power_of_two(),
        ]);
        for &bits in fields.iter().filter(|it| **it < c.ty.width()) {
            tests.extend([c.fits_signed(bits), c.ends_in_zeros(bits)]);
        }
    }
    for (c, d, is_first) in pairs(constants) {
        let (sum, others) = (c.binary(Op::ADD, d), d.by(Op::XOR, -1));
        tests.extend([Op::SETULT, Op::SETULE, Op::SETLE].map(|op| c.binary(op, d)));
        tests.extend([Op::SRL, Op::SHL].map(|op| c.binary(op, d).by(Op::SETEQ, 0)));
        tests.push(c.binary(Op::AND, &others).by(Op::SETEQ, 0));
        tests.extend(of_one(d, &[]).iter().map(|it| c.binary(Op::SETEQ, it)));
        if is_first {
            tests.push(sum.by(Op::SETULE, c.width()));
            tests.push(c.binary(Op::AND, d).by(Op::SETEQ, 0));
        }
    }
    tests.sort_by_key(|it| it.size);
    tests
}
