//! Removes comments, obeys `#ifdef` and its kin, and splices in included files.
//!
//! In the result every string and code literal is closed and brackets nest at most
//! [`limits::NESTING`] deep.

use std::rc::Rc;

use dagsel_diagnostics::{Diagnostic, FileId, Sources, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Program, is_word_byte};
use crate::{Fallible, Loader, error, limits};

/// Preprocesses a file. Up to `errors` lines with an error are skipped. Any other error stops
/// preprocessing.
pub(crate) fn preprocess(
    sources: &mut Sources,
    root: FileId,
    loader: &mut dyn Loader,
    defines: &[String],
    errors: usize,
) -> (Program, Vec<Diagnostic>) {
    let mut preprocessor = Preprocessor {
        files: FxHashMap::from_iter([(sources.name(root).to_owned(), root)]),
        sources,
        loader,
        macros: defines.iter().cloned().collect(),
        open_files: Vec::new(),
        includes: 0,
        bytes_read: 0,
        nesting: 0,
        program: Program::default(),
        errors: Vec::new(),
        most_errors: errors,
    };
    let last = preprocessor.file(root).err();
    preprocessor.errors.extend(last.map(|error| *error));
    preprocessor.errors.dedup();
    (preprocessor.program, preprocessor.errors)
}

struct Preprocessor<'a> {
    sources: &'a mut Sources,
    loader: &'a mut dyn Loader,
    files: FxHashMap<String, FileId>,
    macros: FxHashSet<String>,
    /// The files being read, each with the number of macros defined when it was entered.
    open_files: Vec<(FileId, usize)>,
    includes: usize,
    bytes_read: usize,
    nesting: usize,
    program: Program,
    errors: Vec<Diagnostic>,
    most_errors: usize,
}

/// An `#ifdef` or `#ifndef` that awaits its `#endif`.
struct Conditional {
    span: Span,
    is_outer_live: bool,
    is_taken: bool,
    has_else: bool,
}

fn is_live(conditionals: &[Conditional]) -> bool {
    (conditionals.last()).is_none_or(|it| it.is_outer_live && it.is_taken)
}

