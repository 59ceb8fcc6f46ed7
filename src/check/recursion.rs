//! Compares a board with the divide-and-conquer tiling: finds the outermost sub-board that differs,
//! and works out how the program numbers its trominoes.
//!
//! Each call is judged by the 2×2 at its centre, so the numbering and the order of the quadrants do
//! not matter. A call is not blamed for cells that the wrong Ls of smaller calls have overwritten.

use std::cmp::Reverse;

use super::pieces::{Blanks, Role};
use crate::board::tiling::{Cell, Numbering, Order, Quadrant, SubBoard, Tiling};
use crate::check::read::{Board, Label};
use crate::text::Phrase;
use crate::text::notation::Notation;

/// A board counts as an attempt at the recursion if at least this percentage of the calls that
/// wrote anything are right.
const MIN_SOUND_PERCENT: u128 = 60;
/// A board also counts as an attempt if at least this percentage of those calls have any L, or a
/// full 2×2, at their centre.
const MIN_PLACED_PERCENT: u128 = 75;
/// The numbers that programs give their first tromino, the most common first.
const FIRST_NUMBERS: [i64; 3] = [1, 0, 2];

/// How a board compares with the recursion's tiling.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    /// The tiling that the board was compared with.
    pub tiling: Tiling,
    /// Whether each of the recursion's trominoes has one label on its three cells.
    pub has_its_shapes: bool,
    /// The numbering scheme that most of the cells follow; `None` if no known scheme fits.
    pub fit: Option<SchemeFit>,
    /// Whether the board is so like the recursion's that the program must be attempting it.
    pub is_near: bool,
    /// The outermost call that differs. It is set even if `is_near` is false.
    pub culprit: Option<Culprit>,
}

impl Comparison {
    /// Compares `board`, whose cells have `roles`, with a `tiling` of the same size.
    pub fn new(board: &Board, roles: &[Role], tiling: Tiling) -> Self {
        let counts = CentreCounts::of(board, roles, &tiling);
        let total = tiling.tromino_count();
        let fit = counts.poll.winner(total);
        let written = total - counts.absent;
        let is_near = fit.is_some()
            || 100 * counts.sound >= MIN_SOUND_PERCENT * written
            || 100 * (written - counts.broken) >= MIN_PLACED_PERCENT * written;
        Self {
            tiling,
            has_its_shapes: counts.intact == total,
            fit,
            is_near: is_near && written > 0,
            culprit: counts.culprit,
        }
    }

    /// The number that the board's own numbering gives the tromino of `sub`.
    pub fn number_of(&self, sub: &SubBoard) -> i64 {
        self.fit.map_or(sub.number() as i64, |fit| fit.scheme.number(sub))
    }
}

/// What a board has at the centres of the recursion's calls, counted by kind.
#[derive(Default)]
struct CentreCounts {
    /// The calls that have exactly the right L.
    sound: u128,
    /// The calls whose three cells share a label, whatever label the centre's fourth cell has.
    intact: u128,
    absent: u128,
    broken: u128,
    culprit: Option<Culprit>,
    /// Only the calls that wrote something vote, so a run that stopped early still has a scheme.
    poll: SchemePoll,
}

impl CentreCounts {
    fn of(board: &Board, roles: &[Role], tiling: &Tiling) -> Self {
        let checker = CallChecker::new(board, roles, *tiling);
        let mut counts = Self::default();
        for sub in tiling.in_order(Order::Depth) {
            let deviation = checker.deviation(&sub);
            counts.sound += u128::from(deviation.is_none());
            counts.intact += u128::from(matches!(deviation, None | Some(Deviation::AllFour)));
            counts.broken += u128::from(deviation == Some(Deviation::Broken));
            if deviation == Some(Deviation::Absent) {
                counts.absent += 1;
            } else {
                counts.poll.add(&sub, sub.tromino().cells().map(|cell| board.at(cell)));
            }
            let is_outermost =
                counts.culprit.is_none_or(|culprit| sub.level() > culprit.sub.level());
            if let Some(deviation) = deviation
                && is_outermost
                && !checker.is_excused(&sub, deviation)
            {
                counts.culprit = Some(Culprit { sub, deviation });
            }
        }
        counts
    }
}

