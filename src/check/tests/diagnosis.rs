//! Tests which call and which cause are named for the boards of faulty programs.

use super::*;
use crate::board::tiling::tests::every_board;
use crate::replay::program::{BaseCase, Change, Program, Slip, Style};
use crate::replay::recorded::Recording;

/// The verdict on what `program` prints in `style`.
fn checked(program: &Program, style: Style, tiling: Tiling, is_defect_given: bool) -> CheckedBoard {
    let cells = style.run(program, &tiling);
    let rows = cells.chunks(tiling.side() as usize);
    let board: Vec<Vec<_>> =
        rows.map(|row| row.iter().map(|cell| cell.value.into()).collect()).collect();
    let expected = Expected { size: None, defect: is_defect_given.then(|| tiling.defect()) };
    CheckedBoard::new(read(as_text(&board).as_bytes(), Some(Format::Grid), None).unwrap(), expected)
}

fn textbook_style() -> Style {
    Style::in_textbook_order(BaseCase::Return)
}

fn slips_that_end() -> impl Iterator<Item = Slip> {
    Slip::ALL.into_iter().filter(|&slip| slip != Slip::NoBaseCase)
}

#[test]
fn the_quick_run_prints_what_the_recorded_one_does() {
    for (tiling, _) in every_board(3) {
        for program in slips_that_end().map(Slip::program).chain([Program::textbook()]) {
            let cells = textbook_style().run(&program, &tiling);
            let quick: Vec<_> = cells.iter().map(|cell| i64::from(cell.value)).collect();
            assert_eq!(quick, Recording::of_program(&program, tiling).board());
        }
    }
}

/// Whether all that `cause` says is true of a program whose one mistake is `slip`.
fn is_true_of(cause: &Cause, slip: Slip) -> bool {
    let changed_line = Change::from(slip).line();
    match cause {
        Cause::NumbersRepeat => slip == Slip::CounterByValue,
        Cause::Slip { slip: named, line } => {
            *named == slip && (line.is_none() || *line == changed_line)
        }
        Cause::WrongExpression(line) => Some(line) == changed_line.as_ref(),
        Cause::SwappedCoordinates => false,
    }
}

/// Checks the boards of side 2^`k` that `slip` gives in every `stride`th style, and returns the
/// results. Asserts that every cause they name is true.
fn truthful_verdicts(slip: Slip, k: u32, stride: usize) -> Vec<CheckedBoard> {
    let styles = [BaseCase::Return, BaseCase::Fill].into_iter().flat_map(Style::all_with);
    let side = 1 << k;
    let checked = |(index, style): (u64, Style)| {
        let tiling = Tiling::clamped(k, cell(index * 5 % side, index * 3 / 2 % side));
        let checked = checked(&slip.program(), style, tiling, index % 3 > 0);
        if let Some(cause) = checked.cause() {
            assert!(is_true_of(cause, slip), "{cause:?} for {slip:?}, {style:?}, {tiling:?}");
        }
        checked
    };
    (0..).zip(styles).skip(stride - 1).step_by(stride).map(checked).collect()
}

#[test]
fn with_a_slip_in_a_sample_of_orders_a_named_cause_is_never_false() {
    let boards = slips_that_end().flat_map(|slip| truthful_verdicts(slip, 3, 23));
    assert!(boards.filter(|checked| checked.cause().is_some()).count() > 0);
}

#[test]
#[ignore = "slow"]
fn with_any_slip_in_any_order_a_named_cause_is_never_false() {
    for slip in slips_that_end() {
        let [_, _, largest] = [2, 3, 4].map(|k| truthful_verdicts(slip, k, 1));
        let wrong = largest.iter().filter(|checked| !checked.is_correct()).count();
        let named = largest.iter().filter_map(|checked| checked.cause()?.slip()).count();
        assert!(wrong > 0 && 4 * named >= 3 * wrong, "{slip:?}: {named} of {wrong}");
    }
}

/// Tries every `stride`th change, asserts that whatever cause is named is true of that change, and
/// returns how often a line was named.
fn count_truly_named_lines(stride: usize) -> usize {
    let styles: Vec<_> = Style::all_with(BaseCase::Return).collect();
    let mut named = 0;
    for (index, change) in Change::all_single().into_iter().enumerate().step_by(stride) {
        let tiling = Tiling::clamped(3, cell(index as u64 % 8, index as u64 / 8 % 8));
        let checked = checked(&change.program, styles[index % styles.len()], tiling, true);
        let line = match checked.cause() {
            None => continue,
            Some(Cause::Slip { slip, line }) => {
                assert_eq!(Some(*slip), change.slip);
                line.as_ref()
            }
            Some(Cause::WrongExpression(line)) => Some(line),
            Some(other) => panic!("{other:?} for {change:?}"),
        };
        assert!(line.is_none() || line == change.line().as_ref(), "{line:?} for {change:?}");
        named += usize::from(line.is_some());
    }
    named
}

