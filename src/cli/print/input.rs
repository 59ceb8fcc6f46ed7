//! The board that `tromino print` is asked for on standard input.

use std::io::{self, BufRead, IsTerminal, Read};

use anyhow::{Context, Result, bail, ensure};

use crate::board::chessboard::Chessboard;
use crate::board::tiling::{BoardSize, Cell};
use crate::cli::options::BoardOptions;
use crate::grade::template::{InputField, InputTemplate, Mismatch};
use crate::text;
use crate::text::notation::{self, Base, quoted};

/// How much of standard input is searched for the board.
const MAX_INPUT_BYTES: u64 = 1024;

/// The board that a pipe gives as `k row col`, as the textbook programs read it. If the options
/// give the size, or if nothing is piped in, it is the board of the options.
pub fn chessboard(board: &BoardOptions) -> Result<Chessboard> {
    if board.size().is_some() || io::stdin().is_terminal() {
        return board.chessboard();
    }
    let text = read_while(|text| notation::numbers(text).is_some_and(|numbers| numbers.len() < 3))?;
    let words = notation::words(&text);
    if words.is_empty() {
        return board.chessboard();
    }
    let malformed = || {
        format!(
            "standard input must hold three whole numbers, k row col, not '{}'; or give the size with -k, or another form with --input",
            quoted(&text)
        )
    };
    ensure!(notation::numbers(&text).is_some(), malformed());
    let [k, row, col] = &words[..] else {
        bail!(malformed());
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

/// The board that standard input gives by `template`. The options supply what that leaves out.
pub fn chessboard_by_template(
    template: &InputTemplate,
    board: &BoardOptions,
) -> Result<Chessboard> {
    ensure!(
        template.has_placeholder(),
        "--input needs a placeholder, such as {{k}}, {{row}} or {{col}}"
    );
    let text = read_while(|text| matches!(template.read(text), Err(Mismatch::EndsEarly { .. })))?;
    let answers = template.read(&text).with_context(|| {
        format!("standard input does not follow '{}'", quoted(&template.to_string()))
    })?;

    let mut size = None;
    for answer in &answers {
        match answer.placeholder {
            InputField::K => agree(&mut size, size_of_k(&answer.number)?, "sizes")?,
            InputField::Side => {
                let square =
                    notation::read_side(&answer.number).context("standard input: {side}")?;
                agree(&mut size, square, "sizes")?
            }
            _ => {}
        }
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
            InputField::Row => agree(&mut row, place(size.rows)?, "rows")?,
            InputField::Y => agree(&mut row, size.rows - 1 - place(size.rows)?, "rows")?,
            InputField::Col | InputField::X => agree(&mut col, place(size.cols)?, "columns")?,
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

/// Keeps `value` in `known`, unless the input has given a different one before.
fn agree<Value: Copy + PartialEq>(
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

/// Reads a row or a column, of which the board has `side`.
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
/// It waits for no more, because whoever writes may be waiting for the answer.
fn read_while(needs_more: impl Fn(&str) -> bool) -> Result<String> {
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
            return Ok(lines.split_whitespace().collect::<Vec<_>>().join(" "));
        }
    }
}
