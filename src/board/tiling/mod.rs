//! The divide-and-conquer tiling, computed on demand.
//!
//! A board of side 2^k lacks one cell, the *defect*. One tromino goes at its centre, over the inner
//! corners of the three quadrants that do not hold the defect. Each quadrant is then a [`SubBoard`]
//! with one *hole*, and the same is done to it, down to 1×1. `examples/textbook.rs` is that
//! recursion in its plain form, which fills an array.
//!
//! Here no board is stored. Each query follows one path down the recursion, of at most k levels, so
//! k can be as large as 63.

mod execution;
mod geometry;
mod sub_board;
#[cfg(test)]
pub(crate) mod tests;

use std::collections::BTreeMap;

pub(crate) use execution::{Place, Statement};
pub(crate) use geometry::BoardSize;
pub use geometry::{Cell, Quadrant, Tromino, Window};
pub use sub_board::SubBoard;
pub(crate) use sub_board::{Numbering, trominoes_in};

/// The largest k: coordinates fit a `u64`, and tromino numbers a `u128`.
pub const MAX_K: u32 = 63;

/// The order in which a replay places the trominoes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// Depth first, as in the recursion. A tromino's step is the same as its number.
    #[default]
    Depth,
    /// Breadth first, as in the proof: the whole board, then its four quadrants, and so on.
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

/// The tiling of a board of side 2^k that lacks one cell.
///
/// Queries return a tromino as the [`SubBoard`] at whose centre it lies. The sub-board also gives
/// the tromino's number and step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiling {
    k: u32,
    defect: Cell,
}

impl Tiling {
    /// Creates the tiling of the board of side 2^`k` that lacks `defect`.
    ///
    /// # Errors
    ///
    /// When `k` is above [`MAX_K`], or `defect` is not on the board.
    pub fn new(k: u32, defect: Cell) -> Result<Self, Error> {
        if k > MAX_K {
            return Err(Error::TooLarge);
        }
        let tiling = Self { k, defect };
        if !tiling.window().contains(defect) {
            return Err(Error::DefectOffBoard);
        }
        Ok(tiling)
    }

    /// Creates a tiling, clamping `k` to its maximum and `defect` to the board.
    pub(crate) fn clamped(k: u32, defect: Cell) -> Self {
        let k = k.min(MAX_K);
        let last = (1 << k) - 1;
        Self { k, defect: Cell::new(defect.row.min(last), defect.col.min(last)) }
    }

    /// Returns k, where the board's side is 2^k.
    pub const fn k(&self) -> u32 {
        self.k
    }

