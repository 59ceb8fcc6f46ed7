//! `tromino trace`: opens the explorer on what someone's own program does.

mod workshop;

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use anyhow::{Result, bail};
use clap::Args;

use super::lesson_file::BUILT_IN;
use super::options::ScreenOptions;
use super::programs::{self, RunOptions};
use super::report::judgement::ReportWriter;
use super::streams::{tell, write_verdict};
use crate::board::chessboard::Chessboard;
use crate::grade::homework::{Homework, Project, Submission, Work};
use crate::grade::judge::{Judge, MAX_K_OF_FUNCTION};
use crate::grade::launch::process;
use crate::text::Phrase;
use crate::text::notation::printable;
use crate::tui::LoopHooks;
use crate::tui::app::{App, Mode, TraceNews};
use crate::tui::layout::{SidePane, WIDTH_FOR_THREE};
use crate::tui::terminal::{self, Capabilities, Event};
use workshop::TraceWorker;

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
    let Some(workshop) = TraceWorker::open(judge, path)? else { return Ok(false) };
    let Some(mut explorer) = workshop.first_explorer()? else { return Ok(false) };
    let is_wide = crossterm::terminal::size().is_ok_and(|(width, _)| width >= WIDTH_FOR_THREE);
    // A wrong board is best seen beside the right one, and a narrow screen has no room for all three.
    if explorer.replay.run().first_harm().is_none() || is_wide {
        explorer.side_pane = Some(SidePane::Code);
    }
    let board = explorer.board();
    let settings = screen.settings(judge.base.unwrap_or(workshop.base()), Capabilities::detect());
    let mut app = App::new(settings, Mode::Explorer(explorer), BUILT_IN);
    terminal::session::before_fatal_signal(judge.builder.runner.clean_up());
    let (orders, ordered) = mpsc::channel();
    let (reporter, news) = mpsc::channel();
    thread::scope(|scope| {
        let mut courier = TraceHooks { orders, news, ordered: None };
        let outcome = crate::tui::run(&mut app, screen.terminal(), &mut courier, |events| {
            let report = move |news| {
                let _ = reporter.send(news);
                let _ = events.send(vec![Event::News]);
            };
            scope.spawn(move || workshop.serve(board, &ordered, report));
        });
        // A build or a run that is under way would keep the user waiting for their shell.
        judge.builder.runner.interrupt();
        outcome
    })?;
    Ok(true)
}

/// Goes between the screen and the workshop's thread, so that the screen never waits for a program.
struct TraceHooks {
    orders: Sender<Chessboard>,
    news: Receiver<TraceNews>,
    /// The board that was last ordered, until it is no longer awaited.
    ordered: Option<Chessboard>,
}

impl LoopHooks for TraceHooks {
    fn exchange(&mut self, app: &mut App) {
        // While a lesson or a quiz is on the screen, the news waits for the explorer's return.
        while app.own_program().is_some()
            && let Ok(news) = self.news.try_recv()
        {
            app.hear(news);
        }
        let awaited = app.awaited_board();
        if let Some(board) = awaited.filter(|_| awaited != self.ordered) {
            let _ = self.orders.send(board);
        }
        self.ordered = awaited;
    }

    fn suspend(&self, stop: &mut dyn FnMut() -> io::Result<()>) -> io::Result<()> {
        process::with_programs_stopped(stop)
    }
}
