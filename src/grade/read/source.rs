//! Takes in the input, and makes plain text of it.

use std::io::Read;

use super::{MAX_MEBIBYTES, ReadError, arrays};
use crate::text::decode_visible;
use crate::text::notation::narrow;

/// No text has so many zero bytes together, whatever its encoding, but most binary files have them
/// within their first [`HEADER_BYTES`].
const ZERO_RUN: [u8; 4] = [0; 4];
const HEADER_BYTES: usize = 1 << 16;

const BYTE_ORDER_MARK: char = '\u{FEFF}';
const ZERO_WIDTH_SPACE: char = '\u{200B}';

/// All of `input`, as text with `\n` line ends and ASCII punctuation.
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
