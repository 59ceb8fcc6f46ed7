//! Weighs what a faulty program prints for and against each meaning of its input.

use std::sync::Arc;

use crate::board::tiling::{BoardSize, Cell, Tiling};
use crate::grade::check;
use crate::grade::check::{Expected, Role, Verdict};
use crate::grade::convention::{Convention, every_board};
use crate::grade::judge::assessment::{Problem, assess, is_nearly};
use crate::grade::launch::Output;

/// What one board says for the meaning under which it was asked for, from the least to the most.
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

/// A meaning is clearly right only with this much support in all, which is nearly a defect in place
/// on each of the [`probes`].
const MIN_CLEAR_TOTAL: usize = 36;
/// It must also lead every other by as much as two wrong boards that have become correct.
const MIN_CLEAR_LEAD: usize = 6;
/// Most programs have the most common meaning, so any other needs this further lead.
const EXTRA_LEAD_OF_UNCOMMON: usize = 4;

/// The board that a program printed, if any, when it was asked for one under some meaning.
pub struct Answer {
    pub asked: Tiling,
    pub verdict: Option<Verdict>,
}

impl Answer {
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

/// Whether the textbook's program with one and the same mistake prints all of `answers`.
fn are_explained(answers: &[Answer]) -> bool {
    // The largest boards rule out the most, and a 2×2 has too little in it to compare.
    let telling = answers.iter().rev().filter(|answer| answer.asked.k() > 1);
    let boards = telling.map(|answer| Some((&answer.of_right_size()?.board, answer.asked)));
    boards.collect::<Option<Vec<_>>>().is_some_and(check::one_mistake_prints)
}

/// The boards on which meanings are compared: one defect on each size, in all of its turns and
/// mirror images. So every meaning with one base is asked with the same numbers.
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

/// Which meaning the evidence favours.
#[derive(Clone, Debug)]
pub struct Choice {
    pub index: usize,
    pub total: usize,
    pub certainty: Certainty,
    /// The meanings under which one mistake accounts for every cell of every board.
    pub explained: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    /// Only this meaning is explained.
    Proved,
    Clear,
    Guess,
}

impl Choice {
    /// `answers` has those under each meaning, the most common first. Where none is clearly right,
    /// it is the most common of those that come close to the best.
    pub fn among(answers: &[Vec<Answer>]) -> Self {
        let total_of = |own: &Vec<Answer>| own.iter().map(|answer| answer.support() as usize).sum();
        let totals: Vec<usize> = answers.iter().map(total_of).collect();
        let best = totals.iter().copied().max().unwrap_or(0);
        let explained: Vec<_> =
            (0..answers.len()).filter(|&index| are_explained(&answers[index])).collect();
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
pub fn screening_boards() -> [Tiling; 2] {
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
