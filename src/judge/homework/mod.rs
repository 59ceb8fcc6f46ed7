//! Reads the files that were handed in, and divides them into submissions.
//!
//! `listing` turns a folder or a zip into a list of files, and `sites` reads the pupils' names that
//! Moodle, Canvas and Blackboard put before the file names. `division` assigns the files to pupils,
//! `project` finds the files of each program, and `passed_over` lists the rest. Sources are kept in
//! memory, so nothing is ever unpacked to a path that a zip chooses.

mod division;
pub mod lexing;
mod listing;
mod passed_over;
mod project;
mod sites;
mod source;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use listing::{ListedFile, ListingError};
pub use project::Project;
pub use source::{SourceFile, SourceLanguage};

use super::launch::process;
use crate::judge::text::Message;
use crate::text::notation::printable_path;

/// All the submissions to be judged.
#[derive(Debug, Default)]
pub struct Homework {
    pub submissions: Vec<Submission>,
    /// Lines for the report that say how each folder and zip was divided, and what was skipped.
    pub summary: Vec<Message>,
}

impl Homework {
    /// Collects the submissions in `paths`, which are files, folders and zips. A path that is given
    /// twice counts once.
    pub fn collect(paths: &[PathBuf]) -> Result<Self, UnreadablePath> {
        let mut seen = HashSet::new();
        let paths: Vec<_> = paths.iter().filter(|path| seen.insert(*path)).collect();
        let mut collector = Collector { named: seen, folders: HashMap::new() };
        let mut parts = multi_path_submissions(&paths);
        let mut homework = Self::default();
        let mut taken = HashSet::new();
        for path in paths {
            let found = match parts.remove(path) {
                Some(pupil) => {
                    taken.extend(pupil.paths);
                    pupil.homework
                }
                None if taken.contains(path) => continue,
                None => collector
                    .collect(path)
                    .map_err(|source| UnreadablePath { name: printable_path(path), source })?,
            };
            homework.submissions.extend(found.submissions);
            homework.summary.extend(found.summary);
        }
        Ok(homework)
    }
}

/// A file, a folder or a zip that was named and could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{name}")]
pub struct UnreadablePath {
    name: String,
    source: ListingError,
}

/// One pupil's work.
#[derive(Clone, Debug)]
pub struct Submission {
    /// The submission's name in reports.
    pub name: String,
    /// The name or number that the course site gave the pupil, or else the name of their file or
    /// folder.
    pub pupil: String,
    pub work: Work,
}

impl Submission {
    fn at(path: &Path, work: Work) -> Self {
        let is_file = SourceLanguage::of(path).is_some() || listing::is_zip(path) || path.is_file();
        let own_name = if is_file { path.file_stem() } else { path.file_name() };
        let pupil = own_name.unwrap_or_default().to_string_lossy().into_owned();
        Self { name: path.display().to_string(), pupil, work }
    }

    /// Sets `pupil` to the name that a course site has put on `files`, if there is one.
    fn named_by(self, files: &[&ListedFile]) -> Self {
        let pupil = files.iter().find_map(|file| file.pupil.as_ref());
        Self { pupil: pupil.map_or(self.pupil, |pupil| pupil.name.clone()), ..self }
    }
}

/// What there is to judge in a submission.
#[derive(Clone, Debug)]
pub enum Work {
    Source(Project),
    Executable(PathBuf),
    Command(Vec<OsString>),
    /// The submission holds no program. The message says why.
    Nothing(Message),
    /// The submission may hold a program, but the teacher must pick one of several, or unpack it.
    Unclear(Message),
}

/// One pupil's submission that consists of several of the paths on the command line.
struct MultiPathSubmission {
    paths: Vec<PathBuf>,
    homework: Homework,
}

/// Groups the `paths` that a course site has named after the same pupil, since `judge download/*`
/// passes each file separately. The key of each group is its first path.
fn multi_path_submissions(paths: &[&PathBuf]) -> HashMap<PathBuf, MultiPathSubmission> {
    let from_sites = paths.iter().filter(|path| sites::looks_like_site_name(path));
    let by_folder = from_sites.map(|path| (folder_of(path), path.as_path())).into_group_map();
    let mut found = HashMap::new();
    for (folder, paths) in by_folder.into_iter().filter(|(_, paths)| paths.len() > 1) {
        // If listing fails here, each path is tried again separately, and the error is reported
        // then.
        let entries = sites::by_pupil(listing::list_some(folder, &paths).unwrap_or_default());
        let owned = entries.iter().filter_map(|entry| Some((&entry.pupil.as_ref()?.folder, entry)));
        for (pupil, entries) in owned.into_group_map() {
            let is_own = |path: &&&Path| {
                entries.iter().any(|entry| entry.path.iter().next() == path.file_name())
            };
            let paths: Vec<_> = paths.iter().filter(is_own).map(PathBuf::from).collect();
            if paths.len() > 1 {
                let homework = division::one_pupil(folder, pupil, &entries);
                found.insert(paths[0].clone(), MultiPathSubmission { paths, homework });
            }
        }
    }
    found
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Finds the submissions in one named path at a time.
struct Collector<'a> {
    /// All the paths on the command line.
    named: HashSet<&'a PathBuf>,
    /// The sources of each folder from which a file was named, so that they are read only once.
    folders: HashMap<PathBuf, Vec<ListedFile>>,
}

impl Collector<'_> {
    fn collect(&mut self, path: &Path) -> Result<Homework, ListingError> {
        if path.metadata()?.is_dir() || listing::is_zip(path) {
            return Ok(division::divide(path, &sites::by_pupil(listing::list_all(path)?)));
        }
        let work = match SourceLanguage::of(path) {
            Some(_) => self.project_of(path),
            None if process::is_executable(path) => Work::Executable(path.to_owned()),
            None => Work::Nothing(Message::IsNoProgram),
        };
        let listed = self.folders.get(folder_of(path)).into_iter().flatten();
        let entries: Vec<_> =
            listed.filter(|entry| entry.path.file_name() == path.file_name()).collect();
        let submission = Submission::at(path, work).named_by(&entries);
        Ok(Homework { submissions: vec![submission], summary: Vec::new() })
    }

    /// Reads the program at `path`, together with the neighbouring files that it uses.
    fn project_of(&mut self, path: &Path) -> Work {
        let mut main = match listing::source_at(path) {
            Ok(main) => main,
            Err(error) => return Work::Nothing(Message::Verbatim { text: error.to_string() }),
        };
        let folder = folder_of(path);
        let entries = (self.folders.entry(folder.to_owned()))
            .or_insert_with(|| sites::by_pupil(listing::sources_in(folder)));
        let is_main = |entry: &&ListedFile| entry.path.file_name() == path.file_name();
        if let Some(entry) = entries.iter().find(is_main) {
            main.place = entry.place.clone();
        }
        let others = entries.iter().filter(|entry| !is_main(entry)).filter_map(ListedFile::source);
        let beside: Vec<_> =
            others.filter(|file| file.place.parent() == main.place.parent()).collect();
        let is_classmate =
            |file: &&SourceFile| file.outline.has_main && self.named.contains(&file.location.path);
        Work::Source(if beside.iter().any(is_classmate) {
            Project::among_classmates(&main, &beside)
        } else {
            Project::new(&main, &beside)
        })
    }
}
