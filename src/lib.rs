//! The defective-chessboard problem.

mod check;
mod formats;
mod layout;
mod notation;
mod scene;
mod solver;
mod text;
pub mod tiling;
