//! Runs the recursion, and writes down what it does.

use super::{Covering, Layer, Piece};
use crate::board::rectangle::{Method, Part};
use crate::board::solver::PartialBoard;
use crate::board::tiling::{BoardSize, Cell, Quadrant, Tromino};

/// The tiling of `part`, as if that were the whole board.
pub fn record(part: Part) -> Covering {
    let whole = Part { depth: 0, placed_before: 0, ..part };
    let pieces = Vec::with_capacity(whole.tromino_count());
    let covering = Covering { whole, pieces, layers: Vec::new() };
    let mut recorder = PiecePlacer { covering, calls_begun: 0, searches: Vec::new() };
    recorder.cover(whole);
    recorder.covering
}

struct PiecePlacer {
    covering: Covering,
    calls_begun: u32,
    /// A large board has thousands of parts that need a search, but of only a few kinds.
    searches: Vec<SearchResult>,
}

/// What the solver found for a part, counted from the part's own top-left cell.
struct SearchResult {
    size: BoardSize,
    hole: Cell,
    trominoes: Vec<Tromino>,
}

impl PiecePlacer {
    fn cover(&mut self, part: Part) {
        let size = part.window.size();
        self.count_calls(part.depth, size, 1);
        // Most parts are 2×2s and their cells, so it pays to know those by heart.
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
            layers.push(Layer { calls: 0, trominoes: 0, size });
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
        let known = self.searches.iter().position(|done| done.size == size && done.hole == hole);
        let index = known.unwrap_or_else(|| {
            let completion = PartialBoard::new(size, [hole]).complete();
            let trominoes = completion.expect("a part has no obstacle, and so has a tiling");
            self.searches.push(SearchResult { size, hole, trominoes });
            self.searches.len() - 1
        });
        let origin = part.window.origin;
        let moved = |tromino: &Tromino| Tromino {
            block: Cell::new(origin.row + tromino.block.row, origin.col + tromino.block.col),
            ..*tromino
        };
        self.searches[index].trominoes.iter().map(moved).collect()
    }
}
