//! The mathematics: which boards have a tiling, and what that tiling is.
//!
//! [`tiling`] computes any part of a square of side 2^k, and [`rectangle`] stores the trominoes of
//! any other board. A [`Chessboard`](chessboard::Chessboard) is the problem as it is set, and knows
//! which of the two serves it. [`solver`] completes a board that is partly covered.

pub mod chessboard;
pub mod rectangle;
pub mod solver;
pub mod tiling;
