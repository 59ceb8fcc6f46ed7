//! The command line: parses the arguments, runs the chosen command, and sets the exit status.
//!
//! Each command has a module with its clap definition. Doc comments on those definitions are the
//! text of `--help`.

mod arguments;
mod check;
mod code;
mod explore;
mod export;
mod full_screen;
mod headless;
mod judge;
mod lesson_file;
mod manuals;
mod names;
mod options;
mod print;
mod programs;
mod record;
mod reopening;
#[cfg(feature = "serve")]
mod serve;
mod streams;
mod teach;
#[cfg(test)]
mod tests;
mod trace;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
pub use headless::Headless;
#[cfg(all(test, feature = "serve"))]
pub use lesson_file::tests::course_of as parse_lesson;
use record::Start;
use streams::{EXIT_ERROR, EXIT_INTERRUPTED, is_broken_pipe, tell};

use crate::judge::launch;
use crate::tui::terminal::Capabilities;

/// Runs the program with the process's arguments.
pub fn run() -> ExitCode {
    if launch::run_if_started_as_watchdog() {
        return ExitCode::SUCCESS;
    }
    match Cli::read(std::env::args_os()).unwrap_or_else(|error| error.exit()).run() {
        Ok(code) => code,
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) if matches!(error.downcast_ref(), Some(launch::Error::Interrupted)) => {
            ExitCode::from(EXIT_INTERRUPTED)
        }
        Err(error) => {
            tell(&format!("error: {error:#}"));
            ExitCode::from(EXIT_ERROR)
        }
    }
}

const EXAMPLES: &str = "\
Examples:
  tromino                               explore; press ? for the keys
  tromino -k 5 --defect 3,20 --play     watch a 32x32 board fill
  tromino --size 7x7                    the same idea on any rectangle
  tromino lesson --lang zh-CN           teach it, in Chinese
  tromino serve --listen 0.0.0.0        let a class follow over SSH
  echo 2 1 2 | tromino print --base 1   print as the textbook programs do
  tromino --slip global-t               see what a classic mistake does
  ./a.out | tromino check               find where a program goes wrong
  tromino trace cover.c                 replay your own program
  tromino judge class.zip               test a whole class
  tromino --record demo.gif             record what you do
  tromino export --step 12 -o step.svg  make a picture for a slide

Exit status: 0 for success, 1 for a wrong board or program, 2 for any error.";

/// See, teach and check the defective-chessboard problem: cover a 2^k x 2^k board that lacks one
/// cell with L-trominoes, by divide and conquer.
#[derive(Parser, Debug)]
// Without `bin_name`, clap takes the name from the file, which is `tromino.exe` on Windows.
#[command(name = "tromino", bin_name = "tromino", version)]
#[command(args_conflicts_with_subcommands = true, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(flatten)]
    explore: explore::Explore,

    #[command(flatten)]
    record: record::RecordOptions,

    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand, Debug)]
enum Command {
    /// Open the built-in lesson, or your own in Markdown
    Lesson(teach::OpenLesson),
    /// Open the quiz, for k from 2 to 4
    Quiz(teach::OpenQuiz),
    /// Cover a board of up to 512 cells by hand
    Puzzle(teach::OpenPuzzle),
    /// Open the explorer or a lesson, and let a class follow it over SSH
    #[cfg(feature = "serve")]
    Serve(Box<serve::Serve>),
    /// Write the textbook's program in C, Java or Python
    Code(code::PrintCode),
    /// Write the numbered board as text
    Print(print::Print),
    /// Check a board that a program printed
    Check(check::Check),
    /// Run programs on every small board, and name their mistakes
    Judge(judge::JudgePrograms),
    /// Replay your own program, and find what first goes wrong
    #[cfg(feature = "trace")]
    Trace(trace::TraceProgram),
    /// Save a picture or a recording: .svg, .png, .tex, .gif or .cast
    Export(Box<export::Export>),
    /// Write the completion script for a shell
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
    /// Write the manual page
    Man,
}

impl Cli {
    /// Parses `arguments` as clap does, except that `--defect 3 5` and `--defect 3, 5` need no
    /// quotes, and options may come before their command.
    fn read(arguments: impl Iterator<Item = OsString>) -> Result<Self, clap::Error> {
        let mut words = arguments::join_split_cells(arguments);
        arguments::move_command_first(&mut words, &Self::command());
        let mut command = Self::command();
        #[cfg(feature = "serve")]
        {
            command = command.mut_subcommand("serve", serve::with_own_options_only);
        }
        if arguments::asks_for_top_level_help(&words, Command::has_subcommand) {
            command = command.override_help(manuals::brief_help());
        }
        let matches =
            command.try_get_matches_from(words).map_err(arguments::with_tip_for_lesson)?;
        let mut cli = Self::from_arg_matches(&matches)?;
        if let (Some(Command::Export(export)), Some((_, export_matches))) =
            (&mut cli.command, matches.subcommand())
        {
            export.note_given_options(export_matches);
        }
        Ok(cli)
    }

    /// Runs the command, or the explorer if there is none.
    fn run(self) -> Result<ExitCode> {
        match self.command {
            None => {
                let start = Start { screen: &self.explore.screen, lesson_file: None };
                full_screen::open(self.explore.app(Capabilities::detect())?, start, &self.record)
            }
            Some(Command::Lesson(lesson)) => lesson.run_or_print(Capabilities::detect()),
            Some(Command::Quiz(quiz)) => quiz.options.open(quiz.app(Capabilities::detect())?, None),
            Some(Command::Puzzle(puzzle)) => {
                puzzle.options.open(puzzle.app(Capabilities::detect())?, None)
            }
            #[cfg(feature = "serve")]
            Some(Command::Serve(serve)) => serve.run(Capabilities::detect()),
            Some(Command::Code(code)) => code.run(),
            Some(Command::Print(print)) => print.run(),
            Some(Command::Check(check)) => return check.run(),
            Some(Command::Judge(judge)) => return judge.run(),
            #[cfg(feature = "trace")]
            Some(Command::Trace(trace)) => return trace.run(),
            Some(Command::Export(export)) => export.run(),
            Some(Command::Completions { shell }) => manuals::completions(shell),
            Some(Command::Man) => manuals::man(),
        }
        .map(|()| ExitCode::SUCCESS)
    }
}
