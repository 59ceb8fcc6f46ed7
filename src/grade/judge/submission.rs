//! A program that is handed in, and how it is made ready to run.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use super::recipe::{BuildRecipe, SourceLanguage, words};
use super::runner::{Ending, Runner, Scratch};
use super::{Error, process};
use crate::grade::template::InputTemplate;
use crate::text;
use crate::text::notation::printable;

const BUILD_TIMEOUT: Duration = Duration::from_secs(60);
/// Where the command to repeat a run puts its copy of the source, and what it builds.
const FOLDER_BY_HAND: &str = "tromino-build";

#[derive(Clone, Debug)]
pub enum Submission {
    /// Source code, or an executable.
    File(PathBuf),
    Command(Vec<OsString>),
}

pub enum Build {
    Ready(Runnable),
    /// What the compiler said.
    Failed(String),
}

/// A program that is ready to run from any folder.
pub struct Runnable {
    pub words: Vec<OsString>,
    /// What was built lasts as long as this does.
    _folder: Option<Scratch>,
}

impl Submission {
    /// What the reports call it.
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Command(words) => shell_words(words),
        }
    }

    pub fn is_file(&self) -> bool {
        matches!(self, Self::File(_))
    }

    /// Whether it is a command whose own words say where the size and the defect go.
    pub fn has_placeholder(&self) -> bool {
        matches!(self, Self::Command(words) if words.iter().any(|word| template_in(word).is_some()))
    }

    /// A tool that it needs, and that is not on `PATH`.
    pub fn missing_tool(&self) -> Option<&'static str> {
        let Self::File(path) = self else { return None };
        SourceLanguage::of(path)?.tools().iter().copied().find(|tool| which::which(tool).is_err())
    }

    pub fn build(&self, runner: &Runner) -> Result<Build, Error> {
        let as_it_is = |words| Ok(Build::Ready(Runnable { words, _folder: None }));
        match self {
            Self::Command(words) => as_it_is(words.iter().map(|word| anchored(word)).collect()),
            Self::File(path) => match SourceLanguage::of(path) {
                Some(language) => compile(path, language, runner),
                None if process::is_executable(path) => {
                    as_it_is(vec![path::absolute(path)?.into()])
                }
                None => Ok(Build::Failed(
                    "this is no .c, .cpp, .java or .py file, and no executable".to_owned(),
                )),
            },
        }
    }

    /// The shell commands with which someone can build it by hand, if it needs that, and run it.
    pub fn by_hand(&self) -> ByHand {
        let path = match self {
            Self::Command(words) => return ByHand { build: None, run: words.clone() },
            // With a folder before it, a name cannot be taken for an option or looked for on PATH.
            Self::File(path) => Path::new(".").join(path.strip_prefix(".").unwrap_or(path)),
        };
        let Some(language) = SourceLanguage::of(&path) else {
            return ByHand { build: None, run: words(&[&path]) };
        };
        let folder = Path::new(FOLDER_BY_HAND);
        let recipe = BuildRecipe::new(language, &fs::read(&path).unwrap_or_default(), folder);
        let copy = shell_words(&words(&[&"cp", &path, &folder.join(&recipe.file_name)]));
        let compile = shell_words(&recipe.compile);
        let build =
            format!("mkdir -p {FOLDER_BY_HAND} && {copy} && (cd {FOLDER_BY_HAND} && {compile})");
        ByHand { build: Some(build), run: recipe.run }
    }
}

pub struct ByHand {
    /// A line for the shell.
    pub build: Option<String>,
    pub run: Vec<OsString>,
}

/// The template that `word` is, if it has a placeholder.
pub fn template_in(word: &OsStr) -> Option<InputTemplate> {
    word.to_str()?.parse().ok().filter(InputTemplate::has_placeholder)
}

/// `words` as a shell needs them written.
pub fn shell_words(words: &[impl AsRef<OsStr>]) -> String {
    let quote = |word: &OsStr| {
        let word = printable(&word.to_string_lossy());
        shlex::try_quote(&word).map_or_else(|_| word.clone(), String::from)
    };
    words.iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}

/// A command runs in a scratch folder, so a word that names a file from here needs its full path.
fn anchored(word: &OsStr) -> OsString {
    let path = Path::new(word);
    let names_file =
        path.exists() && (path.components().count() > 1 || which::which(word).is_err());
    path::absolute(path)
        .ok()
        .filter(|_| names_file)
        .map_or_else(|| word.to_owned(), PathBuf::into_os_string)
}

fn compile(path: &Path, language: SourceLanguage, runner: &Runner) -> Result<Build, Error> {
    let source = match fs::read(path) {
        Ok(source) => source,
        Err(error) => return Ok(Build::Failed(error.to_string())),
    };
    let folder = Scratch::new()?;
    let recipe = BuildRecipe::new(language, &source, folder.path());
    fs::write(folder.path().join(&recipe.file_name), &source)?;
    let output = runner.run(&recipe.compile, "", folder.path(), BUILD_TIMEOUT)?;
    Ok(match output.ending {
        Ending::Exited(status) if status.success() => {
            Build::Ready(Runnable { words: recipe.run, _folder: Some(folder) })
        }
        Ending::OutOfTime => Build::Failed("the compiler did not finish".to_owned()),
        _ => Build::Failed(text::decode_visible(&output.stderr)),
    })
}
