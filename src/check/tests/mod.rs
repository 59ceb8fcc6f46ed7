//! Tests which boards pass, and which faults are reported for the others.

mod diagnosis;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::recursion::{Deviation, SchemeFit};
use super::*;
use crate::board::solver::PartialBoard;
use crate::board::tiling::tests::reference::Textbook;
use crate::board::tiling::tests::{any_tiling, seeded};
use crate::board::tiling::{Numbering, Quadrant};
use crate::check::read::tests::rectangle;
use crate::check::read::{Hints, read, read_all};
use crate::output::printout::Printout;
use crate::output::printout::tests::{printed, whole};
use crate::text::Format;
use crate::text::notation::Base;

/// The verdict on the board in `text`, whose rows may be separated by `/`.
pub fn judge(text: &str) -> CheckedBoard {
    judge_against(text, Expected::default())
}

fn judge_against(text: &str, expected: Expected) -> CheckedBoard {
    CheckedBoard::new(read(text.replace('/', "\n").as_bytes(), None, None).unwrap(), expected)
}

/// `board` as a program would print it.
fn as_text(board: &[Vec<u128>]) -> String {
    board
        .iter()
        .map(|row| row.iter().map(|value| format!("{value} ")).collect::<String>() + "\n")
        .collect()
}

fn cell(row: u64, col: u64) -> Cell {
    Cell::new(row, col)
}

#[test]
fn any_labels_and_any_mark_pass() {
    let boards = [
        "9 -1 70 70/9 9 5 70/-8 5 5 4/-8 -8 4 4",
        "b X c c/b b a c/d a a e/d d e e",
        "b * X X/b b a X/d a a e/d d e e",
        "X X c c/X X a c/d a a e/d d e e",
        "2 99 3 3/2 2 1 3/4 1 1 5/4 4 5 5",
        "2 . 3 3/2 2 1 3/4 1 1 5/4 4 5 5",
    ];
    for text in boards {
        let checked = judge(text);
        assert!(
            checked.is_correct() && checked.comparison.unwrap().has_its_shapes,
            "{text}: {:?}",
            checked.faults
        );
        assert!(
            checked.defect.unwrap().aligned(1) == cell(0, 0) && checked.reused_label.is_none(),
            "{text}"
        );
    }
}

#[test]
fn other_methods_and_other_sides_pass() {
    let five = judge("0 1 1 2 2/3 1 4 4 2/3 3 4 5 5/6 7 7 8 5/6 6 7 8 8");
    assert!(five.is_correct() && five.comparison.is_none(), "{:?}", five.faults);
    let six = judge("1 1 2 3 3 4/1 2 2 3 4 4/5 5 6 7 7 8/5 6 6 7 8 8/a a b c c d/a b b c d d");
    assert!(six.is_correct());
    assert_eq!(six.defect, None);
    assert_eq!(six.trominoes, 12);

    let mut board = vec![vec![0; 8]; 8];
    let trominoes = PartialBoard::new(BoardSize::square(8), [cell(2, 5)]).complete().unwrap();
    for (number, tromino) in (1..).zip(trominoes) {
        for cell in tromino.cells() {
            board[cell.row as usize][cell.col as usize] = number;
        }
    }
    let solved = judge(&as_text(&board));
    assert!(solved.is_correct() && !solved.comparison.unwrap().has_its_shapes);
}

#[test]
fn rectangles_are_judged_by_their_rows_and_columns() {
    let judge_rectangle = |text| CheckedBoard::new(rectangle(text), Expected::default());
    for text in ["1 1 2/1 2 2", "1 1/1 2/2 2"] {
        let whole = judge_rectangle(text);
        assert!(whole.is_correct(), "{text}: {:?}", whole.faults);
        assert_eq!(whole.defect, None);
    }

    let wide = judge_rectangle("1 1 2 3 3/1 2 2 3 X");
    assert!(wide.is_correct(), "{:?}", wide.faults);
    assert_eq!(wide.defect, Some(cell(1, 4)));

    // Both sides are powers of two, but the recursion covers only squares.
    let tall = judge_rectangle("1 1/1 2/2 2/3 3");
    assert!(tall.comparison.is_none());
    assert_eq!(tall.faults, [Fault::NoDefect, Fault::WrongSize { cell: cell(3, 0), size: 2 }]);
}

