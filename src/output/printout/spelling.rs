//! How the grid, CSV and JSON differ in writing the same rows of values.

use crate::text::notation::narrow;

/// How the rows of a table are spelled.
pub struct Spelling<'a> {
    /// What stands for the defect.
    pub mark: &'a str,
    /// What stands for a cell that is not covered yet.
    pub bare: &'a str,
    /// Values are right-aligned to this width. At 0 they are not padded.
    pub width: usize,
    pub separator: u8,
    pub row_start: &'a str,
    row_end: &'a str,
    last_row_end: &'a str,
}

impl<'a> Spelling<'a> {
    /// Values parted by commas.
    pub fn csv(mark: &'a str) -> Self {
        Self {
            mark,
            bare: ".",
            width: 0,
            separator: b',',
            row_start: "",
            row_end: "\n",
            last_row_end: "\n",
        }
    }

    /// Columns of `width`, parted by spaces.
    pub fn grid(mark: &'a str, width: usize) -> Self {
        Self { width, separator: b' ', ..Self::csv(mark) }
    }

    /// JSON arrays, of which the last also closes the board and the object around it. `mark` must
    /// be JSON already.
    pub fn json(mark: &'a str) -> Self {
        Self {
            bare: "null",
            row_start: "  [",
            row_end: "],\n",
            last_row_end: "]\n]}\n",
            ..Self::csv(mark)
        }
    }

    /// What follows the last value of a row.
    pub fn row_end(&self, is_last_row: bool) -> &str {
        if is_last_row { self.last_row_end } else { self.row_end }
    }

    /// Appends `value`, which is `columns` wide on a screen, with its padding and a separator.
    #[inline]
    pub fn push_value(&self, line: &mut Vec<u8>, value: &str, columns: usize) {
        let padding = self.width.saturating_sub(columns);
        line.resize(line.len() + padding, b' ');
        line.extend_from_slice(value.as_bytes());
        line.push(self.separator);
    }
}

/// `text` as a field of CSV that a spreadsheet shows, and does not run as a formula.
pub fn csv_field(text: &str) -> String {
    let starts_formula =
        text.starts_with(|c| matches!(narrow(c), '=' | '+' | '-' | '@' | '\t' | '\r'));
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    // An apostrophe is how spreadsheets mark text. A lone dash is text to them already.
    let guard = if starts_formula && !is_number && text != "-" { "'" } else { "" };
    // In many countries, spreadsheets part fields at semicolons.
    if text.contains([',', ';', '"', '\t', '\r', '\n']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}
