//! What part of a large board each pane looks at.

use crate::scene::View;
use crate::tiling::{BoardSize, Cell, Window};

/// The closest view is 2 to this power cells each way.
const CLOSEST_LEVEL: u32 = 2;

/// The level of the smallest sub-board that is as large as `size`.
fn level_of(size: BoardSize) -> u32 {
    size.rows.max(size.cols).next_power_of_two().ilog2()
}

/// A view starts at a multiple of a quarter of its side, so that it cuts few sub-boards.
fn grain(side: u64) -> u64 {
    (side / 4).max(1)
}

/// The Board pane's camera, which the user zooms and which follows the defect.
#[derive(Clone, Copy, Debug)]
pub struct BoardCamera {
    /// How many times the user has zoomed in. Each time halves the side of the view.
    zoom: u32,
    window: Window,
}

impl BoardCamera {
    pub fn max_zoom(board: BoardSize) -> u32 {
        level_of(board).saturating_sub(CLOSEST_LEVEL)
    }

    /// A camera that is zoomed in `zoom` times, or as far as it goes, with `defect` in the middle.
    pub fn new(board: BoardSize, defect: Cell, zoom: u32) -> Self {
        let zoom = zoom.min(Self::max_zoom(board));
        let side = 1 << (level_of(board) - zoom);
        let height = board.rows.min(side);
        let width = board.cols.min(side);
        let grain = grain(side);
        let start = |place: u64| ((place + grain / 2) / grain * grain).saturating_sub(side / 2);
        let origin = Cell::new(
            start(defect.row).min(board.rows - height),
            start(defect.col).min(board.cols - width),
        );
        Self { zoom, window: Window { origin, height, width } }
    }

    pub fn zoom(&self) -> u32 {
        self.zoom
    }

    /// The top-left cell of the view.
    pub fn origin(&self) -> Cell {
        self.window.origin
    }

    /// Moves to the place nearest to `origin` at which a view can start and has `defect` in it.
    pub fn pan(&mut self, board: BoardSize, defect: Cell, origin: Cell) {
        let grain = grain(self.window.height.max(self.window.width));
        let start = |wanted: u64, defect: u64, length: u64, whole: u64| {
            let first = (defect + 1).saturating_sub(length).next_multiple_of(grain);
            (wanted.clamp(first, defect) / grain * grain).min(whole - length)
        };
        self.window.origin = Cell::new(
            start(origin.row, defect.row, self.window.height, board.rows),
            start(origin.col, defect.col, self.window.width, board.cols),
        );
    }

    /// Moves along an axis only when the defect comes within an eighth of the view from its edge.
    pub fn follow(&mut self, board: BoardSize, defect: Cell) {
        let centred = Self::new(board, defect, self.zoom).window.origin;
        let is_clear_of_edges = |place: u64, start: u64, length: u64| {
            (start + length / 8..start + length - length / 8).contains(&place)
        };
        let Window { origin, height, width } = &mut self.window;
        if !is_clear_of_edges(defect.row, origin.row, *height) {
            origin.row = centred.row;
        }
        if !is_clear_of_edges(defect.col, origin.col, *width) {
            origin.col = centred.col;
        }
    }

    /// The view in a pane that has room for 2^`detail` squares each way.
    pub fn view(&self, detail: u32) -> View {
        View::fitting(self.window, detail.max(CLOSEST_LEVEL))
    }
}

/// How many squares the Replay pane has room for each way, as powers of two.
#[derive(Clone, Copy, Debug)]
pub struct PaneDetail {
    pub at_most: u32,
    /// This many would still be of a comfortable size.
    pub comfortable: u32,
    /// A board of up to this many is always shown whole.
    pub max_whole: u32,
}

/// The Replay pane's camera. It looks at one sub-board, and holds still for as long as it can.
#[derive(Clone, Copy, Debug)]
pub struct ReplayCamera {
    window: Window,
}

impl ReplayCamera {
    pub fn whole(board: BoardSize) -> Self {
        Self { window: board.window() }
    }

    /// Keeps `focus` in sight, and large enough to be read.
    pub fn follow(&mut self, board: BoardSize, focus: Option<Window>, detail: PaneDetail) {
        let Some(focus) = focus.filter(|_| level_of(board) > detail.max_whole) else {
            *self = Self::whole(board);
            return;
        };
        let focus_level = level_of(focus.size());
        let view = self.view(detail.at_most);
        let is_inside = focus.width <= self.window.width && self.window.contains(focus.origin);
        // Fewer than 4×4 blocks could not show a tromino and its quadrants.
        let is_legible = !view.is_overview() || focus_level >= view.block_level() + 2;
        let is_too_fine =
            focus_level <= detail.comfortable && view.size().cols > 1 << detail.max_whole;
        if is_inside && is_legible && !is_too_fine {
            return;
        }
        let level = if focus_level <= detail.comfortable {
            detail.comfortable
        } else {
            (focus_level + 1).min(level_of(board))
        };
        self.window = Window::square(focus.origin.aligned(level), 1 << level);
    }

    pub fn view(&self, detail: u32) -> View {
        View::fitting(self.window, detail)
    }
}
