//! `tromino judge`: runs people's programs on every small board.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::options::{ReportOptions, ScreenOptions};
use super::programs::{self, RunOptions};
use super::progress::ProgressMeter;
use super::report::class_list::ClassList;
use super::report::feedback::Feedback;
use super::report::judgement::Narrator;
use super::streams::{EXIT_ERROR, EXIT_WRONG, tell, write_verdict};
use super::trace;
use crate::grade::build::shell_words;
use crate::grade::convention::MAX_K;
use crate::grade::homework::{Collector, Submission, Work};
use crate::grade::judge::{Judge, Judgement, Marking};
use crate::grade::launch::process;
use crate::text::Phrase;
use crate::text::notation::printable;
use crate::tui::terminal;

const EXAMPLES: &str = "\
Examples:
  tromino judge cover.c
  tromino judge class.zip --report marks.csv --feedback feedback
  tromino judge homework/* --input '{k} {row} {col}' --base 1
  tromino judge -- node cover.js {k} {row} {col}

Exit status: 0 if every program is correct, 1 if not, 2 if any could not be judged.";

#[derive(Args, Debug)]
#[command(after_help = format!("{}\n\n{EXAMPLES}", programs::WARNING))]
pub struct JudgePrograms {
    /// Programs (.c, .cpp, .java, .py, or executables), or folders or zips of one or of a class
    #[arg(value_name = "FILE", required_unless_present = "command", conflicts_with = "command")]
    files: Vec<PathBuf>,

    /// Any other program; its words may have the placeholders of --input
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,

    /// Try every defect from k = 1 up to this
    #[arg(long, value_name = "K", default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_K)))]
    max_k: u32,

    #[command(flatten)]
    running: RunOptions,

    /// Also write the verdicts to a .csv or a .json file
    #[arg(long = "report", value_name = "FILE")]
    class_list: Option<PathBuf>,

    /// Also write each program's full report to a file in this folder, to hand back
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,

    #[command(flatten)]
    report: ReportOptions,
}

/// All that is to be judged, and how the folders and zips among it were divided.
#[derive(Default)]
struct Homework {
    submissions: Vec<Submission>,
    accounts: Vec<Phrase>,
}

impl JudgePrograms {
    pub fn run(&self) -> Result<ExitCode> {
        let Homework { submissions, accounts } = self.homework()?;
        if self.report.view {
            let count = submissions.len();
            ensure!(count == 1, "--view opens the board of one program, but {count} were given");
            terminal::ensure_usable(true)?;
        } else {
            // The full screen has its own way of being suspended, which this would take from it.
            process::suspend_programs_with_us()?;
        }
        let class_list = self.class_list.as_deref().map(ClassList::prepare).transpose()?;
        let feedback = self
            .feedback
            .as_deref()
            .map(|folder| Feedback::prepare(folder, &submissions))
            .transpose()?;
        let judge = self.running.judge(&submissions, self.max_k)?;
        let mut markings = mark_with_progress(&judge, &submissions)?;

        let narrator = Narrator {
            language: self.report.language(),
            base: self.running.base(),
            timeout: self.running.timeout,
        };
        let accounts: String =
            accounts.iter().map(|account| narrator.language.say(account) + "\n").collect();
        let verdicts = match &markings[..] {
            [marking] => narrator.in_full(&submissions[0], marking),
            _ => narrator.line_each(&submissions, &markings),
        };
        write_verdict(&(accounts + &verdicts))?;
        if let Some(class_list) = class_list {
            class_list.write(&narrator, &submissions, &markings)?;
        }
        if let Some(feedback) = feedback {
            feedback.write(
                submissions
                    .iter()
                    .zip(&markings)
                    .map(|(own, marking)| narrator.in_full(own, marking)),
            )?;
        }
        let code = exit_code(&submissions, &markings);
        if let Some(marking) = markings.pop().filter(|_| self.report.view) {
            self.view(judge, marking)?;
        }
        Ok(code)
    }

    /// Opens the trace, unless there is none or the fault lies only in the board that was printed.
    fn view(&self, judge: Judge, marking: Marking) -> Result<()> {
        let board = marking.judgement.into_board();
        let has_wrong_board = board.as_ref().is_some_and(|verdict| !verdict.is_correct());
        let shows_more =
            marking.function.is_some_and(|function| function.failure.is_some() || !has_wrong_board);
        let screen = ScreenOptions {
            look: self.report.look.clone(),
            link: self.report.link.clone(),
            ..ScreenOptions::default()
        };
        if shows_more && trace::open(&judge, &expanded(&self.files[0])[0], &screen)? {
            return Ok(());
        }
        drop(judge);
        board.map_or(Ok(()), |verdict| self.report.view_if_wanted(verdict, self.running.base()))
    }

    fn homework(&self) -> Result<Homework> {
        let mut homework = Homework::default();
        if !self.command.is_empty() {
            let work = Work::Command(self.command.clone());
            homework.submissions.push(Submission { name: shell_words(&self.command), work });
        }
        let mut collector = Collector::default();
        for path in self.files.iter().flat_map(|pattern| expanded(pattern)) {
            let name = printable(&path.display().to_string());
            let division = collector.collect(&path).with_context(|| name.clone())?;
            let is_empty =
                matches!(division.submissions[..], [Submission { work: Work::Nothing(_), .. }]);
            ensure!(
                !(is_empty && path.is_dir() && self.files == [path.clone()]),
                "{name} has no .c, .cpp, .java or .py file in it"
            );
            homework.submissions.extend(division.submissions);
            homework.accounts.extend(division.account);
        }
        Ok(homework)
    }
}

/// The files that `pattern` stands for. The shells of Windows leave wildcards to each program.
fn expanded(pattern: &Path) -> Vec<PathBuf> {
    let is_pattern = |text: &&str| text.contains(['*', '?']) && !pattern.exists();
    let matches = pattern.to_str().filter(is_pattern).and_then(|text| glob::glob(text).ok());
    let paths: Vec<_> = matches.into_iter().flatten().flatten().collect();
    if paths.is_empty() { vec![pattern.to_owned()] } else { paths }
}

fn mark_with_progress(judge: &Judge, submissions: &[Submission]) -> Result<Vec<Marking>> {
    let meter = Mutex::new(ProgressMeter::new(submissions.len() > 1).doing("judging"));
    let done = AtomicUsize::new(0);
    let count_one = || {
        if let Ok(mut meter) = meter.lock() {
            meter.report(
                (done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / submissions.len() as f64,
            );
        }
    };
    Ok(judge.judge_all(submissions, count_one)?)
}

/// What could not be judged is an error, and is named again where it cannot be missed.
fn exit_code(submissions: &[Submission], markings: &[Marking]) -> ExitCode {
    let is_all_correct = markings.iter().all(|marking| marking.judgement.is_correct());
    let mut code = if is_all_correct { ExitCode::SUCCESS } else { ExitCode::from(EXIT_WRONG) };
    for (submission, marking) in submissions.iter().zip(markings) {
        if let Judgement::NotJudged(reason) = &marking.judgement {
            tell(&format!("error: {} was not judged. {reason}", printable(&submission.name)));
            code = ExitCode::from(EXIT_ERROR);
        }
    }
    code
}
