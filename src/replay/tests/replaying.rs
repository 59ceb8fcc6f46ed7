//! Moving through a run by line.

use std::rc::Rc;

use crate::board::tiling::tests::every_board;
use crate::board::tiling::{Cell, Order, Place, Tiling};
use crate::replay::{CallState, Moment, Progress, Recursion, Replay, TreeNode};

fn start(tiling: Tiling) -> Replay {
    Replay::new(Rc::new(Recursion(tiling)), 0, Order::Depth)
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
            assert_eq!(moment.call(), Some(place.sub().into()));
            visited.push(moment);
        }
        // The last line is as far as it goes.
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
fn the_tree_has_the_path_with_its_siblings_in_either_order() {
    let states = |step, order| -> Vec<String> {
        let replay =
            Replay::new(Rc::new(Recursion(Tiling::clamped(3, Cell::default()))), step, order);
        let letter = |node: &TreeNode| match node.state {
            CallState::Done => 'd',
            CallState::Waiting => 'w',
            CallState::Current => 'C',
            CallState::ToCome => '.',
        };
        replay.tree().iter().map(|row| row.nodes.iter().map(letter).collect()).collect()
    };
    assert_eq!(states(0, Order::Depth), [".", "", "", ""]);
    assert_eq!(states(14, Order::Depth), ["w", "ddw.", "dC..", "...."]);
    assert_eq!(states(11, Order::Level), ["w", "dwdd", "dC..", "...."]);
    assert_eq!(states(21, Order::Depth), ["d", "dddd", "dddd", "dddd"]);
}
