//! Finds the compilers and interpreters of this machine.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;
use std::{env, fs};

use crate::judge::homework::SourceLanguage;
use crate::judge::launch::{Job, LIBRARY_VARIABLES, Runner, Scratch, installation, warm};

/// The tools, each of which is looked for when it is first wanted.
pub struct Toolchain {
    /// The homework and our scratch folders. No tool's folder is allowed that would show these.
    private: Vec<PathBuf>,
    tools: [OnceLock<Option<Tool>>; KIND_COUNT],
    java_host: OnceLock<Option<Scratch>>,
}

impl Toolchain {
    /// A toolchain whose programs must not be able to read `homework`, or each other's builds in `scratch`.
    pub fn new(homework: &[PathBuf], scratch: &Path) -> Self {
        let private = homework
            .iter()
            .map(PathBuf::as_path)
            .chain([scratch])
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        Self { private, tools: Default::default(), java_host: OnceLock::new() }
    }

    /// The command for `kind`, as a person would type it.
    pub fn find(&self, kind: ToolKind, runner: &Runner) -> Option<Job> {
        let working = |command| Tool::probe(kind, command, runner, &self.private);
        let candidates = || self.beside_compiler(kind).into_iter().chain(kind.candidates());
        let tool = self.tools[kind as usize].get_or_init(|| candidates().find_map(working));
        tool.as_ref().map(|tool| tool.command.clone())
    }

    /// The `java` that belongs to our `javac`, if the one on `PATH` is another. That may be too old
    /// for its classes.
    fn beside_compiler(&self, kind: ToolKind) -> Option<Job> {
        let javac =
            self.tools[ToolKind::JavaCompiler as usize].get().filter(|_| kind == ToolKind::Java)?;
        let javac = javac.as_ref()?.path.clone().or_else(|| which::which("javac").ok())?;
        let java = which::which(javac.with_file_name("java")).ok()?;
        let is_usual = which::which("java")
            .is_ok_and(|usual| same_file::is_same_file(usual, &java).unwrap_or(false));
        (!is_usual).then(|| Job::new([java]))
    }

    /// `job` with its tool's real path in place of any shim, and allowed to read the tool's files.
    pub fn resolve(&self, mut job: Job) -> Job {
        let mut tools = self.tools.iter().filter_map(|tool| tool.get()?.as_ref());
        let Some(tool) = tools.find(|tool| job.words.starts_with(&tool.command.words)) else {
            return job;
        };
        if let Some(path) = &tool.path {
            job.words.splice(..tool.command.words.len(), [path.into()]);
        }
        job.reading(&tool.files)
    }

    /// The folders in which the compilers that were found keep the libraries that C and C++ load.
    pub fn native_libraries(&self) -> impl Iterator<Item = &PathBuf> {
        let compilers = [ToolKind::CCompiler, ToolKind::CppCompiler].into_iter();
        let tools = compilers.filter_map(|kind| self.tools[kind as usize].get()?.as_ref());
        // Every program may read `/usr` anyway, and each rule adds to the cost of a run.
        tools.flat_map(|tool| &tool.files).filter(|path| !path.starts_with("/usr"))
    }

    /// The folder with the classes of Java's [`warm::Host`], unless that does not compile here.
    pub fn java_host(&self, runner: &Runner) -> Option<&Path> {
        const TIMEOUT: Duration = Duration::from_secs(60);
        let compile = || {
            let folder = runner.scratch().ok()?;
            fs::write(folder.path().join("Warm.java"), warm::JAVA_HOST).ok()?;
            let flags =
                ["-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData", "-proc:none", "Warm.java"];
            let javac = self.resolve(self.find(ToolKind::JavaCompiler, runner)?.with(flags));
            runner.run(&javac, folder.path(), TIMEOUT).ok()?.has_succeeded().then_some(folder)
        };
        self.java_host.get_or_init(compile).as_ref().map(Scratch::path)
    }
}

/// A kind of compiler or interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolKind {
    CCompiler,
    CppCompiler,
    JavaCompiler,
    Java,
    Python,
}

const KIND_COUNT: usize = ToolKind::Python as usize + 1;

impl ToolKind {
    /// What builds a program in `language`, and what else it takes to run it.
    pub fn all_for(language: SourceLanguage) -> [Self; 2] {
        match language {
            SourceLanguage::C => [Self::CCompiler; 2],
            SourceLanguage::Cpp => [Self::CppCompiler; 2],
            SourceLanguage::Java => [Self::JavaCompiler, Self::Java],
            SourceLanguage::Python => [Self::Python; 2],
        }
    }

