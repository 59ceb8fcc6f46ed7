//! The result of judging a program.

use super::{Convention, FunctionReport, Problem};
use crate::board::tiling::{Cell, Tiling};
use crate::grade::check::{Cause, Verdict};
use crate::text::{Language, Phrase, Term};

/// Everything that is reported about one submission.
#[derive(Debug)]
pub struct Marking {
    pub judgement: Judgement,
    pub score: Score,
    /// What was forgiven, guessed or noticed on the way.
    pub notes: Vec<Phrase>,
    /// `None` if the function could not be traced.
    pub function: Option<FunctionReport>,
}

/// On how many boards a program was run, and how many of those it got right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub passed: usize,
    pub tried: usize,
}

/// The verdict on a program, with its evidence.
#[derive(Debug)]
pub enum Judgement {
    /// The teacher must first say which program is meant, unpack it, or install what it needs.
    NotJudged(Phrase),
    /// Every board that it printed is a tiling, but no convention was found in which the defect is
    /// the one that it was given.
    InputUnclear,
    /// It did not compile. This is what the compiler said.
    NoBuild(Phrase),
    /// It prints a board of one size whatever it is given. This is the verdict on that board.
    IgnoresInput(Box<Verdict>),
    /// It gets every board right, when its input is given in this convention.
    Correct(Convention),
    /// It gets a board wrong, or prints none.
    Failed(Box<Failure>),
    /// Every board that its `main` can be asked for is right, but its function gets this one wrong.
    WrongFunction { convention: Option<Convention>, tiling: Tiling },
}

/// The smallest board that a program gets wrong.
#[derive(Debug)]
pub struct Failure {
    pub convention: Convention,
    /// Whether the program was seen to follow the convention, or was told to.
    pub is_convention_known: bool,
    pub tiling: Tiling,
    pub problem: Problem,
    /// A line for the shell that builds the program and runs it on that board.
    pub command: String,
    /// Whether that line is for the folder in which a zip has been unpacked.
    pub is_from_zip: bool,
    /// The result for each defect of that size, in reading order.
    pub map: Vec<BoardResult>,
    /// A board that shows the cause, where the smallest does not.
    pub evidence: Option<Verdict>,
}

/// How a program did on one board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardResult {
    Passed,
    Failed,
    /// The board was skipped, because a run before it did not end, or because the program may count
    /// from another base.
    Untried,
}

impl From<Judgement> for Marking {
    fn from(judgement: Judgement) -> Self {
        Self { judgement, score: Score::default(), notes: Vec::new(), function: None }
    }
}

impl Judgement {
    /// The verdict in a word or two.
    pub fn term(&self) -> Term {
        match self {
            Self::NotJudged(_) | Self::InputUnclear => Term::VerdictNotJudged,
            Self::NoBuild(_) => Term::VerdictNoBuild,
            Self::IgnoresInput(_) => Term::VerdictIgnoresInput,
            Self::Correct(_) => Term::VerdictCorrect,
            Self::WrongFunction { .. } => Term::VerdictWrong,
            Self::Failed(failure) => match failure.problem {
                Problem::Wrong(_) | Problem::Misshapen(_) => Term::VerdictWrong,
                Problem::Crashed { .. } => Term::VerdictCrashed,
                Problem::Timeout | Problem::Endless => Term::VerdictTimeout,
                Problem::OutOfMemory => Term::VerdictOutOfMemory,
                Problem::Unreadable(_) | Problem::OpensWindow => Term::VerdictUnreadable,
            },
        }
    }

    /// The verdict's code in files, which is its English. Scripts rely on these, so they must not change.
    pub fn name(&self) -> &'static str {
        Language::English.term(self.term())
    }

    /// Why it could not be judged, if it could not.
    pub fn why_not_judged(&self) -> Option<Phrase> {
        match self {
            Self::NotJudged(reason) => Some(reason.clone()),
            Self::InputUnclear => Some(Phrase::InputIsUnclear),
            _ => None,
        }
    }

    /// Whether the program passed.
    pub fn is_correct(&self) -> bool {
        matches!(self, Self::Correct(_))
    }

    /// The smallest failure that the program's output showed.
    pub fn failure(&self) -> Option<&Failure> {
        if let Self::Failed(failure) = self { Some(failure) } else { None }
    }

    /// The k of the smallest board that fails.
    pub fn failing_k(&self) -> Option<u32> {
        match self {
            Self::Failed(failure) => Some(failure.tiling.k()),
            Self::WrongFunction { tiling, .. } => Some(tiling.k()),
            _ => None,
        }
    }

    /// The defect of that board, unless the program picked it itself.
    pub fn failing_defect(&self) -> Option<Cell> {
        match self {
            Self::Failed(failure) => failure.defect(),
            Self::WrongFunction { tiling, .. } => Some(tiling.defect()),
            _ => None,
        }
    }

    /// The convention that the program was seen to follow, or was told to.
    pub fn convention(&self) -> Option<&Convention> {
        match self {
            Self::Correct(convention) => Some(convention),
            Self::WrongFunction { convention, .. } => convention.as_ref(),
            Self::Failed(failure) => failure.is_convention_known.then_some(&failure.convention),
            _ => None,
        }
    }

    /// The mistake that explains the program's wrong boards, if one is known.
    pub fn cause(&self) -> Option<&Cause> {
        match self {
            Self::IgnoresInput(verdict) => verdict.cause(),
            Self::Failed(failure) => {
                failure.evidence.as_ref().or(failure.problem.verdict())?.cause()
            }
            _ => None,
        }
    }

    /// The board to look at: the one that shows the cause, or else the smallest wrong one.
    pub fn into_board(self) -> Option<Verdict> {
        match self {
            Self::IgnoresInput(verdict) => Some(*verdict),
            Self::Failed(failure) => match *failure {
                Failure { evidence: Some(verdict), .. } => Some(verdict),
                Failure { problem: Problem::Wrong(verdict), .. } => Some(*verdict),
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
