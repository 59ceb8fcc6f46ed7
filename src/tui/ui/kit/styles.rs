//! Styles for text and for inks, in either theme and in any number of colours.
//!
//! Both themes paint the whole page, so that contrast does not depend on the terminal's default
//! colours. With colour off, no style sets a colour, because on some terminals doing so cancels
//! bold and reverse.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Style};
use ratatui::text::Span;

use crate::scene::{BasicColour, Colour, Ink, Swatch};
use crate::text::notation::Notation;
use crate::text::{self, Phrase, Term};
use crate::tui::app::{Colours, Settings};

/// The wording and the styles that a viewer's settings give. Everything that draws has a copy.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    pub settings: Settings,
}

impl Look {
    pub fn term(&self, term: Term) -> &'static str {
        self.settings.language.term(term)
    }

    pub fn say(&self, phrase: Phrase) -> String {
        self.settings.language.say(&phrase)
    }

    /// Returns the text of `phrase`, with its numbers shortened just enough to fit `width` columns.
    pub fn say_within(&self, width: usize, phrase: impl Fn(Notation) -> Phrase) -> String {
        Notation::fitting(
            self.settings.base,
            |notation| self.say(phrase(notation)),
            |said| text::width(said) <= width,
        )
    }

    /// The notation for small boards, whose numbers never need shortening.
    pub fn full_notation(&self) -> Notation {
        Notation::full(self.settings.base)
    }

    /// Ordinary text. The colour is set explicitly, so that text on a border does not inherit one.
    pub fn plain(self) -> Style {
        Style::new().fg(Color::Reset)
    }

    pub fn strong(self) -> Style {
        self.plain().bold()
    }

    /// Borders, rulers, captions and comments.
    pub fn muted(self) -> Style {
        self.tinted(Swatch(0x8b919d, 245), Swatch(0x636975, 241), None)
    }

    pub fn key(self) -> Style {
        let basic = self.settings.theme.pick(BasicColour::Cyan, BasicColour::Blue);
        self.tinted(Swatch(0x74aef5, 75), Swatch(0x1f5cb8, 25), Some(basic)).bold()
    }

    pub fn progress(self) -> Style {
        self.key().not_bold()
    }

    pub fn good(self) -> Style {
        let basic = self.settings.theme.pick(BasicColour::Green, BasicColour::Blue);
        self.tinted(Swatch(0x6cc596, 72), Swatch(0x1c7048, 22), Some(basic)).bold()
    }

    pub fn alarm(self) -> Style {
        self.tinted(Swatch(0xff6b6b, 203), Swatch(0xc81e28, 160), Some(BasicColour::Red)).bold()
    }

    /// Bold text in a lesson. Newly revealed text is bold anyway, so this has a colour too.
    pub fn stress(self) -> Style {
        let basic = self.settings.theme.pick(BasicColour::Yellow, BasicColour::Magenta);
        self.tinted(Swatch(0xf0c674, 222), Swatch(0x9a4a00, 94), Some(basic)).bold()
    }

    /// Emphasised text in a lesson: italic, or underlined for old terminals, which have no italics.
    pub fn emphasis(self) -> Style {
        if self.settings.palette().is_some() {
            Style::new().italic()
        } else {
            Style::new().underlined()
        }
    }

    /// A keyword in a program.
    pub fn keyword(self) -> Style {
        self.tinted(Swatch(0xe59ac0, 175), Swatch(0xa02c6c, 125), Some(BasicColour::Magenta))
    }

    /// A number in a program.
    pub fn literal(self) -> Style {
        self.good().not_bold()
    }

    /// The name of a function.
    pub fn function(self) -> Style {
        self.key().not_bold()
    }

    /// Text that names the current tromino, and the current line of code.
    pub fn highlight(self) -> Style {
        match self.settings.colours {
            Colours::None => Style::new().reversed(),
            _ => self.on(Ink::Current),
        }
    }

    /// The text in a listing that a slip has changed.
    pub fn mistake(self) -> Style {
        self.on(Ink::Fault).bold().underlined()
    }

    /// Text on a background of `ink`.
    pub fn on(self, ink: Ink) -> Style {
        match (self.settings.palette(), self.settings.colours) {
            (Some(palette), _) => {
                Style::new().fg(color(palette.lettering(ink))).bg(color(palette.colour(ink)))
            }
            (None, Colours::Basic16) => {
                let ground = ink.basic_colour(self.settings.theme);
                Style::new().fg(basic(ground.lettering())).bg(basic(ground))
            }
            (None, _) if matches!(ink, Ink::Defect | Ink::Fault | Ink::Point) => {
                self.highlight().bold()
            }
            (None, _) => self.plain(),
        }
    }

    /// A glyph drawn in the colour of `ink`, such as a legend's swatch.
    pub fn sample(self, ink: Ink) -> Style {
        Style::new().fg(self.on(ink).bg.unwrap_or(Color::Reset))
    }

    /// Replaces the terminal's default colours in `buffer` with the theme's text and page colours.
    pub fn paint_page(self, buffer: &mut Buffer) {
        let [text, paper] = match (self.settings.palette(), self.settings.colours) {
            (Some(palette), _) => {
                let text = self.settings.theme.pick(Colour::Indexed(253), Colour::BLACK);
                [text, palette.colour(Ink::Backdrop)].map(color)
            }
            (None, Colours::Basic16) => {
                let paper = Ink::Backdrop.basic_colour(self.settings.theme);
                [paper.lettering(), paper].map(basic)
            }
            (None, _) => return,
        };
        for cell in &mut buffer.content {
            if cell.fg == Color::Reset {
                cell.fg = text;
            }
            if cell.bg == Color::Reset {
                cell.bg = paper;
            }
        }
    }

    fn tinted(self, dark: Swatch, light: Swatch, fallback: Option<BasicColour>) -> Style {
        let colour = match self.settings.palette() {
            Some(palette) => Some(color(palette.pick(dark, light))),
            None => fallback.filter(|_| self.settings.colours == Colours::Basic16).map(basic),
        };
        colour.map_or(self.plain(), |colour| Style::new().fg(colour))
    }
}

