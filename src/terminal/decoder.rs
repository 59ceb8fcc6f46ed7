//! Turns a terminal's bytes into keys, however a link splits them.

use ratatui::layout::Position;

use super::{Event, Input};
use crate::app::{Direction, Key, Pointer};

const ESC: u8 = 0x1B;
/// Longer than any key or mouse report.
const MAX_SEQUENCE_LENGTH: usize = 32;

#[derive(Debug, Default)]
pub struct Decoder {
    /// An escape sequence or a UTF-8 character that has begun.
    pending: Vec<u8>,
    /// The Esc in `pending` has been reported as a key. It is kept because the rest of a sequence
    /// may still come, and its tail must not act as keys.
    escape_released: bool,
}

/// What some bytes amount to.
enum Parsed {
    Incomplete,
    Complete(Option<Input>),
}

impl Decoder {
    /// Whether a lone Esc is waiting to be either a key or the start of one.
    pub fn holds_escape(&self) -> bool {
        self.pending == [ESC] && !self.escape_released
    }

    pub fn release_escape(&mut self) -> Vec<Input> {
        let held = self.holds_escape();
        self.escape_released = true;
        Vec::from_iter(held.then_some(press(Key::Esc)))
    }

    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Input> {
        let mut inputs = Vec::new();
        for &byte in bytes {
            // A control character always starts afresh, so Ctrl-C works in the middle of anything.
            let continues = match self.pending[..] {
                [] => false,
                [ESC] => matches!(byte, b'[' | b'O'),
                [ESC, ..] => byte >= b' ',
                _ => byte & 0xC0 == 0x80,
            };
            if !continues {
                inputs.extend(self.release_escape());
                self.pending.clear();
                self.escape_released = false;
            }
            self.pending.truncate(MAX_SEQUENCE_LENGTH);
            self.pending.push(byte);
            if let Parsed::Complete(input) = parse(&self.pending) {
                inputs.extend(input);
                self.pending.clear();
            }
        }
        inputs
    }
}

fn press(key: Key) -> Input {
    Input::Event(Event::Key(key))
}

fn parse(bytes: &[u8]) -> Parsed {
    Parsed::Complete(match *bytes {
        // The Linux console's function keys, and the oldest form of mouse report.
        [ESC, b'[', b'[', _] => None,
        [ESC, b'[', b'M', button, x, y] => mouse([button, x, y].map(|byte| u16::from(byte - b' '))),
        [ESC] | [ESC, _] | [ESC, b'[', b'[' | b'M', ..] => return Parsed::Incomplete,
        [ESC, b'O', last @ (b'M' | b'X' | b'j'..=b'y')] => {
            Some(press(Key::typed(char::from(last - 0x40))))
        }
        [ESC, _, ref parameters @ .., last @ (b'@'..=b'~' | b'$')] => sequence(parameters, last),
        [ESC, ..] => return Parsed::Incomplete,
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => text.chars().next().map(Key::typed).map(press),
            Err(error) if error.error_len().is_none() => return Parsed::Incomplete,
            Err(_) => None,
        },
    })
}

fn sequence(parameters: &[u8], last: u8) -> Option<Input> {
    let text = std::str::from_utf8(parameters).ok()?;
    let numbers: Vec<u16> =
        text.trim_start_matches('<').split(';').map(|number| number.parse().unwrap_or(0)).collect();
    let direction = |letter: u8| {
        [Direction::Up, Direction::Down, Direction::Right, Direction::Left]
            [usize::from(letter % 32 - 1)]
    };
    Some(press(match (last, &numbers[..]) {
        (b'n', _) => return Some(Input::Receipt),
        (b'M', &[button, x, y]) if text.starts_with('<') => return mouse([button, x, y]),
        // The modifiers are sent plus one, with Shift as the lowest bit. rxvt uses lower case.
        (b'A'..=b'D', [_, modifiers]) if modifiers % 2 == 0 => Key::ShiftArrow(direction(last)),
        (b'a'..=b'd', _) => Key::ShiftArrow(direction(last)),
        (b'A'..=b'D', _) => Key::Arrow(direction(last)),
        (b'H', _) | (b'~', [1 | 7, ..]) => Key::Home,
        (b'F', _) | (b'~', [4 | 8, ..]) => Key::End,
        (b'~', [3, ..]) => Key::Delete,
        (b'~', [5, ..]) => Key::PageUp,
        (b'~', [6, ..]) => Key::PageDown,
        _ => return None,
    }))
}