impl Preprocessor<'_> {
    fn file(&mut self, file: FileId) -> Fallible<()> {
        self.open_files.push((file, self.macros.len()));
        if self.loader.is_built_in(self.sources.name(file)) {
            self.program.built_in_files.insert(file);
        }
        // A copy, because an include adds to `sources`.
        let text: Rc<str> = self.sources.text(file).into();
        self.bytes_read += text.len();
        if self.bytes_read > limits::TEXT_BYTES {
            let message = format!("the input is over {} MB", limits::TEXT_BYTES >> 20);
            return Err(error(Span::new(file, 0..0), message));
        }
        let at = text.len() - text.trim_start_matches('\u{feff}').len();
        let mut cursor = Cursor {
            file,
            text: &text,
            at,
        };
        let mut conditionals = Vec::new();
        let mut kept_from = cursor.at;
        let mut is_line_start = true;
        while let Some(&byte) = cursor.rest().first() {
            if byte.is_ascii_whitespace() {
                is_line_start |= matches!(byte, b'\n' | b'\r');
                cursor.at += 1;
                continue;
            }
            let start = cursor.at;
            let was_live = is_live(&conditionals);
            let mut included = None;
            let is_dropped = if cursor.comment()? {
                true
            } else if std::mem::take(&mut is_line_start) && cursor.is_at_directive() {
                self.directive(&mut cursor, &mut conditionals)?;
                true
            } else if was_live {
                let token = self.token(&mut cursor);
                let is_broken = token.is_err();
                included = token.or_else(|error| {
                    cursor.skip_line();
                    self.tolerate(error).map(|()| None)
                })?;
                is_broken || included.is_some()
            } else {
                cursor.skip_line();
                true
            };
            if is_dropped {
                if was_live && !text[kept_from..start].trim_ascii().is_empty() {
                    self.program.append(file, &text, kept_from..start);
                }
                kept_from = cursor.at;
            }
            let depth = self.open_files.len();
            if let Some(name) = included
                && let Err(error) = self.include(name, cursor.since(start))
            {
                self.tolerate(error)?;
                self.open_files.truncate(depth);
            }
        }
        if let Some(open) = conditionals.last() {
            return Err(error(open.span, "this conditional has no `#endif`"));
        }
        self.program.append(file, &text, kept_from..text.len());
        self.open_files.pop();
        Ok(())
    }

    fn tolerate(&mut self, error: Box<Diagnostic>) -> Fallible<()> {
        if self.errors.len() + 1 >= self.most_errors {
            return Err(error);
        }
        self.errors.push(*error);
        Ok(())
    }

    /// Passes one token, or an `include` directive, whose file name it returns.
    fn token<'t>(&mut self, cursor: &mut Cursor<'t>) -> Fallible<Option<&'t str>> {
        let start = cursor.at;
        match cursor.rest() {
            [b'"', ..] => drop(cursor.string()?),
            [b'[', b'{', ..] => match cursor.text[start..].find("}]") {
                Some(length) => cursor.at += length + 2,
                None => return Err(cursor.error(2, "this code literal has no closing `}]`")),
            },
            [b'(' | b'[' | b'{' | b'<', ..] => {
                self.nesting += 1;
                if self.nesting > limits::NESTING {
                    let message = format!("brackets nest more than {} deep", limits::NESTING);
                    return Err(cursor.error(1, &message));
                }
                cursor.at += 1;
            }
            [b')' | b']' | b'}' | b'>', ..] => {
                self.nesting = self.nesting.saturating_sub(1);
                cursor.at += 1;
            }
            [b'$', ..] => {
                cursor.at += 1;
                cursor.word();
            }
            [byte, ..] if is_word_byte(*byte) => {
                if cursor.word() == "include" {
                    let keyword = cursor.since(start);
                    cursor.skip_blanks(|byte| byte.is_ascii_whitespace())?;
                    if !cursor.rest().starts_with(b"\"") {
                        return Err(error(keyword, "`include` needs a file name in quotes"));
                    }
                    return cursor.string().map(Some);
                }
            }
            _ => cursor.at = cursor.text.ceil_char_boundary(start + 1),
        }
        Ok(None)
    }

    fn directive(&mut self, cursor: &mut Cursor, open: &mut Vec<Conditional>) -> Fallible<()> {
        let is_blank = |byte| matches!(byte, b' ' | b'\t');
        let start = cursor.at;
        cursor.at += 1;
        let directive = cursor.word();
        let span = cursor.since(start);
        let unmatched = || {
            error(
                span,
                format!("`#{directive}` without `#ifdef` or `#ifndef`"),
            )
        };
        match directive {
            "endif" => _ = open.pop().ok_or_else(unmatched)?,
            "else" => {
                let conditional = open.last_mut().ok_or_else(unmatched)?;
                if std::mem::replace(&mut conditional.has_else, true) {
                    return Err(error(span, "this conditional already has an `#else`"));
                }
                conditional.is_taken = !conditional.is_taken;
            }
            "define" if !is_live(open) => cursor.skip_line(),
            _ => {
                cursor.skip_while(is_blank);
                let name = cursor.word();
                if !name.starts_with(|first: char| !first.is_ascii_digit()) {
                    return Err(error(span, format!("`#{directive}` needs a macro name")));
                }
                if directive == "define" {
                    self.macros.insert(name.to_owned());
                } else {
                    open.push(Conditional {
                        span: cursor.since(start),
                        is_outer_live: is_live(open),
                        is_taken: self.macros.contains(name) == (directive == "ifdef"),
                        has_else: false,
                    });
                }
            }
        }
        cursor.skip_blanks(is_blank)?;
        match cursor.rest() {
            [] | [b'\n' | b'\r', ..] => Ok(()),
            _ => Err(cursor.error(1, &format!("only a comment may follow `#{directive}`"))),
        }
    }

    fn include(&mut self, name: &str, span: Span) -> Fallible<()> {
        let loaded = self.loader.load(name, Some(self.sources.name(span.file)));
        let (path, text) = loaded
            .map_err(|reason| error(span, format!("cannot read {reason}")))?
            .ok_or_else(|| error(span, format!("cannot find the included file `{name}`")))?;
        let file = *(self.files.entry(path)).or_insert_with_key(|it| self.sources.add(it, text));

        // Entering a file again with no new macro defined would repeat forever, so that is an
        // include cycle.
        let state = (file, self.macros.len());
        if let Some(first) = self.open_files.iter().position(|&open| open == state) {
            let cycle = self.open_files[first..].iter().chain([&state]);
            let names: Vec<_> = cycle.map(|&(file, _)| self.sources.name(file)).collect();
            let cycle = Diagnostic::error(format!("`{name}` includes itself"))
                .label(span, "")
                .note(format!("the cycle is {}", names.join(" -> ")));
            return Err(Box::new(cycle));
        }
        if self.open_files.len() > limits::INCLUDE_DEPTH {
            let message = format!("includes nest more than {} deep", limits::INCLUDE_DEPTH);
            return Err(error(span, message));
        }
        self.includes += 1;
        if self.includes > limits::INCLUDES {
            let message = format!("more than {} files are included", limits::INCLUDES);
            return Err(error(span, message));
        }
        self.file(file)
    }
}

