//! Every file that we write follows these rules, so that no user's work is lost:
//!
//! - A file that the command reads is never replaced.
//! - Any other non-empty file is replaced only with `--force`. The exception is an export that
//!   nobody has changed, which `export` can make again.
//! - The old file stays until the new one is complete.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

#[cfg(unix)]
use rustix::io::Errno;

use super::stamp::Format;

/// The files and folders that a command reads, which it must not write over.
pub struct Inputs(Vec<PathBuf>);

impl Inputs {
    /// Collects the `paths` that exist, and ignores the rest.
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

/// Returns the start of the file at `path`, from which a caller can tell what wrote the file.
/// Returns an empty string if the file cannot be read.
pub fn beginning_of(path: &Path) -> String {
    const LENGTH: u64 = 1024;
    let mut bytes = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(LENGTH).read_to_end(&mut bytes));
    }
    String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned()
}

/// Finds an unused name next to `path`: `today-2.csv` for `today.csv`, then `today-3.csv`.
pub fn unused_sibling(path: &Path) -> PathBuf {
    let ending = path.extension().unwrap_or_default().to_string_lossy();
    let named = |stem: &str| path.with_file_name(format!("{stem}.{ending}"));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let numbered = stem.rsplit_once('-');
    let numbered =
        numbered.filter(|(first, number)| number.parse::<u8>().is_ok() && named(first).exists());
    let stem = numbered.map_or(&*stem, |(first, _)| first);
    let mut names = (2..).map(|number| named(&format!("{stem}-{number}")));
    names.find(|name| !name.exists()).unwrap_or_default()
}

/// An output path that was checked, before the work began, to be allowed and writable.
#[derive(Clone)]
pub struct Destination {
    path: PathBuf,
    /// Whether `--force` was given.
    is_forced: bool,
    /// The file's format, if the file is an export.
    export: Option<Format>,
}

impl Destination {
    /// Checks that a command that reads `inputs` may write to `path`.
    pub fn new(path: &Path, is_forced: bool, inputs: &Inputs) -> io::Result<Self> {
        Self { path: target_of(path)?, is_forced, export: None }.checked(inputs)
    }

    /// Like `new`, but for an export in `format`, which is stamped when it is saved.
    pub fn of_export(
        path: &Path,
        format: Format,
        is_forced: bool,
        inputs: &Inputs,
    ) -> io::Result<Self> {
        Self { path: target_of(path)?, is_forced, export: Some(format) }.checked(inputs)
    }

    /// Saves `bytes` atomically: if saving fails, the old file is unchanged.
    pub fn save(&self, bytes: &[u8]) -> io::Result<()> {
        let mut file = self.temporary()?;
        let stamped = self.export.map(|format| format.stamped(bytes));
        file.as_file_mut().write_all(stamped.as_deref().unwrap_or(bytes))?;
        sync(file.as_file())?;
        // The old file may have appeared or changed during the work.
        self.ensure_replaceable()?;
        self.pass_permissions_to(file.as_file())?;
        file.persist(&self.path).map(drop).map_err(|failure| failure.error)
    }

    /// Creates a file to write incrementally. If an old file exists, the new one is written under
    /// another name in the same folder until it is finished.
    pub fn begin(&self) -> io::Result<GrowingFile> {
        self.ensure_replaceable()?;
        let path = if self.path.exists() { unused_sibling(&self.path) } else { self.path.clone() };
        let file = Arc::new(File::create_new(&path)?);
        self.pass_permissions_to(&file)?;
        Ok(GrowingFile { file, path, destination: self.clone(), whole_length: Arc::default() })
    }

    fn checked(self, inputs: &Inputs) -> io::Result<Self> {
        if inputs.has_file(&self.path) {
            return Err(io::Error::other("this command reads that file, so it is never replaced"));
        }
        self.ensure_replaceable()?;
        self.folder().metadata()?;
        self.temporary()?;
        Ok(self)
    }

