//! Numbers, coordinates and board formats as people type and read them.
//!
//! The command line and the prompt both parse with this module, so they accept the same input and
//! give the same errors.

use super::InputError;
use crate::board::chessboard;
use crate::board::rectangle::MAX_SIDE;
use crate::board::tiling::{BoardSize, Cell, MAX_K, Numbering, Quadrant};
use std::path::Path;

/// Whether the user counts rows and columns from 0 or from 1. The code always counts from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Base {
    #[default]
    Zero = 0,
    One = 1,
}

impl Base {
    /// The number shown for the row or column at index `place`.
    pub fn show(self, place: u64) -> u64 {
        place + self as u64
    }

    /// The index of the row or column shown as `number`, if it is below `side`.
    pub fn place(self, number: u128, side: u64) -> Option<u64> {
        let place = number.checked_sub(self as u128)?;
        u64::try_from(place).ok().filter(|&place| place < side)
    }
}

/// The ASCII form of a full-width character, as typed with a Chinese input method: `３` gives `3`.
pub fn narrow(character: char) -> char {
    // The full-width forms are a copy of printable ASCII, in the same order.
    const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;
    match character {
        '！'..='～' => char::from((u32::from(character) - FULL_WIDTH_OFFSET) as u8),
        // These are the ideographic space and the no-break space.
        '\u{3000}' | '\u{A0}' => ' ',
        '。' => '.',
        '、' => ',',
        '《' => '<',
        '》' => '>',
        '【' => '[',
        '】' => ']',
        '−' | '–' | '—' => '-',
        _ => character,
    }
}

/// `text` made safe and short enough to quote in a message.
pub fn quoted(text: &str) -> String {
    const MAX_CHARACTERS: usize = 44;
    let mut quote = printable(&text.chars().take(MAX_CHARACTERS).collect::<String>());
    if text.chars().nth(MAX_CHARACTERS).is_some() {
        quote.push_str("...");
    }
    quote
}

/// `text` with `?` in place of control characters and invisible characters.
pub fn printable(text: &str) -> String {
    text.chars().map(|character| if is_printable(character) { character } else { '?' }).collect()
}

