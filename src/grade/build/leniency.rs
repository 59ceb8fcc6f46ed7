//! The usual things that a pupil's own tools allowed, and how each is forgiven here.

use encoding_rs::UTF_8;

use super::recipe::Recipe;
use crate::grade::homework::SourceLanguage::{self, C, Cpp, Java, Python};
use crate::grade::homework::{SourceFile, lexing};
use crate::text::{self, Phrase, Term};

pub const NO_RETURN_WARNING: &str = "-Wreturn-type]";

#[derive(Debug)]
pub struct Leniency {
    name: Name,
    languages: &'static [SourceLanguage],
    sign: Sign,
    pub remedy: Remedy,
}

#[derive(Debug)]
enum Name {
    /// It is called what it is in the code.
    Code(&'static str),
    Words(Term),
}

/// How it is known that a program needs it.
#[derive(Debug)]
enum Sign {
    /// The build has failed, and an error has one of these names in it.
    ErrorNames(&'static [&'static str]),
    /// The build has failed, and an error has one of these texts in it.
    ErrorSays(&'static [&'static str]),
    Other(fn(&Evidence) -> bool),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Remedy {
    /// These empty files stand in for headers, and these flags are added.
    StandIn {
        headers: &'static [&'static str],
        flags: &'static [&'static str],
    },
    /// These old headers are made to give what the standard ones do, in the global namespace.
    OldHeaders(&'static [&'static str]),
    /// Those of these flags are added that the compiler knows.
    FlagsIfKnown(&'static [&'static str]),
    AsCpp,
    /// The sources are copied as UTF-8 with no byte-order mark.
    Recode,
    LinkSpareFiles,
}

/// What is known of a build so far. Before the first try there are no messages.
pub struct Evidence<'a> {
    pub recipe: &'a Recipe,
    pub messages: &'a str,
    pub has_failed: bool,
}

const NATIVE: &[SourceLanguage] = &[C, Cpp];

const fn flags(flags: &'static [&'static str]) -> Remedy {
    Remedy::StandIn { headers: &[], flags }
}

/// A standard header that one of `names` needs, and that another system brings in unasked.
macro_rules! lacking {
    ($header:literal in $languages:expr, $($name:literal)+) => {
        Leniency {
            name: Name::Code(concat!("no #include <", $header, ">")),
            languages: $languages,
            sign: Sign::ErrorNames(&[$($name),+]),
            remedy: flags(&["-include", $header]),
        }
    };
}

/// This has no sign. It is tried on all C that fails.
pub static CPP_IN_C_FILE: Leniency = Leniency {
    name: Name::Words(Term::CppInCFile),
    languages: &[],
    sign: Sign::ErrorSays(&[]),
    remedy: Remedy::AsCpp,
};

