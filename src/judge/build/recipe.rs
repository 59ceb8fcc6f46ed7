//! The files and commands that build and run a project, both in the judge and by hand.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::{fs, io};

use itertools::Itertools;

use super::leniency::{self, Leniency, Remedy};
use super::tools::{ToolKind, Toolchain};
use crate::judge::homework::{Project, SourceFile, SourceLanguage};
use crate::judge::launch::{Job, Runner, warm};
use crate::judge::text::Message;
use crate::text::notation::printable;

/// Compilers default to different language standards, so we always ask for GCC 12's defaults.
const C_STANDARD: &str = "-std=gnu17";
const CPP_STANDARD: &str = "-std=gnu++17";
/// These make Java start sooner, and keep it from writing outside its folder.
const JAVA_FLAGS: [&str; 3] = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"];
/// A host reloads the program's classes for every run, and verifying or compiling a long method takes
/// longer than the run itself. These turn verification off, and delay compilation.
const HOST_FLAGS: [&str; 3] =
    ["-XX:+IgnoreUnrecognizedVMOptions", "-Xverify:none", "-XX:CompileThresholdScaling=8"];
/// Java sizes its heap from the machine's memory, so on a large machine garbage alone would exceed
/// our memory limit. Only Linux enforces the limit, and 32-bit Java on Windows rejects these flags.
const JAVA_HEAP_FLAGS: &[&str] =
    if cfg!(target_os = "linux") { &["-Xms96m", "-Xmn64m", "-Xmx2g"] } else { &[] };

/// Everything that decides how a project is built: its files, its leniencies and its tools.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub project: Project,
    pub leniencies: Vec<&'static Leniency>,
    /// The tools' commands, which are empty until [`Self::find_tools`] is called.
    pub(super) compiler: Job,
    pub(super) interpreter: Job,
    /// The optional flags of the leniencies that this compiler accepts.
    pub(super) known_flags: Vec<&'static str>,
}

impl Recipe {
    /// The recipe with no leniencies.
    pub fn plain(project: Project) -> Self {
        Self {
            project,
            leniencies: Vec::new(),
            compiler: Job::default(),
            interpreter: Job::default(),
            known_flags: Vec::new(),
        }
    }

    /// The same recipe with `more` leniencies.
    pub fn forgiving(mut self, more: impl IntoIterator<Item = &'static Leniency>) -> Self {
        self.leniencies.extend(more);
        if self.has(&Remedy::LinkSpareFiles) {
            self.project.files.append(&mut self.project.spare);
        }
        self
    }

    fn has(&self, remedy: &Remedy) -> bool {
        self.remedies().any(|used| used == remedy)
    }

