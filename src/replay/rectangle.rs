//! The run on a board that is not a square of side 2^k, looked up in the stored `Covering`.

use super::program::Listing;
use super::request::{CallContext, mark_impossible_defects, write_number};
use super::{Call, Cost, DepthCount, Moment, Progress, Run, SceneRequest};
use crate::board::chessboard::Chessboard;
use crate::board::rectangle::{Covering, Method, Part};
use crate::board::tiling::{Cell, Order, Quadrant, Tromino, Window};
use crate::scene::{Colouring, Hue, Ink, LevelColour, PieceTraits, Scene, Shade, Shading, View};
use crate::text::Phrase;
use crate::text::notation::Notation;

/// The run of cuts, bricks and searches on one rectangle. A step is always one tromino, so a call
/// that lays bricks or searches takes several steps.
#[derive(Debug)]
pub struct RectangleRun {
    covering: Covering,
    /// The shade of each tromino, in the order of the calls.
    shades: Vec<Shade>,
}

impl From<Part> for Call {
    fn from(part: Part) -> Self {
        let number = part.placed_before as u128 + 1;
        Self::new(part.window, part.hole, number, part.tromino_count() as u128)
    }
}

impl RectangleRun {
    pub fn new(covering: Covering) -> Self {
        Self { shades: shades_of(&covering), covering }
    }

    /// Returns the index of the tromino placed at `progress`, or `None` if no call is in progress.
    fn index_at(&self, progress: Progress) -> Option<usize> {
        self.covering.index_at(progress.step(), progress.order())
    }

    /// The calls in progress while the tromino at `index` is placed, the outermost first.
    fn stack(&self, index: usize) -> Vec<Part> {
        self.covering.whole().path_to(index).collect()
    }

    fn placer_of(&self, index: usize) -> Part {
        let whole = self.covering.whole();
        whole.path_to(index).last().unwrap_or(whole)
    }

    /// The brick that the tromino at `index` is half of, if its call lays bricks.
    fn brick_of(&self, index: usize) -> Option<Window> {
        let part = self.placer_of(index);
        let Method::Bricks(_) = part.method() else { return None };
        // The two halves of a brick are placed one after the other.
        let first = index - (index - part.placed_before) % 2;
        let [one, other] =
            [first, first + 1].map(|half| self.covering.pieces()[half].tromino().block);
        Some(Window {
            origin: Cell::new(one.row.min(other.row), one.col.min(other.col)),
            height: 2 + one.row.abs_diff(other.row),
            width: 2 + one.col.abs_diff(other.col),
        })
    }

    /// The index of the first tromino that `call` places, if it places any.
    fn first_index(call: &Call) -> Option<usize> {
        (call.trominoes > 0).then(|| call.number as usize - 1)
    }

    fn hue(&self, index: usize, colouring: Colouring) -> Hue {
        let piece = self.covering.pieces()[index];
        let orientation = piece.tromino().orientation();
        if colouring == Colouring::Orientation {
            return Hue::Facing(orientation, shade_by_diagonal(piece.tromino()));
        }
        // A cut part's level is log2 of its longer side, rounded down, but at least 2.
        let level = if piece.is_major {
            self.placer_of(index).window.size().longer_side().ilog2().max(2)
        } else {
            1
        };
        colouring.hue(PieceTraits { shade: self.shades[index], level, orientation })
    }
}

impl Run for RectangleRun {
    fn board(&self) -> Chessboard {
        Chessboard::from(&self.covering)
    }

    fn depths(&self) -> Vec<DepthCount> {
        let layers = self.covering.layers().iter();
        layers
            .map(|layer| DepthCount {
                size: layer.size,
                // Calls at the same depth may use different methods, so they have no common hue.
                hue: None,
                calls: layer.calls as u128,
                trominoes: layer.trominoes as u128,
            })
            .collect()
    }

    fn cost(&self) -> Cost {
        let count = self.covering.layers().iter().map(|layer| layer.calls).sum();
        Cost::stated(Some(Phrase::CallsInAll { count }), Phrase::CostOfRectangle)
    }

