//! `tromino trace`: replays the user's own program in the explorer.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{OnceLock, mpsc};
use std::thread;

use anyhow::{Result, ensure};
use clap::Args;
use parking_lot::Mutex;

use super::lesson_file::BUILT_IN;
use super::options::ScreenOptions;
use super::programs::{self, RunOptions};
use super::record::{self, RecordOptions, Start, Target};
use super::streams::{tell, write_verdict};
use crate::judge::launch::{self, process};
use crate::judge::report::ReportWriter;
use crate::judge::text::Message;
use crate::judge::worker::{
    TraceHooks, TraceWorker, one_submission, source_of, watch_for_saves, watcher_of,
};
use crate::judge::{Examination, Judge, MAX_K_OF_FUNCTION, ProgramResult, Verdict};
use crate::replay::SidePane;
use crate::text::notation::printable;
use crate::text::{self, Phrase};
use crate::tui::app::{App, Explorer, Mode};
use crate::tui::layout::WIDTH_FOR_THREE;
use crate::tui::terminal::{Capabilities, TerminalOptions};
use crate::tui::watch::WATCH_INTERVAL;
use crate::tui::{Hooks, Waker, terminal};

/// The widest file name in the Replay pane's title. A wider one would leave no room for the step.
const MAX_TITLE_WIDTH: usize = 16;

const EXAMPLES: &str = "\
Examples:
  tromino trace cover.c       press x for what first goes wrong; save the file to run it again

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
    /// Opens the trace, or prints `judge`'s report if the program cannot be traced. If the program
    /// does not compile, waits for it to be saved and tries again.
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
        // Users trace their own programs, so a missing sandbox is only a warning.
        let judge = self.running.judge(
            std::slice::from_ref(&self.file),
            &[],
            MAX_K_OF_FUNCTION,
            |reason| {
                tell(&Message::RunsUnconfined { reason: reason.to_string() }.in_language(language));
                Ok(())
            },
        )?;
        let writer = ReportWriter { language, timeout: self.running.timeout };
        loop {
            // Java and Python take a few seconds, so tell the user that something is happening.
            tell(&language.say(&Phrase::TryingProgram { name: printable(&submission.name) }));
            let Some(result) = open(&judge, &self.file, &self.screen, target.as_ref())? else {
                return Ok(ExitCode::SUCCESS);
            };
            write_verdict(&writer.in_full(&submission, &result))?;
            // A source inside a zip cannot be edited and saved, so there is no point in waiting.
            let is_zipped = source_of(&submission)?.main().location.is_zipped;
            if is_zipped || !matches!(result.verdict, Verdict::NoBuild(_)) {
                return Ok(programs::exit_code(&[submission], &[result]));
            }
            tell(&Message::WaitingForSave.in_language(language));
            let mut files = watcher_of(source_of(&submission)?);
            while !files.have_been_saved() {
                ensure!(!judge.builder.runner.is_interrupted(), launch::Error::Interrupted);
                thread::sleep(WATCH_INTERVAL);
            }
            submission = one_submission(&self.file)?;
        }
    }
}

/// Shows the program at `path` on the full screen until the user quits, and returns `None`. If
/// there is no trace to show, returns at once with the result that says why.
pub fn open(
    judge: &Judge,
    path: &Path,
    screen: &ScreenOptions,
    recording: Option<&Target>,
) -> Result<Option<ProgramResult>> {
    let submission = one_submission(path)?;
    let project = source_of(&submission)?;
    let Examination { result, tracer } = judge.examine(&submission.work)?;
    let Some(tracer) = tracer else { return Ok(Some(result)) };
    let settings = screen.settings(result.base, Capabilities::detect());
    let writer =
        ReportWriter { language: settings.language, timeout: judge.builder.runner.timeout };
    let files = Mutex::new(watcher_of(project));
    let worker = TraceWorker { judge, path, writer, files: &files, tracer, result };
    let Some(traced) = worker.first_run(None)? else { return Ok(Some(worker.result)) };
    let name = text::shortened(&project.main().file_name(), MAX_TITLE_WIDTH);
    let notice = traced.verdict.clone();
    let mut explorer = Explorer::of_own_program(name, traced);
    let is_wide = crossterm::terminal::size().is_ok_and(|(width, _)| width >= WIDTH_FOR_THREE);
    // A wrong board is best seen beside the correct one, so in that case open the Code pane only if
    // the screen is wide enough for three panes.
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
    let hooks = TraceHooks::new(requests, news, &waker);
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
        // Stop any build or run in progress, or the user would have to wait for their shell.
        runner.interrupt();
        outcome
    })?;
    Ok(None)
}
