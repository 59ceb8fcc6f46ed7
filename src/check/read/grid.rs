//! A rectangle of values in the input, which may be one of the program's boards.

use std::ops::RangeInclusive;

use super::{Board, Label, ReadError, Reading, board};
use crate::board::tiling::{BoardSize, Cell, Quadrant, Tromino};
use crate::replay::program::quadrant_orders;

/// A square with a longer side than this must be a board, so its trominoes are not counted.
const MAX_MEASURED_SIDE: u64 = 64;

/// The number of cells in a *brick*: a 2×3, the smallest rectangle that trominoes can cover.
pub const CELLS_IN_BRICK: usize = 6;

/// A rectangle of values, and the evidence that it is a board.
pub struct ValueGrid {
    pub reading: Reading,
    /// The numbers of the input lines that the grid occupies.
    pub lines: RangeInclusive<usize>,
    /// Whether the grid is laid out as boards usually are. If not, it counts as a board only if its
    /// values form trominoes.
    pub has_usual_layout: bool,
    /// How many cells are in trominoes. A square whose side exceeds [`MAX_MEASURED_SIDE`] counts as
    /// fully covered.
    pub covered: usize,
    /// The reason, if any, why the grid cannot be judged as it is.
    pub problem: Option<ReadError>,
}

impl ValueGrid {
    /// Makes the grid for `board`, which was read from `lines`, and counts its covered cells.
    ///
    /// Any lines with equally many values make a rectangle, and so does a square board that has
    /// lost a row. So a grid that is not square is accepted only if it has the `expected` size, or
    /// if trominoes cover it.
    pub fn new(board: Board, lines: RangeInclusive<usize>, expected: Option<BoardSize>) -> Self {
        let size = board.size();
        let is_square = size.rows == size.cols;
        let has_known_shape = is_square || Some(size) == expected;
        let reading = if has_known_shape {
            Reading::with_shapes_numbered(board)
        } else {
            Reading::of_grid(board, Vec::new())
        };
        let covered = if is_square && size.rows > MAX_MEASURED_SIDE {
            size.cell_count()
        } else {
            board::covered_cells(&reading.board)
        };
        let mut grid = Self { reading, lines, has_usual_layout: true, covered, problem: None };
        if !has_known_shape && !grid.is_tiled_rectangle(expected) {
            grid.problem = Some(grid.wrong_shape(expected));
        }
        grid
    }

    fn is_tiled_rectangle(&self, expected: Option<BoardSize>) -> bool {
        // A 2×2 board and an echo of the program's input can make a brick by chance. That is the
        // likelier reading if the brick has a 0, or if another size is expected.
        let may_be_chance = self.cell_count() == CELLS_IN_BRICK
            && (expected.is_some() || self.board().labels().contains(&super::Label::ZERO));
        self.is_whole() && !may_be_chance
    }

    fn wrong_shape(&self, expected: Option<BoardSize>) -> ReadError {
        let BoardSize { rows, cols } = self.size();
        let (first, last) = self.lines.clone().into_inner();
        let wanted_rows = expected.filter(|size| size.cols == cols).map_or(cols, |size| size.rows);
        let is_tiling = |rows| board::is_tiling(&self.board().only_rows(rows));
        // If no size is given, a row is known to be extra only when the other rows are a tiling.
        let has_lost_row = rows + 1 == cols && cols.is_power_of_two();
        let has_spare_row = rows > 2
            && !has_lost_row
            && self.is_mostly_covered()
            && (is_tiling(0..rows - 1) || is_tiling(1..rows));
        if rows == wanted_rows + 1 || has_spare_row {
            ReadError::ExtraRow { first, last, rows, cols }
        } else {
            ReadError::NotSquare { first, last, rows, cols }
        }
    }

    /// The grid's labels, as a board.
    pub fn board(&self) -> &Board {
        &self.reading.board
    }

    /// The numbers of rows and columns.
    pub fn size(&self) -> BoardSize {
        self.board().size()
    }

    /// The number of cells.
    pub fn cell_count(&self) -> usize {
        self.size().cell_count()
    }

    /// Whether the grid has as many rows as columns.
    pub fn is_square(&self) -> bool {
        self.size().rows == self.size().cols
    }

    /// Whether trominoes cover the whole grid, except for at most one cell.
    pub fn is_whole(&self) -> bool {
        self.covered + 1 >= self.cell_count()
    }

    /// Whether trominoes cover at least half of the grid.
    pub fn is_mostly_covered(&self) -> bool {
        2 * self.covered >= self.cell_count()
    }

    /// Whether no tromino has been placed on the grid.
    pub fn is_bare(&self) -> bool {
        board::is_bare(self.board())
    }

    /// The number of cells that hold something other than a number.
    pub fn word_count(&self) -> usize {
        self.board().labels().iter().filter(|label| label.number().is_none()).count()
    }

    /// Whether the grid is a 2×2 that is more likely a scrap of other output, such as `row 1` above
    /// `col 1`, or the strokes of a drawing.
    pub fn is_scrap(&self) -> bool {
        if self.size() != BoardSize::square(2) {
            return false;
        }
        let labels = self.board().labels();
        let has_repeat = (1..labels.len()).any(|index| labels[..index].contains(&labels[index]));
        let words = labels.iter().filter_map(|&label| self.board().word(label));
        let strokes = words.filter(|word| word.chars().all(|c| "_-+=|".contains(c))).count();
        let is_word = |index: usize| labels[index].number().is_none();
        let has_column_of_words = self.word_count() == 2 && is_word(0) == is_word(2);
        !has_repeat || has_column_of_words || strokes > 1
    }

