//! Runs the program on a virtual clock and records its screen.

use std::time::Duration;

use anyhow::{Result, ensure};
use ratatui::layout::Size;

use super::script::{Instruction, KEY_GAP, KeyAction, KeyScript, WordProblem};
use super::{Schedule, settle};
use crate::replay::FramePath;
use crate::text;
use crate::tui::app::{App, Effect, Key, Lesson, Mode, Playback, UnboundKey};

/// The most frames in a recording: enough for over ten minutes of the fastest replay.
const MAX_FRAMES: usize = 20_000;
/// Each click of a lesson is shown for this long, plus the time to read its new text.
const TIME_FOR_PICTURE: Duration = Duration::from_millis(1500);
/// The reading speed: about 180 words a minute, or 540 Chinese characters.
const COLUMNS_PER_SECOND: f64 = 18.0;

/// A file format that receives the frames of a recording.
pub trait FrameSink {
    /// Adds a frame that shows `app` from `seconds` on. Returns whether the picture changed.
    fn add_frame(&mut self, app: &App, seconds: f64) -> Result<bool>;

    /// Adds a named marker that a player can jump to, if the format supports markers.
    fn add_marker(&mut self, _label: &str, _seconds: f64) -> Result<()> {
        Ok(())
    }

    /// Makes the next frame redraw the whole screen, in a format that stores only differences.
    fn repaint(&mut self) {}

    /// Ends the file. The last frame stays on screen until `seconds`.
    fn finish(self: Box<Self>, seconds: f64) -> Result<()>;
}

/// A sink that draws nothing. A dry run with this sink finds a script's mistakes, and counts its
/// frames, before any time is spent on encoding.
#[derive(Default)]
pub struct Rehearsal {
    last_revision: Option<u64>,
}

impl FrameSink for Rehearsal {
    fn add_frame(&mut self, app: &App, _: f64) -> Result<bool> {
        Ok(self.last_revision.replace(app.revision()) != Some(app.revision()))
    }

    fn finish(self: Box<Self>, _: f64) -> Result<()> {
        Ok(())
    }
}

/// Drives an [`App`] on a virtual clock, and passes each frame to a [`FrameSink`].
pub struct Recorder<'a> {
    app: App,
    sink: Box<dyn FrameSink + 'a>,
    /// Called periodically with the fraction that is done.
    report: &'a mut dyn FnMut(f64),
    seconds: f64,
    frame_count: usize,
    has_quit: bool,
}

impl<'a> Recorder<'a> {
    /// Creates a recorder that shows `app` on a terminal of `size`.
    pub fn new(
        mut app: App,
        size: Size,
        sink: Box<dyn FrameSink + 'a>,
        report: &'a mut dyn FnMut(f64),
    ) -> Self {
        app.resize(size);
        app.allow_motion(true);
        Self { app, sink, report, seconds: 0.0, frame_count: 0, has_quit: false }
    }

    /// Records the replay from one step to another.
    pub fn play_replay(mut self, schedule: &Schedule) -> Result<()> {
        let has_motion = schedule.speed.has_time_for(FramePath::TIME);
        self.app.allow_motion(has_motion);
        let frames = schedule.frames();
        for (index, frame) in frames.iter().enumerate() {
            self.app.direct(|explorer| {
                explorer.seek(frame.step);
                if index + 1 < frames.len() {
                    explorer.playback.play();
                }
            });
            self.seconds = frame.seconds;
            self.add_frame()?;
            if has_motion {
                self.wait(FramePath::TIME)?;
            }
            (self.report)(index as f64 / frames.len() as f64);
        }
        self.sink.finish(self.seconds + Schedule::FINAL_PAUSE)
    }

    /// Records the screen while `script` is typed.
    pub fn play_script(mut self, script: &KeyScript) -> Result<()> {
        for (index, instruction) in script.instructions.iter().enumerate() {
            // A caption at the very start of the script appears on the first frame.
            if let (0, KeyAction::Say(caption)) = (index, &instruction.action) {
                self.show_caption(caption)?;
                continue;
            }
            // A key with no wait, such as one that opens the quiz, acts before the first frame.
            if !matches!(instruction.action, KeyAction::Press { first_gap: Duration::ZERO, .. }) {
                self.add_frame()?;
            }
            self.execute(instruction)?;
            (self.report)(index as f64 / script.instructions.len() as f64);
        }
        if !self.has_quit {
            self.wait(Duration::from_secs_f64(Schedule::FINAL_PAUSE))?;
        }
        if settle(&mut self.app) {
            self.seconds += Playback::FRAME.as_secs_f64();
            self.add_frame()?;
            self.seconds += KEY_GAP.as_secs_f64();
        }
        self.sink.finish(self.seconds)
    }

