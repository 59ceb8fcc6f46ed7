//! Runs the instrumented copy of a program on any board, whatever its `main` would have chosen.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::calibration::{Calibration, LoggingCopy, MainInput};
use super::edit::Edit;
use super::log::{End, Log, RunSettings};
use super::roles::place_of;
use super::{NoTracer, Trace, instrument};
use crate::board::tiling::{Cell, Tiling};
use crate::judge::build::ProgramBuilder;
use crate::judge::homework::Project;
use crate::judge::launch::{Error, Job, Output, Runner, parallel};
use crate::judge::text::Message;
use crate::replay::SourceLine;
use crate::replay::recorded::MAX_TRACED_K;
use crate::text::notation::Base;

/// Starting a host, which is one interpreter for many runs, pays off from this many runs.
const MIN_RUNS_FOR_HOST: usize = 3;

/// The errors for a float as an index and for a division by zero. A larger array would not help.
const ERRORS_IN_ARITHMETIC: [&str; 4] =
    ["TypeError", "SIGFPE", "ZeroDivisionError", "ArithmeticException"];

/// An instrumented program, and what is needed to trace its function on a given board.
#[derive(Debug)]
pub struct Tracer {
    copy: LoggingCopy,
    /// The program's first run, which showed what the function's parameters are.
    first: Arc<Calibration>,
    /// Whether `main` passes on any board that it is asked for in the first run's convention.
    follows_input: bool,
    injection: Injection,
}

/// One run of the function.
pub struct Trial {
    tiling: Tiling,
    edits: Vec<usize>,
    /// Whether to request the board through the input of `main`, if the program allows that.
    is_through_main: bool,
}

impl Trial {
    /// Creates a trial on `tiling`, with the edits at these indices switched on.
    pub fn edited(tiling: Tiling, edits: Vec<usize>) -> Self {
        Self { tiling, edits, is_through_main: true }
    }
}

/// How the function is given a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Injection {
    /// The function's arguments are replaced, and its writes are redirected to the first cell. This
    /// works for any board, if the function never reads the array.
    Arguments,
    /// `main` is given the board as input.
    Input,
    /// The function's arguments are replaced, and the defect's mark is moved in the array. The
    /// board cannot be larger than the one that `main` set up.
    Mark,
    /// No method works, so the function is traced only on the board that `main` chooses.
    None,
}

impl Tracer {
    /// Learns how to run the function of `copy` on any board.
    pub fn new(runner: &Runner, copy: LoggingCopy, input: &MainInput) -> Result<Self, NoTracer> {
        let first = Arc::new(Calibration::find(runner, &copy, input)?);
        let follows_input = input.is_known && first.trace.tiling == first.asked;
        let mut tracer = Self { copy, first, follows_input, injection: Injection::Input };
        if follows_input && !tracer.first.trace.is_right {
            // `main` may have a fixed board that happens to be the one we asked for. So ask for
            // another, to see that it follows its input.
            let other = Tiling::clamped(1, Cell::new(1, 0));
            tracer.follows_input = tracer.trace(runner, other)?.is_some();
        }
        // Choose the most capable injection that works for this program.
        tracer.injection = Injection::Arguments;
        if tracer.copy.plan.reads_board || !tracer.repeats_first_run(runner)? {
            tracer.injection = match tracer.follows_input {
                true => Injection::Input,
                false if tracer.copy.plan.can_move_mark => Injection::Mark,
                false => Injection::None,
            };
        }
        Ok(tracer)
    }

    /// Builds a copy in which small edits of `lines` can be switched on, and returns its tracer and
    /// the edits. Returns `None` if the copy does not build.
    pub(super) fn with_edits(
        &self,
        builder: &ProgramBuilder,
        lines: &[SourceLine],
    ) -> Result<Option<(Self, Vec<Edit>)>, Error> {
        let LoggingCopy { program, plan } = &self.copy;
        let Some(built) = &program.built else { return Ok(None) };
        let source = Project::of_files(plan.files.clone());
        let Ok(edited) = instrument(&source, built.recipe.language(), lines) else {
            return Ok(None);
        };
        let Ok(program) = builder.build_like(built, edited.project)? else { return Ok(None) };
        let copy = LoggingCopy { program, plan: Arc::clone(plan) };
        Ok(Some((Self { copy, first: Arc::clone(&self.first), ..*self }, edited.edits)))
    }

