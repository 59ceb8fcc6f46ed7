//! The key table, set in columns and pages.

use ratatui::layout::Size;

use super::Context;
use crate::text::{self, Language, Term};

/// The width of the keys and of a whole column, where the screen allows.
const KEYS: usize = 24;
const COLUMN: usize = 74;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HelpLine {
    Heading(&'static str),
    /// Key names padded to a common width, and what they do.
    Entry(String, String),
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
    pub fn new(context: Context, language: Language, screen: Size) -> Self {
        // The border and its padding take four columns; the header, footer and border four rows.
        let (width, height) = (
            usize::from(screen.width).saturating_sub(4).max(20),
            usize::from(screen.height).saturating_sub(4).max(4),
        );
        let column_width = width.min(COLUMN);
        let mut columns: Vec<Vec<HelpLine>> = Vec::new();
        for section in sections(context, language, column_width) {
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

fn sections(context: Context, language: Language, width: usize) -> Vec<Vec<HelpLine>> {
    let mut entries: Vec<(Term, String, Term)> = Vec::new();
    for (title, binding) in context.bindings() {
        match entries.last_mut() {
            Some((_, keys, help)) if *help == binding.help => {
                *keys += &format!(" {}", binding.key_names())
            }
            _ => entries.push((title, binding.key_names(), binding.help)),
        }
    }
    let keys_width = KEYS.min(width * 2 / 5);
    let section = |entries: &[(Term, String, Term)]| {
        let mut lines = vec![HelpLine::Heading(language.term(entries[0].0))];
        for (_, keys, help) in entries {
            let (keys, help) = (
                text::wrap(keys, keys_width - 1),
                text::wrap(language.term(*help), width - keys_width),
            );
            for row in 0..keys.len().max(help.len()) {
                let part = |lines: &[String]| lines.get(row).cloned().unwrap_or_default();
                lines.push(HelpLine::Entry(text::pad(&part(&keys), keys_width), part(&help)));
            }
        }
        lines
    };
    entries.chunk_by(|a, b| a.0 == b.0).map(section).collect()
}
