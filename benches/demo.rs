//! Compares `tromino export` with VHS. Each makes a GIF of the same 40 seconds at 80×24. Needs
//! `vhs` and its dependencies on `PATH`.

mod measure;

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use measure::{medians, report};

const TROMINO: &str = env!("CARGO_BIN_EXE_tromino");

/// A key, how many times it is pressed, and the pause in milliseconds before each press.
struct Press(&'static str, u32, u32);

/// The demo: move the defect, resize the board, play the replay, then show the code and the lesson.
/// The last frame is held for two seconds, which brings the total to 40.
const STORY: [Press; 9] = [
    Press("Left", 3, 600),
    Press("Down", 2, 600),
    Press("+", 2, 1000),
    Press("-", 2, 1000),
    Press("Space", 1, 1000),
    Press("3", 1, 11_000),
    Press("s", 10, 800),
    Press("t", 1, 1000),
    Press("n", 5, 2000),
];

fn script() -> String {
    STORY.map(|Press(key, count, gap)| format!("{key}*{count}@{gap}ms")).join(" ")
}

/// Returns `STORY` as a VHS tape, with the same pixel size and maximum frame rate as our GIF.
fn tape() -> String {
    let mut tape = format!(
        "Output theirs.gif\nSet Shell bash\nSet FontFamily \"DejaVu Sans Mono\"\nSet FontSize 18\n\
         Set Width 984\nSet Height 600\nSet Padding 12\nSet Framerate 25\nSet TypingSpeed 0\nHide\n\
         Type \"stty cols 80 rows 24; LC_ALL=C.UTF-8 {TROMINO} --color truecolor\"\nEnter\n\
         Wait+Screen /step 1 of 21/\nShow\n"
    );
    for Press(key, count, gap) in STORY {
        let press = if key.len() == 1 { format!("Type \"{key}\"") } else { key.to_owned() };
        for _ in 0..count {
            writeln!(tape, "Sleep {gap}ms\n{press}").unwrap();
        }
    }
    tape + "Sleep 2s\n"
}

fn run(folder: &Path, program: &str, arguments: &[&str]) {
    assert!(Command::new(program).current_dir(folder).args(arguments).status().unwrap().success());
}

fn main() {
    if which::which("vhs").is_err() {
        println!("not measured: vhs is not on PATH");
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("story.tape"), tape()).unwrap();
    let script = script();
    let ours =
        || run(folder, TROMINO, &["export", "--lang", "en", "--keys", &script, "-o", "ours.gif"]);
    let theirs = || run(folder, "vhs", &["--quiet", "story.tape"]);
    let times = medians(1, &mut [Box::new(ours), Box::new(theirs)]);
    let ratio = times[1] / times[0];
    let measured = format!("{ratio:.0}x ({:.2} against {:.0} s)", times[0], times[1]);
    report("a 40-second demo, times as fast as VHS", measured, "at least 10x", ratio >= 10.0);

    let [ours, theirs] =
        ["ours.gif", "theirs.gif"].map(|name| folder.join(name).metadata().unwrap().len());
    let measured = format!("{:.2}x ({ours} against {theirs} bytes)", ours as f64 / theirs as f64);
    report("its size against that of VHS", measured, "at most 1x", ours <= theirs);
}
