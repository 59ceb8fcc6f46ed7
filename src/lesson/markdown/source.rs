//! Rewrites the parts of a lesson's text that the Markdown parser would misread.
//!
//! Every line keeps its number, so that errors can still be reported by line.

use std::ops::Range;
use std::sync::LazyLock;

use itertools::Itertools;
use pulldown_cmark::{Event, Parser, Tag};
use regex_lite::{Captures, Regex};

use super::hidden::{self, VisibleText};
use crate::text::notation::is_printable;
use crate::text::{self, pattern};

/// Inserted to steer the parser, which treats it as neither a space nor punctuation. It is removed
/// again after parsing.
const ZERO_WIDTH_SPACE: char = '\u{200B}';

/// Returns `text` as the parser should see it, with the notes and pauses that were taken out.
pub fn prepared(text: &str) -> VisibleText {
    let visible = hidden::take_out(&without_front_matter(text));
    let text = with_maths_in_dollars(&with_pauses_in_details(&visible.text));
    let text = with_formulas_on_one_line(&with_tags_inline(&text));
    VisibleText { text: with_stars_set_off(&with_task_marks_mended(&text)), ..visible }
}

/// The byte ranges of a text's code blocks and spans, in order. Code is never rewritten.
pub struct CodeRanges(Vec<Range<usize>>);

impl CodeRanges {
    /// Finds the code in `text`.
    pub fn of(text: &str) -> Self {
        let is_code =
            |event: &Event| matches!(event, Event::Start(Tag::CodeBlock(_)) | Event::Code(_));
        let events = Parser::new(text).into_offset_iter();
        Self(events.filter(|(event, _)| is_code(event)).map(|(_, range)| range).collect())
    }

    /// Whether the byte at `offset` is code.
    pub fn contains(&self, offset: usize) -> bool {
        let next = self.0.partition_point(|range| range.end <= offset);
        self.0.get(next).is_some_and(|range| range.start <= offset)
    }
}

/// `text` with each line that is not code passed through `change`.
fn with_lines_changed(text: &str, mut change: impl FnMut(&str) -> String) -> String {
    let code = CodeRanges::of(text);
    let mut offset = 0;
    let line_of = |line: &str| {
        let first_character = offset + line.len() - line.trim_start().len();
        offset += line.len() + 1;
        if code.contains(first_character) { line.to_owned() } else { change(line) }
    };
    text.split('\n').map(line_of).join("\n")
}

/// Replaces each match of `regex` outside code with what `change` returns; `None` keeps the match.
/// `change` is given the text before the match, the match, and the text after it.
fn with_matches_changed(
    text: &str,
    regex: &Regex,
    change: impl Fn(&str, &Captures, &str) -> Option<String>,
) -> String {
    let code = CodeRanges::of(text);
    let replacement = |found: &Captures| {
        let range = found.get(0)?.range();
        let is_code = code.contains(range.start) || code.contains(range.end - 1);
        change(&text[..range.start], found, &text[range.end..]).filter(|_| !is_code)
    };
    let or_as_typed = |found: &Captures| replacement(found).unwrap_or_else(|| found[0].to_owned());
    regex.replace_all(text, or_as_typed).into_owned()
}

/// Makes the contents of each closed `<details>` wait for a click.
fn with_pauses_in_details(text: &str) -> String {
    static DETAILS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?is)<details\b(?<attributes>[^>]*)>(?:\s*<summary\b.*?</summary>)?")
    });
    with_matches_changed(text, &DETAILS, |_, found, _| {
        let is_open = found["attributes"].split([' ', '=']).any(|name| name == "open");
        (!is_open).then(|| format!("{}<!-- pause -->", &found[0]))
    })
}

