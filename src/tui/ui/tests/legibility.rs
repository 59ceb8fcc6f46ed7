//! What the back row must be able to see.

use ratatui::style::Color;

use super::*;
use crate::replay::Numbers;
use crate::scene::{Ink, Spot, Theme, Xterm};
use crate::tui::layout::Placement;

const SIZES: [(u16, u16); 3] = [(80, 24), (120, 30), (200, 55)];

/// The colour of a pixel of one column by half a row.
fn pixel(buffer: &Buffer, placement: Placement, x: usize, y: usize) -> Color {
    let cell = &buffer[(placement.area.x + x as u16, placement.area.y + y as u16 / 2)];
    let own_half = if y.is_multiple_of(2) { "▀" } else { "▄" };
    if cell.symbol() == own_half { cell.fg } else { cell.bg }
}

#[test]
fn no_mark_hides_any_part_of_any_tromino_on_the_board() {
    for (width, height) in SIZES {
        for k in [2, 3, 4, 5, 6, 7, 63] {
            let app = sized(after(&format!("-k {k}"), "3"), width, height);
            let painter = app.settings.painter();
            let pane = explorer(&app).areas(Bands::new(app.size()).unwrap().body).board.unwrap();
            let view = explorer(&app).board_view(pane, painter);
            let area = explorer(&app).share_board_pane(pane, painter).picture;
            let placement = Placement::in_pane(area, view.size(), painter).unwrap();
            let scene = explorer(&app).board_scene(view, app.settings.colouring, Numbers::None);
            let buffer = drawn(&app);
            for (spot, square) in scene.squares() {
                assert!(matches!(square.ink, Ink::Piece(_) | Ink::Defect));
                let own = placement.metrics.square(spot);
                // A joint belongs to the piece as much as its squares do.
                let joint = |next: Spot| {
                    let joins = view.size().contains(next) && square.joins(scene.square(next));
                    if joins { placement.metrics.gutter } else { 0 }
                };
                let across = (0..own.width + joint(spot.right())).map(|x| (own.x + x, own.y));
                let down = (0..own.height + joint(spot.below())).map(|y| (own.x, own.y + y));
                let expected = Color::Indexed(square.ink.colour(Theme::Dark).0);
                for (x, y) in across.chain(down) {
                    assert_eq!(
                        pixel(&buffer, placement, x, y),
                        expected,
                        "k = {k} at {width}: {spot:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn all_text_has_a_contrast_of_four_and_a_half_to_one_in_both_themes() {
    // A dark terminal's own colours are taken to be these, which are not the kindest.
    let own_colours = [Xterm(252), Xterm(234)];
    for theme in ["dark", "light"] {
        for keys in
            ["", "3l", "+3", "5sss", "5T", "?", ":x\r", "c", "tNNNNNn", "a1", "a2", "m ", "mrr "]
        {
            let buffer = drawn(&after(&format!("--theme {theme} --seed 1 --show-keys"), keys));
            for cell in &buffer.content {
                let [fg, bg] = std::array::from_fn(|layer| match [cell.fg, cell.bg][layer] {
                    Color::Indexed(index) => Xterm(index),
                    _ => own_colours[layer],
                });
                let is_text = cell
                    .symbol()
                    .contains(|c: char| c.is_alphanumeric() || c.is_ascii_punctuation());
                assert!(!is_text || fg.contrast(bg) >= 4.5, "{cell:?} after {keys:?} in {theme}");
                assert!(theme == "dark" || cell.bg != Color::Reset, "unpainted after {keys:?}");
            }
        }
    }
}

#[test]
fn at_two_columns_a_cell_rows_line_up_with_their_rulers_and_carry_numbers() {
    let shown = screen(&sized(after("-k 4 --step 34", ""), 120, 30));
    let row = |name: &str| {
        shown.lines().find(|line| line.trim_start_matches(['│', ' ']).starts_with(name)).unwrap()
    };
    assert!(!shown.contains(['▀', '▄']), "{shown}");
    assert_eq!(row("5►").matches('×').count(), 2);
    assert_eq!(row("6").matches("34").count(), 2);
}

#[test]
fn a_partial_view_says_which_part_it_is() {
    assert!(screen(&after("-k 7 --step 900", "")).contains("Replay 16×16 at (48, 0)"));
    let huge = screen(&after("-k 63", "3s"));
    assert!(
        huge.contains("Replay 16×16 …↘↖↘↖↙") && huge.contains("+15") && huge.contains(" corner"),
        "{huge}"
    );
}

#[test]
fn the_opening_screen_and_the_help_say_what_a_newcomer_needs() {
    for language in LANGUAGES {
        let mut app = after(language, "");
        let term = |term| app.settings.language.term(term);
        assert_whole(&screen(&app), &format!("t {}", term(text::Term::HintLesson)));
        let expected =
            [text::Term::LegendDefect, text::Term::LegendFault, text::Term::KeyAscii].map(term);
        press(&mut app, "?");
        for words in expected {
            assert_whole(&screen(&app), words);
        }
    }
    assert_whole(
        &screen(&after("", "")),
        "Cover 8×8, all but the defect (2, 5), with 21 L-trominoes",
    );
}

#[test]
fn the_tree_shows_the_current_call_at_any_size_and_is_always_on_a_wide_screen() {
    for (width, height) in [(150, 16), (150, 24), (176, 40), (200, 55)] {
        assert!(screen(&sized(after("", ""), width, height)).contains("Recursion tree"));
    }
    for (k, order) in [(1, "depth"), (5, "level"), (7, "depth"), (63, "depth"), (63, "level")] {
        for keys in ["gs", "3", "5sss", "8s"] {
            let buffer = drawn(&after(&format!("-k {k} --order {order} --tree"), keys));
            let current = Color::Indexed(Ink::Current.colour(Theme::Dark).0);
            let has_current =
                Rect::new(0, 1, 40, 19).positions().any(|position| buffer[position].bg == current);
            assert!(has_current || (k == 1 && keys == "3"), "{}", text_in(&buffer, buffer.area));
        }
    }
}

#[test]
fn the_puzzle_lists_its_keys_once() {
    for (width, height) in [(80, 24), (80, 18), (200, 55)] {
        assert_eq!(screen(&sized(after("puzzle", ""), width, height)).matches("←↑↓→").count(), 1);
    }
}
