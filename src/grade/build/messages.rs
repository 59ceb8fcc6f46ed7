//! Picks out what matters in all that a compiler or a crashed program has said.

use crate::text::notation::printable;

const MAX_QUOTED_LINES: usize = 6;
const MAX_QUOTED_CHARACTERS: usize = 160;

/// The line in which a compiler names its first error, with its place.
pub fn first_error(message: &str) -> String {
    let lines = from_first_error(message);
    match (lines.iter().find(|line| is_error(line)), lines.first()) {
        (Some(error), Some(first)) if error != first => format!("{}: {error}", first.trim()),
        (_, first) => first.cloned().unwrap_or_default(),
    }
}

/// A few lines of what a compiler said, from its first error on. Python gives the place before that.
pub fn from_first_error(message: &str) -> Vec<String> {
    let lines: Vec<_> = quoted_lines(message).collect();
    let start =
        lines.iter().position(|line| is_error(line) || line.starts_with("  File \"")).unwrap_or(0);
    lines.into_iter().skip(start).take(MAX_QUOTED_LINES).collect()
}

/// A linker names the symbol before it says "error", and lines that quote the source are indented.
fn is_error(line: &str) -> bool {
    const SIGNS: [&str; 5] =
        ["error", "Error", "undefined reference", "referenced from", "multiple definition"];
    SIGNS.iter().any(|sign| line.contains(sign))
        && !line.contains("warning:")
        && !line.starts_with("   ")
}

/// The first and last lines of what a program said as it crashed. Java names its error first.
/// Python names it last, after the two innermost calls, of which either may hold the mistake.
pub fn both_ends(stderr: &str) -> Vec<String> {
    const FIRST_LINES: usize = 2;
    const LAST_LINES: usize = 6;
    let mut lines: Vec<_> = quoted_lines(stderr).collect();
    if lines.len() > FIRST_LINES + LAST_LINES + 1 {
        lines.splice(FIRST_LINES..lines.len() - LAST_LINES, ["...".to_owned()]);
    }
    lines
}

/// The line in which a crashed program names its error, if it does.
pub fn error_named_in(stderr: &str) -> Option<String> {
    let names_error = |line: &String| line.contains("Error") || line.contains("Exception");
    quoted_lines(stderr).filter(names_error).last()
}

/// The lines of `text` that say anything, made safe to show.
fn quoted_lines(text: &str) -> impl Iterator<Item = String> {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    lines.map(|line| {
        printable(&line.replace('\t', " ").chars().take(MAX_QUOTED_CHARACTERS).collect::<String>())
    })
}
