//! Finds out what someone's function really does, by running a copy that keeps a log.
//!
//! 1. `instrument` rewrites the copy, and describes it in a `plan`.
//! 2. One ordinary run gives a `log`, from which `inference` tells origin, hole and side. `calibration`
//!    checks that against what else is known, and finds how other boards can be asked for.
//! 3. On each board that comes out wrong, `inspection` finds the `harm`s, and `blame` their lines.
//! 4. `replaying` makes a trace into a run like any other.
//!
//! Whatever does not fit is refused as [`Untraceable`], since no blame is better than a false one.

mod calibration;
mod harm;
mod inspection;
#[cfg(feature = "trace")]
mod instrument;
mod log;
mod replaying;
mod roles;
mod survey;
mod tracer;

use std::sync::Arc;

pub use calibration::InputCandidates;
use harm::{Harm, HarmKind};
use inspection::Findings;
use log::{End, Log, Place, Plan, Write};
use roles::{Roles, cell_of};
pub use survey::{BlamedLine, Survey};
pub use tracer::Tracer;

use super::check::{Expected, Verdict};
use super::homework::Project;
use super::launch;
use super::read::{Board, Reading};
use crate::board::tiling::{Cell, Tiling};
use crate::text::Phrase;

/// Why no [`Tracer`] could be made.
#[derive(Debug)]
pub enum NoTracer {
    Refused(Untraceable),
    /// This is no fault of the program's, and ends the judging.
    Launch(launch::Error),
}

impl From<Untraceable> for NoTracer {
    fn from(refusal: Untraceable) -> Self {
        Self::Refused(refusal)
    }
}

impl From<launch::Error> for NoTracer {
    fn from(error: launch::Error) -> Self {
        Self::Launch(error)
    }
}

/// Why a function cannot be traced.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Untraceable {
    NoSource,
    DoesNotBuild {
        error: String,
    },
    #[cfg(not(feature = "trace"))]
    NoParsers,
    NoRecursion,
    NoWrites,
    CopyDoesNotBuild,
    NeverCalled {
        name: String,
    },
    StopsAtOnce {
        name: String,
        error: String,
    },
    /// These two have the first call, with its arguments where they are known.
    ReturnsAtOnce {
        call: String,
    },
    OtherShape {
        call: String,
    },
}

impl Untraceable {
    pub fn describe(self) -> Phrase {
        let reason = match self {
            Self::DoesNotBuild { error } => return Phrase::Formula { text: error },
            Self::NoSource => Phrase::IsNoProgram,
            #[cfg(not(feature = "trace"))]
            Self::NoParsers => {
                Phrase::Formula { text: "built without the feature `trace`".to_owned() }
            }
            Self::NoRecursion => Phrase::UntracedNoRecursion,
            Self::NoWrites => Phrase::UntracedNoWrites,
            Self::CopyDoesNotBuild => Phrase::UntracedCopy,
            Self::NeverCalled { name } => Phrase::UntracedNeverCalled { name },
            Self::StopsAtOnce { name, error } => Phrase::UntracedStops { name, error },
            Self::ReturnsAtOnce { call } => Phrase::UntracedIdle { call },
            Self::OtherShape { call } => Phrase::UntracedShape { call },
        };
        Phrase::NotTraced { reason: Box::new(reason) }
    }
}

/// The copy of a program that logs.
struct Instrumented {
    project: Project,
    plan: Plan,
}

/// What a function did on one board.
#[derive(Debug)]
pub struct Trace {
    pub tiling: Tiling,
    pub is_right: bool,
    plan: Arc<Plan>,
    roles: Roles,
    log: Log,
    /// There are none if the board is right.
    findings: Findings,
}

impl Trace {
    fn new(log: Log, plan: &Arc<Plan>, roles: Roles, tiling: Tiling) -> Self {
        let mut trace = Self {
            tiling,
            is_right: false,
            plan: Arc::clone(plan),
            roles,
            log,
            findings: Findings::default(),
        };
        trace.is_right = trace.leaves_a_tiling(tiling);
        if !trace.is_right {
            trace.findings = trace.inspect();
        }
        trace
    }

    /// Where `write` goes, counted from 0.
    fn place(&self, write: Write) -> Place {
        self.roles.counted_from_0(write.place)
    }

    /// The cell at `place`, unless that is off the board.
    fn on_board(&self, place: Place) -> Option<Cell> {
        cell_of(place).filter(|&cell| self.tiling.size().contains(cell))
    }

    /// The cell that `write` goes to, unless that is off the board.
    fn cell_written(&self, write: Write) -> Option<Cell> {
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

    /// The board that it leaves, if it has finished and left just one cell unwritten.
    fn tiled_board(&self) -> Option<Tiling> {
        let board = self.board();
        let mut unwritten =
            self.tiling.window().cells().zip(board).filter(|(_, value)| value.is_none());
        let (defect, _) = unwritten.next().filter(|_| unwritten.next().is_none())?;
        Some(Tiling::clamped(self.tiling.k(), defect))
            .filter(|&tiling| self.leaves_a_tiling(tiling))
    }

    /// Whether `check` would pass what it has written as a cover of `tiling`'s board.
    fn leaves_a_tiling(&self, tiling: Tiling) -> bool {
        let written = self.board();
        let defect = tiling.size().index_of(tiling.defect());
        let is_filled = |(index, value): (usize, &Option<i64>)| value.is_some() || index == defect;
        if self.log.end != End::Finished || !written.iter().enumerate().all(is_filled) {
            return false;
        }
        // `check` may take a 0 for a bare cell. Here it was written, so it gets an unused number.
        let unused = written.iter().flatten().max().map_or(1, |&max| max.max(0) + 1);
        let numbers =
            written.iter().map(|value| value.map(|own| if own == 0 { unused } else { own }));
        let reading = Reading::with_shapes_numbered(Board::from_numbers(tiling.size(), numbers));
        Verdict::new(reading, Expected::from(tiling)).is_correct()
    }

    /// Whether a line is suspected, or a 1×1 was divided. No array is to blame for either.
    fn has_own_mistake(&self) -> bool {
        let is_own =
            |harm: &Harm| !harm.suspects.is_empty() || matches!(harm.kind, HarmKind::SplitsOneCell);
        self.findings.harms.iter().any(is_own)
    }
}
