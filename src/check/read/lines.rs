//! Splits text into lines of values, and sets apart the *prose*: titles, prompts and other words.

use super::MAX_SIDE;
use crate::text::Phrase;

/// A token with more ASCII letters than this is a word of prose, and not a label.
const MAX_LABEL_LETTERS: usize = 3;
/// Left-aligned rows whose trailing spaces were trimmed may differ in length by up to this much.
const MAX_LOST_PADDING: usize = 4;
/// Rows shorter than this must match exactly in length, or any few short lines would count as rows.
const MIN_TRIMMED_LENGTH: usize = 16;

/// How a line is split into values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Splitting {
    /// By spaces or punctuation, as [`tokens`] does.
    Separators,
    /// By spaces alone, so that punctuation can be a label.
    Spaces,
    /// By characters: each character other than a space is a value.
    Characters,
    /// By columns of a fixed width, in a line of ASCII.
    Columns { width: usize },
}

impl Splitting {
    fn split(self, text: &str) -> impl Iterator<Item = &str> + Clone {
        let mut rest = text;
        std::iter::from_fn(move || {
            let length = match self {
                Self::Separators => {
                    rest = rest.trim_start_matches(is_separator);
                    rest.find(is_separator).unwrap_or(rest.len())
                }
                Self::Spaces => {
                    rest = rest.trim_start();
                    rest.find(char::is_whitespace).unwrap_or(rest.len())
                }
                Self::Characters => {
                    rest = rest.trim_start();
                    rest.chars().next()?.len_utf8()
                }
                Self::Columns { width } => width.min(rest.len()),
            };
            let (value, after) = rest.split_at(length);
            rest = after;
            let is_padded = matches!(self, Self::Columns { .. });
            (length > 0).then(|| if is_padded { value.trim() } else { value })
        })
    }
}

/// A cell that does not look like a value.
#[derive(Clone, Copy, Debug)]
pub enum OddCell {
    Word,
    Blank { col: usize },
}

/// A line of the input that is neither blank nor a ruled line.
#[derive(Clone, Copy, Debug)]
pub struct InputLine<'a> {
    /// The line number, counted from 1 as in an editor.
    pub number: usize,
    /// The whole line.
    pub text: &'a str,
    /// The text after the last prose, or the whole line if it has no prose.
    pub values: &'a str,
    /// The number of values.
    pub count: usize,
    splitting: Splitting,
    odd_cell: Option<OddCell>,
}

impl<'a> InputLine<'a> {
    fn new(number: usize, text: &'a str, values: &'a str, splitting: Splitting) -> Self {
        let count = splitting.split(values).count();
        Self { number, text, values, count, splitting, odd_cell: None }
    }

    /// Returns a copy in which everything before the byte `start` counts as prose.
    pub fn starting_at(&self, start: usize) -> Self {
        Self::new(self.number, self.text, &self.text[start..], self.splitting)
    }

    /// Returns a copy in which the whole line counts as values, even what looks like prose.
    pub fn without_prose(&self, splitting: Splitting) -> Self {
        Self::new(self.number, self.text, self.text, splitting)
    }

    /// Returns a copy that is split for a board whose labels may be words or punctuation. Only an
    /// obvious prompt counts as prose.
    pub fn with_any_labels(&self, splitting: Splitting) -> Self {
        let start = if splitting == Splitting::Characters {
            // A row of touching characters has no space in it, except for a blank defect.
            let words = self.text.split_whitespace();
            let is_one_row = match words.clone().count() {
                2 => self.text.trim().len() > 3,
                count => count < 2,
            };
            words.last().filter(|_| !is_one_row).map_or(0, |last| offset(self.text, last))
        } else {
            let ends_word = |&place: &usize| self.text[..place].ends_with(char::is_alphanumeric);
            self.text.rfind([':', '?']).filter(ends_word).map_or(0, |place| place + 1)
        };
        Self::new(self.number, self.text, &self.text[start..], splitting)
    }