#[test]
fn a_label_on_separate_trominoes_is_only_a_warning() {
    let checked = judge("2 0 3 3/2 2 1 3/3 1 1 2/3 3 2 2");
    assert!(checked.is_correct());
    assert_eq!(checked.reused_label, Some(ReusedLabel { cell: cell(2, 0), repeats: 2 }));
}

#[test]
fn zero_is_a_tromino_only_at_the_centre() {
    for text in ["1 -1 2 2/1 1 0 2/3 0 0 4/3 3 4 4", "1 0 2 2/1 1 0 2/3 0 0 4/3 3 4 4"] {
        let checked = judge(text);
        assert!(checked.is_correct(), "{text}");
        assert!(checked.zero_is_tromino, "{text}");
        assert_eq!(checked.defect, Some(cell(0, 1)), "{text}");
        let scheme = LabelScheme { numbering: Numbering::Tiles, first: 0 };
        assert_eq!(checked.comparison.unwrap().fit, Some(SchemeFit { scheme, is_exact: true }));
    }
    assert!(!judge("1 0/0 0").is_correct());
    let four_alike = judge("1 1 2 2/1 0 0 2/3 0 0 4/3 3 4 4");
    assert!(four_alike.is_correct());
    assert_eq!(four_alike.defect_candidates, 4);
    assert_eq!(
        judge("2 -1 3 3/2 2 1 3/4 1 1 0/4 4 0 0").faults,
        [cell(2, 3), cell(3, 2), cell(3, 3)].map(Fault::Bare)
    );
}

#[test]
fn marks_are_not_trominoes_and_trominoes_are_not_marks() {
    assert_eq!(judge("X 2 - -/2 2 1 -/3 1 1 4/3 3 4 4").fault_count, 3);
    let unfilled = judge("-1 -1 3 3/-1 -2 1 3/4 1 1 5/4 4 5 5");
    assert_eq!(unfilled.fault_count, 3);
    assert_eq!(unfilled.defect, Some(cell(1, 1)));
    assert!(judge("-2 0 -3 -3/-2 -2 -1 -3/-4 -1 -1 -5/-4 -4 -5 -5").is_correct());
}

#[test]
fn one_bad_line_changes_neither_the_size_nor_the_base_of_a_list() {
    let checked = judge("0 2 1/2 2 1/1 4 3/4 1 2/4 4 1");
    assert_eq!(checked.board.size(), BoardSize::square(4));
    assert_eq!(checked.faults[0], Fault::SticksOut(1));
}

#[test]
fn each_kind_of_fault_is_placed() {
    assert_eq!(judge("2 0 3 3/2 2 3 1/4 1 1 5/4 4 5 5").faults, [Fault::WrongShape(cell(1, 3))]);
    assert_eq!(
        judge("2 2 3 3/2 2 1 3/4 1 1 5/4 4 5 5").faults[1..],
        [Fault::WrongSize { cell: cell(0, 0), size: 4 }]
    );
    let expecting =
        |text, cell| judge_against(text, Expected { size: None, defect: Some(cell) }).faults;
    assert_eq!(
        expecting("1 0\n1 1", cell(1, 1)),
        [Fault::DefectElsewhere { found: cell(0, 1), expected: cell(1, 1) }]
    );
    assert_eq!(expecting("1 1\n1 1", cell(1, 1))[0], Fault::DefectCovered(cell(1, 1)));
    let list = judge("3 3 1/2 1 2/1 4 3/4 1 2/4 4 4");
    assert_eq!(list.faults[0], Fault::SticksOut(5));
    assert!(
        judge("3 3 1/2 1 2/1 4 3/4 1 2/4 1 2").faults.contains(&Fault::CoveredTwice(cell(3, 0)))
    );
}

