//! A picture as rectangles and text, which the SVG and raster painters both draw.

use crate::scene::{Colour, PixelRect};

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
    /// Whether squares touch with no line between them, so that smoothed edges would show as seams.
    pub is_mosaic: bool,
}

impl Drawing {
    pub fn blank(width: usize, height: usize) -> Self {
        Self { width, height, patches: Vec::new(), texts: Vec::new(), is_mosaic: false }
    }

    /// Lays `part` on top with its corner at `left` and `top`, and grows downwards to hold it.
    pub fn paste(&mut self, part: Self, left: usize, top: usize) {
        self.height = self.height.max(top + part.height);
        self.is_mosaic |= part.is_mosaic;
        self.patches.extend(part.patches.into_iter().map(|Patch { area, colour }| Patch {
            area: PixelRect { x: area.x + left, y: area.y + top, ..area },
            colour,
        }));
        let moved =
            |text: Lettering| Lettering { x: text.x + left as f32, y: text.y + top as f32, ..text };
        self.texts.extend(part.texts.into_iter().map(moved));
    }
}

/// A rectangle of one colour.
pub struct Patch {
    pub area: PixelRect,
    pub colour: Colour,
}

/// Which point of a line of text is at its `x`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
}

/// A line of text, whose middle is at `y`.
pub struct Lettering {
    pub x: f32,
    pub y: f32,
    pub size: f32,
    pub colour: Colour,
    pub anchor: Anchor,
    pub text: String,
}

impl Lettering {
    pub fn baseline(&self) -> f32 {
        self.y + BASELINE_DROP * self.size
    }
}
