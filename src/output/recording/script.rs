//! Parses the script of a recording: keys, typed text, pauses and captions. `docs/recording.md` has
//! the grammar.

use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use crate::text::notation::{narrow, printable, quoted};
use crate::text::{self, InputError};
use crate::tui::app::{Direction, Key};

/// The default wait before a key.
pub const KEY_GAP: Duration = Duration::from_millis(600);
/// The default wait between the characters of a quoted text.
const TYPING_GAP: Duration = Duration::from_millis(100);
pub const MAX_TIME: Duration = Duration::from_secs(600);
pub const MAX_REPEATS: usize = 1000;
const MAX_KEYS: usize = 10_000;
/// The prefix of a caption.
const SAY: &str = "say:\"";
const MAX_CAPTION_COLUMNS: usize = 200;

/// A script that has been parsed.
#[derive(Debug)]
pub struct KeyScript {
    pub instructions: Vec<Instruction>,
}

/// One word of a script, and what it does.
#[derive(Debug)]
pub struct Instruction {
    pub word: Word,
    pub action: KeyAction,
}

/// What a word of a script does.
#[derive(Debug, PartialEq, Eq)]
pub enum KeyAction {
    Pause(Duration),
    /// Shows a caption, whose control characters have been replaced.
    Say(String),
    /// Presses `keys`, waiting `first_gap` before the first and `gap` before each of the others.
    Press {
        keys: Vec<Key>,
        first_gap: Duration,
        gap: Duration,
    },
}

/// A word of a script. Its `number`, `line` and `column` count from 1.
#[derive(Debug)]
pub struct Word {
    /// The word with any full-width characters replaced by their ASCII forms.
    text: String,
    as_written: String,
    number: usize,
    line: usize,
    column: usize,
}

/// What is wrong with one word. Each message continues a sentence that starts with the word.
#[derive(Debug, thiserror::Error)]
pub enum WordProblem {
    #[error("has no closing quote")]
    OpenQuote,
    #[error("needs a space after its closing quote")]
    NoSpaceAfterQuote,
    #[error(
        "is not a key, such as n, Right or Enter; text goes in double quotes, a pause is 2s or 500ms, and a caption is say:\"words\""
    )]
    NoKey,
    #[error("is a caption of more than {MAX_CAPTION_COLUMNS} columns")]
    LongCaption,
    #[error("must repeat its key from 1 to {MAX_REPEATS} times")]
    BadCount,
    #[error("needs a time such as 2s or 500ms, of at most {}s", MAX_TIME.as_secs())]
    BadTime,
    #[error("goes beyond the limit of {MAX_KEYS} keys")]
    TooManyKeys,
    #[error("goes beyond the limit of {limit} frames")]
    TooManyFrames { limit: usize },
    #[error("comes after the program has quit")]
    AfterQuitting,
    #[error("presses {}, which is not one of the keys of that screen", .0.name())]
    UnboundKey(Key),
    #[error("would suspend the program")]
    Suspends,
    #[error("runs a command that the prompt refuses: {0}")]
    Refused(InputError),
}

impl Word {
    /// The error that reports `problem` at this word.
    pub fn error(&self, problem: WordProblem) -> anyhow::Error {
        let Self { text, number, line, column, .. } = self;
        anyhow!("word {number} (line {line}, column {column}): '{}' {problem}", quoted(text))
    }
}

impl KeyScript {
    /// Parses `text`.
    pub fn read(text: &str) -> Result<Self> {
        let mut instructions = Vec::new();
        let mut key_count = 0;
        for word in words(text) {
            let action = action_of(&word).map_err(|problem| word.error(problem))?;
            if let KeyAction::Press { keys, .. } = &action {
                key_count += keys.len();
            }
            ensure!(key_count <= MAX_KEYS, word.error(WordProblem::TooManyKeys));
            instructions.push(Instruction { word, action });
        }
        ensure!(!instructions.is_empty(), "the script has no keys");
        Ok(Self { instructions })
    }
}

