mod large_boards;
mod legibility;
mod motion;
mod nothing_cut_off;
mod pixels;
mod snapshots;
mod wire;

use super::*;
use crate::check::tests::judge;
use crate::text;
use crate::text::notation::Notation;
use crate::tui::app::Review;
use crate::tui::app::tests::{after, explorer, press};
use crate::tui::layout::board_and_text;
use ratatui::layout::Size;

const LANGUAGES: [&str; 3] = ["--lang en", "--lang zh-CN", "--lang zh-TW"];
/// A 4×4 board on which call 3 was given the wrong hole.
const FAULTY: &str = "2 0 3 3\n2 2 3 1\n4 1 1 5\n4 4 5 5";

fn sized(mut app: App, width: u16, height: u16) -> App {
    app.resize(Size::new(width, height));
    app
}

fn reviewing(arguments: &str) -> App {
    let mut app = after(arguments, "");
    app.shared.mode = Mode::Review(Review::new(judge(FAULTY)));
    app
}

fn drawn(app: &App) -> Buffer {
    picture(app)
}

/// Returns the text that is visible in `area`.
pub fn text_in(buffer: &Buffer, area: Rect) -> String {
    let row = |y| {
        let mut line = String::new();
        let mut x = area.left();
        while x < area.right() {
            let symbol = buffer[(x, y)].symbol();
            line += symbol;
            x += encoder::width(symbol).max(1);
        }
        line.trim_end().to_owned() + "\n"
    };
    (area.top()..area.bottom()).map(row).collect()
}

pub fn screen(app: &App) -> String {
    let buffer = drawn(app);
    text_in(&buffer, buffer.area)
}

/// Asserts that `shown` contains all of `expected`, ignoring whitespace and so line wrapping.
#[track_caller]
fn assert_whole(shown: &str, expected: &str) {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    assert!(squeezed(shown).contains(&squeezed(expected)), "{expected:?} is cut off in:\n{shown}");
}

fn text_pane(app: &App, area: impl Fn(&Bands) -> Rect) -> String {
    let pane = board_and_text(area(&app.bands().unwrap()))[1];
    text_in(&drawn(app), pane.inner(ratatui::layout::Margin::new(1, 1)))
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
    let sizes = [0, 1, 15, 16, 17, 18, 19, 20]
        .into_iter()
        .flat_map(|height| [0, 1, 39, 40, 41, 59, 60, 73, 120].map(|width| (width, height)));
    let apps = [
        "",
        "s",
        "T",
        "zz",
        "?",
        ":x\r",
        "tG",
        "tGPPnn",
        "tGPPPnnn",
        "tNNNNNn",
        "a1",
        "m+i",
        ":k 5\ri",
        ":k 5\ri7x",
    ]
    .map(|keys| after("-k 63", keys));
    for (width, height) in sizes.chain([(300, 100), (1000, 16), (40, 500)]) {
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
    let shown = screen(&after("--show-keys", "n"));
    assert!(shown.ends_with(" n  step\n") && shown.contains("? help  q quit"), "{shown}");
    assert!(screen(&after("", "n")).ends_with("q quit\n"));
}

#[test]
fn the_badge_of_space_does_not_say_the_opposite_of_what_it_did() {
    for keys in [" ", "  "] {
        let shown = screen(&after("--show-keys", keys));
        assert!(shown.ends_with(" Space  play/pause\n"), "{shown}");
    }
}

#[test]
fn an_english_ascii_screen_is_all_ascii_with_a_stand_in_for_every_symbol() {
    for keys in [
        "",
        "l",
        "s",
        "T",
        "cl",
        "?",
        "?n",
        "?nn",
        "t",
        "tNN",
        "tGPPn",
        "a1",
        "m ",
        ":k 63\rzzz3s",
        "i",
        "i1x",
        "tNNNNNn",
        "tGPPPnnn",
    ] {
        let [ascii, unicode] = ["--ascii", ""]
            .map(|option| screen(&after(&format!("--color never --seed 1 {option}"), keys)));
        assert!(ascii.is_ascii(), "{ascii}");
        assert_eq!(ascii.matches('?').count(), unicode.matches('?').count(), "{ascii}");
    }
}

#[test]
fn a_named_slip_is_replayed_from_the_checked_board_and_esc_comes_back() {
    let mut app = after("", "");
    app.shared.mode = Mode::Review(Review::new(judge("2 0 3 3/2 2 2 3/4 3 4 5/4 4 5 5")));
    let review = screen(&app);
    assert_whole(&review, "keep a local copy");
    press(&mut app, "i");
    assert_eq!(explorer(&app).slip(), Some(crate::replay::program::Slip::GlobalT));
    press(&mut app, "x\x1b\x1b");
    assert_eq!(screen(&app), review);
}
