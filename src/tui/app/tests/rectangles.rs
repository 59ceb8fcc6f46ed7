//! The explorer, the puzzle and the lesson on boards whose side is not 2^k.

use super::*;
use crate::board::tiling::BoardSize;
use crate::tui::ui::tests::screen;

fn size(arguments: &str, keys: &str) -> [u64; 2] {
    let BoardSize { rows, cols } = explored(arguments, keys).board().size();
    [rows, cols]
}

/// The screen as one line, so that a sentence can be found wherever it was wrapped.
fn said(arguments: &str, keys: &str) -> String {
    screen(&after(arguments, keys)).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn plus_and_minus_go_through_the_sizes_that_have_tilings_until_k_is_named() {
    assert_eq!(size("--side 7", "++"), [10, 10]);
    assert_eq!(size("--side 7", "+-"), [7, 7]);
    assert_eq!(defect("--size 100x103", "+-"), defect("--size 100x103", ""));
    assert_eq!(size("--size 8x8", "+"), [16, 16]);
    assert_eq!(size("", ":size 5x8\r+"), [7, 10]);
    assert_eq!(size("--side 7", ":k 3\r+"), [16, 16]);
    for keys in ["-", "--", "+"] {
        assert!(explored("--side 7 --defect 2,5", keys).replay.board().has_tiling(), "{keys}");
    }
}

#[test]
fn the_usual_defect_has_a_tiling_wherever_any_has() {
    for rows in 2..20 {
        for cols in (2..20).filter(|cols| rows * cols % 3 == 1) {
            assert!(explored(&format!("--size {rows}x{cols}"), "").replay.board().has_tiling());
        }
    }
}

#[test]
fn the_replay_keeps_its_step_while_the_defect_passes_an_impossible_cell() {
    assert_eq!(step("--side 5 --defect 0,0 --step 4", "l"), 0);
    assert_eq!(step("--side 5 --defect 0,0 --step 4", "ljlj"), 4);
    assert_eq!(step("--side 5 --defect 0,1", "l"), 1);
}

#[test]
fn stepping_and_skipping_follow_the_calls() {
    // The 7×7 is cut into a 2×2, a 2×5, a 5×2 and a 5×5, which have 1, 3, 3 and 8 trominoes.
    let steps = ["n", "nN", "nNN", "nNNN", "nNNNP", "nnu", "ss", "ssS"];
    assert_eq!(steps.map(|keys| step("--side 7", keys)), [2, 3, 6, 9, 6, 16, 3, 2]);
    // The second tromino of a brick stays current after switching to level order.
    let in_level_order = explored("--side 7 --step 7", "o").replay;
    assert_eq!((in_level_order.step(), in_level_order.moment().counter), (6, 7));
}

#[test]
fn the_narration_gives_the_reason_for_each_method() {
    assert!(said("--side 7", "").contains("The 7×7 is cut 2+5 by 2+5: each part, less one cell"));
    assert!(said("--size 4x10 --defect 0,2", "").contains("cut 2+2 by 2+8: more even cuts"));
    assert!(said("--size 5x8 --defect 0,0", "n").contains("so bricks fill a 5×6"));
    assert!(said("--side 7 --defect 3,3", "").contains("so a search covers it"));
}

#[test]
fn an_impossible_board_gives_its_proof() {
    assert!(said("--side 6", "").contains("35 = 3 × 11 + 2"));
    assert!(said("--side 5 --defect 2,3 --base 1", "").contains("rows and columns 1, 3, 5"));
    assert!(said("--size 8x5 --defect 6,2", "").contains("corner (7, 0), or else (7, 4)"));
    assert!(said("--size 2x8 --defect 0,5", "").contains("the rest only at (1, 5)"));
    assert!(said("--size 1x4", "").contains("only one cell thick"));
    // The extra `ø` is in the legend in the pane's border.
    assert_eq!(said("--side 5 --defect 0,1", "").matches('ø').count(), 15 + 1);
    assert_eq!(said("--side 5 --defect 0,0", "").matches('ø').count(), 16 + 1);
}

#[test]
fn what_belongs_to_powers_of_two_says_so() {
    for keys in ["s", "v", "i", "x", "a"] {
        assert!(said("--side 7", keys).contains("2^k"), "{keys}");
    }
    let resized = after("--slip global-t", ":size 7\r");
    assert!(explorer(&resized).slip().is_none() && resized.shared.notice.is_some());
}

#[test]
fn a_board_that_does_not_fit_scrolls_after_the_defect_and_the_replay() {
    for options in ["--size 253x253", "--size 5x254", "--size 254x2"] {
        let mut app = after(options, "");
        for key in "LLJJJlllnnnNn5z7HHKKf9".chars() {
            press(&mut app, &key.to_string());
            let explorer = explorer(&app);
            let [board, replay] = views(&app).map(Option::unwrap);
            // The large square is shown whole as a map, until an arrow key or a zoom shows its
            // cells.
            let is_whole_map = options == "--size 253x253"
                && replay.window().width < 253
                && key != 'l'
                && explorer.zoom() == 0;
            assert_eq!(board.is_overview(), is_whole_map, "{options} at {key}");
            assert_eq!(
                board.window().size().cell_count() >= explorer.board().size().cell_count(),
                is_whole_map
            );
            assert!(board.window().contains(explorer.board().defect()), "{options} at {key}");
            let placed_cell =
                explorer.replay.moment().placed_cell.unwrap_or(explorer.board().defect());
            assert!(replay.window().contains(placed_cell), "{options} at {key}");
        }
    }
}

#[test]
fn the_puzzle_takes_rectangles_within_its_limit_and_proves_the_impossible_ones() {
    for size in ["2x5", "7x7", "5x101", "31x16", "254x2"] {
        assert!(said(&format!("puzzle --size {size}"), "i i f").contains("covered"), "{size}");
    }
    assert!(said("puzzle --side 5 --defect 0,1", "").contains("has no tiling"));
    assert!(said("puzzle --side 5 --defect 0,1", "jj i").contains("nine cells"));
    for size in ["17x17", "16x33", "1x4"] {
        assert!(said(&format!("--size {size}"), "m").contains("512 cells"), "{size}");
    }
}

#[test]
fn the_lesson_shows_the_5_by_5_and_follows_its_defect() {
    assert!(said("lesson --page 3", "nnnnn").contains("nine Ls"));
    assert!(said("lesson --page 3", "nnnnnk").contains("the whole board is done"));
    assert!(said("lesson --page 11", "nn").contains("cut 2+5 by 2+5"));
}
