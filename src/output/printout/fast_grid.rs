//! Writes a whole board as a grid, CSV or JSON, many times faster than formatting each cell.
//!
//! The board is cut into 8×8 sub-boards, called *blocks* here. A block has one of 64 patterns, one
//! for each place of its hole, and in call order its 21 labels are at fixed offsets from its first.
//! So each label is formatted once, into a [`PaddedField`], and each cell is one copy of 16 bytes.

use std::io::{self, Write};
use std::ops::Range;

use super::{Printout, RowFormat};
use crate::board::tiling::{Cell, Numbering, Order, Quadrant, SubBoard, Tiling, trominoes_in};

const BLOCK_LEVEL: u32 = 3;
const BLOCK_SIDE: usize = 1 << BLOCK_LEVEL;

/// How many fields a block needs for its hole and its trominoes. It is rounded up to a power of
/// two, so that `%` by it is cheap.
const BLOCK_FIELDS: usize = (1 + trominoes_in(BLOCK_LEVEL) as usize).next_power_of_two();

/// Every field in one row of a block starts within this many bytes.
const BLOCK_ROW_BYTES: usize = BLOCK_SIDE * FIELD_BYTES;

/// For each cell of a block, the number of its tromino within the block, or 0 for the hole.
type BlockPattern = [[u8; BLOCK_SIDE]; BLOCK_SIDE];

/// Whether [`write()`] can write `printout` in `row_format`.
pub fn can_write(printout: &Printout, tiling: &Tiling, row_format: &RowFormat) -> bool {
    let is_whole = printout.window == tiling.window() && printout.step == tiling.tromino_count();
    let has_fixed_offsets = printout.numbering != Numbering::Rows;
    // Fields are aligned by counting bytes, and only in ASCII is one byte one column.
    let has_fitting_mark = row_format.mark.len() <= MAX_VALUE_BYTES && row_format.mark.is_ascii();
    is_whole && has_fixed_offsets && tiling.k() >= BLOCK_LEVEL && has_fitting_mark
}

/// Writes the rows. Calls `progress` after each row of blocks with the fraction that is done.
pub fn write(
    printout: &Printout,
    tiling: &Tiling,
    row_format: &RowFormat,
    out: &mut impl Write,
    progress: &mut dyn FnMut(f64),
) -> io::Result<()> {
    let mut writer = BlockWriter::new(printout, row_format);
    let mark = writer.formatter.text(row_format.mark);
    for top in (0..tiling.side()).step_by(BLOCK_SIDE) {
        writer.fill(&tiling.whole(), top, mark);
        for (row, line) in (top..).zip(&mut writer.lines) {
            out.write_all(line.finish(row_format, row + 1 == tiling.side()))?;
        }
        progress(top as f64 / tiling.side() as f64);
    }
    Ok(())
}

/// One row of output, which is filled from left to right and then reused for a later row.
struct RowBuffer {
    /// The row's opening text, then its values, then spare bytes for the last fields to overflow
    /// into.
    bytes: Vec<u8>,
    /// How many of `bytes` are filled.
    length: usize,
}

impl RowBuffer {
    fn new(side: usize, row_format: &RowFormat) -> Self {
        let length = row_format.row_start.len();
        // The buffer allows for the widest fields, so about a third goes unused. That costs
        // nothing, because the system allocates zeroed pages only when they are written.
        let mut bytes = vec![0; length + (side + 1) * FIELD_BYTES + BLOCK_ROW_BYTES];
        bytes[..length].copy_from_slice(row_format.row_start.as_bytes());
        Self { bytes, length }
    }

