//! A picture as rectangles and text, which the SVG and raster painters both draw.

use crate::scene::{PixelRect, Xterm};

/// The width of a character as a share of its size, in any monospace font.
pub const ADVANCE: f32 = 0.602;
/// How far the baseline is below the middle of a digit, as a share of its size.
const BASELINE_DROP: f32 = 0.36;

/// Everything on a white page, from back to front.
pub struct Drawing {
    pub width: usize,
    pub height: usize,
    pub patches: Vec<Patch>,
    pub texts: Vec<Lettering>,
}

/// A rectangle of one colour.
pub struct Patch {
    pub area: PixelRect,
    pub colour: Xterm,
}

/// A line of text, placed by its middle.
pub struct Lettering {
    pub x: f32,
    pub y: f32,
    pub size: f32,
    pub colour: Xterm,
    pub text: String,
}

impl Lettering {
    pub fn baseline(&self) -> f32 {
        self.y + BASELINE_DROP * self.size
    }
}