/// The outermost sub-board whose centre differs from the textbook's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Culprit {
    /// The call as it should have been.
    pub sub: SubBoard,
    pub deviation: Deviation,
}

/// What a call's centre shows in place of its tromino.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deviation {
    /// An L that leaves out this quadrant, as if the hole were there.
    WrongL(Quadrant),
    /// One label on all four cells.
    AllFour,
    /// No tromino at all.
    Absent,
    /// The tromino's three cells do not share a label.
    Broken,
}

impl Culprit {
    /// Returns two sentences: the first names the sub-board and its hole, and the second says what
    /// its centre shows.
    pub fn describe(self, board: &Board, notation: Notation) -> [Phrase; 2] {
        let sub = self.sub;
        let sub_board = Phrase::CentreDiffers {
            size: Notation::size(sub.level()),
            origin: notation.cell(sub.origin()),
            hole: notation.cell(sub.hole()),
        };
        let cells = sub.tromino().cells();
        let places = cells.map(|cell| notation.cell(cell)).join(", ");
        let centre = match self.deviation {
            Deviation::WrongL(quadrant) if sub.level() == 1 => {
                Phrase::CentreSuitsHole { hole: notation.cell(sub.inner_corner(quadrant)) }
            }
            Deviation::WrongL(quadrant) => {
                Phrase::CentreSuitsQuadrant { quadrant: quadrant.into() }
            }
            Deviation::AllFour => Phrase::CentreIsFull,
            Deviation::Absent => Phrase::CentreIsBare { places },
            Deviation::Broken => Phrase::CentreIsBroken {
                places,
                labels: cells.map(|cell| board.show(board.at(cell))).join(", "),
            },
        };
        [sub_board, centre]
    }
}

struct CallChecker<'a> {
    board: &'a Board,
    tiling: Tiling,
    blanks: Blanks<'a>,
    /// Whether a 0 at the board's centre is the first tromino's number, and not a bare cell.
    counts_from_zero: bool,
}

impl<'a> CallChecker<'a> {
    fn new(board: &'a Board, roles: &[Role], tiling: Tiling) -> Self {
        let mut checker =
            Self { board, tiling, blanks: Blanks::of(board), counts_from_zero: false };
        if tiling.k() > 0 {
            let whole = tiling.whole();
            let is_numbered_one = |quadrant| {
                let cells = whole.child(quadrant).tromino().cells();
                cells.iter().filter(|&&cell| board.at(cell).number() == Some(1)).count() > 1
            };
            checker.counts_from_zero = roles[board.index(whole.tromino().corner())].is_tromino()
                || (tiling.k() > 1 && Quadrant::ALL.into_iter().any(is_numbered_one));
        }
        checker
    }

    /// The label at `cell`, unless it is one that means "uncovered" at the centre of `sub`.
    fn label(&self, sub: &SubBoard, cell: Cell) -> Option<Label> {
        let label = self.board.at(cell);
        let is_first_number =
            self.counts_from_zero && label == Label::ZERO && sub.level() == self.tiling.k();
        (is_first_number || !self.blanks.contains(label)).then_some(label)
    }

