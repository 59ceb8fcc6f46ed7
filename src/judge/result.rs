//! The result of judging a program, and how it follows from the facts that were gathered.

use super::assessment::Problem;
use super::convention::Convention;
use super::discovery::Attempt;
use super::text::Message;
use super::trace::{MendedLine, Survey};
use crate::board::tiling::{Cell, Tiling};
use crate::check::{Cause, CheckedBoard};
use crate::text::notation::{Base, Notation};

/// Everything that is reported about one submission.
#[derive(Debug)]
pub struct ProgramResult {
    pub verdict: Verdict,
    pub score: Score,
    /// The number of the first row and column, in sentences about this program.
    pub base: Base,
    /// The kind of mistake that the program is known to make.
    pub cause: Option<Cause>,
    /// Remarks on the program, such as compiler warnings and faults that the build tolerated.
    pub notes: Vec<Message>,
    /// `None` if the function could not be traced.
    pub function: Option<FunctionResult>,
}

/// On how many boards a program was run, and how many of those it got right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub passed: usize,
    pub tried: usize,
}

/// The findings from tracing a program's function.
#[derive(Debug)]
pub struct FunctionResult {
    pub name: String,
    pub score: Score,
    pub failure: Option<FunctionFailure>,
    /// The lines whose change makes the program right. The report blames no other line.
    pub lines: Vec<MendedLine>,
}

/// The smallest board that a function gets wrong, and what first goes wrong there.
#[derive(Debug)]
pub struct FunctionFailure {
    pub tiling: Tiling,
    pub events: Vec<Message>,
    /// The line numbers of the starter code's TODO comments that have no code under them.
    pub empty_branches: Vec<usize>,
}

/// The verdict on a program, with its evidence.
#[derive(Debug)]
pub enum Verdict {
    /// The teacher must act first: name the program to judge, unpack it, or install what it needs.
    NotJudged(Message),
    /// Its input format could not be determined. Holds the run with the likeliest format.
    InputUnknown(Box<Attempt>),
    /// It did not compile. Holds the compiler's errors.
    NoBuild(Message),
    /// It prints a board of the same size whatever its input. Holds that board.
    IgnoresInput(Box<CheckedBoard>),
    /// It gets every board right, when its input is given in this convention.
    Correct(Convention),
    /// It gets a board wrong, or prints none.
    Failed(Box<Failure>),
    /// Its output shows no mistake, but its function gets this board wrong when traced.
    WrongFunction { convention: Option<Convention>, tiling: Tiling },
}

/// The smallest board that a program gets wrong.
#[derive(Debug)]
pub struct Failure {
    pub convention: Convention,
    pub tiling: Tiling,
    pub problem: Problem,
    /// A shell command that builds the program and runs it on this board.
    pub command: String,
    /// Whether `command` must be run in the folder where the submitted zip is unpacked.
    pub is_from_zip: bool,
    /// The result for each position of the defect on a board of this size, in reading order.
    pub map: Vec<BoardResult>,
    /// A larger printed board that matches a known mistake, if the smallest shows no cause.
    pub larger_board: Option<CheckedBoard>,
    /// Whether the program swaps the defect's row and column on every 4×4 board.
    pub always_swaps: bool,
}

/// How a program did on one board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardResult {
    Passed,
    Failed,
    /// The board was skipped, because an earlier run hung or showed that more runs are pointless.
    Untried,
}

/// The verdict that a program's output alone would get.
pub struct OutputResult {
    pub verdict: Verdict,
    pub score: Score,
}

/// All the findings about a program that ran.
pub struct Facts<'a> {
    pub output: OutputResult,
    pub survey: Option<&'a Survey>,
    pub repair: &'a [MendedLine],
    pub empty_branches: Vec<usize>,
    pub notes: Vec<Message>,
}

