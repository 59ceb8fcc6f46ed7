//! Writes the keys that someone presses as a script. Playing the script ends on the same screen.
//!
//! Timing affects the final screen only while a replay is playing, so those waits are written
//! exactly. Other waits are rounded to a few values, so that the script is easy to read and edit.

use std::io;
use std::time::Duration;

use anyhow::Result;

use super::{MAX_IDLE, Writer};
use crate::output::recording::script::{KEY_GAP, MAX_REPEATS, MAX_TIME, name_in_script};
use crate::tui::LoopHooks;
use crate::tui::app::{App, Effect, Key};
use crate::tui::terminal::Event;

/// While a replay is playing, waits are whole multiples of this.
const EXACT_UNIT: Duration = Duration::from_millis(50);
/// The values to which short waits are rounded: for a key held down, and for one tapped quickly.
const SHORT_WAITS: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(200)];
const SECOND: Duration = Duration::from_secs(1);
/// Written in place of Ctrl-Z. A script cannot suspend, and a repaint leaves the same screen.
const REPAINT: Key = Key::Ctrl('l');
const QUIT: Key = Key::Ctrl('c');

/// One line of a script.
#[derive(Clone, Debug, PartialEq)]
enum Line {
    Pause(Duration),
    /// Presses `key` `count` times, each time after `wait`.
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
            // A script cannot escape a double quote. The prompt treats one as a separator anyway.
            Self::Text(text) => write!(out, "\"{}\"", text.replace(['"', '＂'], " ")),
            Self::Comment(text) => write!(out, "# {text}"),
        }
    }
}

/// The end of the script, which the next input may still change.
#[derive(Clone, Default)]
struct Draft {
    lines: Vec<Line>,
    /// How long a replay has played since the last key.
    played: Duration,
    /// How long the program has been idle, with no replay playing, since the last key.
    idle: Duration,
}

impl Draft {
    /// Adds `key`, with the wait before it. If `is_playing`, the wait is `played`, which should be
    /// a whole number of [`EXACT_UNIT`]s.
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

    /// Returns the rounded wait for a key that is pressed while no replay is playing. Time spent
    /// playing, and a long idle time, are added to the draft as a separate pause.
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

/// A script that is being written. After every key the file is up to date, including the draft.
pub struct Transcript<F> {
    /// Replaces the file's contents, from an offset to the end, with the given text.
    rewrite: F,
    /// The length of the file's final part, and the final lines that are not yet in the file.
    length: u64,
    unsaved: String,
    draft: Draft,
    /// The lines of the draft that are in the file.
    saved_draft: Vec<Line>,
    /// The draft before the last key, if that key was Esc. The Esc is taken back if it turns out to
    /// be the start of an escape sequence.
    before_escape: Option<Draft>,
    ending: Ending,
    /// Whether anything but comments has been written.
    has_words: bool,
    /// Whether all the writes so far have succeeded.
    written: io::Result<()>,
}

impl<F: FnMut(u64, &str) -> io::Result<()>> Transcript<F> {
    /// Starts a script with `command` in a comment, followed by any `opening` key with no wait.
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

    /// Records `key`, just before `app` receives it.
    fn note_key(&mut self, app: &mut App, key: Key) {
        self.before_escape = None;
        self.close_all_but(1);
        if app.is_playing() {
            // Advance the replay to the rounded time at which the script will press the key.
            let played = rounded_up(self.draft.played, EXACT_UNIT);
            app.tick(played - self.draft.played);
            self.draft.played = played;
        }
        self.before_escape = (key == Key::Esc).then(|| self.draft.clone());
        // Update the ending here too, because `exchange` is not called after a key that quits.
        self.ending = Ending::of(app);
        let mut after = app.clone();
        match (after.try_press(key), app.prompt()) {
            // Skip unbound keys, which a script may not contain. Quitting is left to `finish`.
            (Err(_) | Ok(Some(Effect::Quit)), _) => {}
            // Write nothing until the prompt closes, so typos and refused commands are left out.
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
            // A script with only comments would be rejected when played.
            self.draft.lines.push(Line::Pause(SECOND));
        }
        self.save();
        Ok(self.written?)
    }
}
