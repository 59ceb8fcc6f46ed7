//! Divide and conquer on any rectangle that lacks one cell.
//!
//! The textbook's step carries over. A call [cuts](cut) its part of the board in four, and puts one
//! tromino where the cuts cross. Where no cut works, it lays a [strip] of 2×3 bricks and goes on
//! with the rest. A few small parts allow neither, and the solver covers those. On a square of side
//! 2^k, all this comes to the textbook's tiling.
//!
//! [`Obstacle`] knows which boards have no tiling, so no call is ever made that could fail.

mod covering;
mod cut;
mod obstacle;
mod part;
mod strip;
#[cfg(test)]
pub mod tests;

pub use covering::{Covering, Piece};
pub use obstacle::Obstacle;
pub use part::{Method, Part};

/// The longest side of a board that is not a square of side 2^k. Its trominoes are all stored.
pub const MAX_SIDE: u64 = 256;