    fn moment(&self, progress: Progress) -> Moment {
        let Some(index) = self.index_at(progress) else { return Moment::default() };
        Moment {
            calls_begun: self.covering.calls_begun(index, progress.order()) as u128,
            stack: self.stack(index).into_iter().map(Call::from).collect(),
            line: None,
            counter: index as u128 + 1,
            placed_cell: Some(self.covering.pieces()[index].tromino().corner()),
            brick: self.brick_of(index),
        }
    }

    fn children(&self, call: &Call) -> Vec<Call> {
        let part = Self::first_index(call).map(|index| self.placer_of(index));
        part.into_iter().flat_map(Part::children).map(Call::from).collect()
    }

    fn hue_of(&self, call: &Call, colouring: Colouring) -> Option<Hue> {
        Self::first_index(call).map(|index| self.hue(index, colouring))
    }

    fn step_covering(&self, cell: Cell, order: Order) -> Option<u128> {
        let mut pieces = self.covering.pieces().iter();
        let index = pieces.position(|piece| piece.tromino().cells().contains(&cell))?;
        Some(self.covering.step_of(index, order) as u128)
    }

    fn turned_since(&self, old_defect: Cell) -> Option<u128> {
        Some(self.covering.changed_since(old_defect)?.len() as u128)
    }

    fn scene(&self, request: &SceneRequest) -> Scene {
        let board = self.board();
        let covering = &self.covering;
        let view = request.view;
        let current = request.focus.and(self.index_at(request.progress));
        let stack = current.map(|index| self.stack(index)).unwrap_or_default();
        let turned =
            request.old_defect.and_then(|old| covering.changed_since(old)).unwrap_or_default();
        let mut scene = request.bare_board();
        let impossible = mark_impossible_defects(&mut scene, board, request);
        let seen = view.window();
        let covered_area = scene.new_piece();
        for (index, piece) in covering.pieces().iter().enumerate() {
            let tromino = piece.tromino();
            if !seen.meets(Window::square(tromino.block, 2)) {
                continue;
            }
            let step = covering.step_of(index, request.progress.order()) as u128;
            let is_placed = step <= request.progress.step();
            if !is_placed && (!request.is_map() || view.is_overview()) {
                continue;
            }
            if view.is_overview() {
                // Blocks cannot show a rectangle's trominoes, only the area that they cover.
                let blue = Hue::Level(LevelColour::Blue, Shade::FineOdd);
                scene.paint(tromino.corner(), Some(covered_area), Ink::Piece(blue));
                continue;
            }
            let hue = self.hue(index, request.colouring);
            let is_current = current == Some(index);
            let ink = if is_current {
                Ink::Current
            } else if turned.contains(&index) {
                Ink::Turned(self.shades[index])
            } else if is_placed {
                Ink::Piece(hue)
            } else {
                Ink::ToCome(self.shades[index])
            };
            scene.place(tromino, ink);
            if is_placed {
                write_number(
                    &mut scene,
                    request,
                    tromino,
                    index as u128 + 1,
                    is_current,
                    &impossible,
                );
            }
        }
        if let Some(index) = current.filter(|_| view.is_overview()) {
            scene.place(enlarged(covering.pieces()[index].tromino(), view), Ink::Current);
        }
        scene.mark_defect(board.defect());
        context(&stack, request).point_out(&mut scene, request, board.defect());
        scene
    }

    fn narrate(&self, progress: Progress, notation: Notation, _: Listing) -> Vec<Phrase> {
        let Some(index) = self.index_at(progress) else { return vec![Phrase::BareBoard] };
        describe_step(&self.covering, self.placer_of(index), index, progress, notation).into()
    }
}

/// Moves `tromino` to a nearby point where four blocks of `view` meet, keeping its orientation.
/// Each of its cells is then in a different block, so the overview shows it as an L.
fn enlarged(tromino: Tromino, view: View) -> Tromino {
    let block_side = 1 << view.block_level();
    let Window { origin, height, width } = view.window();
    let before_line = |place: u64, start: u64, length: u64| {
        let line = (place + 1) / block_side * block_side;
        line.min(start + length - block_side).max(start + block_side) - 1
    };
    let Cell { row, col } = tromino.block;
    let block =
        Cell::new(before_line(row, origin.row, height), before_line(col, origin.col, width));
    Tromino { block, ..tromino }
}