    /// Appends one row of a block. Its `numbers` are indices of `fields`.
    #[inline]
    fn push(&mut self, numbers: &[u8; BLOCK_SIDE], fields: &[PaddedField; BLOCK_FIELDS]) {
        // The `%` operations never change a value. Together with the fixed size of `text`, they let
        // the compiler drop the bounds checks from the loop.
        let text = &mut self.bytes[self.length..][..BLOCK_ROW_BYTES + FIELD_BYTES];
        let mut filled = 0;
        for &number in numbers {
            let field = &fields[usize::from(number) % BLOCK_FIELDS];
            text[filled % BLOCK_ROW_BYTES..][..FIELD_BYTES].copy_from_slice(field);
            filled += field_length(field);
        }
        self.length += filled;
    }

    /// Returns the finished row, and resets the buffer for the next one.
    fn finish(&mut self, row_format: &RowFormat, is_last_row: bool) -> &[u8] {
        let ending = row_format.row_end(is_last_row).as_bytes();
        // The row's ending overwrites the separator after the last value.
        let end = self.length - 1 + ending.len();
        self.bytes[self.length - 1..end].copy_from_slice(ending);
        self.length = row_format.row_start.len();
        &self.bytes[..end]
    }
}

/// Fills eight lines of text with one row of blocks.
struct BlockWriter {
    lines: [RowBuffer; BLOCK_SIDE],
    /// The number of the first tromino.
    first: u64,
    numbering: Numbering,
    /// The pattern for each position of the hole, in reading order.
    patterns: Vec<BlockPattern>,
    /// The label of each tromino of a block, as an offset from the block's first label.
    label_offsets: Vec<u64>,
    formatter: FieldFormatter,
}

impl BlockWriter {
    fn new(printout: &Printout, row_format: &RowFormat) -> Self {
        let numbering = printout.numbering;
        // The offsets are the same wherever the hole is.
        let any_block = Tiling::clamped(BLOCK_LEVEL, Cell::default());
        let offset = |sub| numbering.label(&sub) as u64 - 1;
        Self {
            lines: std::array::from_fn(|_| {
                RowBuffer::new(printout.window.width as usize, row_format)
            }),
            first: printout.first.into(),
            numbering,
            patterns: any_block.window().cells().map(pattern_around).collect(),
            label_offsets: any_block.in_order(Order::Depth).map(offset).collect(),
            formatter: FieldFormatter::new(row_format.width, row_format.separator),
        }
    }

    /// Writes the part of `sub` that lies in the eight rows from `top`. `hole` is the field to
    /// write for the sub-board's hole.
    ///
    /// Blocks must be written left to right, because each field spills into the cells after it.
    fn fill(&mut self, sub: &SubBoard, top: u64, hole: PaddedField) {
        let label = self.numbering.label(sub) as u64 - 1 + self.first;
        if sub.level() == BLOCK_LEVEL {
            self.write_block(sub, label, hole);
            return;
        }
        let centre = self.formatter.number(label);
        let half = Quadrant::of(Cell::new(top, 0), sub.level()).row();
        for quadrant in [Quadrant::at(half, 0), Quadrant::at(half, 1)] {
            let child = sub.child(quadrant);
            // A quadrant's hole is either its parent's hole or a cell of this call's tromino.
            let child_hole = if child.hole() == sub.hole() { hole } else { centre };
            self.fill(&child, top, child_hole);
        }
    }

    /// Writes the block `sub`, whose centre tromino has `first_label`.
    fn write_block(&mut self, sub: &SubBoard, first_label: u64, hole: PaddedField) {
        // The numbers in a pattern are indices of these fields, and index 0 is the hole.
        let mut fields = [hole; BLOCK_FIELDS];
        for (field, offset) in fields[1..].iter_mut().zip(&self.label_offsets) {
            *field = self.formatter.number(first_label + offset);
        }
        let hole_row = sub.hole().row as usize % BLOCK_SIDE;
        let hole_col = sub.hole().col as usize % BLOCK_SIDE;
        let pattern = &self.patterns[hole_row * BLOCK_SIDE + hole_col];
        for (line, numbers) in self.lines.iter_mut().zip(pattern) {
            line.push(numbers, &fields);
        }
    }
}

