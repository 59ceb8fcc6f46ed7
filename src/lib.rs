//! The defective-chessboard problem.

mod layout;
mod notation;
mod scene;
mod solver;
mod text;
pub mod tiling;
