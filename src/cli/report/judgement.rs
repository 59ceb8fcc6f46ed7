//! What became of programs, in words.

use std::time::Duration;

use crate::grade::check::{Cause, Verdict};
use crate::grade::judge::{Channel, Convention, Failure, Judgement, Mark, Problem, Submission};
use crate::text::notation::{Base, Notation, printable};
use crate::text::{self, Language, Phrase};

/// How much is quoted of what a compiler or a program said.
const MAX_QUOTED_LINES: usize = 6;
const MAX_QUOTED_CHARACTERS: usize = 160;
/// A name that is longer than this does not widen its column.
const MAX_NAME_WIDTH: usize = 40;
const VERDICT_WIDTH: usize = "ignores-input".len();

pub struct Narrator {
    pub language: Language,
    pub base: Base,
    pub timeout: Duration,
}

impl Narrator {
    /// The whole story of one program.
    pub fn in_full(&self, submission: &Submission, judgement: &Judgement) -> String {
        let mut lines = vec![format!("{}: {}", printable(&submission.name()), judgement.name())];
        match judgement {
            Judgement::NoBuild(message) => {
                lines.extend(quoted_lines(message).take(MAX_QUOTED_LINES).map(indented))
            }
            Judgement::IgnoresInput(verdict) => {
                lines.push(self.say(Phrase::PrintsOneBoard));
                lines.extend(self.board(verdict));
            }
            Judgement::Correct { convention, .. } => {
                lines.extend([self.convention(convention), self.summary(judgement)])
            }
            Judgement::Failed(failure) => lines.extend(self.failure(submission, failure)),
        }
        lines.join("\n") + "\n"
    }

    /// A line for each program, and then how many are correct.
    pub fn line_each(&self, submissions: &[Submission], judgements: &[Judgement]) -> String {
        let names: Vec<_> =
            submissions.iter().map(|submission| printable(&submission.name())).collect();
        let width = names
            .iter()
            .map(|name| text::width(name))
            .filter(|&width| width <= MAX_NAME_WIDTH)
            .max()
            .unwrap_or(0);
        let line = |(name, judgement): (&String, &Judgement)| {
            let cause = cause_name(judgement).map_or(String::new(), |name| format!("  {name}"));
            let input = convention_of(judgement).map_or(String::new(), |convention| {
                format!("  [{}]", self.short_convention(convention))
            });
            format!(
                "{}  {:VERDICT_WIDTH$}  {}{cause}{input}\n",
                text::pad(name, width),
                judgement.name(),
                self.summary(judgement)
            )
        };
        let correct = judgements
            .iter()
            .filter(|judgement| matches!(judgement, Judgement::Correct { .. }))
            .count();
        names.iter().zip(judgements).map(line).collect::<String>()
            + &self.say(Phrase::ClassTally { correct, count: judgements.len() })
            + "\n"
    }

    /// The gist of a judgement, for a line or a cell of a table.
    pub fn summary(&self, judgement: &Judgement) -> String {
        match judgement {
            Judgement::NoBuild(message) => {
                let error =
                    quoted_lines(message).find(|line| line.to_lowercase().contains("error"));
                error.or_else(|| quoted_lines(message).next()).unwrap_or_default()
            }
            Judgement::IgnoresInput(verdict) => {
                self.say(super::headline(verdict, Notation::full(self.base)))
            }
            Judgement::Correct { boards, .. } => {
                self.say(Phrase::AllBoardsRight { count: *boards })
            }
            Judgement::Failed(failure) => {
                let smallest = self.say(self.smallest(failure));
                let Problem::Crashed { status, stderr } = &failure.problem else { return smallest };
                format!(
                    "{smallest} {}",
                    error_named_in(stderr).unwrap_or_else(|| status.to_string())
                )
            }
        }
    }

    pub fn short_convention(&self, convention: &Convention) -> String {
        let input = match &convention.channel {
            Channel::Stdin(template) => printable(&template.to_string()),
            Channel::Arguments(template) => format!("-- {template}"),
            Channel::Command => "--".to_owned(),
        };
        if convention.gives_defect {
            self.say(Phrase::InputFrom { input, base: convention.base.show(0) })
        } else {
            input
        }
    }

    fn say(&self, phrase: Phrase) -> String {
        self.language.say(&phrase)
    }

    fn convention(&self, convention: &Convention) -> String {
        let base = convention.base.show(0);
        self.say(match &convention.channel {
            Channel::Stdin(template) | Channel::Arguments(template) if !convention.gives_defect => {
                Phrase::TakesSizeOnly { template: printable(&template.to_string()) }
            }
            Channel::Stdin(template) => {
                Phrase::ReadsInput { template: printable(&template.to_string()), base }
            }
            Channel::Arguments(template) => {
                Phrase::TakesArguments { template: template.to_string(), base }
            }
            Channel::Command => Phrase::TakesOwnArguments { base },
        })
    }

