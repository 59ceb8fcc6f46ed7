//! `tromino judge`: runs people's programs on every small board.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use clap::Args;
use parking_lot::Mutex;

use super::options::{ReportOptions, ScreenOptions};
use super::programs::RunOptions;
use super::streams::{ProgressMeter, write_verdict};
use super::{programs, trace};
use crate::judge::build::shell_words;
use crate::judge::homework::{Homework, Submission, Work};
use crate::judge::launch::{self, process};
use crate::judge::report::{ClassList, Feedback, OutputRules, ReportWriter};
use crate::judge::text::Message;
use crate::judge::{Judge, ProgramResult, Verdict};
use crate::output::Inputs;
use crate::replay::recorded::MAX_TRACED_K;
use crate::text::notation::printable;
use crate::tui::terminal;

const EXAMPLES: &str = "\
Examples:
  tromino judge cover.c
  tromino judge class.zip --input '{k} {row} {col}' --report marks.csv --feedback feedback
  tromino judge homework/* --input '{side}\\n{row} {col}' --base 1
  tromino judge -- node cover.js {k} {row} {col}

Exit status: 0 if every program is correct, 1 if not, 2 if any could not be judged, and 130
after Ctrl-C, which keeps the verdicts that were finished.";

#[derive(Args, Debug)]
#[command(after_help = format!("{}\n\n{EXAMPLES}", programs::SAFETY))]
pub struct JudgePrograms {
    /// Programs (.c, .cpp, .java, .py, or executables), or folders or zips of one or of a class
    #[arg(value_name = "FILE", required_unless_present = "command", conflicts_with = "command")]
    files: Vec<PathBuf>,

    /// A command that runs any other program; its arguments may have the placeholders of --input
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,

    /// Try every defect from k = 1 up to this
    #[arg(long, value_name = "K", default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_TRACED_K)))]
    max_k: u32,

    #[command(flatten)]
    running: RunOptions,

    /// Also write the verdicts to a .csv or a .json file
    #[arg(long = "report", value_name = "FILE")]
    class_list: Option<PathBuf>,

    /// Also write each program's full report to a file in this folder, to hand back
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,

    /// Let --report and --feedback replace files, though never one that is being judged
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    report: ReportOptions,
}

impl JudgePrograms {
    /// Judges every submission, writes the reports, and returns the exit status.
    pub fn run(&self) -> Result<ExitCode> {
        let paths: Vec<_> =
            self.files.iter().flat_map(|pattern| expand_wildcards(pattern)).collect();
        let Homework { submissions, summary } = self.homework(&paths)?;
        if self.report.view {
            let count = submissions.len();
            ensure!(count == 1, "--view opens the board of one program, but {count} were given");
            terminal::ensure_usable(true)?;
        } else {
            // With `--view`, this call would override the full screen's own handling of Ctrl-Z.
            process::suspend_programs_with_us()?;
        }
        let judge = self.running.judge(&paths, &self.command, self.max_k, |reason| {
            bail!(
                "programs cannot be confined here, since {reason}. Give a sandbox of your own with \
                 --wrap, or run them with all your rights with --unconfined"
            )
        })?;
        let rules =
            OutputRules { inputs: self.inputs(&paths, &submissions), may_replace: self.force };
        let class_list = self
            .class_list
            .as_deref()
            .map(|path| ClassList::prepare(path, &rules, self.running.base()))
            .transpose()?;
        let feedback = (self.feedback.as_deref())
            .map(|folder| Feedback::prepare(folder, &submissions, &rules))
            .transpose()?;

        let JudgingResult { mut results, is_finished, error } =
            mark_with_progress(&judge, &submissions)?;
        let writer =
            ReportWriter { language: self.report.language(), timeout: self.running.timeout };
        // Try all three outputs before returning an error, so that a closed stdout loses no file.
        let list_written = class_list.map(|list| list.write(&writer, &submissions, &results));
        let feedback_written = feedback.map(|feedback| {
            feedback.write((0..submissions.len()).map(|index| {
                is_finished[index].then(|| writer.in_full(&submissions[index], &results[index]))
            }))
        });
        let summary: String =
            summary.iter().map(|line| line.in_language(writer.language) + "\n").collect();
        let verdicts = match &results[..] {
            [result] => writer.in_full(&submissions[0], result),
            _ => writer.line_each(&submissions, &results),
        };
        let shown = write_verdict(&(summary + &verdicts));
        list_written.transpose()?;
        feedback_written.transpose()?;
        if let Some(error) = error {
            return Err(error.into());
        }
        shown?;

        let code = programs::exit_code(&submissions, &results);
        if let Some(result) = results.pop().filter(|_| self.report.view) {
            self.view(judge, result)?;
        }
        Ok(code)
    }

    /// Opens the trace for `--view`. Opens the printed board instead if there is no trace, or if
    /// the function is right and only the printed board is wrong.
    fn view(&self, judge: Judge, result: ProgramResult) -> Result<()> {
        let has_wrong_function = result.has_wrong_function();
        let board = result.verdict.into_board();
        let has_wrong_board = board.as_ref().is_some_and(|verdict| !verdict.is_correct());
        let shows_more = has_wrong_function || (result.function.is_some() && !has_wrong_board);
        let screen = ScreenOptions {
            look: self.report.look.clone(),
            link: self.report.link.clone(),
            ..ScreenOptions::default()
        };
        if shows_more
            && trace::open(&judge, &expand_wildcards(&self.files[0])[0], &screen, None)?.is_none()
        {
            return Ok(());
        }
        drop(judge);
        board.map_or(Ok(()), |verdict| self.report.view_if_wanted(verdict, result.base))
    }

    /// The submissions to judge: the command after `--`, or else what is found in `paths`.
    fn homework(&self, paths: &[PathBuf]) -> Result<Homework> {
        if !self.command.is_empty() {
            let work = Work::Command(self.command.clone());
            let name = shell_words(&self.command);
            let submissions = vec![Submission { name, pupil: String::new(), work }];
            return Ok(Homework { submissions, summary: Vec::new() });
        }
        let homework = Homework::collect(paths)?;
        if let ([folder], [Submission { name, work: Work::Nothing(_), .. }]) =
            (paths, &homework.submissions[..])
        {
            ensure!(
                !folder.is_dir(),
                "{} has no .c, .cpp, .java or .py file in it",
                printable(name)
            );
        }
        Ok(homework)
    }

    /// The files that a report must never replace: `paths`, the sources, and files in the command.
    fn inputs(&self, paths: &[PathBuf], submissions: &[Submission]) -> Inputs {
        let sources = submissions.iter().flat_map(|submission| match &submission.work {
            Work::Source(project) => &project.files[..],
            _ => &[],
        });
        let on_disk =
            sources.filter(|file| !file.location.is_zipped).map(|file| &*file.location.path);
        let in_command = self.command.iter().map(Path::new).filter(|path| path.is_file());
        Inputs::new(paths.iter().map(PathBuf::as_path).chain(on_disk).chain(in_command))
    }
}

/// Expands wildcards, which Windows shells do not. A pattern with no match is returned unchanged.
fn expand_wildcards(pattern: &Path) -> Vec<PathBuf> {
    let is_pattern = |text: &&str| text.contains(['*', '?']) && !pattern.exists();
    let matches = pattern.to_str().filter(is_pattern).and_then(|text| glob::glob(text).ok());
    let paths: Vec<_> = matches.into_iter().flatten().flatten().collect();
    if paths.is_empty() { vec![pattern.to_owned()] } else { paths }
}

/// A result for each submission, even if judging was cut short.
struct JudgingResult {
    results: Vec<ProgramResult>,
    /// Whether each submission was judged to the end.
    is_finished: Vec<bool>,
    /// The error that cut the judging short, if any.
    error: Option<launch::Error>,
}

/// Judges `submissions` with a progress meter. It fails only if none of them was finished.
fn mark_with_progress(judge: &Judge, submissions: &[Submission]) -> Result<JudgingResult> {
    let meter = Mutex::new(ProgressMeter::new(submissions.len() > 1).doing("judging"));
    let outcomes = judge.judge_all(submissions, |share| meter.lock().report(share));
    let is_finished: Vec<_> = outcomes.iter().map(Result::is_ok).collect();
    let mut error = None;
    let mut unfinished = |cause| {
        error.get_or_insert(cause);
        ProgramResult::from(Verdict::NotJudged(Message::JudgingInterrupted))
    };
    let results =
        outcomes.into_iter().map(|outcome| outcome.unwrap_or_else(&mut unfinished)).collect();
    match error {
        Some(error) if !is_finished.contains(&true) => Err(error.into()),
        error => Ok(JudgingResult { results, is_finished, error }),
    }
}
