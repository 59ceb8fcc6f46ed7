//! `tromino check`: judges the boards that a program printed.

use std::fs::File;
use std::io;
use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use clap::Args;
use itertools::Itertools;

use super::options;
use super::options::ReportOptions;
use super::streams::{EXIT_WRONG, tell, write_verdict};
use crate::board::tiling::BoardSize;
use crate::check::read::{Hints, Reading};
use crate::check::report::{self, BoardReport, UnreadableReport};
use crate::check::{CheckedBoard, Expected, read};
use crate::text::notation::Base;
use crate::text::{Format, Language, notation};
use crate::tui::terminal;
use crate::tui::terminal::END_OF_INPUT;

const EXAMPLES: &str = "\
Examples:
  ./a.out | tromino check
  tromino check board.txt -k 3 --defect 3,3 --view

Exit status: 0 if every board is correct, 1 if one is wrong, 2 if none can be read.";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// The program's output [default: standard input]
    file: Option<PathBuf>,

    /// The side should be 2^K [default: any]
    #[arg(short, value_name = "K", value_parser = notation::read_k, allow_hyphen_values = true)]
    k: Option<u32>,

    /// The side that the board should have [default: any]
    #[arg(long, value_name = "N", value_parser = options::read_any_side, conflicts_with = "k", allow_hyphen_values = true)]
    side: Option<BoardSize>,

    /// The rows and columns that it should have; a wrong board needs this unless it is square
    #[arg(long, value_name = "ROWSxCOLS", value_parser = options::read_any_size, conflicts_with_all = ["k", "side"], allow_hyphen_values = true)]
    size: Option<BoardSize>,

    /// Where the defect should be [default: found from the board]
    #[arg(long, value_name = "ROW,COL", allow_hyphen_values = true)]
    defect: Option<String>,

    /// Count rows and columns from 0 or from 1 [default: 0, or as the file does]
    #[arg(long)]
    base: Option<Base>,

    /// How the board is written [default: guessed]
    #[arg(long)]
    format: Option<Format>,

    /// Write the report as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    report: ReportOptions,
}

/// A verdict, and the base from which its report counts rows and columns.
struct Checked {
    checked: CheckedBoard,
    base: Base,
}

impl Check {
    pub fn run(&self) -> Result<ExitCode> {
        if self.report.view {
            terminal::ensure_usable(true)?;
        }
        let readings = self.read().or_else(|error| {
            if self.json {
                write_verdict(&(serde_json::to_string(&UnreadableReport::new(&error))? + "\n"))?;
            }
            Err(error)
        })?;
        let mut boards =
            readings.into_iter().map(|reading| self.check(reading)).collect::<Result<Vec<_>>>()?;
        let first_wrong = boards.iter().position(|board| !board.checked.is_correct());
        let worst = first_wrong.unwrap_or(0);
        let language = self.report.language();
        let text = if self.json {
            as_json(&boards, worst, language)?
        } else {
            in_words(&boards, language)
        };
        let Checked { checked, base } = boards.swap_remove(worst);
        self.report.view_if_wanted(checked, base)?;
        write_verdict(&text)?;
        Ok(if first_wrong.is_none() { ExitCode::SUCCESS } else { ExitCode::from(EXIT_WRONG) })
    }

    fn check(&self, reading: Reading) -> Result<Checked> {
        let base = self.base.or(reading.base).unwrap_or_default();
        let size = self.expected_size();
        let read_defect =
            |text| notation::read_cell(text, size.unwrap_or(reading.board.size()), base);
        let defect = self.defect.as_deref().map(read_defect).transpose().context("--defect")?;
        let expected = Expected { size, defect };
        Ok(Checked { checked: CheckedBoard::new(reading, expected), base })
    }

    fn expected_size(&self) -> Option<BoardSize> {
        self.k.map(BoardSize::of_k).or(self.side).or(self.size)
    }

    fn read(&self) -> Result<Vec<Reading>> {
        let Some(path) = self.file.as_ref().filter(|path| *path != Path::new("-")) else {
            if io::stdin().is_terminal() {
                tell(&format!("Paste the board, then press {END_OF_INPUT} on an empty line."));
            }
            return self.read_from(io::stdin().lock()).context("standard input");
        };
        let name = || notation::printable_path(path);
        self.read_from(File::open(path).with_context(name)?).with_context(name)
    }

    fn read_from(&self, input: impl Read) -> Result<Vec<Reading>> {
        let hints = Hints { format: self.format, base: self.base, size: self.expected_size() };
        read::read_all(input, hints).map_err(|error| anyhow!(error.with_advice()))
    }
}

fn in_words(boards: &[Checked], language: Language) -> String {
    boards.iter().map(|board| report::write(&board.checked, board.base, language)).join("\n")
}

/// Returns the JSON report of the board at `worst`. If there are several boards, the report also
/// lists them all under `boards`.
fn as_json(boards: &[Checked], worst: usize, language: Language) -> Result<String> {
    let of_board = |board: &Checked| BoardReport::new(&board.checked, board.base, language);
    let mut report = of_board(&boards[worst]);
    if boards.len() > 1 {
        report.boards = boards.iter().map(of_board).collect();
    }
    Ok(serde_json::to_string(&report)? + "\n")
}
