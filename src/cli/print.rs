//! `tromino print`: the numbered board as text.

use std::io::{self, BufRead, BufWriter, IsTerminal, Read, Write};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::names::Named;
use super::options::{BoardOptions, read_step};
use super::progress::ProgressMeter;
use crate::formats::{Format, Printout};
use crate::notation::{self, quoted};
use crate::text;
use crate::tiling::{Cell, Numbering, Order, Tiling, Window};

/// The largest whole board, which is 10 GB as a grid, and the longest side of a window.
const MOST_K: u32 = 15;

const EXAMPLES: &str = "\
Examples:
  tromino print -k 3 --defect 2,5
  echo 2 1 2 | tromino print --base 1       with no size, reads k row col
  tromino print -k 63 --window 0,0,4,4      part of a huge board";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Print {
    /// How the board is written; cells and corners give a line for each tromino
    #[arg(long, default_value = "grid", value_parser = Format::parser())]
    format: Format,

    /// In call order; the same, counting 1x1 calls too; or by first appearance
    #[arg(long, default_value = "tiles", value_parser = Numbering::parser())]
    numbering: Numbering,

    /// What stands for the defect
    #[arg(long, value_name = "TEXT", default_value = "0", allow_hyphen_values = true, value_parser = read_mark)]
    mark: String,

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
    pub fn run(&self) -> Result<()> {
        let tiling = self.piped_tiling()?.map_or_else(|| self.board.tiling(), Ok)?;
        let printout = Printout {
            tiling,
            window: self.window(&tiling)?,
            numbering: self.numbering,
            step: read_step(self.step.as_deref(), &tiling)?.unwrap_or(tiling.tromino_count()),
            order: self.order,
            base: self.board.base,
            mark: &self.mark,
        };
        // Small enough that the long rows of a large board bypass it.
        let mut out = BufWriter::with_capacity(1 << 14, io::stdout().lock());
        // On the same terminal, the board going by is the progress, and a percentage would garble it.
        let mut progress = ProgressMeter::new(!io::stdout().is_terminal());
        printout
            .write(self.format, &mut out, &mut |share| progress.report(share))
            .and_then(|()| out.flush())
            .context("cannot write the board")
    }

    /// `k row col` from a pipe, as the textbook programs read it; `None` if there is nothing there.
    fn piped_tiling(&self) -> Result<Option<Tiling>> {
        if self.board.k().is_some() || io::stdin().is_terminal() {
            return Ok(None);
        }
        let (mut input, mut bytes) = (io::stdin().lock().take(1024), Vec::new());
        let is_short = |bytes: &[u8]| {
            notation::numbers(&String::from_utf8_lossy(bytes))
                .is_some_and(|numbers| numbers.len() < 3)
        };
        // No further than needed, since whoever writes may wait for the answer.
        while is_short(&bytes)
            && input.read_until(b'\n', &mut bytes).context("cannot read standard input")? > 0
        {
        }
        let text = String::from_utf8_lossy(&bytes).split_whitespace().collect::<Vec<_>>().join(" ");
        let (k, cell) = match (notation::numbers(&text).as_deref(), &notation::words(&text)[..]) {
            (Some([]), _) => return Ok(None),
            (Some(_), [k, row, col]) => {
                (notation::read_k(k).context("standard input")?, format!("{row} {col}"))
            }
            _ => bail!(
                "standard input must hold three whole numbers, k row col, not '{}'; or give the size with -k",
                quoted(&text)
            ),
        };
        ensure!(
            self.board.defect.is_none(),
            "the defect is given twice: by --defect, and on standard input"
        );
        let defect =
            notation::read_cell(&cell, 1 << k, self.board.base).context("standard input")?;
        Ok(Some(Tiling::new(k, defect)?))
    }

    fn window(&self, tiling: &Tiling) -> Result<Window> {
        let Some(text) = &self.window else {
            ensure!(
                tiling.k() <= MOST_K,
                "whole boards go up to k = {MOST_K}, and this is k = {}; print part of it with --window ROW,COL,HEIGHT,WIDTH",
                tiling.k()
            );
            return Ok(tiling.window());
        };
        ensure!(
            !self.format.is_list(),
            "--window is part of a grid: use it with --format grid, csv or json"
        );
        let Some(&[row, col, height, width]) = notation::numbers(text).as_deref() else {
            bail!(
                "--window must be four whole numbers, ROW,COL,HEIGHT,WIDTH, not '{}'",
                quoted(text)
            );
        };
        let (base, side) = (self.board.base, tiling.side());
        let (Some(row), Some(col)) = (base.place(row, side), base.place(col, side)) else {
            bail!(
                "--window starts off the board: rows and columns go from {} to {}",
                base.show(0),
                base.show(side - 1)
            );
        };
        let length = |name: &str, length: u128, start: u64| {
            let most = (side - start).min(1 << MOST_K);
            ensure!(
                (1..=most.into()).contains(&length),
                "the {name} of this --window must be from 1 to {most}"
            );
            Ok(length as u64)
        };
        Ok(Window {
            origin: Cell::new(row, col),
            height: length("height", height, row)?,
            width: length("width", width, col)?,
        })
    }
}

fn read_mark(mark: &str) -> Result<String, &'static str> {
    let is_plain =
        !mark.contains(|c: char| c.is_whitespace() || c.is_control() || ",\"".contains(c));
    if is_plain && (1..=12).contains(&text::width(mark)) {
        Ok(mark.to_owned())
    } else {
        Err("the mark must be 1 to 12 characters, with no space, comma or double quote")
    }
}
