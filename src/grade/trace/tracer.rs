//! Runs the instrumented copy of a program on any board, whatever its `main` would have chosen.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::calibration::{Calibration, InputCandidates};
use super::log::{End, Log, Plan, RunSettings};
use super::roles::{Roles, place_of};
use super::{Instrumented, NoTracer, Trace, Untraceable};
use crate::board::tiling::{Cell, Tiling};
use crate::grade::build::{Build, Built, ProgramBuilder, Runnable};
use crate::grade::convention::{Convention, MAX_K};
use crate::grade::launch::{Error, Job, Output, Runner, parallel};
use crate::text::notation::Base;

/// Starting a host, which is one interpreter for many runs, pays off from this many runs.
const MIN_RUNS_FOR_HOST: usize = 3;

/// An instrumented program, and what is needed to trace its function on a given board.
#[derive(Debug)]
pub struct Tracer {
    copy: Runnable,
    plan: Arc<Plan>,
    roles: Roles,
    /// The array that is the board, if others are written too.
    array: Option<String>,
    /// A run that is known to call the function, and the board that the function gets in it.
    first_job: Job,
    first_board: Tiling,
    /// The convention in which `main` passes on whatever board it is asked for, if it has one.
    convention: Option<Convention>,
    injection: Injection,
}

/// How the function is given a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Injection {
    /// Its arguments are replaced, and its writes are diverted from the array. This works for any
    /// board, if the function never reads the array.
    Arguments,
    /// `main` is given the board as input.
    Input,
    /// Its arguments are replaced, and the defect's mark is moved in the array. The board cannot be
    /// larger than that of `main`.
    Mark,
    /// There is no way, so it is traced only on the board that `main` chooses.
    None,
}

#[cfg(feature = "trace")]
fn instrument(built: &Built) -> Result<Instrumented, Untraceable> {
    super::instrument::instrument(&built.recipe.project, built.recipe.language())
}

#[cfg(not(feature = "trace"))]
fn instrument(_: &Built) -> Result<Instrumented, Untraceable> {
    Err(Untraceable::NoParsers)
}

impl Tracer {
    /// Builds a copy of `program` that logs, and learns how to run it.
    pub fn new(
        builder: &ProgramBuilder,
        program: &Runnable,
        candidates: &InputCandidates,
    ) -> Result<Self, NoTracer> {
        let built = program.built.as_ref().ok_or(Untraceable::NoSource)?;
        let Instrumented { project, plan } = instrument(built)?;
        let Build::Ready(copy) = builder.build_like(built, project)? else {
            return Err(Untraceable::CopyDoesNotBuild.into());
        };
        let plan = Arc::new(plan);
        let runner = &builder.runner;
        let Calibration { job, convention, trace, array, is_as_asked } =
            Calibration::find(runner, &copy, &plan, candidates)?;
        let mut tracer = Self {
            copy: *copy,
            plan,
            roles: trace.roles,
            array,
            first_job: job,
            first_board: trace.tiling,
            convention: is_as_asked.then_some(convention),
            injection: Injection::None,
        };
        tracer.choose_injection(runner, &trace)?;
        Ok(tracer)
    }

    /// Chooses the most capable way of giving the function a board that works for this program.
    fn choose_injection(&mut self, runner: &Runner, first: &Trace) -> Result<(), Error> {
        if self.convention.is_some() && !first.is_right {
            // `main` may have a fixed board that happens to be the one we asked for. So ask for
            // another, to see that it follows its input.
            self.injection = Injection::Input;
            if self.trace(runner, Tiling::clamped(1, Cell::new(1, 0)))?.is_none() {
                self.convention = None;
            }
        }
        self.injection = Injection::Arguments;
        if self.plan.reads_board || !self.repeats(runner, first)? {
            self.injection = match self.convention {
                Some(_) => Injection::Input,
                None if self.plan.can_move_mark => Injection::Mark,
                None => Injection::None,
            };
        }
        Ok(())
    }

    /// Whether the function writes the same cells when we inject its first board as when `main`
    /// gave it that. It does not if it reads the array in a way that the source does not show.
    fn repeats(&self, runner: &Runner, first: &Trace) -> Result<bool, Error> {
        let output = self.settings_for(first.tiling).run(runner, &self.first_job)?;
        let Some(again) = self.read(&output, first.tiling) else { return Ok(false) };
        // A stray write can end one run sooner than the other, so only their common part is
        // compared.
        let mut pairs = again.log.writes().zip(first.log.writes());
        Ok(pairs.all(|(one, other)| one.place == other.place)
            && (again.is_right || !first.is_right))
    }

    /// The name of the function.
    pub fn function(&self) -> &str {
        &self.plan.name
    }

    /// The base from which the function counts rows and columns.
    pub fn base(&self) -> Base {
        if self.roles.origin.base == 1 { Base::One } else { Base::Zero }
    }

    /// The board that `main` gave the function when it was first run.
    pub fn first_board(&self) -> Tiling {
        self.first_board
    }

    /// Whether the input of the first run, read in `convention`, means the board that the function
    /// got.
    pub fn was_asked_in(&self, convention: &Convention) -> bool {
        convention.ask(&self.copy.command, &self.first_board) == self.first_job
    }

    /// Whether the function can be given `tiling`.
    pub fn can_take(&self, tiling: Tiling) -> bool {
        match self.injection {
            Injection::Arguments | Injection::Input => (1..=MAX_K).contains(&tiling.k()),
            Injection::Mark => (1..=self.first_board.k()).contains(&tiling.k()),
            Injection::None => tiling == self.first_board,
        }
    }

