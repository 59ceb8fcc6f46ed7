//! Where a board's picture goes in its pane, and how large its squares are.
//!
//! Sizes here are in pixels of one column by half a row, which are about square. The pitch is the
//! distance from the start of one square to the start of the next, including the gap.

use std::ops::Range;

use ratatui::layout::{Margin, Position, Rect};

use crate::board::tiling::{BoardSize, Window};
use crate::scene::{GridSize, Metrics, PixelSize, Spot, View};

/// No pane shows more than this many squares each way, which bounds the cost of a frame.
const MAX_SQUARES: usize = 256;
/// The columns that are kept free for the row ruler: two digits and a pointer.
const RULER_WIDTH: u16 = 3;
/// The row ruler's width if there is room to spare: three characters and a pointer.
const ROOMY_RULER_WIDTH: u16 = 4;

/// The least pitch that has room for gaps, and so for frames.
pub const MIN_PITCH_FOR_GAPS: usize = 2;
/// The least pitch with room for some text. Every second row of squares then contains a whole row
/// of characters, as does the upright arm of every L.
pub const MIN_PITCH_FOR_TEXT: usize = 3;
/// The least pitch at which every square contains a whole row of characters to hold a number.
pub const MIN_PITCH_FOR_NUMBERS: usize = 4;
/// From this pitch, one pixel more or less hardly shows.
const LARGE_PITCH: usize = 6;
/// A board with a side this short or shorter is always drawn with gaps. Without them it would be
/// too thin to read, and it has glyphs to show.
const MAX_THIN_SIDE: u64 = 5;

/// How a board is turned into characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Painter {
    /// Pieces of solid colour with gaps between them, drawn in half blocks.
    Tiles,
    /// Lines around the pieces, and glyphs in them.
    Outlines,
}

impl Painter {
    /// Returns the pixels available for a picture in `pane`, excluding the border and row ruler.
    pub(super) fn room_in(self, pane: Rect) -> PixelSize {
        let inner = pane.inner(Margin::new(1, 1));
        // The gap below the last row of tiles may share the bottom border with the ruler.
        let last_gap = usize::from(self == Self::Tiles);
        PixelSize {
            width: inner.width.saturating_sub(RULER_WIDTH).into(),
            height: 2 * usize::from(inner.height) + last_gap,
        }
    }

    /// Returns the metrics of the largest squares at which a grid of `size` fits `room`, if any.
    fn metrics(self, size: GridSize, room: PixelSize) -> Option<Metrics> {
        let pitch_within = |margins: usize| {
            // A lone cell is drawn no larger than those of a 2×2 board.
            let along = |room: usize, squares: usize| room.saturating_sub(margins) / squares.max(2);
            along(room.width, size.cols).min(along(room.height, size.rows))
        };
        // The last square's gap is also the far margin, so only the near margin needs a pixel.
        let pitch = match self {
            Self::Tiles => pitch_within(1),
            // Lines take whole rows, which are two pixels high.
            Self::Outlines => pitch_within(1) / 2 * 2,
        };
        if pitch >= MIN_PITCH_FOR_GAPS {
            return Some(Metrics { pitch, gutter: 1, overhang: 0 });
        }
        let fits_without_gaps = self == Self::Tiles && pitch_within(2) > 0;
        fits_without_gaps.then_some(Metrics { pitch: 1, gutter: 0, overhang: 1 })
    }

    /// Returns how many rows and columns of squares fit in `pane` at `pitch` or more.
    pub fn sight_at(self, pane: Rect, pitch: usize) -> BoardSize {
        let room = self.room_in(pane);
        let pitch = if self == Self::Outlines { pitch.next_multiple_of(2) } else { pitch };
        let margins = if pitch < MIN_PITCH_FOR_GAPS { 2 } else { 1 };
        let squares =
            |pixels: usize| (pixels.saturating_sub(margins) / pitch).clamp(1, MAX_SQUARES) as u64;
        BoardSize { rows: squares(room.height), cols: squares(room.width) }
    }

    /// Returns how much of `board` is visible in `pane` at one square per cell: the whole board if
    /// it fits legibly, and otherwise as much as fits with gaps.
    pub fn sight(self, pane: Rect, board: BoardSize) -> BoardSize {
        let is_thin = board.shorter_side() <= MAX_THIN_SIDE;
        let least_pitch = if is_thin { MIN_PITCH_FOR_GAPS } else { 1 };
        if board.fits_in(self.sight_at(pane, least_pitch)) {
            return board;
        }
        // A board that scrolls has longer row numbers, so its ruler needs one more column.
        let beside_ruler = Rect { width: pane.width.saturating_sub(1), ..pane };
        board.within(self.sight_at(beside_ruler, MIN_PITCH_FOR_GAPS))
    }

