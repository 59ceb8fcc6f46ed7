//! From text to lines of values, with titles and prompts set apart.

/// A line that is neither blank nor a ruled line.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// From 1, as an editor counts.
    pub number: usize,
    pub text: &'a str,
    /// What follows the last of its prose: all of it, if it has none.
    pub values: &'a str,
    /// How many values that is.
    pub count: usize,
}

impl<'a> Line<'a> {
    pub fn has_prose(&self) -> bool {
        self.values.len() < self.text.len()
    }

    /// The values before its first prose, as when "press any key" follows the last row.
    pub fn before_prose(&self) -> Self {
        let end =
            tokens(self.text).find(|token| is_prose(token)).map_or(self.text.len(), |token| {
                let glued = token.find(|c: char| !c.is_ascii_digit() && c != '-').unwrap_or(0);
                offset(self.text, token) + glued
            });
        Self { values: &self.text[..end], count: tokens(&self.text[..end]).count(), ..*self }
    }
}

/// The values in `text`, between spaces, tabs, commas, semicolons, bars, brackets or quotes.
pub fn tokens(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    let is_separator = |c: char| {
        matches!(c, ',' | ';' | '|' | '[' | ']' | '(' | ')' | '{' | '}' | '"' | '\'')
            || c.is_whitespace()
    };
    text.split(is_separator).filter(|token| !token.is_empty())
}

pub fn split(text: &str) -> Vec<Line<'_>> {
    let is_rule = |line: &str| {
        line.chars().all(|c| "-=+_|:*~#` \t".contains(c))
            && ["--", "==", "__", "***", "~~~", "####", "```"].iter().any(|run| line.contains(run))
    };
    let lines =
        (1..).zip(text.lines()).filter(|(_, text)| tokens(text).next().is_some() && !is_rule(text));
    lines.map(|(number, text)| line(number, text)).collect()
}

fn line(number: usize, text: &str) -> Line<'_> {
    let is_numeric = text.bytes().all(|byte| byte <= b'9' && byte != b'!');
    let last_prose = if is_numeric { None } else { tokens(text).rfind(|token| is_prose(token)) };
    let start = last_prose.map_or(0, |token| {
        // A prompt with no space after it runs into the first value.
        let glued = token.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-').len();
        offset(text, token)
            + token.rfind([':', '=']).map_or(glued, |colon| {
                if is_prose(&token[colon + 1..]) { glued } else { colon + 1 }
            })
    });
    Line { number, text, values: &text[start..], count: tokens(&text[start..]).count() }
}

/// Labels are numbers, or a few letters or symbols.
fn is_prose(token: &str) -> bool {
    let is_long = token.chars().nth(1).is_some();
    token.contains([':', '='])
        || (is_long
            && token
                .contains(|c: char| c == '?' || c == '!' || (!c.is_ascii() && c.is_alphabetic())))
        || (token.bytes().filter(u8::is_ascii_alphabetic).count() > 3
            && !matches!(token, "null" | "None"))
}

/// Where `part`, a slice of `text`, starts.
pub fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}
