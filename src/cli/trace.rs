//! `tromino trace`: replays the user's own program in the explorer.
//!
//! A [`TraceWorker`] builds and runs the program on a second thread. [`TraceHooks`] sends it the
//! boards that the explorer asks for, and brings back the results.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock, mpsc};
use std::thread;

use anyhow::{Result, bail};
use clap::Args;

use super::lesson_file::BUILT_IN;
use super::options::ScreenOptions;
use super::programs::{self, RunOptions};
use super::report::judgement::ReportWriter;
use super::streams::{tell, write_verdict};
use super::watch::{FileWatcher, WATCH_INTERVAL};
use crate::board::chessboard::Chessboard;
use crate::grade::homework::{Homework, Project, Submission, Work};
use crate::grade::judge::{Judge, MAX_K_OF_FUNCTION, every_small_board};
use crate::grade::launch::process;
use crate::grade::trace::{NoTracer, Survey, Tracer};
use crate::replay::Run;
use crate::text;
use crate::text::Phrase;
use crate::text::notation::{Base, Notation, printable};
use crate::tui::app::{App, Explorer, Mode, TraceNews};
use crate::tui::layout::{SidePane, WIDTH_FOR_THREE};
use crate::tui::terminal::{Capabilities, TerminalOptions};
use crate::tui::{LoopHooks, Waker, terminal};

/// A longer name would leave the Replay pane no room for its step.
const MAX_TITLE_WIDTH: usize = 16;

const EXAMPLES: &str = "\
Examples:
  tromino trace cover.c       press x for its first wrong line; save the file to run it again

A function that cannot be traced is judged by its output, as by `tromino judge`.";

#[derive(Args, Debug)]
#[command(after_help = format!("{}\n\n{EXAMPLES}", programs::SAFETY))]
pub struct TraceProgram {
    /// A program in C, C++, Java or Python, or a folder or zip with one in it
    file: PathBuf,

    #[command(flatten)]
    running: RunOptions,

    #[command(flatten)]
    screen: ScreenOptions,
}

impl TraceProgram {
    /// Opens the trace, or prints `judge`'s report if the program cannot be traced.
    pub fn run(&self) -> Result<ExitCode> {
        let submission = one_submission(&self.file)?;
        source_of(&submission)?;
        terminal::ensure_usable(false)?;
        let submissions = [submission];
        let language = self.screen.look.lang.unwrap_or(Capabilities::detect().language);
        // This command is for one's own program, so the lack of a sandbox does not stop it.
        let judge = self.running.judge(&[], MAX_K_OF_FUNCTION, |reason| {
            tell(&language.say(&Phrase::RunsUnconfined { reason: reason.to_string() }));
            Ok(())
        })?;
        // Java and Python take some seconds, in which the screen would otherwise say nothing.
        tell(&language.say(&Phrase::TryingProgram { name: printable(&submissions[0].name) }));
        if open(&judge, &self.file, &self.screen)? {
            return Ok(ExitCode::SUCCESS);
        }
        // The report says why there is no trace.
        let marking = judge.judge_all(&submissions, || {}).remove(0)?;
        let writer =
            ReportWriter { language, base: self.running.base(), timeout: self.running.timeout };
        write_verdict(&writer.in_full(&submissions[0], &marking))?;
        Ok(super::judge::exit_code(&submissions, &[marking]))
    }
}

/// Shows the program at `path` on the full screen until the user quits. It returns false at once if
/// there is no trace to show.
pub fn open(judge: &Judge, path: &Path, screen: &ScreenOptions) -> Result<bool> {
    let Some(worker) = TraceWorker::open(judge, path)? else { return Ok(false) };
    let Some(mut explorer) = worker.first_explorer()? else { return Ok(false) };
    let is_wide = crossterm::terminal::size().is_ok_and(|(width, _)| width >= WIDTH_FOR_THREE);
    // A wrong board is best seen beside the right one, and a narrow screen has no room for all three.
    if explorer.replay.run().first_harm().is_none() || is_wide {
        explorer.side_pane = Some(SidePane::Code);
    }
    let board = explorer.board();
    let settings = screen.settings(judge.base.unwrap_or(worker.base()), Capabilities::detect());
    let mut app = App::new(settings, Mode::Explorer(explorer), BUILT_IN);
    terminal::session::before_fatal_signal(judge.builder.runner.cleanup_hook());
    let (requests, request_receiver) = mpsc::channel();
    let (news_sender, news) = mpsc::channel();
    let waker = OnceLock::<Waker>::new();
    let report = |news| {
        let _ = news_sender.send(news);
        waker.get().inspect(|waker| waker.wake());
    };
    let hooks = TraceHooks { requests, news, waker: &waker, requested: None };
    let options = TerminalOptions {
        suspend: Some(|stop| process::with_programs_stopped(stop)),
        ..screen.terminal()
    };
    thread::scope(|scope| {
        scope.spawn(move || worker.serve(board, &request_receiver, report));
        let outcome = crate::tui::run(&mut app, options, vec![Box::new(hooks)]);
        // A build or a run that is under way would keep the user waiting for their shell.
        judge.builder.runner.interrupt();
        outcome
    })?;
    Ok(true)
}

/// The submission at `path`, or an error if there are several.
fn one_submission(path: &Path) -> Result<Submission> {
    let name = printable(&path.display().to_string());
    let mut submissions = Homework::collect(&[path.to_owned()])?.submissions;
    match submissions.len() {
        1 => Ok(submissions.remove(0)),
        count => bail!("{name} holds {count} programs; name the one to trace"),
    }
}

