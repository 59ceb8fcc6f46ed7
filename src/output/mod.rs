//! What the program makes for use elsewhere: printed boards, pictures, recordings and handouts.

pub mod csv;
mod destination;
pub mod handout;
pub mod picture;
pub mod printout;
pub mod recording;
mod stamp;

pub use destination::{Destination, GrowingFile, Inputs, beginning_of, unused_sibling};
pub use stamp::Format as ExportFormat;

/// `text` as the contents of an element of HTML or SVG.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