/// Rewrites `$ x $`, `\(x\)` and `\[x\]` in the parser's syntax for maths. The same marks also
/// appear in prices, prompts and escaped brackets, so their contents must look like a formula.
fn with_maths_in_dollars(text: &str) -> String {
    static MATHS: LazyLock<Regex> = LazyLock::new(|| {
        let paragraph = r"(?:.|\n.)*?\n?";
        let brackets = format!(r"\\\((?<round>.*?)\\\)|\\\[(?<square>{paragraph})\\\]");
        pattern(&format!(r"\\[\\$]|\$\${paragraph}\$\$|{brackets}|\$(?<dollars>[^$\n]+)\$"))
    });
    static TEX: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\[a-zA-Z]|\^|[^\\]_|="));
    static WORDS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"[a-zA-Z]{2} +[a-zA-Z]|[\x{2E80}-\x{FFFF}]|^\W*$"));
    with_matches_changed(text, &MATHS, |before, found, after| {
        let tex =
            (found.name("round").or(found.name("square")).or(found.name("dollars")))?.as_str();
        let is_plain_maths = !WORDS.is_match(tex.trim());
        let is_tex = TEX.is_match(tex) && (tex.contains('\\') || !WORDS.is_match(tex.trim()));
        // In `f\(x\)` and `a\[i\]`, the brackets are only escaped.
        let follows_name =
            before.ends_with(|last: char| last.is_ascii_alphanumeric() || last == ']');
        if found.name("square").is_some() {
            (!follows_name && (is_tex || tex.starts_with('\n'))).then(|| format!("$${tex}$$"))
        } else if found.name("round").is_some() {
            let is_maths = is_tex || (is_plain_maths && !follows_name);
            is_maths.then(|| format!("${}${ZERO_WIDTH_SPACE}", tex.trim()))
        } else {
            // These dollars may be the end of one formula and the start of the next, or two prices.
            let is_between = before
                .ends_with(|last: char| last.is_ascii_alphanumeric() || "})]".contains(last))
                || after.starts_with(|next: char| next.is_ascii_alphanumeric() || next == '\\');
            let is_price =
                after.trim_start_matches(' ').starts_with(|next: char| next.is_ascii_digit());
            let is_spaced_alike = tex.starts_with(' ') == tex.ends_with(' ');
            let is_maths =
                !is_between && (is_tex || (is_plain_maths && is_spaced_alike && !is_price));
            (is_maths && tex.trim() != tex).then(|| format!("${}${ZERO_WIDTH_SPACE}", tex.trim()))
        }
    })
}

/// Stops a line that begins with a tag from turning all the lines up to the next blank one into raw
/// HTML. Those lines may hold a task list, whose marks would then give away the answer.
fn with_tags_inline(text: &str) -> String {
    with_lines_changed(text, |line| {
        let words = line.trim_start();
        if words.starts_with('<') && !words.starts_with("<!--") && !words.starts_with("<pre") {
            format!("{}{ZERO_WIDTH_SPACE}{words}", &line[..line.len() - words.len()])
        } else {
            line.to_owned()
        }
    })
}

/// Normalises each item of a task list, so that a missing or extra space cannot expose an answer.
fn with_task_marks_mended(text: &str) -> String {
    static TASK: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^(?<indent>[\s>]*)(?<bullet>[-*+]|\d+[.)])\s*\[\s*(?<mark>[xX]?)\s*\](?<words>$|[^(\[].*)",
        )
    });
    let mut is_after_paragraph = false;
    // Straight after a paragraph, an indented list would be parsed as part of that paragraph.
    let mut excess_indent = String::new();
    with_lines_changed(text, |line| {
        let Some(task) = TASK.captures(line) else {
            is_after_paragraph = line.starts_with(char::is_alphabetic);
            excess_indent.clear();
            return line.to_owned();
        };
        if std::mem::take(&mut is_after_paragraph) && !task["indent"].contains('>') {
            excess_indent = task["indent"].to_owned();
        }
        let indent = task["indent"].strip_prefix(&excess_indent).unwrap_or(&task["indent"]);
        format!("{indent}{} [{:1}] {}", &task["bullet"], &task["mark"], task["words"].trim_start())
    })
}