    fn ensure_replaceable(&self) -> io::Result<()> {
        let Ok(old) = self.path.metadata() else { return Ok(()) };
        let is_as_exported =
            |format: Format| fs::read(&self.path).is_ok_and(|bytes| format.is_stamped(&bytes));
        let what = match self.export {
            _ if !old.is_file() => return Err(io::Error::other("it is not a regular file")),
            _ if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
            _ if self.is_forced || old.len() == 0 => return Ok(()),
            Some(format) if is_as_exported(format) => return Ok(()),
            Some(_) => "the file is not an unchanged export, or is one of release 0.4.0 or before",
            None => "the file exists",
        };
        Err(io::Error::other(format!("{what}; name another, or replace it with --force")))
    }

    fn pass_permissions_to(&self, file: &File) -> io::Result<()> {
        self.path.metadata().map_or(Ok(()), |old| file.set_permissions(old.permissions()))
    }

    fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    fn temporary(&self) -> io::Result<tempfile::NamedTempFile> {
        // `make_in` gives the file ordinary permissions. By default a temporary file is private.
        tempfile::Builder::new()
            .prefix(".tromino")
            .make_in(self.folder(), |path| File::create_new(path))
    }
}

/// A file that is written incrementally. Clones share the same file. If the program is killed,
/// whatever was written so far stays on disk.
#[derive(Clone)]
pub struct GrowingFile {
    file: Arc<File>,
    /// The path that is being written.
    path: PathBuf,
    /// Where the file belongs once it is complete.
    destination: Destination,
    /// The file's length at the last flush, when it ended in a complete line or frame.
    whole_length: Arc<AtomicU64>,
}

impl GrowingFile {
    /// Replaces everything from `offset` to the end of the file with `bytes`.
    pub fn rewrite_from(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.whole_length.store(offset, Ordering::Relaxed);
        self.file.seek(SeekFrom::Start(offset))?;
        self.write_all(bytes)?;
        self.file.set_len(offset + bytes.len() as u64)?;
        self.flush()
    }

    /// Syncs the finished file and moves it to its destination, replacing any old file.
    pub fn finish(&self) -> io::Result<()> {
        self.ensure_exists()?;
        sync(&self.file)?;
        if self.path == self.destination.path {
            return Ok(());
        }
        // The old file may have been filled while this one was written.
        self.destination.ensure_replaceable()?;
        fs::rename(&self.path, &self.destination.path)
    }

    /// After a failure, truncates the file to its last complete line or frame, and returns its
    /// path. Removes the file if nothing would be left. Any old file is unchanged.
    pub fn salvage(self) -> Option<PathBuf> {
        let length = self.whole_length.load(Ordering::Relaxed);
        self.ensure_exists().ok()?;
        if length == 0 {
            let _ = fs::remove_file(&self.path);
            return None;
        }
        let _ = self.file.set_len(length);
        Some(self.path)
    }

    /// Fails if the file has been deleted. Writes alone would not show this, as they still succeed.
    pub fn ensure_exists(&self) -> io::Result<()> {
        #[cfg(unix)]
        let exists = std::os::unix::fs::MetadataExt::nlink(&self.file.metadata()?) > 0;
        #[cfg(not(unix))]
        let exists = self.path.exists();
        if exists {
            Ok(())
        } else {
            Err(io::Error::other("the file or its folder has been deleted"))
        }
    }
}

impl Write for GrowingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.whole_length.store(self.file.stream_position()?, Ordering::Relaxed);
        Ok(())
    }
}

/// Syncs `file` to disk. Some file systems report a full disk only at this point.
fn sync(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|error| if cannot_sync(&error) { Ok(()) } else { Err(error) })
}

/// Follows symbolic links from `path` to their target, which need not exist yet. Writing to the
/// target, and not to `path`, keeps the link intact.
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

/// Whether `error` means only that the file system does not support syncing, as is true of SMB and
/// FUSE mounts on macOS.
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
