//! What this computer lacks or forbids never counts against a pupil.

use std::fs;

use serde_json::Value;

use super::INPUT;
use super::class::{Class, code};

/// Judges `name` in the sandbox, with `variable` set to `path` in the class's folder.
fn judged_with(class: &Class, name: &str, variable: &str, path: &str) -> Value {
    let options =
        [name, "--max-k", "2", "--timeout", "30", INPUT, "--force", "--report", "report.json"];
    class.command(&options).env(variable, class.path(path)).output().unwrap();
    class.report().remove(0)
}

/// Returns a correct C program that does not compile as C++.
fn only_c() -> String {
    code("") + "int new;"
}

#[track_caller]
fn assert_not_judged(entry: &Value, words: &[&str]) {
    let summary = entry["summary"].as_str().unwrap();
    assert!(
        entry["verdict"] == "not-judged" && words.iter().all(|word| summary.contains(word)),
        "{entry}"
    );
}

#[test]
fn a_compiler_that_fails_only_in_the_sandbox_is_named_with_the_way_out() {
    let tools = Class::new();
    tools.write("settings", "");
    tools.script("wrapper", &format!(". {}; exec cc \"$@\"", tools.path("settings").display()));
    let class = Class::new();
    class.write("a.c", only_c());
    let entry = judged_with(&class, "a.c", "CC", tools.path("wrapper").to_str().unwrap());
    assert_not_judged(&entry, &["even a right program in C", "Permission denied", "PATH"]);
}

#[test]
fn a_chosen_compiler_that_is_missing_or_makes_nothing_is_not_replaced_by_another() {
    let class = Class::new();
    class.write("a.c", only_c());
    assert_not_judged(&judged_with(&class, "a.c", "CC", "nosuch"), &["needs", "nosuch"]);
    class.script("idle", "");
    assert_not_judged(&judged_with(&class, "a.c", "CC", "idle"), &["a.out: No such", "compiler"]);
}

#[test]
fn a_full_disk_is_no_failed_build() {
    let class = Class::new();
    class.write("a.c", only_c());
    class.script("full", "[ $1 = --version ] || ! echo 'error: No space left on device' >&2");
    assert_not_judged(&judged_with(&class, "a.c", "CC", "full"), &["No space left", "TMPDIR"]);
}

#[test]
fn a_tool_that_fails_once_is_no_failed_build_even_if_the_right_program_then_passes() {
    let class = Class::new();
    class.write("a.c", only_c());
    let killed = "echo 'cc: fatal error: Killed signal terminated program cc1' >&2; exit 1";
    class.script(
        "killed",
        &format!("[ -e a.c ] && [ $1 != --version ] && {{ {killed}; }}; cc \"$@\""),
    );
    assert_not_judged(&judged_with(&class, "a.c", "CC", "killed"), &["Killed", "may be due"]);
    // This compiler makes a program that the system refuses to start.
    class.script(
        "spoiling",
        "cc \"$@\" && if [ -e a.c ] && [ $1 != --version ]; then echo >a.out; fi",
    );
    assert_not_judged(&judged_with(&class, "a.c", "CC", "spoiling"), &["os error", "may be due"]);
}

#[test]
fn a_failure_of_the_right_program_is_not_held_against_the_next_pupil() {
    let class = Class::new();
    for name in ["a.c", "b.c"] {
        class.write(name, "int main( {");
    }
    class.script("once", "[ -e right.c ] && mkdir $CLASS/failed 2>/dev/null && exit 1; cc \"$@\"");
    let options = ["a.c", "b.c", "--timeout", "30", "--report", "report.json"];
    class.command(&options).env("CC", class.path("once")).output().unwrap();
    let mut verdicts: Vec<_> =
        class.report().iter().map(|row| row["verdict"].to_string()).collect();
    verdicts.sort();
    assert_eq!(verdicts, [r#""no-build""#, r#""not-judged""#]);
}

#[test]
fn an_executable_fails_if_it_is_no_program_but_not_if_its_interpreter_is_missing() {
    let class = Class::new();
    class.script("a", "");
    class.write("a", "my notes");
    assert_eq!(judged_with(&class, "a", "CC", "unused")["verdict"], "no-build");
    class.write("a", "#!/no/such/ruby\n");
    assert_not_judged(&judged_with(&class, "a", "CC", "unused"), &["No such file"]);
}

#[test]
fn a_library_that_is_missing_is_no_failed_build_and_cpath_supplies_it() {
    let class = Class::new();
    class.write("hw/a.c", format!("#include <course.h>\n{}", code("")));
    class.write("headers/course.h", "");
    assert_not_judged(&judged_with(&class, "hw", "CPATH", "nowhere"), &["course.h", "Install"]);
    assert_eq!(judged_with(&class, "hw", "CPATH", "headers")["verdict"], "correct");
    class.write("hw/a.c", format!("#include \"mine.h\"\n{}", code("")));
    assert_eq!(judged_with(&class, "hw", "CPATH", "headers")["verdict"], "no-build");
}

#[test]
#[ignore = "needs python3"]
fn pythonpath_supplies_a_library_but_never_another_submission() {
    let class = Class::new();
    class.write("library/course.py", "");
    class.write("work/hw/ann/a.py", format!("import course\n{}", code("--in python")));
    class.write("work/hw/bob/b.py", code("--in python"));
    assert_eq!(judged_with(&class, "work/hw", "PYTHONPATH", "library")["verdict"], "correct");
    class.write(
        "work/hw/ann/a.py",
        format!("exec(open({:?}).read())", class.path("work/hw/bob/b.py")),
    );
    for path in ["work", "work/hw", "work/hw/bob"] {
        assert_not_judged(
            &judged_with(&class, "work/hw", "PYTHONPATH", path),
            &["Permission denied"],
        );
    }
}

#[test]
fn every_program_starts_with_the_limit_that_stops_crash_reports() {
    let class = Class::new();
    class.script("a", "grep 'core file' /proc/$$/limits >$CLASS/limit");
    class.judge(&["a", "--max-k", "1", "--timeout", "30"]);
    let limit = fs::read_to_string(class.path("limit")).unwrap();
    assert_eq!(limit.split_whitespace().collect::<Vec<_>>()[4..6], ["1", "1"]);
}

#[test]
fn an_animation_is_judged_without_its_pauses() {
    let class = Class::new();
    let source = code("").replace("    if (size == 1)", "    sleep(9);\n    if (size == 1)");
    class.write("a.c", format!("#include <unistd.h>\n{source}"));
    let entry = &class.entries(&["a.c", "--max-k", "2", "--timeout", "30"])[0];
    assert!(
        entry["verdict"] == "correct" && entry["notes"].to_string().contains("pauses"),
        "{entry}"
    );
}