    fn remedies(&self) -> impl Iterator<Item = &'static Remedy> {
        self.leniencies.iter().map(|leniency| &leniency.remedy)
    }

    /// The language that the project is compiled as, which may be C++ for a `.c` file.
    pub fn language(&self) -> SourceLanguage {
        if self.has(&Remedy::AsCpp) { SourceLanguage::Cpp } else { self.project.language() }
    }

    /// Finds the compiler and the interpreter, or says which of them is missing.
    pub fn find_tools(&mut self, tools: &Toolchain, runner: &Runner) -> Result<(), Message> {
        let language = self.language();
        let [compiler, interpreter] = ToolKind::all_for(language);
        let find = |kind: ToolKind| {
            tools.find(kind, runner).ok_or_else(|| Message::NeedsTool {
                language: language.name().to_owned(),
                tool: printable(&kind.commands()[0]),
            })
        };
        self.compiler = find(compiler)?;
        self.interpreter = find(interpreter)?;
        let optional = self.remedies().flat_map(|remedy| match remedy {
            Remedy::FlagsIfKnown(flags) => *flags,
            _ => &[],
        });
        let is_known = |flag: &&str| {
            let trial =
                self.compiler.clone().with([flag, "-Werror", "-fsyntax-only", "-xc++", "-"]);
            runner.ask(&trial).is_ok_and(|output| output.has_succeeded())
        };
        self.known_flags = optional.copied().filter(is_known).collect();
        Ok(())
    }

    /// Writes the sources and the generated headers below `folder`.
    pub fn write_files(&self, folder: &Path) -> io::Result<()> {
        let skips_sleeps = self.has(&Remedy::SkipSleeps);
        let as_run = |file: &SourceFile| match skips_sleeps {
            true => file.with_text(&leniency::without_sleeps(&file.text)),
            false => file.clone(),
        };
        for BuildFile { place, content } in self.files() {
            let path = folder.join(place);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            match content {
                FileContent::Copy(file) => fs::write(path, as_run(file).bytes)?,
                FileContent::Recoded(file) => fs::write(path, as_run(file).text.as_bytes())?,
                FileContent::Stub(lines) => fs::write(path, lines.join("\n"))?,
            }
        }
        Ok(())
    }

    /// Lists the files that must be in the build folder before the compiler runs.
    pub fn files(&self) -> Vec<BuildFile<'_>> {
        let is_recoded =
            |file: &SourceFile| self.has(&Remedy::Recode) && *file.bytes != *file.text.as_bytes();
        let copies = self.project.files.iter().map(|file| BuildFile {
            place: place_of(file),
            content: if is_recoded(file) {
                FileContent::Recoded(file)
            } else {
                FileContent::Copy(file)
            },
        });
        let is_wanted = |header: &&&str| {
            let files = &self.project.files;
            files.iter().any(|file| file.text.contains(**header))
                && !files.iter().any(|file| file.file_name().eq_ignore_ascii_case(header))
        };
        let stubs = self.remedies().flat_map(|remedy| {
            let (headers, lines): (&[_], &[_]) = match remedy {
                Remedy::Stub { headers, .. } => (headers, &[]),
                Remedy::Headers { names, lines } => (names, lines),
                _ => (&[], &[]),
            };
            let placed = |header| BuildFile {
                place: PathBuf::from(header),
                content: FileContent::Stub(lines),
            };
            headers.iter().filter(is_wanted).map(placed).collect::<Vec<_>>()
        });
        copies.chain(stubs).chain(self.preludes()).collect()
    }

    fn preludes(&self) -> impl Iterator<Item = BuildFile<'_>> {
        let texts = self.remedies().filter_map(|remedy| match remedy {
            Remedy::Prelude(lines) => Some(*lines),
            _ => None,
        });
        (1..).zip(texts).map(|(number, lines)| BuildFile {
            place: format!("tromino_prelude_{number}.h").into(),
            content: FileContent::Stub(lines),
        })
    }

    /// The command that builds the files in `folder`.
    pub fn compile(&self, folder: &Path) -> Job {
        let files = &self.project.files;
        let path_of = |file| folder.join(place_of(file));
        let compiler = self.compiler.clone();
        match self.language() {
            SourceLanguage::C => self.compile_natively(compiler.with([C_STANDARD]), folder),
            SourceLanguage::Cpp => {
                self.compile_natively(compiler.with([CPP_STANDARD, "-xc++"]), folder)
            }
            SourceLanguage::Java => {
                // Another file with a `main` may be a classmate's, so it is not listed. javac still
                // finds it on the source path if the program needs it.
                let libraries = files[1..].iter().filter(|file| !file.outline.has_main);
                let compiler = self
                    .with_unicode_names(compiler)
                    .with(JAVA_FLAGS.map(|flag| format!("-J{flag}")));
                compiler
                    .with(["-J-Duser.language=en", "-proc:none", "-encoding", "UTF-8"])
                    .with([Path::new("-sourcepath"), folder, Path::new("-d"), folder])
                    .with(files[..1].iter().chain(libraries).map(path_of))
            }
            SourceLanguage::Python => {
                compiler.with(["-m", "py_compile"]).with(files.iter().map(path_of))
            }
        }
    }

    fn compile_natively(&self, compiler: Job, folder: &Path) -> Job {
        let files = &self.project.files;
        let flags = self.remedies().flat_map(|remedy| match remedy {
            Remedy::Stub { flags, .. } => *flags,
            _ => &[],
        });
        let placed = self.files();
        let headers = placed.iter().filter(|file| SourceLanguage::of(&file.place).is_none());
        let header_folders = headers.filter_map(folder_of).sorted().dedup();
        let is_included = |file: &SourceFile| {
            files.iter().any(|user| user.outline.needs.contains(&file.file_name()))
        };
        let units = files.iter().filter(|file| !file.is_header() && !is_included(file));
        compiler
            .with(self.preludes().flat_map(|file| ["-include".into(), folder.join(file.place)]))
            .with(flags.chain(&self.known_flags))
            .with(header_folders.flat_map(|path| ["-I".into(), folder.join(path)]))
            .with(units.map(|file| folder.join(place_of(file))))
            .with(["-o".into(), executable_in(folder), "-lm".into()])
    }

    /// The command that runs what was built in `folder`.
    pub fn run(&self, folder: &Path) -> Job {
        let main = self.project.main();
        match self.language() {
            SourceLanguage::C | SourceLanguage::Cpp => Job::new([executable_in(folder)]),
            SourceLanguage::Java => self.java(folder).with([self.class_to_run()]),
            SourceLanguage::Python => self.python().with([folder.join(place_of(main))]),
        }
    }

    /// The command of a [`warm::Host`] for the program built in `folder`, if a host is available.
    pub fn host(&self, folder: &Path, tools: &Toolchain, runner: &Runner) -> Option<Job> {
        match self.language() {
            SourceLanguage::Java => {
                let host = self.java(tools.java_host(runner)?).with(HOST_FLAGS).with(["Warm"]);
                Some(host.with([folder]).with([self.class_to_run()]))
            }
            // Windows cannot fork.
            SourceLanguage::Python if cfg!(unix) => {
                let program = folder.join(place_of(self.project.main()));
                Some(self.python().with(["-c", warm::PYTHON_HOST]).with([program]))
            }
            _ => None,
        }
    }

    /// Whether the original files can be run directly, without being copied or built.
    pub fn runs_in_place(&self) -> bool {
        self.language() == SourceLanguage::Python && self.leniencies.is_empty()
    }

    /// The command that runs the original main file directly.
    pub fn run_in_place(&self) -> Job {
        self.interpreter
            .clone()
            .with([super::shell::with_dot_prefix(&self.project.main().location.path)])
    }

    fn python(&self) -> Job {
        self.interpreter.clone().with(["-X", "utf8"])
    }

    fn java(&self, classes: &Path) -> Job {
        let java = self.with_unicode_names(self.interpreter.clone());
        let java = java.with(JAVA_FLAGS).with(JAVA_HEAP_FLAGS);
        java.with(["-Dfile.encoding=UTF-8", "-cp"]).with([classes]).reading([classes])
    }

    fn class_to_run(&self) -> String {
        let main = self.project.main();
        main.outline.java.class_to_run(&main.stem())
    }

    /// Gives `job` a UTF-8 locale if a class or a package has a non-ASCII name, such as a Chinese
    /// one. Without a locale, Java cannot encode that name as a file name.
    fn with_unicode_names(&self, job: Job) -> Job {
        let is_plain = self.project.files.iter().all(|file| {
            let outline = &file.outline.java;
            outline.classes.iter().chain(&outline.package).all(|name| name.is_ascii())
        });
        if is_plain || cfg!(windows) { job } else { job.setting("LC_ALL", "C.UTF-8") }
    }
}

