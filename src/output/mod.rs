//! What the program makes for use elsewhere: printed boards, pictures and recordings.

mod destination;
pub mod picture;
pub mod printout;
pub mod recording;

pub use destination::{Destination, Inputs, beginning_of};
