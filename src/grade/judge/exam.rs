//! Tries a program on each size in turn, and stops after the first at which anything fails.

use std::sync::atomic::{AtomicBool, Ordering};

use super::trial::Examiner;
use super::{Convention, Error, Failure, Judgement, Mark, Marking, Problem, Score};
use crate::board::tiling::Tiling;
use crate::grade::build::{Runnable, Shell};
use crate::grade::check::{Cause, Verdict};
use crate::grade::launch::parallel;

/// A small board seldom shows a cause, so a few defects are tried on these sizes too.
const SIZES_FOR_EVIDENCE: [u32; 3] = [4, 3, 2];
const DEFECTS_FOR_EVIDENCE: usize = 12;

pub struct Exam<'a> {
    pub examiner: &'a Examiner<'a>,
    pub program: &'a Runnable,
    pub convention: &'a Convention,
    pub is_convention_known: bool,
    pub max_k: u32,
}

/// The runs on all the boards of one size.
#[derive(Default)]
struct Round {
    map: Vec<Mark>,
    first_failure: Option<FailedRun>,
}

struct FailedRun {
    tiling: Tiling,
    problem: Problem,
}

impl Exam<'_> {
    pub fn sit(&self) -> Result<Marking, Error> {
        let mut score = Score::default();
        for k in 1..=self.max_k {
            let Round { map, first_failure } = self.round(k)?;
            score.passed += map.iter().filter(|&&mark| mark == Mark::Passed).count();
            score.tried += map.iter().filter(|&&mark| mark != Mark::Untried).count();
            if let Some(run) = first_failure {
                return Ok(Marking {
                    score,
                    ..Judgement::Failed(Box::new(self.failure(run, map)?)).into()
                });
            }
        }
        Ok(Marking { score, ..Judgement::Correct(self.convention.clone()).into() })
    }

    fn round(&self, k: u32) -> Result<Round, Error> {
        let tilings = self.convention.boards(k);
        self.examiner.pass_quickly(self.convention, &tilings)?;
        let has_hung = AtomicBool::new(false);
        let results = parallel::map(&tilings, |tiling| {
            let result = (!has_hung.load(Ordering::Relaxed))
                .then(|| self.examiner.examine(self.convention, tiling))?;
            if matches!(&result, Ok(Some(problem)) if problem.never_ended()) {
                has_hung.store(true, Ordering::Relaxed);
            }
            Some(result)
        });
        let mut round = Round::default();
        for (&tiling, result) in tilings.iter().zip(results) {
            round.map.push(match result.transpose()? {
                None => Mark::Untried,
                Some(None) => Mark::Passed,
                Some(Some(problem)) => {
                    round.first_failure.get_or_insert(FailedRun { tiling, problem });
                    Mark::Failed
                }
            });
        }
        Ok(round)
    }

    fn failure(&self, run: FailedRun, map: Vec<Mark>) -> Result<Failure, Error> {
        let FailedRun { tiling, mut problem } = run;
        let mut evidence = None;
        if let Problem::Wrong(verdict) = &mut problem {
            // A diagnosis compares the board with the one that was asked for, which must be known.
            if !self.is_convention_known {
                verdict.withhold_diagnosis();
            } else if verdict.board.size() == tiling.size() && verdict.cause().is_none() {
                evidence = self.evidence(tiling.k())?;
            }
            let shown = evidence.as_ref().unwrap_or(verdict);
            if is_swapped(shown) && !self.always_swaps()? {
                verdict.withhold_cause();
                evidence = None;
            }
        }
        if let Problem::Crashed { stderr, .. } = &mut problem {
            *stderr = self.program.with_own_names(stderr);
        }
        let by_hand = self.convention.ask(&self.program.by_hand, &tiling);
        let built = self.program.built.as_ref();
        Ok(Failure {
            convention: self.convention.clone(),
            is_convention_known: self.is_convention_known,
            command: Shell::HERE.repeat(self.program, &by_hand),
            is_from_zip: built.is_some_and(|built| built.recipe.project.main().location.is_zipped),
            tiling,
            problem,
            map,
            evidence,
        })
    }

    /// One board can be right for the swapped defect by chance, so every 4×4 must be.
    fn always_swaps(&self) -> Result<bool, Error> {
        for tiling in self.convention.boards(2) {
            let is_on_diagonal = tiling.defect().row == tiling.defect().col;
            let fits = match self.examiner.examine(self.convention, &tiling)? {
                Some(problem) => problem.verdict().is_some_and(is_swapped),
                None => is_on_diagonal,
            };
            if !fits {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Looks for a board of size `min_k` or more that shows a cause. Larger boards show more.
    fn evidence(&self, min_k: u32) -> Result<Option<Verdict>, Error> {
        for k in SIZES_FOR_EVIDENCE.into_iter().filter(|k| (min_k..=self.max_k).contains(k)) {
            let tilings = self.convention.boards(k);
            // An odd stride spreads the defects over both rows and columns.
            let stride = (tilings.len() / DEFECTS_FOR_EVIDENCE) | 1;
            for tiling in tilings.iter().step_by(stride) {
                match self.examiner.examine(self.convention, tiling)? {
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

fn is_swapped(verdict: &Verdict) -> bool {
    matches!(verdict.cause(), Some(Cause::SwappedCoordinates))
}
