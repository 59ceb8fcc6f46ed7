//! Judges pupils' programs, and says only what it can prove.
//!
//! | statement | its proof |
//! |---|---|
//! | This program is wrong. | Its input is known to have arrived, and its board is wrong. |
//! | This line is wrong. | The source was built with the change shown, and came out right. |
//! | This happened. | It is in the trace or in the output. |
//!
//! [`homework`] finds the submissions, [`build`] compiles each, and [`launch`] runs it in a
//! sandbox. `discovery` works out a program's input format. `testing` then runs the program on
//! every small board, and `assessment` checks each output. [`trace`] tests the recursive function
//! alone, and looks for a repair. `result` combines these findings, and `machine` checks that this
//! computer did not cause a failure. [`report`] writes the results, using the messages in [`text`].

mod assessment;
pub mod build;
pub mod convention;
mod discovery;
pub mod homework;
pub mod launch;
mod machine;
pub mod report;
mod result;
mod testing;
pub mod text;
pub mod trace;
pub mod worker;

use std::sync::atomic::{AtomicUsize, Ordering};

use build::{BuildFailure, ProgramBuilder, Runnable};
use convention::{Convention, every_board};
use discovery::Discovery;
use homework::{Project, Submission, Work};
use launch::{Error, parallel};
use machine::Machine;
use result::{Facts, OutputResult};
pub use result::{ProgramResult, Verdict};
use testing::{OutputTest, ProgramTester};
use text::Message;
use trace::{LoggingCopy, MainInput, MendedLine, NoTracer, Survey, Tracer, find_repair};

use crate::check::Expected;
use crate::replay::program::empty_branches;
use crate::text::notation::{Base, printable};

/// A report quotes at most this many of the compiler's warnings.
const MAX_QUOTED_WARNINGS: usize = 3;
/// Traces are kept in memory, so a function is tested only up to this k.
pub const MAX_K_OF_FUNCTION: u32 = 4;

/// The requirements that every program must meet.
pub struct Requirements {
    /// The k of the largest boards that are tried.
    pub max_k: u32,
    /// The required input format. If `None`, the format is worked out for each program.
    pub convention: Option<Convention>,
    /// The number of the first row and column, if the user specified it.
    pub base: Option<Base>,
}

/// Builds and judges programs.
pub struct Judge {
    pub builder: ProgramBuilder,
    pub requirements: Requirements,
    machine: Machine,
}

/// The result for a program, and the tracer that can run its function on more boards.
pub struct Examination {
    pub result: ProgramResult,
    pub tracer: Option<Tracer>,
}

impl From<Verdict> for Examination {
    fn from(verdict: Verdict) -> Self {
        Self { result: verdict.into(), tracer: None }
    }
}

/// A function that could be traced, and the findings from its traces.
struct TracedFunction {
    tracer: Tracer,
    survey: Survey,
    /// The lines whose change makes the program right, if any were found.
    repair: Vec<MendedLine>,
}

impl Judge {
    /// Creates a judge that has not run anything yet.
    pub fn new(builder: ProgramBuilder, requirements: Requirements) -> Self {
        Self { builder, requirements, machine: Machine::default() }
    }

