//! Weighs what a program prints for and against each convention. A [`Screening`] rates a layout by
//! the sizes of two boards, and a [`Ranking`] rates the coordinate systems by all the [`probes`].

use std::sync::Arc;

use crate::board::tiling::{BoardSize, Cell, Tiling};
use crate::grade::build::error_named_in;
use crate::grade::check;
use crate::grade::check::{Expected, Role, Verdict};
use crate::grade::convention::{Convention, every_board};
use crate::grade::judge::assessment::{Problem, assess, is_nearly};
use crate::grade::launch::Output;

/// A coordinate system is clearly right only with this much [`Support`] in all, which is nearly a
/// defect in place on each of the [`probes`].
const MIN_CLEAR_TOTAL: usize = 36;
/// It must also lead every other by as much as two wrong boards that have become correct.
const MIN_CLEAR_LEAD: usize = 6;
/// Most programs use the most common system, so any other needs this further lead.
const EXTRA_LEAD_OF_UNCOMMON: usize = 4;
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

/// The two boards for screening. Their defects are on the board whether a program counts from 0 or
/// 1.
pub fn screening_boards() -> [Tiling; 2] {
    [Tiling::clamped(2, Cell::new(1, 3)), Tiling::clamped(1, Cell::new(1, 1))]
}

/// What a program printed for the [`screening_boards`] in one layout.
pub struct Screening {
    pub convention: Convention,
    pub gives_k: bool,
    /// One for each board, unless the program has hung too often.
    pub runs: Vec<Screened>,
}

/// One run of a screening.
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
    /// Assesses the `output` for the board that was `asked` for.
    pub fn new(output: Arc<Output>, asked: Tiling) -> Self {
        let result = assess(&output, Expected { size: Some(asked.size()), defect: None });
        // A program that ends with a message of its own, and no exception, has refused the input.
        let is_about_input = |stderr: &str| match error_named_in(stderr) {
            Some(_) => ERRORS_IN_READING.iter().any(|name| stderr.contains(name)),
            None => output.has_finished(),
        };
        let has_misread =
            matches!(&result, Err(Problem::Crashed { stderr, .. }) if is_about_input(stderr));
        let printed = result
            .map_or_else(|problem| problem.printed_size(), |verdict| Some(verdict.board.size()));
        Self { output, asked, printed, has_misread }
    }

    /// Whether it printed a board of the size that was asked for.
    pub fn has_right_size(&self) -> bool {
        self.printed == Some(self.asked.size())
    }
}

impl Screening {
    /// The size of each board that was printed.
    pub fn sizes(&self) -> Vec<BoardSize> {
        self.runs.iter().filter_map(|run| run.printed).collect()
    }

    /// Whether both boards came out in the same size.
    pub fn ignores_size(&self) -> bool {
        matches!(self.sizes()[..], [one, other] if one == other)
    }

    /// Whether the larger board came out in the right size, and the smaller in another.
    pub fn fits(&self) -> bool {
        self.runs.first().is_some_and(Screened::has_right_size) && !self.ignores_size()
    }

    /// How likely it is that the program expects this layout.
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

/// How much one board supports the coordinate system in which it was asked for. The values are
/// summed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Support {
    Nothing = 0,
    RightSize = 1,
    /// The cell that was named was left uncovered.
    DefectInPlace = 2,
    /// Every tromino is in its place, and only their numbers are wrong.
    RightShapes = 3,
    Correct = 4,
}

/// The verdict on the board that a program printed for one probe, if it printed one.
pub struct ProbeResult {
    pub asked: Tiling,
    pub verdict: Option<Verdict>,
}

impl ProbeResult {
    fn of_right_size(&self) -> Option<&Verdict> {
        self.verdict.as_ref().filter(|verdict| verdict.board.size() == self.asked.size())
    }

    fn support(&self) -> Support {
        let Some(verdict) = self.of_right_size() else { return Support::Nothing };
        if verdict.is_correct() {
            Support::Correct
        } else if verdict.roles[verdict.board.index(self.asked.defect())] != Role::Defect {
            Support::RightSize
        } else if verdict.comparison.is_some_and(|comparison| comparison.has_its_shapes) {
            Support::RightShapes
        } else {
            Support::DefectInPlace
        }
    }
}

/// Whether the textbook's program with one and the same mistake prints all of `results`.
fn are_explained(results: &[ProbeResult]) -> bool {
    // The largest boards rule out the most, and a 2×2 has too little in it to compare.
    let telling = results.iter().rev().filter(|result| result.asked.k() > 1);
    let boards = telling.map(|result| Some((&result.of_right_size()?.board, result.asked)));
    boards.collect::<Option<Vec<_>>>().is_some_and(check::one_mistake_prints)
}

/// The boards on which coordinate systems are compared. Each size has one defect in all its
/// rotations and reflections, so all the systems with one base send the same set of inputs.
pub fn probes() -> Vec<Tiling> {
    let images = |k: u32, near: u64, far: u64| {
        let from_edge = move |place: u64| place.min((1 << k) - 1 - place);
        every_board(k).into_iter().filter(move |tiling| {
            let Cell { row, col } = tiling.defect();
            [[near, far], [far, near]].contains(&[from_edge(row), from_edge(col)])
        })
    };
    images(1, 0, 0).chain(images(2, 0, 1)).chain(images(3, 1, 3)).collect()
}

/// Which coordinate system the evidence favours.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// The index of that system.
    pub index: usize,
    /// The most support that any system has.
    pub total: usize,
    pub certainty: Certainty,
    /// The systems in which one mistake accounts for every cell of every board.
    pub explained: Vec<usize>,
}

/// How sure a [`Ranking`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    /// Only in this system does one mistake account for all the boards.
    Proved,
    Clear,
    Guess,
}

impl Ranking {
    /// Ranks the systems by their `results`, which must have the most common system first. Where
    /// none is clearly right, the most common of those that come close to the best is chosen.
    pub fn among(results: &[Vec<ProbeResult>]) -> Self {
        let total_of =
            |own: &Vec<ProbeResult>| own.iter().map(|result| result.support() as usize).sum();
        let totals: Vec<usize> = results.iter().map(total_of).collect();
        let best = totals.iter().copied().max().unwrap_or(0);
        let explained: Vec<_> =
            (0..results.len()).filter(|&index| are_explained(&results[index])).collect();
        if let [index] = explained[..] {
            return Self { index, total: best, certainty: Certainty::Proved, explained };
        }
        let index = totals.iter().position(|total| total + MIN_CLEAR_LEAD > best).unwrap_or(0);
        let lead = MIN_CLEAR_LEAD + if index > 0 { EXTRA_LEAD_OF_UNCOMMON } else { 0 };
        let rivals = totals.iter().filter(|&total| total + lead > totals[index]).count() - 1;
        let is_clear = rivals == 0 && best >= MIN_CLEAR_TOTAL;
        let certainty = if is_clear { Certainty::Clear } else { Certainty::Guess };
        Self { index, total: best, certainty, explained }
    }
}
