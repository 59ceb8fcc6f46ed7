//! Compares each call of a trace with the textbook's, from the outermost down.
//!
//! A call should write the three cells of its tromino with one number, and call each quadrant once
//! with the right hole. A call that was given wrong arguments is not examined, since the mistake is
//! its caller's. A difference that leaves the board right is not reported.

use std::collections::{BTreeMap, BTreeSet};

use super::Trace;
use super::harm::{Harm, HarmKind};
use super::log::{End, LogEventKind, LoggedWrite, Place, SiteKind, UNKNOWN_COLUMN};
use super::roles::{Task, cell_of, place_of};
use crate::board::tiling::{Cell, Quadrant, SubBoard};
use crate::replay::SourceLine;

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
    Sound(ExpectedCall),
    Harmful(Harm),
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

    fn line_of_site(&self, site: usize) -> SourceLine {
        self.plan.sites[site].line
    }

    /// The line of `write` or, if that is in a helper, the line that called the helper.
    fn line_of_write(&self, write: LoggedWrite) -> SourceLine {
        self.line_of_site(write.via.unwrap_or(write.site))
    }

    /// The line that gave `call` its argument for `parameter`.
    fn line_of_argument(&self, call: usize, parameter: usize) -> Option<SourceLine> {
        match &self.plan.sites[self.log.calls[call].data.site?].kind {
            SiteKind::Recursion { argument_lines } => Some(argument_lines[parameter]),
            _ => None,
        }
    }

    /// Creates a harm for something that the call left undone, placed at the call's return.
    fn omission(&self, expected: ExpectedCall, kind: HarmKind) -> Harm {
        let ExpectedCall { call, sub } = expected;
        let event = self.log.calls[call].events.end - 1;
        // A call that did nothing must have returned in its base case, which is near the top.
        let is_idle = self.log.calls[call].is_idle();
        let line = if is_idle { self.plan.first_line() } else { self.plan.last_line() };
        Harm { event, line, call, sub, kind }
    }

    fn harm_of_write(
        &self,
        sub: SubBoard,
        event: usize,
        write: LoggedWrite,
        kind: HarmKind,
    ) -> Harm {
        Harm {
            event,
            line: self.line_of_write(write),
            call: self.log.events[event].call,
            sub,
            kind,
        }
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
        let writes =
            call.data.writes.iter().zip(self.log.own_writes(call)).map(|(&event, write)| {
                OwnWrite {
                    event,
                    write,
                    cell: cell_of(self.place(write)).filter(|cell| cells.contains(cell)),
                }
            });
        let writes: Vec<_> = writes.collect();
        let is_bare = |cell: &Cell| {
            call.has_returned && !writes.iter().any(|write| write.cell == Some(*cell))
        };
        let bare: Vec<_> = cells.into_iter().filter(is_bare).collect();
        let harm = |own_write: &OwnWrite, kind| {
            self.harm_of_write(sub, own_write.event, own_write.write, kind)
        };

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
            strangers
                .any(|other| values.get(&other) == Some(&value))
                .then(|| self.harm_of_write(sub, event, write, kind))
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
            match self.check_call(expected, child) {
                CallCheck::Sound(checked) => sound.push(checked),
                CallCheck::Harmful(harm) => harms.push(harm),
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
        self.log.calls[expected.call].events.clone().find_map(|event| {
            let site = match self.log.events[event].kind {
                LogEventKind::Call(child) => self.log.calls[child].data.site?,
                LogEventKind::Write(write)
                    if self.place(write) != place_of(expected.sub.hole()) =>
                {
                    write.site
                }
                _ => return None,
            };
            let harm = self.omission(expected, HarmKind::SplitsOneCell);
            Some(Harm { event, line: self.line_of_site(site), ..harm })
        })
    }

    fn check_call(&self, expected: ExpectedCall, child: usize) -> CallCheck {
        let task = self.task_of(child);
        let has_spare_calls = self.log.calls[expected.call].children.len() > Quadrant::ALL.len();
        if self.log.calls[child].is_idle() && (expected.sub.level() == 1 || has_spare_calls) {
            return CallCheck::PassedOver;
        } else if task.side != expected.sub.side() as i64 / 2 {
            let kind = HarmKind::WrongSide { side: task.side };
            return CallCheck::Harmful(self.harm_of_call(expected, child, self.roles.side, kind));
        }
        let Some(quadrant) =
            quadrants_of(expected.sub).find(|quadrant| place_of(quadrant.origin()) == task.origin)
        else {
            return CallCheck::Harmful(self.wrong_origin(expected, child));
        };
        let right_hole = place_of(quadrant.hole());
        let has_right_hole =
            |call: usize| self.task_of(call).hole.is_none_or(|hole| hole == right_hole);
        match self
            .calls_on(expected, quadrant)
            .find(|&other| other != child && has_right_hole(other))
        {
            None => self.check_hole(expected, child, quadrant),
            Some(twin) if twin > child && has_right_hole(child) => CallCheck::PassedOver,
            Some(_) => CallCheck::Harmful(self.wrong_origin(expected, child)),
        }
    }

    /// Checks the hole of the only call on `quadrant`. A wrong hole is not a harm if the quadrant
    /// is still covered correctly.
    fn check_hole(&self, expected: ExpectedCall, child: usize, quadrant: SubBoard) -> CallCheck {
        let task = self.task_of(child);
        let right = quadrant.hole();
        match task.hole.zip(self.roles.hole) {
            Some((hole, parameters))
                if hole != place_of(right)
                    && quadrant.level() > 0
                    && !self.covers_just(child, quadrant) =>
            {
                let parameter = parameters.indices[wrong_axis(hole, right)];
                let kind = HarmKind::WrongHole { task, hole, right };
                CallCheck::Harmful(self.harm_of_call(expected, child, parameter, kind))
            }
            _ => CallCheck::Sound(ExpectedCall { call: child, sub: quadrant }),
        }
    }

    fn wrong_origin(&self, expected: ExpectedCall, child: usize) -> Harm {
        let origin = self.task_of(child).origin;
        let right = if let [only] = self.skipped_origins(expected)[..] { Some(only) } else { None };
        let parameter =
            self.roles.origin.indices[right.map_or(0, |right| wrong_axis(origin, right))];
        self.harm_of_call(expected, child, parameter, HarmKind::WrongOrigin { origin, right })
    }

    /// Creates a harm for a wrong argument that the call `child` is given for `parameter`.
    fn harm_of_call(
        &self,
        expected: ExpectedCall,
        child: usize,
        parameter: usize,
        kind: HarmKind,
    ) -> Harm {
        let event = self.log.calls[child].events.start - 1;
        let line = self.line_of_argument(child, parameter).unwrap_or(self.plan.first_line());
        Harm { event, line, call: expected.call, sub: expected.sub, kind }
    }

    fn task_of(&self, call: usize) -> Task {
        self.roles.task(&self.log.calls[call])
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
    writes.iter().enumerate().find_map(|(index, &second)| {
        let cell = second
            .cell
            .filter(|&cell| writes[..index].iter().any(|first| first.cell == Some(cell)))?;
        Some((cell, second))
    })
}

/// Finds the writes that leave one of `cells` with a different number from its tromino. The
/// tromino's number is the one that two of the cells have, or else the first that was written.
fn odd_numbers(
    writes: &[OwnWrite],
    cells: [Cell; 3],
) -> impl Iterator<Item = (OwnWrite, HarmKind)> {
    let mut last: Vec<_> = cells
        .iter()
        .filter_map(|&cell| writes.iter().rfind(|write| write.cell == Some(cell)))
        .copied()
        .collect();
    last.sort_by_key(|write| write.event);
    let right =
        match last.iter().filter_map(|own_write| own_write.write.value).collect::<Vec<_>>()[..] {
            [_, second, third] if second == third => Some(second),
            [first, _, _] => Some(first),
            _ => None,
        };
    last.into_iter().filter_map(move |own_write| {
        let kind = HarmKind::WrongNumber {
            cell: own_write.cell?,
            value: own_write.write.value?,
            right: right?,
        };
        (own_write.write.value != right).then_some((own_write, kind))
    })
}

fn quadrants_of(sub: SubBoard) -> impl Iterator<Item = SubBoard> {
    Quadrant::ALL.into_iter().map(move |quadrant| sub.child(quadrant))
}

/// Returns 0 if the row of `given` is wrong, and otherwise 1, meaning the column.
fn wrong_axis(given: Place, right: Cell) -> usize {
    usize::from(given[0] == place_of(right)[0])
}
