//! Works out which parameters of a function are the origin, the hole and the side, and how each is
//! counted.
//!
//! The names of parameters cannot be trusted, so every assignment of roles that suits the outermost
//! call is tried. If some assignments make that call match the board that `main` was asked for,
//! only they count, since a mistake in the function cannot affect that call. Each logged call is
//! then checked against its own arguments: are its writes at its centre, and its calls on its
//! quadrants? The assignment that passes the most checks wins. A mistake usually fails only a few
//! checks. If it fails most of them, the roles stay in doubt.

use itertools::{Itertools, iproduct};

use super::log::{Log, LoggedCall, NewArgument, Place};
use crate::board::tiling::{Cell, Tiling};
use crate::replay::program::{Arguments, cell_at};
use crate::replay::recorded::MAX_TRACED_K;

/// Only the first calls of a log are checked, since they are evidence enough.
const MAX_CALLS_WEIGHED: usize = 200;
/// The share of the checks on origin and side that a function of the usual shape passes, even with
/// a mistake.
const MIN_FIT: f64 = 0.6;
/// The share of checks that a function must pass if its board is right. It is below 1, because such
/// a function may still mark its hole or misplace a call on a 1×1.
const MIN_FIT_IF_RIGHT: f64 = 0.9;
/// A function that reads the board may search it for the hole, so two of its parameters are
/// accepted as the hole only if they pass this share of the checks on holes.
const MIN_FIT_OF_OPTIONAL_HOLE: f64 = 0.25;
/// The points for a passed check. A mistake can look like an unusual way of counting, so a check
/// that passes only under an unusual way of counting scores less.
const USUAL_WEIGHT: usize = 4;
const UNUSUAL_WEIGHT: usize = 3;

/// What the parameters of a function mean.
#[derive(Clone, Copy, Debug)]
pub struct Roles {
    /// The top-left cell of the sub-board.
    pub origin: PlaceParameters,
    /// `None` for a function that searches the board for its hole.
    pub hole: Option<PlaceParameters>,
    /// Whether the hole is counted from the corner of its own sub-board.
    pub is_hole_relative: bool,
    /// The index of the parameter that gives the side.
    pub side: usize,
    /// Whether the side is given as k.
    pub is_exponent: bool,
    /// The index of the board's first row and column in the array.
    pub base: i64,
}

/// Two parameters that name a cell.
#[derive(Clone, Copy, Debug)]
pub struct PlaceParameters {
    /// The indices of the row parameter and the column parameter.
    pub indices: [usize; 2],
    /// The value of these parameters for the board's first row and column: 0 or 1.
    pub base: i64,
}

/// The sub-board and the hole that a call's arguments describe, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Task {
    pub origin: Place,
    pub hole: Option<Place>,
    pub side: i64,
}

impl Task {
    /// Converts the task to arguments of the textbook's function.
    pub fn arguments(self, hole_if_none: Place) -> Arguments {
        let [tr, tc] = self.origin.map(i128::from);
        let [dr, dc] = self.hole.unwrap_or(hole_if_none).map(i128::from);
        Arguments { tr, tc, dr, dc, size: self.side.into() }
    }

    /// Whether `place` is on the sub-board.
    pub fn contains(self, place: Place) -> bool {
        (0..2).all(|axis| (self.origin[axis]..self.origin[axis] + self.side).contains(&place[axis]))
    }
}

/// The row and the column of `cell`.
pub fn place_of(cell: Cell) -> Place {
    [cell.row as i64, cell.col as i64]
}

/// The cell at `place`, unless its row or column is negative.
pub fn cell_of(place: Place) -> Option<Cell> {
    cell_at(place.map(i128::from))
}

impl Roles {
    /// The indices of all the parameters that have a role.
    pub fn parameters(self) -> Vec<usize> {
        let places = [self.origin].into_iter().chain(self.hole);
        places.flat_map(|place| place.indices).chain([self.side]).collect()
    }