    /// Records the lesson from its current page to its end, at reading speed.
    pub fn play_lesson(mut self) -> Result<()> {
        let mut already_read = Vec::new();
        let mut marked_page = None;
        self.add_frame()?;
        while let Some(lesson) = self.lesson() {
            let settings = self.app.shown_settings();
            let passages = lesson.passages(&settings);
            let page = lesson.page_index();
            let is_at_end = lesson.is_at_end();
            let share = page as f64 / lesson.page_count() as f64;
            let label = format!("{} {}", page + 1, lesson.page(settings.language).title);
            if marked_page.replace(page) != Some(page) {
                self.sink.add_marker(label.trim_end(), self.seconds)?;
            }
            let new = passages.iter().filter(|passage| !already_read.contains(*passage));
            let columns: usize = new.map(|passage| text::width(passage)).sum();
            self.read_for(
                TIME_FOR_PICTURE + Duration::from_secs_f64(columns as f64 / COLUMNS_PER_SECOND),
            )?;
            ensure!(
                self.frame_count <= MAX_FRAMES,
                "the lesson needs more than the limit of {MAX_FRAMES} frames"
            );
            if is_at_end {
                break;
            }
            already_read = passages;
            self.app.press(Key::Char('n'));
            self.add_frame()?;
            (self.report)(share);
        }
        self.sink.finish(self.seconds + Schedule::FINAL_PAUSE)
    }

    fn lesson(&self) -> Option<&Lesson> {
        match &self.app.shared.mode {
            Mode::Lesson(lesson) => Some(lesson),
            _ => None,
        }
    }

    /// Lets `time` pass, and meanwhile scrolls through any of the lesson's text that does not fit.
    fn read_for(&mut self, time: Duration) -> Result<()> {
        let Some((lesson, bands)) = self.lesson().zip(self.app.bands()) else {
            return self.wait(time);
        };
        let layout = lesson.arrange(bands, &self.app.shown_settings());
        let hidden = lesson.scroll.rows_below(&layout) as u32;
        let time_per_row = time / (hidden + u32::from(layout.text_area.height)).max(1);
        self.wait(time - time_per_row * hidden)?;
        for _ in 0..hidden {
            self.app.press(Key::Char('J'));
            self.add_frame()?;
            self.wait(time_per_row)?;
        }
        Ok(())
    }

    /// Records what has changed on the screen, if anything has.
    fn add_frame(&mut self) -> Result<()> {
        self.frame_count += usize::from(self.sink.add_frame(&self.app, self.seconds)?);
        Ok(())
    }

    /// Carries out one word of a script.
    fn execute(&mut self, Instruction { word, action }: &Instruction) -> Result<()> {
        ensure!(!self.has_quit, word.error(WordProblem::AfterQuitting));
        match action {
            KeyAction::Pause(time) => self.wait(*time)?,
            KeyAction::Say(caption) => {
                self.wait(KEY_GAP)?;
                self.show_caption(caption)?;
            }
            KeyAction::Press { keys, first_gap, gap } => {
                for (index, &key) in keys.iter().enumerate() {
                    self.wait(if index == 0 { *first_gap } else { *gap })?;
                    self.press(key).map_err(|problem| word.error(problem))?;
                    self.add_frame()?;
                }
            }
        }
        ensure!(
            self.frame_count <= MAX_FRAMES,
            word.error(WordProblem::TooManyFrames { limit: MAX_FRAMES })
        );
        Ok(())
    }

    /// Shows `caption` until the next caption. An empty caption only clears the previous one.
    fn show_caption(&mut self, caption: &str) -> Result<()> {
        self.app.shared.caption = Some(caption.to_owned()).filter(|caption| !caption.is_empty());
        self.app.settle();
        self.add_frame()?;
        if !caption.is_empty() {
            self.sink.add_marker(caption, self.seconds)?;
        }
        Ok(())
    }

    /// Presses `key`, or returns the reason why a script may not press it.
    fn press(&mut self, key: Key) -> Result<(), WordProblem> {
        if self.has_quit {
            return Err(WordProblem::AfterQuitting);
        }
        // The app is not given a key that quits, since nobody sees the screen after that.
        self.has_quit = self.app.quits_on(key);
        if self.has_quit {
            return Ok(());
        }
        // On a real keyboard an unbound key is harmless, but in a script it is nearly always a
        // mistake.
        match self.app.try_press(key).map_err(|UnboundKey| WordProblem::UnboundKey(key))? {
            Some(Effect::Suspend) => return Err(WordProblem::Suspends),
            Some(Effect::Repaint) => self.sink.repaint(),
            Some(Effect::Quit) | None => {}
        }
        let mistake = self.app.prompt().and_then(|prompt| prompt.mistake.clone());
        mistake.map_or(Ok(()), |mistake| Err(WordProblem::Refused(mistake)))
    }

    /// Lets `time` pass, adding a frame for each step that falls due. Stops at the frame limit.
    fn wait(&mut self, mut time: Duration) -> Result<()> {
        while !time.is_zero() && self.frame_count <= MAX_FRAMES {
            // Always advance the clock a little, or a step that is due now would make this loop for
            // ever.
            let until_tick =
                self.app.until_next_tick().map(|wait| wait.max(Duration::from_micros(1)));
            let elapsed = until_tick.map_or(time, |wait| wait.min(time));
            time -= elapsed;
            self.seconds += elapsed.as_secs_f64();
            self.app.tick(elapsed);
            if self.app.take_changed() {
                self.add_frame()?;
            }
        }
        Ok(())
    }
}
