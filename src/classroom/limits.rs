//! What a client may ask of the server. `docs/ssh.md` states these.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use ratatui::layout::Size;

pub const MAX_PUPILS: usize = 250;
/// Beyond this many connections that have no screen yet, the oldest is closed. Refusing the newest
/// would let idle ones keep a class out.
pub const MAX_LOGGING_IN: usize = 250;
pub const LOGIN_TIME: Duration = Duration::from_secs(120);
pub const MAX_ATTEMPTS: usize = 6;
/// Wrong passwords from one address. Beyond these, all attempts from it wait their turn.
pub const WRONG_GUESSES: Rate = Rate { per_second: 5, burst: 20 };
pub const MAX_WINDOW: Size = Size::new(300, 100);
/// Keys, pastes and changes of size. Those beyond are ignored.
pub const KEYS: Rate = Rate { per_second: 100, burst: 200 };
/// Keys that have yet to be acted on. Those beyond are ignored too.
pub const MAX_WAITING_KEYS: u32 = 2 * KEYS.burst;
/// All input. A client that sends more is sent away.
pub const BYTES: Rate = Rate { per_second: 16 << 10, burst: 64 << 10 };
/// A client that takes no output for this long, or whose link is dead for this long, has gone.
pub const STALL_TIME: Duration = Duration::from_secs(60);
/// How long the server waits, when it ends, for the last bytes to reach the pupils.
pub const FAREWELL_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub struct Rate {
    pub per_second: u32,
    pub burst: u32,
}

pub struct Allowance {
    rate: Rate,
    /// When all that has been spent will have been earned again.
    repaid: Instant,
}

impl Allowance {
    pub fn new(rate: Rate) -> Self {
        Self { rate, repaid: Instant::now() }
    }

    fn time_for(&self, amount: u32) -> Duration {
        Duration::from_secs(amount.into()) / self.rate.per_second
    }

    /// How long from `now` until `amount` may be spent.
    pub fn wait_for(&self, amount: u32, now: Instant) -> Duration {
        (self.repaid.saturating_duration_since(now) + self.time_for(amount))
            .saturating_sub(self.time_for(self.rate.burst))
    }

    /// Spends `amount` if there is that much, and returns whether there was.
    pub fn spend(&mut self, amount: u32, now: Instant) -> bool {
        let has_enough = self.wait_for(amount, now).is_zero();
        if has_enough {
            self.repaid = self.repaid.max(now) + self.time_for(amount);
        }
        has_enough
    }

    pub fn is_whole(&self, now: Instant) -> bool {
        self.repaid <= now
    }
}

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

    #[test]
    fn a_burst_is_allowed_and_then_only_the_rate() {
        let mut allowance = Allowance::new(Rate { per_second: 5, burst: 20 });
        let start = Instant::now();
        let mut spent_at = |seconds| {
            (0..100).filter(|_| allowance.spend(1, start + Duration::from_secs(seconds))).count()
        };
        assert_eq!([0, 1, 1, 60].map(&mut spent_at), [20, 5, 0, 20]);
        assert_eq!(
            allowance.wait_for(1, start + Duration::from_secs(60)),
            Duration::from_millis(200)
        );
    }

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
