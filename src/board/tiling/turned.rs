//! Counts the trominoes that turn when the defect moves, without listing them.

use std::collections::HashMap;

use super::{Cell, Quadrant, SubBoard, Tiling};

impl Tiling {
    /// How many trominoes face another way than in `other`, a board of the same size.
    pub(crate) fn turned_since(&self, other: &Self) -> u128 {
        count_turned(&self.whole(), &other.whole(), &mut HashMap::new())
    }
}

/// All that the count for a sub-board depends on: its size, and where in it each tiling has its hole.
#[derive(PartialEq, Eq, Hash)]
struct HolePair {
    level: u32,
    now: Cell,
    before: Cell,
}

/// How many trominoes differ between two tilings of one sub-board.
///
/// There can be 2^63 − 1 of them, but each level has only a few distinct pairs of holes, so the
/// count for each pair is remembered in `known`.
fn count_turned(now: &SubBoard, before: &SubBoard, known: &mut HashMap<HolePair, u128>) -> u128 {
    if now.hole() == before.hole() {
        return 0;
    }
    let holes =
        HolePair { level: now.level(), now: relative_hole(now), before: relative_hole(before) };
    if let Some(&count) = known.get(&holes) {
        return count;
    }
    let mut count = u128::from(now.tromino() != before.tromino());
    for quadrant in Quadrant::ALL {
        count += count_turned(&now.child(quadrant), &before.child(quadrant), known);
    }
    known.insert(holes, count);
    count
}

/// The hole of `sub`, counted from its own top-left cell.
fn relative_hole(sub: &SubBoard) -> Cell {
    sub.window().inside(sub.hole())
}
