//! Finds the board in the output of one run and checks it, or says why there is none.

use std::process::ExitStatus;

use crate::board::tiling::BoardSize;
use crate::check::read::{self, Board, Hints, Label, ReadError, Reading};
use crate::check::{CheckedBoard, Expected, Role};
use crate::judge::build::Runnable;
use crate::judge::launch::{Ending, Output};
use crate::judge::text::Message;
use crate::text::{self, Format, Phrase};

/// When a program prints boards in a loop, the search for its first board reads one line for each
/// row of the board, and at most this many more.
const MAX_OTHER_LINES: usize = 40;

/// How a run failed.
#[derive(Debug)]
pub enum Problem {
    /// It printed a board that is no correct tiling.
    Wrong(Box<CheckedBoard>),
    /// It printed a board of this size, whose number of rows or columns is off by one.
    Misshapen(BoardSize),
    /// It was killed by a signal, or failed with an error message and no board.
    Crashed {
        status: ExitStatus,
        stderr: String,
    },
    /// It ran out of time before it printed a board.
    Timeout,
    /// It was stopped for printing too much.
    Endless,
    OutOfMemory,
    /// No board could be read from its output, for this reason.
    Unreadable(Phrase),
    /// It failed because there is no display.
    OpensWindow,
}

impl Problem {
    fn of_crash(status: ExitStatus, stderr: String) -> Self {
        /// What Python, Java, C++ and Node.js say when they are refused memory.
        const SIGNS: [&str; 4] =
            ["MemoryError", "OutOfMemoryError", "bad_alloc", "heap out of memory"];
        /// What Swing and Tk say when there is no display, or no library for one.
        const NO_DISPLAY: [&str; 4] =
            ["HeadlessException", "AWTError", "libawt_xawt", "no display name"];
        if SIGNS.iter().any(|sign| stderr.contains(sign)) {
            Self::OutOfMemory
        } else if NO_DISPLAY.iter().any(|sign| stderr.contains(sign)) {
            Self::OpensWindow
        } else {
            Self::Crashed { status, stderr }
        }
    }

    /// Returns the short label of the verdict for this problem.
    pub fn verdict_label(&self) -> Message {
        match self {
            Self::Wrong(_) | Self::Misshapen(_) => Message::VerdictWrong,
            Self::Crashed { .. } => Message::VerdictCrashed,
            Self::Timeout | Self::Endless => Message::VerdictTimeout,
            Self::OutOfMemory => Message::VerdictOutOfMemory,
            Self::Unreadable(_) | Self::OpensWindow => Message::VerdictUnreadable,
        }
    }

    /// The wrong board, if one was printed.
    pub fn board(&self) -> Option<&CheckedBoard> {
        if let Self::Wrong(checked) = self { Some(checked) } else { None }
    }

    /// Restores the pupil's own names for the files of `program` in a crash's error output.
    pub fn with_names_of(self, program: &Runnable) -> Self {
        match self {
            Self::Crashed { status, stderr } => {
                Self::Crashed { status, stderr: program.with_own_names(&stderr) }
            }
            other => other,
        }
    }

    /// Whether further runs are pointless, because they would be slow and show nothing new.
    pub fn is_hopeless(&self) -> bool {
        matches!(self, Self::Timeout | Self::Endless | Self::OutOfMemory | Self::OpensWindow)
    }

    /// The size of the board that was printed, if one was.
    pub fn printed_size(&self) -> Option<BoardSize> {
        match self {
            Self::Misshapen(size) => Some(*size),
            _ => self.board().map(|checked| checked.board.size()),
        }
    }
}

/// Finds and checks the board in `output`, or returns the reason why there is no board.
///
/// A board that was printed counts, even if the program then waits for a key or starts again.
pub fn assess(output: &Output, expected: Expected) -> Result<CheckedBoard, Problem> {
    let first_of_many = || first_of_many(&output.stdout, expected);
    match output.ending {
        Ending::Exited(status) => {
            let crashed = || Problem::of_crash(status, text::decode_visible(&output.stderr));
            if !output.has_finished() {
                return first_of_many().ok_or_else(crashed);
            }
            // An exit status alone proves nothing: that of `void main()` is arbitrary, and a
            // program that repeats may fail at the end of its input, after it has printed its
            // board.
            let has_complained = !status.success() && !output.stderr.is_empty();
            match last_board(&output.stdout, expected) {
                Ok(checked) if has_complained && !has_size(&checked, expected) => Err(crashed()),
                Err(_) if has_complained => Err(crashed()),
                other => other,
            }
        }
        Ending::OutOfTime | Ending::StoppedEarly => {
            board_so_far(&output.stdout, expected).or_else(first_of_many).ok_or(Problem::Timeout)
        }
        Ending::TooMuchOutput => first_of_many().ok_or(Problem::Endless),
        Ending::OutOfMemory => Err(Problem::OutOfMemory),
    }
}

