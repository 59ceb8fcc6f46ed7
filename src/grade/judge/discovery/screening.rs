//! A first look at what a program makes of a layout, on two small boards.

use std::sync::Arc;

use crate::board::tiling::{BoardSize, Cell, Tiling};
use crate::grade::check::Expected;
use crate::grade::convention::Convention;
use crate::grade::judge::assessment::{Problem, assess, is_nearly};
use crate::grade::launch::Output;

/// What Python and Java say when they are given input in another form than they expect.
const ERRORS_IN_READING: [&str; 7] = [
    "ValueError",
    "EOFError",
    "sys.argv",
    "InputMismatchException",
    "NoSuchElementException",
    "NumberFormatException",
    "out of bounds for length 0",
];

/// The numbers of these defects are on the board whichever base a program counts from.
pub fn boards() -> [Tiling; 2] {
    [Tiling::clamped(2, Cell::new(1, 3)), Tiling::clamped(1, Cell::new(1, 1))]
}

pub struct Screening {
    pub convention: Convention,
    pub gives_k: bool,
    /// One for each of the [`boards`], unless the program has hung too often.
    pub runs: Vec<Screened>,
}

pub struct Screened {
    pub output: Arc<Output>,
    asked: Tiling,
    printed: Option<BoardSize>,
    has_misread: bool,
}

/// How likely it is that the program expects a layout. The fields are compared in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Likelihood {
    right_sizes: usize,
    nearly_right_sizes: usize,
    /// Whether nothing shows that the program took the input for something else.
    is_understood: bool,
    finished_runs: usize,
    runs_with_output: usize,
}

impl Screened {
    pub fn new(output: Arc<Output>, asked: Tiling) -> Self {
        let result = assess(&output, Expected { size: Some(asked.size()), defect: None });
        let has_misread = matches!(&result, Err(Problem::Crashed { stderr, .. })
            if ERRORS_IN_READING.iter().any(|name| stderr.contains(name)));
        let printed = result
            .map_or_else(|problem| problem.printed_size(), |verdict| Some(verdict.board.size()));
        Self { output, asked, printed, has_misread }
    }

    pub fn has_right_size(&self) -> bool {
        self.printed == Some(self.asked.size())
    }
}

impl Screening {
    /// The size of each board that was printed.
    pub fn sizes(&self) -> Vec<BoardSize> {
        self.runs.iter().filter_map(|run| run.printed).collect()
    }

    /// Whether it printed a board of one size for both that it was asked for.
    pub fn ignores_size(&self) -> bool {
        matches!(self.sizes()[..], [one, other] if one == other)
    }

    /// Whether the larger board came in its size, and not only because every board does.
    pub fn fits(&self) -> bool {
        self.runs.first().is_some_and(Screened::has_right_size) && !self.ignores_size()
    }

    pub fn likelihood(&self) -> Likelihood {
        let count =
            |test: &dyn Fn(&Screened) -> bool| self.runs.iter().filter(|run| test(run)).count();
        let took_k_for_side = |run: &Screened| {
            self.gives_k && run.printed == Some(BoardSize::square(run.asked.k().into()))
        };
        Likelihood {
            right_sizes: count(&Screened::has_right_size),
            nearly_right_sizes: count(&|run| {
                run.printed.is_some_and(|size| is_nearly(size, run.asked.size()))
            }),
            is_understood: count(&|run| run.has_misread || took_k_for_side(run)) == 0
                && !self.ignores_size(),
            finished_runs: count(&|run| run.output.has_finished()),
            runs_with_output: count(&|run| {
                run.output.has_succeeded() && !run.output.stdout.is_empty()
            }),
        }
    }
}
