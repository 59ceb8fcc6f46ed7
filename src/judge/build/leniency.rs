//! A table of non-standard code that pupils' own compilers accept, such as `void main`, with how to
//! recognise each case and how to make it build here.

use std::borrow::Cow;
use std::sync::LazyLock;

use encoding_rs::UTF_8;
use regex_lite::{Captures, Regex};

use super::recipe::Recipe;
use crate::judge::homework::SourceLanguage::{self, C, Cpp, Java, Python};
use crate::judge::homework::{SourceFile, lexing};
use crate::judge::text::Message;
use crate::text;
use crate::text::pattern;

/// The end of the warning that GCC and Clang give for a missing `return`.
pub const NO_RETURN_WARNING: &str = "-Wreturn-type]";
/// A line of a compiler's or a linker's output that has one of these texts is an error.
const SIGNS_OF_ERROR: [&str; 6] =
    ["error:", "Error:", "undefined", "referenced from", "multiple definition", "duplicate symbol"];

/// One kind of non-standard code that is tolerated.
#[derive(Debug)]
pub struct Leniency {
    /// Its name in a report.
    pub label: Message,
    languages: &'static [SourceLanguage],
    symptom: Symptom,
    pub remedy: Remedy,
}

/// How to tell that a program needs a leniency.
#[derive(Debug)]
enum Symptom {
    /// The build has failed, and one of these identifiers is what an error complains about.
    ErrorNames(&'static [&'static str]),
    /// The build has failed, and an error has one of these texts in it.
    ErrorSays(&'static [&'static str]),
    Other(fn(&BuildState) -> bool),
}

/// The change to the build that makes such code work.
#[derive(Debug, PartialEq, Eq)]
pub enum Remedy {
    /// Empty files stand in for `headers`, and `flags` are passed to the compiler.
    Stub { headers: &'static [&'static str], flags: &'static [&'static str] },
    /// The headers in `names`, which this system lacks, are created with `lines` as their contents.
    Headers { names: &'static [&'static str], lines: &'static [&'static str] },
    /// These lines are compiled before each source file.
    Prelude(&'static [&'static str]),
    /// Each of these flags is added if the compiler accepts it.
    FlagsIfKnown(&'static [&'static str]),
    /// A `.c` file is compiled as C++.
    AsCpp,
    /// The sources are copied as UTF-8 with no byte-order mark.
    Recode,
    /// The project's `spare` files are compiled too.
    LinkSpareFiles,
    /// The sources are copied [`without_sleeps`].
    SkipSleeps,
}

/// The state of a build after its latest attempt. Before the first attempt, `messages` is empty.
pub struct BuildState<'a> {
    pub recipe: &'a Recipe,
    pub messages: &'a str,
    pub has_failed: bool,
}

const NATIVE: &[SourceLanguage] = &[C, Cpp];

/// A remedy that only adds compiler flags.
const fn flags(flags: &'static [&'static str]) -> Remedy {
    Remedy::Stub { headers: &[], flags }
}

/// The leniency for a missing `#include`, which other systems' headers supply indirectly. It
/// applies when an error mentions one of the names.
macro_rules! lacking {
    ($header:literal in $languages:expr, $($name:literal)+) => {
        Leniency {
            label: Message::Code(concat!("no #include <", $header, ">")),
            languages: $languages,
            symptom: Symptom::ErrorNames(&[$($name),+]),
            remedy: flags(&["-include", $header]),
        }
    };
}

/// The leniency for C++ in a `.c` file. It has no symptom: it is tried whenever C fails to build.
pub static CPP_IN_C_FILE: Leniency = Leniency {
    label: Message::CppInCFile,
    languages: &[],
    symptom: Symptom::ErrorSays(&[]),
    remedy: Remedy::AsCpp,
};

/// The leniency for C++20, which has too many new features to recognise from error messages. It is
/// tried whenever C++ fails to build.
pub static CPP_20: Leniency = Leniency {
    label: Message::Code("C++20"),
    languages: &[],
    symptom: Symptom::ErrorSays(&[]),
    remedy: flags(&["-std=gnu++20"]),
};

