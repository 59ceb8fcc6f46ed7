//! Writes the judge's results as text.

use std::time::Duration;

use itertools::Itertools;

use crate::board::tiling::BoardSize;
use crate::check::{self, CheckedBoard};
use crate::judge::assessment::Problem;
use crate::judge::build::{error_named_in, first_and_last_lines, first_error, from_first_error};
use crate::judge::convention::{Channel, Convention};
use crate::judge::discovery::Attempt;
use crate::judge::homework::Submission;
use crate::judge::launch::MAX_MEMORY_GIBIBYTES;
use crate::judge::result::{BoardResult, Failure, FunctionResult, Score};
use crate::judge::text::Message;
use crate::judge::{ProgramResult, Verdict};
use crate::text::notation::{Base, Notation, printable};
use crate::text::{self, Language, Phrase, Term};

/// A name that is longer than this does not widen its column.
const MAX_NAME_WIDTH: usize = 40;
const VERDICT_WIDTH: usize = "ignores-input".len();

/// Puts results into words.
pub struct ReportWriter {
    pub language: Language,
    /// The time limit, which is quoted in the report of a timeout.
    pub timeout: Duration,
}

impl ReportWriter {
    /// The full report on one program. It is handed back to the pupil, so it has no advice that
    /// only the teacher could follow.
    pub fn in_full(&self, submission: &Submission, result: &ProgramResult) -> String {
        let heading =
            format!("{}: {}", printable(&submission.name), self.say(result.verdict.label()));
        let mut parts = [
            function_worth_reporting(result)
                .map_or(Vec::new(), |function| self.function(function, result.base)),
            self.output(result),
        ];
        // If the function is wrong, that part comes first, since the pupil needs it most.
        if result.has_wrong_function() {
            parts[0].push(String::new());
        } else {
            parts.reverse();
        }
        let as_note = |text| self.language.say(&Phrase::Note { text });
        let notes = self.notes(result).into_iter().map(as_note);
        [heading].into_iter().chain(parts.concat()).chain(notes).join("\n") + "\n"
    }

    /// Writes one line for each program, and then the number of correct programs.
    pub fn line_each(&self, submissions: &[Submission], results: &[ProgramResult]) -> String {
        let names: Vec<_> =
            submissions.iter().map(|submission| printable(&submission.name)).collect();
        let widths = names.iter().map(|name| text::width(name));
        let width = widths.filter(|&width| width <= MAX_NAME_WIDTH).max().unwrap_or(0);
        let line = |(name, result): (&String, &ProgramResult)| {
            let cause = result.cause.as_ref().map(|cause| format!("  {}", cause.name()));
            let input =
                result.verdict.convention().map(|convention| self.short_convention(convention));
            format!(
                "{}  {}  {}{}{}\n",
                text::pad(name, width),
                text::pad(&self.say(result.verdict.label()), VERDICT_WIDTH),
                self.summary(result),
                cause.unwrap_or_default(),
                input.map_or(String::new(), |input| format!("  [{input}]")),
            )
        };
        let correct = results.iter().filter(|result| result.verdict.is_correct()).count();
        names.iter().zip(results).map(line).collect::<String>()
            + &self.say(Message::ClassTally { correct, count: results.len() })
            + "\n"
    }

    /// Summarises `result` for the teacher, briefly enough for one line or one table cell.
    pub fn summary(&self, result: &ProgramResult) -> String {
        let mut sentences = self.summary_of_output(result);
        if let Some(function) = function_worth_reporting(result) {
            sentences.extend(self.summary_of_function(function, result.base));
        }
        let remedy = result.verdict.why_not_judged().and_then(|reason| reason.remedy());
        sentences.extend(remedy.map(|remedy| self.say(remedy)));
        self.paragraph(sentences)
    }

    /// Returns the notes on `result`, such as the leniencies that the build needed.
    pub fn notes(&self, result: &ProgramResult) -> Vec<String> {
        result.notes.iter().map(|note| note.in_language(self.language)).collect()
    }

    /// `convention` in a few characters, such as `{k} {row} {col} from 0`.
    pub fn short_convention(&self, convention: &Convention) -> String {
        let input = match &convention.channel {
            Channel::Stdin(template) => printable(&template.to_string()),
            Channel::Arguments(template) => format!("-- {template}"),
            Channel::Command => "--".to_owned(),
        };
        if convention.gives_defect {
            self.say(Message::InputFrom { input, base: convention.base.show(0) })
        } else {
            input
        }
    }

