//! Takes out of a lesson's text all that the class must not see, and the pauses.
//!
//! This comes before the Markdown parser, which would show a comment that is in a formula or has a
//! blank line in it, and would end a list at one. Every line keeps its number.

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
    /// The lines, counted from 1, of each `%%` or `???` that hides a heading, and so perhaps too much.
    pub notes_with_headings: Vec<usize>,
}

/// Something that stood on `line`, counted from 0, and is not shown.
pub struct Aside {
    pub line: usize,
    pub kind: AsideKind,
}

/// What an [`Aside`] is.
pub enum AsideKind {
    /// Words for the teacher.
    Note(String),
    /// A pause on a line of its own. One within a line stays in the text.
    Pause,
}

/// `text` without its notes, pauses, styles and scripts.
pub fn take_out(text: &str) -> VisibleText {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        let tags = r"(?<aside><aside\b[^>]*\bnotes\b[^>]*>)|<(?<unseen>style|script)\b[^>]*>";
        let lines = r"^[ >]*(?<div>:{3,} *(?:notes\b|\{.*\.notes\b.*\}))|^ *(?<rest>\?\?\?) *$";
        pattern(&format!("(?mi)(?<comment><!--)|(?<percent>%%)|{tags}|{lines}"))
    });
    let source = Source::new(text);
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
            let has_heading = inside
                .lines()
                .skip(1)
                .any(|line| line.starts_with('#') && line.trim_start_matches('#').starts_with(' '));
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

/// The text in which the end of something hidden is looked for.
struct Source {
    /// Tags may be in either case. Each byte keeps its place.
    lower_case: String,
    code: CodeRanges,
}

impl Source {
    fn new(text: &str) -> Self {
        Self { lower_case: text.to_ascii_lowercase(), code: CodeRanges::of(text) }
    }

    /// The mark that ends what `opening` begins, unless it begins nothing. A note that is never
    /// closed goes on to the end of its page.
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
            // After a number it is a sign, as in `"100%%"` and `7 %% 3`.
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

    /// The empty range at which the page that has `from` ends. Where a rule follows, rules part the
    /// pages, and a heading before it is part of the note.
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

    /// The first line after the one that has `from` which is not code, and `is_wanted` when trimmed.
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