    /// Whether the function writes the same cells when we inject its first board as when `main`
    /// passed it. This catches a function that reads the array in a way that parsing missed.
    fn repeats_first_run(&self, runner: &Runner) -> Result<bool, Error> {
        let first = &self.first.trace;
        let output =
            self.settings_for(first.tiling).run(runner, &self.job_for(self.first.asked))?;
        let Some(again) = self.read(&output, first.tiling) else { return Ok(false) };
        // A stray write can end one run sooner than the other, so only their common part is
        // compared.
        let mut pairs = again.log.writes().zip(first.log.writes());
        Ok(pairs.all(|(one, other)| one.place == other.place)
            && (again.is_right || !first.is_right))
    }

    /// The name of the function.
    pub fn function(&self) -> &str {
        &self.copy.plan.name
    }

    /// The base from which the function counts rows and columns.
    pub fn base(&self) -> Base {
        if self.first.trace.roles.origin.base == 1 { Base::One } else { Base::Zero }
    }

    /// The board that `main` gave the function when it was first run.
    pub fn first_board(&self) -> Tiling {
        self.first.trace.tiling
    }

    /// Whether `main` reads any input before it calls the function.
    pub fn reads_input(&self) -> bool {
        self.first.has_read_input
    }

    /// The reason to refuse the function if its shape is in doubt, unless a repair is found.
    pub fn doubt(&self) -> Option<&Message> {
        self.first.doubt.as_ref()
    }

    /// Whether the function can be given `tiling`.
    pub fn can_take(&self, tiling: Tiling) -> bool {
        match self.injection {
            Injection::Arguments | Injection::Input => (1..=MAX_TRACED_K).contains(&tiling.k()),
            Injection::Mark => (1..=self.first_board().k()).contains(&tiling.k()),
            Injection::None => tiling == self.first_board(),
        }
    }

    /// Traces the function on `tiling`. Returns `None` if it cannot be given that board.
    pub fn trace(&self, runner: &Runner, tiling: Tiling) -> Result<Option<Trace>, Error> {
        Ok(self.trace_all(runner, &[tiling])?.pop().flatten())
    }

    /// Traces the function on each of `tilings`, with `None` for boards that it cannot be given.
    pub fn trace_all(
        &self,
        runner: &Runner,
        tilings: &[Tiling],
    ) -> Result<Vec<Option<Trace>>, Error> {
        let run = |tilings: &[Tiling], is_through_main| {
            let trial = |&tiling| Trial { tiling, edits: Vec::new(), is_through_main };
            self.run_trials(runner, &Vec::from_iter(tilings.iter().map(trial)), Trace::inspected)
        };
        let is_by_input = self.injection == Injection::Input;
        let mut traces = run(tilings, is_by_input)?;
        // The function may use a global that `main` has set for the first board, and so fail only
        // because we replaced its arguments. If possible, run each failed board again through
        // `main`.
        if self.follows_input && !is_by_input {
            let has_failed = |trace: &&mut Trace| !trace.is_right && trace.log.end != End::Hung;
            let failed: Vec<_> = traces.iter_mut().flatten().filter(has_failed).collect();
            let boards: Vec<_> = failed.iter().map(|trace| trace.tiling).collect();
            for (trace, again) in failed.into_iter().zip(run(&boards, true)?) {
                if let Some(again) = again {
                    *trace = again;
                }
            }
        }
        Ok(traces)
    }

    /// Whether the program's array is wide enough for the board, as far as that is known.
    pub fn has_room_for(&self, trace: &Trace) -> bool {
        trace.log.width.is_none_or(|width| width >= trace.tiling.side() as i64 + trace.roles.base)
    }

