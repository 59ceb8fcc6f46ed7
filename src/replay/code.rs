//! The text of a program, and the names in it, as the panes beside a replay show them.

use super::program::{
    Arguments, Branch, Counter, Expression, Listing, ListingLine, Program, Syntax,
};
use super::{Call, LinePlace, Moment};
use crate::board::tiling::{Quadrant, Statement};
use crate::text::Phrase;
use crate::text::notation::Notation;

/// A line of one of a program's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SourceLine {
    pub file: usize,
    /// The line number, counted from 1.
    pub number: usize,
}

/// A program at one moment of its run.
#[derive(Clone, Debug)]
pub struct Code {
    pub name: CodeName,
    pub lines: Vec<ListingLine>,
    /// The indices of the lines that have just run. One statement may span two lines.
    pub current: Vec<usize>,
    /// The branch that is running or has just ended, if the code has one for each quadrant.
    pub branch: Option<Quadrant>,
}

#[derive(Clone, Debug)]
pub enum CodeName {
    Listing(Listing),
    File(String),
}

/// A program whose run can be followed line by line. The user's choice of `listing` matters only if
/// the program can be shown in several languages.
pub trait Source {
    fn code(&self, moment: &Moment, listing: Listing) -> Code;

    /// Returns the names of each call's variables, except `t`. The outline has none.
    fn variables(&self, listing: Listing) -> Vec<String>;

    /// Returns the values of the variables in `call`. Locals are unset unless the call `has_begun`.
    fn values(&self, call: &Call, has_begun: bool, notation: Notation) -> Vec<String>;

    /// Returns the name of the global counter, if each call copies the counter to its own `t`.
    fn counter(&self, listing: Listing) -> Option<&'static str>;
}

impl Source for Program {
    fn code(&self, moment: &Moment, listing: Listing) -> Code {
        let listing = listing.able_to_show(self);
        let lines = listing.lines(self);
        let name = CodeName::Listing(listing);
        let place = moment.line.map(|line| line.place);
        let Some(LinePlace::Textbook { statement, holds_hole }) = place else {
            return Code { name, lines, current: Vec::new(), branch: None };
        };
        let current = (0..lines.len()).filter(|&index| lines[index].runs(statement, holds_hole));
        let has_ended_last_branch = statement == Statement::Return && listing != Listing::Outline;
        let branch =
            statement.quadrant().or(has_ended_last_branch.then_some(Quadrant::BottomRight));
        Code { name, current: current.collect(), lines, branch }
    }

    fn variables(&self, listing: Listing) -> Vec<String> {
        match listing.able_to_show(self) {
            Listing::Real(_) => ["tr", "tc", "dr", "dc", "size", "s"].map(String::from).into(),
            Listing::Outline => Vec::new(),
        }
    }

    fn values(&self, call: &Call, has_begun: bool, notation: Notation) -> Vec<String> {
        let Arguments { tr, tc, dr, dc, size } = call.arguments;
        let half = if has_begun { call.arguments.s().to_string() } else { "-".to_owned() };
        let places = [tr, tc, dr, dc].map(|place| notation.place(place));
        places.into_iter().chain([size.to_string(), half]).collect()
    }

    fn counter(&self, listing: Listing) -> Option<&'static str> {
        Some(listing.able_to_show(self).counter_name())
    }
}

/// Narrates the line that has just run.
pub struct LineNarrator<'a> {
    program: &'a Program,
    call: Call,
    statement: Statement,
    holds_hole: bool,
    counter: u128,
    notation: Notation,
    listing: Listing,
}

impl<'a> LineNarrator<'a> {
    /// Creates the narrator for `moment`, or returns `None` if no call is in progress.
    pub fn new(
        program: &'a Program,
        moment: &Moment,
        notation: Notation,
        listing: Listing,
    ) -> Option<Self> {
        let listing = listing.able_to_show(program);
        let LinePlace::Textbook { statement, holds_hole } = moment.line?.place else { return None };
        let call = moment.call()?;
        let counter = moment.counter;
        Some(Self { program, call, statement, holds_hole, counter, notation, listing })
    }

    /// Describes what the line did.
    pub fn effect(&self) -> Phrase {
        match (self.listing, self.statement) {
            (_, Statement::TestSize) if !self.program.has_base_case => self.beginning(),
            (_, Statement::Return) => Phrase::Returns { size: self.size(), origin: self.origin() },
            (Listing::Real(syntax), statement) => self.with_values(statement, syntax),
            (Listing::Outline, statement) => self.in_words(statement),
        }
    }

