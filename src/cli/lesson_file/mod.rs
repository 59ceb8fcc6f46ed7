//! Lesson files: reading them, reading them again when they are saved, and our own three.
//!
//! They are read here because a scene is a line of the explorer's options. Reading one runs no
//! program and opens no other file. `docs/lessons.md` has the format.

mod markdown;
mod scene;
#[cfg(test)]
pub mod tests;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::text::notation::printable;
use crate::text::{self, Language};
use crate::tui::app::LessonSource;
use crate::tui::app::course::Course;
use crate::tui::terminal::Event;

pub use scene::{ensure_figure_suits, read_figure};

const MAX_KIB: u64 = 256;
/// How often the file is looked at. Asking the system for news instead would miss editors that save
/// by renaming, and files on a network.
const WATCH_INTERVAL: Duration = Duration::from_millis(150);

/// Why a file is no lesson.
#[derive(Debug, thiserror::Error)]
pub enum LessonError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("a lesson may have up to {MAX_KIB} KiB")]
    TooLarge,
    #[error("this is not text in UTF-8, GBK or UTF-16 with a byte-order mark: it holds zero bytes")]
    NotText,
    #[error("the lesson is empty: it needs a heading, some text or a tromino block")]
    Empty,
    #[error("line {line}: {problem}")]
    BadLine { line: usize, problem: String },
}

/// Our own lesson, in all its languages.
pub const BUILT_IN: LessonSource = LessonSource::BuiltIn(|| {
    static COURSE: LazyLock<Arc<Course>> = LazyLock::new(|| {
        let read = |language: Language| {
            markdown::read(language.lesson()).expect("a test reads each of our lessons")
        };
        Arc::new(Course { versions: Language::ALL.map(read).into() })
    });
    Arc::clone(&COURSE)
});

/// The lesson in the file at `path`, or with none our own.
pub fn library(path: Option<&Path>) -> Result<LessonSource> {
    let Some(path) = path else { return Ok(BUILT_IN) };
    let course = load(path).and_then(|bytes| parse(&bytes)).with_context(|| name_of(path))?;
    Ok(LessonSource::File { course, problem: None })
}

/// Tells the event loop whenever the file at `path` has changed. A pipe is read only once.
pub fn watch(path: PathBuf, events: Sender<Vec<Event>>) {
    if !path.is_file() {
        return;
    }
    let look = move || load(&path).map_err(|error| format!("{}: {error}", name_of(&path)));
    thread::spawn(move || {
        let mut reported = None;
        let mut seen = look();
        loop {
            thread::sleep(WATCH_INTERVAL);
            let before = std::mem::replace(&mut seen, look());
            // An editor may be half-way through saving, so the file must have stayed as it is.
            if seen != before || reported.as_ref() == Some(&seen) {
                continue;
            }
            let saved = before.and_then(|bytes| parse(&bytes).map_err(|error| error.to_string()));
            if events.send(vec![Event::LessonSaved(saved)]).is_err() {
                return;
            }
            reported = Some(seen.clone());
        }
    });
}

fn name_of(path: &Path) -> String {
    printable(&path.display().to_string())
}

fn load(path: &Path) -> Result<Vec<u8>, LessonError> {
    let mut bytes = Vec::new();
    let length = File::open(path)?.take(MAX_KIB * 1024 + 1).read_to_end(&mut bytes)?;
    if length as u64 > MAX_KIB * 1024 { Err(LessonError::TooLarge) } else { Ok(bytes) }
}

fn parse(bytes: &[u8]) -> Result<Arc<Course>, LessonError> {
    let text = text::decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
    // Word processors and input methods put these after a `#`, where Markdown wants a plain space.
    let text = text.replace('\u{A0}', " ").replace("#\u{3000}", "# ");
    if text.contains('\0') {
        return Err(LessonError::NotText);
    }
    Ok(Arc::new(Course { versions: vec![markdown::read(&text)?] }))
}
