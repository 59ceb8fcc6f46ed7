//! Traces a function on many boards, and finds the lines that are to blame.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::blame::{BlamedLine, Evidence};
use super::harm::HarmKind;
use super::log::{End, SiteKind};
use super::repair::{Edit, Search};
use super::roles::place_of;
use super::{Trace, Tracer};
use crate::board::tiling::{Cell, Tiling};
use crate::grade::build::ProgramBuilder;
use crate::grade::check::Cause;
use crate::grade::launch::Error;
use crate::replay::SourceLine;
use crate::replay::program::{Arguments, Program, Slip};
use crate::replay::recorded::Recording;

/// A cause that was guessed from a printed board is checked against the traces up to this k.
const MAX_K_COMPARED: u32 = 3;
/// A repair is tried on every board up to that k, and on one in this many of the larger ones. It is
/// odd, so that their defects spread over both rows and columns.
const STRIDE_OF_LARGE_BOARDS: usize = 13;

/// What a function did on all the boards that it could be given.
#[derive(Debug)]
pub struct Survey {
    /// The function's name.
    pub function: String,
    pub passed: usize,
    pub tried: usize,
    /// Whether every board that was asked for could be traced.
    pub is_complete: bool,
    /// The lines to blame, the first cause first.
    pub lines: Vec<BlamedLine>,
    /// The traces up to [`MAX_K_COMPARED`], and any larger one that was the first to fail.
    traces: Vec<Trace>,
}

impl Survey {
    /// Traces each group of boards in `rounds`, which must have the smallest boards first. Stops
    /// after a group in which the function does not end.
    pub fn new(
        tracer: &Tracer,
        builder: &ProgramBuilder,
        rounds: &[Vec<Tiling>],
    ) -> Result<Self, Error> {
        let mut traces = Vec::new();
        for round in rounds {
            let possible: Vec<_> =
                round.iter().copied().filter(|&tiling| tracer.can_take(tiling)).collect();
            let found = tracer.trace_all(&builder.runner, &possible)?.into_iter().flatten();
            traces.extend(found.filter(|trace| tracer.is_conclusive(trace)));
            if traces.iter().any(|trace| matches!(trace.log.end, End::Hung | End::TooLong)) {
                break;
            }
        }
        let evidence = Evidence::of(&traces);
        let suspects = evidence.suspects();
        let unproved =
            if tracer.doubt().is_none() { evidence.lines_to_blame() } else { Vec::new() };
        let boards = boards_for_repair(tracer, rounds, &traces);
        let tried = traces.len();
        let passed = traces.iter().filter(|trace| trace.is_right).count();
        let first_failure = traces.iter().find(|trace| !trace.is_right).map(|trace| trace.tiling);
        // The large traces take most of the memory, so they go before the long search for a repair.
        traces.retain(|trace| {
            trace.tiling.k() <= MAX_K_COMPARED || Some(trace.tiling) == first_failure
        });
        let repair = find_repair(tracer, builder, &traces, suspects, &boards)?;
        let lines = match traces.iter().find(|trace| !trace.is_right).zip(repair) {
            Some((trace, edit)) => {
                vec![BlamedLine::new(trace, trace.first_harm(), edit.line, Some(edit))]
            }
            None => unproved,
        };
        let is_complete = tried == rounds.iter().map(Vec::len).sum::<usize>();
        let function = tracer.function().to_owned();
        Ok(Self { function, passed, tried, is_complete, lines, traces })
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
                .any(|change| self.traces.iter().all(|trace| trace.behaves_like(&change.program))),
        }
    }
}

/// A cell that a call writes or is given as its hole. Traces and recordings are compared by these.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NamedCell {
    origin: [i128; 2],
    side: i128,
    cell: [i128; 2],
}

/// The hole of the call with `arguments`, and the cells that it has `written`. The hole of a 1×1
/// and the writes of a 2×2 are left out, since correct programs differ in those.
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
    /// in any order. That cannot be shown of a function that searches for its hole.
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

/// The change of one token that makes the function right, if there is one. It must mend all the
/// `boards`, and is first looked for among the `suspects`.
fn find_repair(
    tracer: &Tracer,
    builder: &ProgramBuilder,
    traces: &[Trace],
    suspects: BTreeSet<SourceLine>,
    boards: &[Tiling],
) -> Result<Option<Edit>, Error> {
    let failing = traces.iter().filter(|trace| !trace.is_right);
    // A larger board rules out more of the edits at once.
    let Some(telling) = failing.min_by_key(|trace| trace.tiling.k().abs_diff(MAX_K_COMPARED))
    else {
        return Ok(None);
    };
    // The lines that do no harm themselves come last, in case there is no room for them.
    let plan = &telling.plan;
    let numbered = |lines: &RangeInclusive<SourceLine>| {
        let file = lines.start().file;
        (lines.start().number..=lines.end().number).map(move |number| SourceLine { file, number })
    };
    let mut others: Vec<_> =
        plan.functions.iter().flat_map(numbered).filter(|line| !suspects.contains(line)).collect();
    let has_effect = |line: &SourceLine| {
        plan.sites
            .iter()
            .any(|site| site.line == *line && !matches!(site.kind, SiteKind::Test { .. }))
    };
    others.sort_by_key(has_effect);
    let lines = [Vec::from_iter(suspects), others];
    Search { lines, failing: telling.tiling, boards }.run(tracer, builder)
}

/// The boards that a repair must get right: all the small ones, and some of the large.
fn boards_for_repair(tracer: &Tracer, rounds: &[Vec<Tiling>], traces: &[Trace]) -> Vec<Tiling> {
    let is_small = |tiling: &Tiling| tiling.k() <= MAX_K_COMPARED;
    let small =
        rounds.iter().flatten().copied().filter(|&own| is_small(&own) && tracer.can_take(own));
    let large = traces.iter().map(|trace| trace.tiling).filter(|own| !is_small(own));
    small.chain(large.step_by(STRIDE_OF_LARGE_BOARDS)).collect()
}
