//! The words for a step of the recursion, and for a line of its code.

use crate::notation::Notation;
use crate::run::quadrant_term;
use crate::text::Phrase;
use crate::tiling::{Place, Statement, SubBoard};

/// Where numbers must be shorter than this, room is so tight that the sentence is shortened too.
const MIN_DIGITS_FOR_FULL_SENTENCE: usize = 7;

/// Says where the sub-board has its hole, and then what its tromino does.
pub fn of_step(sub: &SubBoard, is_last: bool, notation: Notation) -> [Phrase; 2] {
    let number = notation.number(sub.number());
    let effect = match sub.level() {
        _ if is_last => Phrase::LastTromino { number },
        1 => Phrase::FillsSubBoard { number },
        _ => Phrase::GoesAtCentre { number },
    };
    [where_the_hole_is(sub, notation), effect]
}

fn where_the_hole_is(sub: &SubBoard, notation: Notation) -> Phrase {
    let size = Notation::size(sub.level());
    let origin = notation.cell(sub.origin());
    let hole = notation.cell(sub.hole());
    let quadrant = quadrant_term(sub.tromino().orientation());
    let is_tight = notation.digits < MIN_DIGITS_FOR_FULL_SENTENCE;
    match sub.depth() {
        0 if is_tight => Phrase::BoardInShort { size, cell: hole, quadrant },
        0 => Phrase::BoardHasDefect { size, cell: hole, quadrant },
        _ if is_tight => Phrase::SubBoardInShort { size, origin, hole, quadrant },
        _ => Phrase::SubBoardHasHole { size, origin, hole, quadrant },
    }
}

/// Says what the line has just done, and then what follows from that.
pub fn of_line(place: Place, notation: Notation) -> [Phrase; 2] {
    let sub = place.sub();
    let t = notation.number(sub.number());
    let size = Notation::size(sub.level());
    let origin = notation.cell(sub.origin());
    let hole = notation.cell(sub.hole());
    match place.statement() {
        Statement::TestSize => [
            Phrase::CallBegins { size, origin, hole },
            if sub.level() == 0 { Phrase::CallIsBaseCase } else { Phrase::CallGoesOn },
        ],
        Statement::TakeNumber => [Phrase::TakesNumber { t }, Phrase::CellsToWrite],
        Statement::TestHole(quadrant) if place.has_hole(quadrant) => {
            [Phrase::HoleIsIn { hole, quadrant: quadrant_term(quadrant) }, Phrase::NeedsNoMark]
        }
        Statement::TestHole(quadrant) => {
            [Phrase::HoleIsNotIn { hole, quadrant: quadrant_term(quadrant) }, Phrase::NeedsMark]
        }
        Statement::Mark(quadrant) => {
            let cell = notation.cell(sub.inner_corner(quadrant));
            let lesson = match place.counter() {
                counter if counter == sub.number() => Phrase::MarkIsHole,
                counter => Phrase::WhyLocal { count: notation.number(counter) },
            };
            [Phrase::Marks { cell, quadrant: quadrant_term(quadrant), t }, lesson]
        }
        Statement::Recurse(quadrant) => {
            let hole = notation.cell(sub.child(quadrant).hole());
            [Phrase::Recurses { quadrant: quadrant_term(quadrant), hole }, Phrase::Waits { t }]
        }
        Statement::Return => [Phrase::Returns { size, origin }, Phrase::MarksMake { t }],
    }
}
