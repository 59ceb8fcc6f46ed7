//! Works out from a log which parameters are the origin, the hole and the side.
//!
//! Names say nothing, so every assignment that suits the outermost call is tried. Each call is held
//! against its own arguments, and the assignment that explains the most wins. A mistake spoils only
//! a few of those checks, while a function of another shape fails most.

use super::log::{Log, LoggedCall};
use super::request::NewArgument;
use crate::board::tiling::{Cell, Tiling};
use crate::grade::convention::MAX_K;
use crate::replay::program::{Arguments, cell_at};

/// The first calls are evidence enough.
const MAX_CALLS_WEIGHED: usize = 200;
/// The share of the checks on origin and side that a function of the usual shape passes, even with a mistake.
const MIN_FIT: f64 = 0.6;
/// A function that reads the board may search it for the hole, so two of its parameters are taken
/// for that only if they pass this share of the checks.
const MIN_FIT_OF_OPTIONAL_HOLE: f64 = 0.75;

/// Indices of parameters. Each pair is a row and then a column.
#[derive(Clone, Copy, Debug)]
pub struct Roles {
    pub origin: [usize; 2],
    /// A function that searches the board for its hole has none.
    pub hole: Option<[usize; 2]>,
    pub side: usize,
    /// Whether the side is given as k.
    is_exponent: bool,
    /// The number of the board's first row and column.
    pub first: i64,
}

/// Where a call is told to work, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Task {
    pub origin: [i64; 2],
    pub hole: Option<[i64; 2]>,
    pub side: i64,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    passed: usize,
    made: usize,
}

#[derive(Clone, Copy, Default)]
struct Fit {
    layout: Tally,
    hole: Tally,
}

impl Tally {
    fn add(&mut self, has_passed: bool) {
        self.passed += usize::from(has_passed);
        self.made += 1;
    }

    fn reaches(self, share: f64) -> bool {
        self.made > 0 && self.passed as f64 >= share * self.made as f64
    }
}

impl Task {
    pub fn arguments(self, hole_if_none: [i64; 2]) -> Arguments {
        let [tr, tc] = self.origin.map(i128::from);
        let [dr, dc] = self.hole.unwrap_or(hole_if_none).map(i128::from);
        Arguments { tr, tc, dr, dc, size: self.side.into() }
    }

    pub fn contains(self, place: [i64; 2]) -> bool {
        (0..2).all(|axis| self.spans(axis, place[axis]))
    }

    fn spans(self, axis: usize, place: i64) -> bool {
        (self.origin[axis]..self.origin[axis] + self.side).contains(&place)
    }
}

pub fn place_of(cell: Cell) -> [i64; 2] {
    [cell.row as i64, cell.col as i64]
}

pub fn cell_of(place: [i64; 2]) -> Option<Cell> {
    cell_at(place.map(i128::from))
}

impl Roles {
    /// The roles in `log`, unless its function has another shape. Where the log leaves a choice,
    /// it is the one that makes the hole the cell that was `asked` for.
    pub fn infer(log: &Log, reads_board: bool, asked: Cell) -> Option<Self> {
        let root = &log.calls[0];
        let is_usable = |roles: &Self, fit: &Fit| match roles.hole {
            Some(_) => !reads_board || fit.hole.reaches(MIN_FIT_OF_OPTIONAL_HOLE),
            None => reads_board,
        };
        let weighed = Self::all_for(root).into_iter().map(|roles| (roles, roles.fit(log)));
        let usable = weighed.filter(|(roles, fit)| {
            fit.layout.reaches(MIN_FIT) && !roles.halves_its_exponent(log) && is_usable(roles, fit)
        });
        // Of equals the last is taken, and the first has the row before the column.
        let (roles, _) = usable.rev().max_by_key(|(roles, fit)| {
            (fit.layout.passed, fit.hole.passed, roles.task(root).hole == Some(place_of(asked)))
        })?;
        (roles.stays_on_board(log)
            && !roles.has_other_extent(log)
            && !roles.has_relative_holes(log))
        .then_some(roles)
    }

    /// Every assignment under which `root` is a call on a whole board.
    fn all_for(root: &LoggedCall) -> Vec<Self> {
        let count = root.values.len();
        let pairs = || (0..count).flat_map(|row| (0..count).map(move |col| [row, col]));
        let mut all = Vec::new();
        for (side, is_exponent) in (0..count).flat_map(|side| [(side, false), (side, true)]) {
            for origin in pairs() {
                let [Some(first @ (0 | 1)), Some(other)] = origin.map(|own| root.values[own])
                else {
                    continue;
                };
                let holes = pairs().map(Some).chain([None]).filter(|_| first == other);
                all.extend(
                    holes
                        .map(|hole| Self { origin, hole, side, is_exponent, first })
                        .filter(|roles| roles.suits(root)),
                );
            }
        }
        all
    }

    fn suits(self, root: &LoggedCall) -> bool {
        let task = self.task(root);
        let mut parameters = self.parameters();
        parameters.sort_unstable();
        parameters.is_sorted_by(|one, other| one < other)
            && parameters.iter().all(|&own| root.values[own].is_some())
            && (1..=MAX_K).any(|k| task.side == 1 << k)
            && task.hole.is_none_or(|hole| task.contains(hole))
    }

