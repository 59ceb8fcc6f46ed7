//! Moving through a run by line.

use std::rc::Rc;

use crate::run::{Moment, Progress, Recursion, Replay};
use crate::tiling::tests::every_board;
use crate::tiling::{Cell, Order, Place, Tiling};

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
