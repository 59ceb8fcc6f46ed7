//! Compares `tromino print` with the textbook program in C, and measures how `print` and `check`
//! scale with the board. Needs `cc` and Linux's `/proc`.

mod measure;
#[path = "../tests/support/mod.rs"]
mod support;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};

use measure::{medians, report};
use support::{TROMINO, status_field};

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let textbook = folder.path().join("textbook");
    compile_textbook(&textbook);
    measure_print_speed(&textbook);
    measure_format_speed();
    measure_print_memory();
    measure_check_growth(folder.path());
}

/// Compiles the C program to the path `program`, and checks that it prints the same as `print`.
fn compile_textbook(program: &Path) {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/textbook.c");
    let status = Command::new("cc").args(["-O2", "-o"]).arg(program).arg(source).status().unwrap();
    assert!(status.success());
    assert!(
        printed_values(textbook_command(program, 9)) == printed_values(print_command(9)),
        "the two programs print different boards"
    );
}

fn measure_print_speed(textbook: &Path) {
    let mut jobs = [textbook_command(textbook, 12), print_command(12), print_command(14)].map(job);
    let [textbook_12, print_12, print_14] = medians(9, &mut jobs)[..] else {
        unreachable!("there is a time for each job");
    };

    let ratio = textbook_12 / print_12;
    report(
        "print -k 12, times as fast as the textbook in C",
        format!("{ratio:.1}x ({:.0} against {:.0} ms)", print_12 * 1e3, textbook_12 * 1e3),
        "at least 20x",
        ratio >= 20.0,
    );
    let growth = print_14 / print_12;
    report(
        "print, time for 16 times the cells (k = 14)",
        format!("{growth:.1}x"),
        "about 16x",
        growth <= 20.0,
    );
}

fn measure_format_speed() {
    const FORMATS: [&str; 3] = ["grid", "csv", "json"];
    let format_job = |format| {
        let mut command = print_command(13);
        command.args(["--format", format]);
        job(command)
    };
    let times = medians(9, &mut FORMATS.map(format_job));
    for (format, time) in FORMATS.iter().zip(&times).skip(1) {
        let ratio = time / times[0];
        report(
            &format!("print -k 13 --format {format}, time against the grid's"),
            format!("{ratio:.1}x"),
            "at most 3x",
            ratio <= 3.0,
        );
    }
}

fn measure_print_memory() {
    for k in [12, 15] {
        let peak = peak_mebibytes(k);
        report(
            &format!("print -k {k}, peak memory"),
            format!("{peak:.1} MiB"),
            "under 10 MiB",
            peak < 10.0,
        );
    }
}

/// Times `check` on two boards, which it first prints into `folder`.
fn measure_check_growth(folder: &Path) {
    let check_job = |k: u32| {
        let board = folder.join(format!("board-{k}.txt"));
        print_command(k).stdout(File::create(&board).unwrap()).status().unwrap();
        let mut check = Command::new(TROMINO);
        check.arg("check").arg(board);
        job(check)
    };
    let [check_10, check_12] = medians(3, &mut [10, 12].map(check_job))[..] else {
        unreachable!("there is a time for each job");
    };
    let growth = check_12 / check_10;
    report(
        "check, time for 18 times the bytes (k = 10 to 12)",
        format!("{growth:.1}x ({check_12:.1} s at 4096 a side)"),
        "about 18x",
        growth <= 24.0,
    );
}

fn textbook_command(program: &Path, k: u32) -> Command {
    let mut command = Command::new(program);
    command.arg(k.to_string());
    command
}

fn print_command(k: u32) -> Command {
    let mut command = Command::new(TROMINO);
    command.args(["print", "-k", &k.to_string()]);
    command
}

/// Returns a job that runs `command` to its end and discards the output.
fn job(mut command: Command) -> Box<dyn FnMut()> {
    Box::new(move || assert!(command.stdout(Stdio::null()).status().unwrap().success()))
}

/// Returns the values that `command` prints, ignoring the spacing between them.
fn printed_values(mut command: Command) -> Vec<String> {
    let text = String::from_utf8(command.output().unwrap().stdout).unwrap();
    text.split_whitespace().map(String::from).collect()
}

/// Returns the peak memory of `print`. It is read after about a thousand rows, because `/proc` has
/// the figure only while the process is running.
fn peak_mebibytes(k: u32) -> f64 {
    const ROWS: u64 = 1000;
    const ROUGH_CELL_BYTES: u64 = 8;
    let mut child = print_command(k).stdout(Stdio::piped()).spawn().unwrap();
    let side = 1 << k;
    let mut first_rows = child.stdout.take().unwrap().take(ROWS * side * ROUGH_CELL_BYTES);
    io::copy(&mut first_rows, &mut io::sink()).unwrap();
    let kibibytes = status_field(format!("/proc/{}/status", child.id()), "VmHWM").unwrap();
    // Closing the pipe is what ends the process.
    drop(first_rows);
    child.wait().unwrap();
    kibibytes as f64 / 1024.0
}
