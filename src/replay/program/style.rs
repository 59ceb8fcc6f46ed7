//! Runs a program for its board alone, in any of the styles in which people write it.
//!
//! Finding a mistake tries thousands of programs on one board, which is too many to record.

use super::Program;
use super::interpreter::{CellWrite, Observer, interpret};
use crate::board::tiling::{BoardSize, Quadrant, Statement, Tiling};

/// The ways in which correct programs differ from the textbook's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    /// The order in which the quadrants are visited.
    pub order: [Quadrant; 4],
    pub base_case: BaseCase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BaseCase {
    /// A 1×1 returns at once.
    Return,
    /// A 1×1 returns, but only after it has taken a number.
    CountAndReturn,
    /// A 2×2 writes its number into those of its cells that are still empty.
    Fill,
}

/// What a program leaves in a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Written {
    /// The number, or 0 if nothing was written.
    pub value: u32,
    /// Whether two writes were aimed at it, so that the order of the quadrants may decide it.
    pub is_contested: bool,
}

impl Style {
    /// The style with `base_case` that visits the quadrants in the textbook's order.
    pub fn in_textbook_order(base_case: BaseCase) -> Self {
        Self { order: Quadrant::ALL, base_case }
    }

    /// The styles with `base_case`, in all 24 orders. The textbook's order is the first.
    pub fn all_with(base_case: BaseCase) -> impl Iterator<Item = Self> {
        let digits = |number: usize| [6, 4, 2, 0].map(|shift| Quadrant::ALL[number >> shift & 3]);
        let orders = (0..256)
            .map(digits)
            .filter(|order| Quadrant::ALL.iter().all(|quadrant| order.contains(quadrant)));
        orders.map(move |order| Self { order, base_case })
    }

    /// The cells, in reading order, after `program` has run in this style on the board of `tiling`.
    pub fn run(self, program: &Program, tiling: &Tiling) -> Vec<Written> {
        let size = tiling.size();
        let mut board = WrittenBoard { size, cells: vec![Written::default(); size.cell_count()] };
        // A program whose stack overflows is still described by what it wrote until then.
        let _ = interpret(program, self, tiling, &mut board);
        board.cells
    }
}

struct WrittenBoard {
    size: BoardSize,
    cells: Vec<Written>,
}

impl Observer for WrittenBoard {
    #[inline]
    fn line(&mut self, _: Statement, _: u32, write: Option<CellWrite>) {
        if let Some(CellWrite { cell, value }) = write {
            let cell = &mut self.cells[self.size.index_of(cell)];
            *cell = Written { value: value as u32, is_contested: cell.value != 0 };
        }
    }

    fn fill(&mut self, CellWrite { cell, value }: CellWrite) {
        match &mut self.cells[self.size.index_of(cell)] {
            cell if cell.value == 0 => cell.value = value as u32,
            cell => cell.is_contested = true,
        }
    }
}
