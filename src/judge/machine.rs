//! Makes sure that a pupil is not blamed for a problem with the computer that runs the judge.
//!
//! A failure counts only if a program that is known to be right passes in the same sandbox, and if
//! the error names nothing that this computer lacks or forbids.

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::sync::LazyLock;

use parking_lot::Mutex;
use regex_lite::Regex;

use super::assessment::Problem;
use super::build::{BuildFailure, ProgramBuilder, first_error, quoted_lines};
use super::convention::Convention;
use super::homework::{Project, SourceFile, SourceLanguage, Work};
use super::launch::Error;
use super::testing::ProgramTester;
use super::text::Message;
use super::{ProgramResult, Verdict};
use crate::board::tiling::{Cell, Tiling};
use crate::replay::program::{self, Syntax, Variant};
use crate::text::notation::{Base, printable};
use crate::text::pattern;

/// The system's error messages for a disk that is full or faulty, for too many processes, for a
/// compiler that the system has killed, and for an operation that the sandbox refuses.
const SYSTEM_ERRORS: [&str; 7] = [
    "No space left on device",
    "Disk quota exceeded",
    "Input/output error",
    "Resource temporarily unavailable",
    "Killed signal terminated program",
    "Operation not permitted",
    "Permission denied",
];
/// The system's error code for a file that is not a program: `ERROR_BAD_EXE_FORMAT` or `ENOEXEC`.
const NOT_A_PROGRAM: i32 = if cfg!(windows) { 193 } else { 8 };

/// A record of the languages that are known to work on this computer.
#[derive(Default)]
pub struct Machine {
    /// The languages in which a correct program has passed. Failures are not cached, since their
    /// cause, such as a full disk, may be temporary.
    working: Mutex<HashSet<SourceLanguage>>,
}

impl Machine {
    /// Returns the reason why `result` must not count against `work`, if there is one.
    pub fn excuse_for(
        &self,
        result: &ProgramResult,
        work: &Work,
        builder: &ProgramBuilder,
    ) -> Result<Option<Message>, Error> {
        // If a repaired program passed in this sandbox, the pupil's mistake caused the failure.
        let needs_none = matches!(result.verdict, Verdict::Correct(_) | Verdict::NotJudged(_));
        if needs_none || !result.mended_lines().is_empty() {
            return Ok(None);
        }
        let crash = result.verdict.crash_output().unwrap_or_default();
        let Work::Source(project) = work else { return Ok(excuse_in(crash)) };
        let build_errors = match &result.verdict {
            Verdict::NoBuild(message) => Some(message.to_string()),
            _ => None,
        };
        let has_not_started = build_errors.is_some() || missing_module(crash).is_some();
        if has_not_started && !project.withheld.is_empty() {
            return Ok(Some(Message::UsesLooseFile { files: project.withheld.join(", ") }));
        }
        let errors = build_errors.as_deref().unwrap_or(crash);
        let library = build_errors.as_ref().and_then(|errors| missing_library(errors, project));
        Ok((self.fault_in(project.language(), builder)?)
            .or(library.map(|name| Message::NeedsLibrary { name: printable(&name) }))
            .or_else(|| excuse_in(errors)))
    }

    /// Returns the verdict on `work` if the system would not start it, or one of its tools. That is
    /// the pupil's fault only if they handed in an executable that is not a program.
    pub fn verdict_on_failed_start(
        &self,
        work: &Work,
        error: &io::Error,
        builder: &ProgramBuilder,
    ) -> Result<Verdict, Error> {
        let fault = match work {
            Work::Source(project) => self.fault_in(project.language(), builder)?,
            _ if error.raw_os_error() == Some(NOT_A_PROGRAM) => {
                return Ok(Verdict::NoBuild(Message::IsNoProgram));
            }
            _ => None,
        };
        Ok(Verdict::NotJudged(fault.unwrap_or(Message::MayBeComputer { error: error.to_string() })))
    }

