//! Styles for text and for inks, in 256, 16 or no colours.
//!
//! Text keeps the terminal's own colours, or mid tones that read on both light and dark. Without
//! colour no style sets one, because on some terminals that cancels bold and reverse.

use ratatui::style::{Color, Modifier, Style};

use crate::app::{Colours, Settings};
use crate::scene::Ink;

#[derive(Clone, Copy, Debug)]
pub struct Theme {
    colours: Colours,
}

impl Theme {
    pub fn new(settings: &Settings) -> Self {
        Self { colours: settings.colours }
    }

    /// The terminal's own colour, even over a border.
    pub fn plain(self) -> Style {
        Style::new().fg(Color::Reset)
    }

    pub fn strong(self) -> Style {
        self.plain().add_modifier(Modifier::BOLD)
    }

    /// Borders, rulers and captions.
    pub fn muted(self) -> Style {
        self.tinted(244, None)
    }

    pub fn key(self) -> Style {
        self.tinted(32, Some(6)).bold()
    }

    pub fn progress(self) -> Style {
        self.tinted(172, Some(3))
    }

    pub fn good(self) -> Style {
        self.tinted(29, Some(2)).bold()
    }

    pub fn alarm(self) -> Style {
        self.tinted(196, Some(1)).bold()
    }

    /// Words that stand for the current tromino, or the current line.
    pub fn highlight(self) -> Style {
        match self.colours {
            Colours::None => Style::new().add_modifier(Modifier::REVERSED),
            _ => self.on(Ink::Current),
        }
    }

    /// Lettering on a patch of `ink`.
    pub fn on(self, ink: Ink) -> Style {
        match self.colours {
            Colours::Xterm256 => {
                let ground = ink.colour();
                Style::new().fg(Color::Indexed(ground.lettering().0)).bg(Color::Indexed(ground.0))
            }
            Colours::Basic16 => {
                // Black, red, blue and magenta are dark, and take white lettering.
                let ground = ink.basic_colour();
                let lettering = if matches!(ground, 0 | 1 | 4 | 5) { 7 } else { 0 };
                Style::new().fg(Color::Indexed(lettering)).bg(Color::Indexed(ground))
            }
            Colours::None if matches!(ink, Ink::Defect | Ink::Fault) => self.highlight().bold(),
            Colours::None => self.plain(),
        }
    }

    fn tinted(self, xterm: u8, basic: Option<u8>) -> Style {
        let index = match self.colours {
            Colours::Xterm256 => Some(xterm),
            Colours::Basic16 => basic,
            Colours::None => None,
        };
        index.map_or(self.plain(), |index| Style::new().fg(Color::Indexed(index)))
    }
}
