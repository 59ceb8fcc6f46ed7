//! `tromino print`: writes the numbered board as text. The board is chosen by the options, or on
//! standard input.

use std::io::{self, BufRead, BufWriter, IsTerminal, Read, Write};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use itertools::Itertools;

use super::options::BoardOptions;
use super::streams::ProgressMeter;
use crate::board::chessboard::Chessboard;
use crate::board::tiling::{BoardSize, Cell, Numbering, Order, Window};
use crate::output::printout::Printout;
use crate::text::notation::{self, Base, quoted};
use crate::text::template::{InputField, InputTemplate, Mismatch};
use crate::text::{self, Format};

/// The k of the largest board that is printed whole. As a grid, it is 10 GB.
const MAX_WHOLE_K: u32 = 15;

/// A window may be as large as the largest whole board.
const MAX_WINDOW_SIDE: u64 = 1 << MAX_WHOLE_K;

const MAX_MARK_WIDTH: usize = 12;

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
    #[arg(long, default_value = "grid")]
    format: Format,

    /// How trominoes are numbered: tiles in call order, calls also counting 1x1 calls, rows by first appearance
    #[arg(long, default_value = "tiles")]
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
    #[arg(long, default_value = "depth")]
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
            Some(template) => read_board_by_template(template, &self.board)?,
            None => read_board(&self.board)?,
        };
        let solution = board.solve().map_err(|obstacle| self.board.refusal(board, obstacle))?;
        ensure!(
            self.numbering != Numbering::Calls || board.tiling().is_some(),
            "--numbering calls counts the textbook program's calls, so it needs a board of side 2^k"
        );
        let last = board.tromino_count();
        let step = self.step.as_deref().map(|text| notation::read_step(text, last));
        let printout = Printout {
            solution,
            window: self.window(board.size())?,
            numbering: self.numbering,
            step: step.unwrap_or(Ok(last)).context("--step")?,
            order: self.order,
            base: self.board.base,
            mark: self.mark(),
            first: self.first,
        };
        let mut out = BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, io::stdout().lock());
        // Show no progress when the board itself goes to the terminal, because the two would mix.
        let mut progress = ProgressMeter::new(!io::stdout().is_terminal());
        printout
            .write(self.format, &mut out, &mut |share| progress.report(share))
            .and_then(|()| out.flush())
            .context("cannot write the board")
    }

    /// The text for the defect. The default differs from every tromino's number.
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

fn read_first(text: &str) -> Result<u32, String> {
    let first = notation::number_up_to(text, MAX_FIRST.into()).map(|first| first as u32);
    first.ok_or_else(|| format!("the first number must be from 0 to {MAX_FIRST}"))
}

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

/// Reads the value of `--mark`. Rejects text that would not be a single field in every format.
fn read_mark(mark: &str) -> Result<String> {
    let breaks_a_format = |c: char| c.is_whitespace() || c.is_control() || c == ',' || c == '"';
    ensure!(
        !mark.contains(breaks_a_format) && (1..=MAX_MARK_WIDTH).contains(&text::width(mark)),
        "the mark must be 1 to {MAX_MARK_WIDTH} characters, with no space, comma or double quote"
    );
    Ok(mark.to_owned())
}

/// How much of standard input is searched for the board.
const MAX_INPUT_BYTES: u64 = 1024;

/// Reads the board from piped input as `k row col`, like the textbook programs. Uses the options
/// instead if they give the size, or if nothing is piped in.
fn read_board(board: &BoardOptions) -> Result<Chessboard> {
    if board.size().is_some() || io::stdin().is_terminal() {
        return board.chessboard();
    }
    let text =
        read_stdin_while(|text| notation::numbers(text).is_some_and(|numbers| numbers.len() < 3))?;
    let words = notation::words(&text);
    if words.is_empty() {
        return board.chessboard();
    }
    let (Some(_), [k, row, col]) = (notation::numbers(&text), &words[..]) else {
        bail!(
            "standard input must hold three whole numbers, k row col, not '{}'; or give the size with -k, or another form with --input",
            quoted(&text)
        );
    };
    let size = size_of_k(k)?;
    ensure!(
        board.defect.is_none(),
        "the defect is given twice: by --defect, and on standard input"
    );
    let defect =
        notation::read_cell(&format!("{row} {col}"), size, board.base).context("standard input")?;
    Ok(Chessboard::new(size, defect))
}

