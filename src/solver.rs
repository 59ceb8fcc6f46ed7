//! Completes a partly covered board of up to 16×16 exactly, or shows that nothing can.
//!
//! The sweep visits the cells in reading order. A tromino is placed when its first cell is reached,
//! and reaches at most `side + 1` cells further, so all that matters of the past is which of the
//! next `side + 1` cells are taken: a *profile*. Cell `i` is always bit `i % (side + 1)` of a
//! profile. So every move adds a constant to the profiles that allow it, and can be made for 64
//! profiles at once in a bit set.

use crate::tiling::{BoardSize, Cell, Quadrant, Tromino};

/// The largest side whose completions are counted: the counts for 16 would not fit a `u64`.
const MOST_COUNTED: usize = 8;

/// A square board, and which of its cells still need covering.
#[derive(Clone, Debug)]
pub struct PartialBoard {
    side: usize,
    free: Vec<bool>,
}

/// One way to get past a cell. It suits the profiles whose `tested` bits equal `from`, and sets
/// those bits to `to`.
#[derive(Clone, Copy)]
struct Move {
    tested: usize,
    from: usize,
    to: usize,
    places: Option<Tromino>,
}

impl PartialBoard {
    /// The board of side 2^`k` on which `taken` need no covering. `k` must be 4 or less.
    pub fn new(size: BoardSize, taken: impl IntoIterator<Item = Cell>) -> Self {
        let side = size.cols as usize;
        let mut free = vec![true; side * side];
        for cell in taken {
            free[cell.row as usize * side + cell.col as usize] = false;
        }
        Self { side, free }
    }

    /// Trominoes that cover the free cells exactly, if any do.
    pub fn complete(&self) -> Option<Vec<Tromino>> {
        let words = self.profiles().div_ceil(64);
        // Layer i holds the profiles with which cell i can be reached.
        let mut layers = vec![0u64; (self.free.len() + 1) * words];
        layers[0] = 1;
        for index in 0..self.free.len() {
            let (here, next) = layers[index * words..].split_at_mut(words);
            self.moves(index).iter().for_each(|step| step.apply_to_all(here, next));
        }
        let reached = |index: usize, profile: usize| {
            layers[index * words + profile / 64] >> (profile % 64) & 1 == 1
        };
        let (mut profile, mut trominoes) = (0, Vec::new());
        for index in (0..self.free.len()).rev() {
            let origin = |step: &Move| profile & !step.tested | step.from;
            let step = self
                .moves(index)
                .into_iter()
                .find(|step| profile & step.tested == step.to && reached(index, origin(step)))?;
            profile = origin(&step);
            trominoes.extend(step.places);
        }
        trominoes.reverse();
        Some(trominoes)
    }

    /// In how many ways the free cells can be covered; `None` on a board larger than 8×8.
    pub fn count_completions(&self) -> Option<u64> {
        if self.side > MOST_COUNTED {
            return None;
        }
        let mut ways = vec![0; self.profiles()];
        ways[0] = 1;
        for index in 0..self.free.len() {
            let mut next = vec![0; ways.len()];
            for step in self.moves(index) {
                for profile in (0..ways.len()).filter(|profile| profile & step.tested == step.from)
                {
                    next[profile & !step.tested | step.to] += ways[profile];
                }
            }
            ways = next;
        }
        Some(ways[0])
    }

    fn profiles(&self) -> usize {
        1 << (self.side + 1)
    }

    fn moves(&self, index: usize) -> Vec<Move> {
        let bit = |index: usize| 1 << (index % (self.side + 1));
        let own = bit(index);
        if !self.free[index] {
            return vec![Move { tested: own, from: 0, to: 0, places: None }];
        }
        let mut moves = vec![Move { tested: own, from: own, to: 0, places: None }];
        let (row, col) = (index / self.side, index % self.side);
        for orientation in Quadrant::ALL {
            // Only the L that lacks its top-left cell starts to the right of its block's edge.
            let Some(left) = col.checked_sub(usize::from(orientation == Quadrant::TopLeft)) else {
                continue;
            };
            let tromino = Tromino { block: Cell::new(row as u64, left as u64), orientation };
            let [_, second, third] =
                tromino.cells().map(|cell| cell.row as usize * self.side + cell.col as usize);
            if row.max(left) + 1 < self.side && self.free[second] && self.free[third] {
                let to = bit(second) | bit(third);
                moves.push(Move { tested: own | to, from: 0, to, places: Some(tromino) });
            }
        }
        moves
    }
}

impl Move {
    /// The low six bits of a profile choose a bit in a word, and the others choose the word.
    fn apply_to_all(&self, profiles: &[u64], next: &mut [u64]) {
        let suited = (0..64)
            .filter(|low| low & self.tested == self.from % 64)
            .fold(0u64, |mask, low| mask | 1 << low);
        let (tested, from, to) = (self.tested / 64, self.from / 64, self.to / 64);
        for (word, &bits) in profiles.iter().enumerate() {
            if word & tested == from {
                next[word & !tested | to] |= (bits & suited) >> (self.from % 64) << (self.to % 64);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::tiling::Window;
    use crate::tiling::tests::seeded;

    fn cells(k: u32) -> impl Iterator<Item = Cell> {
        Window::square(Cell::default(), 1 << k).cells()
    }

    fn count(k: u32, defect: Cell) -> u64 {
        PartialBoard::new(BoardSize::square(1 << k), [defect]).count_completions().unwrap()
    }

    fn assert_exact_cover(k: u32, taken: &[Cell], trominoes: &[Tromino]) {
        let mut covered: Vec<_> = trominoes
            .iter()
            .flat_map(|tromino| tromino.cells())
            .chain(taken.iter().copied())
            .collect();
        covered.sort_unstable();
        assert_eq!(covered, cells(k).collect::<Vec<_>>());
    }

    #[test]
    fn counts_match_the_published_ones() {
        assert!(cells(2).all(|defect| count(2, defect) == 1));
        assert_eq!(count(3, Cell::new(0, 0)), 30_355);
        // OEIS A233807.
        assert_eq!(cells(3).map(|defect| count(3, defect)).sum::<u64>(), 943_096);
    }

    #[test]
    fn bare_boards_are_completed_at_every_size() {
        for k in 1..=4 {
            for defect in cells(k).step_by(7) {
                assert_exact_cover(
                    k,
                    &[defect],
                    &PartialBoard::new(BoardSize::square(1 << k), [defect]).complete().unwrap(),
                );
            }
        }
    }

    #[test]
    fn a_walled_in_corner_cannot_be_completed() {
        let wall = [(0, 1), (1, 0), (1, 1), (9, 9)].map(|(row, col)| Cell::new(row, col));
        assert_eq!(PartialBoard::new(BoardSize::square(16), wall).complete(), None);
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_completion_is_found_just_when_one_is_counted(taken in prop::sample::subsequence(cells(3).collect::<Vec<_>>(), 1..8)) {
            let position = PartialBoard::new(BoardSize::square(8), taken.iter().copied());
            let completion = position.complete();
            prop_assert_eq!(completion.is_some(), position.count_completions() > Some(0));
            if let Some(trominoes) = completion {
                assert_exact_cover(3, &taken, &trominoes);
            }
        }
    }
}