    /// Returns what is wrong at the centre of `sub`, or `None` if the centre is right.
    fn deviation(&self, sub: &SubBoard) -> Option<Deviation> {
        let labels = Quadrant::ALL.map(|quadrant| self.label(sub, sub.inner_corner(quadrant)));
        let share_a_label = |[a, b, c]: [Quadrant; 3]| {
            let first = labels[a as usize];
            first.is_some() && first == labels[b as usize] && first == labels[c as usize]
        };
        let hole_side = sub.tromino().orientation();
        let other_l =
            hole_side.others().into_iter().find(|lacking| share_a_label(lacking.others()));
        let is_bare = || hole_side.others().iter().all(|&part| labels[part as usize].is_none());
        match (share_a_label(hole_side.others()), other_l) {
            (true, None) => None,
            // A first tromino that is numbered 0 may touch a defect that is marked 0.
            (true, Some(_)) if labels[0] == Some(Label::ZERO) => None,
            (true, Some(_)) => Some(Deviation::AllFour),
            (false, Some(lacking)) => Some(Deviation::WrongL(lacking)),
            (false, None) if is_bare() => Some(Deviation::Absent),
            (false, None) => Some(Deviation::Broken),
        }
    }

    /// Whether the tromino of `sub` lacks only cells that the wrong Ls of smaller calls overwrote.
    fn is_excused(&self, sub: &SubBoard, deviation: Deviation) -> bool {
        // Only a 2×2 call has a cell of a larger call's tromino in its centre block.
        let is_overwritten = |cell: Cell| {
            matches!(self.deviation(&sub.descendant(cell, 1)), Some(Deviation::WrongL(_)))
        };
        if deviation != Deviation::Broken || sub.level() == 1 {
            return false;
        }
        let kept = sub.tromino().cells().into_iter().filter(|&cell| !is_overwritten(cell));
        let mut labels = kept.map(|cell| self.label(sub, cell));
        labels.next().is_none_or(|first| first.is_some() && labels.all(|label| label == first))
    }
}

/// A known numbering, and the number that it starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LabelScheme {
    pub numbering: Numbering,
    pub first: i64,
}

impl LabelScheme {
    /// The number that this scheme gives the tromino of `sub`.
    pub fn number(self, sub: &SubBoard) -> i64 {
        self.first + distance_from_first(self.numbering, sub)
    }
}

/// How far the number of the tromino of `sub` is from that of the first tromino.
fn distance_from_first(numbering: Numbering, sub: &SubBoard) -> i64 {
    numbering.label(sub) as i64 - 1
}

/// The scheme that most of a board's cells follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SchemeFit {
    pub scheme: LabelScheme,
    /// Whether every cell but the defect follows it.
    pub is_exact: bool,
}

/// Counts, for each known scheme, how many cells have the number that it predicts.
#[derive(Default)]
struct SchemePoll {
    /// There is a row for each of [`FIRST_NUMBERS`], and in it a count for each of
    /// [`Numbering::ALL`].
    votes: [[u128; Numbering::ALL.len()]; FIRST_NUMBERS.len()],
    /// How many cells have voted.
    voters: u128,
}

impl SchemePoll {
    /// Counts the votes of `labels`, which are on the cells that the tromino of `sub` should cover.
    fn add(&mut self, sub: &SubBoard, labels: [Label; 3]) {
        // The distances are costly to compute, so they are shared by all the first numbers.
        let distances = Numbering::ALL.map(|numbering| distance_from_first(numbering, sub));
        for (row, first) in self.votes.iter_mut().zip(FIRST_NUMBERS) {
            for (votes, distance) in row.iter_mut().zip(distances) {
                let expected = Some(first + distance);
                *votes += labels.iter().filter(|label| label.number() == expected).count() as u128;
            }
        }
        self.voters += 3;
    }

    /// Returns the scheme with the most votes, if over two thirds of the voters follow it. A tie
    /// goes to the more common scheme. `tromino_count` is the count for the whole board.
    fn winner(&self, tromino_count: u128) -> Option<SchemeFit> {
        let schemes = FIRST_NUMBERS
            .map(|first| Numbering::ALL.map(|numbering| LabelScheme { numbering, first }));
        let results = schemes.into_iter().flatten().zip(self.votes.into_iter().flatten());
        let (scheme, votes) = results.min_by_key(|&(_, votes)| Reverse(votes))?;
        let is_exact = votes == 3 * tromino_count;
        (3 * votes > 2 * self.voters).then_some(SchemeFit { scheme, is_exact })
    }
}
