//! Builds a submission, tolerating what the pupil's own compiler would have accepted.
//!
//! A [`Recipe`] is a plain build plus some leniencies, such as a stub for `conio.h`. After each
//! attempt, `leniency` reads the compiler's messages and adds the leniencies that they call for,
//! until none is left to add. `tools` finds the compilers, and `shell` writes a recipe as a shell
//! command. The functions at the end of this file quote from a compiler's or a program's errors.

mod leniency;
mod recipe;
mod shell;
mod tools;

use std::ffi::{OsStr, OsString};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, path};

use itertools::Itertools;
use leniency::{BuildState, Leniency};
use recipe::Recipe;
pub use shell::{Shell, shell_words};
pub use tools::Toolchain;

use super::homework::{Project, SourceLanguage};
use super::launch::warm::Host;
use super::launch::{Ending, Error, Job, Runner, Scratch, installation, process};
use crate::judge::text::Message;
use crate::text;
use crate::text::notation::printable;

const BUILD_TIMEOUT: Duration = Duration::from_secs(60);

/// Builds programs with the tools of this machine.
pub struct ProgramBuilder {
    pub runner: Runner,
    pub tools: Toolchain,
}

impl ProgramBuilder {
    /// Creates a builder, which looks for tools only when it needs them. The programs that it
    /// builds cannot read the files and folders in `homework`.
    pub fn new(runner: Runner, homework: &[PathBuf]) -> Self {
        Self { tools: Toolchain::new(homework, runner.scratch_root()), runner }
    }

    /// Builds `project`. C that does not compile is tried again as C++, and C++ as C++20.
    pub fn build(&self, project: &Project) -> Result<Build, Error> {
        let plain = Recipe::plain(project.clone());
        let build = self.build_leniently(plain.clone())?;
        let last_resort = match (&build, project.language()) {
            (Err(BuildFailure::Errors(_)), SourceLanguage::C) => &leniency::CPP_IN_C_FILE,
            (Err(BuildFailure::Errors(_)), SourceLanguage::Cpp) => &leniency::CPP_20,
            _ => return Ok(build),
        };
        let second = self.build_leniently(plain.forgiving([last_resort]))?;
        let is_meant_as_cpp = project.language() == SourceLanguage::C
            && ["iostream", "namespace"].iter().any(|word| project.main().mentions(word));
        Ok(if is_meant_as_cpp || second.is_ok() { second } else { build })
    }

    /// Builds `project`, an edited copy of `original`'s source, starting from `original`'s recipe.
    pub fn build_like(&self, original: &Built, project: Project) -> Result<Build, Error> {
        self.build_leniently(Recipe { project, ..original.recipe.clone() })
    }

    /// Tries `recipe`, and retries with more leniencies while the compiler's messages suggest any.
    fn build_leniently(&self, mut recipe: Recipe) -> Result<Build, Error> {
        let mut last: Option<Attempt> = None;
        loop {
            let messages = last.as_ref().map_or("", |attempt| &attempt.messages);
            let has_failed = last.as_ref().is_some_and(|attempt| !attempt.has_succeeded);
            let state = BuildState { recipe: &recipe, messages, has_failed };
            if leniency::is_python_2(&state) {
                return Ok(Err(BuildFailure::Errors(Message::IsPython2)));
            }
            let more = Leniency::needed_for(&state);
            if let Some(attempt) = last.filter(|_| more.is_empty()) {
                return Ok(self.finish(recipe, attempt));
            }
            recipe = recipe.forgiving(more);
            if let Err(missing) = recipe.find_tools(&self.tools, &self.runner) {
                return Ok(Err(BuildFailure::MissingTool(missing)));
            }
            last = Some(self.attempt(&recipe)?);
        }
    }

    /// Writes the recipe's files into a new scratch folder, and compiles them once.
    fn attempt(&self, recipe: &Recipe) -> Result<Attempt, Error> {
        let folder = self.runner.scratch()?;
        recipe.write_files(folder.path())?;
        // Leniencies are chosen by the compiler's messages, so those must be in English.
        let compile =
            recipe.compile(Path::new(".")).setting("LC_ALL", "C.UTF-8").setting("LANGUAGE", "en");
        let output = self.runner.run(&self.tools.resolve(compile), folder.path(), BUILD_TIMEOUT)?;
        let messages = match output.ending {
            Ending::OutOfTime => "error: the compiler did not finish".to_owned(),
            Ending::OutOfMemory => "error: the compiler ran out of memory".to_owned(),
            _ => text::decode_visible(&output.stderr),
        };
        Ok(Attempt { folder, has_succeeded: output.has_succeeded(), messages })
    }

