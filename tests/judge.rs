//! `tromino judge`, on programs that the tests write.
//!
//! Most are shell scripts around `tromino print`, so that they need no compiler.

#![cfg(target_os = "linux")]

mod support;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use serde_json::{Value, json};
use support::{Outcome, TROMINO, Terminal, eventually, run};
use tempfile::TempDir;

/// A folder of programs, with one inside it for the judge's scratch folders.
struct Class(TempDir);

impl Class {
    fn new() -> Self {
        let class = Self(tempfile::tempdir().unwrap());
        fs::create_dir(class.path("scratch")).unwrap();
        class
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// Adds a script, in which `board K ROW COL` prints the right board.
    fn script(&self, name: &str, body: &str) {
        let preamble = "#!/bin/sh\nboard() { \"$TROMINO\" print -k \"$1\" --defect \"$2,$3\"; }\n";
        self.write("script", &format!("{preamble}{body}\n"));
        // A file cannot be run while any process has it open for writing, and the children of other
        // tests inherit ours for a moment. So another process makes the copy that is run.
        assert!(
            Command::new("cp")
                .arg(self.path("script"))
                .arg(self.path(name))
                .status()
                .unwrap()
                .success()
        );
        fs::set_permissions(self.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(TROMINO);
        command.arg("judge").args(arguments).current_dir(self.path(""));
        command
            .env("TROMINO", TROMINO)
            .env("CLASS", self.path(""))
            .env("TMPDIR", self.path("scratch"));
        command
    }

    fn judge(&self, arguments: &[&str]) -> Outcome {
        let outcome = Outcome::of(self.command(arguments).output().unwrap());
        self.assert_no_scratch_is_left();
        outcome
    }

    /// The entries of the JSON report.
    fn entries(&self, arguments: &[&str]) -> Vec<Value> {
        let outcome = self.judge(&[&["--report", "report.json"], arguments].concat());
        assert!(outcome.code < 2, "{outcome:?}");
        serde_json::from_slice(&fs::read(self.path("report.json")).unwrap()).unwrap()
    }

    fn assert_no_scratch_is_left(&self) {
        assert_eq!(fs::read_dir(self.path("scratch")).unwrap().count(), 0);
    }

    /// The processes whose ids the scripts have written down.
    fn noted_processes(&self) -> Vec<Pid> {
        let ids = fs::read_to_string(self.path("ids")).unwrap_or_default();
        ids.lines().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
    }
}

const RIGHT: &str = "read k r c; board $k $r $c";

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
    let arguments = [&names[..], &["--max-k", "2", "--timeout", "30"]].concat();
    let entries = class.entries(&arguments);
    for (entry, name) in entries.iter().zip(&names) {
        assert_eq!([&entry["program"], &entry["verdict"]], [name; 2]);
    }
    assert_eq!([&entries[1]["k"], &entries[1]["defect"]], [&json!(2), &json!([3, 1])]);
    assert_eq!(class.judge(&arguments).code, 1);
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
        assert!(!class.judge(arguments).stdout.contains(['\x1b', '\x07']));
    }
    let csv = fs::read_to_string(class.path("marks.csv")).unwrap();
    assert!(
        csv.contains("\n'=1+1,crashed,") && csv.contains("\n\"a?[2J,\"\"b\",crashed,"),
        "{csv}"
    );
}

/// It leaves a locked folder, a child, and a child in a session of its own.
const LITTERER: &str = "mkdir -p a/b; chmod 0 a
    sleep 600 & echo $! >>$CLASS/ids
    setsid sleep 600 & echo $! >>$CLASS/ids
    echo $$ >>$CLASS/ids; exec sleep 600";

#[test]
fn nothing_outlives_a_timeout_or_an_interruption() {
    let class = Class::new();
    class.script("litterer", LITTERER);
    assert_eq!(class.entries(&["litterer", "--timeout", "0.2"])[0]["verdict"], "timeout");

    let noted = class.noted_processes().len();
    let mut judge =
        class.command(&["litterer", "--timeout", "600"]).stdout(Stdio::null()).spawn().unwrap();
    eventually(|| class.noted_processes().len() == noted + 3, String::new);
    kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
    assert_eq!(judge.wait().unwrap().code(), Some(130));
    class.assert_no_scratch_is_left();
    assert!(class.noted_processes().into_iter().all(|id| test_kill_process(id).is_err()));
}

#[test]
#[ignore = "needs cc, a JDK and python3"]
fn it_builds_each_language_and_names_each_slip() {
    let class = Class::new();
    let slips = ["global-t", "row-for-column", "greater-than", "off-by-one", "old-hole"];
    let mut cases = vec![
        ("c", "right.cpp", String::new(), json!(["correct", null])),
        ("python", "right.py", String::new(), json!(["correct", null])),
        ("java", "Zhang San.java", "--slip global-t".to_owned(), json!(["wrong", "global-t"])),
        ("c", "value.c", "--slip counter-by-value".to_owned(), json!(["wrong", "numbers-repeat"])),
        ("python", "deep.py", "--slip no-base-case".to_owned(), json!(["crashed", null])),
    ];
    let slip_names = slips.map(|slip| format!("{slip}.c"));
    cases.extend(slips.iter().zip(&slip_names).map(|(slip, name)| {
        ("c", name.as_str(), format!("--slip {slip}"), json!(["wrong", slip]))
    }));
    let mut arguments = vec!["--timeout", "30"];
    for (language, name, options, _) in &cases {
        class.write(name, &run(&format!("code --in {language} {options}"), "").stdout);
        arguments.push(name);
    }
    class.write("broken.c", "int main( {");
    arguments.push("broken.c");
    let entries = class.entries(&arguments);
    for (entry, (_, name, _, expected)) in entries.iter().zip(&cases) {
        assert_eq!(&json!([entry["verdict"], entry["cause"]]), expected, "{name}");
    }
    assert_eq!(entries[cases.len()]["verdict"], "no-build");
}

#[test]
#[ignore = "needs cc"]
fn the_view_replays_a_mistake_that_only_a_larger_board_names() {
    let class = Class::new();
    class.write("a.c", &run("code --slip off-by-one", "").stdout);
    let script = format!("$TROMINO judge {} --timeout 30 --view", class.path("a.c").display());
    let terminal = Terminal::script(&script);
    terminal.wait_for("The mistake off-by-one");
    terminal.press("i", "cells come out wrong");
}

#[test]
fn a_crash_is_summed_up_by_its_error() {
    let class = Class::new();
    class.script("a", "seq 20 >&2; echo 'RecursionError: too deep' >&2; exit 1");
    let summary = &class.entries(&["a", "--timeout", "30"])[0]["summary"];
    assert!(summary.as_str().unwrap().ends_with("RecursionError: too deep"), "{summary}");
}

#[test]
#[ignore = "needs cc and bubblewrap"]
fn the_documented_sandbox_runs_a_program_and_keeps_it_from_our_files() {
    let page = include_str!("../docs/checking.md").replace("\\\n", "");
    let wrapper = page.split('"').find(|quoted| quoted.starts_with("bwrap")).unwrap();
    let class = Class::new();
    class.write("right.c", &run("code", "").stdout);
    class.script("vandal", "echo hello >$CLASS/graffiti");
    let entries =
        class.entries(&["right.c", "vandal", "--max-k", "2", "--timeout", "30", "--wrap", wrapper]);
    assert_eq!([&entries[0]["verdict"], &entries[1]["verdict"]], ["correct", "crashed"]);
    assert!(!class.path("graffiti").exists());
}
