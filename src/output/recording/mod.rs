//! Recordings, on a virtual clock.
//!
//! A GIF is a series of pictures. A cast is the screen itself, driven by a [`Schedule`] or a [`KeyScript`].

mod animation;
mod cast;
mod film;
mod schedule;
mod script;

pub use animation::gif;
pub use cast::{cast, scripted_cast};
pub use schedule::Schedule;
pub use script::KeyScript;
