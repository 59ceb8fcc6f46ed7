//! The whole grid, many times faster than formatting each cell.
//!
//! Every 8×8 sub-board is one of 64 patterns, and in call order its 21 labels are at fixed offsets
//! from its first. So each label is spelled once, and each cell is one copy of 16 bytes.

use std::io::{self, Write};

use super::Printout;
use crate::tiling::{Cell, Numbering, Order, Quadrant, SubBoard, Tiling, trominoes_in};

const LEVEL: u32 = 3;
const SIDE: usize = 1 << LEVEL;
const PIECES: usize = trominoes_in(LEVEL) as usize;

/// A right-aligned value with a space after it. The rest is overwritten by the next cell.
type Slot = [u8; 16];
/// The most bytes that one row of a sub-board writes to.
const REACH: usize = SIDE * size_of::<Slot>();

pub fn suits(printout: &Printout) -> bool {
    let tiling = printout.tiling;
    let is_whole = printout.window == tiling.window() && printout.step == tiling.tromino_count();
    is_whole
        && tiling.k() >= LEVEL
        && printout.numbering != Numbering::Rows
        && printout.mark.is_ascii()
}

pub fn write(
    printout: &Printout,
    out: &mut impl Write,
    progress: &mut dyn FnMut(f64),
) -> io::Result<()> {
    let (tiling, mut band) = (printout.tiling, Band::new(printout));
    let (mark, length) = (band.speller.slot(printout.mark), tiling.side() as usize * band.pitch);
    for top in (0..tiling.side()).step_by(SIDE) {
        band.fill(&tiling.whole(), top, mark);
        for row in &mut band.rows {
            row[length - 1] = b'\n';
            out.write_all(&row[..length])?;
        }
        progress(top as f64 / tiling.side() as f64);
    }
    Ok(())
}

/// Eight rows of text.
struct Band {
    rows: [Vec<u8>; SIDE],
    /// Bytes from one cell to the next.
    pitch: usize,
    numbering: Numbering,
    /// For each place of the hole, each cell's tromino from 1, and 0 for the hole.
    patterns: Vec<[[u8; SIDE]; SIDE]>,
    offsets: Vec<u64>,
    speller: Speller,
}

impl Band {
    fn new(printout: &Printout) -> Self {
        let (width, numbering) = (printout.column_width(), printout.numbering);
        let small = |hole| Tiling::clamped(LEVEL, hole);
        let number = |hole, row: usize, col: usize| {
            small(hole)
                .covering(Cell::new(row as u64, col as u64))
                .map_or(0, |sub| sub.number() as u8)
        };
        let pattern =
            |hole| std::array::from_fn(|row| std::array::from_fn(|col| number(hole, row, col)));
        let any = small(Cell::default());
        Self {
            rows: std::array::from_fn(|_| {
                vec![0; printout.tiling.side() as usize * (width + 1) + REACH]
            }),
            pitch: width + 1,
            numbering,
            patterns: any.window().cells().map(pattern).collect(),
            offsets: any
                .in_order(Order::Depth)
                .map(|sub| numbering.label(&sub) as u64 - 1)
                .collect(),
            speller: Speller::new(width),
        }
    }

    /// Writes the part of `sub` that lies in the rows from `top`, left to right.
    fn fill(&mut self, sub: &SubBoard, top: u64, hole: Slot) {
        let label = self.numbering.label(sub) as u64;
        if sub.level() == LEVEL {
            return self.stamp(sub, label, hole);
        }
        let own = self.speller.number(label);
        let left = Quadrant::of(Cell::new(top, 0), sub.level());
        for quadrant in [left, Quadrant::ALL[left as usize + 1]] {
            let child = sub.child(quadrant);
            self.fill(&child, top, if child.hole() == sub.hole() { hole } else { own });
        }
    }

    fn stamp(&mut self, sub: &SubBoard, first: u64, hole: Slot) {
        // The remainders below change nothing, but let the compiler drop the bounds checks.
        let mut slots = [hole; (PIECES + 1).next_power_of_two()];
        for (slot, offset) in slots[1..].iter_mut().zip(&self.offsets) {
            *slot = self.speller.number(first + offset);
        }
        let pitch = self.pitch % size_of::<Slot>();
        let pattern =
            &self.patterns[sub.hole().row as usize % SIDE * SIDE + sub.hole().col as usize % SIDE];
        for (row, pieces) in self.rows.iter_mut().zip(pattern) {
            let Some(text) = row[sub.origin().col as usize * pitch..].first_chunk_mut::<REACH>()
            else {
                continue;
            };
            for (col, &piece) in pieces.iter().enumerate() {
                text[col * pitch..][..size_of::<Slot>()]
                    .copy_from_slice(&slots[usize::from(piece) % slots.len()]);
            }
        }
    }
}

/// Spells numbers that are mostly near the one before: all but their last four digits are kept.
struct Speller {
    width: usize,
    /// 0000 to 9999 as text.
    endings: Vec<u32>,
    /// The numbers that `stem` begins.
    range: std::ops::Range<u64>,
    stem: u128,
}

impl Speller {
    fn new(width: usize) -> Self {
        let ending = |number: u32| {
            u32::from_le_bytes([1000, 100, 10, 1].map(|unit| b'0' + (number / unit % 10) as u8))
        };
        Self { width, endings: (0..10_000).map(ending).collect(), range: 0..0, stem: 0 }
    }

    fn slot(&self, text: &str) -> Slot {
        let mut slot = [b' '; 16];
        slot[self.width - text.len()..self.width].copy_from_slice(text.as_bytes());
        slot
    }

    #[inline]
    fn number(&mut self, number: u64) -> Slot {
        if self.range.contains(&number) {
            let ending = self.endings[(number - self.range.start) as usize];
            return (self.stem | u128::from(ending) << (8 * (self.width - 4))).to_le_bytes();
        }
        self.respell(number)
    }

    #[cold]
    fn respell(&mut self, number: u64) -> Slot {
        let slot = self.slot(itoa::Buffer::new().format(number));
        if number >= 10_000 {
            let start = number - number % 10_000;
            self.range = start..start + 10_000;
            self.stem =
                u128::from_le_bytes(slot) & !(u128::from(u32::MAX) << (8 * (self.width - 4)));
        }
        slot
    }
}
