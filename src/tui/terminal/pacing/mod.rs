//! Flow control that stops frames queuing up on a slow link, yet keeps a high-latency link busy.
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
/// The longest that the replay waits for a terminal that has never answered.
const FIRST_ANSWER_WAIT: Duration = Duration::from_secs(1);
/// How overdue an answer may be before it is given up on. This allows for a stall of five seconds,
/// plus a margin for error in the estimate.
const ANSWER_GRACE: Duration = Duration::from_millis(5500);
/// How many frames may be in flight beyond those sent in one round trip at the top frame rate.
const SPARE_FRAMES: usize = 2;
/// The approximate size of one screen update at 80×24 while the sub-board's frame is animated.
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
    /// The number of bytes sent between the previous request and this one.
    bytes: usize,
    /// Whether this request was sent only because the earlier ones timed out.
    is_retry: bool,
}

/// Tracks one terminal's status requests and answers, and decides when a frame may be sent.
#[derive(Debug, Default)]
pub struct Pacing {
    /// Oldest first. Answers arrive in order, so each one matches the request at the front.
    unanswered: VecDeque<StatusRequest>,
    last_answer: Option<Instant>,
    /// Bytes that were sent without a request, while the terminal seemed not to answer.
    unasked_bytes: usize,
    estimate: LinkEstimate,
}

impl Pacing {
    /// Records that `frame` is being sent, and returns it with any status requests added.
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

    /// Records an answer. An unsolicited answer is ignored.
    pub fn answer(&mut self, now: Instant) {
        if let Some(request) = self.unanswered.pop_front() {
            self.estimate.learn(request.bytes, request.sent, self.last_answer, now);
            self.last_answer = Some(now);
        }
    }

    /// Returns how long to hold back the next frame. An answer may end the wait sooner.
    pub fn hold(&self, urgency: Urgency, now: Instant) -> Duration {
        // A frame for a key press may exceed the limit by one, so that the key's effect is always
        // in the very next frame.
        let counted = self.unanswered.len().saturating_sub(usize::from(urgency == Urgency::User));
        let in_flight = self.unanswered.iter().take(counted);
        let bytes: usize = in_flight.clone().map(|request| request.bytes).sum();
        let frames = in_flight.filter(|request| request.bytes > 0).count();
        // A fast link's byte limit is huge, so limit the frames too, in case the link stalls.
        let frames_in_round_trip = self.estimate.round_trip().div_duration_f64(Playback::FRAME);
        let max_frames = frames_in_round_trip as usize + SPARE_FRAMES;
        if bytes <= self.estimate.bytes_in_round_trip() && frames <= max_frames {
            return Duration::ZERO;
        }
        let until = self.first_answer_deadline().or(self.retry_time());
        until.map_or(Duration::ZERO, |time| time.saturating_duration_since(now))
    }

    /// Returns how much longer to delay the replay's start while the first frame is in flight.
    pub fn opening_wait(&self, now: Instant) -> Duration {
        if self.estimate.knows_rate() { Duration::ZERO } else { self.hold(Urgency::Clock, now) }
    }

    /// Returns how much longer to wait for the next answer before restoring the terminal.
    pub fn settling_wait(&self, now: Instant) -> Duration {
        self.give_up_time().map_or(Duration::ZERO, |time| time.saturating_duration_since(now))
    }

    /// Whether the link is known to be fast enough for animation, with half its rate to spare.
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

    /// Returns the time at which to give up waiting for the next answer.
    fn give_up_time(&self) -> Option<Instant> {
        let next = self.unanswered.front()?;
        let since = self.last_answer.map_or(next.sent, |answer| answer.max(next.sent));
        Some(since + self.estimate.longest_delivery(next.bytes) + ANSWER_GRACE)
    }

    /// Returns when to send a frame despite the missing answers, to test whether the link is alive.
    fn retry_time(&self) -> Option<Instant> {
        let last_retry = self.unanswered.back().filter(|request| request.is_retry);
        self.give_up_time().max(last_retry.map(|retry| retry.sent + ANSWER_GRACE))
    }

    /// Whether some answers were lost: an answer has arrived since a retry was sent, but the retry
    /// is still unanswered. A link that had only stalled would have delivered every answer.
    fn has_lost_answers(&self) -> bool {
        self.unanswered
            .iter()
            .any(|request| request.is_retry && self.last_answer > Some(request.sent))
    }
}

/// A longer round trip than this may have included a stall, so it is measured again.
const MAX_TRUSTED_ROUND_TRIP: Duration = Duration::from_millis(500);
/// The cap on the estimated round trip.
const MAX_ROUND_TRIP: Duration = Duration::from_secs(2);
/// The weight that earlier measurements keep in the moving average when a frame is timed.
const DECAY: f64 = 0.7;
/// The time per byte that is assumed until the link's rate is known: 28 kbit/s.
const UNKNOWN_SECONDS_PER_BYTE: f64 = 8.0 / 28_000.0;
/// The time per byte on the slowest link that timeouts allow for: 9,600 baud.
const MAX_SECONDS_PER_BYTE: f64 = 10.0 / 9_600.0;

/// The link's round trip and rate, as estimated from the times of the answers.
#[derive(Debug, Default)]
struct LinkEstimate {
    /// The shortest time so far from a request to its answer.
    quickest: Option<Duration>,
    /// Decaying sums over recent frames: their time beyond the round trip, and their bytes.
    seconds: f64,
    bytes: f64,
}

impl LinkEstimate {
    /// Updates the estimate from an answer that arrived `now`, to a request that was written at
    /// `sent` after `bytes` bytes of frames.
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
        // An instant link has an infinite rate, which the cast saturates to `usize::MAX`.
        self.seconds_per_byte().map_or(0, |cost| (self.round_trip().as_secs_f64() / cost) as usize)
    }

    /// Returns the longest an answer should take when `bytes` precede its request, barring a stall.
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
