//! Tests a program's function by itself, and lets that correct what its output suggested.

use super::discovery::{self, Discovery, Finding};
use super::trial::Examiner;
use super::{Error, Judge, Judgement, Marking, Problem, Score, assessment};
use crate::board::tiling::Tiling;
use crate::grade::build::{Build, Runnable, first_error};
use crate::grade::check::{Expected, Verdict};
use crate::grade::convention::every_board;
use crate::grade::homework::Project;
use crate::grade::trace::{BlamedLine, InputCandidates, NoTracer, Survey, Tracer, Untraceable};
use crate::text::Phrase;
use crate::text::notation::Notation;

/// Traces are kept in memory, so a function is tested no further than this.
pub const MAX_K_OF_FUNCTION: u32 = 4;
/// A function that cannot be given every board is called correct only after those of k = 1 and 2.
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

/// The boards of each size that a function is tested on.
pub fn every_small_board(max_k: u32) -> Vec<Vec<Tiling>> {
    (1..=max_k.min(MAX_K_OF_FUNCTION)).map(every_board).collect()
}

impl Judge {
    /// Builds `project` and makes it ready to be traced.
    pub fn tracer_for(&self, project: &Project) -> Result<Tracer, NoTracer> {
        let program = match self.builder.build(project)? {
            Build::Ready(program) => program,
            Build::Failed(message) | Build::MissingTool(message) => {
                let error = first_error(&message.to_string());
                return Err(Untraceable::DoesNotBuild { error }.into());
            }
        };
        let examiner = Examiner::new(&self.builder.runner, &program);
        let discovery = self.discover(&examiner)?;
        self.tracer(&program, &examiner, &discovery)
    }

    pub(super) fn tracer(
        &self,
        program: &Runnable,
        examiner: &Examiner,
        discovery: &Discovery,
    ) -> Result<Tracer, NoTracer> {
        let own = &discovery.convention;
        let prints_a_tiling = |convention: &_, tiling: &_| {
            let output = examiner.run(convention, tiling)?;
            Ok(assessment::assess(&output, Expected::default())
                .is_ok_and(|verdict| verdict.is_correct() && verdict.trominoes > 1))
        };
        let questioning = InputCandidates {
            conventions: [own.clone()]
                .into_iter()
                .chain(discovery::common_conventions().filter(|other| other != own))
                .collect(),
            is_first_known: matches!(discovery.finding, Finding::Known) && own.gives_defect,
            prints_a_tiling: &prints_a_tiling,
        };
        Tracer::new(&self.builder, program, &questioning)
    }

    /// Adds what `tracer` shows of the function to `marking`.
    pub(super) fn test_function(
        &self,
        tracer: &Tracer,
        marking: &mut Marking,
    ) -> Result<(), Error> {
        // Then `main` has already given the function every board, and a few traces only confirm
        // that it is the function which does the work.
        let has_passed_all =
            matches!(&marking.judgement, Judgement::Correct(own) if own.gives_defect);
        let rounds = if has_passed_all {
            vec![vec![tracer.first_board()]]
        } else {
            every_small_board(self.max_k)
        };
        let survey = Survey::new(tracer, &self.builder.runner, &rounds)?;
        let name = survey.function.clone();
        let failure = survey.first_failure().map(|trace| FunctionFailure {
            tiling: trace.tiling,
            what_happens: trace.describe_failure(Notation::full(self.base.unwrap_or_default())),
        });
        if has_passed_all && failure.is_some() {
            marking.notes.push(Untraceable::OtherShape { call: name }.describe());
            return Ok(());
        } else if failure.is_none() && !survey.is_complete && survey.tried < MIN_BOARDS_FOR_CORRECT
        {
            marking.notes.push(Phrase::TooFewBoardsTraced { name });
            return Ok(());
        }
        marking.judgement.for_each_board(|verdict| keep_what_is_confirmed(verdict, &survey));
        let score = if has_passed_all {
            marking.score
        } else {
            Score { passed: survey.passed, tried: survey.tried }
        };
        match (&marking.judgement, &failure) {
            (Judgement::Correct(convention), Some(failure)) => {
                marking.judgement = Judgement::WrongFunction {
                    convention: convention.clone(),
                    tiling: failure.tiling,
                };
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
        Ok(())
    }
}

/// Takes back what was guessed from a printed board, as far as the traces say otherwise.
fn keep_what_is_confirmed(verdict: &mut Verdict, survey: &Survey) {
    let is_confirmed = verdict.cause().is_some_and(|cause| survey.agrees_with(cause));
    match survey.first_failure() {
        _ if is_confirmed => {}
        Some(_) => verdict.withhold_cause(),
        None => verdict.withhold_diagnosis(),
    }
}

impl Judgement {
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
