//! Decides, from the harms on all the boards that were tried, which lines are to blame.

use std::collections::{BTreeMap, BTreeSet};

use super::Trace;
use super::harm::Harm;
use crate::board::tiling::Tiling;
use crate::replay::SourceLine;

/// A line that is to blame, with the first harm that it did.
#[derive(Clone, Debug)]
pub struct Blame {
    pub tiling: Tiling,
    pub harm: Harm,
}

/// In how many calls a line ran, and in how many of those it was a suspect.
#[derive(Clone, Copy, Default)]
struct Record {
    runs: usize,
    suspected: usize,
}

impl Record {
    /// Whether it is suspected both as often and as regularly as `other`, and in one of those more.
    fn is_worse_than(self, other: Self) -> bool {
        let regularity = (self.suspected * other.runs).cmp(&(other.suspected * self.runs));
        let frequency = self.suspected.cmp(&other.suspected);
        regularity.is_ge() && frequency.is_ge() && regularity.then(frequency).is_gt()
    }
}

/// The lines to blame, in the order of the source. `traces` must have the smallest boards first.
///
/// A harm with one suspect convicts it. One with several is put down to a line that is convicted
/// already, or else to one whose record is plainly the worst. Otherwise no line is named for it.
pub fn lines_to_blame(traces: &[Trace]) -> Vec<Blame> {
    let harms = || {
        traces
            .iter()
            .flat_map(|trace| trace.findings.harms.iter().map(move |harm| (trace.tiling, harm)))
    };
    let records = records(traces);
    let convicted: BTreeSet<_> =
        harms().filter_map(|(_, harm)| only(harm.suspects.iter().copied())).collect();
    let mut blames = BTreeMap::new();
    for (tiling, harm) in harms() {
        let suspects = || harm.suspects.iter().copied();
        let is_worst = |line: &SourceLine| {
            suspects().all(|other| other == *line || records[line].is_worse_than(records[&other]))
        };
        let culprit =
            suspects().find(|line| convicted.contains(line)).or_else(|| suspects().find(is_worst));
        if let Some(line) = culprit {
            blames.entry(line).or_insert_with(|| Blame { tiling, harm: harm.done_by(line) });
        }
    }
    blames.into_values().collect()
}

fn records(traces: &[Trace]) -> BTreeMap<SourceLine, Record> {
    let mut records: BTreeMap<_, Record> = BTreeMap::new();
    for findings in traces.iter().map(|trace| &trace.findings) {
        for (&line, runs) in &findings.runs {
            records.entry(line).or_default().runs += runs;
        }
        let in_each_call = findings
            .harms
            .iter()
            .flat_map(|harm| harm.suspects.iter().map(|&line| (line, harm.sub.number())));
        for (line, _) in in_each_call.collect::<BTreeSet<_>>() {
            records.entry(line).or_default().suspected += 1;
        }
    }
    records
}

/// The one line that all of `lines` are.
fn only(mut lines: impl Iterator<Item = SourceLine>) -> Option<SourceLine> {
    let first = lines.next()?;
    lines.all(|line| line == first).then_some(first)
}
