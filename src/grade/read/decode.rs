//! From bytes to plain text: encodings, line ends and terminal escapes.

use std::iter::Peekable;
use std::str::Chars;

use encoding_rs::{Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE};

use super::ReadError;
use crate::text::notation::narrow;

const ESCAPE: char = '\x1b';
const BELL: char = '\x07';
const BYTE_ORDER_MARK: char = '\u{FEFF}';
const ZERO_WIDTH_SPACE: char = '\u{200B}';

/// How much of the input is searched for signs of UTF-16.
const SAMPLE_BYTES: usize = 4096;

/// The text in `bytes`, as a person would see it on a terminal.
pub fn decode(bytes: Vec<u8>) -> Result<String, ReadError> {
    let encoding = guess_encoding(&bytes);
    let text = if encoding == UTF_8 && bytes.is_ascii() {
        // This is the common case, and it saves copying what may be a very large input.
        String::from_utf8(bytes).unwrap_or_default()
    } else {
        let (text, _had_errors) = encoding.decode_with_bom_removal(&bytes);
        text.into_owned()
    };
    // One zero at the very end is let pass, since a C program may write out its string's terminator.
    if text.strip_suffix('\0').unwrap_or(&text).contains('\0') {
        return Err(ReadError::Binary);
    }
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t'));
    Ok(if is_plain { text } else { cleaned(&text) })
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    if let Some((marked, _mark_length)) = Encoding::for_bom(bytes) {
        return marked;
    }
    // Digits and spaces in UTF-16 have a zero in every other byte.
    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    let most_pairs = |test: fn(&[u8]) -> bool| {
        let passing_bytes = 2 * sample.chunks_exact(2).filter(|pair| test(pair)).count();
        2 * passing_bytes > sample.len()
    };
    if most_pairs(|pair| pair[0] != 0 && pair[1] == 0) {
        return UTF_16LE;
    }
    if most_pairs(|pair| pair[0] == 0 && pair[1] != 0) {
        return UTF_16BE;
    }
    match std::str::from_utf8(bytes) {
        // An error with no length is a character cut off at the very end, as the head's may be.
        Err(error) if error.error_len().is_some() => GBK,
        _ => UTF_8,
    }
}

/// `text` without escape sequences or control characters, with `\n` line ends and ASCII punctuation.
fn cleaned(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut rest = text.chars().peekable();
    while let Some(character) = rest.next() {
        match character {
            ESCAPE => skip_escape_sequence(&mut rest),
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

/// Skips the rest of a sequence whose escape character has just been read.
fn skip_escape_sequence(rest: &mut Peekable<Chars>) {
    match rest.next_if(|&next| next != '\n') {
        // A control sequence, such as a colour, ends with a character from `@` to `~`.
        Some('[') => {
            rest.find(|next| ('@'..='~').contains(next));
        }
        // A command, such as a window title, runs up to a bell or another escape.
        Some(']') => while rest.next_if(|&next| !matches!(next, BELL | ESCAPE | '\n')).is_some() {},
        // A choice of character set has one more character.
        Some('(' | ')') => {
            rest.next();
        }
        _ => {}
    }
}