/// Reads the board from standard input with `template`. The options supply any missing values.
fn read_board_by_template(template: &InputTemplate, board: &BoardOptions) -> Result<Chessboard> {
    ensure!(
        template.has_placeholder(),
        "--input needs a placeholder, such as {{k}}, {{row}} or {{col}}"
    );
    let text =
        read_stdin_while(|text| matches!(template.read(text), Err(Mismatch::EndsEarly { .. })))?;
    let answers = template.read(&text).with_context(|| {
        format!("standard input does not follow '{}'", quoted(&template.to_string()))
    })?;

    let mut size = None;
    for answer in &answers {
        let square = match answer.placeholder {
            InputField::K => size_of_k(&answer.number)?,
            InputField::Side => {
                notation::read_side(&answer.number).context("standard input: {side}")?
            }
            _ => continue,
        };
        set_consistently(&mut size, square, "sizes")?;
    }
    ensure!(
        size.is_none() || board.size().is_none(),
        "the size is given twice: by an option, and on standard input"
    );
    let size = size
        .or(board.size())
        .context("--input has no {k} or {side}; add one, or give the size with -k")?;

    let mut row = None;
    let mut col = None;
    for answer in &answers {
        let place = |side| read_place(&answer.number, answer.placeholder, side, board.base);
        match answer.placeholder {
            InputField::Row => set_consistently(&mut row, place(size.rows)?, "rows")?,
            InputField::Y => set_consistently(&mut row, size.rows - 1 - place(size.rows)?, "rows")?,
            InputField::Col | InputField::X => {
                set_consistently(&mut col, place(size.cols)?, "columns")?
            }
            InputField::K | InputField::Side => {}
        }
    }
    let defect = match (row, col, &board.defect) {
        (Some(row), Some(col), None) => Cell::new(row, col),
        (None, None, Some(text)) => {
            notation::read_cell(text, size, board.base).context("--defect")?
        }
        (_, _, Some(_)) => bail!("the defect is given twice: by --defect, and on standard input"),
        (_, _, None) => bail!(
            "--input must have {{row}} and {{col}}, or {{x}} and {{y}}; or give the defect with --defect"
        ),
    };
    Ok(Chessboard::new(size, defect))
}

/// Stores `value` in `known`, or fails if `known` already holds a different one.
fn set_consistently<Value: Copy + PartialEq>(
    known: &mut Option<Value>,
    value: Value,
    what: &str,
) -> Result<()> {
    ensure!(*known.get_or_insert(value) == value, "standard input gives two different {what}");
    Ok(())
}

fn size_of_k(number: &str) -> Result<BoardSize> {
    Ok(BoardSize::of_k(notation::read_k(number).context("standard input")?))
}

/// Parses a row or column number, on a board that has `side` rows or columns.
fn read_place(number: &str, placeholder: InputField, side: u64, base: Base) -> Result<u64> {
    let place = number.parse().ok().and_then(|number| base.place(number, side));
    place.with_context(|| {
        let name = placeholder.name();
        let first = base.show(0);
        let last = base.show(side - 1);
        format!("standard input: {{{name}}} must be from {first} to {last}, not {}", quoted(number))
    })
}

/// Reads lines of standard input while the text so far `needs_more`, and returns them as one line.
/// It does not wait for the end of input, because the writer may be waiting for the answer.
fn read_stdin_while(needs_more: impl Fn(&str) -> bool) -> Result<String> {
    let mut input = io::stdin().lock().take(MAX_INPUT_BYTES);
    let mut bytes = Vec::new();
    loop {
        // Lines are found after decoding, because in UTF-16 a line does not end with the byte \n.
        let arrived = input.fill_buf().context("cannot read standard input")?;
        let length = arrived.len();
        bytes.extend_from_slice(arrived);
        input.consume(length);
        let text = text::decode_visible(&bytes);
        let mut whole_lines = text.match_indices('\n').map(|(end, _)| &text[..=end]);
        let enough = whole_lines.find(|lines| !needs_more(lines));
        if let Some(lines) = enough.or((length == 0).then_some(&text)) {
            return Ok(lines.split_whitespace().join(" "));
        }
    }
}
