//! The defective-chessboard problem.

mod app;
mod check;
mod export;
mod formats;
mod layout;
mod notation;
mod scene;
mod solver;
mod terminal;
mod text;
mod ui;
pub mod tiling;
