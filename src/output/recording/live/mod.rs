//! Records what someone does at the keyboard, while they do it.
//!
//! A [`LiveRecording`] is a hook of the event loop. It delegates to `screen`, which writes the
//! frames to a GIF or a cast, or to `transcript`, which writes the keys as a script. Both write to
//! the file as they go, and do not hold the recording in memory.

mod screen;
#[cfg(test)]
mod tests;
mod transcript;

use std::io::BufWriter;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::{Result, bail};
use parking_lot::Mutex;

use super::{FrameSink, Undrawable};
use crate::output::GrowingFile;
use crate::text::Phrase;
use crate::text::notation::printable_path;
use crate::tui::app::{App, Key};
use crate::tui::terminal::Event;
use crate::tui::watch::WATCH_INTERVAL;
use crate::tui::{LoopHooks, Waker};

/// Longer pauses are shortened to this, since nobody wants to watch a still screen.
const MAX_IDLE: Duration = Duration::from_secs(3);

/// Event-loop hooks that write a recording to a file.
trait Writer: LoopHooks + Send {
    /// Why the file can no longer be written, if it cannot.
    fn failure(&self) -> Option<String>;

    /// Ends the file, or returns the error that stopped the writing.
    fn finish(self: Box<Self>) -> Result<()>;
}

struct Take {
    writer: Box<dyn Writer>,
    file: GrowingFile,
}

/// A recording in progress. Clones share it, so that a signal can end it from another thread.
#[derive(Clone)]
pub struct LiveRecording(Arc<Mutex<Option<Take>>>);

impl LiveRecording {
    /// Records the screen in `file`, through the sink that `open` makes for it.
    pub fn of_screen(
        file: GrowingFile,
        open: impl FnOnce(BufWriter<GrowingFile>) -> Result<Box<dyn FrameSink + Send>>,
    ) -> Result<Self> {
        let sink =
            open(BufWriter::new(file.clone())).inspect_err(|_| _ = file.clone().salvage())?;
        Ok(Self::new(screen::ScreenWriter::spawn(sink), file))
    }

    /// Records the keys in `file` as a script. `command`, the command line that plays the script,
    /// goes in a comment at the top. The script begins with the `opening` key, if there is one.
    pub fn of_keys(file: GrowingFile, command: &str, opening: Option<Key>) -> Self {
        let mut copy = file.clone();
        let rewrite = move |offset, text: &str| copy.rewrite_from(offset, text.as_bytes());
        Self::new(transcript::Transcript::new(rewrite, command, opening), file)
    }

    fn new(writer: impl Writer + 'static, file: GrowingFile) -> Self {
        Self(Arc::new(Mutex::new(Some(Take { writer: Box::new(writer), file }))))
    }

    /// Ends the file, and only then lets it replace an old file. A second call only waits for the
    /// first call to finish.
    pub fn finish(&self) -> Result<()> {
        let mut take = self.0.lock();
        let Some(Take { writer, file }) = take.take() else { return Ok(()) };
        let cause = match writer.finish() {
            Err(error) if !error.is::<Undrawable>() => error.root_cause().to_string(),
            written => match file.finish() {
                Ok(()) => return written,
                Err(error) => error.to_string(),
            },
        };
        match file.salvage() {
            Some(path) => {
                bail!("{cause}; what was recorded until then is in {}", printable_path(&path))
            }
            None => bail!(cause),
        }
    }

    /// Why the file can no longer be written, if it cannot.
    fn failure(&self) -> Option<String> {
        let take = self.0.lock();
        let Take { writer, file } = take.as_ref()?;
        writer.failure().or_else(|| Some(file.ensure_exists().err()?.to_string()))
    }

    fn is_running(&self) -> bool {
        self.0.lock().is_some()
    }

    fn with_writer(&self, act: impl FnOnce(&mut dyn Writer)) {
        if let Some(take) = &mut *self.0.lock() {
            act(take.writer.as_mut());
        }
    }
}

impl LoopHooks for LiveRecording {
    fn start(&mut self, waker: Waker) {
        // Poll for a failure and wake the event loop, which would not notice by itself: a write can
        // fail on another thread, and the file can be deleted while no key is pressed.
        let recording = self.clone();
        thread::spawn(move || {
            while recording.is_running() && recording.failure().is_none() {
                thread::sleep(WATCH_INTERVAL);
            }
            waker.wake();
        });
    }

    fn before_tick(&mut self, app: &App, elapsed: Duration) {
        self.with_writer(|writer| writer.before_tick(app, elapsed));
    }

    fn before_event(&mut self, app: &mut App, event: &Event) {
        self.with_writer(|writer| writer.before_event(app, event));
    }

    fn exchange(&mut self, app: &mut App) {
        self.with_writer(|writer| writer.exchange(app));
        // No key dismisses this warning, because nothing that the user does next is recorded.
        let warning = self.failure().map(|problem| Phrase::RecordingHasStopped { problem });
        if warning.is_some() && app.own_notice() != warning.as_ref() {
            app.set_own_notice(warning);
        }
    }

    fn after_frame(&mut self, app: &App) {
        self.with_writer(|writer| writer.after_frame(app));
    }
}
