//! Where a board's picture goes in its pane, and how large its squares are.
//!
//! Sizes here are in pixels of one column by half a row, which are about square. The pitch is the
//! distance from one square to the next, with the gap between them.

use std::ops::Range;

use ratatui::layout::{Margin, Position, Rect};

use crate::board::tiling::{BoardSize, Window};
use crate::scene::{GridSize, Metrics, PixelSize, Spot, View};

/// No pane shows more than this many squares each way, which bounds the cost of a frame.
const MAX_SQUARES: usize = 256;
/// The columns that are kept free for the row ruler: two digits and a pointer.
const RULER_WIDTH: u16 = 3;
/// The columns that the row ruler gets if they can be spared: three characters and a pointer.
const ROOMY_RULER_WIDTH: u16 = 4;

/// The least pitch that has room for gaps, and so for frames.
pub const MIN_PITCH_FOR_GAPS: usize = 2;
/// The least pitch at which some text has room: every second row of squares has a whole row of
/// characters, and so has the upright arm of every L.
pub const MIN_PITCH_FOR_TEXT: usize = 3;
/// The least pitch at which every square has a whole row of characters, on which a number can stand.
pub const MIN_PITCH_FOR_NUMBERS: usize = 4;
/// From this pitch, one pixel more or less hardly shows.
const LARGE_PITCH: usize = 6;
/// A board with a side this short would be a sliver without gaps, and has glyphs to show.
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
    /// The pixels that `pane` has for a picture, inside its border and beside its ruler.
    pub(super) fn room_in(self, pane: Rect) -> PixelSize {
        let inner = pane.inner(Margin::new(1, 1));
        // The gap below the last row of tiles may share the bottom border with the ruler.
        let last_gap = usize::from(self == Self::Tiles);
        PixelSize {
            width: inner.width.saturating_sub(RULER_WIDTH).into(),
            height: 2 * usize::from(inner.height) + last_gap,
        }
    }

    /// The largest squares with which a grid of `size` fits into `room`, if any do.
    fn metrics(self, size: GridSize, room: PixelSize) -> Option<Metrics> {
        let pitch_within = |margins: usize| {
            // A lone cell is drawn no larger than those of a 2×2 board.
            let along = |room: usize, squares: usize| room.saturating_sub(margins) / squares.max(2);
            along(room.width, size.cols).min(along(room.height, size.rows))
        };
        // The last square's gap serves as the margin on its side, so one more pixel is enough.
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

    /// How many squares `pane` has room for each way, at `pitch` or more.
    pub fn sight_at(self, pane: Rect, pitch: usize) -> BoardSize {
        let room = self.room_in(pane);
        let pitch = if self == Self::Outlines { pitch.next_multiple_of(2) } else { pitch };
        let margins = if pitch < MIN_PITCH_FOR_GAPS { 2 } else { 1 };
        let squares =
            |pixels: usize| (pixels.saturating_sub(margins) / pitch).clamp(1, MAX_SQUARES) as u64;
        BoardSize { rows: squares(room.height), cols: squares(room.width) }
    }

    /// How much of `board` is seen in `pane` with a square for each cell: all of it if that can be
    /// made out, and otherwise as much as has room for gaps.
    pub fn sight(self, pane: Rect, board: BoardSize) -> BoardSize {
        let is_thin = board.shorter_side() <= MAX_THIN_SIDE;
        let least_pitch = if is_thin { MIN_PITCH_FOR_GAPS } else { 1 };
        if board.fits_in(self.sight_at(pane, least_pitch)) {
            return board;
        }
        // The rows of a board that scrolls have longer numbers.
        let beside_ruler = Rect { width: pane.width.saturating_sub(1), ..pane };
        board.within(self.sight_at(beside_ruler, MIN_PITCH_FOR_GAPS))
    }

    /// All of `window` in `pane`: cell by cell if that fits at all, even without gaps, and otherwise
    /// in the smallest blocks that do.
    pub fn view_of(self, pane: Rect, window: Window) -> View {
        View::within(window, self.sight_at(pane, 1))
    }
}

/// Where a picture of a board lies on the screen.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub area: Rect,
    /// The row of the columns' ruler. In a pane that the picture fills, it is the bottom border.
    pub ruler_y: u16,
    pub size: GridSize,
    pub metrics: Metrics,
    painter: Painter,
}