impl Facts<'_> {
    /// Builds the result. Its messages count rows and columns from `base`.
    pub fn into_result(self, base: Base) -> ProgramResult {
        let cause = self.proved_cause().cloned();
        let notes = self.notes.iter().cloned().chain(self.note_on_function()).collect();
        let function = self.function(Notation::full(base));
        let failure = function
            .as_ref()
            .and_then(|function| Some((function.failure.as_ref()?.tiling, function.score)));
        let OutputResult { verdict, score } = match (self.output.verdict, failure) {
            (verdict @ (Verdict::Correct(_) | Verdict::InputUnknown(_)), Some((tiling, score))) => {
                let convention = verdict.convention().cloned();
                OutputResult { verdict: Verdict::WrongFunction { convention, tiling }, score }
            }
            (verdict, _) => OutputResult { verdict, score: self.output.score },
        };
        ProgramResult { verdict, score, base, cause, notes, function }
    }

    /// Returns the cause that a printed board suggests, if the program is proved to have it.
    fn proved_cause(&self) -> Option<&Cause> {
        let verdict = &self.output.verdict;
        let always_swaps = verdict.failure().is_some_and(|failure| failure.always_swaps);
        verdict.board()?.cause().filter(|cause| match (cause, self.survey) {
            (Cause::SwappedCoordinates, _) if !always_swaps => false,
            (_, Some(survey)) => survey.agrees_with(cause),
            // These two causes can be seen in the boards themselves, so they need no trace.
            (_, None) => matches!(cause, Cause::SwappedCoordinates | Cause::NumbersRepeat),
        })
    }

    fn function(&self, notation: Notation) -> Option<FunctionResult> {
        let survey = self.survey.filter(|survey| survey.is_telling())?;
        let lines = self.repair.to_vec();
        let failure = survey.first_failure().map(|trace| FunctionFailure {
            tiling: trace.tiling,
            events: trace.describe_failure(&lines, notation),
            empty_branches: self.empty_branches.clone(),
        });
        let score = if self.output.verdict.has_passed_every_defect() {
            self.output.score
        } else {
            Score { passed: survey.passed, tried: survey.tried }
        };
        Some(FunctionResult { name: survey.function.clone(), score, failure, lines })
    }

    fn note_on_function(&self) -> Option<Message> {
        let survey = self.survey?;
        if !survey.is_telling() {
            return Some(Message::TooFewBoardsTraced { name: survey.function.clone() });
        } else if !survey.is_right() {
            let is_explained = !self.repair.is_empty() || !self.empty_branches.is_empty();
            return (!is_explained).then_some(Message::NoLineIsNamed);
        }
        match &self.output.verdict {
            Verdict::IgnoresInput(board) if board.is_correct() => Some(Message::MainShouldRead),
            Verdict::IgnoresInput(_) | Verdict::Failed(_) => Some(Message::FaultIsElsewhere),
            _ => None,
        }
    }
}

/// The result for a program that could not be tested on the judge's boards.
impl From<Verdict> for OutputResult {
    fn from(verdict: Verdict) -> Self {
        let score = match &verdict {
            Verdict::IgnoresInput(board) => Score { passed: board.is_correct().into(), tried: 1 },
            _ => Score::default(),
        };
        Self { verdict, score }
    }
}

impl From<Verdict> for ProgramResult {
    fn from(verdict: Verdict) -> Self {
        Self {
            verdict,
            score: Score::default(),
            base: Base::default(),
            cause: None,
            notes: Vec::new(),
            function: None,
        }
    }
}

impl ProgramResult {
    /// Whether the function was traced, and got a board wrong.
    pub fn has_wrong_function(&self) -> bool {
        self.function.as_ref().is_some_and(|function| function.failure.is_some())
    }

    /// The lines whose change makes the program right.
    pub fn mended_lines(&self) -> &[MendedLine] {
        self.function.as_ref().map_or(&[], |function| &function.lines)
    }
}

