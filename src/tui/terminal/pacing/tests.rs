//! Tests of pacing on simulated links, with a virtual clock.

use std::ops::Range;

use proptest::prelude::*;

use super::*;
use crate::board::tiling::tests::seeded;

const AMPLE: u32 = 100_000_000;
const MODEM: u32 = 56_000 / 8;
const FIRST_FRAME_BYTES: usize = 6_000;
const FRAME_BYTES: usize = 1_200;
/// The simulation advances by this much at a time.
const TICK: Duration = Duration::from_millis(2);

fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// A program that sends frames over a link with an unlimited buffer.
struct Simulation {
    pacing: Pacing,
    start: Instant,
    /// This time and those in the fields below are measured from `start`.
    now: Duration,
    round_trip: Duration,
    bytes_per_second: u32,
    /// Nothing leaves the link's queue during this time.
    stall: Range<Duration>,
    /// When the link will have sent everything in its queue.
    idle_at: Duration,
    /// The arrival time of each answer in flight.
    answers: VecDeque<Duration>,
    frames: Vec<Duration>,
}

impl Simulation {
    fn new(round_trip: Duration, bytes_per_second: u32) -> Self {
        Self {
            pacing: Pacing::default(),
            start: Instant::now(),
            now: Duration::ZERO,
            round_trip,
            bytes_per_second,
            stall: Duration::ZERO..Duration::ZERO,
            idle_at: Duration::ZERO,
            answers: VecDeque::new(),
            frames: Vec::new(),
        }
    }

    fn clock(&self) -> Instant {
        self.start + self.now
    }

    fn send(&mut self, bytes: usize) {
        let wrapped = self.pacing.wrap(&"x".repeat(bytes), self.clock());
        self.frames.push(self.now);
        for part in wrapped.split_inclusive(STATUS_REQUEST) {
            let begins = self.idle_at.max(self.now);
            self.idle_at = begins + Duration::from_secs(part.len() as u64) / self.bytes_per_second;
            if begins < self.stall.end && self.idle_at > self.stall.start {
                self.idle_at += self.stall.end - begins.max(self.stall.start);
            }
            if part.ends_with(STATUS_REQUEST) {
                self.answers.push_back(self.idle_at + self.round_trip);
            }
        }
    }

    fn tick(&mut self) {
        self.now += TICK;
        while let Some(&time) = self.answers.front().filter(|&&time| time <= self.now) {
            self.answers.pop_front();
            self.pacing.answer(self.start + time);
        }
    }

    /// Sends a frame as often as the pacing and the top frame rate allow, for `time`.
    fn play(&mut self, time: Duration, frame_bytes: usize) {
        let end = self.now + time;
        while self.now < end {
            let is_due = self.frames.last().is_none_or(|&last| self.now >= last + Playback::FRAME);
            if is_due && self.pacing.hold(Urgency::Clock, self.clock()).is_zero() {
                self.send(frame_bytes);
            }
            self.tick();
        }
    }

    /// Waits as the program does before it ends, and returns how long that took.
    fn settle(&mut self) -> Duration {
        let start = self.now;
        while !self.pacing.settling_wait(self.clock()).is_zero() {
            self.tick();
        }
        self.now - start
    }

    fn frames_in_last_second(&self) -> usize {
        self.frames.iter().filter(|&&time| time + ms(1000) >= self.now).count()
    }

    /// How many frames' worth of bytes wait in the link's queue.
    fn backlog(&self) -> f64 {
        let seconds = self.idle_at.saturating_sub(self.now).as_secs_f64();
        seconds * f64::from(self.bytes_per_second) / FRAME_BYTES as f64
    }
}

fn playing(round_trip: Duration, bytes_per_second: u32) -> Simulation {
    let mut link = Simulation::new(round_trip, bytes_per_second);
    link.send(FIRST_FRAME_BYTES);
    link.play(ms(3000), FRAME_BYTES);
    link
}

#[test]
fn lag_alone_costs_no_frames() {
    for round_trip in [0, 30, 300, 800] {
        assert_eq!(playing(ms(round_trip), AMPLE).frames_in_last_second(), 25, "{round_trip} ms");
    }
}

#[test]
fn a_slow_link_is_kept_busy_and_a_key_waits_behind_little() {
    for round_trip in [0, 100, 300, 800] {
        let mut link = playing(ms(round_trip), MODEM);
        link.play(ms(3000), FRAME_BYTES);
        for _ in 0..500 {
            link.play(TICK, FRAME_BYTES);
            assert!(link.backlog() < 2.0, "{} frames at {round_trip} ms", link.backlog());
            assert_eq!(link.pacing.hold(Urgency::User, link.clock()), Duration::ZERO);
        }
        assert!(link.frames_in_last_second() >= 4, "{round_trip} ms");
    }
}

#[test]
fn a_stall_of_any_length_holds_frames_back_and_is_then_forgotten() {
    for length in [3_000, 20_000] {
        let mut link = playing(ms(300), AMPLE);
        link.stall = link.now..link.now + ms(length);
        let frames_before = link.frames.len();
        link.play(ms(length), FRAME_BYTES);
        assert!(link.frames.len() - frames_before <= 14);
        link.play(ms(4000), FRAME_BYTES);
        assert_eq!(link.frames_in_last_second(), 25);
        link.settle();
        assert!(link.answers.is_empty());
    }
}

#[test]
fn a_lost_answer_is_written_off() {
    let mut link = playing(Duration::ZERO, MODEM);
    assert!(link.answers.pop_front().is_some());
    link.play(ms(15_000), FRAME_BYTES);
    assert!(link.frames_in_last_second() >= 5);
    assert!(link.settle() < ms(500));
}

#[test]
fn a_terminal_that_never_answers_is_soon_neither_asked_nor_waited_for() {
    let mut link = playing(Duration::MAX / 2, AMPLE);
    assert_eq!((link.frames_in_last_second(), link.answers.len()), (25, 2));
    link.play(ms(5000), FRAME_BYTES);
    assert_eq!(link.settle(), Duration::ZERO);
}

#[test]
fn a_dead_link_is_given_up_within_seven_seconds() {
    for bytes_per_second in [MODEM, AMPLE] {
        let mut link = playing(ms(300), bytes_per_second);
        link.answers.clear();
        assert!(link.settle() < ms(7000));
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn no_answer_is_left_for_the_shell_on_a_link_that_comes_back_within_five_seconds(
        round_trip in 0..1500u64,
        bytes_per_second in prop_oneof![3_500..20_000u32, 20_000..AMPLE],
        stall_start in prop_oneof![Just(0), 0..8000u64],
        stall_length in prop_oneof![Just(0), Just(5000), 0..5000u64],
        first_frame_bytes in 100..40_000usize,
        frame_bytes in 20..20_000usize,
        playing_time in prop_oneof![Just(0), 0..12_000u64],
    ) {
        let mut link = Simulation::new(ms(round_trip), bytes_per_second);
        link.stall = ms(stall_start)..ms(stall_start + stall_length);
        link.send(first_frame_bytes);
        link.play(ms(playing_time), frame_bytes);
        link.settle();
        prop_assert_eq!(link.answers, []);
    }
}
