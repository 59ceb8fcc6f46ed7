//! What the panes show as k grows: their scale, the map, the close-up and the legend.

use std::collections::BTreeSet;

use ratatui::style::Color;

use super::pixels::{Pixels, tromino_at};
use super::*;
use crate::board::tiling::{Cell, Order};
use crate::scene::{Ink, Shade};
use crate::tui::layout::Painter;

const SCREENS: [(u16, u16); 7] =
    [(80, 24), (80, 23), (77, 24), (50, 41), (120, 30), (176, 40), (200, 55)];

fn title_row(app: &App) -> String {
    screen(app).lines().nth(1).unwrap().to_owned()
}

#[test]
fn a_larger_k_never_has_fewer_squares_and_both_panes_have_one_scale() {
    for (width, height) in SCREENS {
        let mut app = sized(after("-k 1", ""), width, height);
        let mut squares = 0;
        for k in 1..=63 {
            for keys in ["", "g", "G"] {
                press(&mut app, keys);
                let view = Pixels::of_board_pane(&app).view;
                assert_eq!(Pixels::of_replay_pane(&app).view, view, "k = {k} at {width}×{height}");
                assert!(view.size().rows >= squares, "k = {k} at {width}×{height}");
                squares = view.size().rows;
                if (width, height) == (80, 24) {
                    assert_eq!(squares, 1 << k.min(5));
                }
            }
            press(&mut app, "+");
        }
    }
}

#[test]
fn side_panes_open_by_themselves_only_where_they_cost_the_picture_no_detail() {
    let shows_code =
        |options, keys, width| title_row(&sized(after(options, keys), width, 40)).contains("Code");
    assert!(shows_code("-k 3", "", 176));
    for options in ["-k 4", "-k 5", "-k 6", "-k 63"] {
        assert!(!shows_code(options, "", 176), "{options}");
        assert!(shows_code(options, "s", 176), "{options}");
        assert!(shows_code(options, "", 180), "{options}");
    }
}

#[test]
fn side_panes_that_the_user_has_closed_do_not_open_by_themselves() {
    let shows_tree = |keys| screen(&sized(after("", keys), 176, 40)).contains("Recursion tree");
    assert_eq!(["", "T", "TT", "TTn", "TTT"].map(shows_tree), [true, true, false, false, true]);
}

#[test]
fn no_cell_is_marked_unwritten_if_some_have_no_room_for_the_mark() {
    let marks = |options| {
        let screen = screen(&sized(after(options, "sss"), 160, 45));
        screen.lines().filter(|row| row.starts_with('│')).flat_map(|row| row.matches('?')).count()
    };
    assert_eq!([marks("-k 3"), marks("-k 4")], [2, 0]);
}

#[test]
fn the_marks_of_the_code_are_explained_while_they_are_drawn() {
    let border = |keys| {
        let screen = screen(&sized(after("", keys), 120, 30));
        ["? not set yet", "[ ] used by this line"].map(|words| screen.contains(words))
    };
    assert_eq!(border(""), [false, false]);
    assert_eq!(border("gss"), [true, false]);
    assert_eq!(border("gssss"), [true, true]);
    // At 80×24 the ruler has that border to itself.
    assert!(screen(&after("", "gssss")).contains("╰────  0   1   2"));
}

#[test]
fn at_the_last_step_both_panes_have_the_same_colours() {
    for k in [4, 5, 6, 20] {
        let app = after(&format!("-k {k}"), "G");
        let [board, replay] = [Pixels::of_board_pane(&app), Pixels::of_replay_pane(&app)];
        // The last tromino and its frame are in the last three rows.
        let squares = board.view.spots_in(board.view.window());
        for spot in squares.filter(|spot| spot.row + 3 < board.view.size().rows) {
            let cell = board.view.cell(spot);
            assert_eq!(board.at_cell(cell), replay.at_cell(cell), "k = {k}, {cell:?}");
        }
    }
}

#[test]
fn the_scale_is_named_in_one_way() {
    for (width, height) in [(80, 24), (120, 30)] {
        for (k, scale) in [(6, "scale 1:2 "), (10, "scale 1:32 "), (63, "scale 1:2^58 ")] {
            let title = title_row(&sized(after(&format!("-k {k}"), ""), width, height));
            assert_eq!(title.matches(scale).count(), 2, "{title}");
        }
    }
    assert!(!screen(&after("-k 5", "")).contains("scale"));
    assert_whole(&screen(&after("quiz --seed 7 --round 2", "")), "Board, scale 1:2");
}

#[test]
fn every_arrow_moves_the_defect_in_the_picture_and_shows_what_turned() {
    for k in 1..=63 {
        let mut app = after(&format!("-k {k} --defect 0,0"), "");
        for key in if k < 4 { "ljhk" } else { "llllllllllljjjjjhhk" }.chars() {
            let before = Pixels::of_board_pane(&app).of_inks(&[Ink::Defect]);
            press(&mut app, &key.to_string());
            let pixels = Pixels::of_board_pane(&app);
            let defect = explorer(&app).board().defect();
            assert!(!pixels.view.is_overview(), "k = {k}");
            assert_eq!(pixels.at_cell(defect), pixels.colour(Ink::Defect), "k = {k}");
            assert_ne!(pixels.of_inks(&[Ink::Defect]), before, "k = {k}");
            assert!(!pixels.of_inks(&Shade::OF_SQUARES.map(Ink::Turned)).is_empty(), "k = {k}");
            assert!(title_row(&app).contains("changed"), "k = {k}");
        }
    }
}