    fn say(&self, message: Message) -> String {
        message.in_language(self.language)
    }

    /// Joins `sentences`, adding a full stop where one is missing, as after a quoted error message.
    fn paragraph(&self, sentences: Vec<String>) -> String {
        let join = |text: String, next: String| {
            let gap = if text.ends_with(['.', '。', ':', '：']) {
                self.language.term(Term::Space)
            } else {
                ". "
            };
            text + gap + &next
        };
        sentences.into_iter().reduce(join).unwrap_or_default()
    }

    fn summary_of_output(&self, result: &ProgramResult) -> Vec<String> {
        let sentence = match &result.verdict {
            Verdict::NotJudged(reason) => reason.clone(),
            Verdict::InputUnknown(attempt) => {
                let problem = attempt.outcome.as_ref().err();
                let brief = problem.and_then(|problem| self.problem_in_brief(problem));
                return self.unknown_input(attempt).into_iter().chain(brief).collect();
            }
            Verdict::NoBuild(errors) => return vec![first_error(&self.say(errors.clone()))],
            Verdict::IgnoresInput(checked) => {
                let size = Notation::dimensions(checked.board.size());
                match checked.is_correct() {
                    true => Message::FixedBoardIsRight { size },
                    false => Message::FixedBoardIsWrong { size },
                }
            }
            Verdict::WrongFunction { convention: Some(_), .. } => Message::OwnBoardsHideIt,
            Verdict::WrongFunction { convention: None, tiling } => Message::FailsAt {
                k: tiling.k(),
                cell: Notation::full(result.base).cell(tiling.defect()),
            },
            Verdict::Correct(_) => Message::AllBoardsRight { count: result.score.tried },
            Verdict::Failed(failure) => {
                let detail =
                    self.wrong_size(failure).or_else(|| self.problem_in_brief(&failure.problem));
                return [self.say(smallest(failure, result.base))]
                    .into_iter()
                    .chain(detail)
                    .collect();
            }
        };
        vec![self.say(sentence)]
    }

    fn summary_of_function(&self, function: &FunctionResult, base: Base) -> Vec<String> {
        let name = function.name.clone();
        let lines = function.lines.iter().map(|mended| mended.line.number).join(", ");
        let sentence = match (&function.failure, function.lines.len()) {
            (None, _) => Message::FunctionIsRight { name, count: function.score.tried },
            (Some(_), 0) => {
                let wrong = self.say(Message::FunctionIsWrong { name });
                return [vec![wrong], self.first_to_go_wrong(function, base)].concat();
            }
            (Some(_), 1) => Message::FunctionIsWrongAt { name, lines },
            (Some(_), _) => Message::FunctionIsWrongAtSeveral { name, lines },
        };
        vec![self.say(sentence)]
    }

    /// Describes what the traces show: the faulty lines, their repairs, and the first wrong step.
    fn function(&self, function: &FunctionResult, base: Base) -> Vec<String> {
        let name = function.name.clone();
        let Score { passed, tried } = function.score;
        if function.failure.is_none() {
            return vec![self.say(Message::FunctionIsRight { name, count: tried })];
        }
        let mut lines =
            vec![self.say(Message::FunctionFails { name, count: tried - passed, tried })];
        let as_code = |text: &str| indented(printable(&text.replace('\t', " ")));
        for mended in &function.lines {
            lines
                .push(as_code(&format!("{}:{}: {}", mended.file, mended.line.number, mended.text)));
        }
        lines.extend(match function.lines.len() {
            0 => None,
            1 => Some(self.say(Message::LineAsMended)),
            _ => Some(self.say(Message::LinesAsMended)),
        });
        lines.extend(function.lines.iter().map(|mended| as_code(&mended.new_text)));
        let mut events = self.first_to_go_wrong(function, base).into_iter();
        lines.extend(events.next());
        lines.extend(events.map(indented));
        lines
    }

