//! The ways in which published programs number the same trominoes.

use super::SubBoard;

/// A rule that gives each tromino its label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numbering {
    /// 1, 2, 3… in call order.
    #[default]
    Tiles,
    /// In call order, but the calls on 1×1 sub-boards use up a number too.
    Calls,
    /// By first appearance, row by row.
    Rows,
}

impl Numbering {
    pub const ALL: [Self; 3] = [Self::Tiles, Self::Calls, Self::Rows];

    /// The label of the tromino at the centre of `sub`.
    #[inline]
    pub fn label(self, sub: &SubBoard) -> u128 {
        match self {
            Self::Tiles => sub.number(),
            Self::Calls => sub.call_number(),
            Self::Rows => {
                // A tromino first appears in the upper row of its block, and all that start in one
                // row have one level. So count the rows above, level by level, then go along.
                let (k, block) = (sub.depth() + sub.level(), sub.tromino().block);
                let starts_above = |level: u32| {
                    u128::from((block.row + (1 << (level - 1))) >> level) << (k - level)
                };
                (1..=k).map(starts_above).sum::<u128>() + u128::from(block.col >> sub.level()) + 1
            }
        }
    }
}
