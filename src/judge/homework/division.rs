//! Decides whether a folder or a zip is one submission or a class, and who handed in what.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use super::listing::{self, Content, ListedFile};
use super::project::{self, Project};
use super::{Homework, SourceFile, Submission, Work, passed_over};
use crate::judge::text::Message;
use crate::text::notation::{printable, printable_path};
use crate::text::pattern;

/// A folder with one of these names is part of a project, rather than a pupil's folder.
const PROJECT_FOLDERS: [&str; 14] = [
    "src",
    "source",
    "sources",
    "include",
    "inc",
    "headers",
    "lib",
    "test",
    "tests",
    "build",
    "main",
    "app",
    "源文件",
    "头文件",
];

/// Divides `entries`, the files of the folder or the zip at `root`, into submissions.
pub fn divide(root: &Path, entries: &[ListedFile]) -> Homework {
    let name = printable_path(root);
    let entries: Vec<_> = entries.iter().collect();
    let top = TopFolder::of(&entries);
    let programs = project::entry_points(&sources(&entries));
    let is_one_project =
        without_templates(programs.clone()).len() == 1 && top.is_laid_out_as_project();
    let is_class = (programs.len() > 1 && !is_one_project) || top.shows_several_pupils();
    if is_class {
        let mut submissions = top.submissions(root);
        submissions.sort_by(|one, other| one.name.cmp(&other.name));
        let heading = Message::IsClass { name, count: submissions.len() };
        return with_summary(root, &entries, submissions, Some(heading));
    }
    let work = one_pupils_work(&entries);
    let heading = match &work {
        Work::Source(project) => {
            let used = entries
                .iter()
                .filter(|entry| entry.source().is_some_and(|file| project.uses(file)));
            Some(Message::IsOneSubmission { name, files: list(used.map(|entry| &*entry.path)) })
        }
        _ => None,
    };
    with_summary(root, &entries, vec![Submission::at(root, work).named_by(&entries)], heading)
}

/// Groups `entries`, which lie below `root` and belong in the folder `pupil`, into one submission.
pub fn one_pupil(root: &Path, pupil: &Path, entries: &[&ListedFile]) -> Homework {
    with_summary(root, entries, vec![submission_in(root, pupil, entries)], None)
}

/// Adds to `submissions` a summary: the `heading`, and then the files that were skipped.
fn with_summary(
    root: &Path,
    entries: &[&ListedFile],
    submissions: Vec<Submission>,
    heading: Option<Message>,
) -> Homework {
    let summary = heading.into_iter().chain(passed_over::summary(root, entries, &submissions));
    Homework { summary: summary.collect(), submissions }
}

/// The contents of the innermost folder that holds all the work. In a class, each subfolder, zip
/// and loose program in this folder belongs to one pupil.
#[derive(Default)]
struct TopFolder<'a> {
    place: PathBuf,
    /// The files in each subfolder or zip, by its path.
    folders: BTreeMap<PathBuf, Vec<&'a ListedFile>>,
    /// The files that are in no subfolder.
    loose: Vec<&'a ListedFile>,
}

