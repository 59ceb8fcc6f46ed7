//! Still pictures, as SVG, PNG and TikZ.
//!
//! A [`Composer`] chooses the scenes and the text of a [`Composition`]. [`tikz`] writes that as
//! LaTeX. For the other formats, a [`PageRenderer`] turns it into a [`Drawing`] of rectangles and
//! text, which [`svg`] and [`png()`] encode.

mod composer;
mod drawing;
mod fonts;
mod layout;
mod renderer;
pub mod tikz;

pub use composer::Composer;
pub use drawing::{Drawing, blend, png, rasterise, svg};
pub use fonts::{FontStyle, Fonts, MissingGlyph};
pub use layout::{Body, Composition, panels_in_a_row};
pub use renderer::PageRenderer;

use crate::scene::{Colour, Ink, Palette, Theme};

/// The colours and line weights of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureTheme {
    /// The screen's dark theme, with wide gutters.
    Dark,
    /// Colours on white, with thin lines and heavy frames.
    Paper,
    /// Like `Paper`, but in greys.
    Grey,
}

impl PictureTheme {
    /// The colour that this theme gives to `ink`.
    pub fn colour(self, ink: Ink) -> Colour {
        match self {
            Self::Dark => Palette::in_full(Theme::Dark).colour(ink),
            Self::Paper => ink.on_paper(),
            Self::Grey => ink.grey(),
        }
    }
}

/// The value of `--style`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureStyle {
    Colour,
    BlackAndWhite,
    /// A board to be filled in on paper.
    Worksheet,
}
