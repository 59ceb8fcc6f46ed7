//! Tests the scenes that the recursion makes.

use std::sync::Arc;

use super::scene;
use crate::board::tiling::{Cell, Order, Tiling, Window};
use crate::replay::{Emphasis, Focus, Progress, Recursion, Replay};
use crate::scene::{Colouring, Hue, Ink, Spot, View};

#[test]
fn an_overview_is_the_smaller_board() {
    let huge = Tiling::clamped(63, Cell::new(5 << 59 | 12_345, 11 << 59));
    let overview = scene(huge, 4, |_| {});
    let small = scene(Tiling::clamped(4, Cell::new(5, 11)), 4, |_| {});
    assert!(overview.squares().zip(small.squares()).all(|((_, a), (_, b))| a.piece == b.piece));
    assert_eq!(overview.square(Spot::new(8, 8)).ink, Ink::Piece(Hue::of_level(63)));
}

#[test]
fn a_smallest_l_of_blocks_is_coloured_only_once_all_its_cells_are_covered() {
    let tiling = Tiling::clamped(4, Cell::new(5, 10));
    for (order, step) in [Order::Depth, Order::Level]
        .into_iter()
        .flat_map(|order| (0..=85).map(move |step| (order, step)))
    {
        let scene = scene(tiling, 2, |request| request.progress = Progress::Step { step, order });
        for (spot, square) in scene.squares().filter(|(_, square)| square.ink != Ink::Defect) {
            // The outermost large L is coloured from the start, to help the viewer find their way.
            if square.ink == Ink::Piece(Hue::of_level(4)) {
                continue;
            }
            let blocks = scene.squares().filter(|&(at, other)| at == spot || other.joins(square));
            let mut cells =
                blocks.flat_map(|(at, _)| Window::square(scene.view().cell(at), 4).cells());
            let is_covered = cells.all(|cell| tiling.covering(cell).unwrap().step(order) <= step);
            assert_eq!(
                matches!(square.ink, Ink::Piece(_)),
                is_covered,
                "{order:?} {step} {spot:?}"
            );
        }
    }
}

#[test]
fn a_step_shows_its_tromino_hole_and_quadrants() {
    let tiling = Tiling::clamped(3, Cell::new(2, 5));
    let focus = tiling.at_step(12, Order::Depth);
    let scene = scene(tiling, 3, |request| {
        request.progress = Progress::at_step(12);
        request.focus = focus.map(|sub| Focus::on(sub.into()));
    });
    let inks = [(5, 1), (4, 3), (4, 0), (4, 2), (7, 7), (2, 5), (1, 1)]
        .map(|(row, col)| scene.square(Spot { row, col }).ink);
    assert_eq!(
        inks,
        [
            Ink::Current,
            Ink::Piece(Hue::of_level(3)),
            Ink::Bare,
            Ink::Bare,
            Ink::Outside,
            Ink::Defect,
            Ink::Piece(Hue::of_level(2))
        ]
    );
}

#[test]
fn just_the_trominoes_that_turned_are_marked() {
    let moved = Tiling::clamped(3, Cell::new(0, 4));
    let scene = scene(moved, 3, |request| request.old_defect = Some(Cell::new(0, 3)));
    assert_eq!(
        scene.squares().filter(|(_, square)| matches!(square.ink, Ink::Turned(_))).count(),
        3 * 7
    );
}

#[test]
fn a_piece_keeps_its_hue_and_stays_whole_at_every_line() {
    let tiling = Tiling::clamped(3, Cell::new(6, 1));
    let finished = scene(tiling, 3, |_| {});
    let mut replay = Replay::new(Arc::new(Recursion(tiling)), 0, Order::Depth);
    let picture = |replay: &Replay| {
        replay.run().scene(&replay.scene_request(
            View::of_cells(tiling.window()),
            Colouring::Level,
            Emphasis::Full,
        ))
    };
    for _ in 0..400 {
        replay.next_line();
        let shown = picture(&replay);
        for sub in tiling.within(tiling.window()).filter(|sub| sub.number() <= replay.step()) {
            let spots = sub.tromino().cells().map(|cell| shown.view().spot(cell).unwrap());
            let Ink::Piece(hue) = finished.square(spots[0]).ink else { panic!("no piece") };
            let call = replay.focus().unwrap();
            let expected = if call.window == sub.window() { Ink::Current } else { Ink::Piece(hue) };
            assert_eq!(spots.map(|spot| shown.square(spot).ink), [expected; 3]);
        }
    }
    replay.leave_lines();
    let last = picture(&replay);
    let changed = last.squares().zip(finished.squares()).filter(|(shown, other)| shown != other);
    assert_eq!(changed.map(|((_, square), _)| square.ink).collect::<Vec<_>>(), [Ink::Current; 3]);
}
