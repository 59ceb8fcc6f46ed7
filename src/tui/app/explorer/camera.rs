//! The camera of the Board pane.

use crate::board::tiling::{BoardSize, Cell, Window};
use crate::scene::Viewport;

/// At the highest zoom, the side of the view is 2 to this power, in cells.
pub const CLOSEST_LEVEL: u32 = 2;

/// The part of a board that is in view. It can be zoomed, and it follows the defect.
#[derive(Clone, Copy, Debug)]
pub struct BoardCamera {
    board: BoardSize,
    /// How much of the board is seen before any zooming.
    sight: BoardSize,
    /// How many times the user has zoomed in. Each time halves the longer side of the view.
    zoom: u32,
    window: Window,
    /// The view's origin is a multiple of this many cells, or if `None`, of a quarter of its size.
    grain: Option<u64>,
}

impl BoardCamera {
    /// A camera that sees the whole board.
    pub fn new(board: BoardSize) -> Self {
        Self { board, sight: board, zoom: 0, window: board.window(), grain: None }
    }

    /// A camera that never cuts through a 4×4 sub-board, so that most pieces in view are whole.
    pub fn for_close_ups(board: BoardSize) -> Self {
        Self { grain: Some(1 << CLOSEST_LEVEL), ..Self::new(board) }
    }

    pub fn max_zoom(&self) -> u32 {
        self.sight.longer_side().ilog2().saturating_sub(CLOSEST_LEVEL)
    }

    /// Returns this camera zoomed in `zoom` times, or as far as possible, and centred on `defect`.
    pub fn zoomed(self, zoom: u32, defect: Cell) -> Self {
        let zoom = zoom.min(self.max_zoom());
        let seen = self.sight.within(BoardSize::square(self.sight.longer_side() >> zoom));
        let viewport = Viewport::new(self.board, seen);
        let viewport = self.grain.map_or(viewport, |cells| viewport.moving_by(cells));
        Self { zoom, window: viewport.around(defect), ..self }
    }

    /// Tells the camera how much of the board its pane has room for.
    pub fn fit(&mut self, sight: BoardSize, defect: Cell) {
        if sight != self.sight {
            *self = Self { sight, ..*self }.zoomed(self.zoom, defect);
        }
    }

    /// Whether the board is too large to be seen whole.
    pub fn scrolls(&self) -> bool {
        self.sight != self.board
    }

    pub fn zoom(&self) -> u32 {
        self.zoom
    }

    /// The cells in view.
    pub fn window(&self) -> Window {
        self.window
    }

    /// Moves the view to the valid origin nearest to `origin` that keeps `defect` in view.
    pub fn pan(&mut self, defect: Cell, origin: Cell) {
        self.window = Viewport::new(self.board, self.window.size()).keeping(defect, origin);
    }

    /// Recentres each axis on which the defect has come within an eighth of the view of an edge.
    pub fn follow(&mut self, defect: Cell) {
        let centred = self.zoomed(self.zoom, defect).window.origin;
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
}
