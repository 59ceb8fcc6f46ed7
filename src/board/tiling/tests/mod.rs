//! Tests `tiling` against `examples/textbook.rs` on small boards, and by its properties on boards
//! of every size.

pub mod reference;

use std::collections::{HashMap, HashSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use reference::{Arguments, Textbook};

/// Settings for a property test, with a fixed seed so that a failure repeats.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Every board up to `max_k`, with the textbook program's run on it.
pub fn every_board(max_k: u32) -> impl Iterator<Item = (Tiling, Textbook)> {
    (0..=max_k).flat_map(|k| {
        let defects = Window::square(Cell::default(), 1 << k).cells();
        defects.map(move |defect| {
            (Tiling::new(k, defect).unwrap(), Textbook::new(k, defect.row, defect.col))
        })
    })
}

/// Any board whose k is in the range, with any defect.
pub fn any_tiling(k: std::ops::RangeInclusive<u32>) -> impl Strategy<Value = Tiling> {
    (k, any::<(u64, u64)>())
        .prop_map(|(k, (row, col))| Tiling::new(k, on_board(k, row, col)).unwrap())
}

/// Wraps any row and column onto the board of side 2^`k`.
fn on_board(k: u32, row: u64, col: u64) -> Cell {
    Cell::new(row % (1 << k), col % (1 << k))
}

/// Converts `sub` to the arguments of the textbook program's call on it.
fn arguments(sub: &SubBoard) -> Arguments {
    Arguments {
        top: sub.origin().row as usize,
        left: sub.origin().col as usize,
        side: sub.side() as usize,
        hole_row: sub.hole().row as usize,
        hole_col: sub.hole().col as usize,
    }
}

fn at<T: Copy>(board: &[Vec<T>], cell: Cell) -> T {
    board[cell.row as usize][cell.col as usize]
}

#[test]
fn every_cell_has_the_textbook_number_in_each_numbering() {
    for (tiling, textbook) in every_board(5) {
        let boards = [&textbook.tiles, &textbook.calls, &textbook.rows()];
        for cell in tiling.window().cells() {
            let sub = tiling.covering(cell);
            for (numbering, board) in Numbering::ALL.into_iter().zip(boards) {
                assert_eq!(
                    sub.map_or(0, |sub| numbering.label(&sub)),
                    at(board, cell),
                    "{tiling:?} {cell:?}"
                );
            }
        }
    }
}

#[test]
fn every_step_has_the_textbook_call_stack_and_tromino() {
    for (tiling, textbook) in every_board(5) {
        assert_eq!(tiling.tromino_count(), textbook.stacks.len() as u128);
        for (step, expected) in (1..).zip(&textbook.stacks) {
            let stack = tiling.call_stack(step, Order::Depth);
            assert_eq!(&stack.iter().map(arguments).collect::<Vec<_>>(), expected);
            assert_eq!(
                stack.last().unwrap().tromino().cells().map(|cell| at(&textbook.tiles, cell)),
                [step; 3]
            );
        }
    }
}

#[test]
fn level_order_is_call_order_sorted_by_size() {
    for (tiling, textbook) in every_board(4) {
        let mut numbers: Vec<usize> = (1..=textbook.stacks.len()).collect();
        numbers.sort_by_key(|&number| textbook.stacks[number - 1].len());
        for (step, number) in (1..).zip(numbers) {
            let sub = tiling.at_step(step, Order::Level).unwrap();
            assert_eq!(sub.number(), number as u128);
            assert_eq!(sub.step(Order::Level), step);
            for order in [Order::Depth, Order::Level] {
                let inside = tiling.sub_boards(sub.window(), 1).map(|inner| inner.step(order));
                assert_eq!(inside.max(), Some(sub.last_step(order)));
            }
        }
    }
}

#[test]
fn lines_run_as_in_the_textbook_program() {
    for (tiling, textbook) in every_board(3) {
        let places: Vec<_> =
            std::iter::successors(Some(Place::start(&tiling)), |place| place.next(&tiling))
                .collect();
        assert_eq!(places.len(), textbook.trace.len());
        for (place, entry) in places.iter().zip(&textbook.trace) {
            let line = match place.statement {
                Statement::TestSize => "size",
                Statement::TakeNumber => "number",
                Statement::TestHole(_) => "hole",
                Statement::Mark(_) => "mark",
                Statement::Recurse(_) => "recurse",
                Statement::Return => "return",
            };
            assert_eq!(line, entry.line);
            assert_eq!(arguments(&place.sub), entry.call);
            assert_eq!(place.counter(), entry.counter);
            assert_eq!(place.calls(), entry.calls);
            for sub in tiling.within(tiling.window()) {
                for quadrant in sub.tromino().orientation().others() {
                    assert_eq!(
                        place.has_marked(&sub, quadrant),
                        at(&entry.marked, sub.inner_corner(quadrant))
                    );
                }
            }
        }
    }
}

#[test]
fn each_large_l_of_a_smaller_board_is_a_union_of_real_trominoes() {
    for (tiling, textbook) in every_board(4) {
        for zoom in 0..=tiling.k() {
            let block = tiling.defect().block(zoom);
            let overview = Textbook::new(tiling.k() - zoom, block.row, block.col);
            let mut large_l_of = HashMap::new();
            for cell in tiling.window().cells() {
                let large = at(&overview.tiles, cell.block(zoom));
                let first_seen_in = *large_l_of.entry(at(&textbook.tiles, cell)).or_insert(large);
                assert_eq!(first_seen_in, large);
            }
        }
    }
}

#[test]
fn crossing_a_centre_line_of_level_j_turns_up_to_two_to_the_j_less_one() {
    for (tiling, textbook) in every_board(4).filter(|(tiling, _)| tiling.defect().col > 0) {
        let Cell { row, col } = tiling.defect();
        let moved = Tiling::clamped(tiling.k(), Cell::new(row, col - 1));
        let moved_textbook = Textbook::new(tiling.k(), row, col - 1);
        let changed = tiling
            .window()
            .cells()
            .filter(|&cell| at(&textbook.tiles, cell) != at(&moved_textbook.tiles, cell));
        let turned: HashSet<_> =
            changed.map(|cell| at(&textbook.tiles, cell)).filter(|&tile| tile > 0).collect();
        assert_eq!(tiling.turned_since(&moved), turned.len() as u128);
        // The most trominoes turn when the defect is on the edge, furthest from the centre.
        let level_crossed = col.trailing_zeros() + 1;
        let most = (1 << level_crossed) - 1;
        assert!(turned.len() == most || (row > 0 && (1..most).contains(&turned.len())));
    }
    let beside_centre = |col| Tiling::clamped(63, Cell::new(0, col));
    assert_eq!(beside_centre(1 << 62).turned_since(&beside_centre((1 << 62) - 1)), (1 << 63) - 1);
}

#[test]
fn impossible_boards_cells_and_steps_are_refused() {
    assert_eq!(Tiling::new(64, Cell::default()), Err(Error::TooLarge));
    assert_eq!(Tiling::new(2, Cell::new(0, 4)), Err(Error::DefectOffBoard));
    let tiling = Tiling::new(2, Cell::new(0, 1)).unwrap();
    assert_eq!(tiling.covering(Cell::new(4, 0)), None);
    assert_eq!([0, 6].map(|step| tiling.at_step(step, Order::Level)), [None, None]);
    assert_eq!(tiling.within(Window::square(Cell::new(u64::MAX, 0), u64::MAX)).count(), 0);
    assert_eq!(tiling.within(Window::square(Cell::new(1, 1), 0)).count(), 0);
}

#[test]
fn the_largest_run_ends_without_overflow() {
    let tiling = Tiling::clamped(63, Cell::default());
    let last = Place::numbering(tiling.at_step(tiling.tromino_count(), Order::Depth).unwrap());
    let end = std::iter::successors(Some(last), |place| place.next(&tiling)).last().unwrap();
    assert_eq!(end.counter(), (4u128.pow(63) - 1) / 3);
    assert_eq!(end.calls(), u128::MAX / 3);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn cell_to_step_to_cell_agrees_and_only_the_defect_is_bare(tiling in any_tiling(0..=63), row: u64, col: u64) {
        prop_assert_eq!(tiling.covering(tiling.defect()), None);
        let cell = on_board(tiling.k(), row, col);
        if cell != tiling.defect() {
            let sub = tiling.covering(cell).unwrap();
            prop_assert!(sub.tromino().cells().contains(&cell));
            for order in [Order::Depth, Order::Level] {
                prop_assert_eq!(tiling.at_step(sub.step(order), order), Some(sub));
            }
        }
    }

    #[test]
    fn each_tromino_is_an_l_that_owns_its_cells(tiling in any_tiling(1..=63), step: u128, shift in 0..128u32) {
        // The shift makes early steps, which are the large sub-boards, as likely as late ones.
        let step = (step >> shift) % tiling.tromino_count() + 1;
        let sub = tiling.at_step(step, Order::Level).unwrap();
        let corner = sub.tromino().corner();
        let cells = sub.tromino().cells();
        let mut offsets = cells.map(|cell| (cell.row.abs_diff(corner.row), cell.col.abs_diff(corner.col)));
        offsets.sort_unstable();
        prop_assert_eq!(offsets, [(0, 0), (0, 1), (1, 0)]);
        prop_assert_eq!(cells.map(|cell| tiling.covering(cell)), [Some(sub); 3]);
        prop_assert_eq!(Tromino::from_cells(cells), Some(sub.tromino()));
    }

    #[test]
    fn a_window_holds_just_the_trominoes_over_its_cells(
        tiling in any_tiling(0..=63), row: u64, col: u64, height in 1..9u64, width in 1..9u64,
    ) {
        let window = Window { origin: on_board(tiling.k(), row, col), height, width };
        let mut expected: Vec<_> = window.cells().filter_map(|cell| tiling.covering(cell)).collect();
        expected.sort_by_key(SubBoard::number);
        expected.dedup();
        prop_assert_eq!(tiling.within(window).collect::<Vec<_>>(), expected);
    }
}
