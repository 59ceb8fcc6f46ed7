//! Finds the compilers and interpreters of this machine.

use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;
use std::{env, fs};

use crate::grade::homework::SourceLanguage;
use crate::grade::launch::{Job, Runner, Scratch, warm};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolKind {
    CCompiler,
    CppCompiler,
    JavaCompiler,
    Java,
    Python,
    Python2,
}

const KIND_COUNT: usize = ToolKind::Python2 as usize + 1;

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

    pub fn language(self) -> &'static str {
        match self {
            Self::CCompiler => "C",
            Self::CppCompiler => "C++",
            Self::JavaCompiler | Self::Java => "Java",
            Self::Python => "Python",
            Self::Python2 => "Python 2",
        }
    }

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
            Self::Python2 => &["python2", "py -2"],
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

    /// What to ask of a command to see that it is the real thing. Windows and macOS have stubs that
    /// only offer to install it. Python answers with its own path.
    fn question(self) -> &'static [&'static str] {
        match self {
            Self::CCompiler | Self::CppCompiler => &["--version"],
            Self::JavaCompiler | Self::Java => &["-version"],
            Self::Python => {
                &["-c", "import sys; assert sys.version_info[0] == 3; print(sys.executable)"]
            }
            Self::Python2 => &["-c", "import sys; print sys.executable"],
        }
    }
}

struct Tool {
    command: Job,
    /// Where it really is, if `command` may be a shim that takes longer than the tool itself.
    path: Option<String>,
}

/// The tools, each of which is looked for when it is first wanted.
#[derive(Default)]
pub struct Toolchain {
    tools: [OnceLock<Option<Tool>>; KIND_COUNT],
    java_host: OnceLock<Option<Scratch>>,
}

impl Toolchain {
    /// The command for `kind`, as a person would type it.
    pub fn find(&self, kind: ToolKind, runner: &Runner) -> Option<Job> {
        let working = |command: Job| {
            let answer = runner.ask(&command.clone().with(kind.question())).ok()?;
            let path = String::from_utf8_lossy(&answer.stdout).trim().to_owned();
            let is_python = matches!(kind, ToolKind::Python | ToolKind::Python2);
            let path = Some(path).filter(|path| is_python && Path::new(path).is_file());
            answer.has_succeeded().then_some(Tool { command, path })
        };
        let tool = self.tools[kind as usize].get_or_init(|| kind.candidates().find_map(working));
        tool.as_ref().map(|tool| tool.command.clone())
    }

    /// The name of a tool that programs in `language` need, and that is not there or does not work.
    pub fn missing_for(&self, language: SourceLanguage, runner: &Runner) -> Option<&'static str> {
        let mut kinds = ToolKind::all_for(language).into_iter();
        kinds.find(|&kind| self.find(kind, runner).is_none()).map(ToolKind::usual_name)
    }

    /// `job` with its tool called past any shim.
    pub fn directly(&self, mut job: Job) -> Job {
        for tool in self.tools.iter().filter_map(|tool| tool.get()?.as_ref()) {
            if let Some(path) = &tool.path
                && job.words.starts_with(&tool.command.words)
            {
                job.words.splice(..tool.command.words.len(), [path.into()]);
            }
        }
        job
    }

    /// The folder with the classes of Java's [`warm::Host`], unless that does not compile here.
    pub fn java_host(&self, runner: &Runner) -> Option<&Path> {
        const PATIENCE: Duration = Duration::from_secs(60);
        let compile = || {
            let folder = Scratch::new().ok()?;
            fs::write(folder.path().join("Warm.java"), warm::JAVA_HOST).ok()?;
            let flags =
                ["-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData", "-proc:none", "Warm.java"];
            let javac = self.find(ToolKind::JavaCompiler, runner)?.with(flags);
            runner.run(&javac, folder.path(), PATIENCE).ok()?.has_succeeded().then_some(folder)
        };
        self.java_host.get_or_init(compile).as_ref().map(Scratch::path)
    }
}
