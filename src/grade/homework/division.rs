//! Decides whether a folder or a zip is one submission or a class, and who handed in what.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::listing::{Content, Entry, NAME_FROM_SITE};
use super::project::{self, Project};
use super::{SourceFile, Submission, Work};
use crate::text::Phrase;
use crate::text::notation::printable;

/// So many programs are named to whoever must choose among them.
const MAX_NAMED_PROGRAMS: usize = 4;

/// The submissions in one file, folder or zip.
#[derive(Debug)]
pub struct Division {
    pub submissions: Vec<Submission>,
    /// How it was divided, unless it is a plain file.
    pub account: Option<Phrase>,
}

/// What lies directly in the folder of a class.
#[derive(Default)]
struct Class<'a> {
    /// The files of each pupil who has a folder or a zip, by the path of that.
    folders: BTreeMap<PathBuf, Vec<&'a Entry>>,
    loose: Vec<&'a Entry>,
}

impl Submission {
    fn at(path: &Path, work: Work) -> Self {
        Self { name: path.display().to_string(), work }
    }
}

impl Division {
    pub(super) fn single(path: &Path, work: Work) -> Self {
        Self { submissions: vec![Submission::at(path, work)], account: None }
    }

    /// Divides the `entries` of the folder or the zip at `root`.
    pub(super) fn of(root: &Path, entries: &[Entry]) -> Self {
        let name = printable(&root.display().to_string());
        let entries: Vec<_> = entries.iter().collect();
        let class = Class::of(&entries);
        if project::beginnings(&sources(&entries)).len() <= 1 && !class.is_evident() {
            let work = one_pupils_work(&entries);
            let account = match &work {
                Work::Source(project) => {
                    Some(Phrase::IsOneSubmission { name, files: list(project.files.iter()) })
                }
                _ => None,
            };
            return Self { account, ..Self::single(root, work) };
        }
        let in_folders = class.folders.iter().map(|(folder, files)| {
            // Where a site has only put the pupil's name before a file's, there is no such folder.
            // Then one file or zip goes by its own name.
            let paths =
                files.iter().map(|file| file.path.iter().take(folder.iter().count()).collect());
            let paths: BTreeSet<PathBuf> = paths.collect();
            let path = paths.first().filter(|_| paths.len() == 1).unwrap_or(folder);
            Submission::at(&root.join(path), one_pupils_work(files))
        });
        let mut submissions: Vec<_> = in_folders.chain(class.loose_submissions(root)).collect();
        submissions.sort_by(|one, other| one.name.cmp(&other.name));
        let others = entries.iter().filter(|entry| matches!(entry.content, Content::Other));
        let account = Phrase::IsClass {
            name,
            folders: class.folders.len(),
            files: submissions.len() - class.folders.len(),
            others: others.count(),
        };
        Self { submissions, account: Some(account) }
    }
}

impl<'a> Class<'a> {
    /// Sorts `entries` by pupil. The class is the innermost folder that has all the work in it.
    fn of(entries: &[&'a Entry]) -> Self {
        let is_work =
            |entry: &&&Entry| !matches!(entry.content, Content::Other) || entry.is_from_site();
        let folders = entries.iter().filter(is_work).filter_map(|entry| entry.place.parent());
        let top =
            folders.map(Path::to_owned).reduce(|one, other| project::shared_start(&one, &other));
        let top = top.unwrap_or_default();
        let mut class = Self::default();
        for &entry in entries {
            let Ok(below) = entry.place.strip_prefix(&top) else { continue };
            let mut names = below.iter();
            match names.next().filter(|_| names.next().is_some()) {
                Some(folder) => class.folders.entry(top.join(folder)).or_default().push(entry),
                None => class.loose.push(entry),
            }
        }
        class
    }

    /// Whether the names or the archives show several pupils, however few programs there are.
    fn is_evident(&self) -> bool {
        let is_zip = |folder: &Path| super::archive::is_zip(folder);
        let pupils =
            self.folders.iter().filter(|(folder, files)| is_zip(folder) || files[0].is_from_site());
        let unopened = self.loose.iter().filter(|entry| entry.why_unopened().is_some());
        pupils.count() + unopened.count() > 1
    }

    fn loose_submissions(&self, root: &Path) -> Vec<Submission> {
        let sources = sources(&self.loose);
        let programs = project::beginnings(&sources);
        let submission = |entry: &&Entry| {
            let work = match entry.source() {
                Some(file) if programs.iter().any(|own| own.place == file.place) => {
                    Work::Source(Project::new(file, &sources))
                }
                _ => Work::Unclear(entry.why_unopened()?),
            };
            Some(Submission::at(&root.join(&entry.path), work))
        };
        self.loose.iter().filter_map(submission).collect()
    }
}

impl Entry {
    fn is_from_site(&self) -> bool {
        self.path.iter().any(|name| NAME_FROM_SITE.is_match(&name.to_string_lossy()))
    }

    fn why_unopened(&self) -> Option<Phrase> {
        let Content::Unopened(error) = &self.content else { return None };
        let name = printable(&self.path.file_name()?.to_string_lossy());
        Some(Phrase::CannotBeOpened { name, reason: printable(&error.to_string()) })
    }
}

fn one_pupils_work(entries: &[&Entry]) -> Work {
    let sources = sources(entries);
    let mut programs = project::beginnings(&sources);
    if programs.iter().any(|file| file.outline.has_main) {
        programs.retain(|file| file.outline.has_main);
    }
    match programs[..] {
        [] => match entries.iter().find_map(|entry| entry.why_unopened()) {
            Some(reason) => Work::Unclear(reason),
            None => Work::Nothing(Phrase::HoldsNoProgram),
        },
        // People hand in a project together with a zip or a copy of it.
        [first, ..] if programs.iter().all(|other| other.bytes == first.bytes) => {
            Work::Source(Project::new(first, &sources))
        }
        _ => Work::Unclear(Phrase::HoldsSeveralPrograms {
            count: programs.len(),
            files: list(programs.into_iter().take(MAX_NAMED_PROGRAMS)),
        }),
    }
}

fn sources<'a>(entries: &[&'a Entry]) -> Vec<&'a SourceFile> {
    entries.iter().filter_map(|entry| entry.source()).collect()
}

fn list<'a>(files: impl Iterator<Item = &'a SourceFile>) -> String {
    files.map(SourceFile::file_name).collect::<Vec<_>>().join(", ")
}
