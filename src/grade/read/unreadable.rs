//! Recognises output that shows a board, but not the label of every cell.

use super::ReadError;
use super::lines::tokens;

/// The error for `text`, if it is such output.
pub fn cause(text: &str) -> Option<ReadError> {
    elision(text).or_else(|| outline(text))
}

/// Finds the first line from which values were left out.
fn elision(text: &str) -> Option<ReadError> {
    (1..).zip(text.lines()).filter(|(_, row)| row.contains("...")).find_map(|(line, row)| {
        if row.contains(" more item") {
            Some(ReadError::ElidedByNode { line })
        } else {
            has_dots_between_numbers(row).then_some(ReadError::ElidedByNumpy { line })
        }
    })
}

fn has_dots_between_numbers(row: &str) -> bool {
    /// A prompt such as `0 ... 7` has fewer numbers on each side than a row has.
    const MIN_NUMBERS: usize = 2;
    let is_number = |token: &&str| token.parse::<f64>().is_ok();
    row.split_once("...").is_some_and(|(before, after)| {
        tokens(before).rev().take_while(is_number).count() >= MIN_NUMBERS
            && tokens(after).take_while(is_number).count() >= MIN_NUMBERS
    })
}

/// Finds several lines on end that are only strokes, but for the mark of the defect.
fn outline(text: &str) -> Option<ReadError> {
    const MIN_LINES: usize = 3;
    let mut drawn_lines = 0;
    let mut has_upright = false;
    for (number, line) in (1..).zip(text.lines()) {
        // Box-drawing characters have become tabs by now.
        let others: Vec<_> = line.chars().filter(|&c| !"_|+-= \t".contains(c)).take(4).collect();
        let is_mark =
            others.len() < 2 || (others.len() < 4 && !others.iter().any(|c| c.is_alphanumeric()));
        let is_drawn = is_mark && line.contains(['_', '|', '+', '-', '\t']);
        drawn_lines = if is_drawn { drawn_lines + 1 } else { 0 };
        has_upright = is_drawn && (has_upright || line.contains(['|', '\t']));
        if drawn_lines >= MIN_LINES && has_upright {
            return Some(ReadError::Outline { line: number + 1 - drawn_lines });
        }
    }
    None
}
