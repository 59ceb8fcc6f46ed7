//! Puts a file in place in one step.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[cfg(unix)]
use rustix::io::Errno;

/// Where a file will go, known to be writable before the work begins.
pub struct Destination(PathBuf);

impl Destination {
    pub fn new(path: &Path) -> io::Result<Self> {
        let destination = Self(target_of(path)?);
        match destination.0.metadata() {
            Ok(old) if !old.is_file() => Err(io::Error::other("it is not a regular file")),
            Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
            _ => destination
                .folder()
                .metadata()
                .and_then(|_| destination.temporary())
                .map(|_| destination),
        }
    }

    /// Leaves either the whole new file or the old one as it was.
    pub fn save(&self, bytes: &[u8]) -> io::Result<()> {
        let mut file = self.temporary()?;
        file.as_file_mut().write_all(bytes)?;
        match file.as_file().sync_all() {
            Err(error) if !cannot_sync(&error) => return Err(error),
            _ => {}
        }
        if let Ok(old) = self.0.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.persist(&self.0).map(drop).map_err(|failure| failure.error)
    }

    fn folder(&self) -> &Path {
        self.0.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    fn temporary(&self) -> io::Result<tempfile::NamedTempFile> {
        // With an ordinary file's permissions, where a temporary one would be private.
        tempfile::Builder::new()
            .prefix(".tromino")
            .make_in(self.folder(), |path| std::fs::File::create_new(path))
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
