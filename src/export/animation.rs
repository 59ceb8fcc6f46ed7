//! The replay as an animated GIF.

use std::collections::HashMap;

use anyhow::Result;
use gif::{Encoder, Frame, Repeat};

use super::{Fonts, Schedule, Sheet, raster};
use crate::app::Replay;
use crate::scene::{Rgb, Xterm};

/// Every ink is in the xterm palette from 16 up, which leaves this entry free for "unchanged".
const UNCHANGED: u8 = 0;

pub fn gif(
    sheet: &Sheet,
    fonts: &Fonts,
    mut replay: Replay,
    schedule: &Schedule,
    progress: &mut dyn FnMut(f64),
) -> Result<Vec<u8>> {
    let (width, height) = (sheet.width.try_into()?, sheet.height().try_into()?);
    let palette: Vec<_> = (0..=255).flat_map(|index| Xterm(index).rgb()).collect();
    let mut encoder = Encoder::new(Vec::new(), width, height, &palette)?;
    encoder.set_repeat(Repeat::Infinite)?;

    let (mut shown, mut nearest) = (Vec::new(), HashMap::new());
    let mut add = |drawing, seconds: f64| {
        let pixels = raster::pixels(&drawing, fonts);
        let mut buffer = vec![UNCHANGED; pixels.len()];
        for (index, &pixel) in
            pixels.iter().enumerate().filter(|&(index, pixel)| shown.get(index) != Some(pixel))
        {
            buffer[index] = *nearest.entry(pixel).or_insert_with(|| nearest_in_palette(pixel));
        }
        shown = pixels;
        let delay = (seconds * 100.0).round() as u16;
        encoder.write_frame(&Frame {
            width,
            height,
            delay,
            transparent: Some(UNCHANGED),
            buffer: buffer.into(),
            ..Frame::default()
        })
    };
    let frames = schedule.frames();
    for (index, &(time, step)) in frames.iter().enumerate() {
        replay.seek(step);
        // Times are rounded before they are subtracted, so that the errors do not add up.
        let hundredths = |time: f64| (time * 100.0).round() / 100.0;
        let pause = if replay.is_at_end() { Schedule::HOLD / 4.0 } else { Schedule::HOLD };
        let seconds =
            frames.get(index + 1).map_or(pause, |&(next, _)| hundredths(next) - hundredths(time));
        add(sheet.step(&replay, schedule.speed().is_racing()), seconds)?;
        progress(index as f64 / frames.len() as f64);
    }
    if replay.is_at_end() {
        add(sheet.board(replay.tiling()), Schedule::HOLD)?;
    }
    Ok(encoder.into_inner()?)
}

/// Only the edges of letters are not in the palette already.
fn nearest_in_palette(colour: Rgb) -> u8 {
    let distance = |index: &u8| {
        Xterm(*index)
            .rgb()
            .iter()
            .zip(colour)
            .map(|(a, b)| u32::from(a.abs_diff(b)).pow(2))
            .sum::<u32>()
    };
    (16..=255).min_by_key(distance).unwrap_or(16)
}
