//! The words for a step of the recursion.

use crate::board::tiling::SubBoard;
use crate::text::Phrase;
use crate::text::notation::Notation;

/// Where numbers must be shorter than this, room is so tight that the sentence is shortened too.
const MIN_DIGITS_FOR_FULL_SENTENCE: usize = 7;

/// Says where the sub-board has its hole, and then what its tromino does.
pub fn of_step(sub: &SubBoard, is_last: bool, notation: Notation) -> [Phrase; 2] {
    let number = notation.number(sub.number());
    let effect = match sub.level() {
        _ if is_last => Phrase::LastTromino { number },
        1 => Phrase::FillsSubBoard { number },
        // This is where a newcomer first meets the word "hole".
        _ if sub.depth() == 0 => Phrase::MakesFirstHoles { number },
        _ => Phrase::GoesAtCentre { number },
    };
    [where_the_hole_is(sub, notation), effect]
}

fn where_the_hole_is(sub: &SubBoard, notation: Notation) -> Phrase {
    let size = Notation::size(sub.level());
    let origin = notation.cell(sub.origin());
    let hole = notation.cell(sub.hole());
    let quadrant = sub.tromino().orientation().into();
    let is_tight = notation.digits < MIN_DIGITS_FOR_FULL_SENTENCE;
    match sub.depth() {
        0 if is_tight => Phrase::BoardInShort { size, cell: hole, quadrant },
        0 => Phrase::BoardHasDefect { size, cell: hole, quadrant },
        _ if is_tight => Phrase::SubBoardInShort { size, origin, hole, quadrant },
        _ => Phrase::SubBoardHasHole { size, origin, hole, quadrant },
    }
}
