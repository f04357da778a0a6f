//! Runs a program with a time limit, from the root of the checkout.
//!
//! A program that fails gives a [`Failure`]. One that is not installed gives a plain error, which
//! no list of expected failures can excuse.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use wait_timeout::ChildExt;

use crate::failure::{Cause, Failure, Kind};
use crate::workspace;

/// Far above what any one program takes, even on a busy machine: it only ends hangs.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(600);

/// llc grows without bound on a few of piglit's programs, and would take the machine with it.
const MEMORY_LIMIT_BYTES: u64 = 2 << 30;

/// A command line. `Display` gives it as a shell would take it.
#[derive(Clone)]
pub struct Tool {
    program: OsString,
    args: Vec<OsString>,
    input: Vec<u8>,
    time_limit: Duration,
    limits_memory: bool,
    wants_json: bool,
    /// Where it runs, if not at the root of the checkout.
    folder: Option<PathBuf>,
    variables: Vec<(&'static str, OsString)>,
}

/// What a program left behind, whether or not it succeeded.
pub struct Output {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

/// A diagnostic of dagsel, which writes each as a line of JSON for us.
#[derive(Deserialize)]
pub struct Message {
    severity: String,
    message: String,
    pub cause: Option<Cause>,
    /// The function that could not be compiled.
    pub function: Option<String>,
}

impl Output {
    /// Empty for any program but dagsel.
    pub fn errors(&self) -> impl Iterator<Item = Message> {
        let messages = (self.stderr.lines()).filter_map(|it| serde_json::from_str(it).ok());
        messages.filter(|it: &Message| it.severity == "error")
    }
}

impl Tool {
    pub fn new(program: impl AsRef<OsStr>) -> Self {
        Self {
            program: program.as_ref().into(),
            args: Vec::new(),
            input: Vec::new(),
            time_limit: DEFAULT_TIME_LIMIT,
            limits_memory: false,
            wants_json: false,
            folder: None,
            variables: Vec::new(),
        }
    }

    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    pub fn args(mut self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        let args = args.into_iter().map(|arg| arg.as_ref().into());
        self.args.extend(args);
        self
    }

    /// Sets what the program reads on standard input.
    pub fn input(self, input: Vec<u8>) -> Self {
        Self { input, ..self }
    }

    pub fn in_folder(mut self, folder: &Path) -> Self {
        self.folder = Some(folder.to_owned());
        self
    }

    /// Sets a variable of its environment.
    pub fn variable(mut self, name: &'static str, value: impl AsRef<OsStr>) -> Self {
        self.variables.push((name, value.as_ref().into()));
        self
    }

    pub fn time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// Makes allocation fail past [`MEMORY_LIMIT_BYTES`]. The program must be known to exist.
    pub fn limit_memory(mut self) -> Self {
        self.limits_memory = true;
        self
    }

    /// Asks dagsel for [`Output::errors`]. The printed command does not, since a person runs that.
    pub fn with_json_errors(mut self) -> Self {
        self.wants_json = true;
        self
    }

    /// This command as the last arguments of `wrapper`, such as a profiler, whose limits hold.
    pub fn under(self, wrapper: Tool) -> Self {
        wrapper.arg(self.program).args(self.args).input(self.input)
    }

    /// Runs the program, which must succeed, and returns its standard output.
    pub fn run(&self) -> Result<Vec<u8>> {
        let output = self.output()?;
        self.check(&output)?;
        Ok(output.stdout)
    }

    /// [`Tool::run`], for a program that prints text.
    pub fn text(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.run()?).into_owned())
    }

    /// Runs the program to its end, whatever its exit code.
    pub fn output(&self) -> Result<Output> {
        // Files, unlike pipes, cannot fill up while we wait.
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(&self.input)?;
        stdin.rewind()?;
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let mut child = self
            .command()?
            .envs(self.wants_json.then_some(("DAGSEL_MESSAGE_FORMAT", "json")))
            .stdin(stdin)
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .spawn()
            .map_err(|error| self.cannot_start(error))?;
        let Some(status) = child.wait_timeout(self.time_limit)? else {
            child.kill()?;
            child.wait()?;
            let cause = format!("still running after {} s", self.time_limit.as_secs());
            return Err(self.failure(Kind::TimedOut, cause).into());
        };
        Ok(Output {
            status,
            stdout: read_back(stdout)?,
            stderr: String::from_utf8_lossy(&read_back(stderr)?).into_owned(),
        })
    }

