//! Writes a build and a run as one shell command, so that a pupil can reproduce a failure by hand.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use itertools::Itertools;

use super::Runnable;
use super::recipe::{FileContent, Recipe};
use crate::judge::homework::SourceFile;
use crate::judge::launch::Job;
use crate::text;
use crate::text::notation::printable;

/// The folder in which the command that reproduces a run copies the source and builds it.
pub const FOLDER_BY_HAND: &str = "tromino-build";

/// The syntax in which a command is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    Posix,
    /// The `cmd` of Windows.
    Cmd,
}

/// Joins `words` into a command line, quoted for this system's shell.
pub fn shell_words(words: &[impl AsRef<OsStr>]) -> String {
    Shell::HERE.words(words)
}

/// Puts `./` before a relative path, so that it is not taken for an option or looked up on `PATH`.
pub fn with_dot_prefix(path: &Path) -> PathBuf {
    Path::new(".").join(path.strip_prefix(".").unwrap_or(path))
}

impl Shell {
    /// The shell of this system.
    pub const HERE: Self = if cfg!(windows) { Self::Cmd } else { Self::Posix };

    /// Returns one command line that builds `program` and then runs `run`, which is the program's
    /// `by_hand` command with its input.
    pub fn repeat(self, program: &Runnable, run: &Job) -> String {
        let recipes = program.built.iter().map(|built| &built.recipe);
        let building =
            recipes.filter(|recipe| !recipe.runs_in_place()).flat_map(|recipe| self.build(recipe));
        building.chain([self.feed(&run.input) + &self.command(run)]).join(" && ")
    }

    fn build(self, recipe: &Recipe) -> Vec<String> {
        let folder = Path::new(FOLDER_BY_HAND);
        let files = recipe.files();
        let paths: Vec<_> = files.iter().map(|file| folder.join(&file.place)).collect();
        let folders = paths.iter().filter_map(|path| path.parent()).sorted().dedup();
        let mut steps: Vec<_> = folders.map(|folder| self.make_folder(folder)).collect();
        steps.extend(files.iter().zip(&paths).map(|(file, path)| self.place(&file.content, path)));
        steps.push(self.command(&recipe.compile(folder)));
        steps
    }

    fn make_folder(self, folder: &Path) -> String {
        let folder = self.words(&[folder]);
        match self {
            Self::Posix => format!("mkdir -p {folder}"),
            Self::Cmd => format!("(if not exist {folder} mkdir {folder})"),
        }
    }

    /// The command that creates the file at `path` with `content`.
    fn place(self, content: &FileContent, path: &Path) -> String {
        let to = self.words(&[path]);
        match (self, content) {
            (Self::Posix, FileContent::Stub([])) => format!(": > {to}"),
            (Self::Cmd, FileContent::Stub([])) => format!("type nul > {to}"),
            (Self::Posix, FileContent::Stub(lines)) => {
                format!("{}cat > {to}", self.feed(&lines.join("\n")))
            }
            (Self::Cmd, FileContent::Stub(lines)) => {
                format!("{}more > {to}", self.feed(&lines.join("\n")))
            }
            (Self::Posix, FileContent::Copy(file)) => {
                format!("cp {} {to}", self.words(&[origin_of(file)]))
            }
            (Self::Cmd, FileContent::Copy(file)) => {
                format!("copy /y {} {to} > nul", self.words(&[origin_of(file)]))
            }
            (_, FileContent::Recoded(file)) => self.recode(file, path),
        }
    }

