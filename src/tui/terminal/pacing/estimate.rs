//! What the answers so far say about a link.

use std::time::{Duration, Instant};

/// A longer round trip than this may have included a stall, so it is measured again.
const MAX_TRUSTED_ROUND_TRIP: Duration = Duration::from_millis(500);
/// However long the round trip seems, it is taken to be at most this.
const MAX_ROUND_TRIP: Duration = Duration::from_secs(2);
/// The weight that the earlier frames keep when another has been timed.
const MEMORY: f64 = 0.7;
/// The time for a byte on a link whose rate is not yet known, which is that of 28 kbit/s.
const UNKNOWN_SECONDS_PER_BYTE: f64 = 8.0 / 28_000.0;
/// The time for a byte on the slowest link that is waited for, which is that of 9,600 baud.
const MAX_SECONDS_PER_BYTE: f64 = 10.0 / 9_600.0;

#[derive(Debug, Default)]
pub struct Estimate {
    /// The quickest answer so far.
    quickest: Option<Duration>,
    /// Recent frames took this many seconds, beyond the round trip, for this many bytes.
    seconds: f64,
    bytes: f64,
}

impl Estimate {
    /// Learns from an answer that came `now`, to a request that was `sent` behind `bytes`.
    pub fn learn(
        &mut self,
        bytes: usize,
        sent: Instant,
        previous_answer: Option<Instant>,
        now: Instant,
    ) {
        let quickest = self.quickest.map_or(now - sent, |quickest| quickest.min(now - sent));
        self.quickest = Some(quickest);
        if bytes == 0 {
            return;
        }
        // With no bytes to carry, the answer would have come after a round trip, or straight after
        // the one before it.
        let earliest =
            previous_answer.map_or(sent + quickest, |answer| answer.max(sent + quickest));
        self.seconds =
            self.seconds * MEMORY + now.saturating_duration_since(earliest).as_secs_f64();
        self.bytes = self.bytes * MEMORY + bytes as f64;
    }

    pub fn wants_round_trip(&self) -> bool {
        self.quickest.is_none_or(|quickest| quickest > MAX_TRUSTED_ROUND_TRIP)
    }

    pub fn round_trip(&self) -> Duration {
        self.quickest.unwrap_or_default().min(MAX_ROUND_TRIP)
    }

    pub fn knows_rate(&self) -> bool {
        self.bytes > 0.0
    }

    /// How many bytes can be in flight with none of them waiting in a queue.
    pub fn bytes_in_round_trip(&self) -> usize {
        // The cast turns the infinite rate of an instant link into the largest number.
        self.seconds_per_byte().map_or(0, |cost| (self.round_trip().as_secs_f64() / cost) as usize)
    }

    /// The longest that an answer behind `bytes` should take if the link does not stall.
    pub fn longest_delivery(&self, bytes: usize) -> Duration {
        let cost = self.seconds_per_byte().map_or(UNKNOWN_SECONDS_PER_BYTE, |cost| 2.0 * cost);
        let round_trip = self.quickest.map_or(MAX_ROUND_TRIP, |_| self.round_trip());
        round_trip + Duration::from_secs_f64(cost.min(MAX_SECONDS_PER_BYTE) * bytes as f64)
    }

    /// How long the link takes to carry `bytes`, if its rate is known.
    pub fn time_for(&self, bytes: usize) -> Option<Duration> {
        self.seconds_per_byte().map(|cost| Duration::from_secs_f64(cost * bytes as f64))
    }

    fn seconds_per_byte(&self) -> Option<f64> {
        self.knows_rate().then(|| self.seconds / self.bytes)
    }
}
