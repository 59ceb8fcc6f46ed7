//! Measures the real binary on a pty: memory, idling, key bursts and bad links. Needs `/proc`.

mod measure;
#[path = "../tests/support/mod.rs"]
mod support;

use std::io::Read;
use std::num::NonZero;
use std::thread::sleep;
use std::time::{Duration, Instant};

use measure::report;
use support::{Link, STATUS_REQUEST, Terminal, command, count, eventually, status_field, tromino};

fn main() {
    memory();
    paused();
    burst();
    recording();
    filling();
    hang_up();
    slow_link(" ", "Space");
    slow_link("q", "q");
    every_step();
    frame_rate("a local link", Link::default(), Duration::ZERO);
    frame_rate("300 ms", Link::laggy(300), Duration::ZERO);
    frame_rate("300 ms, after a 3 s stall", Link::laggy(300), Duration::from_secs(3));
    dead_link();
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
    let small = peak(3);
    let large = peak(63);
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
    let bytes_before = terminal.sent().len();
    let switches_before = switches();
    sleep(Duration::from_secs(3));
    let bytes = terminal.sent().len() - bytes_before;
    let wake_ups = switches() - switches_before;
    report(
        "paused for 3 s",
        format!("{bytes} bytes, {wake_ups} wake-ups"),
        "none",
        (bytes, wake_ups) == (0, 0),
    );
}

fn burst() {
    let terminal = Terminal::open("-k 10 --defect 0,0");
    let before = terminal.requests();
    terminal.press(&"\x1b[C".repeat(1000), "defect (0, 1000)");
    sleep(Duration::from_millis(100));
    let frames = terminal.requests() - before;
    report(
        "1,000 arrow keys in one burst",
        format!("none lost, {frames} frames"),
        "a handful of frames",
        frames <= 5,
    );
}

/// Compares the time from a key to its frame with each kind of recording and with none.
fn recording() {
    const KEYS: usize = 200;
    let folder = tempfile::tempdir().unwrap();
    let measure = |size, file: Option<&str>| {
        let path = file.map(|name| folder.path().join(name).display().to_string());
        let option = path.map(|path| format!("--force --record {path}")).unwrap_or_default();
        let mut terminal =
            Terminal::new(tromino(&format!("-k 5 --motion off {option}")), size, Link::default());
        terminal.wait_for("q quit");
        let peak = || status_field(format!("/proc/{}/status", terminal.pid()), "VmHWM").unwrap();
        let mut peaks = Vec::new();
        let mut times = Vec::new();
        for (index, key) in "nlnjnhnk".chars().cycle().take(KEYS).enumerate() {
            sleep(Duration::from_millis(60));
            let before = terminal.sent_length();
            let start = Instant::now();
            terminal.send(&key.to_string());
            while terminal.sent_length() == before {
                sleep(Duration::from_micros(50));
            }
            times.push(start.elapsed().as_secs_f64() * 1e3);
            if [KEYS / 10, KEYS - 1].contains(&index) {
                peaks.push(peak() as f64);
            }
        }
        terminal.send("q");
        terminal.finish();
        times.sort_by(f64::total_cmp);
        KeyTimes {
            median: times[KEYS / 2],
            slow: times[KEYS * 99 / 100],
            growth: peaks[1] / peaks[0],
        }
    };
    for size in [(80, 24), (200, 60)] {
        let plain = measure(size, None);
        for file in ["a.gif", "a.cast", "a.keys"] {
            let KeyTimes { median, slow, growth } = measure(size, Some(file));
            report(
                &format!("from a key to its frame at {}x{}, recording {file}", size.0, size.1),
                format!(
                    "{:.2}x ({median:.2} against {:.2} ms; 99% within {slow:.1} against {:.1} ms); memory {growth:.2}x after ten times the keys",
                    median / plain.median,
                    plain.median,
                    plain.slow
                ),
                "under 2 ms more",
                median - plain.median < 2.0,
            );
        }
    }
}

/// The median and 99th-percentile times in milliseconds, and the ratio of the final peak memory to
/// the peak after a tenth of the keys.
struct KeyTimes {
    median: f64,
    slow: f64,
    growth: f64,
}

fn filling() {
    let terminal = Terminal::open("-k 10 --speed 50000");
    let start = Instant::now();
    terminal.press(" ", "finished ━");
    let seconds = start.elapsed().as_secs_f64();
    report(
        "k = 10 at 50,000 steps a second (7.0 s by the clock)",
        format!("{seconds:.1} s"),
        "at most 10 s",
        seconds <= 10.0,
    );
}

/// Counts the frames between pressing `key` and seeing its effect on a slow link. Playing k = 17 at
/// top speed changes the picture in every frame, and lasts for several seconds.
fn slow_link(key: &str, name: &str) {
    let link = Link::slow(56_000 / 8);
    let terminal = Terminal::new(tromino("-k 17 --speed 1e9"), (80, 24), link);
    terminal.wait_for("q quit");
    terminal.press(" ", "playing");
    sleep(Duration::from_secs(3));
    let waiting = terminal.requests_under_way();
    let sent = terminal.sent().len();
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
        "within two frames",
        waiting + further <= 2,
    );
}

/// Replays the output frame by frame, and counts the steps that had a frame of their own.
fn every_step() {
    const STEPS: usize = 60;
    let terminal = Terminal::new(tromino("-k 8 --play --speed 10"), (80, 24), Link::laggy(300));
    terminal.wait_for(&format!("step {STEPS} "));
    let output = String::from_utf8_lossy(&terminal.sent()).into_owned();
    let mut player = vt100::Parser::new(NonZero::new(24).unwrap(), NonZero::new(80).unwrap(), 0);
    let mut screens = Vec::new();
    for frame in output.split("\x1b[5n") {
        player.process(frame.as_bytes());
        screens.push(player.screen().contents());
    }
    let was_shown =
        |step: &usize| screens.iter().any(|screen| screen.contains(&format!("step {step} ")));
    let shown = (1..=STEPS).filter(was_shown).count();
    report(
        "steps shown at 10 a second, round trip 300 ms",
        format!("{shown} of {STEPS}"),
        "every step",
        shown == STEPS,
    );
}

/// Measures the frame rate of fast play, starting three seconds after any `stall` has ended.
fn frame_rate(name: &str, link: Link, stall: Duration) {
    const SECONDS: u64 = 4;
    let terminal = Terminal::new(tromino("-k 11 --play --speed 50000"), (80, 24), link);
    terminal.wait_for("playing");
    terminal.stall(stall);
    sleep(stall + Duration::from_secs(3));
    let before = terminal.requests();
    sleep(Duration::from_secs(SECONDS));
    let rate = (terminal.requests() - before) as f64 / SECONDS as f64;
    report(
        &format!("frames a second on {name}"),
        format!("{rate:.1}"),
        "from 20 to 25",
        (20.0..=25.0).contains(&rate),
    );
}

fn dead_link() {
    let terminal = Terminal::new(tromino("-k 11 --play --speed 50000"), (80, 24), Link::laggy(300));
    terminal.wait_for("playing");
    sleep(Duration::from_secs(1));
    terminal.stall(Duration::from_secs(60));
    let start = Instant::now();
    terminal.send("q");
    eventually(|| count(&terminal.sent(), b"tromino -k") > 0, String::new);
    let seconds = start.elapsed().as_secs_f64();
    report(
        "from q to the end, on a link that has died",
        format!("{seconds:.1} s"),
        "5 s, and little more",
        seconds < 7.0,
    );
}

/// Times the exit after a hang-up in the hardest case: SIGHUP is ignored, so only a failed read
/// shows that the terminal has gone.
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
