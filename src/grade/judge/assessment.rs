//! What the output of one run shows.

use std::process::ExitStatus;

use crate::board::tiling::BoardSize;
use crate::grade::check::{Expected, Role, Verdict};
use crate::grade::launch::{Ending, Output};
use crate::grade::read::{self, Hints, ReadError};
use crate::text::{self, Format};

/// The first board of a program that goes round and round has at most so many lines beside its rows.
const MAX_OTHER_LINES: usize = 40;

/// How a run failed.
#[derive(Debug)]
pub enum Problem {
    Wrong(Box<Verdict>),
    /// It printed this many rows and columns, which is one too many or too few.
    Misshapen(BoardSize),
    Crashed {
        status: ExitStatus,
        stderr: String,
    },
    Timeout,
    /// It was stopped for printing too much.
    Endless,
    OutOfMemory,
    /// Why no board could be read.
    Unreadable(String),
}

impl Problem {
    fn of_crash(status: ExitStatus, stderr: String) -> Self {
        /// What Python, Java, C++ and Node.js say when they are refused memory.
        const SIGNS: [&str; 4] =
            ["MemoryError", "OutOfMemoryError", "bad_alloc", "heap out of memory"];
        if SIGNS.iter().any(|sign| stderr.contains(sign)) {
            Self::OutOfMemory
        } else {
            Self::Crashed { status, stderr }
        }
    }

    pub fn verdict(&self) -> Option<&Verdict> {
        if let Self::Wrong(verdict) = self { Some(verdict) } else { None }
    }

    /// The module that Python could not find, which the pupil's own machine may well have.
    pub fn missing_module(&self) -> Option<&str> {
        let Self::Crashed { stderr, .. } = self else { return None };
        let name = stderr.lines().last()?.strip_prefix("ModuleNotFoundError: No module named ")?;
        Some(name.trim_matches('\''))
    }

    pub fn never_ended(&self) -> bool {
        matches!(self, Self::Timeout | Self::Endless | Self::OutOfMemory)
    }

    /// The size of the board that was printed, if one was.
    pub fn printed_size(&self) -> Option<BoardSize> {
        match self {
            Self::Misshapen(size) => Some(*size),
            _ => self.verdict().map(|verdict| verdict.board.size()),
        }
    }
}

/// The verdict on the board in `output`, or the reason why there is none.
///
/// A board that was printed counts, even if the program then waits for a key or starts again.
pub fn assess(output: &Output, expected: Expected) -> Result<Verdict, Problem> {
    let first_of_many = || first_of_many(&output.stdout, expected);
    match output.ending {
        Ending::Exited(status) => {
            let crashed = || Problem::of_crash(status, text::decode_visible(&output.stderr));
            if !output.has_finished() {
                return first_of_many().ok_or_else(crashed);
            }
            // An exit status alone proves nothing: that of `void main()` is arbitrary, and a program
            // that repeats may fail at the end of its input, after it has printed its board.
            let has_complained = !status.success() && !output.stderr.is_empty();
            match last_board(&output.stdout, expected) {
                Ok(verdict) if has_complained && !has_size(&verdict, expected) => Err(crashed()),
                Err(_) if has_complained || (!status.success() && output.stdout.is_empty()) => {
                    Err(crashed())
                }
                other => other,
            }
        }
        Ending::OutOfTime | Ending::LeftWaiting => {
            board_so_far(&output.stdout, expected).or_else(first_of_many).ok_or(Problem::Timeout)
        }
        Ending::TooMuchOutput => first_of_many().ok_or(Problem::Endless),
        Ending::OutOfMemory => Err(Problem::OutOfMemory),
    }
}

/// The board of a program that is still running, unless it has clearly not finished with it.
pub fn board_so_far(stdout: &[u8], expected: Expected) -> Option<Verdict> {
    let is_mostly_filled = |verdict: &Verdict| {
        let bare = verdict.roles.iter().filter(|&&role| role == Role::Bare).count();
        4 * bare <= verdict.roles.len()
    };
    last_board(stdout, expected).ok().filter(is_mostly_filled)
}

pub fn has_size(verdict: &Verdict, expected: Expected) -> bool {
    expected.size.is_none_or(|size| size == verdict.board.size())
}

/// The board with which `stdout` begins, if at least as much again follows it. That is a program
/// which takes the end of its input for another question, and later boards are not its answer to ours.
fn first_of_many(stdout: &[u8], expected: Expected) -> Option<Verdict> {
    let rows = expected.size?.rows as usize;
    let line_ends = (1..=stdout.len() / 2).filter(|&end| stdout[end - 1] == b'\n');
    let mut first_wrong = None;
    for end in line_ends.take(rows + MAX_OTHER_LINES) {
        match board_so_far(&stdout[..end], expected).filter(|verdict| has_size(verdict, expected)) {
            Some(verdict) if verdict.is_correct() => return Some(verdict),
            other => first_wrong = first_wrong.or(other),
        }
    }
    first_wrong
}

fn last_board(stdout: &[u8], expected: Expected) -> Result<Verdict, Problem> {
    let read = |format| read::read_all(stdout, Hints { format, base: None, size: expected.size });
    // The one line of a list of corners is known for that only by the size that was asked for.
    let as_one_corner = |error| match expected.size.and_then(|size| size.k()) {
        Some(1) => read(Some(Format::Corners)).map_err(|_| error),
        _ => Err(error),
    };
    let mut readings =
        read(None).or_else(as_one_corner).map_err(|error| problem_of(error, expected))?;
    // Some programs print the board after every step, so the last one counts.
    let fitting = readings
        .iter()
        .rposition(|reading| expected.size.is_none_or(|size| size == reading.board.size()));
    let reading = readings.swap_remove(fitting.unwrap_or(readings.len() - 1));
    Ok(Verdict::new(reading, expected))
}

fn problem_of(error: ReadError, expected: Expected) -> Problem {
    if let ReadError::ExtraRow { rows, cols, .. } | ReadError::NotSquare { rows, cols, .. } = error
        && expected.size.is_some_and(|size| is_nearly(BoardSize { rows, cols }, size))
    {
        return Problem::Misshapen(BoardSize { rows, cols });
    }
    Problem::Unreadable(error.to_string())
}

/// Whether `size` is what a loop that is off by one would make of `wanted`.
pub fn is_nearly(size: BoardSize, wanted: BoardSize) -> bool {
    size.shorter_side() > 1
        && size.rows.abs_diff(wanted.rows) <= 1
        && size.cols.abs_diff(wanted.cols) <= 1
}
