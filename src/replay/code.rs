//! The text of a program, and the names in it, as the panes beside a replay show them.

use super::program::{Arguments, Listing, ListingLine, Program};
use super::{Call, LinePlace, Moment};
use crate::board::tiling::{Quadrant, Statement};
use crate::text::notation::Notation;

/// A line of one of a program's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SourceLine {
    pub file: usize,
    /// Counted from 1, as an editor counts.
    pub number: usize,
}

/// A program at one moment of its run.
#[derive(Clone, Debug)]
pub struct Code {
    pub name: CodeName,
    pub lines: Vec<ListingLine>,
    /// The indices of the lines that have just run. One statement may take two.
    pub current: Vec<usize>,
    /// The branch that is running or has just ended, if the code has one for each quadrant.
    pub branch: Option<Quadrant>,
}

#[derive(Clone, Debug)]
pub enum CodeName {
    Listing(Listing),
    File(String),
}

/// A program whose run can be followed line by line. The user's choice of `listing` matters only to
/// one that can be written in several languages.
pub trait Source {
    fn code(&self, moment: &Moment, listing: Listing) -> Code;

    /// The names of each call's variables, but for its `t`. An outline has none.
    fn variables(&self, listing: Listing) -> Vec<String>;

    /// Their values in `call`. Its local ones are not set until it has `begun`.
    fn values(&self, call: &Call, has_begun: bool, notation: Notation) -> Vec<String>;

    /// The name of the global counter, if each call has a `t` that it took from there.
    fn counter(&self, listing: Listing) -> Option<&'static str>;
}

impl Source for Program {
    fn code(&self, moment: &Moment, listing: Listing) -> Code {
        let listing = listing.able_to_show(self);
        let lines = listing.lines(self);
        let Some(LinePlace::Textbook { statement, holds_hole }) =
            moment.line.map(|line| line.place)
        else {
            return Code {
                name: CodeName::Listing(listing),
                lines,
                current: Vec::new(),
                branch: None,
            };
        };
        let has_ended_last_branch = statement == Statement::Return && listing != Listing::Outline;
        Code {
            name: CodeName::Listing(listing),
            current: (0..lines.len())
                .filter(|&index| lines[index].runs(statement, holds_hole))
                .collect(),
            branch: statement.quadrant().or(has_ended_last_branch.then_some(Quadrant::BottomRight)),
            lines,
        }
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