    /// Returns the number of cells along one edge.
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
        // A covered cell is the hole of every deeper call that contains it, so stop there.
        self.whole().path_to(cell).take_while(|sub| sub.hole() != cell).last()
    }

    /// The sub-board whose tromino is placed at `step`; `None` at step 0 and past the end.
    pub fn at_step(&self, step: u128, order: Order) -> Option<SubBoard> {
        if step == 0 || step > self.tromino_count() {
            return None;
        }
        match order {
            Order::Depth => Some(self.with_number(step)),
            Order::Level => self.at_level_step(step),
        }
    }

    /// The sub-board whose tromino has `number`, which must be one of this board's.
    fn with_number(&self, number: u128) -> SubBoard {
        let mut sub = self.whole();
        while sub.number() != number {
            // The numbers after this call's are divided equally among its four quadrants. Comparing
            // with multiples of that share is quicker than a 128-bit division.
            let beyond_own = number - sub.number();
            let share = trominoes_in(sub.level() - 1);
            let shares_used_up = (1..4).filter(|&shares| beyond_own > shares * share).count();
            sub = sub.child(Quadrant::ALL[shares_used_up]);
        }
        sub
    }

    fn at_level_step(&self, step: u128) -> Option<SubBoard> {
        // The sub-boards shallower than `depth` take the first `trominoes_in(depth)` steps.
        let depth = (0..self.k).rfind(|&depth| trominoes_in(depth) < step)?;
        let rank = step - trominoes_in(depth) - 1;
        // Written in base 4, the rank has a digit for each quadrant on the way down.
        let mut sub = self.whole();
        for position in (0..depth).rev() {
            let digit = (rank >> (2 * position)) % 4;
            sub = sub.child(Quadrant::ALL[digit as usize]);
        }
        Some(sub)
    }

    /// The calls in progress at `step`, the whole board first; empty at step 0 and past the end.
    pub fn call_stack(&self, step: u128, order: Order) -> Vec<SubBoard> {
        self.at_step(step, order).map_or_else(Vec::new, |sub| self.stack_of(&sub))
    }

    /// The sub-boards whose trominoes reach into `window`, in call order.
    ///
    /// The cost depends on the size of the window, not on the size of the board.
    pub fn within(&self, window: Window) -> impl Iterator<Item = SubBoard> + use<> {
        self.sub_boards(window, 1)
            .filter(move |sub| sub.tromino().cells().iter().any(|&cell| window.contains(cell)))
    }

    /// Iterates over every sub-board that has a tromino, in the order of placement.
    pub(crate) fn in_order(&self, order: Order) -> impl Iterator<Item = SubBoard> + use<> {
        // Depth order needs one traversal, down to level 1. Level order makes a traversal down to
        // each level and keeps only that level, which in total costs only a third more.
        let walks = match order {
            Order::Depth => 1,
            Order::Level => self.k,
        };
        let tiling = *self;
        (1..=walks).rev().flat_map(move |level| {
            tiling
                .sub_boards(tiling.window(), level)
                .filter(move |sub| order == Order::Depth || sub.level() == level)
        })
    }

    /// Iterates over the sub-boards of `min_level` and above that overlap `window`, in call order.
    pub(crate) fn sub_boards(
        &self,
        window: Window,
        min_level: u32,
    ) -> impl Iterator<Item = SubBoard> + use<> {
        // At most three quadrants wait at each level, besides the one that is visited next.
        let mut pending = Vec::with_capacity(3 * self.k as usize + 1);
        if self.k >= min_level && window.meets(self.window()) {
            pending.push(self.whole());
        }
        std::iter::from_fn(move || {
            let sub = pending.pop()?;
            if sub.level() > min_level {
                let half = sub.side() / 2;
                // Push the quadrants in reverse, so that they are popped in call order.
                for quadrant in Quadrant::ALL.into_iter().rev() {
                    let area = Window::square(sub.origin().towards(quadrant, half), half);
                    if window.meets(area) {
                        pending.push(sub.child(quadrant));
                    }
                }
            }
            Some(sub)
        })
    }

    /// The outermost call, on the whole board.
    pub(crate) const fn whole(&self) -> SubBoard {
        SubBoard::whole(self.k, self.defect)
    }

    /// The board's rows and columns.
    pub(crate) const fn size(&self) -> BoardSize {
        self.window().size()
    }

    /// All the cells of the board.
    pub(crate) const fn window(&self) -> Window {
        self.whole().window()
    }

    /// The calls that lead to `sub`, from the whole board down to `sub` itself.
    pub(crate) fn stack_of(&self, sub: &SubBoard) -> Vec<SubBoard> {
        self.whole().path_to(sub.origin()).take(sub.depth() as usize + 1).collect()
    }

    /// Returns the caller of `sub`, or `None` for the whole board.
    pub(crate) fn parent(&self, sub: &SubBoard) -> Option<SubBoard> {
        (sub.depth() > 0).then(|| self.whole().descendant(sub.origin(), sub.level() + 1))
    }

    /// The board scaled to side 2^`k`: the defect's row and column double or halve with the side.
    pub(crate) fn resized(&self, k: u32) -> Self {
        let k = k.min(MAX_K);
        let scale =
            |place: u64| if k >= self.k { place << (k - self.k) } else { place >> (self.k - k) };
        Self { k, defect: Cell::new(scale(self.defect.row), scale(self.defect.col)) }
    }

    /// Counts the trominoes whose orientation differs in `other`, a board of the same size.
    pub(crate) fn turned_since(&self, other: &Self) -> u128 {
        count_turned(&self.whole(), &other.whole(), &mut BTreeMap::new())
    }
}

/// The cache key of [`count_turned`]: a sub-board's level, and its hole in each of the two tilings.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct HolePair {
    level: u32,
    now: Cell,
    before: Cell,
}

/// How many trominoes differ between two tilings of one sub-board.
///
/// There can be 2^63 − 1 of them, but each level has only a few distinct pairs of holes, so the
/// count for each pair is remembered in `known`.
fn count_turned(now: &SubBoard, before: &SubBoard, known: &mut BTreeMap<HolePair, u128>) -> u128 {
    if now.hole() == before.hole() {
        return 0;
    }
    let holes =
        HolePair { level: now.level(), now: relative_hole(now), before: relative_hole(before) };
    if let Some(&count) = known.get(&holes) {
        return count;
    }
    let mut count = u128::from(now.tromino() != before.tromino());
    for quadrant in Quadrant::ALL {
        count += count_turned(&now.child(quadrant), &before.child(quadrant), known);
    }
    known.insert(holes, count);
    count
}

fn relative_hole(sub: &SubBoard) -> Cell {
    sub.window().inside(sub.hole())
}
