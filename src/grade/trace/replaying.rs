//! Turns a trace into a run that the explorer can show, with the program's own source and names.

use std::collections::BTreeSet;

use super::harm::{Harm, name_of};
use super::log::MAX_EVENTS;
use super::log::{End, LogEventKind, LoggedCall, SiteKind};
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
    stop: Option<Stop>,
}

/// The place to which the key for the first mistake goes.
#[derive(Debug)]
struct Stop {
    event: usize,
    /// The line that is shown for the event.
    line: SourceLine,
    /// Whether that line is known to be wrong, and is not only where the harm shows.
    is_blamed: bool,
    repair: Option<Phrase>,
    harm: Harm,
}

impl Trace {
    /// The replay of this trace. `blamed` are the lines that all the boards have shown to be wrong.
    pub fn into_run(self, blamed: &[BlamedLine]) -> RecordedRun {
        let stop = self.first_stop(blamed);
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
        // Where no harm was found, the place to look at is the crash, or else the end.
        recording.harm = harm.or((!self.is_right).then(|| events.len() - 1));
        RecordedRun {
            recording,
            commentary: Box::new(TraceCommentary { trace: self, events, stop }),
        }
    }

    /// A sentence on the first thing that goes wrong.
    pub fn describe_failure(&self, notation: Notation) -> Phrase {
        self.first_harm().map_or_else(|| self.outcome(), |harm| harm.describe(notation))
    }

    /// The harm to show first. One with a suspect comes before any omission, because a wrong write
    /// or call elsewhere is often the reason for that.
    pub(super) fn first_harm(&self) -> Option<&Harm> {
        let harms = &self.findings.harms;
        harms.iter().find(|harm| harm.suspect.is_some()).or(harms.first())
    }

    /// Where the replay stops to show the first mistake, given the lines that are `blamed`.
    fn first_stop(&self, blamed: &[BlamedLine]) -> Option<Stop> {
        let harm = self.first_harm()?.clone();
        // A line that the harm does not show at may be one that works out a value, and so is the only one.
        let is_involved = |own: &&BlamedLine| self.event_on(own.line, &harm).is_some();
        let Some(cause) =
            blamed.iter().find(is_involved).or(blamed.first().filter(|_| blamed.len() == 1))
        else {
            return Some(Stop {
                event: harm.event,
                line: harm.line,
                is_blamed: false,
                repair: None,
                harm,
            });
        };
        let event = self.event_on(cause.line, &harm).unwrap_or(harm.event);
        Some(Stop {
            event,
            line: cause.line,
            is_blamed: true,
            repair: cause.describe_repair(),
            harm,
        })
    }

    /// The event on `line` that leads to `harm`: one of its tests, or the harm's own event, or else
    /// the last that its call had there.
    pub(super) fn event_on(&self, line: SourceLine, harm: &Harm) -> Option<usize> {
        let is_there =
            |&event: &usize| self.line_of(event) == line || self.line_of_branch(event) == line;
        let earlier = self.log.own_events(harm.call).rev().filter(|&event| event <= harm.event);
        harm.tests.iter().copied().chain(earlier).find(is_there)
    }

    /// Says how the test at `event` came out, if that is one.
    pub(super) fn describe_test(&self, event: usize) -> Option<Phrase> {
        let test = self.log.test_at(event)?;
        let site = &self.plan.sites[test.site];
        let SiteKind::Test { variables, .. } = &site.kind else { return None };
        let named = variables.iter().zip(&test.values);
        let values = named.filter_map(|(name, value)| Some(format!("{name} = {}", (*value)?)));
        let values = printable(&values.collect::<Vec<_>>().join(", "));
        let line = site.line.number;
        let outcome =
            if test.outcome { Phrase::TestIsTrue { line } } else { Phrase::TestIsFalse { line } };
        Some(if values.is_empty() {
            outcome
        } else {
            Phrase::TestWithValues { outcome: Box::new(outcome), values }
        })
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

    /// The line of the function on which `event` happens.
    pub(super) fn line_of(&self, event: usize) -> SourceLine {
        match (self.log.events[event].kind, self.log.site_of(event)) {
            (_, Some(site)) => self.plan.sites[site].line,
            (LogEventKind::Return, _) => self.plan.last_line(),
            _ => self.plan.first_line(),
        }
    }

    /// The same, but for a test that came out false it is the line of its `else`.
    pub(super) fn line_of_branch(&self, event: usize) -> SourceLine {
        let failed = self.log.test_at(event).filter(|test| !test.outcome);
        match failed.map(|test| &self.plan.sites[test.site].kind) {
            Some(&SiteKind::Test { else_line: Some(line), .. }) => line,
            _ => self.line_of(event),
        }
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

    /// The values of `call`, with brackets around each pair.
    fn arguments_as_written(&self, call: usize) -> String {
        let named =
            self.shown_parameters().map(|own| &self.plan.parameters[own]).zip(self.values_of(call));
        let written = named.map(|(name, value)| match name.rsplit_once('[') {
            Some((_, "0]")) => format!("({value}"),
            Some(_) => format!("{value})"),
            None => value,
        });
        written.collect::<Vec<_>>().join(", ")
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
        if let Some(Stop { repair, harm, .. }) =
            self.stop.as_ref().filter(|stop| stop.event == event)
        {
            let harm = harm.describe(current.notation);
            // There is room for two sentences, and the cause matters more than what it leads to.
            let sentences =
                repair.clone().into_iter().chain(trace.describe_test(event)).chain([harm]);
            return sentences.take(2).collect();
        }
        if let Some(stop) = self.stop.as_ref().filter(|stop| stop.harm.event == event) {
            return vec![stop.harm.describe(current.notation)];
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
                call: format!("{}({})", self.function(), trace.arguments_as_written(child)),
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
            LogEventKind::Test(_) | LogEventKind::Return => {
                trace.describe_test(event).unwrap_or(Phrase::BackToCaller)
            }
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
        let harmful = self.stop.as_ref().filter(|stop| stop.is_blamed).map(|stop| stop.line);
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
