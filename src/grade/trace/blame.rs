//! Decides from the harms on many boards which lines are wrong, where no one change mends them all.
//!
//! A harm shows at a write or a call, but that line may be innocent. So a line is named only if the
//! test that let it run, and the values that it reads, are beyond doubt. Otherwise the test or the
//! value is named, if there is just one, or else nothing is.

use std::collections::{BTreeMap, BTreeSet};

use super::Trace;
use super::harm::Harm;
use super::log::{LocalVariable, Plan};
use super::repair::Edit;
use crate::board::tiling::Tiling;
use crate::replay::SourceLine;
use crate::text::Phrase;
use crate::text::notation::{Notation, printable};

/// A pupil is shown at most this many lines.
const MAX_LINES: usize = 3;

/// A line of the pupil's source that is wrong.
#[derive(Debug)]
pub struct BlamedLine {
    /// The file's path within the submission.
    pub file: String,
    pub number: usize,
    pub text: String,
    /// The change that mends it, if one is known.
    pub repair: Option<Edit>,
    /// The smallest board on which the line does harm.
    pub tiling: Tiling,
    pub(super) line: SourceLine,
    /// The first harm that it does there, and how the line turned out before that if it is a test.
    harm: Option<Harm>,
    outcome: Option<Phrase>,
}

impl BlamedLine {
    /// `line`, which is the cause of `harm` in `trace`.
    pub(super) fn new(
        trace: &Trace,
        harm: Option<&Harm>,
        line: SourceLine,
        repair: Option<Edit>,
    ) -> Self {
        Self {
            file: trace.plan.files[line.file].place.display().to_string(),
            number: line.number,
            text: trace.plan.text_of(line).trim().to_owned(),
            repair,
            tiling: trace.tiling,
            line,
            outcome: harm.and_then(|harm| trace.describe_test(trace.event_on(line, harm)?)),
            harm: harm.cloned(),
        }
    }

    /// Says what goes wrong on that board, with the values.
    pub fn describe(&self, notation: Notation) -> Vec<Phrase> {
        self.outcome
            .iter()
            .cloned()
            .chain(self.harm.iter().map(|harm| harm.describe(notation)))
            .collect()
    }

    /// Says which change mends the line, if one is known.
    pub fn describe_repair(&self) -> Option<Phrase> {
        let Edit { old, new, .. } = self.repair.as_ref()?;
        Some(Phrase::LineIsMendedBy { line: self.number, old: printable(old), new: printable(new) })
    }
}

/// A harm, and the line that it points to.
struct Accusation<'a> {
    trace: &'a Trace,
    harm: &'a Harm,
    line: SourceLine,
}

/// What the traces show of each line that writes or calls.
pub struct Evidence<'a> {
    /// The smallest boards come first.
    traces: &'a [Trace],
    /// In how many calls each line ran, and in how many it did harm.
    runs: BTreeMap<SourceLine, usize>,
    harmful_runs: BTreeMap<SourceLine, usize>,
}

impl<'a> Evidence<'a> {
    /// The evidence of `traces`, which must have the smallest boards first.
    pub fn of(traces: &'a [Trace]) -> Self {
        let mut evidence = Self { traces, runs: BTreeMap::new(), harmful_runs: BTreeMap::new() };
        for findings in traces.iter().map(|trace| &trace.findings) {
            for (&line, runs) in &findings.runs {
                *evidence.runs.entry(line).or_default() += runs;
            }
            let harms = findings.harms.iter();
            let calls = harms.filter_map(|harm| Some((harm.suspect?, harm.sub.number())));
            for (line, _) in calls.collect::<BTreeSet<_>>() {
                *evidence.harmful_runs.entry(line).or_default() += 1;
            }
        }
        evidence
    }

    /// The lines at which any harm shows, and the tests that let those run.
    pub fn suspects(&self) -> BTreeSet<SourceLine> {
        let of_harm = |trace: &Trace, harm: &Harm| {
            let tests = harm.tests.iter().map(|&event| trace.line_of(event));
            harm.suspect.into_iter().chain(tests).collect::<Vec<_>>()
        };
        self.harms().flat_map(|(trace, harm)| of_harm(trace, harm)).collect()
    }

