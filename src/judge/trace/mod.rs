//! Finds out what a pupil's function really does, by running a copy of the program that keeps a
//! log.
//!
//! 1. `instrument` rewrites the copy, so that it logs each test, each call and each write to the board.
//! 2. One ordinary run gives a `log`, from which `roles` infers which parameters are the origin,
//!    the hole and the side. `calibration` checks that guess.
//! 3. The `tracer` can then run the function on other boards. If a board is wrong, `inspection`
//!    compares each call with the textbook's, and records each damaging difference as a `harm`.
//! 4. A `survey` traces many boards. If any is wrong, `repair` searches for a few small `edit`s
//!    that fix the function, guided by `likeness`, a score of how close a run is to the textbook's.
//! 5. `replaying` turns a trace into a run that the explorer can show.
//!
//! If the function cannot be traced, the program is judged by its output alone.

mod calibration;
mod edit;
mod harm;
mod inspection;
#[cfg(feature = "trace")]
mod instrument;
mod likeness;
mod log;
mod repair;
mod replaying;
mod roles;
mod survey;
mod tracer;

use std::sync::Arc;

pub use calibration::{Calibration, LoggingCopy, MainInput};
pub use edit::MendedLine;
use harm::{Harm, HarmKind};
#[cfg(feature = "trace")]
use instrument::instrument;
use itertools::Itertools;
use log::{End, Log, LogEvent, LogEventKind, LoggedWrite, Place, Plan};
pub use repair::find_repair;
use roles::{Roles, Task, cell_of};
pub use survey::Survey;
pub use tracer::Tracer;

use super::homework::Project;
use super::launch;
use super::text::Message;
use crate::board::tiling::{Cell, Tiling};
use crate::check::read::{Board, Reading};
use crate::check::{CheckedBoard, Expected};
use crate::replay::SourceLine;

/// Why no [`Tracer`] could be made.
#[derive(Debug)]
pub enum NoTracer {
    /// The program is not of a kind that can be traced. The message says why.
    Refused(Message),
    /// We could not run it, for a reason such as Ctrl-C that is not the program's fault.
    Launch(launch::Error),
}

impl NoTracer {
    /// Separates a launch error, which stops the judging, from an untraceable program, which is
    /// still judged by its output.
    pub fn split<T>(outcome: Result<T, Self>) -> Result<Result<T, Message>, launch::Error> {
        match outcome {
            Ok(value) => Ok(Ok(value)),
            Err(Self::Refused(refusal)) => Ok(Err(refusal)),
            Err(Self::Launch(error)) => Err(error),
        }
    }
}

impl From<Message> for NoTracer {
    fn from(refusal: Message) -> Self {
        Self::Refused(refusal)
    }
}

impl From<launch::Error> for NoTracer {
    fn from(error: launch::Error) -> Self {
        Self::Launch(error)
    }
}

/// The instrumented copy of a program, and the plan that is needed to interpret its log.
struct Instrumented {
    project: Project,
    plan: Plan,
    /// The edits that can be switched on in the copy at run time, each named by its index here.
    edits: Vec<edit::Edit>,
}

#[cfg(not(feature = "trace"))]
fn instrument(
    _: &Project,
    _: super::homework::SourceLanguage,
    _: &[SourceLine],
) -> Result<Instrumented, Message> {
    Err(Message::Verbatim { text: "built without the feature `trace`".to_owned() })
}

/// What a function did on one board.
#[derive(Debug)]
pub struct Trace {
    /// The board that the function was given.
    pub tiling: Tiling,
    /// Whether it left a correct tiling.
    pub is_right: bool,
    plan: Arc<Plan>,
    roles: Roles,
    log: Log,
    /// Empty until it is [inspected](Self::inspected).
    harms: Vec<Harm>,
}

impl Trace {
    fn new(log: Log, plan: &Arc<Plan>, roles: Roles, tiling: Tiling) -> Self {
        let mut trace =
            Self { tiling, is_right: false, plan: Arc::clone(plan), roles, log, harms: Vec::new() };
        trace.is_right = trace.leaves_a_tiling(tiling);
        trace
    }

