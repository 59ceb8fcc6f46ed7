//! Sorts a board's cells into trominoes, broken pieces and bare cells.

use std::collections::{BTreeMap, VecDeque};

use super::{Fault, MAX_KEPT_FAULTS};
use crate::board::tiling::{BoardSize, Cell, Quadrant, Tromino};
use crate::check::read::{Board, Label};

/// The kinds of label, ordered from most to least likely to mark the defect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LabelKind {
    /// -1, X or a symbol.
    Sign,
    /// The number 0.
    Zero,
    /// A dot, a null or an empty field.
    Nothing,
    /// Any other number or word, such as a tromino would have.
    Ordinary,
}

impl LabelKind {
    /// Classifies `label`, which must come from `board`.
    pub fn of(board: &Board, label: Label) -> Self {
        if label == Label::NOTHING {
            return Self::Nothing;
        }
        match (label.number(), board.word(label)) {
            (Some(0), _) => Self::Zero,
            (Some(-1), _) | (_, Some("X" | "x")) => Self::Sign,
            (_, Some(word)) if !word.contains(char::is_alphanumeric) => Self::Sign,
            _ => Self::Ordinary,
        }
    }
}

/// The labels that mean "uncovered" on one board.
pub struct Blanks<'a> {
    board: &'a Board,
    is_mostly_numbers: bool,
    is_mostly_negative: bool,
}

impl<'a> Blanks<'a> {
    /// Works out which labels mean "uncovered" on `board`.
    pub fn of(board: &'a Board) -> Self {
        let numbers = || board.labels().iter().filter_map(|label| label.number());
        let is_majority = |count: usize| 2 * count > board.labels().len();
        Self {
            board,
            is_mostly_numbers: is_majority(numbers().count()),
            is_mostly_negative: is_majority(numbers().filter(|&number| number < -1).count()),
        }
    }

    /// Whether a cell with `label` is uncovered.
    pub fn contains(&self, label: Label) -> bool {
        match LabelKind::of(self.board, label) {
            LabelKind::Sign if label.number().is_some() => !self.is_mostly_negative,
            LabelKind::Sign => self.is_mostly_numbers,
            LabelKind::Zero | LabelKind::Nothing => true,
            LabelKind::Ordinary => false,
        }
    }
}

/// What a cell of a checked board turns out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Part of a valid tromino, with the tromino's orientation.
    Tromino(Quadrant),
    /// Part of a piece that is not a tromino.
    Broken,
    /// A cell that nothing covers, though something should.
    Bare,
    /// The cell that is meant to stay uncovered.
    Defect,
}

impl Role {
    /// Whether the cell is part of a valid tromino.
    pub(super) fn is_tromino(self) -> bool {
        matches!(self, Self::Tromino(_))
    }
}

/// All the cells with one label that are in no tromino. They count as one piece even if they do
/// not touch, so that a tromino with a misplaced cell is one fault and not two.
#[derive(Clone, Copy, Debug)]
struct BrokenPiece {
    /// The piece's first cell in reading order.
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

/// The pieces of a board. A piece is a connected region of cells with one label.
#[derive(Debug)]
pub struct Pieces {
    /// The role of each cell, in reading order.
    pub roles: Vec<Role>,
    /// The first cell of each tromino.
    pub trominoes: Vec<Cell>,
    broken: BrokenPieces,
}

impl Pieces {
    /// Finds the pieces of `board`, leaving out the cell that is taken for the `defect`.
    pub fn new(board: &Board, defect: Option<Cell>) -> Self {
        let mut trominoes = Vec::new();
        let mut broken = BrokenPieces::default();
        let roles = sort_cells(board, defect, |role, piece| match role {
            Role::Tromino(_) => trominoes.push(piece.first[0]),
            Role::Broken => broken.add(board.at(piece.first[0]), piece),
            Role::Bare | Role::Defect => {}
        });
        broken.labels.sort_unstable();
        broken.labels.dedup();
        Self { roles, trominoes, broken }
    }

    /// The role of each cell, without the work of collecting the pieces.
    pub fn roles(board: &Board, defect: Option<Cell>) -> Vec<Role> {
        sort_cells(board, defect, |_, _| {})
    }

    /// Returns a fault for each of the first `MAX_KEPT_FAULTS` broken pieces, and then one for each
    /// bare cell.
    pub fn faults(&self, board: &Board) -> impl Iterator<Item = Fault> {
        let cells = board.window().cells().zip(&self.roles);
        let bare =
            cells.filter(|&(_, &role)| role == Role::Bare).map(|(cell, _)| Fault::Bare(cell));
        self.broken.first.iter().map(BrokenPiece::fault).chain(bare)
    }