    /// Returns a copy with only `values`, a slice of this line, split into columns of `width`.
    pub fn in_columns(&self, values: &'a str, width: usize) -> Self {
        Self::new(self.number, values, values, Splitting::Columns { width })
    }

    /// Returns a copy that holds only the values before the first prose, as when "press any key"
    /// follows the last row.
    pub fn before_prose(&self) -> Option<Self> {
        let values = &self.text[..start_of_prose(self.text)?];
        Some(Self::new(self.number, values, values, self.splitting))
    }

    /// Returns a copy that counts `cell` among its values.
    pub fn with_odd_cell(&self, cell: OddCell) -> Self {
        let added = usize::from(matches!(cell, OddCell::Blank { .. }));
        Self { count: self.count + added, odd_cell: Some(cell), ..*self }
    }

    /// The note for a word or a blank that was taken as a cell.
    pub fn odd_cell_note(&self) -> Option<Phrase> {
        self.odd_cell.map(|_| Phrase::NoteOddCell { line: self.number })
    }

    /// The width of the line's columns, if its values have no separators.
    pub fn column_width(&self) -> Option<usize> {
        match self.splitting {
            Splitting::Columns { width } => Some(width),
            Splitting::Characters => Some(1),
            Splitting::Separators | Splitting::Spaces => None,
        }
    }

    /// The values as slices of the line. A blank cell has no text, so it is left out.
    pub fn written_tokens(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.splitting.split(self.values)
    }

    /// All the values, with an empty string for a blank cell.
    pub fn tokens(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let odd_cell = self.odd_cell;
        let mut written = self.written_tokens();
        (0..self.count).map_while(move |index| match odd_cell {
            Some(OddCell::Blank { col }) if col == index => Some(""),
            _ => written.next(),
        })
    }

    /// The values that contain a letter, except for numbers such as `3E+00`.
    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.tokens()
            .filter(|token| token.contains(char::is_alphabetic) && token.parse::<f64>().is_err())
    }

    /// The prose before the values.
    pub fn prose(&self) -> &'a str {
        &self.text[..self.text.len() - self.values.len()]
    }

    /// Whether there is prose before the values.
    pub fn has_prose(&self) -> bool {
        !self.prose().is_empty()
    }

    /// Whether the values include words that would usually count as prose.
    pub fn has_words_of_prose(&self) -> bool {
        self.odd_cell.is_none() && end_of_prose(self.values) > 0
    }

    /// Whether the line is one repeated symbol, such as `* * * *`.
    pub fn is_spaced_rule(&self) -> bool {
        ["*", "-", "+", "#", "~", "_"]
            .into_iter()
            .any(|symbol| self.tokens().all(|token| token == symbol))
    }

    /// Whether this line and `other` are consecutive, with no blank or ruled line between them.
    pub fn adjoins(&self, other: &Self) -> bool {
        self.number.abs_diff(other.number) == 1
    }
}

/// Splits `text` into lines, and skips blank and ruled ones. A row in brackets is one line, even if
/// it is wrapped.
pub fn split(text: &str) -> Vec<InputLine<'_>> {
    let mut lines: Vec<InputLine> = Vec::new();
    let mut repeats = 0;
    let mut numbered = (1..).zip(text.lines());
    while let Some((number, mut line)) = numbered.next() {
        if let Some(row) = wrapped_row(text, line) {
            numbered.by_ref().take(row.matches('\n').count()).for_each(drop);
            line = row;
        }
        // A program stuck in a loop prints one line over and over. Copies beyond the height of any
        // board add no information, and would take many times their own size in memory.
        repeats = if lines.last().is_some_and(|last| last.text == line) { repeats + 1 } else { 0 };
        if repeats > 2 * MAX_SIDE {
            continue;
        }
        let is_only_border = line.chars().all(|c| c.is_whitespace() || "|[]".contains(c));
        // Spreadsheets write an empty row as its separators alone.
        let is_empty_row = line.chars().all(|c| ",;".contains(c));
        if !is_only_border && !is_empty_row && !is_ruled_line(line) {
            let values = &line[end_of_prose(line)..];
            lines.push(InputLine::new(number, line, values, Splitting::Separators));
        }
    }
    lines
}

