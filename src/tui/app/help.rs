//! The help, laid out in columns and pages: first a legend and the main keys, then the key table.

use itertools::{EitherOrBoth, Itertools};
use ratatui::layout::Size;

use super::Key;
use super::keymap::KeyRow;
use crate::scene::{Glyph, Hue, Ink};
use crate::text::{self, Language, Term};

/// The widths of the key names and of a whole column, where the screen allows.
const KEYS_WIDTH: usize = 24;
const COLUMN_WIDTH: usize = 74;
/// The space around the help: columns for border and padding, rows for header, footer and border.
const SURROUND: Size = Size::new(4, 4);
/// The help is laid out for at least this much room, even on a screen that is too small to show it.
const MIN_ROOM: Size = Size::new(20, 4);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HelpLine {
    Heading(&'static str),
    /// The key names are padded to a common width.
    Entry {
        keys: String,
        help: String,
    },
    /// A line of the legend. If an entry wraps, only its first line has the sample.
    Legend {
        sample: Option<Sample>,
        meaning: String,
    },
    Blank,
}

/// A small piece of the picture, which the legend shows beside its meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample {
    pub ink: Ink,
    pub text: &'static str,
}

impl Sample {
    /// The columns that a sample takes, with the gap after it.
    pub const WIDTH: usize = 5;
}

/// The help for one mode on one screen.
#[derive(Debug)]
pub struct HelpBook {
    /// Each page is a list of columns.
    pub pages: Vec<Vec<Vec<HelpLine>>>,
    pub column_width: usize,
}

impl HelpBook {
    /// Lays out the rows of a keymap for a `screen` of that size.
    pub fn new(keys: &[KeyRow], language: Language, screen: Size) -> Self {
        let width = usize::from(screen.width.saturating_sub(SURROUND.width).max(MIN_ROOM.width));
        let height =
            usize::from(screen.height.saturating_sub(SURROUND.height).max(MIN_ROOM.height));
        let column_width = width.min(COLUMN_WIDTH);
        let mut columns: Vec<Vec<HelpLine>> = Vec::new();
        for rows in keys.chunk_by(|a, b| a.section == b.section) {
            let section = set_section(rows, language, column_width);
            match columns.last_mut() {
                Some(column) if column.len() + 1 + section.len() <= height => {
                    column.push(HelpLine::Blank);
                    column.extend(section);
                }
                _ => columns.extend(section.chunks(height).map(<[_]>::to_vec)),
            }
        }
        let paged = |columns: &[Vec<HelpLine>]| {
            columns.chunks(width / column_width).map(<[_]>::to_vec).collect::<Vec<_>>()
        };
        let overview: Vec<_> =
            overview(keys, language, column_width).chunks(height).map(<[_]>::to_vec).collect();
        Self { pages: [paged(&overview), paged(&columns)].concat(), column_width }
    }
}

/// Lays out the legend and the main keys. Only modes with many keys mark some as main keys; for any
/// other mode, the result is empty.
fn overview(keys: &[KeyRow], language: Language, width: usize) -> Vec<HelpLine> {
    let rows: Vec<_> = keys.iter().filter_map(KeyRow::among_main_keys).collect();
    if rows.is_empty() {
        return Vec::new();
    }
    let centre = Ink::Piece(Hue::of_level(3));
    let legend = [
        (Ink::Defect, Glyph::Defect.text(), Term::LegendDefect),
        (Ink::Piece(Hue::of_level(2)), "7", Term::LegendTromino),
        (Ink::Current, "8", Term::LegendCurrent),
        (Ink::Bare, "", Term::LegendSubBoard),
        (centre, Glyph::Hole.text(), Term::LegendHole),
        (centre, Glyph::Unwritten.text(), Term::LegendUnwritten),
        (Ink::Fault, Glyph::Fault.text(), Term::LegendFault),
        (Ink::Backdrop, "1:4", Term::LegendScale),
    ];
    let mut lines = vec![HelpLine::Heading(language.term(Term::ThePicture))];
    for (ink, text, meaning) in legend {
        let mut sample = Some(Sample { ink, text });
        for meaning in text::wrap(language.term(meaning), width - Sample::WIDTH) {
            lines.push(HelpLine::Legend { sample: sample.take(), meaning });
        }
    }
    lines.push(HelpLine::Blank);
    lines.extend(set_section(&rows, language, width));
    lines
}

/// The lines of one section, wrapped to `width`. Adjacent rows with one description are merged.
fn set_section(rows: &[KeyRow], language: Language, width: usize) -> Vec<HelpLine> {
    let keys_width = KEYS_WIDTH.min(width * 2 / 5);
    let mut lines = vec![HelpLine::Heading(language.term(rows[0].section))];
    for alike in rows.chunk_by(|a, b| a.help == b.help) {
        let keys: Vec<_> = alike.iter().flat_map(|row| row.keys.clone()).collect();
        let keys = text::wrap(&Key::names(&keys), keys_width - 1);
        let help = text::wrap(language.term(alike[0].help), width - keys_width);
        for (keys, help) in keys.into_iter().zip_longest(help).map(EitherOrBoth::or_default) {
            lines.push(HelpLine::Entry { keys: text::pad(&keys, keys_width), help });
        }
    }
    lines
}
