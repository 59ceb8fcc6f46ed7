//! The limits that protect the server from its clients, and the types that enforce them.
//! `docs/ssh.md` lists the same numbers.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use ratatui::layout::Size;

/// How many connections may have a screen at once.
pub const MAX_PUPILS: usize = 250;
/// The most connections that may be logging in. Beyond this the oldest is closed, since refusing
/// the newest would let idle connections lock a class out.
pub const MAX_LOGGING_IN: usize = 250;
/// How long a client may take from connecting to asking for its screen.
pub const LOGIN_TIMEOUT: Duration = Duration::from_secs(120);
/// How many times one connection may try to authenticate.
pub const MAX_ATTEMPTS: usize = 6;
/// The rate of wrong passwords from one address above which all its attempts are delayed.
pub const WRONG_GUESSES: Rate = Rate { per_second: 5, burst: 20 };
/// A larger terminal is treated as if it had this size.
pub const MAX_WINDOW: Size = Size::new(300, 100);
/// The rate limit on keys, pastes and resizes. Any excess is ignored.
pub const KEYS: Rate = Rate { per_second: 100, burst: 200 };
/// How many keys may wait for a visitor's event loop. Any more are ignored.
pub const MAX_WAITING_KEYS: u32 = 2 * KEYS.burst;
/// The microseconds that may be spent handling one visitor's keys. Beyond this the keys wait, since
/// a few pupils who kept the solver busy could otherwise take every core from the followers.
pub const KEY_WORK: Rate = Rate { per_second: 30_000, burst: 100_000 };
/// The rate limit on all input, in bytes. A client that exceeds it is disconnected.
pub const BYTES: Rate = Rate { per_second: 16 << 10, burst: 64 << 10 };
/// A client is disconnected if it accepts no output, or its link is dead, for this long.
pub const STALL_TIMEOUT: Duration = Duration::from_secs(60);
/// When a user name joins again, its earlier connection has this long to show that it is alive.
pub const PROBE_TIMEOUT: Duration = Duration::from_secs(4);
/// When closing a connection, how long to wait for the last bytes to reach the client.
pub const CLOSE_TIMEOUT: Duration = Duration::from_secs(3);

/// A limit of `per_second` on average, and of `burst` at once.
#[derive(Clone, Copy)]
pub struct Rate {
    pub per_second: u32,
    pub burst: u32,
}

/// A token bucket, which holds up to `rate.burst` tokens and refills at `rate.per_second`.
pub struct RateLimiter {
    rate: Rate,
    /// When the bucket will be full again, if no more is spent.
    full_at: Instant,
}

impl RateLimiter {
    /// A limiter whose bucket is full.
    pub fn new(rate: Rate) -> Self {
        Self { rate, full_at: Instant::now() }
    }

    /// How long `amount` tokens take to refill.
    fn time_for(&self, amount: u32) -> Duration {
        Duration::from_secs(amount.into()) / self.rate.per_second
    }

    /// How long from `now` until `amount` may be spent.
    pub fn wait_for(&self, amount: u32, now: Instant) -> Duration {
        (self.full_at.saturating_duration_since(now) + self.time_for(amount))
            .saturating_sub(self.time_for(self.rate.burst))
    }

    /// Spends `amount` tokens if the bucket holds that many, and returns whether it did.
    pub fn spend(&mut self, amount: u32, now: Instant) -> bool {
        let has_enough = self.wait_for(amount, now).is_zero();
        if has_enough {
            self.borrow(amount, now);
        }
        has_enough
    }

    /// Spends `amount` tokens, going into debt if necessary. Returns how long the debt takes to
    /// repay.
    pub fn borrow(&mut self, amount: u32, now: Instant) -> Duration {
        self.full_at = self.full_at.max(now) + self.time_for(amount);
        self.wait_for(0, now)
    }

    /// Whether the bucket has refilled, so that the limiter is the same as a new one.
    pub fn is_full(&self, now: Instant) -> bool {
        self.full_at <= now
    }
}

/// Counts the keys that a visitor has typed since their event loop last caught up.
#[derive(Default)]
pub struct KeyBacklog(AtomicU32);

impl KeyBacklog {
    /// Counts one more key, and says whether there is room for it.
    pub fn admit_key(&self) -> bool {
        self.0.fetch_add(1, Relaxed) < MAX_WAITING_KEYS
    }

    /// Resets the count. The event loop calls this when it has handled its keys.
    pub fn catch_up(&self) {
        self.0.store(0, Relaxed);
    }
}

/// Lowers this thread's priority permanently, which slows it only when the CPU is busy. It does
/// nothing outside Linux, where threads have no nice value of their own.
pub fn lower_thread_priority() {
    #[cfg(target_os = "linux")]
    {
        const NICENESS: i32 = 10;
        // The visit works all the same if this is refused.
        let _ = rustix::process::nice(NICENESS);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_allowed_and_then_only_the_rate() {
        let mut limiter = RateLimiter::new(Rate { per_second: 5, burst: 20 });
        let start = Instant::now();
        let mut spent_at = |seconds| {
            (0..100).filter(|_| limiter.spend(1, start + Duration::from_secs(seconds))).count()
        };
        assert_eq!([0, 1, 1, 60].map(&mut spent_at), [20, 5, 0, 20]);
        assert_eq!(
            limiter.wait_for(1, start + Duration::from_secs(60)),
            Duration::from_millis(200)
        );
    }

    fn keys_admitted(backlog: &KeyBacklog, offered: u32) -> u32 {
        (0..offered).filter(|_| backlog.admit_key()).count() as u32
    }

    #[test]
    fn a_full_backlog_takes_keys_again_once_the_loop_has_caught_up() {
        let backlog = KeyBacklog::default();
        assert_eq!(keys_admitted(&backlog, 10_000), MAX_WAITING_KEYS);
        backlog.catch_up();
        assert_eq!(keys_admitted(&backlog, 3), 3);
    }

    #[test]
    fn work_beyond_the_burst_is_repaid_at_the_rate() {
        let mut limiter = RateLimiter::new(Rate { per_second: 50, burst: 100 });
        let now = Instant::now();
        let waits = [100, 25, 500].map(|amount| limiter.borrow(amount, now).as_millis());
        assert_eq!(waits, [0, 500, 10_500]);
    }
}
