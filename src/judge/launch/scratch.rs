//! The temporary folders in which programs are built and run.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// A private folder that is removed when it is dropped, whatever a program has done to it.
#[derive(Debug)]
pub struct Scratch(PathBuf);

impl Scratch {
    /// Makes an empty folder inside `parent`.
    pub fn inside(parent: &Path) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        Ok(Self(builder.prefix("tromino-").tempdir_in(parent)?.keep()))
    }

    /// Removes the folder's contents, and returns its path.
    pub fn emptied(&self) -> io::Result<&Path> {
        if !fs::read_dir(&self.0).is_ok_and(|mut entries| entries.next().is_none()) {
            remove(&self.0);
            fs::create_dir(&self.0)?;
        }
        Ok(&self.0)
    }

    /// The folder's absolute path.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Returns `text` with the folder's path removed from the file names in it.
    pub fn remove_path_from(&self, text: &str) -> String {
        text.replace(&self.0.join("").display().to_string(), "")
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.0);
    }
}

/// Removes `folder` and its contents, ignoring anything that cannot be removed.
pub fn remove(folder: &Path) {
    if fs::remove_dir_all(folder).is_err() {
        #[cfg(unix)]
        unlock(folder);
        let _ = fs::remove_dir_all(folder);
    }
}

/// Restores the owner's permissions on `folder` and its subfolders, in case a program removed them.
#[cfg(unix)]
fn unlock(folder: &Path) {
    if folder.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
        let _ = fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .for_each(|entry| unlock(&entry.path()));
    }
}