/// `path` as text that is safe to print.
pub fn printable_path(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// Whether `character` is safe to print: not a control character, and not invisible.
pub fn is_printable(character: char) -> bool {
    /// Joiners and spaces that names need in many scripts, but that Rust treats as unprintable.
    const PARTS_OF_NAMES: [char; 5] = ['\u{200C}', '\u{200D}', '\u{A0}', '\u{202F}', '\u{3000}'];
    if character.is_ascii() {
        return !character.is_ascii_control();
    }
    // `escape_debug` escapes unprintable characters. It also escapes a combining mark that starts
    // the string, so a letter is put first.
    let after_letter = String::from_iter(['a', character]);
    after_letter.escape_debug().eq(after_letter.chars()) || PARTS_OF_NAMES.contains(&character)
}

/// Whether `character` only separates values, as in `(3, 5)`.
pub(super) fn is_spacing(character: char) -> bool {
    character.is_whitespace() || ",;()[]\u{FEFF}".contains(character)
}

/// The parts of `text` between spaces, commas and brackets.
pub fn words(text: &str) -> Vec<String> {
    let text: String = text.chars().map(narrow).collect();
    text.split(is_spacing).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// Parses the whole numbers in `text`, such as `3,5`, `3 5` or `(3, 5)`. A negative or overflowing
/// number becomes `u128::MAX`, so that the caller reports it as out of range.
pub fn numbers(text: &str) -> Option<Vec<u128>> {
    words(text).iter().map(|word| saturating_number(word)).collect()
}

/// Parses `word` as a whole number. A number that a `u128` cannot hold gives `u128::MAX`.
fn saturating_number(word: &str) -> Option<u128> {
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| word.parse().unwrap_or(u128::MAX))
}

/// The one whole number in `text`, if it is from 0 to `max`.
pub fn number_up_to(text: &str, max: u128) -> Option<u128> {
    match numbers(text)?[..] {
        [number] if number <= max => Some(number),
        _ => None,
    }
}

/// Reads a board's k, from 0 to [`MAX_K`].
pub fn read_k(text: &str) -> Result<u32, InputError> {
    number_up_to(text, MAX_K.into())
        .map(|k| k as u32)
        .ok_or_else(|| InputError::BadK { text: quoted(text), max: MAX_K })
}

/// Parses the rows and columns in `text`, such as `5x8`. A single number stands for a square. A
/// side that a `u64` cannot hold becomes 0.
pub fn dimensions(text: &str) -> Option<BoardSize> {
    let text: String = text.chars().map(narrow).collect();
    let sides = match text.split_once(['x', 'X', '×', '*']) {
        Some((rows, cols)) if numbers(rows)?.len() == 1 && numbers(cols)?.len() == 1 => {
            numbers(&format!("{rows} {cols}"))?
        }
        Some(_) => return None,
        None => numbers(&text)?,
    };
    let length = |side: u128| u64::try_from(side).unwrap_or(0);
    match sides[..] {
        [side] => Some(BoardSize::square(length(side))),
        [rows, cols] => Some(BoardSize { rows: length(rows), cols: length(cols) }),
        _ => None,
    }
}

/// Reads `5x8` as rows and columns, or one number as the side of a square.
pub fn read_size(text: &str) -> Result<BoardSize, InputError> {
    let size = dimensions(text).ok_or_else(|| InputError::NotASize { text: quoted(text) })?;
    ensure_allowed(size, text)
}

/// Reads the side of a square.
pub fn read_side(text: &str) -> Result<BoardSize, InputError> {
    let side = number_up_to(text, u64::MAX.into()).unwrap_or(0);
    ensure_allowed(BoardSize::square(side as u64), text)
}

fn ensure_allowed(size: BoardSize, text: &str) -> Result<BoardSize, InputError> {
    if chessboard::is_allowed(size) {
        Ok(size)
    } else {
        Err(InputError::BadSize { text: quoted(text), max: MAX_SIDE, max_k: MAX_K })
    }
}

/// Reads a cell of a board of `size`.
pub fn read_cell(text: &str, size: BoardSize, base: Base) -> Result<Cell, InputError> {
    let Some(&[row, col]) = numbers(text).as_deref() else {
        return Err(InputError::NotACell { text: quoted(text) });
    };
    match (base.place(row, size.rows), base.place(col, size.cols)) {
        (Some(row), Some(col)) => Ok(Cell::new(row, col)),
        _ => Err(off_board(text, size, base)),
    }
}

/// Says that the cell in `text` is not on a board of `size`, and which cells are.
fn off_board(text: &str, size: BoardSize, base: Base) -> InputError {
    let text = quoted(text);
    let first = base.show(0);
    let last_row = base.show(size.rows - 1);
    let last_col = base.show(size.cols - 1);
    if last_row == last_col {
        InputError::OffBoard { text, first, last: last_row }
    } else {
        InputError::OffRectangle { text, first, last_row, last_col }
    }
}

/// Reads a step, from 0 for the bare board up to `last`.
pub fn read_step(text: &str, last: u128) -> Result<u128, InputError> {
    number_up_to(text, last).ok_or_else(|| InputError::BadStep { text: quoted(text), last })
}

/// Writes numbers for people, shortening the long ones in the middle.
#[derive(Clone, Copy, Debug)]
pub struct Notation {
    pub base: Base,
    /// The most characters that one number may take.
    pub digits: usize,
}

impl Notation {
    /// The maximum lengths of a number that `fitting` tries, in order. The first holds any `u128`
    /// in full, and the second any coordinate.
    const LENGTHS_TO_TRY: [usize; 4] = [39, 19, 11, 7];
    /// The shortest that a number can be and still keep two digits on each side of its ellipsis.
    const MIN_DIGITS: usize = 5;
    /// The largest level whose side is written in digits, as 8192.
    const MAX_LEVEL_IN_DIGITS: u32 = 13;

    /// The notation that shortens nothing.
    pub fn full(base: Base) -> Self {
        Self { base, digits: usize::MAX }
    }

    /// Calls `write` with ever shorter numbers until its result `fits`. If none does, returns the
    /// result with the shortest numbers.
    pub fn fitting<T>(base: Base, write: impl Fn(Self) -> T, fits: impl Fn(&T) -> bool) -> T {
        Self::LENGTHS_TO_TRY
            .into_iter()
            .map(|digits| write(Self { base, digits }))
            .find(fits)
            .unwrap_or_else(|| write(Self { base, digits: Self::MIN_DIGITS }))
    }

    /// `number` in digits, with an ellipsis for its middle if it is too long.
    pub fn number(self, number: impl Into<u128>) -> String {
        let mut text = number.into().to_string();
        if text.len() > self.digits {
            // The ellipsis takes one place. The tail gets the larger share of the others, because
            // it is what changes from one step to the next.
            let kept = self.digits - 1;
            let head = if self.digits < Self::MIN_DIGITS { 0 } else { kept / 2 };
            let tail = kept - head;
            text.replace_range(head..text.len() - tail, "…");
        }
        text
    }

    /// Writes a row or column index in the user's base. A faulty program may have made it negative.
    pub fn place(self, place: i128) -> String {
        let shown = place + i128::from(self.base.show(0));
        u128::try_from(shown).map_or_else(|_| shown.to_string(), |number| self.number(number))
    }

    /// A row and a column that may be off the board, as `(row, column)`.
    pub fn any_cell(self, [row, col]: [i128; 2]) -> String {
        format!("({}, {})", self.place(row), self.place(col))
    }

    /// `cell` as `(row, column)`.
    pub fn cell(self, cell: Cell) -> String {
        self.any_cell([cell.row.into(), cell.col.into()])
    }

    /// The side of a sub-board of `level`, such as `8`, or `2^40` if it is large.
    pub fn side(level: u32) -> String {
        if level <= Self::MAX_LEVEL_IN_DIGITS {
            (1 << level).to_string()
        } else {
            format!("2^{level}")
        }
    }

    /// The length of any side. A large power of two is written as in `2^40`.
    pub fn length(cells: u64) -> String {
        if cells.is_power_of_two() { Self::side(cells.ilog2()) } else { cells.to_string() }
    }

    /// The size of any board, as rows × columns.
    pub fn dimensions(size: BoardSize) -> String {
        format!("{}×{}", Self::length(size.rows), Self::length(size.cols))
    }

    /// Like [`Self::dimensions`], but only the side for a square.
    pub fn dimensions_in_short(size: BoardSize) -> String {
        if size.rows == size.cols { Self::length(size.cols) } else { Self::dimensions(size) }
    }

    /// The size of a sub-board, such as `8×8`.
    pub fn size(level: u32) -> String {
        let side = Self::side(level);
        format!("{side}×{side}")
    }
}

/// A way to write a board as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Right-aligned columns.
    Grid,
    /// Values separated by commas.
    Csv,
    /// An object that holds the rows, with the board's k or size, base and defect.
    Json,
    /// A line for each tromino: its three cells in reading order.
    Cells,
    /// A line for each tromino: its corner cell, and which cell of its block it lacks.
    Corners,
}

