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
    /// Every numbering, the most common first.
    pub const ALL: [Self; 3] = [Self::Tiles, Self::Calls, Self::Rows];

    /// The label of the tromino at the centre of `sub`.
    #[inline]
    pub fn label(self, sub: &SubBoard) -> u128 {
        match self {
            Self::Tiles => sub.number(),
            Self::Calls => sub.call_number(),
            Self::Rows => number_by_rows(sub),
        }
    }
}

/// The number of the tromino of `sub`, when trominoes are counted as they appear row by row.
///
/// A tromino first appears in the upper row of its block, and all that start in one row have one
/// level. So the earlier ones are those that start in the rows above, and those of its own level
/// to its left.
#[inline]
fn number_by_rows(sub: &SubBoard) -> u128 {
    let k = sub.depth() + sub.level();
    let block = sub.tromino().block;
    let starting_above = |level: u32| {
        // The trominoes of a level start just above the middle of each row of its sub-boards.
        let half_side = 1 << (level - 1);
        let rows_of_sub_boards = (block.row + half_side) >> level;
        // Each such row holds 2^(k − level) sub-boards.
        u128::from(rows_of_sub_boards) << (k - level)
    };
    let above: u128 = (1..=k).map(starting_above).sum();
    let to_the_left = u128::from(block.block(sub.level()).col);
    above + to_the_left + 1
}