impl Verdict {
    /// The verdict in a word or two.
    pub fn label(&self) -> Message {
        match self {
            Self::NotJudged(_) | Self::InputUnknown(_) => Message::VerdictNotJudged,
            Self::NoBuild(_) => Message::VerdictNoBuild,
            Self::IgnoresInput(_) => Message::VerdictIgnoresInput,
            Self::Correct(_) => Message::VerdictCorrect,
            Self::WrongFunction { .. } => Message::VerdictWrong,
            Self::Failed(failure) => failure.problem.verdict_label(),
        }
    }

    /// Returns the reason why the program was not judged, or `None` if it was judged.
    pub fn why_not_judged(&self) -> Option<Message> {
        match self {
            Self::NotJudged(reason) => Some(reason.clone()),
            Self::InputUnknown(_) => Some(Message::InputIsUnknown),
            _ => None,
        }
    }

    /// Whether the program passed.
    pub fn is_correct(&self) -> bool {
        matches!(self, Self::Correct(_))
    }

    /// Whether the program passed, and was tested with every position of the defect.
    pub fn has_passed_every_defect(&self) -> bool {
        matches!(self, Self::Correct(convention) if convention.gives_defect)
    }

    /// Whether the program got right every board that it can be asked for, which may be only one.
    pub fn has_only_right_boards(&self) -> bool {
        self.is_correct() || matches!(self, Self::IgnoresInput(board) if board.is_correct())
    }

    /// The smallest failure that the program's output showed.
    pub fn failure(&self) -> Option<&Failure> {
        if let Self::Failed(failure) = self { Some(failure) } else { None }
    }

    /// What the program wrote to standard error, if it crashed.
    pub fn crash_output(&self) -> Option<&str> {
        let problem = match self {
            Self::Failed(failure) => &failure.problem,
            Self::InputUnknown(attempt) => attempt.outcome.as_ref().err()?,
            _ => return None,
        };
        if let Problem::Crashed { stderr, .. } = problem { Some(stderr) } else { None }
    }

    /// The k of the smallest board that fails.
    pub fn failing_k(&self) -> Option<u32> {
        match self {
            Self::Failed(failure) => Some(failure.tiling.k()),
            Self::WrongFunction { tiling, .. } => Some(tiling.k()),
            _ => None,
        }
    }

    /// The defect of the smallest board that fails, unless the program picks its own defect.
    pub fn failing_defect(&self) -> Option<Cell> {
        match self {
            Self::Failed(failure) => failure.defect(),
            Self::WrongFunction { tiling, .. } => Some(tiling.defect()),
            _ => None,
        }
    }

    /// The input convention that was detected for the program, or set by the user.
    pub fn convention(&self) -> Option<&Convention> {
        match self {
            Self::Correct(convention) => Some(convention),
            Self::WrongFunction { convention, .. } => convention.as_ref(),
            Self::Failed(failure) => Some(&failure.convention),
            _ => None,
        }
    }

    /// Returns the printed board that best shows the mistake.
    fn board(&self) -> Option<&CheckedBoard> {
        match self {
            Self::IgnoresInput(board) => Some(board),
            Self::Failed(failure) => failure.larger_board.as_ref().or(failure.problem.board()),
            _ => None,
        }
    }

    /// Takes the printed board that best shows the mistake, so that it can be opened on screen.
    pub fn into_board(self) -> Option<CheckedBoard> {
        match self {
            Self::IgnoresInput(board) => Some(*board),
            Self::Failed(failure) => match *failure {
                Failure { larger_board: Some(board), .. } => Some(board),
                Failure { problem: Problem::Wrong(board), .. } => Some(*board),
                _ => None,
            },
            _ => None,
        }
    }
}

impl Failure {
    /// The defect of the smallest failure, unless the program picks its own.
    pub fn defect(&self) -> Option<Cell> {
        self.convention.gives_defect.then(|| self.tiling.defect())
    }
}
