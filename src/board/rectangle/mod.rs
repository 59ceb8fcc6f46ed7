//! Divide and conquer on any rectangle that lacks one cell.
//!
//! As in the textbook, a call divides its [`Part`] of the board in four with a [`Cut`], and puts
//! one tromino where the two lines cross. Where no cut works, the call fills a [`Strip`] with 2×3
//! bricks and recurses on the rest. A few small parts allow neither, and the solver covers those.
//! On a square of side 2^k, the result is the textbook's tiling.
//!
//! [`Obstacle`] tells which boards have no tiling, so no call is ever made that could fail.

mod covering;
#[cfg(test)]
pub mod tests;

pub use covering::{Covering, Piece};

use super::tiling::{BoardSize, Cell, Quadrant, Tromino, Window};

/// The longest side of a board that is not a square of side 2^k, whose trominoes are all stored.
pub const MAX_SIDE: u64 = 256;

/// The arguments of one call: a rectangle with one hole. A part always has a tiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub window: Window,
    pub hole: Cell,
    /// How many calls are above this one on the stack.
    pub depth: usize,
    /// How many trominoes are placed before this call.
    pub placed_before: usize,
}

/// How a call covers its part. The variants are tried in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The part is 1×1, so there is nothing to cover.
    Return,
    /// Place one tromino, and recurse on four smaller parts.
    Cut(Cut),
    /// Fill a strip with bricks, and recurse on the rest.
    Bricks(Strip),
    /// Ask the solver. Only some holes of 5×5, 5×8, 5×11 and 7×7 need this.
    Search,
}

impl Part {
    /// The outermost call.
    pub fn whole(size: BoardSize, defect: Cell) -> Self {
        Self { window: size.window(), hole: defect, depth: 0, placed_before: 0 }
    }

    /// Returns how many trominoes this call and its descendants place.
    #[inline]
    pub fn tromino_count(self) -> usize {
        self.window.size().cell_count() / 3
    }

    /// Returns the indices of the trominoes in this part, counted from 0 in call order.
    pub fn indices(self) -> std::ops::Range<usize> {
        self.placed_before..self.placed_before + self.tromino_count()
    }

    /// How this call covers its part.
    #[inline]
    pub fn method(self) -> Method {
        if self.window.size() == BoardSize::square(1) {
            return Method::Return;
        }
        Cut::find(self.window, self.hole)
            .map(Method::Cut)
            .or_else(|| Strip::find(self.window, self.hole).map(Method::Bricks))
            .unwrap_or(Method::Search)
    }

    /// Returns the recursive calls that this call makes, in order.
    pub fn children(self) -> Vec<Self> {
        match self.method() {
            Method::Cut(cut) => self.quarters(cut).into(),
            Method::Bricks(strip) => vec![self.rest_beside(strip)],
            Method::Return | Method::Search => Vec::new(),
        }
    }

    /// The calls on the four parts that `cut` makes.
    #[inline]
    fn quarters(self, cut: Cut) -> [Self; 4] {
        let mut placed_before = self.placed_before + 1;
        Quadrant::ALL.map(|quadrant| {
            let quarter = Self {
                window: self.window.cut_at(cut.crossing, quadrant),
                hole: cut.hole_in(quadrant, self.hole),
                depth: self.depth + 1,
                placed_before,
            };
            placed_before += quarter.tromino_count();
            quarter
        })
    }

    /// Returns the call on the rest of the part, once `strip` is filled.
    fn rest_beside(self, strip: Strip) -> Self {
        Self {
            window: strip.rest,
            hole: self.hole,
            depth: self.depth + 1,
            placed_before: self.placed_before + strip.tromino_count(),
        }
    }

    /// Iterates over the calls from this one down to the call that places the tromino at `index`.
    pub fn path_to(self, index: usize) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |part| {
            part.children().into_iter().find(|child| child.indices().contains(&index))
        })
    }
}

/// A horizontal and a vertical line that divide a part in four.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    /// The cell just below and to the right of the point where the lines cross.
    pub crossing: Cell,
    /// Whether the cut is off centre because every more even cut leaves a part with no tiling.
    pub is_displaced: bool,
}

