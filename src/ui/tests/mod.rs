mod nothing_cut_off;
mod snapshots;

use std::num::NonZero;
use std::time::Duration;

use proptest::prelude::*;
use ratatui::layout::{Position, Rect, Size};
use ratatui::style::Color;

use super::*;
use crate::app::tests::{after, press};
use crate::app::{Action, Context, Key, Review};
use crate::check::tests::judge;
use crate::layout::board_and_text;
use crate::notation::Notation;
use crate::text;
use crate::tiling::tests::seeded;

const LANGUAGES: [&str; 3] = ["--lang en", "--lang zh-CN", "--lang zh-TW"];
/// A 4×4 board on which call 3 was given the wrong hole.
const FAULTY: &str = "2 0 3 3\n2 2 3 1\n4 1 1 5\n4 4 5 5";

fn sized(mut app: App, width: u16, height: u16) -> App {
    app.update(Action::Resize(Size::new(width, height)));
    app
}

fn reviewing(arguments: &str) -> App {
    let mut app = after(arguments, "");
    app.mode = Mode::Review(Review::new(judge(FAULTY)));
    app
}

fn drawn(app: &App) -> Buffer {
    let mut buffer = Buffer::empty(Rect::from((Position::ORIGIN, app.size())));
    draw(app, &mut buffer);
    buffer
}

/// What a reader sees in `area`.
fn text_in(buffer: &Buffer, area: Rect) -> String {
    let row = |y| {
        let mut line = String::new();
        for x in area.left()..area.right() {
            if text::width(&line) <= usize::from(x - area.x) {
                line += buffer[(x, y)].symbol();
            }
        }
        line.trim_end().to_owned() + "\n"
    };
    (area.top()..area.bottom()).map(row).collect()
}

pub fn screen(app: &App) -> String {
    let buffer = drawn(app);
    text_in(&buffer, buffer.area)
}

/// However it is wrapped.
#[track_caller]
fn assert_whole(shown: &str, expected: &str) {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    assert!(squeezed(shown).contains(&squeezed(expected)), "{expected:?} is cut off in:\n{shown}");
}

fn text_pane(app: &App, area: impl Fn(&Bands) -> Rect) -> String {
    let pane = board_and_text(area(&Bands::new(app.size()).unwrap()))[1];
    text_in(&drawn(app), pane.inner(ratatui::layout::Margin::new(1, 1)))
}

#[test]
fn an_arrow_changes_the_picture_at_every_k() {
    for (k, options) in
        (1..=63).flat_map(|k| ["", "--panes replay", "--color never"].map(|options| (k, options)))
    {
        let mut app = after(&format!("-k {k} {options} --defect 0,0"), "jk");
        let body = |app: &App| drawn(app).content[160..80 * 19].to_vec();
        let before = body(&app);
        press(&mut app, "l");
        assert!(before != body(&app), "k = {k} {options}");
    }
}

#[test]
fn narrow_terminals_stack_then_drop_panes_and_tiny_ones_say_what_they_need() {
    let titles = |width, height| {
        ["Board", "Replay", "Code"].map(|title| {
            screen(&sized(after("", ""), width, height))
                .lines()
                .position(|line| line.contains(title))
        })
    };
    assert_eq!(
        [titles(176, 40), titles(50, 40), titles(44, 17)],
        [[Some(1); 3], [Some(1), Some(17), None], [None, Some(1), None]]
    );
    assert_whole(
        &screen(&sized(after("", ""), 20, 5)),
        "tromino needs 40×16; this terminal is 20×5.",
    );
}

#[test]
fn every_mode_fills_the_last_row_at_every_size_that_it_can() {
    let sizes =
        (0..=20).flat_map(|height| [0, 1, 2, 39, 40, 41, 59, 60, 73].map(|width| (width, height)));
    let apps = ["", "s", "T", "zz", "?", ":x\r", "tG", "tGPP", "a1", "m+i"]
        .map(|keys| after("-k 63", keys));
    for (width, height) in sizes.chain([(1000, 500), (1000, 16), (40, 500)]) {
        for app in apps.iter().cloned().chain([reviewing("")]) {
            let shown = screen(&sized(app, width, height));
            assert!(
                width < 40
                    || height < 16
                    || shown.lines().last().is_some_and(|footer| !footer.is_empty()),
                "{shown}"
            );
        }
    }
}

#[test]
fn the_last_key_is_shown_only_on_request() {
    assert!(screen(&after("--show-keys", "n")).ends_with(" n  next step\n"));
    assert!(screen(&after("", "n")).ends_with("q quit\n"));
}