/// A file in the folder where a program is built.
pub struct BuildFile<'a> {
    pub place: PathBuf,
    pub content: FileContent<'a>,
}

/// Where the bytes of a [`BuildFile`] come from.
pub enum FileContent<'a> {
    Copy(&'a SourceFile),
    /// A copy in UTF-8, with no byte-order mark.
    Recoded(&'a SourceFile),
    /// A header that we generate, with these lines.
    Stub(&'static [&'static str]),
}

/// Returns the include folder for `header`. A generated header is included by its whole relative
/// path, such as `bits/stdc++.h`, so its include folder is the build folder itself.
fn folder_of<'a>(header: &'a BuildFile) -> Option<&'a Path> {
    if matches!(header.content, FileContent::Stub(_)) {
        Some(Path::new(""))
    } else {
        header.place.parent()
    }
}

/// Returns the path of the executable for C or C++ that is built in `folder`.
pub fn executable_in(folder: &Path) -> PathBuf {
    folder.join(format!("a.out{EXE_SUFFIX}"))
}

/// Returns the path of `file` in the build folder. Java requires a file to be named after its
/// public class, but homework is usually named after its author.
fn place_of(file: &SourceFile) -> PathBuf {
    let outline = &file.outline.java;
    match file.language {
        SourceLanguage::Java => {
            let named_like_file = outline.classes.iter().find(|class| **class == file.stem());
            let class =
                outline.public_class.as_ref().or(named_like_file).or(outline.classes.first());
            let name = format!("{}.java", class.map_or("Main", String::as_str));
            outline.package.iter().chain([&name]).collect()
        }
        // To a compiler, `.C` is C++ and `.CPP` is an object file.
        SourceLanguage::C if file.place.extension().is_some_and(|ending| ending == "C") => {
            file.place.with_extension("c")
        }
        _ => file.place.clone(),
    }
}
