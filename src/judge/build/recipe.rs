//! How a project is built and run, by the judge and by whoever repeats a run by hand.

use std::collections::BTreeSet;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::leniency::{self, Leniency, Remedy};
use super::tools::{ToolKind, Toolchain};
use crate::judge::homework::{Project, SourceFile, SourceLanguage};
use crate::judge::launch::{Job, Runner, warm};
use crate::judge::text::Message;

/// Compilers differ in the standard that they take by default. These are those of GCC 12.
const C_STANDARD: &str = "-std=gnu17";
const CPP_STANDARD: &str = "-std=gnu++17";
/// These make Java start sooner, and keep it from writing outside its folder.
const JAVA_FLAGS: [&str; 3] = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"];
/// A host loads the same classes for every run, and checking a long method takes longer than the run.
const HOST_FLAGS: [&str; 2] = ["-XX:+IgnoreUnrecognizedVMOptions", "-Xverify:none"];
/// Java sizes its heap by the machine, and on a large one garbage alone would pass our limit.
/// Only Linux enforces that, and a 32-bit Java on Windows would refuse these.
const JAVA_HEAP_FLAGS: &[&str] =
    if cfg!(target_os = "linux") { &["-Xms96m", "-Xmn64m", "-Xmx2g"] } else { &[] };

/// Everything that decides how a project is built: its files, its leniencies and its tools.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub project: Project,
    pub leniencies: Vec<&'static Leniency>,
    /// The commands of its tools, which are empty until [`Self::find_tools`] is called.
    pub(super) compiler: Job,
    pub(super) interpreter: Job,
    /// The flags that only some compilers know, and that this one does.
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

    /// The language that it is compiled as, which may be C++ for a `.c` file.
    pub fn language(&self) -> SourceLanguage {
        if self.has(&Remedy::AsCpp) { SourceLanguage::Cpp } else { self.project.language() }
    }

    /// Finds its tools, or says which is missing.
    pub fn find_tools(&mut self, tools: &Toolchain, runner: &Runner) -> Result<(), Message> {
        let language = self.language();
        let [compiler, interpreter] = ToolKind::all_for(language);
        let find = |kind: ToolKind| {
            tools.find(kind, runner).ok_or_else(|| Message::NeedsTool {
                language: language.name().to_owned(),
                tool: kind.usual_name().to_owned(),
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

    /// Creates its files below `folder`.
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

    /// What must be in the folder before the compiler runs.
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
                // Another file with a `main` may be another pupil's, so it is left to javac to ask for.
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
        let header_folders: BTreeSet<_> = headers.filter_map(folder_of).collect();
        let is_included = |file: &SourceFile| {
            files.iter().any(|user| user.outline.needs.contains(&file.file_name()))
        };
        let units = files.iter().filter(|file| !file.is_header() && !is_included(file));
        compiler
            .with(self.preludes().flat_map(|file| ["-include".into(), folder.join(file.place)]))
            .with(flags.chain(&self.known_flags))
            .with(header_folders.into_iter().flat_map(|path| ["-I".into(), folder.join(path)]))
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

    /// The command of a [`warm::Host`] for what was built in `folder`, if there is one.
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

    /// Whether its files can be run where they lie, with no copy and no build.
    pub fn runs_in_place(&self) -> bool {
        self.language() == SourceLanguage::Python && self.leniencies.is_empty()
    }

    /// The command that runs it in place.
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

    /// With no locale, Java cannot spell the file of a class that has a Chinese name.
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
    /// A header of our own, with these lines.
    Stub(&'static [&'static str]),
}

/// The folder to search for `header`. One of ours is asked for by its whole path.
fn folder_of<'a>(header: &'a BuildFile) -> Option<&'a Path> {
    if matches!(header.content, FileContent::Stub(_)) {
        Some(Path::new(""))
    } else {
        header.place.parent()
    }
}

/// Where C or C++ that is built in `folder` is put.
pub fn executable_in(folder: &Path) -> PathBuf {
    folder.join(format!("a.out{EXE_SUFFIX}"))
}

/// Where the copy of `file` goes. Java insists that a file is named after its public class, but
/// homework is named after its author.
fn place_of(file: &SourceFile) -> PathBuf {
    let outline = &file.outline.java;
    match file.language {
        SourceLanguage::Java => {
            let own = outline.classes.iter().find(|class| **class == file.stem());
            let class = outline.public_class.as_ref().or(own).or(outline.classes.first());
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