impl Format {
    /// Whether the format is a list of trominoes rather than a grid of cells.
    pub fn is_list(self) -> bool {
        matches!(self, Self::Cells | Self::Corners)
    }
}

/// The number by which [`Format::Corners`] names the cell that a tromino lacks: 1 to 4, in reading
/// order.
pub fn corner_code(lacking: Quadrant) -> u64 {
    lacking as u64 + 1
}

/// The name of `numbering` in the `--numbering` option and in the report on a board.
pub fn numbering_name(numbering: Numbering) -> &'static str {
    match numbering {
        Numbering::Tiles => "tiles",
        Numbering::Calls => "calls",
        Numbering::Rows => "rows",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_in_every_usual_spelling() {
        for text in ["5x8", "5X8", "5×8", "5 x 8", "5*8", "5,8", "5 8", "５ｘ８"] {
            assert_eq!(read_size(text), Ok(BoardSize { rows: 5, cols: 8 }), "{text}");
        }
        assert_eq!(read_size("7"), Ok(BoardSize::square(7)));
        assert_eq!(read_size("1024x1024"), Ok(BoardSize::square(1024)));
        for text in ["0x4", "257x2", "512x1024", "-5x8", "99999999999999999999999x2"] {
            assert!(matches!(read_size(text), Err(InputError::BadSize { .. })), "{text}");
        }
        for text in ["", "x", "5x", "x5", "5x8x2", "five", "2.5x4"] {
            assert!(matches!(read_size(text), Err(InputError::NotASize { .. })), "{text}");
        }
    }

    #[test]
    fn cells_are_read_as_people_type_them() {
        for text in ["3,5", "3 5", "(3, 5)", " [3;5] ", "３，５", "（3、5）", "3\t5\r\n"] {
            assert_eq!(
                read_cell(text, BoardSize::square(8), Base::Zero),
                Ok(Cell::new(3, 5)),
                "{text}"
            );
        }
        assert_eq!(read_cell("8,1", BoardSize::square(8), Base::One), Ok(Cell::new(7, 0)));
    }

    #[test]
    fn mistakes_are_told_apart() {
        for text in ["", "3", "3,5,7", "a,b", "3.5,1", "-,1"] {
            assert_eq!(
                read_cell(text, BoardSize::square(8), Base::Zero),
                Err(InputError::NotACell { text: text.into() })
            );
        }
        for text in ["0,1", "9,1", "-1,1", "1,999999999999999999999999999999999999999"] {
            assert_eq!(
                read_cell(text, BoardSize::square(8), Base::One),
                Err(InputError::OffBoard { text: text.into(), first: 1, last: 8 })
            );
        }
    }

    #[test]
    fn long_numbers_lose_their_middle() {
        let notation = Notation { base: Base::One, digits: 7 };
        assert_eq!(notation.cell(Cell::new(1_234_566, 123_456_788)), "(1234567, 123…789)");
    }

    #[test]
    fn quoted_text_carries_no_escapes() {
        assert_eq!(quoted("\x1b[2J\u{9b}\u{202e}棋'"), "?[2J??棋'");
    }

    #[test]
    fn names_keep_their_marks_joiners_and_spaces() {
        for name in ["Jose\u{301}", "สมศักดิ์", "अर्जुन", "علی\u{200C}رضا", "张\u{3000}三"]
        {
            assert_eq!(printable(name), name);
        }
    }
}
