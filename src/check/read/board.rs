//! A rectangle of labels as someone's program printed it, and quick measures of how much it looks
//! like a tiling. The measures only tell a board from other output; `check` judges correctness.

use std::collections::HashMap;
use std::ops::Range;

use crate::board::tiling::{BoardSize, Cell, Quadrant, Window};
use crate::text::notation::quoted;

/// A dot can be a tromino's label on a board that is labelled with punctuation. If there are more
/// dots than this, they count as bare cells even on such a board.
const MAX_LITERAL_DOTS: usize = 1 << 10;

/// The value in a cell: a number, or one of its board's words. Either is packed into eight bytes,
/// because a board may have 16 million cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(i64);

impl Label {
    /// Values from here up are indices of words.
    const FIRST_WORD: i64 = 1 << 62;
    /// `.`, `null`, `None`, or no value at all. It is the first word of every board.
    pub const NOTHING: Self = Self(Self::FIRST_WORD);
    /// The number 0, which programs use for the defect, for a bare cell or for a first tromino.
    pub const ZERO: Self = Self(0);

    /// The label for `number`, unless that is so large that it would be taken for a word.
    pub fn from_number(number: i64) -> Option<Self> {
        (number < Self::FIRST_WORD).then_some(Self(number))
    }

    /// Returns the label as a number; `None` for a word.
    pub fn number(self) -> Option<i64> {
        (self.0 < Self::FIRST_WORD).then_some(self.0)
    }

    fn from_word_index(index: usize) -> Self {
        Self(Self::FIRST_WORD + index as i64)
    }

    /// Returns the label's index in its board's `words`; `None` for a number.
    fn word_index(self) -> Option<usize> {
        let index = self.0.checked_sub(Self::FIRST_WORD)?;
        usize::try_from(index).ok()
    }
}

/// A label for each cell. The labels need not make a tiling: `check` finds out whether they do.
#[derive(Clone, Debug)]
pub struct Board {
    size: BoardSize,
    /// The label of each cell, in reading order.
    labels: Vec<Label>,
    /// The text of each label that is not a number.
    words: Vec<String>,
}

impl Board {
    /// A board on which every cell is [`Label::NOTHING`].
    pub(super) fn blank(size: BoardSize) -> Self {
        Self { size, labels: vec![Label::NOTHING; size.cell_count()], words: vec![".".to_owned()] }
    }

    /// Builds a board from `numbers` in reading order. A `None` becomes the defect's mark, `X`.
    pub fn from_numbers(size: BoardSize, numbers: impl Iterator<Item = Option<i64>>) -> Self {
        let mut board = Self::blank(size);
        let mark = board.new_word("X");
        for (label, number) in board.labels.iter_mut().zip(numbers) {
            *label = number.and_then(Label::from_number).unwrap_or(mark);
        }
        board
    }

    /// Builds a board from `values` in reading order.
    pub(super) fn from_values<'a>(size: BoardSize, values: impl Iterator<Item = &'a str>) -> Self {
        let mut board = Self::blank(size);
        let mut known_words = HashMap::new();
        let mut dots = Vec::new();
        for (index, (label, value)) in board.labels.iter_mut().zip(values).enumerate() {
            if value == "." && dots.len() <= MAX_LITERAL_DOTS {
                dots.push(index);
            }
            *label = if let Some(number) = whole_number(value).and_then(Label::from_number) {
                number
            } else if matches!(value, "" | "." | "null" | "None" | "undefined") {
                Label::NOTHING
            } else {
                *known_words.entry(value).or_insert_with(|| {
                    board.words.push(value.to_owned());
                    Label::from_word_index(board.words.len() - 1)
                })
            };
        }
        // A program that labels with consecutive ASCII characters reaches `.` after `,` and `-`,
        // and `0` after `/`. On such a board, `.` and `0` are ordinary labels.
        let has_run = |run: [&str; 2]| run.iter().all(|word| known_words.contains_key(word));
        if has_run([",", "-"]) && dots.len() <= MAX_LITERAL_DOTS {
            let dot = board.new_word(".");
            dots.into_iter().for_each(|index| board.labels[index] = dot);
        }
        if has_run(["-", "/"]) {
            let zero = board.new_word("0");
            let zeros = board.labels.iter_mut().filter(|label| **label == Label::ZERO);
            zeros.for_each(|label| *label = zero);
        }
        board
    }

    /// Adds a label that is shown as `word`, and is distinct from every existing label.
    fn new_word(&mut self, word: &str) -> Label {
        self.words.push(word.to_owned());
        Label::from_word_index(self.words.len() - 1)
    }

    /// Returns a copy of the board with only these `rows`.
    pub(super) fn only_rows(&self, rows: Range<u64>) -> Self {
        let start_of = |row| (row * self.size.cols) as usize;
        Self {
            size: BoardSize { rows: rows.end - rows.start, cols: self.size.cols },
            labels: self.labels[start_of(rows.start)..start_of(rows.end)].to_vec(),
            words: self.words.clone(),
        }
    }

    /// The numbers of rows and columns.
    pub fn size(&self) -> BoardSize {
        self.size
    }

    /// The window that covers the whole board.
    pub fn window(&self) -> Window {
        self.size.window()
    }

    /// Every label, in reading order.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// The position of `cell` in reading order.
    pub fn index(&self, cell: Cell) -> usize {
        self.size.index_of(cell)
    }

    /// The label of `cell`, which must be on the board.
    pub fn at(&self, cell: Cell) -> Label {
        self.labels[self.index(cell)]
    }

    /// Gives `cell` a new label.
    pub(super) fn set(&mut self, cell: Cell, label: Label) {
        let index = self.index(cell);
        self.labels[index] = label;
    }

    /// Returns the text of `label`; `None` for a number.
    pub fn word(&self, label: Label) -> Option<&str> {
        self.words.get(label.word_index()?).map(String::as_str)
    }

    /// Returns `label` as text that is safe to show.
    pub fn show(&self, label: Label) -> String {
        match self.word(label) {
            Some(word) => quoted(word),
            None => label.0.to_string(),
        }
    }
}

