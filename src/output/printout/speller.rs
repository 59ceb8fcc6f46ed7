//! Turns numbers into text quickly, when each is near the one before.

use std::ops::Range;

/// The size of a [`Slot`], which a processor copies in one move.
pub const SLOT_BYTES: usize = 16;

/// The most bytes that a value may take in a slot, beside its separator and its length.
pub const MAX_VALUE_BYTES: usize = SLOT_BYTES - 2;

/// A value with its padding and its separator. The last byte says how many bytes those take, and
/// the next cell's slot is written over the others.
pub type Slot = [u8; SLOT_BYTES];

/// How many bytes of `slot` are wanted.
#[inline]
pub fn slot_length(slot: &Slot) -> usize {
    slot[SLOT_BYTES - 1].into()
}

/// How many digits at the end of a number are looked up in a table.
const ENDING_DIGITS: usize = 4;
/// How many such endings there are.
const ENDINGS: u64 = 10u64.pow(ENDING_DIGITS as u32);

/// Spells numbers, padded to a least width. It keeps the *stem* of the last number, which is all
/// but its last four digits, so that most numbers need only a new ending.
///
/// Text is held in little-endian integers, so that joining a stem to an ending is one `|`.
pub struct Speller {
    width: usize,
    separator: u8,
    /// The text of 0000 to 9999.
    endings: Vec<u32>,
    /// A slot with zero bytes where the ending goes.
    stem: u128,
    /// The numbers that begin with `stem`.
    stem_range: Range<u64>,
    /// How many bits of `stem` come before its ending.
    ending_shift: usize,
}

impl Speller {
    /// A speller for columns of `width`, which must be at most [`MAX_VALUE_BYTES`].
    pub fn new(width: usize, separator: u8) -> Self {
        let ending = |number: u32| {
            let digits = [1000, 100, 10, 1].map(|unit| b'0' + (number / unit % 10) as u8);
            u32::from_le_bytes(digits)
        };
        let endings = (0..ENDINGS as u32).map(ending).collect();
        Self { width, separator, endings, stem: 0, stem_range: 0..0, ending_shift: 0 }
    }

    /// The slot for `text`, which must be ASCII and at most [`MAX_VALUE_BYTES`] long.
    pub fn text(&self, text: &str) -> Slot {
        let mut slot = [b' '; SLOT_BYTES];
        let end = self.width.max(text.len());
        slot[end - text.len()..end].copy_from_slice(text.as_bytes());
        slot[end] = self.separator;
        slot[SLOT_BYTES - 1] = end as u8 + 1;
        slot
    }

    /// The slot for `number`, which must fit a slot.
    #[inline]
    pub fn number(&mut self, number: u64) -> Slot {
        if self.stem_range.contains(&number) {
            let ending = self.endings[(number - self.stem_range.start) as usize];
            return (self.stem | self.as_ending(ending)).to_le_bytes();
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
            self.ending_shift = 8 * (slot_length(&slot) - 1 - ENDING_DIGITS);
            let ending_mask = self.as_ending(u32::MAX);
            self.stem = u128::from_le_bytes(slot) & !ending_mask;
        }
        slot
    }

    /// Moves four bytes to where the last four digits stand in a slot.
    #[inline]
    fn as_ending(&self, bytes: u32) -> u128 {
        u128::from(bytes) << self.ending_shift
    }
}
