//! `check` never passes a board by leaving out a part of it.

use std::iter::repeat_n;

use crate::support::run;

fn printed(options: &str) -> String {
    let outcome = run(&format!("print {options}"), "");
    assert_eq!(outcome.code, 0, "{outcome:?}");
    outcome.stdout
}

#[track_caller]
fn assert_refused(options: &str, input: &str, cause: &str) {
    let outcome = run(&format!("check {options}"), input);
    assert!(outcome.code == 2 && outcome.stderr.contains(cause), "{input}{outcome:?}");
}

#[test]
fn a_row_too_many_is_reported_as_that() {
    for (size, cols) in [("2x2", 2), ("4x4", 4), ("7x7", 7), ("8x8", 8), ("5x8", 8), ("7x4", 4)] {
        let board = printed(&format!("--size {size} --defect 0,0"));
        let row: String = (0..cols).map(|col| format!("{} ", 90 + col * col)).collect();
        for input in [format!("{board}{row}\n"), format!("{row}\n{board}")] {
            assert_refused("", &input, "a row too many");
            assert_refused(&format!("--size {size}"), &input, "a row too many");
        }
    }
    assert_refused("-k 2", &(printed("-k 2") + "4 4 5 5\n"), "5 rows of 4 values, not 4");
}

#[test]
fn a_ruler_is_no_row() {
    let board = printed("-k 2");
    for input in [format!("0 1 2 3\n{board}"), format!("{board}1 2 3 4\n")] {
        assert!(run("check", &input).stdout.contains("column numbers"), "{input}");
    }
}

#[test]
fn two_readings_with_different_verdicts_are_refused() {
    assert_refused("", &(printed("-k 2") + "\n9 9 8 7\n"), "two ways");
    assert_refused("", &(printed("-k 2") + &"0 0 0 0\n".repeat(4)), "two ways");
    // This is a 5×2 without its middle row, and also two 2×2 boards with different marks.
    assert_refused("", "1 1\n1 2\n0 3\n3 3\n", "two ways");
    assert_eq!(run("check --size 4x2", "1 1\n1 2\n0 3\n3 3\n").code, 1);
}

#[test]
fn a_blank_line_inside_a_board_changes_nothing() {
    for size in ["4x4", "5x2", "2x5", "7x4", "5x8"] {
        let board = printed(&format!("--size {size} --defect 0,0"));
        let expected = run("check", &board);
        assert_eq!(expected.code, 0);
        for (end, _) in board.match_indices('\n') {
            let spaced = format!("{}\n{}", &board[..end], &board[end..]);
            assert_eq!(run("check", &spaced), expected, "{spaced}");
        }
    }
}

#[test]
fn long_input_is_read_to_its_end() {
    let board = printed("-k 5");
    for between in ["", "\n"] {
        let outcome =
            run("check", &repeat_n(board.as_str(), 1024).collect::<Vec<_>>().join(between));
        assert_eq!((outcome.code, outcome.stdout.matches("Correct: 32×32").count()), (0, 1024));
    }
    let trace = printed("-k 9 --format corners");
    let trace: String = trace.lines().map(|line| format!("Placing a tromino: {line}\n")).collect();
    assert!(run("check", &(trace + &printed("-k 9"))).stdout.starts_with("Correct: 512×512"));
}

#[test]
fn a_count_from_zero_may_begin_away_from_the_centre() {
    assert_eq!(run("check", "-1 0 1 1\n0 0 4 1\n2 4 4 3\n2 2 3 3\n").code, 0);
    // These boards have 0 in place of tromino 2, and in place of tromino 5.
    assert_eq!(run("check", "-1 0 3 3\n0 0 1 3\n4 1 1 5\n4 4 5 5\n").code, 1);
    assert_eq!(run("check", "-1 2 3 3\n2 2 1 3\n4 1 1 0\n4 4 0 0\n").code, 1);
}
