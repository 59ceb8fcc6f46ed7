//! Where a board's picture goes in its pane, and how large its squares are.
//!
//! Sizes here are in pixels of one column by half a row, which are about square.

use ratatui::layout::{Margin, Position, Rect};

use crate::board::tiling::BoardSize;
use crate::scene::{GridSize, Metrics, PixelSize, Spot};

/// No pane shows more than 2^this squares each way, which bounds the cost of a frame.
const MAX_DETAIL: u32 = 8;
/// The columns that are kept free for the row ruler.
const RULER_WIDTH: u16 = 3;
/// The columns that the row ruler gets if they can be spared: four characters and a pointer.
const ROOMY_RULER_WIDTH: u16 = 5;
/// From this pitch, a pixel can be spared to separate the pieces.
const MIN_PITCH_FOR_GUTTER: usize = 4;

/// At this pitch a cell is two columns wide, which is comfortable to read and has room for a glyph.
pub const COMFORTABLE_PITCH: usize = 2;
/// A board with a side this short would be a sliver at any smaller pitch, and has glyphs to show.
const MAX_THIN_SIDE: u64 = 5;

/// The pixels that `pane` has for a picture, inside its border and beside its ruler.
pub(super) fn picture_room(pane: Rect) -> PixelSize {
    pixels(picture_area(pane))
}

fn picture_area(pane: Rect) -> Rect {
    let inner = pane.inner(Margin::new(1, 1));
    Rect { width: inner.width.saturating_sub(RULER_WIDTH), ..inner }
}

fn pixels(area: Rect) -> PixelSize {
    PixelSize { width: area.width.into(), height: 2 * usize::from(area.height) }
}

/// How a board is turned into characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Painter {
    /// Coloured pixels, two to a character.
    HalfBlocks,
    /// Lines around the pieces, and glyphs in them.
    Outlines,
}

impl Painter {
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
            Self::HalfBlocks if with_gutter >= MIN_PITCH_FOR_GUTTER => {
                Metrics { pitch: with_gutter, gutter: 1, overhang: 0 }
            }
            Self::HalfBlocks => Metrics { pitch: pitch_within(0), gutter: 0, overhang: 0 },
            // Lines take whole rows, which are two pixels high.
            Self::Outlines => Metrics { pitch: with_gutter / 2 * 2, gutter: 1, overhang: 0 },
        };
        (metrics.pitch > 0).then_some(metrics)
    }

    /// How much of `board` is seen in `pane` with a square for each cell: all of it if that can be
    /// made out, and otherwise as much as is comfortable.
    pub fn sight(self, pane: Rect, board: BoardSize) -> BoardSize {
        let room = picture_room(pane);
        let whole = GridSize { rows: board.rows as usize, cols: board.cols as usize };
        let least_pitch = if board.shorter_side() <= MAX_THIN_SIDE { COMFORTABLE_PITCH } else { 1 };
        if self.metrics(whole, room).is_some_and(|metrics| metrics.pitch >= least_pitch) {
            return board;
        }
        // The pixel that is kept back goes to the last outline, or to a ruler of three digits.
        let cells = |pixels: usize| (pixels.saturating_sub(1) / COMFORTABLE_PITCH).max(1) as u64;
        board.within(BoardSize { rows: cells(room.height), cols: cells(room.width) })
    }

    /// The largest k whose board fits into `pane` at all.
    pub fn detail(self, pane: Rect) -> u32 {
        self.detail_at_pitch(pane, 1)
    }

    /// The largest k whose board fits into `pane` with at least `pitch` pixels for each cell.
    pub fn detail_at_pitch(self, pane: Rect, pitch: usize) -> u32 {
        let fits = |&k: &u32| {
            let metrics = self.metrics(GridSize::square(1 << k), picture_room(pane));
            metrics.is_some_and(|metrics| metrics.pitch >= pitch)
        };
        (1..=MAX_DETAIL).take_while(fits).last().unwrap_or(0)
    }
}

/// Where a picture of a board lies on the screen.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub area: Rect,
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
        Some(Self { area, size, metrics })
    }

    /// A picture in the very middle of `pane`, which has no rulers.
    pub fn without_rulers(pane: Rect, size: GridSize, painter: Painter) -> Option<Self> {
        let inner = pane.inner(Margin::new(1, 1));
        let mut placement = Self::filling(inner, size, painter)?;
        placement.area.x += (inner.width - placement.area.width) / 2;
        placement.area.y += (inner.height - placement.area.height) / 2;
        Some(placement)
    }

    /// A picture in the middle of `pane`, with room for rulers to its left and below it.
    pub fn in_pane(pane: Rect, size: GridSize, painter: Painter) -> Option<Self> {
        let inner = pane.inner(Margin::new(1, 1));
        let mut placement = Self::filling(picture_area(pane), size, painter)?;
        let spare = inner.width - placement.area.width;
        // A picture with a gutter has a margin of its own, and few rows to name.
        let ruler_width = ROOMY_RULER_WIDTH - placement.metrics.gutter as u16;
        // The ruler is served first, and the picture is centred otherwise.
        placement.area.x += (spare / 2 + 1).max(ruler_width).min(spare);
        placement.area.y += (inner.height - placement.area.height).saturating_sub(1) / 2;
        Some(placement)
    }

    /// The character at the middle of the square at `spot`.
    pub fn middle(&self, spot: Spot) -> Position {
        let square = self.metrics.square(spot);
        let row = match self.metrics {
            // The smallest outlines have their top edge on a row of its own.
            Metrics { pitch: 2, gutter: 1, .. } => spot.row + 1,
            _ => (square.y + square.height / 2) / 2,
        };
        let column = square.x + (square.width - 1) / 2;
        Position::new(self.area.x + column as u16, self.area.y + row as u16)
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
