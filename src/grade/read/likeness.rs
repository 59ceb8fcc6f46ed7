//! Measures how much a square of values is like a tiling, to tell a board from other output.
//! Whether a board is correct is still for `check` to say.

use crate::board::tiling::{Cell, Quadrant};
use crate::grade::read::{Board, Label};

/// The value on exactly three of the four `cells` of a 2×2 block.
pub fn on_three<Value: Copy + PartialEq>(cells: [Value; 4]) -> Option<Value> {
    let count = |value: &Value| cells.iter().filter(|&cell| cell == value).count();
    cells[..2].iter().copied().find(|value| count(value) == 3)
}

/// How many cells are in an L whose label is on no cell that touches it.
pub fn covered_cells(board: &Board) -> usize {
    let size = board.size();
    let is_block = |cell: &Cell| cell.row + 1 < size.rows && cell.col + 1 < size.cols;
    3 * board.window().cells().filter(is_block).filter(|&block| holds_tromino(board, block)).count()
}

/// Whether trominoes cover all of `board` but at most one cell.
pub fn is_tiling(board: &Board) -> bool {
    covered_cells(board) + 1 >= board.labels().len()
}

fn holds_tromino(board: &Board, block: Cell) -> bool {
    let cells = Quadrant::ALL.map(|quadrant| block.towards(quadrant, 1));
    let Some(label) = on_three(cells.map(|cell| board.at(cell))) else {
        return false;
    };
    let has_label = |cell: Cell| board.size().contains(cell) && board.at(cell) == label;
    // A step out from row or column 0 wraps round to a number that is off every board.
    let outwards =
        |place: u64, first| if place == first { place.wrapping_sub(1) } else { place + 1 };
    let goes_on = |cell: Cell| {
        has_label(Cell::new(outwards(cell.row, block.row), cell.col))
            || has_label(Cell::new(cell.row, outwards(cell.col, block.col)))
    };
    !cells.into_iter().any(|cell| has_label(cell) && goes_on(cell))
}

/// Whether `board` has one value everywhere, or everywhere but at the defect.
pub fn is_bare(board: &Board) -> bool {
    let labels = board.labels();
    labels.iter().take(2).any(|&ground| {
        let others = labels.iter().filter(|&&label| label != ground).take(2).count();
        // A finished 2×2 board also has one value everywhere but at the defect.
        others == 0 || (others == 1 && (labels.len() > 4 || is_filler(board, ground)))
    })
}

/// Whether `later` is `earlier` with some of its bare cells covered.
pub fn is_earlier_stage(earlier: &Board, later: &Board) -> bool {
    let is_same = |before: Label, after: Label| match earlier.word(before) {
        Some(word) => later.word(after) == Some(word),
        None => before == after,
    };
    let pairs = earlier.labels().iter().zip(later.labels());
    let mut changed = pairs.filter(|&(&before, &after)| !is_same(before, after));
    earlier.size() == later.size()
        && changed.next().is_some_and(|(&ground, _)| {
            is_filler(earlier, ground) && changed.all(|(&before, _)| before == ground)
        })
}

/// Whether programs use `label` for cells that are not covered.
pub fn is_filler(board: &Board, label: Label) -> bool {
    label == Label::NOTHING || matches!(label.number(), Some(0 | -1)) || is_symbol(board, label)
}

/// Whether `label` has neither letters nor digits, and is no blank.
pub fn is_symbol(board: &Board, label: Label) -> bool {
    label != Label::NOTHING
        && board.word(label).is_some_and(|word| !word.contains(char::is_alphanumeric))
}
