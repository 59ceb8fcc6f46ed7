//! The sizes that a board may have, and the way from one to the next.

use crate::board::rectangle::{MAX_SIDE, Obstacle};
use crate::board::tiling::{BoardSize, Cell, MAX_K};

/// Whether a board of `size` can be covered here: any square of side 2^k, or a smaller rectangle.
pub fn is_allowed(size: BoardSize) -> bool {
    size.k().is_some() || can_be_stored(size)
}

/// Whether `size` is within the limits for a board that is not a square of side 2^k.
fn can_be_stored(size: BoardSize) -> bool {
    [size.rows, size.cols].iter().all(|side| (1..=MAX_SIDE).contains(side))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resize {
    Grow,
    Shrink,
}

/// Which sizes `+` and `-` go through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// The squares of side 2^k.
    Doubling,
    /// Every size that has tilings. It lasts through 8×8, so that 7×7 leads on to 10×10.
    Gradual,
}

impl Growth {
    /// The way that suits someone who has asked for `size`.
    pub fn of(size: BoardSize) -> Self {
        if size.k().is_some() { Self::Doubling } else { Self::Gradual }
    }

    /// The size that follows `size`, unless that is the largest or the smallest.
    pub fn next(self, size: BoardSize, resize: Resize) -> Option<BoardSize> {
        if self == Self::Gradual
            && can_be_stored(size)
            && let Some(nearest) = nearest_with_tilings(size, resize)
        {
            return Some(nearest);
        }
        let k = match (size.k(), resize) {
            (Some(MAX_K) | None, Resize::Grow) | (Some(0), Resize::Shrink) => return None,
            (Some(k), Resize::Grow) => k + 1,
            (Some(k), Resize::Shrink) => k - 1,
            // This is a single row or column, which has no tiling until it is a single cell.
            (None, Resize::Shrink) => 0,
        };
        Some(BoardSize::of_k(k))
    }
}

/// The nearest larger or smaller size that has tilings. Both sides change alike if they can.
fn nearest_with_tilings(size: BoardSize, resize: Resize) -> Option<BoardSize> {
    // Whether a size has tilings goes by the remainders of its sides, so 3 is far enough to look.
    let changes = (0..=3).flat_map(|rows| (0..=3).map(move |cols| BoardSize { rows, cols }));
    let changed = |change: BoardSize| match resize {
        Resize::Grow => BoardSize { rows: size.rows + change.rows, cols: size.cols + change.cols },
        Resize::Shrink => BoardSize {
            rows: size.rows.saturating_sub(change.rows),
            cols: size.cols.saturating_sub(change.cols),
        },
    };
    // A corner is never an impossible defect, unless they all are.
    let has_tilings =
        |new: BoardSize| can_be_stored(new) && Obstacle::of(new, Cell::default()).is_none();
    changes
        .filter(|&change| changed(change) != size && has_tilings(changed(change)))
        .min_by_key(|change| (change.rows != change.cols, change.rows + change.cols))
        .map(changed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::notation::read_size;

    fn path(start: &str, resize: Resize, steps: usize) -> String {
        let start = read_size(start).unwrap();
        let sizes =
            std::iter::successors(Some(start), |&size| Growth::of(start).next(size, resize));
        let names = sizes.skip(1).take(steps).map(|size| format!("{}x{}", size.rows, size.cols));
        names.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn the_next_size_has_tilings_and_keeps_the_shape_where_it_can() {
        assert_eq!(path("8", Resize::Grow, 2), "16x16 32x32");
        assert_eq!(path("6", Resize::Grow, 4), "7x7 8x8 10x10 11x11");
        assert_eq!(path("7", Resize::Shrink, 9), "5x5 4x4 2x2 1x1");
        assert_eq!(path("5x8", Resize::Grow, 2), "7x10 8x11");
        assert_eq!(path("5x8", Resize::Shrink, 3), "4x7 2x5 2x2");
        assert_eq!(path("1x40", Resize::Shrink, 2), "1x1");
        assert_eq!(path("5x6", Resize::Grow, 1), "5x8");
        assert_eq!(path("253x256", Resize::Grow, 2), "256x256 512x512");
    }
}
