//! Styles for text and for inks, in either theme and in any number of colours.
//!
//! Both themes paint the whole page, so that contrasts hold whatever the terminal's own colours are.
//! Without colour no style sets one, because on some terminals that cancels bold and reverse.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Style};
use ratatui::text::Span;

use crate::scene::{BasicColour, Colour, Ink, Palette, Swatch, Theme};
use crate::text;
use crate::text::notation::Notation;
use crate::text::{Phrase, Term};
use crate::tui::app::{Colours, Settings};

#[derive(Clone, Copy, Debug)]
pub struct Styles {
    colours: Colours,
    theme: Theme,
    palette: Option<Palette>,
}

impl Styles {
    pub fn new(settings: &Settings) -> Self {
        Self { colours: settings.colours, theme: settings.theme, palette: settings.palette() }
    }

    /// The colour of ordinary text, even over a border.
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
        let basic = self.theme.pick(BasicColour::Cyan, BasicColour::Blue);
        self.tinted(Swatch(0x74aef5, 75), Swatch(0x1f5cb8, 25), Some(basic)).bold()
    }

    pub fn progress(self) -> Style {
        self.key().not_bold()
    }

    pub fn good(self) -> Style {
        let basic = self.theme.pick(BasicColour::Green, BasicColour::Blue);
        self.tinted(Swatch(0x6cc596, 72), Swatch(0x1c7048, 22), Some(basic)).bold()
    }

    pub fn alarm(self) -> Style {
        self.tinted(Swatch(0xff6b6b, 203), Swatch(0xc81e28, 160), Some(BasicColour::Red)).bold()
    }

    /// Words that an author has put in bold. New text is bold anyway, so these have a colour too.
    pub fn stress(self) -> Style {
        let basic = self.theme.pick(BasicColour::Yellow, BasicColour::Magenta);
        self.tinted(Swatch(0xf0c674, 222), Swatch(0x9a4a00, 94), Some(basic)).bold()
    }

    /// Words that an author has stressed a little. Old terminals have no italics.
    pub fn emphasis(self) -> Style {
        if self.palette.is_some() { Style::new().italic() } else { Style::new().underlined() }
    }

    /// A word of a programming language.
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

    /// Lettering on a patch of `ink`.
    pub fn on(self, ink: Ink) -> Style {
        match (self.palette, self.colours) {
            (Some(palette), _) => {
                Style::new().fg(color(palette.lettering(ink))).bg(color(palette.colour(ink)))
            }
            (None, Colours::Basic16) => {
                let ground = ink.basic_colour(self.theme);
                Style::new().fg(basic(ground.lettering())).bg(basic(ground))
            }
            (None, _) if matches!(ink, Ink::Defect | Ink::Fault | Ink::Point) => {
                self.highlight().bold()
            }
            (None, _) => self.plain(),
        }
    }

    /// A glyph that is itself a sample of `ink`.
    pub fn sample(self, ink: Ink) -> Style {
        Style::new().fg(self.on(ink).bg.unwrap_or(Color::Reset))
    }

    /// Gives the theme's colours to whatever still has the terminal's own.
    pub fn paint_page(self, buffer: &mut Buffer) {
        let [text, paper] = match (self.palette, self.colours) {
            (Some(palette), _) => {
                let text = self.theme.pick(Colour::Indexed(253), Colour::BLACK);
                [text, palette.colour(Ink::Backdrop)].map(color)
            }
            (None, Colours::Basic16) => {
                let paper = Ink::Backdrop.basic_colour(self.theme);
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
        let colour = match self.palette {
            Some(palette) => Some(color(palette.pick(dark, light))),
            None => fallback.filter(|_| self.colours == Colours::Basic16).map(basic),
        };
        colour.map_or(self.plain(), |colour| Style::new().fg(colour))
    }
}

/// The same colour as ratatui has it.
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

/// How things are to be said and styled. Every widget has one.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    pub settings: Settings,
    pub styles: Styles,
}

impl Look {
    pub fn new(settings: Settings) -> Self {
        Self { settings, styles: Styles::new(&settings) }
    }

    pub fn term(&self, term: Term) -> &'static str {
        self.settings.language.term(term)
    }

    pub fn say(&self, phrase: Phrase) -> String {
        self.settings.language.say(&phrase)
    }

    /// The phrase with the longest numbers that let it fit into `width` columns.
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
}

const KEYWORDS: [&str; 22] = [
    "and", "def", "elif", "else", "for", "global", "if", "in", "int", "long", "mark", "nonlocal",
    "not", "or", "private", "public", "return", "static", "switch", "void", "while", "with",
];

/// Where a comment begins that takes the rest of `line`.
pub fn start_of_comment(line: &str, is_python: bool) -> Option<usize> {
    if is_python {
        return line.find('#');
    }
    let has_code_after = |start: &usize| {
        line[*start..].split_once("*/").is_some_and(|(_, rest)| !rest.trim().is_empty())
    };
    line.find("/*").filter(|start| !has_code_after(start)).into_iter().chain(line.find("//")).min()
}

/// `code` as spans, which together have its whole text. Ordinary words are in the `usual` style.
pub fn coloured(code: &str, styles: Styles, usual: Style) -> Vec<Span<'static>> {
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    let mut spans = Vec::new();
    let mut rest = code;
    while let Some(first) = rest.chars().next() {
        let length = rest.find(|next| is_in_word(next) != is_in_word(first)).unwrap_or(rest.len());
        let (word, after) = rest.split_at(length);
        let style = match word {
            _ if KEYWORDS.contains(&word) => styles.keyword(),
            _ if first.is_ascii_digit() => styles.literal(),
            _ if is_in_word(first) && after.starts_with('(') => styles.function(),
            _ => usual,
        };
        spans.push(Span::styled(word.to_owned(), style));
        rest = after;
    }
    spans
}
