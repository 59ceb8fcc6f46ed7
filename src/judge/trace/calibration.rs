//! Learns from one ordinary run of a logging copy what its function's parameters are, and which
//! board `main` has given it.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;

use super::log::{End, Log, Plan, RunSettings};
use super::roles::{Roles, cell_of};
use super::{Instrumented, NoTracer, Trace, instrument};
use crate::board::tiling::{Cell, Quadrant, Tiling};
use crate::judge::build::{ProgramBuilder, Runnable};
use crate::judge::convention::Convention;
use crate::judge::launch::{Error, Job, Output, Runner};
use crate::judge::text::Message;

/// A copy of a program whose function logs what it does.
#[derive(Debug)]
pub struct LoggingCopy {
    pub(super) program: Runnable,
    pub(super) plan: Arc<Plan>,
}

impl LoggingCopy {
    /// Instruments the source of `program`, and builds it in the same way.
    pub fn build(builder: &ProgramBuilder, program: &Runnable) -> Result<Self, NoTracer> {
        let built = program.built.as_ref().ok_or(Message::UntracedNoSource)?;
        let Instrumented { project, plan, .. } =
            instrument(&built.recipe.project, built.recipe.language(), &[])?;
        let program = builder.build_like(built, project)?.map_err(|_| Message::UntracedCopy)?;
        Ok(Self { program, plan: Arc::new(plan) })
    }

    /// Asks `main` for the board `asked`, and traces the call that it makes to the function.
    /// `is_known` says whether the program is known to follow `convention`.
    pub fn calibrate(
        &self,
        runner: &Runner,
        convention: &Convention,
        asked: Tiling,
        is_known: bool,
    ) -> Result<Calibration, NoTracer> {
        let plan = &self.plan;
        let job = convention.ask(&self.program.command, &asked);
        let output = run_and_find_mark(runner, &job, plan, asked)?;
        let array = board_among_arrays(&output, plan);
        let log = Log::read(&output, plan, array.as_deref())
            .ok_or_else(|| Message::UntracedNeverCalled { name: plan.name.clone() })?;
        let trace = first_trace(log, plan, asked, is_known)?;
        let is_sure = trace.roles.are_sure(&trace.log, asked);
        let doubt = (!is_sure).then(|| why_it_does_not_fit(&trace.log, plan));
        let has_read_input = output.input_taken > 0;
        Ok(Calibration {
            asked,
            convention: convention.clone(),
            trace,
            array,
            has_read_input,
            doubt,
        })
    }
}

/// How a program's `main` is given its input.
pub struct MainInput<'a> {
    pub convention: &'a Convention,
    /// Whether the convention includes the defect, and the program is known to follow it.
    pub is_known: bool,
    /// Whether the unchanged program prints a correct tiling, with any defect, when it is asked for
    /// a board.
    pub prints_a_tiling: &'a dyn Fn(&Tiling) -> Result<bool, Error>,
}

/// The boards that `main` is asked for in turn, until a run gives a usable log.
///
/// No defect is in the top-left quadrant, so even a recursion that never leaves that quadrant
/// writes something. The last board has k = 4, which is a valid side if `main` reads k as the side.
fn boards() -> [Tiling; 3] {
    [
        Tiling::clamped(3, Cell::new(2, 5)),
        Tiling::clamped(2, Cell::new(1, 3)),
        Tiling::clamped(4, Cell::new(1, 3)),
    ]
}

/// One ordinary run of the program, in which `main` calls a function of the usual shape.
#[derive(Debug)]
pub struct Calibration {
    /// The board that `main` was asked for, and the convention in which it was asked.
    pub asked: Tiling,
    pub convention: Convention,
    /// The trace of the board that `main` passed on, which may be another.
    pub trace: Trace,
    /// The array that is the board, if others are written too.
    pub array: Option<String>,
    /// Whether `main` read any of its input.
    pub has_read_input: bool,
    /// The reason to refuse the function, if the roles of its parameters are in doubt.
    pub doubt: Option<Message>,
}

impl Calibration {
    /// Asks `main` for each of the [`boards`] in turn, until it passes a board to the function.
    pub fn find(runner: &Runner, copy: &LoggingCopy, input: &MainInput) -> Result<Self, NoTracer> {
        let mut refusal = None;
        for asked in boards() {
            match copy.calibrate(runner, input.convention, asked, input.is_known) {
                Ok(run) => {
                    // If the program prints a tiling that its log lacks, some writes are not logged.
                    let shows_a_tiling = run.trace.is_right || run.trace.tiled_board().is_some();
                    if shows_a_tiling || !(input.prints_a_tiling)(&asked)? {
                        return Ok(run);
                    }
                    return Err(run.doubt.unwrap_or(Message::UntracedOtherBoard).into());
                }
                // Keep the first refusal, since the first input is the likeliest to be understood.
                Err(NoTracer::Refused(reason)) => _ = refusal.get_or_insert(reason),
                Err(error) => return Err(error),
            }
        }
        Err(refusal.expect("there are boards").into())
    }

