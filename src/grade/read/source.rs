//! Takes in the input, and makes plain text of it.

use std::io::Read;

use super::{MAX_MEBIBYTES, ReadError, arrays};
use crate::text::decode_visible;
use crate::text::notation::narrow;

const BYTE_ORDER_MARK: char = '\u{FEFF}';
const ZERO_WIDTH_SPACE: char = '\u{200B}';

/// All of `input`, as text with `\n` line ends and ASCII punctuation.
pub fn read(input: impl Read) -> Result<String, ReadError> {
    let limit = MAX_MEBIBYTES << 20;
    let mut bytes = Vec::new();
    if input.take(limit as u64 + 1).read_to_end(&mut bytes)? > limit {
        return Err(ReadError::TooLong);
    }
    let text = decode_visible(&bytes);
    drop(bytes);
    // Most input needs no cleaning, which saves copying what may be a very large text.
    let is_clean = text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t'));
    Ok(arrays::plain(if is_clean { text } else { cleaned(&text) }))
}

fn cleaned(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut rest = text.chars().peekable();
    while let Some(character) = rest.next() {
        match character {
            '\r' if matches!(rest.peek(), Some('\n' | '\r')) => {}
            '\r' | '\n' => clean.push('\n'),
            // Box-drawing characters part values as a tab does.
            '\t' | '\u{2500}'..='\u{257F}' => clean.push('\t'),
            BYTE_ORDER_MARK | ZERO_WIDTH_SPACE => {}
            _ if character.is_control() => {}
            _ => clean.push(narrow(character)),
        }
    }
    clean
}
