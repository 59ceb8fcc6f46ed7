//! The SSH server through which a class follows the teacher. All async code is in this module.
//!
//! One thread runs the [`server`], which accepts connections and handles each as a [`connection`].
//! A client that passes the [`login`] gets a [`visit`]: a thread with an ordinary event loop. That
//! loop drives a [`pupil`], just as the main thread's loop drives the [`teacher`]. Each wraps its
//! own `App`, and they communicate only through the [`Class`].
//!
//! The class keeps the [`register`] of who is who, and the [`ballots`], from which the bars, the
//! scores and the [`results`] are all made. [`edits`] finds a question again in a saved lesson.

mod ballots;
mod class;
mod connection;
mod edits;
mod limits;
mod login;
mod pictures;
mod pupil;
mod register;
mod results;
mod server;
mod teacher;
#[cfg(test)]
mod tests;
mod visit;

pub use class::Class;
pub use login::random_password;
pub use results::ResultsFile;
pub use server::{Server, ServerOptions};
pub use teacher::Teacher;
