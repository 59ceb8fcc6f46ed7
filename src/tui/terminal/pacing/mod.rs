//! Flow control for frames: none queue up on a slow link, yet a link with high latency stays busy.
//!
//! A write returns as soon as the bytes are buffered, and SSH buffers megabytes. So each frame ends
//! with a status request, which every terminal since the VT100 answers once it has got that far.
//! The answers give the link's round trip and its rate. A frame is held back while more bytes are
//! in flight than the link carries in one round trip, because any more would wait in a queue.
//!
//! Nothing here does I/O or reads a clock, so that the tests can simulate any link.

#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::tui::app::Playback;

/// Device Status Report, which a terminal answers with `ESC [ 0 n`.
const STATUS_REQUEST: &str = "\x1b[5n";
/// A terminal that has never answered holds up the replay for no longer than this.
const FIRST_ANSWER_WAIT: Duration = Duration::from_secs(1);
/// An answer is given up on when it is this much later than expected. A link may stall for five
/// seconds, and the rest allows for error in what was expected.
const ANSWER_GRACE: Duration = Duration::from_millis(5500);
/// How many frames may be in flight beyond those that a round trip holds at the top frame rate.
const SPARE_FRAMES: usize = 2;
/// About what a frame takes at 80×24 while the frame travels.
const MOTION_FRAME_BYTES: usize = 4000;

/// Why a frame is needed. `User` is more urgent than `Clock`, and compares as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    Clock,
    User,
}

/// A status request that has not been answered.
#[derive(Clone, Copy, Debug)]
struct StatusRequest {
    sent: Instant,
    /// The bytes between the request before it and this one.
    bytes: usize,
    /// Whether it went out only because the answers before it were given up on.
    is_retry: bool,
}

/// Tracks one terminal's status requests and answers, and decides when a frame may be sent.
#[derive(Debug, Default)]
pub struct Pacing {
    /// The oldest comes first. Answers come in order, so each belongs to the first of these.
    unanswered: VecDeque<StatusRequest>,
    last_answer: Option<Instant>,
    /// Bytes that were sent without a request, while the terminal seemed not to answer.
    unasked_bytes: usize,
    estimate: LinkEstimate,
}

impl Pacing {
    /// Notes that `frame` is being sent, and returns it with the requests that go with it.
    pub fn wrap(&mut self, frame: &str, now: Instant) -> String {
        if self.seems_mute(now) {
            self.unasked_bytes += frame.len();
            return frame.to_owned();
        }
        let is_retry = self.retry_time().is_some_and(|time| now >= time);
        if is_retry && self.has_lost_answers() {
            self.unanswered.clear();
        }
        let mut wrapped = String::new();
        // A request with nothing ahead of it measures the bare round trip.
        if self.unanswered.is_empty() && self.unasked_bytes == 0 && self.estimate.wants_round_trip()
        {
            wrapped += STATUS_REQUEST;
            self.unanswered.push_back(StatusRequest { sent: now, bytes: 0, is_retry: false });
        }
        let bytes = frame.len() + std::mem::take(&mut self.unasked_bytes);
        let is_retry = is_retry && !self.unanswered.is_empty();
        self.unanswered.push_back(StatusRequest { sent: now, bytes, is_retry });
        wrapped + frame + STATUS_REQUEST
    }

    /// Notes an answer. One that was not asked for is ignored.
    pub fn answer(&mut self, now: Instant) {
        if let Some(request) = self.unanswered.pop_front() {
            self.estimate.learn(request.bytes, request.sent, self.last_answer, now);
            self.last_answer = Some(now);
        }
    }

    /// How long to hold back a frame, unless an answer comes first.
    pub fn hold(&self, urgency: Urgency, now: Instant) -> Duration {
        // A frame for a key press may exceed the limit by one, so that the key's effect is always
        // in the very next frame.
        let counted = self.unanswered.len().saturating_sub(usize::from(urgency == Urgency::User));
        let in_flight = self.unanswered.iter().take(counted);
        let bytes: usize = in_flight.clone().map(|request| request.bytes).sum();
        let frames = in_flight.filter(|request| request.bytes > 0).count();
        // A fast link that stalls would take any number of bytes, so frames are limited too.
        let frames_in_round_trip = self.estimate.round_trip().div_duration_f64(Playback::FRAME);
        let max_frames = frames_in_round_trip as usize + SPARE_FRAMES;
        if bytes <= self.estimate.bytes_in_round_trip() && frames <= max_frames {
            return Duration::ZERO;
        }
        let until = self.first_answer_deadline().or(self.retry_time());
        until.map_or(Duration::ZERO, |time| time.saturating_duration_since(now))
    }

    /// How much longer the replay should wait to start, because the first picture is on its way.
    pub fn opening_wait(&self, now: Instant) -> Duration {
        if self.estimate.knows_rate() { Duration::ZERO } else { self.hold(Urgency::Clock, now) }
    }

