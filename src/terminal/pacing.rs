//! Keeps frames from piling up on a slow link.
//!
//! A write returns as soon as the bytes are buffered, and SSH buffers megabytes. So each frame ends
//! with a status request, which every terminal since the VT100 answers once it has got that far.
//! While answers are owed, frames are held back; the next one then shows the state as it is by then.

use std::time::{Duration, Instant};

const REQUEST: &str = "\x1b[5n";
/// How long a terminal that has never answered is waited for.
const FIRST_ANSWER: Duration = Duration::from_millis(500);
/// After this an answer counts as lost. A wide frame takes seconds at 56 kbit/s.
const LOST: Duration = Duration::from_secs(10);

#[derive(Debug, Default)]
pub struct Pacing {
    has_answered: bool,
    owed: usize,
    last_request: Option<Instant>,
}

impl Pacing {
    /// A first request, ahead of any frame, to learn whether the terminal answers at all.
    pub fn probe(&mut self, now: Instant) -> &'static str {
        (self.owed, self.last_request) = (1, Some(now));
        REQUEST
    }

    /// What to send after a frame.
    pub fn frame_sent(&mut self, now: Instant) -> &'static str {
        if !self.has_answered {
            return "";
        }
        self.owed = if self.outstanding(now).is_some() { self.owed + 1 } else { 1 };
        self.last_request = Some(now);
        REQUEST
    }

    pub fn receipt(&mut self) {
        self.has_answered = true;
        self.owed = self.owed.saturating_sub(1);
    }

    /// After a stop: whoever had the terminal has also had its answers.
    pub fn write_off(&mut self) {
        self.owed = 0;
    }

    /// How much longer an answer that is owed is worth waiting for.
    pub fn outstanding(&self, now: Instant) -> Option<Duration> {
        let patience = if self.has_answered { LOST } else { FIRST_ANSWER };
        patience
            .checked_sub(now - self.last_request?)
            .filter(|left| self.owed > 0 && !left.is_zero())
    }

    /// How long at most to hold back a frame. The clock may have one frame under way and the user
    /// one more, so the effect of a key is always in the very next frame.
    pub fn hold(&self, by_user: bool, now: Instant) -> Duration {
        self.outstanding(now).filter(|_| self.owed > usize::from(by_user)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_silent_terminal_is_asked_once_and_then_not_waited_for() {
        let (mut pacing, start) = (Pacing::default(), Instant::now());
        pacing.probe(start);
        assert_eq!(
            (pacing.hold(true, start), pacing.hold(false, start)),
            (Duration::ZERO, FIRST_ANSWER)
        );
        assert_eq!(pacing.frame_sent(start), "");
        assert_eq!(pacing.hold(false, start + FIRST_ANSWER), Duration::ZERO);
    }

    #[test]
    fn a_key_overtakes_the_clock_and_a_lost_answer_is_forgotten() {
        let (mut pacing, start) = (Pacing::default(), Instant::now());
        pacing.receipt();
        assert_eq!(pacing.frame_sent(start), REQUEST);
        assert_eq!((pacing.hold(true, start), pacing.hold(false, start)), (Duration::ZERO, LOST));
        pacing.frame_sent(start);
        assert_eq!(pacing.hold(true, start), LOST);
        pacing.frame_sent(start + LOST);
        pacing.receipt();
        assert_eq!(pacing.outstanding(start + LOST), None);
    }
}
