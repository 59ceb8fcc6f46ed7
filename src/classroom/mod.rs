//! The SSH server through which a class follows the teacher. All async code is in this module.
//!
//! One thread runs the [`server`], which accepts connections and handles each as a [`connection`].
//! A client that passes the [`login`] gets a [`visit`]: a thread with an ordinary event loop and
//! its own `App`. The teacher's and the pupils' threads communicate only through the [`Class`].

mod class;
mod connection;
mod limits;
mod login;
mod register;
mod results;
mod server;
#[cfg(test)]
mod tests;
mod visit;

pub use class::{Class, TeacherHandle};
pub use login::random_password;
pub use results::ResultsFile;
pub use server::{Server, ServerOptions};
