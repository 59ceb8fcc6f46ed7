//! Finds every board among whatever else a program printed.
//!
//! Each way of reading proposes *candidates*, the most common way first. One that is beyond doubt
//! claims its lines, so that the later ways have little left to look at. `choice` then says which
//! of the candidates are the program's finished boards.

mod blank;
mod choice;
mod verbatim;

use super::candidate::Candidate;
use super::lines::InputLine;
use super::{ReadError, Reading, delimited, fixed_width, separated};

/// The finished boards in `text`, in order. `lines` are its lines, and `tables` its nested lists.
/// There are none if nothing is much like a tiling.
pub fn finished_boards(
    text: &str,
    lines: &[InputLine],
    tables: Vec<Candidate>,
) -> Result<Found, ReadError> {
    let mut search = Search::new(text, tables);
    search.run(lines, separated::candidates);
    search.run(lines, |part| Vec::from_iter(delimited::read(part)));
    search.run(lines, blank::candidates);
    search.run(lines, fixed_width::candidates);
    for splitting in verbatim::SPLITTINGS {
        let unclaimed = verbatim::lines(text, splitting, |number| !search.is_claimed[number]);
        search.run(&unclaimed, verbatim::candidates);
    }

    let choice = choice::choose(search.tables, search.candidates, search.is_claimed.len());
    if choice.finished.is_empty() {
        return Ok(choice.unfinished.map_or(Found::Nothing, Found::Unfinished));
    }
    // A board that is cut short or ragged must not go unnoticed beside one that is right.
    for rest in unclaimed_parts(lines, &choice.is_taken) {
        separated::ensure_no_remnant(rest)?;
    }
    Ok(Found::Finished(choice.finished))
}

/// What a search came to.
pub enum Found {
    /// At least one board with trominoes on it.
    Finished(Vec<Reading>),
    /// Only bare boards, of which this is the last.
    Unfinished(Reading),
    /// Nothing that is much like a board.
    Nothing,
}

/// The candidates so far.
struct Search {
    tables: Vec<Candidate>,
    candidates: Vec<Candidate>,
    /// For each line number, whether the line is known to be a row of some board.
    is_claimed: Vec<bool>,
}

impl Search {
    fn new(text: &str, tables: Vec<Candidate>) -> Self {
        // Lines are numbered from 1, and the last may have no line break.
        let mut is_claimed = vec![false; text.matches('\n').count() + 2];
        for table in &tables {
            is_claimed[table.lines.clone()].fill(true);
        }
        Self { tables, candidates: Vec::new(), is_claimed }
    }

    /// Adds what `propose` finds in each unclaimed part of `lines`.
    fn run(&mut self, lines: &[InputLine], propose: impl Fn(&[InputLine]) -> Vec<Candidate>) {
        let found: Vec<_> = unclaimed_parts(lines, &self.is_claimed).flat_map(propose).collect();
        for candidate in found {
            // Two rows of a larger board can look like a 2×2 one, if they are split wrongly.
            if candidate.side() > 2 && (candidate.is_whole() || candidate.is_bare()) {
                self.is_claimed[candidate.lines.clone()].fill(true);
            }
            self.candidates.push(candidate);
        }
    }
}

/// The longest parts of `lines` in which no line is claimed.
fn unclaimed_parts<'a, 'text>(
    lines: &'a [InputLine<'text>],
    is_claimed: &[bool],
) -> impl Iterator<Item = &'a [InputLine<'text>]> {
    lines.split(|line| is_claimed[line.number]).filter(|part| !part.is_empty())
}
