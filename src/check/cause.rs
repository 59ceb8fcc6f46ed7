//! Finds a mistake that makes the textbook's program print a given board.
//!
//! Changes to the textbook's program are tried one by one. A mistake is named only if the changed
//! program prints exactly this board. If several changes do, only what they have in common is
//! reported. The program that really printed the board may have quite another mistake.

use std::collections::HashMap;

use super::pieces::Blanks;
use super::{CheckedBoard, Fault};
use crate::board::tiling::{Cell, Tiling};
use crate::check::read::{Board, Label};
use crate::replay::program::{
    BaseCase, Change, ChangedLine, Counter, Program, Slip, Style, Written,
};
use crate::text::Phrase;

/// A wrong line of code is named only from this k up. On a smaller board, some change fits by
/// chance too often.
const MIN_K_FOR_LINES: u32 = 3;
/// Every single change is tried up to `MAX_K_FOR_LINES`, and the few slips up to `MAX_K_FOR_SLIPS`.
/// On larger boards the search would be noticeably slow.
const MAX_K_FOR_LINES: u32 = 6;
const MAX_K_FOR_SLIPS: u32 = 8;
/// The most alternative defect cells to try, since each one costs a whole search.
const MAX_OTHER_DEFECTS: usize = 8;

/// The slips that can be recognised from one board. Passing the counter by value is not among them,
/// since it only makes numbers repeat, which has other causes too.
const RECOGNISABLE_SLIPS: [Slip; 5] =
    [Slip::GlobalT, Slip::RowForColumn, Slip::GreaterThan, Slip::OffByOne, Slip::OldHole];

/// A mistake that would explain a wrong board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The board is right for the defect with its row and column swapped.
    SwappedCoordinates,
    /// Every tromino is in the right place, but some that touch share a label.
    NumbersRepeat,
    /// A classic mistake, with its line if that is certain.
    Slip { slip: Slip, line: Option<ChangedLine> },
    /// This line is wrong, but not in the way of any classic mistake.
    WrongExpression(ChangedLine),
}

impl Cause {
    pub(super) fn find(checked: &CheckedBoard) -> Option<Self> {
        let comparison = checked.comparison.filter(|_| !checked.is_correct())?;
        let tiling = comparison.tiling;
        if let [Fault::DefectElsewhere { found, expected }] = checked.faults[..]
            && found == Cell::new(expected.col, expected.row)
            && tiling.k() > 1
        {
            return Some(Self::SwappedCoordinates);
        }
        let has_only_merged_pieces =
            checked.faults.iter().all(|fault| matches!(fault, Fault::WrongSize { .. }));
        if comparison.has_its_shapes {
            return has_only_merged_pieces.then_some(Self::NumbersRepeat);
        }
        let fits = fitting_changes(checked, &tiling);
        let slip = common(fits.iter().map(|change| change.slip));
        let line = common(fits.iter().map(Change::line));
        match slip {
            Some(Slip::GlobalT) => Some(Self::Slip { slip: Slip::GlobalT, line: None }),
            _ if tiling.k() < MIN_K_FOR_LINES => None,
            Some(slip) => Some(Self::Slip { slip, line }),
            None => line.map(Self::WrongExpression),
        }
    }

    /// The cause's name in JSON and CSV. Scripts rely on these names, so they must not change.
    pub fn name(&self) -> &'static str {
        match self {
            Self::SwappedCoordinates => "swapped-coordinates",
            Self::NumbersRepeat => "numbers-repeat",
            Self::Slip { slip, .. } => slip.name(),
            Self::WrongExpression(_) => "wrong-expression",
        }
    }

    /// Returns the changes to the textbook's program that belong to this cause.
    pub fn changes(&self) -> Vec<Change> {
        let is_meant = |change: &Change| match self {
            Self::Slip { slip, .. } => change.slip == Some(*slip),
            Self::WrongExpression(line) => change.line().as_ref() == Some(line),
            Self::NumbersRepeat | Self::SwappedCoordinates => false,
        };
        let slips = RECOGNISABLE_SLIPS.map(Change::from);
        slips.into_iter().chain(Change::all_single()).filter(is_meant).collect()
    }

    /// The slip whose replay shows this kind of mistake.
    pub fn slip(&self) -> Option<Slip> {
        match self {
            Self::NumbersRepeat => Some(Slip::CounterByValue),
            Self::Slip { slip, .. } => Some(*slip),
            Self::SwappedCoordinates | Self::WrongExpression(_) => None,
        }
    }

    /// The sentence that names the mistake.
    pub fn summary(&self) -> Phrase {
        match self {
            Self::SwappedCoordinates => Phrase::CauseSwapped,
            Self::NumbersRepeat => Phrase::CauseNumbersRepeat,
            Self::WrongExpression(_) => Phrase::CauseOneLine,
            Self::Slip { slip, .. } => {
                Phrase::CauseIs { name: slip.name().to_owned(), mistake: slip.kind() }
            }
        }
    }

    /// The summary and, if it is known, the line of the textbook's program that was changed.
    pub fn describe(&self) -> Vec<Phrase> {
        let line = match self {
            Self::Slip { line, .. } => line.as_ref(),
            Self::WrongExpression(line) => Some(line),
            Self::SwappedCoordinates | Self::NumbersRepeat => None,
        };
        let right_line = line.map(|line| Phrase::LineShouldBe {
            quadrant: line.quadrant.into(),
            line: line.right.clone(),
        });
        [self.summary()].into_iter().chain(right_line).collect()
    }
}