/// Converts `colour` to ratatui's type.
#[inline]
pub fn color(colour: Colour) -> Color {
    match colour {
        Colour::Indexed(index) => Color::Indexed(index),
        Colour::True([red, green, blue]) => Color::Rgb(red, green, blue),
    }
}

fn basic(colour: BasicColour) -> Color {
    Color::Indexed(colour as u8)
}

const KEYWORDS: [&str; 22] = [
    "and", "def", "elif", "else", "for", "global", "if", "in", "int", "long", "mark", "nonlocal",
    "not", "or", "private", "public", "return", "static", "switch", "void", "while", "with",
];

/// Returns the byte offset of the comment that runs to the end of `line`, if there is one.
pub fn start_of_comment(line: &str, is_python: bool) -> Option<usize> {
    if is_python {
        return line.find('#');
    }
    let has_code_after = |start: &usize| {
        line[*start..].split_once("*/").is_some_and(|(_, rest)| !rest.trim().is_empty())
    };
    line.find("/*").filter(|start| !has_code_after(start)).into_iter().chain(line.find("//")).min()
}

/// Splits all of `code` into syntax-highlighted spans. Ordinary words get the `usual` style.
pub fn coloured(code: &str, look: Look, usual: Style) -> Vec<Span<'static>> {
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    let mut spans = Vec::new();
    let mut rest = code;
    while let Some(first) = rest.chars().next() {
        let length = rest.find(|next| is_in_word(next) != is_in_word(first)).unwrap_or(rest.len());
        let (word, after) = rest.split_at(length);
        let style = match word {
            _ if KEYWORDS.contains(&word) => look.keyword(),
            _ if first.is_ascii_digit() => look.literal(),
            _ if is_in_word(first) && after.starts_with('(') => look.function(),
            _ => usual,
        };
        spans.push(Span::styled(word.to_owned(), style));
        rest = after;
    }
    spans
}
