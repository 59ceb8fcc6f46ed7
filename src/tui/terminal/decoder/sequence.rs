//! What the sequences that begin with `Esc [` or `Esc O` mean.

use ratatui::layout::Position;

use crate::tui::app::{Direction, Key, Pointer};

/// This is longer than any key, mouse report or list of a terminal's features.
const MAX_LENGTH: usize = 128;
/// The button numbers for pressing the left button, and for moving with it held.
const LEFT_PRESS: u16 = 0;
const LEFT_DRAG: u16 = 32;
/// The bits of a key's modifiers.
const SHIFT: u16 = 1;
const ALT_OR_META: u16 = 2 | 8;

#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    Key(Key),
    Mouse(Pointer),
    /// The answer to a status request.
    Answer,
    PasteStart,
    PasteEnd,
    /// A key or a reply for which this program has no use.
    Nothing,
}

pub enum Parsed {
    Incomplete,
    /// Terminals send this, and a person is unlikely to type it.
    Known(Meaning),
    /// This is well formed, but could as well be an ordinary key after a stray introducer.
    Doubtful(Meaning),
    /// The last byte cannot be part of a sequence.
    Broken,
}

/// Parses everything that has come after an Esc, starting with `[` or `O`.
pub fn parse(bytes: &[u8]) -> Parsed {
    match *bytes {
        [.., last] if last.is_ascii_control() || bytes.len() > MAX_LENGTH => Parsed::Broken,
        // These are the Linux console's function keys, and the oldest form of mouse report.
        [b'[', b'[', _] => Parsed::Doubtful(Meaning::Nothing),
        [b'[', b'M', button, x, y] => {
            Parsed::Known(mouse([button, x, y].map(|byte| u16::from(byte - b' '))))
        }
        [b'[', b'[' | b'M', ..] => Parsed::Incomplete,
        // A keypad key is sent as its character, moved up among the letters.
        [b'O', last @ (b'M' | b'X' | b'j'..=b'y')] => {
            Parsed::Doubtful(Meaning::Key(Key::typed(char::from(last - b'@'))))
        }
        // Only a reply begins with one of these four, or has `$` before its end.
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
    let key = |key| if modifiers & ALT_OR_META == 0 { Meaning::Key(key) } else { Meaning::Nothing };
    Parsed::Known(match (last, &numbers[..]) {
        (b'n', [0 | 3]) => Meaning::Answer,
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

/// A terminal counts columns and rows from 1.
fn mouse([button, x, y]: [u16; 3]) -> Meaning {
    let position = Position::new(x.saturating_sub(1), y.saturating_sub(1));
    match button {
        LEFT_PRESS => Meaning::Mouse(Pointer::Click(position)),
        LEFT_DRAG => Meaning::Mouse(Pointer::Drag(position)),
        _ => Meaning::Nothing,
    }
}
