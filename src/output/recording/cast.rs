//! The program's own screen, as asciicast v2.
//!
//! A cast holds no date and reads no clock, so the same options always give the same bytes.

use std::time::Duration;

use ratatui::layout::Size;
use serde_json::json;

use super::Schedule;
use super::script::{Instruction, KeyAction, KeyScript, ScriptError, WordProblem};
use crate::replay::Journey;
use crate::tui::app::{App, Effect, Key, UnboundKey};
use crate::tui::ui::Screen;

/// A script may make this many frames, which is over ten minutes of the fastest replay.
const MAX_SCRIPTED_FRAMES: usize = 20_000;

/// The replay from one step to another. Tells `report` now and then what share has been made.
pub fn cast(app: App, size: Size, schedule: &Schedule, report: &mut dyn FnMut(f64)) -> Vec<u8> {
    let mut recorder = Recorder::new(app, size);
    recorder.app.allow_motion(schedule.speed().has_time_for(Journey::TIME));
    let cues = schedule.cues();
    for (index, cue) in cues.iter().enumerate() {
        recorder.app.direct(|explorer| {
            explorer.seek(cue.step);
            if index + 1 < cues.len() {
                explorer.playback.play();
            }
        });
        recorder.seconds = cue.seconds;
        recorder.add_frame();
        if schedule.speed().has_time_for(Journey::TIME) {
            recorder.wait(Journey::TIME);
        }
        report(index as f64 / cues.len() as f64);
    }
    recorder.seconds += Schedule::HOLD;
    recorder.finish()
}

/// Whatever the screen shows while `script` is typed.
pub fn scripted_cast(
    app: App,
    size: Size,
    script: &KeyScript,
    report: &mut dyn FnMut(f64),
) -> Result<Vec<u8>, ScriptError> {
    let mut recorder = Recorder::new(app, size);
    recorder.add_frame();
    for (index, Instruction { word, action }) in script.instructions.iter().enumerate() {
        recorder.obey(action).map_err(|problem| word.refusal(problem))?;
        report(index as f64 / script.instructions.len() as f64);
    }
    if !recorder.has_quit {
        recorder.wait(Duration::from_secs_f64(Schedule::HOLD));
    }
    Ok(recorder.finish())
}

/// The program on a virtual clock, and the events that its screen has made so far.
struct Recorder {
    app: App,
    screen: Screen,
    seconds: f64,
    lines: Vec<String>,
    has_quit: bool,
}

impl Recorder {
    fn new(mut app: App, size: Size) -> Self {
        let Size { width, height } = size;
        let header = format!(
            r#"{{"version": 2, "width": {width}, "height": {height}, "env": {{"TERM": "xterm-256color"}}}}"#
        );
        app.resize(size);
        app.allow_motion(true);
        let mut recorder = Self {
            app,
            screen: Screen::default(),
            seconds: 0.0,
            lines: vec![header],
            has_quit: false,
        };
        recorder.add_output("\x1b[?25l");
        recorder
    }

    fn add_output(&mut self, output: &str) {
        self.lines.push(format!("[{:.3}, \"o\", {}]", self.seconds, json!(output)));
    }

    /// Records what has changed on the screen, if anything has.
    fn add_frame(&mut self) {
        let frame = self.screen.frame(&self.app);
        if !frame.is_empty() {
            self.add_output(&frame);
        }
    }

    fn obey(&mut self, action: &KeyAction) -> Result<(), WordProblem> {
        match action {
            KeyAction::Pause(time) => self.wait_unless_quit(*time)?,
            KeyAction::Press { keys, first_gap, gap } => {
                for (index, &key) in keys.iter().enumerate() {
                    self.wait_unless_quit(if index == 0 { *first_gap } else { *gap })?;
                    self.press(key)?;
                }
            }
        }
        if self.lines.len() > MAX_SCRIPTED_FRAMES {
            return Err(WordProblem::TooManyFrames { limit: MAX_SCRIPTED_FRAMES });
        }
        Ok(())
    }

    fn wait_unless_quit(&mut self, time: Duration) -> Result<(), WordProblem> {
        if self.has_quit {
            return Err(WordProblem::AfterQuitting);
        }
        self.wait(time);
        Ok(())
    }

    /// Presses `key`, or says why a script may not.
    fn press(&mut self, key: Key) -> Result<(), WordProblem> {
        // On a real keyboard an unbound key is harmless, but in a script it is nearly always a slip.
        match self.app.try_press(key).map_err(|UnboundKey| WordProblem::UnboundKey(key))? {
            Some(Effect::Suspend) => return Err(WordProblem::Suspends),
            Some(Effect::Repaint) => self.screen.forget(),
            Some(Effect::Quit) => self.has_quit = true,
            None => {}
        }
        if let Some(mistake) = self.app.prompt().and_then(|prompt| prompt.mistake.clone()) {
            return Err(WordProblem::Refused(mistake));
        }
        self.add_frame();
        Ok(())
    }

    /// Lets `time` pass, with a frame for each step that falls due, as far as the limit allows.
    fn wait(&mut self, mut time: Duration) {
        while !time.is_zero() && self.lines.len() <= MAX_SCRIPTED_FRAMES {
            // A step that is all but due must still move the clock.
            let until_tick =
                self.app.until_next_tick().map(|wait| wait.max(Duration::from_micros(1)));
            let elapsed = until_tick.map_or(time, |wait| wait.min(time));
            time -= elapsed;
            self.seconds += elapsed.as_secs_f64();
            self.app.tick(elapsed);
            if self.app.take_changed() {
                self.add_frame();
            }
        }
    }

    fn finish(mut self) -> Vec<u8> {
        // The player's prompt is to start on a line of its own, below the picture.
        self.add_output(&format!("\x1b[{};1H\r\n\x1b[?25h", self.app.size().height));
        (self.lines.join("\n") + "\n").into_bytes()
    }
}