    /// Whether the log confirms the roles of the parameters, and the outermost call makes a call
    /// with half its side. Numbers that `main` has misread may look like a board by chance, but the
    /// supposed side is then not halved.
    pub fn is_sure(&self) -> bool {
        let side_of = |call| self.trace.task_of(call).side;
        let mut children = self.trace.log.calls[0].children.iter();
        self.doubt.is_none() && children.any(|&child| 2 * side_of(child) == side_of(0))
    }

    /// Whether the function seems to take k, and not the side.
    pub fn takes_k(&self) -> bool {
        self.trace.roles.is_exponent
    }
}

/// Runs `job`. If the function has no parameters for its hole, runs it again and has the copy
/// search the array for the defect's mark.
fn run_and_find_mark(
    runner: &Runner,
    job: &Job,
    plan: &Plan,
    asked: Tiling,
) -> Result<Output, Error> {
    let output = RunSettings::default().run(runner, job)?;
    let scanning = || {
        let log = Log::read(&output, plan, board_among_arrays(&output, plan).as_deref())?;
        let roles =
            Roles::infer(&log, plan.reads_board, asked).filter(|roles| roles.hole.is_none())?;
        Some(RunSettings {
            base: roles.base,
            scanned_side: roles.task(&log.calls[0]).side,
            ..RunSettings::default()
        })
    };
    match plan.can_move_mark.then(scanning).flatten() {
        Some(settings) => settings.run(runner, job),
        None => Ok(output),
    }
}

/// Builds the trace of a calibration run, or refuses a function not shaped like the textbook's.
/// `is_known` says whether the program was asked for `asked` in its own convention.
fn first_trace(
    log: Log,
    plan: &Arc<Plan>,
    asked: Tiling,
    is_known: bool,
) -> Result<Trace, Message> {
    let refusal = why_it_does_not_fit(&log, plan);
    let other_shape = || refusal.clone();
    let roles = Roles::infer(&log, plan.reads_board, asked).ok_or_else(other_shape)?;
    let task = roles.task(&log.calls[0]);
    let k = task.side.ilog2();
    let marked = log.mark.map(|place| roles.counted_from_0(place));
    let defect = task.hole.or(marked).and_then(cell_of);
    let mut trace =
        Trace::new(log, plan, roles, Tiling::clamped(k, defect.unwrap_or(asked.defect())));
    if defect.is_none() {
        // No argument or mark gave the defect, so infer it from the writes or from the input.
        match trace.tiled_board() {
            Some(tiled) => trace = Trace::new(trace.log, plan, roles, tiled),
            None if is_known && k == asked.k() && spares_the_defect(&trace) => {}
            None => return Err(other_shape()),
        }
    }
    // If it tiled around another cell than its supposed hole, the roles are wrong.
    let has_other_defect = task.hole.is_some() && !trace.is_right && trace.tiled_board().is_some();
    if has_other_defect && !roles.explains_holes(&trace.log) {
        return Err(other_shape());
    }
    // A function that tiles by another method must not be compared with the textbook's.
    if (trace.is_right && !roles.fits_closely(&trace.log)) || writes_in_base_case(&trace) {
        return Err(other_shape());
    }
    Ok(trace)
}

/// Returns the reason for refusing a function whose `log` does not show the usual shape.
fn why_it_does_not_fit(log: &Log, plan: &Plan) -> Message {
    let root = &log.calls[0];
    let call = format!("{}({})", plan.name, root.data.values.iter().flatten().join(", "));
    match &log.end {
        End::Crashed(error) if root.is_idle() => {
            Message::UntracedStops { name: plan.name.clone(), error: error.clone() }
        }
        End::Finished if root.is_idle() => Message::UntracedIdle { call },
        _ => Message::UntracedShape { call },
    }
}

/// Whether the outermost call itself writes nothing in the defect's quadrant.
fn spares_the_defect(trace: &Trace) -> bool {
    let quadrant_of = |cell| Quadrant::of(cell, trace.tiling.k());
    let writes = trace.log.own_writes(&trace.log.calls[0]);
    let mut cells = writes.filter_map(|write| cell_of(trace.place(write)));
    cells.all(|cell| quadrant_of(cell) != quadrant_of(trace.tiling.defect()))
}

/// Whether all writes are made by calls on a 1×1, as in a function that passes each tromino's
/// number down as an argument.
fn writes_in_base_case(trace: &Trace) -> bool {
    let mut writers = trace.log.calls.iter().filter(|call| !call.data.writes.is_empty()).peekable();
    writers.peek().is_some() && writers.all(|call| trace.roles.task(call).side == 1)
}

/// Returns the name of the board's array, or `None` if all writes go to the board, as when a helper
/// has its own name for it. The board is the array that gets exactly three writes in the most
/// calls, with ties going to the array that gets the most distinct values.
fn board_among_arrays(output: &Output, plan: &Plan) -> Option<String> {
    let names: BTreeSet<_> = (0..plan.sites.len()).filter_map(|site| plan.array_at(site)).collect();
    if names.len() == 1 {
        return None;
    }
    let likeness = |array: &Option<&str>| {
        let log = Log::read(output, plan, *array)?;
        let placing_calls = log.calls.iter().filter(|call| call.data.writes.len() == 3).count();
        Some((placing_calls, log.writes().map(|write| write.value).unique().count()))
    };
    names.into_iter().map(Some).chain([None]).max_by_key(likeness)?.map(String::from)
}