struct Cursor<'t> {
    file: FileId,
    text: &'t str,
    at: usize,
}

impl<'t> Cursor<'t> {
    fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn since(&self, start: usize) -> Span {
        Span::new(self.file, start..self.at)
    }

    fn error(&self, length: usize, message: &str) -> Box<Diagnostic> {
        error(Span::new(self.file, self.at..self.at + length), message)
    }

    fn skip_while(&mut self, test: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().take_while(|&&byte| test(byte)).count();
    }

    fn skip_line(&mut self) {
        self.skip_while(|byte| !matches!(byte, b'\n' | b'\r'));
    }

    /// Skips blanks and comments.
    fn skip_blanks(&mut self, is_blank: impl Fn(u8) -> bool) -> Fallible<()> {
        self.skip_while(&is_blank);
        while self.comment()? {
            self.skip_while(&is_blank);
        }
        Ok(())
    }

    fn word(&mut self) -> &'t str {
        let start = self.at;
        self.skip_while(is_word_byte);
        &self.text[start..self.at]
    }

    /// Any other `#` is the paste operator.
    fn is_at_directive(&self) -> bool {
        let ends_word = |after: &[u8]| {
            after.first().is_none_or(u8::is_ascii_whitespace)
                || after.starts_with(b"//")
                || after.starts_with(b"/*")
        };
        self.rest().starts_with(b"#")
            && ["#ifdef", "#ifndef", "#else", "#endif", "#define"]
                .iter()
                .any(|name| {
                    self.rest()
                        .strip_prefix(name.as_bytes())
                        .is_some_and(ends_word)
                })
    }

    /// Skips a comment, if there is one here.
    fn comment(&mut self) -> Fallible<bool> {
        match self.rest() {
            [b'/', b'/', ..] => self.skip_line(),
            [b'/', b'*', inside @ ..] => {
                let (mut rest, mut depth) = (inside, 1_usize);
                while depth > 0 {
                    (rest, depth) = match rest {
                        [b'/', b'*', rest @ ..] => (rest, depth + 1),
                        [b'*', b'/', rest @ ..] => (rest, depth - 1),
                        [_, rest @ ..] => (rest, depth),
                        [] => return Err(self.error(2, "this comment has no closing `*/`")),
                    };
                }
                self.at = self.text.len() - rest.len();
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Skips a string literal and returns what is between its quotes.
    fn string(&mut self) -> Fallible<&'t str> {
        let start = self.at;
        self.at += 1;
        loop {
            match self.rest() {
                [b'"', ..] => break,
                [b'\\', b'\\' | b'\'' | b'"' | b't' | b'n', ..] => self.at += 2,
                [] | [b'\n' | b'\r', ..] => {
                    return Err(error(self.since(start), "this string has no closing quote"));
                }
                [b'\\', ..] => {
                    let message = r#"unknown escape; a string may hold \\, \', \", \t and \n"#;
                    return Err(self.error(2, message));
                }
                _ => self.at += 1,
            }
        }
        self.at += 1;
        Ok(&self.text[start + 1..self.at - 1])
    }
}
