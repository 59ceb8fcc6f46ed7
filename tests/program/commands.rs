//! The commands that need no terminal.

use std::io::Read;

use crate::support::{Outcome, piped, run};

const BOARD: &str = "2 0 3 3\n2 2 1 3\n4 1 1 5\n4 4 5 5\n";

#[test]
fn print_takes_its_board_from_a_pipe_or_from_options() {
    for (arguments, input) in [
        ("print --base 1", "2 1 2\n"),
        ("print", "2\r\n0，1"),
        ("print --side 4 --defect 0 1", "9 9 9"),
    ] {
        assert_eq!(run(arguments, input), Outcome::success(BOARD));
    }
    assert_eq!(run("print", "").stdout, run("print -k 3 --defect 2,5", "").stdout);
    assert_eq!(run("print -k 63 --window 1,1,2,2 --base 1 --mark -1", "").stdout, "63 63\n63 62\n");
}

#[test]
fn bad_input_exits_2_with_its_cause_and_range() {
    let cases = [
        ("-k 64", "", "0 to 63"),
        ("-k -1", "", "0 to 63"),
        ("--side 300", "", "power of two"),
        ("--size 5by8", "", "such as 5x8"),
        ("--side 7 --line 1", "", "side 2^k"),
        ("quiz --side 7", "", "side 2^k"),
        ("puzzle --side 17", "", "512 cells"),
        ("-k 6 --slip old-hole", "", "up to 5"),
        ("--slip typo", "", "global-t"),
        ("quiz --round 4", "", "3"),
        ("code --in rust", "", "python"),
        ("--defect 8,0", "", "from 0 to 7"),
        ("--defect -1,2", "", "from 0 to 7"),
        ("--defect 0,0 --base 1", "", "from 1 to 8"),
        ("--step 22", "", "0 to 21"),
        ("--speed 0", "", "0.01 to 1000000000"),
        ("--speed NaN", "", "0.01 to 1000000000"),
        ("--line 99", "", "from 0 to 4 at step 1"),
        ("", "", "not a terminal"),
        ("puzzle -k 5", "", "1 to 4"),
        ("quiz -k 1", "", "2 to 4"),
        ("print", "2 1", "k row col"),
        ("print", "2 4 0", "from 0 to 3"),
        ("print --defect 1,1", "2 1 2", "twice"),
        ("print -k 16", "", "--window"),
        ("print -k 3 --window 4,4,5,1", "", "1 to 4"),
        ("print -k 3 --window 0,0,1,1 --format cells", "", "grid"),
        ("check", "hello", "no board"),
        ("check no-such-file", "", "no-such-file"),
        ("check --defect 4,4", BOARD, "from 0 to 3"),
    ];
    for (arguments, input, cause) in cases {
        let Outcome { code, stdout, stderr } = run(arguments, input);
        assert_eq!(code, 2, "{arguments}: {stderr}");
        assert_eq!(stdout, "", "{arguments}");
        assert!(stderr.contains(cause), "{arguments}: {stderr}");
    }
}

#[test]
fn a_closed_pipe_ends_printing_quietly() {
    let mut child = piped("print -k 15").spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    assert!(output.stderr.is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for arguments in ["print -k 1", "print -k 9", "man", "completions bash"] {
        let full_disk = std::fs::File::create("/dev/full").unwrap();
        let output = piped(arguments).stdout(full_disk).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8(output.stderr).unwrap().contains("No space left"));
    }
}

#[test]
fn check_reports_a_correct_board() {
    let expected = "Correct: 4×4 board, defect (1, 2), 5 trominoes.\n\
                    It is the divide-and-conquer tiling, in the 'tiles' numbering.\n\
                    Cells are (row, column), counted from 1.\n";
    assert_eq!(run("check --base 1", BOARD), Outcome::success(expected));
}

