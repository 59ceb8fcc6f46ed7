//! Compares each call of a trace with the textbook's, from the outermost down.
//!
//! A call should write the three cells of its tromino with one number, and call each quadrant once
//! with the right hole. A call that was given wrong arguments is not examined, since the mistake is
//! its caller's. A difference that leaves the board right is not reported.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::Trace;
use super::harm::{Harm, HarmKind};
use super::log::{End, LogEventKind, LoggedWrite, Place, UNKNOWN_COLUMN};
use super::roles::{cell_of, place_of};
use crate::board::tiling::{Cell, Quadrant, SubBoard};

/// A call of the log, and the sub-board that it should cover.
#[derive(Clone, Copy)]
struct ExpectedCall {
    call: usize,
    sub: SubBoard,
}

/// A write made by the call that is being examined.
#[derive(Clone, Copy)]
struct OwnWrite {
    event: usize,
    write: LoggedWrite,
    /// The cell written, or `None` if it is not part of the call's tromino.
    cell: Option<Cell>,
}

/// The result of checking the arguments of one call.
enum CallCheck {
    /// The call is on this quadrant, and has the right arguments.
    Sound(SubBoard),
    Harmful(HarmKind),
    /// The call does nothing, or its harm is reported with a later call.
    PassedOver,
}

impl Trace {
    /// Finds the harms, in the order in which they happened.
    pub(super) fn inspect(&self) -> Vec<Harm> {
        let mut harms = Vec::new();
        let mut waiting = vec![ExpectedCall { call: 0, sub: self.tiling.whole() }];
        while let Some(expected) = waiting.pop() {
            harms.extend(self.harms_of_writes(expected));
            harms.extend(self.harms_of_calls(expected, &mut waiting));
        }
        if harms.is_empty() && self.log.end == End::Finished {
            harms.extend(self.repeated_number());
        }
        harms.sort_by_key(|harm| harm.event);
        harms
    }

    /// Creates a harm for something that the call left undone, placed at the call's return.
    fn omission(&self, expected: ExpectedCall, kind: HarmKind) -> Harm {
        Harm { event: self.log.calls[expected.call].events.end - 1, sub: expected.sub, kind }
    }

    /// Checks that a call writes the three cells of its tromino, with one number.
    fn harms_of_writes(&self, expected: ExpectedCall) -> Vec<Harm> {
        let ExpectedCall { call, sub } = expected;
        let call = &self.log.calls[call];
        // A 1×1 has no tromino. Programs that write there only mark its hole again.
        if sub.level() == 0 {
            return Vec::new();
        }
        let cells = sub.tromino().cells();
        let own_write = |(&event, write): (&usize, LoggedWrite)| {
            let cell = self.cell_written(write).filter(|cell| cells.contains(cell));
            OwnWrite { event, write, cell }
        };
        let writes = call.data.writes.iter().zip(self.log.own_writes(call));
        let writes: Vec<_> = writes.map(own_write).collect();
        let is_bare = |cell: &Cell| {
            call.has_returned && !writes.iter().any(|write| write.cell == Some(*cell))
        };
        let bare: Vec<_> = cells.into_iter().filter(is_bare).collect();
        let harm = |own_write: &OwnWrite, kind| Harm { event: own_write.event, sub, kind };

        // A write that crashed before its column was known may have been meant for the right cell.
        let may_be_right = |[row, col]: Place| {
            col <= UNKNOWN_COLUMN && cells.iter().any(|&cell| place_of(cell)[0] == row)
        };
        let strays = writes.iter().filter(|own_write| {
            own_write.cell.is_none() && !may_be_right(self.place(own_write.write))
        });
        let strays = strays.filter(|stray| {
            !bare.is_empty() || !self.is_harmless(expected, stray.event, stray.write)
        });
        let right = if let [only] = bare[..] { Some(only) } else { None };
        let mut harms: Vec<_> = strays
            .map(|stray| harm(stray, HarmKind::WrongCell { place: self.place(stray.write), right }))
            .collect();
        if let Some(&bare) = bare.first().filter(|_| harms.is_empty()) {
            harms.push(match second_write_of_a_cell(&writes) {
                Some((cell, second)) => harm(&second, HarmKind::WritesTwice { cell, bare }),
                None => self.omission(expected, HarmKind::LeavesBare { cell: bare }),
            });
        }
        harms.extend(odd_numbers(&writes, cells).map(|(write, kind)| harm(&write, kind)));
        harms
    }

