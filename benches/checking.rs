//! `check` on wrong boards against a right one, and `judge` against a shell loop.
//! It needs `cc` and `xargs`, and reads Linux's `/proc`.

mod measure;
#[path = "../tests/support/mod.rs"]
mod support;

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use measure::{medians, report};
use support::{TROMINO, run, status_field};

const K: u32 = 11;
const SIDE: usize = 1 << K;
const CLASS_SIZE: usize = 40;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    measure_wrong_boards(folder.path());
    measure_judge(folder.path());
}

/// A board in the columns of the right one, with the label that `label_of` gives each cell's index.
fn board_of(label_of: impl Fn(usize) -> usize) -> String {
    let mut text = String::new();
    for index in 0..SIDE * SIDE {
        let end = if (index + 1).is_multiple_of(SIDE) { '\n' } else { ' ' };
        write!(text, "{:7}{end}", label_of(index)).unwrap();
    }
    text
}

fn measure_wrong_boards(folder: &Path) {
    let scattered = |index: usize| index.wrapping_mul(0x9E37_79B9) % 1_398_101 + 1;
    let boards = [
        ("right", run(&format!("print -k {K}"), "").stdout),
        ("a label a cell", board_of(|index| index + 1)),
        ("scattered labels", board_of(scattered)),
        ("full 2x2 blocks", board_of(|index| index / SIDE / 2 * SIDE + index % SIDE / 2 + 1)),
        ("every other cell bare", board_of(|index| (index + index / SIDE) % 2 * (index / 2 + 1))),
        ("all bare", board_of(|_| 0)),
    ];
    let check = |name: &str| {
        let mut command = Command::new(TROMINO);
        command.arg("check").arg(folder.join(name)).stdout(Stdio::null());
        command
    };
    let mut jobs: Vec<Box<dyn FnMut()>> = Vec::new();
    for (name, board) in &boards {
        fs::write(folder.join(name), board).unwrap();
        let mut command = check(name);
        let code = i32::from(*name != "right");
        jobs.push(Box::new(move || assert_eq!(command.status().unwrap().code(), Some(code))));
    }
    let times = medians(3, &mut jobs);
    let peaks = boards.each_ref().map(|(name, _)| peak_kibibytes(check(name)));
    for (index, (name, _)) in boards.iter().enumerate().skip(1) {
        let time = times[index] / times[0];
        let memory = peaks[index] / peaks[0];
        report(
            &format!("check, {name} against right"),
            format!("{time:.2}x the time, {memory:.2}x the memory"),
            "at most 3x and 2x",
            time <= 3.0 && memory <= 2.0,
        );
    }
}

/// The peak that `/proc` last showed before the process ended.
fn peak_kibibytes(mut command: Command) -> f64 {
    let mut child = command.spawn().unwrap();
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        peak = status_field(format!("/proc/{}/status", child.id()), "VmHWM").unwrap_or(peak);
        thread::sleep(Duration::from_millis(1));
    }
    peak as f64
}

/// The baseline gives each board as arguments, so that `xargs` starts no shell for a run.
fn measure_judge(folder: &Path) {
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
    let mut judge = Command::new(TROMINO);
    judge.arg("judge").args(names.iter().map(|name| format!("{name}.c")));
    let mut jobs = [judge, baseline].map(|mut command| -> Box<dyn FnMut()> {
        command.current_dir(folder).stdout(Stdio::null());
        Box::new(move || assert!(command.status().unwrap().success()))
    });
    let [judge, baseline] = medians(3, &mut jobs)[..] else {
        unreachable!("there is a time for each job");
    };
    let ratio = judge / baseline;
    report(
        "judge on 40 C programs, against xargs -P",
        format!("{ratio:.2}x ({judge:.1} against {baseline:.1} s)"),
        "at most 1.5x",
        ratio <= 1.5,
    );
}
