//! The correct recursion on a square of side 2^k, computed by `tiling` with no stored board.

use std::sync::LazyLock;

use super::code::LineNarrator;
use super::program::{Arguments, Listing, Program};
use super::request::{CallContext, write_number};
use super::{
    Call, CodeLine, Cost, DepthCount, LinePlace, Moment, Progress, Run, SceneRequest, Source,
};
use crate::board::chessboard::Chessboard;
use crate::board::tiling::{
    Cell, Order, Place, Quadrant, Statement, SubBoard, Tiling, Window, trominoes_in,
};
use crate::scene::{Colouring, Glyph, Hue, Ink, PieceTraits, Scene, Shade, View};
use crate::text::Phrase;
use crate::text::notation::Notation;

static TEXTBOOK: LazyLock<Program> = LazyLock::new(Program::textbook);

/// The run of the textbook's algorithm on one board.
#[derive(Clone, Copy, Debug)]
pub struct Recursion(pub Tiling);

impl From<SubBoard> for Call {
    fn from(sub: SubBoard) -> Self {
        Self::new(sub.window(), sub.hole(), sub.number(), trominoes_in(sub.level()))
    }
}

impl From<Place> for CodeLine {
    fn from(place: Place) -> Self {
        let Place { sub, statement } = place;
        let arguments = Arguments::new(sub.window(), sub.hole());
        Self {
            window: sub.window(),
            place: LinePlace::of_statement(&TEXTBOOK, &arguments, statement),
            named_cell: TEXTBOOK.cell_named_by(statement, &arguments),
            calls_made: match statement {
                Statement::Return => Quadrant::ALL.len(),
                _ => statement.quadrant().map_or(0, |quadrant| quadrant as usize),
            },
        }
    }
}

impl Recursion {
    pub(super) fn sub_board(&self, call: &Call) -> SubBoard {
        self.0.whole().descendant(call.window.origin, call.window.width.ilog2())
    }

    /// The places in the code that belong to `step`. There are a few hundred at most.
    fn places(&self, step: u128) -> impl Iterator<Item = Place> {
        let first =
            self.0.at_step(step, Order::Depth).map_or(Place::start(&self.0), Place::numbering);
        std::iter::successors(Some(first), |place| place.next(&self.0))
            .take_while(move |place| place.counter() == step)
    }