/// The leniency for a program that defines `names` which a header declares on Unix but not on
/// Windows. The header is included first, with macros that rename its versions of those names.
macro_rules! clashing {
    ($($name:literal)+ in $($header:literal)+) => {
        Leniency {
            label: Message::Code(concat!("its own", $(" ", $name,)+)),
            languages: NATIVE,
            symptom: Symptom::Other(|state| state.clashes_with(&[$($name),+])),
            remedy: Remedy::Prelude(&[
                $(concat!("#define ", $name, " unix_", $name),)+
                $(concat!("#include <", $header, ">"),)+
                $(concat!("#undef ", $name),)+
            ]),
        }
    };
}

const OLD_STREAMS: &[&str] = &["#include <iomanip>", "#include <iostream>", "using namespace std;"];
#[rustfmt::skip]
const WHOLE_LIBRARY: &[&str] = &[
    "#include <algorithm>", "#include <array>", "#include <bitset>", "#include <cassert>", "#include <chrono>", "#include <climits>",
    "#include <cmath>", "#include <cstdint>", "#include <cstdio>", "#include <cstdlib>", "#include <cstring>", "#include <ctime>",
    "#include <deque>", "#include <fstream>", "#include <functional>", "#include <iomanip>", "#include <iostream>", "#include <list>",
    "#include <map>", "#include <numeric>", "#include <queue>", "#include <random>", "#include <set>", "#include <sstream>",
    "#include <stack>", "#include <string>", "#include <tuple>", "#include <unordered_map>", "#include <unordered_set>", "#include <vector>",
];
const CONSOLE_CURSOR: &[&str] = &[
    "typedef struct { int X, Y; } COORD;",
    "typedef struct { int dwSize, bVisible; } CONSOLE_CURSOR_INFO;",
    "#define SetConsoleCursorPosition(...) 0",
    "#define GetConsoleCursorInfo(...) 0",
    "#define SetConsoleCursorInfo(...) 0",
];
const ITOA: &[&str] = &[
    "#include <stdio.h>",
    "#define _itoa itoa",
    r#"#define itoa(number, text, base) (sprintf(text, (base) == 16 ? "%x" : (base) == 8 ? "%o" : "%d", (int)(number)), text)"#,
];

