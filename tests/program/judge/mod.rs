//! `tromino judge`, on programs that the tests write.
//!
//! Most of the programs are shell scripts that call `tromino print`, so they need no compiler.

#![cfg(target_os = "linux")]

#[cfg(feature = "trace")]
mod blaming;
mod building;
mod class;
mod conventions;
#[cfg(feature = "trace")]
mod evidence;
mod files;
mod machine;
#[cfg(feature = "trace")]
mod programs;
mod safety;
#[cfg(feature = "trace")]
mod tracing;

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use crate::support::{Outcome, TROMINO, Terminal, eventually};
use class::{Class, code};
use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use serde_json::json;

const RIGHT: &str = "read k r c; board $k $r $c";
/// Names the input format. Without this option, a program that has no source and prints no correct
/// board is `not-judged`.
const INPUT: &str = "--input={k} {row} {col}";

#[test]
fn it_works_out_how_a_program_takes_its_input() {
    let conventions = [
        ("printf 'k, row, col? '; read k r c; board $k $r $c", "{k} {row} {col} from 0"),
        ("read k c r; board $k $((r-1)) $((c-1))", "{k} {col} {row} from 1"),
        ("read n r c; $TROMINO print --side $n --defect $r,$c", "{side} {row} {col} from 0"),
        ("read k; read x y; board $k $(((1<<k)-y)) $((x-1))", r"{k}\n{x} {y} from 1"),
        ("read k rest; IFS=, read r c; board $k ${r%% *} ${c:-0}", r"{k}\n{row},{col} from 0"),
        ("$TROMINO print --base 1 --format corners", "{k} {row} {col} from 1"),
        ("board $1 $2 $3", "-- {k} {row} {col} from 0"),
        ("read k rest; board $k 0 1", "{k}"),
        ("read k r c; board $k $r $c; read k r c || yes again", r"{k} {row} {col}\n0 0 0 from 0"),
    ];
    let class = Class::new();
    for (body, input) in conventions {
        class.script("program", body);
        let entry = &class.entries(&["program", "--max-k", "2", "--timeout", "30"])[0];
        assert_eq!([&entry["verdict"], &entry["input"]], ["correct", input], "{body}");
    }
}

#[test]
fn each_program_of_a_class_gets_its_own_verdict() {
    let programs = [
        ("correct", &format!("{RIGHT}; exit 33") as &str),
        ("wrong", "read k r c; [ $k$r$c = 231 ] && c=2; board $k $r $c"),
        ("crashed", "kill -SEGV $$"),
        ("timeout", "yes"),
        ("unreadable", "echo I could not do it"),
        ("ignores-input", "board 2 0 1"),
    ];
    let class = Class::new();
    for (name, body) in programs {
        class.script(name, body);
    }
    class.write("no-build", "my notes");
    let names = [&programs.map(|(name, _)| name)[..], &["no-build"]].concat();
    let arguments = [&names[..], &["--max-k", "2", "--timeout", "30", INPUT]].concat();
    let entries = class.entries(&arguments);
    for (entry, name) in entries.iter().zip(&names) {
        assert_eq!([&entry["program"], &entry["verdict"]], [name; 2]);
    }
    assert_eq!([&entries[1]["k"], &entries[1]["defect"]], [&json!(2), &json!([3, 1])]);
    assert_eq!(class.judge(&arguments).code, 1);

    // Without `--input`, a failure may be due to an input format that the program did not expect.
    let entries = class.all_entries(&arguments[..arguments.len() - 1]);
    let verdicts: Vec<_> = entries.iter().map(|entry| &entry["verdict"]).collect();
    let unknown = "not-judged";
    assert_eq!(
        verdicts,
        ["correct", "wrong", unknown, unknown, unknown, "ignores-input", "no-build"]
    );
    let summary = entries[2]["summary"].as_str().unwrap();
    assert!(summary.contains("SIGSEGV") && summary.contains("--input"), "{summary}");
}

