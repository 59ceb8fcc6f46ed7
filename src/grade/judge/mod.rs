//! Runs people's programs on every small board, and checks what they print.

mod assessment;
mod convention;
mod discovery;
mod exam;
mod judgement;
mod trial;

pub use assessment::Problem;
pub use convention::{Channel, Convention, every_board, has_placeholder};
pub use judgement::{Failure, Judgement, Mark, Marking, Score};

use super::build::{Build, Builder, Runnable};
use super::homework::{Submission, Work};
use super::launch::{Error, parallel};
use crate::text::Phrase;
use crate::text::notation::{Base, printable};
use discovery::{Discovery, Finding};
use exam::Exam;
use trial::Examiner;

/// The largest boards that can be asked for. Each size has four times the runs of the one before.
pub const MAX_K: u32 = 6;
const MAX_QUOTED_WARNINGS: usize = 3;

pub struct Judge {
    pub builder: Builder,
    pub max_k: u32,
    /// How every program must take its input. Without it, that is worked out for each.
    pub convention: Option<Convention>,
    /// The base that every program must count from, if one was given.
    pub base: Option<Base>,
}

impl Judge {
    /// Judges `submissions` side by side, and calls `on_done` as each is finished.
    pub fn judge_all(
        &self,
        submissions: &[Submission],
        on_done: impl Fn() + Sync,
    ) -> Result<Vec<Marking>, Error> {
        let markings = parallel::map(submissions, |submission| {
            self.judge(&submission.work).inspect(|_| on_done())
        });
        markings.into_iter().collect()
    }

    fn judge(&self, work: &Work) -> Result<Marking, Error> {
        let program = match work {
            Work::Unclear(reason) => return Ok(Judgement::NotJudged(reason.clone()).into()),
            Work::Nothing(reason) => return Ok(Judgement::NoBuild(reason.clone()).into()),
            Work::Command(words) => return self.mark(&Runnable::of_command(words)),
            Work::Executable(path) => Runnable::of_executable(path),
            Work::Source(project) => match self.builder.build(project)? {
                Build::Failed(message) => return Ok(Judgement::NoBuild(message).into()),
                Build::Ready(program) => *program,
            },
        };
        match self.mark(&program) {
            // A file that the system will not run is that program's fault alone.
            Err(Error::CannotStart { source, .. }) => {
                Ok(Judgement::NoBuild(Phrase::Formula { text: source.to_string() }).into())
            }
            other => other,
        }
    }

    fn mark(&self, program: &Runnable) -> Result<Marking, Error> {
        let examiner = Examiner::new(&self.builder.runner, program);
        let Discovery { convention, finding } = self.discover(&examiner)?;
        let is_convention_known = !matches!(finding, Finding::Guess);
        let mut notes = program.forgiven();
        notes.extend(matches!(finding, Finding::RandomDefect).then_some(Phrase::PicksRandomDefect));
        let mut marking = match finding {
            Finding::FixedBoard(verdict) => Marking {
                score: Score { passed: verdict.is_correct().into(), tried: 1 },
                ..Judgement::IgnoresInput(verdict).into()
            },
            _ => Exam {
                examiner: &examiner,
                program,
                convention: &convention,
                is_convention_known,
                max_k: self.max_k,
            }
            .sit()?,
        };
        notes.extend(examiner.has_gone_on().then_some(Phrase::GoesOnAfterBoard));
        let has_crashed = marking
            .judgement
            .failure()
            .is_some_and(|failure| matches!(failure.problem, Problem::Crashed { .. }));
        let warnings = program.warnings(has_crashed).take(MAX_QUOTED_WARNINGS);
        notes.extend(warnings.map(|text| Phrase::CompilerWarns { text: printable(text) }));
        marking.notes = notes;
        Ok(marking)
    }

    fn discover(&self, examiner: &Examiner) -> Result<Discovery, Error> {
        match &self.convention {
            Some(convention) => discovery::confirm(examiner, convention),
            None => discovery::search(examiner, self.base),
        }
    }
}