/// If `line`, a slice of `text`, leaves a bracket open because its row is wrapped, returns it
/// extended to the closing bracket.
fn wrapped_row<'a>(text: &'a str, line: &str) -> Option<&'a str> {
    let opening = line.rfind('[')?;
    let start = offset(text, line);
    let inside = &text[start + opening + 1..];
    let length = inside.find(['[', ']'])?;
    let is_wrapped = opening + length >= line.len() && inside[length..].starts_with(']');
    let end = offset(text, inside) + length + 1;
    let ends_line =
        text[end..].trim_start_matches([',', ')', ' ']).starts_with('\n') || end == text.len();
    (is_wrapped && ends_line && end_of_prose(&inside[..length]) == 0).then(|| &text[start..end])
}

/// The values in `text`, between spaces, tabs, commas, semicolons, bars, brackets or quotes.
pub fn tokens(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(is_separator).filter(|token| !token.is_empty())
}

fn is_separator(character: char) -> bool {
    matches!(character, ',' | ';' | '|' | '[' | ']' | '(' | ')' | '{' | '}' | '"' | '\'')
        || character.is_whitespace()
}

/// Returns the byte offset of `part` in `text`, of which it must be a slice.
pub fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// Whether `line` is only decoration, such as `+---+---+`.
fn is_ruled_line(line: &str) -> bool {
    // One of these symbols alone could be the mark for the defect, so a ruled line needs several in
    // a row.
    const STROKES: [&str; 7] = ["--", "==", "__", "***", "~~~", "####", "```"];
    line.chars().all(|c| "-=+_|:*~#` \t".contains(c))
        && STROKES.iter().any(|stroke| line.contains(stroke))
}

fn start_of_prose(line: &str) -> Option<usize> {
    let token = tokens(line).find(|token| is_prose(token))?;
    // A last value with no space after it runs into the prose.
    let value_length = token.find(|c: char| !is_part_of_number(c)).unwrap_or(0);
    Some(offset(line, token) + value_length)
}

/// Where the last prose in `line` ends, or 0 if it has none.
fn end_of_prose(line: &str) -> usize {
    // Fast path: most lines hold only numbers, and need not be split. Of the characters that can
    // make prose, only `!` comes before the digits in ASCII.
    if line.bytes().all(|byte| byte <= b'9' && byte != b'!') {
        return 0;
    }
    let Some(token) = tokens(line).rfind(|token| is_prose(token)) else {
        return 0;
    };
    // A prompt with no space after it runs into the first value.
    let before_number = token.trim_end_matches(is_part_of_number).len();
    let ends_prompt = |c: char| matches!(c, '?' | '>') || !c.is_ascii();
    let label = token.rsplit(ends_prompt).next().unwrap_or("");
    let prompt_length = match token.rfind([':', '=']) {
        Some(colon) if !is_prose(&token[colon + 1..]) => colon + 1,
        _ if before_number == token.len() && is_capital_or_mark(label) => token.len() - label.len(),
        _ => before_number,
    };
    offset(line, token) + prompt_length
}

/// Whether `text` is more like a label than like the last word of a prompt.
fn is_capital_or_mark(text: &str) -> bool {
    matches!(text.as_bytes(), [b'A'..=b'Z' | b'#' | b'*' | b'@'])
}

fn is_part_of_number(character: char) -> bool {
    character.is_ascii_digit() || character == '-'
}

/// Whether `token` belongs to a title or a prompt. Labels are numbers, or a few letters or symbols.
fn is_prose(token: &str) -> bool {
    if token.contains([':', '=', char::REPLACEMENT_CHARACTER]) {
        return true;
    }
    // A single question mark or Chinese character could be a label.
    let has_several_characters = token.chars().nth(1).is_some();
    let suggests_sentence =
        |c: char| matches!(c, '?' | '!' | '>') || (!c.is_ascii() && c.is_alphabetic());
    if has_several_characters && token.contains(suggests_sentence) {
        return true;
    }
    let letters = token.bytes().filter(u8::is_ascii_alphabetic).count();
    letters > MAX_LABEL_LETTERS && !matches!(token, "null" | "None" | "undefined")
}

