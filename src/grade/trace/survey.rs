//! Traces a function on many boards, and decides from all their harms which lines are to blame.

use std::collections::{BTreeMap, BTreeSet};

use super::harm::{Harm, HarmKind};
use super::log::End;
use super::roles::place_of;
use super::{Trace, Tracer};
use crate::board::tiling::{Cell, Tiling};
use crate::grade::check::Cause;
use crate::grade::launch::{Error, Runner};
use crate::replay::SourceLine;
use crate::replay::program::{Arguments, Program, Slip};
use crate::replay::recorded::Recording;
use crate::text::Phrase;
use crate::text::notation::Notation;

/// A cause that was guessed from a printed board is checked against the traces up to this k.
const MAX_K_COMPARED: u32 = 3;

/// What a function did on all the boards that it could be given.
#[derive(Debug)]
pub struct Survey {
    /// The function's name.
    pub function: String,
    pub passed: usize,
    pub tried: usize,
    /// Whether every board that was asked for could be traced.
    pub is_complete: bool,
    /// The lines to blame, in the order of the source.
    pub lines: Vec<BlamedLine>,
    /// The traces up to [`MAX_K_COMPARED`], and any larger one that was the first to fail.
    traces: Vec<Trace>,
}

/// A line of the pupil's source that is wrong.
#[derive(Debug)]
pub struct BlamedLine {
    /// The file's path within the submission.
    pub file: String,
    pub number: usize,
    pub text: String,
    /// The smallest board on which the line does harm.
    pub tiling: Tiling,
    /// The first harm that it does there.
    pub(super) harm: Harm,
}

impl BlamedLine {
    /// `harm` must have just one suspect, which is its line.
    fn new(trace: &Trace, harm: Harm) -> Self {
        Self {
            file: trace.plan.files[harm.line.file].place.display().to_string(),
            number: harm.line.number,
            text: trace.plan.text_of(harm.line).trim().to_owned(),
            tiling: trace.tiling,
            harm,
        }
    }

    /// Says what the line does wrong on that board, with the values.
    pub fn describe(&self, notation: Notation) -> Phrase {
        self.harm.describe(notation)
    }
}

impl Survey {
    /// Traces each group of boards in `rounds`, which must have the smallest boards first. Stops
    /// after a group in which the function does not end.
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
        let lines = lines_to_blame(&traces);
        let tried = traces.len();
        let passed = traces.iter().filter(|trace| trace.is_right).count();
        let first_failure = traces.iter().find(|trace| !trace.is_right).map(|trace| trace.tiling);
        traces.retain(|trace| {
            trace.tiling.k() <= MAX_K_COMPARED || Some(trace.tiling) == first_failure
        });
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

/// In how many calls a line ran, and in how many of those it was a suspect.
#[derive(Clone, Copy, Default)]
struct LineStatistics {
    runs: usize,
    suspected: usize,
}

impl LineStatistics {
    /// Whether this line is suspected at least as often as `other` and in at least as large a share
    /// of its runs, and exceeds it in one of the two.
    fn is_worse_than(self, other: Self) -> bool {
        let regularity = (self.suspected * other.runs).cmp(&(other.suspected * self.runs));
        let frequency = self.suspected.cmp(&other.suspected);
        regularity.is_ge() && frequency.is_ge() && regularity.then(frequency).is_gt()
    }
}

/// The lines to blame, in the order of the source. `traces` must have the smallest boards first.
///
/// A harm with one suspect proves that line wrong. A harm with several is blamed on one that is
/// proved wrong elsewhere, or else on one that is clearly suspected most. Failing that, no line is
/// named for it.
fn lines_to_blame(traces: &[Trace]) -> Vec<BlamedLine> {
    let harms = || {
        traces.iter().flat_map(|trace| trace.findings.harms.iter().map(move |harm| (trace, harm)))
    };
    let statistics = statistics(traces);
    let proved_wrong: BTreeSet<_> =
        harms().filter_map(|(_, harm)| only(harm.suspects.iter().copied())).collect();
    let mut blames = BTreeMap::new();
    for (trace, harm) in harms() {
        let suspects = || harm.suspects.iter().copied();
        let is_worst = |line: &SourceLine| {
            suspects()
                .all(|other| other == *line || statistics[line].is_worse_than(statistics[&other]))
        };
        let culprit = suspects()
            .find(|line| proved_wrong.contains(line))
            .or_else(|| suspects().find(is_worst));
        if let Some(line) = culprit {
            blames.entry(line).or_insert_with(|| BlamedLine::new(trace, harm.done_by(line)));
        }
    }
    blames.into_values().collect()
}

fn statistics(traces: &[Trace]) -> BTreeMap<SourceLine, LineStatistics> {
    let mut statistics: BTreeMap<_, LineStatistics> = BTreeMap::new();
    for findings in traces.iter().map(|trace| &trace.findings) {
        for (&line, runs) in &findings.runs {
            statistics.entry(line).or_default().runs += runs;
        }
        let in_each_call = findings
            .harms
            .iter()
            .flat_map(|harm| harm.suspects.iter().map(|&line| (line, harm.sub.number())));
        for (line, _) in in_each_call.collect::<BTreeSet<_>>() {
            statistics.entry(line).or_default().suspected += 1;
        }
    }
    statistics
}

/// The line that all of `lines` are equal to, if there is one.
fn only(mut lines: impl Iterator<Item = SourceLine>) -> Option<SourceLine> {
    let first = lines.next()?;
    lines.all(|line| line == first).then_some(first)
}