    /// Whether `trace` may be counted. A wrong board does not count if it may be due to a small
    /// array or to the way we injected the board.
    pub fn is_conclusive(&self, trace: &Trace) -> bool {
        if !trace.is_right && !self.has_room_for(trace) {
            return false;
        } else if trace.is_right || trace.has_own_mistake() {
            return true;
        }
        let is_beyond_main = !self.follows_input && trace.tiling.k() > self.first_board().k();
        let has_failed_in_writing =
            trace.log.writes().next_back().is_some_and(|last| last.value.is_none());
        match &trace.log.end {
            End::Crashed(error) if ERRORS_IN_ARITHMETIC.iter().any(|name| error.contains(name)) => {
                true
            }
            // Any other crash counts only if too small an array is ruled out.
            End::Crashed(_) => {
                self.injection == Injection::Arguments && !has_failed_in_writing && !is_beyond_main
            }
            // A correct function may simply write more than a trace holds.
            End::TooLong => !trace.harms.is_empty(),
            // Uncovered cells may only mean that the function stops at the edge of the smaller
            // board that `main` set up.
            End::Finished => {
                !is_beyond_main || trace.board().iter().filter(|value| value.is_none()).count() == 1
            }
            End::TooDeep | End::Hung => true,
        }
    }

    fn settings_for(&self, tiling: Tiling) -> RunSettings {
        let roles = self.first.trace.roles;
        let arguments = roles.arguments_for(&tiling);
        let injected = RunSettings { base: roles.base, arguments, ..RunSettings::default() };
        match self.injection {
            Injection::Arguments => RunSettings { diverted_side: tiling.side() as i64, ..injected },
            Injection::Mark => RunSettings {
                scanned_side: self.first_board().side() as i64,
                new_mark: Some(roles.in_array(tiling.defect())),
                ..injected
            },
            Injection::Input | Injection::None => RunSettings::default(),
        }
    }

    /// The job that asks `main` for `tiling`.
    fn job_for(&self, tiling: Tiling) -> Job {
        self.first.convention.ask(&self.copy.program.command, &tiling)
    }

    /// Runs `trials`, and maps each trace through `keep`.
    pub(super) fn run_trials<Kept: Send>(
        &self,
        runner: &Runner,
        trials: &[Trial],
        keep: impl Fn(Trace) -> Kept + Sync,
    ) -> Result<Vec<Option<Kept>>, Error> {
        let settings_for = |trial: &Trial| RunSettings {
            edits: trial.edits.clone(),
            ..self.settings_for(trial.tiling)
        };
        let job_for = |trial: &Trial| {
            let is_asked_for = self.follows_input && trial.is_through_main;
            self.job_for(if is_asked_for { trial.tiling } else { self.first.asked })
        };
        let hosted_job = |trial| settings_for(trial).added_to(job_for(trial));
        let host = self.copy.program.host.as_ref().filter(|_| trials.len() >= MIN_RUNS_FOR_HOST);
        let hosted = match host {
            Some(host) => host.run_all(runner, &Vec::from_iter(trials.iter().map(hosted_job)))?,
            None => trials.iter().map(|_| None).collect(),
        };
        let has_hung = AtomicBool::new(false);
        let pending: Vec<_> = trials.iter().zip(hosted).collect();
        let traces = parallel::map(&pending, |(trial, hosted)| {
            if !self.can_take(trial.tiling) || has_hung.load(Ordering::Relaxed) {
                return Ok(None);
            }
            let trace = match hosted.as_ref().filter(|output| Log::is_whole(output)) {
                Some(output) => self.read(output, trial.tiling),
                None => {
                    let output = settings_for(trial).run(runner, &job_for(trial))?;
                    has_hung.fetch_or(output.has_hung(), Ordering::Relaxed);
                    self.read(&output, trial.tiling)
                }
            };
            Ok(trace.map(&keep))
        });
        traces.into_iter().collect()
    }

    /// Parses the trace in `output`. Returns `None` unless the function was called on `tiling`.
    fn read(&self, output: &Output, tiling: Tiling) -> Option<Trace> {
        let log = Log::read(output, &self.copy.plan, self.first.array.as_deref())?;
        let roles = self.first.trace.roles;
        let task = roles.task(&log.calls[0]);
        let is_as_meant = task.side == tiling.side() as i64
            && task.hole.is_none_or(|hole| hole == place_of(tiling.defect()));
        // If no mark was found to move, a function that searches for its hole has run with the
        // defect that `main` chose, not with ours.
        let is_unmoved =
            self.injection == Injection::Mark && task.hole.is_none() && log.mark.is_none();
        (is_as_meant && !is_unmoved).then(|| Trace::new(log, &self.copy.plan, roles, tiling))
    }
}
