//! Decodes a terminal's bytes into events, no matter how the link splits them into chunks.
//!
//! Esc is both a key and the first byte of every escape sequence. An Esc with nothing after it is
//! reported as the key at once, and Esc plus a key counts as Alt only if both arrive together. If
//! the rest of a sequence does arrive within a second, the Esc key is taken back.

#[cfg(test)]
mod tests;

use std::iter::repeat_n;
use std::time::Duration;

use ratatui::layout::Position;

use super::Event;
use crate::tui::app::{Direction, Key, Pointer};

/// Bytes that are further apart than this were typed separately, or were split by the link.
const PAUSE: Duration = Duration::from_millis(120);
/// After a pause this long, an Esc key cannot be taken back, and a reply string counts as ended.
const LONG_PAUSE: Duration = Duration::from_secs(1);
/// The limit on pasted text. Only the prompt accepts a paste, and it holds less than this.
const MAX_PASTE_BYTES: usize = 1024;

const ESC: u8 = 0x1B;
const BELL: u8 = 0x07;
const CTRL_C: u8 = 0x03;
/// The bytes after Esc that begin a terminal's reply string: OSC, DCS, APC, PM and SOS.
const STRING_INTRODUCERS: &[u8] = b"]P_^X";
const STRING_TERMINATOR: &[u8] = b"\x1b\\";

#[derive(Debug, Default)]
pub struct Decoder {
    state: State,
    /// The text so far, during a bracketed paste.
    paste: Option<Vec<u8>>,
    events: Vec<Event>,
}

#[derive(Debug, Default)]
enum State {
    #[default]
    Ground,
    /// The bytes so far of a multi-byte character.
    Character(Vec<u8>),
    Escape(Escape),
    Sequence(Sequence),
    /// Inside a reply string, which is ignored. Its introducer may instead have been Alt and a key.
    Reply {
        is_empty: bool,
    },
}

/// The state of the Esc that precedes a sequence's introducer (such as `[`).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Escape {
    Single,
    /// Two Escs arrived together: the Esc key and then a sequence, or Alt with a key like an arrow.
    Double,
    /// The Esc has already been reported as a key.
    Released,
    /// The Esc was reported as a key too long ago to be taken back.
    Expired,
}

#[derive(Debug)]
struct Sequence {
    escape: Escape,
    /// Everything after the Esc.
    bytes: Vec<u8>,
    /// How many bytes had arrived before the first pause within the sequence, if there was one.
    pause_after: Option<usize>,
}

impl Decoder {
    /// Decodes `bytes`, which came together after a `silence`.
    pub fn feed(&mut self, bytes: &[u8], silence: Duration) -> Vec<Event> {
        if silence >= PAUSE {
            self.note_pause(silence, bytes);
        }
        for (index, &byte) in bytes.iter().enumerate() {
            self.take(byte, &bytes[index + 1..]);
        }
        self.release_escape();
        std::mem::take(&mut self.events)
    }

    /// Reports a pending Esc as a key, because nothing followed it in the chunk.
    fn release_escape(&mut self) {
        let presses = match self.state {
            _ if self.paste.is_some() => return,
            State::Escape(Escape::Single) => 1,
            State::Escape(Escape::Double) => 2,
            _ => return,
        };
        self.events.extend(repeat_n(Event::Key(Key::Esc), presses));
        self.state = State::Escape(Escape::Released);
    }

    fn note_pause(&mut self, silence: Duration, next: &[u8]) {
        // Ctrl-C ends a paste, in case its end marker was lost.
        if next == [CTRL_C] {
            self.paste = None;
        }
        match &mut self.state {
            State::Escape(escape @ Escape::Released) if silence >= LONG_PAUSE => {
                *escape = Escape::Expired
            }
            State::Sequence(Sequence {
                escape: Escape::Released | Escape::Expired, bytes, ..
            }) if silence >= LONG_PAUSE => {
                let typed = std::mem::take(bytes);
                self.state = State::Ground;
                typed.into_iter().for_each(|byte| self.take(byte, &[]));
            }
            State::Sequence(sequence) => {
                _ = sequence.pause_after.get_or_insert(sequence.bytes.len())
            }
            State::Reply { is_empty }
                if (*is_empty && !ends_string(next)) || silence >= LONG_PAUSE =>
            {
                self.state = State::Ground;
            }
            State::Character(_) if next.first().is_some_and(u8::is_ascii) => {
                self.state = State::Ground
            }
            _ => {}
        }
    }

    /// Decodes one byte. `rest` holds the bytes that follow it in the same chunk.
    fn take(&mut self, byte: u8, rest: &[u8]) {
        match std::mem::take(&mut self.state) {
            State::Ground => self.begin(byte),
            State::Character(bytes) => self.continue_character(bytes, byte),
            State::Escape(escape) => self.follow_escape(escape, byte, rest),
            State::Sequence(sequence) => self.continue_sequence(sequence, byte),
            State::Reply { .. } if byte == BELL => {}
            // The terminator (Esc, backslash) is decoded as new input, giving a harmless Alt key.
            State::Reply { .. } if byte.is_ascii_control() => self.begin(byte),
            State::Reply { .. } => self.state = State::Reply { is_empty: false },
        }
    }

