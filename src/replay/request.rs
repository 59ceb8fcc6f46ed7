//! What a picture of a run should show.

use super::{Call, Progress};
use crate::board::tiling::{Cell, Window};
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
    /// The call's own window, or the brick that it is laying where that is too large to show.
    pub framed: Window,
}

impl Focus {
    pub fn on(call: Call) -> Self {
        Self::with(call, Emphasis::Full)
    }

    pub fn with(call: Call, emphasis: Emphasis) -> Self {
        Self { call, emphasis, framed: call.window }
    }

    pub fn shown_hole(self) -> Option<Cell> {
        (self.emphasis != Emphasis::HoleHidden).then_some(self.call.hole)
    }
}

/// Which trominoes carry their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbers {
    None,
    /// Only the current one.
    Current,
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
    /// Whether a cell has room for a number as well as a glyph, as it has in a file.
    pub has_roomy_cells: bool,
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
            has_roomy_cells: false,
        }
    }

    /// The ink of a piece on `cells` that is not the current one, and was placed by the call on
    /// `placer`. It is bright if it reaches into the current sub-board, or if its call is waiting
    /// on the stack. Any other is faded.
    #[inline]
    pub fn ink_of_piece(&self, hue: Hue, cells: &[Cell], placer: Option<Window>) -> Ink {
        let is_bright = |focus: Focus| {
            let window = focus.framed;
            focus.emphasis == Emphasis::Undimmed
                || placer.is_some_and(|placer| placer.contains(window.origin))
                || cells.iter().any(|&cell| window.contains(cell))
        };
        if self.focus.is_none_or(is_bright) { Ink::Piece(hue) } else { Ink::Faded(hue) }
    }

    /// Whether the cells of the current tromino are marked as the holes that they have become.
    /// Where every cell has its number, there is no room for that.
    pub fn marks_new_holes(&self) -> bool {
        let is_explained = self.focus.is_some_and(|focus| focus.emphasis == Emphasis::Full);
        let is_whole_step = matches!(self.progress, Progress::Step { step: 1.., .. });
        is_explained && is_whole_step && self.numbers != Numbers::OnEveryCell
    }
}