#[rustfmt::skip]
static TABLE: &[Leniency] = &[
    // GCC 12 only warns about these old C habits, but GCC 14 and Clang reject them.
    Leniency { label: Message::OldC, languages: &[C], symptom: Symptom::ErrorSays(&["[-Wimplicit", "[-Wint-conversion", "[-Wincompatible", "[-Wreturn-", "[-Wdeclaration-missing"]),
        remedy: flags(&["-fpermissive", "-Wno-implicit", "-Wno-int-conversion", "-Wno-incompatible-pointer-types", "-Wno-return-type", "-Wno-return-mismatch"]) },
    Leniency { label: Message::Code("-fcommon"), languages: &[C], symptom: Symptom::ErrorSays(&["multiple definition", "duplicate symbol"]), remedy: flags(&["-fcommon"]) },
    Leniency { label: Message::Code("-Wno-narrowing"), languages: &[Cpp], symptom: Symptom::ErrorSays(&["narrowing"]), remedy: flags(&["-Wno-narrowing"]) },
    Leniency { label: Message::Code("void main"), languages: &[Cpp], symptom: Symptom::ErrorSays(&["must return"]),
        // `void main()` becomes `void never_called(); int main()`.
        remedy: flags(&["-Dmain(...)=never_called(); int main(__VA_ARGS__)", "-fpermissive", "-Wno-error=return-type", "-Wno-return-mismatch"]) },
    Leniency { label: Message::Code("stdafx.h"), languages: NATIVE, symptom: Symptom::ErrorSays(&["stdafx.h", "StdAfx.h", "pch.h", "tchar.h", "SDKDDKVer.h", "targetver.h"]),
        remedy: Remedy::Stub { headers: &["stdafx.h", "StdAfx.h", "pch.h", "tchar.h", "SDKDDKVer.h", "targetver.h"], flags: &["-include", "stdio.h"] } },
    Leniency { label: Message::Code("_tmain"), languages: NATIVE, symptom: Symptom::Other(|state| state.has_failed && state.mentions("_tmain")),
        remedy: flags(&["-D_tmain=main", "-D_TCHAR=char"]) },
    Leniency { label: Message::Code("conio.h"), languages: NATIVE, symptom: Symptom::Other(uses_conio),
        remedy: Remedy::Stub { headers: &["conio.h"], flags: &["-include", "stdio.h", "-Dgetch=getchar", "-D_getch=getchar", "-Dgetche=getchar", "-Dclrscr()=0"] } },
    Leniency { label: Message::Code("windows.h"), languages: NATIVE, symptom: Symptom::ErrorSays(&["windows.h", "Windows.h"]),
        remedy: Remedy::Stub { headers: &["windows.h", "Windows.h"], flags: &["-DHANDLE=int",
            "-DSleep(...)=0", "-DGetStdHandle(...)=0", "-DSetConsoleTextAttribute(...)=0", "-DSetConsoleOutputCP(...)=0",
            "-DSetConsoleCP(...)=0", "-DSetConsoleTitle(...)=0", "-DSetConsoleTitleA(...)=0"] } },
    Leniency { label: Message::Code("SetConsoleCursorPosition"), languages: NATIVE, symptom: Symptom::ErrorNames(&["COORD", "CONSOLE_CURSOR_INFO"]), remedy: Remedy::Prelude(CONSOLE_CURSOR) },
    Leniency { label: Message::Code("process.h"), languages: NATIVE, symptom: Symptom::ErrorSays(&["process.h", "direct.h", " io.h", "'io.h"]),
        remedy: Remedy::Stub { headers: &["process.h", "direct.h", "io.h"], flags: &[] } },
    Leniency { label: Message::Code("itoa"), languages: NATIVE, symptom: Symptom::ErrorNames(&["itoa"]), remedy: Remedy::Prelude(ITOA) },
    Leniency { label: Message::Code("sprintf_s"), languages: NATIVE, symptom: Symptom::ErrorNames(&["sprintf_s", "sscanf_s"]),
        remedy: flags(&["-include", "stdio.h", "-Dsprintf_s=snprintf", "-Dsscanf_s=sscanf"]) },
    Leniency { label: Message::Code("bits/stdc++.h"), languages: &[Cpp], symptom: Symptom::ErrorSays(&["bits/stdc++.h"]),
        remedy: Remedy::Headers { names: &["bits/stdc++.h"], lines: WHOLE_LIBRARY } },
    clashing!("y0" "y1" "yn" "j0" "j1" "jn" in "math.h"),
    clashing!("index" in "string.h" "strings.h"),
    clashing!("random" in "stdlib.h"),
    Leniency { label: Message::Code("GetTickCount"), languages: NATIVE, symptom: Symptom::ErrorNames(&["GetTickCount", "DWORD"]), remedy: flags(&["-DDWORD=unsigned", "-DGetTickCount()=0"]) },
    Leniency { label: Message::Code("QueryPerformanceCounter"), languages: NATIVE, symptom: Symptom::ErrorNames(&["LARGE_INTEGER"]),
        remedy: flags(&["-DLARGE_INTEGER=struct { long long QuadPart; }", "-DQueryPerformanceCounter(p)=((p)->QuadPart = 1)", "-DQueryPerformanceFrequency(p)=((p)->QuadPart = 1)"]) },
    Leniency { label: Message::Code("__int64"), languages: NATIVE, symptom: Symptom::ErrorSays(&["__int64"]), remedy: flags(&["-D__int64=long long"]) },
    Leniency { label: Message::Code("iostream.h"), languages: &[Cpp], symptom: Symptom::ErrorSays(&["iostream.h", "iomanip.h"]),
        remedy: Remedy::Headers { names: &["iostream.h", "iomanip.h"], lines: OLD_STREAMS } },
    Leniency { label: Message::Code("scanf_s"), languages: NATIVE, symptom: Symptom::ErrorNames(&["scanf_s", "printf_s"]),
        remedy: flags(&["-include", "stdio.h", "-Dscanf_s=scanf", "-Dprintf_s=printf"]) },
    lacking!("stdio.h" in NATIVE, "printf" "scanf" "puts" "putchar" "getchar" "stdin" "stdout" "EOF"),
    lacking!("stdlib.h" in NATIVE, "system" "exit" "malloc" "calloc" "free" "rand" "srand" "atoi" "NULL"),
    lacking!("string.h" in NATIVE, "memset" "memcpy" "strlen" "strcmp" "strcpy"),
    lacking!("math.h" in NATIVE, "pow" "sqrt" "log" "log2" "log10" "floor" "ceil"),
    lacking!("time.h" in NATIVE, "time" "clock" "clock_t" "CLOCKS_PER_SEC"),
    lacking!("limits.h" in NATIVE, "INT_MAX" "INT_MIN"),
    lacking!("stdint.h" in NATIVE, "uint8_t" "uint16_t" "uint32_t" "uint64_t" "int8_t" "int16_t" "int32_t" "int64_t"),
    lacking!("iomanip" in &[Cpp], "setw" "setfill"),
    lacking!("algorithm" in &[Cpp], "sort" "fill" "reverse"),
    lacking!("vector" in &[Cpp], "vector"),
    // A global named `size` or `data` clashes with the library of C++17.
    Leniency { label: Message::Code("C++14"), languages: &[Cpp], symptom: Symptom::ErrorSays(&["is ambiguous", "register"]), remedy: flags(&["-std=gnu++14"]) },
    // Newer compilers trap at the end of a function that lacks its `return`; older ones carry on.
    Leniency { label: Message::MissingReturn, languages: &[Cpp], symptom: Symptom::Other(|state| state.messages.contains(NO_RETURN_WARNING)),
        remedy: Remedy::FlagsIfKnown(&["-fno-unreachable-traps", "-fno-strict-return"]) },
    Leniency { label: Message::UnnamedFiles, languages: NATIVE, symptom: Symptom::Other(lacks_a_function), remedy: Remedy::LinkSpareFiles },
    Leniency { label: Message::ByteOrderMark, languages: &[Java], symptom: Symptom::Other(|state| state.any_file(|file| file.bytes.starts_with("\u{feff}".as_bytes()))),
        remedy: Remedy::Recode },
    Leniency { label: Message::OtherEncoding, languages: &[C, Cpp, Java, Python], symptom: Symptom::Other(needs_recoding), remedy: Remedy::Recode },
    Leniency { label: Message::SleepsAreSkipped, languages: &[C, Cpp, Java, Python], symptom: Symptom::Other(|state| state.any_file(|file| without_sleeps(&file.text) != *file.text)),
        remedy: Remedy::SkipSleeps },
];

