//! What a picture is made for, which decides the colour of each ink.

use crate::scene::Palette;
use crate::scene::{Colour, Ink, Theme};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// The screen's dark theme, with wide gutters.
    Dark,
    /// Colours on white, with thin lines and heavy frames.
    Paper,
    /// The same in greys.
    Grey,
}

impl Medium {
    pub fn colour(self, ink: Ink) -> Colour {
        match self {
            Self::Dark => Palette::in_full(Theme::Dark).colour(ink),
            Self::Paper => ink.on_paper(),
            Self::Grey => ink.grey(),
        }
    }
}

/// What a picture is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureStyle {
    Colour,
    BlackAndWhite,
    /// A board to be filled in on paper.
    Worksheet,
}
