//! `tromino judge`: runs people's programs on every small board.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::Args;

use super::names::Named;
use super::options::ReportOptions;
use super::progress::ProgressMeter;
use super::report::class_list::ClassList;
use super::report::judgement::Narrator;
use super::streams::{EXIT_WRONG, write_verdict};
use crate::grade::judge::{self, Convention, Judge, Judgement, Runner, Submission, Wrapper};
use crate::grade::template::InputTemplate;
use crate::text::notation::{Base, printable};
use crate::tui::terminal;

/// What a shell gives for a program that Ctrl-C has ended.
const EXIT_INTERRUPTED: u8 = 130;
const MAX_TIMEOUT_SECONDS: f64 = 3600.0;

const EXAMPLES: &str = "\
The programs run with your rights, and can read or change whatever you can. For code that you do
not trust, give --wrap a sandbox.

Examples:
  tromino judge cover.c
  tromino judge homework/* --input '{k} {row} {col}' --base 1 --report marks.csv
  tromino judge -- node cover.js {k} {row} {col}

Exit status: 0 if every program is correct, 1 if not, 2 if they could not be judged.";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct JudgePrograms {
    /// Programs: .c, .cpp, .java, .py, or executables
    #[arg(value_name = "FILE", required_unless_present = "command", conflicts_with = "command")]
    files: Vec<PathBuf>,

    /// Any other program; its words may have the placeholders of --input
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,

    /// What each program reads, with {k}, {side}, {row}, {col}, {x} and {y} [default: worked out]
    #[arg(long, value_name = "TEMPLATE", allow_hyphen_values = true)]
    input: Option<InputTemplate>,

    /// Count rows and columns from 0 or from 1 [default: 0, or as each program does]
    #[arg(long, value_parser = Base::parser())]
    base: Option<Base>,

    /// Try every defect from k = 1 up to this
    #[arg(long, value_name = "K", default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..=i64::from(judge::MAX_K)))]
    max_k: u32,

    /// How long one run may take
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = read_timeout)]
    timeout: Duration,

    /// Put this before every build and run; {dir} is the scratch folder
    #[arg(long, value_name = "COMMAND")]
    wrap: Option<Wrapper>,

    /// Also write the verdicts to a .csv or a .json file
    #[arg(long = "report", value_name = "FILE")]
    class_list: Option<PathBuf>,

    #[command(flatten)]
    report: ReportOptions,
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

impl JudgePrograms {
    pub fn run(&self) -> Result<ExitCode> {
        let submissions = self.submissions()?;
        if self.report.view {
            if submissions.len() > 1 {
                bail!(
                    "--view opens the board of one program, but {} were given",
                    submissions.len()
                );
            }
            terminal::ensure_usable(true)?;
        }
        let class_list = self.class_list.as_deref().map(ClassList::prepare).transpose()?;
        let mut judgements = match self.judge(&submissions) {
            Err(error) if matches!(error.downcast_ref(), Some(judge::Error::Interrupted)) => {
                return Ok(ExitCode::from(EXIT_INTERRUPTED));
            }
            other => other?,
        };

        let base = self.base.unwrap_or_default();
        let narrator = Narrator { language: self.report.language(), base, timeout: self.timeout };
        let is_all_correct =
            judgements.iter().all(|judgement| matches!(judgement, Judgement::Correct { .. }));
        write_verdict(&match &judgements[..] {
            [judgement] => narrator.in_full(&submissions[0], judgement),
            _ => narrator.line_each(&submissions, &judgements),
        })?;
        if let Some(class_list) = class_list {
            class_list.write(&narrator, &submissions, &judgements)?;
        }
        if let Some(verdict) = judgements.pop().and_then(Judgement::into_board) {
            self.report.view_if_wanted(verdict, base)?;
        }
        Ok(if is_all_correct { ExitCode::SUCCESS } else { ExitCode::from(EXIT_WRONG) })
    }

    /// The programs, once it is certain that they and their tools are there.
    fn submissions(&self) -> Result<Vec<Submission>> {
        if !self.command.is_empty() {
            return Ok(vec![Submission::Command(self.command.clone())]);
        }
        let submission = |path: &PathBuf| {
            let name = printable(&path.display().to_string());
            let facts = path.metadata().with_context(|| name.clone())?;
            if facts.is_dir() && self.files.len() == 1 {
                bail!(
                    "{name} is a folder; name the programs in it, as in {}/*",
                    name.trim_end_matches('/')
                );
            }
            let submission = Submission::File(path.clone());
            match submission.missing_tool() {
                Some(tool) => bail!("{name} needs {tool}, which is not on PATH"),
                None => Ok(submission),
            }
        };
        self.files.iter().map(submission).collect()
    }

    fn judge(&self, submissions: &[Submission]) -> Result<Vec<Judgement>> {
        let has_placeholder = self.input.iter().any(InputTemplate::has_placeholder)
            || submissions.iter().any(Submission::has_placeholder);
        if self.input.is_some() && !has_placeholder {
            bail!(
                "--input has no placeholder, so it cannot ask for a board; try '{{k}} {{row}} {{col}}'"
            );
        }
        let runner = Runner::new(self.timeout, self.wrap.clone().unwrap_or_default())?;
        if let Some(complaint) = runner.wrapper_complaint().context("--wrap")? {
            bail!("--wrap cannot run even `true`: {complaint}");
        }
        let convention =
            Convention::fixed(self.input.clone(), submissions, self.base.unwrap_or_default());
        let judge = Judge { runner, max_k: self.max_k, convention, base: self.base };

        let progress = Mutex::new((0, ProgressMeter::new(submissions.len() > 1).doing("judging")));
        let count_one = || {
            if let Ok(mut progress) = progress.lock() {
                let (done, meter) = &mut *progress;
                *done += 1;
                meter.report(f64::from(*done) / submissions.len() as f64);
            }
        };
        Ok(judge.judge_all(submissions, count_one)?)
    }
}
