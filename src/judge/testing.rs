//! Runs a program on boards. A [`ProgramTester`] runs it on one board at a time, and an
//! [`OutputTest`] takes it through all the sizes.

use std::collections::HashSet;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;

use super::assessment::{Problem, assess, board_so_far, has_size, is_right_from_zero};
use super::build::{Runnable, Shell};
use super::convention::Convention;
use super::launch::{Ending, Error, Job, Output, Runner, parallel};
use super::result::{BoardResult, Failure, OutputResult, Score, Verdict};
use crate::board::tiling::{Cell, Tiling};
use crate::check::{Cause, CheckedBoard, Expected};

/// A program that is known not to exit is stopped as soon as it has printed a right board. After a
/// wrong board, it is stopped once it has printed nothing for this long.
const WAIT_AFTER_WRONG_BOARD: Duration = Duration::from_millis(250);
/// Up to this many runs, separate processes are quicker than a host (one shared interpreter).
const MAX_RUNS_WITHOUT_HOST: usize = 2;
/// The smallest wrong board seldom reveals the mistake, so a few boards of these k are tried too.
const SIZES_FOR_CAUSE: [u32; 3] = [4, 3, 2];
const DEFECTS_FOR_CAUSE: usize = 12;
/// A known mistake explains every wrong board, so only this many of each size are examined.
const WRONG_BOARDS_FOR_CAUSE: usize = 2;

/// Runs one program on boards, and remembers what it learns about it.
pub struct ProgramTester<'a> {
    pub runner: &'a Runner,
    pub program: &'a Runnable,
    /// The runs that are known to give the right board.
    passed: Mutex<HashSet<TestCase>>,
    /// Whether the program has been seen to print a board and then wait until its time was up.
    lingers: AtomicBool,
    /// Whether the last run that passed was stopped or killed, rather than exiting by itself.
    has_gone_on: AtomicBool,
    /// Set once the program has run out of memory. From then on, each run holds this lock.
    one_run_at_a_time: OnceLock<Mutex<()>>,
}

/// A run, and the board that it should print. Both are needed as a key, since the same input means
/// different boards in different conventions.
#[derive(PartialEq, Eq, Hash)]
struct TestCase {
    job: Job,
    expected: Expected,
}

impl<'a> ProgramTester<'a> {
    /// Creates a tester that has not run `program` yet.
    pub fn new(runner: &'a Runner, program: &'a Runnable) -> Self {
        Self {
            runner,
            program,
            passed: Mutex::default(),
            lingers: AtomicBool::default(),
            has_gone_on: AtomicBool::default(),
            one_run_at_a_time: OnceLock::new(),
        }
    }

    /// The command and the input that ask the program for `tiling`.
    pub fn job(&self, convention: &Convention, tiling: &Tiling) -> Job {
        convention.ask(&self.program.command, tiling)
    }

    /// Runs the program in a process of its own. A run that times out is tried again, because a
    /// busy machine can stall any program once.
    pub fn run(&self, convention: &Convention, tiling: &Tiling) -> Result<Output, Error> {
        let job = self.job(convention, tiling);
        let expected = convention.expected(tiling);
        if self.lingers.load(Ordering::Relaxed) {
            let is_enough = |stdout: &[u8], quiet| {
                board_so_far(stdout, expected).is_some_and(|checked| {
                    (checked.is_correct() && has_size(&checked, expected))
                        || quiet >= WAIT_AFTER_WRONG_BOARD
                })
            };
            return self.runner.run_in_empty_folder(&job.unbuffered(), Some(&is_enough));
        }
        let output = self.run_once(&job)?;
        let was_cut_short = !output.has_finished()
            && !matches!(output.ending, Ending::TooMuchOutput | Ending::OutOfMemory);
        if !was_cut_short {
            return Ok(output);
        }
        // Run it unbuffered, since a crash or a timeout loses the output that is still in a buffer.
        let output = self.runner.run_in_empty_folder(&job.unbuffered(), None)?;
        if output.ending == Ending::OutOfTime && assess(&output, expected).is_ok() {
            self.lingers.store(true, Ordering::Relaxed);
        }
        Ok(output)
    }