#[test]
fn the_close_up_lasts_as_long_as_the_arrows_and_is_no_setting() {
    let is_close = |arguments, keys| title_row(&after(arguments, keys)).contains("close-up");
    // An arrow key opens the close-up even if the board's edge stops the defect from moving.
    assert!(is_close("-k 10 --defect 0,1", "hhh") && is_close("-k 10 --zoom 2", "l"));
    assert!(!is_close("-k 5", "l") && !is_close("-k 10 --zoom 6", "l"));
    assert!(is_close("-k 10 --panes replay", "l") && !is_close("-k 5 --panes replay", "l"));
    for keys in ["ln", "lL", "lr", "l+", "l ", "lc", "l~"] {
        assert!(!is_close("-k 10", keys), "{keys}");
    }
    let moved = after("-k 10 --defect 5,5", "l");
    assert_eq!(explorer(&moved).setup(), explorer(&after("-k 10 --defect 5,6", "")).setup());
}

#[test]
fn the_pointer_stands_beside_no_other_rows_number() {
    for row in 6..=9 {
        let shown = screen(&after(&format!("-k 5 --defect {row},3"), ""));
        assert_eq!(shown.matches(&format!(" {row}►")).count(), 2, "{shown}");
    }
    assert_eq!(screen(&after("-k 7 --defect 63,63", "")).matches("  ►").count(), 2);
}

#[test]
fn a_lesson_has_the_close_up_too() {
    let course = "# Large\n\n```tromino\n-k 10 --panes board\n```\n";
    let file = tempfile::NamedTempFile::with_suffix(".md").unwrap();
    std::fs::write(file.path(), course).unwrap();
    let mut app = after(&format!("lesson {}", file.path().display()), "l");
    assert_whole(&title_row(&app), "close-up");
    press(&mut app, "n");
    assert_whole(&title_row(&app), "scale 1:32");
}

#[test]
fn the_board_is_a_map_that_fills_while_the_replay_shows_a_part() {
    for (k, steps) in [(4, [3, 30, 84]), (5, [2, 120, 340])] {
        for step in steps {
            let app = after(&format!("-k {k} --step {step} --color truecolor"), "");
            let map = Pixels::of_board_pane(&app);
            let tiling = explorer(&app).board().tiling().unwrap();
            let seen = Pixels::of_replay_pane(&app).view.window();
            assert_eq!(map.of_inks(&[Ink::Current]), map.of_tromino(tromino_at(&app, step)));
            let greys = Shade::OF_SQUARES.map(|shade| map.colour(Ink::ToCome(shade)));
            let frames =
                [Shade::FineEven, Shade::FineOdd].map(|shade| map.colour(Ink::FrameOver(shade)));
            let touches_part = |cell: Cell| {
                (seen.origin.row..=seen.origin.row + seen.height + 1).contains(&(cell.row + 1))
                    && (seen.origin.col..=seen.origin.col + seen.width + 1)
                        .contains(&(cell.col + 1))
            };
            for cell in tiling.window().cells().filter(|&cell| cell != tiling.defect()) {
                let sub = tiling.covering(cell).unwrap();
                let is_under_frame = !map.placement.has_gaps()
                    && sub.level() == 1
                    && touches_part(cell)
                    && !seen.contains(cell);
                let is_grey = sub.step(Order::Depth) > step && !is_under_frame;
                assert_eq!(frames.contains(&map.at_cell(cell)), is_under_frame, "{step}: {cell:?}");
                assert_eq!(greys.contains(&map.at_cell(cell)), is_grey, "{step}: {cell:?}");
            }
        }
    }
}

#[test]
fn a_map_in_blocks_has_a_frame_and_a_gold_l() {
    for board in ["-k 7", "-k 20", "-k 63", "-k 9 --order level", "--size 250x250"] {
        for keys in ["nn", "1nnn", "6nnn", "9nnn"] {
            let app = after(board, keys);
            let map = Pixels::of_board_pane(&app);
            assert_eq!(map.view.size().rows, 32, "{board} after {keys}");
            assert_eq!(map.of_inks(&[Ink::Current]).len(), 3, "{board} after {keys}");
            let frame = map.of_inks(&[Ink::Frame, Ink::FrameOver(Shade::FineEven)]);
            // A frame around 4×4 blocks has 20 pixels, and a larger L may lie across each corner.
            let least = if board.starts_with("-k") { 12 } else { 1 };
            assert!(frame.len() >= least, "{board} after {keys}: {}", frame.len());
        }
    }
}

#[test]
fn the_legend_has_exactly_the_colours_of_the_pieces() {
    let looks = ["", "--color 16", "--color truecolor", "--theme light", "--ascii", "--lang zh-CN"];
    for (k, look) in
        [1, 2, 3, 4, 5, 6, 10, 18, 63].into_iter().flat_map(|k| looks.map(|look| (k, look)))
    {
        for (width, height) in [(80, 24), (200, 55)] {
            let app = sized(after(&format!("-k {k} {look}"), ""), width, height);
            let pixels = Pixels::of_board_pane(&app);
            let title =
                (Rect { height: 1, ..pixels.pane }).positions().map(|at| &pixels.buffer[at]);
            let swatches = title.filter(|cell| ["■", "#"].contains(&cell.symbol()));
            let in_legend: BTreeSet<_> = swatches.map(|cell| cell.fg.to_string()).collect();
            let colour_of = |spot| -> Color {
                match app.settings.painter() {
                    Painter::Tiles => pixels.at_cell(pixels.view.cell(spot)),
                    Painter::Outlines => pixels.buffer[pixels.placement.middle(spot)].bg,
                }
            };
            let defect = pixels.view.spot(explorer(&app).board().defect());
            let spots =
                pixels.view.spots_in(pixels.view.window()).filter(|&spot| Some(spot) != defect);
            let drawn: BTreeSet<_> = spots.map(|spot| colour_of(spot).to_string()).collect();
            assert_eq!(in_legend, drawn, "{}", screen(&app));
        }
    }
}