    /// Returns the reason why even a correct program in `language` fails here, if it does.
    fn fault_in(
        &self,
        language: SourceLanguage,
        builder: &ProgramBuilder,
    ) -> Result<Option<Message>, Error> {
        let mut working = self.working.lock();
        if working.contains(&language) {
            return Ok(None);
        }
        let reason = match try_right_program(language, builder) {
            Err(Error::CannotStart { command, source }) => {
                let name = Path::new(&command).file_name().unwrap_or_default();
                Some(format!("{}: {source}", name.display()))
            }
            Err(Error::Scratch(error)) => Some(error.to_string()),
            other => other?,
        };
        working.extend(reason.is_none().then_some(language));
        let language = language.name().to_owned();
        Ok(reason.map(|reason| Message::ControlFails { language, reason }))
    }
}

/// Builds and runs the textbook's program in `language`, and returns its error if it fails.
fn try_right_program(
    language: SourceLanguage,
    builder: &ProgramBuilder,
) -> Result<Option<String>, Error> {
    let textbook = |syntax| program::source(syntax, Variant::Complete);
    let made = |name, source: String| SourceFile::made(name, &source);
    let file = match language {
        // C that fails to build is retried as C++, which would hide a broken C compiler.
        // `int class` is not valid C++, so it makes that retry fail.
        SourceLanguage::C => made("right.c", format!("int class;\n{}", textbook(Syntax::C))),
        SourceLanguage::Cpp => {
            made("right.cpp", format!("#include <iostream>\n{}", textbook(Syntax::C)))
        }
        SourceLanguage::Java => made("Main.java", textbook(Syntax::Java)),
        SourceLanguage::Python => made("right.py", textbook(Syntax::Python)),
    };
    let program = match builder.build(&Project::new(&file, &[]))? {
        Ok(program) => program,
        Err(BuildFailure::Errors(errors)) => return Ok(Some(first_error(&errors.to_string()))),
        Err(BuildFailure::MissingTool(need)) => return Ok(Some(need.to_string())),
    };
    let template = "{k} {row} {col}".parse().ok();
    let convention = Convention::fixed(template, &[], Base::Zero).expect("it has a template");
    let tester = ProgramTester::new(&builder.runner, &program);
    let problem = tester.test(&convention, &Tiling::clamped(2, Cell::new(1, 3)))?;
    Ok(problem.map(|problem| match problem {
        Problem::Crashed { status, stderr } if stderr.is_empty() => status.to_string(),
        Problem::Crashed { stderr, .. } => first_error(&stderr),
        other => format!("its verdict was '{}'", other.verdict_label()),
    }))
}

/// Returns a reason not to judge a program, if `errors` show a missing module or a system error.
fn excuse_in(errors: &str) -> Option<Message> {
    let names_system = |line: &&str| SYSTEM_ERRORS.iter().any(|sign| line.contains(sign));
    let system_error = errors.lines().find(names_system).and_then(|line| quoted_lines(line).next());
    (missing_module(errors).map(|name| Message::NeedsLibrary { name: printable(name) }))
        .or(system_error.map(|error| Message::MayBeComputer { error }))
}

/// Returns the module that Python could not find. The pupil's own computer may well have it.
fn missing_module(stderr: &str) -> Option<&str> {
    let name = stderr.lines().last()?.strip_prefix("ModuleNotFoundError: No module named ")?;
    Some(name.trim_matches('\''))
}

/// Returns the header, package or Windows name that the compiler's `errors` report as missing.
fn missing_library(errors: &str, project: &Project) -> Option<String> {
    static HEADER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"fatal error: '?([^\s':]+)'?(?:: No such file| file not found)"));
    static PACKAGE: LazyLock<Regex> = LazyLock::new(|| pattern(r"package (\S+) does not exist"));
    static WINDOWS_NAME: LazyLock<Regex> = LazyLock::new(|| {
        let name = r"['‘`]([A-Z]\w{3,})['’]";
        pattern(&format!(
            "(?:unknown type name|undefined reference to|undeclared identifier) {name}|{name} (?:undeclared|was not declared|does not name)"
        ))
    });
    let found = |regex: &Regex| {
        let name = regex.captures(errors)?.iter().skip(1).flatten().next()?;
        Some(name.as_str().to_owned())
    };
    let has = |text: &str| project.files.iter().any(|file| file.text.contains(text));
    (found(&HEADER).filter(|header| has(&format!("<{header}>"))))
        .or_else(|| found(&PACKAGE).filter(|package| has(&format!("import {package}."))))
        .or_else(|| found(&WINDOWS_NAME).filter(|_| has("indows.h")))
}
