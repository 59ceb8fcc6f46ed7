//! One run of a program on one board, and what came of it.

use std::process::ExitStatus;

use super::runner::{Ending, Output, Runner, Scratch};
use super::submission::Runnable;
use super::{Convention, Error, process};
use crate::board::tiling::Tiling;
use crate::grade::check::{Expected, Verdict};
use crate::grade::read::{self, Hints};
use crate::text;
use crate::text::Format;

/// How a run failed.
#[derive(Debug)]
pub enum Problem {
    Wrong(Box<Verdict>),
    Crashed {
        status: ExitStatus,
        stderr: String,
    },
    Timeout,
    /// It was stopped for printing too much.
    Endless,
    /// Why no board could be read.
    Unreadable(String),
}

impl Problem {
    pub fn verdict(&self) -> Option<&Verdict> {
        if let Self::Wrong(verdict) = self { Some(verdict) } else { None }
    }

    pub fn never_ended(&self) -> bool {
        matches!(self, Self::Timeout | Self::Endless)
    }
}

pub struct Examiner<'a> {
    pub runner: &'a Runner,
    pub program: &'a Runnable,
}

impl Examiner<'_> {
    pub fn run(&self, convention: &Convention, tiling: &Tiling) -> Result<Output, Error> {
        let invocation = convention.invoke(&self.program.words, tiling);
        self.runner.run(
            &invocation.words,
            &invocation.input,
            Scratch::new()?.path(),
            self.runner.timeout,
        )
    }

    /// Runs the program on `tiling`, and says how it failed, if it did.
    pub fn examine(
        &self,
        convention: &Convention,
        tiling: &Tiling,
    ) -> Result<Option<Problem>, Error> {
        let output = self.run(convention, tiling)?;
        Ok(match assess(&output, convention.expected(tiling)) {
            Ok(verdict) => (!verdict.is_correct()).then(|| Problem::Wrong(Box::new(verdict))),
            Err(problem) => Some(problem),
        })
    }
}

/// The verdict on the board in `output`, or the reason why there is none.
///
/// An exit status alone proves nothing: that of `void main()` is arbitrary, and a program that
/// repeats may fail at the end of its input, after it has printed its board.
pub fn assess(output: &Output, expected: Expected) -> Result<Verdict, Problem> {
    let status = match output.ending {
        Ending::Exited(status) => status,
        Ending::OutOfTime => return Err(Problem::Timeout),
        Ending::TooMuchOutput => return Err(Problem::Endless),
    };
    let crashed = || Problem::Crashed { status, stderr: text::decode_visible(&output.stderr) };
    if process::was_killed(status) {
        return Err(crashed());
    }
    let has_complained = !status.success() && !output.stderr.is_empty();
    let read = |format| {
        read::read_all(&output.stdout[..], Hints { format, base: None, size: expected.size })
    };
    // The one line of a list of corners is known for that only by the size that was asked for.
    let as_one_corner = |error| match expected.size.and_then(|size| size.k()) {
        Some(1) => read(Some(Format::Corners)).map_err(|_| error),
        _ => Err(error),
    };
    let mut readings = match read(None).or_else(as_one_corner) {
        Ok(readings) => readings,
        Err(_) if has_complained || (!status.success() && output.stdout.is_empty()) => {
            return Err(crashed());
        }
        Err(error) => return Err(Problem::Unreadable(error.to_string())),
    };
    // Some programs print the board after every step, so the last one counts.
    let fitting = readings
        .iter()
        .rposition(|reading| expected.size.is_none_or(|size| size == reading.board.size()));
    if fitting.is_none() && has_complained {
        return Err(crashed());
    }
    let reading = readings.swap_remove(fitting.unwrap_or(readings.len() - 1));
    Ok(Verdict::new(reading, expected))
}