/// The source files of `submission`, or an error if it has none.
fn source_of(submission: &Submission) -> Result<&Project> {
    let name = printable(&submission.name);
    match &submission.work {
        Work::Source(project) => Ok(project),
        Work::Nothing(reason) | Work::Unclear(reason) => bail!("{name}: {reason}"),
        Work::Executable(_) | Work::Command(_) => {
            bail!("{name} is no .c, .cpp, .java or .py file, and a trace needs the source")
        }
    }
}

/// Sends boards to the worker's thread and receives its results, so that the screen never blocks on
/// a program.
struct TraceHooks<'a> {
    requests: Sender<Chessboard>,
    news: Receiver<TraceNews>,
    /// Where the worker finds the waker, once the event loop has started.
    waker: &'a OnceLock<Waker>,
    /// The board that was last requested, while the explorer is still waiting for it.
    requested: Option<Chessboard>,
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
            let _ = self.requests.send(board);
        }
        self.requested = awaited;
    }
}

/// Runs a program on the boards that the screen asks for, and builds it again when it is saved.
struct TraceWorker<'a> {
    judge: &'a Judge,
    path: &'a Path,
    name: String,
    files: FileWatcher,
    /// This and `survey` belong to the last version of the program that could be traced.
    tracer: Tracer,
    survey: Survey,
}

impl<'a> TraceWorker<'a> {
    /// Builds the program at `path` and tries it on every small board, unless it cannot be traced.
    fn open(judge: &'a Judge, path: &'a Path) -> Result<Option<Self>> {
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
            files: watcher_of(project),
            tracer,
            survey,
        }))
    }

    fn base(&self) -> Base {
        self.tracer.base()
    }

    /// The explorer on the smallest board that fails, or else on the one that `main` first chose.
    fn first_explorer(&self) -> Result<Option<Explorer>> {
        let run = self.run_on(self.failing().unwrap_or(self.tracer.first_board().into()))?;
        Ok(run.map(|run| Explorer::of_own_program(self.name.clone(), run, self.failing())))
    }

    /// Handles `requests` and saved files until the channel closes. `board` is the one on screen at
    /// first.
    fn serve(
        mut self,
        mut board: Chessboard,
        requests: &Receiver<Chessboard>,
        report: impl Fn(TraceNews),
    ) {
        while !self.judge.builder.runner.is_interrupted() {
            let describe_error =
                |error: anyhow::Error| Phrase::Formula { text: printable(&format!("{error:#}")) };
            match requests.recv_timeout(WATCH_INTERVAL) {
                Ok(first) => {
                    // Of a burst of keys, only the last board is still wanted.
                    let wanted = requests.try_iter().last().unwrap_or(first);
                    report(match self.run_on(wanted) {
                        Ok(Some(run)) => {
                            board = wanted;
                            TraceNews::Ran(run)
                        }
                        Ok(None) => {
                            TraceNews::Refused { board: wanted, reason: cannot_take(wanted) }
                        }
                        Err(error) => {
                            TraceNews::Refused { board: wanted, reason: describe_error(error) }
                        }
                    });
                }
                Err(RecvTimeoutError::Timeout) if self.files.have_been_saved() => self
                    .rebuild(board, &report)
                    .unwrap_or_else(|error| report(TraceNews::Broken(describe_error(error)))),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    /// Builds the saved program, reports its run on `board`, and then tries it on every small
    /// board.
    fn rebuild(&mut self, board: Chessboard, report: &impl Fn(TraceNews)) -> Result<()> {
        let submission = one_submission(self.path)?;
        let project = source_of(&submission)?;
        self.files = watcher_of(project);
        self.tracer = match self.judge.tracer_for(project) {
            Ok(tracer) => tracer,
            Err(NoTracer::Refused(refusal)) => {
                report(TraceNews::Broken(refusal.describe()));
                return Ok(());
            }
            Err(NoTracer::Launch(error)) => return Err(error.into()),
        };
        // The old line numbers are stale. Show the new run at once, and find the faulty lines
        // afterwards.
        self.survey.lines.clear();
        let run = match self.run_on(board)? {
            None => self.run_on(self.tracer.first_board().into())?,
            run => run,
        };
        let shown = run.as_ref().map(|run| run.board());
        report(run.map_or_else(|| TraceNews::Broken(cannot_take(board)), TraceNews::Rebuilt));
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

    /// The first of the small boards on which the program fails.
    fn failing(&self) -> Option<Chessboard> {
        self.survey.first_failure().map(|trace| trace.tiling.into())
    }

    /// The program's run on `board`, or `None` if the program cannot take that board.
    fn run_on(&self, board: Chessboard) -> Result<Option<Arc<dyn Run>>> {
        let Some(tiling) = board.tiling().filter(|&tiling| self.tracer.can_take(tiling)) else {
            return Ok(None);
        };
        let trace = self.tracer.trace(&self.judge.builder.runner, tiling)?;
        let trace = trace.filter(|trace| self.tracer.has_room_for(trace));
        Ok(trace.map(|trace| Arc::new(trace.into_run(&self.survey.lines)) as Arc<dyn Run>))
    }
}

/// Watches the files of `project` that are on disk.
fn watcher_of(project: &Project) -> FileWatcher {
    let on_disk =
        project.files.iter().chain(&project.spare).filter(|file| !file.location.is_zipped);
    FileWatcher::new(on_disk.map(|file| (file.location.path.clone(), file.bytes.to_vec())))
}

fn cannot_take(board: Chessboard) -> Phrase {
    Phrase::CannotTakeBoard { size: Notation::dimensions(board.size()) }
}
