//! The divide-and-conquer tiling, computed on demand.
//!
//! A board of side 2^k lacks one cell, the *defect*. One tromino goes at its centre, over the
//! inner corners of the three quadrants that do not hold the defect. Each quadrant is then a
//! [`SubBoard`] with one *hole*, and the same is done to it, down to 1×1.
//!
//! No board is stored. Every question is one descent of at most k levels, so k goes to 63.

mod execution;
mod geometry;
mod numbering;
mod sub_board;
#[cfg(test)]
pub(crate) mod tests;
mod turned;

pub(crate) use execution::{Place, Statement};
pub(crate) use geometry::BoardSize;
pub use geometry::{Cell, Quadrant, Tromino, Window};
pub(crate) use numbering::Numbering;
pub use sub_board::SubBoard;
pub(crate) use sub_board::trominoes_in;

/// The largest k: coordinates fit a `u64`, and tromino numbers a `u128`.
pub const MAX_K: u32 = 63;

/// The order in which a replay places the trominoes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// As the recursion does: a tromino's step is its number.
    #[default]
    Depth,
    /// As the proof does: the largest sub-board, then all four of the next size, and so on.
    Level,
}

/// Why a board cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// k is above [`MAX_K`].
    #[error("k must be from 0 to {MAX_K}")]
    TooLarge,
    /// The defect's row or column is 2^k or more.
    #[error("the defect is off the board")]
    DefectOffBoard,
}

/// A board with its defect, and so its tiling.
///
/// A tromino is given as the [`SubBoard`] at whose centre it lies, which also knows its number
/// and its step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiling {
    k: u32,
    defect: Cell,
}

impl Tiling {
    /// The board of side 2^`k` that lacks `defect`.
    ///
    /// # Errors
    ///
    /// When `k` is above [`MAX_K`], or `defect` is not on the board.
    pub fn new(k: u32, defect: Cell) -> Result<Self, Error> {
        if k > MAX_K {
            return Err(Error::TooLarge);
        }
        let tiling = Self { k, defect };
        tiling.window().contains(defect).then_some(tiling).ok_or(Error::DefectOffBoard)
    }

    /// The valid board nearest to the one asked for.
    pub(crate) fn clamped(k: u32, defect: Cell) -> Self {
        let k = k.min(MAX_K);
        let last = (1 << k) - 1;
        Self { k, defect: Cell::new(defect.row.min(last), defect.col.min(last)) }
    }

    /// The side is 2^k.
    pub const fn k(&self) -> u32 {
        self.k
    }

    /// Cells along one edge.
    pub const fn side(&self) -> u64 {
        1 << self.k
    }

    /// The missing cell.
    pub const fn defect(&self) -> Cell {
        self.defect
    }

    /// How many trominoes there are, which is also the last step: (4^k − 1)/3.
    pub const fn tromino_count(&self) -> u128 {
        trominoes_in(self.k)
    }

    /// The sub-board whose tromino covers `cell`; `None` for the defect and off the board.
    pub fn covering(&self, cell: Cell) -> Option<SubBoard> {
        if !self.window().contains(cell) {
            return None;
        }
        // The cell stays a hole from the call below the one that covers it.
        self.whole().path_to(cell).take_while(|sub| sub.hole() != cell).last()
    }

    /// The sub-board whose tromino is placed at `step`; `None` at step 0 and past the end.
    pub fn at_step(&self, step: u128, order: Order) -> Option<SubBoard> {
        if step == 0 || step > self.tromino_count() {
            return None;
        }
        let mut sub = self.whole();
        match order {
            Order::Depth => {
                while sub.number() != step {
                    let (rest, each) = (step - sub.number(), trominoes_in(sub.level() - 1));
                    let index = (1..4).filter(|&passed| rest > passed * each).count();
                    sub = sub.child(Quadrant::ALL[index]);
                }
            }
            Order::Level => {
                let depth = (0..self.k).rfind(|&depth| trominoes_in(depth) < step)?;
                // The rank within a level, in base 4, spells the path.
                let rank = step - trominoes_in(depth) - 1;
                for digit in (0..depth).rev() {
                    sub = sub.child(Quadrant::ALL[(rank >> (2 * digit)) as usize % 4]);
                }
            }
        }
        Some(sub)
    }

    /// The calls in progress at `step`, the whole board first; empty at step 0 and past the end.
    pub fn call_stack(&self, step: u128, order: Order) -> Vec<SubBoard> {
        self.at_step(step, order).map_or_else(Vec::new, |sub| self.stack_of(&sub))
    }

    /// The sub-boards whose trominoes reach into `window`, in call order.
    ///
    /// The cost follows the size of the window, not that of the board.
    pub fn within(&self, window: Window) -> impl Iterator<Item = SubBoard> + use<> {
        self.sub_boards(window, 1)
            .filter(move |sub| sub.tromino().cells().iter().any(|&cell| window.contains(cell)))
    }

    /// Every sub-board that has a tromino, by step.
    pub(crate) fn in_order(&self, order: Order) -> impl Iterator<Item = SubBoard> + use<> {
        // Level order takes a walk for each level; together they cost a third more than one.
        let (tiling, top) = (*self, if order == Order::Level { self.k } else { 1 });
        (1..=top).rev().flat_map(move |level| {
            tiling
                .sub_boards(tiling.window(), level)
                .filter(move |sub| order == Order::Depth || sub.level() == level)
        })
    }

    /// The sub-boards of `least_level` and above that meet `window`, in call order.
    pub(crate) fn sub_boards(
        &self,
        window: Window,
        least_level: u32,
    ) -> impl Iterator<Item = SubBoard> + use<> {
        let mut pending = Vec::with_capacity(3 * self.k as usize + 1);
        if self.k >= least_level && window.meets(self.window()) {
            pending.push(self.whole());
        }
        std::iter::from_fn(move || {
            let sub = pending.pop()?;
            if sub.level() > least_level {
                let half = sub.side() / 2;
                for quadrant in Quadrant::ALL.into_iter().rev() {
                    if window.meets(Window::square(sub.origin().towards(quadrant, half), half)) {
                        pending.push(sub.child(quadrant));
                    }
                }
            }
            Some(sub)
        })
    }

    pub(crate) const fn whole(&self) -> SubBoard {
        SubBoard::whole(self.k, self.defect)
    }

    pub(crate) const fn size(&self) -> BoardSize {
        self.window().size()
    }

    pub(crate) const fn window(&self) -> Window {
        self.whole().window()
    }

    pub(crate) fn stack_of(&self, sub: &SubBoard) -> Vec<SubBoard> {
        self.whole().path_to(sub.origin()).take(sub.depth() as usize + 1).collect()
    }

    pub(crate) fn parent(&self, sub: &SubBoard) -> Option<SubBoard> {
        (sub.depth() > 0).then(|| self.whole().descendant(sub.origin(), sub.level() + 1))
    }

    /// The same picture at another size: the defect's row and column double or halve with the side.
    pub(crate) fn resized(&self, k: u32) -> Self {
        let k = k.min(MAX_K);
        let scale =
            |place: u64| if k >= self.k { place << (k - self.k) } else { place >> (self.k - k) };
        Self { k, defect: Cell::new(scale(self.defect.row), scale(self.defect.col)) }
    }
}
