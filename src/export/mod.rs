//! Picture and recording files. Each is made in memory and then put in place in one step.

mod animation;
mod cast;
mod drawing;
mod figure;
mod fonts;
mod raster;
mod schedule;
mod sheet;
mod svg;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[cfg(unix)]
use rustix::io::Errno;

pub use animation::gif;
pub use cast::cast;
pub use fonts::Fonts;
pub use raster::png;
pub use schedule::Schedule;
pub use sheet::{Sheet, SheetStyle};
pub use svg::svg;

/// Where a file will go, known to be writable before the work begins.
pub struct Destination(PathBuf);

impl Destination {
    pub fn new(path: &Path) -> io::Result<Self> {
        // Through a link, so that the link survives.
        let destination = Self(path.canonicalize().unwrap_or_else(|_| path.to_owned()));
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