fn any_format() -> impl Strategy<Value = Format> {
    let formats = [Format::Grid, Format::Csv, Format::Json, Format::Cells, Format::Corners];
    prop::sample::select(formats.to_vec())
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_whole_printed_board_passes(
        tiling in any_tiling(1..=5), format in any_format(), numbering in prop::sample::select(Numbering::ALL.to_vec()),
        mark in prop::sample::select(vec!["0", "-1", "X", "#", "空", "hole"]), base in prop::sample::select(vec![Base::Zero, Base::One]),
    ) {
        let text = printed(Printout { numbering, mark, base, ..whole(tiling) }, format);
        // One line of three numbers is not taken for a list unless the format is named.
        let named = Some(format).filter(|&format| format == Format::Corners && tiling.k() == 1);
        let checked = CheckedBoard::new(read(text.as_bytes(), named, None).unwrap(), Expected::default());
        prop_assert!(checked.is_correct(), "{text}{:?}", checked.faults);
        prop_assert_eq!(checked.defect, Some(tiling.defect()));
        let fit = checked.comparison.unwrap().fit.unwrap();
        prop_assert!(fit.is_exact);
        prop_assert!(fit.scheme.numbering == numbering || format.is_list() || tiling.k() == 1);
    }

    #[test]
    fn every_changed_cell_of_a_tromino_is_caught(tiling in any_tiling(1..=4), row: usize, col: usize, label in 0..90u128, nearby: bool) {
        let mut board = Textbook::new(tiling.k(), tiling.defect().row, tiling.defect().col).tiles;
        let row = row % board.len();
        let col = col % board.len();
        let next_col = if col.is_multiple_of(2) { col + 1 } else { col - 1 };
        let label = if nearby { board[row][next_col] } else { label };
        if ![0, label].contains(&board[row][col]) {
            board[row][col] = label;
            prop_assert!(!judge(&as_text(&board)).is_correct());
        }
    }
}

/// One byte of damage to a file.
#[derive(Clone, Copy, Debug)]
struct ByteDamage {
    /// The position of the damage, which is wrapped to the length of the file.
    place: usize,
    byte: u8,
    /// Whether the byte replaces the one there, or goes in before it.
    replaces: bool,
}

fn faults_in_words(reading: Reading) -> String {
    let checked = CheckedBoard::new(reading, Expected::default());
    let describe = |fault: &Fault| fault.describe(&checked.board, Notation::full(Base::Zero));
    checked.faults.iter().map(|fault| describe(fault).to_string()).collect()
}

fn any_damage() -> impl Strategy<Value = ByteDamage> {
    let meaningful_byte = prop::sample::select(b"019-.X \n\n,:[]\x1b".to_vec());
    (any::<usize>(), prop_oneof![any::<u8>(), meaningful_byte], any::<bool>())
        .prop_map(|(place, byte, replaces)| ByteDamage { place, byte, replaces })
}

/// Damages printed boards in `cases` ways, and asserts that reading and judging them never panics,
/// and never gives a message with a control character.
fn assert_damaged_files_are_safe(cases: u32) {
    let damages = prop::collection::vec(any_damage(), 0..12);
    let inputs = (any_format(), any::<bool>(), any_tiling(0..=2), damages);
    let result = TestRunner::new(seeded(cases)).run(&inputs, |(format, named, tiling, damages)| {
        let mut bytes = printed(whole(tiling), format).into_bytes();
        for ByteDamage { place, byte, replaces } in damages {
            let place = place % (bytes.len() + 1);
            if replaces && place < bytes.len() {
                bytes[place] = byte;
            } else {
                bytes.insert(place, byte);
            }
        }
        let hints = Hints { format: named.then_some(format), ..Hints::default() };
        let said = match read_all(&bytes[..], hints) {
            Ok(readings) => readings.into_iter().map(faults_in_words).collect(),
            Err(error) => error.with_advice(),
        };
        prop_assert!(!said.contains(char::is_control));
        Ok(())
    });
    result.unwrap();
}

#[test]
fn no_bytes_cause_a_panic_or_reach_the_terminal_as_escapes() {
    assert_damaged_files_are_safe(150);
}

#[test]
#[ignore = "slow"]
fn no_bytes_cause_a_panic_or_an_escape_in_thousands_of_files() {
    assert_damaged_files_are_safe(5000);
}
