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

// The modules, in the direction in which imports point. docs/architecture.md says more.

// clap definitions, and a file for each subcommand.
mod cli;

// Picture and recording files; raw mode, signals, input and the event loop.
mod export;
mod terminal;

// Panes and painters: `&App` in, characters out.
mod ui;

// State, actions, the key table and each mode.
mod app;

// Where the panes go.
mod layout;

// A window of cells with their roles, and the palettes.
mod scene;

// A board's faults; boards as text; completing a position.
mod check;
mod formats;
mod solver;

// Numbers as people write them; the phrases in each language.
mod notation;
mod text;

pub mod tiling;

/// For this crate's own binary and benchmarks. It is not part of the API, and may change at any time.
#[doc(hidden)]
pub mod internal {
    pub use crate::cli::{Headless, run};
}
