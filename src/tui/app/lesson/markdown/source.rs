//! Prepares a lesson's text for the Markdown parser, where that would misread what teachers write.
//!
//! Every line keeps its number, so that a mistake can still be named by its line.

use pulldown_cmark::{Event, Parser, Tag};

/// It is neither a space nor punctuation to the parser, and is removed again afterwards.
const ZERO_WIDTH_SPACE: char = '\u{200B}';

/// `text` as the parser should see it.
pub fn prepared(text: &str) -> String {
    with_stars_set_off(&with_formulas_on_one_line(&without_front_matter(text)))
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
    let events = Parser::new(text).into_offset_iter();
    let code: Vec<_> = events
        .filter_map(|(event, range)| {
            matches!(event, Event::Start(Tag::CodeBlock(_))).then_some(range)
        })
        .collect();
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
                opening =
                    Some(index).filter(|_| !code.iter().any(|range| range.contains(&(end - 1))));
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
