//! Timing and reporting for the benchmarks. Times are only ever compared within one run.

// Each benchmark uses only a part of this module.
#![allow(dead_code)]

use std::time::Instant;

/// Returns each job's median time in seconds. Jobs take turns, so that other load slows them alike.
pub fn medians(rounds: usize, jobs: &mut [Box<dyn FnMut() + '_>]) -> Vec<f64> {
    let mut times = vec![Vec::new(); jobs.len()];
    for _ in 0..rounds {
        for (job, times) in jobs.iter_mut().zip(&mut times) {
            let start = Instant::now();
            job();
            times.push(start.elapsed().as_secs_f64());
        }
    }
    times
        .iter_mut()
        .map(|times| *times.select_nth_unstable_by(rounds / 2, f64::total_cmp).1)
        .collect()
}

pub fn report(what: &str, measured: String, target: &str, is_met: bool) {
    println!("{what:<52} {measured:<36} {target:<20} {}", if is_met { "met" } else { "MISSED" });
}