#[test]
fn one_program_gets_its_smallest_failure_a_command_and_a_map() {
    let class = Class::new();
    class.script("swapped", "read k c r; board $k $r $c");
    let Outcome { code, stdout, .. } =
        class.judge(&["swapped", "--input", "{k} {row} {col}", "--timeout", "30"]);
    assert_eq!(code, 1);
    for expected in [
        "k = 1, defect (0, 1)",
        "echo '1 0 1' | ./swapped",
        "row and column swapped",
        "  . X\n  X .\n",
    ] {
        assert!(stdout.contains(expected), "{expected} is not in:\n{stdout}");
    }
}

#[test]
fn sentences_count_cells_as_the_program_does_and_the_field_defect_as_the_option_says() {
    let class = Class::new();
    class.script("a", "read k r c; [ $k$r$c = 344 ] && c=1; board $k $((r-1)) $((c-1))");
    let options = ["a", "--max-k", "3", "--timeout", "30"];
    let report = class.judge(&options).stdout;
    assert!(report.contains("echo '3 4 4'") && report.contains("k = 3, defect (4, 4)"), "{report}");
    assert!(!report.contains("from 0"), "{report}");
    assert_eq!(class.entries(&options)[0]["defect"], json!([3, 3]));
}

#[test]
fn a_command_may_have_the_placeholders() {
    let command = [TROMINO, "print", "--side", "{side}", "--defect", "{row},{col}", "--base", "1"];
    let outcome = Class::new()
        .judge(&[&["--base", "1", "--max-k", "2", "--timeout", "30", "--"], &command[..]].concat());
    assert!(outcome.code == 0 && outcome.stdout.contains("All 20 boards"), "{outcome:?}");
}

#[test]
fn our_own_errors_exit_2_with_their_cause() {
    let class = Class::new();
    class.write("a.c", "");
    class.script("right", RIGHT);
    let cases: [(&[&str], &str); 6] = [
        (&["missing.c"], "missing.c"),
        (&["right", "--report", "marks.xls"], ".csv or .json"),
        (&["right", "--input", "{n}"], "{n}"),
        (&["right", "--timeout", "0"], "above 0"),
        (&["right", "--wrap", "false"], "--wrap"),
        (&["--", "no-such-command"], "no-such-command"),
    ];
    for (arguments, cause) in cases {
        let outcome = class.judge(arguments);
        assert!(outcome.code == 2 && outcome.stderr.contains(cause), "{outcome:?}");
    }
    let no_compiler = Outcome::of(class.command(&["a.c"]).env("PATH", "").output().unwrap());
    assert!(no_compiler.code == 2 && no_compiler.stderr.contains("needs cc"), "{no_compiler:?}");
}

#[test]
fn names_and_output_stay_text() {
    let class = Class::new();
    let names = ["=1+1", "a\x1b[2J,\"b"];
    for name in names {
        class.script(name, r"printf '\033]0;title\007' >&2; exit 1");
    }
    for arguments in [&names[1..], &[names[0], names[1], "--report", "marks.csv"]] {
        assert!(!class.judge(&[arguments, &[INPUT]].concat()).stdout.contains(['\x1b', '\x07']));
    }
    let csv = fs::read_to_string(class.path("marks.csv")).unwrap();
    assert!(
        csv.contains("\n'=1+1,crashed,") && csv.contains("\n\"a?[2J,\"\"b\",crashed,"),
        "{csv}"
    );
}

/// A script that leaves behind a locked folder, a child, and a child in a session of its own.
const LITTERER: &str = "mkdir -p a/b; chmod 0 a
    sleep 600 & echo $! >>$CLASS/ids
    setsid sleep 600 & echo $! >>$CLASS/ids
    echo $$ >>$CLASS/ids; exec sleep 600";

#[test]
fn nothing_outlives_a_timeout_or_an_interruption() {
    let class = Class::new();
    class.script("litterer", LITTERER);
    assert_eq!(class.entries(&["litterer", "--timeout", "0.2", INPUT])[0]["verdict"], "timeout");

    let noted = class.noted_processes().len();
    let mut judge =
        class.command(&["litterer", "--timeout", "600"]).stdout(Stdio::null()).spawn().unwrap();
    eventually(|| class.noted_processes().len() == noted + 3, String::new);
    kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
    assert_eq!(judge.wait().unwrap().code(), Some(130));
    class.assert_no_scratch_is_left();
    assert!(class.noted_processes().into_iter().all(|id| test_kill_process(id).is_err()));
}

