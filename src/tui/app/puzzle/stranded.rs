//! Finds the cells that show why a board can no longer be completed.

use std::collections::BTreeSet;

use crate::board::solver::PartialBoard;
use crate::board::tiling::{BoardSize, Cell, Quadrant, Tromino};

/// The free cells that no piece can reach, or else the smallest walled-off part that has no tiling.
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
    // Within that part there may be one cell to blame, which says more than the whole of it.
    let doomed: Vec<_> = part.iter().copied().filter(|&cell| is_doomed(cell, &part)).collect();
    if doomed.is_empty() { part.into_iter().collect() } else { doomed }
}

/// Whether every piece over `cell` would leave some other cell that no piece can reach.
fn is_doomed(cell: Cell, free: &BTreeSet<Cell>) -> bool {
    ways_to_cover(cell, free).all(|piece| {
        let mut rest = free.clone();
        rest.retain(|cell| !piece.cells().contains(cell));
        let mut beside =
            piece.cells().into_iter().flat_map(neighbours).filter(|cell| rest.contains(cell));
        beside.any(|cell| ways_to_cover(cell, &rest).next().is_none())
    })
}

/// The pieces that lie on `cell` and on free cells only.
fn ways_to_cover(cell: Cell, free: &BTreeSet<Cell>) -> impl Iterator<Item = Tromino> {
    let blocks = Quadrant::ALL.into_iter().filter_map(move |own| {
        let block = Cell::new(cell.row.checked_sub(own.row())?, cell.col.checked_sub(own.col())?);
        Some(own.others().map(|orientation| Tromino { block, orientation }))
    });
    blocks.flatten().filter(|piece| piece.cells().iter().all(|cell| free.contains(cell)))
}

/// Sorts `free` into the parts that hang together by their edges.
fn parts(free: &BTreeSet<Cell>) -> Vec<BTreeSet<Cell>> {
    let mut rest = free.clone();
    let mut parts = Vec::new();
    while let Some(first) = rest.pop_first() {
        let mut part = BTreeSet::new();
        let mut reached = vec![first];
        while let Some(cell) = reached.pop() {
            part.insert(cell);
            reached.extend(neighbours(cell).into_iter().filter(|next| rest.remove(next)));
        }
        parts.push(part);
    }
    parts
}

/// The four cells beside `cell`. Those beyond the top or left edge wrap to far off the board.
fn neighbours(Cell { row, col }: Cell) -> [Cell; 4] {
    [
        Cell::new(row.wrapping_sub(1), col),
        Cell::new(row + 1, col),
        Cell::new(row, col.wrapping_sub(1)),
        Cell::new(row, col + 1),
    ]
}
