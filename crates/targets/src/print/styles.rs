//! Writes numbers and text in the styles of the template language.

use std::fmt::Write;

use dagsel_runtime::ir::Type;
use dagsel_runtime::template::arithmetic;
use dagsel_runtime::text::write_constant;

/// A constant of an instruction. It is signed, unless it is an `i1`.
#[inline]
pub fn constant(out: &mut String, bits: u128, ty: Type, style: &str) {
    match style {
        "float" if ty.is_float() => *out += &write_constant(bits, ty),
        "float" => *out += &write_constant(bits, Type::float(ty.width()).unwrap_or(ty)),
        "padded" => {
            _ = write!(
                out,
                "{:01$X}",
                bits & ty.mask(),
                ty.width().div_ceil(4) as usize
            )
        }
        "" if ty != Type::I1 => *out += itoa::Buffer::new().format(ty.signed(bits) as i64),
        _ if ty == Type::I1 || style.contains("unsigned") || style.contains("hex") => {
            number(out, (bits & ty.mask()) as i128, style)
        }
        _ => number(out, ty.signed(bits), style),
    }
}

/// For a short number, this is faster than a copy out of a buffer.
#[inline]
pub fn decimal(out: &mut String, number: u32) {
    if number >= 1000 {
        return *out += itoa::Buffer::new().format(number);
    }
    for power in [100, 10, 1] {
        if number >= power || power == 1 {
            out.push(char::from(b'0' + (number / power % 10) as u8));
        }
    }
}

pub fn number(out: &mut String, mut number: i128, style: &str) {
    if let ("", Ok(number)) = (style, u32::try_from(number)) {
        return decimal(out, number);
    }
    let mut is_hex = false;
    for word in style.split_whitespace() {
        is_hex |= word == "hex";
        number = match word {
            "log2" => number.checked_ilog2().map_or(0, i128::from),
            _ => arithmetic(word, number).unwrap_or(number),
        };
    }
    match is_hex {
        true => _ = write!(out, "{number:x}"),
        false if let Ok(number) = u32::try_from(number) => decimal(out, number),
        false => *out += itoa::Buffer::new().format(number),
    }
}

pub fn text(out: &mut String, text: &str, style: &str) {
    let push_digit =
        |byte: u8, digit: &u8| Some(byte << 4 | char::from(*digit).to_digit(16)? as u8);
    let bytes = || (text.as_bytes().chunks(2)).filter_map(|it| it.iter().try_fold(0, push_digit));
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '$');
    match style {
        "" => *out += text,
        "lower" => *out += &text.to_lowercase(),
        "upper" => *out += &text.to_uppercase(),
        "llvm" => quoted(out, |out| {
            escaped(out, text.bytes(), |byte| format!("\\{byte:02X}"))
        }),
        "escaped" => escaped(out, bytes(), |byte| format!("\\{byte:02X}")),
        "decimal" => {
            for (index, byte) in bytes().enumerate() {
                *out += if index > 0 { ", " } else { "" };
                decimal(out, byte.into());
            }
        }
        "asm" if text.chars().all(is_plain) && text.starts_with(|c: char| !c.is_ascii_digit()) => {
            *out += text
        }
        "asm" => quoted(out, |out| {
            escaped(out, text.bytes(), |byte| format!("\\{byte:03o}"))
        }),
        "identifier" => {
            for (index, c) in text.chars().enumerate() {
                let is_kept = match index {
                    0 => c.is_ascii_alphabetic() || "_$".contains(c) && text.len() > 1,
                    _ => c != '.' && is_plain(c),
                };
                match is_kept {
                    true => out.push(c),
                    false => _ = write!(out, "${:x}$", u32::from(c)),
                }
            }
        }
        // YAML allows no raw control characters, and takes two others for line breaks.
        "yaml" => quoted(out, |out| {
            for c in text.chars() {
                match c {
                    '"' | '\\' => out.extend(['\\', c]),
                    ' '..='~' => out.push(c),
                    _ => _ = write!(out, "\\U{:08X}", u32::from(c)),
                }
            }
        }),
        _ => match text.parse() {
            Ok(parsed) => number(out, parsed, style),
            Err(_) => *out += text,
        },
    }
}

fn quoted(out: &mut String, inside: impl FnOnce(&mut String)) {
    out.push('"');
    inside(out);
    out.push('"');
}

fn escaped(out: &mut String, bytes: impl Iterator<Item = u8>, escape: impl Fn(u8) -> String) {
    for byte in bytes {
        match byte {
            b' '..=b'~' if !b"\"\\".contains(&byte) => out.push(byte.into()),
            _ => *out += &escape(byte),
        }
    }
}
