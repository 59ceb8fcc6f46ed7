//! `tromino judge`: runs people's programs on every small board.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::options::{ReportOptions, ScreenOptions};
use super::programs::RunOptions;
use super::report::OutputRules;
use super::report::class_list::ClassList;
use super::report::feedback::Feedback;
use super::report::judgement::ReportWriter;
use super::streams::{EXIT_ERROR, EXIT_WRONG, ProgressMeter, tell, write_verdict};
use super::{programs, trace};
use crate::grade::build::shell_words;
use crate::grade::convention::MAX_K;
use crate::grade::homework::{Homework, Submission, Work};
use crate::grade::judge::{Judge, Judgement, Marking};
use crate::grade::launch;
use crate::grade::launch::process;
use crate::output::Inputs;
use crate::text::Phrase;
use crate::text::notation::printable;
use crate::tui::terminal;

const EXAMPLES: &str = "\
Examples:
  tromino judge cover.c
  tromino judge class.zip --report marks.csv --feedback feedback
  tromino judge homework/* --input '{k} {row} {col}' --base 1
  tromino judge -- node cover.js {k} {row} {col}

Exit status: 0 if every program is correct, 1 if not, 2 if any could not be judged, and 130
after Ctrl-C, which keeps the verdicts that were finished.";

#[derive(Args, Debug)]
#[command(after_help = format!("{}\n\n{EXAMPLES}", programs::SAFETY))]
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

    /// Let --report and --feedback replace files, though never one that is being judged
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    report: ReportOptions,
}

impl JudgePrograms {
    pub fn run(&self) -> Result<ExitCode> {
        let paths: Vec<_> = self.files.iter().flat_map(|pattern| expanded(pattern)).collect();
        let Homework { submissions, account } = self.homework(&paths)?;
        if self.report.view {
            let count = submissions.len();
            ensure!(count == 1, "--view opens the board of one program, but {count} were given");
            terminal::ensure_usable(true)?;
        } else {
            // The full screen has its own way of being suspended, which this would take from it.
            process::suspend_programs_with_us()?;
        }
        let judge = self.running.judge(&self.command, self.max_k, |reason| {
            bail!(
                "programs cannot be confined here, since {reason}. Give a sandbox of your own with \
                 --wrap, or run them with all your rights with --unconfined"
            )
        })?;
        let rules =
            OutputRules { inputs: self.inputs(&paths, &submissions), may_replace: self.force };
        let class_list =
            self.class_list.as_deref().map(|path| ClassList::prepare(path, &rules)).transpose()?;
        let feedback = (self.feedback.as_deref())
            .map(|folder| Feedback::prepare(folder, &submissions, &rules))
            .transpose()?;

        let Outcome { mut markings, is_finished, error } =
            mark_with_progress(&judge, &submissions)?;
        let narrator = ReportWriter {
            language: self.report.language(),
            base: self.running.base(),
            timeout: self.running.timeout,
        };
        // Each of the three is written even if another fails, as the screen does when it has closed.
        let listed = class_list.map(|list| list.write(&narrator, &submissions, &markings));
        let handed_back = feedback.map(|feedback| {
            feedback.write((0..submissions.len()).map(|index| {
                is_finished[index].then(|| narrator.in_full(&submissions[index], &markings[index]))
            }))
        });
        let account: String =
            account.iter().map(|line| narrator.language.say(line) + "\n").collect();
        let verdicts = match &markings[..] {
            [marking] => narrator.in_full(&submissions[0], marking),
            _ => narrator.line_each(&submissions, &markings),
        };
        let shown = write_verdict(&(account + &verdicts));
        listed.transpose()?;
        handed_back.transpose()?;
        if let Some(error) = error {
            return Err(error.into());
        }
        shown?;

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

    fn homework(&self, paths: &[PathBuf]) -> Result<Homework> {
        if !self.command.is_empty() {
            let work = Work::Command(self.command.clone());
            let submissions = vec![Submission { name: shell_words(&self.command), work }];
            return Ok(Homework { submissions, account: Vec::new() });
        }
        let homework = Homework::collect(paths)?;
        if let ([folder], [Submission { name, work: Work::Nothing(_) }]) =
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

    /// All that is read: the `paths` that were named, the command's files, and the sources beside them.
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

/// The files that `pattern` stands for. The shells of Windows leave wildcards to each program.
fn expanded(pattern: &Path) -> Vec<PathBuf> {
    let is_pattern = |text: &&str| text.contains(['*', '?']) && !pattern.exists();
    let matches = pattern.to_str().filter(is_pattern).and_then(|text| glob::glob(text).ok());
    let paths: Vec<_> = matches.into_iter().flatten().flatten().collect();
    if paths.is_empty() { vec![pattern.to_owned()] } else { paths }
}

/// What came of judging, with a marking for each submission even if it was cut short.
struct Outcome {
    markings: Vec<Marking>,
    /// Whether each submission was judged to the end.
    is_finished: Vec<bool>,
    /// What cut it short, if anything did.
    error: Option<launch::Error>,
}

/// Fails only if no submission was finished, since there is then nothing to keep.
fn mark_with_progress(judge: &Judge, submissions: &[Submission]) -> Result<Outcome> {
    let meter = Mutex::new(ProgressMeter::new(submissions.len() > 1).doing("judging"));
    let done = AtomicUsize::new(0);
    let count_one = || {
        if let Ok(mut meter) = meter.lock() {
            meter.report(
                (done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / submissions.len() as f64,
            );
        }
    };
    let results = judge.judge_all(submissions, count_one);
    let is_finished: Vec<_> = results.iter().map(Result::is_ok).collect();
    let mut error = None;
    let mut unfinished = |cause| {
        error.get_or_insert(cause);
        Marking::from(Judgement::NotJudged(Phrase::JudgingInterrupted))
    };
    let markings =
        results.into_iter().map(|result| result.unwrap_or_else(&mut unfinished)).collect();
    match error {
        Some(error) if !is_finished.contains(&true) => Err(error.into()),
        error => Ok(Outcome { markings, is_finished, error }),
    }
}

/// What could not be judged is an error, and is named again where it cannot be missed.
pub fn exit_code(submissions: &[Submission], markings: &[Marking]) -> ExitCode {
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
