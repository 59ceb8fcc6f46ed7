//! Runs a Python or Java program many times while starting its interpreter only once.
//!
//! A host, which is `warm.py` or `Warm.java`, is given a folder with files for each run: `N.in`,
//! `N.args` and `N.env`. It writes `N.out` and `N.err` there, and then `N.done` if the run finished
//! by itself in time. The host may give up at any point, and unfinished runs are then repeated in
//! the ordinary way.

use std::fs;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

use itertools::Itertools;

use super::runner::MAX_OUTPUT_BYTES;
use super::{Ending, Error, Job, Output, Runner, parallel};

/// The source of the host for Python programs.
pub const PYTHON_HOST: &str = include_str!("warm.py");
/// The source of the host for Java programs.
pub const JAVA_HOST: &str = include_str!("Warm.java");

/// Fewer runs than this are not worth a host of their own.
const MIN_BATCH: usize = 24;
/// A host's timeout is the time limit of one run, plus this much for each run in its batch.
const TIME_PER_RUN: Duration = Duration::from_millis(100);

/// A command that runs one program again and again, each time from fresh state.
#[derive(Clone, Debug)]
pub struct Host {
    /// The host's command. Three arguments are added: the number of runs, the time limit of each in
    /// milliseconds, and the limit on its output.
    pub command: Job,
    /// How many words of the program's ordinary command come before its own arguments.
    pub replaced_words: usize,
}

impl Host {
    /// Runs `jobs` in parallel batches. A job that the host did not finish has `None` as its
    /// output.
    pub fn run_all(&self, runner: &Runner, jobs: &[Job]) -> Result<Vec<Option<Output>>, Error> {
        let length = jobs.len().div_ceil(parallel::core_count()).max(MIN_BATCH);
        let batches: Vec<_> = jobs.chunks(length).collect();
        let outputs = parallel::map(&batches, |batch| self.run_batch(runner, batch));
        outputs.into_iter().flatten_ok().collect()
    }

    fn run_batch(&self, runner: &Runner, jobs: &[Job]) -> Result<Vec<Option<Output>>, Error> {
        let folder = runner.scratch()?;
        for (index, job) in jobs.iter().enumerate() {
            self.write_job_files(job, &folder.path().join(index.to_string()))?;
        }
        let limits = [jobs.len() as u128, runner.timeout.as_millis(), MAX_OUTPUT_BYTES.into()];
        let command = self.command.clone().with(limits.map(|number| number.to_string()));
        runner.run(&command, folder.path(), runner.timeout + TIME_PER_RUN * jobs.len() as u32)?;
        Ok((0..jobs.len())
            .map(|index| read_output(&folder.path().join(index.to_string())))
            .collect())
    }

    /// Writes the files for `job`, named `stem` plus an extension. Empty `.args` and `.env` files
    /// are left out.
    fn write_job_files(&self, job: &Job, stem: &Path) -> std::io::Result<()> {
        let arguments = job.words[self.replaced_words..].iter();
        let arguments: String = arguments.map(|word| format!("{}\n", word.display())).collect();
        let variables: String =
            job.variables.iter().map(|(name, value)| format!("{name}={value}\n")).collect();
        for (extension, text) in [("args", arguments), ("env", variables)] {
            if !text.is_empty() {
                fs::write(stem.with_extension(extension), text)?;
            }
        }
        fs::write(stem.with_extension("in"), &job.input)
    }
}

/// The output that the host left in the files named `stem`, if it finished that run.
fn read_output(stem: &Path) -> Option<Output> {
    let read = |extension| {
        let path = stem.with_extension(extension);
        let metadata = path.symlink_metadata().ok()?;
        (metadata.is_file() && metadata.len() < MAX_OUTPUT_BYTES).then(|| fs::read(path).ok())?
    };
    read("done")?;
    let ending = Ending::Exited(ExitStatus::default());
    Some(Output { ending, stdout: read("out")?, stderr: read("err")?, input_taken: 0 })
}
