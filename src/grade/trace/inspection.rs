//! Holds each call of a log against the textbook's, from the outermost down.
//!
//! A call should write the three cells of its tromino with one number, and call each quadrant once
//! with the right hole. One that was given wrong arguments is not examined, since it may do right by
//! them. Nor is anything blamed that did no harm.

use std::collections::{BTreeMap, BTreeSet};

use super::harm::{Harm, HarmKind};
use super::log::{End, Log, UNKNOWN_COLUMN, Write};
use super::plan::{Plan, SiteKind};
use super::roles::{Roles, cell_of, place_of};
use crate::board::tiling::{Cell, Quadrant, SubBoard, Tiling};
use crate::replay::SourceLine;

/// What was found in one log.
#[derive(Debug, Default)]
pub struct Findings {
    /// In the order in which they happened.
    pub harms: Vec<Harm>,
    /// In how many of the calls that were examined each line ran.
    pub runs: BTreeMap<SourceLine, usize>,
}

pub struct Inspection<'a> {
    pub log: &'a Log,
    pub plan: &'a Plan,
    pub roles: Roles,
    pub tiling: Tiling,
}

/// A write of the call that is being examined.
#[derive(Clone, Copy)]
struct OwnWrite {
    event: usize,
    write: Write,
    /// The cell of the call's tromino that it writes, unless it writes another.
    cell: Option<Cell>,
}

/// A call that is to be examined, and what it should do.
#[derive(Clone, Copy)]
struct Duty {
    call: usize,
    sub: SubBoard,
}

