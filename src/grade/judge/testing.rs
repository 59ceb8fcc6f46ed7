//! Runs one program on boards, and finds out how each went.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use super::assessment::{Problem, assess, board_so_far, has_size};
use super::{Convention, Error, Failure, Judgement, Mark, Marking, Score};
use crate::board::tiling::{Cell, Tiling};
use crate::grade::build::{Runnable, Shell};
use crate::grade::check::{Cause, Expected, Verdict};
use crate::grade::launch::{Ending, Job, Output, Runner, parallel};
use crate::grade::read::Label;

/// A program that never ends is given this long to mend a wrong board, and none for a right one.
const WAIT_AFTER_WRONG_BOARD: Duration = Duration::from_millis(250);
/// So few runs are quicker one by one than with a host.
const MAX_RUNS_WITHOUT_HOST: usize = 2;

pub struct Examiner<'a> {
    runner: &'a Runner,
    pub program: &'a Runnable,
    /// The runs that are known to give the right board.
    passed: Mutex<HashSet<Question>>,
    /// Whether it has been seen to print a board and then wait until its time was up.
    lingers: AtomicBool,
    /// Whether the last run that passed had failed to end by itself.
    has_gone_on: AtomicBool,
    /// There is one once the program has run out of memory.
    turn_of_greedy_program: OnceLock<Mutex<()>>,
}

/// A run, and the board that it should give. One input means different boards in different conventions.
#[derive(PartialEq, Eq, Hash)]
struct Question {
    job: Job,
    expected: Expected,
}

impl<'a> Examiner<'a> {
    pub fn new(runner: &'a Runner, program: &'a Runnable) -> Self {
        Self {
            runner,
            program,
            passed: Mutex::default(),
            lingers: AtomicBool::default(),
            has_gone_on: AtomicBool::default(),
            turn_of_greedy_program: OnceLock::new(),
        }
    }

    pub fn job(&self, convention: &Convention, tiling: &Tiling) -> Job {
        convention.ask(&self.program.command, tiling)
    }

    /// Runs the program in the ordinary way. A run that is out of time is tried again, because a
    /// busy machine can stall any program once.
    pub fn run(&self, convention: &Convention, tiling: &Tiling) -> Result<Output, Error> {
        let job = self.job(convention, tiling);
        let expected = convention.expected(tiling);
        if self.lingers.load(Ordering::Relaxed) {
            let is_enough = |stdout: &[u8], quiet| {
                board_so_far(stdout, expected).is_some_and(|verdict| {
                    (verdict.is_correct() && has_size(&verdict, expected))
                        || quiet >= WAIT_AFTER_WRONG_BOARD
                })
            };
            return self.runner.run_afresh(&job.unbuffered(), Some(&is_enough));
        }
        let output = self.run_once(&job)?;
        let was_cut_short = !output.has_finished()
            && !matches!(output.ending, Ending::TooMuchOutput | Ending::OutOfMemory);
        if !was_cut_short {
            return Ok(output);
        }
        // After a crash too, the end of what it printed is still in its buffer.
        let output = self.runner.run_afresh(&job.unbuffered(), None)?;
        if output.ending == Ending::OutOfTime && assess(&output, expected).is_ok() {
            self.lingers.store(true, Ordering::Relaxed);
        }
        Ok(output)
    }

    /// Runs `job` until it ends. A program that has run out of memory is not run on several cores
    /// at once, which together might take all that the machine has.
    pub fn run_once(&self, job: &Job) -> Result<Output, Error> {
        let _turn = self.turn_of_greedy_program.get().map(Mutex::lock);
        let output = self.runner.run_afresh(job, None)?;
        if output.ending == Ending::OutOfMemory {
            self.turn_of_greedy_program.get_or_init(Mutex::default);
        }
        Ok(output)
    }

    /// Says how the program fails on `tiling`, if it does.
    pub fn examine(
        &self,
        convention: &Convention,
        tiling: &Tiling,
    ) -> Result<Option<Problem>, Error> {
        let question = self.question(convention, tiling);
        if self.passed().contains(&question) {
            return Ok(None);
        }
        let output = self.run(convention, tiling)?;
        let problem = self.mark(question, &output);
        let is_all_zeros = problem
            .as_ref()
            .and_then(Problem::verdict)
            .is_some_and(|verdict| tiling.k() == 1 && verdict.board.labels() == [Label::ZERO; 4]);
        Ok(if is_all_zeros && self.numbers_from_zero(convention)? { None } else { problem })
    }

    /// Whether the program gives its first tromino the number 0, as a 4×4 can show. Only then are
    /// four zeros the right 2×2.
    fn numbers_from_zero(&self, convention: &Convention) -> Result<bool, Error> {
        let tiling = Tiling::clamped(2, Cell::new(0, 0));
        let verdict = assess(&self.run(convention, &tiling)?, convention.expected(&tiling));
        Ok(verdict.is_ok_and(|verdict| verdict.zero_is_tromino && verdict.trominoes > 1))
    }

    /// Finds out quickly which of `tilings` it gets right, if it has a host. Nothing is concluded
    /// of the others, so every failure is that of an ordinary run.
    pub fn pass_quickly(&self, convention: &Convention, tilings: &[Tiling]) -> Result<(), Error> {
        let Some(host) = &self.program.host else { return Ok(()) };
        let questions = tilings.iter().map(|tiling| self.question(convention, tiling));
        let open: Vec<_> = questions.filter(|question| !self.passed().contains(question)).collect();
        if open.len() <= MAX_RUNS_WITHOUT_HOST || self.lingers.load(Ordering::Relaxed) {
            return Ok(());
        }
        let jobs: Vec<_> = open.iter().map(|question| question.job.clone()).collect();
        for (question, output) in open.into_iter().zip(host.run_all(self.runner, &jobs)?) {
            if let Some(output) = output {
                self.mark(question, &output);
            }
        }
        Ok(())
    }

    /// Whether it goes on waiting or printing after a right board.
    pub fn has_gone_on(&self) -> bool {
        self.has_gone_on.load(Ordering::Relaxed)
    }

    fn mark(&self, question: Question, output: &Output) -> Option<Problem> {
        match assess(output, question.expected) {
            Ok(verdict) if verdict.is_correct() => {
                self.has_gone_on.store(!output.has_finished(), Ordering::Relaxed);
                self.passed().insert(question);
                None
            }
            Ok(verdict) => Some(Problem::Wrong(Box::new(verdict))),
            Err(problem) => Some(problem),
        }
    }

    fn question(&self, convention: &Convention, tiling: &Tiling) -> Question {
        Question { job: self.job(convention, tiling), expected: convention.expected(tiling) }
    }

    fn passed(&self) -> MutexGuard<'_, HashSet<Question>> {
        self.passed.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A small board seldom shows a cause, so a few defects are tried on these sizes too.
const SIZES_FOR_EVIDENCE: [u32; 3] = [4, 3, 2];
const DEFECTS_FOR_EVIDENCE: usize = 12;

pub struct Exam<'a> {
    pub examiner: &'a Examiner<'a>,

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
                let failure = Box::new(self.failure(run, map)?);
                return Ok(Marking { score, ..Judgement::Failed(failure).into() });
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
        let program = self.examiner.program;
        if let Problem::Crashed { stderr, .. } = &mut problem {
            *stderr = program.with_own_names(stderr);
        }
        let by_hand = self.convention.ask(&program.by_hand, &tiling);
        let built = program.built.as_ref();
        Ok(Failure {
            convention: self.convention.clone(),
            is_convention_known: self.is_convention_known,
            command: Shell::HERE.repeat(program, &by_hand),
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