impl Cut {
    /// Finds the cut nearest to the middle of `window` whose four parts all have tilings.
    #[inline]
    pub fn find(window: Window, hole: Cell) -> Option<Self> {
        let at =
            |rows: u64, cols: u64| Cell::new(window.origin.row + rows, window.origin.col + cols);
        // The most central cut nearly always works, so trying it first saves testing thousands.
        let nearest = at(nearest_split(window.height)?, nearest_split(window.width)?);
        if leaves_tilings(window, hole, nearest) {
            return Some(Self { crossing: nearest, is_displaced: false });
        }
        let crossings = splits(window.height)
            .flat_map(|rows| splits(window.width).map(move |cols| at(rows, cols)));
        let unevenness = |crossing: Cell| {
            window.height.abs_diff(2 * (crossing.row - window.origin.row))
                + window.width.abs_diff(2 * (crossing.col - window.origin.col))
        };
        let crossing = crossings
            .filter(|&crossing| leaves_tilings(window, hole, crossing))
            .min_by_key(|&crossing| unevenness(crossing))?;
        Some(Self { crossing, is_displaced: unevenness(crossing) > unevenness(nearest) })
    }

    /// Returns the tromino at the crossing. It covers one cell of each part that lacks `hole`.
    #[inline]
    pub fn tromino(self, hole: Cell) -> Tromino {
        Tromino {
            block: Cell::new(self.crossing.row - 1, self.crossing.col - 1),
            orientation: Quadrant::about(self.crossing, hole),
        }
    }

    /// The hole of the part in `quadrant`: `hole` itself, or a cell of the tromino.
    #[inline]
    pub fn hole_in(self, quadrant: Quadrant, hole: Cell) -> Cell {
        let tromino = self.tromino(hole);
        if quadrant == tromino.orientation() { hole } else { tromino.block.towards(quadrant, 1) }
    }
}

#[inline]
fn leaves_tilings(window: Window, hole: Cell, crossing: Cell) -> bool {
    let cut = Cut { crossing, is_displaced: false };
    Quadrant::ALL
        .into_iter()
        .all(|quadrant| has_tiling(window.cut_at(crossing, quadrant), cut.hole_in(quadrant, hole)))
}

/// The lengths that can be cut off a side of `length`, so that all four parts have 3n + 1 cells.
///
/// All four resulting lengths must be equal modulo 3. So a side of 3n + 1 is cut into two of the
/// form 3n + 2, and vice versa: 7 into 2 + 5, or 8 into 1 + 7 or 4 + 4.
fn splits(length: u64) -> impl Iterator<Item = u64> {
    (3 - length % 3..length).step_by(3)
}

/// Returns whichever of the [`splits`] is nearest to half of `length`, the shorter in a tie.
#[inline]
fn nearest_split(length: u64) -> Option<u64> {
    // An even length splits in half. An odd length splits into two pieces that differ by 3.
    let shorter = if length.is_multiple_of(2) { length / 2 } else { length.checked_sub(3)? / 2 };
    (shorter > 0).then_some(shorter)
}

/// A strip along one edge of a part, which has no hole and is filled with bricks. A brick is two
/// trominoes that make a 2×3 rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strip {
    pub window: Window,
    /// What remains of the part, including its hole.
    pub rest: Window,
}

impl Strip {
    /// Finds the largest strip along an edge of `window` such that the rest still has a tiling.
    pub fn find(window: Window, hole: Cell) -> Option<Self> {
        let at_top_or_bottom = Self::at_sides(window.transposed()).map(Self::transposed);
        Self::at_sides(window)
            .chain(at_top_or_bottom)
            .filter(|strip| strip.rest.contains(hole) && has_tiling(strip.rest, hole))
            .min_by_key(|strip| strip.rest.size().cell_count())
    }

