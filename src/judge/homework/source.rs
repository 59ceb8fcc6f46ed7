//! A source file in memory, with an outline of whether it has a `main` and which files it needs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use encoding_rs::{Encoding, UTF_8};
use regex_lite::Regex;

use super::lexing;
use super::lexing::JavaOutline;
use crate::text;
use crate::text::pattern;

/// A language that the judge can build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SourceLanguage {
    C,
    Cpp,
    Java,
    Python,
}

impl SourceLanguage {
    /// Returns the language of a source file from its extension, or `None` for a header or other
    /// file.
    pub fn of(path: &Path) -> Option<Self> {
        match extension_of(path).as_str() {
            "c" => Some(Self::C),
            "cpp" | "cc" | "cxx" => Some(Self::Cpp),
            "java" => Some(Self::Java),
            "py" => Some(Self::Python),
            _ => None,
        }
    }

    /// The language's name, for messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::C => "C",
            Self::Cpp => "C++",
            Self::Java => "Java",
            Self::Python => "Python",
        }
    }

    /// Whether it is C or C++.
    pub fn is_native(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }
}

/// The extension of `path` in lower case, or an empty string.
pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether `path` is named like a C or C++ header.
pub fn is_header(path: &Path) -> bool {
    matches!(extension_of(path).as_str(), "h" | "hpp" | "hh")
}

/// Where a person can find the original file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The path on disk or, if `is_zipped`, within the innermost zip.
    pub path: PathBuf,
    pub is_zipped: bool,
}

/// A source file that has been read. Its clones share the contents.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// The path relative to the other files. It is never absolute, and never contains `..`.
    pub place: PathBuf,
    pub location: Location,
    /// A header counts as C.
    pub language: SourceLanguage,
    pub bytes: Arc<[u8]>,
    pub text: Arc<str>,
    pub outline: Arc<Outline>,
}

impl SourceFile {
    /// Decodes and outlines `bytes`. The language comes from the extension of `place`.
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

    /// Creates a generated file, which exists only in the build folder.
    pub fn made(place: impl Into<PathBuf>, text: &str) -> Self {
        let place = place.into();
        Self::new(place.clone(), Location { path: place, is_zipped: false }, text.as_bytes())
    }

    /// Returns a copy with a new `text`, in the original encoding. A file with a byte-order mark
    /// becomes plain UTF-8.
    pub fn with_text(&self, text: &str) -> Self {
        let has_mark = Encoding::for_bom(&self.bytes).is_some();
        let (bytes, ..) =
            if has_mark { UTF_8 } else { text::encoding_of(&self.bytes) }.encode(text);
        Self { bytes: bytes.into(), text: text.into(), ..self.clone() }
    }

    /// Returns an identity that all clones of this file share. Two separate files have different
    /// identities, even if their names and contents are equal.
    pub fn id(&self) -> *const Outline {
        Arc::as_ptr(&self.outline)
    }

    /// Whether it is one of `files`, by its [id](Self::id).
    pub(super) fn is_among(&self, files: &[Self]) -> bool {
        files.iter().any(|file| file.id() == self.id())
    }

    /// Whether it is a C or C++ header.
    pub fn is_header(&self) -> bool {
        is_header(&self.place)
    }

    /// The last part of its `place`, such as `cover.c`.
    pub fn file_name(&self) -> String {
        self.place.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Its name without the extension, such as `cover`.
    pub fn stem(&self) -> String {
        self.place.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether `word` occurs as a whole word, even in a comment.
    pub fn mentions(&self, word: &str) -> bool {
        lexing::words(&self.text).any(|found| found == word)
    }

    /// Whether this is the file that `name` refers to, when code in `language` includes or imports
    /// it.
    pub fn provides(&self, name: &str, language: SourceLanguage) -> bool {
        match self.language {
            // File names on Windows ignore case, so an `#include` may not match exactly.
            file_language if file_language.is_native() => {
                language.is_native() && self.file_name().eq_ignore_ascii_case(name)
            }
            file_language if file_language != language => false,
            SourceLanguage::Java => self.outline.java.classes.iter().any(|class| class == name),
            _ if self.stem() == "__init__" => {
                self.place.parent().is_some_and(|folder| folder.ends_with(name))
            }
            _ => self.stem() == name,
        }
    }

    /// Whether this file holds the code that `header` declares, as `fill.c` does for `fill.h`.
    pub fn implements(&self, header: &Self) -> bool {
        let is_library = self.language.is_native() && !self.is_header() && !self.outline.has_main;
        is_library && header.is_header() && self.stem().eq_ignore_ascii_case(&header.stem())
    }
}

/// A summary of a source file: whether it has a `main`, and which other files it may need.
#[derive(Debug, Default)]
pub struct Outline {
    pub has_main: bool,
    /// The names of headers, classes or modules that may refer to other files.
    pub needs: BTreeSet<String>,
    pub java: JavaOutline,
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
        // A name that is indexed, called or declared is not a class, unless it follows `new` or
        // ends an import.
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
        /// A script has no `main`, so look for an unindented statement or call instead.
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
