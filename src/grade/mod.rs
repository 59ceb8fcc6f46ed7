//! Other people's boards and programs.
//!
//! [`read`] finds the boards in what a program printed, and [`check`] gives each a verdict with its
//! cause.
//!
//! The rest runs programs. [`homework`] finds them in files, folders and zips, [`build`] compiles
//! them, [`launch`] runs them within limits, [`trace`] logs what their function does, and [`judge`]
//! tries them on every small board. Only the command line imports those, so no key of the explorer
//! can lead to running a program that the command did not name.

pub mod build;
pub mod check;
pub mod convention;
pub mod homework;
pub mod judge;
pub mod launch;
pub mod read;
pub mod template;
pub mod trace;