/// Returns the lines that fit columns of a fixed width, each set to be split into those columns.
///
/// Numbers touch when they fill their columns, as `%3d` prints 100 and 101 as `100101`. A board is
/// square, so the number of rows and their length leave only one possible width.
pub fn in_fixed_width<'a>(lines: &[InputLine<'a>]) -> Vec<InputLine<'a>> {
    let is_alike = |line: &InputLine, next: &InputLine| {
        let difference = line.text.len().abs_diff(next.text.len());
        let is_long = line.text.len() >= MIN_TRIMMED_LENGTH;
        !line.has_prose()
            && !next.has_prose()
            && (difference == 0 || (is_long && difference <= MAX_LOST_PADDING))
    };
    let mut cut = Vec::new();
    let mut end = 0;
    for rows in lines.chunk_by(is_alike) {
        let before = lines[..end].last();
        end += rows.len();
        if rows.len() > 1 {
            cut.extend(in_columns(before, rows, lines.get(end)).unwrap_or_default());
        }
    }
    cut
}

/// Cuts `rows` into columns. A row that shares the line `before` or `after` with prose is included.
fn in_columns<'a>(
    before: Option<&InputLine<'a>>,
    rows: &[InputLine<'a>],
    after: Option<&InputLine<'a>>,
) -> Option<Vec<InputLine<'a>>> {
    let length = rows.iter().map(|row| row.text.trim_end().len()).max()?;
    let first_row = before.filter(|line| line.has_prose()).and_then(|line| {
        let start = line.text.trim_end().len().checked_sub(length)?;
        (start >= line.prose().len() && line.text.is_char_boundary(start))
            .then(|| line.starting_at(start))
    });
    let last_row = after
        .filter(|line| line.has_prose())
        .and_then(InputLine::before_prose)
        .filter(|row| row.values.len() + MAX_LOST_PADDING >= length && row.count > 0);
    let is_separated = |side| rows.iter().all(|row| row.count == side);
    let rows: Vec<_> = first_row.into_iter().chain(rows.iter().copied()).chain(last_row).collect();

    // The rows may be one board, one with a row too many or too few, or several boards.
    let height = rows.len();
    let stacked = (2..=height.trailing_zeros()).rev().map(|k| 1 << k);
    let near =
        [height - 1, height + 1].into_iter().filter(|side| *side > 2 && side.is_power_of_two());
    [height].into_iter().chain(near).chain(stacked).find_map(|side| {
        if is_separated(side) {
            return None;
        }
        // The remainder may be an indent. Otherwise the last column's padding was trimmed.
        cut(&rows, side, length / side, length % side)
            .or_else(|| cut(&rows, side, length.div_ceil(side), 0))
    })
}

/// Cuts `rows` into `side` columns of `width` after an `indent`, if each field then has one value.
fn cut<'a>(
    rows: &[InputLine<'a>],
    side: usize,
    width: usize,
    indent: usize,
) -> Option<Vec<InputLine<'a>>> {
    let cut_row = |row: &InputLine<'a>| {
        let (margin, values) = row.values.trim_end().split_at_checked(indent)?;
        let is_plain = width > 1 && values.is_ascii() && margin.trim().is_empty();
        let row = is_plain.then(|| row.in_columns(values, width))?;
        let has_single_values =
            row.tokens().all(|field| !field.contains([' ', '\t', ',', ';', '|']));
        // Two short rows can be cut in the middle of a -1, and still have one value in each field.
        let has_cut_number = side == 2 && row.tokens().any(|field| field == "-");
        (row.count == side && has_single_values && !has_cut_number).then_some(row)
    };
    let rows: Vec<_> = rows.iter().map(cut_row).collect::<Option<_>>()?;
    // One blank field on a board can be its defect; more are a sign of the wrong width.
    let blanks = rows.iter().flat_map(InputLine::tokens).filter(|field| field.is_empty()).count();
    (blanks <= rows.len().div_ceil(side)).then_some(rows)
}
