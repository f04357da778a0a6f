//! POSIX extended regular expressions, respelled for `regex_lite`.
//!
//! A backslash only ever quotes the next character, and inside brackets not even that. What POSIX
//! refuses is refused here too, since it would mean something else there: `a*?`, `(?i)`.

use std::str::Chars;

use regex_lite::{Regex, RegexBuilder};

const MOST_REPETITIONS: u32 = 255;

/// What came last, which decides what may follow.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    GroupStart,
    Bar,
    Repeatable,
    Other,
}

pub(super) fn regex(pattern: &str) -> Result<Regex, String> {
    let (mut rest, mut last) = (pattern.chars(), Last::Bar);
    let mut translated = String::new();
    while let Some(next) = rest.next() {
        let is_before_digit = rest.as_str().starts_with(|it: char| it.is_ascii_digit());
        let (text, kind) = match next {
            '\\' => match rest.next().ok_or("it ends in a backslash")? {
                '1'..='9' => return Err("back-references are not supported".into()),
                other => (quoted(other), Last::Repeatable),
            },
            '{' if !is_before_digit => (quoted(next), Last::Repeatable),
            '*' | '+' | '?' | '{' if last != Last::Repeatable => {
                return Err(format!("`{next}` has nothing to repeat"));
            }
            '|' | ')' if last == Last::Bar || (next, last) == ('|', Last::GroupStart) => {
                return Err("an alternative is empty".into());
            }
            '{' => (bound(&mut rest)?, Last::Other),
            '[' => (bracket(&mut rest)?, Last::Repeatable),
            '(' => (next.into(), Last::GroupStart),
            '|' => (next.into(), Last::Bar),
            '*' | '+' | '?' | '^' => (next.into(), Last::Other),
            _ => (next.into(), Last::Repeatable),
        };
        translated += &text;
        last = kind;
    }
    if last == Last::Bar {
        return Err("an alternative is empty".into());
    }
    let regex = RegexBuilder::new(&translated)
        .dot_matches_new_line(true)
        .build();
    regex.map_err(|error| error.to_string())
}

fn quoted(character: char) -> String {
    regex_lite::escape(&character.to_string())
}

/// The rest of `{least,most}`.
fn bound(rest: &mut Chars) -> Result<String, String> {
    let (counts, after) = rest.as_str().split_once('}').ok_or("a `{` is not closed")?;
    *rest = after.chars();
    let is_count = |it: &str| it.parse().is_ok_and(|it: u32| it <= MOST_REPETITIONS);
    if !counts.split_terminator(',').all(is_count) {
        return Err(format!("a count is from 0 to {MOST_REPETITIONS}"));
    }
    Ok(format!("{{{counts}}}"))
}

/// The rest of `[characters]`.
fn bracket(rest: &mut Chars) -> Result<String, String> {
    let mut class = "[".to_owned();
    if rest.as_str().starts_with('^') {
        class.extend(rest.next());
    }
    let first = class.len();
    loop {
        match rest.next().ok_or("a `[` is not closed")? {
            ']' if class.len() > first => return Ok(class + "]"),
            '[' if rest.as_str().starts_with(['.', '=']) => {
                return Err("collating elements are not supported".into());
            }
            '[' if rest.as_str().starts_with(':') => {
                let (name, after) = rest
                    .as_str()
                    .split_once(":]")
                    .ok_or("a `[:` is not closed")?;
                class += &format!("[{name}:]");
                *rest = after.chars();
            }
            '-' => class.push('-'),
            other => class += &quoted(other),
        }
    }
}
