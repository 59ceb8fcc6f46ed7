//! `tromino print`: the numbered board as text.

mod input;

use std::io;
use std::io::{BufWriter, IsTerminal, Write};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::names::Named;
use super::options::{BoardOptions, read_step};
use super::streams::ProgressMeter;
use crate::board::tiling::{BoardSize, Numbering, Order, Window};
use crate::grade::template::InputTemplate;
use crate::output::printout::Printout;
use crate::text;
use crate::text::notation::{Base, quoted};
use crate::text::{Format, notation};

/// The k of the largest board that is printed whole. As a grid, it is 10 GB.
const MAX_WHOLE_K: u32 = 15;

/// A window may be as large as the largest whole board.
const MAX_WINDOW_SIDE: u64 = 1 << MAX_WHOLE_K;

/// The most columns that `--mark` may take.
const MAX_MARK_WIDTH: usize = 12;

/// The largest value of `--first`.
const MAX_FIRST: u32 = 1_000_000_000;

/// The output buffer is small, so that the long rows of a large board bypass it and are not copied.
const OUTPUT_BUFFER_BYTES: usize = 1 << 14;

const K_HELP: &str =
    "The side is 2^K, where K is from 0 to 15, or to 63 with --window [default: 3]";

const EXAMPLES: &str = "\
Examples:
  tromino print -k 3 --defect 2,5
  tromino print --size 5x8 --defect 0,0     any rectangle that has a tiling
  echo 2 1 2 | tromino print --base 1       with no size, reads k row col
  echo 8 3 6 | tromino print --input '{side} {row} {col}'
  tromino print -k 63 --window 0,0,4,4      part of a huge board";

// The arguments of `tromino print`. A doc comment here would become help text.
#[derive(Args, Debug)]
#[command(after_help = EXAMPLES, mut_arg("k", |k| k.help(K_HELP)))]
pub struct Print {
    /// How the board is written; cells and corners give a line for each tromino
    #[arg(long, default_value = "grid", value_parser = Format::parser())]
    format: Format,

    /// In call order; the same, counting 1x1 calls too; or by first appearance
    #[arg(long, default_value = "tiles", value_parser = Numbering::parser())]
    numbering: Numbering,

    /// The number of the first tromino
    #[arg(long, value_name = "N", default_value = "1", allow_hyphen_values = true, value_parser = read_first)]
    first: u32,

    /// What stands for the defect [default: 0, or -1 with --first 0]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = read_mark)]
    mark: Option<String>,

    /// How standard input gives the board, with {k}, {side}, {row}, {col}, {x} and {y}
    #[arg(long, value_name = "TEMPLATE", allow_hyphen_values = true)]
    input: Option<InputTemplate>,

    /// Print the board at this step, with . for bare cells
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    step: Option<String>,

    /// The order in which steps are counted and listed
    #[arg(long, default_value = "depth", value_parser = Order::parser())]
    order: Order,

    /// Print only this part of the board, at any k
    #[arg(long, value_name = "ROW,COL,HEIGHT,WIDTH", allow_hyphen_values = true)]
    window: Option<String>,

    #[command(flatten)]
    board: BoardOptions,
}

impl Print {
    /// Writes the board to standard output.
    pub fn run(&self) -> Result<()> {
        let board = match &self.input {
            Some(template) => input::chessboard_by_template(template, &self.board)?,
            None => input::chessboard(&self.board)?,
        };
        let solution = board.solve().map_err(|obstacle| self.board.refusal(board, obstacle))?;
        ensure!(
            self.numbering != Numbering::Calls || board.tiling().is_some(),
            "--numbering calls is the textbook program's, and needs a board of side 2^k"
        );
        let printout = Printout {
            solution,
            window: self.window(board.size())?,
            numbering: self.numbering,
            step: read_step(self.step.as_deref(), board.tromino_count())?
                .unwrap_or(board.tromino_count()),
            order: self.order,
            base: self.board.base,
            mark: self.mark(),
            first: self.first,
        };
        let mut out = BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, io::stdout().lock());
        // On the same terminal, the board going by is the progress, and a percentage would garble it.
        let mut progress = ProgressMeter::new(!io::stdout().is_terminal());
        printout
            .write(self.format, &mut out, &mut |share| progress.report(share))
            .and_then(|()| out.flush())
            .context("cannot write the board")
    }

    /// What stands for the defect. Unless the user chose it, it is no tromino's number.
    fn mark(&self) -> &str {
        let usual = if self.first == 0 { "-1" } else { "0" };
        self.mark.as_deref().unwrap_or(usual)
    }

    /// The part of the board to print.
    fn window(&self, size: BoardSize) -> Result<Window> {
        let Some(text) = &self.window else {
            let k = size.k().unwrap_or(0);
            ensure!(
                k <= MAX_WHOLE_K,
                "whole boards go up to k = {MAX_WHOLE_K}, and this is k = {k}; print part of it with --window ROW,COL,HEIGHT,WIDTH"
            );
            return Ok(size.window());
        };
        ensure!(
            !self.format.is_list(),
            "--window is part of a grid: use it with --format grid, csv or json"
        );
        read_window(text, size, self.board.base)
    }
}

/// Reads the value of `--first`.
fn read_first(text: &str) -> Result<u32, String> {
    let first = notation::number_up_to(text, MAX_FIRST.into()).map(|first| first as u32);
    first.ok_or_else(|| format!("the first number must be from 0 to {MAX_FIRST}"))
}

/// Reads the value of `--window`, for a board of `size`.
fn read_window(text: &str, size: BoardSize, base: Base) -> Result<Window> {
    let Some(&[row, col, height, width]) = notation::numbers(text).as_deref() else {
        bail!("--window must be four whole numbers, ROW,COL,HEIGHT,WIDTH, not '{}'", quoted(text));
    };
    let origin = notation::read_cell(&format!("{row},{col}"), size, base)
        .context("--window starts off the board")?;
    Ok(Window {
        origin,
        height: window_length("height", height, size.rows - origin.row)?,
        width: window_length("width", width, size.cols - origin.col)?,
    })
}

/// Checks the height or width of a window that has `room` cells before the edge of the board.
fn window_length(name: &str, length: u128, room: u64) -> Result<u64> {
    let max = room.min(MAX_WINDOW_SIDE);
    ensure!(
        (1..=max.into()).contains(&length),
        "the {name} of this --window must be from 1 to {max}"
    );
    Ok(length as u64)
}

/// Reads the value of `--mark`, which must stay one value in every format.
fn read_mark(mark: &str) -> Result<String, String> {
    let breaks_a_format = |c: char| c.is_whitespace() || c.is_control() || c == ',' || c == '"';
    if mark.contains(breaks_a_format) || !(1..=MAX_MARK_WIDTH).contains(&text::width(mark)) {
        return Err(format!(
            "the mark must be 1 to {MAX_MARK_WIDTH} characters, with no space, comma or double quote"
        ));
    }
    Ok(mark.to_owned())
}
