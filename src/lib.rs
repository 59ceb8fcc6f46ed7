//! The defective-chessboard problem.

mod notation;
mod text;
pub mod tiling;
