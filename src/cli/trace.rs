//! `tromino trace`: replays the user's own program in the explorer.
//!
//! A [`TraceWorker`] builds and runs the program on a second thread. [`TraceHooks`] sends it the
//! boards that the explorer asks for, and brings back the results.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Mutex, OnceLock, mpsc};
use std::thread;

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::lesson_file::BUILT_IN;
use super::options::ScreenOptions;
use super::programs::{self, RunOptions};
use super::record::{self, RecordOptions, Start, Target};
use super::report::judgement::ReportWriter;
use super::streams::{tell, write_verdict};
use super::watch::{FileWatcher, WATCH_INTERVAL};
use crate::board::chessboard::Chessboard;
use crate::grade::homework::{Homework, Project, Submission, Work};
use crate::grade::judge::{Examination, Judge, Judgement, MAX_K_OF_FUNCTION, Marking};
use crate::grade::launch::{self, Runner, process};
use crate::grade::trace::{Tracer, Untraceable};
use crate::replay::Run;
use crate::text;
use crate::text::Phrase;
use crate::text::notation::{Notation, printable};
use crate::tui::app::{App, Explorer, Mode, TraceNews, TracedProgram};
use crate::tui::layout::{SidePane, WIDTH_FOR_THREE};
use crate::tui::terminal::{Capabilities, TerminalOptions};
use crate::tui::{Hooks, LoopHooks, Waker, terminal};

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

    #[command(flatten)]
    record: RecordOptions,
}

impl TraceProgram {
    /// Opens the trace, or prints `judge`'s report if the program cannot be traced. One that does not
    /// compile is tried again when it is saved.
    pub fn run(&self) -> Result<ExitCode> {
        let mut submission = one_submission(&self.file)?;
        source_of(&submission)?;
        let target = self.record.target(Some(&self.file))?;
        ensure!(
            !target.as_ref().is_some_and(Target::is_script),
            "--record: a script of keys cannot run your program; record a .gif or a .cast"
        );
        terminal::ensure_usable(false)?;
        let language = self.screen.look.lang.unwrap_or(Capabilities::detect().language);
        // This command is for one's own program, so the lack of a sandbox does not stop it.
        let judge = self.running.judge(&[], MAX_K_OF_FUNCTION, |reason| {
            tell(&language.say(&Phrase::RunsUnconfined { reason: reason.to_string() }));
            Ok(())
        })?;
        let writer =
            ReportWriter { language, base: self.running.base(), timeout: self.running.timeout };
        loop {
            // Java and Python take some seconds, in which the screen would otherwise say nothing.
            tell(&language.say(&Phrase::TryingProgram { name: printable(&submission.name) }));
            let Some(marking) = open(&judge, &self.file, &self.screen, target.as_ref())? else {
                return Ok(ExitCode::SUCCESS);
            };
            write_verdict(&writer.in_full(&submission, &marking))?;
            if !matches!(marking.judgement, Judgement::NoBuild(_)) {
                return Ok(super::judge::exit_code(&[submission], &[marking]));
            }
            tell(&language.say(&Phrase::WaitingForSave));
            let mut files = watcher_of(source_of(&submission)?);
            while !files.have_been_saved() {
                ensure!(!judge.builder.runner.is_interrupted(), launch::Error::Interrupted);
                thread::sleep(WATCH_INTERVAL);
            }
            submission = one_submission(&self.file)?;
        }
    }
}

/// Shows the program at `path` on the full screen until the user quits. If there is no trace to
/// show, it returns the marking at once, which says why.
pub fn open(
    judge: &Judge,
    path: &Path,
    screen: &ScreenOptions,
    recording: Option<&Target>,
) -> Result<Option<Marking>> {
    let submission = one_submission(path)?;
    let project = source_of(&submission)?;
    let Examination { marking, tracer } = judge.examine(&submission.work)?;
    let Ok(tracer) = tracer else { return Ok(Some(marking)) };
    let settings = screen.settings(judge.base.unwrap_or(tracer.base()), Capabilities::detect());
    let writer = ReportWriter {
        language: settings.language,
        base: settings.base,
        timeout: judge.builder.runner.timeout,
    };
    let files = Mutex::new(watcher_of(project));
    let worker = TraceWorker { judge, path, writer, files: &files, tracer, marking };
    let Some(traced) = worker.first_run(None)? else { return Ok(Some(worker.marking)) };
    let name = text::shortened(&project.main().file_name(), MAX_TITLE_WIDTH);
    let notice = traced.verdict.clone();
    let mut explorer = Explorer::of_own_program(name, traced);
    let is_wide = crossterm::terminal::size().is_ok_and(|(width, _)| width >= WIDTH_FOR_THREE);
    // A wrong board is best seen beside the right one, and a narrow screen has no room for all three.
    if explorer.replay.run().first_harm().is_none() || is_wide {
        explorer.side_pane = Some(SidePane::Code);
    }
    let board = explorer.board();
    let mut app = App::new(settings, Mode::Explorer(explorer), BUILT_IN);
    app.shared.notice = notice;
    terminal::session::before_fatal_signal(judge.builder.runner.cleanup_hook());
    let (requests, request_receiver) = mpsc::channel();
    let (news_sender, news) = mpsc::channel();
    let waker = OnceLock::<Waker>::new();
    let report = |news| {
        let _ = news_sender.send(news);
        waker.get().inspect(|waker| waker.wake());
    };
    let saves = requests.clone();
    let hooks = TraceHooks { requests, news, waker: &waker, requested: None };
    let options = TerminalOptions {
        suspend: Some(|stop| process::with_programs_stopped(stop)),
        ..screen.terminal()
    };
    let runner = &judge.builder.runner;
    thread::scope(|scope| {
        scope.spawn(move || worker.serve(board, &request_receiver, report));
        scope.spawn(|| watch_for_saves(&files, runner, saves));
        let start = Start { screen, lesson_file: None };
        let outcome = record::during(recording, &mut app, start, |app, others| {
            let mut all: Hooks = others;
            all.push(Box::new(hooks));
            Ok(crate::tui::run(app, options, all)?)
        });
        // A build or a run that is under way would keep the user waiting for their shell.
        runner.interrupt();
        outcome
    })?;
    Ok(None)
}