fn mouse([button, x, y]: [u16; 3]) -> Option<Input> {
    let position = Position::new(x.saturating_sub(1), y.saturating_sub(1));
    match button {
        0 => Some(Input::Event(Event::Mouse(Pointer::Click(position)))),
        32 => Some(Input::Event(Event::Mouse(Pointer::Drag(position)))),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::tiling::tests::seeded;

    fn decode(bytes: &[u8]) -> Vec<Input> {
        Decoder::default().feed(bytes)
    }

    #[test]
    fn keys_are_read_in_each_terminals_spelling() {
        let spellings: [(&[&str], Key); 8] = [
            (&["\x1b[C", "\x1bOC", "\x1b[1;5C"], Key::Arrow(Direction::Right)),
            (&["\x1b[1;2A", "\x1b[a"], Key::ShiftArrow(Direction::Up)),
            (&["\x1b[H", "\x1bOH", "\x1b[1~", "\x1b[7~"], Key::Home),
            (&["\x1b[6~"], Key::PageDown),
            (&["+", "\x1bOk"], Key::Char('+')),
            (&["\r", "\x1bOM"], Key::Enter),
            (&["？"], Key::Char('？')),
            (&["\x03", "\x1b[1;\x03"], Key::Ctrl('c')),
        ];
        for (texts, key) in spellings {
            texts
                .iter()
                .for_each(|text| assert_eq!(decode(text.as_bytes()), [press(key)], "{text:?}"));
        }
    }

    #[test]
    fn the_tail_of_a_late_sequence_is_never_a_key() {
        for (tail, key) in [
            ("[H", Some(Key::Home)),
            ("OP", None),
            ("OS", None),
            ("[Z", None),
            ("[[A", None),
            ("[15~", None),
        ] {
            let mut decoder = Decoder::default();
            assert_eq!(decoder.feed(b"\x1b"), []);
            assert_eq!(decoder.release_escape(), [press(Key::Esc)]);
            assert_eq!(decoder.feed(tail.as_bytes()), Vec::from_iter(key.map(press)));
            assert_eq!(decoder.feed(b"n"), [press(Key::Char('n'))]);
        }
    }

    #[test]
    fn esc_before_a_letter_is_two_keys() {
        assert_eq!(decode(b"\x1b\x1bq"), [Key::Esc, Key::Esc, Key::Char('q')].map(press));
    }

    #[test]
    fn only_the_left_button_is_reported() {
        let at = Position::new(4, 9);
        let expected = [Pointer::Click(at), Pointer::Drag(at), Pointer::Click(at)]
            .map(|action| Input::Event(Event::Mouse(action)));
        assert_eq!(
            decode(b"\x1b[<0;5;10M\x1b[<32;5;10M\x1b[<0;5;10m\x1b[<64;5;10M\x1b[M %*"),
            expected
        );
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn splitting_changes_nothing_and_ctrl_c_always_gets_through(
            bytes in prop::collection::vec(prop_oneof![any::<u8>(), Just(ESC), Just(b'['), Just(b'M'), Just(b';')], 0..80),
        ) {
            let mut decoder = Decoder::default();
            let one_by_one: Vec<_> = bytes.chunks(1).flat_map(|byte| decoder.feed(byte)).collect();
            prop_assert_eq!(one_by_one, decode(&bytes));
            prop_assert_eq!(decoder.feed(b"\x03").pop(), Some(press(Key::Ctrl('c'))));
        }
    }
}
