//! Changes a text by whole words and lines, so that much of it still parses.

use fastrand::Rng;

/// Numbers at the edges of what fields hold.
const EDGES: [&str; 14] = [
    "0",
    "1",
    "3",
    "31",
    "32",
    "64",
    "65",
    "128",
    "256",
    "65536",
    "2147483648",
    "4294967295",
    "9223372036854775807",
    "18446744073709551615",
];

const TYPES: [&str; 14] = [
    "i1", "i3", "i8", "i16", "i32", "i33", "i64", "i65", "i128", "f16", "f32", "f64", "v2i32",
    "v3i1",
];

/// `text` after one or two random edits.
pub fn mutate(text: &str, seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let once = edit(text, random);
    match random.u8(..3) {
        0 => edit(&once, random),
        _ => once,
    }
}

fn edit(text: &str, random: &mut Rng) -> String {
    let by_line = random.u8(..5) == 0;
    let mut pieces = match by_line {
        true => text.split_inclusive('\n').collect(),
        false => words(text),
    };
    let places = (0..pieces.len()).filter(|it| !pieces[*it].trim().is_empty());
    let Some(place) = random.choice(Vec::from_iter(places)) else {
        return text.to_owned();
    };
    let old = pieces[place];
    let others = match kind(old) {
        _ if by_line => pieces.clone(),
        Kind::Number => EDGES.to_vec(),
        Kind::Type => TYPES.to_vec(),
        wanted => pieces
            .iter()
            .copied()
            .filter(|it| kind(it) == wanted)
            .collect(),
    };
    let new = others[random.usize(..others.len())];
    match random.u8(..8) {
        0 => pieces[place] = "",
        1 => pieces.insert(place, new),
        // Changing every use gets past the check that they agree.
        2 | 3 => pieces
            .iter_mut()
            .filter(|it| **it == old)
            .for_each(|it| *it = new),
        _ => pieces[place] = new,
    }
    pieces.concat()
}

#[derive(PartialEq)]
enum Kind {
    Number,
    Type,
    Lowercase,
    Uppercase,
    Marked(char),
    Punctuation,
}

fn kind(word: &str) -> Kind {
    match word.chars().next() {
        _ if TYPES.contains(&word) => Kind::Type,
        Some('0'..='9') => Kind::Number,
        Some('a'..='z') => Kind::Lowercase,
        Some('A'..='Z') => Kind::Uppercase,
        Some(mark @ ('%' | '@' | '$' | '!')) => Kind::Marked(mark),
        _ => Kind::Punctuation,
    }
}

/// Words, and each other character on its own.
fn words(mut text: &str) -> Vec<&str> {
    let is_word = |it: char| it.is_alphanumeric() || "%@$!_.".contains(it);
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let end = text.find(|it| !is_word(it)).unwrap_or(text.len());
        let word;
        (word, text) = text.split_at(end.max(first.len_utf8()));
        words.push(word);
    }
    words
}

/// A libFuzzer target for a reader of text, which mixes these edits with libFuzzer's own.
#[macro_export]
macro_rules! text_target {
    ($check:path) => {
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
            if let Ok(text) = str::from_utf8(bytes) {
                $check(text);
            }
        });

        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
            match str::from_utf8(&data[..size]) {
                Ok(text) if seed % 4 != 0 => {
                    let new = $crate::mutate(text, seed.into());
                    let size = new.len().min(room);
                    data[..size].copy_from_slice(&new.as_bytes()[..size]);
                    size
                }
                _ => libfuzzer_sys::fuzzer_mutate(data, size, room),
            }
        });
    };
}
