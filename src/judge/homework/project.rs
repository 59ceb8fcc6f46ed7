//! Finds the files that make up one program, by following its includes and imports from `main`.

use std::path::{Path, PathBuf};

use super::{SourceFile, SourceLanguage};

/// The source files of one program.
#[derive(Clone, Debug)]
pub struct Project {
    /// The file with `main` comes first, and then those that it needs.
    pub files: Vec<SourceFile>,
    /// C or C++ beside it that nothing names, and that belongs to no other program. It may hold a
    /// function that was declared without a header.
    pub spare: Vec<SourceFile>,
    /// The names of files that it asks for and was not given, since they may be a classmate's.
    pub withheld: Vec<String>,
}

impl Project {
    /// The program that begins in `main`, with what it needs of `others`.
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

    /// The program that consists of just `files`, of which the first has `main`.
    pub fn of_files(files: Vec<SourceFile>) -> Self {
        Self { files, spare: Vec::new(), withheld: Vec::new() }
    }

    /// The program in `main`, where each of the `others` beside it may be another pupil's. It gets
    /// only the libraries among them, and no header that is named after another's program.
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

    /// Whether `file` is one of its `files`.
    pub fn uses(&self, file: &SourceFile) -> bool {
        file.is_among(&self.files)
    }

    /// The file in which the program starts.
    pub fn main(&self) -> &SourceFile {
        &self.files[0]
    }

    /// The language of the main file, or C++ if any file is in that.
    pub fn language(&self) -> SourceLanguage {
        let has_cpp = self.files.iter().any(|file| file.language == SourceLanguage::Cpp);
        if has_cpp { SourceLanguage::Cpp } else { self.main().language }
    }
}

/// Whether `file` is a header, or the code of a header that a program among `sources` includes.
pub fn is_library(file: &SourceFile, sources: &[&SourceFile]) -> bool {
    let is_included = |header: &SourceFile| {
        let mut programs = sources.iter().filter(|user| user.outline.has_main);
        programs
            .any(|user| user.outline.needs.iter().any(|name| header.provides(name, user.language)))
    };
    file.is_header() || sources.iter().any(|header| file.implements(header) && is_included(header))
}

/// The files of `sources` in which programs begin.
///
/// Those with a `main` are programs, unless one of them uses all the rest. Beside several, or
/// where there is none, so is any file that nothing uses: it is someone's unfinished work.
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

/// The only one of `scripts` that takes input, if all of them import one Python module of `sources`.
/// The others then time or test that module.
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
    match scripts.iter().filter(reads_input).collect::<Vec<_>>()[..] {
        [&script] if sources.iter().any(is_shared) => Some(script),
        _ => None,
    }
}

/// `files`, followed by all that they need of `others`, directly or not.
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

/// The one of `others` that `fits` and shares the most folders with `user`, unless several do.
fn nearest(
    user: &SourceFile,
    others: &[&SourceFile],
    fits: impl Fn(&SourceFile) -> bool,
) -> Option<SourceFile> {
    let nearness = |file: &SourceFile| {
        let shared = common_prefix(&file.place, &user.place).components().count();
        // Java lets a class stand in a file of any name, but its own is the likelier.
        (shared, user.outline.needs.contains(&file.stem()))
    };
    let fitting: Vec<_> = others.iter().copied().filter(|file| fits(file)).collect();
    let best = fitting.iter().map(|file| nearness(file)).max()?;
    let mut nearest = fitting.into_iter().filter(|file| nearness(file) == best);
    nearest.next().filter(|_| nearest.next().is_none()).cloned()
}

/// The innermost folder that holds all of `files`.
pub fn common_folder<'a>(files: impl IntoIterator<Item = &'a SourceFile>) -> PathBuf {
    let folders = files.into_iter().filter_map(|file| file.place.parent()).map(Path::to_owned);
    folders.reduce(|one, other| common_prefix(&one, &other)).unwrap_or_default()
}

/// The folders with which both paths begin.
pub fn common_prefix(one: &Path, other: &Path) -> PathBuf {
    one.iter().zip(other).take_while(|(one, other)| one == other).map(|(part, _)| part).collect()
}
