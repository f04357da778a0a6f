//! The folder in which a reader follows one page.

use std::path::{Path, PathBuf};
use std::{env, fs};

use tempfile::TempDir;

use crate::page::Block;

/// The folders of the checkout that commands may read.
const COPIED: [&str; 3] = ["examples", "patterns", "tests"];

pub struct Desk {
    root: TempDir,
    /// Holds one block at a time. trycmd runs `NAME.trycmd` in the folder `NAME.in`.
    script: PathBuf,
    folder: PathBuf,
}

impl Desk {
    pub fn new(page: &Path) -> Desk {
        let root = TempDir::new().unwrap();
        let name = root.path().join(page.file_name().unwrap());
        let [script, folder] = ["trycmd", "in"].map(|it| name.with_extension(it));
        for name in COPIED {
            copy(Path::new(name), &folder.join(name));
        }
        Desk {
            root,
            script,
            folder,
        }
    }

    /// Adds the block to the end of a file, or applies it if it is a `diff`.
    pub fn edit(&self, file: &str, block: &Block) {
        let path = self.folder.join(file);
        let text = match fs::read_to_string(&path) {
            Ok(text) if block.is("diff") => patched(&text, block),
            Ok(text) => format!("{text}\n{}", block.body),
            Err(_) => block.body.to_owned(),
        };
        fs::write(path, text).unwrap();
    }

    /// Runs the block's commands, which must print what it says. Returns its body, which is new
    /// under `TRYCMD=overwrite`.
    pub fn run(&self, block: &Block) -> String {
        // The empty lines make trycmd name the lines of the page.
        let head = "\n".repeat(block.line - 1) + "```console\n";
        fs::write(&self.script, format!("{head}{}```\n", block.body)).unwrap();
        let cases = trycmd::TestCases::new();
        cases.env("XDG_CACHE_HOME", self.root.path().to_str().unwrap());
        if !block.needs_tools() {
            cases.env("PATH", "");
        }
        // Left to itself, trycmd skips a program that it does not know.
        for program in block.programs() {
            cases.register_bin(program, locate(program, block));
        }
        cases.case(&self.script).run();
        let script = fs::read_to_string(&self.script).unwrap();
        script[head.len()..script.len() - "```\n".len()].to_owned()
    }
}

fn locate(program: &str, block: &Block) -> PathBuf {
    if program == "dagsel" {
        return env!("CARGO_BIN_EXE_dagsel").into();
    }
    assert!(
        block.needs_tools(),
        "line {}: a block that runs `{program}` must be marked `console tools`",
        block.line
    );
    let folders = env::var_os("PATH").unwrap_or_default();
    let mut paths = env::split_paths(&folders).map(|it| it.join(program));
    (paths.find(|it| it.is_file())).unwrap_or_else(|| panic!("`{program}` is not installed"))
}

fn patched(text: &str, diff: &Block) -> String {
    let [old, new] = ['+', '-'].map(|other_side| {
        let lines = diff.body.lines().filter(|it| !it.starts_with(other_side));
        String::from_iter(lines.flat_map(|it| [it.get(1..).unwrap_or_default(), "\n"]))
    });
    let places = text.matches(&old).count();
    assert_eq!(places, 1, "line {}: a diff must fit one place", diff.line);
    text.replace(&old, &new)
}

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap() {
        let name = entry.unwrap().file_name();
        copy(&from.join(&name), &to.join(&name));
    }
}