/// Removes soft hyphens and zero-width formatting characters, which text from web pages often has.
pub fn without_invisible(text: &str) -> String {
    let is_invisible = |character: char| {
        let is_formatting = !is_printable(character) && !character.is_control();
        character == '\u{AD}' || (is_formatting && text::width(&character.to_string()) == 0)
    };
    text.replace(is_invisible, "")
}

/// Blanks out the YAML front matter: settings for other programs, between two rules at the very
/// top. The parser's own option would treat any text between two rules as front matter, and drop
/// it.
fn without_front_matter(text: &str) -> String {
    let lines: Vec<_> = text.split('\n').collect();
    let first = lines.iter().take_while(|line| line.trim().is_empty()).count();
    let is_rule = |index: &usize| matches!(lines[*index].trim_end(), "---" | "...");
    let last = (first + 1..lines.len()).find(is_rule).filter(|_| lines[first].trim_end() == "---");
    match last.filter(|&last| is_yaml(&lines[first + 1..last])) {
        Some(last) => "\n".repeat(last + 1) + &lines[last + 1..].join("\n"),
        None => text.to_owned(),
    }
}

/// Whether `lines` are settings, and not a page that begins with a rule.
fn is_yaml(lines: &[&str]) -> bool {
    let is_setting = |line: &&str| {
        let is_in_key = |character: char| character.is_alphanumeric() || "_-.".contains(character);
        line.split_once(':').is_some_and(|(key, _)| key.trim_end().chars().all(is_in_key))
    };
    let begins_with_heading = matches!(lines, [first, "", ..] if first.starts_with('#'));
    let mut outermost =
        lines.iter().filter(|line| !line.is_empty() && !line.starts_with(['#', ' ']));
    !begins_with_heading && outermost.next().is_some_and(is_setting)
}

/// Joins the lines of each `$$` formula. On a line of its own, `=` would make a heading of the line
/// above it, and `+ 1` would begin a list.
fn with_formulas_on_one_line(text: &str) -> String {
    let code = CodeRanges::of(text);
    let mut lines: Vec<String> = text.split('\n').map(String::from).collect();
    let mut offset = 0;
    let mut opening = None;
    for (index, line) in text.split('\n').enumerate() {
        let has_one_mark = line.matches("$$").count() == 1;
        match opening {
            Some(first) if has_one_mark => {
                lines[first] = lines[first..=index].join(" ");
                lines[first + 1..=index].fill(String::new());
                opening = None;
            }
            // A formula that is never closed must not swallow the next page.
            Some(_) if line.starts_with(['#', '`']) || line.contains("<!--") => opening = None,
            None if has_one_mark && line.trim_start().starts_with("$$") => {
                let end = offset + line.len();
                opening = Some(index).filter(|_| !code.contains(end - 1));
            }
            _ => {}
        }
        offset += line.len() + 1;
    }
    lines.join("\n")
}

/// Makes emphasis work beside Chinese punctuation, as in `**分解：**把`. Markdown ignores stars that
/// have punctuation on their inner side and a letter on their outer side, and Chinese has no
/// spaces.
fn with_stars_set_off(text: &str) -> String {
    let mut prepared = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find('*') {
        let after = rest[start..].trim_start_matches('*');
        let stars = &rest[start..rest.len() - after.len()];
        prepared += &rest[..start];
        let neighbours = [prepared.chars().last(), after.chars().next()];
        let is_text = |side: &Option<char>| {
            side.is_some_and(|character| !character.is_whitespace() && character != '\\')
        };
        let is_chinese = |side: &Option<char>| side.is_some_and(|character| !character.is_ascii());
        if neighbours.iter().all(is_text) && neighbours.iter().any(is_chinese) {
            prepared += &format!("{ZERO_WIDTH_SPACE}{stars}{ZERO_WIDTH_SPACE}");
        } else {
            prepared += stars;
        }
        rest = after;
    }
    prepared + rest
}
