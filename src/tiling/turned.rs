//! Counts the trominoes that turn when the defect moves, without listing them.

use std::collections::HashMap;

use super::{Cell, Quadrant, SubBoard, Tiling};

impl Tiling {
    /// How many trominoes face another way than in `other`, a board of the same size.
    pub(crate) fn turned_since(&self, other: &Self) -> u128 {
        count(&self.whole(), &other.whole(), &mut HashMap::new())
    }
}

/// There can be 2^63 − 1 of them, but each level has only a few distinct pairs of holes.
fn count(a: &SubBoard, b: &SubBoard, known: &mut HashMap<(u32, Cell, Cell), u128>) -> u128 {
    if a.hole() == b.hole() {
        return 0;
    }
    let within =
        |sub: &SubBoard| Cell::new(sub.hole().row % sub.side(), sub.hole().col % sub.side());
    let key = (a.level(), within(a), within(b));
    if let Some(&total) = known.get(&key) {
        return total;
    }
    let below: u128 = Quadrant::ALL.iter().map(|&q| count(&a.child(q), &b.child(q), known)).sum();
    let total = below + u128::from(a.tromino() != b.tromino());
    known.insert(key, total);
    total
}
