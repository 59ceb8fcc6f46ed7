//! Builds and runs a traced program on a second thread, so that the screen never waits for it.
//!
//! [`TraceHooks`] sends a [`TraceWorker`] the boards that the explorer asks for, and brings back the
//! results.

use std::path::Path;
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, OnceLock};
use std::thread;

use anyhow::{Result, bail};
use parking_lot::Mutex;

use super::homework::{Homework, Project, Submission, Work};
use super::launch::{self, Runner};
use super::report::ReportWriter;
use super::text::Message;
use super::trace::Tracer;
use super::{Examination, Judge, ProgramResult};
use crate::board::chessboard::Chessboard;
use crate::replay::Run;
use crate::text::Phrase;
use crate::text::notation::{Notation, printable, printable_path};
use crate::tui::app::{App, Explorer, TraceNews, TracedProgram};
use crate::tui::watch::{FileWatcher, WATCH_INTERVAL};
use crate::tui::{LoopHooks, Waker};

/// A request to the worker's thread.
pub enum Request {
    Run(Chessboard),
    Rebuild,
}

/// Requests a rebuild whenever `files` are saved, and cancels any run of the old version, which may
/// be stuck in an endless loop.
pub fn watch_for_saves(files: &Mutex<FileWatcher>, runner: &Runner, requests: Sender<Request>) {
    while !runner.is_interrupted() {
        if files.lock().have_been_saved() {
            runner.set_cancelled(true);
            let _ = requests.send(Request::Rebuild);
        }
        thread::sleep(WATCH_INTERVAL);
    }
}

/// Returns the submission at `path`, or an error if there are several.
pub fn one_submission(path: &Path) -> Result<Submission> {
    let name = printable_path(path);
    let mut submissions = Homework::collect(&[path.to_owned()])?.submissions;
    match submissions.len() {
        1 => Ok(submissions.remove(0)),
        count => bail!("{name} holds {count} programs; name the one to trace"),
    }
}

/// The source files of `submission`, or an error if it has none.
pub fn source_of(submission: &Submission) -> Result<&Project> {
    let name = printable(&submission.name);
    match &submission.work {
        Work::Source(project) => Ok(project),
        Work::Nothing(reason) | Work::Unclear(reason) => bail!("{name}: {reason}"),
        Work::Executable(_) | Work::Command(_) => {
            bail!("{name} is not a .c, .cpp, .java or .py file, and a trace needs the source")
        }
    }
}

/// Sends boards to the worker's thread and receives its results, so that the screen never blocks on
/// a program.
pub struct TraceHooks<'a> {
    requests: Sender<Request>,
    news: Receiver<TraceNews>,
    /// Where the worker finds the waker, once the event loop has started.
    waker: &'a OnceLock<Waker>,
    /// The board that was last requested, while the explorer is still waiting for it.
    requested: Option<Chessboard>,
}

impl<'a> TraceHooks<'a> {
    /// Creates hooks that have not requested a board yet.
    pub fn new(
        requests: Sender<Request>,
        news: Receiver<TraceNews>,
        waker: &'a OnceLock<Waker>,
    ) -> Self {
        Self { requests, news, waker, requested: None }
    }
}

impl LoopHooks for TraceHooks<'_> {
    fn start(&mut self, waker: Waker) {
        let _ = self.waker.set(waker);
    }

    fn exchange(&mut self, app: &mut App) {
        // While a lesson or a quiz is on screen, results stay queued until the explorer is back.
        if app.explorer().is_some() {
            self.news.try_iter().for_each(|news| app.receive(news));
        }
        let awaited = app.explorer().and_then(Explorer::awaited_board);
        if let Some(board) = awaited.filter(|_| awaited != self.requested) {
            let _ = self.requests.send(Request::Run(board));
        }
        self.requested = awaited;
    }
}

/// Runs a program on the boards that the screen asks for, and builds it again when it is saved.
pub struct TraceWorker<'a> {
    pub judge: &'a Judge,
    pub path: &'a Path,
    pub writer: ReportWriter,
    pub files: &'a Mutex<FileWatcher>,
    /// `tracer` and `result` come from the last version of the program that could be traced.
    pub tracer: Tracer,
    pub result: ProgramResult,
}

