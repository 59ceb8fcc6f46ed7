//! The judgements of programs, in words.

use std::time::Duration;

use crate::board::tiling::Tiling;
use crate::grade::build::{error_named_in, first_and_last_lines, first_error, from_first_error};
use crate::grade::check::Verdict;
use crate::grade::convention::{Channel, Convention};
use crate::grade::homework::Submission;
use crate::grade::judge::{
    BoardResult, Failure, FunctionReport, Judgement, Marking, Problem, Score,
};
use crate::grade::launch::MAX_MEMORY_GIBIBYTES;
use crate::text::notation::{Base, Notation, printable};
use crate::text::{self, Language, Phrase, Term};

/// A name that is longer than this does not widen its column.
const MAX_NAME_WIDTH: usize = 40;
const VERDICT_WIDTH: usize = "ignores-input".len();

/// Puts judgements into words.
pub struct ReportWriter {
    pub language: Language,
    pub base: Base,
    /// The time limit, which the report on a timeout names.
    pub timeout: Duration,
}

impl ReportWriter {
    /// The full report on one program.
    pub fn in_full(&self, submission: &Submission, marking: &Marking) -> String {
        let judgement = &marking.judgement;
        let mut lines =
            vec![format!("{}: {}", printable(&submission.name), self.verdict(judgement))];
        // The pupil's own line is what they need first.
        let function = marking.function.as_ref().filter(|_| !has_passed_every_board(judgement));
        let (first, last) = match function {
            Some(function) if !function.lines.is_empty() => (self.function(function), Vec::new()),
            other => {
                (Vec::new(), other.map(|function| self.function(function)).unwrap_or_default())
            }
        };
        lines.extend(first.iter().cloned().chain(first.first().map(|_| String::new())));
        match judgement {
            Judgement::NotJudged(_) | Judgement::InputUnclear => {
                lines.push(self.summary_of_output(marking))
            }
            Judgement::NoBuild(message) => lines
                .extend(from_first_error(&self.language.say(message)).into_iter().map(indented)),
            Judgement::IgnoresInput(verdict) => {
                lines.push(self.say(Phrase::PrintsOneBoard));
                lines.extend(self.board(verdict));
            }
            Judgement::Correct(convention) => {
                lines.extend([self.convention(convention), self.summary(marking)])
            }
            Judgement::WrongFunction { convention, .. } => {
                lines.extend(convention.iter().map(|own| self.convention(own)));
                lines.push(self.summary_of_output(marking));
            }
            Judgement::Failed(failure) => {
                lines.extend(self.failure(failure));
                let Score { passed, tried } = marking.score;
                lines.push(self.say(Phrase::BoardsPassed { passed, tried }));
            }
        }
        lines.extend(last);
        lines.extend(self.notes(marking).into_iter().map(|text| self.say(Phrase::Note { text })));
        lines.join("\n") + "\n"
    }