    /// Turns the last attempt into the result of the build.
    fn finish(&self, recipe: Recipe, attempt: Attempt) -> Build {
        let Attempt { folder, has_succeeded, messages } = attempt;
        // The linker names its temporary files, whose folder would mean nothing to the pupil.
        let messages = folder.remove_path_from(&messages);
        let mut lines = messages.lines().map(|line| line.strip_prefix("./").unwrap_or(line));
        if !has_succeeded {
            return Err(BuildFailure::Errors(Message::Verbatim { text: lines.join("\n") }));
        }
        let warnings = lines.filter(|line| line.contains("warning:")).map(String::from).collect();
        let mut command = self.tools.resolve(recipe.run(folder.path())).reading([folder.path()]);
        if recipe.language().is_native() {
            // The sandbox does not let the linker set the executable bit.
            process::make_executable(&recipe::executable_in(folder.path()));
            command = command.reading(self.tools.native_libraries());
        }
        let host = recipe.host(folder.path(), &self.tools, &self.runner);
        Ok(Runnable {
            host: host.map(|host| Host {
                command: self.tools.resolve(host).reading([folder.path()]),
                replaced_words: command.words.len(),
            }),
            command,
            by_hand: if recipe.runs_in_place() {
                recipe.run_in_place()
            } else {
                recipe.run(Path::new(shell::FOLDER_BY_HAND))
            },
            built: Some(Built { recipe, warnings, folder }),
        })
    }
}

/// One run of the compiler on a recipe.
struct Attempt {
    folder: Scratch,
    has_succeeded: bool,
    messages: String,
}

/// A program that has been built, or the reason why it has not.
pub type Build = Result<Runnable, BuildFailure>;

/// Why a program was not built.
pub enum BuildFailure {
    /// This machine lacks a compiler or an interpreter, which is not the program's fault.
    MissingTool(Message),
    /// The compiler's messages, or the reason why the compiler was not run.
    Errors(Message),
}

/// A program that is ready to run from any folder.
#[derive(Debug)]
pub struct Runnable {
    /// The command that the judge runs.
    pub command: Job,
    /// The command as a person would type it, after building the program by hand if necessary.
    pub by_hand: Job,
    /// For Python and Java, a host that runs the program many times in one interpreter process.
    pub host: Option<Host>,
    /// How the program was built. `None` for an executable or a command.
    pub built: Option<Built>,
}

/// How a program was made from its source.
#[derive(Debug)]
pub struct Built {
    pub recipe: Recipe,
    pub warnings: Vec<String>,
    /// Holds the build's output, which is deleted when this is dropped.
    folder: Scratch,
}

impl Runnable {
    /// Wraps the user's own command, which may read the current folder and the files that it names.
    pub fn of_command(words: &[OsString]) -> Self {
        let command = Job::new(words.iter().map(|word| absolute_if_file(word)));
        let named: Vec<_> =
            command.words.iter().map(PathBuf::from).filter(|path| path.is_absolute()).collect();
        // Every word may be a tool: in `env X=1 node …`, the interpreter is not the first word.
        let tools: Vec<_> = command.words.iter().flat_map(installation::files_of).collect();
        let command = command
            .reading(env::current_dir())
            .reading(env::home_dir().map(|home| home.join(".local/lib")))
            .reading(named)
            .reading(tools);
        Self { command, by_hand: Job::new(words), host: None, built: None }
    }

    /// Wraps a submitted executable or script, which may read itself but not the files beside it.
    pub fn of_executable(path: &Path) -> Self {
        let by_hand = Job::new([shell::with_dot_prefix(path)]);
        let path = absolute_if_file(&by_hand.words[0]);
        let interpreter = interpreter_of(Path::new(&path)).into_iter();
        let command = Job::new([&path]).reading([&path]);
        let command = command.reading(interpreter.flat_map(installation::files_of));
        Self { command, by_hand, host: None, built: None }
    }

    /// Removes the scratch folder's path from the file names in `text`, such as a stack trace.
    pub fn with_own_names(&self, text: &str) -> String {
        self.built.as_ref().map_or(text.to_owned(), |built| built.folder.remove_path_from(text))
    }