    /// Describes the first step that goes wrong, or the starter code's branches that are still
    /// empty.
    fn first_to_go_wrong(&self, function: &FunctionResult, base: Base) -> Vec<String> {
        let Some(failure) = &function.failure else { return Vec::new() };
        if !failure.empty_branches.is_empty() {
            let lines = failure.empty_branches.iter().join(", ");
            return vec![self.say(Message::BranchesAreEmpty { lines })];
        }
        let cell = Notation::full(base).cell(failure.tiling.defect());
        let heading = Message::FirstToGoWrong { k: failure.tiling.k(), cell };
        [heading].into_iter().chain(failure.events.clone()).map(|event| self.say(event)).collect()
    }

    /// The part of the full report that is about what the program printed.
    fn output(&self, result: &ProgramResult) -> Vec<String> {
        let convention = result.verdict.convention();
        let mut lines = Vec::from_iter(convention.map(|convention| self.convention(convention)));
        match &result.verdict {
            Verdict::NotJudged(_) | Verdict::Correct(_) | Verdict::WrongFunction { .. } => {
                lines.extend(self.summary_of_output(result))
            }
            Verdict::InputUnknown(attempt) => {
                lines.extend(self.unknown_input(attempt));
                if let Err(problem) = &attempt.outcome {
                    lines.extend(self.problem(problem));
                }
            }
            Verdict::NoBuild(errors) => {
                lines.extend(from_first_error(&self.say(errors.clone())).into_iter().map(indented))
            }
            Verdict::IgnoresInput(checked) => {
                lines.push(self.say(Message::PrintsOneBoard));
                lines.extend(self.board(checked, result));
                if checked.is_correct() && result.has_wrong_function() {
                    lines.push(self.say(Message::OwnBoardsHideIt));
                }
            }
            Verdict::Failed(failure) => lines.extend(self.failure(failure, result)),
        }
        lines
    }

    /// Says that the input format is unknown, which input was tried, and the size of any board
    /// printed.
    fn unknown_input(&self, attempt: &Attempt) -> Vec<String> {
        let size = match &attempt.outcome {
            Ok(checked) => Some(checked.board.size()),
            Err(problem) => problem.printed_size(),
        };
        let printed = size.map(|size| Message::PrintsBoard { size: Notation::dimensions(size) });
        let sentences =
            [Message::InputIsUnknown, Message::GivenInput { input: attempt.input.clone() }];
        sentences.into_iter().chain(printed).map(|sentence| self.say(sentence)).collect()
    }

    fn wrong_size(&self, failure: &Failure) -> Option<String> {
        let BoardSize { rows, cols } =
            failure.problem.printed_size().filter(|&size| size != failure.tiling.size())?;
        Some(self.say(Message::PrintsWrongSize { rows, cols, side: failure.tiling.side() }))
    }

    fn convention(&self, convention: &Convention) -> String {
        let base = convention.base.show(0);
        self.say(match &convention.channel {
            Channel::Stdin(template) | Channel::Arguments(template) if !convention.gives_defect => {
                Message::TakesSizeOnly { template: printable(&template.to_string()) }
            }
            Channel::Stdin(template) => {
                Message::ReadsInput { template: printable(&template.to_string()), base }
            }
            Channel::Arguments(template) => {
                Message::TakesArguments { template: template.to_string(), base }
            }
            Channel::Command => Message::TakesOwnArguments { base },
        })
    }

    fn failure(&self, failure: &Failure, result: &ProgramResult) -> Vec<String> {
        let to_repeat =
            if failure.is_from_zip { Message::ToRepeatUnpacked } else { Message::ToRepeat };
        let mut lines = Vec::new();
        if failure.convention.gives_defect && failure.convention.base != result.base {
            lines.push(self.say(Message::FunctionCountsFrom { base: result.base.show(0) }));
        }
        lines.extend([self.say(smallest(failure, result.base)), self.say(to_repeat)]);
        lines.extend([indented(failure.command.clone()), String::new()]);
        lines.extend(match &failure.problem {
            Problem::Wrong(checked) => self.board(checked, result),
            Problem::Misshapen(_) => Vec::from_iter(self.wrong_size(failure)),
            other => self.problem(other),
        });
        if let Some(checked) = &failure.larger_board {
            let cause = match result.function {
                Some(_) => self.diagnosis(checked, result),
                None => checked.cause().map_or(Vec::new(), check::Cause::describe),
            };
            let size = Notation::dimensions(checked.board.size());
            lines.extend((!cause.is_empty()).then(|| self.say(Message::LargerBoardShows { size })));
            lines.extend(cause.iter().map(|phrase| self.language.say(phrase)));
        }
        if failure.convention.gives_defect {
            lines.extend([String::new(), self.say(Message::MapOfDefects)]);
            let rows = failure.map.chunks(failure.tiling.side() as usize);
            lines.extend(rows.map(map_row).map(indented));
        }
        let Score { passed, tried } = result.score;
        lines.push(self.say(Message::BoardsPassed { passed, tried }));
        lines
    }

