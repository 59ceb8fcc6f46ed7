//! Reads labels that tell which way a tromino faces, and not which tromino it is.
//!
//! Touching trominoes then share a label. Once it is known which label means which orientation,
//! there is only one way to part them, so the 24 possible meanings are simply tried.

use super::likeness;
use crate::board::tiling::{Cell, Quadrant, Tromino};
use crate::grade::read::{Board, Label};

/// Every order of the four orientations.
pub fn orders() -> impl Iterator<Item = [Quadrant; 4]> {
    // Each pair of bits of a byte picks one orientation.
    let picks = |byte: usize| [6, 4, 2, 0].map(|shift| Quadrant::ALL[(byte >> shift) % 4]);
    (0..256).map(picks).filter(|order| Quadrant::ALL.iter().all(|one| order.contains(one)))
}

/// `board` with a number for each tromino, if its labels are orientations that make a whole tiling.
/// It is `None` for every other board, and for one whose labels already part its trominoes.
pub fn renumbered(board: &Board) -> Option<Board> {
    let codes = Codes::of(board)?;
    let order = orders().find(|order| codes.part(board, order, |_| {}).is_some())?;
    if likeness::is_tiling(board) && !codes.labels.contains(&Label::ZERO) {
        return None;
    }
    let mut numbered = board.clone();
    let mut numbers = (1..).map_while(Label::from_number);
    codes.part(board, &order, |tromino| {
        let number = numbers.next().unwrap_or(Label::NOTHING);
        tromino.cells().into_iter().for_each(|cell| numbered.set(cell, number));
    })?;
    // A positive mark would now be the number of some tromino too.
    if let Some(defect) = codes.defect
        && board.at(defect).number().is_some_and(i64::is_positive)
    {
        numbered.set(defect, Label::ZERO);
    }
    Some(numbered)
}

/// The labels of a board that has few enough for them to be orientations.
struct Codes {
    labels: Vec<Label>,
    /// The one cell whose label is on no other.
    defect: Option<Cell>,
}

/// Where a label is first used, and whether it is used again.
struct LabelUse {
    label: Label,
    cell: Cell,
    is_repeated: bool,
}

impl Codes {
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
        let is_symbol = |&label: &Label| likeness::is_symbol(board, label);
        let is_filler = |&label: &Label| likeness::is_filler(board, label);
        !counts_from_zero && !self.labels.iter().all(is_symbol) && self.labels.iter().any(is_filler)
    }

    /// Parts `board` into trominoes and hands each to `place`, with the labels meaning the
    /// orientations in `order`. It is `None` if some cell does not fit.
    fn part(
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
            // This is the tromino's first cell in reading order, so it is in the block's top row.
            let left = cell.col.checked_sub(u64::from(orientation == Quadrant::TopLeft))?;
            let tromino = Tromino { block: Cell::new(cell.row, left), orientation };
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
