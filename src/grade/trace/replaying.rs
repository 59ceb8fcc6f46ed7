//! Turns a trace into a run that the explorer can show, with the program's own source and names.

use std::collections::BTreeSet;

use super::harm::{Harm, name_of};
use super::log::MAX_EVENTS;
use super::log::{End, LogEventKind, LoggedCall};
use super::roles::{cell_of, place_of};
use super::{BlamedLine, Trace};
use crate::replay::program::{
    Arguments, CellWrite, Fragment, LineRole, Listing, ListingLine, MAX_DEPTH,
};
use crate::replay::recorded::{Commentary, CurrentLine, RecordedRun, Recording};
use crate::replay::{Call, Code, CodeName, LinePlace, Moment, Source, SourceLine};
use crate::text::Phrase;
use crate::text::notation::{Notation, printable};

const TAB_WIDTH: usize = 4;

/// The source and the narration of a traced run.
#[derive(Debug)]
struct TraceCommentary {
    trace: Trace,
    /// The event of the log that each recorded line stands for.
    events: Vec<usize>,
    first_harm: Option<Harm>,
}

impl Trace {
    /// The replay of this trace. `blamed` are the lines that other boards have shown to be wrong.
    /// They decide between two suspects that this board alone cannot tell apart.
    pub fn into_run(self, blamed: &[BlamedLine]) -> RecordedRun {
        let first_harm = self.first_harm(blamed);
        let mut recording = Recording::new(self.tiling);
        let mut events = Vec::new();
        let mut counter = 0;
        for (index, event) in self.log.events.iter().enumerate() {
            let call = &self.log.calls[event.call];
            let mut named = None;
            let mut written = None;
            match event.kind {
                LogEventKind::Begin => {
                    recording.enter(self.arguments_of(call));
                    if !call.is_idle() || self.roles.task(call).side > 1 {
                        let number = self.number_of(call);
                        counter = counter.max(number.unsigned_abs().into());
                        recording.begin_step(number);
                    }
                }
                LogEventKind::Call(child) => {
                    named = self.roles.task(&self.log.calls[child]).hole.and_then(cell_of)
                }
                LogEventKind::Write(write) => {
                    named = self.cell_written(write);
                    written = named.zip(write.value).map(|(cell, value)| CellWrite { cell, value });
                }
                // The log does not say on which line a base case returns, so its return is no step.
                LogEventKind::Return if call.is_idle() && self.roles.task(call).side <= 1 => {
                    recording.leave();
                    continue;
                }
                LogEventKind::Return => {}
            }
            let own_harm = first_harm.as_ref().filter(|harm| harm.event == index);
            let line = own_harm.map_or_else(|| self.line_of(index), |harm| harm.line);
            recording.add_line(LinePlace::File(line), named, counter, written);
            events.push(index);
            if let LogEventKind::Return = event.kind {
                recording.leave();
            }
        }
        recording.calls.abandon(recording.lines.len());
        recording.has_finished = self.log.end == End::Finished;
        recording.is_right = self.is_right;
        let harm = first_harm.as_ref().and_then(|harm| events.binary_search(&harm.event).ok());
        // Where no harm was found, the place to look at is the crash, or else the end.
        recording.harm = harm.or((!self.is_right).then(|| events.len() - 1));
        RecordedRun {
            recording,
            commentary: Box::new(TraceCommentary { trace: self, events, first_harm }),
        }
    }

    /// A sentence on the first thing that goes wrong.
    pub fn describe_failure(&self, notation: Notation) -> Phrase {
        self.first_harm(&[]).map_or_else(|| self.outcome(), |harm| harm.describe(notation))
    }

    /// The harm to show first. One with a suspect comes before any omission, because a wrong write
    /// or call elsewhere is often the reason for that.
    fn first_harm(&self, blamed: &[BlamedLine]) -> Option<Harm> {
        let harms = &self.findings.harms;
        let harm = harms.iter().find(|harm| !harm.suspects.is_empty()).or(harms.first())?;
        let culprit = harm
            .suspects
            .iter()
            .copied()
            .find(|&line| blamed.iter().any(|own| own.harm.line == line));
        Some(culprit.map_or_else(|| harm.clone(), |line| harm.done_by(line)))
    }

    fn outcome(&self) -> Phrase {
        let name = self.plan.name.clone();
        match &self.log.end {
            End::Finished if self.is_right => Phrase::TraceIsRight { name },
            End::Finished => Phrase::TraceIsWrong { name },
            End::TooDeep => Phrase::TraceTooDeep { name, depth: MAX_DEPTH },
            End::TooLong => Phrase::TraceTooLong { count: MAX_EVENTS },
            End::Crashed(error) => Phrase::TraceCrashes { name, error: error.clone() },
            End::Hung => Phrase::TraceHangs { name },
        }
    }

    fn line_of(&self, event: usize) -> SourceLine {
        let site = match self.log.events[event].kind {
            LogEventKind::Begin => return self.plan.first_line(),
            LogEventKind::Return => return self.plan.last_line(),
            LogEventKind::Write(write) => Some(write.site),
            LogEventKind::Call(child) => self.log.calls[child].data.site,
        };
        site.map_or(self.plan.first_line(), |site| self.plan.sites[site].line)
    }

