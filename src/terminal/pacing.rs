//! Keeps frames from piling up on a slow link.
//!
//! A write returns as soon as the bytes are buffered, and SSH buffers megabytes. So each frame ends
//! with a status request, which every terminal since the VT100 answers once it has got that far.
//! While answers are owed, frames are held back; the next one then shows the state as it is by then.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

const REQUEST: &str = "\x1b[5n";
/// How long a terminal that has never answered is waited for.
const FIRST_ANSWER: Duration = Duration::from_millis(500);
/// An answer counts as lost after this, plus the time that its frame would take at 28 kbit/s.
const ROUND_TRIP: Duration = Duration::from_millis(1500);
const PER_BYTE: Duration = Duration::from_micros(280);

#[derive(Debug, Default)]
pub struct Pacing {
    has_answered: bool,
    /// For each answer that is owed, the oldest first, when it counts as lost.
    deadlines: VecDeque<Instant>,
}

impl Pacing {
    /// A first request, ahead of any frame, to learn whether the terminal answers at all.
    pub fn probe(&mut self, now: Instant) -> &'static str {
        self.deadlines.push_back(now + FIRST_ANSWER);
        REQUEST
    }

    /// What to send after a frame of `bytes`.
    pub fn frame_sent(&mut self, bytes: usize, now: Instant) -> &'static str {
        if !self.has_answered {
            return "";
        }
        self.deadlines.retain(|&deadline| deadline > now);
        // It waits in line behind any frame that is still under way.
        let start =
            self.deadlines.back().map_or(now + ROUND_TRIP, |&ahead| ahead.max(now + ROUND_TRIP));
        self.deadlines.push_back(start + PER_BYTE * bytes as u32);
        REQUEST
    }

    pub fn receipt(&mut self) {
        self.has_answered = true;
        self.deadlines.pop_front();
    }

    /// How much longer to wait, at most, until no more than `allowed` answers are owed.
    pub fn wait(&self, allowed: usize, now: Instant) -> Duration {
        self.deadlines
            .iter()
            .rev()
            .nth(allowed)
            .map_or(Duration::ZERO, |deadline| deadline.saturating_duration_since(now))
    }

    /// How long at most to hold back a frame. The clock may have one frame under way and the user
    /// one more, so the effect of a key is always in the very next frame.
    pub fn hold(&self, by_user: bool, now: Instant) -> Duration {
        self.wait(usize::from(by_user), now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_silent_terminal_is_asked_once_and_then_not_waited_for() {
        let mut pacing = Pacing::default();
        let start = Instant::now();
        pacing.probe(start);
        assert_eq!(
            (pacing.hold(true, start), pacing.hold(false, start)),
            (Duration::ZERO, FIRST_ANSWER)
        );
        assert_eq!(pacing.frame_sent(100, start), "");
        assert_eq!(pacing.hold(false, start + FIRST_ANSWER), Duration::ZERO);
    }

    #[test]
    fn a_key_overtakes_the_clock_and_a_lost_answer_is_soon_forgotten() {
        let mut pacing = Pacing::default();
        let start = Instant::now();
        let patience = ROUND_TRIP + PER_BYTE * 1000;
        pacing.receipt();
        assert_eq!(pacing.frame_sent(1000, start), REQUEST);
        assert_eq!(
            (pacing.hold(true, start), pacing.hold(false, start)),
            (Duration::ZERO, patience)
        );
        pacing.frame_sent(0, start);
        assert_eq!(pacing.hold(true, start), patience);
        pacing.frame_sent(0, start + patience);
        pacing.receipt();
        assert_eq!(pacing.wait(0, start + patience), Duration::ZERO);
    }
}