    /// Fills in the trace's harms. A right board has none, even if it differs from the textbook's.
    fn inspected(self) -> Self {
        if self.is_right { self } else { Self { harms: self.inspect(), ..self } }
    }

    /// The sub-board and the hole that the call with the index `call` was given.
    fn task_of(&self, call: usize) -> Task {
        self.roles.task(&self.log.calls[call])
    }

    /// The line of the function on which `event` happens. For a write in a helper, this is the line
    /// that called the helper.
    fn line_of(&self, event: usize) -> SourceLine {
        let LogEvent { call, kind } = self.log.events[event];
        let site = match kind {
            LogEventKind::Test(test) => Some(self.log.tests[test].site),
            LogEventKind::Write(write) => Some(write.via.unwrap_or(write.site)),
            LogEventKind::Call(child) => self.log.calls[child].data.site,
            LogEventKind::Return if !self.log.calls[call].is_idle() => {
                return self.plan.last_line();
            }
            // A call that did nothing must have returned in its base case, which is near the top.
            LogEventKind::Begin | LogEventKind::Return => None,
        };
        site.map_or(self.plan.first_line(), |site| self.plan.sites[site].line)
    }

    /// The row and column of `write`, counted from 0.
    fn place(&self, write: LoggedWrite) -> Place {
        self.roles.counted_from_0(write.place)
    }

    /// The cell at `place`, unless that is off the board.
    fn on_board(&self, place: Place) -> Option<Cell> {
        cell_of(place).filter(|&cell| self.tiling.size().contains(cell))
    }

    /// The cell that `write` goes to, unless that is off the board.
    fn cell_written(&self, write: LoggedWrite) -> Option<Cell> {
        self.on_board(self.place(write))
    }

    /// The last value that was written to each cell, in reading order.
    fn board(&self) -> Vec<Option<i64>> {
        let size = self.tiling.size();
        let mut board = vec![None; size.cell_count()];
        for write in self.log.writes() {
            if let Some(cell) = self.cell_written(write) {
                board[size.index_of(cell)] = write.value;
            }
        }
        board
    }

    /// Returns the board that the function tiled, if its tiling is correct for any defect at all.
    fn tiled_board(&self) -> Option<Tiling> {
        let cells = self.tiling.window().cells().zip(self.board());
        let (defect, _) = cells.filter(|(_, value)| value.is_none()).exactly_one().ok()?;
        Some(Tiling::clamped(self.tiling.k(), defect))
            .filter(|&tiling| self.leaves_a_tiling(tiling))
    }

    /// Whether the function finished, and `check` would pass its writes as a tiling of `tiling`'s
    /// board.
    fn leaves_a_tiling(&self, tiling: Tiling) -> bool {
        let written = self.board();
        let defect = tiling.size().index_of(tiling.defect());
        let is_filled = |(index, value): (usize, &Option<i64>)| value.is_some() || index == defect;
        if self.log.end != End::Finished || !written.iter().enumerate().all(is_filled) {
            return false;
        }
        // `check` may read a 0 as an uncovered cell, so a written 0 becomes an unused number.
        let unused = written.iter().flatten().max().map_or(1, |&max| max.max(0) + 1);
        let numbers = written
            .iter()
            .map(|value| value.map(|number| if number == 0 { unused } else { number }));
        let reading = Reading::with_shapes_numbered(Board::from_numbers(tiling.size(), numbers));
        CheckedBoard::new(reading, Expected::from(tiling)).is_correct()
    }

    /// Whether the function does something wrong, as opposed to only leaving something undone. A
    /// small array could explain an omission, but not a wrong action.
    fn has_own_mistake(&self) -> bool {
        use HarmKind::{LeavesBare, SkipsQuadrant};
        self.harms.iter().any(|harm| !matches!(harm.kind, LeavesBare { .. } | SkipsQuadrant { .. }))
    }
}
