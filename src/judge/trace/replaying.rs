//! Turns a trace into a run that the explorer can show, with the program's own source and names.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::harm::{Harm, name_of};
use super::log::MAX_EVENTS;
use super::log::{End, LogEventKind, LoggedCall, SiteKind};
use super::roles::{cell_of, place_of};
use super::{MendedLine, Trace};
use crate::judge::text::Message;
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
    stop: Option<Stop>,
}

/// The point in the replay that the key for the first mistake jumps to.
#[derive(Debug)]
struct Stop {
    event: usize,
    /// The line that is shown for the event.
    line: SourceLine,
    /// The fix for `line`, if that line is proved wrong rather than just where the harm shows.
    repair: Option<Message>,
    harm: Harm,
}

impl Trace {
    /// Converts the trace into a replay. `mended` are the lines that a repair has proved wrong.
    pub fn into_run(self, mended: &[MendedLine]) -> RecordedRun {
        let stop = self.first_stop(mended);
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
                LogEventKind::Call(child) => named = self.task_of(child).hole.and_then(cell_of),
                LogEventKind::Write(write) => {
                    named = self.cell_written(write);
                    written = named.zip(write.value).map(|(cell, value)| CellWrite { cell, value });
                }
                // The log does not say on which line a base case returns, so no line is recorded.
                LogEventKind::Return if call.is_idle() && self.roles.task(call).side <= 1 => {
                    recording.leave();
                    continue;
                }
                LogEventKind::Return | LogEventKind::Test(_) => {}
            }
            let own_stop = stop.as_ref().filter(|stop| stop.event == index);
            let line = own_stop.map_or_else(|| self.line_of(index), |stop| stop.line);
            recording.add_line(LinePlace::File(line), named, counter, written);
            events.push(index);
            if let LogEventKind::Return = event.kind {
                recording.leave();
            }
        }
        recording.calls.abandon(recording.lines.len());
        recording.has_finished = self.log.end == End::Finished;
        recording.is_right = self.is_right;
        let harm = stop.as_ref().and_then(|stop| events.binary_search(&stop.event).ok());
        // If a wrong run has no harm, point to its last event, which is the crash or the end.
        recording.harm = harm.or((!self.is_right).then(|| events.len() - 1));
        RecordedRun {
            recording,
            commentary: Box::new(TraceCommentary { trace: self, events, stop }),
        }
    }

    /// Describes the first thing that goes wrong. If a test on one of the `mended` lines leads to
    /// it, the test's outcome is described too.
    pub fn describe_failure(&self, mended: &[MendedLine], notation: Notation) -> Vec<Message> {
        let Some(stop) = self.first_stop(mended) else { return vec![self.outcome()] };
        self.describe_test(stop.event)
            .into_iter()
            .chain([stop.harm.describe(self, notation)])
            .collect()
    }

    /// Finds where the replay stops to show the first harm: at the last of the `mended` lines that
    /// ran before the harm in the same call, or else at the harm itself.
    fn first_stop(&self, mended: &[MendedLine]) -> Option<Stop> {
        let harm = *self.harms.first()?;
        let mended_at = |event: usize| {
            Some((event, mended.iter().find(|mended| mended.line == self.line_of(event))?))
        };
        let own_events = self.log.own_events(self.log.events[harm.event].call);
        let earlier: Vec<_> =
            own_events.filter(|&event| event <= harm.event).filter_map(mended_at).collect();
        // An omission shows only when its call returns. If mended lines ran several times before
        // that, as in a loop, the last run may well have been right, so the stop is the return.
        let is_omission = matches!(self.log.events[harm.event].kind, LogEventKind::Return);
        let last_run = earlier.last().map(|&(event, cause)| {
            (if is_omission && earlier.len() > 1 { harm.event } else { event }, cause)
        });
        // A line that only computes a value logs no event, so a lone mended line uses the harm's.
        let without_event = || Some((harm.event, mended.first().filter(|_| mended.len() == 1)?));
        Some(match last_run.or_else(without_event) {
            Some((event, cause)) => {
                Stop { event, line: cause.line, repair: Some(cause.describe()), harm }
            }
            None => Stop { event: harm.event, line: self.line_of(harm.event), repair: None, harm },
        })
    }

    /// Describes the outcome of the test at `event`. Returns `None` for other kinds of event.
    fn describe_test(&self, event: usize) -> Option<Message> {
        let test = self.log.test_at(event)?;
        let site = &self.plan.sites[test.site];
        let SiteKind::Test { variables, .. } = &site.kind else { return None };
        let named = variables.iter().zip(&test.values);
        let mut values = named.filter_map(|(name, value)| Some(format!("{name} = {}", (*value)?)));
        let values = printable(&values.join(", "));
        let line = site.line.number;
        let outcome =
            if test.outcome { Message::TestIsTrue { line } } else { Message::TestIsFalse { line } };
        Some(if values.is_empty() {
            outcome
        } else {
            Message::TestWithValues { outcome: Box::new(outcome), values }
        })
    }

    fn outcome(&self) -> Message {
        let name = self.plan.name.clone();
        match &self.log.end {
            End::Finished if self.is_right => Message::TraceIsRight { name },
            End::Finished => Message::TraceIsWrong { name },
            End::TooDeep => Message::TraceTooDeep { name, depth: MAX_DEPTH },
            End::TooLong => Message::TraceTooLong { count: MAX_EVENTS },
            End::Crashed(error) => Message::TraceCrashes { name, error: error.clone() },
            End::Hung => Message::TraceHangs { name },
        }
    }

    /// Returns the arguments of `call`. If the function searches for its hole, the hole that it
    /// should find is filled in.
    pub(super) fn arguments_of(&self, call: &LoggedCall) -> Arguments {
        let task = self.roles.task(call);
        let origin = self.on_board(task.origin).unwrap_or_default();
        let level = task.side.max(1).ilog2().min(self.tiling.k());
        task.arguments(place_of(self.tiling.whole().descendant(origin, level).hole()))
    }

    /// Returns the number of the call's tromino: the value that the call writes most often, or the
    /// earliest in a tie.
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

    /// Formats the arguments of `call`, with brackets around each Python pair.
    fn arguments_as_written(&self, call: usize) -> String {
        let named = self
            .shown_parameters()
            .map(|index| &self.plan.parameters[index])
            .zip(self.values_of(call));
        let mut written = named.map(|(name, value)| match name.rsplit_once('[') {
            Some((_, "0]")) => format!("({value}"),
            Some(_) => format!("{value})"),
            None => value,
        });
        written.join(", ")
    }

    /// The parameters to show. In Python every parameter is logged, but only numbers are shown.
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
        self.trace.outcome().into()
    }

    fn narrate(&self, current: &CurrentLine) -> Vec<Phrase> {
        let trace = &self.trace;
        let event = self.events[current.index];
        if let Some(Stop { repair, harm, .. }) =
            self.stop.as_ref().filter(|stop| stop.event == event)
        {
            let harm = harm.describe(trace, current.notation);
            // Only two sentences fit, and the cause matters more than its effect.
            let sentences =
                repair.clone().into_iter().chain(trace.describe_test(event)).chain([harm]);
            return sentences.take(2).map(Phrase::from).collect();
        }
        if let Some(stop) = self.stop.as_ref().filter(|stop| stop.harm.event == event) {
            return vec![stop.harm.describe(trace, current.notation).into()];
        }
        let line = trace.line_of(event).number;
        let call = &trace.log.calls[trace.log.events[event].call];
        let mut sequel = current.damage();
        let effect = match trace.log.events[event].kind {
            LogEventKind::Begin => {
                sequel = (call.is_idle() && call.has_returned).then_some(Phrase::WritesNothing);
                Message::Shared(current.beginning(self.function()))
            }
            LogEventKind::Call(child) => Message::LineCalls {
                line,
                call: format!("{}({})", self.function(), trace.arguments_as_written(child)),
            },
            LogEventKind::Write(write) => {
                let is_off_board = current.recording.lines[current.index].named_cell.is_none();
                sequel = sequel.or(is_off_board.then_some(Phrase::WritesOffBoard));
                let cell = name_of(trace.place(write), current.notation);
                match write.value {
                    Some(value) => Message::LineWrites { line, value: value.to_string(), cell },
                    None => Message::LineTriesToWrite { line, cell },
                }
            }
            LogEventKind::Test(_) | LogEventKind::Return => {
                trace.describe_test(event).unwrap_or(Message::Shared(Phrase::BackToCaller))
            }
        };
        let is_last = current.index + 1 == self.events.len();
        let stop = (is_last && !trace.is_right).then(|| trace.outcome().into());
        [effect.into()].into_iter().chain(stop.or(sequel)).collect()
    }
}

impl Source for TraceCommentary {
    /// Lists the function and its helpers, leaving out any that are not in the running file.
    fn code(&self, moment: &Moment, _: Listing) -> Code {
        let plan = &self.trace.plan;
        let running = moment.line.and_then(|line| match line.place {
            LinePlace::File(source_line) => Some(source_line),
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
        // Each distinct indent width becomes one level, so that deep nesting fits a narrow pane.
        let margin_of = |text: &str| text.len() - text.trim_start().len();
        let margins: BTreeSet<_> = shown.iter().map(|(_, text)| margin_of(text)).collect();
        let harmful = self.stop.as_ref().filter(|stop| stop.repair.is_some()).map(|stop| stop.line);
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
