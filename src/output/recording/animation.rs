//! The replay as an animated picture.

use anyhow::Result;

use super::Schedule;
use super::film::Film;
use crate::output::picture::{Body, Composition, Design, Fonts, Sheet, raster};
use crate::replay::{Emphasis, FramePath, Replay};
use crate::scene::FrameKind;
use crate::tui::app::{MotionChoice, Playback};

/// Tells `report` now and then what share has been made.
pub fn gif(
    design: &Design,
    sheet: &Sheet,
    fonts: &Fonts,
    mut replay: Replay,
    schedule: &Schedule,
    report: &mut dyn FnMut(f64),
) -> Result<Vec<u8>> {
    let finished = design.board(replay.run());
    let model = sheet.draw(&finished);
    let mut film = Film::new(model.width, model.height)?;
    let mut show = |picture: &Composition, seconds| {
        let mut drawing = sheet.draw(picture);
        drawing.height = drawing.height.max(model.height);
        film.show(&raster::pixels(&drawing, fonts)[..model.width * model.height], seconds)
    };
    let speed = schedule.speed();
    let emphasis = if speed.is_racing() { Emphasis::Undimmed } else { Emphasis::Full };
    let has_motion =
        design.settings.motion == MotionChoice::Auto && speed.has_time_for(FramePath::TIME);
    let cues = schedule.cues();
    let mut end = 0.0;
    for (index, cue) in cues.iter().enumerate() {
        let old_stack = replay.moment().windows();
        replay.seek(cue.step);
        end = cue.seconds;
        if let Some(journey) =
            FramePath::between(&old_stack, &replay.moment().windows()).filter(|_| has_motion)
        {
            let frames = FramePath::TIME.div_duration_f64(Playback::FRAME) as u32;
            for frame in 1..=frames {
                let mut picture = design.step(&replay, emphasis);
                let Body::Boards(panels) = &mut picture.body else { break };
                let scene = &mut panels[0].scene;
                scene.frames.pop();
                scene.frame(
                    journey.at(f64::from(frame) / f64::from(frames + 1)).in_cells(),
                    FrameKind::Plain,
                );
                show(&picture, end)?;
                end += Playback::FRAME.as_secs_f64();
            }
        }
        show(&design.step(&replay, emphasis), end)?;
        report(index as f64 / cues.len() as f64);
    }
    if replay.is_at_last_step() {
        // The finished board is what stays.
        end += Schedule::HOLD / 4.0;
        show(&finished, end)?;
    }
    film.finish(end + Schedule::HOLD)
}