fn context(stack: &[Part], request: &SceneRequest) -> CallContext {
    let Some((part, callers)) = stack.split_last() else { return CallContext::default() };
    let is_framed = request.focus.is_some_and(|focus| focus.framed == part.window);
    let crossing = match part.method() {
        Method::Cut(cut) => Some(cut.crossing),
        Method::Bricks(strip) => Some(strip.border()),
        Method::Return | Method::Search => None,
    };
    CallContext {
        // The whole board needs no frame of its own.
        enclosing: callers.iter().skip(1).rev().map(|part| part.window).collect(),
        crossing: crossing.filter(|_| is_framed),
    }
}

/// A shade for each tromino, in the order of the calls.
fn shades_of(covering: &Covering) -> Vec<Shade> {
    let mut shading = Shading::new(covering.whole().window.size());
    // Major trominoes never touch each other, so they share a shade that the others do not use.
    for piece in covering.pieces().iter().filter(|piece| !piece.is_major) {
        shading.add(piece.tromino());
    }
    covering.pieces().iter().map(|piece| shading.shade_of(piece.tromino())).collect()
}

/// Picks one of three shades, so that neighbours with the same orientation always differ.
///
/// Number the diagonals that are parallel to the line through both ends of the L. Two touching Ls
/// with the same orientation are one or two diagonals apart, so they differ modulo 3.
fn shade_by_diagonal(tromino: Tromino) -> Shade {
    let Cell { row, col } = tromino.block;
    let diagonal = match tromino.orientation() {
        Quadrant::TopLeft | Quadrant::BottomRight => row + col,
        // Modulo 3, twice the column is the same as its negative.
        Quadrant::TopRight | Quadrant::BottomLeft => row + 2 * col,
    };
    Shade::OF_SQUARES[(diagonal % 3) as usize]
}

/// Explains the method chosen for `part`, and then what the tromino at `index` does in that part.
fn describe_step(
    covering: &Covering,
    part: Part,
    index: usize,
    progress: Progress,
    notation: Notation,
) -> [Phrase; 2] {
    let size = Notation::dimensions(part.window.size());
    let number = notation.number(index as u128 + 1);
    let [reason, mut effect] = match part.method() {
        Method::Cut(cut) if covering.pieces()[index].is_major => {
            let first = part.window.inside(cut.crossing);
            let rows = format!("{}+{}", first.row, part.window.height - first.row);
            let cols = format!("{}+{}", first.col, part.window.width - first.col);
            let reason = if cut.is_displaced {
                Phrase::CutOffCentre { size, rows, cols }
            } else {
                Phrase::CutEvenly { size, rows, cols }
            };
            [reason, Phrase::GoesAtCrossing { number: number.clone() }]
        }
        // A single cell places nothing, so this is a 2×2.
        Method::Cut(_) | Method::Return => [
            Phrase::SubBoardHasHole {
                size,
                origin: notation.cell(part.window.origin),
                hole: notation.cell(part.hole),
                quadrant: covering.pieces()[index].tromino().orientation().into(),
            },
            Phrase::FillsSubBoard { number: number.clone() },
        ],
        Method::Bricks(strip) => [
            Phrase::LaysStrip { size, strip: Notation::dimensions(strip.window.size()) },
            Phrase::HalfOfBrick { number: number.clone() },
        ],
        Method::Search => [
            Phrase::Searches { size },
            Phrase::FoundBySearch {
                number: number.clone(),
                piece: index - part.placed_before + 1,
                pieces: part.tromino_count(),
            },
        ],
    };
    if progress.step() == covering.pieces().len() as u128 {
        effect = Phrase::LastTromino { number };
    }
    [reason, effect]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::rectangle::tests::any_covering;
    use crate::board::tiling::tests::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn the_shades_never_run_out(covering in any_covering()) {
            let mut shaded = covering.pieces().iter().zip(shades_of(&covering));
            prop_assert!(shaded.all(|(piece, shade)| piece.is_major == (shade == Shade::Coarse)));
        }
    }
}
