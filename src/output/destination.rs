//! Puts a file in place in one step, and tells which files must not be replaced.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

#[cfg(unix)]
use rustix::io::Errno;

/// The files and folders that a command reads, which it must not write over.
pub struct Inputs(Vec<PathBuf>);

impl Inputs {
    /// Those of `paths` that exist.
    pub fn new<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Self {
        Self(paths.into_iter().filter_map(|path| path.canonicalize().ok()).collect())
    }

    /// Whether `path` is one of the files, under any name or through any link.
    pub fn has_file(&self, path: &Path) -> bool {
        let is_same = |input: &PathBuf| same_file::is_same_file(input, path).unwrap_or(false);
        path.is_file() && self.0.iter().any(|input| input.is_file() && is_same(input))
    }

    /// Whether `path` leads to a file inside one of the folders.
    pub fn has_in_folder(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| self.0.iter().any(|input| path.starts_with(input)))
    }
}

/// Where a file will be written bit by bit, known to be writable before the work begins.
pub struct StreamDestination {
    path: PathBuf,
    may_replace: bool,
}

impl StreamDestination {
    /// A file that is at `path` already is an error, unless it `may_replace` that. One of the
    /// `inputs` always is.
    pub fn new(path: &Path, may_replace: bool, inputs: &Inputs) -> io::Result<Self> {
        if inputs.has_file(path) {
            return Err(io::Error::other("this command reads that file"));
        }
        let Destination { path, .. } = Destination::new(path)?;
        if path.exists() && !may_replace {
            return Err(io::Error::other(
                "the file exists; name another, or replace it with --force",
            ));
        }
        Ok(Self { path, may_replace })
    }

    /// Creates the file, empty. This is to come after all else that can fail, so that a failed start
    /// replaces nothing.
    pub fn create(&self) -> io::Result<File> {
        if self.may_replace { File::create(&self.path) } else { File::create_new(&self.path) }
    }
}

/// The first lines of the file at `path`, which show what wrote it. They are empty if it cannot be read.
pub fn beginning_of(path: &Path) -> String {
    const LENGTH: u64 = 1024;
    let mut bytes = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(LENGTH).read_to_end(&mut bytes));
    }
    String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned()
}

/// Where a file will go, known to be writable before the work begins.
pub struct Destination {
    path: PathBuf,
    may_replace: bool,
}

impl Destination {
    /// A destination that replaces whatever file is at `path`.
    pub fn new(path: &Path) -> io::Result<Self> {
        let destination = Self { path: target_of(path)?, may_replace: true };
        match destination.path.metadata() {
            Ok(old) if !old.is_file() => Err(io::Error::other("it is not a regular file")),
            Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
            _ => destination
                .folder()
                .metadata()
                .and_then(|_| destination.temporary())
                .map(|_| destination),
        }
    }

    /// The same, but saving fails if a file has appeared there meanwhile.
    pub fn only_if_new(self) -> Self {
        Self { may_replace: false, ..self }
    }

    /// Leaves either the whole new file or the old one as it was.
    pub fn save(&self, bytes: &[u8]) -> io::Result<()> {
        let mut file = self.temporary()?;
        file.as_file_mut().write_all(bytes)?;
        match file.as_file().sync_all() {
            Err(error) if !cannot_sync(&error) => return Err(error),
            _ => {}
        }
        if let Ok(old) = self.path.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        let saved = if self.may_replace {
            file.persist(&self.path)
        } else {
            file.persist_noclobber(&self.path)
        };
        saved.map(drop).map_err(|failure| failure.error)
    }

    fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    fn temporary(&self) -> io::Result<tempfile::NamedTempFile> {
        // With an ordinary file's permissions, where a temporary one would be private.
        tempfile::Builder::new()
            .prefix(".tromino")
            .make_in(self.folder(), |path| File::create_new(path))
    }
}

/// Where `path` leads, whether or not a file is there yet. Writing there lets a link survive.
fn target_of(path: &Path) -> io::Result<PathBuf> {
    /// Linux follows this many links before it gives up.
    const MAX_LINKS: usize = 40;
    let mut target = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(next) = target.read_link() else { return Ok(target) };
        // A relative link starts from its own folder, and an absolute one replaces the whole path.
        target.pop();
        target.push(next);
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}

/// Whether `error` says only that this file system has no way to sync, as SMB and FUSE mounts on
/// macOS have not.
fn cannot_sync(error: &io::Error) -> bool {
    #[cfg(unix)]
    if matches!(Errno::from_io_error(error), Some(Errno::NOTSUP | Errno::NOTTY)) {
        return true;
    }
    matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_mount_that_cannot_sync_is_no_failure_but_a_full_disk_is() {
        let is_excused = |errno: Errno| cannot_sync(&errno.into());
        assert_eq!([Errno::NOTSUP, Errno::NOTTY, Errno::INVAL].map(is_excused), [true; 3]);
        assert_eq!([Errno::NOSPC, Errno::IO].map(is_excused), [false; 2]);
    }
}