    /// Returns the text of the program's main file, if the program was built from source.
    pub fn main_text(&self) -> Option<&str> {
        Some(&self.built.as_ref()?.recipe.project.main().text)
    }

    /// Describes each leniency that the build needed.
    pub fn forgiven(&self) -> Vec<Message> {
        let leniencies = self.built.iter().flat_map(|built| &built.recipe.leniencies);
        leniencies.map(|used| Message::Forgiven { what: Box::new(used.label.clone()) }).collect()
    }

    /// Returns the compiler's warnings about a missing `return`, or every warning if `all` is set.
    pub fn warnings(&self, all: bool) -> impl Iterator<Item = &String> {
        let warnings = self.built.iter().flat_map(|built| &built.warnings);
        warnings.filter(move |warning| all || warning.contains(leniency::NO_RETURN_WARNING))
    }
}

/// Makes `word` an absolute path if it names a file, since the command will run in a scratch
/// folder.
fn absolute_if_file(word: &OsStr) -> OsString {
    let path = Path::new(word);
    let names_file =
        path.exists() && (path.components().count() > 1 || which::which(word).is_err());
    path::absolute(path)
        .ok()
        .filter(|_| names_file)
        .map_or_else(|| word.to_owned(), PathBuf::into_os_string)
}

/// Returns the name of the interpreter in the `#!` line of `script`. The path is dropped, so that
/// an untrusted script can gain access only to tools on our own `PATH`.
fn interpreter_of(script: &Path) -> Option<String> {
    const MAX_LINE_BYTES: u64 = 256;
    let file = fs::File::open(script).ok()?;
    let line = BufReader::new(file.take(MAX_LINE_BYTES)).lines().next()?.ok()?;
    let names =
        line.strip_prefix("#!")?.split_whitespace().filter_map(|word| word.rsplit('/').next());
    names.map(String::from).find(|name| name != "env" && !name.starts_with('-'))
}

const MAX_QUOTED_LINES: usize = 6;
const MAX_QUOTED_CHARACTERS: usize = 160;

/// Returns the compiler's first error on one line, with its location.
pub fn first_error(message: &str) -> String {
    let lines = from_first_error(message);
    match (lines.iter().find(|line| is_error(line)), lines.first()) {
        (Some(error), Some(first)) if error != first => format!("{}: {error}", first.trim()),
        (_, first) => first.cloned().unwrap_or_default(),
    }
}

/// Returns a few lines of a compiler's output, starting at the first error. Python prints the
/// location before the error, so a `File` line counts as the start too.
pub fn from_first_error(message: &str) -> Vec<String> {
    let lines: Vec<_> = quoted_lines(message).collect();
    let start =
        lines.iter().position(|line| is_error(line) || line.starts_with("  File \"")).unwrap_or(0);
    lines.into_iter().skip(start).take(MAX_QUOTED_LINES).collect()
}

/// Whether `line` reports an error. A linker names the symbol before it says "error", and indented
/// lines only quote the source.
fn is_error(line: &str) -> bool {
    const SIGNS: [&str; 7] = [
        "error",
        "Error",
        "undefined reference",
        "referenced from",
        "multiple definition",
        "relocation",
        "failed to convert",
    ];
    SIGNS.iter().any(|sign| line.contains(sign))
        && !line.contains("warning:")
        && !line.starts_with("   ")
}

/// Returns the first and last lines of a crashed program's `stderr`. Java names the error first.
/// Python names it last, after the two innermost calls, either of which may hold the mistake.
pub fn first_and_last_lines(stderr: &str) -> Vec<String> {
    const FIRST_LINES: usize = 2;
    const LAST_LINES: usize = 6;
    let mut lines: Vec<_> = quoted_lines(stderr).collect();
    if lines.len() > FIRST_LINES + LAST_LINES + 1 {
        lines.splice(FIRST_LINES..lines.len() - LAST_LINES, ["...".to_owned()]);
    }
    lines
}

/// Returns the last line of a crashed program's `stderr` that names an error or an exception.
pub fn error_named_in(stderr: &str) -> Option<String> {
    let names_error = |line: &String| line.contains("Error") || line.contains("Exception");
    quoted_lines(stderr).filter(names_error).last()
}

/// Returns the non-blank lines of `text`, shortened and made safe to print.
pub fn quoted_lines(text: &str) -> impl Iterator<Item = String> {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    lines.map(|line| {
        printable(&line.replace('\t', " ").chars().take(MAX_QUOTED_CHARACTERS).collect::<String>())
    })
}