    /// How long the program takes to succeed, with no limits, no input and its output dropped.
    pub fn wall_time(&self) -> Result<Duration> {
        let mut bare = self.clone();
        bare.limits_memory = false;
        let mut command = bare.command()?;
        command.stdin(Stdio::null()).stdout(Stdio::null());
        let start = Instant::now();
        let status = command.status().map_err(|error| self.cannot_start(error))?;
        ensure!(status.success(), "`{self}` ended with {status}");
        Ok(start.elapsed())
    }

    /// Runs the program, which must succeed, on our own terminal and without a time limit.
    pub fn run_in_view(&self) -> Result<()> {
        eprintln!("$ {self}");
        let status = self.command()?.stdin(Stdio::null()).status();
        let status = status.map_err(|error| self.cannot_start(error))?;
        ensure!(status.success(), "`{self}` ended with {status}");
        Ok(())
    }

    /// The failure that `output` shows, if any.
    pub fn check(&self, output: &Output) -> Result<(), Failure> {
        if output.status.success() {
            return Ok(());
        }
        if let (Some(1), Some(error)) = (output.status.code(), output.errors().next()) {
            return Err(self.refusal(&error.message, error.cause));
        }
        Err(match (output.status.code(), headline(&output.stderr)) {
            (Some(1), Some(message)) => self.failure(Kind::Refused, message),
            (_, Some(message)) => self.failure(Kind::Crashed, message),
            (_, None) => self.failure(Kind::Crashed, output.status.to_string()),
        })
    }

    /// A failure of this command.
    pub fn failure(&self, kind: Kind, cause: impl Into<String>) -> Failure {
        let tool = Path::new(&self.program).file_name().unwrap_or_default();
        Failure {
            kind,
            tool: tool.to_string_lossy().into_owned(),
            cause: cause.into(),
            named_cause: None,
            detail: String::new(),
            command: self.to_string(),
        }
    }

    /// Fails with a [`Kind::Wrong`] of this command, unless `holds`.
    pub fn require(&self, holds: bool, cause: impl Into<String>) -> Result<()> {
        match holds {
            true => Ok(()),
            false => Err(self.failure(Kind::Wrong, cause).into()),
        }
    }

    /// An orderly error that this command reported as part of its output.
    pub fn refusal(&self, message: &str, named_cause: Option<Cause>) -> Failure {
        let cause = message.lines().next().unwrap_or_default();
        Failure {
            named_cause,
            ..self.failure(Kind::Refused, cause)
        }
    }

    fn command(&self) -> Result<Command> {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let ours = std::iter::once(workspace::tools().join("bin"));
        let path = std::env::join_paths(ours.chain(std::env::split_paths(&inherited)))?;
        let name: &OsStr = match self.limits_memory {
            true => "prlimit".as_ref(),
            false => &self.program,
        };
        // Given a bare name and another `PATH`, the library forks, which is slow in a large process.
        let mut places = std::env::split_paths(&path).map(|folder| folder.join(name));
        let mut command = Command::new(places.find(|it| it.is_file()).unwrap_or(name.into()));
        command.arg0(name);
        if self.limits_memory {
            command
                .arg(format!("--data={MEMORY_LIMIT_BYTES}"))
                .arg(&self.program);
        }
        command
            .args(&self.args)
            .env("PATH", path)
            // LLVM would spend seconds on naming the frames of each crash.
            .env("LLVM_DISABLE_SYMBOLIZATION", "1")
            .envs(self.variables.iter().cloned())
            .current_dir(self.folder.as_deref().unwrap_or(workspace::root()));
        Ok(command)
    }

    fn cannot_start(&self, error: io::Error) -> anyhow::Error {
        let program = self.program.display();
        match error.kind() {
            io::ErrorKind::NotFound => {
                anyhow!("`{program}` is not installed; run `cargo xtask setup`")
            }
            _ => anyhow!("cannot start `{program}`: {error}"),
        }
    }
}

impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(folder) = &self.folder {
            write!(f, "cd {} && ", quoted(&folder.to_string_lossy()))?;
        }
        for (name, value) in &self.variables {
            write!(f, "{name}={} ", quoted(&value.to_string_lossy()))?;
        }
        let words = std::iter::once(&self.program).chain(&self.args);
        let words: Vec<_> = words.map(|word| quoted(&word.to_string_lossy())).collect();
        f.write_str(&words.join(" "))
    }
}

