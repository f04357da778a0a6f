//! The LLVM IR types and values that stress kernels compute with.

use std::fmt;

use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Int(u32),
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub element: Element,
    /// `None` for a scalar, which is not the same type as a vector of one.
    pub lanes: Option<u32>,
}

/// An operand. `Display` gives it with its type.
#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub ty: Type,
    /// A register or a constant.
    pub text: String,
}

impl Element {
    pub fn bits(self) -> u32 {
        match self {
            Self::Int(bits) => bits,
            Self::Float => 32,
        }
    }

    /// The bits of a value, more often than not at an edge of the type.
    pub fn sample(self, rng: &mut Rng) -> u64 {
        let Self::Int(bits) = self else {
            let edges = [0.0, 1.0, 0.5, 2.0, 2_147_483_648.0, f32::INFINITY, f32::NAN];
            let magnitude = match rng.u8(..3) {
                0 => edges[rng.usize(..edges.len())],
                1 => f32::from(rng.u16(..)) / 16.0,
                _ => f32::from_bits(rng.u32(0x3000_0000..0x5000_0000)),
            };
            return (magnitude.to_bits() | rng.u32(..2) << 31).into();
        };
        let power = 1_u64 << rng.u32(..bits);
        let value = match rng.u8(..6) {
            0 => rng.u64(..3),
            1 => rng.u64(..70),
            2 => power - rng.u64(..2),
            3 => 1 << (bits - 1),
            _ => rng.u64(..),
        };
        let value = if rng.u8(..4) == 0 { !value } else { value };
        value & (u64::MAX >> (64 - bits))
    }
}

impl Type {
    pub const I32: Self = Self::scalar(Element::Int(32));

    pub const fn scalar(element: Element) -> Self {
        Self {
            element,
            lanes: None,
        }
    }

    /// `None` for a type that kernels leave out, such as `double` or `ptr`.
    pub fn parse(text: &str) -> Option<Self> {
        if let Some((lanes, element)) = text.trim_matches(['<', '>']).split_once(" x ") {
            let lanes = Some(lanes.parse().ok()?);
            return Some(Self {
                lanes,
                ..Self::parse(element)?
            });
        }
        Some(Self::scalar(match text {
            "float" => Element::Float,
            _ => Element::Int(text.strip_prefix('i')?.parse().ok()?),
        }))
    }

    /// This shape with other elements.
    pub fn of(self, element: Element) -> Self {
        Self { element, ..self }
    }

    pub fn count(self) -> u32 {
        self.lanes.unwrap_or(1)
    }

    pub fn is_float(self) -> bool {
        self.element == Element::Float
    }

    /// The type that holds this one in memory with no bit left unspecified.
    pub fn in_memory(self) -> Self {
        match self.element {
            Element::Int(bits) => self.of(Element::Int(bits.next_power_of_two().max(8))),
            Element::Float => self,
        }
    }

    /// The size in memory, which is also the natural alignment.
    pub fn bytes(self) -> u32 {
        (self.in_memory().element.bits() / 8 * self.count()).next_power_of_two()
    }

    /// The type as the name of an intrinsic spells it.
    pub fn suffix(self) -> String {
        let lanes = self.lanes.map(|lanes| format!("v{lanes}"));
        let class = if self.is_float() { 'f' } else { 'i' };
        format!(
            "{}{class}{}",
            lanes.unwrap_or_default(),
            self.element.bits()
        )
    }

    /// The constant whose lanes have the bits that `lane` gives.
    pub fn constant(self, mut lane: impl FnMut() -> u64) -> Value {
        let mut literal = || match self.element {
            Element::Int(_) => lane().to_string(),
            // LLVM writes a float as the double of the same value.
            Element::Float => format!(
                "0x{:016X}",
                f64::from(f32::from_bits(lane() as u32)).to_bits()
            ),
        };
        let Some(lanes) = self.lanes else {
            return self.value(literal());
        };
        let element = Self::scalar(self.element);
        let lanes: Vec<_> = (0..lanes)
            .map(|_| format!("{element} {}", literal()))
            .collect();
        self.value(format!("<{}>", lanes.join(", ")))
    }

    pub fn splat(self, bits: u64) -> Value {
        self.constant(|| bits)
    }

    pub fn value(self, text: impl Into<String>) -> Value {
        let text = text.into();
        Value { ty: self, text }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.lanes, self.element) {
            (Some(lanes), element) => write!(f, "<{lanes} x {}>", Self::scalar(element)),
            (None, Element::Int(bits)) => write!(f, "i{bits}"),
            (None, Element::Float) => f.write_str("float"),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.text)
    }
}
