//! The picture, read back from the screen pixel by pixel: its tiles, its gaps and its frames.

use std::collections::BTreeSet;

use proptest::prelude::*;
use ratatui::style::Color;

use super::*;
use crate::board::rectangle::tests::any_covering;
use crate::board::tiling::tests::seeded;
use crate::board::tiling::{Cell, Order, Quadrant, Tromino};
use crate::scene::{Hue, Ink, Shade, Spot, View};
use crate::tui::layout::Placement;
use crate::tui::ui::kit::color;

/// A set of pixels, as `(x, y)` pairs.
pub type Region = BTreeSet<(usize, usize)>;

/// A picture on the screen, in pixels of one column by half a row.
pub struct Pixels<'a> {
    app: &'a App,
    pub buffer: Buffer,
    pub pane: Rect,
    pub view: View,
    pub placement: Placement,
}

impl<'a> Pixels<'a> {
    fn of(app: &'a App, pane: Rect, view: View) -> Self {
        let placement = Placement::in_pane(pane, view.size(), app.settings.painter()).unwrap();
        Self { app, buffer: drawn(app), pane, view, placement }
    }

    pub fn of_board_pane(app: &'a App) -> Self {
        let pane = explorer(app).areas(app.bands().unwrap().body).board.unwrap();
        Self::of(app, pane, explorer(app).board_view(pane, app.settings.painter()))
    }

    pub fn of_replay_pane(app: &'a App) -> Self {
        let pane = explorer(app).areas(app.bands().unwrap().body).replay.unwrap();
        Self::of(app, pane, explorer(app).replay_framing(pane, app.settings.painter()).view)
    }

    pub fn at(&self, x: usize, y: usize) -> Color {
        let area = self.placement.area;
        let cell = &self.buffer[(area.x + x as u16, area.y + y as u16 / 2)];
        if y % 2 == 1 && cell.symbol() == "▄" { cell.fg } else { cell.bg }
    }

    /// The colour of the square that shows `cell`.
    pub fn at_cell(&self, cell: Cell) -> Color {
        let square = self.placement.metrics.square(self.view.spot(cell).unwrap());
        self.at(square.x, square.y)
    }

    pub fn colour(&self, ink: Ink) -> Color {
        let ink = ink.on_screen(self.placement.has_gaps());
        color(self.app.settings.palette().unwrap().colour(ink))
    }

    /// The pixels that have the colour of any of `inks`.
    pub fn of_inks(&self, inks: &[Ink]) -> Region {
        let colours: Vec<_> = inks.iter().map(|&ink| self.colour(ink)).collect();
        let extent = self.placement.metrics.extent(self.placement.size);
        let all = (0..extent.height).flat_map(|y| (0..extent.width).map(move |x| (x, y)));
        all.filter(|&(x, y)| colours.contains(&self.at(x, y))).collect()
    }

    /// The pixels that `tromino` must have: its three squares, and the two joints between them.
    pub fn of_tromino(&self, tromino: Tromino) -> Region {
        let square = |cell| self.placement.metrics.square(self.view.spot(cell).unwrap());
        let corner = square(tromino.corner());
        let arm = |cell| {
            let end = square(cell);
            let xs = corner.x.min(end.x)..corner.x.max(end.x) + end.width;
            let ys = corner.y.min(end.y)..corner.y.max(end.y) + end.height;
            xs.flat_map(move |x| ys.clone().map(move |y| (x, y)))
        };
        tromino.cells().into_iter().flat_map(arm).collect()
    }

