//! Sorts a board's cells into trominoes, broken pieces and bare cells.

use std::collections::HashMap;

use super::Fault;
use super::label_kind::Blanks;
use crate::formats::{Board, Label};
use crate::tiling::{BoardSize, Cell, Quadrant, Tromino};

/// What a cell of a checked board turns out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Part of a tromino that faces this way.
    Tromino(Quadrant),
    /// Part of a piece that is no tromino.
    Broken,
    /// A cell that nothing covers, though something should.
    Bare,
    /// The cell that is meant to stay uncovered.
    Defect,
}

impl Role {
    /// Whether the cell is part of a sound tromino.
    pub(super) fn is_tromino(self) -> bool {
        matches!(self, Self::Tromino(_))
    }
}

/// All the cells with one label that are in no tromino. They count as one piece even if they do
/// not touch, so that a tromino with a misplaced cell is one fault and not two.
#[derive(Clone, Copy, Debug)]
struct BrokenPiece {
    /// The first of them in reading order.
    cell: Cell,
    size: usize,
}

impl BrokenPiece {
    fn fault(&self) -> Fault {
        match self.size {
            3 => Fault::WrongShape(self.cell),
            size => Fault::WrongSize { cell: self.cell, size },
        }
    }
}

/// The pieces of a board. A piece is as many touching cells as have one label.
#[derive(Debug)]
pub struct Pieces {
    /// What each cell is, in reading order.
    pub roles: Vec<Role>,
    /// The first cell of each tromino.
    pub trominoes: Vec<Cell>,
    broken: Vec<BrokenPiece>,
}

impl Pieces {
    /// Finds the pieces of `board`, leaving out the cell that is taken for the `defect`.
    pub fn new(board: &Board, defect: Option<Cell>) -> Self {
        let blanks = Blanks::of(board);
        // A cell has no role until the search has reached it.
        let mut roles = vec![None; board.labels().len()];
        if let Some(defect) = defect {
            roles[board.index(defect)] = Some(Role::Defect);
        }
        let mut trominoes = Vec::new();
        let mut broken = BrokenPieces::default();
        let mut piece = Vec::new();
        for cell in board.window().cells() {
            if roles[board.index(cell)].is_some() {
                continue;
            }
            gather_piece(board, cell, &mut roles, &mut piece);
            let role = role_of(board, &piece, &blanks);
            match role {
                Role::Tromino(_) => trominoes.push(cell),
                Role::Broken => broken.add(board.at(cell), &piece),
                Role::Bare | Role::Defect => {}
            }
            for &member in &piece {
                roles[board.index(member)] = Some(role);
            }
        }
        Self { roles: roles.into_iter().flatten().collect(), trominoes, broken: broken.in_order }
    }

    /// A fault for each broken piece, and then one for each bare cell.
    pub fn faults(&self, board: &Board) -> impl Iterator<Item = Fault> {
        let cells = board.window().cells().zip(&self.roles);
        let bare =
            cells.filter(|&(_, &role)| role == Role::Bare).map(|(cell, _)| Fault::Bare(cell));
        self.broken.iter().map(BrokenPiece::fault).chain(bare)
    }
}

/// Collects the broken pieces, and merges those that have one label.
#[derive(Default)]
struct BrokenPieces {
    in_order: Vec<BrokenPiece>,
    index_by_label: HashMap<Label, usize>,
}

impl BrokenPieces {
    fn add(&mut self, label: Label, cells: &[Cell]) {
        if let Some(&index) = self.index_by_label.get(&label) {
            self.in_order[index].size += cells.len();
        } else {
            self.index_by_label.insert(label, self.in_order.len());
            self.in_order.push(BrokenPiece { cell: cells[0], size: cells.len() });
        }
    }
}

/// What the cells of `piece` are.
fn role_of(board: &Board, piece: &[Cell], blanks: &Blanks) -> Role {
    let label = board.at(piece[0]);
    let shape = <[Cell; 3]>::try_from(piece).ok().and_then(Tromino::from_cells);
    match shape {
        Some(shape) if !blanks.contains(label) => Role::Tromino(shape.orientation()),
        // A program that counts from 0 gives that number to its first tromino, at the centre.
        Some(shape) if label == Label::ZERO && is_central(shape, board.size()) => {
            Role::Tromino(shape.orientation())
        }
        _ if blanks.contains(label) => Role::Bare,
        _ => Role::Broken,
    }
}

fn is_central(tromino: Tromino, size: BoardSize) -> bool {
    let before_middle = |length: u64| (length / 2).saturating_sub(1);
    tromino.block == Cell::new(before_middle(size.rows), before_middle(size.cols))
}

/// Puts into `piece` the cell `start`, and those without a role that are joined to it by its label.
///
/// Each is marked as broken, so that it is gathered only once. The caller gives it its real role.
fn gather_piece(board: &Board, start: Cell, roles: &mut [Option<Role>], piece: &mut Vec<Cell>) {
    let label = board.at(start);
    piece.clear();
    piece.push(start);
    roles[board.index(start)] = Some(Role::Broken);
    // The piece is its own queue: the cells from `searched` on have neighbours yet to be looked at.
    let mut searched = 0;
    while let Some(&cell) = piece.get(searched) {
        for next in neighbours(cell) {
            if board.size().contains(next)
                && board.at(next) == label
                && roles[board.index(next)].is_none()
            {
                roles[board.index(next)] = Some(Role::Broken);
                piece.push(next);
            }
        }
        searched += 1;
    }
}

/// The four cells that touch `cell`. A step back from row or column 0 wraps round to a number that
/// is off every board, so one test of the far edges serves for all four.
fn neighbours(Cell { row, col }: Cell) -> [Cell; 4] {
    [
        Cell::new(row.wrapping_sub(1), col),
        Cell::new(row + 1, col),
        Cell::new(row, col.wrapping_sub(1)),
        Cell::new(row, col + 1),
    ]
}
