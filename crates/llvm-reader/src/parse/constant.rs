//! Operands: names, literals, aggregates and constant expressions.

use dagsel_runtime::eval::{float_from_f64, float_to_f64};
use dagsel_runtime::ir::Type;

use super::instruction::{Form, is_pure_opcode};
use super::locals::Name;
use super::parser::Parser;
use crate::ast::{Operand, Value};
use crate::lexer::{Kind, Token};
use crate::types::{LIMB_BITS, Shape, TypeId};
use crate::{Error, Result, error};

/// Constants that are followed by one token or one bracket, and that no node can stand for.
const UNSUPPORTED: [&str; 4] = ["blockaddress", "dso_local_equivalent", "no_cfi", "ptrauth"];

/// Whether a constant can start with this word.
pub fn starts_constant(word: &str) -> bool {
    is_number(word)
        || matches!(
            word,
            "zeroinitializer" | "null" | "none" | "undef" | "poison"
        )
        || matches!(word, "true" | "false" | "splat")
        || is_pure_opcode(word)
        || UNSUPPORTED.contains(&word)
}

fn is_number(word: &str) -> bool {
    matches!(
        word.as_bytes(),
        [b'0'..=b'9' | b'-' | b'+', ..] | [b'u' | b's', b'0', b'x', ..]
    )
}

impl<'a> Parser<'a> {
    /// A type and a value of it.
    pub(super) fn typed_operand(&mut self) -> Result<Operand<'a>> {
        let ty = self.ty()?;
        self.operand(ty)
    }

    pub(super) fn operand(&mut self, ty: TypeId) -> Result<Operand<'a>> {
        let start = self.lexer.start();
        let value = match self.lexer.eat_short_number("%") {
            Some(number) => Value::Local(self.locals.intern(Name::Number(number))),
            None => self.other_value(ty)?,
        };
        Ok(Operand {
            ty,
            value,
            span: self.span_from(start),
        })
    }

    /// A value that is not a numbered local.
    fn other_value(&mut self, ty: TypeId) -> Result<Value<'a>> {
        let start = self.lexer.start();
        if let Shape::Scalar(scalar) = *self.unit.types.shape(ty)
            && scalar.is_int()
            && let Some(number) = self.lexer.eat_short_number("")
        {
            let bits = Some(number.into()).filter(|bits| *bits <= scalar.mask());
            return bits.map(Value::Bits).ok_or_else(|| self.misfit(ty, start));
        }
        let token = self.peek();
        match token.kind {
            Kind::Local => {
                let name = self.take_name(&token);
                Ok(Value::Local(self.locals.intern(name)))
            }
            Kind::Global => {
                self.take(&token);
                Ok(Value::Global(self.item_id(&token)))
            }
            Kind::Word if is_number(token.text) => self.number_literal(&token, ty),
            _ if self.depth == 0 => self.outer_constant(ty),
            _ => self.nested(|parser| parser.constant(ty)),
        }
    }

    pub(super) fn constant(&mut self, ty: TypeId) -> Result<Value<'a>> {
        let token = &self.peek();
        let (value, fits) = match (token.kind, token.text) {
            (Kind::Bytes, _) => {
                self.take(token);
                let bytes = self.unescaped(token);
                let shape = Shape::Array(bytes.len() as u64, TypeId::I8);
                (Value::Bytes(bytes), *self.unit.types.shape(ty) == shape)
            }
            (Kind::Punctuation(b'[' | b'{' | b'<'), _) => {
                let elements = self.elements()?;
                let written = elements
                    .iter()
                    .map(|element| Some(element.ty))
                    .chain([None]);
                let (types, mut members) = (&self.unit.types, written.zip(0..));
                let fits = (types.is_aggregate(ty) || types.vector(ty).is_some())
                    && members.all(|(it, index)| it == types.member(ty, index));
                (Value::Elements(elements), fits)
            }
            (Kind::Word, "zeroinitializer" | "null" | "none") => {
                self.take(token);
                (Value::Zero, true)
            }
            (Kind::Word, "undef" | "poison") => {
                self.take(token);
                (Value::Undefined, true)
            }
            (Kind::Word, word @ ("true" | "false")) => {
                self.take(token);
                (Value::Bits((word == "true").into()), ty == TypeId::I1)
            }
            (Kind::Word, "splat") => {
                self.take(token);
                self.expect(b'(')?;
                let lane = self.typed_operand()?;
                self.expect(b')')?;
                let fits = self
                    .unit
                    .types
                    .vector(ty)
                    .is_some_and(|(_, it)| it == lane.ty);
                (Value::Splat(self.arena.alloc(lane)), fits)
            }
            (Kind::Word, word) if is_pure_opcode(word) => {
                let operation = self.operation(Form::Constant)?;
                let fits = operation.ty == ty;
                (Value::Expression(self.arena.alloc(operation)), fits)
            }
            (Kind::Word, word) if UNSUPPORTED.contains(&word) => {
                self.take(token);
                self.skip_group()?;
                (Value::Unsupported, true)
            }
            _ => return Err(self.expected("a value")),
        };
        match self.unit.types.shape(ty) {
            // Such a type is an error where it is used, and the constant cannot be judged.
            Shape::Other(_) | Shape::Named(_) => Ok(Value::Unsupported),
            _ if fits => Ok(value),
            _ => Err(self.misfit(ty, token.start)),
        }
    }

    fn misfit(&self, ty: TypeId, start: usize) -> Error {
        let message = format!(
            "this is not a constant of type `{}`",
            self.unit.types.show(ty)
        );
        error(message, self.span_from(start))
    }

    fn elements(&mut self) -> Result<&'a [Operand<'a>]> {
        let is_angled = self.eat(b'<');
        if self.eat(b'{') {
            let fields = self.list(b'}', Self::typed_operand)?;
            if is_angled {
                self.expect(b'>')?;
            }
            Ok(fields)
        } else if is_angled {
            self.list(b'>', Self::typed_operand)
        } else {
            self.expect(b'[')?;
            self.list(b']', Self::typed_operand)
        }
    }

    fn number_literal(&mut self, token: &Token, ty: TypeId) -> Result<Value<'a>> {
        self.take(token);
        let bits = match self.unit.types.shape(ty) {
            Shape::Limbs { width, .. } => {
                let limbs =
                    limbs(token.text, *width).ok_or_else(|| self.misfit(ty, token.start))?;
                let types = (0..).map_while(|index| self.unit.types.member(ty, index));
                let limb = |(bits, ty): (u64, TypeId)| Operand {
                    ty,
                    value: Value::Bits(bits.into()),
                    span: self.span_of(token),
                };
                let limbs = Vec::from_iter(limbs.into_iter().zip(types).map(limb));
                return Ok(Value::Elements(self.arena.alloc_slice_copy(&limbs)));
            }
            Shape::Scalar(scalar) if scalar.is_float() => float_bits(token.text, *scalar),
            Shape::Scalar(scalar) => integer_bits(token.text, *scalar),
            Shape::Other(_) => return Ok(Value::Unsupported),
            _ => None,
        };
        bits.map(Value::Bits)
            .ok_or_else(|| self.misfit(ty, token.start))
    }
}

