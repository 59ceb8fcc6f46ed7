//! Prepares a lesson's text for the Markdown parser, where that would misread what teachers write.
//!
//! Every line keeps its number, so that a mistake can still be named by its line.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser, Tag};
use regex_lite::Regex;

/// It is neither a space nor punctuation to the parser, and is removed again afterwards.
const ZERO_WIDTH_SPACE: char = '\u{200B}';

/// A lesson as the parser should see it, and the comments that have been taken out of it.
pub struct PreparedSource {
    pub text: String,
    pub notes: Vec<Note>,
}

/// A comment that is no command.
pub struct Note {
    /// The line on which it began, counted from 0.
    pub line: usize,
    pub text: String,
}

/// Prepares `text`. The comments for which `is_command` holds stay in it.
pub fn prepared(text: &str, is_command: fn(&str) -> bool) -> PreparedSource {
    let PreparedSource { text, notes } =
        without_hidden_text(&without_front_matter(text), is_command);
    let text = with_formulas_on_one_line(&with_tags_inline(&text));
    PreparedSource { text: with_stars_set_off(&with_task_marks_mended(&text)), notes }
}

/// Where `text` has blocks and spans of code, in which nothing is changed. They are in order.
struct CodeRanges(Vec<Range<usize>>);

impl CodeRanges {
    fn of(text: &str) -> Self {
        let is_code =
            |event: &Event| matches!(event, Event::Start(Tag::CodeBlock(_)) | Event::Code(_));
        let events = Parser::new(text).into_offset_iter();
        Self(events.filter(|(event, _)| is_code(event)).map(|(_, range)| range).collect())
    }

    fn contains(&self, offset: usize) -> bool {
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
    text.split('\n').map(line_of).collect::<Vec<_>>().join("\n")
}

/// Takes out notes, styles and scripts wherever they stand. The parser would show a comment that is
/// in a formula or has a blank line in it, and would end a list at one.
fn without_hidden_text(text: &str, is_command: fn(&str) -> bool) -> PreparedSource {
    static HIDDEN: LazyLock<Regex> = LazyLock::new(|| {
        let notes = r#"<!--(?<comment>.*?)-->|<aside class="notes">(?<aside>.*?)</aside>"#;
        let unseen = r"<style\b[^>]*>.*?</style>|<script\b[^>]*>.*?</script>";
        Regex::new(&format!("(?si){notes}|{unseen}")).expect("it is valid")
    });
    let code = CodeRanges::of(text);
    let mut prepared = PreparedSource { text: String::new(), notes: Vec::new() };
    let mut taken = 0;
    let mut line = 0;
    while let Some(found) = HIDDEN.captures_at(text, taken) {
        let range = found.get(0).map_or(taken..text.len(), |whole| whole.range());
        let note = found.name("comment").or(found.name("aside")).map(|note| note.as_str().trim());
        // What stays is passed by one character only, since a real comment may begin inside it.
        let stays = code.contains(range.start) || note.is_some_and(is_command);
        let kept = &text[taken..range.start + usize::from(stays)];
        prepared.text += kept;
        line += kept.matches('\n').count();
        taken += kept.len();
        if !stays {
            prepared.notes.extend(note.map(|note| Note { line, text: note.to_owned() }));
            let line_ends = text[range.clone()].matches('\n').count();
            prepared.text += &"\n".repeat(line_ends);
            line += line_ends;
            taken = range.end;
        }
    }
    prepared.text += &text[taken..];
    prepared
}

/// Keeps a line that begins with a tag from making raw HTML of all the lines up to the next blank
/// one. They may hold a task list, whose marks would be shown.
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

/// Writes each task as the parser wants it, so that a space too many or too few shows no answer.
fn with_task_marks_mended(text: &str) -> String {
    static TASK: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"^(?<indent>[\s>]*)(?<bullet>[-*+]|\d+[.)])\s*\[\s*(?<mark>[xX]?)\s*\](?<words>$|[^(\[].*)";
        Regex::new(pattern).expect("it is valid")
    });
    let mut is_after_paragraph = false;
    // Straight after a paragraph, an indented list would only be more of that paragraph.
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

/// `text` without the characters that only say where a line may break.
pub fn without_invisible(text: &str) -> String {
    text.replace([ZERO_WIDTH_SPACE, '\u{AD}', '\u{2060}', '\u{FEFF}'], "")
}

/// Blanks the settings that other programs keep between two rules at the very top. The parser's own
/// option would take any text between two rules for such settings, and drop it.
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

/// Lets emphasis work beside Chinese punctuation, as in `**分解：**把`. Markdown refuses stars that have
/// punctuation on their inner side and a letter on their outer side, and Chinese has no spaces.
fn with_stars_set_off(text: &str) -> String {
    let mut prepared = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find('*') {
        let after = rest[start..].trim_start_matches('*');
        let stars = &rest[start..rest.len() - after.len()];
        prepared += &rest[..start];
        let neighbours = [prepared.chars().last(), after.chars().next()];
        let is_text =
            |side: &Option<char>| side.is_some_and(|own| !own.is_whitespace() && own != '\\');
        let is_chinese = |side: &Option<char>| side.is_some_and(|own| !own.is_ascii());
        if neighbours.iter().all(is_text) && neighbours.iter().any(is_chinese) {
            prepared += &format!("{ZERO_WIDTH_SPACE}{stars}{ZERO_WIDTH_SPACE}");
        } else {
            prepared += stars;
        }
        rest = after;
    }
    prepared + rest
}
