//! The SSH server for a class. All async code is in here.
//!
//! One thread runs [`server`], which takes connections and speaks SSH to each through a
//! [`connection`]. Whoever is let in gets a [`visit`]: a thread with an ordinary event loop and an
//! `App` of its own. The screens know of each other only through the [`Class`].

mod class;
mod connection;
mod limits;
mod login;
mod server;
mod visit;

pub use class::{Class, TeacherHandle};
pub use login::random_password;
pub use server::{Server, ServerOptions};
