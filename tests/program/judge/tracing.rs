//! `tromino trace` on a terminal.

use super::class::{Class, code};
use crate::support::Terminal;

const RIGHT_CALL: &str = "cover(tr+s, tc, tr+s, tc+s-1, s)";

#[test]
fn a_pupil_finds_the_wrong_line_mends_it_and_sees_the_board_come_right() {
    let class = Class::new();
    let right = code("").replace("cover", "tile_it");
    let wrong = code("--slip row-for-column").replace("cover", "tile_it");
    let line = right.lines().zip(wrong.lines()).position(|(one, other)| one != other).unwrap() + 1;
    class.write("mine.c", &wrong);
    let mut terminal = class.open("trace mine.c");
    terminal.wait_for("tile_it gets this board wrong");
    terminal.press("x", &format!("Line {line} is the cause"));
    terminal.wait_for("outside it; its hole is (2, 5).");
    assert!(terminal.text().contains(&format!("►{line} ")), "{}", terminal.text());

    class.write("mine.c", right.replace("tile_it(tr", "tile_it(oops"));
    terminal.wait_for("oops");
    class.write("mine.c", &right);
    terminal.wait_for("Every board that was tried comes out right");
    terminal.press("+++", "64×64");
    terminal.press("G", "gets this board right");
    terminal.press("+", "from 1 to 6");
    terminal.send("q");
    assert!(terminal.finish().success() && terminal.is_restored());
    class.assert_no_scratch_is_left();
}

#[test]
fn each_test_is_a_stop_and_a_save_goes_to_the_board_that_still_fails() {
    let class = Class::new();
    let one_mistake = code("--slip row-for-column");
    class.write("mine.c", one_mistake.replace("dr < tr+s && dc < tc+s", "dr < tr+s && dc > tc+s"));
    let terminal = class.open("trace mine.c");
    terminal.wait_for("k = 1");
    terminal.press("x", "is false. Here dr = 0, tr = 0, s = 1, dc = 0, tc = 0.");
    terminal.press("S", "is false. Here size = 2.");
    // The version with the endless loop must not delay the version that is saved after it.
    class.write(
        "mine.c",
        one_mistake.replace("    if (size == 1)", "    for (;;);\n    if (size == 1)"),
    );
    terminal.wait_for("Building mine.c");
    class.write("mine.c", &one_mistake);
    terminal.wait_for("smallest board that still fails");
    assert!(terminal.text().contains("k = 3") && terminal.text().contains("is the cause"));
}

#[test]
fn a_file_that_does_not_compile_is_waited_for_and_gets_the_verdict_of_judge() {
    let class = Class::new();
    class.write("mine.c", code("").replace("cover(tr", "cover(oops"));
    let terminal = class.open("trace mine.c");
    terminal.wait_for("Save the file");
    assert!(terminal.text().contains("oops"));
    class
        .write("mine.c", code("").replace("int board[1 << MAX_K][1 << MAX_K]", "int board[64][4]"));
    terminal.wait_for("The verdict is 'wrong'");
    terminal.press("n", "q quit");
    terminal.press("x", "The verdict is 'wrong'");
}

#[test]
fn with_no_change_that_mends_it_x_goes_to_the_first_event() {
    let class = Class::new();
    class.write("mine.c", code("").replace("cover(tr, tc+s, dr, dc, s)", ""));
    let terminal = class.open("trace mine.c");
    terminal.wait_for("gets this board wrong");
    terminal.press("x", "has made no call on its quadrant");
    assert!(!terminal.text().contains("is the cause"));
}

#[test]
fn a_zip_that_does_not_compile_is_not_waited_for() {
    let class = Class::new();
    let mut zip = zip::ZipWriter::new(std::fs::File::create(class.path("a.zip")).unwrap());
    zip.start_file("a.c", zip::write::SimpleFileOptions::default()).unwrap();
    std::io::Write::write_all(&mut zip, b"int main( {").unwrap();
    zip.finish().unwrap();
    let mut terminal = class.open("trace a.zip");
    assert!(terminal.finish().exit_code() == 1 && terminal.text().contains("no-build"));
}