    /// The verdict in a word or two.
    pub fn verdict(&self, judgement: &Judgement) -> &'static str {
        self.language.term(judgement.term())
    }

    /// A line for each program, and then how many are correct.
    pub fn line_each(&self, submissions: &[Submission], markings: &[Marking]) -> String {
        let names: Vec<_> =
            submissions.iter().map(|submission| printable(&submission.name)).collect();
        let widths = names.iter().map(|name| text::width(name));
        let width = widths.filter(|&width| width <= MAX_NAME_WIDTH).max().unwrap_or(0);
        let line = |(name, marking): (&String, &Marking)| {
            let judgement = &marking.judgement;
            let cause =
                judgement.cause().map_or(String::new(), |cause| format!("  {}", cause.name()));
            let input = judgement.convention().map(|convention| self.short_convention(convention));
            let guess =
                || self.guess(judgement).map(|input| self.say(Phrase::GuessedInput { input }));
            let input = input.or_else(guess).map_or(String::new(), |input| format!("  [{input}]"));
            format!(
                "{}  {}  {}{cause}{input}\n",
                text::pad(name, width),
                text::pad(self.verdict(judgement), VERDICT_WIDTH),
                self.summary(marking)
            )
        };
        let correct = markings.iter().filter(|marking| marking.judgement.is_correct()).count();
        names.iter().zip(markings).map(line).collect::<String>()
            + &self.say(Phrase::ClassTally { correct, count: markings.len() })
            + "\n"
    }

    /// A sentence or two on a judgement, for a line or a cell of a table.
    pub fn summary(&self, marking: &Marking) -> String {
        let function =
            marking.function.as_ref().filter(|_| !has_passed_every_board(&marking.judgement));
        let of_function = function.map(|function| {
            let name = function.name.clone();
            let numbers: Vec<_> =
                function.lines.iter().map(|line| line.number.to_string()).collect();
            self.say(match function.failure {
                None => Phrase::FunctionIsRight { name, count: function.score.tried },
                Some(_) if numbers.is_empty() => Phrase::FunctionIsWrong { name },
                Some(_) => Phrase::FunctionIsWrongAt { name, lines: numbers.join(", ") },
            })
        });
        let of_output = self.summary_of_output(marking);
        // An error that a program gave has no full stop.
        let stop = if of_output.ends_with(['.', '。']) { "" } else { "." };
        of_function.map_or(of_output.clone(), |sentence| format!("{of_output}{stop} {sentence}"))
    }

    fn summary_of_output(&self, marking: &Marking) -> String {
        match &marking.judgement {
            Judgement::NotJudged(reason) => self.language.say(reason),
            Judgement::InputUnclear => self.say(Phrase::InputIsUnclear),
            Judgement::NoBuild(message) => first_error(&self.language.say(message)),
            Judgement::IgnoresInput(verdict) => {
                let size = Notation::dimensions(verdict.board.size());
                self.say(if verdict.is_correct() {
                    Phrase::FixedBoardIsRight { size }
                } else {
                    Phrase::FixedBoardIsWrong { size }
                })
            }
            Judgement::WrongFunction { convention: Some(_), .. } => {
                self.say(Phrase::OwnBoardsHideIt)
            }
            Judgement::WrongFunction { convention: None, tiling } => self.say(Phrase::FailsAt {
                k: tiling.k(),
                cell: Notation::full(self.base).cell(tiling.defect()),
            }),
            Judgement::Correct(_) => {
                self.say(Phrase::AllBoardsRight { count: marking.score.tried })
            }
            Judgement::Failed(failure) => {
                let detail = match &failure.problem {
                    Problem::Crashed { status, stderr } => {
                        Some(error_named_in(stderr).unwrap_or_else(|| status.to_string()))
                    }
                    Problem::Unreadable(_) | Problem::OpensWindow | Problem::OutOfMemory => {
                        self.problem(failure).pop()
                    }
                    _ => self.wrong_size(failure),
                };
                let sentences: Vec<_> =
                    [self.say(self.smallest(failure))].into_iter().chain(detail).collect();
                sentences.join(" ")
            }
        }
    }

    /// What the traces show, with each line that is to blame and what it does.
    fn function(&self, function: &FunctionReport) -> Vec<String> {
        let name = function.name.clone();
        let Score { passed, tried } = function.score;
        let Some(failure) = &function.failure else {
            return vec![self.say(Phrase::FunctionIsRight { name, count: tried })];
        };
        let notation = Notation::full(self.base);
        let on_board = |tiling: Tiling, sentences: Vec<Phrase>| {
            let board = Phrase::OnBoard { k: tiling.k(), cell: notation.cell(tiling.defect()) };
            let said: Vec<_> = sentences.into_iter().map(|sentence| self.say(sentence)).collect();
            indented(self.say(board) + &said.join(self.language.term(Term::Space)))
        };
        let mut lines =
            vec![self.say(Phrase::FunctionFails { name, count: tried - passed, tried })];
        let as_code = |text: &str| printable(&text.replace('\t', " "));
        for line in &function.lines {
            lines.push(as_code(&format!("  {}:{}: {}", line.file, line.number, line.text)));
            let what_happens = Some(line.describe(notation)).filter(|own| !own.is_empty());
            let what_happens = what_happens.unwrap_or_else(|| vec![failure.what_happens.clone()]);
            lines.push(indented(on_board(line.tiling, what_happens)));
        }
        lines.push(match function.lines.first().map(|line| &line.repair) {
            None => on_board(failure.tiling, vec![failure.what_happens.clone()]),
            Some(None) => self.say(Phrase::NoRepairIsKnown),
            Some(Some(edit)) => {
                self.say(Phrase::LineAsMended { code: format!("\n  {}", as_code(&edit.new_line)) })
            }
        });
        lines
    }

    /// What was forgiven, guessed or noticed on the way.
    pub fn notes(&self, marking: &Marking) -> Vec<String> {
        let guess = self.guess(&marking.judgement).map(|input| Phrase::ConventionIsGuess { input });
        guess.iter().chain(&marking.notes).map(|note| self.language.say(note)).collect()
    }

    /// The convention by which a program failed, if that is only a guess.
    fn guess(&self, judgement: &Judgement) -> Option<String> {
        let failure = judgement.failure().filter(|failure| !failure.is_convention_known)?;
        Some(self.short_convention(&failure.convention))
    }

    fn wrong_size(&self, failure: &Failure) -> Option<String> {
        let size = failure.problem.printed_size().filter(|&size| size != failure.tiling.size())?;
        let side = failure.tiling.side();
        Some(self.say(Phrase::PrintsWrongSize { rows: size.rows, cols: size.cols, side }))
    }

    /// `convention` in a few characters, such as `{k} {row} {col} from 0`.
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

    fn failure(&self, failure: &Failure) -> Vec<String> {
        let known = failure.is_convention_known.then(|| self.convention(&failure.convention));
        let mut lines = Vec::from_iter(known);
        lines.extend([
            self.say(self.smallest(failure)),
            self.say(if failure.is_from_zip { Phrase::ToRepeatUnpacked } else { Phrase::ToRepeat }),
            indented(failure.command.clone()),
            String::new(),
        ]);
        lines.extend(self.problem(failure));
        if let Some(verdict) = &failure.evidence {
            let size = Notation::dimensions(verdict.board.size());
            lines.push(self.say(Phrase::LargerBoardShows { size }));
            lines.extend(verdict.describe_cause().map(|phrase| self.say(phrase)));
        }
        if failure.convention.gives_defect {
            lines.extend([String::new(), self.say(Phrase::MapOfDefects)]);
            lines.extend(
                failure.map.chunks(failure.tiling.side() as usize).map(map_row).map(indented),
            );
        }
        lines
    }

    fn problem(&self, failure: &Failure) -> Vec<String> {
        match &failure.problem {
            Problem::Misshapen(_) => Vec::from_iter(self.wrong_size(failure)),
            Problem::Wrong(verdict) => self.board(verdict),
            Problem::Crashed { status, stderr } => {
                let crash = self.say(Phrase::ItCrashed { status: status.to_string() });
                [crash]
                    .into_iter()
                    .chain(first_and_last_lines(stderr).into_iter().map(indented))
                    .collect()
            }
            Problem::Timeout => vec![
                self.say(Phrase::ItTimedOut { seconds: self.timeout.as_secs_f64().to_string() }),
            ],
            Problem::OutOfMemory => {
                vec![self.say(Phrase::ItRanOutOfMemory { gibibytes: MAX_MEMORY_GIBIBYTES })]
            }
            Problem::Endless => vec![self.say(Phrase::ItNeverStopped)],
            Problem::Unreadable(reason) => {
                vec![self.say(Phrase::ItIsUnreadable { reason: self.language.say(reason) })]
            }
            Problem::OpensWindow => vec![self.say(Phrase::ItOpensWindow)],
        }
    }

    /// The board itself if it is small, and the report on it.
    fn board(&self, verdict: &Verdict) -> Vec<String> {
        const MAX_SIDE_SHOWN: u64 = 16;
        let board = &verdict.board;
        let mut lines = Vec::new();
        if board.size().longer_side() <= MAX_SIDE_SHOWN && !verdict.is_list {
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

/// Whether the program passed with every defect, so that a report on its function would add
/// nothing.
fn has_passed_every_board(judgement: &Judgement) -> bool {
    matches!(judgement, Judgement::Correct(convention) if convention.gives_defect)
}

fn map_row(results: &[BoardResult]) -> String {
    let symbol = |result: &BoardResult| match result {
        BoardResult::Passed => ".",
        BoardResult::Failed => "X",
        BoardResult::Untried => "?",
    };
    results.iter().map(symbol).collect::<Vec<_>>().join(" ")
}

fn indented(line: String) -> String {
    format!("  {line}")
}