/// Splits `text` at the spaces that are not between double quotes, and leaves out its comments.
fn words(text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    for (line, written) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let mut characters = (1..).zip(written.chars());
        while let Some((column, first)) = characters.find(|(_, next)| !next.is_whitespace())
            && narrow(first) != '#'
        {
            let mut text = String::from(narrow(first));
            let mut as_written = String::from(first);
            let mut is_quoted = text == "\"";
            while let Some((_, next)) = characters.next()
                && (is_quoted || !next.is_whitespace())
            {
                text.push(narrow(next));
                as_written.push(next);
                is_quoted = text == SAY || (is_quoted && !text.ends_with('"'));
            }
            words.push(Word { text, as_written, number: words.len() + 1, line, column });
        }
    }
    words
}

/// Parses `word` as a caption, keys or a pause.
fn action_of(word: &Word) -> Result<KeyAction, WordProblem> {
    let Some(inside) = word.text.strip_prefix(SAY) else { return keys_or_pause(&word.text) };
    let (caption, suffix) = inside.split_once('"').ok_or(WordProblem::OpenQuote)?;
    // Take the caption from the word as written, so that it keeps its full-width punctuation.
    let caption: String =
        word.as_written.chars().skip(SAY.len()).take(caption.chars().count()).collect();
    match suffix {
        _ if text::width(&caption) > MAX_CAPTION_COLUMNS => Err(WordProblem::LongCaption),
        "" => Ok(KeyAction::Say(printable(&caption))),
        _ => Err(WordProblem::NoSpaceAfterQuote),
    }
}

/// Parses a word such as `"text"@1s`, `2s`, `Right` or `n*3@50ms`.
fn keys_or_pause(word: &str) -> Result<KeyAction, WordProblem> {
    if let Some(inside) = word.strip_prefix('"') {
        let (text, suffix) = inside.split_once('"').ok_or(WordProblem::OpenQuote)?;
        let gap = match suffix.strip_prefix('@') {
            Some(time) => time_of(time)?,
            None if suffix.is_empty() => TYPING_GAP,
            None => return Err(WordProblem::NoSpaceAfterQuote),
        };
        let keys = text.chars().map(Key::typed).collect();
        return Ok(KeyAction::Press { keys, first_gap: KEY_GAP, gap });
    }
    let is_like_time = word.starts_with(|c: char| c.is_ascii_digit()) && word.ends_with('s');
    if is_like_time && !word.contains(['@', '*']) {
        return time_of(word).map(KeyAction::Pause);
    }
    let (rest, time) = split_off(word, '@');
    let (name, count) = split_off(rest, '*');
    let key = key_named(name).ok_or(WordProblem::NoKey)?;
    let count = count.map_or(Some(1), |count| count.parse().ok());
    let count = count.filter(|count| (1..=MAX_REPEATS).contains(count));
    let count = count.ok_or(WordProblem::BadCount)?;
    let gap = time.map_or(Ok(KEY_GAP), time_of)?;
    Ok(KeyAction::Press { keys: vec![key; count], first_gap: gap, gap })
}

/// Splits `word` at its last `sign`, unless that sign is the key itself.
fn split_off(word: &str, sign: char) -> (&str, Option<&str>) {
    match word.rsplit_once(sign) {
        Some((before, after)) if !before.is_empty() => (before, Some(after)),
        _ => (word, None),
    }
}

/// Parses a time such as `2s` or `500ms`.
fn time_of(text: &str) -> Result<Duration, WordProblem> {
    let number = |digits: &str| digits.parse::<f64>().ok();
    let seconds = match text.strip_suffix("ms") {
        Some(milliseconds) => number(milliseconds).map(|milliseconds| milliseconds / 1000.0),
        None => text.strip_suffix('s').and_then(number),
    };
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|&time| time <= MAX_TIME).ok_or(WordProblem::BadTime)
}

