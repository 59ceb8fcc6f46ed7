//! Colours the words of a line of C, Java or Python.

use ratatui::style::Style;
use ratatui::text::Span;

use super::styles::Styles;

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