impl TraceWorker<'_> {
    /// Traces the board to show first: the smallest that fails, or else the `current` board, or
    /// else the board that `main` first chose.
    pub fn first_run(&self, current: Option<Chessboard>) -> Result<Option<TracedProgram>> {
        let function = self.result.function.as_ref();
        let failing = function
            .and_then(|function| function.failure.as_ref())
            .map(|failure| failure.tiling.into());
        let is_unexplained = failing.is_none() && !self.result.verdict.is_correct();
        let verdict = is_unexplained.then(|| {
            let verdict = Box::new(self.result.verdict.label());
            Message::JudgeSays { verdict, summary: self.writer.summary(&self.result) }.into()
        });
        for board in
            [failing, current, Some(self.tracer.first_board().into())].into_iter().flatten()
        {
            if let Some(run) = self.run_on(board)? {
                return Ok(Some(TracedProgram { run, failing, verdict }));
            }
        }
        Ok(None)
    }

    /// Handles `requests` until the channel closes. `board` is the one on screen at first.
    pub fn serve(
        mut self,
        mut board: Chessboard,
        requests: &Receiver<Request>,
        report: impl Fn(TraceNews),
    ) {
        while let Ok(first) = requests.recv() {
            // If several requests are queued, only the last board is still wanted.
            let mut wanted = board;
            let mut is_saved = false;
            for request in [first].into_iter().chain(requests.try_iter()) {
                match request {
                    Request::Run(requested) => wanted = requested,
                    Request::Rebuild => is_saved = true,
                }
            }
            let refused = |reason| TraceNews::Refused { board: wanted, reason };
            let outcome = if is_saved {
                report(TraceNews::Building);
                self.rebuild(wanted)
            } else {
                self.run_on(wanted)
                    .map(|run| run.map_or_else(|| refused(cannot_take(wanted)), TraceNews::Ran))
            };
            let news = match outcome {
                Ok(news) => news,
                // The run was cancelled by another save, or because we are quitting.
                Err(error) if matches!(error.downcast_ref(), Some(launch::Error::Interrupted)) => {
                    continue;
                }
                Err(error) => {
                    let problem = Phrase::Verbatim { text: printable(&format!("{error:#}")) };
                    if is_saved { TraceNews::Broken(problem) } else { refused(problem) }
                }
            };
            if let TraceNews::Ran(run) | TraceNews::Rebuilt(TracedProgram { run, .. }) = &news {
                board = run.board();
            }
            report(news);
        }
    }

    /// Builds and judges the newly saved program. `board` is the board on screen.
    fn rebuild(&mut self, board: Chessboard) -> Result<TraceNews> {
        self.judge.builder.runner.set_cancelled(false);
        let submission = one_submission(self.path)?;
        *self.files.lock() = watcher_of(source_of(&submission)?);
        let Examination { result, tracer } = self.judge.examine(&submission.work)?;
        let Some(tracer) = tracer else {
            let refusal =
                result.notes.iter().find(|note| matches!(note, Message::NotTraced { .. }));
            let summary = Message::Verbatim { text: self.writer.summary(&result) };
            return Ok(TraceNews::Broken(refusal.cloned().unwrap_or(summary).into()));
        };
        self.tracer = tracer;
        self.result = result;
        Ok(self
            .first_run(Some(board))?
            .map_or_else(|| TraceNews::Broken(cannot_take(board)), TraceNews::Rebuilt))
    }

    /// The program's run on `board`, or `None` if the program cannot take that board.
    fn run_on(&self, board: Chessboard) -> Result<Option<Arc<dyn Run>>> {
        let Some(tiling) = board.tiling().filter(|&tiling| self.tracer.can_take(tiling)) else {
            return Ok(None);
        };
        let trace = self.tracer.trace(&self.judge.builder.runner, tiling)?;
        let trace = trace.filter(|trace| self.tracer.has_room_for(trace));
        Ok(trace.map(|trace| Arc::new(trace.into_run(self.result.mended_lines())) as Arc<dyn Run>))
    }
}

/// Watches the files of `project` that are on disk.
pub fn watcher_of(project: &Project) -> FileWatcher {
    let on_disk =
        project.files.iter().chain(&project.spare).filter(|file| !file.location.is_zipped);
    FileWatcher::new(on_disk.map(|file| (file.location.path.clone(), file.bytes.to_vec())))
}

fn cannot_take(board: Chessboard) -> Phrase {
    Message::CannotTakeBoard { size: Notation::dimensions(board.size()) }.into()
}
