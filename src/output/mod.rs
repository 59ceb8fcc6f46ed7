//! Output for use outside the program: printed boards, pictures, recordings and handouts.

pub mod csv;
mod destination;
pub mod handout;
pub mod picture;
pub mod printout;
pub mod recording;
mod stamp;

pub use destination::{Destination, GrowingFile, Inputs, beginning_of, unused_sibling};
pub use stamp::Format as ExportFormat;

/// Escapes `text` for use inside an HTML or SVG element.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
