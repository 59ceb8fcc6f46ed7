//! Runs every command that writes a file through the same test cases.
#![cfg(all(unix, feature = "serve"))]

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::support::{Terminal, command};

/// A command that writes `out/{file}`.
#[derive(Clone, Copy)]
struct Writer {
    file: &'static str,
    /// The command's arguments, in which `OUT` is the output path and `IN` a file that it reads.
    line: &'static str,
}

const EXPORT: &str = "export --lesson IN -o OUT";
const RECORD: &str = "lesson IN --record OUT";

#[rustfmt::skip]
const WRITERS: [Writer; 12] = [
    Writer { file: "a.svg", line: EXPORT },
    Writer { file: "a.png", line: EXPORT },
    Writer { file: "a.tex", line: EXPORT },
    Writer { file: "a.gif", line: "export --lesson IN --width 300 -o OUT" },
    Writer { file: "a.cast", line: EXPORT },
    Writer { file: "a.html", line: EXPORT },
    Writer { file: "a.gif", line: RECORD },
    Writer { file: "a.cast", line: RECORD },
    Writer { file: "a.keys", line: RECORD },
    Writer { file: "a.csv", line: "serve IN --listen 0 --host-key key --results OUT" },
    Writer { file: "a.json", line: "judge --unconfined --input {k} --report OUT -- cat IN" },
    Writer { file: "cat in.md.txt", line: "judge --unconfined --input {k} --feedback out -- cat IN" },
];

const LESSON: &str = "# A\n\n```tromino\n-k 1\n```\n";

/// How a command ended.
#[derive(Debug)]
struct Outcome {
    has_failed: bool,
    said: String,
}

/// A folder in which one writer runs.
struct Case {
    writer: Writer,
    folder: TempDir,
}

impl Case {
    fn new(writer: Writer) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("out")).unwrap();
        fs::write(folder.path().join("in.md"), LESSON).unwrap();
        Self { writer, folder }
    }

    fn output(&self) -> PathBuf {
        self.folder.path().join("out").join(self.writer.file)
    }

    /// Starts the command with `options`, after the shell has run `setup`.
    fn start(&self, setup: &str, options: &str) -> Terminal {
        let line = self.writer.line.replace("IN", "in.md");
        let line = line.replace("OUT", &format!("out/{}", self.writer.file));
        let (name, rest) = line.split_once(' ').unwrap();
        let script = format!("{setup}\nexec \"$TROMINO\" {name} {options} {rest}");
        let mut shell = command("sh", &["-c", &script]);
        shell.cwd(self.folder.path());
        Terminal::run(shell)
    }

    /// Runs the command to its end, and presses `q` if it opens a screen.
    fn run(&self, setup: &str, options: &str) -> Outcome {
        let mut terminal = self.start(setup, options);
        let has_screen_or_has_ended =
            || terminal.text().contains("page 1") || terminal.received.lock().unwrap().is_closed;
        crate::support::eventually(has_screen_or_has_ended, || terminal.text());
        terminal.send("q");
        let has_failed = terminal.finish().exit_code() == 2;
        Outcome { has_failed, said: String::from_utf8_lossy(&terminal.sent()).into_owned() }
    }

    /// Asserts that a run fails with `cause`, leaves the output unchanged and adds no other file.
    #[track_caller]
    fn assert_keeps(&self, setup: &str, options: &str, cause: &str) {
        let before = fs::read(self.output()).unwrap();
        let outcome = self.run(setup, options);
        let name = format!("{} to {}", self.writer.line, self.writer.file);
        assert!(outcome.has_failed && outcome.said.contains(cause), "{name}: {outcome:?}");
        assert_eq!(fs::read(self.output()).unwrap(), before, "{name}");
        assert_eq!(fs::read_dir(self.folder.path().join("out")).unwrap().count(), 1, "{name}");
    }

    #[track_caller]
    fn assert_writes(&self, options: &str) {
        let outcome = self.run("", options);
        assert!(!outcome.has_failed, "{}: {outcome:?}", self.writer.line);
        assert!(fs::read(self.output()).unwrap().len() > "mine".len());
        assert_eq!(fs::read_dir(self.folder.path().join("out")).unwrap().count(), 1);
    }
}

#[test]
fn an_input_is_never_replaced() {
    for case in WRITERS.map(Case::new) {
        fs::hard_link(case.folder.path().join("in.md"), case.output()).unwrap();
        case.assert_keeps("", "--force", "never replaced");
    }
}

