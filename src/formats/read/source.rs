//! From bytes to plain text: size limits, encodings and terminal escapes.

use std::io::Read;

use encoding_rs::{Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE};

use super::{MOST_SIDE, ReadError, lines, list, nested};
use crate::notation::narrow;

/// The largest board at 32 bytes a cell.
const MOST_BYTES: usize = 32 * MOST_SIDE * MOST_SIDE;
/// After this much, it is plain what kind of input this is.
const HEAD_BYTES: usize = 1 << 18;

pub fn read(mut input: impl Read, is_list: bool) -> Result<String, ReadError> {
    let mut bytes = Vec::new();
    if input.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut bytes)? == HEAD_BYTES {
        let limit = limit(&text(bytes.clone())?, is_list)?;
        if input.take(limit as u64).read_to_end(&mut bytes)? == limit {
            return Err(if limit == MOST_BYTES { ReadError::TooLarge } else { ReadError::Endless });
        }
    }
    text(bytes)
}

/// How many more bytes an input that starts with `head` could need.
fn limit(head: &str, is_list: bool) -> Result<usize, ReadError> {
    if let Some(width) = nested::first_row_width(head) {
        return if width > MOST_SIDE {
            Err(ReadError::TooLarge)
        } else {
            Ok((width * width * 64 + HEAD_BYTES).min(MOST_BYTES))
        };
    }
    let lines = lines::split(head);
    if is_list || list::guess(&lines).is_some() {
        list::ensure_plausible(&lines)?;
        // Half of the most is 48 bytes for each tromino, and a line needs 30.
        return Ok(MOST_BYTES / 2);
    }
    if lines.iter().any(|line| line.count > MOST_SIDE + 1 || line.text.len() > 32 * MOST_SIDE) {
        return Err(ReadError::TooLarge);
    }
    // A board has no more rows than a row has characters. Escapes and UTF-16 make bytes of those.
    let longest = lines.iter().map(|line| line.text.len()).max().unwrap_or(0);
    Ok((4 * longest * longest * HEAD_BYTES.div_ceil(head.len().max(1)).min(16) + 4 * HEAD_BYTES)
        .min(MOST_BYTES))
}

fn text(bytes: Vec<u8>) -> Result<String, ReadError> {
    let decoded = match encoding(&bytes) {
        plain if plain == UTF_8 && bytes.is_ascii() => String::from_utf8(bytes).unwrap_or_default(),
        encoding => encoding.decode_with_bom_removal(&bytes).0.into_owned(),
    };
    if decoded.strip_suffix('\0').unwrap_or(&decoded).contains('\0') {
        return Err(ReadError::Binary);
    }
    let is_plain = decoded.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t'));
    Ok(if is_plain { decoded } else { cleaned(&decoded) })
}

fn encoding(bytes: &[u8]) -> &'static Encoding {
    if let Some((marked, _)) = Encoding::for_bom(bytes) {
        return marked;
    }
    // Digits and spaces in UTF-16 have a zero in every other byte.
    let head = &bytes[..bytes.len().min(4096)];
    let is_mostly = |pair: fn(&[u8]) -> bool| {
        4 * head.chunks_exact(2).filter(|bytes| pair(bytes)).count() > head.len()
    };
    match std::str::from_utf8(bytes) {
        _ if is_mostly(|pair| pair[0] != 0 && pair[1] == 0) => UTF_16LE,
        _ if is_mostly(|pair| pair[0] == 0 && pair[1] != 0) => UTF_16BE,
        // A character cut off at the very end is not a sign of another encoding.
        Err(error) if error.error_len().is_some() => GBK,
        _ => UTF_8,
    }
}

/// Without escape sequences or control characters, with `\n` line ends and ASCII punctuation.
fn cleaned(text: &str) -> String {
    let (mut clean, mut rest) = (String::with_capacity(text.len()), text.chars().peekable());
    while let Some(character) = rest.next() {
        match character {
            '\x1b' => match rest.next_if(|&next| next != '\n') {
                Some('[') => _ = rest.find(|next| ('@'..='~').contains(next)),
                Some(']') => {
                    while rest.next_if(|next| !matches!(next, '\x07' | '\x1b' | '\n')).is_some() {}
                }
                Some('(' | ')') => _ = rest.next(),
                _ => {}
            },
            '\r' if matches!(rest.peek(), Some('\n' | '\r')) => {}
            '\r' | '\n' => clean.push('\n'),
            '\t' | '\u{2500}'..='\u{257F}' => clean.push('\t'),
            '\u{FEFF}' | '\u{200B}' => {}
            _ if character.is_control() => {}
            _ => clean.push(narrow(character)),
        }
    }
    clean
}
