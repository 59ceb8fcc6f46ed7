//! Removes from a lesson's text everything that the class must not see, and also the pauses.
//!
//! This runs before the Markdown parser, which would show a comment that is inside a formula or
//! contains a blank line, and would end a list at a comment. Every line keeps its number.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::is_command;
use super::source::CodeRanges;
use crate::text::pattern;

/// A lesson's text, and what has been taken out of it.
#[derive(Default)]
pub struct VisibleText {
    pub text: String,
    pub asides: Vec<Aside>,
    /// The lines, counted from 1, of each `%%` or `???` note that hides a heading, and so may hide
    /// more than was meant.
    pub notes_with_headings: Vec<usize>,
}

/// A note or a pause that was removed from `line`, which is counted from 0.
pub struct Aside {
    pub line: usize,
    pub kind: AsideKind,
}

/// What an [`Aside`] is.
pub enum AsideKind {
    /// A note for the teacher.
    Note(String),
    /// A pause on a line of its own. A pause within a line stays in the text.
    Pause,
}

/// Removes the notes, pauses, styles and scripts from `text`.
pub fn take_out(text: &str) -> VisibleText {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        let tags = r"(?<aside><aside\b[^>]*\bnotes\b[^>]*>)|<(?<unseen>style|script)\b[^>]*>";
        let lines = r"^[ >]*(?<div>:{3,} *(?:notes\b|\{.*\.notes\b.*\}))|^ *(?<rest>\?\?\?) *$";
        pattern(&format!("(?mi)(?<comment><!--)|(?<percent>%%)|{tags}|{lines}"))
    });
    let is_heading =
        |line: &str| line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
    let source = Source { lower_case: text.to_ascii_lowercase(), code: CodeRanges::of(text) };
    let mut visible = VisibleText::default();
    let (mut taken, mut line) = (0, 0);
    while let Some(found) = OPENING.captures_at(text, taken) {
        let opening = found.get(0).map_or(taken..text.len(), |whole| whole.range());
        let closing = source.closing_of(&found, &opening);
        let inside = closing.as_ref().map_or("", |closing| text[opening.end..closing.start].trim());
        let whole = opening.start..closing.as_ref().map_or(opening.end, |closing| closing.end);
        let is_order = found.name("comment").is_some() && is_command(inside);
        let is_pause =
            is_order && inside.eq_ignore_ascii_case("pause") && source.fills_lines(&whole);
        let stays = closing.is_none() || (is_order && !is_pause);
        let kept = &text[taken..if stays { opening.end } else { opening.start }];
        visible.text += kept;
        line += kept.matches('\n').count();
        taken += kept.len();
        if !stays {
            let kind = if is_pause { AsideKind::Pause } else { AsideKind::Note(inside.to_owned()) };
            let has_heading = inside.lines().skip(1).any(is_heading);
            if has_heading && (found.name("percent").is_some() || found.name("rest").is_some()) {
                visible.notes_with_headings.push(line + 1);
            }
            visible.asides.extend(found.name("unseen").is_none().then_some(Aside { line, kind }));
            let line_ends = text[whole.clone()].matches('\n').count();
            visible.text += &"\n".repeat(line_ends);
            line += line_ends;
            taken = whole.end;
        }
    }
    visible.text += &text[taken..];
    visible
}

/// The lesson's text, prepared for finding where each hidden part ends.
struct Source {
    /// The text in ASCII lower case, since tags may be in either case. Byte offsets are unchanged.
    lower_case: String,
    code: CodeRanges,
}

impl Source {
    /// Finds the closing mark that matches `opening`; `None` if `opening` starts nothing hidden. A
    /// note that is never closed runs to the end of its page.
    fn closing_of(&self, found: &Captures, opening: &Range<usize>) -> Option<Range<usize>> {
        let from = opening.end;
        let next = |mark: &str| {
            let start = from + self.lower_case[from..].find(mark)?;
            Some(start..start + mark.len())
        };
        let is = |name| found.name(name).is_some();
        if self.code.contains(opening.start) {
            None
        } else if is("comment") {
            next("-->")
        } else if let Some(name) = found.name("unseen") {
            next(&format!("</{}>", name.as_str().to_ascii_lowercase()))
        } else if is("percent") {
            // After a number, `%%` may be a percent sign (`"100%%"`) or an operator (`7 %% 3`).
            let before = self.lower_case[..opening.start].trim_end_matches(' ');
            let after = self.lower_case[from..].trim_start_matches(' ');
            let is_sign = before.ends_with(char::is_numeric)
                && after.starts_with(|next: char| next.is_numeric() || "\"\\".contains(next));
            let closing =
                next("%%").filter(|closing| !is_sign && !self.code.contains(closing.start));
            closing.or_else(|| self.fills_lines(opening).then(|| self.end_of_page(from)))
        } else if is("aside") {
            next("</aside>").or_else(|| Some(self.end_of_page(from)))
        } else if is("div") {
            self.end_of_div(from).or_else(|| Some(self.end_of_page(from)))
        } else {
            Some(self.end_of_page(from))
        }
    }

    /// The line of colons that closes the block which begins at `from`. Blocks may nest.
    fn end_of_div(&self, from: usize) -> Option<Range<usize>> {
        let first = self.lower_case[from..].split('\n').next().unwrap_or_default().trim_end();
        if let Some(words) =
            first.strip_suffix(":::").filter(|words| words.contains(char::is_alphanumeric))
        {
            return Some(from + words.len()..from + first.len());
        }
        let mut depth = 1;
        self.first_line(from, |line| {
            let line = line.trim_start_matches(['>', ' ']);
            if line.starts_with(":::") {
                depth += if line.trim_matches(':').is_empty() { -1 } else { 1 };
            }
            depth == 0
        })
    }

    /// Returns an empty range at the end of the page that contains `from`. If a rule follows, rules
    /// are taken to separate the pages, and a heading before the rule is part of the note.
    fn end_of_page(&self, from: usize) -> Range<usize> {
        let is_rule = |line: &str| {
            (line.len() > 1 && line.trim_matches('-').is_empty()) || line.contains("end_slide")
        };
        let line = self
            .first_line(from, is_rule)
            .or_else(|| self.first_line(from, |line| line.starts_with('#')));
        let end = line.map_or(self.lower_case.len(), |line| line.start);
        end..end
    }

    /// Finds the first line after the one containing `from` that is not code and, once trimmed,
    /// passes `is_wanted`.
    fn first_line(
        &self,
        from: usize,
        mut is_wanted: impl FnMut(&str) -> bool,
    ) -> Option<Range<usize>> {
        let mut start = from;
        let lines = self.lower_case[from..].split('\n').map(|line| {
            start += line.len() + 1;
            start - line.len() - 1..start - 1
        });
        let mut outside_code = lines.skip(1).filter(|line| !self.code.contains(line.start));
        outside_code.find(|line| is_wanted(self.lower_case[line.clone()].trim()))
    }

    /// Whether `range` has only white space beside it on its first and last lines.
    fn fills_lines(&self, range: &Range<usize>) -> bool {
        let before = self.lower_case[..range.start].rsplit('\n').next();
        let after = self.lower_case[range.end..].split('\n').next();
        before.into_iter().chain(after).all(|rest| rest.trim().is_empty())
    }
}
