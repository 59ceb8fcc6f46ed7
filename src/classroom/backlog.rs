//! Keeps a pupil who asks for more work than the machine can do from holding up the others.
//!
//! The limit on keys is not enough for that, since one key in a large puzzle takes milliseconds.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::limits::MAX_WAITING_KEYS;

/// Nobody who waits to see what a key does gets this many keys ahead of the screen.
const KEYS_OF_A_FLOOD: u32 = 50;

/// Counts the keys that a visitor has typed since their event loop last caught up.
#[derive(Default)]
pub struct Backlog(AtomicU32);

impl Backlog {
    /// Counts one more key, and says whether there is room for it.
    pub fn admit_key(&self) -> bool {
        self.0.fetch_add(1, Relaxed) < MAX_WAITING_KEYS
    }

    /// The event loop's own thread calls this when it has acted on its keys.
    pub fn catch_up(&self) {
        if self.0.swap(0, Relaxed) >= KEYS_OF_A_FLOOD {
            give_way();
        }
    }
}

/// Lowers this thread's priority for good. That costs it nothing while the machine has time to spare.
/// Only Linux has a priority for each thread.
pub fn give_way() {
    #[cfg(target_os = "linux")]
    {
        /// The second such step reaches the lowest priority.
        const STEP: i32 = 10;
        // The visit works all the same if this is refused.
        let _ = rustix::process::nice(STEP);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys_admitted(backlog: &Backlog, offered: u32) -> u32 {
        (0..offered).filter(|_| backlog.admit_key()).count() as u32
    }

    #[test]
    fn a_full_backlog_takes_keys_again_once_the_loop_has_caught_up() {
        let backlog = Backlog::default();
        assert_eq!(keys_admitted(&backlog, 10_000), MAX_WAITING_KEYS);
        std::thread::scope(|scope| {
            scope.spawn(|| backlog.catch_up());
        });
        assert_eq!(keys_admitted(&backlog, 3), 3);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_flood_lowers_the_priority_of_its_own_thread_alone() {
        let niceness = || rustix::process::getpriority_process(None).unwrap();
        let niceness_after = |keys| {
            let visit = move || {
                let backlog = Backlog::default();
                keys_admitted(&backlog, keys);
                backlog.catch_up();
                niceness()
            };
            std::thread::spawn(visit).join().unwrap()
        };
        let usual = niceness();
        assert_eq!(niceness_after(KEYS_OF_A_FLOOD), (usual + 10).min(19));
        assert_eq!([niceness_after(5), niceness()], [usual; 2]);
    }
}