    fn begin(&mut self, byte: u8) {
        match &mut self.paste {
            _ if byte == ESC => self.state = State::Escape(Escape::Single),
            Some(text) if text.len() < MAX_PASTE_BYTES => text.push(byte),
            Some(_) => {}
            None if byte.is_ascii() => self.press(Key::typed(byte.into())),
            None => self.state = State::Character(vec![byte]),
        }
    }

    fn continue_character(&mut self, mut bytes: Vec<u8>, byte: u8) {
        bytes.push(byte);
        match std::str::from_utf8(&bytes).map(|text| text.chars().next()) {
            Ok(Some(character)) => self.press(Key::Char(character)),
            Err(error) if error.error_len().is_none() => self.state = State::Character(bytes),
            // In Big5 and GBK a character is two bytes, of which the second may look like a letter.
            _ if bytes.len() == 2 && byte >= b'@' => {}
            _ => self.begin(byte),
        }
    }

    fn follow_escape(&mut self, escape: Escape, byte: u8, rest: &[u8]) {
        let begins_reply = STRING_INTRODUCERS.contains(&byte) && self.paste.is_none();
        match (escape, byte) {
            // Long after the Esc, only bytes that come together can be the rest of a sequence.
            (Escape::Expired, _) if rest.is_empty() || !matches!(byte, b'[' | b'O') => {
                self.begin(byte)
            }
            (_, b'[' | b'O') => {
                self.state =
                    State::Sequence(Sequence { escape, bytes: vec![byte], pause_after: None });
            }
            (Escape::Single, ESC) => self.state = State::Escape(Escape::Double),
            (Escape::Double, ESC) => {
                self.press(Key::Esc);
                self.state = State::Escape(Escape::Double);
            }
            // The introducers are ordinary keys too, so a late reply counts only if its terminator
            // is in the same chunk.
            (Escape::Released, _) if begins_reply && ends_string(rest) => {
                self.events.push(Event::TakeBackEscape);
                self.state = State::Reply { is_empty: true };
            }
            (Escape::Released, _) | (_, CTRL_C) => self.begin(byte),
            _ if begins_reply => self.state = State::Reply { is_empty: true },
            // This is Alt with a key, which does nothing.
            _ => {}
        }
    }

    fn continue_sequence(&mut self, mut sequence: Sequence, byte: u8) {
        sequence.bytes.push(byte);
        let may_be_typed = sequence.pause_after.is_some();
        let first_key = match parse(&sequence.bytes) {
            Parsed::Incomplete => return self.state = State::Sequence(sequence),
            Parsed::Known(meaning) => return self.finish_sequence(sequence.escape, meaning),
            Parsed::Doubtful(meaning) if !may_be_typed => {
                return self.finish_sequence(sequence.escape, meaning);
            }
            Parsed::Doubtful(_) | Parsed::Broken => {
                sequence.pause_after.unwrap_or(sequence.bytes.len() - 1)
            }
        };
        // This was not a sequence after all. Decode the bytes after the pause as typed keys, or, if
        // there was no pause, only the byte that broke the sequence.
        for &byte in &sequence.bytes[first_key..] {
            self.take(byte, &[]);
        }
    }

    fn finish_sequence(&mut self, escape: Escape, meaning: Meaning) {
        match (escape, &meaning) {
            (Escape::Released, _) => self.events.push(Event::TakeBackEscape),
            (Escape::Double, Meaning::Event(Event::Key(_)) | Meaning::Nothing) => return,
            (Escape::Double, _) => self.press(Key::Esc),
            (Escape::Single | Escape::Expired, _) => {}
        }
        match meaning {
            Meaning::Event(Event::Key(_) | Event::Mouse(_)) if self.paste.is_some() => {}
            Meaning::Event(event) => self.events.push(event),
            Meaning::PasteStart => _ = self.paste.get_or_insert_default(),
            Meaning::PasteEnd => {
                let text =
                    self.paste.take().map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
                self.events.extend(text.map(Event::Paste));
            }
            Meaning::Nothing => {}
        }
    }

    /// Reports a key, unless it is only part of what is being pasted.
    fn press(&mut self, key: Key) {
        if self.paste.is_none() {
            self.events.push(Event::Key(key));
        }
    }
}

fn ends_string(bytes: &[u8]) -> bool {
    bytes.contains(&BELL) || bytes.windows(2).any(|pair| pair == STRING_TERMINATOR)
}

