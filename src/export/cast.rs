//! The explorer's own screen playing the replay, as asciicast v2.

use ratatui::layout::Size;
use serde_json::json;

use super::Schedule;
use crate::app::App;
use crate::ui::Screen;

/// It holds no date and reads no clock, so the same options always give the same bytes.
/// Tells `report` now and then what share has been made.
pub fn cast(mut app: App, size: Size, schedule: &Schedule, report: &mut dyn FnMut(f64)) -> Vec<u8> {
    let Size { width, height } = size;
    let header = format!(
        r#"{{"version": 2, "width": {width}, "height": {height}, "env": {{"TERM": "xterm-256color"}}}}"#
    );
    let mut lines = vec![header, event(0.0, "\x1b[?25l")];
    let mut screen = Screen::default();
    let cues = schedule.cues();
    app.resize(size);
    for (index, cue) in cues.iter().enumerate() {
        let is_last = index + 1 == cues.len();
        app.direct(|explorer| {
            explorer.seek(cue.step);
            if !is_last {
                explorer.playback.play();
            }
        });
        lines.push(event(cue.seconds, &screen.frame(&app)));
        if is_last {
            // The player's prompt is to start on a line of its own, below the picture.
            lines.push(event(
                cue.seconds + Schedule::HOLD,
                &format!("\x1b[{height};1H\r\n\x1b[?25h"),
            ));
        }
        report(index as f64 / cues.len() as f64);
    }
    (lines.join("\n") + "\n").into_bytes()
}

fn event(seconds: f64, output: &str) -> String {
    format!("[{seconds:.3}, \"o\", {}]", json!(output))
}
