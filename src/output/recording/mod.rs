//! Recordings, on a virtual clock.
//!
//! [`gif()`] makes a series of pictures. A [`Recorder`] films the screen itself, as a [`Cast`] or a
//! [`ScreenGif`], while it is driven by a [`Schedule`], a [`KeyScript`] or a lesson.

mod animation;
mod canvas;
mod cast;
mod film;
mod recorder;
mod schedule;
mod screen_gif;
mod script;

pub use animation::gif;
pub use cast::Cast;
pub use recorder::{FrameSink, Recorder};
pub use schedule::Schedule;
pub use screen_gif::ScreenGif;
pub use script::KeyScript;
