//! How a source file is built and run, by the judge and by whoever repeats a run by hand.

use std::env::consts::EXE_SUFFIX;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::java::JavaOutline;
use crate::text;

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceLanguage {
    C,
    Cpp,
    Java,
    Python,
}

impl SourceLanguage {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "c" => Some(Self::C),
            "cpp" | "cc" | "cxx" => Some(Self::Cpp),
            "java" => Some(Self::Java),
            "py" => Some(Self::Python),
            _ => None,
        }
    }

    /// The programs that its recipe calls.
    pub fn tools(self) -> &'static [&'static str] {
        match self {
            Self::C => &["cc"],
            Self::Cpp => &["c++"],
            Self::Java => &["javac", "java"],
            Self::Python => &[PYTHON],
        }
    }
}

/// The commands that build a copy of the source in a folder of its own, and then run it.
pub struct BuildRecipe {
    /// The name that the copy must have.
    pub file_name: String,
    /// This is run inside the folder.
    pub compile: Vec<OsString>,
    /// This can be run from anywhere that the folder's path leads from.
    pub run: Vec<OsString>,
}

impl BuildRecipe {
    pub fn new(language: SourceLanguage, source: &[u8], folder: &Path) -> Self {
        let executable = format!("program{EXE_SUFFIX}");
        let native = |file_name: &str| Self {
            file_name: file_name.to_owned(),
            compile: words(&[&language.tools()[0], &"-w", &file_name, &"-o", &executable, &"-lm"]),
            run: words(&[&folder.join(&executable)]),
        };
        match language {
            SourceLanguage::C => native("program.c"),
            SourceLanguage::Cpp => native("program.cpp"),
            SourceLanguage::Java => Self::for_java(source, folder),
            SourceLanguage::Python => Self {
                file_name: "program.py".to_owned(),
                compile: words(&[&PYTHON, &"-m", &"py_compile", &"program.py"]),
                run: words(&[&PYTHON, &folder.join("program.py")]),
            },
        }
    }

    #[rustfmt::skip]
    fn for_java(source: &[u8], folder: &Path) -> Self {
        let outline = JavaOutline::of(&text::decode(source));
        // Java insists that a file is named after its public class, but homework is named after its author.
        let file_name = format!("{}.java", outline.public_class.as_deref().unwrap_or("Main"));
        let encoding = text::encoding_of(source).name();
        // The two -XX options make it start sooner, and keep it from writing outside its folder.
        Self {
            compile: words(&[&"javac", &"-J-XX:-UsePerfData", &"-encoding", &encoding, &"-d", &".", &file_name]),
            run: words(&[&"java", &"-cp", &folder, &"-XX:TieredStopAtLevel=1", &"-XX:-UsePerfData", &outline.main_class]),
            file_name,
        }
    }
}

pub fn words(parts: &[&dyn AsRef<OsStr>]) -> Vec<OsString> {
    parts.iter().map(|part| part.as_ref().to_owned()).collect()
}