    /// Returns a view of all of `window` in `pane`: one square per cell if that fits, even without
    /// gaps, and otherwise one square per block, using the smallest blocks that fit.
    pub fn view_of(self, pane: Rect, window: Window) -> View {
        View::within(window, self.sight_at(pane, 1))
    }
}

/// Where a picture of a board lies on the screen.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub area: Rect,
    /// The screen row of the column ruler. If the picture fills the pane, it is the bottom border.
    pub ruler_y: u16,
    pub size: GridSize,
    pub metrics: Metrics,
    painter: Painter,
}

impl Placement {
    /// Centres a picture in `pane`, leaving room for rulers to its left and below it.
    pub fn in_pane(pane: Rect, size: GridSize, painter: Painter) -> Option<Self> {
        let inner = pane.inner(Margin::new(1, 1));
        let room = painter.room_in(pane);
        let inside_border = PixelSize { height: 2 * usize::from(inner.height), ..room };
        // If the picture extends into the bottom border, a frame there hides the ruler. The extra
        // pixel is worth that only when the squares are small.
        let mut placement = Self::at_corner(inner, inside_border, size, painter)
            .filter(|placement| placement.metrics.pitch >= LARGE_PITCH)
            .or_else(|| Self::at_corner(inner, room, size, painter))?;
        let spare_width = inner.width - placement.area.width;
        let spare_height = inner.height.saturating_sub(placement.area.height);
        // Centre the picture, but shift it right if the row ruler needs the room.
        placement.area.x += (spare_width / 2 + 1).max(ROOMY_RULER_WIDTH).min(spare_width);
        placement.area.y += spare_height.saturating_sub(1) / 2;
        placement.ruler_y = placement.area.bottom().min(inner.bottom());
        Some(placement)
    }

    /// Centres a picture in `pane`, leaving no room for rulers.
    pub fn without_rulers(pane: Rect, size: GridSize, painter: Painter) -> Option<Self> {
        let inner = pane.inner(Margin::new(1, 1));
        let room = PixelSize { width: inner.width.into(), height: 2 * usize::from(inner.height) };
        let mut placement = Self::at_corner(inner, room, size, painter)?;
        placement.area.x += (inner.width - placement.area.width) / 2;
        placement.area.y += (inner.height - placement.area.height) / 2;
        Some(placement)
    }

    /// Places a picture at the top left of `inner`, at the largest size that fits into `room`.
    fn at_corner(inner: Rect, room: PixelSize, size: GridSize, painter: Painter) -> Option<Self> {
        let metrics = painter.metrics(size, room)?;
        let extent = metrics.extent(size);
        let area =
            Rect { width: extent.width as u16, height: extent.height.div_ceil(2) as u16, ..inner };
        Some(Self { area, ruler_y: area.bottom(), size, metrics, painter })
    }

    /// Whether the pieces are separated by gaps or lines.
    pub fn has_gaps(&self) -> bool {
        self.metrics.gutter > 0
    }

    /// Whether every square has room for a glyph.
    pub fn has_room_for_glyphs(&self) -> bool {
        self.painter == Painter::Outlines || self.metrics.pitch >= MIN_PITCH_FOR_NUMBERS
    }

    /// Returns the screen rows that can hold the text of the square at `spot`: the rows wholly
    /// inside the square or, if there are none, the rows that it overlaps.
    pub fn rows_of(&self, spot: Spot) -> Range<u16> {
        let square = self.metrics.square(spot);
        let whole_rows = square.y.div_ceil(2)..(square.y + square.height) / 2;
        let rows = match self.painter {
            // At the smallest pitch, the first row holds only the board's top edge.
            Painter::Outlines if self.metrics.pitch == MIN_PITCH_FOR_GAPS => {
                spot.row + 1..spot.row + 2
            }
            _ if whole_rows.is_empty() => square.y / 2..(square.y + square.height).div_ceil(2),
            _ => whole_rows,
        };
        self.area.y + rows.start as u16..self.area.y + rows.end as u16
    }

    /// Returns the screen position of the middle of the square at `spot`.
    pub fn middle(&self, spot: Spot) -> Position {
        let square = self.metrics.square(spot);
        let rows = self.rows_of(spot);
        let column = square.x + (square.width - 1) / 2;
        Position::new(self.area.x + column as u16, (rows.start + rows.end - 1) / 2)
    }

    /// Returns the square under `position`, or the nearest square.
    pub fn spot_near(&self, position: Position) -> Spot {
        let index = |pixel: usize, squares: usize| {
            (pixel.saturating_sub(self.metrics.margin()) / self.metrics.pitch).min(squares - 1)
        };
        let x = usize::from(position.x.saturating_sub(self.area.x));
        let lower_half_y = 2 * usize::from(position.y.saturating_sub(self.area.y)) + 1;
        Spot::new(index(lower_half_y, self.size.rows), index(x, self.size.cols))
    }
}