    /// Returns the place in the code at `progress`, or `None` if no call is in progress.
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
        Some(&*TEXTBOOK)
    }

    fn cost(&self) -> Cost {
        Cost::of_square(self.0.k())
    }

    fn depths(&self) -> Vec<DepthCount> {
        let count = |sub: SubBoard| {
            let calls = 4u128.pow(sub.depth());
            DepthCount {
                size: Some(sub.window().size()),
                hue: (sub.level() > 0).then(|| Hue::of_level(sub.level())),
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
            stack: self.0.stack_of(&place.sub).into_iter().map(Call::from).collect(),
            line: Some(place.into()),
            counter: place.counter(),
            calls_begun: match progress.order() {
                Order::Depth => place.calls(),
                // In level order, the calls on single cells come after every tromino.
                Order::Level => progress.step(),
            },
            placed_cell: (place.sub.level() > 0).then(|| place.sub.tromino().corner()),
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
        let tiling = self.0;
        let coverage = match (request.progress, self.place(request.progress)) {
            (Progress::Line { .. }, Some(place)) => Coverage::UpToLine(place),
            (progress, _) if progress.step() >= tiling.tromino_count() => Coverage::All,
            (progress, _) => Coverage::UpToStep { step: progress.step(), order: progress.order() },
        };
        let lit = request.focus.and_then(|focus| lit_sub_board(self, &focus.call, request.view));
        let context = CallContext::of_square(request, tiling.k());
        let mut builder = SceneBuilder { request, coverage, lit, scene: request.bare_board() };
        builder.add_trominoes(&tiling);
        builder.scene.mark_defect(tiling.defect());
        context.point_out(&mut builder.scene, request, tiling.defect());
        builder.scene
    }

    fn narrate(&self, progress: Progress, notation: Notation, listing: Listing) -> Vec<Phrase> {
        match (self.place(progress), progress) {
            (None, _) if self.0.k() == 0 => vec![Phrase::BaseCase],
            (None, _) => vec![Phrase::BareBoard],
            (Some(_), Progress::Line { .. }) => {
                let line = LineNarrator::new(&TEXTBOOK, &self.moment(progress), notation, listing);
                line.into_iter().flat_map(|line| [line.effect(), line.meaning()]).collect()
            }
            (Some(place), Progress::Step { step, order }) => {
                let sub = place.sub;
                let effect =
                    describe_tromino(&sub, self.0.at_step(step + 1, order), order, notation);
                vec![describe_sub_board(&sub, notation), effect]
            }
        }
    }
}

/// The hue of the tromino of `sub`, in a picture whose squares are blocks of `block_level`.
pub fn hue_of(sub: &SubBoard, colouring: Colouring, block_level: u32) -> Hue {
    let level = sub.level();
    let is_finest = level <= block_level + 1;
    let shade =
        if is_finest { Shade::alternating(sub.origin().block(level)) } else { Shade::Coarse };
    colouring.hue(PieceTraits { shade, level, orientation: sub.tromino().orientation() })
}

/// Returns the sub-board whose L is highlighted during `call`. If the call lies within one block of
/// `view`, this is the large L that contains the block. No L contains the defect's block.
fn lit_sub_board(run: &Recursion, call: &Call, view: View) -> Option<Window> {
    if !view.is_overview() || call.window.width.ilog2() > view.block_level() {
        return Some(call.window);
    }
    let block = run.0.whole().descendant(call.window.origin, view.block_level());
    run.0.covering(block.hole()).map(|sub| sub.window())
}

/// Which cells have been covered, in a form that is quick to query for each cell.
#[derive(Clone, Copy)]
enum Coverage {
    All,
    UpToStep { step: u128, order: Order },
    UpToLine(Place),
}

impl Coverage {
    fn has_begun(self, sub: &SubBoard) -> bool {
        match self {
            Self::All => true,
            Self::UpToStep { step, order } => sub.step(order) <= step,
            Self::UpToLine(place) => sub.number() <= place.counter(),
        }
    }

    /// Whether the square at the inner corner of `quadrant` is covered. A block counts only once
    /// its own sub-board is finished, so an overview never shows more than is there.
    fn covers(self, sub: &SubBoard, quadrant: Quadrant, block_level: u32) -> bool {
        let block = || sub.descendant(sub.inner_corner(quadrant), block_level);
        match (self, block_level) {
            (Self::All, _) | (Self::UpToStep { .. }, 0) => true,
            (Self::UpToLine(place), 0) => place.has_marked(sub, quadrant),
            (Self::UpToStep { step, order }, _) => block().last_step(order) <= step,
            (Self::UpToLine(place), _) => block().last_step(Order::Depth) <= place.counter(),
        }
    }
}

/// Adds the placed trominoes to a scene. A map also gets the trominoes that are yet to be placed.
struct SceneBuilder<'a> {
    request: &'a SceneRequest,
    coverage: Coverage,
    /// The sub-board whose tromino is drawn as the current one.
    lit: Option<Window>,
    scene: Scene,
}

