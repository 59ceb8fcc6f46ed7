//! The explorer's own screen playing the replay, as asciicast v2.

use ratatui::layout::Size;
use serde_json::json;

use super::Schedule;
use crate::app::{Action, App};
use crate::ui::Screen;

/// Holds no date and reads no clock, so the same options always give the same bytes.
pub fn cast(
    mut app: App,
    size: Size,
    schedule: &Schedule,
    progress: &mut dyn FnMut(f64),
) -> Vec<u8> {
    let header = format!(
        r#"{{"version": 2, "width": {}, "height": {}, "env": {{"TERM": "xterm-256color"}}}}"#,
        size.width, size.height
    );
    let event = |time: f64, output: &str| format!("[{time:.3}, \"o\", {}]", json!(output));
    let (mut lines, mut screen, frames) =
        (vec![header, event(0.0, "\x1b[?25l")], Screen::default(), schedule.frames());
    app.explorer.playback.play();
    for (index, &(time, step)) in frames.iter().enumerate() {
        app.explorer.replay.seek(step);
        let is_last = index + 1 == frames.len();
        if is_last {
            app.explorer.playback.pause();
        }
        // Any action brings the camera along.
        app.update(Action::Resize(size));
        lines.push(event(time, &screen.frame(&app)));
        if is_last {
            lines.push(event(
                time + Schedule::HOLD,
                &format!("\x1b[{};{}H\x1b[?25h", size.height, size.width),
            ));
        }
        progress(index as f64 / frames.len() as f64);
    }
    (lines.join("\n") + "\n").into_bytes()
}
