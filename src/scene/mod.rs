//! What a picture of a board shows, apart from how it is drawn.
//!
//! The replay, the lesson, the puzzle and a student's board each make a [`Scene`]. The half-block,
//! outline, SVG and raster painters each draw any scene.

mod ink;
mod palette;
mod shapes;
#[cfg(test)]
mod tests;
mod tiling;
mod view;

pub use ink::{Colouring, Hue, Ink, Shade};
pub use palette::{Rgb, Xterm};
pub use shapes::{Metrics, PixelRect};
pub use tiling::{Progress, TilingScene};
pub use view::View;

use crate::tiling::{Cell, Tromino, Window};

/// Squares of one piece are drawn joined. It only has to differ between neighbours.
pub type PieceId = std::num::NonZeroU32;

/// One square of the picture: a cell, or a block of cells in an overview.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    pub piece: Option<PieceId>,
    pub ink: Ink,
}

impl Square {
    pub fn joins(self, other: Self) -> bool {
        self.piece.is_some() && self.piece == other.piece
    }
}

/// A square's row and column within the scene.
pub type Spot = (usize, usize);

/// Text on a square, shown where there is room for it.
#[derive(Clone, Debug)]
pub struct Label {
    pub spot: Spot,
    /// The column of a square beside it, of the same piece, onto which long text may spread.
    pub spread: Option<usize>,
    pub text: String,
}

/// What a frame points out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameKind {
    /// The sub-board being split, with lines between its quadrants.
    Split,
    /// A sub-board, or any other part that is talked about.
    Plain,
    /// Where something else is looking; drawn lightly.
    Locator,
}

/// A rectangle along the edges of squares. Sides beyond the scene are at −1 or `side + 1`.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub top: isize,
    pub left: isize,
    pub bottom: isize,
    pub right: isize,
    pub kind: FrameKind,
}

/// A square window onto a board.
#[derive(Clone, Debug)]
pub struct Scene {
    view: View,
    squares: Vec<Square>,
    pieces: PieceId,
    pub labels: Vec<Label>,
    pub frames: Vec<Frame>,
    /// Squares that no frame may hide.
    beacons: Vec<Spot>,
}

impl Scene {
    /// A scene with nothing on it but `ink`.
    pub fn new(view: View, ink: Ink) -> Self {
        let squares = vec![Square { piece: None, ink }; view.squares().pow(2)];
        Self {
            view,
            squares,
            pieces: PieceId::MIN,
            labels: Vec::new(),
            frames: Vec::new(),
            beacons: Vec::new(),
        }
    }

    pub fn view(&self) -> View {
        self.view
    }

    /// Squares along one edge.
    pub fn side(&self) -> usize {
        self.view.squares()
    }

    pub fn square(&self, (row, col): Spot) -> Square {
        self.squares[row * self.side() + col]
    }

    /// Every square with its spot, in reading order.
    pub fn squares(&self) -> impl Iterator<Item = (Spot, Square)> {
        let rows = self.squares.chunks(self.side()).enumerate();
        rows.flat_map(|(row, squares)| {
            squares.iter().enumerate().map(move |(col, &square)| ((row, col), square))
        })
    }

    pub fn new_piece(&mut self) -> PieceId {
        self.pieces = self.pieces.saturating_add(1);
        self.pieces
    }

    /// Sets the square that shows `cell`, if one does.
    #[inline]
    pub fn paint(&mut self, cell: Cell, piece: Option<PieceId>, ink: Ink) {
        if let Some(square) = self.square_mut(cell) {
            *square = Square { piece, ink };
        }
    }

    /// Changes the ink of the square that shows `cell`, and leaves it joined to its piece.
    pub fn tint(&mut self, cell: Cell, ink: Ink) {
        if let Some(square) = self.square_mut(cell) {
            square.ink = ink;
        }
    }

    pub fn place(&mut self, tromino: Tromino, ink: Ink) {
        let piece = self.new_piece();
        for cell in tromino.cells() {
            self.paint(cell, Some(piece), ink);
        }
    }

    pub fn mark_defect(&mut self, cell: Cell) {
        let piece = self.new_piece();
        self.paint(cell, Some(piece), Ink::Defect);
        self.point_at(cell);
        self.label(cell, "×");
    }

    /// Where the defect is, if it is in view.
    pub fn defect(&self) -> Option<Spot> {
        self.beacons.iter().copied().find(|&spot| self.square(spot).ink == Ink::Defect)
    }

    pub fn mark_hole(&mut self, cell: Cell) {
        self.tint(cell, Ink::Hole);
        self.point_at(cell);
        self.labels.retain(|label| Some(label.spot) != self.view.spot(cell));
        self.label(cell, "o");
    }

    /// Changes the ink of the bare squares that show `window`.
    pub fn tint_bare(&mut self, window: Window, ink: Ink) {
        for cell in window.cells() {
            if let Some(square) = self.square_mut(cell).filter(|square| square.ink.is_bare()) {
                square.ink = ink;
            }
        }
    }

    fn point_at(&mut self, cell: Cell) {
        self.beacons.extend(self.view.spot(cell));
    }

    /// Writes `text` on the square that shows `cell`.
    pub fn label(&mut self, cell: Cell, text: &str) {
        self.labels.extend(self.view.spot(cell).map(|spot| Label {
            spot,
            spread: None,
            text: text.to_owned(),
        }));
    }

    /// Frames the squares that show `window`.
    pub fn frame(&mut self, window: Window, kind: FrameKind) {
        if !window.meets(self.view.window()) {
            return;
        }
        let (origin, zoom) = (self.view.origin(), self.view.zoom());
        let edge = |place: u64, start: u64, beyond: i128| {
            (i128::from(place >> zoom) + beyond - i128::from(start >> zoom))
                .clamp(-1, self.side() as i128 + 1) as isize
        };
        self.frames.push(Frame {
            top: edge(window.origin.row, origin.row, 0),
            left: edge(window.origin.col, origin.col, 0),
            bottom: edge(window.origin.row + (window.height - 1), origin.row, 1),
            right: edge(window.origin.col + (window.width - 1), origin.col, 1),
            kind,
        });
    }

    #[inline]
    fn square_mut(&mut self, cell: Cell) -> Option<&mut Square> {
        let (row, col) = self.view.spot(cell)?;
        let side = self.side();
        self.squares.get_mut(row * side + col)
    }
}