#[rustfmt::skip]
static TABLE: &[Leniency] = &[
    // GCC 12 only warns of these, and GCC 14 and Clang refuse them.
    Leniency { name: Name::Words(Term::OldC), languages: &[C], sign: Sign::ErrorSays(&["[-Wimplicit", "[-Wint-conversion", "[-Wincompatible", "[-Wreturn-", "[-Wdeclaration-missing"]),
        remedy: flags(&["-fpermissive", "-Wno-implicit", "-Wno-int-conversion", "-Wno-incompatible-pointer-types", "-Wno-return-type", "-Wno-return-mismatch"]) },
    Leniency { name: Name::Code("-fcommon"), languages: &[C], sign: Sign::ErrorSays(&["multiple definition", "duplicate symbol"]), remedy: flags(&["-fcommon"]) },
    Leniency { name: Name::Code("-Wno-narrowing"), languages: &[Cpp], sign: Sign::ErrorSays(&["narrowing"]), remedy: flags(&["-Wno-narrowing"]) },
    Leniency { name: Name::Code("void main"), languages: &[Cpp], sign: Sign::ErrorSays(&["must return"]),
        // The `void` goes to a function that is only declared.
        remedy: flags(&["-Dmain(...)=never_called(); int main(__VA_ARGS__)", "-fpermissive", "-Wno-error=return-type", "-Wno-return-mismatch"]) },
    Leniency { name: Name::Code("stdafx.h"), languages: NATIVE, sign: Sign::ErrorSays(&["stdafx.h", "StdAfx.h", "pch.h", "tchar.h", "SDKDDKVer.h", "targetver.h"]),
        remedy: Remedy::StandIn { headers: &["stdafx.h", "StdAfx.h", "pch.h", "tchar.h", "SDKDDKVer.h", "targetver.h"], flags: &["-include", "stdio.h"] } },
    Leniency { name: Name::Code("_tmain"), languages: NATIVE, sign: Sign::Other(|evidence| evidence.has_failed && evidence.mentions("_tmain")),
        remedy: flags(&["-D_tmain=main", "-D_TCHAR=char"]) },
    Leniency { name: Name::Code("conio.h"), languages: NATIVE, sign: Sign::Other(uses_conio),
        remedy: Remedy::StandIn { headers: &["conio.h"], flags: &["-include", "stdio.h", "-Dgetch=getchar", "-D_getch=getchar", "-Dgetche=getchar", "-Dclrscr()=0"] } },
    Leniency { name: Name::Code("windows.h"), languages: NATIVE, sign: Sign::ErrorSays(&["windows.h", "Windows.h"]),
        remedy: Remedy::StandIn { headers: &["windows.h", "Windows.h"], flags: &["-include", "stdlib.h", "-include", "string.h", "-DHANDLE=int",
            "-DSleep(...)=0", "-DGetStdHandle(...)=0", "-DSetConsoleTextAttribute(...)=0", "-DSetConsoleOutputCP(...)=0"] } },
    Leniency { name: Name::Code("GetTickCount"), languages: NATIVE, sign: Sign::ErrorNames(&["GetTickCount", "DWORD"]), remedy: flags(&["-DDWORD=unsigned", "-DGetTickCount()=0"]) },
    Leniency { name: Name::Code("QueryPerformanceCounter"), languages: NATIVE, sign: Sign::ErrorNames(&["LARGE_INTEGER"]),
        remedy: flags(&["-DLARGE_INTEGER=struct { long long QuadPart; }", "-DQueryPerformanceCounter(p)=((p)->QuadPart = 1)", "-DQueryPerformanceFrequency(p)=((p)->QuadPart = 1)"]) },
    Leniency { name: Name::Code("__int64"), languages: NATIVE, sign: Sign::ErrorSays(&["__int64"]), remedy: flags(&["-D__int64=long long"]) },
    Leniency { name: Name::Code("iostream.h"), languages: &[Cpp], sign: Sign::ErrorSays(&["iostream.h", "iomanip.h"]),
        remedy: Remedy::OldHeaders(&["iostream.h", "iomanip.h"]) },
    Leniency { name: Name::Code("scanf_s"), languages: NATIVE, sign: Sign::ErrorNames(&["scanf_s", "printf_s"]),
        remedy: flags(&["-include", "stdio.h", "-Dscanf_s=scanf", "-Dprintf_s=printf"]) },
    lacking!("stdio.h" in NATIVE, "printf" "scanf" "puts" "putchar" "getchar" "stdin" "stdout" "EOF"),
    lacking!("stdlib.h" in NATIVE, "system" "exit" "malloc" "calloc" "free" "rand" "srand" "atoi" "NULL"),
    lacking!("string.h" in NATIVE, "memset" "memcpy" "strlen" "strcmp" "strcpy"),
    lacking!("math.h" in NATIVE, "pow" "sqrt" "log" "log2" "log10" "floor" "ceil"),
    lacking!("time.h" in NATIVE, "time" "clock" "clock_t" "CLOCKS_PER_SEC"),
    lacking!("limits.h" in NATIVE, "INT_MAX" "INT_MIN"),
    lacking!("iomanip" in &[Cpp], "setw" "setfill"),
    lacking!("algorithm" in &[Cpp], "sort" "fill" "reverse"),
    lacking!("vector" in &[Cpp], "vector"),
    // A global named `size` or `data` clashes with the library of C++17.
    Leniency { name: Name::Code("C++14"), languages: &[Cpp], sign: Sign::ErrorSays(&["is ambiguous", "register"]), remedy: flags(&["-std=gnu++14"]) },
    // Newer compilers make a program crash on purpose there, where older ones go on.
    Leniency { name: Name::Words(Term::MissingReturn), languages: &[Cpp], sign: Sign::Other(|evidence| evidence.messages.contains(NO_RETURN_WARNING)),
        remedy: Remedy::FlagsIfKnown(&["-fno-unreachable-traps", "-fno-strict-return"]) },
    Leniency { name: Name::Words(Term::UnnamedFiles), languages: NATIVE, sign: Sign::Other(lacks_a_function), remedy: Remedy::LinkSpareFiles },
    Leniency { name: Name::Words(Term::ByteOrderMark), languages: &[Java], sign: Sign::Other(|evidence| evidence.any_file(|file| file.bytes.starts_with("\u{feff}".as_bytes()))),
        remedy: Remedy::Recode },
    Leniency { name: Name::Words(Term::OtherEncoding), languages: &[C, Cpp, Java, Python], sign: Sign::Other(needs_recoding), remedy: Remedy::Recode },
];

