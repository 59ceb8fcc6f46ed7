//! Names the mistake in a program from the board that it printed.
//!
//! A mistake is named only if a program with it prints exactly this board, and then only what all
//! the programs that do have in common is said.

use super::reproduction::Target;
use super::{Fault, Verdict};
use crate::program::{Change, ChangedLine, Slip};
use crate::text::Phrase;
use crate::tiling::{Cell, Tiling};

/// On a smaller board, some change fits by chance too often.
const MIN_K_FOR_LINES: u32 = 3;
/// On larger boards than these, the search would take longer than a blink.
const MAX_K_FOR_LINES: u32 = 6;
const MAX_K_FOR_SLIPS: u32 = 8;

/// The slips that one board can tell apart. A counter that is passed by value only makes numbers
/// repeat, which has other causes too.
const TELLING_SLIPS: [Slip; 5] =
    [Slip::GlobalT, Slip::RowForColumn, Slip::GreaterThan, Slip::OffByOne, Slip::OldHole];

/// Why a board is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The board is right for the defect with its row and column swapped.
    SwappedCoordinates,
    /// Every tromino is in its place, but some that touch have one label.
    NumbersRepeat,
    /// A classic mistake, with its line if that is certain.
    Slip { slip: Slip, line: Option<ChangedLine> },
    /// This line is wrong, in no one way that has a name.
    WrongExpression(ChangedLine),
}

impl Cause {
    pub(super) fn find(verdict: &Verdict) -> Option<Self> {
        let comparison = verdict.comparison.filter(|_| !verdict.is_correct())?;
        let tiling = comparison.tiling;
        if let [Fault::DefectElsewhere { found, expected }] = verdict.faults[..]
            && found == Cell::new(expected.col, expected.row)
            && tiling.k() > 1
        {
            return Some(Self::SwappedCoordinates);
        }
        let has_only_merged_pieces =
            verdict.faults.iter().all(|fault| matches!(fault, Fault::WrongSize { .. }));
        if comparison.has_its_shapes {
            return has_only_merged_pieces.then_some(Self::NumbersRepeat);
        }
        let fits = fitting_changes(verdict, &tiling);
        let slip = common(fits.iter().map(|change| change.slip));
        let line = common(fits.iter().map(Change::line));
        match slip {
            Some(Slip::GlobalT) => Some(Self::Slip { slip: Slip::GlobalT, line: None }),
            _ if tiling.k() < MIN_K_FOR_LINES => None,
            Some(slip) => Some(Self::Slip { slip, line }),
            None => line.map(Self::WrongExpression),
        }
    }

    /// What JSON and CSV call it. These names are released.
    pub fn name(&self) -> &'static str {
        match self {
            Self::SwappedCoordinates => "swapped-coordinates",
            Self::NumbersRepeat => "numbers-repeat",
            Self::Slip { slip, .. } => slip.name(),
            Self::WrongExpression(_) => "wrong-expression",
        }
    }

    /// The slip whose replay shows this kind of mistake.
    pub fn slip(&self) -> Option<Slip> {
        match self {
            Self::NumbersRepeat => Some(Slip::CounterByValue),
            Self::Slip { slip, .. } => Some(*slip),
            Self::SwappedCoordinates | Self::WrongExpression(_) => None,
        }
    }

    pub fn describe(&self) -> Vec<Phrase> {
        let mended = |line: &ChangedLine| Phrase::LineShouldBe {
            quadrant: line.quadrant.into(),
            line: line.right.clone(),
        };
        match self {
            Self::SwappedCoordinates => vec![Phrase::CauseSwapped],
            Self::NumbersRepeat => vec![Phrase::CauseNumbersRepeat],
            Self::WrongExpression(line) => vec![Phrase::CauseOneLine, mended(line)],
            Self::Slip { slip, line } => {
                let cause = Phrase::CauseIs { name: slip.name().to_owned(), mistake: slip.kind() };
                [cause].into_iter().chain(line.as_ref().map(mended)).collect()
            }
        }
    }
}

/// The changes with which the textbook's program prints the board.
fn fitting_changes(verdict: &Verdict, tiling: &Tiling) -> Vec<Change> {
    if !(2..=MAX_K_FOR_SLIPS).contains(&tiling.k()) {
        return Vec::new();
    }
    let target = Target::new(&verdict.board, tiling.k());
    let mut changes = Vec::from(TELLING_SLIPS.map(Change::from));
    if tiling.k() <= MAX_K_FOR_LINES {
        changes.extend(Change::all_single());
    }
    changes.retain(|change| target.is_printed_by(&change.program, tiling.defect()));
    changes
}

/// The value that all of `values` have, if there are any and they agree.
fn common<T: PartialEq>(mut values: impl Iterator<Item = Option<T>>) -> Option<T> {
    let first = values.next()??;
    values.all(|value| value.as_ref() == Some(&first)).then_some(first)
}
