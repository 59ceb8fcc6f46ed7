//! The mathematics: which boards have a tiling, and what that tiling is.
//!
//! [`tiling`] computes any part of a square of side 2^k, and [`rectangle`] stores the trominoes of
//! any other board. A [`Chessboard`](chessboard::Chessboard) is a size and a defect, and chooses
//! between the two. [`solver`] completes a board that is partly covered.

pub mod chessboard;
pub mod rectangle;
pub mod solver;
pub mod tiling;
