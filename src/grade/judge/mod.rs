//! Judges pupils' programs: runs each on every small board, and checks what it prints.
//!
//! `discovery` works out how a program takes its input. `testing` runs it on the boards, and
//! `assessment` says what each output shows. If its function can be traced, that is tested too, and
//! the traces confirm or withdraw any cause that was guessed from the output. `judgement` has the
//! types of the result.

mod assessment;
mod discovery;
mod judgement;
mod testing;

pub use assessment::Problem;
use discovery::{Discovery, Finding};
pub use judgement::{BoardResult, Failure, Judgement, Marking, Score};
use testing::{InputCertainty, OutputTest, ProgramTester};

use super::build::{Build, ProgramBuilder, Runnable};
use super::check::{Cause, Expected, Verdict};
use super::convention::{Convention, every_board};
use super::homework::{Submission, Work};
use super::launch::{Error, parallel};
use super::trace::{
    BlamedLine, FirstConvention, InputCandidates, NoTracer, Survey, Tracer, Untraceable,
    passes_no_hole,
};
use crate::board::tiling::Tiling;
use crate::replay::program::Slip;
use crate::text::Phrase;
use crate::text::notation::{Base, Notation, printable};

/// A report quotes at most this many of the compiler's warnings.
const MAX_QUOTED_WARNINGS: usize = 3;
/// Traces are kept in memory, so a function is tested only up to this k.
pub const MAX_K_OF_FUNCTION: u32 = 4;
/// A function that cannot be given every board must pass this many to be called correct. That is as
/// many as k = 1 and k = 2 have.
const MIN_BOARDS_FOR_CORRECT: usize = 20;

/// What the traces of a function show.
#[derive(Debug)]
pub struct FunctionReport {
    pub name: String,
    pub score: Score,
    pub failure: Option<FunctionFailure>,
    pub lines: Vec<BlamedLine>,
}

/// The smallest board that a function gets wrong.
#[derive(Debug)]
pub struct FunctionFailure {
    pub tiling: Tiling,
    pub what_happens: Phrase,
}

/// The settings by which programs are judged.
pub struct Judge {
    pub builder: ProgramBuilder,
    /// The largest boards that are tried.
    pub max_k: u32,
    /// How every program must take its input. Without it, that is worked out for each.
    pub convention: Option<Convention>,
    /// The base that every program must count from, if one was given.
    pub base: Option<Base>,
}

/// The marking of a program, with what it takes to trace it on more boards.
pub struct Examination {
    pub marking: Marking,
    pub tracer: Result<Tracer, Untraceable>,
}

impl From<Judgement> for Examination {
    fn from(judgement: Judgement) -> Self {
        Self { marking: judgement.into(), tracer: Err(Untraceable::NoSource) }
    }
}

impl Judge {
    /// Judges `submissions` in parallel, and calls `on_done` after each. An error, such as Ctrl-C,
    /// leaves the results of the other submissions intact.
    pub fn judge_all(
        &self,
        submissions: &[Submission],
        on_done: impl Fn() + Sync,
    ) -> Vec<Result<Marking, Error>> {
        parallel::map(submissions, |submission| {
            let marking = self
                .examine(&submission.work)
                .map(|own| excuse_withheld_files(own.marking, &submission.work));
            // Ctrl-C can make a tool look missing, so no result that ends after it is trusted.
            if self.builder.runner.is_interrupted() {
                return Err(Error::Interrupted);
            }
            on_done();
            marking
        })
    }

