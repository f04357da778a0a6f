//! The fenced blocks of a Markdown page.

use std::ops::Range;

const FENCE: &str = "```";

pub struct Block<'a> {
    /// The words after the opening fence: a language, and then attributes.
    words: Vec<&'a str>,
    /// The line of that fence, from 1.
    pub line: usize,
    pub body: &'a str,
    /// Where the body is in the page.
    pub range: Range<usize>,
}

impl<'a> Block<'a> {
    pub fn is(&self, language: &str) -> bool {
        self.words.first() == Some(&language)
    }

    /// Whether its commands need more than Rust installs.
    pub fn needs_tools(&self) -> bool {
        self.words.contains(&"tools")
    }

    /// The file that it adds to, or edits.
    pub fn file(&self) -> Option<&'a str> {
        self.words.iter().find_map(|it| it.strip_prefix("file="))
    }

    /// The first word of each `$ ` line.
    pub fn programs(&self) -> impl Iterator<Item = &'a str> {
        let commands = self.body.lines().filter_map(|it| it.strip_prefix("$ "));
        commands.filter_map(|it| it.split_whitespace().next())
    }
}

pub fn blocks(page: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut open, mut end) = (Vec::new(), None, 0);
    for (number, line) in (1..).zip(page.split_inclusive('\n')) {
        end += line.len();
        let Some(info) = line.strip_prefix(FENCE) else {
            continue;
        };
        match open.take() {
            None => open = Some((number, info, end)),
            Some((first_line, info, start)) => {
                let range = start..end - line.len();
                blocks.push(Block {
                    words: info.split_whitespace().collect(),
                    line: first_line,
                    body: &page[range.clone()],
                    range,
                });
            }
        }
    }
    assert!(open.is_none(), "a block has no end");
    blocks
}
