//! Writes the keys that someone presses as a script, which ends on the same screen when it is played.
//!
//! Time matters to that only while a replay is playing. Then a wait is written exactly. All other
//! waits are rounded to a few round values, so that the script is easy to read and to edit.

use std::io;
use std::time::Duration;

use anyhow::Result;

use super::{MAX_IDLE, Writer};
use crate::output::recording::script::{KEY_GAP, MAX_REPEATS, MAX_TIME, name_in_script};
use crate::tui::LoopHooks;
use crate::tui::app::{App, Effect, Key};
use crate::tui::terminal::Event;

/// The waits of a replay that is playing are whole multiples of this.
const EXACT_UNIT: Duration = Duration::from_millis(50);
/// The round waits, as for a key that is held down and for one that is tapped quickly.
const SHORT_WAITS: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(200)];
const SECOND: Duration = Duration::from_secs(1);
/// A script cannot suspend the program, and this key has the same effect on the screen.
const REPAINT: Key = Key::Ctrl('l');
const QUIT: Key = Key::Ctrl('c');

/// One line of a script.
#[derive(Clone, Debug, PartialEq)]
enum Line {
    Pause(Duration),
    /// Presses `key` as often as `count` says, each time after `wait`.
    Press {
        key: Key,
        count: usize,
        wait: Duration,
    },
    /// What was typed at the prompt.
    Text(String),
    Comment(String),
}

impl std::fmt::Display for Line {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let time = |time: &Duration| match time.as_millis() {
            milliseconds @ ..1000 => format!("{milliseconds}ms"),
            milliseconds => format!("{}s", milliseconds as f64 / 1000.0),
        };
        match self {
            Self::Pause(pause) => write!(out, "{}", time(pause)),
            Self::Press { key, count, wait } => {
                let count = if *count > 1 { format!("*{count}") } else { String::new() };
                let wait = (*wait != KEY_GAP).then(|| format!("@{}", time(wait)));
                write!(out, "{}{count}{}", name_in_script(*key), wait.unwrap_or_default())
            }
            // A script has no way to quote a quote, and to the prompt it is only a separator.
            Self::Text(text) => write!(out, "\"{}\"", text.replace(['"', '＂'], " ")),
            Self::Comment(text) => write!(out, "# {text}"),
        }
    }
}

/// The end of the script, which the next input may still change.
#[derive(Clone, Default)]
struct Draft {
    lines: Vec<Line>,
    /// For how long a replay has played since the last key.
    played: Duration,
    /// For how long nothing has played since then.
    idle: Duration,
}

impl Draft {
    /// Adds `key`, with the wait before it. A replay that `is_playing` has played for a whole number
    /// of [`EXACT_UNIT`]s.
    fn press(&mut self, key: Key, is_playing: bool) {
        let mut played = std::mem::take(&mut self.played);
        let idle = std::mem::take(&mut self.idle);
        while played > MAX_TIME {
            self.lines.push(Line::Pause(MAX_TIME));
            played -= MAX_TIME;
        }
        let wait = if is_playing { played } else { self.rounded_wait(played, idle) };
        match self.lines.last_mut() {
            Some(Line::Press { key: last, count, wait: last_wait })
                if (*last, *last_wait) == (key, wait) && *count < MAX_REPEATS =>
            {
                *count += 1
            }
            _ => self.lines.push(Line::Press { key, count: 1, wait }),
        }
    }

    /// The wait before a key, if nothing plays any more. What is too long for that becomes a pause.
    fn rounded_wait(&mut self, played: Duration, idle: Duration) -> Duration {
        let beyond_usual = idle.min(MAX_IDLE).saturating_sub(KEY_GAP);
        let pause = rounded_up(played, SECOND) + Duration::from_secs(beyond_usual.as_secs());
        if !pause.is_zero() {
            self.lines.push(Line::Pause(pause.min(MAX_TIME)));
            return KEY_GAP;
        }
        SHORT_WAITS.into_iter().find(|&wait| idle < 2 * wait).unwrap_or(KEY_GAP)
    }
}

fn rounded_up(time: Duration, unit: Duration) -> Duration {
    unit * time.as_nanos().div_ceil(unit.as_nanos()) as u32
}

/// What the screen would be doing if the script ended now.
enum Ending {
    Still,
    Playing,
    /// The prompt is open, with this text.
    Typing(String),
}

impl Ending {
    fn of(app: &App) -> Self {
        match app.prompt() {
            Some(prompt) => Self::Typing(prompt.text.clone()),
            None if app.is_playing() => Self::Playing,
            None => Self::Still,
        }
    }
}

/// A script that is being written. After every key the file has all of it, even the draft.
pub struct Transcript<F> {
    /// Replaces all of the file from an offset on with a text.
    rewrite: F,
    /// How many bytes of the file are final, and the final lines that it does not have yet.
    length: u64,
    unsaved: String,
    draft: Draft,
    /// The lines of the draft that are in the file.
    saved_draft: Vec<Line>,
    /// The draft before the last key, if that was an Esc which may be taken back.
    before_escape: Option<Draft>,
    ending: Ending,
    /// Whether anything but comments has been written.
    has_words: bool,
    /// Whether all the writes so far have succeeded.
    written: io::Result<()>,
}

