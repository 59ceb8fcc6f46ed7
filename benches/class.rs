//! Measures `tromino serve` with 200 pupils following on loopback. Needs Linux's `/proc`.

#[path = "../tests/support/crowd.rs"]
mod crowd;
mod measure;
#[path = "../tests/support/mod.rs"]
mod support;

use std::path::Path;
use std::time::{Duration, Instant};

use crowd::{Crowd, Watcher, port_in};
use measure::report;
use support::{Terminal, eventually, status_field};

const FOLLOWERS: usize = 200;
const FLOODERS: usize = 10;
const LAST_STEP: u64 = 85;
const KEYS: u64 = 30;

/// Returns the CPU time of process `pid`, in seconds. Linux counts it in hundredths of a second.
fn busy_seconds(pid: u32) -> f64 {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    let fields = stat.rsplit_once(") ").unwrap().1.split(' ');
    fields.skip(11).take(2).map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum()
}

/// Waits until every follower has been shown `step`, and returns the latest arrival time.
fn arrival_of(step: u64, followers: &[Watcher]) -> Instant {
    let arrival = |follower: &Watcher| {
        eventually(
            || follower.lock().unwrap().step() == Some(step),
            || follower.lock().unwrap().text(),
        );
        follower.lock().unwrap().steps.last().unwrap().1
    };
    followers.iter().map(arrival).max().unwrap()
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let key = folder.path().join("key");
    let results = folder.path().join("results.csv");
    let teacher = Terminal::open(&format!(
        "serve --listen 0 --password x --host-key {} --results {} -k 4 --step 0 --speed 10",
        key.display(),
        results.display()
    ));
    let pid = teacher.pid();
    let memory = |name| status_field(format!("/proc/{pid}/status"), name).unwrap() as f64 / 1024.0;
    let alone = memory("VmRSS");
    let crowd = Crowd::at(port_in(&teacher.text()));
    teacher.send(" ");
    let followers: Vec<_> =
        (0..FOLLOWERS).map(|_| crowd.watch(crowd.log_in("x").unwrap())).collect();
    arrival_of(0, &followers);

    let (start, busy) = (Instant::now(), busy_seconds(pid));
    teacher.send(" ");
    let end = arrival_of(LAST_STEP, &followers);
    let cores = (busy_seconds(pid) - busy) / (end - start).as_secs_f64();
    let complete = followers
        .iter()
        .filter(|follower| follower.lock().unwrap().steps.len() as u64 > LAST_STEP)
        .count();
    report(
        "followers who got every step",
        format!("{complete} of {FOLLOWERS}"),
        "all",
        complete == FOLLOWERS,
    );
    report("the server's share of a core", format!("{cores:.2}"), "at most 0.3", cores <= 0.3);
    let each = (memory("VmHWM") - alone) / FOLLOWERS as f64;
    report("peak memory for each follower", format!("{each:.2} MiB"), "at most 1 MiB", each <= 1.0);

    report_key_delays("from a key to the last follower", LAST_STEP, &teacher, &followers);

    for _ in 0..FLOODERS {
        // In this puzzle, each undo and redo needs the solver.
        crowd.flood(crowd.log_in("x").unwrap(), ":size 16x31\rmjjjjjl lllr lllll ", "uU");
    }
    teacher.wait_for(&format!("{FLOODERS} away"));
    let what = format!("the same while {FLOODERS} pupils flood with the costliest keys");
    report_key_delays(&what, LAST_STEP - KEYS, &teacher, &followers);
    report_vote(&teacher, &followers, &results);
}

/// Has every follower vote at once, and counts the votes on the teacher's screen and in the file.
fn report_vote(teacher: &Terminal, followers: &[Watcher], results: &Path) {
    let wait_for_all = |text: &str| {
        for follower in followers {
            let shown = || follower.lock().unwrap().text();
            eventually(|| shown().contains(text), shown);
        }
    };
    teacher.send("a");
    wait_for_all("vote now");
    let start = Instant::now();
    for (follower, choice) in followers.iter().zip(["1", "2", "3", "4"].iter().cycle()) {
        follower.lock().unwrap().press(choice);
    }
    teacher.wait_for(&format!("{FOLLOWERS} of {} voted", FOLLOWERS + FLOODERS));
    let milliseconds = start.elapsed().as_millis();
    teacher.send("n");
    wait_for_all(&format!("━ {}", FOLLOWERS / 4));
    let rows = std::fs::read_to_string(results).unwrap().matches(",vote,").count();
    let measured = format!("{rows} of {FOLLOWERS}, counted in {milliseconds} ms");
    report("votes kept, when all vote at once in the flood", measured, "all", rows == FOLLOWERS);
}

/// Steps the teacher back from `step`, and times how long each step takes to reach all followers.
fn report_key_delays(what: &str, step: u64, teacher: &Terminal, followers: &[Watcher]) {
    let delay = |back: u64| {
        std::thread::sleep(Duration::from_millis(400));
        let pressed = Instant::now();
        teacher.send("p");
        (arrival_of(step - back, followers) - pressed).as_secs_f64() * 1e3
    };
    let mut delays: Vec<_> = (1..=KEYS).map(delay).collect();
    delays.sort_by(f64::total_cmp);
    let (median, worst) = (delays[delays.len() / 2], delays[delays.len() - 1]);
    let measured = format!("{median:.0} ms, at worst {worst:.0} ms");
    report(what, measured, "at most 100 ms", worst <= 100.0);
}