    /// Every strip along the left or the right of `window` that bricks can fill.
    fn at_sides(window: Window) -> impl Iterator<Item = Self> {
        // The area must be a multiple of 6, the size of a brick. The height is not a multiple of 3.
        let width_step = if window.height.is_multiple_of(2) { 3 } else { 6 };
        let columns = move |skipped: u64, width: u64| Window {
            origin: Cell::new(window.origin.row, window.origin.col + skipped),
            width,
            ..window
        };
        (width_step..window.width).step_by(width_step as usize).flat_map(move |width| {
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

    /// Returns the first cell after the line between the strip and the rest, in reading order.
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
    let brick_row = |row: u64, height: u64, width: u64| {
        let starts = (left..left + strip.width).step_by(width as usize);
        starts.map(move |col| Window { origin: Cell::new(row, col), height, width })
    };
    let mut bricks = Vec::new();
    let mut row = top;
    // If the height is odd, one row of upright bricks leaves an even height for the flat ones.
    if !strip.height.is_multiple_of(2) {
        bricks.extend(brick_row(row, 3, 2));
        row += 3;
    }
    for row in (row..top + strip.height).step_by(2) {
        bricks.extend(brick_row(row, 2, 3));
    }
    bricks
}

/// Returns the two trominoes of `brick`. Their corners are its top-left and bottom-right cells.
fn halves(brick: Window) -> [Tromino; 2] {
    let Window { origin, height, width } = brick;
    let last_block = Cell::new(origin.row + height - 2, origin.col + width - 2);
    [
        Tromino { block: origin, orientation: Quadrant::BottomRight },
        Tromino { block: last_block, orientation: Quadrant::TopLeft },
    ]
}

/// The reason why a board has no tiling.
///
/// The list is complete, by the theorem of Chu and Johnsonbaugh, which Ash and Golomb completed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The board is a single row or column, into which no L fits.
    TooThin,
    /// The number of cells to cover is not a multiple of 3.
    Count,
    /// The board is two cells thick, so only the cell `gate` joins the cells `before` the defect to
    /// the rest. The number of cells in `before` is not a multiple of 3, with or without `gate`.
    Gate { gate: Cell, before: Window },
    /// On a 5×5 board, the nine cells in even rows and columns each need an L of their own.
    NineCells,
    /// The board is five cells thick, and an L over `edge` cuts off one of the `corners`.
    StrandedCorner { edge: Cell, corners: [Cell; 2] },
}

impl Obstacle {
    /// Why the board of `size` that lacks `defect` has no tiling, or `None` if it has one.
    #[inline]
    pub fn of(size: BoardSize, defect: Cell) -> Option<Self> {
        if size.rows <= size.cols {
            Self::of_wide_board(size, defect)
        } else {
            Self::of_wide_board(size.transposed(), defect.transposed()).map(Self::transposed)
        }
    }

    /// Whether a board of `size` has no tiling for at least one place of the defect.
    pub fn is_met_somewhere(size: BoardSize) -> bool {
        // If any defect is impossible, then so is one within the 3×3 at the board's corner.
        let corner = size.within(BoardSize::square(3));
        corner.window().cells().any(|defect| Self::of(size, defect).is_some())
    }

    /// Whether the size alone rules out a tiling, wherever the defect is.
    pub fn is_due_to_size(self) -> bool {
        matches!(self, Self::TooThin | Self::Count)
    }

    /// The obstacle on a board that has no more rows than columns.
    #[inline]
    fn of_wide_board(size: BoardSize, defect: Cell) -> Option<Self> {
        let Cell { row, col } = defect;
        // Reduce the sides modulo 3 first, because their product may overflow.
        let cells_beyond_threes = (size.rows % 3) * (size.cols % 3) % 3;
        match (size.rows, size.cols) {
            (1, 2..) => Some(Self::TooThin),
            _ if cells_beyond_threes != 1 => Some(Self::Count),
            (2, _) if col % 3 == 2 => Some(Self::Gate {
                gate: Cell::new(1 - row, col),
                before: BoardSize { rows: 2, cols: col }.window(),
            }),
            (5, 5) if row % 2 == 1 || col % 2 == 1 => Some(Self::NineCells),
            (5, cols) if row == 2 && (col == 1 || col == cols - 2) => {
                let end = if col == 1 { 0 } else { cols - 1 };
                let corners = [Cell::new(0, end), Cell::new(4, end)];
                Some(Self::StrandedCorner { edge: Cell::new(2, end), corners })
            }
            _ => None,
        }
    }

    fn transposed(self) -> Self {
        match self {
            Self::Gate { gate, before } => {
                Self::Gate { gate: gate.transposed(), before: before.transposed() }
            }
            Self::StrandedCorner { edge, corners } => Self::StrandedCorner {
                edge: edge.transposed(),
                corners: corners.map(Cell::transposed),
            },
            Self::TooThin | Self::Count | Self::NineCells => self,
        }
    }
}

/// Whether trominoes can cover all of `window` except `hole`, which must lie inside it.
#[inline]
fn has_tiling(window: Window, hole: Cell) -> bool {
    Obstacle::of(window.size(), window.inside(hole)).is_none()
}