    /// Judges one program. `trace` shows what this finds, so the two commands cannot disagree.
    pub fn examine(&self, work: &Work) -> Result<Examination, Error> {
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
            // A file that cannot be executed fails by itself, and does not stop the others.
            Err(Error::CannotStart { source, .. }) => {
                Ok(Judgement::NoBuild(Phrase::Formula { text: source.to_string() }).into())
            }
            other => other,
        }
    }

    /// Judges a program that is ready to run, by its output and then by its traces.
    fn mark(&self, program: &Runnable) -> Result<Examination, Error> {
        let tester = ProgramTester::new(&self.builder.runner, program);
        let mut discovery = self.discover(&tester)?;
        let tracer = match self.tracer(&tester, &discovery) {
            Ok(tracer) => Ok(tracer),
            Err(NoTracer::Refused(refusal)) => Err(refusal),
            Err(NoTracer::Launch(error)) => return Err(error),
        };
        if let Ok(tracer) = &tracer {
            discovery.settle(tracer);
        }
        let mut notes = program.forgiven();
        notes.extend(match discovery.finding {
            Finding::RandomDefect => Some(Phrase::PicksRandomDefect),
            Finding::UnusedDefect => Some(Phrase::IgnoresDefectItReads),
            _ => None,
        });
        let mut marking = self.mark_output(&tester, discovery)?;
        let problem = marking.judgement.failure().map(|failure| &failure.problem);
        if let Some(module) = problem.and_then(Problem::missing_module).map(printable) {
            return Ok(Judgement::NotJudged(Phrase::NeedsModule { module }).into());
        }
        notes.extend(tester.has_gone_on().then_some(Phrase::GoesOnAfterBoard));
        let has_crashed = matches!(problem, Some(Problem::Crashed { .. }));
        let warnings = program.warnings(has_crashed).take(MAX_QUOTED_WARNINGS);
        notes.extend(warnings.map(|text| Phrase::CompilerWarns { text: printable(text) }));
        marking.notes = notes;
        let tracer = match tracer {
            Ok(tracer) => self.test_function(tracer, &mut marking)?,
            refused => refused,
        };
        if let (Err(refusal), Some(built)) = (&tracer, &program.built) {
            marking.notes.push(refusal.clone().describe());
            marking.judgement.for_each_board(|verdict| {
                let is_old_hole = verdict.cause().and_then(Cause::slip) == Some(Slip::OldHole);
                if is_old_hole && passes_no_hole(&built.recipe.project, built.recipe.language()) {
                    verdict.withhold_cause();
                }
            });
        }
        Ok(Examination { marking, tracer })
    }

    /// Marks a program by what it prints.
    fn mark_output(&self, tester: &ProgramTester, discovery: Discovery) -> Result<Marking, Error> {
        let certainty = match discovery.finding {
            Finding::FixedBoard(verdict) => {
                let score = Score { passed: verdict.is_correct().into(), tried: 1 };
                return Ok(Marking { score, ..Judgement::IgnoresInput(verdict).into() });
            }
            Finding::Known | Finding::RandomDefect => InputCertainty::Known,
            Finding::UnusedDefect => InputCertainty::WrongInAny,
            Finding::Guess(_) => InputCertainty::Guess,
        };
        OutputTest { tester, convention: &discovery.convention, certainty, max_k: self.max_k }.run()
    }

    fn discover(&self, tester: &ProgramTester) -> Result<Discovery, Error> {
        match &self.convention {
            Some(convention) => discovery::confirm(tester, convention),
            None => discovery::search(tester, self.base),
        }
    }

    fn tracer(&self, tester: &ProgramTester, discovery: &Discovery) -> Result<Tracer, NoTracer> {
        let own = &discovery.convention;
        let prints_a_tiling = |convention: &_, tiling: &_| {
            let output = tester.run(convention, tiling)?;
            Ok(assessment::assess(&output, Expected::default())
                .is_ok_and(|verdict| verdict.is_correct() && verdict.trominoes > 1))
        };
        let candidates = InputCandidates {
            conventions: [own.clone()]
                .into_iter()
                .chain(discovery::common_conventions().filter(|other| other != own))
                .collect(),
            first: match discovery.finding {
                Finding::Known if own.gives_defect => FirstConvention::Known,
                Finding::Guess(_) => FirstConvention::Guessed,
                _ => FirstConvention::Incomplete,
            },
            prints_a_tiling: &prints_a_tiling,
        };
        Tracer::new(&self.builder, tester.program, &candidates)
    }

    /// Traces the function, and adds what that shows to `marking`. Gives the tracer back, unless the
    /// function has turned out to be of another shape.
    fn test_function(
        &self,
        tracer: Tracer,
        marking: &mut Marking,
    ) -> Result<Result<Tracer, Untraceable>, Error> {
        // If every board passed through `main`, one trace is enough to confirm that this function
        // is the one that does the work.
        let has_passed_all =
            matches!(&marking.judgement, Judgement::Correct(own) if own.gives_defect);
        let rounds = if has_passed_all {
            vec![vec![tracer.first_board()]]
        } else {
            (1..=self.max_k.min(MAX_K_OF_FUNCTION)).map(every_board).collect()
        };
        let survey = Survey::new(&tracer, &self.builder, &rounds)?;
        let name = survey.function.clone();
        let failure = survey.first_failure().map(|trace| FunctionFailure {
            tiling: trace.tiling,
            what_happens: trace.describe_failure(Notation::full(self.base.unwrap_or_default())),
        });
        let is_unproved = failure.is_some() && survey.lines.is_empty();
        if let Some(doubt) = tracer.doubt().filter(|_| is_unproved) {
            return Ok(Err(doubt.clone()));
        } else if has_passed_all && failure.is_some() {
            return Ok(Err(Untraceable::OtherShape { call: name }));
        } else if failure.is_none() && !survey.is_complete && survey.tried < MIN_BOARDS_FOR_CORRECT
        {
            marking.notes.push(Phrase::TooFewBoardsTraced { name });
            return Ok(Ok(tracer));
        }
        marking.notes.extend(is_unproved.then_some(Phrase::NoLineIsNamed));
        marking.judgement.for_each_board(|verdict| keep_what_is_confirmed(verdict, &survey));
        let score = if has_passed_all {
            marking.score
        } else {
            Score { passed: survey.passed, tried: survey.tried }
        };
        match (&marking.judgement, &failure) {
            (Judgement::Correct(_) | Judgement::InputUnclear, Some(failure)) => {
                let convention = marking.judgement.convention().cloned();
                marking.judgement = Judgement::WrongFunction { convention, tiling: failure.tiling };
                marking.score = score;
            }
            (Judgement::IgnoresInput(verdict), None) if verdict.is_correct() => {
                marking.notes.push(Phrase::MainShouldRead)
            }
            (Judgement::IgnoresInput(_) | Judgement::Failed(_), None) => {
                marking.notes.push(Phrase::FaultIsElsewhere)
            }
            _ => {}
        }
        marking.function = Some(FunctionReport { name, score, failure, lines: survey.lines });
        Ok(Ok(tracer))
    }
}

