//! What a picture of a run should show.

use super::{Call, Progress};
use crate::board::chessboard::Chessboard;
use crate::board::rectangle::Obstacle;
use crate::board::tiling::{Cell, Tromino, Window};
use crate::scene::{Colouring, FrameKind, Glyph, Ink, Inscription, Scene, View};

/// How the current call is highlighted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emphasis {
    /// The call is framed, its hole is marked, and the calls that enclose it are framed too.
    Full,
    /// Like `Full`, but the hole is not marked, so that the viewer has to find it.
    HoleHidden,
    /// Only the call's own frame and hole are shown, which suits a replay too fast to follow.
    Slight,
    /// For a map: only the call's tromino is highlighted, and trominoes yet to be placed are grey.
    Map,
}

/// The call that a picture focuses on. It is framed, and its tromino is highlighted once begun.
#[derive(Clone, Copy, Debug)]
pub struct Focus {
    pub call: Call,
    pub emphasis: Emphasis,
    /// The area to frame: the call's window or, if that is too large to show, the current brick.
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
        matches!(self.emphasis, Emphasis::Full | Emphasis::Slight).then_some(self.call.hole)
    }
}

/// Which trominoes carry their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbers {
    None,
    /// Only the current tromino.
    Current,
    /// Each tromino, on one of its cells.
    OnOneCell,
    /// Each tromino, on all three of its cells, as programs print a board.
    OnEveryCell,
}

/// Everything that a run needs to know in order to make a scene.
#[derive(Clone, Copy, Debug)]
pub struct SceneRequest {
    pub view: View,
    pub colouring: Colouring,
    pub progress: Progress,
    pub focus: Option<Focus>,
    /// The defect's previous position. The trominoes that turned when it moved are highlighted.
    pub old_defect: Option<Cell>,
    pub numbers: Numbers,
    /// The cell that the current line of code names.
    pub named_cell: Option<Cell>,
    /// Whether to mark the cells where a defect would leave the board with no tiling.
    pub marks_impossible_defects: bool,
}

impl SceneRequest {
    /// Creates a request for the finished board, with nothing highlighted.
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

    /// Creates a scene of the bare board, with the current sub-board highlighted.
    pub(super) fn bare_board(&self) -> Scene {
        let Some(focus) = self.focus else { return Scene::new(self.view, Ink::Bare) };
        let mut scene = Scene::new(self.view, Ink::Outside);
        scene.tint_bare(focus.framed, Ink::Bare);
        scene
    }

    /// Whether the trominoes that are yet to come are shown.
    pub fn is_map(&self) -> bool {
        self.focus.is_some_and(|focus| focus.emphasis == Emphasis::Map)
    }
}

/// The enclosing sub-boards and dividing lines of the call in focus, which depend on the run.
#[derive(Default)]
pub struct CallContext {
    /// The enclosing sub-boards that should be framed, the innermost first.
    pub enclosing: Vec<Window>,
    /// Where the call's dividing lines cross, if they are visible. One line may lie on its edge.
    pub crossing: Option<Cell>,
}

impl CallContext {
    /// The context on a square of side 2^k, where every sub-board is cut through its middle.
    pub fn of_square(request: &SceneRequest, k: u32) -> Self {
        let Some(window) = request.focus.map(|focus| focus.framed) else {
            return Self::default();
        };
        let block_level = request.view.block_level();
        // Do not frame the whole board, or any sub-board that is larger than the view.
        let view_level = request.view.window().size().longer_side().ilog2();
        let levels = (window.width.ilog2() + 1).max(block_level + 1)..k.min(view_level + 1);
        let around = |level| Window::square(window.origin.aligned(level), 1 << level);
        Self {
            enclosing: levels.map(around).collect(),
            crossing: (window.width.ilog2() > block_level).then(|| window.middle()),
        }
    }

    /// Frames the current sub-board and those around it, and marks its hole and the named cell.
    pub fn point_out(&self, scene: &mut Scene, request: &SceneRequest, defect: Cell) {
        let Some(focus) = request.focus.filter(|_| !request.is_map()) else { return };
        let view = request.view;
        let window = focus.framed;
        if let Some(cell) = request.named_cell {
            scene.name_cell(cell);
        }
        if focus.emphasis != Emphasis::Slight {
            for &around in self.enclosing.iter().rev() {
                scene.frame(around, FrameKind::Enclosing);
            }
        }
        scene.frame_with_cuts(window, FrameKind::Plain, self.crossing.unwrap_or(window.origin));
        // If every cell shows its number, the hole shows its number too, instead of a glyph.
        let shows_numbers = request.numbers == Numbers::OnEveryCell && !view.is_overview();
        let is_one_block = view.is_overview() && view.spots_in(window).count() == 1;
        let is_markable = |&hole: &Cell| {
            // A faulty cell keeps its wrong number, which is more informative than the glyph.
            let is_spoiled =
                view.spot(hole).is_some_and(|spot| scene.square(spot).ink == Ink::Fault);
            window.contains(hole) && view.spot(hole) != view.spot(defect) && !is_spoiled
        };
        if let Some(hole) = focus.shown_hole().filter(is_markable)
            && !shows_numbers
            && !is_one_block
        {
            scene.mark(hole, Glyph::Hole);
        }
    }
}

/// Writes `number` on the corner of `tromino` if that is in view and free, or on another cell. The
/// `taken` cells already show a glyph.
pub fn write_number(
    scene: &mut Scene,
    request: &SceneRequest,
    tromino: Tromino,
    number: u128,
    is_current: bool,
    taken: &[Cell],
) {
    let is_wanted = match request.numbers {
        Numbers::None => false,
        Numbers::Current => is_current,
        Numbers::OnOneCell | Numbers::OnEveryCell => true,
    };
    if !is_wanted || request.view.is_overview() {
        return;
    }
    let text = number.to_string();
    if request.numbers == Numbers::OnEveryCell {
        let written = tromino.cells().into_iter().filter(|cell| !taken.contains(cell));
        return written.for_each(|cell| scene.inscribe(cell, &text));
    }
    let shown_hole = request.focus.and_then(Focus::shown_hole);
    let is_free = |cell: &Cell| Some(*cell) != shown_hole && !taken.contains(cell);
    let free_cells = [tromino.corner()].into_iter().chain(tromino.cells()).filter(is_free);
    let mut spots = free_cells.filter_map(|cell| request.view.spot(cell));
    let Some(spot) = spots.next() else { return };
    let beside = spots.find(|other| other.row == spot.row && other.col != spot.col);
    let spread = beside.map(|other| other.col);
    scene.inscriptions.push(Inscription { spot, spread, text, is_glyph: false });
}

/// If the request asks for it, marks and returns the cells in view where a defect would leave the
/// board with no tiling. The current defect is left out.
pub fn mark_impossible_defects(
    scene: &mut Scene,
    board: Chessboard,
    request: &SceneRequest,
) -> Vec<Cell> {
    let is_wanted = request.marks_impossible_defects && !request.view.is_overview();
    if !is_wanted || !board.has_impossible_defects() {
        return Vec::new();
    }
    let is_impossible =
        |&cell: &Cell| cell != board.defect() && Obstacle::of(board.size(), cell).is_some();
    let cells: Vec<_> = request.view.window().cells().filter(is_impossible).collect();
    for &cell in &cells {
        scene.mark_impossible_defect(cell);
    }
    cells
}