/// Asserts the verdict and the cause for the program that `tromino code` prints with `options`.
#[track_caller]
fn assert_judged(name: &str, options: &str, max_k: &str, verdict: &str, cause: Option<&str>) {
    let class = Class::new();
    class.write(name, code(options));
    let entry = &class.entries(&[name, "--max-k", max_k, "--timeout", "30"])[0];
    assert_eq!(json!([entry["verdict"], entry["cause"]]), json!([verdict, cause]), "{options}");
}

#[test]
fn it_builds_c_and_names_its_slip() {
    for slip in ["global-t", "row-for-column", "old-hole"] {
        assert_judged("slip.c", &format!("--slip {slip}"), "3", "wrong", Some(slip));
    }
    assert_judged("value.c", "--slip counter-by-value", "3", "wrong", Some("numbers-repeat"));
    let class = Class::new();
    class.write("broken.c", "int main( {");
    assert_eq!(class.entries(&["broken.c"])[0]["verdict"], "no-build");
}

#[test]
fn the_linkers_errors_name_no_scratch_folder() {
    let class = Class::new();
    class.write("a.c", "int cover(); int main() { int new = cover(); }");
    let report = class.judge(&["a.c", "--timeout", "30"]).stdout;
    assert!(report.contains("cover") && report.contains("no-build"), "{report}");
    class.write("a.c", "char a[1L << 32], b[9]; int main() { int new = a[0] + b[0]; }");
    let report = report + &class.judge(&["a.c", "--timeout", "30"]).stdout;
    assert!(!report.contains("scratch"), "{report}");
}

#[test]
#[ignore = "needs c++, a JDK and python3"]
fn it_builds_the_other_languages() {
    assert_judged("right.cpp", "", "4", "correct", None);
    assert_judged("right.py", "--in python", "4", "correct", None);
    assert_judged("Zhang San.java", "--in java --slip global-t", "4", "wrong", Some("global-t"));
    assert_judged("deep.py", "--in python --slip no-base-case", "4", "crashed", None);
}

#[test]
fn the_view_replays_a_mistake_that_only_a_larger_board_names() {
    let class = Class::new();
    class.write("a.c", code("--slip off-by-one"));
    // An executable has no source to trace.
    let folder = class.path("");
    let script = format!(
        "cd {} && cc a.c && $TROMINO judge a.out --timeout 30 '{INPUT}' --view",
        folder.display()
    );
    let terminal = Terminal::script(&script);
    terminal.wait_for("the mistake off-by-one");
    terminal.press("i", "cells come out wrong");
}

#[test]
fn the_view_counts_rows_and_columns_as_the_program_does() {
    let class = Class::new();
    // The program counts from 1, and misplaces the defect of one board.
    let body = "read k r c; [ $k$r$c = 242 ] && c=3; board $k $((r-1)) $((c-1))";
    class.script("a", &format!("TROMINO={TROMINO}; {body}"));
    let terminal = class.open("judge a --unconfined --max-k 2 --view");
    // Only the header of the screen has these spaces, and the printed report does not.
    terminal.wait_for("4   defect (4, 2)");
}

#[test]
fn a_crash_is_summed_up_by_its_error() {
    let class = Class::new();
    class.script("a", "seq 20 >&2; echo 'RecursionError: too deep' >&2; exit 1");
    let summary = &class.entries(&["a", "--timeout", "30", INPUT])[0]["summary"];
    assert!(summary.as_str().unwrap().ends_with("RecursionError: too deep"), "{summary}");
}