    fn parameters(self) -> Vec<usize> {
        self.origin.into_iter().chain(self.hole.into_iter().flatten()).chain([self.side]).collect()
    }

    /// What `call` is told. An argument that is no whole number counts as one that is off the board.
    pub fn task(self, call: &LoggedCall) -> Task {
        let value = |parameter: usize| call.values[parameter].unwrap_or(-1);
        let place = |pair: [usize; 2]| pair.map(|parameter| value(parameter) - self.first);
        let side = match value(self.side) {
            exponent @ 0.. if self.is_exponent => 1 << exponent.min(i64::from(u32::BITS)),
            side => side.max(0),
        };
        Task { origin: place(self.origin), hole: self.hole.map(place), side }
    }

    /// A place in the program's own numbers, counted from 0.
    pub fn counted_from_0(self, place: [i64; 2]) -> [i64; 2] {
        place.map(|own| own - self.first)
    }

    pub fn in_own_numbers(self, cell: Cell) -> [i64; 2] {
        place_of(cell).map(|own| own + self.first)
    }

    /// The arguments that make the outermost call tile `tiling`.
    pub fn arguments_for(self, tiling: &Tiling) -> Vec<NewArgument> {
        let side = if self.is_exponent { tiling.k().into() } else { tiling.side() as i64 };
        let hole = self.hole.into_iter().flatten().zip(self.in_own_numbers(tiling.defect()));
        hole.chain([(self.side, side)])
            .map(|(parameter, value)| NewArgument { parameter, value })
            .collect()
    }

    /// Whether each call writes at its centre and halves its sub-board, without fail.
    pub fn fits_perfectly(self, log: &Log) -> bool {
        self.fit(log).layout.reaches(1.0)
    }

    pub fn support(self, log: &Log) -> i64 {
        let Tally { passed, made } = self.fit(log).layout;
        2 * passed as i64 - made as i64
    }

    /// Whether what was taken for k is halved, and so is a side that is no power of two.
    fn halves_its_exponent(self, log: &Log) -> bool {
        let value_of = |call: usize| log.calls[call].values[self.side];
        let half = value_of(0).filter(|&value| value > 2).map(|value| value / 2);
        self.is_exponent
            && half.is_some()
            && log.calls[0].children.iter().all(|&child| value_of(child) == half)
    }

    fn fit(self, log: &Log) -> Fit {
        let mut fit = Fit::default();
        for call in log.calls.iter().take(MAX_CALLS_WEIGHED) {
            let task = self.task(call);
            let half = task.side / 2;
            if half == 0 {
                continue;
            }
            let middle = task.origin.map(|start| start + half);
            let quadrant_of = |place: [i64; 2]| [0, 1].map(|axis| place[axis] >= middle[axis]);
            for place in log.own_writes(call).map(|write| self.counted_from_0(write.place)) {
                if Some(place) != task.hole {
                    (0..2).for_each(|axis| {
                        fit.layout.add([middle[axis] - 1, middle[axis]].contains(&place[axis]))
                    });
                }
                task.hole
                    .into_iter()
                    .for_each(|hole| fit.hole.add(quadrant_of(place) != quadrant_of(hole)));
            }
            for child in call.children.iter().map(|&child| self.task(&log.calls[child])) {
                fit.layout.add(child.side == half);
                for axis in 0..2 {
                    fit.layout.add([task.origin[axis], middle[axis]].contains(&child.origin[axis]));
                    child
                        .hole
                        .into_iter()
                        .for_each(|hole| fit.hole.add(child.spans(axis, hole[axis])));
                }
            }
        }
        fit
    }

    /// If most writes are beyond the board, what was taken for the side is only half of it.
    fn stays_on_board(self, log: &Log) -> bool {
        let board = self.task(&log.calls[0]);
        let mut tally = Tally::default();
        log.writes().for_each(|write| tally.add(board.contains(self.counted_from_0(write.place))));
        2 * tally.passed + 1 >= tally.made
    }

    /// Whether another parameter changes with the sub-board, as its last row or its level does.
    /// The function could then not be given another board.
    fn has_other_extent(self, log: &Log) -> bool {
        let root = &log.calls[0];
        let side = self.task(root).side;
        let extents = [side, side - 1, side / 2, side.ilog2().into()];
        let mut others = (0..root.values.len()).filter(|other| !self.parameters().contains(other));
        others.any(|other| {
            root.values[other].is_some_and(|value| value > 1 && extents.contains(&value))
                && log.calls.iter().any(|call| call.values[other] < root.values[other])
        })
    }

    /// Whether each hole is counted from the corner of its own sub-board.
    fn has_relative_holes(self, log: &Log) -> bool {
        let tasks = log.calls.iter().map(|call| self.task(call));
        let far: Vec<_> = tasks
            .filter(|task| task.side > 1 && task.origin.iter().all(|&start| start >= task.side))
            .collect();
        let is_relative = |task: &&Task| {
            task.hole.is_some_and(|hole| Task { origin: [0, 0], ..**task }.contains(hole))
        };
        2 * far.iter().filter(is_relative).count() > far.len()
    }
}
