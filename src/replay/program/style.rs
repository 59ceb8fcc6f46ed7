//! Runs a program for its board alone, in any of the styles in which people write it.
//!
//! Finding a mistake tries thousands of programs on one board, which is too many to record.

use super::{Arguments, Counter, Program, cell_at};
use crate::board::tiling::{Quadrant, Tiling};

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
        let cells = vec![Written::default(); tiling.size().cell_count()];
        let mut painter = Painter { program, style: self, tiling, cells, tile: 0 };
        painter.cover(&Arguments::new(tiling.window(), tiling.defect()));
        painter.cells
    }
}

struct Painter<'a> {
    program: &'a Program,
    style: Style,
    tiling: &'a Tiling,
    cells: Vec<Written>,
    tile: u32,
}

impl Painter<'_> {
    fn cover(&mut self, arguments: &Arguments) {
        if arguments.size == 1 {
            self.tile += u32::from(self.style.base_case == BaseCase::CountAndReturn);
            return;
        }
        self.tile += 1;
        let t = self.tile;
        if arguments.size == 2 && self.style.base_case == BaseCase::Fill {
            self.fill(arguments, t);
        } else {
            for quadrant in self.style.order {
                let branch = self.program.branch(quadrant);
                if !branch.holds_hole(arguments) {
                    let value = if self.program.counter == Counter::WrittenDirectly {
                        self.tile
                    } else {
                        t
                    };
                    if let Some(cell) = self.cell_mut(arguments.evaluate(branch.mark)) {
                        *cell = Written { value, is_contested: cell.value != 0 };
                    }
                }
                self.cover(&branch.call(arguments));
            }
        }
        if self.program.counter == Counter::PassedByValue {
            self.tile = t - 1;
        }
    }

    fn fill(&mut self, arguments: &Arguments, t: u32) {
        for quadrant in Quadrant::ALL {
            let place = [
                arguments.tr + i128::from(quadrant.row()),
                arguments.tc + i128::from(quadrant.col()),
            ];
            // Such a program marks the defect before it begins.
            if cell_at(place) == Some(self.tiling.defect()) {
                continue;
            }
            match self.cell_mut(place) {
                Some(cell) if cell.value == 0 => cell.value = t,
                Some(cell) => cell.is_contested = true,
                None => {}
            }
        }
    }

    fn cell_mut(&mut self, place: [i128; 2]) -> Option<&mut Written> {
        let size = self.tiling.size();
        let cell = cell_at(place).filter(|&cell| size.contains(cell))?;
        self.cells.get_mut(size.index_of(cell))
    }
}
