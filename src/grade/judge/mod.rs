//! Runs people's programs on every small board, and checks what they print.

mod assessment;
mod discovery;
mod exam;
mod function;
mod judgement;
mod trial;

pub use assessment::Problem;
pub use function::{FunctionReport, MAX_K_OF_FUNCTION, every_small_board};
pub use judgement::{Failure, Judgement, Mark, Marking, Score};

use super::build::{Build, Builder, Runnable};
use super::convention::Convention;
use super::homework::{Submission, Work};
use super::launch::{Error, parallel};
use super::trace::{NoTracer, Untraceable};
use crate::text::Phrase;
use crate::text::notation::{Base, printable};
use discovery::{Discovery, Finding};
use exam::Exam;
use trial::Examiner;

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
    /// Judges `submissions` side by side, and calls `on_done` as each is finished. An error, such
    /// as Ctrl-C, costs only the submissions that it strikes.
    pub fn judge_all(
        &self,
        submissions: &[Submission],
        on_done: impl Fn() + Sync,
    ) -> Vec<Result<Marking, Error>> {
        parallel::map(submissions, |submission| {
            let marking = self.judge(&submission.work).map(|own| excuse(own, &submission.work));
            // An interrupted run can make a tool look missing, so nothing since then is trusted.
            if self.builder.runner.is_interrupted() {
                return Err(Error::Interrupted);
            }
            on_done();
            marking
        })
    }

    fn judge(&self, work: &Work) -> Result<Marking, Error> {
        let program = match work {
            Work::Unclear(reason) => return Ok(Judgement::NotJudged(reason.clone()).into()),
            Work::Nothing(reason) => return Ok(Judgement::NoBuild(reason.clone()).into()),
            Work::Command(words) => return self.mark(&Runnable::of_command(words)),
            Work::Executable(path) => Runnable::of_executable(path),
            Work::Source(project) => match self.builder.build(project)? {
                Build::Failed(message) => return Ok(Judgement::NoBuild(message).into()),
                Build::MissingTool(need) => return Ok(Judgement::NotJudged(need).into()),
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
        let mut discovery = self.discover(&examiner)?;
        let tracer = self.tracer(program, &examiner, &discovery);
        if let Ok(tracer) = &tracer {
            discovery.settle(|convention| tracer.was_asked_in(convention));
        }
        let mut notes = program.forgiven();
        notes.extend(match discovery.finding {
            Finding::RandomDefect => Some(Phrase::PicksRandomDefect),
            Finding::UnusedDefect => Some(Phrase::IgnoresDefectItReads),
            _ => None,
        });
        let mut marking = self.mark_output(program, &examiner, discovery)?;
        if let Some(module) =
            marking.judgement.failure().and_then(|failure| failure.problem.missing_module())
        {
            return Ok(
                Judgement::NotJudged(Phrase::NeedsModule { module: printable(module) }).into()
            );
        }
        notes.extend(examiner.has_gone_on().then_some(Phrase::GoesOnAfterBoard));
        let has_crashed = marking
            .judgement
            .failure()
            .is_some_and(|failure| matches!(failure.problem, Problem::Crashed { .. }));
        let warnings = program.warnings(has_crashed).take(MAX_QUOTED_WARNINGS);
        notes.extend(warnings.map(|text| Phrase::CompilerWarns { text: printable(text) }));
        marking.notes = notes;
        match tracer {
            Ok(tracer) => self.test_function(&tracer, &mut marking)?,
            Err(NoTracer::Refused(Untraceable::NoSource)) => {}
            Err(NoTracer::Refused(refusal)) => marking.notes.push(refusal.describe()),
            Err(NoTracer::Launch(error)) => return Err(error),
        }
        Ok(marking)
    }

    /// Marks a program by what it prints.
    fn mark_output(
        &self,
        program: &Runnable,
        examiner: &Examiner,
        discovery: Discovery,
    ) -> Result<Marking, Error> {
        let is_convention_known = match discovery.finding {
            Finding::FixedBoard(verdict) => {
                let score = Score { passed: verdict.is_correct().into(), tried: 1 };
                return Ok(Marking { score, ..Judgement::IgnoresInput(verdict).into() });
            }
            Finding::Known | Finding::RandomDefect => true,
            Finding::Guess(_) | Finding::UnusedDefect => false,
        };
        Exam {
            examiner,
            program,
            convention: &discovery.convention,
            is_convention_known,
            max_k: self.max_k,
        }
        .sit()
    }

    fn discover(&self, examiner: &Examiner) -> Result<Discovery, Error> {
        match &self.convention {
            Some(convention) => discovery::confirm(examiner, convention),
            None => discovery::search(examiner, self.base),
        }
    }
}

/// A program that cannot start is not at fault if a file that it asks for was kept from it.
fn excuse(marking: Marking, work: &Work) -> Marking {
    let has_not_started = matches!(
        marking.judgement,
        Judgement::NoBuild(_) | Judgement::NotJudged(Phrase::NeedsModule { .. })
    );
    match work {
        Work::Source(project) if has_not_started && !project.withheld.is_empty() => {
            Judgement::NotJudged(Phrase::UsesLooseFile { files: project.withheld.join(", ") })
                .into()
        }
        _ => marking,
    }
}
