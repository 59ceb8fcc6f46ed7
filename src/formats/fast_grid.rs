//! Writes the whole grid, many times faster than formatting each cell.
//!
//! The board is cut into 8×8 sub-boards, called *stamps* here. Every stamp is one of 64 patterns,
//! and in call order its 21 labels are at fixed offsets from its first. So each label is spelled
//! once, and each cell is one copy of 16 bytes.

use std::io::{self, Write};

use super::Printout;
use super::speller::{SLOT_BYTES, Slot, Speller};
use crate::tiling::{Cell, Numbering, Order, Quadrant, SubBoard, Tiling, trominoes_in};

const STAMP_LEVEL: u32 = 3;
const STAMP_SIDE: usize = 1 << STAMP_LEVEL;

/// Room for the slots of a stamp's hole and trominoes. It is rounded up to a power of two, so that
/// a remainder by it costs next to nothing.
const STAMP_SLOTS: usize = (1 + trominoes_in(STAMP_LEVEL) as usize).next_power_of_two();

/// The most bytes that one row of a stamp writes to.
const STAMP_ROW_BYTES: usize = STAMP_SIDE * SLOT_BYTES;

/// For each cell of a stamp, the number of its tromino within the stamp, or 0 for the hole.
type Pattern = [[u8; STAMP_SIDE]; STAMP_SIDE];

/// Whether [`write()`] can write `printout`.
pub fn suits(printout: &Printout) -> bool {
    let tiling = printout.tiling;
    let is_whole = printout.window == tiling.window() && printout.step == tiling.tromino_count();
    let has_fixed_offsets = printout.numbering != Numbering::Rows;
    // Slots are aligned by counting bytes, which only in ASCII are the same as columns.
    is_whole && has_fixed_offsets && tiling.k() >= STAMP_LEVEL && printout.mark.is_ascii()
}

/// Writes the grid, and tells `progress` after each row of stamps what share is done.
pub fn write(
    printout: &Printout,
    out: &mut impl Write,
    progress: &mut dyn FnMut(f64),
) -> io::Result<()> {
    let tiling = printout.tiling;
    let mut stamper = Stamper::new(printout);
    let mark = stamper.speller.text(printout.mark);
    let line_length = tiling.side() as usize * stamper.pitch;
    for top in (0..tiling.side()).step_by(STAMP_SIDE) {
        stamper.fill(&tiling.whole(), top, mark);
        for line in &mut stamper.lines {
            // The line ends in place of the space after its last value.
            line[line_length - 1] = b'\n';
            out.write_all(&line[..line_length])?;
        }
        progress(top as f64 / tiling.side() as f64);
    }
    Ok(())
}

/// Fills eight lines of text with one row of stamps.
struct Stamper {
    /// Each line has spare bytes at its end, for the padding of its last slot to run into.
    lines: [Vec<u8>; STAMP_SIDE],
    /// How many bytes there are from one cell to the next.
    pitch: usize,
    numbering: Numbering,
    /// The pattern for each place of the hole, in reading order.
    patterns: Vec<Pattern>,
    /// How far the label of each tromino of a stamp is from that of its first.
    label_offsets: Vec<u64>,
    speller: Speller,
}

impl Stamper {
    fn new(printout: &Printout) -> Self {
        let width = printout.column_width();
        let pitch = width + 1;
        let line_bytes = printout.tiling.side() as usize * pitch + STAMP_ROW_BYTES;
        let numbering = printout.numbering;
        // The offsets are the same wherever the hole is.
        let any_stamp = Tiling::clamped(STAMP_LEVEL, Cell::default());
        let offset = |sub| numbering.label(&sub) as u64 - 1;
        Self {
            lines: std::array::from_fn(|_| vec![0; line_bytes]),
            pitch,
            numbering,
            patterns: any_stamp.window().cells().map(pattern_around).collect(),
            label_offsets: any_stamp.in_order(Order::Depth).map(offset).collect(),
            speller: Speller::new(width),
        }
    }

    /// Writes the part of `sub` that lies in the eight rows from `top`, with `hole` in its hole.
    ///
    /// It must go from left to right, because each slot spills into the cells after it.
    fn fill(&mut self, sub: &SubBoard, top: u64, hole: Slot) {
        let label = self.numbering.label(sub) as u64;
        if sub.level() == STAMP_LEVEL {
            self.stamp(sub, label, hole);
            return;
        }
        let own = self.speller.number(label);
        let half = Quadrant::of(Cell::new(top, 0), sub.level()).row();
        for quadrant in [Quadrant::at(half, 0), Quadrant::at(half, 1)] {
            let child = sub.child(quadrant);
            // A quadrant either inherits the hole, or has a cell of this call's tromino for one.
            let child_hole = if child.hole() == sub.hole() { hole } else { own };
            self.fill(&child, top, child_hole);
        }
    }

    /// Writes the stamp `sub`, whose centre tromino has `first_label`.
    fn stamp(&mut self, sub: &SubBoard, first_label: u64, hole: Slot) {
        // The numbers in a pattern are indices of these slots, so the hole keeps the first.
        let mut slots = [hole; STAMP_SLOTS];
        for (slot, offset) in slots[1..].iter_mut().zip(&self.label_offsets) {
            *slot = self.speller.number(first_label + offset);
        }
        let hole_row = sub.hole().row as usize % STAMP_SIDE;
        let hole_col = sub.hole().col as usize % STAMP_SIDE;
        let pattern = &self.patterns[hole_row * STAMP_SIDE + hole_col];

        // The remainders by `SLOT_BYTES` and `STAMP_SLOTS` change nothing. With the fixed size of
        // `text`, they let the compiler drop the bounds checks from the inner loop.
        let pitch = self.pitch % SLOT_BYTES;
        let start = sub.origin().col as usize * pitch;
        for (line, numbers) in self.lines.iter_mut().zip(pattern) {
            let text: &mut [u8; STAMP_ROW_BYTES] =
                line[start..].first_chunk_mut().expect("a line has spare bytes for its last stamp");
            for (col, &number) in numbers.iter().enumerate() {
                let slot = &slots[usize::from(number) % STAMP_SLOTS];
                text[col * pitch..][..SLOT_BYTES].copy_from_slice(slot);
            }
        }
    }
}

/// The pattern of the stamp whose hole is `hole`.
fn pattern_around(hole: Cell) -> Pattern {
    let mut pattern = Pattern::default();
    for sub in Tiling::clamped(STAMP_LEVEL, hole).in_order(Order::Depth) {
        for cell in sub.tromino().cells() {
            pattern[cell.row as usize][cell.col as usize] = sub.number() as u8;
        }
    }
    pattern
}
