//! A position in the run of the recursion, and every way to move it.

use crate::scene::Progress;
use crate::tiling::{Order, Place, SubBoard, Tiling, trominoes_in};

/// Lines exist only in depth order, so the order belongs to the step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Position {
    Step(u128, Order),
    Line(Place),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Replay {
    tiling: Tiling,
    position: Position,
}

impl Replay {
    /// At `step`, or at the last step if there are fewer.
    pub fn new(tiling: Tiling, step: u128, order: Order) -> Self {
        Self { tiling, position: Position::Step(step.min(tiling.tromino_count()), order) }
    }

    pub fn at_line(tiling: Tiling, place: Place) -> Self {
        Self { tiling, position: Position::Line(place) }
    }

    pub fn tiling(&self) -> Tiling {
        self.tiling
    }

    pub fn step(&self) -> u128 {
        match self.position {
            Position::Step(step, _) => step,
            Position::Line(place) => place.counter(),
        }
    }

    pub fn order(&self) -> Order {
        match self.position {
            Position::Step(_, order) => order,
            Position::Line(_) => Order::Depth,
        }
    }

    pub fn is_at_end(&self) -> bool {
        self.step() == self.tiling.tromino_count()
    }

    /// The line, when stepping by line.
    pub fn line(&self) -> Option<Place> {
        match self.position {
            Position::Step(..) => None,
            Position::Line(place) => Some(place),
        }
    }

    /// The line that the position stands for; a step is the line at which its number is taken.
    pub fn place(&self) -> Option<Place> {
        self.line().or_else(|| self.tiling.at_step(self.step(), self.order()).map(Place::numbering))
    }

    /// The current sub-board; `None` before the first.
    pub fn focus(&self) -> Option<SubBoard> {
        self.place().map(|place| place.sub())
    }

    pub fn progress(&self) -> Progress {
        match self.position {
            Position::Step(step, order) => Progress::Step(step, order),
            Position::Line(place) => Progress::Line(place),
        }
    }

    /// How many lines have run since the current step's; a few hundred at most.
    pub fn lines_since_step(&self) -> Option<usize> {
        let earlier =
            std::iter::successors(Some(self.line()?), |place| place.previous(&self.tiling));
        let lines = earlier.take_while(|place| place.counter() == self.step()).count();
        Some(lines - usize::from(self.step() > 0))
    }

    /// The inverse of [`Self::lines_since_step`]; the error is how many lines this step has.
    pub fn lines_on(&self, lines: usize) -> Result<Self, usize> {
        let later =
            std::iter::successors(self.place().or(Some(Place::start(&self.tiling))), |place| {
                place.next(&self.tiling)
            });
        let own: Vec<_> = later.take_while(|place| place.counter() == self.step()).collect();
        match (self.step(), lines) {
            (0, 0) => Ok(*self),
            (step, _) => {
                let before = usize::from(step == 0);
                own.get(lines - before)
                    .map(|&place| Self::at_line(self.tiling, place))
                    .ok_or(own.len() + before - 1)
            }
        }
    }

    pub fn seek(&mut self, step: u128) {
        *self = Self::new(self.tiling, step, self.order());
    }

    /// The step that lies `part` of `whole` through the replay.
    pub fn step_at(&self, part: u16, whole: u16) -> u128 {
        let (count, part, whole) =
            (self.tiling.tromino_count(), u128::from(part), u128::from(whole.max(1)));
        // `count * part` would overflow.
        count / whole * part + (count % whole * part + whole / 2) / whole
    }

    /// Moves the defect, and stays at the same step or line.
    pub fn set_tiling(&mut self, tiling: Tiling) {
        self.tiling = tiling;
        if let Position::Line(place) = &mut self.position {
            *place = place.moved_to(&tiling);
        }
    }

    /// Changes the order, and keeps the current tromino current.
    pub fn set_order(&mut self, order: Order) {
        if order != self.order() {
            let sub = self
                .focus()
                .filter(|sub| sub.level() > 0)
                .or_else(|| self.tiling.at_step(self.step(), self.order()));
            self.position = Position::Step(sub.map_or(0, |sub| sub.step(order)), order);
        }
    }

    pub fn next_line(&mut self) {
        let place = self
            .place()
            .map_or(Place::start(&self.tiling), |place| place.next(&self.tiling).unwrap_or(place));
        self.position = Position::Line(place);
    }

    pub fn previous_line(&mut self) {
        let place = self.place().and_then(|place| place.previous(&self.tiling));
        self.position = place.map_or(Position::Step(0, Order::Depth), Position::Line);
    }

    /// To the first step after the current sub-board, or in level order after the current level.
    pub fn skip(&mut self) {
        let step = match (self.focus(), self.order()) {
            (None, _) => 1,
            (Some(sub), Order::Depth) => sub.number() + trominoes_in(sub.level()),
            (Some(sub), Order::Level) => trominoes_in(sub.depth() + 1) + 1,
        };
        self.seek(step);
    }

    /// To the sub-board before this one in its caller, or else the caller. In level order, to the
    /// start of this level, or from there of the one before.
    pub fn skip_back(&mut self) {
        let Some(sub) = self.focus().filter(|sub| sub.depth() > 0) else { return self.seek(0) };
        let step = match self.order() {
            Order::Depth => match self.tiling.parent(&sub) {
                Some(caller) if sub.level() == 0 || caller.origin() == sub.origin() => {
                    caller.number()
                }
                _ => sub.number() - trominoes_in(sub.level()),
            },
            Order::Level => {
                trominoes_in(sub.depth() - u32::from(self.step() == trominoes_in(sub.depth()) + 1))
                    + 1
            }
        };
        self.seek(step);
    }

    /// To the first step after the sub-board that encloses the current one.
    pub fn step_out(&mut self) {
        let caller = self.focus().and_then(|sub| self.tiling.parent(&sub));
        self.seek(caller.map_or(u128::MAX, |caller| caller.last_step(Order::Depth) + 1));
    }
}
