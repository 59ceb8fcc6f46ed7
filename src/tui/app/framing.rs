//! Which part of the board the Replay pane shows, so that the current sub-board is easy to see.
//!
//! The choice depends only on the position in the replay and the size of the pane, not on earlier
//! moves. So the command that `q` prints reopens the same picture.

use ratatui::layout::Rect;

use crate::board::tiling::{BoardSize, Window};
use crate::replay::Replay;
use crate::scene::{View, Viewport};
use crate::tui::layout::{MIN_PITCH_FOR_GAPS, MIN_PITCH_FOR_NUMBERS, MIN_PITCH_FOR_TEXT, Painter};

/// The pane zooms in until cells have this pitch. Below that, a 2×2 is too small to stand out.
pub const WANTED_PITCH: usize = MIN_PITCH_FOR_TEXT;
/// Showing the proof that a board has no tiling needs at most this many rows and columns.
const PROOF_SIDE: u64 = 5;
/// While stepping by line, cells are widened for numbers of up to this many digits.
const MAX_DIGITS_IN_CELL: usize = 5;

/// What the Replay pane shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Framing {
    pub view: View,
    /// The area that the frame surrounds, or `None` if no call is in progress.
    pub framed: Option<Window>,
}

impl Framing {
    /// Shows the whole board in as much detail as fits in `pane`, however small the cells become.
    pub fn whole(replay: &Replay, pane: Rect, painter: Painter) -> Self {
        let framed = replay.focus().map(|call| call.window);
        Self { view: painter.view_of(pane, replay.board().window()), framed }
    }

    /// Shows the largest sub-board on the call stack in which the current sub-board is easy to see.
    /// The view holds still while the calls inside that larger sub-board start and return.
    pub fn following(replay: &Replay, pane: Rect, painter: Painter) -> Self {
        let board = replay.board();
        let sight_at = |pitch| painter.sight_at(pane, pitch);
        let around =
            |cell, pitch| View::of_cells(Viewport::new(board.size(), sight_at(pitch)).around(cell));
        if !board.has_tiling() {
            // The proof is about the cells near the defect, and numbers them if there is room.
            let needed = board.size().within(BoardSize::square(PROOF_SIDE));
            let pitch = (MIN_PITCH_FOR_GAPS..=MIN_PITCH_FOR_NUMBERS)
                .rfind(|&pitch| needed.fits_in(sight_at(pitch)));
            let view = around(board.defect(), pitch.unwrap_or(MIN_PITCH_FOR_GAPS));
            return Self { view, framed: None };
        }
        let moment = replay.moment();
        let stack = moment.windows();
        let Some(&current) = stack.last() else { return Self::whole(replay, pane, painter) };
        let for_numbers = replay.is_by_line().then(|| pitch_for_numbers(moment.counter));
        let pitches = for_numbers.into_iter().chain([WANTED_PITCH, MIN_PITCH_FOR_GAPS]);
        let outermost_that_fits =
            |sight| stack.iter().copied().find(|window| window.size().fits_in(sight));
        let view = match (pitches.map(sight_at).find_map(outermost_that_fits), moment.brick) {
            (Some(window), _) => View::of_cells(window),
            // Zoomed out to blocks, a long row of bricks could not be seen, so frame one brick.
            (None, Some(brick)) => {
                return Self { view: around(brick.middle(), WANTED_PITCH), framed: Some(brick) };
            }
            (None, None) => painter.view_of(pane, current),
        };
        Self { view, framed: Some(current) }
    }
}

/// The columns that a cell needs for its number and a gap.
fn pitch_for_numbers(counter: u128) -> usize {
    let digits = counter.to_string().len();
    let needed = if digits <= MAX_DIGITS_IN_CELL { digits + 1 } else { 0 };
    needed.max(MIN_PITCH_FOR_NUMBERS)
}
