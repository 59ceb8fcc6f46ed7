//! Measures, shortens and wraps text. Widths are in terminal columns, as the screen draws them.

use ratatui::buffer::CellWidth;
use textwrap::WordSeparator;
use unicode_segmentation::UnicodeSegmentation;

/// Returns the width of `text` in terminal columns. A grapheme such as ⚠️ is measured as a whole.
pub fn width(text: &str) -> usize {
    if text.is_ascii() {
        return text.len();
    }
    let drawn = text.graphemes(true).filter(|grapheme| !grapheme.contains(char::is_control));
    drawn.map(|grapheme| usize::from(grapheme.cell_width())).sum()
}

/// Pads `text` with trailing spaces to a width of `columns`.
pub fn pad(text: &str, columns: usize) -> String {
    text.to_owned() + &" ".repeat(columns.saturating_sub(width(text)))
}

/// Truncates `text` to `columns`, with an ellipsis if anything was cut off.
pub fn shortened(text: &str, columns: usize) -> String {
    match columns {
        _ if width(text) <= columns => text.to_owned(),
        0 => String::new(),
        _ => format!("{}…", &text[..cuts_within(text, columns - 1).last().unwrap_or(0)]),
    }
}

/// Wraps `text` to `columns` by Unicode's rules, but never inside `(3, 5)` or `12…89`, or around
/// `=` and `−`.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    text.split('\n').flat_map(|line| wrap_line(line, columns.max(2))).collect()
}

fn wrap_line(line: &str, columns: usize) -> Vec<String> {
    const NO_BREAK_SPACE: &str = "\u{A0}";
    const WORD_JOINER: &str = "\u{2060}";
    if width(line) <= columns {
        return vec![line.to_owned()];
    }
    let glued = line
        .replace('…', &format!("…{WORD_JOINER}"))
        .replace(" = ", &format!("{NO_BREAK_SPACE}={NO_BREAK_SPACE}"))
        .replace(" − ", &format!("{NO_BREAK_SPACE}−{NO_BREAK_SPACE}"));
    let in_brackets = |(index, part): (usize, &str)| {
        // Words in brackets are prose, and may be broken like any other text.
        let has_words = part.split(|next: char| !next.is_alphabetic()).any(|word| word.len() > 2);
        let is_glued = index % 2 == 1 && !has_words && width(part) < columns;
        if is_glued { part.replace(' ', NO_BREAK_SPACE) } else { part.to_owned() }
    };
    let glued: String = glued.split_inclusive(['(', ')']).enumerate().map(in_brackets).collect();
    let mut rows = Vec::new();
    let mut row = String::new();
    let mut used = 0;
    for word in WordSeparator::UnicodeBreakProperties.find_words(&glued) {
        let mut rest = word.word;
        while !rest.is_empty() {
            let (head, tail) = rest.split_at(longest_head(rest, columns));
            if used > 0 && used + width(head) > columns {
                rows.push(std::mem::take(&mut row));
                used = 0;
            }
            row += head;
            used += width(head);
            rest = tail;
        }
        row += word.whitespace;
        used += word.whitespace.len();
    }
    rows.push(row);
    let unglue = |row: &str| row.replace(NO_BREAK_SPACE, " ").replace(WORD_JOINER, "");
    rows.iter().map(|row| unglue(row.trim_end_matches(' '))).collect()
}

/// Wraps one `line` of code to `columns`. The rows after the first begin with `hanging` spaces.
///
/// A row preferably ends at a space or after a comma, and otherwise beside any punctuation. A name
/// is split only if it is wider than the row.
pub fn wrap_code(line: &str, columns: usize, hanging: usize) -> Vec<String> {
    let is_in_name = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let mut rows = Vec::new();
    let mut rest = line;
    loop {
        let lead = if rows.is_empty() { 0 } else { hanging };
        let room = columns.saturating_sub(lead);
        let indent = rest.len() - rest.trim_start().len();
        let cuts: Vec<_> = cuts_within(rest, room).filter(|&cut| cut > indent).collect();
        let last_where = |is_good: &dyn Fn(&str, &str) -> bool| {
            cuts.iter().copied().rfind(|&cut| is_good(&rest[..cut], &rest[cut..]))
        };
        let cut = last_where(&|head, tail| {
            tail.is_empty() || head.ends_with([' ', ',']) || tail.starts_with(' ')
        })
        .or_else(|| {
            last_where(&|head, tail| !head.ends_with(is_in_name) || !tail.starts_with(is_in_name))
        })
        .unwrap_or_else(|| longest_head(rest, room));
        rows.push(" ".repeat(lead) + rest[..cut].trim_end());
        rest = rest[cut..].trim_start();
        if rest.is_empty() {
            return rows;
        }
    }
}

/// The byte offsets at which `text` can be cut so that the part before fits into `columns`.
fn cuts_within(text: &str, columns: usize) -> impl Iterator<Item = usize> {
    text.grapheme_indices(true).scan(0, move |used, (start, grapheme)| {
        *used += width(grapheme);
        (*used <= columns).then_some(start + grapheme.len())
    })
}

/// The byte length of the longest prefix of `text` within `columns`, but at least one grapheme.
fn longest_head(text: &str, columns: usize) -> usize {
    let first = || text.graphemes(true).next().map_or(0, str::len);
    cuts_within(text, columns).last().unwrap_or_else(first)
}
