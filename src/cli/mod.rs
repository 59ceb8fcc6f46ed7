//! The command line: clap definitions, and a file for each subcommand.

mod check;
mod explore;
mod export;
mod headless;
mod manuals;
mod names;
mod options;
mod print;
mod progress;
mod reopen;
mod report;
mod teach;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};

pub use headless::Headless;

use crate::app::Activity;
use crate::notation;

const EXAMPLES: &str = "\
Examples:
  tromino                               explore; press ? for the keys
  tromino -k 5 --defect 3,20 --play     watch a 32x32 board fill
  tromino lesson --lang zh-CN           teach it, in Chinese
  echo 2 1 2 | tromino print --base 1   print as the textbook programs do
  ./a.out | tromino check               find where a program goes wrong
  tromino export --step 12 -o step.svg  make a picture for a slide

Exit status: 0 for success, 1 when check finds a wrong board, 2 for any error.";

/// See, teach and check the defective-chessboard problem: cover a 2^k x 2^k board that lacks one
/// cell with L-trominoes, by divide and conquer.
#[derive(Parser, Debug)]
#[command(name = "tromino", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(flatten)]
    explore: explore::Explore,

    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand, Debug)]
enum Command {
    /// Open the lesson: the proof and the code in ten pages
    Lesson(teach::TeachLesson),
    /// Open the quiz, for k from 2 to 4
    Quiz(teach::Teach),
    /// Cover a board by hand, for k from 1 to 4
    Puzzle(teach::Teach),
    /// Write the numbered board as text
    Print(print::Print),
    /// Check a board that a program printed
    Check(check::Check),
    /// Save a picture or a recording: .svg, .png, .gif or .cast
    Export(export::Export),
    /// Write the completion script for a shell
    Completions(manuals::Completions),
    /// Write the manual page
    Man,
}

impl Cli {
    /// Like clap's parsing, but `--defect 3 5` and `--defect 3, 5` need no quotes, and
    /// options may come before their command.
    fn read(arguments: impl Iterator<Item = OsString>) -> Result<Self, clap::Error> {
        let is_one_number = |word: &OsString| {
            word.to_str().and_then(notation::numbers).is_some_and(|numbers| numbers.len() == 1)
        };
        let mut words: Vec<OsString> = Vec::new();
        for word in arguments {
            match &mut words[..] {
                [.., option, row]
                    if option == "--defect" && is_one_number(row) && is_one_number(&word) =>
                {
                    row.extend([" ".into(), word]);
                }
                _ => words.push(word),
            }
        }
        let is_command = |word: &OsString| word.to_str().is_some_and(Command::has_subcommand);
        let starts_with_option =
            words.get(1).is_some_and(|word| word.as_encoded_bytes().starts_with(b"-"));
        if let Some(index) =
            words.iter().skip(1).position(is_command).filter(|_| starts_with_option)
        {
            words[1..=index + 1].rotate_right(1);
        }
        Self::try_parse_from(words)
    }

    fn run(self) -> Result<ExitCode> {
        match self.command {
            None => self.explore.run(),
            Some(Command::Lesson(lesson)) => lesson.teach.run(Activity::Lesson, lesson.page),
            Some(Command::Quiz(quiz)) => quiz.run(Activity::Quiz, 1),
            Some(Command::Puzzle(puzzle)) => puzzle.run(Activity::Puzzle, 1),
            Some(Command::Print(print)) => print.run(),
            Some(Command::Check(check)) => return check.run(),
            Some(Command::Export(export)) => export.run(),
            Some(Command::Completions(completions)) => completions.run(),
            Some(Command::Man) => manuals::man(),
        }
        .map(|()| ExitCode::SUCCESS)
    }
}

/// Runs the program with the process's arguments.
pub fn run() -> ExitCode {
    match Cli::read(std::env::args_os()).unwrap_or_else(|error| error.exit()).run() {
        Ok(code) => code,
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            tell(&format!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}

/// Whether whoever was reading has had enough, as `head` does.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn write_out(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).context("cannot write the output")
}

/// Not `eprintln!`, which panics when nobody is listening.
fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}