#[test]
fn a_strangers_file_is_replaced_only_by_force_and_an_empty_one_always() {
    for case in WRITERS.map(Case::new) {
        fs::write(case.output(), "mine").unwrap();
        case.assert_keeps("", "", "--force");
        case.assert_writes("--force");
        fs::write(case.output(), "").unwrap();
        case.assert_writes("");
    }
}

#[test]
fn our_own_file_is_replaced_only_if_it_is_an_export_and_unchanged() {
    for case in WRITERS.map(Case::new) {
        case.assert_writes("");
        if case.writer.line.starts_with("export") {
            case.assert_writes("--theme dark");
        } else {
            case.assert_keeps("", "", "--force");
        }
        let mut bytes = fs::read(case.output()).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        fs::write(case.output(), bytes).unwrap();
        case.assert_keeps("", "", "--force");
    }
}

#[test]
fn export_does_not_replace_what_was_recorded_live() {
    for file in ["a.gif", "a.cast"] {
        let mut case = Case::new(Writer { file, line: RECORD });
        case.assert_writes("");
        case.writer.line = EXPORT;
        case.assert_keeps("", "", "--force");
    }
}

#[test]
fn on_a_full_disk_the_old_file_stays() {
    for case in WRITERS.map(Case::new) {
        case.assert_writes("");
        // With this limit, and its signal ignored, every write to a file fails.
        case.assert_keeps("trap '' XFSZ; ulimit -f 0", "--force", "too large");
    }
}

#[test]
fn a_recording_that_fills_the_disk_says_so_and_is_kept_as_far_as_it_is_whole() {
    let case = Case::new(Writer { file: "a.cast", line: RECORD });
    fs::write(case.output(), "mine").unwrap();
    let mut terminal = case.start("trap '' XFSZ; ulimit -f 32", "--force");
    terminal.wait_for("page 1");
    while !terminal.text().contains("recording has stopped") {
        terminal.send_and_await_frame("C");
    }
    terminal.send("q");
    assert!(
        terminal.finish().exit_code() == 2
            && String::from_utf8_lossy(&terminal.sent()).contains("a-2.cast")
    );
    assert_eq!(fs::read(case.output()).unwrap(), b"mine");
    let kept = fs::read_to_string(case.output().with_file_name("a-2.cast")).unwrap();
    assert!(kept.lines().all(|line| line.parse::<serde_json::Value>().is_ok()));
    assert!(kept.lines().count() > 2);
}

#[test]
fn an_empty_file_that_is_filled_during_a_recording_stays_and_so_does_the_recording() {
    for ending in ["gif", "cast", "keys"] {
        let writer =
            WRITERS.iter().find(|writer| writer.line == RECORD && writer.file.ends_with(ending));
        let case = Case::new(*writer.unwrap());
        fs::write(case.output(), "").unwrap();
        let mut terminal = case.start("", "");
        terminal.wait_for("page 1");
        fs::write(case.output(), "mine").unwrap();
        terminal.press("+", "k = 2");
        terminal.send("q");
        assert_eq!(terminal.finish().exit_code(), 2);
        assert_eq!(fs::read(case.output()).unwrap(), b"mine");
        let kept = format!("a-2.{ending}");
        assert!(String::from_utf8_lossy(&terminal.sent()).contains(&kept));
        let kept = fs::read(case.output().with_file_name(kept)).unwrap();
        let last_byte = if ending == "gif" { b';' } else { b'\n' };
        assert_eq!(kept.last(), Some(&last_byte), "the {ending} is complete");
    }
}

#[test]
fn a_deleted_folder_is_an_error_and_a_screen_says_so_at_once() {
    for case in WRITERS.map(Case::new) {
        let out = case.folder.path().join("out");
        // The folder for feedback is made if it is missing.
        if !case.writer.line.contains("--feedback") {
            let outcome = case.run("rmdir out", "");
            assert!(outcome.has_failed && outcome.said.contains("No such file"), "{outcome:?}");
            fs::create_dir(&out).unwrap();
        }
        if case.writer.line == RECORD {
            let mut terminal = case.start("", "");
            terminal.wait_for("page 1");
            fs::remove_dir_all(&out).unwrap();
            terminal.wait_for("recording has stopped");
            terminal.press("+", "k = 2");
            terminal.wait_for("has been deleted");
            terminal.send("q");
            assert_eq!(terminal.finish().exit_code(), 2);
        }
    }
}
