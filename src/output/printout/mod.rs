//! Writes a board as text in any format, without ever holding all of it in memory.
//!
//! A grid is written in bands of rows, which works for any window at any step. A whole finished
//! board uses the faster code in [`fast_grid`].

mod fast_grid;
#[cfg(test)]
pub mod tests;

use std::io::{self, Write};

use super::csv::csv_field;
use crate::board::chessboard::Solution;
use crate::board::rectangle::Covering;
use crate::board::tiling::{Cell, Numbering, Order, Tromino, Window};
use crate::text::notation::Base;
use crate::text::{self, Format, corner_code};

/// How many lines of a list are written between two reports of progress.
const LINES_PER_REPORT: u128 = 1 << 17;

/// What to write. Lists ignore the window, the numbering, the first number and the mark.
#[derive(Clone, Debug)]
pub struct Printout<'a> {
    pub solution: Solution,
    /// The part of the board to show.
    pub window: Window,
    pub numbering: Numbering,
    /// The last step to show. The cells of later trominoes are shown as uncovered.
    pub step: u128,
    /// The order in which steps are counted, and trominoes listed.
    pub order: Order,
    /// The base of any coordinates that are written.
    pub base: Base,
    /// The text that marks the defect.
    pub mark: &'a str,
    /// The number of the first tromino.
    pub first: u32,
}

impl Printout<'_> {
    /// Writes the board to `out`. Calls `progress` periodically with the fraction that is done.
    pub fn write(
        &self,
        format: Format,
        out: &mut impl Write,
        progress: &mut dyn FnMut(f64),
    ) -> io::Result<()> {
        match format {
            Format::Grid => {
                self.write_rows(&RowFormat::grid(self.mark, self.column_width()), out, progress)
            }
            Format::Csv => self.write_rows(&RowFormat::csv(&csv_field(self.mark)), out, progress),
            Format::Json => self.write_json(out, progress),
            Format::Cells => self.write_list(out, progress, |tromino| self.cells_entry(tromino)),
            Format::Corners => self.write_list(out, progress, |tromino| self.corner_entry(tromino)),
        }
    }

    /// Converts `label`, which counts from 1, to the printed number, which counts from `first`.
    fn number(&self, label: u128) -> u128 {
        label - 1 + u128::from(self.first)
    }

    /// Writes the rows of a grid, of CSV or of JSON, which differ only in their `row_format`.
    fn write_rows(
        &self,
        row_format: &RowFormat,
        out: &mut impl Write,
        progress: &mut dyn FnMut(f64),
    ) -> io::Result<()> {
        match &self.solution {
            Solution::Square(tiling) if fast_grid::can_write(self, tiling, row_format) => {
                fast_grid::write(self, tiling, row_format, out, progress)
            }
            _ => write_in_bands(self, row_format, out, progress),
        }
    }

    /// Returns a column width that fits the mark and every label in the window.
    fn column_width(&self) -> usize {
        let largest = max_label(self).map_or(0, |label| self.number(label));
        largest.to_string().len().max(text::width(self.mark))
    }

    /// The row and column of `cell`, in the base that was asked for.
    fn coordinates(&self, cell: Cell) -> [u64; 2] {
        [self.base.show(cell.row), self.base.show(cell.col)]
    }

    fn write_json(&self, out: &mut impl Write, progress: &mut dyn FnMut(f64)) -> io::Result<()> {
        let board = self.solution.board();
        let size = match board.size().k() {
            Some(k) => format!(r#""k": {k}"#),
            None => format!(r#""size": {:?}"#, [board.size().rows, board.size().cols]),
        };
        let base = self.base.show(0);
        let defect = self.coordinates(board.defect());
        let origin = self.coordinates(self.window.origin);
        writeln!(
            out,
            r#"{{{size}, "base": {base}, "defect": {defect:?}, "origin": {origin:?}, "board": ["#
        )?;
        let mark = match self.mark.parse::<i64>() {
            Ok(number) => number.to_string(),
            Err(_) => serde_json::json!(self.mark).to_string(),
        };
        self.write_rows(&RowFormat::json(&mark), out, progress)
    }

    /// The numbers on a line of [`Format::Cells`].
    fn cells_entry(&self, tromino: Tromino) -> impl Iterator<Item = u64> + use<> {
        tromino.cells().map(|cell| self.coordinates(cell)).into_iter().flatten()
    }

    /// The numbers on a line of [`Format::Corners`].
    fn corner_entry(&self, tromino: Tromino) -> [u64; 3] {
        let [row, col] = self.coordinates(tromino.corner());
        [row, col, corner_code(tromino.orientation())]
    }

    /// Writes a line for each tromino, with the numbers that `entry` gives for it.
    fn write_list<Numbers: IntoIterator<Item = u64>>(
        &self,
        out: &mut impl Write,
        progress: &mut dyn FnMut(f64),
        entry: impl Fn(Tromino) -> Numbers,
    ) -> io::Result<()> {
        let mut digits = itoa::Buffer::new();
        let mut line = Vec::new();
        for (index, tromino) in (0..self.step).zip(self.solution.in_order(self.order)) {
            line.clear();
            for number in entry(tromino) {
                line.extend_from_slice(digits.format(number).as_bytes());
                line.push(b' ');
            }
            // Replace the last space with a newline.
            line.pop();
            line.push(b'\n');
            out.write_all(&line)?;
            if index % LINES_PER_REPORT == 0 {
                progress(index as f64 / self.step as f64);
            }
        }
        Ok(())
    }
}

/// The number of cells in a band: the rows that are held in memory at once.
const BAND_CELLS: u64 = 1 << 17;

/// The label of a cell that no tromino covers. Real labels start at 1.
const UNCOVERED: u128 = 0;

/// Writes the printout's window. Calls `progress` after each band with the fraction that is done.
fn write_in_bands(
    printout: &Printout,
    row_format: &RowFormat,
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
            let end = row_format.row_end(row == last_row);
            line.clear();
            line.extend_from_slice(row_format.row_start.as_bytes());
            push_row(&mut line, printout, row_format, first, row_labels);
            line.extend_from_slice(end.as_bytes());
            out.write_all(&line)?;
        }
        progress(rows_done as f64 / height as f64);
    }
    Ok(())
}

