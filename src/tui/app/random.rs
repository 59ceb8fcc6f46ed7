//! A small seeded random number generator, for quiz questions and random defects.

use crate::board::chessboard::Chessboard;
use crate::board::tiling::Cell;

/// A seed that the program picks is at most this, so that it can be read out to a class.
pub const MAX_SPOKEN_SEED: u64 = 999_999;

/// The SplitMix64 generator, whose constants are Sebastiano Vigna's. It is implemented here because
/// a seed must give the same quiz in every release, which general-purpose crates do not promise.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    /// A generator whose whole sequence depends only on `seed`.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// A number from 0 up to but not including `limit`.
    pub fn below(&mut self, limit: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^= mixed >> 31;
        // Scale `mixed` from the range 0..2^64 down to 0..limit.
        ((u128::from(mixed) * u128::from(limit)) >> u64::BITS) as u64
    }

    /// Shuffles `items` by the Fisher–Yates method.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u64 + 1) as usize);
        }
    }

    /// Returns `board` with its defect moved to another random cell. A 1×1 board stays as it is.
    pub fn other_defect(&mut self, board: Chessboard) -> Chessboard {
        let size = board.size();
        loop {
            let defect = Cell::new(self.below(size.rows), self.below(size.cols));
            if defect != board.defect() || size.longer_side() == 1 {
                return board.with_defect(defect);
            }
        }
    }
}
