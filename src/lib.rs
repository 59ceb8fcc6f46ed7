//! The defective-chessboard problem: cover a 2^k × 2^k board that lacks one cell with L-trominoes,
//! by divide and conquer.
//!
//! The library's API is [`tiling`]. It stores no board, so it answers for k = 63 as quickly as it
//! walks 63 levels:
//!
//! ```
//! use tromino::tiling::{Cell, Order, Tiling};
//!
//! let tiling = Tiling::new(2, Cell::new(0, 1))?;
//! let number = |col| tiling.covering(Cell::new(1, col)).map_or(0, |sub| sub.number());
//! assert_eq!([0, 1, 2, 3].map(number), [2, 2, 1, 3]);
//!
//! let huge = Tiling::new(63, Cell::new(0, 1))?;
//! let stack = huge.call_stack(huge.tromino_count(), Order::Depth);
//! assert_eq!(stack.len(), 63);
//! assert_eq!(stack[62].tromino().corner(), Cell::new(huge.side() - 1, huge.side() - 1));
//! # Ok::<(), tromino::tiling::Error>(())
//! ```

// docs/architecture.md has the map of these modules, and the direction in which imports point.
mod app;
mod check;
mod chessboard;
mod cli;
mod encoder;
mod export;
mod formats;
mod judge;
mod layout;
mod notation;
mod program;
mod rectangle;
mod run;
mod scene;
mod solver;
mod terminal;
mod text;
mod ui;

pub mod tiling;

/// For this crate's own binary and benchmarks. It is not part of the API, and may change at any time.
#[doc(hidden)]
pub mod internal {
    pub use crate::cli::{Headless, run};
}
