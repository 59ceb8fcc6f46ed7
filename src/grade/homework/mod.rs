//! What is handed in, and how it is divided into submissions.
//!
//! A folder or a zip is first listed as `Entry`s (`listing`, `archive`). `division` gives those to
//! pupils, and `project` finds the files that make up each one's program. Sources are kept in
//! memory, so a name in a zip is never a place to which anything is unpacked.

mod archive;
mod division;
mod java;
pub mod lexing;
mod listing;
mod project;
mod source;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

pub use division::Division;
pub use project::Project;
pub use source::{SourceFile, SourceLanguage};

use super::launch::process;
use crate::text::Phrase;
use listing::{Entry, Listing};

/// Why a file, a folder or a zip could not be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Zip(#[from] zip::result::ZipError),
    #[error("it is larger than {mebibytes} MiB")]
    TooLarge { mebibytes: u64 },
    #[error("it is a zip inside {} others", archive::MAX_NESTING)]
    TooDeep,
    #[error("only zips are opened; unpack it first")]
    OtherArchive,
    #[error("it has more than {limit}; name the submissions in it")]
    TooMuchInAll { limit: String },
}

/// One pupil's work.
#[derive(Clone, Debug)]
pub struct Submission {
    /// What the reports call it.
    pub name: String,
    pub work: Work,
}

#[derive(Clone, Debug)]
pub enum Work {
    Source(Project),
    Executable(PathBuf),
    Command(Vec<OsString>),
    /// There is no program in it, for this reason.
    Nothing(Phrase),
    /// There may be a program in it, but someone must say which, or get it out.
    Unclear(Phrase),
}

/// Finds the submissions in the paths that someone has named.
#[derive(Default)]
pub struct Collector {
    /// The files of each folder from which a file was named, so that they are read only once.
    folders: HashMap<PathBuf, Vec<Entry>>,
}

impl Collector {
    /// What `path` holds, which may be a file, a folder or a zip.
    pub fn collect(&mut self, path: &Path) -> Result<Division, ReadError> {
        if path.metadata()?.is_dir() || archive::is_zip(path) {
            return Ok(Division::of(path, &Listing::of_everything_in(path)?));
        }
        let work = match SourceLanguage::of(path) {
            Some(_) => self.project_of(path),
            None if process::is_executable(path) => Work::Executable(path.to_owned()),
            None => Work::Nothing(Phrase::IsNoProgram),
        };
        Ok(Division::single(path, work))
    }

    /// The program in the file at `path`, with what it uses of the files beside it.
    fn project_of(&mut self, path: &Path) -> Work {
        let main = match Listing::source_at(path) {
            Ok(main) => main,
            Err(error) => return Work::Nothing(Phrase::Formula { text: error.to_string() }),
        };
        let folder = path.parent().unwrap_or(path);
        let entries =
            self.folders.entry(folder.to_owned()).or_insert_with(|| Listing::of_files_in(folder));
        let is_beside = |file: &&SourceFile| file.place.parent() == main.place.parent();
        let beside: Vec<_> = entries.iter().filter_map(Entry::source).filter(is_beside).collect();
        Work::Source(Project::new(&main, &beside))
    }
}
