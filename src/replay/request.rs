//! What a picture of a run should show.

use super::{Call, Progress};
use crate::board::tiling::Cell;
use crate::scene::{Colouring, Hue, Ink, View};

/// How the current call is set off from the rest of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emphasis {
    /// Its hole is pointed out, and what lies outside it is dimmed.
    Full,
    /// The same, but the hole is left for the viewer to find.
    HoleHidden,
    /// Nothing is dimmed, which suits a replay that is too fast to follow.
    Undimmed,
}

/// The call that a picture is about. It is framed, and its tromino is lit once it has begun.
#[derive(Clone, Copy, Debug)]
pub struct Focus {
    pub call: Call,
    pub emphasis: Emphasis,
}

impl Focus {
    pub fn on(call: Call) -> Self {
        Self { call, emphasis: Emphasis::Full }
    }

    pub fn shown_hole(self) -> Option<Cell> {
        (self.emphasis != Emphasis::HoleHidden).then_some(self.call.hole)
    }
}

/// Which trominoes carry their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbers {
    None,
    /// The current one, and those of sub-boards larger than 2×2, which never touch each other.
    Major,
    /// Each tromino, on one of its cells.
    OnOneCell,
    /// Each tromino, on all three, as programs print a board.
    OnEveryCell,
}

/// Everything that a run needs to know in order to make a scene.
#[derive(Clone, Copy, Debug)]
pub struct SceneRequest {
    pub view: View,
    pub colouring: Colouring,
    pub progress: Progress,
    pub focus: Option<Focus>,
    /// Where the defect was before it moved. The trominoes that turned then are marked.
    pub old_defect: Option<Cell>,
    pub numbers: Numbers,
    /// The cell that the current line of code names.
    pub named_cell: Option<Cell>,
    /// Whether to mark the cells with which, as the defect, the board would have no tiling.
    pub marks_impossible_defects: bool,
}

impl SceneRequest {
    /// The finished board, with nothing pointed out.
    pub fn finished(view: View, colouring: Colouring) -> Self {
        Self {
            view,
            colouring,
            progress: Progress::FINISHED,
            focus: None,
            old_defect: None,
            numbers: Numbers::OnOneCell,
            named_cell: None,
            marks_impossible_defects: false,
        }
    }

    /// The ink of a piece on `cells` that is not the current one. It is bright if it reaches into
    /// the current sub-board, as the piece does that gives that its hole, and faded otherwise.
    #[inline]
    pub fn ink_of_piece(&self, hue: Hue, cells: &[Cell]) -> Ink {
        let is_bright = |focus: Focus| {
            let is_shown = |&cell: &Cell| cell != focus.call.hole || focus.shown_hole().is_some();
            focus.emphasis == Emphasis::Undimmed
                || cells.iter().any(|cell| focus.call.window.contains(*cell) && is_shown(cell))
        };
        if self.focus.is_none_or(is_bright) { Ink::Piece(hue) } else { Ink::Faded(hue) }
    }
}
