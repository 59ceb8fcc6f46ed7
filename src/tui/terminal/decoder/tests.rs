use proptest::prelude::*;
use ratatui::layout::Position;

use super::*;
use crate::board::tiling::tests::seeded;
use crate::tui::app::{Direction, Pointer};

const RIGHT: Event = Event::Key(Key::Arrow(Direction::Right));
const ESCAPE: Event = Event::Key(Key::Esc);

/// Decodes `chunks` with a pause before and after each.
fn with_pauses(chunks: &[&[u8]]) -> Vec<Event> {
    let mut decoder = Decoder::default();
    let mut events = Vec::new();
    for chunk in chunks {
        events.extend(decoder.feed(chunk, 2 * PAUSE));
    }
    events
}

fn decode(bytes: &[u8]) -> Vec<Event> {
    with_pauses(&[bytes])
}

fn typed(text: &str) -> Vec<Event> {
    text.chars().map(Key::typed).map(Event::Key).collect()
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
        for text in texts {
            assert_eq!(decode(text.as_bytes()), [Event::Key(key)], "{text:?}");
        }
    }
}

#[test]
fn alt_keys_replies_function_keys_and_other_encodings_do_nothing() {
    let noises: [&[u8]; 19] = [
        b"\x1bb",
        b"\x1bq",
        b"\x1b\t",
        b"\x1b\x1b[D",
        b"\x1b[1;3D",
        b"\x1bP",
        b"\x1b]",
        b"\x1b[",
        b"\x1bO",
        b"\x1b]11;rgb:1717/1717/1717\x07",
        b"\x1b]11;rgb:ffff/ffff/ffff\x1b\\",
        b"\x1bP>|XTerm(379)\x1b\\",
        b"\x1b[?62;22c",
        b"\x1b[?2026;2$y",
        b"\x1b[12;40R",
        b"\x1b[15~",
        // A question mark and a colon in Big5, and a question mark in GBK.
        b"\xA1\x48",
        b"\xA1\x47",
        b"\xA3\xBF",
    ];
    for noise in noises {
        assert_eq!(with_pauses(&[noise, b"n"]), typed("n"), "{}", noise.escape_ascii());
    }
}

#[test]
fn an_esc_that_began_a_late_sequence_is_taken_back() {
    let late = |tail: &[u8]| with_pauses(&[b"\x1b", tail]);
    assert_eq!(late(b"[C"), [ESCAPE, Event::TakeBackEscape, RIGHT]);
    assert_eq!(late(b"[0n"), [ESCAPE, Event::TakeBackEscape, Event::Answer]);
    for tail in ["OP", "OS", "[Z", "[[A", "[15~", "]11;rgb:0/0/0\x07", "P1$r0m\x1b\\"] {
        assert_eq!(late(tail.as_bytes()), [ESCAPE, Event::TakeBackEscape], "{tail}");
    }
    assert_eq!(with_pauses(&[b"\x1b", b"[", b"C"]), [ESCAPE, Event::TakeBackEscape, RIGHT]);
    assert_eq!(with_pauses(&[b"\x1b[0", b"n"]), [Event::Answer]);
}

#[test]
fn keys_that_are_typed_after_esc_act() {
    assert_eq!(with_pauses(&[b"\x1b", b"P", b"\x1b\x1b", b"q"]), typed("\x1bP\x1b\x1bq"));
    for introducer in [b"[", b"O"] {
        for keys in ["+++ 5>>", "n", "5>", "q"] {
            let events = with_pauses(&[b"\x1b", introducer, keys.as_bytes()]);
            assert_eq!(events, typed(&format!("\x1b{keys}")));
        }
    }
    assert_eq!(with_pauses(&[b"\x1b", b"[+++ 5>>"]), typed("\x1b+++ 5>>"));
}

#[test]
fn a_lone_esc_acts_at_once_and_a_key_straight_after_it_is_no_alt_key() {
    for key in ["n", "P", "_", "\t", "\x1b"] {
        let mut decoder = Decoder::default();
        assert_eq!(decoder.feed(b"\x1b", Duration::ZERO), [ESCAPE]);
        assert_eq!(decoder.feed(key.as_bytes(), Duration::from_millis(1)), typed(key));
    }
}

#[test]
fn esc_just_before_an_answer_is_still_esc() {
    assert_eq!(decode(b"\x1b\x1b[0n"), [ESCAPE, Event::Answer]);
}

#[test]
fn a_paste_is_text_whatever_is_in_it_and_however_it_is_split() {
    let chunks: [&[u8]; 4] =
        [b"\x1b[200~q\r\x03\x1b[C", b"\x1b[0n\xE6", b"\xA3\x8B\x1b", b"[201~n"];
    let expected =
        [Event::Answer, Event::Paste("q\r\x03棋".to_owned()), Event::Key(Key::Char('n'))];
    assert_eq!(with_pauses(&chunks), expected);
}

#[test]
fn only_the_left_button_is_reported() {
    let at = Position::new(4, 9);
    assert_eq!(
        decode(b"\x1b[<0;5;10M\x1b[<32;5;10M\x1b[<0;5;10m\x1b[<64;5;10M\x1b[M %*"),
        [Pointer::Click(at), Pointer::Drag(at), Pointer::Click(at)].map(Event::Mouse)
    );
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn only_a_split_after_esc_matters_and_ctrl_c_always_gets_through(
        parts in prop::collection::vec(
            prop_oneof![
                any::<u8>().prop_map(|byte| vec![byte]),
                prop::sample::select(vec!["\x1b", "[", "M", ";", "]", "\x1b[200~"]).prop_map(Vec::from),
            ],
            0..60,
        ),
    ) {
        let bytes = parts.concat();
        let mut decoder = Decoder::default();
        let chunks = bytes.split_inclusive(|&byte| byte != ESC);
        let events: Vec<_> = chunks.flat_map(|chunk| decoder.feed(chunk, Duration::ZERO)).collect();
        prop_assert_eq!(events, Decoder::default().feed(&bytes, Duration::ZERO));
        prop_assert_eq!(decoder.feed(b"\x03", PAUSE).pop(), Some(Event::Key(Key::Ctrl('c'))));
    }
}

#[test]
fn an_escape_is_not_taken_back_after_a_long_pause() {
    let long = Duration::from_secs(3);
    let after_escape = |chunks: &[(&[u8], Duration)]| {
        let mut decoder = Decoder::default();
        assert_eq!(decoder.feed(b"\x1b", long), [ESCAPE]);
        chunks.iter().flat_map(|&(bytes, silence)| decoder.feed(bytes, silence)).collect::<Vec<_>>()
    };
    let typed = ['[', 'H'].map(|character| Event::Key(Key::Char(character)));
    assert_eq!(after_escape(&[(b"[", long), (b"H", Duration::ZERO)]), typed);
    assert_eq!(after_escape(&[(b"[", Duration::ZERO), (b"H", long)]), typed);
    assert_eq!(after_escape(&[(b"[0n", long)]), [Event::Answer]);
}
