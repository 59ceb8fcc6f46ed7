//! Tests the runs of a program with a slip.

use std::sync::Arc;

use crate::board::tiling::tests::every_board;
use crate::board::tiling::{Cell, Order, Tiling};
use crate::replay::program::Slip;
use crate::replay::{Numbers, Progress, RecordedRun, Replay, Run, SceneRequest};
use crate::scene::{Colouring, Ink, View};

#[test]
fn there_is_a_harmful_line_just_when_the_board_is_wrong() {
    for (tiling, _) in every_board(3) {
        let right: Vec<_> = tiling.window().cells().map(|cell| tiling.covering(cell)).collect();
        let right: Vec<_> =
            right.iter().map(|sub| sub.map_or(0, |sub| sub.number() as i64)).collect();
        for slip in Slip::ALL {
            let run = RecordedRun::of_slip(slip, tiling);
            let is_wrong = slip == Slip::NoBaseCase || run.recording.board() != right;
            assert_eq!(run.first_harm().is_some(), is_wrong, "{slip:?} on {tiling:?}");
        }
    }
}

#[test]
fn the_replay_goes_back_through_the_lines_that_it_went_forward() {
    for slip in Slip::ALL {
        let run = RecordedRun::of_slip(slip, Tiling::clamped(2, Cell::new(2, 1)));
        let mut replay = Replay::new(Arc::new(run), 0, Order::Depth);
        let mut visited = Vec::new();
        while visited.last() != Some(&replay.progress()) {
            visited.push(replay.progress());
            replay.next_line();
        }
        assert!(visited.len() > 20);
        for progress in visited.iter().rev() {
            assert_eq!(replay.progress(), *progress);
            replay.previous_line();
        }
    }
}

#[test]
fn the_finished_picture_is_bare_where_the_program_prints_a_zero() {
    for (tiling, _) in every_board(3) {
        for slip in Slip::ALL.into_iter().filter(|&slip| slip != Slip::NoBaseCase) {
            let run = RecordedRun::of_slip(slip, tiling);
            let view = View::of_cells(tiling.window());
            let scene = run.scene(&SceneRequest {
                progress: Progress::at_step(run.last_step()),
                numbers: Numbers::OnOneCell,
                ..SceneRequest::finished(view, Colouring::Level)
            });
            for (cell, printed) in tiling.window().cells().zip(run.recording.board()) {
                let ink = scene.square(view.spot(cell).unwrap()).ink;
                if cell == tiling.defect() {
                    assert_eq!(ink == Ink::Fault, printed != 0);
                } else {
                    assert_eq!(ink.is_bare(), printed == 0, "{slip:?} at {cell:?} of {tiling:?}");
                }
            }
        }
    }
}
