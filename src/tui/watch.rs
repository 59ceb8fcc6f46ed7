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
pub struct FileWatcher {
    paths: Vec<PathBuf>,
    /// The contents that the caller last acted on.
    used: Vec<Contents>,
    /// The contents at the previous poll.
    last_seen: Vec<Contents>,
}

impl FileWatcher {
    /// Starts watching `files`. Each is a path, and the contents that the caller last read from it.
    pub fn new(files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>) -> Self {
        let (paths, used): (_, Vec<_>) =
            files.into_iter().map(|(path, bytes)| (path, Some(bytes))).unzip();
        Self { paths, last_seen: used.clone(), used }
    }

    /// Polls the files, and returns whether any has changed since this last returned true. An
    /// editor may be half-way through saving, so a change counts only once two polls in a row
    /// agree.
    pub fn have_been_saved(&mut self) -> bool {
        let read = |path| {
            let mut bytes = Vec::new();
            File::open(path).ok()?.take(MAX_BYTES).read_to_end(&mut bytes).ok()?;
            Some(bytes)
        };
        let seen: Vec<_> = self.paths.iter().map(read).collect();
        let are_saved = seen == self.last_seen && seen != self.used;
        if are_saved {
            self.used.clone_from(&seen);
        }
        self.last_seen = seen;
        are_saved
    }
}
