//! Where a board's picture goes in its pane, and how large its squares are.
//!
//! Sizes here are in pixels of one column by half a row, which are about square.

use std::ops::Range;

use ratatui::layout::{Margin, Position, Rect};

use crate::board::tiling::BoardSize;
use crate::scene::{GridSize, Metrics, PixelSize, Spot};

/// No pane shows more than 2^this squares each way, which bounds the cost of a frame.
const MAX_DETAIL: u32 = 8;
/// The columns that are kept free for the row ruler: two digits and a pointer.
const RULER_WIDTH: u16 = 3;
/// The columns that the row ruler gets if they can be spared: four characters and a pointer.
const ROOMY_RULER_WIDTH: u16 = 5;
/// From this pitch, a pixel can be spared to separate the pieces.
const MIN_PITCH_FOR_GUTTER: usize = 4;

/// At this pitch a cell is two columns wide, which has room for a glyph and for a frame beside it.
pub const COMFORTABLE_PITCH: usize = 2;
/// A board with a side this short would be a sliver at any smaller pitch, and has glyphs to show.
const MAX_THIN_SIDE: u64 = 5;

/// The pixels that `pane` has for a picture, inside its border and beside its ruler.
pub(super) fn picture_room(pane: Rect, painter: Painter) -> PixelSize {
    pixels(picture_area(pane, painter))
}

fn picture_area(pane: Rect, painter: Painter) -> Rect {
    let inner = pane.inner(Margin::new(1, 1));
    // A thin frame takes a column on each side.
    let margins = if painter == Painter::Flat { 2 } else { 0 };
    Rect { width: inner.width.saturating_sub(RULER_WIDTH + margins), ..inner }
}

fn pixels(area: Rect) -> PixelSize {
    PixelSize { width: area.width.into(), height: 2 * usize::from(area.height) }
}

/// How a board is turned into characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Painter {
    /// Squares of colour that touch, with thin lines for a frame.
    Flat,
    /// The same with gaps between the pieces where there is room, for a picture in which pieces of
    /// one colour lie side by side.
    Gapped,
    /// Lines around the pieces, and glyphs in them.
    Outlines,
}

impl Painter {
    pub fn with_gaps(self) -> Self {
        if self == Self::Flat { Self::Gapped } else { self }
    }

    /// The largest squares with which a grid of `size` fits into `room`, if any do.
    pub fn metrics(self, size: GridSize, room: PixelSize) -> Option<Metrics> {
        let pitch_within = |margin: usize| {
            // A lone cell is drawn no larger than those of a 2×2 board.
            let along = |room: usize, squares: usize| room.saturating_sub(margin) / squares.max(2);
            along(room.width, size.cols).min(along(room.height, size.rows))
        };
        // The last gutter serves as the margin on its side, so only one more pixel is needed.
        let with_gutter = pitch_within(1);
        let metrics = match self {
            Self::Gapped if with_gutter >= MIN_PITCH_FOR_GUTTER => {
                Metrics { pitch: with_gutter, gutter: 1, overhang: 0 }
            }
            Self::Flat | Self::Gapped => {
                Metrics { pitch: in_whole_rows(pitch_within(0)), gutter: 0, overhang: 0 }
            }
            // Lines take whole rows, which are two pixels high.
            Self::Outlines => Metrics { pitch: with_gutter / 2 * 2, gutter: 1, overhang: 0 },
        };
        (metrics.pitch > 0).then_some(metrics)
    }

    /// How many squares `pane` has room for each way, at `pitch` or more.
    pub fn sight_at(self, pane: Rect, pitch: usize) -> BoardSize {
        let room = picture_room(pane, self);
        let (margin, pitch) = match self {
            Self::Outlines => (1, pitch.next_multiple_of(2)),
            Self::Flat | Self::Gapped => (0, pitch),
        };
        let squares =
            |pixels: usize| (pixels.saturating_sub(margin) / pitch).clamp(1, 1 << MAX_DETAIL);
        BoardSize { rows: squares(room.height) as u64, cols: squares(room.width) as u64 }
    }