    /// How much longer to wait for answers before the terminal is handed back, unless one comes.
    pub fn settling_wait(&self, now: Instant) -> Duration {
        self.give_up_time().map_or(Duration::ZERO, |time| time.saturating_duration_since(now))
    }

    /// Whether the link is known to carry motion, with half its rate to spare.
    pub fn has_room_for_motion(&self) -> bool {
        self.estimate.time_for(MOTION_FRAME_BYTES).is_some_and(|time| time <= Playback::FRAME / 2)
    }

    /// Stops expecting answers to the requests that have been sent.
    pub fn forget_unanswered(&mut self) {
        self.unanswered.clear();
    }

    fn first_answer_deadline(&self) -> Option<Instant> {
        let first = self.unanswered.front().filter(|_| self.last_answer.is_none())?;
        Some(first.sent + FIRST_ANSWER_WAIT)
    }

    /// Whether the terminal has never answered, and has had long enough to.
    fn seems_mute(&self, now: Instant) -> bool {
        self.first_answer_deadline().is_some_and(|deadline| now >= deadline)
    }

    /// When the next answer will be too late to be worth waiting for.
    fn give_up_time(&self) -> Option<Instant> {
        let next = self.unanswered.front()?;
        let since = self.last_answer.map_or(next.sent, |answer| answer.max(next.sent));
        Some(since + self.estimate.longest_delivery(next.bytes) + ANSWER_GRACE)
    }

    /// When a frame is let through in spite of the silence, to see whether the link is still there.
    fn retry_time(&self) -> Option<Instant> {
        let last_retry = self.unanswered.back().filter(|request| request.is_retry);
        self.give_up_time().max(last_retry.map(|retry| retry.sent + ANSWER_GRACE))
    }

    /// Whether some answers were lost: one has come since a retry, but not the retry's own. A link
    /// that had only stalled would have delivered them all.
    fn has_lost_answers(&self) -> bool {
        self.unanswered
            .iter()
            .any(|request| request.is_retry && self.last_answer > Some(request.sent))
    }
}

/// A longer round trip than this may have included a stall, so it is measured again.
const MAX_TRUSTED_ROUND_TRIP: Duration = Duration::from_millis(500);
/// However long the round trip seems, it is taken to be at most this.
const MAX_ROUND_TRIP: Duration = Duration::from_secs(2);
/// The weight that earlier measurements keep in the moving average when a frame is timed.
const DECAY: f64 = 0.7;
/// The time for a byte on a link whose rate is not yet known, which is that of 28 kbit/s.
const UNKNOWN_SECONDS_PER_BYTE: f64 = 8.0 / 28_000.0;
/// The time for a byte on the slowest link that is waited for, which is that of 9,600 baud.
const MAX_SECONDS_PER_BYTE: f64 = 10.0 / 9_600.0;

/// The link's round trip and rate, as estimated from the times of the answers.
#[derive(Debug, Default)]
struct LinkEstimate {
    /// The quickest answer so far.
    quickest: Option<Duration>,
    /// Recent frames took this many seconds, beyond the round trip, for this many bytes.
    seconds: f64,
    bytes: f64,
}

impl LinkEstimate {
    /// Learns from an answer that came `now`, to a request that was `sent` behind `bytes`.
    fn learn(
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
        self.seconds = self.seconds * DECAY + now.saturating_duration_since(earliest).as_secs_f64();
        self.bytes = self.bytes * DECAY + bytes as f64;
    }

    /// Whether the round trip should be measured, because it is unknown or suspiciously long.
    fn wants_round_trip(&self) -> bool {
        self.quickest.is_none_or(|quickest| quickest > MAX_TRUSTED_ROUND_TRIP)
    }

    fn round_trip(&self) -> Duration {
        self.quickest.unwrap_or_default().min(MAX_ROUND_TRIP)
    }

    fn knows_rate(&self) -> bool {
        self.bytes > 0.0
    }

    /// How many bytes can be in flight with none of them waiting in a queue.
    fn bytes_in_round_trip(&self) -> usize {
        // The cast turns the infinite rate of an instant link into the largest number.
        self.seconds_per_byte().map_or(0, |cost| (self.round_trip().as_secs_f64() / cost) as usize)
    }

    /// The longest that an answer behind `bytes` should take if the link does not stall.
    fn longest_delivery(&self, bytes: usize) -> Duration {
        let cost = self.seconds_per_byte().map_or(UNKNOWN_SECONDS_PER_BYTE, |cost| 2.0 * cost);
        let round_trip = self.quickest.map_or(MAX_ROUND_TRIP, |_| self.round_trip());
        round_trip + Duration::from_secs_f64(cost.min(MAX_SECONDS_PER_BYTE) * bytes as f64)
    }

    /// How long the link takes to carry `bytes`, if its rate is known.
    fn time_for(&self, bytes: usize) -> Option<Duration> {
        self.seconds_per_byte().map(|cost| Duration::from_secs_f64(cost * bytes as f64))
    }

    fn seconds_per_byte(&self) -> Option<f64> {
        self.knows_rate().then(|| self.seconds / self.bytes)
    }
}
