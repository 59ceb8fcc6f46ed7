//! Records the program's screen in the asciicast v2 format.

use std::io::{self, Write};

use anyhow::Result;
use ratatui::layout::Size;
use serde_json::json;

use super::FrameSink;
use crate::tui::app::App;
use crate::tui::encoder::{MemoryBackend, Screen};
use crate::tui::ui;

/// A cast that is being written to `file`. It has no timestamp, so the output is reproducible.
pub struct Cast<W> {
    file: W,
    size: Size,
    screen: Screen,
    needs_repaint: bool,
}

impl<W: Write> Cast<W> {
    /// Begins a cast of a terminal of `size`, by hiding the cursor.
    pub fn new(mut file: W, size: Size) -> io::Result<Self> {
        let Size { width, height } = size;
        writeln!(
            file,
            r#"{{"version": 2, "width": {width}, "height": {height}, "env": {{"TERM": "xterm-256color"}}}}"#
        )?;
        let mut cast =
            Self { file, size, screen: MemoryBackend::screen(size)?, needs_repaint: false };
        cast.add_event(0.0, "o", "\x1b[?25l")?;
        Ok(cast)
    }

    fn add_event(&mut self, seconds: f64, kind: &str, text: &str) -> io::Result<()> {
        writeln!(self.file, "[{seconds:.3}, \"{kind}\", {}]", json!(text))
    }
}

impl<W: Write> FrameSink for Cast<W> {
    fn add_frame(&mut self, app: &App, seconds: f64) -> Result<bool> {
        if app.size() != self.size {
            self.size = app.size();
            self.add_event(seconds, "r", &self.size.to_string())?;
        }
        if std::mem::take(&mut self.needs_repaint) {
            self.screen.clear()?;
        }
        let frame = ui::frame(&mut self.screen, app)?;
        if !frame.is_empty() {
            self.add_event(seconds, "o", &frame)?;
            self.file.flush()?;
        }
        Ok(!frame.is_empty())
    }

    fn add_marker(&mut self, label: &str, seconds: f64) -> Result<()> {
        Ok(self.add_event(seconds, "m", label)?)
    }

    fn repaint(&mut self) {
        self.needs_repaint = true;
    }

    fn finish(mut self: Box<Self>, seconds: f64) -> Result<()> {
        // Players stop on the last frame, so it must not scroll. Show the cursor again in the
        // corner, where it covers least.
        let Size { width, height } = self.size;
        self.add_event(seconds, "o", &format!("\x1b[{height};{width}H\x1b[?25h"))?;
        Ok(self.file.flush()?)
    }
}