/// Returns the changes that make the textbook's program print the checked board.
fn fitting_changes(checked: &CheckedBoard, tiling: &Tiling) -> Vec<Change> {
    if !(2..=MAX_K_FOR_SLIPS).contains(&tiling.k()) {
        return Vec::new();
    }
    let board = &checked.board;
    let pattern = BoardPattern::new(board, tiling.k());
    let mut changes = Vec::from(RECOGNISABLE_SLIPS.map(Change::from));
    if tiling.k() <= MAX_K_FOR_LINES {
        changes.extend(Change::all_single());
    }
    let fits = |change: &Change, defect| pattern.is_printed_by(&change.program, defect);
    if !changes.iter().any(|change| fits(change, tiling.defect())) {
        return Vec::new();
    }
    // If the defect is only a guess, another change may print the same board for another defect.
    // Keep both changes, so that neither is reported as the only explanation.
    let mut defects = vec![tiling.defect()];
    if let Some(guess) = checked.defect.filter(|_| checked.defect_candidates > 1) {
        let is_alike = |&cell: &Cell| cell != guess && board.at(cell) == board.at(guess);
        defects.extend(board.window().cells().filter(is_alike).take(MAX_OTHER_DEFECTS));
    }
    changes.retain(|change| defects.iter().any(|&defect| fits(change, defect)));
    changes
}

/// The value that all of `values` have, if there are any and they agree.
fn common<T: PartialEq>(mut values: impl Iterator<Item = Option<T>>) -> Option<T> {
    let first = values.next()??;
    values.all(|value| value.as_ref() == Some(&first)).then_some(first)
}

/// A board reduced to which cells share a label, so that it can be compared with a program's output
/// even if the two number their trominoes differently.
pub struct BoardPattern {
    k: u32,
    /// For each cell in reading order, an index into `facts`. Equal labels have equal indices.
    groups: Vec<usize>,
    facts: Vec<GroupFacts>,
}

/// The properties of a group of cells that share one label.
#[derive(Clone, Copy)]
struct GroupFacts {
    is_blank: bool,
    is_zero: bool,
    size: usize,
}

impl BoardPattern {
    /// `board` must have side 2^`k`.
    pub fn new(board: &Board, k: u32) -> Self {
        let blanks = Blanks::of(board);
        let mut facts = Vec::new();
        let mut known = HashMap::new();
        let mut groups = Vec::new();
        for &label in board.labels() {
            let group = *known.entry(label).or_insert_with(|| {
                let is_blank = blanks.contains(label);
                facts.push(GroupFacts { is_blank, is_zero: label == Label::ZERO, size: 0 });
                facts.len() - 1
            });
            facts[group].size += 1;
            groups.push(group);
        }
        Self { k, groups, facts }
    }

    /// Whether `program` prints this board for `defect`, in any style.
    pub fn is_printed_by(&self, program: &Program, defect: Cell) -> bool {
        let tiling = Tiling::clamped(self.k, defect);
        let matches = |style: Style, is_strict| {
            self.mismatches(&style.run(program, &tiling), &tiling, is_strict).next().is_none()
        };
        let matches_in_some_order =
            |base_case| Style::all_with(base_case).any(|style| matches(style, true));
        if program.counter != Counter::CopiedToLocal {
            let base_cases = [BaseCase::Return, BaseCase::CountAndReturn, BaseCase::Fill];
            return base_cases.into_iter().any(matches_in_some_order);
        }
        // With a local `t`, the order of the quadrants affects only cells that are written twice.
        // So a single run that ignores those cells is enough to rule out most programs.
        [BaseCase::Return, BaseCase::Fill].into_iter().any(|base_case| {
            matches(Style::in_textbook_order(base_case), false) && matches_in_some_order(base_case)
        })
    }

    /// The indices of the cells at which the program's numbers and the board's labels do not
    /// correspond one to one. Cells that are written twice count only if `is_strict`.
    fn mismatches(
        &self,
        cells: &[Written],
        tiling: &Tiling,
        is_strict: bool,
    ) -> impl Iterator<Item = usize> {
        let defect = tiling.size().index_of(tiling.defect());
        let mut value_of_group = vec![0; self.facts.len()];
        // A program's largest number is always less than twice the number of cells.
        let mut is_value_paired = vec![false; 2 * cells.len()];
        (0..cells.len()).filter(move |&index| {
            let Written { value, is_contested } = cells[index];
            let group = self.groups[index];
            let facts = self.facts[group];
            let agrees = if is_contested && !is_strict {
                true
            } else if value == 0 {
                // Any label that is on only one cell may be the mark for the defect.
                facts.is_blank || (index == defect && facts.size == 1)
            } else if facts.is_blank && !(facts.is_zero && value == 1) {
                false
            } else if value_of_group[group] == 0 && !is_value_paired[value as usize] {
                value_of_group[group] = value;
                is_value_paired[value as usize] = true;
                true
            } else {
                value_of_group[group] == value
            };
            !agrees
        })
    }
}