/// The bits of a literal that fits `ty` as a signed or as an unsigned number.
fn integer_bits(text: &str, ty: Type) -> Option<u128> {
    if let Some(digits) = text.strip_prefix('-') {
        let magnitude: u128 = digits.parse().ok()?;
        return (magnitude <= ty.mask() / 2 + 1).then(|| magnitude.wrapping_neg() & ty.mask());
    }
    let bits = match text.strip_prefix("u0x") {
        Some(digits) => u128::from_str_radix(digits, 16),
        None => text.parse(),
    };
    bits.ok().filter(|bits| *bits <= ty.mask())
}

/// The limbs of a decimal literal that fits `width` bits as a signed or as an unsigned number.
fn limbs(text: &str, width: u32) -> Option<Vec<u64>> {
    let digits = text.strip_prefix('-');
    let is_negative = digits.is_some();
    // A spare limb holds an overflow until the end of the step.
    let mut limbs = vec![0; width.div_ceil(LIMB_BITS) as usize + 1];
    let free_bits = width - u32::from(is_negative);
    for digit in digits.filter(|it| !it.is_empty()).unwrap_or(text).chars() {
        let mut carry = i128::from(digit.to_digit(10)?) * if is_negative { -1 } else { 1 };
        for limb in &mut limbs {
            carry += i128::from(*limb) * 10;
            (*limb, carry) = (carry as u64, carry >> LIMB_BITS);
        }
        let sign = (limbs[limbs.len() - 1] as i64 >> 63) as u64;
        let (first, rest) = limbs[(free_bits / LIMB_BITS) as usize..].split_first()?;
        let fits = (first ^ sign) >> (free_bits % LIMB_BITS) == 0;
        (fits && rest.iter().all(|it| *it == sign)).then_some(())?;
    }
    Some(limbs)
}

/// The bits of a literal that `ty` holds exactly. LLVM writes a `float` as the equal `double`.
pub fn float_bits(text: &str, ty: Type) -> Option<u128> {
    for (prefix, own) in [("0xH", Type::F16), ("0xR", Type::BF16)] {
        if let Some(digits) = text.strip_prefix(prefix) {
            let bits = u16::from_str_radix(digits, 16).ok();
            return bits.filter(|_| ty == own).map(u128::from);
        }
    }
    let value = match text.strip_prefix("0x") {
        Some(digits) => f64::from_bits(u64::from_str_radix(digits, 16).ok()?),
        None => text.parse().ok()?,
    };
    let double = u128::from(value.to_bits());
    if ty == Type::F64 {
        return Some(double);
    }
    if value.is_nan() {
        // A conversion would lose the sign and the payload.
        let fraction_width = ty.fraction_width();
        let dropped = 52 - fraction_width;
        let exponent = ty.mask() >> 1 >> fraction_width << fraction_width;
        let bits =
            double >> 63 << (ty.width() - 1) | exponent | (double & ((1 << 52) - 1)) >> dropped;
        return (double.trailing_zeros() >= dropped).then_some(bits);
    }
    let bits = float_from_f64(ty, value);
    (float_to_f64(ty, bits) == value).then_some(bits)
}