    /// The command that a message tells the user to install.
    pub fn usual_name(self) -> &'static str {
        self.names()[0]
    }

    fn names(self) -> &'static [&'static str] {
        match self {
            Self::CCompiler => &["cc", "gcc", "clang"],
            Self::CppCompiler => &["c++", "g++", "clang++"],
            Self::JavaCompiler => &["javac"],
            Self::Java => &["java"],
            Self::Python => &["python3", "python", "py -3"],
        }
    }

    /// The commands to try, in order.
    fn candidates(self) -> impl Iterator<Item = Job> {
        let chosen = match self {
            Self::CCompiler => env::var("CC").ok(),
            Self::CppCompiler => env::var("CXX").ok(),
            _ => None,
        };
        let commands = chosen.into_iter().chain(self.names().iter().map(|&name| name.to_owned()));
        commands.filter(|command| !command.trim().is_empty()).map(|command| {
            // A path may have spaces in it, and anything else is a program with its flags.
            if Path::new(&command).is_file() {
                Job::new([command])
            } else {
                Job::new(command.split_whitespace())
            }
        })
    }

    /// Arguments that show whether a command really works, since Windows and macOS have stubs that
    /// only offer to install it. They also make Java and Python print where they are installed.
    fn probe_arguments(self) -> &'static [&'static str] {
        match self {
            Self::CCompiler | Self::CppCompiler => &["--version"],
            Self::JavaCompiler => &["-J-XshowSettings:properties", "-version"],
            Self::Java => &["-XshowSettings:properties", "-version"],
            Self::Python => &[
                "-c",
                "import sys; assert sys.version_info[0] == 3; print(sys.executable, *sys.path, sep='\\n')",
            ],
        }
    }
}

/// A compiler or an interpreter that works.
struct Tool {
    command: Job,
    /// Where it really is, since `command` may be a slow shim that needs the user's environment.
    path: Option<PathBuf>,
    /// What it must be able to read in the sandbox.
    files: Vec<PathBuf>,
}

impl Tool {
    /// The tool that `command` starts, unless that does not work. It may read nothing `private`.
    fn probe(kind: ToolKind, command: Job, runner: &Runner, private: &[PathBuf]) -> Option<Self> {
        let answer = runner.ask(&command.clone().with(kind.probe_arguments())).ok();
        let answer = answer.filter(|answer| answer.has_succeeded())?;
        let mut files = Vec::new();
        // The folders that the user's settings name, which may be any at all.
        let mut libraries = Vec::new();
        let path = match kind {
            ToolKind::CCompiler | ToolKind::CppCompiler => {
                // A compiler takes its assembler and its linker from `PATH`.
                files.extend(["as", "ld"].into_iter().flat_map(installation::files_of));
                let lists = LIBRARY_VARIABLES.into_iter().filter_map(env::var_os);
                lists.for_each(|list| libraries.extend(env::split_paths(&list)));
                None
            }
            ToolKind::JavaCompiler | ToolKind::Java => {
                let settings = String::from_utf8_lossy(&answer.stderr);
                let home =
                    settings.lines().find_map(|line| line.trim().strip_prefix("java.home = "));
                home.map(|home| Path::new(home).join("bin").join(kind.usual_name()))
            }
            ToolKind::Python => {
                let answer = String::from_utf8_lossy(&answer.stdout);
                let mut paths = answer.lines().map(PathBuf::from);
                let executable = paths.next();
                libraries.extend(paths);
                executable
            }
        };
        let overlaps = |library: &Path| {
            private.iter().any(|path| path.starts_with(library) || library.starts_with(path))
        };
        let is_safe = |library: &PathBuf| {
            library.is_absolute()
                && !installation::holds_users_files(library)
                && library.canonicalize().is_ok_and(|library| !overlaps(&library))
        };
        files.extend(libraries.into_iter().filter(is_safe));
        let path = path.filter(|path| path.is_file());
        match &path {
            Some(path) => files.extend(installation::files_of(path)),
            // `CC` may name more than one program, as in `ccache gcc`.
            None => files.extend(command.words.iter().flat_map(installation::files_of)),
        }
        files.sort();
        files.dedup();
        Some(Self { command, path, files })
    }
}
