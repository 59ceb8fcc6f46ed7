//! The choices that hold for a picture in any format.

use crate::app::Settings;
use crate::run::Numbers;
use crate::scene::{Ink, Theme, View, Xterm};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SheetStyle {
    Colour,
    BlackAndWhite,
    /// A board to be filled in on paper.
    Worksheet,
}

/// How the inks of a scene become colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Palette {
    /// The screen's dark theme, with wide gutters.
    Dark,
    /// Colours on white, with thin lines and heavy frames.
    Paper,
    /// The same in greys.
    Grey,
}

impl Palette {
    pub fn colour(self, ink: Ink) -> Xterm {
        match self {
            Self::Dark => ink.colour(Theme::Dark),
            Self::Paper => ink.on_paper(),
            Self::Grey => ink.grey(),
        }
    }
}

/// What is shown of a board, and how. It makes the [`Page`](super::Page) for any step.
#[derive(Clone, Copy, Debug)]
pub struct Design {
    pub settings: Settings,
    pub view: View,
    pub numbers: Numbers,
    /// Whether there are captions, labels and headings.
    pub has_words: bool,
}
