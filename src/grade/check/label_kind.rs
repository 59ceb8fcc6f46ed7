//! Tells the labels of trominoes from the marks that programs use for the defect and bare cells.

use crate::grade::read::{Board, Label};

/// What a label looks like, from most to least like a mark for the defect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LabelKind {
    /// -1, X or a symbol.
    Sign,
    /// The number 0.
    Zero,
    /// A dot, a null or an empty field.
    Nothing,
    /// Any other number or word, such as a tromino would have.
    Ordinary,
}

impl LabelKind {
    /// The kind of `label`, which is one of those on `board`.
    pub fn of(board: &Board, label: Label) -> Self {
        if label == Label::NOTHING {
            return Self::Nothing;
        }
        match (label.number(), board.word(label)) {
            (Some(0), _) => Self::Zero,
            (Some(-1), _) | (_, Some("X" | "x")) => Self::Sign,
            (_, Some(word)) if !word.contains(char::is_alphanumeric) => Self::Sign,
            _ => Self::Ordinary,
        }
    }
}

/// Knows which labels leave a cell uncovered on one board.
///
/// A sign is a label like any other on a board that is mostly labelled with its kind: -1 among
/// negative numbers, or X among letters.
pub struct Blanks<'a> {
    board: &'a Board,
    is_mostly_numbers: bool,
    is_mostly_negative: bool,
}

impl<'a> Blanks<'a> {
    /// Looks over the labels of `board`.
    pub fn of(board: &'a Board) -> Self {
        let numbers = || board.labels().iter().filter_map(|label| label.number());
        let is_majority = |count: usize| 2 * count > board.labels().len();
        Self {
            board,
            is_mostly_numbers: is_majority(numbers().count()),
            is_mostly_negative: is_majority(numbers().filter(|&number| number < -1).count()),
        }
    }

    /// Whether a cell with `label` is uncovered.
    pub fn contains(&self, label: Label) -> bool {
        match LabelKind::of(self.board, label) {
            LabelKind::Sign if label.number().is_some() => !self.is_mostly_negative,
            LabelKind::Sign => self.is_mostly_numbers,
            LabelKind::Zero | LabelKind::Nothing => true,
            LabelKind::Ordinary => false,
        }
    }
}
