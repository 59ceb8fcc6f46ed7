//! One call of the recursion, with the arithmetic that gives its four recursive calls and the
//! number of its tromino.

use super::{Cell, Order, Quadrant, Tromino, Window};

/// How many trominoes a sub-board of `level` holds: (4^level − 1)/3.
pub(crate) const fn trominoes_in(level: u32) -> u128 {
    // In binary, (4^level − 1)/3 is the pair of digits 01, repeated `level` times. Dropping the
    // spare pairs from a constant is much quicker than a 128-bit division.
    const REPEATED_01: u128 = u128::MAX / 3;
    if level == 0 { 0 } else { REPEATED_01 >> (u128::BITS - 2 * level) }
}

/// Returns `count` × 4^`exponent`: the number of sub-boards `exponent` levels below `count` others.
const fn times_power_of_four(count: u128, exponent: u32) -> u128 {
    count << (2 * exponent)
}

/// A square with one hole: the arguments of one call of the recursion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SubBoard {
    origin: Cell,
    hole: Cell,
    level: u32,
    /// How many calls are above this one on the stack.
    depth: u32,
    /// How many trominoes are placed before this call.
    placed_before: u128,
    /// How many sub-boards of the same level are called before this one.
    rank: u128,
}

impl SubBoard {
    /// The outermost call, on the whole board of side 2^`k`.
    pub(super) const fn whole(k: u32, defect: Cell) -> Self {
        Self {
            origin: Cell::new(0, 0),
            hole: defect,
            level: k,
            depth: 0,
            placed_before: 0,
            rank: 0,
        }
    }

    /// Returns the sub-board's top-left cell.
    pub const fn origin(&self) -> Cell {
        self.origin
    }

    /// Returns the level. The sub-board's side is 2^level.
    pub const fn level(&self) -> u32 {
        self.level
    }

    /// Returns the cell that this call leaves alone: the defect, or a cell of an earlier tromino.
    pub const fn hole(&self) -> Cell {
        self.hole
    }

    /// Returns the number of the centre tromino. Numbers count from 1, in call order.
    pub const fn number(&self) -> u128 {
        self.placed_before + 1
    }

    /// Returns the tromino at the centre of the sub-board.
    pub const fn tromino(&self) -> Tromino {
        // Callers outside the crate never hold a 1×1 sub-board, which has no centre.
        let to_centre = self.side() / 2 - 1;
        Tromino {
            block: Cell::new(self.origin.row + to_centre, self.origin.col + to_centre),
            orientation: Quadrant::of(self.hole, self.level),
        }
    }

    /// Returns the step at which the centre tromino is placed.
    pub const fn step(&self, order: Order) -> u128 {
        match order {
            Order::Depth => self.number(),
            // All larger sub-boards come first, and there are `trominoes_in(depth)` of them.
            Order::Level => trominoes_in(self.depth) + self.rank + 1,
        }
    }

    /// How many cells lie along one edge.
    pub(crate) const fn side(&self) -> u64 {
        1 << self.level
    }

    /// How many calls are above this one on the stack: 0 for the whole board.
    pub(crate) const fn depth(&self) -> u32 {
        self.depth
    }

    /// Returns the cells of the sub-board, as a window.
    pub(crate) const fn window(&self) -> Window {
        Window::square(self.origin, self.side())
    }

    /// Returns the step that places this sub-board's last tromino. The level must be 1 or more.
    pub(crate) const fn last_step(&self, order: Order) -> u128 {
        match order {
            Order::Depth => self.placed_before + trominoes_in(self.level),
            Order::Level => {
                // Level order places all sub-boards larger than 2×2 first, and then the 2×2s in
                // call order. So count the 2×2s up to the last one inside this sub-board.
                let levels_down = self.level - 1;
                let larger = trominoes_in(self.depth + levels_down);
                larger + times_power_of_four(self.rank + 1, levels_down)
            }
        }
    }

    /// Returns this call's position in call order, from 1, counting the calls on 1×1 sub-boards.
    pub(crate) const fn call_number(&self) -> u128 {
        // Each earlier sub-board of this level has led to one 1×1 call for each of its cells.
        let calls_on_single_cells = times_power_of_four(self.rank, self.level);
        self.number() + calls_on_single_cells
    }

    /// The cell of `quadrant` that touches the centre.
    pub(crate) const fn inner_corner(&self, quadrant: Quadrant) -> Cell {
        self.tromino().block.towards(quadrant, 1)
    }

    /// The call made on `quadrant`. The level must be 1 or more.
    #[inline]
    pub(crate) fn child(&self, quadrant: Quadrant) -> Self {
        let level = self.level - 1;
        let has_hole = quadrant == Quadrant::of(self.hole, self.level);
        Self {
            origin: self.origin.towards(quadrant, 1 << level),
            hole: if has_hole { self.hole } else { self.inner_corner(quadrant) },
            level,
            depth: self.depth + 1,
            placed_before: self.number() + quadrant.visited_before() * trominoes_in(level),
            rank: self.rank * 4 + quadrant.visited_before(),
        }
    }

    /// Iterates over this call and its descendants that contain `cell`, down to the 1×1.
    pub(crate) fn path_to(self, cell: Cell) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |sub| {
            (sub.level > 0).then(|| sub.child(Quadrant::of(cell, sub.level)))
        })
    }

    /// Returns the call of `level` that contains `cell`: this call or one of its descendants.
    pub(crate) fn descendant(mut self, cell: Cell, level: u32) -> Self {
        while self.level > level {
            self = self.child(Quadrant::of(cell, self.level));
        }
        self
    }
}

/// The ways in which published programs number the same trominoes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numbering {
    /// 1, 2, 3… in call order.
    #[default]
    Tiles,
    /// In call order, but the calls on 1×1 sub-boards use up a number too.
    Calls,
    /// By first appearance, row by row.
    Rows,
}

impl Numbering {
    /// Every numbering, the most common first.
    pub const ALL: [Self; 3] = [Self::Tiles, Self::Calls, Self::Rows];

    /// The label of the tromino at the centre of `sub`.
    #[inline]
    pub fn label(self, sub: &SubBoard) -> u128 {
        match self {
            Self::Tiles => sub.number(),
            Self::Calls => sub.call_number(),
            Self::Rows => number_by_rows(sub),
        }
    }
}

/// The number of the tromino of `sub`, when trominoes are counted as they appear row by row.
///
/// A tromino first appears in the upper row of its 2×2 block, and all trominoes that start in the
/// same row have the same level. So the earlier trominoes are those that start in the rows above,
/// and those of the same level to the left.
#[inline]
fn number_by_rows(sub: &SubBoard) -> u128 {
    let k = sub.depth() + sub.level();
    let block = sub.tromino().block;
    let starting_above = |level: u32| {
        // The trominoes of a level start just above the middle of each row of its sub-boards.
        let half_side = 1 << (level - 1);
        let rows_of_sub_boards = (block.row + half_side) >> level;
        // Each such row holds 2^(k − level) sub-boards.
        u128::from(rows_of_sub_boards) << (k - level)
    };
    let above: u128 = (1..=k).map(starting_above).sum();
    let to_the_left = u128::from(block.block(sub.level()).col);
    above + to_the_left + 1
}
