//! Tests the tiling of rectangles against an exhaustive search that shares no code with it.

use std::collections::{BTreeSet, HashSet};

use proptest::prelude::*;

use super::*;
use crate::board::tiling::tests::{every_board, seeded};
use crate::board::tiling::{BoardSize, Cell, Order, Tromino};

/// A backtracking search that tries every L over the first bare cell, and caches dead ends.
struct ExhaustiveSearch {
    size: BoardSize,
    dead_ends: HashSet<u128>,
}

impl ExhaustiveSearch {
    /// Creates a search for boards of size `wide`, which has no more rows than columns. One search
    /// serves every defect, because a dead end depends only on which cells are covered.
    fn new(wide: BoardSize) -> Self {
        // The search is far quicker across the shorter side, so it works on the transposed board.
        Self { size: wide.transposed(), dead_ends: HashSet::new() }
    }

    fn has_tiling(&mut self, defect: Cell) -> bool {
        self.can_finish(1 << self.size.index_of(defect.transposed()))
    }

    /// Whether the bare cells can be tiled. `covered` has a bit for each cell, in reading order.
    fn can_finish(&mut self, covered: u128) -> bool {
        let first = covered.trailing_ones() as i64;
        let rows = self.size.rows as i64;
        let cols = self.size.cols as i64;
        if first == rows * cols {
            return true;
        }
        if self.dead_ends.contains(&covered) {
            return false;
        }
        let bit = |[down, right]: [i64; 2]| {
            let row = first / cols + down;
            let col = first % cols + right;
            (row < rows && (0..cols).contains(&col)).then(|| 1u128 << (row * cols + col))
        };
        let arms = [[[0, 1], [1, 0]], [[0, 1], [1, 1]], [[1, 0], [1, 1]], [[1, 0], [1, -1]]];
        let pieces = arms.map(|[one, other]| Some(1 << first | bit(one)? | bit(other)?));
        let mut fitting = pieces.into_iter().flatten().filter(|piece| piece & covered == 0);
        let can_finish = fitting.any(|piece| self.can_finish(covered | piece));
        if !can_finish {
            self.dead_ends.insert(covered);
        }
        can_finish
    }
}

fn sizes_up_to(rows: u64, cols: u64) -> impl Iterator<Item = BoardSize> {
    (1..=rows).flat_map(move |rows| (1..=cols).map(move |cols| BoardSize { rows, cols }))
}

fn trominoes(covering: &Covering) -> Vec<Tromino> {
    covering.pieces().iter().map(|piece| piece.tromino()).collect()
}

fn assert_is_tiling(covering: &Covering, size: BoardSize, defect: Cell) {
    let mut times_covered = vec![0; size.cell_count()];
    for cell in trominoes(covering).into_iter().flat_map(Tromino::cells).chain([defect]) {
        assert!(size.contains(cell), "{size:?} without {defect:?}");
        times_covered[size.index_of(cell)] += 1;
    }
    assert!(times_covered.iter().all(|&times| times == 1), "{size:?} without {defect:?}");
}

/// `part` and every call below it, in the order in which they begin.
fn all_calls(part: Part) -> Vec<Part> {
    let mut calls = Vec::new();
    let mut pending = vec![part];
    while let Some(call) = pending.pop() {
        calls.push(call);
        pending.extend(call.children().into_iter().rev());
    }
    calls
}

#[test]
fn every_defect_up_to_8_by_14_agrees_with_exhaustive_search() {
    for wide in sizes_up_to(8, 14).filter(|size| size.rows <= size.cols) {
        let mut search = ExhaustiveSearch::new(wide);
        for cell in wide.window().cells() {
            let has_tiling = search.has_tiling(cell);
            for (size, defect) in [(wide, cell), (wide.transposed(), cell.transposed())] {
                let covering = Covering::new(size, defect);
                assert_eq!(covering.is_ok(), has_tiling, "{size:?} without {defect:?}");
                if let Ok(covering) = covering {
                    assert_is_tiling(&covering, size, defect);
                }
            }
        }
        let mut cells = wide.window().cells();
        let has_impossible_defect = cells.any(|cell| Obstacle::of(wide, cell).is_some());
        for size in [wide, wide.transposed()] {
            assert_eq!(Obstacle::is_met_somewhere(size), has_impossible_defect, "{size:?}");
        }
    }
}

