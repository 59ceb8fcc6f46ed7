//! The full-screen program.
//!
//! The [`event_loop`] takes events from the [`terminal`] and gives them to the [`app`], which holds
//! all the state. [`ui`] draws that in the places that [`layout`] gives, and the [`encoder`] is the
//! ratatui backend that turns each frame into bytes. Only the first two do I/O or read a clock.

pub mod app;
pub mod encoder;
mod event_loop;
pub mod layout;
pub mod terminal;
pub mod ui;

pub use event_loop::{EventLoop, Hooks, LoopHooks, Waker, run};
