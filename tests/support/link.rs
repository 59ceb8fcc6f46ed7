//! A simulated network link between the program and the screen: slow, laggy or stalled.

use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// The properties of a link and of the terminal behind it. Like SSH, a link buffers without limit.
#[derive(Clone, Copy, Default)]
pub struct Link {
    pub bytes_per_second: Option<u32>,
    pub round_trip: Duration,
    /// The terminal does not answer status requests.
    pub is_mute: bool,
    /// The terminal says that it draws `─` two columns wide.
    pub has_double_lines: bool,
}

impl Link {
    pub fn slow(bytes_per_second: u32) -> Self {
        Self { bytes_per_second: Some(bytes_per_second), ..Self::default() }
    }

    pub fn laggy(milliseconds: u64) -> Self {
        Self { round_trip: Duration::from_millis(milliseconds), ..Self::default() }
    }

    pub fn mute() -> Self {
        Self { is_mute: true, ..Self::default() }
    }

    /// How long the link takes to send `length` bytes.
    pub fn time_for(self, length: usize) -> Duration {
        self.bytes_per_second
            .map_or(Duration::ZERO, |rate| Duration::from_secs(length as u64) / rate)
    }
}

/// Delivers items in order, each a fixed delay after it was sent.
#[derive(Clone)]
pub struct DelayLine<T> {
    sender: Sender<(Instant, T)>,
    delay: Duration,
}

impl<T: Send + 'static> DelayLine<T> {
    pub fn new(delay: Duration, mut deliver: impl FnMut(T) + Send + 'static) -> Self {
        let (sender, items) = mpsc::channel();
        thread::spawn(move || {
            for (due, item) in items {
                sleep_until(due);
                deliver(item);
            }
        });
        Self { sender, delay }
    }

    pub fn send(&self, item: T) {
        let _ = self.sender.send((Instant::now() + self.delay, item));
    }
}

pub fn sleep_until(time: Instant) {
    thread::sleep(time.saturating_duration_since(Instant::now()));
}