#[test]
fn a_pupil_suspends_the_trace_mends_the_file_and_comes_back() {
    let class = Class::new();
    class.write("mine.c", code("--slip row-for-column"));
    let terminal = Terminal::script(&format!(
        "cd {}; set -m; $TROMINO trace mine.c --timeout 30; echo suspended; read line; fg; echo ended",
        class.path("").display()
    ));
    terminal.wait_for("gets this board wrong");
    terminal.press("\x1a", "suspended");
    assert!(terminal.is_restored());
    class.write("mine.c", code(""));
    terminal.press("\n", "Every board that was tried comes out right");
    terminal.press("q", "ended");
}

/// Asserts that the trace of `source` gives `words` as the reason it stopped, and can be replayed.
fn assert_replayed_until_it_stops(name: &str, source: String, words: &str) {
    let class = Class::new();
    class.write(name, source);
    let terminal = class.open(&format!("trace {name}"));
    terminal.wait_for(words);
    terminal.press("x", "Call stack");
}

#[test]
fn a_crash_in_c_is_replayed_as_far_as_it_got() {
    let crash = code("").replace(RIGHT_CALL, "*(volatile int *)0 = 1");
    assert_replayed_until_it_stops("crash.c", crash, "SIGSEGV");
}

#[test]
#[ignore = "needs a JDK and python3"]
fn a_crash_or_an_endless_recursion_in_java_or_python_is_replayed_as_far_as_it_got() {
    let crash = code("--in java").replace(RIGHT_CALL, "s = 1 / (s - s)");
    assert_replayed_until_it_stops("Main.java", crash, "by zero");
    let deep = code("--in python --slip no-base-case");
    assert_replayed_until_it_stops("deep.py", deep, "calls deep");
}

#[test]
fn the_view_of_judge_is_the_trace_where_there_is_one() {
    let class = Class::new();
    class.write("a.c", code("--slip off-by-one"));
    let terminal = class.open("judge a.c --max-k 3 --view");
    terminal.wait_for("cover gets this board wrong");
    terminal.press("x", "Call stack");
}

#[test]
fn a_program_that_cannot_be_traced_is_judged_and_told_why() {
    let class = Class::new();
    class.write("flat.c", "#include <stdio.h>\nint main(void) { puts(\"1 1\\n1 0\"); }\n");
    let mut terminal = class.open("trace flat.c");
    assert_eq!(terminal.finish().exit_code(), 1);
    let text = terminal.text();
    assert!(text.contains("ignores-input") && text.contains("could not be traced"), "{text}");
}

/// Statements to put in place of [`RIGHT_CALL`].
const WILD_STATEMENTS: [&str; 6] = [
    "cover(-5, 900, 1 << 30, -(1 << 30), s)",
    "board[tr+s][tc] = -2147483647; /* \x1b[2J\t界 */",
    "cover(tr+s, tc, tr+s, tc+s-1, size)",
    "cover(tr+s, tc, tr+s, tc+s-1, -size)",
    "if (size < 64) cover(tr, tc, dr, dc, size * 3)",
    "for (int i = 0; i < 99999 && size == 4; i++) board[tr+s][tc+s-1] = i",
];

#[test]
fn no_key_breaks_the_screen_when_the_function_leaves_the_board() {
    assert_no_key_breaks_the_screen(&WILD_STATEMENTS[..1]);
}

#[test]
#[ignore = "slow"]
fn no_key_breaks_the_screen_whatever_the_function_does() {
    assert_no_key_breaks_the_screen(&WILD_STATEMENTS);
}

fn assert_no_key_breaks_the_screen(calls: &[&str]) {
    let class = Class::new();
    for call in calls {
        class.write("odd.c", code("").replace(RIGHT_CALL, call));
        let mut terminal = class.open("trace odd.c");
        terminal.wait_for("q quit");
        for (cols, rows) in [(80, 24), (40, 16), (200, 60)] {
            terminal.resize(cols, rows);
            for key in "xssSSSnpNPuT5G3zZgsssAxsAco\t\t\t+lx-".chars() {
                terminal.send_and_await_frame(&key.to_string());
            }
        }
        terminal.send("q");
        assert!(
            terminal.finish().success() && terminal.is_restored(),
            "{call}: {}",
            terminal.text()
        );
    }
}

#[test]
fn a_scene_of_the_lesson_does_not_replace_the_traced_program() {
    let class = Class::new();
    class.write("a.c", code("--slip global-t"));
    let terminal = class.open("trace a.c");
    terminal.wait_for("gets this board wrong");
    terminal.press("t", "page 1");
    terminal.press("o", "The board is bare");
    terminal.press("x", "Line ");
}
