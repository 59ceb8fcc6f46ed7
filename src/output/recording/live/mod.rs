//! Records what someone does at the keyboard, while they do it.
//!
//! A [`LiveRecording`] is a hook of the event loop. Behind it, `screen` writes the frames to a GIF
//! or a cast, or `transcript` writes the keys as a script. Both write as they go, and keep nothing.

mod screen;
#[cfg(test)]
mod tests;
mod transcript;

use std::io::Write;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;

use super::FrameSink;
use crate::tui::LoopHooks;
use crate::tui::app::{App, Key};
use crate::tui::terminal::Event;

/// Nobody wants to watch a screen stand still for longer than this.
const MAX_IDLE: Duration = Duration::from_secs(3);

/// Hooks that write a file.
trait Writer: LoopHooks + Send {
    /// Ends the file. It also reports any failure that has been kept from the screen until now.
    fn finish(self: Box<Self>) -> Result<()>;
}

/// A recording that is under way. Its copies share it, so that a signal can end it from another thread.
#[derive(Clone)]
pub struct LiveRecording(Arc<Mutex<Option<Box<dyn Writer>>>>);

impl LiveRecording {
    /// Records the screen in `sink`.
    pub fn of_screen(sink: Box<dyn FrameSink + Send>) -> Self {
        Self::new(screen::ScreenWriter::spawn(sink))
    }

    /// Records the keys in `file`, as a script that `command` plays. If there is an `opening` key, the
    /// script begins with it.
    pub fn of_keys(file: impl Write + Send + 'static, command: &str, opening: Option<Key>) -> Self {
        Self::new(transcript::Transcript::new(file, command, opening))
    }

    fn new(writer: impl Writer + 'static) -> Self {
        Self(Arc::new(Mutex::new(Some(Box::new(writer)))))
    }

    /// Ends the file. A second call does nothing but wait until the first is done.
    pub fn finish(&self) -> Result<()> {
        let mut writer = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        writer.take().map_or(Ok(()), Writer::finish)
    }

    fn with_writer(&self, act: impl FnOnce(&mut dyn Writer)) {
        if let Some(writer) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            act(writer.as_mut());
        }
    }
}

impl LoopHooks for LiveRecording {
    fn before_tick(&mut self, app: &App, elapsed: Duration) {
        self.with_writer(|writer| writer.before_tick(app, elapsed));
    }

    fn before_event(&mut self, app: &mut App, event: &Event) {
        self.with_writer(|writer| writer.before_event(app, event));
    }

    fn exchange(&mut self, app: &mut App) {
        self.with_writer(|writer| writer.exchange(app));
    }

    fn after_frame(&mut self, app: &App) {
        self.with_writer(|writer| writer.after_frame(app));
    }
}
