//! Other people's boards and programs.
//!
//! [`read`] finds the boards in what a program printed, and [`check`] gives each a verdict with its
//! cause. [`judge`] builds and runs programs to get such boards; only the command line imports it,
//! so no key on any screen can lead to running a program.

pub mod check;
pub mod judge;
pub mod read;
pub mod template;