/// Fills `labels` with the label of each cell of `band`, in reading order.
fn fill_band(printout: &Printout, band: Window, labels: &mut Vec<u128>) {
    labels.clear();
    labels.resize(band.size().cell_count(), UNCOVERED);
    let mut fill = |tromino: Tromino, label| {
        for cell in tromino.cells().into_iter().filter(|&cell| band.contains(cell)) {
            labels[band.size().index_of(band.inside(cell))] = label;
        }
    };
    let Printout { order, step, numbering, .. } = *printout;
    match &printout.solution {
        Solution::Square(tiling) => {
            for sub in tiling.within(band).filter(|sub| sub.step(order) <= step) {
                fill(sub.tromino(), numbering.label(&sub));
            }
        }
        Solution::Rectangle(covering) => {
            for (label, index) in (1..).zip(by_label(covering, numbering)) {
                if covering.step_of(index, order) as u128 <= step {
                    fill(covering.pieces()[index].tromino(), label);
                }
            }
        }
    }
}

/// Appends the values of the row that starts at the cell `first` and has `labels`.
fn push_row(
    line: &mut Vec<u8>,
    printout: &Printout,
    row_format: &RowFormat,
    first: Cell,
    labels: &[u128],
) {
    let defect = printout.solution.board().defect();
    let mut digits = itoa::Buffer::new();
    for (col, &label) in (first.col..).zip(labels) {
        if label != UNCOVERED {
            let number = printout.number(label);
            // Nearly every number fits a `u64`, which is much quicker to format.
            let number = match u64::try_from(number) {
                Ok(small) => digits.format(small),
                Err(_) => digits.format(number),
            };
            row_format.push_value(line, number, number.len());
        } else if Cell::new(first.row, col) == defect {
            row_format.push_value(line, row_format.mark, text::width(row_format.mark));
        } else {
            row_format.push_value(line, row_format.bare, row_format.bare.len());
        }
    }
    // The last value needs no separator.
    line.pop();
}

/// The indices of a rectangle's trominoes, in the order of their labels.
fn by_label(covering: &Covering, numbering: Numbering) -> Vec<usize> {
    let mut indices: Vec<_> = (0..covering.pieces().len()).collect();
    if numbering == Numbering::Rows {
        indices.sort_by_key(|&index| covering.pieces()[index].tromino().cells()[0]);
    }
    indices
}

/// An upper bound on the labels in the printout's window, or `None` if the board has no trominoes.
fn max_label(printout: &Printout) -> Option<u128> {
    let tiling = match &printout.solution {
        Solution::Square(tiling) if tiling.k() == 0 => return None,
        Solution::Square(tiling) => tiling,
        Solution::Rectangle(covering) => return Some(covering.pieces().len() as u128),
    };
    let Window { origin, height, width } = printout.window;
    let last = tiling.side() - 1;
    // Labels grow towards the bottom right: by sub-boards, or row by row for `Numbering::Rows`.
    let bottom_right = match printout.numbering {
        Numbering::Tiles | Numbering::Calls => {
            Cell::new(origin.row + height - 1, origin.col + width - 1)
        }
        Numbering::Rows => Cell::new((origin.row + height).min(last), last),
    };
    Some(printout.numbering.label(&tiling.whole().descendant(bottom_right, 1)))
}

/// The punctuation and padding of a row, which is all that differs between a grid, CSV and JSON.
struct RowFormat<'a> {
    /// The text that marks the defect.
    mark: &'a str,
    /// The text for a cell that is not covered yet.
    bare: &'a str,
    /// Values are right-aligned to this width. At 0 they are not padded.
    width: usize,
    separator: u8,
    row_start: &'a str,
    row_end: &'a str,
    last_row_end: &'a str,
}

impl<'a> RowFormat<'a> {
    fn csv(mark: &'a str) -> Self {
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

    /// Columns of `width`, separated by spaces.
    fn grid(mark: &'a str, width: usize) -> Self {
        Self { width, separator: b' ', ..Self::csv(mark) }
    }

    /// One JSON array per row. The last row also closes the board's array and the enclosing object.
    /// `mark` must already be valid JSON.
    fn json(mark: &'a str) -> Self {
        Self {
            bare: "null",
            row_start: "  [",
            row_end: "],\n",
            last_row_end: "]\n]}\n",
            ..Self::csv(mark)
        }
    }

    /// Returns the text that follows the last value of a row.
    fn row_end(&self, is_last_row: bool) -> &str {
        if is_last_row { self.last_row_end } else { self.row_end }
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
