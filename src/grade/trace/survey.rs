//! Tests a function on many boards, and sums up what their traces show.

use std::collections::BTreeSet;

use super::blame::{self, Blame};
use super::harm::HarmKind;
use super::log::End;
use super::roles::{Task, cell_of, place_of};
use super::{Trace, Tracer};
use crate::board::tiling::Tiling;
use crate::grade::check::Cause;
use crate::grade::launch::{Error, Runner};
use crate::replay::SourceLine;
use crate::replay::program::{Arguments, Program, Slip};
use crate::replay::recorded::Recording;
use crate::text::Phrase;
use crate::text::notation::Notation;

/// Traces are compared with a cause on boards up to this size.
const MAX_K_COMPARED: u32 = 3;

/// What a function did on all the boards that it could be given.
#[derive(Debug)]
pub struct Survey {
    pub function: String,
    pub passed: usize,
    pub tried: usize,
    /// Whether it could be given every board that was meant.
    pub is_complete: bool,
    pub lines: Vec<BlamedLine>,
    /// The traces up to [`MAX_K_COMPARED`], and any larger one that was the first to fail.
    traces: Vec<Trace>,
}

#[derive(Debug)]
pub struct BlamedLine {
    /// The file's path within the submission.
    pub file: String,
    pub number: usize,
    pub text: String,
    blame: Blame,
}

/// A cell that a call is given as its hole or writes, as a trace and a recording both have it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NamedCell {
    origin: [i128; 2],
    side: i128,
    cell: [i128; 2],
}

impl BlamedLine {
    pub(super) fn line(&self) -> SourceLine {
        self.blame.harm.line
    }

    /// The smallest board on which it does harm.
    pub fn tiling(&self) -> Tiling {
        self.blame.tiling
    }

    pub fn describe(&self, notation: Notation) -> Phrase {
        self.blame.harm.describe(notation)
    }
}

impl Survey {
    /// Traces the boards of each of `rounds`, which go from the smallest up, until one hangs.
    pub fn new(tracer: &Tracer, runner: &Runner, rounds: &[Vec<Tiling>]) -> Result<Self, Error> {
        let mut traces = Vec::new();
        for round in rounds {
            let possible: Vec<_> =
                round.iter().copied().filter(|&tiling| tracer.can_take(tiling)).collect();
            let found = tracer.trace_all(runner, &possible)?.into_iter().flatten();
            traces.extend(found.filter(|trace| tracer.is_conclusive(trace)));
            if traces.iter().any(|trace| matches!(trace.log.end, End::Hung | End::TooLong)) {
                break;
            }
        }
        let as_line = |blame: Blame| {
            let plan = &traces[0].plan;
            BlamedLine {
                file: plan.files[blame.harm.line.file].place.display().to_string(),
                number: blame.harm.line.number,
                text: plan.text_of(blame.harm.line).trim().to_owned(),
                blame,
            }
        };
        let lines = blame::lines_to_blame(&traces).into_iter().map(as_line).collect();
        let tried = traces.len();
        let passed = traces.iter().filter(|trace| trace.is_right).count();
        let first_failure = traces.iter().find(|trace| !trace.is_right).map(|trace| trace.tiling);
        traces.retain(|trace| {
            trace.tiling.k() <= MAX_K_COMPARED || Some(trace.tiling) == first_failure
        });
        let is_complete = tried == rounds.iter().map(Vec::len).sum::<usize>();
        Ok(Self {
            function: tracer.function().to_owned(),
            passed,
            tried,
            is_complete,
            lines,
            traces,
        })
    }

    /// The trace of the smallest board that comes out wrong.
    pub fn first_failure(&self) -> Option<&Trace> {
        self.traces.iter().find(|trace| !trace.is_right)
    }

    /// Whether the function really makes the mistake that was guessed from a printed board.
    pub fn agrees_with(&self, cause: &Cause) -> bool {
        let shows = |test: fn(&HarmKind) -> bool| {
            self.traces.iter().flat_map(|trace| &trace.findings.harms).any(|harm| test(&harm.kind))
        };
        match cause {
            Cause::SwappedCoordinates => self.first_failure().is_none(),
            Cause::NumbersRepeat => shows(|kind| matches!(kind, HarmKind::RepeatsNumber { .. })),
            Cause::Slip { slip: Slip::GlobalT, .. } => {
                shows(|kind| matches!(kind, HarmKind::WrongNumber { .. }))
            }
            _ if self.first_failure().is_none() => false,
            _ => cause
                .changes()
                .iter()
                .any(|change| self.traces.iter().all(|trace| trace.does_as(&change.program))),
        }
    }
}

impl Trace {
    /// Whether it gives each call the hole that `program` does, and writes the same cells, in any
    /// order. What a 2×2 does is left out, since correct programs differ in that.
    fn does_as(&self, program: &Program) -> bool {
        self.named_cells() == named_cells_of(&Recording::of_program(program, self.tiling))
    }

    fn named_cells(&self) -> BTreeSet<NamedCell> {
        let mut named = BTreeSet::new();
        for call in self.log.calls.iter() {
            let Task { origin, hole, side } = self.roles.task(call);
            let places =
                self.log.own_writes(call).map(|write| self.roles.counted_from_0(write.place));
            let is_on_board = |place: &[i64; 2]| {
                cell_of(*place).is_some_and(|cell| self.tiling.size().contains(cell))
            };
            let written = places.filter(|place| side > 2 && is_on_board(place));
            named.extend(hole.filter(|_| side >= 2).into_iter().chain(written).map(|cell| {
                NamedCell {
                    origin: origin.map(i128::from),
                    side: side.into(),
                    cell: cell.map(i128::from),
                }
            }));
        }
        named
    }
}

fn named_cells_of(recording: &Recording) -> BTreeSet<NamedCell> {
    let mut named = BTreeSet::new();
    for line in &recording.lines {
        let Arguments { tr, tc, dr, dc, size } = recording.calls[line.call].data.arguments;
        let hole = (size >= 2).then_some([dr, dc]);
        let written =
            line.write.filter(|_| size > 2).map(|write| place_of(write.cell).map(i128::from));
        named.extend(hole.into_iter().chain(written).map(|cell| NamedCell {
            origin: [tr, tc],
            side: size,
            cell,
        }));
    }
    named
}
