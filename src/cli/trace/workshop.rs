//! Runs a program on the boards that the screen asks for, and builds it again when it is saved.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::Result;

use super::{one_submission, source_of};
use crate::board::chessboard::Chessboard;
use crate::grade::homework::Project;
use crate::grade::judge::{Judge, every_small_board};
use crate::grade::trace::{NoTracer, Survey, Tracer};
use crate::replay::Run;
use crate::text::notation::{Base, Notation, printable};
use crate::text::{self, Phrase};
use crate::tui::app::{Explorer, TraceNews};

const WATCH_INTERVAL: Duration = Duration::from_millis(100);
/// A longer name would leave the Replay pane no room for its step.
const MAX_TITLE_WIDTH: usize = 16;

pub struct TraceWorker<'a> {
    judge: &'a Judge,
    path: &'a Path,
    name: String,
    files: WatchedFiles,
    /// These two are of the last version that could be traced.
    tracer: Tracer,
    survey: Survey,
}

/// A program's files, as they were when it was last built and when they were last looked at.
struct WatchedFiles {
    paths: Vec<PathBuf>,
    built: Vec<Option<Vec<u8>>>,
    seen: Vec<Option<Vec<u8>>>,
}

impl WatchedFiles {
    fn of(project: &Project) -> Self {
        let on_disk =
            || project.files.iter().chain(&project.spare).filter(|file| !file.location.is_zipped);
        let built: Vec<_> = on_disk().map(|file| Some(file.bytes.to_vec())).collect();
        Self {
            paths: on_disk().map(|file| file.location.path.clone()).collect(),
            seen: built.clone(),
            built,
        }
    }

    /// An editor may be half-way through saving, so a change counts once it has stayed as it is.
    fn have_been_saved(&mut self) -> bool {
        let before = std::mem::replace(
            &mut self.seen,
            self.paths.iter().map(|path| fs::read(path).ok()).collect(),
        );
        let are_saved = self.seen == before && self.seen != self.built;
        if are_saved {
            self.built = before;
        }
        are_saved
    }
}

impl<'a> TraceWorker<'a> {
    /// Builds the program at `path` and tries it on every small board, unless it cannot be traced.
    pub fn open(judge: &'a Judge, path: &'a Path) -> Result<Option<Self>> {
        let submission = one_submission(path)?;
        let project = source_of(&submission)?;
        let tracer = match judge.tracer_for(project) {
            Ok(tracer) => tracer,
            Err(NoTracer::Refused(_)) => return Ok(None),
            Err(NoTracer::Launch(error)) => return Err(error.into()),
        };
        let survey = Survey::new(&tracer, &judge.builder.runner, &every_small_board(judge.max_k))?;
        Ok(Some(Self {
            judge,
            path,
            name: text::shortened(&project.main().file_name(), MAX_TITLE_WIDTH),
            files: WatchedFiles::of(project),
            tracer,
            survey,
        }))
    }

    pub fn base(&self) -> Base {
        self.tracer.base()
    }

    /// The explorer on the smallest board that fails, or else on the one that `main` first chose.
    pub fn first_explorer(&self) -> Result<Option<Explorer>> {
        let run = self.run_on(self.failing().unwrap_or(self.tracer.first_board().into()))?;
        Ok(run.map(|run| Explorer::of_own_program(self.name.clone(), run, self.failing())))
    }

    /// Works until nobody is left to give `orders`. It begins with `board` on the screen.
    pub fn serve(
        mut self,
        mut board: Chessboard,
        orders: &Receiver<Chessboard>,
        report: impl Fn(TraceNews),
    ) {
        while !self.judge.builder.runner.is_interrupted() {
            let trouble =
                |error: anyhow::Error| Phrase::Formula { text: printable(&format!("{error:#}")) };
            match orders.recv_timeout(WATCH_INTERVAL) {
                Ok(first) => {
                    // Of a burst of keys, only the last board is still wanted.
                    let wanted = orders.try_iter().last().unwrap_or(first);
                    report(match self.run_on(wanted) {
                        Ok(Some(run)) => {
                            board = wanted;
                            TraceNews::Ran(run)
                        }
                        Ok(None) => TraceNews::Refused { board: wanted, reason: refusal(wanted) },
                        Err(error) => TraceNews::Refused { board: wanted, reason: trouble(error) },
                    });
                }
                Err(RecvTimeoutError::Timeout) if self.files.have_been_saved() => self
                    .rebuild(board, &report)
                    .unwrap_or_else(|error| report(TraceNews::Broken(trouble(error)))),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn rebuild(&mut self, board: Chessboard, report: &impl Fn(TraceNews)) -> Result<()> {
        let submission = one_submission(self.path)?;
        let project = source_of(&submission)?;
        self.files = WatchedFiles::of(project);
        self.tracer = match self.judge.tracer_for(project) {
            Ok(tracer) => tracer,
            Err(NoTracer::Refused(refusal)) => {
                report(TraceNews::Broken(refusal.describe()));
                return Ok(());
            }
            Err(NoTracer::Launch(error)) => return Err(error.into()),
        };
        // The old lines have moved, and the new run is not kept waiting for the new ones.
        self.survey.lines.clear();
        let run = match self.run_on(board)? {
            None => self.run_on(self.tracer.first_board().into())?,
            run => run,
        };
        let shown = run.as_ref().map(|run| run.board());
        report(run.map_or_else(|| TraceNews::Broken(refusal(board)), TraceNews::Rebuilt));
        self.survey = Survey::new(
            &self.tracer,
            &self.judge.builder.runner,
            &every_small_board(self.judge.max_k),
        )?;
        // Other boards may have told which of two suspect lines is the wrong one.
        if let Some(board) = shown.filter(|_| !self.survey.lines.is_empty()) {
            self.run_on(board)?.map(TraceNews::Ran).into_iter().for_each(report);
        }
        report(TraceNews::Surveyed(self.failing()));
        Ok(())
    }

    fn failing(&self) -> Option<Chessboard> {
        self.survey.first_failure().map(|trace| trace.tiling.into())
    }

    /// The program's run on `board`, unless it cannot be given that or has no room for it.
    fn run_on(&self, board: Chessboard) -> Result<Option<Arc<dyn Run>>> {
        let Some(tiling) = board.tiling().filter(|&tiling| self.tracer.can_take(tiling)) else {
            return Ok(None);
        };
        let trace = self.tracer.trace(&self.judge.builder.runner, tiling)?;
        let trace = trace.filter(|trace| self.tracer.has_room_for(trace));
        Ok(trace.map(|trace| Arc::new(trace.into_run(&self.survey.lines)) as Arc<dyn Run>))
    }
}

fn refusal(board: Chessboard) -> Phrase {
    Phrase::CannotTakeBoard { size: Notation::dimensions(board.size()) }
}
