//! Runs the recursion on one rectangle, and stores every tromino that it places.

use std::collections::{HashMap, HashSet};

use super::{MAX_SIDE, Method, Obstacle, Part};
use crate::board::solver::PartialBoard;
use crate::board::tiling::{BoardSize, Cell, Order, Quadrant, Tromino};

/// One tromino, and its position in the run. The struct is kept small, because the largest boards
/// have 21,000 trominoes, and all are recorded again whenever the defect moves.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    block: [u8; 2],
    orientation: Quadrant,
    /// Whether the tromino is at the cut of a part larger than 2×2. No two major pieces touch.
    pub is_major: bool,
    depth: u8,
    /// How many trominoes are placed before this one by calls of the same depth.
    rank: u16,
    /// How many calls have begun when this tromino is placed: in total, and at its own depth.
    calls_begun: u32,
    calls_begun_at_depth: u32,
}

const _: () = assert!(MAX_SIDE <= 1 << u8::BITS, "a piece keeps its place in two bytes");

impl Piece {
    /// Returns the tromino's position and orientation.
    #[inline]
    pub fn tromino(self) -> Tromino {
        let [row, col] = self.block;
        Tromino { block: Cell::new(row.into(), col.into()), orientation: self.orientation }
    }

    /// Returns the depth of the call that places the tromino: 0 for the outermost call.
    pub fn depth(self) -> usize {
        self.depth.into()
    }
}

/// The numbers of calls and of trominoes at one depth of the recursion.
#[derive(Clone, Copy, Debug)]
pub struct DepthTotals {
    pub calls: usize,
    pub trominoes: usize,
    /// The size of the parts at this depth, if they are all the same size.
    pub size: Option<BoardSize>,
}

/// The tiling of a rectangle.
#[derive(Clone, Debug)]
pub struct Covering {
    whole: Part,
    /// The trominoes in call order, so a tromino's number is its index plus one.
    pieces: Vec<Piece>,
    layers: Vec<DepthTotals>,
}

impl Covering {
    /// Tiles a board of up to [`MAX_SIDE`] cells each way, or returns why it has no tiling.
    pub fn new(size: BoardSize, defect: Cell) -> Result<Self, Obstacle> {
        match Obstacle::of(size, defect) {
            Some(obstacle) => Err(obstacle),
            None => Ok(record(Part::whole(size, defect))),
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

    /// The totals for each depth, the outermost first.
    pub fn layers(&self) -> &[DepthTotals] {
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

    /// Returns the indices of the trominoes that are not in the tiling for `old_defect`, or `None`
    /// if that defect has no tiling. Only the calls that differ are visited.
    pub fn changed_since(&self, old_defect: Cell) -> Option<HashSet<usize>> {
        if Obstacle::of(self.whole.window.size(), old_defect).is_some() {
            return None;
        }
        let mut changed = HashSet::new();
        self.add_changes(self.whole, Part { hole: old_defect, ..self.whole }, &mut changed);
        Some(changed)
    }

    /// Adds to `changed` the trominoes of the call `now` that the call `before` does not place.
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
        let old: HashSet<_> = record(before).pieces.into_iter().map(Piece::tromino).collect();
        changed.extend(now.indices().filter(|&index| !old.contains(&self.pieces[index].tromino())));
    }
}

/// Tiles `part` as if it were the whole board.
fn record(part: Part) -> Covering {
    let whole = Part { depth: 0, placed_before: 0, ..part };
    let pieces = Vec::with_capacity(whole.tromino_count());
    let covering = Covering { whole, pieces, layers: Vec::new() };
    let mut builder = CoveringBuilder { covering, calls_begun: 0, searches: HashMap::new() };
    builder.cover(whole);
    builder.covering
}

/// Runs the recursion, and fills in a [`Covering`] as it goes.
struct CoveringBuilder {
    covering: Covering,
    calls_begun: u32,
    /// The solver's answers by size and hole, relative to the part's top-left cell. A large board
    /// has thousands of parts that need a search, but only a few different ones.
    searches: HashMap<(BoardSize, Cell), Vec<Tromino>>,
}

impl CoveringBuilder {
    fn cover(&mut self, part: Part) {
        let size = part.window.size();
        self.count_calls(part.depth, size, 1);
        // A shortcut for speed: most parts are 2×2, and these need no search for a cut.
        if size == BoardSize::square(2) {
            let orientation = Quadrant::about(part.window.middle(), part.hole);
            self.place(Tromino { block: part.window.origin, orientation }, part, false);
            return self.count_calls(part.depth + 1, BoardSize::square(1), 4);
        }
        match part.method() {
            Method::Return => {}
            Method::Cut(cut) => {
                self.place(cut.tromino(part.hole), part, true);
                for quarter in part.quarters(cut) {
                    self.cover(quarter);
                }
            }
            Method::Bricks(strip) => {
                for tromino in strip.trominoes() {
                    self.place(tromino, part, false);
                }
                self.cover(part.rest_beside(strip));
            }
            Method::Search => {
                for tromino in self.search(part) {
                    self.place(tromino, part, false);
                }
            }
        }
    }

    #[inline]
    fn count_calls(&mut self, depth: usize, size: BoardSize, count: usize) {
        let size = Some(size);
        let layers = &mut self.covering.layers;
        if depth == layers.len() {
            layers.push(DepthTotals { calls: 0, trominoes: 0, size });
        }
        let layer = &mut layers[depth];
        self.calls_begun += count as u32;
        layer.calls += count;
        if layer.size != size {
            layer.size = None;
        }
    }

    #[inline]
    fn place(&mut self, tromino: Tromino, part: Part, is_major: bool) {
        let layer = &mut self.covering.layers[part.depth];
        self.covering.pieces.push(Piece {
            block: [tromino.block.row as u8, tromino.block.col as u8],
            orientation: tromino.orientation(),
            is_major,
            depth: part.depth as u8,
            rank: layer.trominoes as u16,
            calls_begun: self.calls_begun,
            calls_begun_at_depth: layer.calls as u32,
        });
        layer.trominoes += 1;
    }

    /// The trominoes that the solver finds for `part`.
    fn search(&mut self, part: Part) -> Vec<Tromino> {
        let size = part.window.size();
        let hole = part.window.inside(part.hole);
        let trominoes = self.searches.entry((size, hole)).or_insert_with(|| {
            let completion = PartialBoard::new(size, [hole]).complete();
            completion.expect("a part has no obstacle, and so has a tiling")
        });
        let origin = part.window.origin;
        let moved = |tromino: &Tromino| Tromino {
            block: Cell::new(origin.row + tromino.block.row, origin.col + tromino.block.col),
            ..*tromino
        };
        trominoes.iter().map(moved).collect()
    }
}
