//! `tromino print` against the textbook program in C, and how `print` and `check` grow.
//! It needs `cc`, and reads Linux's `/proc`.

mod measure;
#[path = "../tests/support/mod.rs"]
mod support;

use std::io::Read;
use std::process::{Command, Stdio};

use measure::{medians, report};
use support::{TROMINO, status_field};

fn command(program: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments);
    command
}

/// A job that runs a whole process with its output discarded.
fn job(mut command: Command) -> Box<dyn FnMut()> {
    Box::new(move || assert!(command.stdout(Stdio::null()).status().unwrap().success()))
}

fn print(k: &str) -> Command {
    command(TROMINO, &["print", "-k", k])
}

/// In MiB, read when a thousand rows have been written and the process is still there.
fn peak_memory(k: &str) -> f64 {
    let mut child = print(k).stdout(Stdio::piped()).spawn().unwrap();
    let row_bytes = 8 << k.parse::<u32>().unwrap();
    std::io::copy(&mut child.stdout.as_mut().unwrap().take(1000 * row_bytes), &mut std::io::sink())
        .unwrap();
    let peak = status_field(format!("/proc/{}/status", child.id()), "VmHWM").unwrap();
    drop(child.stdout.take());
    child.wait().unwrap();
    peak as f64 / 1024.0
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/textbook.c");
    job(command("cc", &["-O2", "-o", &path("textbook"), source]))();
    let values = |mut command: Command| {
        String::from_utf8(command.output().unwrap().stdout)
            .unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert!(
        values(command(&path("textbook"), &["9"])) == values(print("9")),
        "the two programs print different boards"
    );

    let times =
        medians(9, &mut [command(&path("textbook"), &["12"]), print("12"), print("14")].map(job));
    let ratio = times[0] / times[1];
    let measured = format!("{ratio:.1}x ({:.0} against {:.0} ms)", times[1] * 1e3, times[0] * 1e3);
    report(
        "print -k 12, times as fast as the textbook in C",
        measured,
        "at least 20x",
        ratio >= 20.0,
    );
    let growth = times[2] / times[1];
    report(
        "print, time for 16 times the cells (k = 14)",
        format!("{growth:.1}x"),
        "about 16x",
        growth <= 20.0,
    );
    for k in ["12", "15"] {
        let peak = peak_memory(k);
        report(
            &format!("print -k {k}, peak memory"),
            format!("{peak:.1} MiB"),
            "under 10 MiB",
            peak < 10.0,
        );
    }

    let check = |k: &str| {
        print(k).stdout(std::fs::File::create(path(k)).unwrap()).status().unwrap();
        job(command(TROMINO, &["check", &path(k)]))
    };
    let times = medians(3, &mut ["10", "12"].map(check));
    let growth = times[1] / times[0];
    let measured = format!("{growth:.1}x ({:.1} s at 4096 a side)", times[1]);
    report(
        "check, time for 18 times the bytes (k = 10 to 12)",
        measured,
        "about 18x",
        growth <= 24.0,
    );
}
