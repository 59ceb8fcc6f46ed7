//! `tromino trace`: opens the explorer on what someone's own program does.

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
        let narrator =
            ReportWriter { language, base: self.running.base(), timeout: self.running.timeout };
        write_verdict(&narrator.in_full(&submissions[0], &marking))?;
        Ok(super::judge::exit_code(&submissions, &[marking]))
    }
}

fn one_submission(path: &Path) -> Result<Submission> {
    let name = printable(&path.display().to_string());
    let mut submissions = Homework::collect(&[path.to_owned()])?.submissions;
    match submissions.len() {
        1 => Ok(submissions.remove(0)),
        count => bail!("{name} holds {count} programs; name the one to trace"),
    }
}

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
    terminal::session::before_fatal_signal(judge.builder.runner.clean_up());
    let (orders, ordered) = mpsc::channel();
    let (reporter, news) = mpsc::channel();
    let waker = OnceLock::<Waker>::new();
    let report = |news| {
        let _ = reporter.send(news);
        waker.get().inspect(|waker| waker.wake());
    };
    let hooks = TraceHooks { orders, news, waker: &waker, ordered: None };
    let options = TerminalOptions {
        suspend: Some(|stop| process::with_programs_stopped(stop)),
        ..screen.terminal()
    };
    thread::scope(|scope| {
        scope.spawn(move || worker.serve(board, &ordered, report));
        let outcome = crate::tui::run(&mut app, options, vec![Box::new(hooks)]);
        // A build or a run that is under way would keep the user waiting for their shell.
        judge.builder.runner.interrupt();
        outcome
    })?;
    Ok(true)
}

/// Passes boards to the worker's thread and its news back, so that the screen never waits for a program.
struct TraceHooks<'a> {
    orders: Sender<Chessboard>,
    news: Receiver<TraceNews>,
    /// Where the worker finds the waker, once the event loop has started.
    waker: &'a OnceLock<Waker>,
    /// The board that was last ordered, until it is no longer awaited.
    ordered: Option<Chessboard>,
}

impl LoopHooks for TraceHooks<'_> {
    fn start(&mut self, waker: Waker) {
        let _ = self.waker.set(waker);
    }

    fn exchange(&mut self, app: &mut App) {
        // While a lesson or a quiz is on the screen, the news waits for the explorer's return.
        if app.explorer().is_some() {
            self.news.try_iter().for_each(|news| app.receive(news));
        }
        let awaited = app.explorer().and_then(Explorer::awaited_board);
        if let Some(board) = awaited.filter(|_| awaited != self.ordered) {
            let _ = self.orders.send(board);
        }
        self.ordered = awaited;
    }
}

/// A longer name would leave the Replay pane no room for its step.
const MAX_TITLE_WIDTH: usize = 16;

/// Runs a program on the boards that the screen asks for, and builds it again when it is saved.
struct TraceWorker<'a> {
    judge: &'a Judge,
    path: &'a Path,
    name: String,
    files: FileWatcher,
    /// These two are of the last version that could be traced.
    tracer: Tracer,
    survey: Survey,
}

/// Watches the files of `project` that are on disk.
fn watcher_of(project: &Project) -> FileWatcher {
    let on_disk =
        project.files.iter().chain(&project.spare).filter(|file| !file.location.is_zipped);
    FileWatcher::new(on_disk.map(|file| (file.location.path.clone(), file.bytes.to_vec())))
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
            files: watcher_of(project),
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
        self.files = watcher_of(project);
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
