//! Works out which board a list of trominoes is meant for, since a list does not say.

use std::ops::Range;

use super::entry::{ListEntry, ListedCell};
use crate::board::tiling::BoardSize;
use crate::grade::read::Hints;
use crate::text::notation::Base;

/// The size of a list's board, and the base of its coordinates.
#[derive(Clone, Copy)]
pub struct Extent {
    pub size: BoardSize,
    pub base: Base,
}

impl Extent {
    /// The board that suits `entries` best.
    pub fn of(entries: &[ListEntry], hints: Hints) -> Self {
        let has_zero = entries.iter().flat_map(ListEntry::coordinates).any(|number| number == 0);
        let likeliest_first: &[Base] = match hints.base {
            Some(base) => &[base],
            None if has_zero => &[Base::Zero, Base::One],
            None => &[Base::One, Base::Zero],
        };
        let stated = hints.size.filter(|size| size.rows != size.cols);
        (stated.map(|size| Self { size, base: likeliest_first[0] }))
            .or_else(|| Self::of_tiled_rectangle(entries, likeliest_first[0]))
            .or_else(|| Self::of_whole_list(entries, likeliest_first))
            .unwrap_or_else(|| Self::of_partial_list(entries, likeliest_first[0]))
    }

    /// The rectangle that `entries` span, if it is no square and they are a tiling of it.
    fn of_tiled_rectangle(entries: &[ListEntry], base: Base) -> Option<Self> {
        let cells = || entries.iter().flat_map(|entry| entry.cells);
        let mut size = BoardSize::square(0);
        for cell in cells() {
            let cell = cell.on_board(BoardSize::square(u64::MAX), base)?;
            size =
                BoardSize { rows: size.rows.max(cell.row + 1), cols: size.cols.max(cell.col + 1) };
        }
        let extent = Self { size, base };
        (size.rows != size.cols && extent.is_tiled_by(entries.len(), cells())).then_some(extent)
    }

    /// Whether `count` trominoes are all that it needs, and their `cells` stay on it and apart.
    pub fn is_tiled_by(self, count: usize, mut cells: impl Iterator<Item = ListedCell>) -> bool {
        let size = self.size;
        if !(3 * count..=3 * count + 1).contains(&size.cell_count()) {
            return false;
        }
        let mut is_covered = vec![false; size.cell_count()];
        cells.all(|listed| {
            let cell = listed.on_board(size, self.base);
            cell.is_some_and(|cell| !std::mem::replace(&mut is_covered[size.index_of(cell)], true))
        })
    }

    /// The side that the number of trominoes implies, with the base that puts the most of them on
    /// the board. It is `None` if no square has that many, or if most of them would start off it.
    fn of_whole_list(entries: &[ListEntry], bases: &[Base]) -> Option<Self> {
        // The trominoes cover all the cells, or all but one.
        let side = (3 * entries.len() + 1).isqrt();
        if side * side / 3 != entries.len() {
            return None;
        }
        let candidates =
            bases.iter().map(|&base| Self { size: BoardSize::square(side as u64), base });
        // Wrong shape codes turn arms off the board, but leave the corners on it.
        let best = candidates
            .min_by_key(|extent| (extent.count_astray(entries), extent.count_outside(entries)))?;
        (2 * best.count_astray(entries) <= entries.len()).then_some(best)
    }

    /// The smallest board of side 2^k that reaches as far as `entries` do.
    fn of_partial_list(entries: &[ListEntry], base: Base) -> Self {
        let first = base.show(0) as i32;
        let furthest = entries.iter().flat_map(ListEntry::coordinates).max().unwrap_or(first);
        let places_needed = (furthest - first).max(0) as usize + 1;
        Self { size: BoardSize::square(places_needed.next_power_of_two() as u64), base }
    }

    /// The numbers of its rows and columns, if it is square.
    fn coordinates(self) -> Range<i32> {
        let first = self.base.show(0) as i32;
        first..first + self.size.rows as i32
    }

    /// How many of `entries` have their first cell off this board, or another far off it.
    fn count_astray(self, entries: &[ListEntry]) -> usize {
        let on_board = self.coordinates();
        let within_reach = on_board.start - 1..=on_board.end;
        let is_astray = |entry: &&ListEntry| {
            entry.start().iter().any(|number| !on_board.contains(number))
                || entry.coordinates().any(|number| !within_reach.contains(&number))
        };
        entries.iter().filter(is_astray).count()
    }

    /// How many of `entries` are not wholly on this board.
    fn count_outside(self, entries: &[ListEntry]) -> usize {
        let on_board = self.coordinates();
        let is_outside =
            |entry: &&ListEntry| entry.coordinates().any(|number| !on_board.contains(&number));
        entries.iter().filter(is_outside).count()
    }
}