    /// Interprets the arguments of `call`. A non-integer argument counts as off the board.
    pub fn task(self, call: &LoggedCall) -> Task {
        let value = |parameter: usize| call.data.values[parameter].unwrap_or(-1);
        let place = |pair: PlaceParameters| pair.indices.map(|index| value(index) - pair.base);
        let side = match value(self.side) {
            exponent @ 0.. if self.is_exponent => 1 << exponent.min(i64::from(u32::BITS)),
            side => side.max(0),
        };
        let origin = place(self.origin);
        let start = if self.is_hole_relative { origin } else { [0, 0] };
        let hole = self.hole.map(place).map(|[row, col]| [start[0] + row, start[1] + col]);
        Task { origin, hole, side }
    }

    /// Converts indices in the program's array to a place counted from 0.
    pub fn counted_from_0(self, place: Place) -> Place {
        place.map(|index| index - self.base)
    }

    /// The indices of `cell` in the program's array.
    pub fn in_array(self, cell: Cell) -> Place {
        place_of(cell).map(|index| index + self.base)
    }

    /// The arguments that make the outermost call tile `tiling`.
    pub fn arguments_for(self, tiling: &Tiling) -> Vec<NewArgument> {
        let side = if self.is_exponent { tiling.k().into() } else { tiling.side() as i64 };
        let mut arguments = vec![NewArgument { parameter: self.side, value: side }];
        if let Some(PlaceParameters { indices, base }) = self.hole {
            for (parameter, place) in indices.into_iter().zip(place_of(tiling.defect())) {
                arguments.push(NewArgument { parameter, value: place + base });
            }
        }
        arguments
    }

    /// Infers the likeliest roles from `log`, a run in which `main` was given the board `asked`.
    /// Returns `None` if the function does not have the usual shape.
    pub fn infer(log: &Log, reads_board: bool, asked: Tiling) -> Option<Self> {
        let root = &log.calls[0];
        let mut all = Self::all_for(root);
        all.retain(|roles| {
            (roles.hole.is_some() || reads_board) && !roles.halves_its_exponent(log)
        });
        if all.iter().any(|roles| roles.passes_on(root, asked)) {
            all.retain(|roles| roles.passes_on(root, asked) || roles.hole.is_none());
        }
        let rank = |&roles: &Self| {
            let fit = Fit::of(roles, log, MAX_CALLS_WEIGHED);
            let needs_hole = !reads_board || fit.holes.reaches(MIN_FIT_OF_OPTIONAL_HOLE);
            let fits = fit.layout().reaches(MIN_FIT) && (roles.hole.is_none() || needs_hole);
            (fits, !fits && roles.hole.is_some() && !roles.is_exponent, roles.score(fit))
        };
        // `max_by_key` returns the last of a tie, but we want the first, which has the row before
        // the column.
        let roles = all.into_iter().rev().max_by_key(rank)?;
        let has_other_shape = roles.is_given_half(log) || roles.has_other_extent(log);
        (!has_other_shape).then_some(roles)
    }

    /// Whether the call `root` has the side and the defect of `asked`, allowing for a swapped row
    /// and column and for a different base.
    fn passes_on(self, root: &LoggedCall, asked: Tiling) -> bool {
        let task = self.task(root);
        let [row, col] = place_of(asked.defect());
        let is_defect = |hole: Place| {
            (-1..=1).any(|base| [[row, col], [col, row]].contains(&hole.map(|index| index + base)))
        };
        task.side == asked.side() as i64 && task.hole.is_some_and(is_defect)
    }

