//! Streams a board in any format, without ever holding all of it.

mod labels;
mod speller;
mod spelling;
mod stamps;
mod table;
#[cfg(test)]
pub mod tests;

use std::io::{self, Write};

pub use spelling::csv_field;

use crate::board::chessboard::Solution;
use crate::board::tiling::{Cell, Numbering, Order, Tromino, Window};
use crate::text::notation::Base;
use crate::text::{self, Format, corner_code};
use spelling::Spelling;

/// How many lines of a list are written between two reports of progress.
const LINES_PER_REPORT: u128 = 1 << 17;

/// What to write. Lists ignore the window, the numbering, the first number and the mark.
#[derive(Clone, Debug)]
pub struct Printout<'a> {
    pub solution: Solution,
    /// The part of the board to show.
    pub window: Window,
    pub numbering: Numbering,
    /// The last step to show. The cells of later trominoes are bare.
    pub step: u128,
    /// The order in which steps are counted, and trominoes listed.
    pub order: Order,
    /// The base of any coordinates that are written.
    pub base: Base,
    /// What stands for the defect.
    pub mark: &'a str,
    /// The number of the first tromino.
    pub first: u32,
}

impl Printout<'_> {
    /// Writes the board to `out`, and tells `progress` now and then what share has been written.
    pub fn write(
        &self,
        format: Format,
        out: &mut impl Write,
        progress: &mut dyn FnMut(f64),
    ) -> io::Result<()> {
        match format {
            Format::Grid => {
                self.write_rows(&Spelling::grid(self.mark, self.column_width()), out, progress)
            }
            Format::Csv => {
                self.write_rows(&Spelling::csv(&spelling::csv_field(self.mark)), out, progress)
            }
            Format::Json => self.write_json(out, progress),
            Format::Cells => self.write_list(out, progress, |tromino| self.cells_entry(tromino)),
            Format::Corners => self.write_list(out, progress, |tromino| self.corner_entry(tromino)),
        }
    }

    /// The number that is written for `label`, which counts from 1.
    pub(super) fn number(&self, label: u128) -> u128 {
        label - 1 + u128::from(self.first)
    }

    /// Writes the rows of a grid, of CSV or of JSON, which differ only in their `spelling`.
    fn write_rows(
        &self,
        spelling: &Spelling,
        out: &mut impl Write,
        progress: &mut dyn FnMut(f64),
    ) -> io::Result<()> {
        match &self.solution {
            Solution::Square(tiling) if stamps::suit(self, tiling, spelling) => {
                stamps::write(self, tiling, spelling, out, progress)
            }
            _ => table::write(self, spelling, out, progress),
        }
    }

    /// A width that holds the mark and every label in the window.
    fn column_width(&self) -> usize {
        let bound = labels::bound(self).map_or(0, |label| self.number(label));
        let label_width = bound.to_string().len();
        label_width.max(text::width(self.mark))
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
        self.write_rows(&Spelling::json(&mark), out, progress)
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
            // The line ends in place of its last space.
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
