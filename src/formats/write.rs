//! Streams a board in any format, a band of rows at a time.

use std::io::{self, Write};

use super::{Format, fast_grid};
use crate::notation::Base;
use crate::text;
use crate::tiling::{Cell, Numbering, Order, SubBoard, Tiling, Window};

/// How many cells are held at once.
const BAND_CELLS: u64 = 1 << 17;

/// What to write. Lists ignore the window, the numbering and the mark.
#[derive(Clone, Copy, Debug)]
pub struct Printout<'a> {
    pub tiling: Tiling,
    pub window: Window,
    pub numbering: Numbering,
    pub step: u128,
    pub order: Order,
    pub base: Base,
    /// What stands for the defect.
    pub mark: &'a str,
}

/// How a table is spelled.
struct Spelling<'a> {
    mark: &'a str,
    bare: &'a str,
    /// Values are right-aligned to this.
    width: usize,
    row_start: &'a str,
    between: u8,
    row_end: &'a str,
    last_row_end: &'a str,
}

impl Printout<'_> {
    /// Tells `progress` now and then what share has been written.
    pub fn write(
        &self,
        format: Format,
        out: &mut impl Write,
        progress: &mut dyn FnMut(f64),
    ) -> io::Result<()> {
        let lines = Spelling {
            mark: self.mark,
            bare: ".",
            width: 0,
            row_start: "",
            between: b',',
            row_end: "\n",
            last_row_end: "\n",
        };
        match format {
            Format::Grid if fast_grid::suits(self) => fast_grid::write(self, out, progress),
            Format::Grid => self.table(
                &Spelling { width: self.column_width(), between: b' ', ..lines },
                out,
                progress,
            ),
            Format::Csv => self.table(&lines, out, progress),
            Format::Json => self.json(out, progress),
            Format::Cells => self.list(out, progress, |sub| {
                sub.tromino().cells().map(|cell| self.shown(cell)).into_iter().flatten()
            }),
            Format::Corners => self.list(out, progress, |sub| {
                self.shown(sub.tromino().corner())
                    .into_iter()
                    .chain([sub.tromino().orientation() as u64 + 1])
            }),
        }
    }

    /// Wide enough for the mark and for every label in the window.
    pub(super) fn column_width(&self) -> usize {
        let (last, Window { origin, height, width }) = (self.tiling.side() - 1, self.window);
        // Labels grow towards the bottom right: by sub-boards, or else by whole rows.
        let bottom_right = match self.numbering {
            Numbering::Tiles | Numbering::Calls => {
                Cell::new(origin.row + height - 1, origin.col + width - 1)
            }
            Numbering::Rows => Cell::new((origin.row + height).min(last), last),
        };
        let largest = (last > 0)
            .then(|| self.numbering.label(&self.tiling.whole().descendant(bottom_right, 1)));
        largest.unwrap_or(0).to_string().len().max(text::width(self.mark))
    }

    fn shown(&self, cell: Cell) -> [u64; 2] {
        [cell.row, cell.col].map(|place| self.base.show(place))
    }

    fn json(&self, out: &mut impl Write, progress: &mut dyn FnMut(f64)) -> io::Result<()> {
        let (defect, origin) = (self.shown(self.tiling.defect()), self.shown(self.window.origin));
        let (k, base) = (self.tiling.k(), self.base.show(0));
        writeln!(
            out,
            r#"{{"k": {k}, "base": {base}, "defect": {defect:?}, "origin": {origin:?}, "board": ["#
        )?;
        let mark = self
            .mark
            .parse::<i64>()
            .map_or_else(|_| serde_json::json!(self.mark), Into::into)
            .to_string();
        let rows = Spelling {
            mark: &mark,
            bare: "null",
            width: 0,
            row_start: "  [",
            between: b',',
            row_end: "],\n",
            last_row_end: "]\n]}\n",
        };
        self.table(&rows, out, progress)
    }

    fn table(
        &self,
        spelling: &Spelling,
        out: &mut impl Write,
        progress: &mut dyn FnMut(f64),
    ) -> io::Result<()> {
        let Window { origin, height, width } = self.window;
        let (band_height, mut digits) = ((BAND_CELLS / width).max(1), itoa::Buffer::new());
        let (mut labels, mut line) = (Vec::new(), Vec::new());
        for top in (0..height).step_by(band_height as usize) {
            let band = Window {
                origin: Cell::new(origin.row + top, origin.col),
                height: band_height.min(height - top),
                width,
            };
            self.fill(band, &mut labels);
            for (row, labels) in (band.origin.row..).zip(labels.chunks(width as usize)) {
                line.clear();
                line.extend_from_slice(spelling.row_start.as_bytes());
                for (col, &label) in (origin.col..).zip(labels) {
                    let (value, columns) = match label {
                        0 if Cell::new(row, col) == self.tiling.defect() => {
                            (spelling.mark, Some(text::width(spelling.mark)))
                        }
                        0 => (spelling.bare, None),
                        _ => (
                            if let Ok(small) = u64::try_from(label) {
                                digits.format(small)
                            } else {
                                digits.format(label)
                            },
                            None,
                        ),
                    };
                    line.resize(
                        line.len() + spelling.width.saturating_sub(columns.unwrap_or(value.len())),
                        b' ',
                    );
                    line.extend_from_slice(value.as_bytes());
                    line.push(spelling.between);
                }
                line.pop();
                let end = if row == origin.row + (height - 1) {
                    spelling.last_row_end
                } else {
                    spelling.row_end
                };
                line.extend_from_slice(end.as_bytes());
                out.write_all(&line)?;
            }
            progress(top as f64 / height as f64);
        }
        Ok(())
    }

    /// The label of each cell of `band`, and 0 where there is no tromino.
    fn fill(&self, band: Window, labels: &mut Vec<u128>) {
        labels.clear();
        labels.resize((band.height * band.width) as usize, 0);
        for sub in self.tiling.within(band).filter(|sub| sub.step(self.order) <= self.step) {
            let label = self.numbering.label(&sub);
            for cell in sub.tromino().cells().into_iter().filter(|&cell| band.contains(cell)) {
                labels[((cell.row - band.origin.row) * band.width + (cell.col - band.origin.col))
                    as usize] = label;
            }
        }
    }

    fn list<Numbers: Iterator<Item = u64>>(
        &self,
        out: &mut impl Write,
        progress: &mut dyn FnMut(f64),
        numbers: impl Fn(&SubBoard) -> Numbers,
    ) -> io::Result<()> {
        let (mut digits, mut line) = (itoa::Buffer::new(), Vec::new());
        for (index, sub) in (0..self.step).zip(self.tiling.in_order(self.order)) {
            line.clear();
            for number in numbers(&sub) {
                line.extend_from_slice(digits.format(number).as_bytes());
                line.push(b' ');
            }
            line.pop();
            line.push(b'\n');
            out.write_all(&line)?;
            if index % u128::from(BAND_CELLS) == 0 {
                progress(index as f64 / self.step as f64);
            }
        }
        Ok(())
    }
}