#[test]
fn an_unchanged_frame_sends_nothing() {
    let (app, mut terminal) = (after("", ""), Screen::default());
    assert!(!terminal.frame(&app).is_empty() && terminal.frame(&app).is_empty());
}

#[test]
fn sixteen_colours_and_none_send_only_their_own_codes() {
    let codes = |colour: &str| -> std::collections::BTreeSet<u8> {
        let frames = ["l", "s", "a1", "m "]
            .map(|keys| {
                Screen::default().frame(&after(&format!("--step 12 --color {colour}"), keys))
            })
            .concat();
        let settings = frames.split("\x1b[").filter_map(|sequence| {
            sequence
                .split_at(sequence.find(char::is_alphabetic)?)
                .1
                .starts_with('m')
                .then_some(sequence)
        });
        settings
            .flat_map(|sequence| {
                sequence.split('m').next().unwrap().split(';').filter_map(|code| code.parse().ok())
            })
            .collect()
    };
    assert!(codes("never").iter().all(|code| [0, 1, 4, 7].contains(code)));
    assert!(
        codes("16").contains(&41)
            && codes("16")
                .iter()
                .all(|code| matches!(code, 0 | 1 | 4 | 7 | 30..=37 | 39..=47 | 49))
    );
}

fn any_input() -> impl Strategy<Value = Result<Key, Action>> {
    let keys: Vec<_> = Context::ALL
        .into_iter()
        .flat_map(Context::bindings)
        .flat_map(|(_, binding)| binding.keys)
        .map(|&(key, _)| key)
        .collect();
    let position = || (0..130u16, 0..50u16).prop_map(Position::from);
    prop_oneof![
        30 => prop::sample::select(keys).prop_map(Ok),
        2 => (0..190u16, 0..56u16).prop_map(|size| Err(Action::Resize(size.into()))),
        2 => (0..3000u64).prop_map(|time| Err(Action::Tick(Duration::from_millis(time)))),
        1 => position().prop_map(|position| Err(Action::Click(position))),
        1 => position().prop_map(|position| Err(Action::Drag(position))),
    ]
}

proptest! {
    #![proptest_config(seeded(60))]

    /// An independent emulator, fed only the changes, must end up showing each frame.
    #[test]
    fn random_keys_and_resizes_always_draw_what_the_terminal_then_shows(
        k in prop::sample::select(vec![0, 1, 3, 6, 20, 62, 63]),
        look in prop::sample::select(vec!["", "--color 16 --show-keys", "--color never", "--ascii"]),
        inputs in prop::collection::vec(any_input(), 80),
    ) {
        let (mut app, mut screen) = (after(&format!("-k {k} --seed 1 {look}"), ""), Screen::default());
        let mut emulator = vt100::Parser::new(NonZero::new(60).unwrap(), NonZero::new(200).unwrap(), 0);
        for input in inputs {
            match input {
                Ok(key) => app.press(key),
                Err(action) => app.update(action),
            };
            emulator.process(screen.frame(&app).as_bytes());
            let buffer = drawn(&app);
            for position in buffer.area.positions() {
                let (cell, shown) = (&buffer[position], emulator.screen().cell(position.y, position.x).unwrap());
                let ground = if let Color::Indexed(index) = cell.bg { vt100::Color::Idx(index) } else { vt100::Color::Default };
                prop_assert!(shown.contents().trim() == cell.symbol().trim(), "{position} in\n{}", text_in(&buffer, buffer.area));
                prop_assert!(shown.is_wide_continuation() || shown.bgcolor() == ground, "{position}");
                let is_plain = cell.symbol().is_ascii() || text::width(cell.symbol()) == 2;
                prop_assert!(look != "--ascii" || is_plain, "{}", cell.symbol());
            }
        }
    }
}

#[test]
fn an_english_ascii_screen_is_all_ascii_with_a_stand_in_for_every_symbol() {
    for keys in
        ["", "l", "s", "T", "cl", "?", "?n", "?nn", "t", "tNN", "tGPPn", "a1", "m ", ":k 63\rzzz3s"]
    {
        let [ascii, unicode] = ["--ascii", ""]
            .map(|option| screen(&after(&format!("--color never --seed 1 {option}"), keys)));
        assert!(ascii.is_ascii(), "{ascii}");
        assert_eq!(ascii.matches('?').count(), unicode.matches('?').count(), "{ascii}");
    }
}