    /// What the function does on `tiling`, unless it cannot be given that board.
    pub fn trace(&self, runner: &Runner, tiling: Tiling) -> Result<Option<Trace>, Error> {
        Ok(self.trace_all(runner, &[tiling])?.pop().flatten())
    }

    /// What the function does on each of `tilings`, with `None` for those that it cannot be given.
    pub fn trace_all(
        &self,
        runner: &Runner,
        tilings: &[Tiling],
    ) -> Result<Vec<Option<Trace>>, Error> {
        let asking =
            |convention: &Convention, tiling: &Tiling| convention.ask(&self.copy.command, tiling);
        let mut traces = match &self.convention {
            Some(convention) if self.injection == Injection::Input => {
                return self.trace_by(runner, tilings, |tiling| asking(convention, tiling));
            }
            _ => self.trace_by(runner, tilings, |_| self.first_job.clone())?,
        };
        // The function may use a global that `main` has set for the first board, and so fail only
        // because we replaced its arguments. If possible, run each failed board again through
        // `main`.
        if let Some(convention) = &self.convention {
            let mut failed: Vec<_> = traces
                .iter_mut()
                .flatten()
                .filter(|trace| !trace.is_right && trace.log.end != End::Hung)
                .collect();
            let boards: Vec<_> = failed.iter().map(|trace| trace.tiling).collect();
            let again = self.trace_by(runner, &boards, |tiling| asking(convention, tiling))?;
            for (trace, again) in failed.iter_mut().zip(again) {
                if let Some(again) = again {
                    **trace = again;
                }
            }
        }
        Ok(traces)
    }

    /// Whether the program's array is wide enough for the board, as far as that is known.
    pub fn has_room_for(&self, trace: &Trace) -> bool {
        trace.log.width.is_none_or(|width| width >= trace.tiling.side() as i64 + self.roles.base)
    }

    /// Whether `trace` may be counted. A wrong board does not count if it may be due to a small
    /// array or to the way we injected the board.
    pub fn is_conclusive(&self, trace: &Trace) -> bool {
        if !trace.is_right && !self.has_room_for(trace) {
            return false;
        } else if trace.is_right || trace.has_own_mistake() {
            return true;
        }
        let is_beyond_main = self.convention.is_none() && trace.tiling.k() > self.first_board.k();
        let has_failed_in_writing =
            trace.log.writes().next_back().is_some_and(|last| last.value.is_none());
        match &trace.log.end {
            // Python says this of a float used as an index, which no size of array would mend.
            End::Crashed(error) if error.starts_with("TypeError") => true,
            // Any other crash counts only if too small an array is ruled out.
            End::Crashed(_) => {
                self.injection == Injection::Arguments && !has_failed_in_writing && !is_beyond_main
            }
            // A correct function may simply write more than a trace holds.
            End::TooLong => !trace.findings.harms.is_empty(),
            // Bare cells may only mean that it stops at the edge of `main`'s smaller board.
            End::Finished => {
                !is_beyond_main || trace.board().iter().filter(|value| value.is_none()).count() == 1
            }
            End::TooDeep | End::Hung => true,
        }
    }

    fn settings_for(&self, tiling: Tiling) -> RunSettings {
        let injected = RunSettings {
            base: self.roles.base,
            arguments: self.roles.arguments_for(&tiling),
            ..RunSettings::default()
        };
        match self.injection {
            Injection::Arguments => RunSettings { diverted_side: tiling.side() as i64, ..injected },
            Injection::Mark => RunSettings {
                scanned_side: self.first_board.side() as i64,
                new_mark: Some(self.roles.in_array(tiling.defect())),
                ..injected
            },
            Injection::Input | Injection::None => RunSettings::default(),
        }
    }

    fn trace_by(
        &self,
        runner: &Runner,
        tilings: &[Tiling],
        job_for: impl Fn(&Tiling) -> Job + Sync,
    ) -> Result<Vec<Option<Trace>>, Error> {
        let hosted = match self.copy.host.as_ref().filter(|_| tilings.len() >= MIN_RUNS_FOR_HOST) {
            Some(host) => {
                let jobs: Vec<_> = tilings
                    .iter()
                    .map(|&own| self.settings_for(own).added_to(job_for(&own)))
                    .collect();
                host.run_all(runner, &jobs)?
            }
            None => tilings.iter().map(|_| None).collect(),
        };
        let has_hung = AtomicBool::new(false);
        let pending: Vec<_> = tilings.iter().zip(hosted).collect();
        let traces = parallel::map(&pending, |(tiling, hosted)| {
            if !self.can_take(**tiling) || has_hung.load(Ordering::Relaxed) {
                return Ok(None);
            }
            let trace = match hosted.as_ref().filter(|output| Log::is_whole(output)) {
                Some(output) => self.read(output, **tiling),
                None => {
                    let output = self.settings_for(**tiling).run(runner, &job_for(tiling))?;
                    has_hung.fetch_or(output.has_hung(), Ordering::Relaxed);
                    self.read(&output, **tiling)
                }
            };
            Ok(trace)
        });
        traces.into_iter().collect()
    }

    /// The trace in `output`, if the function was called on `tiling` there.
    fn read(&self, output: &Output, tiling: Tiling) -> Option<Trace> {
        let log = Log::read(output, &self.plan, self.array.as_deref())?;
        let task = self.roles.task(&log.calls[0]);
        let is_as_meant = task.side == tiling.side() as i64
            && task.hole.is_none_or(|hole| hole == place_of(tiling.defect()));
        // If no mark was found to move, a function that searches for its hole still had `main`'s
        // defect.
        let is_unmoved =
            self.injection == Injection::Mark && task.hole.is_none() && log.mark.is_none();
        (is_as_meant && !is_unmoved).then(|| Trace::new(log, &self.plan, self.roles, tiling))
    }
}
