//! A record of every tromino that the recursion places on one rectangle.

mod recorder;

use std::collections::HashSet;

use super::{MAX_SIDE, Method, Obstacle, Part};
use crate::board::tiling::{BoardSize, Cell, Order, Quadrant, Tromino};

/// One tromino, and its place in the run. It is kept small, because the largest boards have
/// 21,000 of them, and each move of the defect records them all anew.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    block: [u8; 2],
    orientation: Quadrant,
    /// Whether it lies where the cuts of a part larger than 2×2 cross. No two such pieces touch.
    pub is_major: bool,
    depth: u8,
    /// How many trominoes are placed before it by calls of the same depth.
    rank: u16,
    /// How many calls have begun when it is placed: in all, and at its own depth.
    calls_begun: u32,
    calls_begun_at_depth: u32,
}

const _: () = assert!(MAX_SIDE <= 1 << u8::BITS, "a piece keeps its place in two bytes");

impl Piece {
    #[inline]
    pub fn tromino(self) -> Tromino {
        let [row, col] = self.block;
        Tromino { block: Cell::new(row.into(), col.into()), orientation: self.orientation }
    }

    /// How many calls are above the one that places it.
    pub fn depth(self) -> usize {
        self.depth.into()
    }
}

/// What the calls at one depth add up to.
#[derive(Clone, Copy, Debug)]
pub struct Layer {
    pub calls: usize,
    pub trominoes: usize,
    /// The size of their parts, if they all have the same.
    pub size: Option<BoardSize>,
}

/// The tiling of a rectangle.
#[derive(Clone, Debug)]
pub struct Covering {
    whole: Part,
    /// In the order of the calls, so that a tromino's number is one more than its index.
    pieces: Vec<Piece>,
    layers: Vec<Layer>,
}

impl Covering {
    /// Covers a board of up to [`MAX_SIDE`] cells each way, or says why nothing can.
    pub fn new(size: BoardSize, defect: Cell) -> Result<Self, Obstacle> {
        match Obstacle::of(size, defect) {
            Some(obstacle) => Err(obstacle),
            None => Ok(recorder::record(Part::whole(size, defect))),
        }
    }

    /// The outermost call.
    pub fn whole(&self) -> Part {
        self.whole
    }

    /// Every tromino, in the order of the calls.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// A layer for each depth, the outermost first.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The step at which the tromino at `index` is placed.
    pub fn step_of(&self, index: usize, order: Order) -> usize {
        let piece = self.pieces[index];
        let placed_before = match order {
            Order::Depth => index,
            Order::Level => {
                let above = self.layers[..piece.depth()].iter().map(|layer| layer.trominoes);
                above.sum::<usize>() + usize::from(piece.rank)
            }
        };
        placed_before + 1
    }

    /// How many calls have begun when the tromino at `index` is placed.
    pub fn calls_begun(&self, index: usize, order: Order) -> usize {
        let piece = self.pieces[index];
        match order {
            Order::Depth => piece.calls_begun as usize,
            Order::Level => {
                let above = self.layers[..piece.depth()].iter().map(|layer| layer.calls);
                above.sum::<usize>() + piece.calls_begun_at_depth as usize
            }
        }
    }

    /// The index of the tromino that is placed at `step`; `None` at step 0 and past the end.
    pub fn index_at(&self, step: u128, order: Order) -> Option<usize> {
        let mut rank = usize::try_from(step).ok()?.checked_sub(1)?;
        if order == Order::Depth {
            return (rank < self.pieces.len()).then_some(rank);
        }
        for (depth, layer) in self.layers.iter().enumerate() {
            if rank < layer.trominoes {
                let is_it =
                    |piece: &Piece| piece.depth() == depth && usize::from(piece.rank) == rank;
                return self.pieces.iter().position(is_it);
            }
            rank -= layer.trominoes;
        }
        None
    }

    /// The indices of the trominoes that the tiling for `old_defect` does not have, if it has a
    /// tiling. Only the calls that differ are looked at.
    pub fn changed_since(&self, old_defect: Cell) -> Option<HashSet<usize>> {
        if Obstacle::of(self.whole.window.size(), old_defect).is_some() {
            return None;
        }
        let mut changed = HashSet::new();
        self.add_changes(self.whole, Part { hole: old_defect, ..self.whole }, &mut changed);
        Some(changed)
    }

    fn add_changes(&self, now: Part, before: Part, changed: &mut HashSet<usize>) {
        if now.hole == before.hole {
            return;
        }
        if let (Method::Cut(cut), Method::Cut(old_cut)) = (now.method(), before.method())
            && cut.crossing == old_cut.crossing
        {
            if cut.tromino(now.hole) != cut.tromino(before.hole) {
                changed.insert(now.placed_before);
            }
            for (now, before) in now.quarters(cut).into_iter().zip(before.quarters(cut)) {
                self.add_changes(now, before, changed);
            }
            return;
        }
        let old: HashSet<_> =
            recorder::record(before).pieces.into_iter().map(Piece::tromino).collect();
        changed.extend(now.indices().filter(|&index| !old.contains(&self.pieces[index].tromino())));
    }
}
