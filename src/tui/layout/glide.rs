//! Where the board lies in a pane while the view is on its way from one place to another.
//!
//! Everything is measured in the pixels of the picture at which the view will arrive, from that
//! picture's top-left corner. So the numbers stay small even on a board of side 2^63.

use super::Placement;
use crate::board::tiling::{BoardSize, Cell, Window};
use crate::scene::{Spot, View};

/// A glide zooms by at most this factor, and covers at most one picture's length. From further
/// away it would be a blur, so it sets out from there.
const MAX_ZOOM: f64 = 4.0;
/// While it glides, a square is at least this many pixels wide.
const MIN_PITCH: f64 = 1.4;

/// The edges of a frame, in pixels. They may lie outside the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PixelFrame {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl PixelFrame {
    /// The frame that is `share` of the way from this one to `other`.
    pub fn towards(self, other: Self, share: f64) -> Self {
        let edge = |from: f64, to: f64| from + (to - from) * share;
        Self {
            left: edge(self.left, other.left),
            top: edge(self.top, other.top),
            right: edge(self.right, other.right),
            bottom: edge(self.bottom, other.bottom),
        }
    }
}

/// One moment of a glide.
#[derive(Clone, Copy, Debug)]
pub struct Glide {
    /// The top-left cell of the final picture, and the pixels that a cell has there.
    origin: Cell,
    pixels_per_cell: f64,
    width: f64,
    height: f64,
    /// The point of the final picture that is at the top-left corner now.
    x: f64,
    y: f64,
    /// How many pixels of the final picture one pixel spans now.
    scale: f64,
}

impl Glide {
    /// A view that has arrived.
    pub fn at_rest(view: View, placement: Placement) -> Self {
        Self {
            origin: view.origin(),
            pixels_per_cell: pixels_per_cell(view, placement),
            width: placement.area.width.into(),
            height: 2.0 * f64::from(placement.area.height),
            x: 0.0,
            y: 0.0,
            scale: 1.0,
        }
    }

    /// The moment at which `share` of the way from the picture of `view` has been covered.
    pub fn from(self, view: View, placement: Placement, arrival: Placement, share: f64) -> Self {
        let scale = (self.pixels_per_cell / pixels_per_cell(view, placement))
            .clamp(1.0 / MAX_ZOOM, MAX_ZOOM);
        let [x, y] = self.final_pixel(view.origin());
        let right = f64::from(arrival.area.x) - f64::from(placement.area.x);
        let down = 2.0 * (f64::from(arrival.area.y) - f64::from(placement.area.y));
        let nearby = |start: f64, length: f64| start.clamp(-length * scale, length);
        let rest = 1.0 - share;
        Self {
            x: nearby(x + right * scale, self.width) * rest,
            y: nearby(y + down * scale, self.height) * rest,
            scale: 1.0 + (scale - 1.0) * rest,
            ..self
        }
    }

    /// The part of `board` that is seen now, unless the view is off it.
    pub fn view(self, board: BoardSize) -> Option<View> {
        let cells_per_pixel = self.scale / self.pixels_per_cell;
        let level = (MIN_PITCH * cells_per_pixel).log2().ceil().max(0.0) as u32;
        let span = |origin: u64, start: f64, pixels: f64, whole: u64| {
            let cell_at = |pixel: f64| {
                let place = i128::from(origin) + (pixel / self.pixels_per_cell).floor() as i128;
                place.clamp(0, whole.into()) as u64
            };
            let first = cell_at(start) >> level << level;
            first..(cell_at(start + pixels * self.scale) + 1).min(whole)
        };
        let rows = span(self.origin.row, self.y, self.height, board.rows);
        let cols = span(self.origin.col, self.x, self.width, board.cols);
        (!rows.is_empty() && !cols.is_empty()).then(|| {
            let origin = Cell::new(rows.start, cols.start);
            let window =
                Window { origin, height: rows.end - rows.start, width: cols.end - cols.start };
            View::in_blocks(window, level)
        })
    }

    /// The square of `view` that lies under the pixel at `x`, `y` now, if one does.
    pub fn spot_at(self, view: View, x: usize, y: usize) -> Option<Spot> {
        let [left, top] = self.final_pixel(view.origin());
        let pitch = self.pixels_per_cell * 2f64.powi(view.block_level() as i32);
        let index = |pixel: usize, start: f64, first: f64| {
            let squares = (start + (pixel as f64 + 0.5) * self.scale - first) / pitch;
            (squares >= 0.0).then_some(squares as usize)
        };
        let spot = Spot::new(index(y, self.y, top)?, index(x, self.x, left)?);
        view.size().contains(spot).then_some(spot)
    }

    /// Where the edges of `window` are now. One that is far outside the picture is put just outside.
    pub fn frame_of(self, window: Window) -> PixelFrame {
        const OUTSIDE: f64 = 4.0;
        let [x, y] = self.final_pixel(window.origin);
        let across = |x: f64| ((x - self.x) / self.scale).clamp(-OUTSIDE, self.width + OUTSIDE);
        let down = |y: f64| ((y - self.y) / self.scale).clamp(-OUTSIDE, self.height + OUTSIDE);
        PixelFrame {
            left: across(x),
            top: down(y),
            right: across(x + window.width as f64 * self.pixels_per_cell),
            bottom: down(y + window.height as f64 * self.pixels_per_cell),
        }
    }

    /// Where the top-left corner of `cell` is in the final picture.
    fn final_pixel(self, cell: Cell) -> [f64; 2] {
        let offset = |place: u64, origin: u64| {
            (i128::from(place) - i128::from(origin)) as f64 * self.pixels_per_cell
        };
        [offset(cell.col, self.origin.col), offset(cell.row, self.origin.row)]
    }
}

fn pixels_per_cell(view: View, placement: Placement) -> f64 {
    placement.metrics.pitch as f64 / 2f64.powi(view.block_level() as i32)
}
