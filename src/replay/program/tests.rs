//! Tests the table against the plain recursion, and the printed programs against the table.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use super::*;
use crate::board::tiling::Tiling;
use crate::board::tiling::tests::every_board;
use crate::output::printout::tests::{printed, whole};
use crate::replay::recorded::Recording;
use crate::text::Format;

const SYNTAXES: [Syntax; 3] = [Syntax::C, Syntax::Java, Syntax::Python];

#[test]
fn the_table_is_the_plain_recursion() {
    for (tiling, textbook) in every_board(4) {
        let board = Recording::of_program(&Program::textbook(), tiling).board();
        let board: Vec<_> = board.into_iter().map(|value| value as u128).collect();
        assert_eq!(board, textbook.tiles.concat());
    }
}

#[test]
fn a_slip_marks_just_the_text_that_it_changes() {
    let changed = |program: Program, syntax| {
        let fragments =
            Listing::Real(syntax).lines(&program).into_iter().flat_map(|line| line.fragments);
        fragments
            .filter(|fragment| fragment.is_changed)
            .map(|fragment| fragment.text)
            .collect::<Vec<_>>()
    };
    for syntax in SYNTAXES {
        assert_eq!(changed(Program::textbook(), syntax), [""; 0]);
        assert_eq!(changed(Slip::GlobalT.program(), syntax), ["tile"; 4]);
        assert_eq!(changed(Slip::RowForColumn.program(), syntax), ["tr+s-1"]);
        assert_eq!(changed(Slip::GreaterThan.program(), syntax), [">"; 4]);
        assert_eq!(changed(Slip::OffByOne.program(), syntax), ["tr+s"]);
        assert_eq!(changed(Slip::OldHole.program(), syntax), ["dr", "dc"].repeat(4));
        assert_eq!(changed(Slip::CounterByValue.program(), syntax).len(), 9);
        assert_eq!(changed(Slip::NoBaseCase.program(), syntax).len(), 1);
    }
}

#[test]
fn only_a_missing_base_case_overflows_the_stack() {
    for slip in Slip::ALL {
        for (tiling, _) in every_board(2) {
            let recording = Recording::of_program(&slip.program(), tiling);
            assert_eq!(recording.has_finished, slip != Slip::NoBaseCase);
            assert_eq!(recording.calls.len() == MAX_DEPTH, slip == Slip::NoBaseCase);
        }
    }
}

/// Builds the program in `folder`, and returns the command that runs it.
fn build(syntax: Syntax, variant: Variant, folder: &Path) -> Vec<String> {
    let path = |name: &str| folder.join(name).display().to_string();
    let compile = |command: &str| {
        let command: Vec<_> = command.split(' ').collect();
        let status = Command::new(command[0]).args(&command[1..]).current_dir(folder).status();
        assert!(status.unwrap().success(), "{}", source(syntax, variant));
    };
    let save = |name| std::fs::write(path(name), source(syntax, variant)).unwrap();
    match syntax {
        Syntax::C => {
            save("cover.c");
            compile("cc -std=c99 -Wall -Wextra -Wno-unused-variable -Werror -o cover cover.c");
            vec![path("cover")]
        }
        Syntax::Java => {
            save("Main.java");
            compile("javac Main.java");
            vec!["java".into(), "-cp".into(), path(""), "Main".into()]
        }
        Syntax::Python => {
            save("cover.py");
            vec!["python3".into(), path("cover.py")]
        }
    }
}

fn run(command: &[String], input: &str) -> Output {
    let piped = || Stdio::piped();
    let mut child = Command::new(&command[0])
        .args(&command[1..])
        .stdin(piped())
        .stdout(piped())
        .stderr(piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

fn output_for(command: &[String], tiling: &Tiling) -> String {
    let output =
        run(command, &format!("{} {} {}\n", tiling.k(), tiling.defect().row, tiling.defect().col));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Asserts that the program in `syntax` prints the same board as the replay shows, both when
/// correct and with each slip that terminates.
fn assert_prints_what_is_replayed(syntax: Syntax) {
    let boards = [(0, 0, 0), (1, 1, 0), (2, 0, 1), (3, 2, 5), (3, 4, 4), (4, 15, 0), (5, 3, 20)];
    let tilings = boards.map(|(k, row, col)| Tiling::clamped(k, Cell::new(row, col)));
    let folder = tempfile::tempdir().unwrap();
    let command = build(syntax, Variant::Complete, folder.path());
    for tiling in tilings {
        assert_eq!(output_for(&command, &tiling), printed(whole(tiling), Format::Grid));
    }
    assert_eq!(run(&command, "2 4 0\n").status.code(), Some(2));
    for slip in Slip::ALL.into_iter().filter(|&slip| slip != Slip::NoBaseCase) {
        let command = build(syntax, Variant::WithSlip(slip), folder.path());
        for tiling in tilings {
            let output = output_for(&command, &tiling);
            let board: Vec<i64> =
                output.split_whitespace().map(|value| value.parse().unwrap()).collect();
            let replayed = Recording::of_program(&slip.program(), tiling).board();
            assert_eq!(board, replayed, "{syntax:?} {slip:?} {tiling:?}");
        }
    }
}

fn assert_starter_does_only_its_first_branch(syntax: Syntax) {
    let folder = tempfile::tempdir().unwrap();
    let command = build(syntax, Variant::Starter, folder.path());
    assert_eq!(output_for(&command, &Tiling::clamped(1, Cell::new(1, 1))), "1 0\n0 0\n");
    assert_eq!(source(syntax, Variant::Starter).matches("TODO").count(), 3);
    assert_eq!(empty_branches(&source(syntax, Variant::Starter)).len(), 3);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs cc")]
fn the_programs_in_c_do_what_is_replayed() {
    assert_prints_what_is_replayed(Syntax::C);
    assert_starter_does_only_its_first_branch(Syntax::C);
}

#[test]
#[ignore = "needs javac and python3"]
fn the_programs_in_java_and_python_do_what_is_replayed() {
    for syntax in [Syntax::Java, Syntax::Python] {
        assert_prints_what_is_replayed(syntax);
        assert_starter_does_only_its_first_branch(syntax);
    }
}
