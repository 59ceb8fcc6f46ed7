//! The program's own screen, as asciicast v2.
//!
//! A cast holds no date and reads no clock, so the same options always give the same bytes.

use anyhow::Result;
use ratatui::layout::Size;
use serde_json::json;

use super::FrameSink;
use crate::tui::app::App;
use crate::tui::ui::Screen;

pub struct Cast {
    size: Size,
    screen: Screen,
    lines: Vec<String>,
}

impl Cast {
    pub fn new(size: Size) -> Self {
        let Size { width, height } = size;
        let header = format!(
            r#"{{"version": 2, "width": {width}, "height": {height}, "env": {{"TERM": "xterm-256color"}}}}"#
        );
        let mut cast = Self { size, screen: Screen::default(), lines: vec![header] };
        cast.add_event(0.0, "o", "\x1b[?25l");
        cast
    }

    fn add_event(&mut self, seconds: f64, kind: &str, text: &str) {
        self.lines.push(format!("[{seconds:.3}, \"{kind}\", {}]", json!(text)));
    }
}

impl FrameSink for Cast {
    fn add_frame(&mut self, app: &App, seconds: f64) -> Result<bool> {
        let frame = self.screen.frame(app);
        if !frame.is_empty() {
            self.add_event(seconds, "o", &frame);
        }
        Ok(!frame.is_empty())
    }

    fn add_marker(&mut self, label: &str, seconds: f64) {
        self.add_event(seconds, "m", label);
    }

    fn repaint(&mut self) {
        self.screen.forget();
    }

    fn finish(mut self: Box<Self>, seconds: f64) -> Result<Vec<u8>> {
        // Players rest on the last frame, so it must not scroll. The cursor hides least in the corner.
        let Size { width, height } = self.size;
        self.add_event(seconds, "o", &format!("\x1b[{height};{width}H\x1b[?25h"));
        Ok((self.lines.join("\n") + "\n").into_bytes())
    }
}