impl Leniency {
    /// Returns the leniencies whose symptoms appear in `state` and that the recipe does not use
    /// yet.
    pub fn needed_for(state: &BuildState) -> Vec<&'static Self> {
        let recipe = state.recipe;
        let is_needed = |row: &&'static Self| {
            row.languages.contains(&recipe.language())
                && !recipe.leniencies.iter().any(|used| std::ptr::eq(*used, *row))
                && state.shows(&row.symptom)
        };
        TABLE.iter().filter(is_needed).collect()
    }
}

impl BuildState<'_> {
    fn shows(&self, symptom: &Symptom) -> bool {
        match symptom {
            Symptom::ErrorNames(names) => {
                self.errors().flat_map(quoted_names).any(|name| names.contains(&name))
            }
            Symptom::ErrorSays(texts) => {
                self.errors().any(|error| texts.iter().any(|text| error.contains(text)))
            }
            Symptom::Other(test) => test(self),
        }
    }

    /// Returns the lines that say why the build failed, without warnings and quoted source.
    fn errors(&self) -> impl Iterator<Item = &str> {
        let is_error = |line: &&str| SIGNS_OF_ERROR.iter().any(|sign| line.contains(sign));
        self.messages.lines().filter(move |line| self.has_failed && is_error(line))
    }

    /// Whether an error says that one of `names` is declared twice, as different things.
    fn clashes_with(&self, names: &[&str]) -> bool {
        const SIGNS: [&str; 4] =
            ["different kind", "conflicting types", "ambiguating", "only in their return type"];
        let is_named = |error: &str| lexing::words(error).any(|word| names.contains(&word));
        self.errors().any(|error| is_named(error) && SIGNS.iter().any(|sign| error.contains(sign)))
    }

    fn any_file(&self, test: impl Fn(&SourceFile) -> bool) -> bool {
        self.recipe.project.files.iter().any(test)
    }

    fn mentions(&self, word: &str) -> bool {
        self.any_file(|file| file.mentions(word))
    }
}

/// Returns the names in the first quoted part of `error`, which is what the error is about. Later
/// quoted parts may be the compiler's suggestions.
fn quoted_names(error: &str) -> impl Iterator<Item = &str> {
    let quoted = error.split(['\'', '"', '`', '‘', '’']).nth(1).unwrap_or_default();
    // The linker of macOS puts an underscore before each name.
    lexing::words(quoted).map(|name| name.trim_start_matches('_'))
}