impl Inspection<'_> {
    /// The harms in a log whose board has come out wrong.
    pub fn findings(&self) -> Findings {
        let mut findings = Findings::default();
        let mut waiting = vec![Duty { call: 0, sub: self.tiling.whole() }];
        while let Some(duty) = waiting.pop() {
            self.lines_run_by(duty.call)
                .into_iter()
                .for_each(|line| *findings.runs.entry(line).or_default() += 1);
            let mut sound = Vec::new();
            let mut harms = self.harms_of_writes(duty);
            harms.extend(self.harms_of_calls(duty, &mut sound));
            if self.plan.reads_board {
                harms = beyond_doubt(harms, !findings.harms.is_empty());
            }
            findings.harms.extend(harms);
            waiting.extend(sound.into_iter().rev());
        }
        if findings.harms.is_empty() && self.log.end == End::Finished {
            findings.harms.extend(self.repeated_number());
        }
        findings.harms.sort_by_key(|harm| harm.event);
        findings
    }

    fn line_of(&self, site: usize) -> SourceLine {
        self.plan.sites[site].line
    }

    /// The line of a write, and that of the call by which it was reached in a helper.
    fn lines_of(&self, write: Write) -> Vec<SourceLine> {
        [write.site].into_iter().chain(write.via).map(|site| self.line_of(site)).collect()
    }

    /// The line that gave `call` its argument for `parameter`.
    fn line_of_argument(&self, call: usize, parameter: usize) -> Option<SourceLine> {
        match &self.plan.sites[self.log.calls[call].site?].kind {
            SiteKind::Recursion { argument_lines } => Some(argument_lines[parameter]),
            _ => None,
        }
    }

    fn lines_run_by(&self, call: usize) -> BTreeSet<SourceLine> {
        let call = &self.log.calls[call];
        let of_calls = call.children.iter().flat_map(|&child| {
            (0..self.plan.parameters.len())
                .filter_map(move |parameter| self.line_of_argument(child, parameter))
        });
        self.log.own_writes(call).flat_map(|write| self.lines_of(write)).chain(of_calls).collect()
    }

    fn place(&self, write: Write) -> [i64; 2] {
        self.roles.counted_from_0(write.place)
    }

    /// A harm that shows when the call returns, and for which no line that ran is to blame.
    fn omission(&self, duty: Duty, kind: HarmKind) -> Harm {
        let event = self.log.calls[duty.call].events.end - 1;
        Harm {
            event,
            since: event,
            line: self.plan.last_line(),
            suspects: Vec::new(),
            sub: duty.sub,
            kind,
        }
    }

    fn harm_of_write(&self, sub: SubBoard, event: usize, write: Write, kind: HarmKind) -> Harm {
        Harm {
            event,
            since: event,
            line: self.line_of(write.site),
            suspects: self.lines_of(write),
            sub,
            kind,
        }
    }

    fn harms_of_writes(&self, duty: Duty) -> Vec<Harm> {
        let Duty { call, sub } = duty;
        let call = &self.log.calls[call];
        if sub.level() == 0 {
            return Vec::new();
        }
        let cells = sub.tromino().cells();
        let own =
            call.writes.iter().zip(self.log.own_writes(call)).map(|(&event, write)| OwnWrite {
                event,
                write,
                cell: cell_of(self.place(write)).filter(|cell| cells.contains(cell)),
            });
        let own: Vec<_> = own.collect();
        let is_bare =
            |cell: &Cell| call.has_returned && !own.iter().any(|write| write.cell == Some(*cell));
        let bare: Vec<_> = cells.into_iter().filter(is_bare).collect();
        let harm = |own: &OwnWrite, kind| self.harm_of_write(sub, own.event, own.write, kind);

        // A write that crashed before its column was known may have been meant for the right cell.
        let may_be_right = |[row, col]: [i64; 2]| {
            col <= UNKNOWN_COLUMN && cells.iter().any(|&cell| place_of(cell)[0] == row)
        };
        let strays =
            own.iter().filter(|own| own.cell.is_none() && !may_be_right(self.place(own.write)));
        let strays =
            strays.filter(|own| !bare.is_empty() || !self.is_harmless(duty, own.event, own.write));
        let right = if let [only] = bare[..] { Some(only) } else { None };
        let mut harms: Vec<_> = strays
            .map(|own| harm(own, HarmKind::WrongCell { place: self.place(own.write), right }))
            .collect();
        if let Some(&bare) = bare.first().filter(|_| harms.is_empty()) {
            harms.push(match twins(&own) {
                // Either of the two may be the one that was meant for the bare cell.
                Some((cell, [first, second])) => Harm {
                    since: first.event,
                    suspects: [first, second]
                        .iter()
                        .flat_map(|own| self.lines_of(own.write))
                        .collect(),
                    ..harm(&second, HarmKind::WritesTwice { cell, bare })
                },
                None => self.omission(duty, HarmKind::LeavesBare { cell: bare }),
            });
        }
        harms.extend(odd_numbers(&own, cells).map(|(own, kind)| harm(&own, kind)));
        harms
    }

    /// Whether a write outside the call's tromino leaves nothing wrong behind. Some programs mark
    /// the defect, or fill all four cells and then put the hole back.
    fn is_harmless(&self, duty: Duty, event: usize, write: Write) -> bool {
        let call = &self.log.calls[duty.call];
        let is_there = |other: &Write| other.place == write.place;
        let is_on_board =
            cell_of(self.place(write)).is_some_and(|cell| self.tiling.size().contains(cell));
        if self.place(write) != place_of(duty.sub.hole()) {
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

    /// Adds the calls that were made as they should be to `sound`.
    fn harms_of_calls(&self, duty: Duty, sound: &mut Vec<Duty>) -> Vec<Harm> {
        let Duty { call, sub } = duty;
        let call = &self.log.calls[call];
        let task_of = |child: usize| self.roles.task(&self.log.calls[child]);
        let harm = |child: usize, parameter, kind| {
            let event = self.log.calls[child].events.start - 1;
            let line = self.line_of_argument(child, parameter);
            Harm {
                event,
                since: event,
                line: line.unwrap_or(self.plan.first_line()),
                suspects: Vec::from_iter(line),
                sub,
                kind,
            }
        };
        if sub.level() == 0 {
            // The line that makes the call is not to blame for the lack of a base case.
            let split = call
                .children
                .first()
                .map(|&child| harm(child, self.roles.side, HarmKind::SplitsOneCell));
            return Vec::from_iter(split.map(|harm| Harm { suspects: Vec::new(), ..harm }));
        }
        let quadrants = Quadrant::ALL.map(|quadrant| sub.child(quadrant));
        let callers_of = |quadrant: &SubBoard| -> Vec<usize> {
            call.children
                .iter()
                .copied()
                .filter(|&child| task_of(child).origin == place_of(quadrant.origin()))
                .collect()
        };
        let is_skipped = |quadrant: &&SubBoard| {
            call.has_returned && sub.level() > 1 && callers_of(quadrant).is_empty()
        };
        let skipped: Vec<_> = quadrants.iter().filter(is_skipped).map(SubBoard::origin).collect();
        let right = if let [only] = skipped[..] { Some(only) } else { None };

        let mut harms = Vec::new();
        for &child in &call.children {
            let task = task_of(child);
            let is_needless = self.log.calls[child].is_idle()
                && (sub.level() == 1 || call.children.len() > quadrants.len());
            let quadrant =
                quadrants.iter().find(|quadrant| place_of(quadrant.origin()) == task.origin);
            let wrong_origin = HarmKind::WrongOrigin { origin: task.origin, right };
            let wrong_axis = |given: [i64; 2], right: [i64; 2]| usize::from(given[0] == right[0]);
            let origin_parameter = self.roles.origin.indices
                [right.map_or(0, |right| wrong_axis(task.origin, place_of(right)))];
            if is_needless {
                continue;
            } else if task.side != sub.side() as i64 / 2 {
                harms.push(harm(child, self.roles.side, HarmKind::WrongSide { side: task.side }));
            } else if let Some(&quadrant) = quadrant {
                let right_hole = place_of(quadrant.hole());
                let has_right_hole =
                    |call: &usize| task_of(*call).hole.is_none_or(|hole| hole == right_hole);
                let rivals: Vec<_> =
                    callers_of(&quadrant).into_iter().filter(|&other| other != child).collect();
                let sound_rival = rivals.iter().copied().find(has_right_hole);
                match (task.hole.zip(self.roles.hole), sound_rival) {
                    // Nothing tells which of the two was meant for the quadrant that has none.
                    (_, Some(rival)) if has_right_hole(&child) => {
                        let [other, own] =
                            [rival, child].map(|call| harm(call, origin_parameter, wrong_origin));
                        if rival < child {
                            harms.push(Harm {
                                since: other.event,
                                suspects: [other.suspects, own.suspects.clone()].concat(),
                                ..own
                            });
                        }
                    }
                    (_, Some(_)) => harms.push(harm(child, origin_parameter, wrong_origin)),
                    (Some((hole, parameters)), None)
                        if hole != right_hole
                            && quadrant.level() > 0
                            && !self.covers_just(child, quadrant) =>
                    {
                        let kind = HarmKind::WrongHole { task, hole, right: quadrant.hole() };
                        harms.push(harm(
                            child,
                            parameters.indices[wrong_axis(hole, right_hole)],
                            kind,
                        ));
                    }
                    _ => sound.push(Duty { call: child, sub: quadrant }),
                }
            } else {
                harms.push(harm(child, origin_parameter, wrong_origin));
            }
        }
        if let Some(&origin) = skipped.first().filter(|_| harms.is_empty()) {
            harms.push(self.omission(duty, HarmKind::SkipsQuadrant { origin }));
        }
        harms
    }

    /// Whether `call` and those below it write all of `sub` but its hole, three cells each, and nothing else.
    fn covers_just(&self, call: usize, sub: SubBoard) -> bool {
        let events = self.log.calls[call].events.clone();
        let mut below =
            self.log.calls[call..].iter().take_while(|own| events.contains(&own.events.start));
        let written: BTreeSet<_> =
            self.log.writes_in(events.clone()).map(|write| self.place(write)).collect();
        below.all(|own| [0, 3].contains(&own.writes.len()))
            && sub.window().cells().filter(|&cell| cell != sub.hole()).map(place_of).eq(written)
    }

    /// The first write that gives a cell the number of a neighbour in another tromino.
    fn repeated_number(&self) -> Option<Harm> {
        let mut values = BTreeMap::new();
        (0..self.log.events.len()).find_map(|event| {
            let write = self.log.write_at(event)?;
            let [row, col] = self.place(write);
            let cell = cell_of([row, col]).filter(|&cell| self.tiling.size().contains(cell))?;
            let sub = self.tiling.covering(cell)?;
            let value = write.value?;
            values.insert(cell, value);
            let beside = [[row - 1, col], [row + 1, col], [row, col - 1], [row, col + 1]];
            let mut strangers = beside
                .into_iter()
                .filter_map(cell_of)
                .filter(|other| !sub.tromino().cells().contains(other));
            strangers.any(|other| values.get(&other) == Some(&value)).then(|| {
                let harm =
                    self.harm_of_write(sub, event, write, HarmKind::RepeatsNumber { cell, value });
                // Otherwise the fault is in the counting, wherever that is done.
                let is_own_fault = matches!(
                    self.plan.sites[write.site].kind,
                    SiteKind::Write { ignores_counter: true, .. }
                );
                if is_own_fault { harm } else { Harm { suspects: Vec::new(), ..harm } }
            })
        })
    }
}

/// What a function reads of a spoiled board can mislead any write or hole. So only the first harm
/// counts, and after it those in a call's origin or side.
fn beyond_doubt(mut harms: Vec<Harm>, is_spoiled: bool) -> Vec<Harm> {
    harms.sort_by_key(|harm| harm.since);
    let first = (!is_spoiled && !harms.is_empty()).then(|| harms.remove(0));
    harms.retain(|harm| {
        matches!(harm.kind, HarmKind::WrongOrigin { .. } | HarmKind::WrongSide { .. })
    });
    first.into_iter().chain(harms).collect()
}

/// The first two of `own` that write the same cell of their tromino.
fn twins(own: &[OwnWrite]) -> Option<(Cell, [OwnWrite; 2])> {
    own.iter().enumerate().find_map(|(index, &second)| {
        let &first = own[..index].iter().find(|first| first.cell == second.cell)?;
        Some((second.cell?, [first, second]))
    })
}

/// The writes that leave one of `cells` with another number than the tromino has. That is the
/// number of two of them, or else of the first.
fn odd_numbers(own: &[OwnWrite], cells: [Cell; 3]) -> impl Iterator<Item = (OwnWrite, HarmKind)> {
    let mut last: Vec<_> = cells
        .iter()
        .filter_map(|&cell| own.iter().rfind(|own| own.cell == Some(cell)))
        .copied()
        .collect();
    last.sort_by_key(|own| own.event);
    let right = match last.iter().filter_map(|own| own.write.value).collect::<Vec<_>>()[..] {
        [_, second, third] if second == third => Some(second),
        [first, _, _] => Some(first),
        _ => None,
    };
    last.into_iter().filter_map(move |own| {
        let kind =
            HarmKind::WrongNumber { cell: own.cell?, value: own.write.value?, right: right? };
        (own.write.value != right).then_some((own, kind))
    })
}
