//! Builds people's programs, runs them on every small board, and checks what they print.

mod convention;
mod discovery;
mod java;
mod parallel;
mod process;
mod recipe;
mod runner;
mod submission;
mod trial;

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

pub use convention::{Channel, Convention};
pub use runner::{Runner, Wrapper};
pub use submission::{Submission, shell_words};
pub use trial::Problem;

use crate::board::tiling::{Cell, Tiling};
use crate::grade::check::Verdict;
use crate::text::notation::Base;
use discovery::Discovery;
use submission::Build;
use trial::Examiner;

/// The largest boards that can be asked for. Each size has four times the runs of the one before.
pub const MAX_K: u32 = 6;
/// A small board seldom shows a cause, so a few defects are tried on these sizes too.
const SIZES_FOR_EVIDENCE: [u32; 3] = [4, 3, 2];
const DEFECTS_FOR_EVIDENCE: usize = 12;

/// What keeps the judge itself from going on. Nothing that a program does is among these.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("interrupted")]
    Interrupted,
    #[error("cannot run {command}")]
    CannotStart { command: String, source: io::Error },
    #[error("cannot use a scratch folder")]
    Scratch(#[from] io::Error),
}

pub struct Judge {
    pub runner: Runner,
    pub max_k: u32,
    /// How every program must take its input. Without it, that is worked out for each.
    pub convention: Option<Convention>,
    /// The base that every program must count from, if one was given.
    pub base: Option<Base>,
}

/// What became of one program.
#[derive(Debug)]
pub enum Judgement {
    /// It did not compile. This is what the compiler said.
    NoBuild(String),
    /// It prints a board of one size whatever it is given. This is the verdict on that board.
    IgnoresInput(Box<Verdict>),
    Correct {
        convention: Convention,
        boards: usize,
    },
    Failed(Box<Failure>),
}

/// The smallest board that a program gets wrong.
#[derive(Debug)]
pub struct Failure {
    pub convention: Convention,
    /// Whether the program was seen to follow the convention, or was told to.
    pub is_convention_known: bool,
    pub tiling: Tiling,
    pub problem: Problem,
    /// How each defect of that size went, in reading order.
    pub map: Vec<Mark>,
    /// A board that shows the cause, where the smallest does not.
    pub evidence: Option<Verdict>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Passed,
    Failed,
    /// After one run that does not end, no more are begun.
    Untried,
}

impl Judgement {
    /// What the reports call it. These names are released.
    pub fn name(&self) -> &'static str {
        match self {
            Self::NoBuild(_) => "no-build",
            Self::IgnoresInput(_) => "ignores-input",
            Self::Correct { .. } => "correct",
            Self::Failed(failure) => match failure.problem {
                Problem::Wrong(_) => "wrong",
                Problem::Crashed { .. } => "crashed",
                Problem::Timeout | Problem::Endless => "timeout",
                Problem::Unreadable(_) => "unreadable",
            },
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
            Self::NoBuild(_) | Self::Correct { .. } => None,
        }
    }

    /// The board that says most about the program's mistake.
    pub fn telling_board(&self) -> Option<&Verdict> {
        match self {
            Self::IgnoresInput(verdict) => Some(verdict),
            Self::Failed(failure) => failure.evidence.as_ref().or(failure.problem.verdict()),
            Self::NoBuild(_) | Self::Correct { .. } => None,
        }
    }
}

impl Judge {
    /// Judges `submissions` side by side, and calls `on_done` as each is finished.
    pub fn judge_all(
        &self,
        submissions: &[Submission],
        on_done: impl Fn() + Sync,
    ) -> Result<Vec<Judgement>, Error> {
        let judgements =
            parallel::map(submissions, |submission| self.judge(submission).inspect(|_| on_done()));
        judgements.into_iter().collect()
    }

