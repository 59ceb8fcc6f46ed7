//! Keeps frames from piling up on a slow link, and a laggy link busy.
//!
//! A write returns as soon as the bytes are buffered, and SSH buffers megabytes. So each frame ends
//! with a status request, which every terminal since the VT100 answers once it has got that far.
//! The answers give the link's round trip and its rate. A frame is held back while more bytes are
//! in flight than the link carries in one round trip, because any more would wait in a queue.
//!
//! Nothing here does I/O or reads a clock, so that the tests can simulate any link.

mod estimate;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::tui::app::Playback;
use estimate::Estimate;

const REQUEST: &str = "\x1b[5n";
/// A terminal that has never answered holds up the replay for no longer than this.
const FIRST_ANSWER_WAIT: Duration = Duration::from_secs(1);
/// An answer is given up on when it is this much later than expected. A link may stall for five
/// seconds, and the rest allows for error in what was expected.
const PATIENCE: Duration = Duration::from_millis(5500);
/// How many frames may be in flight beyond those that a round trip holds at the top frame rate.
const SPARE_FRAMES: usize = 2;
/// About what a frame takes at 80×24 while the view glides.
const MOTION_FRAME_BYTES: usize = 4000;

/// What has made a frame necessary. The later one is the more urgent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    Clock,
    User,
}

/// A status request that has not been answered.
#[derive(Clone, Copy, Debug)]
struct Request {
    sent: Instant,
    /// The bytes between the request before it and this one.
    bytes: usize,
    /// Whether it went out only because the answers before it were given up on.
    is_retry: bool,
}

/// The account of requests and answers on one terminal.
#[derive(Debug, Default)]
pub struct Pacing {
    /// The oldest comes first. Answers come in order, so each belongs to the first of these.
    owed: VecDeque<Request>,
    last_answer: Option<Instant>,
    /// Bytes that were sent without a request, while the terminal seemed not to answer.
    unasked_bytes: usize,
    estimate: Estimate,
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
            self.owed.clear();
        }
        let mut wrapped = String::new();
        // A request with nothing ahead of it measures the bare round trip.
        if self.owed.is_empty() && self.unasked_bytes == 0 && self.estimate.wants_round_trip() {
            wrapped += REQUEST;
            self.owed.push_back(Request { sent: now, bytes: 0, is_retry: false });
        }
        let bytes = frame.len() + std::mem::take(&mut self.unasked_bytes);
        let is_retry = is_retry && !self.owed.is_empty();
        self.owed.push_back(Request { sent: now, bytes, is_retry });
        wrapped + frame + REQUEST
    }

    /// Notes an answer. One that was not asked for is ignored.
    pub fn answer(&mut self, now: Instant) {
        if let Some(request) = self.owed.pop_front() {
            self.estimate.learn(request.bytes, request.sent, self.last_answer, now);
            self.last_answer = Some(now);
        }
    }

    /// How long to hold back a frame, unless an answer comes first.
    pub fn hold(&self, urgency: Urgency, now: Instant) -> Duration {
        // The user may have one frame more under way than the clock, so that the effect of a key
        // is always in the very next frame.
        let counted = self.owed.len().saturating_sub(usize::from(urgency == Urgency::User));
        let in_flight = self.owed.iter().take(counted);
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

    /// Stops expecting the answers that are owed.
    pub fn forget_owed(&mut self) {
        self.owed.clear();
    }

    fn first_answer_deadline(&self) -> Option<Instant> {
        let first = self.owed.front().filter(|_| self.last_answer.is_none())?;
        Some(first.sent + FIRST_ANSWER_WAIT)
    }

    fn seems_mute(&self, now: Instant) -> bool {
        self.first_answer_deadline().is_some_and(|deadline| now >= deadline)
    }

    /// When the next answer will be too late to be worth waiting for.
    fn give_up_time(&self) -> Option<Instant> {
        let next = self.owed.front()?;
        let since = self.last_answer.map_or(next.sent, |answer| answer.max(next.sent));
        Some(since + self.estimate.longest_delivery(next.bytes) + PATIENCE)
    }

    /// When a frame is let through in spite of the silence, to see whether the link is still there.
    fn retry_time(&self) -> Option<Instant> {
        let last_retry = self.owed.back().filter(|request| request.is_retry);
        self.give_up_time().max(last_retry.map(|retry| retry.sent + PATIENCE))
    }

    /// Whether the terminal has answered since a retry, and yet still owes that retry's answer.
    /// A link that had only stalled would have delivered them all.
    fn has_lost_answers(&self) -> bool {
        self.owed.iter().any(|request| request.is_retry && self.last_answer > Some(request.sent))
    }
}
