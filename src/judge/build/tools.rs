//! Finds the compilers and interpreters of this machine.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;
use std::{env, fs};

use itertools::Itertools;

use crate::judge::homework::SourceLanguage;
use crate::judge::launch::{Job, LIBRARY_VARIABLES, Runner, Scratch, installation, warm};

/// The compilers and interpreters. Each is looked for when it is first needed.
pub struct Toolchain {
    /// The homework and our scratch folders. A library folder that overlaps these stays unreadable.
    private: Vec<PathBuf>,
    tools: [OnceLock<Option<Tool>>; KIND_COUNT],
    java_host: OnceLock<Option<Scratch>>,
}

impl Toolchain {
    /// Creates a toolchain whose programs cannot read `homework`, or other builds in `scratch`.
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

    /// Returns the `java` beside our `javac`, if it differs from the `java` on `PATH`, which may be
    /// too old for the classes that this `javac` writes.
    fn beside_compiler(&self, kind: ToolKind) -> Option<Job> {
        let javac =
            self.tools[ToolKind::JavaCompiler as usize].get().filter(|_| kind == ToolKind::Java)?;
        let javac = javac.as_ref()?.path.clone().or_else(|| which::which("javac").ok())?;
        let java = which::which(javac.with_file_name("java")).ok()?;
        let is_usual = which::which("java")
            .is_ok_and(|usual| same_file::is_same_file(usual, &java).unwrap_or(false));
        (!is_usual).then(|| Job::new([java]))
    }

    /// Replaces any shim in `job` by the tool's real path, and lets the job read the tool's files.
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

    /// The files and folders of the C and C++ compilers, which hold libraries that programs load.
    pub fn native_libraries(&self) -> impl Iterator<Item = &PathBuf> {
        let compilers = [ToolKind::CCompiler, ToolKind::CppCompiler].into_iter();
        let tools = compilers.filter_map(|kind| self.tools[kind as usize].get()?.as_ref());
        // Every program may read `/usr` anyway, and each rule adds to the cost of a run.
        tools.flat_map(|tool| &tool.files).filter(|path| !path.starts_with("/usr"))
    }

    /// Compiles Java's [`warm::Host`] once, and returns its class folder, or `None` if that fails.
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
    /// Returns the compiler for `language`, and the tool that runs the result. For C, C++ and
    /// Python the two are the same.
    pub fn all_for(language: SourceLanguage) -> [Self; 2] {
        match language {
            SourceLanguage::C => [Self::CCompiler; 2],
            SourceLanguage::Cpp => [Self::CppCompiler; 2],
            SourceLanguage::Java => [Self::JavaCompiler, Self::Java],
            SourceLanguage::Python => [Self::Python; 2],
        }
    }

    /// The commands to try, in order. If the user has chosen a compiler, no other is tried.
    pub fn commands(self) -> Vec<String> {
        let (variable, names): (_, &[_]) = match self {
            Self::CCompiler => (Some("CC"), &["cc", "gcc", "clang"]),
            Self::CppCompiler => (Some("CXX"), &["c++", "g++", "clang++"]),
            Self::JavaCompiler => (None, &["javac"]),
            Self::Java => (None, &["java"]),
            Self::Python => (None, &["python3", "python", "py -3"]),
        };
        match variable.and_then(|variable| env::var(variable).ok()) {
            Some(chosen) if !chosen.trim().is_empty() => vec![chosen],
            _ => names.iter().map(|&name| name.to_owned()).collect(),
        }
    }

    fn candidates(self) -> impl Iterator<Item = Job> {
        self.commands().into_iter().map(|command| {
            // A file's path may contain spaces. Anything else is a command followed by its flags.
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
    /// The tool's real path, since `command` may be a slow shim that needs the user's environment.
    path: Option<PathBuf>,
    /// The files and folders that the tool must be able to read in the sandbox.
    files: Vec<PathBuf>,
}

impl Tool {
    /// Tests `command`, and returns the tool if it works. Library folders that overlap `private`
    /// are left out of the files that the tool may read.
    fn probe(kind: ToolKind, command: Job, runner: &Runner, private: &[PathBuf]) -> Option<Self> {
        let answer = runner.ask(&command.clone().with(kind.probe_arguments())).ok();
        let answer = answer.filter(|answer| answer.has_succeeded())?;
        let mut files = Vec::new();
        // The library folders from the user's settings. They could be anywhere, so they are
        // checked.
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
                home.map(|home| Path::new(home).join("bin").join(&kind.commands()[0]))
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
        Some(Self { command, path, files: files.into_iter().unique().collect() })
    }
}