    /// How many broken pieces [`Self::faults`] leaves out.
    pub fn unlisted_count(&self) -> usize {
        self.broken.labels.len() - self.broken.first.len()
    }
}

/// Assigns each cell its role, and calls `visit` for each piece.
fn sort_cells(
    board: &Board,
    defect: Option<Cell>,
    mut visit: impl FnMut(Role, &LabelRegion),
) -> Vec<Role> {
    let blanks = Blanks::of(board);
    // A cell has no role until the search has reached it.
    let mut roles = vec![None; board.labels().len()];
    if let Some(defect) = defect {
        roles[board.index(defect)] = Some(Role::Defect);
    }
    let mut queue = VecDeque::new();
    let mut zero_place = ZeroPlace::on(board);
    for cell in board.window().cells() {
        if roles[board.index(cell)].is_some() {
            continue;
        }
        let label = board.at(cell);
        let mut role = if blanks.contains(label) { Role::Bare } else { Role::Broken };
        let piece = gather_piece(board, cell, role, &mut roles, &mut queue);
        let is_labelled = |shape: &Tromino| {
            role == Role::Broken
                || (label == Label::ZERO && zero_place.admits(*shape, board.size()))
        };
        if piece.size == 3
            && let Some(shape) = Tromino::from_cells(piece.first).filter(is_labelled)
        {
            // Only one tromino can be the first, so no further zeros count away from the centre.
            if label == Label::ZERO && zero_place == ZeroPlace::Anywhere {
                zero_place = ZeroPlace::Centre;
            }
            role = Role::Tromino(shape.orientation());
            for member in piece.first {
                roles[board.index(member)] = Some(role);
            }
        }
        visit(role, &piece);
    }
    roles.into_iter().map(|role| role.unwrap_or(Role::Bare)).collect()
}

/// A connected region of cells with one label.
struct LabelRegion {
    size: usize,
    /// The first three cells found. A smaller region repeats its first cell to fill the array.
    first: [Cell; 3],
}

/// Collects the broken pieces, and merges those that share a label.
#[derive(Debug, Default)]
struct BrokenPieces {
    /// The first [`MAX_KEPT_FAULTS`] pieces.
    first: Vec<BrokenPiece>,
    index_by_label: BTreeMap<Label, usize>,
    /// The labels of all the pieces, including those that are only counted.
    labels: Vec<Label>,
}

impl BrokenPieces {
    fn add(&mut self, label: Label, piece: &LabelRegion) {
        if let Some(&index) = self.index_by_label.get(&label) {
            self.first[index].size += piece.size;
            return;
        }
        self.labels.push(label);
        if self.first.len() < MAX_KEPT_FAULTS {
            self.index_by_label.insert(label, self.first.len());
            self.first.push(BrokenPiece { cell: piece.first[0], size: piece.size });
        }
    }
}

/// The places where an L of three zeros counts as a tromino rather than as bare cells. A program
/// that counts from 0 labels its first tromino 0.
#[derive(Clone, Copy, PartialEq)]
enum ZeroPlace {
    /// At the centre, where the textbook's program puts its first tromino.
    Centre,
    /// Anywhere, because the board is not 2^k square or the program places the centre tromino last.
    /// This needs a defect marked by a sign, such as -1 or X, as evidence of counting from 0.
    Anywhere,
    /// Nowhere, on a 2×2 whose zeros are unwritten cells. Three zeros beside a 1 mean that only one
    /// cell of tromino 1 was written, and four zeros mean that nothing was written.
    Nowhere,
}

impl ZeroPlace {
    fn on(board: &Board) -> Self {
        let has = |number| board.labels().iter().any(|label| label.number() == Some(number));
        let has_sign =
            || board.labels().iter().any(|&label| LabelKind::of(board, label) == LabelKind::Sign);
        let count = (board.labels().len() / 3) as i64;
        let ends_at_centre = || {
            let middle = board.size().rows / 2;
            [middle - 1, middle]
                .into_iter()
                .any(|place| board.at(Cell::new(place, place)).number() == Some(count - 1))
        };
        match board.size().k() {
            None if has_sign() => Self::Anywhere,
            Some(1) if has(1) || board.labels() == [Label::ZERO; 4] => Self::Nowhere,
            Some(2..) if has_sign() && ends_at_centre() && !has(count) => Self::Anywhere,
            _ => Self::Centre,
        }
    }

    fn admits(self, tromino: Tromino, size: BoardSize) -> bool {
        let before_middle = |length: u64| (length / 2).saturating_sub(1);
        match self {
            Self::Centre => {
                tromino.block == Cell::new(before_middle(size.rows), before_middle(size.cols))
            }
            Self::Anywhere => true,
            Self::Nowhere => false,
        }
    }
}

/// Flood-fills the region of `start`: gives `role` to the connected cells with its label that have
/// no role yet. The caller passes in the empty `queue`, so that it is allocated only once.
fn gather_piece(
    board: &Board,
    start: Cell,
    role: Role,
    roles: &mut [Option<Role>],
    queue: &mut VecDeque<Cell>,
) -> LabelRegion {
    let label = board.at(start);
    let mut piece = LabelRegion { size: 0, first: [start; 3] };
    roles[board.index(start)] = Some(role);
    queue.push_back(start);
    while let Some(cell) = queue.pop_front() {
        if let Some(place) = piece.first.get_mut(piece.size) {
            *place = cell;
        }
        piece.size += 1;
        for next in cell.neighbours() {
            if board.size().contains(next)
                && board.at(next) == label
                && roles[board.index(next)].is_none()
            {
                roles[board.index(next)] = Some(role);
                queue.push_back(next);
            }
        }
    }
    piece
}
