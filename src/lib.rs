//! The defective-chessboard problem.

mod layout;
mod notation;
mod scene;
mod text;
pub mod tiling;