#[test]
fn with_a_sample_of_changes_a_named_line_is_the_one_that_was_changed() {
    assert!(count_truly_named_lines(149) > 0);
}

#[test]
#[ignore = "slow"]
fn with_any_one_change_a_named_line_is_the_one_that_was_changed() {
    let named = count_truly_named_lines(7);
    assert!(named > 50, "{named}");
}

#[test]
fn each_slip_is_named_by_its_own_name() {
    let tiling = Tiling::clamped(4, cell(3, 3));
    for slip in slips_that_end() {
        let checked = checked(&slip.program(), textbook_style(), tiling, true);
        assert_eq!(checked.cause().and_then(Cause::slip), Some(slip));
    }
}

#[test]
fn a_board_that_no_one_change_prints_gets_no_cause() {
    let mut board = Textbook::new(3, 1, 1).calls;
    (board[7][0], board[0][7]) = (board[0][7], board[7][0]);
    let checked = judge(&as_text(&board));
    assert!(!checked.is_correct() && checked.cause().is_none(), "{:?}", checked.cause());
}

#[test]
fn a_parent_is_blamed_for_its_own_fault_and_excused_for_its_childs() {
    let tiling = Tiling::clamped(4, cell(3, 3));
    let level_of_culprit = |slip: Slip| {
        checked(&slip.program(), textbook_style(), tiling, true).culprit().unwrap().sub.level()
    };
    assert_eq!(level_of_culprit(Slip::GlobalT), 4);
    // The wrong 2×2 writes over a cell of its parent's tromino.
    assert_eq!(level_of_culprit(Slip::RowForColumn), 1);
}

#[test]
fn a_wrong_hole_is_traced_to_the_call_that_received_it() {
    // The 2×2 at (6, 4) is told that its hole is top-left, but the hole is really top-right.
    let mut board = Textbook::new(3, 1, 1).calls;
    board[6][5] = std::mem::take(&mut board[6][4]);
    let checked = judge(&as_text(&board));
    let culprit = checked.culprit().unwrap();
    assert_eq!(checked.defect, Some(cell(1, 1)));
    assert_eq!(checked.defect_candidates, 2);
    assert_eq!(culprit.deviation, Deviation::WrongL(Quadrant::TopLeft));
    assert_eq!(culprit.sub.origin(), cell(6, 4));
    assert_eq!(culprit.sub.hole(), cell(6, 5));
}

#[test]
fn a_run_that_stopped_early_names_the_outermost_call_that_is_missing() {
    let text = printed(Printout { step: 6, ..whole(Tiling::clamped(3, cell(2, 5))) }, Format::Grid);
    let checked = judge(&text);
    let culprit = checked.culprit().unwrap();
    assert_eq!(checked.fault_count, 45);
    assert_eq!(culprit.sub.number(), 7);
    assert_eq!(culprit.deviation, Deviation::Absent);
    // A skipped call shifts the numbers of the later calls, which must not be blamed.
    let skipped = judge("-1 2 3 3/2 2 1 3/0 1 1 4/0 0 4 4").culprit().unwrap();
    assert_eq!(skipped.sub.origin(), cell(2, 0));
    assert_eq!(skipped.deviation, Deviation::Absent);
}

#[test]
fn a_defect_that_no_cell_shows_is_only_a_guess() {
    let checked = judge("2 2 3 3/2 2 1 3/4 1 1 5/4 4 5 5");
    assert_eq!(checked.defect, None);
    assert_eq!(checked.faults[0], Fault::NoDefect);
    // The lone 1 is what is left of the first tromino.
    assert_eq!(judge("2 2 3 3/2 2 3 3/4 4 1 5/4 4 5 5").defect, None);
    assert_eq!(checked.guessed_defect().map(|guess| guess.aligned(1)), Some(cell(0, 0)));
}

#[test]
fn a_right_board_for_other_input_is_wrong() {
    let expecting = |expected| judge_against("2 0 3 3/2 2 1 3/4 1 1 5/4 4 5 5", expected);
    let swapped = expecting(Expected { size: None, defect: Some(cell(1, 0)) });
    assert_eq!(swapped.cause(), Some(&Cause::SwappedCoordinates));
    assert_eq!(swapped.culprit(), None);
    let size = BoardSize::square(32);
    let small = expecting(Expected { size: Some(size), defect: Some(cell(20, 20)) });
    assert_eq!(small.faults, [Fault::WrongBoardSize { expected: size }]);
    assert_eq!(small.diagnosis(Notation::full(Base::Zero)), []);
}
