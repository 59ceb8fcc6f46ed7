//! Tests of the bytes that are sent to a terminal.

use std::collections::BTreeSet;
use std::time::Duration;

use proptest::prelude::*;
use ratatui::layout::Position;

use super::*;
use crate::board::tiling::tests::seeded;
use crate::tui::app::tests::every_key_list;
use crate::tui::app::{Key, Pointer};
use crate::tui::encoder::tests::{assert_shows, emulator};

fn screen_for(app: &App) -> Screen {
    MemoryBackend::screen(app.size()).unwrap()
}

#[test]
fn an_unchanged_frame_sends_nothing() {
    let app = after("", "");
    let mut screen = screen_for(&app);
    assert_ne!(frame(&mut screen, &app).unwrap(), "");
    assert_eq!(frame(&mut screen, &app).unwrap(), "");
}

/// The mean bytes for a step at 80×24, over every step of sixteen 8×8 boards.
fn mean_bytes_for_a_step(options: &str) -> usize {
    let mut sizes = Vec::new();
    for defect in (0..64).step_by(5).chain([9, 27, 54]) {
        let mut app =
            after(&format!("--step 0 --defect {},{} {options}", defect / 8, defect % 8), "");
        let mut screen = screen_for(&app);
        frame(&mut screen, &app).unwrap();
        for _ in 0..21 {
            press(&mut app, "n");
            sizes.push(frame(&mut screen, &app).unwrap().len());
        }
    }
    sizes.iter().sum::<usize>() / sizes.len()
}

#[test]
fn a_step_takes_at_most_1000_bytes_on_average_in_each_order() {
    let means = ["--order depth", "--order level"].map(mean_bytes_for_a_step);
    assert!(means.iter().all(|&mean| mean <= 1000), "{means:?}");
}

/// Collects every parameter of the SGR (colour and attribute) sequences on a few screens.
fn style_parameters(options: &str) -> BTreeSet<u8> {
    let first_frame = |keys| {
        let app = after(&format!("--step 12 {options}"), keys);
        frame(&mut screen_for(&app), &app).unwrap()
    };
    let frames = ["l", "s", "a1", "m "].map(first_frame).concat();
    let styles = frames.split("\x1b[").filter_map(|sequence| {
        let end = sequence.find(char::is_alphabetic)?;
        sequence[end..].starts_with('m').then_some(&sequence[..end])
    });
    styles
        .flat_map(|style| style.split(';'))
        .filter_map(|parameter| parameter.parse().ok())
        .collect()
}

#[test]
fn sixteen_colours_and_none_send_only_their_own_codes() {
    assert!(style_parameters("--color never").iter().all(|code| [0, 1, 4, 7].contains(code)));
    let basic = style_parameters("--color 16");
    assert!(basic.contains(&41));
    assert!(basic.iter().all(|code| matches!(code, 0 | 1 | 4 | 7 | 30..=37 | 39..=47 | 49)));
}

#[derive(Clone, Debug)]
enum Happening {
    Press(Key),
    Resize(Size),
    Tick(Duration),
    Point(Pointer),
}

fn any_happening() -> impl Strategy<Value = Happening> {
    let rows = every_key_list().into_iter().flatten();
    let keys: Vec<_> = rows.flat_map(|row| row.keys).collect();
    let position = || (0..130u16, 0..50u16).prop_map(Position::from);
    prop_oneof![
        30 => prop::sample::select(keys).prop_map(Happening::Press),
        2 => (0..190u16, 0..56u16).prop_map(Size::from).prop_map(Happening::Resize),
        2 => prop_oneof![0..200u64, 0..3000u64].prop_map(Duration::from_millis).prop_map(Happening::Tick),
        1 => position().prop_map(Pointer::Click).prop_map(Happening::Point),
        1 => position().prop_map(Pointer::Drag).prop_map(Happening::Point),
    ]
}

proptest! {
    #![proptest_config(seeded(30))]

    /// An independent emulator, fed only the changes, must end up showing each frame.
    #[test]
    fn random_keys_and_resizes_always_draw_what_the_terminal_then_shows(
        k in prop::sample::select(vec![0, 1, 3, 6, 20, 62, 63]),
        look in prop::sample::select(vec!["", "--color 16 --show-keys", "--color never", "--ascii", "--theme light", "--color truecolor"]),
        happenings in prop::collection::vec(any_happening(), 80),
    ) {
        let mut app = after(&format!("-k {k} --seed 1 {look}"), "");
        app.allow_motion(true);
        let mut screen = screen_for(&app);
        let mut emulator = emulator(Size::new(200, 60));
        for happening in happenings {
            match happening {
                Happening::Press(key) => _ = app.press(key),
                Happening::Resize(size) => app.resize(size),
                Happening::Tick(elapsed) => app.tick(elapsed),
                Happening::Point(pointer) => app.point(pointer),
            }
            let frame = frame(&mut screen, &app).unwrap();
            // Consoles differ on whether line feed and vertical tab imply a carriage return.
            prop_assert!(!frame.contains(['\n', '\x0b']));
            emulator.process(frame.as_bytes());
            let buffer = drawn(&app);
            assert_shows(emulator.screen(), &buffer);
            for symbol in buffer.content.iter().map(|cell| cell.symbol()) {
                let is_plain = symbol.is_ascii() || text::width(symbol) == 2;
                prop_assert!(!app.settings.ascii || is_plain, "{symbol}");
            }
        }
    }
}