#[test]
fn a_module_that_is_not_installed_does_not_count_against_the_pupil() {
    let class = Class::new();
    class.script("a", r#"echo "ModuleNotFoundError: No module named 'numpy'" >&2; exit 1"#);
    let outcome = class.judge(&["a", "--timeout", "30"]);
    assert!(outcome.code == 2 && outcome.stdout.contains("It uses numpy"), "{outcome:?}");
}

#[test]
#[ignore = "needs cc and bubblewrap"]
fn the_documented_sandbox_runs_a_program_and_keeps_it_from_our_files() {
    let page = include_str!("../../../docs/judging.md").replace("\\\n", "");
    let wrapper = page.split('"').find(|quoted| quoted.starts_with("bwrap")).unwrap();
    let class = Class::new();
    class.write("right.c", code(""));
    class.script("vandal", "echo hello >$CLASS/graffiti");
    let entries = class.entries(&[
        "right.c",
        "vandal",
        "--max-k",
        "2",
        "--timeout",
        "30",
        INPUT,
        "--wrap",
        wrapper,
    ]);
    assert_eq!([&entries[0]["verdict"], &entries[1]["verdict"]], ["correct", "crashed"]);
    assert!(!class.path("graffiti").exists());
}

/// The timeout for a correct program that must also time out once or twice. The tests have to wait
/// that long, so the usual 30 s is too much. It is still hundreds of times what a board takes.
const REACHABLE_TIMEOUT: &str = "4";

#[test]
fn a_board_counts_though_the_program_never_ends() {
    let class = Class::new();
    let judge = |body: &str, timeout| {
        class.script("a", body);
        let options = ["a", "--max-k", "2", "--timeout", timeout, "--input", "{k} {row} {col}"];
        class.entries(&options).remove(0)
    };
    let waits = judge(&format!("{RIGHT}; exec sleep 600"), REACHABLE_TIMEOUT);
    assert_eq!(waits["verdict"], "correct");
    assert!(waits["notes"][0].as_str().unwrap().contains("does not end"), "{waits}");
    let repeats = judge("read k r c; b=$(board $k $r $c); exec yes \"$b\"", "30");
    assert_eq!(repeats["verdict"], "correct");
    let hangs = judge("yes 0 0 0 0 | head -4; exec sleep 600", "0.2");
    assert_eq!(hangs["verdict"], "timeout");
}

#[test]
fn one_stall_is_no_timeout() {
    let class = Class::new();
    class.script(
        "a",
        "read k r c; [ $k$r$c = 233 ] && mkdir $CLASS/once && exec sleep 600; board $k $r $c",
    );
    let entry = &class.entries(&["a", "--max-k", "2", "--timeout", REACHABLE_TIMEOUT])[0];
    assert!(entry["verdict"] == "correct" && class.path("once").exists(), "{entry}");
}

#[test]
fn a_row_says_what_there_is_to_mark() {
    let class = Class::new();
    class.script("wrong", "read k r c; [ $k$r$c = 231 ] && c=2; board $k $r $c");
    class.script("fixed", "board 2 0 1");
    class.script("silent", "echo I could not do it");
    class.script("taller", &format!("{RIGHT} | sed '$p'"));
    class.script("halved", "read k r c; [ $k = 4 ] && k=3 r=0 c=0; board $k $r $c");
    let entries =
        class.entries(&["wrong", "fixed", "silent", "taller", "halved", "--timeout", "30", INPUT]);
    assert_eq!([&entries[0]["passed"], &entries[0]["tried"]], [19, 20]);
    let says = [
        "(3, 1)",
        "that board is right",
        "there is no board here",
        "3 rows of 2 values",
        "8 rows of 8 values, not 16",
    ];
    for (entry, words) in entries.iter().zip(says) {
        assert!(entry["summary"].as_str().unwrap().contains(words), "{entry}");
    }
    assert!(!class.judge(&["halved", "--timeout", "30"]).stdout.contains("call"));
}

#[test]
fn feedback_is_what_each_pupil_would_be_shown_alone() {
    let class = Class::new();
    class.script("ann", RIGHT);
    class.script("Ann", "board 2 0 1");
    let options = ["--max-k", "1", "--timeout", "30", "--lang", "zh-CN"];
    // No shell expands this wildcard, so `judge` must do it, as on Windows.
    class.judge(&[&["?nn", "--feedback", "back/week 1"], &options[..]].concat());
    for (name, file) in [("Ann", "Ann.txt"), ("ann", "ann (2).txt")] {
        let alone = class.judge(&[&[name], &options[..]].concat()).stdout;
        assert_eq!(fs::read_to_string(class.path("back/week 1").join(file)).unwrap(), alone);
        assert!(alone.contains("棋盘"), "{alone}");
    }
}

#[test]
fn a_pupils_feedback_has_no_option_that_only_the_teacher_can_give() {
    let class = Class::new();
    class.script("silent", "echo I could not do it");
    class.write("two/a.c", code(""));
    class.write("two/src/b.c", code("--slip off-by-one"));
    class.write("two/src/c.c", code("--slip global-t"));
    let outcome =
        class.judge(&["silent", "two", "--max-k", "1", "--timeout", "30", "--feedback", "back"]);
    assert!(
        outcome.stderr.contains("Give --input") && outcome.stderr.contains("Name the one"),
        "{outcome:?}"
    );
    for file in fs::read_dir(class.path("back")).unwrap() {
        let feedback = fs::read_to_string(file.unwrap().path()).unwrap();
        assert!(!feedback.contains("--") && !feedback.contains("Name the one"), "{feedback}");
    }
}

#[test]
fn a_pupils_number_is_the_last_column_and_survives_a_spreadsheet() {
    let class = Class::new();
    for number in ["007", "202301020304"] {
        class.write(&format!("hw/{number}_5_assignsubmission_file_a.c"), code(""));
    }
    class.judge(&["hw", "--max-k", "1", "--timeout", "30", "--report", "marks.csv"]);
    let csv = fs::read_to_string(class.path("marks.csv")).unwrap();
    let last: Vec<_> = csv.lines().filter_map(|row| row.rsplit(',').next()).collect();
    assert_eq!(last, ["pupil", "'007", "'202301020304"]);
}

#[test]
fn the_arguments_of_a_command_are_passed_on_untouched() {
    let class = Class::new();
    class.script("a", &format!("[ $# = 3 ] || exit 1; {RIGHT}"));
    let outcome =
        class.judge(&["--max-k", "1", "--timeout", "30", "--", "./a", "--point", "1", "2"]);
    assert_eq!(outcome.code, 0, "{outcome:?}");
}

#[test]
fn a_place_that_cannot_be_written_is_found_out_before_anything_runs() {
    let class = Class::new();
    class.script("a", "touch $CLASS/has-run");
    for option in [["--report", "/proc/marks.csv"], ["--feedback", "a/back"]] {
        let outcome = class.judge(&[&["a"], &option[..]].concat());
        assert!(outcome.code == 2 && outcome.stderr.contains(option[0]), "{outcome:?}");
    }
    assert!(!class.path("has-run").exists());
}

#[test]
fn a_stub_is_a_missing_tool() {
    let class = Class::new();
    class.write("a.py", "print(1)");
    class.script("python3", "echo 'Install me from the Store' >&2; exit 49");
    let outcome =
        Outcome::of(class.command(&["a.py"]).env("PATH", class.path("")).output().unwrap());
    assert!(outcome.code == 2 && outcome.stderr.contains("needs python3"), "{outcome:?}");
}

#[test]
fn ctrl_z_stops_the_program_too() {
    let class = Class::new();
    class.script("a", "echo $$ >>$CLASS/ids; exec sleep 600");
    // SIGTSTP stops a process group only if it has a parent outside the group, as under a shell.
    let mut command = class.command(&["a", "--timeout", "600"]);
    let mut judge = command.process_group(0).stdout(Stdio::null()).spawn().unwrap();
    eventually(|| class.noted_processes().len() == 1, String::new);
    let is_stopped = || {
        let status = format!("/proc/{}/status", class.noted_processes()[0].as_raw_nonzero());
        fs::read_to_string(status).unwrap().contains("(stopped)")
    };
    let is_judge_stopped = || {
        fs::read_to_string(format!("/proc/{}/status", judge.id())).unwrap().contains("(stopped)")
    };
    let signal = |signal| kill_process(Pid::from_child(&judge), signal).unwrap();
    signal(Signal::TSTP);
    eventually(|| is_stopped() && is_judge_stopped(), String::new);
    signal(Signal::CONT);
    eventually(|| !is_stopped(), String::new);
    signal(Signal::INT);
    assert_eq!(judge.wait().unwrap().code(), Some(130));
}
