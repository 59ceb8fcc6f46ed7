//! Compares the time and memory of `check` on wrong boards and a right one. Needs Linux's `/proc`.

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

fn main() {
    let folder = tempfile::tempdir().unwrap();
    measure_wrong_boards(folder.path());
}

/// Returns a board laid out as `print` does. `label_of` gives the label for each cell's index.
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

/// Runs `command`, and returns the last peak memory that `/proc` showed before the process ended.
fn peak_kibibytes(mut command: Command) -> f64 {
    let mut child = command.spawn().unwrap();
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        peak = status_field(format!("/proc/{}/status", child.id()), "VmHWM").unwrap_or(peak);
        thread::sleep(Duration::from_millis(1));
    }
    peak as f64
}
