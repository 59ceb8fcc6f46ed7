//! What a traced program is asked to do, beside what its `main` decides.

use super::log::Log;
use crate::grade::launch::{Error, Job, Output, Runner};
use crate::replay::program::MAX_DEPTH;

/// A trace stops after this many calls and writes. The textbook's function makes 9,556 at k = 6.
pub const MAX_EVENTS: usize = 15_000;

/// It goes to the runtime as whole numbers in one variable, in the order of [`Self::added_to`].
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Whether each record is written at once, which is slow but survives a crash.
    pub is_eager: bool,
    /// The number of the board's first row and column.
    pub base: i64,
    /// Writes to a board of this side all go to its first cell, so that no array is too small.
    pub diverted_side: i64,
    /// A board of this side is searched for the defect's mark, before the function begins.
    pub scanned_side: i64,
    /// The mark is then moved to this cell.
    pub new_mark: Option<[i64; 2]>,
    pub arguments: Vec<NewArgument>,
}

/// A value that a parameter is given in the outermost call.
#[derive(Clone, Copy, Debug)]
pub struct NewArgument {
    pub parameter: usize,
    pub value: i64,
}

impl Request {
    /// Runs `job`, and again with each record written at once if the end of the log was lost.
    pub fn run(&self, runner: &Runner, job: &Job) -> Result<Output, Error> {
        let output = runner.run_afresh(&self.added_to(job.clone()), None)?;
        if Log::is_whole(&output) {
            return Ok(output);
        }
        runner.run_afresh(&Self { is_eager: true, ..self.clone() }.added_to(job.clone()), None)
    }

    pub fn added_to(&self, job: Job) -> Job {
        let settings = [
            self.is_eager.into(),
            MAX_DEPTH as i64,
            MAX_EVENTS as i64,
            self.base,
            self.diverted_side,
            self.scanned_side,
            self.new_mark.is_some().into(),
        ];
        let arguments = self.arguments.iter().flat_map(|new| [new.parameter as i64, new.value]);
        let numbers =
            settings.into_iter().chain(self.new_mark.unwrap_or_default()).chain(arguments);
        job.setting(
            "TROMINO_TRACE",
            numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(" "),
        )
    }
}
