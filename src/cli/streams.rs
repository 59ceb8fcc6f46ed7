//! What every command writes to: standard output, standard error and the exit status.

use std::io::{self, Write};

use anyhow::{Context, Result};

pub const EXIT_WRONG: u8 = 1;
pub const EXIT_ERROR: u8 = 2;
/// What a shell gives for a program that Ctrl-C has ended.
pub const EXIT_INTERRUPTED: u8 = 130;

/// Whether whoever was reading has had enough, as `head` does.
pub fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

pub fn write_out(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).context("cannot write the output")
}

/// Writes a report. Its verdict stands, and sets the exit code, even if nobody reads it to the end.
pub fn write_verdict(report: &str) -> Result<()> {
    write_out(report).or_else(|error| if is_broken_pipe(&error) { Ok(()) } else { Err(error) })
}

/// Not `eprintln!`, which panics when nobody is listening.
pub fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}
