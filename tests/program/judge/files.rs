//! `judge` never overwrites a file by accident, and never loses a row of its report.

use std::fs;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use super::RIGHT;
use super::class::Class;
use crate::support::{Outcome, eventually, run};

const OPTIONS: [&str; 4] = ["--max-k", "1", "--timeout", "30"];

#[test]
fn a_report_or_feedback_replaces_a_file_only_by_force() {
    let class = Class::new();
    class.script("ann", &format!("touch $CLASS/has-run; {RIGHT}"));
    for (options, file) in
        [(["--report", "marks.csv"], "marks.csv"), (["--feedback", "back"], "back/ann.txt")]
    {
        class.write(file, "mine");
        let _ = fs::remove_file(class.path("has-run"));
        let arguments = [&["ann"], &options[..], &OPTIONS].concat();
        let Outcome { code, stderr, .. } = class.judge(&arguments);
        assert!(code == 2 && stderr.contains(file) && stderr.contains("--force"), "{stderr}");
        assert_eq!(fs::read_to_string(class.path(file)).unwrap(), "mine");
        assert!(!class.path("has-run").exists());

        assert_eq!(class.judge(&[&arguments[..], &["--force"]].concat()).code, 0);
        assert!(fs::read_to_string(class.path(file)).unwrap().contains("correct"));
    }
}

#[test]
fn not_even_force_replaces_what_was_handed_in() {
    let class = Class::new();
    let source = run("code", "").stdout;
    for name in ["hw/ann/a.c", "hw/bob/a.c", "hw/bob/data.json", "hw/ann.txt", "list.csv"] {
        class.write(name, &source);
    }
    std::os::unix::fs::symlink("hw/ann/a.c", class.path("link.csv")).unwrap();
    let cases: [&[&str]; 4] = [
        &["hw", "--feedback", "hw"],
        &["hw", "--report", "hw/bob/data.json"],
        &["hw/ann/a.c", "--report", "link.csv"],
        &["list.csv", "--report", "./list.csv"],
    ];
    for arguments in cases {
        let Outcome { code, stderr, .. } = class.judge(&[arguments, &["--force"]].concat());
        assert!(code == 2 && stderr.contains("never replaced"), "{arguments:?}: {stderr}");
    }
    // Files that `judge` wrote among the submissions are not mistaken for a pupil's work.
    for report in ["hw/marks.csv", "hw/marks.json"].repeat(2) {
        let arguments = ["hw", "--force", "--report", report, "--feedback", "hw/bob"];
        assert_eq!(class.judge(&[&arguments[..], &OPTIONS].concat()).code, 0);
    }
}

#[test]
fn a_missing_tool_costs_only_the_pupils_who_need_it() {
    let class = Class::new();
    class.write("hw/ann.c", run("code", "").stdout);
    class.write("hw/bob.java", run("code --in java", "").stdout);
    class.script("javac", "exit 1");
    let path = format!("{}:{}", class.path("").display(), std::env::var("PATH").unwrap());
    let mut command = class.command(&["hw", "--report", "report.json"]);
    let outcome = Outcome::of(command.args(OPTIONS).env("PATH", path).output().unwrap());
    assert!(outcome.code == 2 && outcome.stderr.contains("needs javac"), "{outcome:?}");
    let entries = class.report();
    assert_eq!([&entries[0]["verdict"], &entries[1]["verdict"]], ["correct", "not-judged"]);
}

#[test]
fn ctrl_c_keeps_the_rows_that_are_finished() {
    let class = Class::new();
    class.script("ann", RIGHT);
    // There is a thread for each core, and each judges one pupil at a time. With a slow script for
    // each core, the last of them can start only after Ann has been judged.
    let cores = std::thread::available_parallelism().unwrap().get();
    let slow: Vec<_> = (0..cores).map(|index| format!("slow{index}")).collect();
    for name in &slow {
        class.script(name, "echo $$ >>$CLASS/ids; exec sleep 600");
    }
    let mut command = class.command(&["ann", "--report", "report.json", "--feedback", "back"]);
    command.args(&slow).args(["--max-k", "1", "--timeout", "600"]);
    let judge = command.stdout(Stdio::piped()).spawn().unwrap();
    eventually(|| class.noted_processes().len() == cores, String::new);
    kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
    let outcome = Outcome::of(judge.wait_with_output().unwrap());
    assert!(outcome.code == 130 && outcome.stdout.contains("Correct: 1 of"), "{outcome:?}");
    let entries = class.report();
    assert_eq!(entries.len(), 1 + cores);
    assert_eq!([&entries[0]["verdict"], &entries[1]["verdict"]], ["correct", "not-judged"]);
    assert_eq!(fs::read_dir(class.path("back")).unwrap().count(), 1);
}

#[test]
fn a_pupil_who_needs_a_loose_file_is_not_failed_and_names_keep_their_marks() {
    let class = Class::new();
    let names = ["Jose\u{301}", "สมศักดิ์"];
    for name in names {
        class.write(&format!("hw/{name}.c"), run("code", "").stdout);
    }
    class.write("hw/bob.c", format!("#include \"{}.c\"", names[0]));
    let stdout = class.judge(&[&["hw", "--feedback", "back"], &OPTIONS[..]].concat()).stdout;
    assert!(stdout.contains("not-judged") && stdout.contains("may be another pupil's"), "{stdout}");
    for name in names {
        assert!(
            stdout.contains(name) && class.path(&format!("back/{name}.c.txt")).exists(),
            "{stdout}"
        );
    }
}
