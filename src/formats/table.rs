//! Writes any window of a board at any step as rows of values, a band of rows at a time.

use std::io::{self, Write};

use super::Printout;
use crate::text;
use crate::tiling::{Cell, Window};

/// How many cells are held at once.
const BAND_CELLS: u64 = 1 << 17;

/// What stands in a band for a cell that no tromino covers. Real labels start at 1.
const UNCOVERED: u128 = 0;

/// How the rows of a table are spelled.
pub struct Spelling<'a> {
    /// What stands for the defect.
    mark: &'a str,
    /// What stands for a cell that is not covered yet.
    bare: &'a str,
    /// Values are right-aligned to this width. At 0 they are not padded.
    width: usize,
    separator: u8,
    row_start: &'a str,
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

    /// Appends the values of the row that starts at the cell `first` and has `labels`.
    fn push_row(&self, line: &mut Vec<u8>, first: Cell, labels: &[u128], defect: Cell) {
        let mut digits = itoa::Buffer::new();
        for (col, &label) in (first.col..).zip(labels) {
            if label != UNCOVERED {
                // Nearly every label fits a `u64`, which is much quicker to format.
                let number = match u64::try_from(label) {
                    Ok(small) => digits.format(small),
                    Err(_) => digits.format(label),
                };
                self.push_value(line, number, number.len());
            } else if Cell::new(first.row, col) == defect {
                self.push_value(line, self.mark, text::width(self.mark));
            } else {
                self.push_value(line, self.bare, self.bare.len());
            }
        }
        // The last value needs no separator.
        line.pop();
    }

    /// Appends `value`, which is `columns` wide on a screen, with its padding and a separator.
    #[inline]
    fn push_value(&self, line: &mut Vec<u8>, value: &str, columns: usize) {
        let padding = self.width.saturating_sub(columns);
        line.resize(line.len() + padding, b' ');
        line.extend_from_slice(value.as_bytes());
        line.push(self.separator);
    }
}

/// Writes the window of `printout`, and tells `progress` after each band what share is done.
pub fn write(
    printout: &Printout,
    spelling: &Spelling,
    out: &mut impl Write,
    progress: &mut dyn FnMut(f64),
) -> io::Result<()> {
    let Window { origin, height, width } = printout.window;
    let last_row = origin.row + (height - 1);
    let band_height = (BAND_CELLS / width).max(1);
    let mut labels = Vec::new();
    let mut line = Vec::new();
    for rows_done in (0..height).step_by(band_height as usize) {
        let band = Window {
            origin: Cell::new(origin.row + rows_done, origin.col),
            height: band_height.min(height - rows_done),
            width,
        };
        fill_band(printout, band, &mut labels);
        for (row, row_labels) in (band.origin.row..).zip(labels.chunks(width as usize)) {
            let first = Cell::new(row, origin.col);
            let end = if row == last_row { spelling.last_row_end } else { spelling.row_end };
            line.clear();
            line.extend_from_slice(spelling.row_start.as_bytes());
            spelling.push_row(&mut line, first, row_labels, printout.tiling.defect());
            line.extend_from_slice(end.as_bytes());
            out.write_all(&line)?;
        }
        progress(rows_done as f64 / height as f64);
    }
    Ok(())
}

/// Puts into `labels` the label of each cell of `band`, in reading order.
fn fill_band(printout: &Printout, band: Window, labels: &mut Vec<u128>) {
    labels.clear();
    labels.resize(band.size().cell_count(), UNCOVERED);
    let placed =
        printout.tiling.within(band).filter(|sub| sub.step(printout.order) <= printout.step);
    for sub in placed {
        let label = printout.numbering.label(&sub);
        for cell in sub.tromino().cells().into_iter().filter(|&cell| band.contains(cell)) {
            let in_band = Cell::new(cell.row - band.origin.row, cell.col - band.origin.col);
            labels[band.size().index_of(in_band)] = label;
        }
    }
}
