//! `tromino check`: judges a board that a program printed.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Args;

use super::names::Named;
use super::options::{LinkOptions, LookOptions};
use super::{is_broken_pipe, report, write_out};
use crate::app::{App, Mode, Review};
use crate::check::Verdict;
use crate::formats::{self, Format, Reading};
use crate::notation::{self, Base};
use crate::terminal::{self, Capabilities, END_OF_INPUT, TerminalOptions};

const EXIT_WRONG: u8 = 1;

const EXAMPLES: &str = "\
Examples:
  ./a.out | tromino check
  tromino check board.txt --defect 3,3 --view

Exit status: 0 for a correct board, 1 for a wrong one, 2 for an unreadable one.";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// The board [default: standard input]
    file: Option<PathBuf>,

    /// Where the defect should be [default: found from the board]
    #[arg(long, value_name = "ROW,COL", allow_hyphen_values = true)]
    defect: Option<String>,

    /// Count rows and columns from 0 or from 1 [default: 0, or as the file does]
    #[arg(long, value_parser = Base::parser())]
    base: Option<Base>,

    /// How the board is written [default: guessed]
    #[arg(long, value_parser = Format::parser())]
    format: Option<Format>,

    /// Open the board beside the right one, with its faults highlighted
    #[arg(long)]
    view: bool,

    #[command(flatten)]
    look: LookOptions,

    #[command(flatten)]
    link: LinkOptions,
}

impl Check {
    pub fn run(&self) -> Result<ExitCode> {
        if self.view {
            terminal::ensure_usable(true)?;
        }
        let mut reading = self.read()?;
        let notes = std::mem::take(&mut reading.notes);
        let is_list = reading.is_list;
        let base = self.base.or(reading.base).unwrap_or_default();
        let expected_defect = match &self.defect {
            Some(text) => Some(
                notation::read_cell(text, reading.board.size().rows, base).context("--defect")?,
            ),
            None => reading.defect,
        };
        let verdict = Verdict::new(reading, expected_defect);
        let report = report::write(&verdict, &notes, base, is_list);
        let code =
            if verdict.is_correct() { ExitCode::SUCCESS } else { ExitCode::from(EXIT_WRONG) };
        if self.view {
            let settings = self.look.settings(base, Capabilities::detect());
            terminal::run(
                &mut App::new(settings, Mode::Review(Review::new(verdict))),
                TerminalOptions { mouse: false, pace: self.link.pace },
            )?;
        }
        // The verdict stands even if nobody reads it to the end.
        write_out(&report)
            .or_else(|error| if is_broken_pipe(&error) { Ok(()) } else { Err(error) })?;
        Ok(code)
    }

    fn read(&self) -> Result<Reading> {
        let Some(path) = self.file.as_ref().filter(|path| *path != Path::new("-")) else {
            if io::stdin().is_terminal() {
                super::tell(&format!(
                    "Paste the board, then press {END_OF_INPUT} on an empty line."
                ));
            }
            return formats::read(io::stdin().lock(), self.format, self.base)
                .context("standard input");
        };
        let name = || path.display().to_string().replace(char::is_control, "?");
        formats::read(File::open(path).with_context(name)?, self.format, self.base)
            .with_context(name)
    }
}