impl SceneBuilder<'_> {
    fn add_trominoes(&mut self, tiling: &Tiling) {
        let window = self.request.view.window();
        let smallest_level = self.request.view.block_level() + 1;
        // Both walks visit the same sub-boards in the same order, wherever the defect is.
        let old_tiling = self.request.old_defect.map(|defect| Tiling::clamped(tiling.k(), defect));
        let mut old_walk = old_tiling.map(|old| old.sub_boards(window, smallest_level));
        for sub in tiling.sub_boards(window, smallest_level) {
            let old_sub = old_walk.as_mut().and_then(Iterator::next);
            let has_turned = old_sub.is_some_and(|old| old.tromino() != sub.tromino());
            let is_placed = self.coverage.has_begun(&sub);
            if is_placed || self.request.is_map() {
                self.add_tromino(&sub, self.ink_of(&sub, is_placed, has_turned), is_placed);
            }
        }
    }

    fn add_tromino(&mut self, sub: &SubBoard, ink: Ink, is_placed: bool) {
        self.scene.place(sub.tromino(), ink);
        if !is_placed || self.request.view.is_overview() {
            return;
        }
        let quadrants = sub.tromino().orientation().others().into_iter();
        let unwritten: Vec<_> = quadrants
            .filter(|&quadrant| !self.coverage.covers(sub, quadrant, 0))
            .map(|quadrant| sub.inner_corner(quadrant))
            .collect();
        for &cell in &unwritten {
            self.scene.mark(cell, Glyph::Unwritten);
        }
        let is_current = ink == Ink::Current;
        let scene = &mut self.scene;
        write_number(scene, self.request, sub.tromino(), sub.number(), is_current, &unwritten);
    }

    fn ink_of(&self, sub: &SubBoard, is_placed: bool, has_turned: bool) -> Ink {
        let block_level = self.request.view.block_level();
        let hue = hue_of(sub, self.request.colouring, block_level);
        // In an overview a tromino is far smaller than a block, so an L of blocks represents it.
        // The smallest Ls stay grey until they are finished, or the board would look done too soon.
        let is_unfinished = || {
            let quadrants = sub.tromino().orientation().others();
            block_level > 0
                && sub.level() == block_level + 1
                && !quadrants.into_iter().all(|part| self.coverage.covers(sub, part, block_level))
        };
        if is_placed && self.lit == Some(sub.window()) {
            Ink::Current
        } else if has_turned {
            Ink::Turned(hue.shade())
        } else if is_placed && !is_unfinished() {
            Ink::Piece(hue)
        } else if self.request.is_map() {
            Ink::ToCome(hue.shade())
        } else {
            Ink::Begun
        }
    }
}

/// Says what the tromino of `sub` does and, if it finishes `sub`, where the recursion goes next.
fn describe_tromino(
    sub: &SubBoard,
    next: Option<SubBoard>,
    order: Order,
    notation: Notation,
) -> Phrase {
    let number = notation.number(sub.number());
    let Some(next) = next else { return Phrase::LastTromino { number } };
    let place = next.origin().block(next.level());
    let quadrant = Quadrant::at(place.row % 2, place.col % 2).into();
    match (sub.level(), order) {
        (1, Order::Level) => Phrase::FillsSubBoard { number },
        (1, Order::Depth) if next.level() == 1 => Phrase::FinishesAndMovesOn { number, quadrant },
        (1, Order::Depth) => {
            Phrase::FinishesCallerToo { number, size: Notation::size(next.level()), quadrant }
        }
        // The first step avoids the word "hole", which is not explained until the next step.
        _ if sub.depth() == 0 => Phrase::FirstTromino { number },
        _ => Phrase::GoesAtCentre { number },
    }
}

/// If numbers are limited to fewer digits than this, space is short, so a shorter sentence is used.
const MIN_DIGITS_FOR_FULL_SENTENCE: usize = 7;

/// Says which sub-board `sub` is, and where it has its hole.
fn describe_sub_board(sub: &SubBoard, notation: Notation) -> Phrase {
    let size = Notation::size(sub.level());
    let origin = notation.cell(sub.origin());
    let hole = notation.cell(sub.hole());
    let quadrant = sub.tromino().orientation().into();
    match sub.depth() {
        0 => Phrase::CutsBoard { size, quadrant },
        _ if notation.digits < MIN_DIGITS_FOR_FULL_SENTENCE => {
            Phrase::SubBoardInShort { size, origin, hole, quadrant }
        }
        _ => Phrase::SubBoardHasHole { size, origin, hole, quadrant },
    }
}