/// Builds what `args` name for release, and gives the path of `program` in the output.
pub fn build_release(args: &[&str], program: &str) -> Result<PathBuf> {
    let cargo = Tool::new(env!("CARGO")).args(["build", "--release", "--target-dir=target"]);
    cargo.args(args).run_in_view()?;
    Ok(workspace::root().join("target/release").join(program))
}

fn quoted(word: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "-_./=,:+".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

fn read_back(mut file: File) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)
        .context("cannot read a program's output")?;
    Ok(bytes)
}

/// The line of `stderr` that says what went wrong, without the file name before it.
fn headline(stderr: &str) -> Option<String> {
    let lines = || stderr.lines().map(str::trim).filter(|l| !l.is_empty());
    let mut panic = lines().skip_while(|line| !line.contains("panicked at "));
    if let Some((_, place)) = panic.next().and_then(|l| l.split_once("panicked at ")) {
        let message = panic.next().unwrap_or_default();
        return Some(format!("panicked at {place} {message}"));
    }
    let message = lines().find_map(|line| {
        let mut markers = ["error: ", "LLVM ERROR: "].iter();
        markers.find_map(|marker| Some(line.split_once(marker)?.1.to_owned()))
    });
    // An LLVM tool that dies of a signal prints only a stack, whose last pass is the culprit.
    let crashed_pass = || {
        let pass = |line: &str| {
            let name = line.split_once("Running pass '")?.1.split('\'').next()?;
            Some(format!("crashed in the pass '{name}'"))
        };
        lines().rev().find_map(pass)
    };
    let first_line = || lines().next().map(str::to_owned);
    message.or_else(crashed_pass).or_else(first_line)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::failure::attempt;

    #[test]
    fn headlines() {
        let check = |stderr, expected| assert_eq!(headline(stderr).as_deref(), expected);
        check("", None);
        check("warning: w\na.ll:3:1: error: bad\n  ^\n", Some("bad"));
        check("LLVM ERROR: Cannot select\n", Some("Cannot select"));
        check(
            "\nthread 'main' (7) panicked at a.rs:1:2:\nno error: here\n",
            Some("panicked at a.rs:1:2: no error: here"),
        );
        check(
            "Stack dump:\n1. Running pass 'Outer' on module\n2. Running pass 'Inner' on f\n",
            Some("crashed in the pass 'Inner'"),
        );
    }

    #[test]
    fn a_missing_tool_is_not_a_verdict() {
        let error = attempt(Tool::new("no-such-tool").run()).unwrap_err();
        assert!(error.to_string().contains("cargo xtask setup"));
    }

    #[test]
    fn commands_print_as_a_shell_takes_them() {
        let tool = Tool::new("a").args(["-o=x", "u8[4]", "it's"]);
        assert_eq!(tool.to_string(), r"a -o=x 'u8[4]' 'it'\''s'");
    }

    #[cfg(unix)]
    #[test]
    fn a_cause_comes_from_the_first_error_and_not_from_its_words() {
        let script = r#"cat >&2; test "$DAGSEL_MESSAGE_FORMAT" != json"#;
        let failure = |stderr: &str| {
            let tool = Tool::new("sh").args(["-c", script]).input(stderr.into());
            let failure = attempt(tool.with_json_errors().run()).unwrap().unwrap_err();
            (failure.cause, failure.named_cause)
        };
        let named = r#"{"severity": "warning", "message": "w"}
            {"severity": "error", "message": "no", "cause": "no-double"}"#;
        assert_eq!(failure(named), ("no".into(), Some(Cause::NoDouble)));
        let unnamed = r#"{"severity": "error", "message": "ill-formed"}"#;
        assert_eq!(failure(unnamed), ("ill-formed".into(), None));
    }

    #[cfg(unix)]
    #[test]
    fn exits_are_told_apart() {
        let kind = |tool: Tool| attempt(tool.run()).unwrap().err().map(|f| f.kind);
        let shell = |script| Tool::new("sh").args(["-c", script]);
        assert_eq!(kind(shell("true")), None);
        assert_eq!(kind(shell("echo no >&2; exit 1")), Some(Kind::Refused));
        assert_eq!(kind(shell("exit 1")), Some(Kind::Crashed));
        assert_eq!(kind(shell("echo no >&2; exit 101")), Some(Kind::Crashed));
        let hang = shell("exec sleep 60").time_limit(Duration::from_millis(10));
        assert_eq!(kind(hang), Some(Kind::TimedOut));
    }
}
