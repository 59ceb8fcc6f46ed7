//! The defective-chessboard problem.
pub mod tiling;