    /// The lines to blame, the first cause first.
    pub fn lines_to_blame(&self) -> Vec<BlamedLine> {
        let mut accusations: Vec<Accusation> = Vec::new();
        let proved: BTreeSet<_> = self.harms().filter_map(|(_, harm)| self.culprit(harm)).collect();
        for (trace, harm) in self.harms() {
            let line = match harm.tests[..] {
                _ if harm.suspect.is_some_and(|line| proved.contains(&line)) => harm.suspect,
                [test] if harm.suspect.is_some() => Some(trace.line_of(test)),
                [test] => Some(trace.line_of_branch(test)),
                _ => None,
            };
            let is_new = |line: &SourceLine| accusations.iter().all(|own| own.line != *line);
            if let Some(line) = line.filter(is_new) {
                accusations.push(Accusation { trace, harm, line });
            }
        }
        let Some(plan) = self.traces.first().map(|trace| &*trace.plan) else { return Vec::new() };
        // A variable that is set in several places may have got a wrong value in any of them.
        let is_set_often = |variable: &LocalVariable| variable.set_on.len() > 1;
        accusations.retain(|own| !plan.locals_read_on(own.line).any(is_set_often));
        let shared = self.doubtful_lines_behind(&accusations, plan);
        let blame =
            |Accusation { trace, harm, line }| BlamedLine::new(trace, Some(harm), line, None);
        match Vec::from_iter(shared)[..] {
            [] => accusations.into_iter().take(MAX_LINES).map(blame).collect(),
            [line] => vec![blame(Accusation { line, ..accusations[0] })],
            _ => Vec::new(),
        }
    }

    fn harms(&self) -> impl Iterator<Item = (&'a Trace, &'a Harm)> + use<'a> {
        let of_trace =
            |trace: &'a Trace| trace.findings.harms.iter().map(move |harm| (trace, harm));
        self.traces.iter().flat_map(of_trace)
    }

    /// The suspect of `harm`, if no test can be the cause. A line that does harm whenever it runs
    /// has no test to excuse it.
    fn culprit(&self, harm: &Harm) -> Option<SourceLine> {
        let is_never_right = |line: &SourceLine| self.harmful_runs.get(line) >= self.runs.get(line);
        harm.suspect.filter(|line| harm.tests.is_empty() || is_never_right(line))
    }

    /// The lines that set a value on which several of the `accusations` depend, and on which no
    /// line depends that always does its job.
    fn doubtful_lines_behind(
        &self,
        accusations: &[Accusation],
        plan: &Plan,
    ) -> BTreeSet<SourceLine> {
        let sound = self.runs.keys().filter(|line| !self.harmful_runs.contains_key(line));
        let cleared: BTreeSet<_> = sound.flat_map(|&line| plan.lines_behind(line)).collect();
        let behind: Vec<_> = accusations.iter().map(|own| plan.lines_behind(own.line)).collect();
        let is_shared =
            |line: &SourceLine| behind.iter().filter(|own| own.contains(line)).count() > 1;
        behind
            .iter()
            .flatten()
            .copied()
            .filter(|line| !cleared.contains(line) && is_shared(line))
            .collect()
    }
}

impl Plan {
    fn locals_read_on(&self, line: SourceLine) -> impl Iterator<Item = &LocalVariable> {
        self.locals.iter().filter(move |variable| variable.read_on.contains(&line))
    }

    /// The lines that work out the local variables on which `line` depends, directly or not.
    fn lines_behind(&self, line: SourceLine) -> BTreeSet<SourceLine> {
        let mut found = BTreeSet::new();
        let mut waiting = vec![line];
        while let Some(line) = waiting.pop() {
            let setters = self.locals_read_on(line).flat_map(|variable| &variable.set_on);
            waiting.extend(setters.filter(|&&own| found.insert(own)));
        }
        found
    }
}