    /// Whether a write outside the call's tromino does no lasting damage. Some programs mark the
    /// defect, or fill all four cells and then restore the hole.
    fn is_harmless(&self, expected: ExpectedCall, event: usize, write: LoggedWrite) -> bool {
        let call = &self.log.calls[expected.call];
        let is_there = |other: &LoggedWrite| other.place == write.place;
        let is_on_board = self.cell_written(write).is_some();
        if self.place(write) != place_of(expected.sub.hole()) {
            let is_overwritten =
                self.log.writes_in(event + 1..self.log.events.len()).any(|other| is_there(&other));
            return is_on_board && is_overwritten && !self.plan.reads_board;
        }
        let left = self.log.own_writes(call).filter(is_there).last().and_then(|last| last.value);
        match self.log.writes_in(0..call.events.start).rfind(is_there) {
            Some(before) => before.value == left,
            None => {
                !self.log.own_writes(call).any(|other| !is_there(&other) && other.value == left)
            }
        }
    }

    /// Finds the first write that gives a cell the same number as a neighbour in another tromino.
    fn repeated_number(&self) -> Option<Harm> {
        let mut values = BTreeMap::new();
        (0..self.log.events.len()).find_map(|event| {
            let write = self.log.write_at(event)?;
            let [row, col] = self.place(write);
            let cell = self.cell_written(write)?;
            let sub = self.tiling.covering(cell)?;
            let value = write.value?;
            values.insert(cell, value);
            let beside = [[row - 1, col], [row + 1, col], [row, col - 1], [row, col + 1]];
            let mut strangers = beside
                .into_iter()
                .filter_map(cell_of)
                .filter(|other| !sub.tromino().cells().contains(other));
            let kind = HarmKind::RepeatsNumber { cell, value };
            let is_repeated = strangers.any(|other| values.get(&other) == Some(&value));
            is_repeated.then_some(Harm { event, sub, kind })
        })
    }

    /// Checks that a call makes one call on each quadrant, with the right side and hole.
    /// The calls that have the right arguments are added to `sound`.
    fn harms_of_calls(&self, expected: ExpectedCall, sound: &mut Vec<ExpectedCall>) -> Vec<Harm> {
        if expected.sub.level() == 0 {
            return Vec::from_iter(self.lack_of_base_case(expected));
        }
        let mut harms = Vec::new();
        for &child in &self.log.calls[expected.call].children {
            let event = self.log.calls[child].events.start - 1;
            match self.check_call(expected, child) {
                CallCheck::Sound(sub) => sound.push(ExpectedCall { call: child, sub }),
                CallCheck::Harmful(kind) => harms.push(Harm { event, sub: expected.sub, kind }),
                CallCheck::PassedOver => {}
            }
        }
        if let Some(&origin) = self.skipped_origins(expected).first().filter(|_| harms.is_empty()) {
            harms.push(self.omission(expected, HarmKind::SkipsQuadrant { origin }));
        }
        harms
    }

    /// Reports a missing base case: the first call or write by a 1×1, except for marking its hole.
    fn lack_of_base_case(&self, expected: ExpectedCall) -> Option<Harm> {
        let ExpectedCall { call, sub } = expected;
        let event = self.log.own_events(call).find(|&event| match self.log.events[event].kind {
            LogEventKind::Call(_) => true,
            LogEventKind::Write(write) => self.place(write) != place_of(sub.hole()),
            _ => false,
        })?;
        Some(Harm { event, sub, kind: HarmKind::SplitsOneCell })
    }

