//! A square of labels, as someone else's program printed it.

use std::collections::HashMap;

use crate::notation::quoted;
use crate::tiling::{BoardSize, Cell, Window};

/// What a cell says: a number, or one of its board's words. Eight bytes, since there may be 16 million.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(i64);

impl Label {
    /// Values from here up are indices of words.
    const FIRST_WORD: i64 = 1 << 62;
    /// `.`, `null`, `None`, or no value at all.
    pub const NOTHING: Self = Self(Self::FIRST_WORD);
    pub const ZERO: Self = Self(0);

    pub fn from_number(number: i64) -> Option<Self> {
        (number < Self::FIRST_WORD).then_some(Self(number))
    }

    pub fn number(self) -> Option<i64> {
        (self.0 < Self::FIRST_WORD).then_some(self.0)
    }
}

#[derive(Clone, Debug)]
pub struct Board {
    side: usize,
    labels: Vec<Label>,
    words: Vec<String>,
}

impl Board {
    pub(super) fn blank(side: usize) -> Self {
        Self { side, labels: vec![Label::NOTHING; side * side], words: vec![".".to_owned()] }
    }

    /// The board with `values` in reading order.
    pub(super) fn from_values<'a>(side: usize, values: impl Iterator<Item = &'a str>) -> Self {
        let (mut board, mut known) = (Self::blank(side), HashMap::new());
        for (label, value) in board.labels.iter_mut().zip(values) {
            *label = match (whole_number(value).and_then(Label::from_number), value) {
                (Some(number), _) => number,
                (None, "" | "." | "null" | "None") => Label::NOTHING,
                (None, word) => *known.entry(word).or_insert_with(|| {
                    board.words.push(word.to_owned());
                    Label(Label::FIRST_WORD + board.words.len() as i64 - 1)
                }),
            };
        }
        board
    }

    pub fn side(&self) -> usize {
        self.side
    }

    pub fn size(&self) -> BoardSize {
        BoardSize::square(self.side as u64)
    }

    pub fn window(&self) -> Window {
        Window::square(Cell::default(), self.side as u64)
    }

    /// Every label, in reading order.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// The position of `cell` in reading order.
    pub fn index(&self, cell: Cell) -> usize {
        cell.row as usize * self.side + cell.col as usize
    }

    pub fn at(&self, cell: Cell) -> Label {
        self.labels[self.index(cell)]
    }

    pub(super) fn set(&mut self, cell: Cell, label: Label) {
        let index = self.index(cell);
        self.labels[index] = label;
    }

    /// The text of a label that is no number.
    pub fn word(&self, label: Label) -> Option<&str> {
        self.words
            .get(usize::try_from(label.0.checked_sub(Label::FIRST_WORD)?).ok()?)
            .map(String::as_str)
    }

    /// `label` as text that is safe to show.
    pub fn show(&self, label: Label) -> String {
        self.word(label).map_or_else(|| label.0.to_string(), quoted)
    }
}

/// Spreadsheets and numpy also write 3 as `3.0` or `3.00e+00`.
fn whole_number(value: &str) -> Option<i64> {
    let decimal = || {
        value
            .parse::<f64>()
            .ok()
            .filter(|number| value.contains('.') && number.fract() == 0.0 && number.abs() < 1e15)
    };
    value.parse().ok().or_else(|| decimal().map(|number| number as i64))
}
