//! A program that is handed in, and how it is made ready to run.

use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use super::java::JavaOutline;
use super::runner::{Ending, Runner, Scratch};
use super::{Error, process};
use crate::grade::template::InputTemplate;
use crate::text::notation::printable;

const BUILD_TIMEOUT: Duration = Duration::from_secs(60);
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

#[derive(Clone, Debug)]
pub enum Submission {
    /// Source code, or an executable.
    File(PathBuf),
    Command(Vec<OsString>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum SourceLanguage {
    C,
    Cpp,
    Java,
    Python,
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

/// The commands that build a copy of the source and then run it.
struct BuildRecipe {
    file_name: String,
    compile: Vec<OsString>,
    run: Vec<OsString>,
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
        let tools: &[_] = match SourceLanguage::of(path)? {
            SourceLanguage::C => &["cc"],
            SourceLanguage::Cpp => &["c++"],
            SourceLanguage::Java => &["javac", "java"],
            SourceLanguage::Python => &[PYTHON],
        };
        tools.iter().copied().find(|tool| !is_on_path(tool))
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
        let compiled = |compiler: &str| ByHand {
            build: Some(words(&[&compiler, &path, &"-lm"])),
            run: words(&[&"./a.out"]),
        };
        match SourceLanguage::of(&path) {
            Some(SourceLanguage::C) => compiled("cc"),
            Some(SourceLanguage::Cpp) => compiled("c++"),
            Some(SourceLanguage::Java) => ByHand { build: None, run: words(&[&"java", &path]) },
            Some(SourceLanguage::Python) => ByHand { build: None, run: words(&[&PYTHON, &path]) },
            None => ByHand { build: None, run: words(&[&path]) },
        }
    }
}

pub struct ByHand {
    pub build: Option<Vec<OsString>>,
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

fn words(parts: &[&dyn AsRef<OsStr>]) -> Vec<OsString> {
    parts.iter().map(|part| part.as_ref().to_owned()).collect()
}

/// A command runs in a scratch folder, so a word that names a file from here needs its full path.
fn anchored(word: &OsStr) -> OsString {
    let path = Path::new(word);
    let names_file = path.exists() && (path.components().count() > 1 || !is_on_path(word));
    path::absolute(path)
        .ok()
        .filter(|_| names_file)
        .map_or_else(|| word.to_owned(), PathBuf::into_os_string)
}

fn is_on_path(tool: impl AsRef<OsStr>) -> bool {
    let mut name = tool.as_ref().to_owned();
    name.push(env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .any(|folder| process::is_executable(&folder.join(&name)))
}

fn compile(path: &Path, language: SourceLanguage, runner: &Runner) -> Result<Build, Error> {
    let source = match fs::read(path) {
        Ok(source) => source,
        Err(error) => return Ok(Build::Failed(error.to_string())),
    };
    let folder = Scratch::new()?;
    let recipe = language.recipe(&source, folder.path());
    fs::write(folder.path().join(&recipe.file_name), &source)?;
    let output = runner.run(&recipe.compile, "", folder.path(), BUILD_TIMEOUT)?;
    Ok(match output.ending {
        Ending::Exited(status) if status.success() => {
            Build::Ready(Runnable { words: recipe.run, _folder: Some(folder) })
        }
        Ending::OutOfTime => Build::Failed("the compiler did not finish".to_owned()),
        _ => Build::Failed(String::from_utf8_lossy(&output.stderr).into_owned()),
    })
}

impl SourceLanguage {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "c" => Some(Self::C),
            "cpp" | "cc" | "cxx" => Some(Self::Cpp),
            "java" => Some(Self::Java),
            "py" => Some(Self::Python),
            _ => None,
        }
    }

    fn recipe(self, source: &[u8], folder: &Path) -> BuildRecipe {
        let executable = folder.join(format!("program{}", env::consts::EXE_SUFFIX));
        let native = |compiler: &str, file_name: &str| BuildRecipe {
            file_name: file_name.to_owned(),
            compile: words(&[&compiler, &"-w", &file_name, &"-o", &executable, &"-lm"]),
            run: words(&[&executable]),
        };
        match self {
            Self::C => native("cc", "program.c"),
            Self::Cpp => native("c++", "program.cpp"),
            Self::Java => java_recipe(source, folder),
            Self::Python => BuildRecipe {
                file_name: "program.py".to_owned(),
                compile: words(&[&PYTHON, &"-m", &"py_compile", &"program.py"]),
                run: words(&[&PYTHON, &folder.join("program.py")]),
            },
        }
    }
}

fn java_recipe(source: &[u8], folder: &Path) -> BuildRecipe {
    let outline = JavaOutline::of(&String::from_utf8_lossy(source));
    // Java insists that a file is named after its public class, but homework is named after its author.
    let file_name = format!("{}.java", outline.public_class.as_deref().unwrap_or("Main"));
    let encoding = if str::from_utf8(source).is_ok() { "UTF-8" } else { "GB18030" };
    // The last two options make it start sooner, and keep it from writing outside its folder.
    let run = words(&[
        &"java",
        &"-cp",
        &folder,
        &"-XX:TieredStopAtLevel=1",
        &"-XX:-UsePerfData",
        &outline.main_class,
    ]);
    BuildRecipe {
        compile: words(&[
            &"javac",
            &"-J-XX:-UsePerfData",
            &"-encoding",
            &encoding,
            &"-d",
            &".",
            &file_name,
        ]),
        run,
        file_name,
    }
}
