//! One line of a list of trominoes.

use crate::board::tiling::{BoardSize, Cell, Quadrant};
use crate::grade::read::ReadError;
use crate::grade::read::lines::{InputLine, tokens};
use crate::text::notation::Base;
use crate::text::{Format, corner_code};

/// A cell as it was written: in either base, and perhaps off the board.
#[derive(Clone, Copy)]
pub struct ListedCell {
    row: i32,
    col: i32,
}

impl ListedCell {
    /// The cell that is meant, if it is on a board of `size` that is counted from `base`.
    pub fn on_board(self, size: BoardSize, base: Base) -> Option<Cell> {
        let place = |number: i32, side| base.place(number.try_into().ok()?, side);
        Some(Cell::new(place(self.row, size.rows)?, place(self.col, size.cols)?))
    }
}

/// A tromino as it was written. Nothing says that its cells make an L.
pub struct ListEntry {
    pub cells: [ListedCell; 3],
}

impl ListEntry {
    /// How many numbers an entry has in `format`, which must be a list.
    pub fn value_count(format: Format) -> usize {
        if format == Format::Cells { 6 } else { 3 }
    }

    /// Reads `line` in `format`, which must be a list.
    pub fn read(line: &InputLine, format: Format) -> Result<Self, ReadError> {
        // Every real coordinate fits an `i16`, and arithmetic on those cannot overflow an `i32`.
        let numbers: Option<Vec<i32>> =
            tokens(line.values).map(|token| token.parse::<i16>().ok().map(i32::from)).collect();
        let numbers = numbers.unwrap_or_default();
        let entry = if format == Format::Cells {
            Self::from_cells(&numbers)
                .ok_or("a line of cells must be six whole numbers: three rows and columns")
        } else {
            Self::from_corner(&numbers)
                .ok_or("a line of corners must be a row, a column and a number from 1 to 4")
        };
        entry.map_err(|problem| ReadError::BadLine { line: line.number, problem })
    }

    fn from_cells(numbers: &[i32]) -> Option<Self> {
        let (&[first, second, third], []) = numbers.as_chunks() else {
            return None;
        };
        Some(Self { cells: [first, second, third].map(|[row, col]| ListedCell { row, col }) })
    }

    fn from_corner(numbers: &[i32]) -> Option<Self> {
        let &[row, col, code] = numbers else {
            return None;
        };
        let code = u64::try_from(code).ok()?;
        let lacking = Quadrant::ALL.into_iter().find(|&quadrant| corner_code(quadrant) == code)?;
        Some(Self::at_corner(ListedCell { row, col }, lacking))
    }

    /// This entry of a list of corners, if the codes 1 to 4 meant the lacking cells in `order`.
    pub fn recoded(&self, order: &[Quadrant; 4]) -> Self {
        let [corner, vertical_arm, horizontal_arm] = self.cells;
        let lacks_bottom = vertical_arm.row > corner.row;
        let lacks_right = horizontal_arm.col > corner.col;
        let code = corner_code(Quadrant::at(lacks_bottom.into(), lacks_right.into()));
        Self::at_corner(corner, order[code as usize - 1])
    }

    fn at_corner(ListedCell { row, col }: ListedCell, lacking: Quadrant) -> Self {
        // The arms reach from the corner towards the cell that is lacking.
        let arm_row = if lacking.row() == 0 { row - 1 } else { row + 1 };
        let arm_col = if lacking.col() == 0 { col - 1 } else { col + 1 };
        let cells = [
            ListedCell { row, col },
            ListedCell { row: arm_row, col },
            ListedCell { row, col: arm_col },
        ];
        Self { cells }
    }

    /// The row and the column of its first cell, which in a list of corners is the corner.
    pub fn start(&self) -> [i32; 2] {
        [self.cells[0].row, self.cells[0].col]
    }

    /// The rows and the columns of its cells, all together.
    pub fn coordinates(&self) -> impl Iterator<Item = i32> {
        self.cells.iter().flat_map(|cell| [cell.row, cell.col])
    }
}
