//! Runs the real binary with pipes in place of a terminal.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use super::TROMINO;

/// How a run of the program ended, and what it wrote.
#[derive(Debug, PartialEq, Eq)]
pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(output: Output) -> Self {
        Self {
            code: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// The outcome of a run that wrote `stdout`, wrote no errors and exited with 0.
    pub fn success(stdout: &str) -> Self {
        Self { code: 0, stdout: stdout.to_owned(), stderr: String::new() }
    }
}

/// Returns a command for `tromino` with `arguments`, split at spaces, and a pipe on each stream.
pub fn piped(arguments: &str) -> Command {
    let mut command = Command::new(TROMINO);
    command
        .args(arguments.split_whitespace())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

/// Runs the program to its end, with `input` on its standard input.
pub fn run(arguments: &str, input: &str) -> Outcome {
    let mut child = piped(arguments).spawn().unwrap();
    // The program may end without reading its input.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    Outcome::of(child.wait_with_output().unwrap())
}
