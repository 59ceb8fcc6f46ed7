//! The content of a picture of a board, independent of how it is drawn.
//!
//! A run, the lesson, the puzzle and a student's board each make a [`Scene`]. The tile,
//! outline, SVG and raster painters each draw any scene.

mod ink;
mod palette;
mod shapes;
mod view;

pub use ink::{Colouring, Hue, Ink, LevelColour, PieceTraits, Shade, Shading};
pub use palette::{BasicColour, Colour, Palette, Rgb, Swatch, Theme};
pub use shapes::{Corner, Edge, Metrics, PixelRect, PixelSize, Stroke};
pub use view::{GridSize, Spot, View, Viewport};

use crate::board::tiling::{Cell, Tromino, Window};

/// Identifies a piece. Adjacent squares with the same id are drawn joined, so ids only have to
/// differ between neighbouring pieces.
pub type PieceId = std::num::NonZeroU32;

/// One square of the picture: a cell, or a block of cells in an overview.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    pub piece: Option<PieceId>,
    pub ink: Ink,
}

impl Square {
    /// Whether both squares belong to the same piece.
    pub fn joins(self, other: Self) -> bool {
        self.piece.is_some() && self.piece == other.piece
    }
}

/// Text on a square, which is shown where there is room for it.
#[derive(Clone, Debug)]
pub struct Inscription {
    pub spot: Spot,
    /// The column of an adjacent square of the same piece, onto which long text may spread.
    pub spread: Option<usize>,
    pub text: String,
    /// Whether the text is a glyph. Glyphs take priority over numbers, because nothing else in the
    /// picture gives their information.
    pub is_glyph: bool,
}

/// A symbol on a square, for information that the square's colour cannot give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Glyph {
    Defect,
    /// The cell that the current sub-board must leave alone.
    Hole,
    /// A cell of a tromino that its call has yet to write.
    Unwritten,
    Fault,
    /// With the defect in this cell, the board would have no tiling.
    Impossible,
}

impl Glyph {
    pub fn text(self) -> &'static str {
        match self {
            Self::Defect => "×",
            Self::Hole => "o",
            Self::Unwritten => "?",
            Self::Fault => "!",
            Self::Impossible => "ø",
        }
    }
}

/// The kind of area that a frame outlines. A frame is drawn behind any piece that crosses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameKind {
    /// A sub-board, or any other area that the accompanying text refers to.
    Plain,
    /// A sub-board around the current one. It is drawn lightly.
    Enclosing,
}

/// A rectangle along the grid lines, where line `n` runs just before square `n`.
///
/// A side that lies beyond the scene is clamped to one line outside it, so it is not drawn.
#[derive(Clone, Copy, Debug)]
pub struct FrameRect {
    pub top: isize,
    pub left: isize,
    pub bottom: isize,
    pub right: isize,
    pub kind: FrameKind,
    /// The horizontal and vertical grid lines that divide the rectangle, if it is being split.
    pub cut_across: Option<isize>,
    pub cut_down: Option<isize>,
}

/// The squares of a [`View`], each with its role, and the text and frames that lie on them.
#[derive(Clone, Debug)]
pub struct Scene {
    view: View,
    squares: Vec<Square>,
    last_piece: PieceId,
    pub inscriptions: Vec<Inscription>,
    /// The frames from back to front, so the main frame comes last.
    pub frames: Vec<FrameRect>,
    defect: Option<Spot>,
    named: Option<Spot>,
    points: Vec<Spot>,
    impossible_defects: Vec<Spot>,
}

impl Scene {
    /// Creates a scene with no pieces, in which every square has `ink`.
    pub fn new(view: View, ink: Ink) -> Self {
        let GridSize { rows, cols } = view.size();
        Self {
            view,
            squares: vec![Square { piece: None, ink }; rows * cols],
            last_piece: PieceId::MIN,
            inscriptions: Vec::new(),
            frames: Vec::new(),
            defect: None,
            named: None,
            points: Vec::new(),
            impossible_defects: Vec::new(),
        }
    }

    pub fn view(&self) -> View {
        self.view
    }

    pub fn size(&self) -> GridSize {
        self.view.size()
    }

    pub fn square(&self, spot: Spot) -> Square {
        self.squares[self.index(spot)]
    }

    /// Returns the square at `row` and `col`, or `None` outside the scene, where a frame may reach.
    pub fn square_at(&self, row: isize, col: isize) -> Option<Square> {
        let spot = Spot::new(row.try_into().ok()?, col.try_into().ok()?);
        self.size().contains(spot).then(|| self.square(spot))
    }

    /// Every square with its spot, in reading order.
    pub fn squares(&self) -> impl Iterator<Item = (Spot, Square)> {
        let rows = self.squares.chunks(self.size().cols).enumerate();
        rows.flat_map(|(row, squares)| {
            squares.iter().enumerate().map(move |(col, &square)| (Spot { row, col }, square))
        })
    }

    /// Where the defect is, if it is in view.
    pub fn defect(&self) -> Option<Spot> {
        self.defect
    }

    pub fn new_piece(&mut self) -> PieceId {
        self.last_piece = self.last_piece.saturating_add(1);
        self.last_piece
    }

    /// Sets the piece and ink of the square that shows `cell`, if the cell is in view.
    #[inline]
    pub fn paint(&mut self, cell: Cell, piece: Option<PieceId>, ink: Ink) {
        if let Some(square) = self.square_mut(cell) {
            *square = Square { piece, ink };
        }
    }

