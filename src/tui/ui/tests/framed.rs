//! At every step, the Replay pane frames the current sub-board and lights its tromino.

use proptest::prelude::*;
use ratatui::layout::Position;
use ratatui::style::Modifier;

use super::*;
use crate::board::rectangle::tests::any_covering;
use crate::board::tiling::tests::seeded;
use crate::replay::{Emphasis, Numbers};
use crate::scene::{Ink, Spot};
use crate::tui::layout::Placement;
use crate::tui::ui::kit::color;

#[track_caller]
fn assert_framed_and_lit(app: &App) {
    let Some(bands) = Bands::new(app.size()) else { return };
    let Some(pane) = explorer(app).areas(bands.body).replay else { return };
    let replay = &explorer(app).replay;
    let painter = app.settings.painter();
    let colour = |ink| color(app.settings.palette().unwrap().colour(ink));
    let buffer = drawn(app);
    let shown = text_in(&buffer, buffer.area);

    let framing = explorer(app).replay_framing(pane, painter);
    let view = framing.view;
    let placement = Placement::in_pane(pane, view.size(), painter).unwrap();
    let window = framing.framed.unwrap();
    let spots: Vec<_> = view.spots_in(window).collect();
    assert_eq!(spots.len(), window.in_blocks(view.block_level()).size().cell_count(), "{shown}");
    let [first, last] =
        [spots[0], spots[spots.len() - 1]].map(|spot| placement.metrics.square(spot));
    let Rect { x, y, .. } = placement.area;
    let columns = x + first.x as u16..x + (last.x + last.width) as u16;
    let rows = y + first.y as u16 / 2..y + (last.y + last.height).div_ceil(2) as u16;

    let has_line =
        |x, y, symbol| buffer[(x, y)].symbol() == symbol && buffer[(x, y)].fg == colour(Ink::Frame);
    for (x, y) in columns.clone().flat_map(|x| [(x, rows.start), (x, rows.end)]) {
        let is_underlined = buffer[(x, y - 1)].modifier.contains(Modifier::UNDERLINED);
        assert!(
            has_line(x, y - 1, "▁") || has_line(x, y, "▔") || is_underlined,
            "open at {x}, {y}:\n{shown}"
        );
    }
    for (x, y) in rows.clone().flat_map(|y| [(columns.start, y), (columns.end, y)]) {
        assert!(has_line(x - 1, y, "▕") || has_line(x, y, "▏"), "open at {x}, {y}:\n{shown}");
    }

    let scene = framing.scene(replay, app.settings.colouring, Emphasis::Full, Numbers::None);
    for (spot, square) in scene.squares() {
        let ink = placement.metrics.shown(square.ink, view.in_phase(spot));
        assert_eq!(buffer[placement.middle(spot)].bg, colour(ink), "{spot:?} is hidden:\n{shown}");
    }
    let is_gold = |&spot: &Spot| scene.square(spot).ink == Ink::Current;
    let gold = spots.iter().copied().filter(is_gold).count();
    let is_exact = !view.is_overview() || replay.board().tiling().is_some();
    assert!(if is_exact { gold == 3 } else { gold > 0 }, "{gold} gold squares:\n{shown}");
    let is_inside =
        |position: Position| columns.contains(&position.x) && rows.contains(&position.y);
    let strays = pane.positions().filter(|&position| buffer[position].bg == colour(Ink::Current));
    assert!(strays.into_iter().all(is_inside), "{shown}");
}

#[test]
fn at_every_step_of_small_boards_on_the_usual_screens() {
    for (width, height) in [(80, 24), (100, 30), (120, 30), (200, 55)] {
        for board in
            ["-k 1", "-k 2", "-k 3", "-k 4", "-k 4 --panes replay", "--side 7", "--size 10x13"]
        {
            let mut app = sized(after(board, ""), width, height);
            for _ in 0..explorer(&app).replay.last_step() {
                assert_framed_and_lit(&app);
                press(&mut app, "n");
            }
        }
    }
}

#[test]
fn numbers_touch_no_other_text_and_by_line_every_written_cell_has_one() {
    let pane_of = |app: &App| text_in(&drawn(app), Rect::new(45, 2, 34, 17));
    let mut app = after("-k 4", "");
    for _ in 0..85 {
        let shown = pane_of(&app);
        let words = shown.split(|character: char| !character.is_alphanumeric() && character != '×');
        for word in words.filter(|word| word.contains(char::is_numeric)) {
            assert!(word.parse() == Ok(explorer(&app).replay.step()), "{word} in\n{shown}");
        }
        press(&mut app, "n");
    }
    let at_the_end = pane_of(&after("", &format!("G{}", "s".repeat(40))));
    let numbers: Vec<u8> = at_the_end
        .split(|c: char| !c.is_ascii_digit())
        .filter_map(|word| word.parse::<u8>().ok())
        .collect();
    assert!(
        (1..=21).all(|own| numbers.iter().filter(|&&number| number == own).count() == 3),
        "{at_the_end}"
    );
}

fn any_board() -> impl Strategy<Value = String> {
    let square =
        (prop_oneof![1..=8u32, 1..=63u32], any::<[u64; 2]>()).prop_map(|(k, [row, col])| {
            format!("-k {k} --defect {},{}", row >> (64 - k), col >> (64 - k))
        });
    let rectangle = any_covering().prop_map(|covering| {
        let whole = covering.whole();
        format!(
            "--size {}x{} --defect {},{}",
            whole.window.height, whole.window.width, whole.hole.row, whole.hole.col
        )
    });
    prop_oneof![square, rectangle]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn at_any_step_of_any_board_on_any_screen(
        board in any_board(),
        look in prop::sample::select(vec!["", "--order level", "--panes replay --theme light", "--tree --color truecolor"]),
        keys in "[nNu1-9G]{0,5}",
        width in 40..220u16,
        height in 16..60u16,
    ) {
        let mut app = sized(after(&format!("{board} {look}"), &keys), width, height);
        prop_assume!(explorer(&app).replay.step() > 0);
        for _ in 0..3 {
            assert_framed_and_lit(&app);
            press(&mut app, "n");
        }
    }
}