/// Parses `value` as a whole number. Spreadsheets and numpy also write 3 as `3.0` or `3E+00`.
fn whole_number(value: &str) -> Option<i64> {
    /// An `f64` holds every whole number below this exactly.
    const MAX_EXACT: f64 = 1e15;
    if let Ok(number) = value.parse() {
        return Some(number);
    }
    let decimal: f64 = value.parse().ok()?;
    // Without a point or a sign, `1e3` may be a label in hexadecimal.
    let is_whole =
        value.contains(['.', '+']) && decimal.fract() == 0.0 && decimal.abs() < MAX_EXACT;
    is_whole.then_some(decimal as i64)
}

/// The value on exactly three of the four `cells` of a 2×2 block.
fn on_three<Value: Copy + PartialEq>(cells: [Value; 4]) -> Option<Value> {
    let count = |value: &Value| cells.iter().filter(|&cell| cell == value).count();
    cells[..2].iter().copied().find(|value| count(value) == 3)
}

/// Counts the cells that are in trominoes: Ls of one label that no adjacent cell shares.
pub fn covered_cells(board: &Board) -> usize {
    let size = board.size();
    let is_block = |cell: &Cell| cell.row + 1 < size.rows && cell.col + 1 < size.cols;
    3 * board.window().cells().filter(is_block).filter(|&block| holds_tromino(board, block)).count()
}

/// Whether trominoes cover all of `board` but at most one cell.
pub fn is_tiling(board: &Board) -> bool {
    covered_cells(board) + 1 >= board.labels().len()
}

fn holds_tromino(board: &Board, block: Cell) -> bool {
    let cells = Quadrant::ALL.map(|quadrant| block.towards(quadrant, 1));
    let Some(label) = on_three(cells.map(|cell| board.at(cell))) else {
        return false;
    };
    let has_label = |cell: Cell| board.size().contains(cell) && board.at(cell) == label;
    // A step out from row or column 0 wraps round to a number that is off every board.
    let outwards =
        |place: u64, first| if place == first { place.wrapping_sub(1) } else { place + 1 };
    let goes_on = |cell: Cell| {
        has_label(Cell::new(outwards(cell.row, block.row), cell.col))
            || has_label(Cell::new(cell.row, outwards(cell.col, block.col)))
    };
    !cells.into_iter().any(|cell| has_label(cell) && goes_on(cell))
}

/// Whether `board` has one value everywhere, or everywhere but at the defect.
pub fn is_bare(board: &Board) -> bool {
    let labels = board.labels();
    labels.iter().take(2).any(|&ground| {
        let others = labels.iter().filter(|&&label| label != ground).take(2).count();
        // A finished 2×2 board also has one value everywhere but at the defect.
        others == 0 || (others == 1 && (labels.len() > 4 || is_filler(board, ground)))
    })
}

/// Whether `later` is `earlier` with some of its bare cells covered.
pub fn is_earlier_stage(earlier: &Board, later: &Board) -> bool {
    let is_same = |before: Label, after: Label| match earlier.word(before) {
        Some(word) => later.word(after) == Some(word),
        None => before == after,
    };
    let pairs = earlier.labels().iter().zip(later.labels());
    let mut changed = pairs.filter(|&(&before, &after)| !is_same(before, after));
    earlier.size() == later.size()
        && changed.next().is_some_and(|(&ground, _)| {
            is_filler(earlier, ground) && changed.all(|(&before, _)| before == ground)
        })
}

/// Whether programs use `label` for cells that are not covered.
pub fn is_filler(board: &Board, label: Label) -> bool {
    label == Label::NOTHING || matches!(label.number(), Some(0 | -1)) || is_symbol(board, label)
}

/// Whether `label` has neither letters nor digits, and is not a blank.
pub fn is_symbol(board: &Board, label: Label) -> bool {
    label != Label::NOTHING
        && board.word(label).is_some_and(|word| !word.contains(char::is_alphanumeric))
}
