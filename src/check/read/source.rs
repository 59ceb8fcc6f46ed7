//! Turns the input into plain text. It removes what numpy and Node.js add to the values of an
//! array, and recognises output that shows a board but does not give every cell's label.

use std::io::Read;

use super::lines::tokens;
use super::{MAX_MEBIBYTES, ReadError};
use crate::text::decode_board;
use crate::text::notation::narrow;

/// No text has this many zero bytes in a row, in any encoding. Most binary files have them within
/// their first [`HEADER_BYTES`].
const ZERO_RUN: [u8; 4] = [0; 4];
const HEADER_BYTES: usize = 1 << 16;

const BYTE_ORDER_MARK: char = '\u{FEFF}';
const ZERO_WIDTH_SPACE: char = '\u{200B}';
/// The words with which Node.js shows a gap in an array, as in `<2 empty items>`.
const GAP_WORDS: &str = " empty item";
/// Node.js shows no more than this many items of an array.
const MAX_GAP: usize = 100;

/// Reads all of `input`, as text with `\n` line ends and ASCII punctuation.
pub fn read(input: impl Read) -> Result<String, ReadError> {
    let limit = MAX_MEBIBYTES << 20;
    let mut bytes = Vec::new();
    input.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    // Programs, archives and pictures hold scraps of text, which could pass for a small board.
    if bytes.windows(ZERO_RUN.len()).take(HEADER_BYTES).any(|run| run == ZERO_RUN) {
        return Err(ReadError::Binary);
    }
    if bytes.len() > limit {
        return Err(ReadError::TooLong);
    }
    let text = decode_board(&bytes);
    drop(bytes);
    // Most input needs no cleaning, which saves copying what may be a very large text.
    let is_clean = text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t'));
    Ok(without_array_notation(if is_clean { text } else { cleaned(&text) }))
}

fn cleaned(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut rest = text.chars().peekable();
    while let Some(character) = rest.next() {
        match character {
            '\r' if matches!(rest.peek(), Some('\n' | '\r')) => {}
            '\r' | '\n' => clean.push('\n'),
            // Box-drawing characters separate values, so they become tabs.
            '\t' | '\u{2500}'..='\u{257F}' => clean.push('\t'),
            // These are the box-drawing characters of Big5, when it is read as GBK.
            '\u{E557}'..='\u{E564}' => clean.push('\t'),
            BYTE_ORDER_MARK | ZERO_WIDTH_SPACE => {}
            _ if character.is_control() => {}
            _ => clean.push(narrow(character)),
        }
    }
    clean
}

/// Replaces `np.int64(3)` with `3` and each empty item with a dot, and removes type names. No line
/// break is added or removed, so line numbers stay right.
fn without_array_notation(mut text: String) -> String {
    if text.contains("np.") {
        text = replaced(&text, "np.", numpy_scalar);
    }
    if text.contains(GAP_WORDS) {
        text = replaced(&text, "<", gap);
    }
    if text.contains("rray(") {
        text = without_array_names(&text);
    }
    if text.contains("dtype=") {
        text = replaced(&text, "dtype=", numpy_type);
    }
    text
}

/// The replacement for a matched piece of text, and the input that remains after the match.
struct Replacement<'a> {
    with: String,
    rest: &'a str,
}

/// Replaces each `marker` and the text after it, wherever `replace` recognises that text.
fn replaced(text: &str, marker: &str, replace: fn(&str) -> Option<Replacement<'_>>) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once(marker) {
        let replacement =
            replace(after).unwrap_or_else(|| Replacement { with: marker.to_owned(), rest: after });
        plain.push_str(before);
        plain.push_str(&replacement.with);
        rest = replacement.rest;
    }
    plain + rest
}

/// Reads `int64(3)`.
fn numpy_scalar(text: &str) -> Option<Replacement<'_>> {
    let inside = text.trim_start_matches(is_part_of_name).strip_prefix('(')?;
    let end = inside.find(['(', ')', '\n'])?;
    let rest = inside[end..].strip_prefix(')')?;
    Some(Replacement { with: inside[..end].to_owned(), rest })
}

/// Reads the `int32` of `dtype=int32`.
fn numpy_type(text: &str) -> Option<Replacement<'_>> {
    let rest = text.trim_start_matches(|c| is_part_of_name(c) || "'<>".contains(c));
    Some(Replacement { with: String::new(), rest })
}

/// Reads `2 empty items>`.
fn gap(text: &str) -> Option<Replacement<'_>> {
    let after_count = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let count: usize = text[..text.len() - after_count.len()].parse().ok()?;
    let rest = after_count.strip_prefix(GAP_WORDS)?.trim_start_matches('s').strip_prefix('>')?;
    (count <= MAX_GAP).then(|| Replacement { with: vec!["."; count].join(", "), rest })
}

/// Removes Node.js's `Int32Array(8)`, and numpy's `array` before a bracket, from `text`.
fn without_array_names(text: &str) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once("rray(") {
        plain.push_str(before.trim_end_matches(is_part_of_name));
        let after_length = after.trim_start_matches(|c: char| c.is_ascii_digit());
        rest = after_length.strip_prefix(')').unwrap_or(after);
    }
    plain + rest
}

fn is_part_of_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Returns an error if `text` shows a board with values left out, or drawn only in outlines.
pub fn why_unreadable(text: &str) -> Option<ReadError> {
    elision(text).or_else(|| outline(text))
}

/// Finds the first line from which values were left out.
fn elision(text: &str) -> Option<ReadError> {
    (1..).zip(text.lines()).filter(|(_, row)| row.contains("...")).find_map(|(line, row)| {
        if row.contains(" more item") {
            Some(ReadError::ElidedByNode { line })
        } else {
            has_dots_between_numbers(row).then_some(ReadError::ElidedByNumpy { line })
        }
    })
}

fn has_dots_between_numbers(row: &str) -> bool {
    /// A prompt such as `0 ... 7` has fewer numbers on each side than a row has.
    const MIN_NUMBERS: usize = 2;
    let is_number = |token: &&str| token.parse::<f64>().is_ok();
    row.split_once("...").is_some_and(|(before, after)| {
        tokens(before).rev().take_while(is_number).count() >= MIN_NUMBERS
            && tokens(after).take_while(is_number).count() >= MIN_NUMBERS
    })
}

/// Finds a drawing of outlines: several consecutive lines with only strokes and the defect's mark.
fn outline(text: &str) -> Option<ReadError> {
    const MIN_LINES: usize = 3;
    let mut drawn_lines = 0;
    let mut has_upright = false;
    for (number, line) in (1..).zip(text.lines()) {
        // `cleaned` has already turned box-drawing characters into tabs.
        let others: Vec<_> = line.chars().filter(|&c| !"_|+-= \t".contains(c)).take(4).collect();
        let is_mark =
            others.len() < 2 || (others.len() < 4 && !others.iter().any(|c| c.is_alphanumeric()));
        let is_drawn = is_mark && line.contains(['_', '|', '+', '-', '\t']);
        drawn_lines = if is_drawn { drawn_lines + 1 } else { 0 };
        has_upright = is_drawn && (has_upright || line.contains(['|', '\t']));
        if drawn_lines >= MIN_LINES && has_upright {
            return Some(ReadError::Outline { line: number + 1 - drawn_lines });
        }
    }
    None
}
