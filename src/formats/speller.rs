//! Turns numbers into right-aligned text quickly, when each is near the one before.

use std::ops::Range;

/// The size of a [`Slot`], which a processor copies in one move.
pub const SLOT_BYTES: usize = 16;

/// A right-aligned value, padded with spaces. Only the first space after the value is wanted: the
/// next cell's slot is written over the others.
pub type Slot = [u8; SLOT_BYTES];

/// How many digits at the end of a number are looked up in a table.
const ENDING_DIGITS: usize = 4;
/// How many such endings there are.
const ENDINGS: u64 = 10u64.pow(ENDING_DIGITS as u32);

/// Spells numbers in columns of one width. It keeps the *stem* of the last number, which is all
/// but its last four digits, so that most numbers need only a new ending.
///
/// Text is held in little-endian integers, so that joining a stem to an ending is one `|`.
pub struct Speller {
    width: usize,
    /// The text of 0000 to 9999.
    endings: Vec<u32>,
    /// A slot with zero bytes where the ending goes.
    stem: u128,
    /// The numbers that begin with `stem`.
    stem_range: Range<u64>,
}

impl Speller {
    /// A speller for columns of `width`, which must be less than [`SLOT_BYTES`].
    pub fn new(width: usize) -> Self {
        let ending = |number: u32| {
            let digits = [1000, 100, 10, 1].map(|unit| b'0' + (number / unit % 10) as u8);
            u32::from_le_bytes(digits)
        };
        let endings = (0..ENDINGS as u32).map(ending).collect();
        Self { width, endings, stem: 0, stem_range: 0..0 }
    }

    /// The slot for `text`, which must be ASCII and fit the column.
    pub fn text(&self, text: &str) -> Slot {
        let mut slot = [b' '; SLOT_BYTES];
        slot[self.width - text.len()..self.width].copy_from_slice(text.as_bytes());
        slot
    }

    /// The slot for `number`, which must fit the column.
    #[inline]
    pub fn number(&mut self, number: u64) -> Slot {
        if self.stem_range.contains(&number) {
            let ending = self.endings[(number - self.stem_range.start) as usize];
            return (self.stem | self.at_end_of_column(ending)).to_le_bytes();
        }
        self.spell_in_full(number)
    }

    /// Spells `number` the slow way, and keeps its stem if it is long enough to have one.
    #[cold]
    fn spell_in_full(&mut self, number: u64) -> Slot {
        let slot = self.text(itoa::Buffer::new().format(number));
        if number >= ENDINGS {
            let start = number - number % ENDINGS;
            self.stem_range = start..start + ENDINGS;
            let ending_mask = self.at_end_of_column(u32::MAX);
            self.stem = u128::from_le_bytes(slot) & !ending_mask;
        }
        slot
    }

    /// Moves four bytes to where the last four digits stand in a slot.
    #[inline]
    fn at_end_of_column(&self, bytes: u32) -> u128 {
        let bytes_before = self.width - ENDING_DIGITS;
        u128::from(bytes) << (8 * bytes_before)
    }
}
