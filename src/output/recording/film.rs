//! A GIF that is being written. Each frame holds only the pixels that differ from the one before.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use gif::{Encoder, Frame, Repeat};

use crate::scene::{Colour, Rgb};

/// Each frame has a palette of its own, whose first entry stands for "unchanged".
const UNCHANGED: u8 = 0;
const MAX_COLOURS: usize = 255;
/// Browsers stretch a frame of fewer hundredths of a second than this to ten.
const MIN_DELAY: f64 = 2.0;

pub struct Film {
    encoder: Encoder<Vec<u8>>,
    width: usize,
    shown: Vec<Rgb>,
    /// The last frame, which is written once its length is known.
    waiting: Option<Frame<'static>>,
    /// How long the frames before it take, in hundredths of a second.
    written: f64,
}

impl Film {
    pub fn new(width: usize, height: usize) -> Result<Self> {
        let mut encoder = Encoder::new(Vec::new(), width.try_into()?, height.try_into()?, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self { encoder, width, shown: Vec::new(), waiting: None, written: 0.0 })
    }

    /// Shows `pixels`, which are given row by row, from `seconds` on.
    pub fn show(&mut self, pixels: &[Rgb], seconds: f64) -> Result<()> {
        let Some(frame) = self.changes(pixels) else { return Ok(()) };
        self.write_waiting(seconds)?;
        self.waiting = Some(frame);
        pixels.clone_into(&mut self.shown);
        Ok(())
    }

    /// The file, in which the last frame stays until `seconds`.
    pub fn finish(mut self, seconds: f64) -> Result<Vec<u8>> {
        self.write_waiting(seconds)?;
        Ok(self.encoder.into_inner()?)
    }

    fn write_waiting(&mut self, until: f64) -> Result<()> {
        let Some(frame) = self.waiting.take() else { return Ok(()) };
        // Times are rounded before they are subtracted, so that the errors do not add up.
        let hundredths = ((until * 100.0).round() - self.written).clamp(MIN_DELAY, u16::MAX.into());
        self.written += hundredths;
        Ok(self.encoder.write_frame(&Frame { delay: hundredths as u16, ..frame })?)
    }

    /// The smallest frame that turns what is shown into `pixels`, unless they are the same.
    fn changes(&self, pixels: &[Rgb]) -> Option<Frame<'static>> {
        let (rows, columns) = self.changed_area(pixels)?;
        let places = rows.clone().flat_map(|y| columns.clone().map(move |x| y * self.width + x));
        let changed: Vec<Option<Rgb>> = places
            .map(|place| Some(pixels[place]).filter(|pixel| self.shown.get(place) != Some(pixel)))
            .collect();
        // Pixels come in long runs, so it pays to look each run up only once.
        let runs = || changed.chunk_by(|a, b| a == b);
        let mut counts: BTreeMap<Rgb, usize> = BTreeMap::new();
        for run in runs() {
            if let Some(colour) = run[0] {
                *counts.entry(colour).or_default() += run.len();
            }
        }
        let palette = commonest(&counts);
        let index_of: BTreeMap<_, _> =
            counts.keys().map(|&own| (own, nearest(&palette, own))).collect();
        let mut indices = Vec::with_capacity(changed.len());
        for run in runs() {
            indices
                .resize(indices.len() + run.len(), run[0].map_or(UNCHANGED, |own| index_of[&own]));
        }
        Some(Frame {
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            transparent: Some(UNCHANGED),
            palette: Some([&[0; 3], palette.as_flattened()].concat()),
            buffer: indices.into(),
            ..Frame::default()
        })
    }

    /// The rows and the columns outside which `pixels` are as they are shown.
    fn changed_area(&self, pixels: &[Rgb]) -> Option<(Range<usize>, Range<usize>)> {
        if self.shown.is_empty() {
            return Some((0..pixels.len() / self.width, 0..self.width));
        }
        let pairs = pixels.chunks(self.width).zip(self.shown.chunks(self.width)).enumerate();
        let spans = pairs
            .filter(|(_, (new, old))| new.as_flattened() != old.as_flattened())
            .filter_map(|(y, (new, old))| {
                let differs = |&x: &usize| new[x] != old[x];
                Some((
                    y..y + 1,
                    (0..self.width).find(differs)?..(0..self.width).rfind(differs)? + 1,
                ))
            });
        spans.reduce(|(rows, columns), (row, own)| {
            (rows.start..row.end, columns.start.min(own.start)..columns.end.max(own.end))
        })
    }
}

/// As many colours as a frame can have. Only the edges of letters are ever left out.
fn commonest(counts: &BTreeMap<Rgb, usize>) -> Vec<Rgb> {
    let mut colours: Vec<_> = counts.keys().copied().collect();
    colours.sort_by_key(|colour| std::cmp::Reverse(counts[colour]));
    colours.truncate(MAX_COLOURS);
    colours
}

/// The index in a frame's palette for `colour`. Those of `palette` follow [`UNCHANGED`].
fn nearest(palette: &[Rgb], colour: Rgb) -> u8 {
    let distance = |&index: &usize| Colour::True(palette[index]).distance(Colour::True(colour));
    (0..palette.len()).min_by_key(distance).map_or(UNCHANGED, |index| index as u8 + 1)
}
