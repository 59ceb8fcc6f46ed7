//! The choices that hold in every mode.

use crate::replay::program::Listing;
use crate::scene::{Colouring, Theme};
use crate::text::Language;
use crate::text::notation::Base;
use crate::tui::layout::Painter;

/// How many colours the screen may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Colours {
    #[default]
    Xterm256,
    Basic16,
    None,
}

/// What the keys come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InputDevice {
    #[default]
    Keyboard,
    /// A presenter's clicker as well as the keyboard.
    Clicker,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    pub device: InputDevice,
    pub base: Base,
    pub language: Language,
    pub colouring: Colouring,
    pub theme: Theme,
    pub listing: Listing,
    pub colours: Colours,
    pub ascii: bool,
    pub show_keys: bool,
    /// Where everything random starts from.
    pub seed: u64,
}

impl Settings {
    pub fn painter(&self) -> Painter {
        // Half blocks leave everything to colour, which takes more colours than sixteen.
        if self.colours == Colours::Xterm256 && !self.ascii {
            Painter::HalfBlocks
        } else {
            Painter::Outlines
        }
    }
}