/// Turns a failed build or import into `not-judged`, if the program needs a loose file that we
/// withheld because it may be another pupil's.
fn excuse_withheld_files(marking: Marking, work: &Work) -> Marking {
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

/// Withdraws the cause that was guessed from a printed board, unless the traces agree with it. If
/// the function is right, withdraws the blamed call too. A pupil's own line replaces the textbook's.
fn keep_what_is_confirmed(verdict: &mut Verdict, survey: &Survey) {
    let is_confirmed = verdict.cause().is_some_and(|cause| survey.agrees_with(cause));
    verdict.quotes_textbook = survey.lines.is_empty();
    match survey.first_failure() {
        _ if is_confirmed => {}
        Some(_) => verdict.withhold_cause(),
        None => verdict.withhold_diagnosis(),
    }
}

impl Judgement {
    /// Applies `change` to the verdict on each printed board that this judgement holds.
    fn for_each_board(&mut self, mut change: impl FnMut(&mut Verdict)) {
        match self {
            Self::IgnoresInput(verdict) => change(verdict),
            Self::Failed(failure) => {
                if let Problem::Wrong(verdict) = &mut failure.problem {
                    change(verdict);
                }
                failure.evidence.iter_mut().for_each(change);
                // A larger board was kept only for its cause.
                failure.evidence.take_if(|verdict| verdict.cause().is_none());
            }
            _ => {}
        }
    }
}
