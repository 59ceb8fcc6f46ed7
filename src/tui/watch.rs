//! Notices when files have been saved.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::time::Duration;

/// How often files are polled. The system's change notifications would miss editors that save by
/// renaming, and files on a network.
pub const WATCH_INTERVAL: Duration = Duration::from_millis(100);
/// How many bytes of a file are compared. This exceeds the size limits of lessons and source files.
const MAX_BYTES: u64 = 2 << 20;

/// A file's bytes, or `None` if it cannot be read.
type Contents = Option<Vec<u8>>;

/// Detects changes to some files by polling their contents.
pub struct FileWatcher(Vec<WatchedFile>);

struct WatchedFile {
    path: PathBuf,
    /// The contents that the caller last acted on.
    used: Contents,
    /// The contents at the previous poll.
    last_seen: Contents,
}

impl FileWatcher {
    /// Starts watching `files`. Each is a path, and the contents that the caller last read from it.
    pub fn new(files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>) -> Self {
        let watched = |(path, bytes): (PathBuf, Vec<u8>)| WatchedFile {
            path,
            used: Some(bytes.clone()),
            last_seen: Some(bytes),
        };
        Self(files.into_iter().map(watched).collect())
    }

    /// Polls the files, and returns whether any has changed since this last returned true. An
    /// editor may be half-way through saving, so a change counts only once two polls in a row
    /// agree.
    pub fn have_been_saved(&mut self) -> bool {
        let mut is_steady = true;
        for file in &mut self.0 {
            let mut bytes = Vec::new();
            let read = File::open(&file.path)
                .and_then(|opened| opened.take(MAX_BYTES).read_to_end(&mut bytes));
            let seen = read.is_ok().then_some(bytes);
            is_steady &= seen == file.last_seen;
            file.last_seen = seen;
        }
        let are_saved = is_steady && self.0.iter().any(|file| file.last_seen != file.used);
        if are_saved {
            self.0.iter_mut().for_each(|file| file.used.clone_from(&file.last_seen));
        }
        are_saved
    }
}