    fn smallest(&self, failure: &Failure) -> Phrase {
        let k = failure.tiling.k();
        match failure.defect() {
            Some(defect) => Phrase::FailsAt { k, cell: Notation::full(self.base).cell(defect) },
            None => Phrase::FailsAtSize { k },
        }
    }

    fn failure(&self, submission: &Submission, failure: &Failure) -> Vec<String> {
        let known = failure.is_convention_known.then(|| self.convention(&failure.convention));
        let mut lines = Vec::from_iter(known);
        lines.extend([
            self.say(self.smallest(failure)),
            self.say(Phrase::ToRepeat),
            indented(failure.convention.shell_command(submission, &failure.tiling)),
            String::new(),
        ]);
        lines.extend(self.problem(&failure.problem));
        // This comes last, because the input is seldom what is wrong.
        if !failure.is_convention_known {
            lines.push(self.say(Phrase::NoConventionFound));
        }
        if let Some(verdict) = &failure.evidence {
            lines.push(self.say(Phrase::LargerBoardShows {
                size: Notation::dimensions(verdict.board.size()),
            }));
            lines.extend(
                verdict
                    .cause()
                    .into_iter()
                    .flat_map(Cause::describe)
                    .map(|phrase| self.say(phrase)),
            );
        }
        if failure.convention.gives_defect {
            lines.extend([String::new(), self.say(Phrase::MapOfDefects)]);
            lines.extend(
                failure.map.chunks(failure.tiling.side() as usize).map(map_row).map(indented),
            );
        }
        lines
    }

    fn problem(&self, problem: &Problem) -> Vec<String> {
        match problem {
            Problem::Wrong(verdict) => self.board(verdict),
            Problem::Crashed { status, stderr } => {
                let crash = self.say(Phrase::ItCrashed { status: status.to_string() });
                [crash].into_iter().chain(both_ends(stderr).into_iter().map(indented)).collect()
            }
            Problem::Timeout => vec![
                self.say(Phrase::ItTimedOut { seconds: self.timeout.as_secs_f64().to_string() }),
            ],
            Problem::Endless => vec![self.say(Phrase::ItNeverStopped)],
            Problem::Unreadable(reason) => {
                vec![self.say(Phrase::ItIsUnreadable { reason: reason.clone() })]
            }
        }
    }

    /// The board itself if it is small, and the report on it.
    fn board(&self, verdict: &Verdict) -> Vec<String> {
        const MAX_SIDE_SHOWN: u64 = 16;
        let board = &verdict.board;
        let mut lines = Vec::new();
        if board.size().rows.max(board.size().cols) <= MAX_SIDE_SHOWN && !verdict.is_list {
            let labels: Vec<_> = board.labels().iter().map(|&label| board.show(label)).collect();
            let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0);
            let row = |row: &[String]| {
                row.iter().map(|label| format!("{label:>width$}")).collect::<Vec<_>>().join(" ")
            };
            lines.extend(labels.chunks(board.size().cols as usize).map(row).map(indented));
        }
        lines.extend(super::write(verdict, self.base, self.language).lines().map(String::from));
        lines
    }
}

pub fn cause_name(judgement: &Judgement) -> Option<&'static str> {
    judgement.telling_board()?.cause().map(Cause::name)
}

/// The convention that the program was seen to follow, or was told to.
pub fn convention_of(judgement: &Judgement) -> Option<&Convention> {
    match judgement {
        Judgement::Correct { convention, .. } => Some(convention),
        Judgement::Failed(failure) => failure.is_convention_known.then_some(&failure.convention),
        Judgement::NoBuild(_) | Judgement::IgnoresInput(_) => None,
    }
}

fn map_row(marks: &[Mark]) -> String {
    let symbol = |mark: &Mark| match mark {
        Mark::Passed => ".",
        Mark::Failed => "X",
        Mark::Untried => "?",
    };
    marks.iter().map(symbol).collect::<Vec<_>>().join(" ")
}

fn indented(line: String) -> String {
    format!("  {line}")
}

/// The first and last lines of what a program said as it crashed. Java names its error first.
/// Python names it last, after the two innermost calls, of which either may hold the mistake.
fn both_ends(stderr: &str) -> Vec<String> {
    const FIRST_LINES: usize = 2;
    const LAST_LINES: usize = 6;
    let mut lines: Vec<_> = quoted_lines(stderr).collect();
    if lines.len() > FIRST_LINES + LAST_LINES + 1 {
        lines.splice(FIRST_LINES..lines.len() - LAST_LINES, ["...".to_owned()]);
    }
    lines
}

/// The line in which a crashed program names its error, if it does.
fn error_named_in(stderr: &str) -> Option<String> {
    let names_error = |line: &String| line.contains("Error") || line.contains("Exception");
    quoted_lines(stderr).filter(names_error).last()
}

/// The lines of `text` that say anything, made safe to show.
fn quoted_lines(text: &str) -> impl Iterator<Item = String> {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    lines.map(|line| {
        printable(&line.replace('\t', " ").chars().take(MAX_QUOTED_CHARACTERS).collect::<String>())
    })
}