    fn check_call(&self, expected: ExpectedCall, child: usize) -> CallCheck {
        let task = self.task_of(child);
        let has_spare_calls = self.log.calls[expected.call].children.len() > Quadrant::ALL.len();
        if self.log.calls[child].is_idle() && (expected.sub.level() == 1 || has_spare_calls) {
            return CallCheck::PassedOver;
        } else if task.side != expected.sub.side() as i64 / 2 {
            return CallCheck::Harmful(HarmKind::WrongSide { side: task.side });
        }
        let wrong_origin = || {
            let skipped = self.skipped_origins(expected);
            let right = if let [only] = skipped[..] { Some(only) } else { None };
            CallCheck::Harmful(HarmKind::WrongOrigin { origin: task.origin, right })
        };
        let is_meant = |quadrant: &SubBoard| place_of(quadrant.origin()) == task.origin;
        let Some(quadrant) = quadrants_of(expected.sub).find(is_meant) else {
            return wrong_origin();
        };
        let right = quadrant.hole();
        let wrong_hole_of = |call| self.task_of(call).hole.filter(|&hole| hole != place_of(right));
        let mut calls = self.calls_on(expected, quadrant);
        let twin = calls.find(|&other| other != child && wrong_hole_of(other).is_none());
        match (twin, wrong_hole_of(child)) {
            (Some(twin), None) if twin > child => CallCheck::PassedOver,
            (Some(_), _) => wrong_origin(),
            // A wrong hole is not a harm if the quadrant is still covered correctly.
            (None, Some(hole)) if quadrant.level() > 0 && !self.covers_just(child, quadrant) => {
                CallCheck::Harmful(HarmKind::WrongHole { task, hole, right })
            }
            (None, _) => CallCheck::Sound(quadrant),
        }
    }

    fn calls_on(&self, expected: ExpectedCall, quadrant: SubBoard) -> impl Iterator<Item = usize> {
        let children = self.log.calls[expected.call].children.iter().copied();
        children.filter(move |&child| self.task_of(child).origin == place_of(quadrant.origin()))
    }

    /// Returns the origins of the quadrants that a finished call skipped. A 1×1 needs no call.
    fn skipped_origins(&self, expected: ExpectedCall) -> Vec<Cell> {
        let needs_calls = self.log.calls[expected.call].has_returned && expected.sub.level() > 1;
        let is_skipped = |quadrant: &SubBoard| {
            needs_calls && self.calls_on(expected, *quadrant).next().is_none()
        };
        quadrants_of(expected.sub).filter(is_skipped).map(|quadrant| quadrant.origin()).collect()
    }

    /// Whether `call` and its nested calls write exactly the cells of `sub` other than its hole,
    /// and each of these calls writes three cells or none.
    fn covers_just(&self, call: usize, sub: SubBoard) -> bool {
        let events = self.log.calls[call].events.clone();
        let mut below = self.log.calls[call..]
            .iter()
            .take_while(|nested| events.contains(&nested.events.start));
        let written: BTreeSet<_> =
            self.log.writes_in(events.clone()).map(|write| self.place(write)).collect();
        below.all(|nested| [0, 3].contains(&nested.data.writes.len()))
            && sub.window().cells().filter(|&cell| cell != sub.hole()).map(place_of).eq(written)
    }
}

/// Finds the first write in `writes` that repeats an earlier write's cell of the tromino.
fn second_write_of_a_cell(writes: &[OwnWrite]) -> Option<(Cell, OwnWrite)> {
    let in_tromino = writes.iter().filter_map(|&write| Some((write.cell?, write)));
    in_tromino.duplicates_by(|&(cell, _)| cell).next()
}

/// Finds the writes that leave one of `cells` with a different number from its tromino. The
/// tromino's number is the one that two of the cells have, or else the first that was written.
fn odd_numbers(
    writes: &[OwnWrite],
    cells: [Cell; 3],
) -> impl Iterator<Item = (OwnWrite, HarmKind)> {
    let last_write_of = |cell| writes.iter().rfind(|write| write.cell == Some(cell)).copied();
    let last = cells.into_iter().filter_map(last_write_of).sorted_by_key(|write| write.event);
    let values: Vec<_> = last.clone().filter_map(|own_write| own_write.write.value).collect();
    let right = match values[..] {
        [_, second, third] if second == third => Some(second),
        [first, _, _] => Some(first),
        _ => None,
    };
    last.filter_map(move |own_write| {
        let cell = own_write.cell?;
        let value = own_write.write.value?;
        let right = right?;
        (value != right).then_some((own_write, HarmKind::WrongNumber { cell, value, right }))
    })
}

fn quadrants_of(sub: SubBoard) -> impl Iterator<Item = SubBoard> {
    Quadrant::ALL.into_iter().map(move |quadrant| sub.child(quadrant))
}