    /// Judges `submissions` in parallel, and after each calls `report` with the fraction that is
    /// done. An error, such as Ctrl-C, leaves the results of the other submissions intact.
    pub fn judge_all(
        &self,
        submissions: &[Submission],
        report: impl Fn(f64) + Sync,
    ) -> Vec<Result<ProgramResult, Error>> {
        let done = AtomicUsize::new(0);
        parallel::map(submissions, |submission| {
            let result = self.examine(&submission.work).map(|examination| examination.result);
            // Ctrl-C can make a tool look missing, so results that finish after it are discarded.
            if self.builder.runner.is_interrupted() {
                return Err(Error::Interrupted);
            }
            report((done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / submissions.len() as f64);
            result
        })
    }

    /// Judges one program. `trace` uses this too, so `judge` and `trace` cannot disagree.
    pub fn examine(&self, work: &Work) -> Result<Examination, Error> {
        let examination = match self.build_and_examine(work) {
            Err(Error::CannotStart { source, .. }) if !matches!(work, Work::Command(_)) => {
                self.machine.verdict_on_failed_start(work, &source, &self.builder)?.into()
            }
            Err(Error::Scratch(error)) => {
                Verdict::NotJudged(Message::ScratchFails { reason: error.to_string() }).into()
            }
            other => other?,
        };
        let excuse = self.machine.excuse_for(&examination.result, work, &self.builder)?;
        Ok(excuse.map_or(examination, |reason| Verdict::NotJudged(reason).into()))
    }

    fn build_and_examine(&self, work: &Work) -> Result<Examination, Error> {
        let program = match work {
            Work::Unclear(reason) => return Ok(Verdict::NotJudged(reason.clone()).into()),
            Work::Nothing(reason) => return Ok(Verdict::NoBuild(reason.clone()).into()),
            Work::Command(words) => Runnable::of_command(words),
            Work::Executable(path) => Runnable::of_executable(path),
            Work::Source(project) => match self.builder.build(project)? {
                Err(BuildFailure::Errors(message)) => return Ok(Verdict::NoBuild(message).into()),
                Err(BuildFailure::MissingTool(need)) => return Ok(Verdict::NotJudged(need).into()),
                Ok(program) => program,
            },
        };
        self.examine_program(&program)
    }

    /// Finds the input format, tests the output and the function, and builds the result.
    fn examine_program(&self, program: &Runnable) -> Result<Examination, Error> {
        let tester = ProgramTester::new(&self.builder.runner, program);
        let copy = NoTracer::split(LoggingCopy::build(&self.builder, program))?;
        let Discovery { verdict, convention, note } = self.discover(&tester, copy.as_ref().ok())?;
        let output = self.test_output(&tester, verdict, &convention)?;
        let empty_branches = program.main_text().map(empty_branches).unwrap_or_default();
        let traced = match copy {
            Ok(copy) => NoTracer::split(
                self.survey_function(copy, &tester, &convention, &output.verdict).and_then(
                    |function| {
                        self.try_repair(function, &output.verdict, empty_branches.is_empty())
                    },
                ),
            )?,
            Err(refusal) => Err(refusal),
        };

        let mut notes = program.forgiven();
        notes.extend(note);
        notes.extend(tester.has_gone_on().then_some(Message::GoesOnAfterBoard));
        let warnings = program.warnings(output.verdict.crash_output().is_some());
        let quote = |text: &String| Message::CompilerWarns { text: printable(text) };
        notes.extend(warnings.take(MAX_QUOTED_WARNINGS).map(quote));
        let refusal = traced.as_ref().err().filter(|_| program.built.is_some());
        notes.extend(refusal.map(|reason| Message::NotTraced { reason: Box::new(reason.clone()) }));

        let function = traced.as_ref().ok();
        // Count as the program does, so that the report agrees with its variables, or else its input.
        let base = (self.requirements.base)
            .or(function.map(|function| function.tracer.base()))
            .or(output.verdict.convention().map(|convention| convention.base));
        let facts = Facts {
            output,
            survey: function.map(|function| &function.survey),
            repair: function.map_or(&[], |function| &function.repair),
            empty_branches,
            notes,
        };
        let result = facts.into_result(base.unwrap_or_default());
        Ok(Examination { result, tracer: traced.ok().map(|function| function.tracer) })
    }

    fn discover(
        &self,
        tester: &ProgramTester,
        copy: Option<&LoggingCopy>,
    ) -> Result<Discovery, Error> {
        match &self.requirements.convention {
            Some(convention) => discovery::confirm(tester, convention),
            None => discovery::search(tester, copy, self.requirements.base),
        }
    }

    /// Judges a program by what it prints, unless the search for its input has given a `verdict`.
    fn test_output(
        &self,
        tester: &ProgramTester,
        verdict: Option<Verdict>,
        convention: &Convention,
    ) -> Result<OutputResult, Error> {
        let test = OutputTest { tester, convention, max_k: self.requirements.max_k };
        verdict.map_or_else(|| test.run(), |verdict| Ok(verdict.into()))
    }

    /// Traces a program's function on many boards. `verdict` is the verdict on the program's output
    /// when its input was given in `convention`.
    fn survey_function(
        &self,
        copy: LoggingCopy,
        tester: &ProgramTester,
        convention: &Convention,
        verdict: &Verdict,
    ) -> Result<TracedFunction, NoTracer> {
        let prints_a_tiling = |tiling: &_| {
            let output = tester.run(convention, tiling)?;
            Ok(assessment::assess(&output, Expected::default())
                .is_ok_and(|checked| checked.is_correct() && checked.trominoes > 1))
        };
        let is_known = verdict.convention().is_some_and(|convention| convention.gives_defect);
        let input = MainInput { convention, is_known, prints_a_tiling: &prints_a_tiling };
        let tracer = Tracer::new(&self.builder.runner, copy, &input)?;
        // If the whole program got every board right, one trace is enough to confirm that this
        // function is the one that does the tiling.
        let rounds = if verdict.has_passed_every_defect() {
            vec![vec![tracer.first_board()]]
        } else {
            (1..=self.requirements.max_k.min(MAX_K_OF_FUNCTION)).map(every_board).collect()
        };
        let survey = Survey::new(&tracer, &self.builder.runner, &rounds)?;
        if verdict.has_passed_every_defect() && survey.first_failure().is_some() {
            return Err(Message::UntracedOtherBoard.into());
        }
        Ok(TracedFunction { tracer, survey, repair: Vec::new() })
    }

    /// Looks for a repair of a wrong `function`, if `is_wanted`. Without a repair, the function is
    /// refused as untraceable if the way that we ran it may have caused its failure.
    fn try_repair(
        &self,
        function: TracedFunction,
        verdict: &Verdict,
        is_wanted: bool,
    ) -> Result<TracedFunction, NoTracer> {
        let TracedFunction { tracer, survey, .. } = &function;
        if survey.first_failure().is_none() {
            return Ok(function);
        }
        let is_right = |changed: &Project| self.is_right(changed);
        let repair = match is_wanted {
            true => find_repair(tracer, survey, &self.builder, &is_right)?,
            false => Vec::new(),
        };
        let may_have_misread = matches!(verdict, Verdict::InputUnknown(_)) && tracer.reads_input();
        match tracer.doubt() {
            _ if !repair.is_empty() => Ok(TracedFunction { repair, ..function }),
            Some(doubt) => Err(doubt.clone().into()),
            None if may_have_misread => Err(Message::UntracedUnknownInput.into()),
            None => Ok(function),
        }
    }

    /// Whether `project`, an edited copy of a pupil's source, builds and gets every board right. If
    /// its `main` cannot be asked for every board, its function must also pass when traced.
    fn is_right(&self, project: &Project) -> Result<bool, Error> {
        let Ok(program) = self.builder.build(project)? else { return Ok(false) };
        let tester = ProgramTester::new(&self.builder.runner, &program);
        let Discovery { verdict, convention, .. } = self.discover(&tester, None)?;
        let verdict = self.test_output(&tester, verdict, &convention)?.verdict;
        if verdict.has_passed_every_defect() || !verdict.has_only_right_boards() {
            return Ok(verdict.has_passed_every_defect());
        }
        let function = LoggingCopy::build(&self.builder, &program)
            .and_then(|copy| self.survey_function(copy, &tester, &convention, &verdict));
        Ok(NoTracer::split(function)?.is_ok_and(|function| function.survey.is_right()))
    }
}