    /// How much of `board` is seen in `pane` with a square for each cell: all of it if that can be
    /// made out, and otherwise as much as is comfortable.
    pub fn sight(self, pane: Rect, board: BoardSize) -> BoardSize {
        let least_pitch = if board.shorter_side() <= MAX_THIN_SIDE { COMFORTABLE_PITCH } else { 1 };
        if board.within(self.sight_at(pane, least_pitch)) == board {
            return board;
        }
        board.within(self.sight_at(beside_long_ruler(pane), COMFORTABLE_PITCH))
    }

    /// The largest k whose board fits into `pane` at all.
    pub fn detail(self, pane: Rect) -> u32 {
        self.sight_at(pane, 1).shorter_side().ilog2()
    }
}

/// An odd pitch needs half blocks, which leave stripes on terminals whose rows are taller than their
/// font. So it is used only where the next smaller one would waste a fifth of the room.
fn in_whole_rows(pitch: usize) -> usize {
    const MAX_ODD_PITCH: usize = 5;
    if pitch > MAX_ODD_PITCH { pitch / 2 * 2 } else { pitch }
}

/// `pane` less the columns that rulers need on a board too large to be seen whole.
pub fn beside_long_ruler(pane: Rect) -> Rect {
    Rect { width: pane.width.saturating_sub(1), ..pane }
}

/// Where a picture of a board lies on the screen.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub area: Rect,
    /// The same with the characters around it in which a frame may lie.
    pub with_margins: Rect,
    /// The row of the columns' ruler.
    pub ruler_y: u16,
    pub size: GridSize,
    pub metrics: Metrics,
}

impl Placement {
    /// A picture at the top left of `area`, as large as fits.
    pub fn filling(area: Rect, size: GridSize, painter: Painter) -> Option<Self> {
        let metrics = painter.metrics(size, pixels(area))?;
        let extent = metrics.extent(size);
        let area =
            Rect { width: extent.width as u16, height: extent.height.div_ceil(2) as u16, ..area };
        Some(Self { area, with_margins: area, ruler_y: area.bottom(), size, metrics })
    }

    /// A picture in the very middle of `pane`, which has no rulers.
    pub fn without_rulers(pane: Rect, size: GridSize, painter: Painter) -> Option<Self> {
        let inner = pane.inner(Margin::new(1, 1));
        let placement = Self::filling(inner, size, painter)?;
        let right = (inner.width - placement.area.width) / 2;
        Some(placement.moved(right, (inner.height - placement.area.height) / 2, inner))
    }

    /// A picture in the middle of `pane`, with room for rulers to its left and below it.
    pub fn in_pane(pane: Rect, size: GridSize, painter: Painter) -> Option<Self> {
        let inner = pane.inner(Margin::new(1, 1));
        let placement = Self::filling(picture_area(pane, painter), size, painter)?;
        // A picture with a gutter has a margin of its own, and any other needs one for its frame.
        let margin = 1 - placement.metrics.gutter as u16;
        let spare_width = inner.width - placement.area.width;
        let spare_height = inner.height - placement.area.height;
        // The ruler is served first, and the picture is centred otherwise.
        let right = (spare_width / 2 + 1).max(ROOMY_RULER_WIDTH - 1 + margin);
        let down = (spare_height.saturating_sub(1) / 2).max(margin).min(spare_height);
        Some(placement.moved(right.min(spare_width - margin), down, inner))
    }

    /// The same picture further right and down, with such margins as lie within `bounds`.
    fn moved(self, right: u16, down: u16, bounds: Rect) -> Self {
        let area = Rect { x: self.area.x + right, y: self.area.y + down, ..self.area };
        let with_margins = match self.metrics.gutter {
            0 => area.outer(Margin::new(1, 1)).intersection(bounds),
            _ => area,
        };
        Self { area, with_margins, ruler_y: with_margins.bottom(), ..self }
    }

    /// The rows that lie wholly in the square at `spot`, where text can stand.
    pub fn rows_of(&self, spot: Spot) -> Range<u16> {
        let square = self.metrics.square(spot);
        let rows = match self.metrics {
            // The smallest outlines have their top edge on a row of its own.
            Metrics { pitch: 2, gutter: 1, .. } => spot.row + 1..spot.row + 2,
            Metrics { pitch: 1, .. } => square.y / 2..square.y / 2 + 1,
            _ => square.y.div_ceil(2)..(square.y + square.height) / 2,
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
