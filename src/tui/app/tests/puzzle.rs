//! Tests of the puzzle, in which the user tiles a board by hand.

use super::*;
use crate::scene::Spot;

fn puzzle(arguments: &str, keys: &str) -> Puzzle {
    if let Mode::Puzzle(puzzle) = after(&format!("puzzle {arguments}"), keys).shared.mode {
        puzzle
    } else {
        panic!("not in the puzzle")
    }
}

#[test]
fn pieces_are_placed_removed_undone_and_redone() {
    assert_eq!(
        [" ", "  ", " x", " u", " uU", " xu", " +u"].map(|keys| puzzle("", keys).placed()),
        [1, 1, 0, 0, 1, 1, 1]
    );
    assert_eq!(puzzle("--defect 0,0", "").status(), Phrase::Completions { ways: 30_355 });
    assert_eq!(puzzle("-k 1 --defect 0,0", "rr ").status(), Phrase::Won);
}

#[test]
fn a_dead_end_is_told_at_once_and_the_hint_finds_its_cause() {
    // The second piece walls in the top-left cell.
    let keys = "jjjjj kkkkkrr llll ";
    assert!(matches!(puzzle("-k 4", keys).status(), Phrase::Stuck { .. }));
    let dead_end = puzzle("-k 4", keys).scene(crate::board::tiling::BoardSize::square(16));
    assert_eq!(
        (dead_end.square(Spot::new(0, 0)).ink, count(&dead_end, Ink::Fault)),
        (Ink::Fault, 1)
    );
    assert_eq!(puzzle("-k 4", &format!("{keys}f")).placed(), 3);
    let mended = puzzle("-k 4", &format!("{keys}ix"));
    assert_eq!((mended.placed(), mended.status()), (2, Phrase::Completable));
}

#[test]
fn hints_and_the_finish_fit_a_tiling_that_is_not_the_recursions() {
    for ending in ["f".to_owned(), "i ".repeat(20)] {
        let finished = puzzle("", &format!("R {ending}"));
        assert_eq!((finished.placed(), finished.status()), (21, Phrase::Won));
        assert!(
            finished
                .scene(crate::board::tiling::BoardSize::square(16))
                .square(Spot::new(0, 0))
                .joins(
                    finished
                        .scene(crate::board::tiling::BoardSize::square(16))
                        .square(Spot::new(1, 1))
                )
        );
    }
}

#[test]
fn a_hint_on_a_bare_board_teaches_the_centre_tromino() {
    assert_eq!(after("puzzle", "i").shared.notice, Some(Phrase::HintCentre));
    assert_eq!(
        puzzle("", "i")
            .scene(crate::board::tiling::BoardSize::square(16))
            .square(Spot::new(4, 3))
            .ink,
        Ink::Current
    );
}

#[test]
fn placed_held_and_overlapping_cells_differ() {
    let scene = puzzle("", " l").scene(crate::board::tiling::BoardSize::square(16));
    let [placed, overlapping, held] = [0, 1, 2].map(|col| scene.square(Spot::new(0, col)).ink);
    assert_eq!(placed.on_screen(true), Ink::Piece(crate::scene::Hue::of_level(1)));
    assert_eq!([overlapping, held], [Ink::Overlap, Ink::Current]);
}

#[test]
fn only_the_last_two_hundred_changes_can_be_undone() {
    let mut app = after("puzzle -k 1 --seed 1", &"d".repeat(300));
    press(&mut app, &"u".repeat(200));
    assert_eq!(app.shared.notice, None);
    press(&mut app, "u");
    assert_eq!(app.shared.notice, Some(Phrase::NothingToUndo));
}
