//! Finds the files that make up one program, by following its includes and imports from `main`.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{SourceFile, SourceLanguage};

/// The source files of one program.
#[derive(Clone, Debug)]
pub struct Project {
    /// The file with `main`, followed by the files that it needs.
    pub files: Vec<SourceFile>,
    /// Neighbouring C or C++ files that nothing includes and that belong to no other program. They
    /// may define a function that was declared without a header.
    pub spare: Vec<SourceFile>,
    /// The names of files that the program needs but was denied, since they may be a classmate's.
    pub withheld: Vec<String>,
}

impl Project {
    /// Collects the program that starts in `main`, with the files of `others` that it needs.
    pub fn new(main: &SourceFile, others: &[&SourceFile]) -> Self {
        let mut files = with_dependencies(vec![main.clone()], others);
        let needed = files.len();
        let is_other_main = |file: &&SourceFile| file.outline.has_main && file.id() != main.id();
        if main.language.is_native() && main.outline.has_main && !others.iter().any(is_other_main) {
            let unused =
                others.iter().filter(|file| file.language.is_native() && !file.is_among(&files));
            files.extend(unused.copied().cloned().collect::<Vec<_>>());
        }
        let root = common_folder(&files);
        for file in &mut files {
            file.place = file.place.strip_prefix(&root).unwrap_or(&file.place).to_owned();
        }
        let spare = files.split_off(needed);
        Self { files, spare, withheld: Vec::new() }
    }

    /// Creates a project of exactly `files`, the first of which has `main`.
    pub fn of_files(files: Vec<SourceFile>) -> Self {
        Self { files, spare: Vec::new(), withheld: Vec::new() }
    }

    /// Collects the program in `main` when each of `others` may be another pupil's. The program may
    /// use only the libraries among them, except a header that is named after a classmate's
    /// program.
    pub fn among_classmates(main: &SourceFile, others: &[&SourceFile]) -> Self {
        let everyone: Vec<_> = others.iter().copied().chain([main]).collect();
        let is_classmates_header = |header: &SourceFile| {
            let is_namesake =
                |file: &&SourceFile| file.id() != main.id() && file.stem() == header.stem();
            others.iter().any(|file| is_namesake(file) && !is_library(file, &everyone))
        };
        let shared: Vec<_> = (others.iter().copied())
            .filter(|file| is_library(file, &everyone) && !is_classmates_header(file))
            .collect();
        let project = Self::new(main, &shared);
        let wanted = with_dependencies(vec![main.clone()], others);
        let withheld = wanted.iter().filter(|file| !project.uses(file)).map(SourceFile::file_name);
        Self { withheld: withheld.collect(), ..Self::of_files(project.files.clone()) }
    }

    /// Whether `file` is one of this project's `files`.
    pub fn uses(&self, file: &SourceFile) -> bool {
        file.is_among(&self.files)
    }

    /// The file in which the program starts.
    pub fn main(&self) -> &SourceFile {
        &self.files[0]
    }

    /// The language of the main file, or C++ if any of the files is C++.
    pub fn language(&self) -> SourceLanguage {
        let has_cpp = self.files.iter().any(|file| file.language == SourceLanguage::Cpp);
        if has_cpp { SourceLanguage::Cpp } else { self.main().language }
    }
}

/// Whether `file` is a header, or implements a header that a program among `sources` includes.
pub fn is_library(file: &SourceFile, sources: &[&SourceFile]) -> bool {
    let is_included = |header: &SourceFile| {
        let mut programs = sources.iter().filter(|user| user.outline.has_main);
        programs
            .any(|user| user.outline.needs.iter().any(|name| header.provides(name, user.language)))
    };
    file.is_header() || sources.iter().any(|header| file.implements(header) && is_included(header))
}

/// Returns the files of `sources` in which programs start.
///
/// Each file with a `main` is a program, unless one such file uses all the others. If there are
/// several programs, or none, each unused file other than a header also counts as a program, since
/// it is probably someone's unfinished work.
pub fn entry_points<'a>(sources: &[&'a SourceFile]) -> Vec<&'a SourceFile> {
    let mains: Vec<_> = sources.iter().copied().filter(|file| file.outline.has_main).collect();
    let mut used = Vec::new();
    for &main in &mains {
        let files = with_dependencies(vec![main.clone()], sources);
        if mains.iter().all(|other| other.is_among(&files)) {
            return vec![main];
        }
        used.extend(files);
    }
    if let Some(main) = script_that_reads_input(&mains, sources) {
        return vec![main];
    }
    let is_entry_point =
        |file: &&SourceFile| file.outline.has_main || !(file.is_header() || file.is_among(&used));
    sources.iter().copied().filter(is_entry_point).collect()
}

/// Returns the only one of `scripts` that reads input, provided that all of them import the same
/// Python module of `sources`. The other scripts are then taken to time or test that module.
fn script_that_reads_input<'a>(
    scripts: &[&'a SourceFile],
    sources: &[&SourceFile],
) -> Option<&'a SourceFile> {
    let is_shared = |module: &&SourceFile| {
        module.language == SourceLanguage::Python
            && scripts.iter().all(|script| script.outline.needs.contains(&module.stem()))
    };
    let reads_input =
        |script: &&&SourceFile| ["input", "stdin", "argv"].iter().any(|word| script.mentions(word));
    let script = scripts.iter().filter(reads_input).exactly_one().ok()?;
    sources.iter().any(is_shared).then_some(script)
}

/// Appends to `files` every file of `others` that they need, directly or indirectly.
fn with_dependencies(mut files: Vec<SourceFile>, others: &[&SourceFile]) -> Vec<SourceFile> {
    let mut next = 0;
    while let Some(user) = files.get(next).cloned() {
        next += 1;
        for name in &user.outline.needs {
            let provides = |file: &SourceFile| file.provides(name, user.language);
            if files.iter().any(provides) {
                continue;
            }
            let Some(mut found) = nearest(&user, others, provides) else { continue };
            if found.language.is_native() {
                // Name the copy as the `#include` does, since its case may differ.
                found.place.set_file_name(name);
            }
            files.push(found);
        }
        let implementation = nearest(&user, others, |file| file.implements(&user));
        files.extend(implementation.filter(|file| !file.is_among(&files)));
    }
    files
}

/// Returns the file of `others` that `fits` and is nearest to `user` in the folder tree, or `None`
/// if there is a tie.
fn nearest(
    user: &SourceFile,
    others: &[&SourceFile],
    fits: impl Fn(&SourceFile) -> bool,
) -> Option<SourceFile> {
    let nearness = |file: &SourceFile| {
        let shared = common_prefix(&file.place, &user.place).components().count();
        // A Java class may be in a file of any name, but a file named after it is more likely.
        (shared, user.outline.needs.contains(&file.stem()))
    };
    let fitting = others.iter().copied().filter(|file| fits(file));
    fitting.max_set_by_key(|file| nearness(file)).into_iter().exactly_one().ok().cloned()
}

/// The innermost folder that holds all of `files`.
pub fn common_folder<'a>(files: impl IntoIterator<Item = &'a SourceFile>) -> PathBuf {
    let folders = files.into_iter().filter_map(|file| file.place.parent()).map(Path::to_owned);
    folders.reduce(|one, other| common_prefix(&one, &other)).unwrap_or_default()
}

/// Returns the leading components that both paths share.
pub fn common_prefix(one: &Path, other: &Path) -> PathBuf {
    one.iter().zip(other).take_while(|(one, other)| one == other).map(|(part, _)| part).collect()
}
