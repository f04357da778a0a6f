//! The commands in the README and under `docs/` print what their pages say. `docs/testing.md` tells
//! how to write such a page.

mod desk;
mod page;
mod snippets;

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::{env, fs, panic};

use rayon::prelude::*;

use self::desk::Desk;
use self::page::{Block, blocks};

#[test]
fn commands_print_what_pages_say() {
    follow_all(pages(), false);
}

#[test]
#[ignore = "needs outside tools; `cargo xtask conformance docs` runs it"]
fn commands_with_tools_print_what_pages_say() {
    let mut pages = pages();
    pages.retain(|it| blocks(&read(it)).iter().any(Block::needs_tools));
    follow_all(pages, true);
}

#[test]
fn rust_blocks_are_compiled() {
    for page in pages() {
        for block in blocks(&read(&page)).iter().filter(|it| it.is("rust")) {
            assert!(
                snippets::is_compiled(block.body),
                "{}:{}: no compiled file has this block; add it to tests/docs/snippets.rs",
                page.display(),
                block.line
            );
        }
    }
}

/// Those whose path contains `$DAGSEL_PAGE`, if it is set.
fn pages() -> Vec<PathBuf> {
    let filter = env::var("DAGSEL_PAGE").unwrap_or_default();
    let entries = [".", "docs"].map(|it| fs::read_dir(it).unwrap());
    let paths = entries.into_iter().flatten().map(|it| it.unwrap().path());
    paths
        .filter(|it| it.extension().is_some_and(|it| it == "md"))
        .filter(|it| it.to_string_lossy().contains(&filter))
        .collect()
}

fn read(page: &Path) -> String {
    fs::read_to_string(page).unwrap()
}

fn follow_all(pages: Vec<PathBuf>, has_tools: bool) {
    assert!(!pages.is_empty(), "there is no such page");
    let fails = |page: &PathBuf| panic::catch_unwind(|| follow(page, has_tools)).is_err();
    let failed: Vec<_> = pages.into_par_iter().filter(fails).collect();
    assert!(failed.is_empty(), "wrong pages: {failed:?}");
}

/// Does what a page says, from top to bottom.
fn follow(path: &Path, has_tools: bool) {
    let (page, desk) = (read(path), LazyCell::new(|| Desk::new(path)));
    let mut outputs = Vec::new();
    for block in blocks(&page) {
        if let Some(file) = block.file() {
            desk.edit(file, &block);
        } else if !block.is("console") {
            let is_transcript = block.programs().any(|it| it == "dagsel");
            assert!(!is_transcript, "line {}: mark it `console`", block.line);
        } else if has_tools || !block.needs_tools() {
            outputs.push((desk.run(&block), block.range));
        }
    }
    let mut updated = page.clone();
    for (body, range) in outputs.into_iter().rev() {
        updated.replace_range(range, &body);
    }
    if updated != page {
        fs::write(path, updated).unwrap();
    }
}

#[test]
fn a_wrong_page_fails() {
    let check = |body: &str| {
        let page = tempfile::NamedTempFile::with_suffix(".md").unwrap();
        fs::write(&page, body.replace("'''", "```")).unwrap();
        panic::catch_unwind(|| follow(page.path(), false)).is_ok()
    };
    assert!(check(
        "'''console\n$ dagsel --version\ndagsel [..]\n\n'''\n"
    ));
    assert!(!check("'''console\n$ llc --version\n'''\n"));
    assert!(!check("'''\n$ dagsel --version\n'''\n"));
    assert!(!check("'''dag file=a\nx\n'''\n'''diff file=a\n-y\n'''\n"));
    if env::var_os("TRYCMD").is_none() {
        assert!(!check("'''console\n$ dagsel --version\nother\n\n'''\n"));
    }
}
