//! The picture, read back from the screen pixel by pixel: its tiles, its gaps and its frames.

use std::collections::BTreeSet;

use proptest::prelude::*;
use ratatui::style::Color;

use super::*;
use crate::board::rectangle::tests::any_covering;
use crate::board::tiling::tests::seeded;
use crate::scene::{Hue, Ink, Spot, View};
use crate::tui::layout::Placement;
use crate::tui::ui::kit::color;

/// A picture on the screen, in pixels of one column by half a row.
struct Pixels<'a> {
    app: &'a App,
    buffer: Buffer,
    placement: Placement,
}

impl<'a> Pixels<'a> {
    fn of(app: &'a App, pane: Rect, view: View) -> Self {
        let placement = Placement::in_pane(pane, view.size(), app.settings.painter()).unwrap();
        Self { app, buffer: drawn(app), placement }
    }

    fn of_board_pane(app: &'a App) -> Self {
        let pane = explorer(app).areas(app.bands().unwrap().body).board.unwrap();
        Self::of(app, pane, explorer(app).board_view(pane, app.settings.painter()))
    }

    fn at(&self, x: usize, y: usize) -> Color {
        let area = self.placement.area;
        let cell = &self.buffer[(area.x + x as u16, area.y + y as u16 / 2)];
        if y % 2 == 1 && cell.symbol() == "▄" { cell.fg } else { cell.bg }
    }

    fn colour(&self, ink: Ink) -> Color {
        color(self.app.settings.palette().unwrap().colour(ink))
    }

    /// The regions of one colour that hang together, of those that have the colour of a level.
    fn pieces(&self) -> BTreeSet<BTreeSet<(usize, usize)>> {
        let colours = [1, 2, 3, 4, 5, 6].map(|level| self.colour(Ink::Piece(Hue::of_level(level))));
        let extent = self.placement.metrics.extent(self.placement.size);
        let all = (0..extent.height).flat_map(|y| (0..extent.width).map(move |x| (x, y)));
        let mut left: BTreeSet<_> =
            all.filter(|&(x, y)| colours.contains(&self.at(x, y))).collect();
        let mut pieces = BTreeSet::new();
        while let Some(first) = left.pop_first() {
            let mut piece = vec![first];
            let mut index = 0;
            while let Some(&(x, y)) = piece.get(index) {
                let beside = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
                piece.extend(beside.into_iter().filter(|next| left.remove(next)));
                index += 1;
            }
            pieces.insert(piece.into_iter().collect());
        }
        pieces
    }
}

#[test]
fn every_piece_of_the_board_pane_stands_apart_as_an_l() {
    for (k, count, width, height, pitch) in
        [(3, 21, 80, 24, 4), (4, 85, 80, 24, 2), (4, 85, 120, 30, 3), (5, 341, 200, 55, 2)]
    {
        for look in ["", "--theme light", "--color truecolor"] {
            let app = sized(after(&format!("-k {k} {look}"), ""), width, height);
            let pixels = Pixels::of_board_pane(&app);
            assert_eq!(pixels.placement.metrics.pitch, pitch, "k = {k} at {width}×{height}");
            let pieces = pixels.pieces();
            assert_eq!(pieces.len(), count);
            // An L is three squares and the two joints between them.
            let side = pitch - 1;
            assert!(pieces.iter().all(|piece| piece.len() == 3 * side * side + 2 * side));
        }
    }
}

#[test]
fn the_board_pane_marks_a_part_only_and_leaves_every_piece_its_shape() {
    for (k, has_marks) in [(3, false), (4, true), (5, true), (7, true)] {
        let plain = after(&format!("-k {k} --step 0"), "");
        let plain = Pixels::of_board_pane(&plain);
        let picture = |pixels: &Pixels| {
            let area = pixels.placement.area;
            area.positions().map(|place| pixels.buffer[place].clone()).collect::<Vec<_>>()
        };
        for keys in ["2nnn", "5nnn", "8nnn"] {
            let app = after(&format!("-k {k}"), keys);
            let marked = Pixels::of_board_pane(&app);
            assert_eq!(marked.pieces(), plain.pieces(), "k = {k} after {keys}");
            assert_eq!(picture(&marked) != picture(&plain), has_marks, "k = {k} after {keys}");
        }
    }
}