    /// Runs `job` until it ends. Once the program has run out of memory, its runs take turns, since
    /// parallel runs might use up all the machine's memory.
    pub fn run_once(&self, job: &Job) -> Result<Output, Error> {
        let _turn = self.one_run_at_a_time.get().map(Mutex::lock);
        let output = self.runner.run_in_empty_folder(job, None)?;
        if output.ending == Ending::OutOfMemory {
            self.one_run_at_a_time.get_or_init(Mutex::default);
        }
        Ok(output)
    }

    /// Runs the program on `tiling`, and returns the problem if it fails.
    pub fn test(&self, convention: &Convention, tiling: &Tiling) -> Result<Option<Problem>, Error> {
        let case = self.case(convention, tiling);
        if self.passed.lock().contains(&case) {
            return Ok(None);
        }
        let output = self.run(convention, tiling)?;
        let problem = self.mark(case, &output);
        let has_other_reading = problem
            .as_ref()
            .and_then(Problem::board)
            .is_some_and(|checked| is_right_from_zero(checked, convention.expected(tiling)));
        Ok(if has_other_reading && self.numbers_from_zero(convention)? { None } else { problem })
    }

    /// Whether the program numbers its trominoes from 0. Both a 2×2 and a 4×4 must show this, since
    /// on a single board the zeros could be a missing tromino.
    fn numbers_from_zero(&self, convention: &Convention) -> Result<bool, Error> {
        for k in [1, 2] {
            let tiling = Tiling::clamped(k, Cell::new(1, 1));
            let expected = convention.expected(&tiling);
            let checked = assess(&self.run(convention, &tiling)?, expected);
            if !checked.is_ok_and(|checked| is_right_from_zero(&checked, expected)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// If the program has a host (an interpreter shared by many runs), runs all of `tilings` there
    /// and records the passes. Failures are ignored, so that only ordinary runs report them.
    pub fn pass_quickly(&self, convention: &Convention, tilings: &[Tiling]) -> Result<(), Error> {
        let Some(host) = &self.program.host else { return Ok(()) };
        let cases = tilings.iter().map(|tiling| self.case(convention, tiling));
        let open: Vec<_> = cases.filter(|case| !self.passed.lock().contains(case)).collect();
        if open.len() <= MAX_RUNS_WITHOUT_HOST || self.lingers.load(Ordering::Relaxed) {
            return Ok(());
        }
        let jobs: Vec<_> = open.iter().map(|case| case.job.clone()).collect();
        for (case, output) in open.into_iter().zip(host.run_all(self.runner, &jobs)?) {
            if let Some(output) = output {
                self.mark(case, &output);
            }
        }
        Ok(())
    }

    /// Whether the program is already known to get `tiling` right.
    pub fn has_passed(&self, convention: &Convention, tiling: &Tiling) -> bool {
        self.passed.lock().contains(&self.case(convention, tiling))
    }

    /// Whether the program goes on waiting or printing after a right board.
    pub fn has_gone_on(&self) -> bool {
        self.has_gone_on.load(Ordering::Relaxed)
    }

    fn mark(&self, case: TestCase, output: &Output) -> Option<Problem> {
        match assess(output, case.expected) {
            Ok(checked) if checked.is_correct() => {
                self.has_gone_on.store(!output.has_finished(), Ordering::Relaxed);
                self.passed.lock().insert(case);
                None
            }
            Ok(checked) => Some(Problem::Wrong(Box::new(checked))),
            Err(problem) => Some(problem),
        }
    }

    fn case(&self, convention: &Convention, tiling: &Tiling) -> TestCase {
        TestCase { job: self.job(convention, tiling), expected: convention.expected(tiling) }
    }
}

/// Tests a program on every board of each size, and stops after the first size at which one fails.
pub struct OutputTest<'a> {
    pub tester: &'a ProgramTester<'a>,
    pub convention: &'a Convention,
    pub max_k: u32,
}

/// The results for all the boards of one size.
#[derive(Default)]
struct SizeResults {
    map: Vec<BoardResult>,
    first_failure: Option<FailedRun>,
}

struct FailedRun {
    tiling: Tiling,
    problem: Problem,
}

impl OutputTest<'_> {
    /// Runs the test.
    pub fn run(&self) -> Result<OutputResult, Error> {
        let mut score = Score::default();
        for k in 1..=self.max_k {
            let SizeResults { map, first_failure } = self.test_size(k)?;
            score.passed += map.iter().filter(|&&mark| mark == BoardResult::Passed).count();
            score.tried += map.iter().filter(|&&mark| mark != BoardResult::Untried).count();
            if let Some(run) = first_failure {
                let failure = Box::new(self.failure(run, map)?);
                return Ok(OutputResult { verdict: Verdict::Failed(failure), score });
            }
        }
        Ok(OutputResult { verdict: Verdict::Correct(self.convention.clone()), score })
    }

    fn test_size(&self, k: u32) -> Result<SizeResults, Error> {
        let tilings = self.convention.boards(k);
        self.tester.pass_quickly(self.convention, &tilings)?;
        let has_hung = AtomicBool::new(false);
        let outcomes = parallel::map(&tilings, |tiling| {
            let result = (!has_hung.load(Ordering::Relaxed))
                .then(|| self.tester.test(self.convention, tiling))?;
            if matches!(&result, Ok(Some(problem)) if problem.is_hopeless()) {
                has_hung.store(true, Ordering::Relaxed);
            }
            Some(result)
        });
        let mut results = SizeResults::default();
        for (&tiling, result) in tilings.iter().zip(outcomes) {
            results.map.push(match result.transpose()? {
                None => BoardResult::Untried,
                Some(None) => BoardResult::Passed,
                Some(Some(problem)) => {
                    results.first_failure.get_or_insert(FailedRun { tiling, problem });
                    BoardResult::Failed
                }
            });
        }
        Ok(results)
    }

    /// Describes the first failed `run`, and looks for its cause.
    fn failure(&self, run: FailedRun, map: Vec<BoardResult>) -> Result<Failure, Error> {
        let FailedRun { tiling, problem } = run;
        let is_too_small = |checked: &CheckedBoard| {
            checked.board.size() == tiling.size() && checked.cause().is_none()
        };
        let larger_board = match problem.board() {
            Some(checked) if is_too_small(checked) => self.board_with_cause(tiling.k())?,
            _ => None,
        };
        let looks_swapped = larger_board.as_ref().or(problem.board()).is_some_and(is_swapped);
        let program = self.tester.program;
        let by_hand = self.convention.ask(&program.by_hand, &tiling);
        let built = program.built.as_ref();
        Ok(Failure {
            convention: self.convention.clone(),
            command: Shell::HERE.repeat(program, &by_hand),
            is_from_zip: built.is_some_and(|built| built.recipe.project.main().location.is_zipped),
            tiling,
            problem: problem.with_names_of(program),
            map,
            larger_board,
            always_swaps: looks_swapped && self.always_swaps()?,
        })
    }

    /// Whether the program swaps row and column on every 4×4. A single board can look swapped by
    /// chance.
    fn always_swaps(&self) -> Result<bool, Error> {
        for tiling in self.convention.boards(2) {
            let is_on_diagonal = tiling.defect().row == tiling.defect().col;
            let fits = match self.tester.test(self.convention, &tiling)? {
                Some(problem) => problem.board().is_some_and(is_swapped),
                None => is_on_diagonal,
            };
            if !fits {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Looks for a wrong board of size `min_k` or more that matches a known mistake. Larger boards
    /// are tried first, since they reveal more.
    fn board_with_cause(&self, min_k: u32) -> Result<Option<CheckedBoard>, Error> {
        for k in SIZES_FOR_CAUSE.into_iter().filter(|k| (min_k..=self.max_k).contains(k)) {
            let tilings = self.convention.boards(k);
            // An odd stride spreads the defects over both rows and columns.
            let stride = (tilings.len() / DEFECTS_FOR_CAUSE) | 1;
            let spread = tilings.iter().step_by(stride);
            let problems =
                spread.filter_map(|tiling| self.tester.test(self.convention, tiling).transpose());
            for problem in problems.take(WRONG_BOARDS_FOR_CAUSE) {
                match problem? {
                    Problem::Wrong(checked) if checked.cause().is_some() => {
                        return Ok(Some(*checked));
                    }
                    problem if problem.is_hopeless() => return Ok(None),
                    _ => {}
                }
            }
        }
        Ok(None)
    }
}

fn is_swapped(checked: &CheckedBoard) -> bool {
    matches!(checked.cause(), Some(Cause::SwappedCoordinates))
}
