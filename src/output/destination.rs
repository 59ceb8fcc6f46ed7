//! The one rule for every file that we write: nothing of a user's is replaced or lost.
//!
//! - A file that the command reads is never replaced.
//! - Any other file that holds something is replaced only with `--force`. The exception is an export
//!   that nobody has changed, which `export` can make again.
//! - The old file stays until the new one is whole.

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

/// The first lines of the file at `path`, which show what wrote it. They are empty if it cannot be read.
pub fn beginning_of(path: &Path) -> String {
    const LENGTH: u64 = 1024;
    let mut bytes = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(LENGTH).read_to_end(&mut bytes));
    }
    String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned()
}

/// A name beside `path` that no file has: `today-2.csv` for `today.csv`, and then `today-3.csv`.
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

/// Where a file will go. It is known to be allowed and writable before the work begins.
#[derive(Clone)]
pub struct Destination {
    path: PathBuf,
    /// Whether `--force` was given.
    is_forced: bool,
    /// What is saved here, if it is an export.
    export: Option<Format>,
}

impl Destination {
    /// The destination at `path`, for a command that reads `inputs`.
    pub fn new(path: &Path, is_forced: bool, inputs: &Inputs) -> io::Result<Self> {
        Self { path: target_of(path)?, is_forced, export: None }.checked(inputs)
    }

    /// The same for an export in `format`, which is stamped when it is saved.
    pub fn of_export(
        path: &Path,
        format: Format,
        is_forced: bool,
        inputs: &Inputs,
    ) -> io::Result<Self> {
        Self { path: target_of(path)?, is_forced, export: Some(format) }.checked(inputs)
    }

    /// Leaves either the whole new file or the old one as it was.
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

    /// Creates a file that is written bit by bit. If an old one is in its place, it grows beside that.
    pub fn begin(&self) -> io::Result<GrowingFile> {
        self.ensure_replaceable()?;
        let path = if self.path.exists() { unused_sibling(&self.path) } else { self.path.clone() };
        let file = Arc::new(File::create_new(&path)?);
        self.pass_permissions_to(&file)?;
        Ok(GrowingFile { file, path, final_path: self.path.clone(), whole_length: Arc::default() })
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
        // With an ordinary file's permissions, where a temporary one would be private.
        tempfile::Builder::new()
            .prefix(".tromino")
            .make_in(self.folder(), |path| File::create_new(path))
    }
}

/// A file that is written bit by bit. Its copies share it. If the program is killed, it stays as far as
/// it has got.
#[derive(Clone)]
pub struct GrowingFile {
    file: Arc<File>,
    /// Where it grows, and where it belongs once it is whole.
    path: PathBuf,
    final_path: PathBuf,
    /// Its length at the last flush, when it ended in a whole line or frame.
    whole_length: Arc<AtomicU64>,
}

impl GrowingFile {
    /// Replaces all from `offset` on with `bytes`.
    pub fn rewrite_from(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.whole_length.store(offset, Ordering::Relaxed);
        self.file.seek(SeekFrom::Start(offset))?;
        self.write_all(bytes)?;
        self.file.set_len(offset + bytes.len() as u64)?;
        self.flush()
    }

    /// Puts the whole file in the place of any old one.
    pub fn finish(self) -> io::Result<()> {
        self.ensure_exists()?;
        sync(&self.file)?;
        if self.path == self.final_path { Ok(()) } else { fs::rename(&self.path, &self.final_path) }
    }

    /// Cuts a file that has failed back to its last whole part, and returns where that is. If nothing
    /// is left, it removes the file. An old file stays as it was.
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

    /// Fails if the file has been deleted, since the system goes on taking writes to it.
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

/// Has the system put `file` on its disk, where some report a lack of room only now.
fn sync(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|error| if cannot_sync(&error) { Ok(()) } else { Err(error) })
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
