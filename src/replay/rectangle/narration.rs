//! The words for a step on a rectangle.

use crate::board::rectangle::{Covering, Method, Part};
use crate::replay::Progress;
use crate::text::Phrase;
use crate::text::notation::Notation;

/// Says why `part` is covered as it is, and then what the tromino at `index` does there.
pub fn of_step(
    covering: &Covering,
    part: Part,
    index: usize,
    progress: Progress,
    notation: Notation,
) -> [Phrase; 2] {
    let size = Notation::dimensions(part.window.size());
    let number = notation.number(index as u128 + 1);
    let [reason, mut effect] = match part.method() {
        Method::Cut(cut) if covering.pieces()[index].is_major => {
            let first = part.window.inside(cut.crossing);
            let rows = format!("{}+{}", first.row, part.window.height - first.row);
            let cols = format!("{}+{}", first.col, part.window.width - first.col);
            let reason = if cut.is_displaced {
                Phrase::CutOffCentre { size, rows, cols }
            } else {
                Phrase::CutEvenly { size, rows, cols }
            };
            [reason, Phrase::GoesAtCrossing { number: number.clone() }]
        }
        // A single cell places nothing, so this is a 2×2.
        Method::Cut(_) | Method::Return => [
            Phrase::SubBoardHasHole {
                size,
                origin: notation.cell(part.window.origin),
                hole: notation.cell(part.hole),
                quadrant: covering.pieces()[index].tromino().orientation().into(),
            },
            Phrase::FillsSubBoard { number: number.clone() },
        ],
        Method::Bricks(strip) => [
            Phrase::LaysStrip { size, strip: Notation::dimensions(strip.window.size()) },
            Phrase::HalfOfBrick { number: number.clone() },
        ],
        Method::Search => [
            Phrase::Searches { size },
            Phrase::FoundBySearch {
                number: number.clone(),
                piece: index - part.placed_before + 1,
                pieces: part.tromino_count(),
            },
        ],
    };
    if progress.step() == covering.pieces().len() as u128 {
        effect = Phrase::LastTromino { number };
    }
    [reason, effect]
}