impl Leniency {
    /// Those that `evidence` shows a need for, and that its recipe does not have yet.
    pub fn called_for(evidence: &Evidence) -> Vec<&'static Self> {
        let recipe = evidence.recipe;
        let is_called_for = |row: &&'static Self| {
            row.languages.contains(&recipe.language())
                && !recipe.leniencies.iter().any(|own| std::ptr::eq(*own, *row))
                && evidence.shows(&row.sign)
        };
        TABLE.iter().filter(is_called_for).collect()
    }

    pub fn describe(&self) -> Phrase {
        match self.name {
            Name::Code(code) => Phrase::Forgiven { what: code.to_owned() },
            Name::Words(what) => Phrase::ForgivenKind { what },
        }
    }
}

impl Evidence<'_> {
    fn shows(&self, sign: &Sign) -> bool {
        match sign {
            Sign::ErrorNames(names) => {
                self.errors().flat_map(quoted_names).any(|name| names.contains(&name))
            }
            Sign::ErrorSays(texts) => {
                self.errors().any(|error| texts.iter().any(|text| error.contains(text)))
            }
            Sign::Other(test) => test(self),
        }
    }

    /// The lines that say why the build failed, and not those that quote the source or only warn.
    fn errors(&self) -> impl Iterator<Item = &str> {
        let is_error = |line: &&str| {
            [
                "error:",
                "Error:",
                "undefined",
                "referenced from",
                "multiple definition",
                "duplicate symbol",
            ]
            .iter()
            .any(|mark| line.contains(mark))
        };
        self.messages.lines().filter(move |line| self.has_failed && is_error(line))
    }

    fn any_file(&self, test: impl Fn(&SourceFile) -> bool) -> bool {
        self.recipe.project.files.iter().any(test)
    }

    fn mentions(&self, word: &str) -> bool {
        self.any_file(|file| file.mentions(word))
    }
}

/// The name that an error is about, which is the first in quotes. What follows may be a suggestion.
fn quoted_names(error: &str) -> impl Iterator<Item = &str> {
    let quoted = error.split(['\'', '"', '`', '‘', '’']).nth(1).unwrap_or_default();
    // The linker of macOS puts an underscore before each name.
    lexing::words(quoted).map(|name| name.trim_start_matches('_'))
}

/// On Windows it builds, but would wait for a key on the teacher's own console.
fn uses_conio(evidence: &Evidence) -> bool {
    (cfg!(windows) && evidence.mentions("conio"))
        || evidence.shows(&Sign::ErrorSays(&["conio.h"]))
        || evidence.shows(&Sign::ErrorNames(&["getch", "getche"]))
}

fn lacks_a_function(evidence: &Evidence) -> bool {
    let is_unlinked = evidence.shows(&Sign::ErrorSays(&["undefined", "referenced from"]));
    is_unlinked && evidence.recipe.project.spare.iter().any(|file| !file.is_header())
}

fn needs_recoding(evidence: &Evidence) -> bool {
    evidence.any_file(|file| match file.language {
        _ if text::encoding_of(&file.bytes) == UTF_8 => false,
        Java => true,
        Python => evidence.has_failed,
        // In Big5 and GBK, half of a character can be the byte of a backslash. At the end of a
        // comment that swallows the next line, and the build succeeds. UTF-16 is full of zeros.
        C | Cpp => {
            let backslash_bytes = file.bytes.iter().filter(|&&byte| byte == b'\\').count();
            backslash_bytes != file.text.matches('\\').count() || file.bytes.contains(&0)
        }
    })
}

/// Whether the program is Python 2, which is not run.
pub fn is_python_2(evidence: &Evidence) -> bool {
    // A program that is meant for both versions defines these itself, or catches their absence.
    let calls_only = |file: &SourceFile, name: &str| {
        let calls = file.text.lines().filter(|line| !line.trim_start().starts_with('#'));
        let calls = calls.map(|line| line.matches(&format!("{name}(")).count()).sum::<usize>();
        let is_handled = ["NameError", "version_info"].iter().any(|word| file.mentions(word))
            || file.text.contains(&format!("def {name}"));
        calls > 0 && calls == file.text.matches(name).count() && !is_handled
    };
    let has_old_print =
        evidence.shows(&Sign::ErrorSays(&["Missing parentheses in call to 'print'"]));
    let has_old_call =
        || evidence.any_file(|file| calls_only(file, "raw_input") || calls_only(file, "xrange"));
    evidence.recipe.language() == Python && (has_old_print || has_old_call())
}
