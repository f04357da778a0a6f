//! Splits pseudocode into tokens. Line breaks mean nothing, except that they end a comment.

use anyhow::{Context, Result};

use super::float::Format;
use super::value::{Type, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    /// A name, a keyword or a symbol.
    Text(&'a str),
    Number(Value),
    /// As in `32'I`.
    Type(Type),
}

const PAIRS: [&str; 12] = [
    "**", "<<", ">>", "<=", ">=", "==", "!=", "<>", "&&", "||", "+=", "-=",
];

pub fn tokens(text: &str) -> Result<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    for line in text.lines() {
        let mut rest = line.split_once("//").map_or(line, |it| it.0).trim();
        while let Some(first) = rest.chars().next() {
            let is_number = first.is_ascii_digit();
            let is_inside = |it: char| {
                it.is_ascii_alphanumeric() || it == '_' || is_number && "'.".contains(it)
            };
            let length = match rest.find(|it| !is_inside(it)).unwrap_or(rest.len()) {
                0 if PAIRS.iter().any(|it| rest.starts_with(it)) => 2,
                0 => first.len_utf8(),
                length => length,
            };
            let word = &rest[..length];
            tokens.push(match is_number {
                true => numeric(word).with_context(|| format!("`{word}` is no number"))?,
                false => Token::Text(word),
            });
            rest = rest[length..].trim_start();
        }
    }
    Ok(tokens)
}

/// `7`, `0xffU`, `1LL`, `0.5F`, the sized `1'1U` and `16'0.5`, or a type.
fn numeric(word: &str) -> Option<Token<'static>> {
    let (width, word) = match word.split_once('\'') {
        Some((width, word)) => (Some(width.parse().ok()?), word),
        None => (None, word),
    };
    if let Some(ty) = width.and_then(|width| Type::new(word, width)) {
        return Some(Token::Type(ty));
    }
    if word.contains('.') {
        let format = Format::ieee(width.unwrap_or(if word.ends_with('F') { 32 } else { 64 }))?;
        let number = word.trim_end_matches('F').parse().ok()?;
        return Some(Token::Number(Value::rounded(format, number)));
    }
    let digits = word.trim_end_matches(['U', 'L']);
    let bits = match digits.strip_prefix("0x") {
        Some(digits) => u128::from_str_radix(digits, 16).ok()?,
        None => digits.parse().ok()?,
    };
    let width = width.unwrap_or(if word.ends_with("LL") { 64 } else { 32 });
    let ty = Type::new(if word.contains('U') { "U" } else { "I" }, width)?;
    Some(Token::Number(ty.with_bits(bits)))
}
