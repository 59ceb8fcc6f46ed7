//! Writes the frames of a live recording on a second thread, so that no key waits for them.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use anyhow::{Result, anyhow};

use super::{MAX_IDLE, Writer};
use crate::output::recording::{FrameSink, Schedule, settle};
use crate::tui::LoopHooks;
use crate::tui::app::{App, Playback};

/// A copy of the app as it was drawn, and the time at which it appeared.
struct Frame {
    app: App,
    shown_at: Instant,
}

/// Hands each frame to the thread that writes it.
pub struct ScreenWriter {
    frames: Sender<Frame>,
    thread: JoinHandle<Result<()>>,
    /// Why the thread has stopped, if it has failed.
    failure: Arc<OnceLock<String>>,
}

impl ScreenWriter {
    /// Starts the thread that gives frames to `sink`.
    pub fn spawn(sink: Box<dyn FrameSink + Send>) -> Self {
        let (frames, receiver) = mpsc::channel();
        let failure = Arc::<OnceLock<String>>::default();
        let shared = Arc::clone(&failure);
        let report = move |error: &anyhow::Error| _ = shared.set(error.to_string());
        let thread = thread::spawn(move || write_frames(&receiver, sink).inspect_err(report));
        Self { frames, thread, failure }
    }
}

impl LoopHooks for ScreenWriter {
    fn after_frame(&mut self, app: &App) {
        // If the thread has failed, `finish` says why.
        let _ = self.frames.send(Frame { app: app.clone(), shown_at: Instant::now() });
    }
}

impl Writer for ScreenWriter {
    fn failure(&self) -> Option<String> {
        self.failure.get().cloned()
    }

    fn finish(self: Box<Self>) -> Result<()> {
        drop(self.frames);
        self.thread.join().map_err(|_| anyhow!("the recording broke off"))?
    }
}

/// Passes `frames` to `sink` until the channel closes, and shortens long pauses.
fn write_frames(frames: &Receiver<Frame>, mut sink: Box<dyn FrameSink + Send>) -> Result<()> {
    let mut seconds = 0.0;
    let mut last_change: Option<Instant> = None;
    let mut last_app = None;
    while let Ok(oldest) = frames.recv() {
        // A sink that falls behind skips to the newest frame, so that no queue builds up.
        let Frame { app, shown_at } = frames.try_iter().last().unwrap_or(oldest);
        let pause = last_change.map(|last| (shown_at - last).min(MAX_IDLE)).unwrap_or_default();
        if sink.add_frame(&app, seconds + pause.as_secs_f64())? {
            seconds += pause.as_secs_f64();
            last_change = Some(shown_at);
        }
        last_app = Some(app);
    }
    if let Some(mut app) = last_app
        && settle(&mut app)
    {
        seconds += Playback::FRAME.as_secs_f64();
        sink.add_frame(&app, seconds)?;
    }
    sink.finish(seconds + Schedule::FINAL_PAUSE)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::tui::app::tests::after;

    /// Reports the time of each frame and of the end.
    struct Times(Sender<f64>);

    impl FrameSink for Times {
        fn add_frame(&mut self, _: &App, seconds: f64) -> Result<bool> {
            self.0.send(seconds)?;
            Ok(true)
        }

        fn finish(self: Box<Self>, seconds: f64) -> Result<()> {
            Ok(self.0.send(seconds)?)
        }
    }

    #[test]
    fn only_a_long_pause_is_shortened() {
        let (sender, times) = mpsc::channel();
        let writer = Box::new(ScreenWriter::spawn(Box::new(Times(sender))));
        let start = Instant::now();
        let recorded = [0, 500, 60_500, 61_500].map(|milliseconds| {
            let shown_at = start + Duration::from_millis(milliseconds);
            writer.frames.send(Frame { app: after("", ""), shown_at }).unwrap();
            times.recv().unwrap()
        });
        writer.finish().unwrap();
        assert_eq!((recorded, times.recv().unwrap()), ([0.0, 0.5, 3.5, 4.5], 6.5));
    }
}
