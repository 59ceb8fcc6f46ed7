//! Other people's boards and programs.
//!
//! [`read`] finds the boards in what a program printed, and [`check`] gives each a verdict with its
//! cause.
//!
//! The rest runs programs. [`homework`] finds them in files, folders and zips, [`build`] compiles
//! them, [`launch`] runs them within limits, and [`judge`] tries them on every small board. Only the
//! command line imports those, so no key on any screen can lead to running a program.

pub mod build;
pub mod check;
pub mod homework;
pub mod judge;
pub mod launch;
pub mod read;
pub mod template;