    /// Adds `tromino` as a piece of its own.
    pub fn place(&mut self, tromino: Tromino, ink: Ink) {
        let piece = self.new_piece();
        for cell in tromino.cells() {
            self.paint(cell, Some(piece), ink);
        }
    }

    /// Changes the ink of the square that shows `cell`, and leaves it joined to its piece.
    pub fn tint(&mut self, cell: Cell, ink: Ink) {
        if let Some(square) = self.square_mut(cell) {
            square.ink = ink;
        }
    }

    /// Changes the ink of the bare squares that show `window`.
    pub fn tint_bare(&mut self, window: Window, ink: Ink) {
        for spot in self.view.spots_in(window) {
            let index = self.index(spot);
            if self.squares[index].ink.is_bare() {
                self.squares[index].ink = ink;
            }
        }
    }

    pub fn mark_defect(&mut self, cell: Cell) {
        let piece = self.new_piece();
        self.paint(cell, Some(piece), Ink::Defect);
        self.defect = self.view.spot(cell);
        self.mark(cell, Glyph::Defect);
    }

    /// Returns the square of the cell that the current line of code refers to.
    pub fn named(&self) -> Option<Spot> {
        self.named
    }

    /// Returns the squares that a user or a lesson has marked to draw attention to them.
    pub fn points(&self) -> &[Spot] {
        &self.points
    }

    pub fn point_at(&mut self, cells: impl IntoIterator<Item = Cell>) {
        let view = self.view;
        self.points.extend(cells.into_iter().filter_map(|cell| view.spot(cell)));
    }

    /// Returns the squares where a defect would leave the board with no tiling.
    pub fn impossible_defects(&self) -> &[Spot] {
        &self.impossible_defects
    }

    pub fn mark_impossible_defect(&mut self, cell: Cell) {
        self.impossible_defects.extend(self.view.spot(cell));
        self.label(cell, Glyph::Impossible.text());
    }

    pub fn name_cell(&mut self, cell: Cell) {
        self.named = self.view.spot(cell).filter(|_| !self.view.is_overview());
    }

    /// Puts `glyph` on the square that shows `cell`, in place of any number.
    pub fn mark(&mut self, cell: Cell, glyph: Glyph) {
        self.erase_text(cell);
        self.label(cell, glyph.text());
    }

    /// Writes one character on a square that has no text yet, with a glyph's priority over numbers.
    pub fn label(&mut self, cell: Cell, text: &str) {
        if let Some(spot) = self.view.spot(cell) {
            let text = text.to_owned();
            self.inscriptions.push(Inscription { spot, spread: None, text, is_glyph: true });
        }
    }

    /// Writes `text` on the square that shows `cell`, replacing any text on or spreading onto it.
    pub fn replace_text(&mut self, cell: Cell, text: &str) {
        self.erase_text(cell);
        self.inscribe(cell, text);
    }

    fn erase_text(&mut self, cell: Cell) {
        let Some(spot) = self.view.spot(cell) else { return };
        self.inscriptions.retain(|inscription| inscription.spot != spot);
        for inscription in self.inscriptions.iter_mut().filter(|other| other.spot.row == spot.row) {
            inscription.spread.take_if(|col| *col == spot.col);
        }
    }

    /// Writes `text` on the square that shows `cell`.
    pub fn inscribe(&mut self, cell: Cell, text: &str) {
        if let Some(spot) = self.view.spot(cell) {
            let text = text.to_owned();
            self.inscriptions.push(Inscription { spot, spread: None, text, is_glyph: false });
        }
    }

    /// Frames the squares that show `window`.
    pub fn frame(&mut self, window: Window, kind: FrameKind) {
        self.frame_with_cuts(window, kind, window.origin);
    }

    /// Frames `window`, with dividing lines just before the row and the column of `crossing`.
    pub fn frame_with_cuts(&mut self, window: Window, kind: FrameKind, crossing: Cell) {
        if !window.meets(self.view.window()) {
            return;
        }
        let level = self.view.block_level();
        let corner = self.view.origin().block(level);
        let first = window.origin.block(level);
        let last_row = (window.origin.row + (window.height - 1)) >> level;
        let last_col = (window.origin.col + (window.width - 1)) >> level;
        let line_before = |block: u64, corner: u64, squares: usize| {
            (i128::from(block) - i128::from(corner)).clamp(-1, squares as i128 + 1) as isize
        };
        let GridSize { rows, cols } = self.size();
        // In a 2×2, dividing lines would only obscure the shape of the tromino.
        let has_cuts = (last_row - first.row).max(last_col - first.col) > 1;
        let crossing = if has_cuts { crossing.block(level) } else { first };
        self.frames.push(FrameRect {
            top: line_before(first.row, corner.row, rows),
            left: line_before(first.col, corner.col, cols),
            bottom: line_before(last_row + 1, corner.row, rows),
            right: line_before(last_col + 1, corner.col, cols),
            kind,
            cut_across: (crossing.row > first.row)
                .then(|| line_before(crossing.row, corner.row, rows)),
            cut_down: (crossing.col > first.col)
                .then(|| line_before(crossing.col, corner.col, cols)),
        });
    }

    fn index(&self, spot: Spot) -> usize {
        spot.row * self.size().cols + spot.col
    }

    #[inline]
    fn square_mut(&mut self, cell: Cell) -> Option<&mut Square> {
        let index = self.index(self.view.spot(cell)?);
        self.squares.get_mut(index)
    }
}