/// Computes the pattern of the block whose hole is `hole`.
fn pattern_around(hole: Cell) -> BlockPattern {
    let mut pattern = BlockPattern::default();
    for sub in Tiling::clamped(BLOCK_LEVEL, hole).in_order(Order::Depth) {
        for cell in sub.tromino().cells() {
            pattern[cell.row as usize][cell.col as usize] = sub.number() as u8;
        }
    }
    pattern
}

/// The size of a [`PaddedField`], which a processor copies in one move.
const FIELD_BYTES: usize = 16;

/// The most bytes that a value may take in a field, beside its separator and its length.
const MAX_VALUE_BYTES: usize = FIELD_BYTES - 2;

/// A value with its padding and its separator. The last byte holds their length, and the next
/// cell's field overwrites the unused bytes.
type PaddedField = [u8; FIELD_BYTES];

/// How many bytes of `field` are in use.
#[inline]
fn field_length(field: &PaddedField) -> usize {
    field[FIELD_BYTES - 1].into()
}

/// How many digits at the end of a number are looked up in a table.
const ENDING_DIGITS: usize = 4;
/// How many different four-digit endings there are.
const ENDINGS: u64 = 10u64.pow(ENDING_DIGITS as u32);

/// Formats numbers as padded fields, quickly when each is near the one before. It keeps the
/// *prefix* of the last number, which is all but its last four digits, so that most numbers need
/// only a new ending.
///
/// Text is held in little-endian integers, so that joining a prefix to an ending is one `|`.
struct FieldFormatter {
    width: usize,
    separator: u8,
    /// The text of 0000 to 9999.
    endings: Vec<u32>,
    /// A field with zero bytes where the ending goes.
    prefix: u128,
    /// The numbers that begin with `prefix`.
    prefix_range: Range<u64>,
    /// How many bits of `prefix` come before its ending.
    ending_shift: usize,
}

impl FieldFormatter {
    /// Creates a formatter for columns of `width`, which must be at most [`MAX_VALUE_BYTES`].
    fn new(width: usize, separator: u8) -> Self {
        let ending = |number: u32| {
            let digits = [1000, 100, 10, 1].map(|unit| b'0' + (number / unit % 10) as u8);
            u32::from_le_bytes(digits)
        };
        let endings = (0..ENDINGS as u32).map(ending).collect();
        Self { width, separator, endings, prefix: 0, prefix_range: 0..0, ending_shift: 0 }
    }

    /// Formats `text`, which must be ASCII and at most [`MAX_VALUE_BYTES`] long.
    fn text(&self, text: &str) -> PaddedField {
        let mut field = [b' '; FIELD_BYTES];
        let end = self.width.max(text.len());
        field[end - text.len()..end].copy_from_slice(text.as_bytes());
        field[end] = self.separator;
        field[FIELD_BYTES - 1] = end as u8 + 1;
        field
    }

    /// Formats `number`, which must fit in a field.
    #[inline]
    fn number(&mut self, number: u64) -> PaddedField {
        if self.prefix_range.contains(&number) {
            let ending = self.endings[(number - self.prefix_range.start) as usize];
            return (self.prefix | self.as_ending(ending)).to_le_bytes();
        }
        self.format_in_full(number)
    }

    /// Formats `number` the slow way, and keeps its prefix if it is long enough to have one.
    #[cold]
    fn format_in_full(&mut self, number: u64) -> PaddedField {
        let field = self.text(itoa::Buffer::new().format(number));
        if number >= ENDINGS {
            let start = number - number % ENDINGS;
            self.prefix_range = start..start + ENDINGS;
            self.ending_shift = 8 * (field_length(&field) - 1 - ENDING_DIGITS);
            let ending_mask = self.as_ending(u32::MAX);
            self.prefix = u128::from_le_bytes(field) & !ending_mask;
        }
        field
    }

    /// Shifts four bytes to the position of the last four digits in a field.
    #[inline]
    fn as_ending(&self, bytes: u32) -> u128 {
        u128::from(bytes) << self.ending_shift
    }
}