    fn judge(&self, submission: &Submission) -> Result<Judgement, Error> {
        let program = match submission.build(&self.runner)? {
            Build::Failed(message) => return Ok(Judgement::NoBuild(message)),
            Build::Ready(program) => program,
        };
        let examiner = Examiner { runner: &self.runner, program: &program };
        let discovery = match &self.convention {
            Some(convention) => discovery::confirm(&examiner, convention),
            None => discovery::search(&examiner, self.base),
        };
        match discovery {
            Ok(Discovery::FixedBoard(verdict)) => Ok(Judgement::IgnoresInput(verdict)),
            Ok(Discovery::Found(convention)) => self.examine(&examiner, convention, true),
            Ok(Discovery::Nothing(convention)) => self.examine(&examiner, convention, false),
            // A file that the system will not run is that program's fault alone.
            Err(Error::CannotStart { source, .. }) if submission.is_file() => {
                Ok(Judgement::NoBuild(source.to_string()))
            }
            Err(error) => Err(error),
        }
    }

    /// Tries each size in turn, and stops after the first at which anything fails.
    fn examine(
        &self,
        examiner: &Examiner,
        convention: Convention,
        is_convention_known: bool,
    ) -> Result<Judgement, Error> {
        let mut boards = 0;
        for k in 1..=self.max_k {
            let tilings = convention.boards(k);
            let SizeTrials { map, first_failure } =
                SizeTrials::run(examiner, &convention, &tilings)?;
            boards += tilings.len();
            let Some(FailedRun { tiling, problem }) = first_failure else { continue };
            let evidence = match problem.verdict() {
                Some(verdict) if verdict.cause().is_none() => {
                    self.evidence(examiner, &convention, k)?
                }
                _ => None,
            };
            return Ok(Judgement::Failed(Box::new(Failure {
                convention,
                is_convention_known,
                tiling,
                problem,
                map,
                evidence,
            })));
        }
        Ok(Judgement::Correct { convention, boards })
    }

    /// Looks for a board of size `min_k` or more that shows a cause. Larger boards show more.
    fn evidence(
        &self,
        examiner: &Examiner,
        convention: &Convention,
        min_k: u32,
    ) -> Result<Option<Verdict>, Error> {
        for k in SIZES_FOR_EVIDENCE.into_iter().filter(|k| (min_k..=self.max_k).contains(k)) {
            let tilings = convention.boards(k);
            // An odd stride spreads the defects over both rows and columns.
            let stride = (tilings.len() / DEFECTS_FOR_EVIDENCE) | 1;
            for tiling in tilings.iter().step_by(stride) {
                match examiner.examine(convention, tiling)? {
                    Some(Problem::Wrong(verdict)) if verdict.cause().is_some() => {
                        return Ok(Some(*verdict));
                    }
                    Some(problem) if problem.never_ended() => return Ok(None),
                    _ => {}
                }
            }
        }
        Ok(None)
    }
}

/// The runs on all the boards of one size.
struct SizeTrials {
    map: Vec<Mark>,
    first_failure: Option<FailedRun>,
}

struct FailedRun {
    tiling: Tiling,
    problem: Problem,
}

impl SizeTrials {
    fn run(
        examiner: &Examiner,
        convention: &Convention,
        tilings: &[Tiling],
    ) -> Result<Self, Error> {
        let has_hung = AtomicBool::new(false);
        let results = parallel::map(tilings, |tiling| {
            let result = (!has_hung.load(Ordering::Relaxed))
                .then(|| examiner.examine(convention, tiling))?;
            if matches!(&result, Ok(Some(problem)) if problem.never_ended()) {
                has_hung.store(true, Ordering::Relaxed);
            }
            Some(result)
        });
        let mut round = Self { map: Vec::new(), first_failure: None };
        for (tiling, result) in tilings.iter().zip(results) {
            round.map.push(match result.transpose()? {
                None => Mark::Untried,
                Some(None) => Mark::Passed,
                Some(Some(problem)) => {
                    round.first_failure.get_or_insert(FailedRun { tiling: *tiling, problem });
                    Mark::Failed
                }
            });
        }
        Ok(round)
    }
}

impl Failure {
    /// The defect of the smallest failure, unless the program picks its own.
    pub fn defect(&self) -> Option<Cell> {
        self.convention.gives_defect.then(|| self.tiling.defect())
    }
}