impl<F: FnMut(u64, &str) -> io::Result<()>> Transcript<F> {
    /// A script that `command` plays, and that begins at once with any `opening` key.
    pub fn new(rewrite: F, command: &str, opening: Option<Key>) -> Self {
        let mut lines = vec![Line::Comment(command.to_owned())];
        lines.extend(opening.map(|key| Line::Press { key, count: 1, wait: Duration::ZERO }));
        Self {
            rewrite,
            length: 0,
            unsaved: String::new(),
            draft: Draft { lines, ..Draft::default() },
            saved_draft: Vec::new(),
            before_escape: None,
            ending: Ending::Still,
            has_words: false,
            written: Ok(()),
        }
    }

    /// Notes `key`, which `app` is about to be given.
    fn note_key(&mut self, app: &mut App, key: Key) {
        self.before_escape = None;
        self.close_all_but(1);
        if app.is_playing() {
            // The replay is run on to the round time at which the script will press the key.
            let played = rounded_up(self.draft.played, EXACT_UNIT);
            app.tick(played - self.draft.played);
            self.draft.played = played;
        }
        self.before_escape = (key == Key::Esc).then(|| self.draft.clone());
        // A key that quits is not followed by an exchange.
        self.ending = Ending::of(app);
        let mut after = app.clone();
        match (after.try_press(key), app.prompt()) {
            // A script may not have a key that does nothing, and `finish` ends it.
            (Err(_) | Ok(Some(Effect::Quit)), _) => {}
            // Slips of the finger and refused commands are left out, by waiting for the last text.
            (Ok(_), Some(_)) if after.prompt().is_some() => {}
            (Ok(_), Some(prompt)) => {
                self.draft.lines.push(Line::Text(prompt.text.clone()));
                self.draft.idle = KEY_GAP;
                self.draft.press(key, false);
            }
            (Ok(Some(Effect::Suspend)), None) => self.draft.press(REPAINT, app.is_playing()),
            (Ok(_), None) => self.draft.press(key, app.is_playing()),
        }
    }

    /// Makes the lines of the draft final, except for the last `kept`.
    fn close_all_but(&mut self, kept: usize) {
        let count = self.draft.lines.len().saturating_sub(kept);
        for line in self.draft.lines.drain(..count) {
            self.has_words |= !matches!(line, Line::Comment(_));
            self.unsaved += &format!("{line}\n");
        }
    }

    /// Brings the file up to date, unless a write has failed.
    fn save(&mut self) {
        if self.written.is_ok()
            && (!self.unsaved.is_empty() || self.saved_draft != self.draft.lines)
        {
            let mut text = std::mem::take(&mut self.unsaved);
            let offset = self.length;
            self.length += text.len() as u64;
            text.extend(self.draft.lines.iter().map(|line| format!("{line}\n")));
            self.written = (self.rewrite)(offset, &text);
            self.saved_draft.clone_from(&self.draft.lines);
        }
    }
}

impl<F: FnMut(u64, &str) -> io::Result<()>> LoopHooks for Transcript<F> {
    fn before_tick(&mut self, app: &App, elapsed: Duration) {
        if app.is_playing() {
            self.draft.played += elapsed;
        } else {
            self.draft.idle += elapsed;
        }
    }

    fn before_event(&mut self, app: &mut App, event: &Event) {
        match event {
            Event::Key(key) => self.note_key(app, *key),
            Event::TakeBackEscape => {
                if let Some(draft) = self.before_escape.take() {
                    self.draft = draft;
                }
            }
            Event::Resized => {
                let comment = Line::Comment("Here the window changed its size.".to_owned());
                if self.draft.lines.last() != Some(&comment) {
                    self.draft.lines.push(comment);
                }
            }
            _ => {}
        }
    }

    fn exchange(&mut self, app: &mut App) {
        self.ending = Ending::of(app);
        self.save();
    }
}

impl<F: FnMut(u64, &str) -> io::Result<()> + Send> Writer for Transcript<F> {
    fn failure(&self) -> Option<String> {
        self.written.as_ref().err().map(io::Error::to_string)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        match &self.ending {
            Ending::Still => _ = self.draft.rounded_wait(self.draft.played, Duration::ZERO),
            // Without a key that quits, the replay would go on through a recording's last pause.
            Ending::Playing => self.draft.press(QUIT, true),
            Ending::Typing(text) => self.draft.lines.push(Line::Text(text.clone())),
        }
        self.close_all_but(0);
        if !self.has_words {
            // A script with no word would be refused.
            self.draft.lines.push(Line::Pause(SECOND));
        }
        self.save();
        Ok(self.written?)
    }
}
