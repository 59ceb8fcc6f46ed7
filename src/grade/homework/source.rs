//! A source file, and what it says of the other files that it needs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex_lite::Regex;

use super::lexing;
use super::lexing::JavaOutline;
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceLanguage {
    C,
    Cpp,
    Java,
    Python,
}

impl SourceLanguage {
    /// The language of a file that can be a program, which a header cannot.
    pub fn of(path: &Path) -> Option<Self> {
        match ending_of(path).as_str() {
            "c" => Some(Self::C),
            "cpp" | "cc" | "cxx" => Some(Self::Cpp),
            "java" => Some(Self::Java),
            "py" => Some(Self::Python),
            _ => None,
        }
    }

    pub fn is_native(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }
}

pub fn ending_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn is_header(path: &Path) -> bool {
    matches!(ending_of(path).as_str(), "h" | "hpp" | "hh")
}

/// Where a person finds a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// On the disk, or else within the innermost zip.
    pub path: PathBuf,
    pub is_zipped: bool,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Its path among the other files. It is relative, and leads only downwards.
    pub place: PathBuf,
    pub location: Location,
    /// A header counts as C.
    pub language: SourceLanguage,
    pub bytes: Arc<[u8]>,
    pub text: Arc<str>,
    pub outline: Arc<Outline>,
}

/// How a file connects with others.
#[derive(Debug, Default)]
pub struct Outline {
    pub has_main: bool,
    /// The names that may stand for other files: of headers, of classes or of modules.
    pub needs: BTreeSet<String>,
    pub java: JavaOutline,
}

impl SourceFile {
    pub fn new(place: PathBuf, location: Location, bytes: &[u8]) -> Self {
        let language = SourceLanguage::of(&place).unwrap_or(SourceLanguage::C);
        let text: Arc<str> = text::decode(bytes).into();
        let outline = match language {
            SourceLanguage::C | SourceLanguage::Cpp => Outline::of_c(&text),
            SourceLanguage::Java => Outline::of_java(&text),
            SourceLanguage::Python => Outline::of_python(&text),
        };
        Self { place, location, language, bytes: bytes.into(), text, outline: Arc::new(outline) }
    }

    /// A file of our own, which is nowhere but in the folder where it is built.
    pub fn made(place: impl Into<PathBuf>, text: &str) -> Self {
        let place = place.into();
        Self::new(place.clone(), Location { path: place, is_zipped: false }, text.as_bytes())
    }

    /// What it shares with its clones and with no other file, whatever their names and contents.
    pub fn id(&self) -> *const Outline {
        Arc::as_ptr(&self.outline)
    }

    pub fn is_header(&self) -> bool {
        is_header(&self.place)
    }

    pub fn file_name(&self) -> String {
        self.place.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn stem(&self) -> String {
        self.place.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn mentions(&self, word: &str) -> bool {
        lexing::words(&self.text).any(|own| own == word)
    }

    /// Whether it is what `name` stands for, in a file of `language`.
    pub fn provides(&self, name: &str, language: SourceLanguage) -> bool {
        match self.language {
            // Windows does not tell capitals from small letters, so pupils need not either.
            own if own.is_native() => {
                language.is_native() && self.file_name().eq_ignore_ascii_case(name)
            }
            own if own != language => false,
            SourceLanguage::Java => self.outline.java.classes.iter().any(|class| class == name),
            _ if self.stem() == "__init__" => {
                self.place.parent().is_some_and(|own| own.ends_with(name))
            }
            _ => self.stem() == name,
        }
    }

    /// Whether it holds the code that `header` declares, as `fill.c` does for `fill.h`.
    pub fn implements(&self, header: &Self) -> bool {
        let is_library = self.language.is_native() && !self.is_header() && !self.outline.has_main;
        is_library && header.is_header() && self.stem().eq_ignore_ascii_case(&header.stem())
    }
}

/// Compiles one of our own regular expressions.
pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("our own patterns are valid")
}

impl Outline {
    fn of_c(text: &str) -> Self {
        static MAIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(_t)?main\s*\("));
        static INCLUDE: LazyLock<Regex> =
            LazyLock::new(|| pattern(r#"(?m)^\s*#\s*include\s*"(?:[^"\n]*/)?([^"/\n]+)""#));
        Self {
            has_main: MAIN.is_match(&lexing::without_comments_and_strings(text)),
            needs: INCLUDE.captures_iter(text).map(|found| found[1].to_owned()).collect(),
            java: JavaOutline::default(),
        }
    }

    fn of_java(text: &str) -> Self {
        let code = lexing::without_comments_and_strings(text);
        let java = JavaOutline::of(&code);
        // A name that is indexed, called or declared is no class, unless `new` comes before it or
        // it ends an import.
        let mut needs = BTreeSet::new();
        let mut previous = "";
        for word in lexing::words(&code) {
            let end = word.as_ptr() as usize - code.as_ptr() as usize + word.len();
            let rest = code[end..].trim_start();
            let is_declared = rest.starts_with(';') && !code[..end - word.len()].ends_with('.');
            let is_variable =
                (rest.starts_with(['(', '[', '=']) && previous != "new") || is_declared;
            if !is_variable && !java.classes.iter().any(|class| class == word) {
                needs.insert(word.to_owned());
            }
            previous = word;
        }
        Self { has_main: !java.main_classes.is_empty(), needs, java }
    }

    fn of_python(text: &str) -> Self {
        /// A line at the margin that begins a block or makes a call does something by itself.
        static ACTION: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?m)^(if|for|while|try|with|print)\b|^[\w.]+\("));
        let is_import = |line: &&str| matches!(lexing::words(line).next(), Some("import" | "from"));
        Self {
            has_main: ACTION.is_match(text),
            needs: text
                .lines()
                .filter(is_import)
                .flat_map(lexing::words)
                .map(String::from)
                .collect(),
            java: JavaOutline::default(),
        }
    }
}