    /// If the grid is a whole tiling two cells wide, returns the label that is on just one cell.
    pub fn narrow_mark(&self) -> Option<String> {
        if self.size().cols != 2 || !self.is_whole() {
            return None;
        }
        let mut labels = self.board().labels().to_vec();
        labels.sort_unstable();
        let lone = labels.chunk_by(|label, next| label == next).find(|alike| alike.len() == 1)?;
        Some(self.board().show(lone[0]))
    }

    /// Returns the [`Self::narrow_mark`] if it could also be a tromino's label. The top rows of a
    /// taller board can look like a whole tiling when they end with one cell of the next tromino.
    pub fn doubtful_mark(&self) -> Option<String> {
        let is_usual = |mark: &str| matches!(mark, "0" | "-1" | "X" | "x");
        self.narrow_mark().filter(|mark| !is_usual(mark) && mark.contains(char::is_alphanumeric))
    }
}

/// Returns `board` with a number for each tromino, if its labels are orientations that make a whole
/// tiling. Returns `None` otherwise, or if its labels already tell its trominoes apart.
///
/// Some programs label a tromino with the way that it faces, so touching ones can share a label.
/// Once it is known which label means which orientation, there is only one way to divide the board,
/// so the 24 possible meanings are simply tried.
pub fn renumbered(board: &Board) -> Option<Board> {
    let codes = ShapeCodes::of(board)?;
    let order = quadrant_orders().find(|order| codes.divide(board, order, |_| {}).is_some())?;
    if board::is_tiling(board) && !codes.labels.contains(&Label::ZERO) {
        return None;
    }
    let mut numbered = board.clone();
    let mut numbers = (1..).map_while(Label::from_number);
    codes.divide(board, &order, |tromino| {
        let number = numbers.next().unwrap_or(Label::NOTHING);
        tromino.cells().into_iter().for_each(|cell| numbered.set(cell, number));
    })?;
    // After renumbering, a positive mark could clash with the number of a tromino.
    if let Some(defect) = codes.defect
        && board.at(defect).number().is_some_and(i64::is_positive)
    {
        numbered.set(defect, Label::ZERO);
    }
    Some(numbered)
}

/// The labels of a board, if there are few enough of them to be orientations.
struct ShapeCodes {
    labels: Vec<Label>,
    /// The cell whose label appears nowhere else.
    defect: Option<Cell>,
}

struct LabelUse {
    label: Label,
    cell: Cell,
    is_repeated: bool,
}

impl ShapeCodes {
    fn of(board: &Board) -> Option<Self> {
        let mut uses: Vec<LabelUse> = Vec::new();
        for (cell, &label) in board.window().cells().zip(board.labels()) {
            if let Some(known) = uses.iter_mut().find(|known| known.label == label) {
                known.is_repeated = true;
            } else if uses.len() > Quadrant::ALL.len() {
                return None;
            } else {
                uses.push(LabelUse { label, cell, is_repeated: false });
            }
        }
        let labels = uses.iter().filter(|used| used.is_repeated).map(|used| used.label).collect();
        let defect = uses.iter().find(|used| !used.is_repeated).map(|used| used.cell);
        let codes = Self { labels, defect };
        let has_fitting_count = (2..=Quadrant::ALL.len()).contains(&codes.labels.len());
        (has_fitting_count && !codes.could_be_bare(board)).then_some(codes)
    }

    /// Whether one of the labels may stand for bare cells, which must not become trominoes.
    fn could_be_bare(&self, board: &Board) -> bool {
        // A whole tiling of 4×4 or more has at least three of the orientations.
        let is_small_code = |label: &Label| matches!(label.number(), Some(0..4));
        let counts_from_zero = self.labels.len() >= 3 && self.labels.iter().all(is_small_code);
        let is_symbol = |&label: &Label| board::is_symbol(board, label);
        let is_filler = |&label: &Label| board::is_filler(board, label);
        !counts_from_zero && !self.labels.iter().all(is_symbol) && self.labels.iter().any(is_filler)
    }

    /// Divides `board` into trominoes and passes each to `place`, with the labels meaning the
    /// orientations in `order`. Returns `None` if some cell does not fit.
    fn divide(
        &self,
        board: &Board,
        order: &[Quadrant; 4],
        mut place: impl FnMut(Tromino),
    ) -> Option<()> {
        let mut is_taken = vec![false; board.labels().len()];
        for cell in board.window().cells() {
            if is_taken[board.index(cell)] || Some(cell) == self.defect {
                continue;
            }
            let label = board.at(cell);
            let orientation = order[self.labels.iter().position(|&code| code == label)?];
            let tromino = Tromino::starting_at(cell, orientation)?;
            for member in tromino.cells() {
                let fits = board.size().contains(member) && board.at(member) == label;
                if !fits || std::mem::replace(&mut is_taken[board.index(member)], true) {
                    return None;
                }
            }
            place(tromino);
        }
        Some(())
    }
}