    /// Says why a run printed no board, in one sentence or by quoting the program's own error.
    fn problem_in_brief(&self, problem: &Problem) -> Option<String> {
        let error = match problem {
            Problem::Crashed { stderr, .. } => error_named_in(stderr),
            _ => None,
        };
        error.or_else(|| self.problem(problem).into_iter().next())
    }

    /// Says why a run printed no board, and quotes its error output if it crashed.
    fn problem(&self, problem: &Problem) -> Vec<String> {
        let sentence = match problem {
            Problem::Wrong(_) | Problem::Misshapen(_) => return Vec::new(),
            Problem::Crashed { status, stderr } => {
                let crash = self.say(Message::ItCrashed { status: status.to_string() });
                let quoted = first_and_last_lines(stderr).into_iter().map(indented);
                return [crash].into_iter().chain(quoted).collect();
            }
            Problem::Timeout => {
                Message::ItTimedOut { seconds: self.timeout.as_secs_f64().to_string() }
            }
            Problem::OutOfMemory => Message::ItRanOutOfMemory { gibibytes: MAX_MEMORY_GIBIBYTES },
            Problem::Endless => Message::ItNeverStopped,
            Problem::Unreadable(reason) => {
                Message::ItIsUnreadable { reason: self.language.say(reason) }
            }
            Problem::OpensWindow => Message::ItOpensWindow,
        };
        vec![self.say(sentence)]
    }

    /// Writes the board itself if it is small, and then the checker's report on it.
    fn board(&self, checked: &CheckedBoard, result: &ProgramResult) -> Vec<String> {
        const MAX_SIDE_SHOWN: u64 = 16;
        let board = &checked.board;
        let mut lines = Vec::new();
        if board.size().longer_side() <= MAX_SIDE_SHOWN && !checked.is_list {
            let labels: Vec<_> = board.labels().iter().map(|&label| board.show(label)).collect();
            let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0);
            let row = |row: &[String]| row.iter().map(|label| format!("{label:>width$}")).join(" ");
            lines.extend(labels.chunks(board.size().cols as usize).map(row).map(indented));
        }
        let diagnosis = self.diagnosis(checked, result);
        let report = check::report::write_with(diagnosis, checked, result.base, self.language);
        lines.extend(report.lines().map(String::from));
        lines
    }

    /// Describes how a board differs from the textbook's. A trace shows what really happened, so if
    /// there is a trace, only a cause that the trace confirms is reported.
    fn diagnosis(&self, checked: &CheckedBoard, result: &ProgramResult) -> Vec<Phrase> {
        if result.function.is_none() {
            return checked.diagnosis(Notation::full(result.base));
        }
        let confirmed = checked.cause().filter(|&cause| result.cause.as_ref() == Some(cause));
        Vec::from_iter(confirmed.map(check::Cause::summary))
    }
}

/// Returns the result for the function, unless the program passed with every defect, in which case
/// that result would add nothing.
fn function_worth_reporting(result: &ProgramResult) -> Option<&FunctionResult> {
    result.function.as_ref().filter(|_| !result.verdict.has_passed_every_defect())
}

fn smallest(failure: &Failure, base: Base) -> Message {
    let k = failure.tiling.k();
    match failure.defect() {
        Some(defect) => Message::FailsAt { k, cell: Notation::full(base).cell(defect) },
        None => Message::FailsAtSize { k },
    }
}

fn map_row(results: &[BoardResult]) -> String {
    let symbol = |result: &BoardResult| match result {
        BoardResult::Passed => ".",
        BoardResult::Failed => "X",
        BoardResult::Untried => "?",
    };
    results.iter().map(symbol).join(" ")
}

fn indented(line: String) -> String {
    format!("  {line}")
}
