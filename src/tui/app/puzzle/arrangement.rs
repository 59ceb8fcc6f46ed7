//! The pieces that the player has placed, and whether they can be completed to a tiling.

use std::collections::BTreeSet;

use crate::board::chessboard::Chessboard;
use crate::board::rectangle::{Covering, Obstacle, Piece};
use crate::board::solver::PartialBoard;
use crate::board::tiling::{BoardSize, Cell, Quadrant, Tromino};

/// A board and the player's pieces, in the order in which they were placed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrangement {
    pub board: Chessboard,
    pub pieces: Vec<Tromino>,
}

/// Whether an arrangement can still be completed.
#[derive(Clone, Debug)]
pub enum Outlook {
    /// It can be completed. `completion` is one way, and on a small board `ways` counts them all.
    Open {
        completion: Vec<Tromino>,
        ways: Option<u64>,
    },
    /// It cannot be completed, and the `stranded` cells show why.
    Stuck {
        stranded: Vec<Cell>,
    },
    Won,
    /// Even the empty board has no tiling.
    Impossible(Obstacle),
}

impl Arrangement {
    pub fn bare(board: Chessboard) -> Self {
        Self { board, pieces: Vec::new() }
    }

    /// The defect, and the cells under the first `piece_count` pieces.
    fn taken(&self, piece_count: usize) -> impl Iterator<Item = Cell> {
        let covered = self.pieces[..piece_count].iter().flat_map(|piece| piece.cells());
        covered.chain([self.board.defect()])
    }

    fn board_after(&self, piece_count: usize) -> PartialBoard {
        PartialBoard::new(self.board.size(), self.taken(piece_count))
    }

    pub fn is_taken(&self, cell: Cell) -> bool {
        self.taken(self.pieces.len()).any(|taken| taken == cell)
    }

    pub fn outlook(&self) -> Outlook {
        let recursion = match Covering::new(self.board.size(), self.board.defect()) {
            Ok(covering) => covering,
            Err(obstacle) => return Outlook::Impossible(obstacle),
        };
        let board = self.board_after(self.pieces.len());
        // Prefer the recursion's tiling while the player's pieces match it, so that hints teach it.
        match self.rest_of(&recursion).or_else(|| board.complete()) {
            None => {
                let free =
                    self.board.window().cells().filter(|&cell| !self.is_taken(cell)).collect();
                Outlook::Stuck { stranded: stranded(self.board.size(), &free) }
            }
            Some(completion) if completion.is_empty() => Outlook::Won,
            Some(completion) => Outlook::Open { completion, ways: board.count_completions() },
        }
    }

    /// Returns the recursion's unplaced trominoes, if every placed piece is in its tiling.
    fn rest_of(&self, recursion: &Covering) -> Option<Vec<Tromino>> {
        let all = recursion.pieces().iter().copied().map(Piece::tromino);
        let (placed, rest): (Vec<_>, Vec<_>) = all.partition(|piece| self.pieces.contains(piece));
        (placed.len() == self.pieces.len()).then_some(rest)
    }

    /// The first piece after which the board could not be completed. Call it only when stuck.
    pub fn first_mistake(&self) -> Tromino {
        let counts: Vec<_> = (1..self.pieces.len()).collect();
        let sound_pieces =
            counts.partition_point(|&count| self.board_after(count).complete().is_some());
        self.pieces[sound_pieces]
    }
}

/// Returns the cells that show why the player is stuck: the free cells that no piece can cover, or
/// else cells of the smallest connected region that has no tiling.
pub fn stranded(size: BoardSize, free: &BTreeSet<Cell>) -> Vec<Cell> {
    let unreachable: Vec<_> =
        free.iter().copied().filter(|&cell| ways_to_cover(cell, free).next().is_none()).collect();
    if !unreachable.is_empty() {
        return unreachable;
    }
    let has_no_tiling = |part: &BTreeSet<Cell>| {
        let outside = size.window().cells().filter(|cell| !part.contains(cell));
        PartialBoard::new(size, outside).complete().is_none()
    };
    let part =
        parts(free).into_iter().filter(has_no_tiling).min_by_key(BTreeSet::len).unwrap_or_default();
    // If single cells of that region are to blame, they explain more than the whole region does.
    let doomed: Vec<_> = part.iter().copied().filter(|&cell| is_doomed(cell, &part)).collect();
    if doomed.is_empty() { part.into_iter().collect() } else { doomed }
}

/// Whether every piece over `cell` would leave some other cell that no piece can reach.
fn is_doomed(cell: Cell, free: &BTreeSet<Cell>) -> bool {
    ways_to_cover(cell, free).all(|piece| {
        let mut rest = free.clone();
        rest.retain(|cell| !piece.cells().contains(cell));
        let mut beside =
            piece.cells().into_iter().flat_map(Cell::neighbours).filter(|cell| rest.contains(cell));
        beside.any(|cell| ways_to_cover(cell, &rest).next().is_none())
    })
}

/// Returns every placement of a piece that covers `cell` and only free cells.
fn ways_to_cover(cell: Cell, free: &BTreeSet<Cell>) -> impl Iterator<Item = Tromino> {
    let blocks = Quadrant::ALL.into_iter().filter_map(move |quadrant| {
        let block =
            Cell::new(cell.row.checked_sub(quadrant.row())?, cell.col.checked_sub(quadrant.col())?);
        Some(quadrant.others().map(|orientation| Tromino { block, orientation }))
    });
    blocks.flatten().filter(|piece| piece.cells().iter().all(|cell| free.contains(cell)))
}

/// Splits `free` into connected regions, in which cells are joined by their edges.
fn parts(free: &BTreeSet<Cell>) -> Vec<BTreeSet<Cell>> {
    let mut rest = free.clone();
    let mut parts = Vec::new();
    while let Some(first) = rest.pop_first() {
        let mut part = BTreeSet::new();
        let mut reached = vec![first];
        while let Some(cell) = reached.pop() {
            part.insert(cell);
            reached.extend(cell.neighbours().into_iter().filter(|next| rest.remove(next)));
        }
        parts.push(part);
    }
    parts
}