/// What the worker is asked to do.
enum Request {
    Run(Chessboard),
    Rebuild,
}

/// Asks for a rebuild whenever `files` are saved, and ends the work on the old version, which may
/// be stuck in an endless loop.
fn watch_for_saves(files: &Mutex<FileWatcher>, runner: &Runner, requests: Sender<Request>) {
    while !runner.is_interrupted() {
        if files.lock().is_ok_and(|mut files| files.have_been_saved()) {
            runner.set_cancelled(true);
            let _ = requests.send(Request::Rebuild);
        }
        thread::sleep(WATCH_INTERVAL);
    }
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
    requests: Sender<Request>,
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
            let _ = self.requests.send(Request::Run(board));
        }
        self.requested = awaited;
    }
}

/// Runs a program on the boards that the screen asks for, and builds it again when it is saved.
struct TraceWorker<'a> {
    judge: &'a Judge,
    path: &'a Path,
    writer: ReportWriter,
    files: &'a Mutex<FileWatcher>,
    /// This and `marking` belong to the last version of the program that could be traced.
    tracer: Tracer,
    marking: Marking,
}

impl TraceWorker<'_> {
    /// The run on the smallest board that fails. If none does, it is on the `current` board, or on
    /// the one that `main` first chose.
    fn first_run(&self, current: Option<Chessboard>) -> Result<Option<TracedProgram>> {
        let function = self.marking.function.as_ref();
        let failing = function.and_then(|own| own.failure.as_ref()).map(|own| own.tiling.into());
        let judgement = &self.marking.judgement;
        let verdict = (failing.is_none() && !judgement.is_correct()).then(|| Phrase::JudgeSays {
            verdict: judgement.term(),
            summary: self.writer.summary(&self.marking),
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
    fn serve(
        mut self,
        mut board: Chessboard,
        requests: &Receiver<Request>,
        report: impl Fn(TraceNews),
    ) {
        while let Ok(first) = requests.recv() {
            // Of a burst of keys, only the last board is still wanted.
            let mut wanted = board;
            let mut is_saved = false;
            for request in [first].into_iter().chain(requests.try_iter()) {
                match request {
                    Request::Run(own) => wanted = own,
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
                // Another save or the end of the program has cut it short.
                Err(error) if matches!(error.downcast_ref(), Some(launch::Error::Interrupted)) => {
                    continue;
                }
                Err(error) => {
                    let problem = Phrase::Formula { text: printable(&format!("{error:#}")) };
                    if is_saved { TraceNews::Broken(problem) } else { refused(problem) }
                }
            };
            if let TraceNews::Ran(run) | TraceNews::Rebuilt(TracedProgram { run, .. }) = &news {
                board = run.board();
            }
            report(news);
        }
    }

    /// Judges the program as it has been saved, while `board` is on screen.
    fn rebuild(&mut self, board: Chessboard) -> Result<TraceNews> {
        self.judge.builder.runner.set_cancelled(false);
        let submission = one_submission(self.path)?;
        if let Ok(mut files) = self.files.lock() {
            *files = watcher_of(source_of(&submission)?);
        }
        let Examination { marking, tracer } = self.judge.examine(&submission.work)?;
        self.tracer = match tracer {
            Ok(tracer) => tracer,
            Err(Untraceable::NoSource) => {
                return Ok(TraceNews::Broken(Phrase::Formula {
                    text: self.writer.summary(&marking),
                }));
            }
            Err(refusal) => return Ok(TraceNews::Broken(refusal.describe())),
        };
        self.marking = marking;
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
        let blamed = self.marking.function.as_ref().map_or(&[][..], |function| &function.lines);
        Ok(trace.map(|trace| Arc::new(trace.into_run(blamed)) as Arc<dyn Run>))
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
