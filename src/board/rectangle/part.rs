//! One call of the recursion, and the calls that it makes.

use super::cut::Cut;
use super::strip::Strip;
use crate::board::tiling::{BoardSize, Cell, Quadrant, Window};

/// A rectangle with one hole, which has a tiling: the arguments of one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub window: Window,
    pub hole: Cell,
    /// How many calls are above this one on the stack.
    pub depth: usize,
    /// How many trominoes are placed before this call.
    pub placed_before: usize,
}

/// How a call covers its part. It takes the first of these that works.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The part is only its hole.
    Return,
    Cut(Cut),
    Bricks(Strip),
    /// This is left for some holes of 5×5, 5×8, 5×11 and 7×7.
    Search,
}

impl Part {
    /// The outermost call.
    pub fn whole(size: BoardSize, defect: Cell) -> Self {
        Self { window: size.window(), hole: defect, depth: 0, placed_before: 0 }
    }

    /// How many trominoes it places, with those of the calls below it.
    #[inline]
    pub fn tromino_count(self) -> usize {
        self.window.size().cell_count() / 3
    }

    /// The indices of those trominoes, counted from 0 in the order of the calls.
    pub fn indices(self) -> std::ops::Range<usize> {
        self.placed_before..self.placed_before + self.tromino_count()
    }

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

    /// The calls that it makes, in order.
    pub fn children(self) -> Vec<Self> {
        match self.method() {
            Method::Cut(cut) => self.quarters(cut).into(),
            Method::Bricks(strip) => vec![self.rest_beside(strip)],
            Method::Return | Method::Search => Vec::new(),
        }
    }

    /// The calls on the four parts that `cut` makes.
    #[inline]
    pub(super) fn quarters(self, cut: Cut) -> [Self; 4] {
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

    /// The call on what `strip` leaves.
    pub(super) fn rest_beside(self, strip: Strip) -> Self {
        Self {
            window: strip.rest,
            hole: self.hole,
            depth: self.depth + 1,
            placed_before: self.placed_before + strip.tromino_count(),
        }
    }

    /// This call and those below it, down to the one that places the tromino at `index`.
    pub fn path_to(self, index: usize) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |part| {
            part.children().into_iter().find(|child| child.indices().contains(&index))
        })
    }
}
