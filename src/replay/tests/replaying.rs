//! Tests stepping through a run by line, and the tree of its calls.

use std::sync::Arc;

use crate::board::tiling::tests::every_board;
use crate::board::tiling::{Cell, Order, Place, Tiling};
use crate::replay::tree::TreeNode;
use crate::replay::{CallState, Moment, Progress, Recursion, Replay};

fn start(tiling: Tiling) -> Replay {
    Replay::new(Arc::new(Recursion(tiling)), 0, Order::Depth)
}

#[test]
fn lines_run_in_the_order_of_the_code_and_back_again() {
    for (tiling, _) in every_board(3) {
        let mut replay = start(tiling);
        let mut visited: Vec<Moment> = Vec::new();
        for place in std::iter::successors(Some(Place::start(&tiling)), |place| place.next(&tiling))
        {
            replay.next_line();
            let moment = replay.moment();
            assert_eq!(moment.line, Some(place.into()));
            assert_eq!(moment.call(), Some(place.sub.into()));
            visited.push(moment);
        }
        // Stepping past the last line does nothing.
        replay.next_line();
        for moment in visited.iter().rev() {
            assert_eq!(&replay.moment(), moment);
            replay.previous_line();
        }
        assert_eq!(replay.progress(), Progress::BARE);
    }
}

#[test]
fn the_depths_add_up_to_the_whole_run() {
    for k in [0, 1, 5, 63] {
        let tiling = Tiling::clamped(k, Cell::default());
        let depths = start(tiling).run().depths();
        assert_eq!(
            depths.iter().map(|depth| depth.trominoes).sum::<u128>(),
            tiling.tromino_count()
        );
        assert_eq!(
            depths.iter().map(|depth| depth.calls).sum::<u128>(),
            4 * tiling.tromino_count() + 1
        );
    }
}

#[test]
fn the_tree_has_every_call_that_has_room_and_the_path_in_either_order() {
    // Draws each row as 16 letters, each giving the state of the node in that column.
    let states = |step, order, columns| -> Vec<String> {
        let replay =
            Replay::new(Arc::new(Recursion(Tiling::clamped(3, Cell::default()))), step, order);
        let letters = |node: &TreeNode| {
            let letter = match node.state {
                CallState::Done => "d",
                CallState::Waiting => "w",
                CallState::Current => "C",
                CallState::ToCome => ".",
            };
            letter.repeat(((node.end - node.start) * 16.0).round() as usize)
        };
        replay.tree(columns)[..3]
            .iter()
            .map(|row| row.nodes.iter().map(letters).collect())
            .collect()
    };
    for columns in [4, 16, 64] {
        assert_eq!(states(0, Order::Depth, columns), ["................"; 3]);
        assert_eq!(
            states(14, Order::Depth, columns),
            ["wwwwwwwwwwwwwwww", "ddddddddwwww....", "dddddddddC......"]
        );
        assert_eq!(
            states(11, Order::Level, columns),
            ["wwwwwwwwwwwwwwww", "ddddwwwwdddddddd", "dddddC.........."]
        );
        assert_eq!(states(21, Order::Depth, columns), ["dddddddddddddddd"; 3]);
    }
    let calls_apart = |columns| -> Vec<usize> {
        let rows = start(Tiling::clamped(3, Cell::default())).tree(columns);
        rows.iter().map(|row| row.nodes.iter().filter(|node| node.call.is_some()).count()).collect()
    };
    assert_eq!([calls_apart(64), calls_apart(32)], [[1, 4, 16, 64], [1, 4, 16, 0]]);
}
