//! The recursion on any other rectangle, looked up in the record that `rectangle` makes.

mod narration;
mod picture;
mod shades;

use super::{Call, Cost, DepthCount, Moment, Progress, Run, SceneRequest};
use crate::board::chessboard::Chessboard;
use crate::board::rectangle::{Covering, Method, Part};
use crate::board::tiling::{Cell, Order, Window};
use crate::replay::program::{Arguments, Listing};
use crate::scene::{Colouring, Hue, PieceTraits, Scene, Shade};
use crate::text::Phrase;
use crate::text::notation::Notation;

/// The run of cuts, bricks and searches on one rectangle. A step is still one tromino, so a call
/// that lays bricks or searches takes several.
#[derive(Debug)]
pub struct RectangleRun {
    covering: Covering,
    /// The shade of each tromino, in the order of the calls.
    shades: Vec<Shade>,
}

impl From<Part> for Call {
    fn from(part: Part) -> Self {
        let number = part.placed_before as u128 + 1;
        Self {
            window: part.window,
            hole: part.hole,
            number,
            trominoes: part.tromino_count() as u128,
            arguments: Arguments::new(part.window, part.hole),
            t: number,
            index: 0,
        }
    }
}

impl RectangleRun {
    pub fn new(covering: Covering) -> Self {
        Self { shades: shades::of(&covering), covering }
    }

    /// The index of the tromino that `progress` has just placed, unless no call is in progress.
    fn index_at(&self, progress: Progress) -> Option<usize> {
        self.covering.index_at(progress.step(), progress.order())
    }

    /// The calls in progress while the tromino at `index` is placed, the outermost first.
    fn stack(&self, index: usize) -> Vec<Part> {
        self.covering.whole().path_to(index).collect()
    }

    /// The call that places the tromino at `index`.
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
        let tromino = piece.tromino();
        if colouring == Colouring::Orientation {
            return Hue::Facing(tromino.orientation(), shades::among_its_like(tromino));
        }
        colouring.hue(PieceTraits {
            shade: self.shades[index],
            depth: piece.depth() as u32,
            // The parts at one depth differ in size, so the depth stands in for the level.
            level: piece.depth() as u32,
            orientation: tromino.orientation(),
        })
    }
}

impl Run for RectangleRun {
    fn board(&self) -> Chessboard {
        Chessboard::from(&self.covering)
    }

    fn outermost(&self) -> Call {
        self.covering.whole().into()
    }

    fn depths(&self) -> Vec<DepthCount> {
        let layers = self.covering.layers().iter();
        layers
            .map(|layer| DepthCount {
                size: layer.size,
                // The calls at one depth need not work alike.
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

    fn step_of(&self, call: &Call, order: Order) -> Option<u128> {
        Self::first_index(call).map(|index| self.covering.step_of(index, order) as u128)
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
        picture::scene(self, request)
    }

    fn narrate(&self, progress: Progress, notation: Notation, _: Listing) -> Vec<Phrase> {
        match self.index_at(progress) {
            Some(index) => {
                narration::of_step(&self.covering, self.placer_of(index), index, progress, notation)
                    .into()
            }
            None => vec![Phrase::BareBoard],
        }
    }
}
