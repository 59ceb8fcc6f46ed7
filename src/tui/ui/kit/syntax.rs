//! Colours the words of a line of C, Java or Python.

use ratatui::style::Style;
use ratatui::text::Span;

use super::styles::Styles;

const KEYWORDS: [&str; 16] = [
    "and", "def", "else", "for", "global", "if", "in", "int", "mark", "not", "or", "return",
    "static", "void", "while", "with",
];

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
