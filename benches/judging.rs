//! Compares `judge` with plain runs of the same programs, and measures how soon `trace` shows a new
//! board. Needs `cc`, `xargs`, `python3` and a JDK.

mod measure;
#[path = "../tests/support/mod.rs"]
mod support;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use measure::{medians, report};
use support::{TROMINO, Terminal, run, tromino};

const CLASS_SIZE: usize = 40;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    measure_class(folder.path());
    measure_mistakes(folder.path());
    measure_python(folder.path());
    measure_java(folder.path());
    measure_trace(folder.path());
}

/// Returns the median time, in seconds, that each of `commands` takes in `folder`.
fn seconds_of(commands: [Command; 2], folder: &Path) -> [f64; 2] {
    let mut jobs = commands.map(|mut command| -> Box<dyn FnMut()> {
        command.current_dir(folder).stdout(Stdio::null());
        Box::new(move || assert!(command.status().unwrap().success()))
    });
    medians(3, &mut jobs).try_into().unwrap()
}

fn judge(arguments: &[&str]) -> Command {
    let mut command = Command::new(TROMINO);
    command.args(["judge", "--timeout", "30"]).args(arguments);
    command
}

/// Compares `judge` on a class with `xargs`. The baseline passes each board as an argument, so that
/// `xargs` need not start a shell for each run.
fn measure_class(folder: &Path) {
    let reading = r#"scanf("%d %d %d", &k, &row, &col)"#;
    let either = format!(r#"(argc > 1 ? sscanf(argv[1], "%d,%d,%d", &k, &row, &col) : {reading})"#);
    let source = run("code", "")
        .stdout
        .replace("main(void)", "main(int argc, char **argv)")
        .replace(reading, &either);
    let names: Vec<_> = (0..CLASS_SIZE).map(|index| format!("pupil{index}")).collect();
    let mut runs = String::new();
    for name in &names {
        fs::write(folder.join(format!("{name}.c")), &source).unwrap();
        runs += &format!("{name}\n");
    }
    fs::write(folder.join("names"), runs).unwrap();
    let boards = (1..=4).flat_map(|k| {
        (0..1 << (2 * k)).map(move |cell| format!("{k},{},{}\n", cell >> k, cell % (1 << k)))
    });
    fs::write(folder.join("boards"), boards.collect::<String>()).unwrap();

    let script = "xargs -P $(nproc) -I@ cc -w @.c -o @ -lm <names &&
        for name in $(cat names); do xargs -P $(nproc) -n 1 ./$name <boards || exit; done";
    let mut baseline = Command::new("sh");
    baseline.args(["-c", script]);
    let mut judging = judge(&[]);
    judging.args(names.iter().map(|name| format!("{name}.c")));
    let [judge, baseline] = seconds_of([judging, baseline], folder);
    let ratio = judge / baseline;
    report(
        "judge on 40 C programs, against xargs -P",
        format!("{ratio:.2}x ({judge:.1} against {baseline:.1} s)"),
        "at most 1.5x",
        ratio <= 1.5,
    );
}

/// Returns two faulty copies of the textbook's program. One has a wrong token. The other lacks a
/// call, which no automatic repair can fix.
fn faulty_programs() -> [String; 2] {
    let call = "cover(tr, tc+s, dr, dc, s)";
    ["cover(tr, tc+s, dr, dr, s)", ""].map(|wrong| run("code", "").stdout.replace(call, wrong))
}

/// Times `judge` on faulty programs, singly and in a class where a third are faulty. Set
/// `TROMINO_BASELINE` to another build of `tromino` to compare with it on the same file.
fn measure_mistakes(folder: &Path) {
    let [one_token, unmendable] = faulty_programs();
    let others = ["row-for-column", "off-by-one", "global-t", "greater-than"];
    let others = others.map(|slip| run(&format!("code --slip {slip}"), "").stdout);
    let mut wrong = [&one_token, &unmendable].into_iter().chain(&others).cycle();
    let right = run("code", "").stdout;
    for (name, is_mixed) in [("right", false), ("mixed", true)] {
        fs::create_dir(folder.join(name)).unwrap();
        for index in 0..CLASS_SIZE {
            let source = if is_mixed && index % 3 == 2 { wrong.next().unwrap() } else { &right };
            fs::write(folder.join(format!("{name}/{index}.c")), source).unwrap();
        }
    }
    fs::write(folder.join("token.c"), &one_token).unwrap();
    fs::write(folder.join("unmendable.c"), &unmendable).unwrap();

    let baseline = std::env::var("TROMINO_BASELINE").unwrap_or(TROMINO.to_owned());
    let runs = [
        (TROMINO, "mixed"),
        (TROMINO, "right"),
        (TROMINO, "token.c"),
        (TROMINO, "unmendable.c"),
        (&baseline, "token.c"),
    ];
    let mut jobs = runs.map(|(program, work)| -> Box<dyn FnMut()> {
        let mut command = Command::new(program);
        command.args(["judge", "--timeout", "30", work]).current_dir(folder).stdout(Stdio::null());
        Box::new(move || {
            assert_eq!(command.status().unwrap().code(), Some((work != "right").into()))
        })
    });
    let [mixed, right, token, unmendable, baseline] = medians(3, &mut jobs).try_into().unwrap();
    let compare = |what, seconds: f64, against: f64, limit: f64| {
        let ratio = seconds / against;
        report(
            what,
            format!("{ratio:.2}x ({seconds:.2} s)"),
            &format!("at most {limit}x"),
            ratio <= limit,
        );
    };
    compare("a class with a third wrong, against all right", mixed, right, 2.5);
    if std::env::var_os("TROMINO_BASELINE").is_some() {
        compare("a one-token mistake, against the baseline's", token, baseline, 1.0);
    }
    compare("no change mends it, against a one-token mistake", unmendable, baseline, 3.0);
}

/// Compares judging a Python file with judging a command, which starts Python for every board. The
/// command names the real interpreter, since a slow shim would exaggerate the speed-up.
fn measure_python(folder: &Path) {
    fs::write(folder.join("cover.py"), run("code --in python", "").stdout).unwrap();
    let asking = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    let python = String::from_utf8(asking.unwrap().stdout).unwrap();
    let commands = [judge(&["cover.py"]), judge(&["--", python.trim(), "cover.py"])];
    let [hosted, plain] = seconds_of(commands, folder);
    report(
        "judge on Python, times as fast as plain runs",
        format!("{:.1}x ({hosted:.1} against {plain:.1} s)", plain / hosted),
        "at least 5x",
        plain / hosted >= 5.0,
    );
}

/// Compares judging a Java file with judging a command. The command's time excludes compiling.
fn measure_java(folder: &Path) {
    fs::write(folder.join("Main.java"), run("code --in java", "").stdout).unwrap();
    assert!(Command::new("javac").arg(folder.join("Main.java")).status().unwrap().success());
    let classes = folder.to_str().unwrap();
    let commands = [judge(&["Main.java"]), judge(&["--", "java", "-cp", classes, "Main"])];
    let [hosted, plain] = seconds_of(commands, folder);
    report(
        "judge on Java, times as fast as plain runs",
        format!("{:.1}x ({hosted:.1} against {plain:.1} s)", plain / hosted),
        "none",
        true,
    );
}

/// Times an arrow key until the screen names the new defect, along the top row of each board.
fn measure_trace(folder: &Path) {
    const MOVES: u64 = 24;
    for (name, slip) in [("right", ""), ("wrong", "--slip global-t")] {
        let path = folder.join(format!("{name}.c"));
        fs::write(&path, run(&format!("code {slip}"), "").stdout).unwrap();
        let terminal = Terminal::run(tromino(&format!("trace {} --pace off", path.display())));
        terminal.wait_for("q quit");
        for k in [3, 6] {
            let side = 1 << k;
            terminal.press(&format!(":k {k}\r"), &format!("{side}×{side}"));
            terminal.press(":defect 0,0\r", "defect (0, 0)");
            let milliseconds_for = |index: u64| {
                // The defect moves back and forth along the row.
                let lap = index / (side - 1);
                let along = index % (side - 1) + 1;
                let (key, col) =
                    if lap.is_multiple_of(2) { ("l", along) } else { ("h", side - 1 - along) };
                let start = Instant::now();
                terminal.press(key, &format!("defect (0, {col})"));
                start.elapsed().as_secs_f64() * 1000.0
            };
            let mut times: Vec<_> = (0..MOVES).map(milliseconds_for).collect();
            times.sort_by(f64::total_cmp);
            let [median, worst] = [times[times.len() / 2], times[times.len() - 1]];
            report(
                &format!("trace of a {name} C program, a new board at k = {k}"),
                format!("{median:.0} ms, at worst {worst:.0} ms"),
                "at most 100 ms",
                worst <= 100.0,
            );
        }
    }
}
