//! Animated recordings: GIFs, asciicasts and key scripts.
//!
//! [`gif()`] makes a series of pictures of the board. A [`Recorder`] records the program's screen,
//! as a [`Cast`] or a [`ScreenGif`], driven by a [`Schedule`], a [`KeyScript`] or a lesson. Both
//! run on a virtual clock, so the same options always give the same file. A [`LiveRecording`]
//! instead records someone at the keyboard, in real time.

mod cast;
mod gif_writer;
mod live;
mod recorder;
mod screen_gif;
mod script;

use anyhow::{Result, ensure};

pub use cast::Cast;
pub use live::LiveRecording;
pub use recorder::{FrameSink, Recorder, Rehearsal};
pub use screen_gif::{ScreenGif, Undrawable, gif_width};
pub use script::KeyScript;

use gif_writer::GifWriter;

use super::picture::{Body, Composer, Composition, Drawing, Fonts, PageRenderer, rasterise};
use crate::replay::{Emphasis, FramePath, Replay, Speed};
use crate::scene::FrameKind;
use crate::tui::app::{App, MotionChoice, Playback};
use crate::tui::ui;

/// The most frames that a schedule may have.
const MAX_FRAMES: f64 = 2000.0;

/// Finishes any animation in `app`, so that a recording does not stop halfway through it. Returns
/// whether the screen changed.
fn settle(app: &mut App) -> bool {
    let before = ui::picture(app);
    app.allow_motion(false);
    app.settle();
    ui::picture(app) != before
}

struct ScheduledFrame {
    seconds: f64,
    step: u128,
}

/// The frames of a replay from one step to another.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    first: u128,
    last: u128,
    speed: Speed,
    steps_per_frame: f64,
}

impl Schedule {
    /// How long the last frame stays, in seconds.
    pub const FINAL_PAUSE: f64 = 2.0;

    /// Schedules the steps from `first` to `last`. Fails if that would need too many frames.
    pub fn new(first: u128, last: u128, speed: Speed) -> Result<Self> {
        ensure!(first <= last, "--to must not be before --step, which is {first}");
        let steps_per_frame = (speed.per_second() * Playback::FRAME.as_secs_f64()).max(1.0);
        let schedule = Self { first, last, speed, steps_per_frame };
        let enough =
            ((last - first) as f64 / (MAX_FRAMES - 1.0) / Playback::FRAME.as_secs_f64()).ceil();
        let faster = Speed::new(enough)
            .map_or(String::new(), |_| format!(", or give --speed {enough} or more"));
        ensure!(
            schedule.intervals() < MAX_FRAMES,
            "{} steps at this speed need more than the limit of {MAX_FRAMES} frames; choose a part with --step and --to{faster}",
            last - first
        );
        Ok(schedule)
    }

    /// How many frames follow the first.
    fn intervals(&self) -> f64 {
        ((self.last - self.first) as f64 / self.steps_per_frame).ceil()
    }

    fn frames(&self) -> Vec<ScheduledFrame> {
        let frame = |index: u32| {
            let steps = f64::from(index) * self.steps_per_frame;
            ScheduledFrame {
                seconds: steps / self.speed.per_second(),
                step: (self.first + steps.round() as u128).min(self.last),
            }
        };
        (0..=self.intervals() as u32).map(frame).collect()
    }
}

/// Encodes the replay as an animated GIF. Calls `report` periodically with the fraction done.
pub fn gif(
    composer: &Composer,
    renderer: &PageRenderer,
    fonts: &Fonts,
    mut replay: Replay,
    schedule: &Schedule,
    report: &mut dyn FnMut(f64),
) -> Result<Vec<u8>> {
    let finished = composer.board(replay.run());
    let Drawing { width, height, .. } = renderer.draw(&finished);
    let mut writer = GifWriter::new(Vec::new(), width, height)?;
    // Every frame is padded or cropped to the height of the finished board.
    let mut show = |picture: &Composition, seconds| {
        let mut drawing = renderer.draw(picture);
        drawing.height = drawing.height.max(height);
        writer.show(&rasterise(&drawing, fonts)[..width * height], seconds)
    };
    let speed = schedule.speed;
    let emphasis = if speed.is_racing() { Emphasis::Slight } else { Emphasis::Full };
    let has_motion =
        composer.settings.motion == MotionChoice::Auto && speed.has_time_for(FramePath::TIME);
    let frames = schedule.frames();
    let mut seconds = 0.0;
    for (index, frame) in frames.iter().enumerate() {
        let old_stack = replay.moment().windows();
        replay.seek(frame.step);
        seconds = frame.seconds;
        if let Some(path) =
            FramePath::between(&old_stack, &replay.moment().windows()).filter(|_| has_motion)
        {
            let count = FramePath::TIME.div_duration_f64(Playback::FRAME) as u32;
            for position in 1..=count {
                let mut picture = composer.step(&replay, emphasis);
                let Body::Boards(panels) = &mut picture.body else { break };
                // Move the outline of the current sub-board part of the way along its path.
                let scene = &mut panels[0].scene;
                scene.frames.pop();
                let share = f64::from(position) / f64::from(count + 1);
                scene.frame(path.at(share).in_cells(), FrameKind::Plain);
                show(&picture, seconds)?;
                seconds += Playback::FRAME.as_secs_f64();
            }
        }
        show(&composer.step(&replay, emphasis), seconds)?;
        report(index as f64 / frames.len() as f64);
    }
    if replay.is_at_last_step() {
        // End on the finished board, with nothing highlighted.
        seconds += Schedule::FINAL_PAUSE / 4.0;
        show(&finished, seconds)?;
    }
    writer.finish(seconds + Schedule::FINAL_PAUSE)
}
