//! Writes a whole board in any spelling, many times faster than formatting each cell.
//!
//! The board is cut into 8×8 sub-boards, called *stamps* here. Every stamp is one of 64 patterns,
//! and in call order its 21 labels are at fixed offsets from its first. So each label is spelled
//! once, and each cell is one copy of 16 bytes.

use std::io::{self, Write};

use super::Printout;
use super::speller::{MAX_VALUE_BYTES, SLOT_BYTES, Slot, Speller, slot_length};
use super::spelling::Spelling;
use crate::board::tiling::{Cell, Numbering, Order, Quadrant, SubBoard, Tiling, trominoes_in};

const STAMP_LEVEL: u32 = 3;
const STAMP_SIDE: usize = 1 << STAMP_LEVEL;

/// Room for the slots of a stamp's hole and trominoes. It is rounded up to a power of two, so that
/// a remainder by it costs next to nothing.
const STAMP_SLOTS: usize = (1 + trominoes_in(STAMP_LEVEL) as usize).next_power_of_two();

/// Every slot in one row of a stamp starts within this many bytes.
const STAMP_ROW_BYTES: usize = STAMP_SIDE * SLOT_BYTES;

/// For each cell of a stamp, the number of its tromino within the stamp, or 0 for the hole.
type Pattern = [[u8; STAMP_SIDE]; STAMP_SIDE];

/// Whether [`write()`] can write `printout` in `spelling`.
pub fn suit(printout: &Printout, tiling: &Tiling, spelling: &Spelling) -> bool {
    let is_whole = printout.window == tiling.window() && printout.step == tiling.tromino_count();
    let has_fixed_offsets = printout.numbering != Numbering::Rows;
    // Slots are aligned by counting bytes, which only in ASCII are the same as columns.
    let has_fitting_mark = spelling.mark.len() <= MAX_VALUE_BYTES && spelling.mark.is_ascii();
    is_whole && has_fixed_offsets && tiling.k() >= STAMP_LEVEL && has_fitting_mark
}

/// Writes the rows, and tells `progress` after each row of stamps what share is done.
pub fn write(
    printout: &Printout,
    tiling: &Tiling,
    spelling: &Spelling,
    out: &mut impl Write,
    progress: &mut dyn FnMut(f64),
) -> io::Result<()> {
    let mut stamper = Stamper::new(printout, spelling);
    let mark = stamper.speller.text(spelling.mark);
    for top in (0..tiling.side()).step_by(STAMP_SIDE) {
        stamper.fill(&tiling.whole(), top, mark);
        for (row, line) in (top..).zip(&mut stamper.lines) {
            out.write_all(line.finish(spelling, row + 1 == tiling.side()))?;
        }
        progress(top as f64 / tiling.side() as f64);
    }
    Ok(())
}

/// A line of text that is filled from left to right, again and again.
struct Line {
    /// It starts as every row does, and has spare bytes at its end for the last slots to run into.
    bytes: Vec<u8>,
    /// How many of them are filled.
    length: usize,
}

impl Line {
    fn new(side: usize, spelling: &Spelling) -> Self {
        let length = spelling.row_start.len();
        // Zeros that are asked for at once take no memory until they are written, and a third never are.
        let mut bytes = vec![0; length + (side + 1) * SLOT_BYTES + STAMP_ROW_BYTES];
        bytes[..length].copy_from_slice(spelling.row_start.as_bytes());
        Self { bytes, length }
    }

    /// Appends one row of a stamp. Its `numbers` are indices of `slots`.
    #[inline]
    fn push(&mut self, numbers: &[u8; STAMP_SIDE], slots: &[Slot; STAMP_SLOTS]) {
        // The remainders change nothing. With the fixed size of `text`, they let the compiler drop
        // the bounds checks from the loop.
        let text = &mut self.bytes[self.length..][..STAMP_ROW_BYTES + SLOT_BYTES];
        let mut filled = 0;
        for &number in numbers {
            let slot = &slots[usize::from(number) % STAMP_SLOTS];
            text[filled % STAMP_ROW_BYTES..][..SLOT_BYTES].copy_from_slice(slot);
            filled += slot_length(slot);
        }
        self.length += filled;
    }

    /// Gives the text of the row with its end, and makes ready for the next row.
    fn finish(&mut self, spelling: &Spelling, is_last_row: bool) -> &[u8] {
        let ending = spelling.row_end(is_last_row).as_bytes();
        // The row ends in place of the separator after its last value.
        let end = self.length - 1 + ending.len();
        self.bytes[self.length - 1..end].copy_from_slice(ending);
        self.length = spelling.row_start.len();
        &self.bytes[..end]
    }
}

/// Fills eight lines of text with one row of stamps.
struct Stamper {
    lines: [Line; STAMP_SIDE],
    /// The number of the first tromino.
    first: u64,
    numbering: Numbering,
    /// The pattern for each place of the hole, in reading order.
    patterns: Vec<Pattern>,
    /// How far the label of each tromino of a stamp is from that of its first.
    label_offsets: Vec<u64>,
    speller: Speller,
}

impl Stamper {
    fn new(printout: &Printout, spelling: &Spelling) -> Self {
        let numbering = printout.numbering;
        // The offsets are the same wherever the hole is.
        let any_stamp = Tiling::clamped(STAMP_LEVEL, Cell::default());
        let offset = |sub| numbering.label(&sub) as u64 - 1;
        Self {
            lines: std::array::from_fn(|_| Line::new(printout.window.width as usize, spelling)),
            first: printout.first.into(),
            numbering,
            patterns: any_stamp.window().cells().map(pattern_around).collect(),
            label_offsets: any_stamp.in_order(Order::Depth).map(offset).collect(),
            speller: Speller::new(spelling.width, spelling.separator),
        }
    }

    /// Writes the part of `sub` that lies in the eight rows from `top`, with `hole` in its hole.
    ///
    /// It must go from left to right, because each slot spills into the cells after it.
    fn fill(&mut self, sub: &SubBoard, top: u64, hole: Slot) {
        let label = self.numbering.label(sub) as u64 - 1 + self.first;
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
        for (line, numbers) in self.lines.iter_mut().zip(pattern) {
            line.push(numbers, &slots);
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
