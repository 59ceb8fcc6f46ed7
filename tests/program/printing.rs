//! `tromino print`: input templates, the first number, and marks in CSV.

use crate::support::{Outcome, run};

#[test]
fn a_template_says_what_standard_input_means() {
    let expected = run("print -k 3 --defect 3,6", "");
    for (options, input) in [
        ("--input {side},{row},{col}", "8 3 6\n"),
        (r"--input {k}\n{x},{y} --base 1", "3\r\n\r\n 7\t5"),
        ("--input n={side};0;{col};{row}", "n = 8 0 6 3"),
        ("--input {row},{col} -k 3", "3 6"),
        ("--input {side} --defect 3,6", "8"),
    ] {
        assert_eq!(run(&format!("print {options}"), input), expected, "{options}");
    }
}

#[test]
fn input_that_does_not_fit_is_explained() {
    for (options, input, cause) in [
        ("--input {size}", "8", "{size} is not a placeholder"),
        ("--input {side},{row},{col}", "600 1 1", "power of two"),
        ("--input {side},{row},{col}", "8 1", "ends before {col}"),
        ("--input {side},{x},{y}", "8 1 8", "{y} must be from 0 to 7"),
        ("--input {k},{side},{x},{y}", "2 8 1 1", "two different sizes"),
        ("--input {k},{row},{col} -k 2", "2 1 1", "twice"),
        ("--input {row},{col}", "1 1", "-k"),
        ("--input {k},{row}", "1 1", "--defect"),
        ("--first -1", "", "from 0 to"),
    ] {
        let Outcome { code, stderr, .. } = run(&format!("print {options}"), input);
        assert!(code == 2 && stderr.contains(cause), "{options}: {stderr}");
    }
}

#[test]
fn the_mark_gives_way_to_tromino_0() {
    assert_eq!(run("print -k 1 --defect 0,0 --first 0", "").stdout, "-1  0\n 0  0\n");
    assert_eq!(run("print -k 1 --defect 0,0 --first 0 --mark X", "").stdout, "X 0\n0 0\n");
    assert_eq!(run("print -k 1 --defect 0,0 --first 10", "").stdout, " 0 10\n10 10\n");
}

#[test]
fn a_whole_board_is_written_as_its_halves_are() {
    for options in
        ["--format csv", "--format csv --first 99990 --mark X", "--format json --first 0"]
    {
        let rows = |window: &str| {
            let text = run(&format!("print -k 8 {options} {window}"), "").stdout;
            let rows = text.lines().filter(|line| !line.contains(['{', '}']));
            rows.map(|row| row.trim_end_matches(',').to_owned()).collect::<Vec<_>>()
        };
        let halves = [rows("--window 0,0,128,256"), rows("--window 128,0,128,256")];
        assert!(rows("") == halves.concat(), "{options}");
    }
}

#[test]
fn a_mark_in_csv_is_never_a_formula() {
    for (mark, field) in
        [("=1+1", "'=1+1"), ("@A1", "'@A1"), ("-A1", "'-A1"), ("a;=1", "\"a;=1\""), ("-1", "-1")]
    {
        for k in [1, 3] {
            let text =
                run(&format!("print -k {k} --defect 0,0 --format csv --mark {mark}"), "").stdout;
            assert!(text.starts_with(&format!("{field},")), "{text}");
        }
    }
}

#[test]
fn the_board_may_be_asked_for_in_utf_16() {
    use std::io::Write;
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        for text in ["\u{FEFF}2 1 2\r\n", "2\n1 2\n9 9 9", "\u{FEFF}2 1 2"] {
            let mut child = crate::support::piped("print").spawn().unwrap();
            let bytes: Vec<_> = text.encode_utf16().flat_map(order).collect();
            child.stdin.take().unwrap().write_all(&bytes).unwrap();
            let outcome = crate::support::Outcome::of(child.wait_with_output().unwrap());
            assert_eq!(outcome.stdout, "2 2 3 3\n2 1 0 3\n4 1 1 5\n4 4 5 5\n", "{outcome:?}");
        }
    }
}