    /// The command that copies `file` to `path` as UTF-8 with no byte-order mark.
    fn recode(self, file: &SourceFile, path: &Path) -> String {
        let (encoding, mark_length) =
            Encoding::for_bom(&file.bytes).unwrap_or_else(|| (text::encoding_of(&file.bytes), 0));
        let origin = origin_of(file);
        let name = encoding.name();
        match self {
            Self::Posix => {
                let convert = if encoding == UTF_8 {
                    String::new()
                } else {
                    format!(" | iconv -c -f {name} -t UTF-8")
                };
                format!(
                    "tail -c +{} {}{convert} > {}",
                    mark_length + 1,
                    self.words(&[origin]),
                    self.words(&[path])
                )
            }
            Self::Cmd => {
                let [from, to] =
                    [&origin, path].map(|path| path.display().to_string().replace('\'', "''"));
                let text = format!(
                    "[IO.File]::ReadAllText('{from}', [Text.Encoding]::GetEncoding('{name}'))"
                );
                self.words(&[
                    "powershell",
                    "-c",
                    &format!("[IO.File]::WriteAllText('{to}', {text})"),
                ])
            }
        }
    }

    /// Returns the start of a pipeline that sends `input` to a command, or nothing for no input.
    fn feed(self, input: &str) -> String {
        let lines: Vec<_> = input.lines().collect();
        match (self, &lines[..]) {
            (_, []) => String::new(),
            (Self::Posix, [line]) => format!("echo {} | ", self.words(&[line])),
            (Self::Posix, _) => format!("printf '%s\\n' {} | ", self.words(&lines)),
            (Self::Cmd, [line]) => format!("{}| ", cmd_echo(line)),
            (Self::Cmd, _) => {
                format!("({})| ", lines.into_iter().map(cmd_echo).join("& "))
            }
        }
    }

    /// Writes the job's environment variables and then its words. The variables are in POSIX
    /// syntax, which is safe because only Unix jobs have any.
    fn command(self, job: &Job) -> String {
        let variables = job.variables.iter().map(|(name, value)| format!("{name}={value} "));
        // These flags only make Java start sooner, so they are left out.
        let is_tuning = |word: &&OsString| {
            ["-J-XX:", "-XX:"].iter().any(|start| word.to_string_lossy().starts_with(start))
        };
        let words: Vec<_> = job.words.iter().filter(|word| !is_tuning(word)).collect();
        variables.collect::<String>() + &self.words(&words)
    }

    fn words(self, words: &[impl AsRef<OsStr>]) -> String {
        words.iter().map(|word| self.quote(printable(&word.as_ref().to_string_lossy()))).join(" ")
    }

    fn quote(self, word: String) -> String {
        let is_made_of = |others: &str| {
            !word.is_empty()
                && word
                    .chars()
                    .all(|letter| letter.is_ascii_alphanumeric() || others.contains(letter))
        };
        match self {
            // An option needs no quotes even if it contains `=`: it cannot be an assignment.
            Self::Posix if word.starts_with('-') && is_made_of("-+=_.:") => word,
            Self::Posix => shlex::try_quote(&word).map_or_else(|_| word.clone(), String::from),
            Self::Cmd
                if is_made_of(r"-+_.:\") || (word.starts_with('-') && is_made_of("-+=_.:")) =>
            {
                word
            }
            // A percent sign names a variable even inside quotes, so it is escaped outside them.
            Self::Cmd => format!("\"{}\"", word.replace('"', "\"\"").replace('%', "\"^%\"")),
        }
    }
}

fn origin_of(file: &SourceFile) -> PathBuf {
    with_dot_prefix(&file.location.path)
}

/// An `echo` of `line` for `cmd`, which parses each side of a pipe twice, so `&` becomes `^^^&`.
fn cmd_echo(line: &str) -> String {
    let escape = |character: char| {
        if "^&|<>()%\"".contains(character) {
            format!("^^^{character}")
        } else {
            character.to_string()
        }
    };
    if line.trim().is_empty() {
        "echo.".to_owned()
    } else {
        format!("echo {}", printable(line).chars().map(escape).collect::<String>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cmd_gets_no_quotes_that_it_would_pass_on() {
        let program = Runnable::of_command(&[r".\Li Lei & co\100%.exe".into()]);
        let run = Job { input: "2\n0 1\n".to_owned(), ..program.by_hand.clone() };
        assert_eq!(
            Shell::Cmd.repeat(&program, &run),
            r#"(echo 2& echo 0 1)| ".\Li Lei & co\100"^%".exe""#
        );
    }
}
