//! What the program makes for use elsewhere: printed boards, pictures, recordings and handouts.

pub mod csv;
mod destination;
pub mod handout;
pub mod picture;
pub mod printout;
pub mod recording;

pub use destination::{Destination, Inputs, StreamDestination, beginning_of};

/// `text` as the contents of an element of HTML or SVG.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