    /// Explains what the line's effect means for the algorithm.
    pub fn meaning(&self) -> Phrase {
        let t = self.notation.number(self.call.t);
        match self.statement {
            Statement::TestSize if !self.program.has_base_case => Phrase::NothingStopsIt,
            Statement::TestSize if self.call.arguments.size == 1 => Phrase::CallIsBaseCase,
            Statement::TestSize if self.listing == Listing::Outline => Phrase::CallGoesOn,
            Statement::TestSize => self.beginning(),
            Statement::TakeNumber => Phrase::CellsToWrite,
            Statement::TestHole(quadrant) if self.holds_hole => {
                Phrase::NeedsNoMark { quadrant: quadrant.into() }
            }
            Statement::TestHole(quadrant) => Phrase::NeedsMark { quadrant: quadrant.into() },
            Statement::Mark(_) if self.counter == self.call.t => Phrase::MarkIsHole,
            Statement::Mark(_) => Phrase::WhyLocal {
                name: self.listing.counter_name().to_owned(),
                count: self.notation.number(self.counter),
            },
            Statement::Recurse(_) => Phrase::Waits { t },
            Statement::Return => Phrase::MarksMake { t },
        }
    }

    fn size(&self) -> String {
        Notation::length(self.call.arguments.size as u64)
    }

    fn origin(&self) -> String {
        self.notation.cell(self.call.window.origin)
    }

    fn hole_of(&self, arguments: &Arguments) -> String {
        self.notation.any_cell([arguments.dr, arguments.dc])
    }

    fn beginning(&self) -> Phrase {
        // The first call also shows what the parameters stand for.
        let named = |names: &str, cell: String| match self.call.number {
            1 => format!("{names} = {cell}"),
            _ => cell,
        };
        Phrase::CallBegins {
            name: "cover".to_owned(),
            size: self.size(),
            origin: named("(tr, tc)", self.origin()),
            hole: named("(dr, dc)", self.hole_of(&self.call.arguments)),
        }
    }

    fn in_words(&self, statement: Statement) -> Phrase {
        let arguments = &self.call.arguments;
        let t = self.notation.number(self.call.t);
        let hole = self.hole_of(arguments);
        match statement {
            Statement::TestSize | Statement::Return => self.beginning(),
            Statement::TakeNumber => Phrase::TakesNumber { t },
            Statement::TestHole(quadrant) if self.holds_hole => {
                Phrase::HoleIsIn { hole, quadrant: quadrant.into() }
            }
            Statement::TestHole(quadrant) => {
                Phrase::HoleIsNotIn { hole, quadrant: quadrant.into() }
            }
            Statement::Mark(quadrant) => {
                let mark = arguments.evaluate(self.program.branch(quadrant).mark);
                Phrase::Marks { cell: self.notation.any_cell(mark), quadrant: quadrant.into(), t }
            }
            Statement::Recurse(quadrant) => {
                let hole = self.hole_of(&self.program.branch(quadrant).call(arguments));
                Phrase::Recurses { quadrant: quadrant.into(), hole }
            }
        }
    }

    fn with_values(&self, statement: Statement, syntax: Syntax) -> Phrase {
        let arguments = &self.call.arguments;
        let s = Notation::length(arguments.s() as u64);
        let t = self.notation.number(self.call.t);
        match statement {
            Statement::TestSize | Statement::Return => Phrase::TestIs {
                code: "size == 1".to_owned(),
                values: format!("{} == 1", self.size()),
                result: syntax.truth(arguments.size == 1).to_owned(),
            },
            Statement::TakeNumber => Phrase::TakesNumberAndHalf { t, size: self.size(), s },
            Statement::TestHole(quadrant) => {
                let test = |show: &dyn Fn(Expression) -> String| {
                    let halves = self.program.branch(quadrant).test;
                    halves
                        .map(|half| {
                            format!("{} {} {}", show(half.left), half.relation, show(half.right))
                        })
                        .join(syntax.and())
                };
                Phrase::TestIs {
                    code: test(&|expression| expression.to_string()),
                    values: test(&|expression| self.value(expression)),
                    result: syntax.truth(self.holds_hole).to_owned(),
                }
            }
            Statement::Mark(quadrant) => self.mark_with_values(quadrant),
            Statement::Recurse(quadrant) => {
                let Branch { own_origin, own_hole, new_origin, new_hole, .. } =
                    *self.program.branch(quadrant);
                let places =
                    if self.holds_hole { [own_origin, own_hole] } else { [new_origin, new_hole] }
                        .concat();
                let mut code: Vec<_> =
                    places.iter().map(Expression::to_string).chain(["s".to_owned()]).collect();
                let mut values: Vec<_> =
                    places.iter().map(|&place| self.value(place)).chain([s]).collect();
                if self.program.counter == Counter::PassedByValue {
                    code.push("tile".to_owned());
                    values.push(t);
                }
                Phrase::LineIs {
                    code: format!("cover({})", code.join(", ")),
                    values: format!("cover({})", values.join(", ")),
                }
            }
        }
    }

    fn mark_with_values(&self, quadrant: Quadrant) -> Phrase {
        let [row, col] = self.program.branch(quadrant).mark;
        let writes_counter = self.program.counter == Counter::WrittenDirectly;
        let name = if writes_counter { "tile" } else { "t" };
        let number = self.notation.number(if writes_counter { self.counter } else { self.call.t });
        Phrase::LineIs {
            code: format!("board[{row}][{col}] = {name}"),
            values: format!("board[{}][{}] = {number}", self.value(row), self.value(col)),
        }
    }

    fn value(&self, expression: Expression) -> String {
        let value = self.call.arguments.value_of(expression);
        self.notation.place(value)
    }
}
