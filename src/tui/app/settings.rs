//! The settings that apply in every mode.

use crate::replay::program::Listing;
use crate::scene::{Colouring, Palette, Theme};
use crate::text::Language;
use crate::text::notation::Base;
use crate::tui::layout::Painter;

/// How many colours the screen may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Colours {
    /// Any colour, in 24 bits.
    True,
    #[default]
    Xterm256,
    Basic16,
    None,
}

/// The device that sends the keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InputDevice {
    #[default]
    Keyboard,
    /// A presenter's clicker as well as the keyboard.
    Clicker,
}

/// Whether the frame around the current sub-board is animated between steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MotionChoice {
    /// Animate if the playback speed and the connection leave time for it.
    #[default]
    Auto,
    Off,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
    pub motion: MotionChoice,
    /// The seed for all random choices.
    pub seed: u64,
}

impl Settings {
    pub fn painter(&self) -> Painter {
        // Tiles are told apart by colour alone, which needs more than sixteen colours.
        if self.palette().is_some() && !self.ascii { Painter::Tiles } else { Painter::Outlines }
    }

    /// The palette, unless the screen has too few colours for one.
    pub fn palette(&self) -> Option<Palette> {
        match self.colours {
            Colours::True => Some(Palette::in_full(self.theme)),
            Colours::Xterm256 => Some(Palette { theme: self.theme, has_true_colour: false }),
            Colours::Basic16 | Colours::None => None,
        }
    }
}