impl Placement {
    /// A picture in the middle of `pane`, with room for rulers to its left and below it.
    pub fn in_pane(pane: Rect, size: GridSize, painter: Painter) -> Option<Self> {
        let inner = pane.inner(Margin::new(1, 1));
        let room = painter.room_in(pane);
        let inside_border = PixelSize { height: 2 * usize::from(inner.height), ..room };
        // A frame in the border hides the ruler, which is worth it only where squares are small.
        let mut placement = Self::at_corner(inner, inside_border, size, painter)
            .filter(|placement| placement.metrics.pitch >= LARGE_PITCH)
            .or_else(|| Self::at_corner(inner, room, size, painter))?;
        let spare_width = inner.width - placement.area.width;
        let spare_height = inner.height.saturating_sub(placement.area.height);
        // The ruler is served first, and the picture is centred otherwise.
        placement.area.x += (spare_width / 2 + 1).max(ROOMY_RULER_WIDTH).min(spare_width);
        placement.area.y += spare_height.saturating_sub(1) / 2;
        placement.ruler_y = placement.area.bottom().min(inner.bottom());
        Some(placement)
    }

    /// A picture in the very middle of `pane`, which has no rulers.
    pub fn without_rulers(pane: Rect, size: GridSize, painter: Painter) -> Option<Self> {
        let inner = pane.inner(Margin::new(1, 1));
        let room = PixelSize { width: inner.width.into(), height: 2 * usize::from(inner.height) };
        let mut placement = Self::at_corner(inner, room, size, painter)?;
        placement.area.x += (inner.width - placement.area.width) / 2;
        placement.area.y += (inner.height - placement.area.height) / 2;
        Some(placement)
    }

    /// A picture at the top left of `inner`, as large as fits into `room`.
    fn at_corner(inner: Rect, room: PixelSize, size: GridSize, painter: Painter) -> Option<Self> {
        let metrics = painter.metrics(size, room)?;
        let extent = metrics.extent(size);
        let area =
            Rect { width: extent.width as u16, height: extent.height.div_ceil(2) as u16, ..inner };
        Some(Self { area, ruler_y: area.bottom(), size, metrics, painter })
    }

    /// Whether gaps or lines part the pieces.
    pub fn has_gaps(&self) -> bool {
        self.metrics.gutter > 0
    }

    /// Whether every square has room for a glyph.
    pub fn has_room_for_glyphs(&self) -> bool {
        self.painter == Painter::Outlines || self.metrics.pitch >= MIN_PITCH_FOR_NUMBERS
    }

    /// The rows of characters on which the text of the square at `spot` can stand. They are those
    /// that lie wholly in the square, or, if there are none, those that it reaches into.
    pub fn rows_of(&self, spot: Spot) -> Range<u16> {
        let square = self.metrics.square(spot);
        let whole_rows = square.y.div_ceil(2)..(square.y + square.height) / 2;
        let rows = match self.painter {
            // The smallest outlines have their top edge on a row of its own.
            Painter::Outlines if self.metrics.pitch == MIN_PITCH_FOR_GAPS => {
                spot.row + 1..spot.row + 2
            }
            _ if whole_rows.is_empty() => square.y / 2..(square.y + square.height).div_ceil(2),
            _ => whole_rows,
        };
        self.area.y + rows.start as u16..self.area.y + rows.end as u16
    }

    /// The character at the middle of the square at `spot`.
    pub fn middle(&self, spot: Spot) -> Position {
        let square = self.metrics.square(spot);
        let rows = self.rows_of(spot);
        let column = square.x + (square.width - 1) / 2;
        Position::new(self.area.x + column as u16, (rows.start + rows.end - 1) / 2)
    }

    /// The square under `position`, or the nearest one.
    pub fn spot_near(&self, position: Position) -> Spot {
        let index = |pixel: usize, squares: usize| {
            (pixel.saturating_sub(self.metrics.margin()) / self.metrics.pitch).min(squares - 1)
        };
        let x = usize::from(position.x.saturating_sub(self.area.x));
        let lower_half_y = 2 * usize::from(position.y.saturating_sub(self.area.y)) + 1;
        Spot::new(index(lower_half_y, self.size.rows), index(x, self.size.cols))
    }
}
