//! Screening: runs a program on two small boards in one layout, which quickly rules out most
//! layouts.

use std::sync::Arc;

use crate::board::tiling::{BoardSize, Cell, Tiling};
use crate::check::{CheckedBoard, Expected};
use crate::judge::assessment::{Problem, assess};
use crate::judge::build::error_named_in;
use crate::judge::convention::Convention;
use crate::judge::launch::Output;

/// Parts of the errors that Python and Java raise when the input is not in the expected format.
const ERRORS_IN_READING: [&str; 7] = [
    "ValueError",
    "EOFError",
    "sys.argv",
    "InputMismatchException",
    "NoSuchElementException",
    "NumberFormatException",
    "out of bounds for length 0",
];

/// The two boards for screening. Their defects are in range whether a program counts from 0 or 1.
pub fn screening_boards() -> [Tiling; 2] {
    [Tiling::clamped(2, Cell::new(1, 3)), Tiling::clamped(1, Cell::new(1, 1))]
}

/// What a program printed for the [`screening_boards`] in one layout.
pub struct Screening {
    pub convention: Convention,
    pub large: Screened,
    /// The run for the smaller board, which is made only if the larger run printed a board.
    pub small: Option<Screened>,
}

/// One run of a screening.
pub struct Screened {
    pub output: Arc<Output>,
    pub asked: Tiling,
    /// The size of the printed board, if there was one.
    pub printed: Option<BoardSize>,
    /// Whether the printed board is a valid tiling of the right size, around any defect.
    pub is_tiling: bool,
    /// Whether the program failed with an error about its input.
    pub has_misread: bool,
}

impl Screened {
    /// Assesses `output`, which the program printed for the board `asked`.
    pub fn new(output: Arc<Output>, asked: Tiling) -> Self {
        let outcome = assess(&output, Expected { size: Some(asked.size()), defect: None });
        // A program that ends with a message of its own, and no exception, has refused the input.
        let is_about_input = |stderr: &str| match error_named_in(stderr) {
            Some(_) => ERRORS_IN_READING.iter().any(|name| stderr.contains(name)),
            None => output.has_finished(),
        };
        let has_misread =
            matches!(&outcome, Err(Problem::Crashed { stderr, .. }) if is_about_input(stderr));
        // On a 2×2 board, three zeros may be a tromino numbered 0, or an array that was never
        // filled.
        let is_tiling = outcome
            .as_ref()
            .is_ok_and(|board| board.is_correct() && !(board.zero_is_tromino && asked.k() == 1));
        let printed = outcome
            .map_or_else(|problem| problem.printed_size(), |checked| Some(checked.board.size()));
        Self { output, asked, printed, is_tiling, has_misread }
    }

    /// Whether the program printed a board of the requested size.
    pub fn has_right_size(&self) -> bool {
        self.printed == Some(self.asked.size())
    }
}

impl Screening {
    /// Returns the run for the larger board, and the run for the smaller if there was one.
    pub fn runs(&self) -> impl Iterator<Item = &Screened> {
        [&self.large].into_iter().chain(&self.small)
    }

    /// Whether the program printed the same size for both boards.
    pub fn ignores_size(&self) -> bool {
        self.small.as_ref().is_some_and(|small| small.printed == self.large.printed)
    }

    /// Whether the larger board was printed in the right size, and the smaller not in that same
    /// size.
    pub fn fits(&self) -> bool {
        self.large.has_right_size() && !self.ignores_size()
    }

    /// Whether `other` has the same output. For example, `scanf` treats spaces and newlines alike.
    pub fn is_like(&self, other: &Self) -> bool {
        self.runs().map(|run| &run.output.stdout).eq(other.runs().map(|run| &run.output.stdout))
    }
}

/// Detects a program that prints one size of board whatever size it is asked for. Returns the
/// screening that shows this, and the board.
pub fn fixed_board(screenings: &[Screening]) -> Option<(&Screening, CheckedBoard)> {
    let witness = screenings.iter().find(|screening| screening.ignores_size())?;
    let size = witness.large.printed?;
    let runs = || screenings.iter().flat_map(Screening::runs);
    // A program that crashes on any real board may still print a tiny one for input that it
    // misreads.
    let may_have_misread =
        size.shorter_side() <= 2 && !screenings.iter().all(Screening::ignores_size);
    if may_have_misread || runs().any(|run| run.printed.is_some_and(|other| other != size)) {
        return None;
    }
    let boards = runs().filter_map(|run| assess(&run.output, Expected::default()).ok());
    // A wrong board may be due to a defect that was misread, so a right one is preferred.
    Some((witness, boards.min_by_key(|board| !board.is_correct())?))
}
