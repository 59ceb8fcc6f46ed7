//! The user's language and colours, in the form in which panes need them.

use super::styles::Styles;
use crate::text::notation::Notation;
use crate::text::{self, Phrase, Term};
use crate::tui::app::Settings;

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
