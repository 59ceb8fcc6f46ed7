//! `print`, `check` and `export` on boards whose side is not 2^k.

use crate::support::{Outcome, run};

#[test]
fn check_accepts_what_print_writes_in_every_format() {
    for size in
        ["2x5", "5x2", "2x8", "14x2", "7x4", "5x8", "7x7", "8x5", "7x10", "254x5", "100x253"]
    {
        for format in ["grid", "csv", "json", "cells", "corners"] {
            let printed = run(&format!("print --size {size} --defect 0,0 --format {format}"), "");
            // A short list of trominoes is ambiguous, so the format is named.
            let checked = run(&format!("check --format {format}"), &printed.stdout);
            let headline = format!("Correct: {} board, defect (0, 0)", size.replace('x', "×"));
            assert!(checked.stdout.starts_with(&headline), "{size} {format}: {checked:?}");
            if printed.stdout.lines().count() > 8 || !matches!(format, "cells" | "corners") {
                assert_eq!(run("check", &printed.stdout), checked, "{size} {format}");
            }
        }
    }
}

#[test]
fn print_takes_its_options_on_a_rectangle() {
    let print = |options: &str| run(&format!("print --size 2x5 --defect 0,4 {options}"), "");
    assert_eq!(print(""), Outcome::success("1 1 2 3 0\n1 2 2 3 3\n"));
    assert_eq!(print("--step 1 --mark X"), Outcome::success("1 1 . . X\n1 . . . .\n"));
    assert_eq!(print("--window 1,2,1,3"), Outcome::success("2 3 3\n"));
    assert!(print("--format json").stdout.starts_with(r#"{"size": [2, 5], "base": 0"#));
    assert!(print("--numbering calls").stderr.contains("2^k"));
    assert!(print("--window 2,0,1,1").stderr.contains("rows go from 0 to 1, and columns to 4"));
    let by_rows = run("print --size 2x5 --defect 0,0 --numbering rows", "");
    assert_eq!(by_rows, Outcome::success("0 1 2 2 3\n1 1 2 3 3\n"));
    let piped = run("print --input {side},{row},{col}", "7,0,0");
    assert_eq!(piped, run("print --side 7 --defect 0,0", ""));
    assert_eq!(run("check", &run("print --size 7x10 --first 0", "").stdout).code, 0);
    assert_eq!(run("print --size 8x8", ""), run("print -k 3", ""));
}

#[test]
fn print_and_export_refuse_an_impossible_board_with_its_proof() {
    for command in ["print", "export -o never.svg"] {
        for (board, reason) in [("--side 6", "35 = 3 × 11 + 2"), ("--side 5 --defect 0,1", "nine")]
        {
            let refusal = run(&format!("{command} {board}"), "");
            assert_eq!((refusal.code, refusal.stdout.as_str()), (2, ""));
            assert!(refusal.stderr.contains("has no tiling") && refusal.stderr.contains(reason));
        }
    }
}

#[test]
fn a_rectangle_needs_no_defect() {
    let checked = run("check", "Board:\n1 1 2 3 3 4\n1 2 2 3 4 4\n");
    assert_eq!(run("check", "2 1 1\n2 2 1\n").code, 0);
    assert_eq!(run("check -k 1", "2 1 1\n2 2 1\n").code, 2);
    assert!(checked.stdout.starts_with("Correct: 2×6 board, no defect"), "{checked:?}");
}

#[test]
fn a_wrong_rectangle_is_judged_when_its_size_is_given_or_it_stands_beside_a_right_one() {
    let right = "1 1 2 3 0\n1 2 2 3 3\n";
    let wrong = "1 1 2 3 0\n1 2 2 3 4\n";
    assert!(run("check", wrong).stderr.contains("--size"));
    assert_eq!(run("check --size 2x5", wrong).code, 1);
    assert_eq!(run("check --size 5x2", right).code, 1);
    assert_eq!(run("check", &format!("{wrong}\n{right}")).code, 1);
}

#[test]
fn the_sound_rows_of_a_ragged_board_are_not_taken_for_a_rectangle() {
    let rows = "1 1 2 3 3 4\n1 2 2 3 4 4\n5 5 6 7 7 8\n5 6 6 7 8 8\n";
    assert_eq!(run("check", rows).code, 0);
    assert_eq!(run("check", &format!("{rows}9 9 10 11 11\n")).code, 2);
}

#[test]
fn a_square_that_has_lost_a_row_is_reported_as_that() {
    for side in [4, 7, 8, 16] {
        let printed = run(&format!("print --side {side}"), "").stdout;
        for lost in 0..side {
            let mut rows: Vec<_> = printed.lines().collect();
            rows.remove(lost);
            let refusal = run("check", &rows.join("\n"));
            assert_eq!(refusal.code, 2, "{refusal:?}");
            assert!(refusal.stderr.contains(&format!("{} by {side} values", side - 1)));
        }
    }
}
