//! Traces a function on many boards.

use std::collections::BTreeSet;

use super::harm::HarmKind;
use super::log::End;
use super::roles::place_of;
use super::{Trace, Tracer};
use crate::board::tiling::{Cell, Tiling};
use crate::check::Cause;
use crate::judge::launch::{Error, Runner};
use crate::replay::SourceLine;
use crate::replay::program::{Arguments, Program, Slip};
use crate::replay::recorded::Recording;

/// Boards of this k show a mistake well. Larger boards are traced only if none has failed yet.
const TELLING_K: u32 = 3;
/// A function that cannot be given every board must pass this many to be called right. It is the
/// number of boards with k = 1 or k = 2.
const MIN_BOARDS_FOR_RIGHT: usize = 20;
/// A repair is first tried on about this many boards of each size.
const BOARDS_OF_EACH_SIZE: usize = 16;

/// What a function did on all the boards that it could be given.
#[derive(Debug)]
pub struct Survey {
    /// The function's name.
    pub function: String,
    pub passed: usize,
    pub tried: usize,
    /// Whether every board that was asked for could be traced.
    is_complete: bool,
    /// The boards on which a repair is tried before it is built, the smallest first.
    pub(super) boards: Vec<Tiling>,
    /// The traces up to [`TELLING_K`], and any larger one that was the first to fail.
    traces: Vec<Trace>,
}

impl Survey {
    /// Traces each group of boards in `rounds`, which must have the smallest boards first.
    pub fn new(tracer: &Tracer, runner: &Runner, rounds: &[Vec<Tiling>]) -> Result<Self, Error> {
        let mut traces = Vec::new();
        let mut boards = Vec::new();
        for round in rounds {
            let possible: Vec<_> =
                round.iter().copied().filter(|&tiling| tracer.can_take(tiling)).collect();
            // An odd stride spreads the defects over both rows and columns.
            boards.extend(possible.iter().step_by((possible.len() / BOARDS_OF_EACH_SIZE) | 1));
            let found = tracer.trace_all(runner, &possible)?.into_iter().flatten();
            traces.extend(found.filter(|trace| tracer.is_conclusive(trace)));
            let has_hung =
                traces.iter().any(|trace| matches!(trace.log.end, End::Hung | End::TooLong));
            let has_shown_enough = round.iter().any(|tiling| tiling.k() >= TELLING_K)
                && traces.iter().any(|trace| !trace.is_right);
            if has_hung || has_shown_enough {
                break;
            }
        }
        let tried = traces.len();
        let passed = traces.iter().filter(|trace| trace.is_right).count();
        let first_failure = traces.iter().find(|trace| !trace.is_right).map(|trace| trace.tiling);
        // Large traces take most of the memory, so drop them before the long search for a repair.
        traces.retain(|trace| trace.tiling.k() <= TELLING_K || Some(trace.tiling) == first_failure);
        let is_complete = tried == rounds.iter().map(Vec::len).sum::<usize>();
        let function = tracer.function().to_owned();
        Ok(Self { function, passed, tried, is_complete, boards, traces })
    }

    /// Whether the function got every board right, and was given enough to be called right.
    pub fn is_right(&self) -> bool {
        self.passed == self.tried && (self.is_complete || self.tried >= MIN_BOARDS_FOR_RIGHT)
    }

    /// Whether the traces are enough to call the function either right or wrong.
    pub fn is_telling(&self) -> bool {
        self.is_right() || self.passed < self.tried
    }

    /// The trace of the smallest board that comes out wrong.
    pub fn first_failure(&self) -> Option<&Trace> {
        self.traces.iter().find(|trace| !trace.is_right)
    }

    /// Returns the failing traces of a single board size, chosen to be large enough to rule out
    /// most edits and small enough to run quickly.
    pub(super) fn telling_failures(&self) -> Vec<&Trace> {
        let failing = || self.traces.iter().filter(|trace| !trace.is_right);
        let k = failing().map(|trace| trace.tiling.k()).min_by_key(|k| k.abs_diff(TELLING_K));
        failing().filter(|trace| Some(trace.tiling.k()) == k).collect()
    }

    /// The line of each harm on each of the boards.
    pub(super) fn lines_of_harms(&self) -> impl Iterator<Item = SourceLine> {
        let traces = self.traces.iter();
        traces.flat_map(|trace| trace.harms.iter().map(|harm| trace.line_of(harm.event)))
    }

    /// Whether the function really makes the mistake that a printed board suggests.
    pub fn agrees_with(&self, cause: &Cause) -> bool {
        let mut harms = self.traces.iter().flat_map(|trace| &trace.harms).map(|harm| harm.kind);
        match cause {
            Cause::SwappedCoordinates => self.first_failure().is_none(),
            Cause::NumbersRepeat => {
                harms.any(|kind| matches!(kind, HarmKind::RepeatsNumber { .. }))
            }
            Cause::Slip { slip: Slip::GlobalT, .. } => {
                harms.any(|kind| matches!(kind, HarmKind::WrongNumber { .. }))
            }
            _ if self.first_failure().is_none() => false,
            _ => cause
                .changes()
                .iter()
                .any(|change| self.traces.iter().all(|trace| trace.behaves_like(&change.program))),
        }
    }
}

/// A cell that a call writes or is given as its hole. A trace is compared with a recording by
/// comparing their sets of these cells.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NamedCell {
    origin: [i128; 2],
    side: i128,
    cell: [i128; 2],
}

/// Returns the hole of the call with `arguments`, and the cells that it has `written`. The hole of
/// a 1×1 and the writes of a 2×2 are left out, since correct programs differ in those.
fn named_cells(
    Arguments { tr, tc, dr, dc, size }: Arguments,
    written: impl Iterator<Item = Cell>,
) -> impl Iterator<Item = NamedCell> {
    let hole = (size >= 2).then_some([dr, dc]);
    let written = written.filter(move |_| size > 2).map(|cell| place_of(cell).map(i128::from));
    hole.into_iter().chain(written).map(move |cell| NamedCell {
        origin: [tr, tc],
        side: size,
        cell,
    })
}

impl Trace {
    /// Whether the function gives each call the same hole as `program`, and writes the same cells,
    /// in any order. Always false for a function that searches the board for its hole.
    fn behaves_like(&self, program: &Program) -> bool {
        let recording = Recording::of_program(program, self.tiling);
        let recorded = recording.calls.iter().enumerate().flat_map(|(index, call)| {
            named_cells(call.data.arguments, recording.own_writes(index).map(|write| write.cell))
        });
        let traced = self.log.calls.iter().flat_map(|call| {
            let written = self.log.own_writes(call).filter_map(|write| self.cell_written(write));
            named_cells(self.arguments_of(call), written)
        });
        self.roles.hole.is_some() && BTreeSet::from_iter(traced) == BTreeSet::from_iter(recorded)
    }
}
