//! Sorts a board's cells into trominoes, broken pieces and bare cells.

use std::collections::HashMap;

use crate::formats::{Board, Label};
use crate::tiling::{Cell, Quadrant, Tromino};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Part of a tromino that faces this way.
    Tromino(Quadrant),
    Broken,
    Bare,
    Defect,
}

/// What a label looks like, from most to least like a mark for the defect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    /// -1, X or a symbol.
    Sign,
    Zero,
    Nothing,
    Ordinary,
}

impl Mark {
    pub fn of(board: &Board, label: Label) -> Self {
        match (label.number(), board.word(label)) {
            _ if label == Label::NOTHING => Self::Nothing,
            (Some(0), _) => Self::Zero,
            (Some(-1), _) | (_, Some("X" | "x")) => Self::Sign,
            (_, Some(word)) if !word.contains(char::is_alphanumeric) => Self::Sign,
            _ => Self::Ordinary,
        }
    }
}

/// The cells with one label that are in no tromino: the first of them, and how many.
#[derive(Clone, Copy, Debug)]
pub struct Broken {
    pub cell: Cell,
    pub size: usize,
}

#[derive(Debug)]
pub struct Pieces {
    pub roles: Vec<Role>,
    /// The first cell of each.
    pub trominoes: Vec<Cell>,
    pub broken: Vec<Broken>,
}

impl Pieces {
    /// A piece is as many touching cells as have one label.
    pub fn new(board: &Board, defect: Option<Cell>) -> Self {
        let mut roles: Vec<Option<Role>> = vec![None; board.labels().len()];
        if let Some(defect) = defect {
            roles[board.index(defect)] = Some(Role::Defect);
        }
        // A mark is a label like any other only on a board that is mostly labelled with its kind.
        let is_mostly = |kind: fn(i64) -> bool| {
            2 * board.labels().iter().filter(|label| label.number().is_some_and(kind)).count()
                > board.labels().len()
        };
        let (has_numbers, has_negatives) = (is_mostly(|_| true), is_mostly(|number| number < -1));
        let is_blank = |label: Label| match (Mark::of(board, label), label.number()) {
            (Mark::Sign, Some(_)) => !has_negatives,
            (Mark::Sign, None) => has_numbers,
            (mark, _) => mark != Mark::Ordinary,
        };
        let (mut trominoes, mut broken, mut broken_by_label, mut group) =
            (Vec::new(), Vec::new(), HashMap::new(), Vec::new());
        for cell in board.window().cells() {
            if roles[board.index(cell)].is_some() {
                continue;
            }
            gather(board, cell, &mut roles, &mut group);
            let label = board.at(cell);
            let shape = <[Cell; 3]>::try_from(&group[..]).ok().and_then(Tromino::from_cells);
            let role = match shape.filter(|shape| {
                !is_blank(label) || (label == Label::ZERO && is_central(board, *shape))
            }) {
                Some(shape) => {
                    trominoes.push(cell);
                    Role::Tromino(shape.orientation())
                }
                None if is_blank(label) => Role::Bare,
                None => {
                    let index = *broken_by_label.entry(label).or_insert_with(|| {
                        broken.push(Broken { cell, size: 0 });
                        broken.len() - 1
                    });
                    broken[index].size += group.len();
                    Role::Broken
                }
            };
            group.iter().for_each(|&member| roles[board.index(member)] = Some(role));
        }
        Self { roles: roles.into_iter().flatten().collect(), trominoes, broken }
    }
}

fn is_central(board: &Board, shape: Tromino) -> bool {
    let middle = (board.side() as u64 / 2).saturating_sub(1);
    shape.block == Cell::new(middle, middle)
}

/// Puts into `group` the cells without a role that are joined to `start` by its label.
fn gather(board: &Board, start: Cell, roles: &mut [Option<Role>], group: &mut Vec<Cell>) {
    let (label, side) = (board.at(start), board.side() as u64);
    group.clear();
    group.push(start);
    roles[board.index(start)] = Some(Role::Broken);
    let mut visited = 0;
    while let Some(&Cell { row, col }) = group.get(visited) {
        for (row, col) in
            [(row.wrapping_sub(1), col), (row + 1, col), (row, col.wrapping_sub(1)), (row, col + 1)]
        {
            let next = Cell::new(row, col);
            if row.max(col) < side && board.at(next) == label && roles[board.index(next)].is_none()
            {
                roles[board.index(next)] = Some(Role::Broken);
                group.push(next);
            }
        }
        visited += 1;
    }
}
