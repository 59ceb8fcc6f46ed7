//! One call of the recursion, and the arithmetic that leads from it to its four calls.

use super::{Cell, Order, Quadrant, Tromino, Window};

/// How many trominoes a sub-board of `level` holds: (4^level − 1)/3.
pub(crate) const fn trominoes_in(level: u32) -> u128 {
    // A third of 4^n − 1 is 0101…01 in binary; shifting avoids a 128-bit division.
    if level == 0 { 0 } else { (u128::MAX / 3) >> (128 - 2 * level) }
}

/// A square with one hole: the arguments of one call of the recursion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SubBoard {
    origin: Cell,
    hole: Cell,
    level: u32,
    /// Calls above this one on the stack.
    depth: u32,
    /// Trominoes placed before this call.
    placed_before: u128,
    /// Sub-boards of the same level that are called before this one.
    rank: u128,
}

impl SubBoard {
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

    /// Its top-left cell.
    pub const fn origin(&self) -> Cell {
        self.origin
    }

    /// Its side is 2^level.
    pub const fn level(&self) -> u32 {
        self.level
    }

    /// The cell that it must leave alone: the defect, or a cell of an earlier tromino.
    pub const fn hole(&self) -> Cell {
        self.hole
    }

    /// The number of the tromino at its centre, from 1 in call order.
    pub const fn number(&self) -> u128 {
        self.placed_before + 1
    }

    /// The tromino at its centre.
    pub const fn tromino(&self) -> Tromino {
        // Callers outside the crate never hold a 1×1 sub-board, which has no centre.
        Tromino {
            block: self.origin.towards(Quadrant::BottomRight, self.side() / 2 - 1),
            orientation: Quadrant::of(self.hole, self.level),
        }
    }

    /// The step at which its tromino is placed.
    pub const fn step(&self, order: Order) -> u128 {
        match order {
            Order::Depth => self.number(),
            Order::Level => trominoes_in(self.depth) + self.rank + 1,
        }
    }

    pub(crate) const fn side(&self) -> u64 {
        1 << self.level
    }

    pub(crate) const fn depth(&self) -> u32 {
        self.depth
    }

    pub(crate) const fn window(&self) -> Window {
        Window::square(self.origin, self.side())
    }

    /// The step at which its last tromino is placed. The level must be 1 or more.
    pub(crate) const fn last_step(&self, order: Order) -> u128 {
        match order {
            Order::Depth => self.placed_before + trominoes_in(self.level),
            Order::Level => {
                trominoes_in(self.depth + self.level - 1)
                    + ((self.rank + 1) << (2 * (self.level - 1)))
            }
        }
    }

    /// Which call this is, from 1, when the calls on 1×1 sub-boards count too.
    pub(crate) const fn call_number(&self) -> u128 {
        self.number() + (self.rank << (2 * self.level))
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
            placed_before: self.number() + quadrant as u128 * trominoes_in(level),
            rank: self.rank * 4 + quadrant as u128,
        }
    }

    /// This call and those below it that hold `cell`, down to the 1×1.
    pub(crate) fn path_to(self, cell: Cell) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |sub| {
            (sub.level > 0).then(|| sub.child(Quadrant::of(cell, sub.level)))
        })
    }

    /// The call of `level`, at or below this one, that holds `cell`.
    pub(crate) fn descendant(mut self, cell: Cell, level: u32) -> Self {
        while self.level > level {
            self = self.child(Quadrant::of(cell, self.level));
        }
        self
    }
}