#[track_caller]
fn assert_framed_and_lit(app: &App) {
    let Some(bands) = app.bands() else { return };
    let Some(pane) = explorer(app).areas(bands.body).replay else { return };
    let replay = &explorer(app).replay;
    let framing = explorer(app).replay_framing(pane, app.settings.painter());
    let view = framing.view;
    let pixels = Pixels::of(app, pane, view);
    let metrics = pixels.placement.metrics;
    let shown = text_in(&pixels.buffer, pixels.buffer.area);
    if replay.is_finished() {
        let board = replay.board().window();
        assert_eq!(view, View::in_blocks(board, view.block_level()), "{shown}");
        if metrics.gutter == 0 {
            return;
        }
    }

    let window = framing.framed.unwrap();
    let spots: Vec<_> = view.spots_in(window).collect();
    assert_eq!(spots.len(), window.in_blocks(view.block_level()).size().cell_count(), "{shown}");
    let [first, last] = [spots[0], spots[spots.len() - 1]].map(|spot| metrics.square(spot));
    let [left, right] = [first.x - 1, last.x + last.width];
    let [top, bottom] = [first.y - 1, last.y + last.height];
    let across = (left..=right).flat_map(|x| [(x, top), (x, bottom)]);
    for (x, y) in across.chain((top..=bottom).flat_map(|y| [(left, y), (right, y)])) {
        assert_eq!(pixels.at(x, y), pixels.colour(Ink::Frame), "open at {x}, {y}:\n{shown}");
    }

    let is_gold = |spot: &Spot| {
        let square = metrics.square(*spot);
        pixels.at(square.x, square.y) == pixels.colour(Ink::Current)
    };
    let gold: Vec<_> = view.spots_in(view.window()).filter(is_gold).collect();
    assert!(gold.iter().all(|spot| spots.contains(spot)), "{shown}");
    let is_exact = !view.is_overview() || replay.board().tiling().is_some();
    // At the end of a large board, the last sub-board lies within one block.
    let has_l = is_exact && spots.len() > 1;
    assert!(if has_l { gold.len() == 3 } else { gold.len() <= 3 }, "{gold:?}:\n{shown}");
}

#[test]
fn the_replay_moves_in_until_a_cell_has_three_columns_and_its_title_says_where() {
    let mut app = after("-k 5", "");
    let pane = explorer(&app).areas(app.bands().unwrap().body).replay.unwrap();
    while !explorer(&app).replay.is_finished() {
        let framing = explorer(&app).replay_framing(pane, app.settings.painter());
        let pitch = Pixels::of(&app, pane, framing.view).placement.metrics.pitch;
        let seen = framing.view.window();
        assert!(pitch >= 3 || Some(seen) == framing.framed);
        if seen.width < 32 {
            let title = format!("({}, {})", seen.origin.row, seen.origin.col);
            assert_whole(&text_in(&drawn(&app), Rect { height: 1, ..pane }), &title);
        }
        press(&mut app, "n");
    }
}

#[test]
fn the_calls_that_enclose_the_current_one_have_grey_frames() {
    // Step 4 is on the top-right 2×2 of the top-left 4×4.
    let app = after("--step 4", "");
    let pane = explorer(&app).areas(app.bands().unwrap().body).replay.unwrap();
    let pixels = Pixels::of(&app, pane, View::of_cells(explorer(&app).board().window()));
    let left_and_bottom = (0..=16).map(|y| (0, y)).chain((0..=12).map(|x| (x, 16)));
    for (x, y) in left_and_bottom {
        assert_eq!(pixels.at(x, y), pixels.colour(Ink::Enclosing), "{x}, {y}");
    }
}

#[test]
fn at_every_step_of_small_boards_on_the_usual_screens() {
    for (width, height) in [(80, 24), (120, 30), (200, 55)] {
        for board in ["-k 1", "-k 2", "-k 3", "-k 4", "--side 7", "--size 10x13"] {
            let mut app = sized(after(board, ""), width, height);
            for _ in 0..explorer(&app).replay.last_step() {
                assert_framed_and_lit(&app);
                press(&mut app, "n");
            }
        }
    }
}

#[test]
fn by_line_every_written_cell_has_its_number() {
    let pane_of = |app: &App| text_in(&drawn(app), Rect::new(45, 2, 34, 17));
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
    #![proptest_config(seeded(100))]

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
