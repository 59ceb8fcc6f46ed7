//! The classic mistakes, each as a change to the textbook's program.

use super::{BaseCase, Counter, Expression, Program, Relation, Style, Variable};
use crate::board::tiling::{Quadrant, Tiling};
use crate::text::{Phrase, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    /// Cells get the counter, and not the call's own copy of it.
    GlobalT,
    CounterByValue,
    /// The column of the hole that the bottom-left quadrant is given is worked out from `tr`.
    RowForColumn,
    /// The tests have `>` for `>=`.
    GreaterThan,
    /// The cell that is marked in the top-left quadrant is a row too low.
    OffByOne,
    /// A quadrant that has just been marked is given `dr, dc`, and not the marked cell.
    OldHole,
    NoBaseCase,
}

impl Slip {
    pub const ALL: [Self; 7] = [
        Self::GlobalT,
        Self::CounterByValue,
        Self::RowForColumn,
        Self::GreaterThan,
        Self::OffByOne,
        Self::OldHole,
        Self::NoBaseCase,
    ];

    /// The largest board on which a slip is run. Its run is recorded line by line.
    pub const MAX_K: u32 = 5;

    /// What the command line and the screen call it. These names are released.
    pub const fn name(self) -> &'static str {
        match self {
            Self::GlobalT => "global-t",
            Self::CounterByValue => "counter-by-value",
            Self::RowForColumn => "row-for-column",
            Self::GreaterThan => "greater-than",
            Self::OffByOne => "off-by-one",
            Self::OldHole => "old-hole",
            Self::NoBaseCase => "no-base-case",
        }
    }

    /// The mistake in a few words.
    pub fn summary(self) -> Term {
        match self {
            Self::GlobalT => Term::SlipGlobalT,
            Self::CounterByValue => Term::SlipCounterByValue,
            Self::RowForColumn => Term::SlipRowForColumn,
            Self::GreaterThan => Term::SlipGreaterThan,
            Self::OffByOne => Term::SlipOffByOne,
            Self::OldHole => Term::SlipOldHole,
            Self::NoBaseCase => Term::SlipNoBaseCase,
        }
    }

    /// The kind of mistake, wherever in a program it is made.
    pub fn kind(self) -> Term {
        match self {
            Self::GlobalT => Term::KindGlobalT,
            Self::RowForColumn => Term::KindRowForColumn,
            Self::GreaterThan => Term::KindGreaterThan,
            Self::OffByOne => Term::KindOffByOne,
            Self::OldHole => Term::KindOldHole,
            Self::CounterByValue | Self::NoBaseCase => self.summary(),
        }
    }

    /// How the mistake shows on the board.
    pub fn symptom(self) -> Phrase {
        match self {
            Self::GlobalT => Phrase::SymptomGlobalT,
            Self::CounterByValue => Phrase::SymptomCounterByValue,
            Self::RowForColumn => Phrase::SymptomRowForColumn,
            Self::GreaterThan => Phrase::SymptomGreaterThan,
            Self::OffByOne => Phrase::SymptomOffByOne,
            Self::OldHole => Phrase::SymptomOldHole,
            Self::NoBaseCase => Phrase::SymptomNoBaseCase,
        }
    }

    /// The board that is most like `near` among those that the program with this slip gets wrong:
    /// of the same size if it can be, and with its defect as close as it can be.
    pub fn failing_board(self, near: Tiling) -> Option<Tiling> {
        let style = Style::in_textbook_order(BaseCase::Return);
        let fails = |tiling: &Tiling| {
            style.run(&self.program(), tiling) != style.run(&Program::textbook(), tiling)
        };
        (near.k()..=Self::MAX_K).find_map(|k| {
            let wanted = near.resized(k).defect();
            let mut defects: Vec<_> = near.resized(k).window().cells().collect();
            defects
                .sort_by_key(|cell| cell.row.abs_diff(wanted.row) + cell.col.abs_diff(wanted.col));
            defects.into_iter().map(|defect| Tiling::clamped(k, defect)).find(fails)
        })
    }

    pub fn program(self) -> Program {
        let mut program = Program::textbook();
        let branches = &mut program.branches;
        match self {
            Self::GlobalT => program.counter = Counter::WrittenDirectly,
            Self::CounterByValue => program.counter = Counter::PassedByValue,
            Self::RowForColumn => {
                let [_, column] = &mut branches[Quadrant::BottomLeft as usize].new_hole;
                *column = Expression::BeforeMiddle(Variable::Tr);
            }
            Self::GreaterThan => {
                let conditions = branches.iter_mut().flat_map(|branch| &mut branch.test);
                for condition in
                    conditions.filter(|condition| condition.relation == Relation::AtLeast)
                {
                    condition.relation = Relation::Greater;
                }
            }
            Self::OffByOne => {
                let [row, _] = &mut branches[Quadrant::TopLeft as usize].mark;
                *row = Expression::AfterMiddle(Variable::Tr);
            }
            Self::OldHole => {
                for branch in branches {
                    branch.new_hole = branch.own_hole;
                }
            }
            Self::NoBaseCase => program.has_base_case = false,
        }
        program
    }
}
