//! The replay as an animated GIF.

use std::collections::HashMap;

use anyhow::Result;
use gif::{Encoder, Frame, Repeat};

use super::Schedule;
use crate::output::picture::{Design, Drawing, Fonts, Sheet, raster};
use crate::replay::{Emphasis, Replay};
use crate::scene::{Rgb, Xterm};

/// Every ink is in the xterm palette from 16 up, which leaves this entry free for "unchanged".
const UNCHANGED: u8 = 0;
const FIRST_INK: u8 = 16;

/// Tells `report` now and then what share has been made.
pub fn gif(
    design: &Design,
    sheet: &Sheet,
    fonts: &Fonts,
    mut replay: Replay,
    schedule: &Schedule,
    report: &mut dyn FnMut(f64),
) -> Result<Vec<u8>> {
    let finished = sheet.draw(&design.board(replay.run()));
    let mut film = Film::new(&finished, fonts)?;
    let emphasis = if schedule.speed().is_racing() { Emphasis::Undimmed } else { Emphasis::Full };
    let cues = schedule.cues();
    for (index, cue) in cues.iter().enumerate() {
        replay.seek(cue.step);
        let delay = match cues.get(index + 1) {
            // Times are rounded before they are subtracted, so that the errors do not add up.
            Some(next) => hundredths(next.seconds) - hundredths(cue.seconds),
            // The finished board is still to come, and is what stays.
            None if replay.is_at_last_step() => hundredths(Schedule::HOLD / 4.0),
            None => hundredths(Schedule::HOLD),
        };
        film.add(&sheet.draw(&design.step(&replay, emphasis)), delay)?;
        report(index as f64 / cues.len() as f64);
    }
    if replay.is_at_last_step() {
        film.add(&finished, hundredths(Schedule::HOLD))?;
    }
    Ok(film.encoder.into_inner()?)
}

fn hundredths(seconds: f64) -> u64 {
    (seconds * 100.0).round() as u64
}

/// A GIF that is being written. Each frame holds only the pixels that differ from the one before.
struct Film<'a> {
    encoder: Encoder<Vec<u8>>,
    fonts: &'a Fonts,
    shown: Vec<Rgb>,
    palette_indices: HashMap<Rgb, u8>,
}

impl<'a> Film<'a> {
    /// A film whose frames are all as large as `model`.
    fn new(model: &Drawing, fonts: &'a Fonts) -> Result<Self> {
        let palette: Vec<_> = (0..=u8::MAX).flat_map(|index| Xterm(index).rgb()).collect();
        let mut encoder =
            Encoder::new(Vec::new(), model.width.try_into()?, model.height.try_into()?, &palette)?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self { encoder, fonts, shown: Vec::new(), palette_indices: HashMap::new() })
    }

    /// Shows `drawing` for `delay` hundredths of a second.
    fn add(&mut self, drawing: &Drawing, delay: u64) -> Result<()> {
        let pixels = raster::pixels(drawing, self.fonts);
        let mut indices = vec![UNCHANGED; pixels.len()];
        for (place, &pixel) in pixels.iter().enumerate() {
            if self.shown.get(place) != Some(&pixel) {
                indices[place] =
                    *self.palette_indices.entry(pixel).or_insert_with(|| nearest_in_palette(pixel));
            }
        }
        self.shown = pixels;
        Ok(self.encoder.write_frame(&Frame {
            width: drawing.width.try_into()?,
            height: drawing.height.try_into()?,
            delay: delay.try_into()?,
            transparent: Some(UNCHANGED),
            buffer: indices.into(),
            ..Frame::default()
        })?)
    }
}

/// Only the edges of letters are not in the palette already.
fn nearest_in_palette(colour: Rgb) -> u8 {
    let distance = |index: &u8| -> u32 {
        let channels = Xterm(*index).rgb().into_iter().zip(colour);
        channels.map(|(own, wanted)| u32::from(own.abs_diff(wanted)).pow(2)).sum()
    };
    (FIRST_INK..=u8::MAX).min_by_key(distance).unwrap_or(FIRST_INK)
}
