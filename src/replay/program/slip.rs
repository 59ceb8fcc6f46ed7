//! Mistakes as changes to the textbook's program. A [`Slip`] is one of the classic mistakes that
//! can be replayed. A [`Change`] is any change of one expression or comparison, which `check` tries
//! in order to explain a wrong board.

use super::{BaseCase, Branch, Counter, Expression, Listing, Program, Relation, Style, Variable};
use crate::board::tiling::{Quadrant, Tiling};
use crate::text::{Phrase, Term};

/// How many expressions [`expressions_of`] returns for a branch, and the indices of the new hole's.
const EXPRESSION_COUNT: usize = 14;
const NEW_HOLE: [usize; 2] = [0, 1];
/// The index at which the expressions of the branch's test begin.
const FIRST_OF_TEST: usize = 10;
const RELATIONS: [Relation; 4] =
    [Relation::Less, Relation::AtMost, Relation::AtLeast, Relation::Greater];

/// A classic mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    /// Cells are marked with the global counter instead of the call's local copy.
    GlobalT,
    /// The counter is passed by value, so sibling calls take the same numbers.
    CounterByValue,
    /// The bottom-left quadrant's new hole has its column computed from `tr` instead of `tc`.
    RowForColumn,
    /// The tests use `>` instead of `>=`.
    GreaterThan,
    /// The cell that is marked in the top-left quadrant is a row too low.
    OffByOne,
    /// The call on a quadrant that has just been marked gets `dr, dc` instead of the marked cell.
    OldHole,
    /// A call on a 1×1 does not return, so the stack overflows.
    NoBaseCase,
}

impl Slip {
    /// Every slip.
    pub const ALL: [Self; 7] = [
        Self::GlobalT,
        Self::CounterByValue,
        Self::RowForColumn,
        Self::GreaterThan,
        Self::OffByOne,
        Self::OldHole,
        Self::NoBaseCase,
    ];

    /// The largest k at which a slip is run. The limit is low because every line is recorded.
    pub const MAX_K: u32 = 5;

    /// Returns the slip's name on the command line and the screen. Scripts rely on these names, so
    /// they must not change.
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

    /// Describes the general kind of mistake, without saying where in the program it is.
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

    /// Finds a board like `near` that the program with this slip gets wrong. The board has the same
    /// size if possible, and its defect is as close as possible.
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

    /// The textbook's program with this slip in it.
    pub fn program(self) -> Program {
        let mut program = Program::textbook();
        let branches = &mut program.branches;
        match self {
            Self::GlobalT => program.counter = Counter::WrittenDirectly,
            Self::CounterByValue => program.counter = Counter::PassedByValue,
            Self::RowForColumn => {
                let [_, column] = &mut branches[Quadrant::BottomLeft as usize].new_hole;
                column.variable = Variable::Tr;
            }
            Self::GreaterThan => {
                let halves = branches.iter_mut().flat_map(|branch| &mut branch.test);
                for half in halves.filter(|half| half.relation == Relation::AtLeast) {
                    half.relation = Relation::Greater;
                }
            }
            Self::OffByOne => {
                let [row, _] = &mut branches[Quadrant::TopLeft as usize].mark;
                row.offset = 0;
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

/// The textbook's program with something changed.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub program: Program,
    /// The classic mistake that this change is an example of, if any.
    pub slip: Option<Slip>,
}

/// The one line in which a program differs from the textbook's, written in C.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChangedLine {
    pub quadrant: Quadrant,
    /// The line as it should be.
    pub right: String,
}

impl From<Slip> for Change {
    fn from(slip: Slip) -> Self {
        Self { program: slip.program(), slip: Some(slip) }
    }
}

impl Change {
    /// Returns every change that alters a single expression or a single comparison.
    pub fn all_single() -> Vec<Self> {
        let mut changes = Vec::new();
        for quadrant in Quadrant::ALL {
            for index in 0..EXPRESSION_COUNT {
                let change = |new| Self::of_expression(quadrant, index, new);
                changes.extend(Expression::all().filter_map(change));
            }
            for half in 0..2 {
                let change = |new| Self::of_relation(quadrant, half, new);
                changes.extend(RELATIONS.into_iter().filter_map(change));
            }
        }
        changes
    }

    fn of_expression(quadrant: Quadrant, index: usize, new: Expression) -> Option<Self> {
        let mut program = Program::textbook();
        let branch = &mut program.branches[quadrant as usize];
        let old = std::mem::replace(expressions_of(branch).into_iter().nth(index)?, new);
        let is_nearby = old.variable == new.variable && old.has_half == new.has_half;
        // In a test, an off-by-one expression would duplicate a change of the comparison operator.
        if new == old || (index >= FIRST_OF_TEST && is_nearby) {
            return None;
        }
        let is_old_hole = NEW_HOLE.contains(&index) && new == branch.own_hole[index];
        let slip = if old.variable.is_row() != new.variable.is_row() {
            Some(Slip::RowForColumn)
        } else if is_old_hole {
            Some(Slip::OldHole)
        } else {
            is_nearby.then_some(Slip::OffByOne)
        };
        Some(Self { program, slip })
    }

    fn of_relation(quadrant: Quadrant, half: usize, new: Relation) -> Option<Self> {
        let mut program = Program::textbook();
        let old =
            std::mem::replace(&mut program.branches[quadrant as usize].test[half].relation, new);
        let slip = match (old, new) {
            (Relation::AtLeast, Relation::Greater) => Some(Slip::GreaterThan),
            (Relation::Less, Relation::AtMost) => Some(Slip::OffByOne),
            _ => None,
        };
        (old != new).then_some(Self { program, slip })
    }

    /// Returns the changed line, or `None` if several lines were changed.
    pub fn line(&self) -> Option<ChangedLine> {
        let [actual, right] =
            [self.program, Program::textbook()].map(|program| Listing::default().lines(&program));
        let mut differing =
            actual.iter().zip(&right).filter(|(line, right)| line.text() != right.text());
        let (_, line) = differing.next().filter(|_| differing.next().is_none())?;
        Some(ChangedLine { quadrant: line.quadrant?, right: line.text() })
    }
}

fn expressions_of(branch: &mut Branch) -> impl IntoIterator<Item = &mut Expression> {
    let Branch { test, own_origin, own_hole, mark, new_origin, new_hole } = branch;
    let of_test = test.iter_mut().flat_map(|half| [&mut half.left, &mut half.right]);
    [new_hole, new_origin, mark, own_hole, own_origin].into_iter().flatten().chain(of_test)
}

impl Expression {
    fn all() -> impl Iterator<Item = Self> {
        let forms =
            |variable, has_half| [0, 1, -1].map(|offset| Self { variable, has_half, offset });
        [Variable::Tr, Variable::Tc, Variable::Dr, Variable::Dc]
            .into_iter()
            .flat_map(move |variable| [forms(variable, false), forms(variable, true)].concat())
    }
}

impl Variable {
    fn is_row(self) -> bool {
        matches!(self, Self::Tr | Self::Dr)
    }
}
