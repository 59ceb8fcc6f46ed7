//! The options that `judge` and `trace` share: how a program is given its input, timed and
//! confined.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::streams::{EXIT_ERROR, EXIT_WRONG, tell};
use crate::judge::build::ProgramBuilder;
use crate::judge::convention::{self, Convention};
use crate::judge::homework::Submission;
use crate::judge::launch::{self, Confinement, Runner, Wrapper};
use crate::judge::{Judge, ProgramResult, Requirements};
use crate::text::notation::{Base, printable};
use crate::text::template::InputTemplate;

const MAX_TIMEOUT_SECONDS: f64 = 3600.0;

/// The paragraph about the sandbox in the help of `judge` and `trace`.
pub const SAFETY: &str = "\
On Linux, a program reads only the system and its own submission, writes only in a scratch folder,
has no network, and may use 2 GiB of memory.";

#[derive(Args, Debug)]
pub struct RunOptions {
    /// What each program reads, with {k}, {side}, {row}, {col}, {x} and {y} [default: worked out]
    #[arg(long, value_name = "TEMPLATE", allow_hyphen_values = true)]
    input: Option<InputTemplate>,

    /// Count rows and columns from 0 or from 1 [default: 0, or as each program does]
    #[arg(long, value_enum)]
    pub base: Option<Base>,

    /// How long one run may take
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = read_timeout)]
    pub timeout: Duration,

    /// Prefix every build and run with your own sandbox command, in place of the built-in sandbox; {dir} is the scratch folder
    #[arg(long, value_name = "COMMAND")]
    wrap: Option<Wrapper>,

    /// Run the programs with all your rights, and with no sandbox
    #[arg(long, conflicts_with = "wrap")]
    unconfined: bool,
}

impl RunOptions {
    /// Whether reports count rows and columns from 0 or from 1.
    pub fn base(&self) -> Base {
        self.base.unwrap_or_default()
    }

    /// Makes the [`Judge`] that these options describe, for the files and folders of `homework` or
    /// else for the `command` after `--`.
    ///
    /// If this system has no sandbox, `without_sandbox` is called with the reason. It returns an
    /// error to give up, or `Ok` to run the programs unconfined.
    pub fn judge(
        &self,
        homework: &[PathBuf],
        command: &[OsString],
        max_k: u32,
        without_sandbox: impl FnOnce(io::Error) -> Result<()>,
    ) -> Result<Judge> {
        ensure!(
            self.input.as_ref().is_none_or(InputTemplate::has_placeholder)
                || convention::has_placeholder(command),
            "--input has no placeholder, so it cannot ask for a board; try '{{k}} {{row}} {{col}}'"
        );
        let confinement = match &self.wrap {
            Some(wrapper) => Confinement::Wrapped(wrapper.clone()),
            None if self.unconfined => Confinement::Unconfined,
            None => Confinement::Sandbox,
        };
        let runner = match Runner::new(self.timeout, confinement) {
            Err(launch::Error::CannotConfine(reason)) => {
                without_sandbox(reason)?;
                Runner::new(self.timeout, Confinement::Unconfined)?
            }
            runner => runner?,
        };
        if let Some(message) = runner.wrapper_error().context("--wrap")? {
            bail!("--wrap cannot run even `true`: {message}");
        }
        let builder = ProgramBuilder::new(runner, homework);
        let convention = Convention::fixed(self.input.clone(), command, self.base());
        Ok(Judge::new(builder, Requirements { max_k, convention, base: self.base }))
    }
}

fn read_timeout(text: &str) -> Result<Duration, String> {
    let seconds = text
        .trim_end_matches('s')
        .parse()
        .ok()
        .filter(|&seconds| seconds > 0.0 && seconds <= MAX_TIMEOUT_SECONDS);
    seconds.map(Duration::from_secs_f64).ok_or_else(|| {
        format!("the time must be above 0 and at most {MAX_TIMEOUT_SECONDS} seconds")
    })
}

/// Returns the exit status for `results`. Also names each submission that could not be judged on
/// standard error, where the message will not be lost in a long report.
pub fn exit_code(submissions: &[Submission], results: &[ProgramResult]) -> ExitCode {
    let is_all_correct = results.iter().all(|result| result.verdict.is_correct());
    let mut code = if is_all_correct { ExitCode::SUCCESS } else { ExitCode::from(EXIT_WRONG) };
    for (submission, result) in submissions.iter().zip(results) {
        if let Some(reason) = result.verdict.why_not_judged() {
            let remedy = reason.remedy().map_or(String::new(), |remedy| format!(" {remedy}"));
            tell(&format!(
                "error: {} was not judged. {reason}{remedy}",
                printable(&submission.name)
            ));
            code = ExitCode::from(EXIT_ERROR);
        }
    }
    code
}
