//! A strip of bricks along one edge of a part. A brick is two trominoes that make a 2×3 rectangle.

use super::obstacle::has_tiling;
use crate::board::tiling::{Cell, Quadrant, Tromino, Window};

/// A part of the board, parted into a strip that has no hole and the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strip {
    pub window: Window,
    pub rest: Window,
}

impl Strip {
    /// The largest strip along an edge of `window` that leaves a rest with a tiling, if any does.
    pub fn find(window: Window, hole: Cell) -> Option<Self> {
        let at_top_or_bottom = Self::at_sides(window.transposed()).map(Self::transposed);
        Self::at_sides(window)
            .chain(at_top_or_bottom)
            .filter(|strip| strip.rest.contains(hole) && has_tiling(strip.rest, hole))
            .min_by_key(|strip| strip.rest.size().cell_count())
    }

    /// Every strip along the left or the right of `window` that bricks can fill.
    fn at_sides(window: Window) -> impl Iterator<Item = Self> {
        // A brick has six cells, and the height is no multiple of 3.
        let grain = if window.height.is_multiple_of(2) { 3 } else { 6 };
        let columns = move |skipped: u64, width: u64| Window {
            origin: Cell::new(window.origin.row, window.origin.col + skipped),
            width,
            ..window
        };
        (grain..window.width).step_by(grain as usize).flat_map(move |width| {
            let rest_width = window.width - width;
            [
                Self { window: columns(0, width), rest: columns(width, rest_width) },
                Self { window: columns(rest_width, width), rest: columns(0, rest_width) },
            ]
        })
    }

    fn transposed(self) -> Self {
        Self { window: self.window.transposed(), rest: self.rest.transposed() }
    }

    /// The top-left cell of whichever of the strip and the rest comes second.
    pub fn border(self) -> Cell {
        self.window.origin.max(self.rest.origin)
    }

    pub fn tromino_count(self) -> usize {
        self.window.size().cell_count() / 3
    }

    /// The trominoes of the strip, brick by brick along its length.
    pub fn trominoes(self) -> impl Iterator<Item = Tromino> {
        let Window { height, width, .. } = self.window;
        let mut bricks = if width.is_multiple_of(3) {
            bricks_of(self.window)
        } else {
            bricks_of(self.window.transposed()).into_iter().map(Window::transposed).collect()
        };
        bricks.sort_by_key(
            |brick| if width > height { brick.origin.transposed() } else { brick.origin },
        );
        bricks.into_iter().flat_map(halves)
    }
}

/// The bricks that fill `strip`, whose width is a multiple of 3, and of 6 if its height is odd.
fn bricks_of(strip: Window) -> Vec<Window> {
    let Cell { row: top, col: left } = strip.origin;
    let course = |row: u64, height: u64, width: u64| {
        let starts = (left..left + strip.width).step_by(width as usize);
        starts.map(move |col| Window { origin: Cell::new(row, col), height, width })
    };
    let mut bricks = Vec::new();
    let mut row = top;
    // One course of upright bricks leaves an even number of rows for those that lie flat.
    if !strip.height.is_multiple_of(2) {
        bricks.extend(course(row, 3, 2));
        row += 3;
    }
    for row in (row..top + strip.height).step_by(2) {
        bricks.extend(course(row, 2, 3));
    }
    bricks
}

/// The two trominoes of `brick`, which have their corners in its first cell and in its last.
fn halves(brick: Window) -> [Tromino; 2] {
    let Window { origin, height, width } = brick;
    let last_block = Cell::new(origin.row + height - 2, origin.col + width - 2);
    [
        Tromino { block: origin, orientation: Quadrant::BottomRight },
        Tromino { block: last_block, orientation: Quadrant::TopLeft },
    ]
}
