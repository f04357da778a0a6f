//! How commands read and write files.

mod build_systems;
mod checks;
mod derive;
mod determinism;
mod hiding;
mod limits;
mod machine;
mod names;
mod outputs;
mod saved;
mod threads;
mod usage;

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

const TOY: &str = include_str!("../../examples/toy.td");

/// A folder that commands run in.
struct Folder(TempDir);

impl Folder {
    fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    /// With `toy.td`, and a function that it selects as `f.ll` and `f.dag`.
    fn with_toy() -> Folder {
        let folder = Folder::new();
        folder.write("toy.td", TOY);
        folder.write(
            "f.ll",
            "define i32 @f(i32 %x) {\n  %y = add i32 %x, 7\n  ret i32 %y\n}\n",
        );
        folder.write(
            "f.dag",
            "function @f(%x: i32) -> i32 {\n  %y = add i32 %x, 7\n  ret %y\n}\n",
        );
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// `< FILE` at the end gives standard input.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dagsel"));
        let mut parts = line.split(" < ");
        command
            .args(parts.next().unwrap().split_whitespace())
            .current_dir(&self.0);
        if let Some(input) = parts.next() {
            command.stdin(File::open(self.path(input)).unwrap());
        }
        command
    }

    fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    /// Each command with its exit code and all that it prints. Standard error is marked with `!`.
    fn transcript(&self, lines: &[&str]) -> String {
        let entries = lines.iter().map(|line| {
            let output = self.run(line);
            let [result, errors] =
                [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
            let errors: String = errors
                .lines()
                .map(|it| format!("! {it}").trim_end().to_owned() + "\n")
                .collect();
            let code = output.status.code().unwrap();
            format!("$ dagsel {line}\n{result}{errors}(exit {code})\n\n")
        });
        entries.collect()
    }

    /// The standard output of a command that succeeds.
    #[track_caller]
    fn result(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        assert!(output.status.success());
        String::from_utf8(output.stdout).unwrap()
    }

    /// The standard error of a command that refuses its input.
    #[track_caller]
    fn error(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
        String::from_utf8(output.stderr).unwrap()
    }
}