    /// The arguments of `call`. A function that searches for its hole gets the hole that it should
    /// find.
    pub(super) fn arguments_of(&self, call: &LoggedCall) -> Arguments {
        let task = self.roles.task(call);
        let origin = self.on_board(task.origin).unwrap_or_default();
        let level = task.side.max(1).ilog2().min(self.tiling.k());
        task.arguments(place_of(self.tiling.whole().descendant(origin, level).hole()))
    }

    /// The number of the call's tromino: the value that it writes most often, and of equals the
    /// first.
    fn number_of(&self, call: &LoggedCall) -> i64 {
        let values: Vec<_> = self.log.own_writes(call).filter_map(|write| write.value).collect();
        let count = |value: &i64| values.iter().filter(|&other| other == value).count();
        values.iter().copied().rev().max_by_key(count).unwrap_or(0)
    }

    fn values_of(&self, call: usize) -> Vec<String> {
        let values = &self.log.calls[call].data.values;
        let shown = self.shown_parameters().map(|parameter| values[parameter]);
        shown.map(|value| value.map_or("-".to_owned(), |value| value.to_string())).collect()
    }

    /// The parameters whose values are shown. All of Python's are logged, but not all are numbers.
    fn shown_parameters(&self) -> impl Iterator<Item = usize> {
        (0..self.plan.parameters.len())
            .filter(|&parameter| self.log.calls[0].data.values[parameter].is_some())
    }
}

impl Commentary for TraceCommentary {
    fn source(&self) -> &dyn Source {
        self
    }

    fn function(&self) -> &str {
        &self.trace.plan.name
    }

    fn outcome(&self, _: &Recording, _: Listing) -> Phrase {
        self.trace.outcome()
    }

    fn narrate(&self, current: &CurrentLine) -> Vec<Phrase> {
        let trace = &self.trace;
        let event = self.events[current.index];
        if let Some(harm) = self.first_harm.as_ref().filter(|harm| harm.event == event) {
            return vec![harm.describe(current.notation)];
        }
        let line = trace.line_of(event).number;
        let call = &trace.log.calls[trace.log.events[event].call];
        let mut sequel = current.damage();
        let effect = match trace.log.events[event].kind {
            LogEventKind::Begin => {
                sequel = (call.is_idle() && call.has_returned).then_some(Phrase::WritesNothing);
                current.beginning(self.function())
            }
            LogEventKind::Call(child) => Phrase::LineCalls {
                line,
                call: format!("{}({})", self.function(), trace.values_of(child).join(", ")),
            },
            LogEventKind::Write(write) => {
                let is_off_board = current.recording.lines[current.index].named_cell.is_none();
                sequel = sequel.or(is_off_board.then_some(Phrase::WritesOffBoard));
                let cell = name_of(trace.place(write), current.notation);
                match write.value {
                    Some(value) => Phrase::LineWrites { line, value: value.to_string(), cell },
                    None => Phrase::LineTriesToWrite { line, cell },
                }
            }
            LogEventKind::Return => Phrase::BackToCaller,
        };
        let is_last = current.index + 1 == self.events.len();
        let stop = (is_last && !trace.is_right).then(|| trace.outcome());
        [effect].into_iter().chain(stop.or(sequel)).collect()
    }
}

impl Source for TraceCommentary {
    /// The function and its helpers, as far as they are in the file that is running.
    fn code(&self, moment: &Moment, _: Listing) -> Code {
        let plan = &self.trace.plan;
        let running = moment.line.and_then(|line| match line.place {
            LinePlace::File(own) => Some(own),
            _ => None,
        });
        let file = running.unwrap_or(plan.first_line()).file;
        let functions = plan.functions.iter().filter(|lines| lines.start().file == file);
        let numbers: BTreeSet<_> =
            functions.flat_map(|lines| lines.start().number..=lines.end().number).collect();
        let numbered = (1..).zip(plan.files[file].text.lines());
        let shown =
            numbered.filter(|(number, text)| numbers.contains(number) && !text.trim().is_empty());
        let shown: Vec<_> = shown
            .map(|(number, text)| (number, text.replace('\t', &" ".repeat(TAB_WIDTH))))
            .collect();
        // Indents are shown by their rank, and not their width, so that deep ones fit a narrow
        // pane.
        let margin_of = |text: &str| text.len() - text.trim_start().len();
        let margins: BTreeSet<_> = shown.iter().map(|(_, text)| margin_of(text)).collect();
        let harmful =
            self.first_harm.as_ref().filter(|harm| !harm.suspects.is_empty()).map(|harm| harm.line);
        let line = |(number, text): &(usize, String)| ListingLine {
            indent: margins.range(..margin_of(text)).count(),
            fragments: vec![Fragment {
                text: printable(text.trim()),
                is_changed: harmful == Some(SourceLine { file, number: *number }),
            }],
            role: LineRole::Structure,
            quadrant: None,
            number: Some(*number),
        };
        Code {
            name: CodeName::File(plan.files[file].file_name()),
            current: Vec::from_iter(
                shown.iter().position(|&(number, _)| running == Some(SourceLine { file, number })),
            ),
            lines: shown.iter().map(line).collect(),
            branch: None,
        }
    }

    fn variables(&self, _: Listing) -> Vec<String> {
        self.trace
            .shown_parameters()
            .map(|parameter| self.trace.plan.parameters[parameter].clone())
            .collect()
    }

    fn values(&self, call: &Call, _: bool, _: Notation) -> Vec<String> {
        self.trace.values_of(call.index)
    }

    fn counter(&self, _: Listing) -> Option<&'static str> {
        None
    }
}