    /// Returns the connected regions of piece-coloured pixels, in a picture that has gaps.
    fn pieces(&self) -> BTreeSet<Region> {
        let levels = [1, 2, 3, 4, 5, 6].map(|level| Ink::Piece(Hue::of_level(level)));
        let to_come = Shade::OF_SQUARES.map(Ink::ToCome);
        let mut left = self.of_inks(&[&levels[..], &to_come, &[Ink::Current]].concat());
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

    /// Asserts that the defect is one whole square, and that the title's row has none of the picture.
    #[track_caller]
    fn assert_defect_and_title_are_whole(&self) {
        let shown = text_in(&self.buffer, self.buffer.area);
        let is_in_view = self.view.spot(explorer(self.app).board().defect()).is_some();
        let side = self.placement.metrics.square(Spot::default()).width;
        let expected = if is_in_view { side * side } else { 0 };
        assert_eq!(self.of_inks(&[Ink::Defect]).len(), expected, "{shown}");
        for position in (Rect { height: 1, ..self.pane }).positions() {
            let cell = &self.buffer[position];
            assert!(cell.symbol() != "▄" && cell.bg == self.colour(Ink::Backdrop), "{shown}");
        }
    }
}

#[test]
fn the_centre_tromino_is_an_l_at_every_size_of_cell_and_in_every_orientation() {
    let mut seen = BTreeSet::new();
    for (k, height) in (2..=5).flat_map(|k| (16..=44).map(move |height| (k, height))) {
        let far = (1 << k) - 1;
        for (row, col) in [(0, 1), (1, far), (far, 0), (far - 1, far)] {
            let arguments = format!("-k {k} --defect {row},{col} --panes replay");
            let mut app = sized(after(&arguments, ""), 100, height);
            // The first steps go down the levels, and so put the tromino on odd and even rows.
            for step in 1..=k + 2 {
                let tromino = tromino_at(&app, step);
                let pixels = Pixels::of_replay_pane(&app);
                let shown = text_in(&pixels.buffer, pixels.buffer.area);
                assert_eq!(pixels.of_inks(&[Ink::Current]), pixels.of_tromino(tromino), "{shown}");
                pixels.assert_defect_and_title_are_whole();
                seen.insert((pixels.placement.metrics.pitch, tromino.orientation()));
                press(&mut app, "n");
            }
        }
    }
    for pitch in 1..=18 {
        assert!(Quadrant::ALL.iter().all(|&facing| seen.contains(&(pitch, facing))), "{pitch}");
    }
}

pub fn tromino_at(app: &App, step: u128) -> Tromino {
    explorer(app).board().tiling().unwrap().at_step(step, Order::Depth).unwrap().tromino()
}

#[test]
fn no_letter_or_frame_changes_a_piece_at_any_step_or_line_or_while_the_frame_moves() {
    for (k, width, height) in [(3, 80, 24), (3, 80, 22), (3, 120, 30), (3, 200, 55), (4, 120, 36)] {
        for key in ["n", "s"] {
            let mut app = sized(after(&format!("-k {k} --color truecolor"), ""), width, height);
            app.allow_motion(true);
            for _ in 0..30 {
                press(&mut app, key);
                app.tick(std::time::Duration::from_millis(70));
                let pixels = Pixels::of_replay_pane(&app);
                let is_in_view = |tromino: &Tromino| {
                    tromino.cells().into_iter().all(|cell| pixels.view.spot(cell).is_some())
                };
                let placed = (1..=explorer(&app).replay.step()).map(|step| tromino_at(&app, step));
                let pieces = pixels.pieces();
                for tromino in placed.filter(is_in_view) {
                    assert!(pieces.contains(&pixels.of_tromino(tromino)), "{}", screen(&app));
                }
                pixels.assert_defect_and_title_are_whole();
                app.tick(std::time::Duration::from_secs(1));
            }
        }
    }
}

#[test]
fn a_point_keeps_within_its_square_at_every_size_of_cell() {
    for (k, width, height) in [(5, 80, 24), (4, 80, 24), (4, 120, 30), (3, 80, 24), (3, 120, 30)] {
        for row in [2, 3] {
            let app = sized(after(&format!("-k {k} --point {row},3"), ""), width, height);
            let pixels = Pixels::of_board_pane(&app);
            let square = pixels.placement.metrics.square(Spot::new(row, 3));
            let marked = pixels.of_inks(&[Ink::Point]);
            let is_inside = |&(x, y): &(usize, usize)| {
                (square.x..square.x + square.width).contains(&x)
                    && (square.y..square.y + square.height).contains(&y)
            };
            assert!(!marked.is_empty() && marked.iter().all(is_inside), "{}", screen(&app));
        }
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
fn a_map_leaves_every_piece_its_shape() {
    for (k, width, height) in [(4, 80, 24), (5, 200, 55)] {
        let plain = sized(after(&format!("-k {k} --step 0 --color truecolor"), ""), width, height);
        for keys in ["2nnn", "5nnn", "8nnn"] {
            let mut app = plain.clone();
            press(&mut app, keys);
            let map = Pixels::of_board_pane(&app);
            assert_eq!(map.pieces(), Pixels::of_board_pane(&plain).pieces(), "{k} after {keys}");
            assert!(!map.of_inks(&[Ink::Frame]).is_empty(), "{k} after {keys}");
            map.assert_defect_and_title_are_whole();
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
    }

    let window = framing.framed.unwrap();
    let spots: Vec<_> = view.spots_in(window).collect();
    assert_eq!(spots.len(), window.in_blocks(view.block_level()).size().cell_count(), "{shown}");
    let [first, last] = [spots[0], spots[spots.len() - 1]].map(|spot| metrics.square(spot));
    let [left, right] = [first.x - 1, last.x + last.width];
    let [top, bottom] = [first.y - 1, last.y + last.height];
    // A corner has no line where both its sides pass behind a piece.
    let across = (left + 1..right).flat_map(|x| [(x, top), (x, bottom)]);
    let down = (top + 1..bottom).flat_map(|y| [(left, y), (right, y)]);
    let frames = [Ink::Frame, Ink::FrameOver(Shade::FineEven)].map(|ink| pixels.colour(ink));
    let open: Vec<_> =
        across.chain(down).filter(|&(x, y)| !frames.contains(&pixels.at(x, y))).collect();
    let background = [Ink::Backdrop, Ink::Bare, Ink::Outside, Ink::Cut, Ink::Enclosing];
    let background = pixels.of_inks(&background);
    assert!(open.iter().all(|pixel| !background.contains(pixel)), "open at {open:?}:\n{shown}");
    if pixels.placement.has_gaps() && !view.is_overview() && replay.board().tiling().is_some() {
        // Only the piece over the hole lies across the frame, and with two joints at most.
        assert!(open.len() <= 2 * first.width, "open at {open:?}:\n{shown}");
    }

    let is_gold = |spot: &Spot| {
        let square = metrics.square(*spot);
        pixels.at(square.x, square.y) == pixels.colour(Ink::Current)
    };
    let gold: Vec<_> = view.spots_in(view.window()).filter(is_gold).collect();
    if view.is_overview() && (spots.len() == 1 || replay.board().tiling().is_none()) {
        // The gold L is made of blocks, and extends beyond a small sub-board. It never covers the
        // defect.
        let is_near_defect =
            view.spots_in(window).any(|spot| Some(spot) == view.spot(replay.board().defect()));
        let is_thin = view.size().rows.min(view.size().cols) == 1;
        assert!(
            gold.len() == 3 || gold.len() < 3 && (is_near_defect || is_thin),
            "{gold:?}:\n{shown}"
        );
    } else {
        assert!(gold.len() == 3 && gold.iter().all(|spot| spots.contains(spot)), "{shown}");
    }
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
        (1..=21).all(|step| numbers.iter().filter(|&&number| number == step).count() == 3),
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
