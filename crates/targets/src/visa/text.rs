//! Appends to a string without the cost of `core::fmt`, which would exceed that of all other work.

use crate::print::decimal;

/// Appends each part to a `&mut String`.
macro_rules! put {
    ($out:expr, $($part:expr),+ $(,)?) => {{
        let out: &mut String = $out;
        $($crate::visa::text::Part::put($part, out);)+
    }};
}
pub(super) use put;

pub trait Part {
    fn put(self, out: &mut String);
}

impl Part for &str {
    #[inline]
    fn put(self, out: &mut String) {
        out.push_str(self);
    }
}

impl Part for u32 {
    #[inline]
    fn put(self, out: &mut String) {
        decimal(out, self);
    }
}

/// Hexadecimal digits, without a prefix.
pub struct Hex(pub u64);

impl Part for Hex {
    fn put(self, out: &mut String) {
        let digits = (0..=(self.0 | 1).ilog2() / 4).rev();
        out.extend(digits.filter_map(|it| char::from_digit((self.0 >> (4 * it)) as u32 & 0xf, 16)));
    }
}

pub fn numbered(prefix: &str, number: u32) -> String {
    let mut name = String::new();
    put!(&mut name, prefix, number);
    name
}
