//! Styles for text and for inks, in either theme and in 256, 16 or no colours.
//!
//! In the dark theme plain text keeps the terminal's own colours. Without colour no style sets one,
//! because on some terminals that cancels bold and reverse.

use ratatui::buffer::{Buffer, CellWidth};
use ratatui::style::{Color, Style};

use crate::scene::{BasicColour, Ink, Theme, Xterm};
use crate::tui::app::{Colours, Settings};

#[derive(Clone, Copy, Debug)]
pub struct Styles {
    colours: Colours,
    theme: Theme,
}

impl Styles {
    pub fn new(settings: &Settings) -> Self {
        Self { colours: settings.colours, theme: settings.theme }
    }

    /// The colour of ordinary text, even over a border.
    pub fn plain(self) -> Style {
        Style::new().fg(Color::Reset)
    }

    pub fn strong(self) -> Style {
        self.plain().bold()
    }

    /// Borders, rulers and captions.
    pub fn muted(self) -> Style {
        self.tinted(self.theme.pick(245, 241), None)
    }

    pub fn key(self) -> Style {
        self.tinted(
            self.theme.pick(33, 25),
            Some(self.theme.pick(BasicColour::Cyan, BasicColour::Blue)),
        )
        .bold()
    }

    pub fn progress(self) -> Style {
        self.tinted(
            self.theme.pick(172, 130),
            Some(self.theme.pick(BasicColour::Yellow, BasicColour::Magenta)),
        )
    }

    pub fn good(self) -> Style {
        self.tinted(
            self.theme.pick(35, 22),
            Some(self.theme.pick(BasicColour::Green, BasicColour::Blue)),
        )
        .bold()
    }

    pub fn alarm(self) -> Style {
        self.tinted(self.theme.pick(203, 160), Some(BasicColour::Red)).bold()
    }

    /// Words that stand for the current tromino, or the current line.
    pub fn highlight(self) -> Style {
        match self.colours {
            Colours::None => Style::new().reversed(),
            _ => self.on(Ink::Current),
        }
    }

    /// The text in a listing that a slip has changed.
    pub fn mistake(self) -> Style {
        self.on(Ink::Fault).bold().underlined()
    }

    /// The cell that the current line of code names.
    pub fn named_cell(self) -> Style {
        self.on(Ink::Backdrop).bold().reversed()
    }

    /// Lettering on a patch of `ink`.
    pub fn on(self, ink: Ink) -> Style {
        match self.colours {
            Colours::Xterm256 => {
                let ground = ink.colour(self.theme);
                Style::new().fg(xterm(ground.lettering())).bg(xterm(ground))
            }
            Colours::Basic16 => {
                let ground = ink.basic_colour(self.theme);
                Style::new().fg(basic(ground.lettering())).bg(basic(ground))
            }
            Colours::None if matches!(ink, Ink::Defect | Ink::Fault) => self.highlight().bold(),
            Colours::None => self.plain(),
        }
    }

    /// A glyph that is itself a sample of `ink`.
    pub fn sample(self, ink: Ink) -> Style {
        self.tinted(ink.colour(self.theme).0, Some(ink.basic_colour(self.theme)))
    }

    /// In the light theme, gives black on white to whatever still has the terminal's own colours.
    pub fn paint_page(self, buffer: &mut Buffer) {
        let [text, paper] = match (self.theme, self.colours) {
            (Theme::Dark, _) | (_, Colours::None) => return,
            (Theme::Light, Colours::Xterm256) => [Xterm::BLACK, Xterm::WHITE].map(xterm),
            (Theme::Light, Colours::Basic16) => [BasicColour::Black, BasicColour::White].map(basic),
        };
        let mut cells = buffer.content.iter_mut();
        while let Some(cell) = cells.next() {
            if cell.fg == Color::Reset {
                cell.fg = text;
            }
            if cell.bg == Color::Reset {
                cell.bg = paper;
                // The cell that a wide character hides is left blank, as ratatui's diff expects.
                if cell.cell_width() > 1 {
                    cells.next();
                }
            } else if !matches!(cell.symbol(), " " | "▀" | "▄") && cell.cell_width() > 1 {
                cells.next();
            }
        }
    }

    fn tinted(self, index: u8, fallback: Option<BasicColour>) -> Style {
        let colour = match self.colours {
            Colours::Xterm256 => Some(Color::Indexed(index)),
            Colours::Basic16 => fallback.map(basic),
            Colours::None => None,
        };
        colour.map_or(self.plain(), |colour| Style::new().fg(colour))
    }
}

fn xterm(colour: Xterm) -> Color {
    Color::Indexed(colour.0)
}

fn basic(colour: BasicColour) -> Color {
    Color::Indexed(colour as u8)
}