/// Returns the board in the output of a program that is still running. A board with more than a
/// quarter of its cells uncovered is treated as unfinished, and gives `None`.
pub fn board_so_far(stdout: &[u8], expected: Expected) -> Option<CheckedBoard> {
    let is_mostly_filled = |checked: &CheckedBoard| {
        let bare = checked.roles.iter().filter(|&&role| role == Role::Bare).count();
        4 * bare <= checked.roles.len()
    };
    last_board(stdout, expected).ok().filter(is_mostly_filled)
}

/// Whether the board has the expected size, if one is expected.
pub fn has_size(checked: &CheckedBoard, expected: Expected) -> bool {
    expected.size.is_none_or(|size| size == checked.board.size())
}

/// Returns the first board in `stdout`, if at least as much output follows it. A program that loops
/// on its input may go on to print more boards, which are not answers to our input.
fn first_of_many(stdout: &[u8], expected: Expected) -> Option<CheckedBoard> {
    let rows = expected.size?.rows as usize;
    let line_ends = (1..=stdout.len() / 2).filter(|&end| stdout[end - 1] == b'\n');
    let mut first_wrong = None;
    for end in line_ends.take(rows + MAX_OTHER_LINES) {
        match board_so_far(&stdout[..end], expected).filter(|checked| has_size(checked, expected)) {
            Some(checked) if checked.is_correct() => return Some(checked),
            other => first_wrong = first_wrong.or(other),
        }
    }
    first_wrong
}

fn last_board(stdout: &[u8], expected: Expected) -> Result<CheckedBoard, Problem> {
    let read = |format| read::read_all(stdout, Hints { format, base: None, size: expected.size });
    // For a 2×2, a list of corners is one line, which the reader does not recognise unaided.
    let as_one_corner = |error| match expected.size.and_then(|size| size.k()) {
        Some(1) => read(Some(Format::Corners)).map_err(|_| error),
        _ => Err(error),
    };
    let mut readings =
        read(None).or_else(as_one_corner).map_err(|error| problem_of(error, expected))?;
    let fits = |reading: &Reading| expected.size.is_none_or(|size| size == reading.board.size());
    if readings.iter().any(fits) {
        readings.retain(fits);
    }
    // Some programs print the board after every step, so the last board counts. But a few numbers
    // after a correct board, such as the running time, must not be taken for the last board.
    let mut boards = readings.into_iter().rev().map(|reading| CheckedBoard::new(reading, expected));
    let last = boards.next().expect("the reader gives at least one board");
    if last.trominoes > 0 {
        return Ok(last);
    }
    let has_numbers = last.board.labels().iter().any(|label| label.number().is_some());
    match boards
        .next()
        .filter(|earlier| earlier.is_correct() && !is_later_stage(&last.board, &earlier.board))
    {
        Some(earlier) => Ok(earlier),
        // A grid of letters with the wrong size and no tromino in it is a heading or prose.
        None if !has_numbers && !has_size(&last, expected) => {
            Err(Problem::Unreadable(Phrase::NoBoardInText))
        }
        None => Ok(last),
    }
}

/// Whether most cells of `board` have the same label as in the `earlier` board.
fn is_later_stage(board: &Board, earlier: &Board) -> bool {
    let pairs = board.labels().iter().zip(earlier.labels());
    2 * pairs.filter(|&(&one, &other)| board.show(one) == earlier.show(other)).count()
        > board.labels().len()
}

/// Whether a wrong board becomes correct if its trominoes are taken to be numbered from 0, so that
/// its zeros are the first tromino rather than uncovered cells.
pub fn is_right_from_zero(checked: &CheckedBoard, expected: Expected) -> bool {
    let board = &checked.board;
    let highest = board.labels().iter().filter_map(|label| label.number()).max().unwrap_or(0);
    let number_at = |cell| match board.at(cell) {
        Label::ZERO if Some(cell) != checked.defect => Some(highest + 1),
        label => label.number(),
    };
    let renumbered = Board::from_numbers(board.size(), board.window().cells().map(number_at));
    let other = CheckedBoard::new(Reading::with_shapes_numbered(renumbered), expected);
    other.is_correct() && other.trominoes as i64 == highest + 1
}

fn problem_of(error: ReadError, expected: Expected) -> Problem {
    if let ReadError::ExtraRow { rows, cols, .. } | ReadError::NotSquare { rows, cols, .. } = error
        && expected.size.is_some_and(|size| is_nearly(BoardSize { rows, cols }, size))
    {
        return Problem::Misshapen(BoardSize { rows, cols });
    }
    Problem::Unreadable(error.describe())
}

/// Whether `size` is close enough to `wanted` to be the result of an off-by-one loop.
fn is_nearly(size: BoardSize, wanted: BoardSize) -> bool {
    size.shorter_side() > 1
        && size.rows.abs_diff(wanted.rows) <= 1
        && size.cols.abs_diff(wanted.cols) <= 1
}
