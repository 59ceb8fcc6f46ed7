//! Colours the words of a line of C, Java or Python.

use ratatui::style::Style;
use ratatui::text::Span;

use super::styles::Styles;

const KEYWORDS: [&str; 22] = [
    "and", "def", "elif", "else", "for", "global", "if", "in", "int", "long", "mark", "nonlocal",
    "not", "or", "private", "public", "return", "static", "switch", "void", "while", "with",
];

/// Where a comment begins in a line. Python divides with `//`, but then a small number follows.
pub fn start_of_comment(line: &str) -> Option<usize> {
    let divides = |rest: &str| {
        rest[2..].trim_start_matches(['=', ' ']).starts_with(|next: char| next.is_ascii_digit())
    };
    let begins = |rest: &str| {
        rest.starts_with('#')
            || rest.starts_with("/*")
            || (rest.starts_with("//") && !divides(rest))
    };
    line.char_indices().map(|(start, _)| start).find(|&start| begins(&line[start..]))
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