/// The limit on a sequence's length. It exceeds any key, mouse report or terminal feature list.
const MAX_LENGTH: usize = 128;
/// The button numbers for pressing the left button, and for moving with it held.
const LEFT_PRESS: u16 = 0;
const LEFT_DRAG: u16 = 32;
/// The bits of a key's modifiers.
const SHIFT: u16 = 1;
const ALT_OR_META: u16 = 2 | 8;

enum Meaning {
    Event(Event),
    PasteStart,
    PasteEnd,
    /// A key or a reply for which this program has no use.
    Nothing,
}

enum Parsed {
    Incomplete,
    /// A sequence that terminals send and that a person is unlikely to type.
    Known(Meaning),
    /// A well-formed sequence that could equally be an ordinary key after a stray introducer.
    Doubtful(Meaning),
    /// The last byte cannot be part of a sequence.
    Broken,
}

/// Parses everything that has come after an Esc, starting with `[` or `O`.
fn parse(bytes: &[u8]) -> Parsed {
    match *bytes {
        [.., last] if last.is_ascii_control() || bytes.len() > MAX_LENGTH => Parsed::Broken,
        // These are the Linux console's function keys, and the oldest form of mouse report.
        [b'[', b'[', _] => Parsed::Doubtful(Meaning::Nothing),
        [b'[', b'M', button, x, y] => {
            Parsed::Known(mouse([button, x, y].map(|byte| u16::from(byte - b' '))))
        }
        [b'[', b'[' | b'M', ..] => Parsed::Incomplete,
        // A keypad key is sent as its ASCII code plus 0x40.
        [b'O', last @ (b'M' | b'X' | b'j'..=b'y')] => {
            Parsed::Doubtful(Meaning::Event(Event::Key(Key::typed(char::from(last - b'@')))))
        }
        // Only a terminal's reply begins with one of these four bytes, or has `$` before its end.
        [b'[', b'<' | b'=' | b'>' | b'?'] | [b'[', b'?', .., b'$'] => Parsed::Incomplete,
        [.., b'0'..=b'9' | b':' | b';'] => Parsed::Incomplete,
        [_, ref parameters @ .., last @ (b'@'..=b'~' | b'$')] => complete(parameters, last),
        _ => Parsed::Broken,
    }
}

fn complete(parameters: &[u8], last: u8) -> Parsed {
    let text = String::from_utf8_lossy(parameters);
    let numbers: Vec<u16> = text
        .trim_start_matches('<')
        .split(';')
        .filter_map(|number| number.parse::<u16>().ok())
        .collect();
    // The modifiers are the second number, less one.
    let modifiers = numbers.get(1).map_or(0, |number| number.saturating_sub(1));
    let key = |key| match modifiers & ALT_OR_META {
        0 => Meaning::Event(Event::Key(key)),
        _ => Meaning::Nothing,
    };
    Parsed::Known(match (last, &numbers[..]) {
        (b'n', [0 | 3]) => Meaning::Event(Event::Answer),
        // This is the cursor's position after a `─` at the start of the second row.
        (b'R', &[2, column]) => Meaning::Event(Event::LineWidth { is_double: column > 2 }),
        (b'M', &[button, x, y]) if text.starts_with('<') => mouse([button, x, y]),
        (b'A'..=b'D', _) if modifiers & SHIFT != 0 => key(Key::ShiftArrow(direction(last))),
        (b'A'..=b'D', _) => key(Key::Arrow(direction(last))),
        // rxvt sends a shifted arrow in lower case.
        (b'a'..=b'd', []) if text.is_empty() => {
            return Parsed::Doubtful(key(Key::ShiftArrow(direction(last))));
        }
        (b'H', _) | (b'~', [1 | 7, ..]) => key(Key::Home),
        (b'F', _) | (b'~', [4 | 8, ..]) => key(Key::End),
        (b'~', [3, ..]) => key(Key::Delete),
        (b'~', [5, ..]) => key(Key::PageUp),
        (b'~', [6, ..]) => key(Key::PageDown),
        (b'~', [200]) => Meaning::PasteStart,
        (b'~', [201]) => Meaning::PasteEnd,
        // Other function keys end in a tilde, and only a terminal sends several numbers.
        (b'~', _) | (_, [_, _, ..]) => Meaning::Nothing,
        _ => return Parsed::Doubtful(Meaning::Nothing),
    })
}

fn direction(letter: u8) -> Direction {
    match letter.to_ascii_uppercase() {
        b'A' => Direction::Up,
        b'B' => Direction::Down,
        b'C' => Direction::Right,
        _ => Direction::Left,
    }
}

/// Decodes a mouse report, in which columns and rows count from 1.
fn mouse([button, x, y]: [u16; 3]) -> Meaning {
    let position = Position::new(x.saturating_sub(1), y.saturating_sub(1));
    match button {
        LEFT_PRESS => Meaning::Event(Event::Mouse(Pointer::Click(position))),
        LEFT_DRAG => Meaning::Event(Event::Mouse(Pointer::Drag(position))),
        _ => Meaning::Nothing,
    }
}