    /// Whether the log confirms these roles. The outermost call matters most, since its arguments
    /// come from `main` and not from the function, which may be wrong.
    pub fn are_sure(self, log: &Log, asked: Tiling) -> bool {
        let all = Fit::of(self, log, MAX_CALLS_WEIGHED);
        let outermost = Fit::of(self, log, 1);
        let writes_at_centre = outermost.writes.reaches(1.0);
        let has_right_hole = self.hole.is_none()
            || all.holes.reaches(MIN_FIT)
            || (writes_at_centre && outermost.spares_hole.reaches(1.0));
        // If `main` passes the hole where the origin belongs, only the inner calls show that.
        let exchanged =
            self.hole.map(|hole| Self { origin: hole, hole: Some(self.origin), ..self });
        if exchanged.is_some_and(|roles| roles.fits_closely(log)) && !self.fits_closely(log) {
            return false;
        }
        match self.passes_on(&log.calls[0], asked) {
            true => all.layout().reaches(MIN_FIT) || writes_at_centre,
            false => all.layout().reaches(MIN_FIT) && has_right_hole,
        }
    }

    /// Lists every assignment of roles under which `root` is a call on a whole board.
    fn all_for(root: &LoggedCall) -> Vec<Self> {
        let numbers: Vec<_> = (0..root.data.values.len())
            .filter(|&index| root.data.values[index].is_some())
            .collect();
        let places = iproduct!(&numbers, &numbers, [0, 1])
            .filter(|(row, col, _)| row != col)
            .map(|(&row, &col, base)| PlaceParameters { indices: [row, col], base });
        let is_origin = |place: &PlaceParameters| {
            place.indices.iter().all(|&index| root.data.values[index] == Some(place.base))
        };
        let origins = places.clone().filter(is_origin);
        let holes = places.map(Some).chain([None]);
        let choices = iproduct!(origins, holes, &numbers, [false, true], [false, true]);
        let all = choices.flat_map(|(origin, hole, &side, is_exponent, is_hole_relative)| {
            // The origin's base comes first, so it wins the tie if no write shows the array's base.
            let bases = [origin.base, 1 - origin.base];
            bases.map(|base| Self { origin, hole, is_hole_relative, side, is_exponent, base })
        });
        all.filter(|roles| roles.suits(root)).collect()
    }

    /// Whether these roles use distinct parameters, and make `root` a call on a board of side 2^k
    /// with its hole on it.
    fn suits(self, root: &LoggedCall) -> bool {
        let task = self.task(root);
        (1..=MAX_TRACED_K).any(|k| task.side == 1 << k)
            && task.hole.is_none_or(|hole| task.contains(hole))
            && self.parameters().iter().all_unique()
    }

    /// Scores how well these roles fit. They score more if the origin, the hole and the array share
    /// a base and an order of row and column, as in nearly all functions.
    fn score(self, fit: Fit) -> usize {
        let weight = |is_usual| if is_usual { USUAL_WEIGHT } else { UNUSUAL_WEIGHT };
        let is_like_origin = |hole: PlaceParameters| {
            !self.is_hole_relative
                && hole.base == self.origin.base
                && hole.indices.is_sorted() == self.origin.indices.is_sorted()
        };
        USUAL_WEIGHT * fit.calls.passed
            + weight(self.base == self.origin.base) * fit.writes.passed
            + weight(self.hole.is_some_and(is_like_origin)) * fit.holes.passed
    }

    /// Whether the function works so much like the textbook's that a right board is no accident.
    pub fn fits_closely(self, log: &Log) -> bool {
        Fit::of(self, log, MAX_CALLS_WEIGHED).layout().reaches(MIN_FIT_IF_RIGHT)
    }

    /// Whether most calls are given the hole that these roles predict.
    pub fn explains_holes(self, log: &Log) -> bool {
        Fit::of(self, log, MAX_CALLS_WEIGHED).holes.reaches(MIN_FIT)
    }

    /// Whether the supposed k parameter is halved in each call. If so, it is really a side that is
    /// not a power of two, such as 6.
    fn halves_its_exponent(self, log: &Log) -> bool {
        let value_of = |call: usize| log.calls[call].data.values[self.side];
        let half = value_of(0).filter(|&value| value > 2).map(|value| value / 2);
        self.is_exponent
            && half.is_some()
            && log.calls[0].children.iter().all(|&child| value_of(child) == half)
    }

