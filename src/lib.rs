//! The defective-chessboard problem: cover a 2^k × 2^k board that lacks one cell with L-trominoes,
//! by divide and conquer.
//!
//! # The map
//!
//! Each folder of `src` has one job. Imports point down this table, never up.
//!
//! | folder | its job |
//! |---|---|
//! | `cli` | the options, and a file for each command |
//! | `classroom` | the SSH server for a class |
//! | `judge` | building, running and tracing people's programs |
//! | `output` | printed boards, pictures and recordings |
//! | `tui` | the full-screen program; start at `event_loop.rs` |
//! | `check` | reading and checking a board that a program printed |
//! | `lesson` | a lesson as plain data, and its Markdown reader |
//! | `replay` | a run as plain data, and moving through it |
//! | `scene` | what a picture shows |
//! | `text` | words and numbers |
//! | `board` | the mathematics |
//!
//! # The library
//!
//! The API is [`tiling`]. It stores no board, so a query for k = 63 only has to descend 63 levels:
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

// With `serve` or `trace` off, the code in other modules that only they call is unused.
#![cfg_attr(not(all(feature = "serve", feature = "trace")), allow(dead_code, unused_imports))]

mod board;
mod check;
#[cfg(feature = "serve")]
mod classroom;
mod cli;
mod judge;
mod lesson;
mod output;
mod replay;
mod scene;
mod text;
mod tui;

pub use board::tiling;

/// For this crate's own binary and benchmarks. It is not part of the API, and may change any time.
#[doc(hidden)]
pub mod internal {
    pub use crate::cli::{Headless, run};
}
