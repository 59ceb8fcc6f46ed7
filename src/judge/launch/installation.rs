//! Finds the files of a compiler or an interpreter, so that the sandbox can allow them wherever
//! they are installed.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use itertools::Itertools;

/// The parts of `PREFIX` that a tool in `PREFIX/bin` may need, as glob patterns. The whole prefix
/// is not allowed, since it may be the home folder, `~/.local` or `~/.cargo`, which hold private
/// files.
const PARTS_OF_PREFIX: [&str; 10] = [
    "lib",
    "lib64",
    "libexec",
    "include",
    // A JDK's settings.
    "conf/security",
    "conf/*.properties",
    "jre",
    "pyvenv.cfg",
    "ssl/openssl.cnf",
    // The system root of conda's compilers, such as `x86_64-conda-linux-gnu`.
    "*-linux-gnu",
];

/// Returns the files and folders needed to run the command `name`, which may be a path.
pub fn files_of(name: impl AsRef<OsStr>) -> Vec<PathBuf> {
    let Ok(found) = which::which(name) else { return Vec::new() };
    // A virtual environment's Python links to another Python, and needs both installations.
    let programs = found.canonicalize().into_iter().chain([found]).dedup();
    programs.flat_map(|program| files_around(&program)).collect()
}

/// Returns the parts of `program`'s installation, guessed from the folder that it is in.
fn files_around(program: &Path) -> Vec<PathBuf> {
    let folder = program.parent().unwrap_or(program);
    let prefix = folder.parent().unwrap_or(folder);
    match folder.file_name().and_then(OsStr::to_str) {
        // pyenv and other version managers keep every version beside their shims.
        Some("shims") if !holds_users_files(prefix) => vec![prefix.to_owned()],
        Some("bin") => {
            let prefix = glob::Pattern::escape(&prefix.to_string_lossy());
            let patterns = PARTS_OF_PREFIX.map(|part| format!("{prefix}/{part}"));
            let parts = patterns.iter().filter_map(|pattern| glob::glob(pattern).ok());
            parts.flatten().flatten().chain([folder.to_owned()]).collect()
        }
        _ => vec![program.to_owned()],
    }
}

/// Whether `folder` contains the home folder or the current one, and so is unsafe to allow whole.
pub fn holds_users_files(folder: &Path) -> bool {
    let Ok(folder) = folder.canonicalize() else { return false };
    let own_folders = env::home_dir().into_iter().chain(env::current_dir());
    own_folders.filter_map(|path| path.canonicalize().ok()).any(|path| path.starts_with(&folder))
}
