//! The key table, set in columns and pages.

use ratatui::layout::Size;

use super::{Key, KeyList};
use crate::text::{self, Language, Term};

/// The widths of the key names and of a whole column, where the screen allows.
const KEYS_WIDTH: usize = 24;
const COLUMN_WIDTH: usize = 74;
/// The columns of the border and its padding, and the rows of the header, footer and border.
const SURROUND: Size = Size::new(4, 4);
/// The help is set for at least this much room, even on a screen that is too small to show it.
const MIN_ROOM: Size = Size::new(20, 4);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HelpLine {
    Heading(&'static str),
    /// The key names are padded to a common width.
    Entry {
        keys: String,
        help: String,
    },
    Blank,
}

/// The help for one mode on one screen.
#[derive(Debug)]
pub struct HelpBook {
    columns: Vec<Vec<HelpLine>>,
    columns_per_page: usize,
    pub column_width: usize,
}

impl HelpBook {
    pub fn new(keys: &KeyList, language: Language, screen: Size) -> Self {
        let width = usize::from(screen.width.saturating_sub(SURROUND.width).max(MIN_ROOM.width));
        let height =
            usize::from(screen.height.saturating_sub(SURROUND.height).max(MIN_ROOM.height));
        let column_width = width.min(COLUMN_WIDTH);
        let mut columns: Vec<Vec<HelpLine>> = Vec::new();
        for entries in entries(keys).chunk_by(|a, b| a.section == b.section) {
            let section = set_section(entries, language, column_width);
            match columns.last_mut() {
                Some(column) if column.len() + 1 + section.len() <= height => {
                    column.push(HelpLine::Blank);
                    column.extend(section);
                }
                _ => columns.extend(section.chunks(height).map(<[_]>::to_vec)),
            }
        }
        Self { columns, columns_per_page: width / column_width, column_width }
    }

    pub fn page_count(&self) -> usize {
        self.columns.len().div_ceil(self.columns_per_page)
    }

    /// The columns of page `index`.
    pub fn page(&self, index: usize) -> &[Vec<HelpLine>] {
        self.columns.chunks(self.columns_per_page).nth(index).unwrap_or_default()
    }
}

struct Entry {
    section: Term,
    keys: String,
    help: Term,
}

/// An entry for each row, except that neighbours with the same words share one.
fn entries(keys: &KeyList) -> Vec<Entry> {
    let alike = keys.rows.chunk_by(|a, b| a.help == b.help);
    alike
        .map(|rows| Entry {
            section: rows[0].section,
            keys: Key::names(&rows.iter().flat_map(|row| row.keys.clone()).collect::<Vec<_>>()),
            help: rows[0].help,
        })
        .collect()
}

/// The lines of one section, wrapped to `width`.
fn set_section(entries: &[Entry], language: Language, width: usize) -> Vec<HelpLine> {
    let keys_width = KEYS_WIDTH.min(width * 2 / 5);
    let mut lines = vec![HelpLine::Heading(language.term(entries[0].section))];
    for entry in entries {
        let keys = text::wrap(&entry.keys, keys_width - 1);
        let help = text::wrap(language.term(entry.help), width - keys_width);
        for row in 0..keys.len().max(help.len()) {
            let part = |lines: &[String]| lines.get(row).cloned().unwrap_or_default();
            lines.push(HelpLine::Entry {
                keys: text::pad(&part(&keys), keys_width),
                help: part(&help),
            });
        }
    }
    lines
}
