//! From text to lines of values, with titles and prompts set apart.

/// A token with more ASCII letters than this is a word of prose, and not a label.
const MAX_LABEL_LETTERS: usize = 3;

/// A line of the input that is neither blank nor a ruled line.
#[derive(Clone, Copy, Debug)]
pub struct InputLine<'a> {
    /// Its number from 1, as an editor counts.
    pub number: usize,
    /// The whole line.
    pub text: &'a str,
    /// What follows the last of its prose: all of it, if it has none.
    pub values: &'a str,
    /// How many values that is.
    pub count: usize,
}

impl<'a> InputLine<'a> {
    fn new(number: usize, text: &'a str) -> Self {
        let values = &text[end_of_prose(text)..];
        Self { number, text, values, count: tokens(values).count() }
    }

    /// Whether any of the line was set apart as prose.
    pub fn has_prose(&self) -> bool {
        self.values.len() < self.text.len()
    }

    /// The same line with the values before its first prose, as when "press any key" follows the
    /// last row.
    pub fn before_prose(&self) -> Self {
        let values = &self.text[..start_of_prose(self.text)];
        Self { values, count: tokens(values).count(), ..*self }
    }
}

/// The lines of `text` that say something.
pub fn split(text: &str) -> Vec<InputLine<'_>> {
    (1..)
        .zip(text.lines())
        .filter(|(_, line)| tokens(line).next().is_some() && !is_ruled_line(line))
        .map(|(number, line)| InputLine::new(number, line))
        .collect()
}

/// The values in `text`, between spaces, tabs, commas, semicolons, bars, brackets or quotes.
pub fn tokens(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    let is_separator = |c: char| {
        matches!(c, ',' | ';' | '|' | '[' | ']' | '(' | ')' | '{' | '}' | '"' | '\'')
            || c.is_whitespace()
    };
    text.split(is_separator).filter(|token| !token.is_empty())
}

/// Where `part`, which must be a slice of `text`, starts.
pub fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// Whether `line` is only decoration, such as `+---+---+`.
fn is_ruled_line(line: &str) -> bool {
    // One of these symbols alone could be the mark for the defect, so a rule needs several in a row.
    const STROKES: [&str; 7] = ["--", "==", "__", "***", "~~~", "####", "```"];
    line.chars().all(|c| "-=+_|:*~#` \t".contains(c))
        && STROKES.iter().any(|stroke| line.contains(stroke))
}

/// Where the first prose in `line` starts, or the length of `line` if it has none.
fn start_of_prose(line: &str) -> usize {
    let Some(token) = tokens(line).find(|token| is_prose(token)) else {
        return line.len();
    };
    // A last value with no space after it runs into the prose.
    let value_length = token.find(|c: char| !is_part_of_number(c)).unwrap_or(0);
    offset(line, token) + value_length
}

/// Where the last prose in `line` ends, or 0 if it has none.
fn end_of_prose(line: &str) -> usize {
    // Most lines are only numbers, and this finds so without splitting them. Of the characters
    // that can make prose, only `!` comes before the digits in ASCII.
    if line.bytes().all(|byte| byte <= b'9' && byte != b'!') {
        return 0;
    }
    let Some(token) = tokens(line).rfind(|token| is_prose(token)) else {
        return 0;
    };
    // A prompt with no space after it runs into the first value.
    let prompt_length = match token.rfind([':', '=']) {
        Some(colon) if !is_prose(&token[colon + 1..]) => colon + 1,
        _ => token.trim_end_matches(is_part_of_number).len(),
    };
    offset(line, token) + prompt_length
}

fn is_part_of_number(character: char) -> bool {
    character.is_ascii_digit() || character == '-'
}

/// Whether `token` belongs to a title or a prompt. Labels are numbers, or a few letters or symbols.
fn is_prose(token: &str) -> bool {
    if token.contains([':', '=']) {
        return true;
    }
    // Alone, a question mark or a Chinese character could be a label.
    let has_several_characters = token.chars().nth(1).is_some();
    let suggests_sentence = |c: char| c == '?' || c == '!' || (!c.is_ascii() && c.is_alphabetic());
    if has_several_characters && token.contains(suggests_sentence) {
        return true;
    }
    let letters = token.bytes().filter(u8::is_ascii_alphabetic).count();
    letters > MAX_LABEL_LETTERS && !matches!(token, "null" | "None")
}