/// Whether `conio.h` needs a stub. On Windows the real header builds, but the program would then
/// wait for a key on the teacher's console.
fn uses_conio(state: &BuildState) -> bool {
    (cfg!(windows) && state.mentions("conio"))
        || state.shows(&Symptom::ErrorSays(&["conio.h"]))
        || state.shows(&Symptom::ErrorNames(&["getch", "getche"]))
}

/// Whether the linker reports an undefined symbol that one of the spare files might define.
fn lacks_a_function(state: &BuildState) -> bool {
    let is_unlinked = state.shows(&Symptom::ErrorSays(&["undefined", "referenced from"]));
    is_unlinked && state.recipe.project.spare.iter().any(|file| !file.is_header())
}

/// Whether a source's encoding would break the build, or change its meaning.
fn needs_recoding(state: &BuildState) -> bool {
    state.any_file(|file| match file.language {
        _ if text::encoding_of(&file.bytes) == UTF_8 => false,
        Java => true,
        Python => state.has_failed,
        // In Big5 and GBK, a character's second byte can equal a backslash. At the end of a
        // comment, that byte comments out the next line too, and the build still succeeds. UTF-16
        // is recognised by its zero bytes.
        C | Cpp => {
            let backslash_bytes = file.bytes.iter().filter(|&&byte| byte == b'\\').count();
            backslash_bytes != file.text.matches('\\').count() || file.bytes.contains(&0)
        }
    })
}

/// Multiplies the duration of each pause in `source` by 0, since an animation would exceed the time
/// limit. A plain `sleep` of ten seconds or more is not an animation, and is kept.
pub fn without_sleeps(source: &str) -> Cow<'_, str> {
    static PAUSE: LazyLock<Regex> = LazyLock::new(|| {
        let with_unit = r"(?:usleep|Thread\.sleep|SECONDS\.sleep|sleep_for)\s*\(\s*";
        let short_or_named = r"\d\b|\.\d|[A-Za-z_][\w.]*\s*[)/*]";
        let call = format!(r"\b(?:({with_unit})([\w(])|(sleep\s*\(\s*)({short_or_named}))");
        pattern(&format!(r"(?<definition>\b(?:def|define|void|int)\s+)?{call}"))
    });
    PAUSE.replace_all(source, |found: &Captures| {
        let is_definition = found.name("definition").is_some();
        let mut call = String::new();
        found.expand(if is_definition { "$0" } else { "${2}${4}0 * ${3}${5}" }, &mut call);
        call
    })
}

/// Whether the program is Python 2, which is not run.
pub fn is_python_2(state: &BuildState) -> bool {
    /// Matches Python's comments and strings.
    static PYTHON_TEXT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?s:""".*?"""|'''.*?''')|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*"#)
    });
    // A program written for both Python 2 and 3 defines `name` itself, or handles its absence.
    let calls_only = |file: &SourceFile, name: &str| {
        let code = PYTHON_TEXT.replace_all(&file.text, " ");
        let calls = code.matches(&format!("{name}(")).count();
        let is_handled = ["NameError", "version_info"].iter().any(|word| file.mentions(word))
            || file.text.contains(&format!("def {name}"));
        calls > 0 && calls == code.matches(name).count() && !is_handled
    };
    let has_old_print =
        state.shows(&Symptom::ErrorSays(&["Missing parentheses in call to 'print'"]));
    let has_old_call =
        || state.any_file(|file| calls_only(file, "raw_input") || calls_only(file, "xrange"));
    state.recipe.language() == Python && (has_old_print || has_old_call())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_pause_is_skipped_and_a_definition_is_left_alone() {
        for (source, skipped) in [
            ("time.sleep(0.2); sleep(DELAY)", "time.sleep(0 * 0.2); sleep(0 * DELAY)"),
            ("else usleep(200000);", "else usleep(0 * 200000);"),
            ("Thread.sleep((long) t);", "Thread.sleep(0 * (long) t);"),
            ("sleep_for(std::chrono::seconds(1))", "sleep_for(0 * std::chrono::seconds(1))"),
        ] {
            assert_eq!(without_sleeps(source), skipped);
        }
        for kept in ["sleep(600)", "def sleep(time):", "void usleep(int n)", "#define sleep(n) 0"] {
            assert_eq!(without_sleeps(kept), kept);
        }
    }
}
