//! Writes any window of a board at any step as rows of values, a band of rows at a time.

use std::io::{self, Write};

use super::Printout;
use super::spelling::Spelling;
use crate::board::tiling::{Cell, Window};
use crate::text;

/// How many cells are held at once.
const BAND_CELLS: u64 = 1 << 17;

/// What stands in a band for a cell that no tromino covers. Real labels start at 1.
const UNCOVERED: u128 = 0;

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
            let end = spelling.row_end(row == last_row);
            line.clear();
            line.extend_from_slice(spelling.row_start.as_bytes());
            push_row(&mut line, printout, spelling, first, row_labels);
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
    super::labels::each_within(printout, band, |tromino, label| {
        for cell in tromino.cells().into_iter().filter(|&cell| band.contains(cell)) {
            labels[band.size().index_of(band.inside(cell))] = label;
        }
    });
}

/// Appends the values of the row that starts at the cell `first` and has `labels`.
fn push_row(
    line: &mut Vec<u8>,
    printout: &Printout,
    spelling: &Spelling,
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
            spelling.push_value(line, number, number.len());
        } else if Cell::new(first.row, col) == defect {
            spelling.push_value(line, spelling.mark, text::width(spelling.mark));
        } else {
            spelling.push_value(line, spelling.bare, spelling.bare.len());
        }
    }
    // The last value needs no separator.
    line.pop();
}
