//! Tests that changing one cell, or adding or losing a row, never makes a wrong board pass.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;

use super::*;
use crate::board::solver::PartialBoard;
use crate::board::tiling::tests::seeded;
use crate::check::{CheckedBoard, Expected};

type Rows = Vec<Vec<String>>;

/// A size of board, and a cell that can be its defect if it needs one.
#[derive(Clone, Copy, Debug)]
struct Shape {
    size: BoardSize,
    defect: Option<Cell>,
}

fn shapes() -> Vec<Shape> {
    let sizes =
        [2, 3, 4, 5, 6, 7, 8].map(|rows| [2, 3, 4, 6, 7].map(|cols| BoardSize { rows, cols }));
    let mut shapes = Vec::new();
    for size in sizes.into_iter().flatten() {
        match size.cell_count() % 3 {
            0 => shapes.extend([Shape { size, defect: None }; 4]),
            1 => shapes.extend(
                size.window().cells().take(10).map(|cell| Shape { size, defect: Some(cell) }),
            ),
            _ => {}
        }
    }
    shapes.retain(|&shape| tiled(shape, "0").is_some());
    shapes
}

fn tiled(Shape { size, defect }: Shape, mark: &str) -> Option<Rows> {
    let mut rows = vec![vec![mark.to_owned(); size.cols as usize]; size.rows as usize];
    for (number, tromino) in
        (1..).zip(PartialBoard::new(size, defect).complete().into_iter().next()?)
    {
        for cell in tromino.cells() {
            rows[cell.row as usize][cell.col as usize] = format!("{number}");
        }
    }
    Some(rows)
}

#[derive(Clone, Debug)]
enum Damage {
    ChangedCell { row: Index, col: Index, value: &'static str },
    AddedRow { before: Index, values: Vec<&'static str> },
    RepeatedRow(Index),
    LostRow(Index),
}

fn any_damage() -> impl Strategy<Value = Damage> {
    let values = vec!["0", "-1", "1", "2", "3", "4", "5", "7", "32767", "X", "."];
    // A cell may also lose its value, or hold two or a word.
    let changes = [&values[..], &["", "1 1", "oops"]].concat();
    prop_oneof![
        4 => (any::<Index>(), any::<Index>(), select(changes))
            .prop_map(|(row, col, value)| Damage::ChangedCell { row, col, value }),
        3 => (any::<Index>(), prop::collection::vec(select(values), 7))
            .prop_map(|(before, values)| Damage::AddedRow { before, values }),
        1 => any::<Index>().prop_map(Damage::RepeatedRow),
        1 => any::<Index>().prop_map(Damage::LostRow),
    ]
}

fn damaged(mut rows: Rows, damage: &Damage) -> Rows {
    let height = rows.len();
    let width = rows[0].len();
    match damage {
        Damage::ChangedCell { row, col, value } => {
            rows[row.index(height)][col.index(width)] = (*value).to_owned();
        }
        Damage::AddedRow { before, values } => {
            let row = values[..width].iter().map(|&value| value.to_owned()).collect();
            rows.insert(before.index(height + 1), row);
        }
        Damage::RepeatedRow(row) => rows.insert(row.index(height), row.get(&rows).clone()),
        Damage::LostRow(row) => _ = rows.remove(row.index(height)),
    }
    rows
}

/// Whether `rows` are correct when every one of their cells is judged, with no reader involved.
fn is_correct_as_a_whole(rows: &[Vec<String>], size: Option<BoardSize>) -> bool {
    let whole = BoardSize { rows: rows.len() as u64, cols: rows[0].len() as u64 };
    let board = Board::from_values(whole, rows.iter().flatten().map(String::as_str));
    CheckedBoard::new(Reading::of_grid(board, Vec::new()), Expected { size, defect: None })
        .is_correct()
}

/// Whether the first or last of `rows` is a ruler of column numbers, and the rest a correct board.
fn is_correct_within_ruler(rows: &[Vec<String>], size: Option<BoardSize>) -> bool {
    let counts = |row: &[String]| rows::is_ruler(row.iter().map(String::as_str));
    let last = rows.len() - 1;
    last > 0
        && ((counts(&rows[0]) && is_correct_as_a_whole(&rows[1..], size))
            || (counts(&rows[last]) && is_correct_as_a_whole(&rows[..last], size)))
}

fn assert_no_damaged_board_passes(cases: u32) {
    let marks = select(vec!["0", "-1", "X"]);
    let inputs = (select(shapes()), marks, any_damage(), select(vec![" ", ","]), any::<bool>());
    let mut runner = TestRunner::new(seeded(cases));
    let result = runner.run(&inputs, |(shape, mark, damage, separator, is_size_given)| {
        let rows = damaged(tiled(shape, mark).unwrap(), &damage);
        let text: String = rows.iter().map(|row| row.join(separator) + "\n").collect();
        let size = is_size_given.then_some(shape.size);
        let is_correct =
            |reading| CheckedBoard::new(reading, Expected { size, defect: None }).is_correct();
        let passes = read_all(text.as_bytes(), Hints { size, ..Hints::default() })
            .is_ok_and(|readings| readings.into_iter().all(is_correct));
        // The damage may leave a correct board: the defect has another mark, or the rows that are
        // left tile a smaller rectangle. And an added row may happen to be a ruler.
        let is_exception =
            is_correct_as_a_whole(&rows, size) || is_correct_within_ruler(&rows, size);
        prop_assert!(!passes || is_exception, "{}", text);
        Ok(())
    });
    result.unwrap();
}

#[test]
fn damage_never_makes_a_board_pass() {
    assert_no_damaged_board_passes(500);
}

#[test]
#[ignore = "slow"]
fn damage_never_makes_one_of_thousands_of_boards_pass() {
    assert_no_damaged_board_passes(10_000);
}