impl<'a> TopFolder<'a> {
    fn of(entries: &[&'a ListedFile]) -> Self {
        let counted = entries.iter().filter(|entry| entry.is_work() || entry.pupil.is_some());
        let parents = counted.filter_map(|entry| entry.place.parent()).map(Path::to_owned);
        let place =
            parents.reduce(|one, other| project::common_prefix(&one, &other)).unwrap_or_default();
        let mut top = Self { place: place.clone(), ..Self::default() };
        for &entry in entries {
            let Ok(below) = entry.place.strip_prefix(&place) else { continue };
            let is_in_folder =
                below.iter().count() > 1 || matches!(entry.content, Content::EmptyFolder);
            match below.iter().next().filter(|_| is_in_folder) {
                Some(folder) => top.folders.entry(place.join(folder)).or_default().push(entry),
                None => top.loose.push(entry),
            }
        }
        top
    }

    /// Whether the folder is laid out like a class's work, however few programs it holds.
    fn shows_several_pupils(&self) -> bool {
        let is_pupil = |(folder, files): &(&PathBuf, &Vec<&ListedFile>)| {
            listing::is_zip(folder) || files.iter().any(|file| file.pupil.is_some())
        };
        let unopened =
            self.loose.iter().filter(|entry| matches!(entry.content, Content::Unopened(_)));
        if self.folders.iter().filter(is_pupil).count() + unopened.count() > 1 {
            return true;
        }
        self.folders_with_work().count() > 1
            && sources(&self.loose).is_empty()
            && !self.folders_with_work().any(|(folder, files)| is_part_of_project(folder, files))
    }

    fn folders_with_work(&self) -> impl Iterator<Item = (&PathBuf, &Vec<&'a ListedFile>)> {
        self.folders.iter().filter(|(_, files)| files.iter().any(|file| file.is_work()))
    }

    /// Whether this folder is or lies in a project folder such as `src`, or else all its subfolders
    /// with work are project folders and it has at most one loose source.
    fn is_laid_out_as_project(&self) -> bool {
        let mut with_work = self.folders_with_work().peekable();
        let has_parts = with_work.peek().is_some()
            && with_work.all(|(folder, files)| is_part_of_project(folder, files));
        self.place.ancestors().any(|folder| is_part_of_project(folder, &[]))
            || (has_parts && sources(&self.loose).len() <= 1)
    }

    /// Divides this folder into submissions, treating it as a class.
    fn submissions(&self, root: &Path) -> Vec<Submission> {
        let mut submissions = self.loose_submissions(root);
        for (folder, files) in &self.folders {
            if !files.iter().filter_map(|file| file.pupil.as_ref()).all_equal() {
                // A folder with several pupils' files is one section of a course.
                submissions.extend(Self::of(files).submissions(root));
            } else {
                submissions.push(submission_in(root, folder, files));
            }
        }
        submissions
    }

    /// Makes a submission of each loose file, except headers and the code of included headers.
    fn loose_submissions(&self, root: &Path) -> Vec<Submission> {
        let sources = sources(&self.loose);
        let submission = |entry: &&ListedFile| {
            let work = match entry.source() {
                Some(file) if project::is_library(file, &sources) => return None,
                Some(file) => Work::Source(Project::among_classmates(file, &sources)),
                None => Work::Unclear(why_unopened(entry)?),
            };
            Some(Submission::at(&root.join(&entry.path), work))
        };
        self.loose.iter().filter_map(submission).collect()
    }
}

/// Whether the name of `folder`, or its code, shows that it forms a project with its siblings.
fn is_part_of_project(folder: &Path, files: &[&ListedFile]) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let refers_outwards = |file: &&SourceFile| {
        file.outline.java.package.iter().any(|part| *part == name) || file.text.contains("\"../")
    };
    PROJECT_FOLDERS.contains(&name.to_lowercase().as_str())
        || sources(files).iter().any(refers_outwards)
}

/// Groups `files` into one submission. If a single file, folder or zip holds all the work, the
/// submission is named after that; otherwise after the `folder` that was made for the pupil.
fn submission_in(root: &Path, folder: &Path, files: &[&ListedFile]) -> Submission {
    let has_work = files.iter().any(|file| file.is_work());
    let naming = files.iter().filter(|file| file.is_work() || !has_work);
    let depth = folder.iter().count();
    let mut paths = naming.map(|file| file.path.iter().take(depth).collect::<PathBuf>());
    let path = paths.all_equal_value().unwrap_or_else(|_| folder.to_owned());
    Submission::at(&root.join(path), one_pupils_work(files)).named_by(files)
}

fn why_unopened(entry: &ListedFile) -> Option<Message> {
    let Content::Unopened(error) = &entry.content else { return None };
    let name = printable(&entry.path.file_name()?.to_string_lossy());
    Some(Message::CannotBeOpened { name, reason: printable(&error.to_string()) })
}

/// The program among one pupil's files, or the reason why there is not exactly one.
fn one_pupils_work(entries: &[&ListedFile]) -> Work {
    let sources = sources(entries);
    let mut programs = project::entry_points(&sources);
    if programs.iter().any(|file| file.outline.has_main) {
        programs.retain(|file| file.outline.has_main);
    }
    match without_templates(programs)[..] {
        [] => match entries.iter().find_map(|entry| why_unopened(entry)) {
            Some(reason) => Work::Unclear(reason),
            None => Work::Nothing(Message::HoldsNoProgram),
        },
        // Identical programs count as one, since people hand in a project with a zip or a copy of
        // it.
        [first, ref others @ ..] if others.iter().all(|other| other.bytes == first.bytes) => {
            Work::Source(Project::new(first, &sources))
        }
        ref programs => {
            let folder = project::common_folder(programs.iter().copied());
            let paths = programs.iter().filter_map(|file| file.place.strip_prefix(&folder).ok());
            Work::Unclear(Message::HoldsSeveralPrograms {
                count: programs.len(),
                files: list(paths),
            })
        }
    }
}

/// Removes an IDE's "Hello, world" templates from `programs`, unless nothing else would be left. A
/// file counts as a template if it has no array, and so no board, and uses no other file.
fn without_templates(mut programs: Vec<&SourceFile>) -> Vec<&SourceFile> {
    static REAL_WORK: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"\[[^\]]|\bnew\b|\bimport\b|#\s*include\s*"|\b[A-Z]\w*\.[a-z]\w*\("#)
    });
    if programs.iter().any(|file| REAL_WORK.is_match(&file.text)) {
        programs.retain(|file| REAL_WORK.is_match(&file.text));
    }
    programs
}

fn sources<'a>(entries: &[&'a ListedFile]) -> Vec<&'a SourceFile> {
    entries.iter().filter_map(|entry| entry.source()).collect()
}

fn list<'a>(paths: impl Iterator<Item = &'a Path>) -> String {
    printable(&paths.map(Path::display).join(", "))
}