/// Parses a key: a single character, or a name as in the help or in VHS. Names ignore case.
fn key_named(name: &str) -> Option<Key> {
    let lower = name.to_ascii_lowercase();
    let with = |modifier: &str| lower.strip_prefix(modifier)?.strip_prefix(['-', '+']);
    if let Some(arrow) = with("shift") {
        return direction_named(arrow).map(Key::ShiftArrow);
    }
    if let Some(letter) = with("ctrl") {
        return letter.parse().ok().filter(char::is_ascii_lowercase).map(Key::Ctrl);
    }
    Some(match lower.as_str() {
        "space" => Key::Char(' '),
        "enter" => Key::Enter,
        "tab" => Key::Tab,
        "backspace" => Key::Backspace,
        "delete" => Key::Delete,
        "esc" | "escape" => Key::Esc,
        "home" => Key::Home,
        "end" => Key::End,
        "pageup" => Key::PageUp,
        "pagedown" => Key::PageDown,
        other => direction_named(other).map(Key::Arrow).or(name.parse().ok().map(Key::typed))?,
    })
}

/// Returns a name that [`key_named`] parses as `key`, with arrows spelt out for easy typing.
pub fn name_in_script(key: Key) -> String {
    match key {
        Key::Arrow(direction) => format!("{direction:?}"),
        Key::ShiftArrow(direction) => format!("Shift-{direction:?}"),
        _ => key.name(),
    }
}

fn direction_named(name: &str) -> Option<Direction> {
    match name {
        "left" | "←" => Some(Direction::Left),
        "up" | "↑" => Some(Direction::Up),
        "down" | "↓" => Some(Direction::Down),
        "right" | "→" => Some(Direction::Right),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn actions(text: &str) -> Vec<KeyAction> {
        KeyScript::read(text)
            .unwrap()
            .instructions
            .into_iter()
            .map(|command| command.action)
            .collect()
    }

    fn press(keys: &[Key], first_gap: u64, gap: u64) -> KeyAction {
        let [first_gap, gap] = [first_gap, gap].map(Duration::from_millis);
        KeyAction::Press { keys: keys.to_vec(), first_gap, gap }
    }

    #[test]
    fn every_kind_of_word_is_read() {
        assert_eq!(
            actions("shift+LEFT 1.5s # so far\r\n\n 5 n*2@50ms \"k 9\"@1s * Ctrl-L"),
            [
                press(&[Key::ShiftArrow(Direction::Left)], 600, 600),
                KeyAction::Pause(Duration::from_millis(1500)),
                press(&[Key::Char('5')], 600, 600),
                press(&[Key::Char('n'); 2], 50, 50),
                press(&['k', ' ', '9'].map(Key::Char), 600, 1000),
                press(&[Key::Char('*')], 600, 600),
                press(&[Key::Ctrl('l')], 600, 600),
            ]
        );
    }

    #[test]
    fn full_width_keys_are_their_ascii_forms() {
        assert_eq!(actions("＋　ｎ＊２"), actions("+ n*2"));
    }

    #[test]
    fn a_caption_stays_as_it_was_written_but_for_controls() {
        let say = |caption: &str| KeyAction::Say(caption.to_owned());
        assert_eq!(
            actions("say：\"好，# 看。\" say:\"\x1b[2J\" say:\"\""),
            [say("好，# 看。"), say("?[2J"), say("")]
        );
    }

    #[test]
    fn a_bad_word_is_named_with_its_place() {
        let error = |text| KeyScript::read(text).unwrap_err().to_string();
        assert!(
            error("n\n\"汉 字\" Rihgt")
                .starts_with("word 3 (line 2, column 7): 'Rihgt' is not a key")
        );
        for (text, problem) in [
            ("\"k 9", "no closing quote"),
            ("\"k\"n", "needs a space"),
            ("n*0", "from 1 to 1000"),
            ("n@2", "needs a time"),
            ("9999s", "at most 600s"),
            ("# only this", "no keys"),
        ] {
            assert!(error(text).contains(problem), "{text}");
        }
    }
}
