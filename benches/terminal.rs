//! The real binary on a pty: memory, idling, bursts and a slow link. It reads Linux's `/proc`.

mod measure;
#[path = "../tests/support/mod.rs"]
mod support;

use std::io::Read;
use std::thread::sleep;
use std::time::{Duration, Instant};

use measure::report;
use support::{Link, STATUS_REQUEST, Terminal, command, count, eventually, status_field, tromino};

fn main() {
    memory();
    paused();
    burst();
    filling();
    hang_up();
    slow_link(" ", "Space");
    slow_link("q", "q");
}

fn memory() {
    let peak = |k: u32| {
        let terminal = Terminal::new(tromino(&format!("-k {k}")), (200, 60), Link::default());
        terminal.wait_for("q quit");
        for key in "nnnl5nnsssssTGzzzfo3".chars() {
            terminal.send(&key.to_string());
            sleep(Duration::from_millis(30));
        }
        status_field(format!("/proc/{}/status", terminal.pid()), "VmHWM").unwrap() as f64 / 1024.0
    };
    let (small, large) = (peak(3), peak(63));
    let measured = format!("{:.2}x ({large:.1} against {small:.1} MiB)", large / small);
    report(
        "peak memory at 200x60, k = 63 against k = 3",
        measured,
        "1.2x, under 10 MiB",
        large <= 1.2 * small && large < 10.0,
    );
}

fn paused() {
    let terminal = Terminal::open("");
    terminal.press("n", "step 2 of");
    sleep(Duration::from_millis(700));
    let switches = || {
        let threads = std::fs::read_dir(format!("/proc/{}/task", terminal.pid())).unwrap();
        threads
            .map(|thread| {
                status_field(thread.unwrap().path().join("status"), "voluntary_ctxt_switches")
                    .unwrap()
            })
            .sum::<u64>()
    };
    let before = (terminal.sent().len(), switches());
    sleep(Duration::from_secs(3));
    let (bytes, wake_ups) = (terminal.sent().len() - before.0, switches() - before.1);
    report(
        "paused for 3 s",
        format!("{bytes} bytes, {wake_ups} wake-ups"),
        "none",
        (bytes, wake_ups) == (0, 0),
    );
}

fn burst() {
    let terminal = Terminal::open("-k 10 --defect 0,0");
    let before = terminal.frames();
    terminal.press(&"\x1b[C".repeat(1000), "defect (0, 1000)");
    sleep(Duration::from_millis(100));
    let frames = terminal.frames() - before;
    report(
        "1,000 arrow keys in one burst",
        format!("none lost, {frames} frames"),
        "a handful of frames",
        frames <= 5,
    );
}

fn filling() {
    let terminal = Terminal::open("-k 10 --speed 50000");
    let start = Instant::now();
    terminal.press(" ", "step 349525 of");
    let seconds = start.elapsed().as_secs_f64();
    report(
        "k = 10 at 50,000 steps a second (7.0 s by the clock)",
        format!("{seconds:.1} s"),
        "at most 10 s",
        seconds <= 10.0,
    );
}

/// Top speed at k = 17 changes the picture in every frame, and lasts for some seconds.
fn slow_link(key: &str, name: &str) {
    let link = Link { bytes_per_second: Some(56_000 / 8), is_mute: false };
    let terminal = Terminal::new(tromino("-k 17 --speed 1e9"), (80, 24), link);
    terminal.wait_for("q quit");
    terminal.press(" ", "playing");
    sleep(Duration::from_secs(3));
    let (waiting, sent) = {
        let received = terminal.received.lock().unwrap();
        (count(&received.sent[received.shown..], STATUS_REQUEST), received.sent.len())
    };
    let start = Instant::now();
    terminal.send(key);
    eventually(
        || ["paused", "tromino -k"].iter().any(|sign| terminal.text().contains(sign)),
        || terminal.text(),
    );
    let further = count(&terminal.sent()[sent..], STATUS_REQUEST);
    let measured =
        format!("{waiting} under way, {further} more, {:.2} s", start.elapsed().as_secs_f64());
    report(
        &format!("frames from {name} to its effect, at 56 kbit/s"),
        measured,
        "the next frame",
        waiting <= 1 && further <= 1,
    );
}

/// The hardest case: no signal comes, and only the failing read says that the terminal has gone.
fn hang_up() {
    let pair = portable_pty::native_pty_system().openpty(Default::default()).unwrap();
    let mut child =
        pair.slave.spawn_command(command("sh", &["-c", "trap '' HUP; exec $TROMINO"])).unwrap();
    pair.master.try_clone_reader().unwrap().read_exact(&mut [0; 500]).unwrap();
    let start = Instant::now();
    drop(pair);
    eventually(|| child.try_wait().unwrap().is_some(), String::new);
    let seconds = start.elapsed().as_secs_f64();
    report(
        "from a hang-up to the end of the process",
        format!("{:.0} ms", seconds * 1e3),
        "within a second",
        seconds < 1.0,
    );
}