    /// Whether the supposed side parameter is really half the side. The first tromino then lies at
    /// the far corner of the supposed board, and not at its centre.
    fn is_given_half(self, log: &Log) -> bool {
        let root = &log.calls[0];
        let side = self.task(root).side;
        let is_at_end =
            |place: Place| place.iter().all(|index| (side - 1..=side + 1).contains(index));
        side > 2
            && root.data.writes.len() > 1
            && log.own_writes(root).all(|write| is_at_end(write.place))
    }

    /// Whether another parameter also describes the sub-board's size, such as its last row or its
    /// level. Replacing the side alone would then not give the function another board.
    fn has_other_extent(self, log: &Log) -> bool {
        let root = &log.calls[0];
        let side = self.task(root).side;
        let extents = [side, side - 1, side / 2, side.ilog2().into()];
        let mut others =
            (0..root.data.values.len()).filter(|other| !self.parameters().contains(other));
        others.any(|other| {
            root.data.values[other].is_some_and(|value| value > 1 && extents.contains(&value))
                && log.calls.iter().any(|call| call.data.values[other] < root.data.values[other])
        })
    }
}

/// How many checks were made, and how many of those passed.
#[derive(Clone, Copy, Default)]
struct CheckCount {
    passed: usize,
    made: usize,
}

impl CheckCount {
    fn add(&mut self, has_passed: bool) {
        self.passed += usize::from(has_passed);
        self.made += 1;
    }

    fn reaches(self, share: f64) -> bool {
        self.made > 0 && self.passed as f64 >= share * self.made as f64
    }
}

/// How well some roles explain a log.
#[derive(Clone, Copy, Default)]
struct Fit {
    /// Whether each call is on a quadrant of its caller.
    calls: CheckCount,
    /// Whether each write is at the centre.
    writes: CheckCount,
    /// Whether the writes avoid the hole's quadrant, and each nested call gets the right hole.
    holes: CheckCount,
    /// Only the first check of `holes`: whether the writes avoid the hole's quadrant.
    spares_hole: CheckCount,
}

impl Fit {
    /// Checks `roles` against the first `call_count` calls of `log`.
    fn of(roles: Roles, log: &Log, call_count: usize) -> Self {
        let mut fit = Self::default();
        for call in log.calls.iter().take(call_count) {
            let task = roles.task(call);
            if task.side < 2 {
                continue;
            }
            for write in log.own_writes(call) {
                fit.add_write(task, roles.counted_from_0(write.place));
            }
            for &child in &call.children {
                fit.add_call(task, roles.task(&log.calls[child]));
            }
        }
        fit
    }

    fn add_write(&mut self, task: Task, place: Place) {
        let middle = middle_of(task);
        for axis in 0..2 {
            self.writes.add([middle[axis] - 1, middle[axis]].contains(&place[axis]));
        }
        let quadrant_of = |place: Place| [0, 1].map(|axis| place[axis] >= middle[axis]);
        if let Some(hole) = task.hole {
            let is_spared = task.contains(hole) && quadrant_of(place) != quadrant_of(hole);
            self.holes.add(is_spared);
            self.spares_hole.add(is_spared);
        }
    }

    fn add_call(&mut self, task: Task, child: Task) {
        let middle = middle_of(task);
        let quadrant = Task { side: task.side / 2, ..child };
        self.calls.add(child.side == quadrant.side);
        for axis in 0..2 {
            self.calls.add([task.origin[axis], middle[axis]].contains(&child.origin[axis]));
            if let Some((old, given)) = task.hole.zip(child.hole) {
                let at_centre = middle[axis] - i64::from(child.origin[axis] < middle[axis]);
                let right = if quadrant.contains(old) { old[axis] } else { at_centre };
                self.holes.add(task.contains(old) && given[axis] == right);
            }
        }
    }

    /// The checks that do not depend on the hole.
    fn layout(self) -> CheckCount {
        CheckCount {
            passed: self.calls.passed + self.writes.passed,
            made: self.calls.made + self.writes.made,
        }
    }
}

fn middle_of(task: Task) -> Place {
    task.origin.map(|start| start + task.side / 2)
}
