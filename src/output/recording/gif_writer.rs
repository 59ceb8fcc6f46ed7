//! Writes an animated GIF. Each frame holds only the pixels that differ from the one before.

use std::collections::BTreeMap;
use std::io::Write;
use std::ops::Range;

use anyhow::Result;
use gif::{Encoder, Frame, Repeat};
use itertools::Itertools;

use crate::scene::{Colour, Rgb};

/// Each frame has a palette of its own, whose first entry stands for "unchanged".
const UNCHANGED: u8 = 0;
const MAX_COLOURS: usize = 255;
/// The minimum delay, in hundredths of a second. Browsers replace any shorter delay with a tenth of
/// a second.
const MIN_DELAY: f64 = 2.0;

/// A GIF encoder that takes full pictures and the times at which they appear.
pub struct GifWriter<W: Write> {
    encoder: Encoder<W>,
    width: usize,
    /// What a viewer shows after the frames so far.
    shown: Vec<Rgb>,
    /// The latest frame, which is written once its duration is known.
    pending: Option<Frame<'static>>,
    /// The total duration of the frames already written, in hundredths of a second.
    written: f64,
}

impl<W: Write> GifWriter<W> {
    /// Begins a GIF of `width` × `height` pixels, which loops for ever.
    pub fn new(file: W, width: usize, height: usize) -> Result<Self> {
        let mut encoder = Encoder::new(file, width.try_into()?, height.try_into()?, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self { encoder, width, shown: Vec::new(), pending: None, written: 0.0 })
    }

    /// Shows `pixels`, which are given row by row, from `seconds` on.
    pub fn show(&mut self, pixels: &[Rgb], seconds: f64) -> Result<()> {
        let Some(frame) = self.changes(pixels) else { return Ok(()) };
        self.write_pending(seconds)?;
        self.pending = Some(frame);
        pixels.clone_into(&mut self.shown);
        Ok(self.encoder.get_mut().flush()?)
    }

    /// Ends the GIF and returns the file. The last frame stays on screen until `seconds`.
    pub fn finish(mut self, seconds: f64) -> Result<W> {
        self.write_pending(seconds)?;
        Ok(self.encoder.into_inner()?)
    }

    fn write_pending(&mut self, until: f64) -> Result<()> {
        let Some(frame) = self.pending.take() else { return Ok(()) };
        // Times are rounded before they are subtracted, so that the errors do not add up.
        let hundredths = ((until * 100.0).round() - self.written).clamp(MIN_DELAY, u16::MAX.into());
        self.written += hundredths;
        Ok(self.encoder.write_frame(&Frame { delay: hundredths as u16, ..frame })?)
    }

    /// Returns the smallest frame that turns `shown` into `pixels`, or `None` if they are equal.
    fn changes(&self, pixels: &[Rgb]) -> Option<Frame<'static>> {
        let ChangedArea { rows, columns } = self.changed_area(pixels)?;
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
            counts.keys().map(|&colour| (colour, nearest(&palette, colour))).collect();
        let mut indices = Vec::with_capacity(changed.len());
        for run in runs() {
            let index = run[0].map_or(UNCHANGED, |colour| index_of[&colour]);
            indices.resize(indices.len() + run.len(), index);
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

    /// The smallest rectangle that holds every pixel that differs from what is shown.
    fn changed_area(&self, pixels: &[Rgb]) -> Option<ChangedArea> {
        if self.shown.is_empty() {
            return Some(ChangedArea {
                rows: 0..pixels.len() / self.width,
                columns: 0..self.width,
            });
        }
        let pairs = pixels.chunks(self.width).zip(self.shown.chunks(self.width)).enumerate();
        let changed_rows = pairs
            .filter(|(_, (new, old))| new.as_flattened() != old.as_flattened())
            .filter_map(|(y, (new, old))| {
                let differs = |&x: &usize| new[x] != old[x];
                let columns = (0..self.width).find(differs)?..(0..self.width).rfind(differs)? + 1;
                Some(ChangedArea { rows: y..y + 1, columns })
            });
        changed_rows.reduce(|above, row| ChangedArea {
            rows: above.rows.start..row.rows.end,
            columns: above.columns.start.min(row.columns.start)
                ..above.columns.end.max(row.columns.end),
        })
    }
}

/// The rectangle of pixels that one frame covers.
struct ChangedArea {
    rows: Range<usize>,
    columns: Range<usize>,
}

/// The most frequent colours, as many as a frame can have. Only the shades at the edges of letters
/// are ever left out.
fn commonest(counts: &BTreeMap<Rgb, usize>) -> Vec<Rgb> {
    let colours = counts.keys().copied().sorted_by_key(|colour| std::cmp::Reverse(counts[colour]));
    colours.take(MAX_COLOURS).collect()
}

/// Returns the index, in a frame's palette, of the colour nearest to `colour`. `palette` lacks the
/// frame's first entry, [`UNCHANGED`], so its indices are shifted by one.
fn nearest(palette: &[Rgb], colour: Rgb) -> u8 {
    let distance = |&index: &usize| Colour::True(palette[index]).distance(Colour::True(colour));
    (0..palette.len()).min_by_key(distance).map_or(UNCHANGED, |index| index as u8 + 1)
}