#[test]
fn on_a_square_of_side_2_to_the_k_it_is_the_textbooks_tiling() {
    for (tiling, _) in every_board(4) {
        let covering = Covering::new(tiling.size(), tiling.defect()).unwrap();
        for order in [Order::Depth, Order::Level] {
            for sub in tiling.in_order(order) {
                let index = covering.index_at(sub.step(order), order).unwrap();
                assert_eq!(index as u128 + 1, sub.number());
                assert_eq!(covering.pieces()[index].tromino(), sub.tromino());
            }
        }
    }
}

#[test]
fn bricks_and_searches_are_needed_only_on_a_few_kinds_of_part() {
    let mut bricked = BTreeSet::new();
    let mut searched = BTreeSet::new();
    for size in sizes_up_to(17, 26) {
        for defect in size.window().cells().filter(|&cell| Obstacle::of(size, cell).is_none()) {
            match Part::whole(size, defect).method() {
                Method::Bricks(_) => _ = bricked.insert(size.shorter_side()),
                Method::Search => _ = searched.insert([size.shorter_side(), size.longer_side()]),
                Method::Cut(_) | Method::Return => {}
            }
        }
    }
    assert_eq!(Vec::from_iter(bricked), [2, 5]);
    assert_eq!(Vec::from_iter(searched), [[5, 5], [5, 8], [5, 11], [7, 7]]);
}

/// Generates tiled boards up to the size limit. Half are thin, as the special cases are all thin.
pub fn any_covering() -> impl Strategy<Value = Covering> {
    let side = |max: u64| 2..=max;
    let sides = (prop_oneof![side(11), side(MAX_SIDE)], side(MAX_SIDE), any::<bool>());
    (sides, any::<[u64; 2]>()).prop_filter_map(
        "no tiling",
        |((one, other, is_tall), [row, col])| {
            // The cell count is 3n + 1 only if both sides have the same remainder modulo 3.
            let wide = BoardSize { rows: one, cols: other - (other + 3 - one % 3) % 3 };
            let size = if is_tall { wide.transposed() } else { wide };
            let defect = Cell::new(row.checked_rem(size.rows)?, col.checked_rem(size.cols)?);
            Covering::new(size, defect).ok().filter(|covering| !covering.pieces().is_empty())
        },
    )
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_board_up_to_the_limit_is_tiled_and_its_calls_add_up(covering in any_covering()) {
        let whole = covering.whole();
        assert_is_tiling(&covering, whole.window.size(), whole.hole);
        let calls = all_calls(whole);
        prop_assert!(calls.len() < 2 * whole.window.size().cell_count());
        for (depth, layer) in covering.layers().iter().enumerate() {
            prop_assert_eq!(layer.calls, calls.iter().filter(|call| call.depth == depth).count());
        }
        for index in (0..covering.pieces().len()).step_by(97) {
            let piece = covering.pieces()[index];
            let call = whole.path_to(index).last().unwrap();
            prop_assert_eq!(call.depth, piece.depth());
            prop_assert!(piece.tromino().cells().iter().all(|&cell| call.window.contains(cell)));
            let earlier = calls.partition_point(|other| other.placed_before < call.placed_before);
            let begun = earlier + calls[earlier..].iter().position(|&other| other == call).unwrap() + 1;
            prop_assert_eq!(covering.calls_begun(index, Order::Depth), begun);
            let step = covering.step_of(index, Order::Level) as u128;
            prop_assert_eq!(covering.index_at(step, Order::Level), Some(index));
        }
    }

    #[test]
    fn the_changes_after_a_move_are_those_of_the_whole_tilings(now in any_covering(), row: u64, col: u64) {
        let size = now.whole().window.size();
        let old_defect = Cell::new(row % size.rows, col % size.cols);
        let expected = Covering::new(size, old_defect).ok().map(|before| {
            let old: HashSet<_> = trominoes(&before).into_iter().collect();
            let indexed = trominoes(&now).into_iter().enumerate();
            indexed.filter(|(_, tromino)| !old.contains(tromino)).map(|(index, _)| index).collect()
        });
        prop_assert_eq!(now.changed_since(old_defect), expected);
    }
}