#[test]
fn check_names_the_faults_and_the_call() {
    let Outcome { code, stdout: report, .. } =
        run("check --defect 0,1", "2 0 3 3\n2 2 3 0\n4 1 1 5\n4 4 5 5\n");
    let expected = "Wrong: 4×4 board, defect (0, 1), 2 faults.\n\
                    It differs from the textbook's at the centre of the 2×2 at (0, 2), whose hole is (1, 2).\n\
                    The L there is the one for a hole at (1, 3).\n  \
                    Piece 1 at (2, 1) covers 2 cells, not 3.\n  \
                    (1, 3) is bare.\n";
    assert_eq!(code, 1, "{report}");
    assert!(report.starts_with(expected), "{report}");
}

#[test]
fn the_manual_and_the_completions_know_every_command() {
    for arguments in ["man", "completions bash", "completions zsh", "completions fish"] {
        let Outcome { code, stdout: text, .. } = run(arguments, "");
        assert_eq!(code, 0, "{arguments}");
        // Each of these words belongs to the options of a different command.
        for word in ["numbering", "seed", "view", "worksheet"] {
            assert!(text.contains(word), "{arguments} lacks {word}");
        }
    }
}

#[test]
fn the_help_fits_one_screen_and_names_its_longer_form() {
    let brief = run("--help", "").stdout;
    assert!(brief.lines().count() < 24 && brief.lines().all(|line| line.len() <= 80), "{brief}");
    assert!(
        ["--defect", "judge", "`tromino help`"].iter().all(|word| brief.contains(word)),
        "{brief}"
    );
    let long = run("help", "").stdout;
    assert!(
        ["--pace", "completions", "Examples:"].iter().all(|word| long.contains(word)),
        "{long}"
    );
}

#[test]
fn each_command_has_its_own_synopsis_and_range_of_k() {
    let manual = run("man", "").stdout;
    let completions = run("completions fish", "").stdout;
    for (command, range) in
        [("lesson", "K is 3"), ("quiz", "2 to 4"), ("puzzle", "1 to 4"), ("print", "0 to 15")]
    {
        let synopsis = format!("Usage: tromino {command} [OPTIONS]");
        let help = run(&format!("{command} --help"), "").stdout;
        assert!(help.contains(&synopsis) && manual.contains(&synopsis), "{command}");
        assert!(help.lines().any(|line| line.contains("-k <K>") && line.contains(range)), "{help}");
        let is_completion_of_k =
            |line: &&str| line.contains(&format!("subcommand {command}\" -s k"));
        assert!(completions.lines().find(is_completion_of_k).unwrap().contains(range), "{command}");
    }
    assert!(run("quiz -k 64", "").stderr.contains("2 to 4"));
}

#[test]
fn code_prints_the_program_with_its_slip_or_its_gaps() {
    let program = |options: &str| run(&format!("code --in python {options}"), "").stdout;
    let marks = |options| program(options).matches("] = t\n").count();
    assert_eq!(marks(""), 4);
    assert_eq!(marks("--starter"), 1);
    assert_eq!(program("--slip global-t").matches("] = tile\n").count(), 4);
}

#[test]
fn check_gives_each_board_a_verdict_and_exits_by_the_worst() {
    let both = format!("Case 1:\n{BOARD}\nCase 2:\n{}", BOARD.replacen('5', "4", 1));
    let Outcome { code, stdout, .. } = run("check", &both);
    assert!(code == 1 && stdout.starts_with("Correct") && stdout.contains("\nWrong"), "{stdout}");
    assert_eq!(run("check -k 3", BOARD).code, 1);
    assert!(run("check --lang zh-CN", BOARD).stdout.starts_with("正确"));
}

#[test]
fn check_writes_json_also_for_what_it_cannot_read() {
    let report = |input| {
        serde_json::from_str::<serde_json::Value>(&run("check --json", input).stdout).unwrap()
    };
    assert_eq!(report(BOARD)["defect"], serde_json::json!([0, 1]));
    assert_eq!(report("3 0 3 3\n3 3 1 3\n3 1 1 3\n3 3 3 3")["cause"], "numbers-repeat");
    assert_eq!(report("hello")["verdict"], "unreadable");
    assert_eq!(run("check --json", "hello").code, 2);
}
