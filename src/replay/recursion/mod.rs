//! The correct recursion on a square of side 2^k, computed by `tiling` with no stored board.

mod narration;
mod picture;

pub use picture::hue_of;

use std::sync::LazyLock;

use super::line_narration::LineNarrator;
use super::{Call, CodeLine, Cost, DepthCount, Moment, Progress, Run, SceneRequest, Source};
use crate::board::chessboard::Chessboard;
use crate::board::tiling::{Cell, Order, Place, Quadrant, SubBoard, Tiling, trominoes_in};
use crate::replay::program::{Arguments, Listing, Program};
use crate::scene::{Colouring, Hue, Scene};
use crate::text::Phrase;
use crate::text::notation::Notation;

/// The run of the textbook's algorithm on one board.
#[derive(Clone, Copy, Debug)]
pub struct Recursion(pub Tiling);

impl From<SubBoard> for Call {
    fn from(sub: SubBoard) -> Self {
        Self {
            window: sub.window(),
            hole: sub.hole(),
            number: sub.number(),
            trominoes: trominoes_in(sub.level()),
            arguments: Arguments::new(sub.window(), sub.hole()),
            t: sub.number(),
            index: 0,
        }
    }
}

impl From<Place> for CodeLine {
    fn from(place: Place) -> Self {
        Self::new(&Program::textbook(), &place.sub().into(), place.statement())
    }
}

impl Recursion {
    fn sub_board(&self, call: &Call) -> SubBoard {
        self.0.whole().descendant(call.window.origin, call.window.width.ilog2())
    }

    /// The places in the code that belong to `step`. There are a few hundred at most.
    fn places(&self, step: u128) -> impl Iterator<Item = Place> {
        let first =
            self.0.at_step(step, Order::Depth).map_or(Place::start(&self.0), Place::numbering);
        std::iter::successors(Some(first), |place| place.next(&self.0))
            .take_while(move |place| place.counter() == step)
    }

    /// The place in the code that `progress` stands for, unless no call is in progress.
    fn place(&self, progress: Progress) -> Option<Place> {
        match progress {
            Progress::Step { step, order } => self.0.at_step(step, order).map(Place::numbering),
            Progress::Line { step, index } => self.places(step).nth(index),
        }
    }
}

impl Run for Recursion {
    fn board(&self) -> Chessboard {
        self.0.into()
    }

    fn source(&self) -> Option<&dyn Source> {
        static TEXTBOOK: LazyLock<Program> = LazyLock::new(Program::textbook);
        Some(&*TEXTBOOK)
    }

    fn outermost(&self) -> Call {
        self.0.whole().into()
    }

    fn cost(&self) -> Cost {
        Cost::of_square(self.0.k())
    }

    fn depths(&self) -> Vec<DepthCount> {
        let count = |sub: SubBoard| {
            let calls = 4u128.pow(sub.depth());
            DepthCount {
                size: Some(sub.window().size()),
                hue: (sub.level() > 0).then(|| hue_of(&sub, Colouring::Level, 0)),
                calls,
                // The deepest calls are on single cells, which need no tromino.
                trominoes: if sub.level() > 0 { calls } else { 0 },
            }
        };
        self.0.whole().path_to(Cell::default()).map(count).collect()
    }

    fn lines(&self, step: u128) -> Vec<CodeLine> {
        self.places(step).map(CodeLine::from).collect()
    }

    fn moment(&self, progress: Progress) -> Moment {
        let Some(place) = self.place(progress) else { return Moment::default() };
        Moment {
            stack: self.0.stack_of(&place.sub()).into_iter().map(Call::from).collect(),
            line: Some(place.into()),
            counter: place.counter(),
            calls_begun: match progress.order() {
                Order::Depth => place.calls(),
                // Level by level, the calls on single cells come after every tromino.
                Order::Level => progress.step(),
            },
            placed_cell: None,
            brick: None,
        }
    }

    fn children(&self, call: &Call) -> Vec<Call> {
        let sub = self.sub_board(call);
        if sub.level() == 0 {
            return Vec::new();
        }
        Quadrant::ALL.map(|quadrant| sub.child(quadrant).into()).into()
    }

    fn step_of(&self, call: &Call, order: Order) -> Option<u128> {
        (call.trominoes > 0).then(|| self.sub_board(call).step(order))
    }

    fn hue_of(&self, call: &Call, colouring: Colouring) -> Option<Hue> {
        (call.window.width > 1).then(|| hue_of(&self.sub_board(call), colouring, 0))
    }

    fn step_covering(&self, cell: Cell, order: Order) -> Option<u128> {
        self.0.covering(cell).map(|sub| sub.step(order))
    }

    fn turned_since(&self, old_defect: Cell) -> Option<u128> {
        Some(self.0.turned_since(&Tiling::clamped(self.0.k(), old_defect)))
    }

    fn scene(&self, request: &SceneRequest) -> Scene {
        picture::scene(self, request)
    }

    fn narrate(&self, progress: Progress, notation: Notation, listing: Listing) -> Vec<Phrase> {
        match (self.place(progress), progress) {
            (None, _) if self.0.k() == 0 => vec![Phrase::BaseCase],
            (None, _) => vec![Phrase::BareBoard],
            (Some(_), Progress::Line { .. }) => {
                let program = Program::textbook();
                let narrator =
                    LineNarrator::new(&program, &self.moment(progress), notation, listing);
                narrator
                    .into_iter()
                    .flat_map(|narrator| [narrator.effect(), narrator.meaning()])
                    .collect()
            }
            (Some(place), Progress::Step { step, .. }) => {
                let is_last = step == self.0.tromino_count();
                narration::of_step(&place.sub(), is_last, notation).into()
            }
        }
    }
}
