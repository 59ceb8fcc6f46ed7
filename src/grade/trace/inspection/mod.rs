//! Holds each call of a log against the textbook's, from the outermost down.
//!
//! A call should write the three cells of its tromino with one number, and call each quadrant once
//! with the right hole. One that was given wrong arguments is not examined, since it may do right by
//! them. Nor is anything blamed that did no harm.

mod calls;
mod writes;

use std::collections::{BTreeMap, BTreeSet};

use super::harm::{Harm, HarmKind};
use super::log::{End, Log, Write};
use super::plan::{Plan, SiteKind};
use super::roles::Roles;
use crate::board::tiling::{SubBoard, Tiling};
use crate::replay::SourceLine;
use calls::CheckedCalls;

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
            let mut harms = self.harms_of_writes(duty);
            let CheckedCalls { harms: of_calls, sound } = self.check_calls(duty);
            harms.extend(of_calls);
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
        match &self.plan.sites[self.log.calls[call].data.site?].kind {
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
        let call = &self.log.calls[duty.call];
        let event = call.events.end - 1;
        // A call that did nothing has left by the base case, which is near the top.
        let line = if call.is_idle() { self.plan.first_line() } else { self.plan.last_line() };
        Harm { event, since: event, line, suspects: Vec::new(), sub: duty.sub, kind }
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
