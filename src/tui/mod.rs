//! The full-screen program.
//!
//! The [`event_loop`] takes events from the [`terminal`] and gives them to the [`app`], which holds
//! all the state. [`ui`] draws the state in the areas that [`layout`] computes, and the [`encoder`]
//! is the ratatui backend that turns each frame into bytes. Only the event loop and the terminal do
//! I/O or read a clock, apart from [`watch`], which other threads use to detect saved files.

pub mod app;
pub mod encoder;
mod event_loop;
pub mod layout;
pub mod terminal;
pub mod ui;
pub mod watch;

pub use event_loop::{EventLoop, Hooks, LoopHooks, Program, Waker, run};
