//! Runs one command in a scratch folder, within a time limit and a cap on its output.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::parallel::{Semaphore, core_count};
use super::{Error, Job, process};
use crate::text;
use crate::text::notation::printable;

/// A program that writes more than this to either stream is stopped.
pub const MAX_OUTPUT_BYTES: u64 = 1 << 20;
/// The bounds of the pause between two looks at a run.
const MIN_PAUSE: Duration = Duration::from_micros(60);
const MAX_PAUSE: Duration = Duration::from_millis(5);

/// A longer time between two looks was spent suspended, and does not count against the program.
const MAX_COUNTED_PAUSE: Duration = Duration::from_millis(100);
/// A run that may be left early is asked about this often, once its output has stopped growing.
const QUIET_INTERVAL: Duration = Duration::from_millis(20);

/// Says whether a program has printed enough, given its output and how long it has been quiet.
pub type IsEnough<'a> = &'a dyn Fn(&[u8], Duration) -> bool;

/// A command that is put before every other, such as a sandbox.
#[derive(Clone, Debug, Default)]
pub struct Wrapper {
    words: Vec<String>,
}

impl FromStr for Wrapper {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let words = shlex::split(text).ok_or("a quote is not closed")?;
        if words.is_empty() { Err("the command is empty") } else { Ok(Self { words }) }
    }
}

/// A folder that is removed when it is dropped, whatever a program has done to it.
#[derive(Debug)]
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        tempfile::Builder::new().prefix("tromino-").tempdir().map(Self)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Most runs leave it empty, and then this is all that it takes.
        if std::fs::remove_dir(self.path()).is_ok() {
            self.0.disable_cleanup(true);
        } else if !self.path().is_symlink() {
            process::unlock(self.path());
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(ExitStatus),
    OutOfTime,
    /// It was still running, but had printed all that was wanted.
    LeftWaiting,
    TooMuchOutput,
}

#[derive(Debug)]
pub struct Output {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Output {
    pub fn has_succeeded(&self) -> bool {
        matches!(self.ending, Ending::Exited(status) if status.success())
    }

    /// Whether the program came to its own end, with whatever status.
    pub fn has_finished(&self) -> bool {
        matches!(self.ending, Ending::Exited(status) if !process::was_killed(status))
    }
}

/// Runs commands. When it is dropped, it ends whatever they have left running.
pub struct Runner {
    pub timeout: Duration,
    wrapper: Wrapper,
    running: Semaphore,
    is_interrupted: Arc<AtomicBool>,
}

impl Runner {
    pub fn new(timeout: Duration, wrapper: Wrapper) -> io::Result<Self> {
        let is_interrupted = Arc::default();
        process::prepare(&is_interrupted)?;
        Ok(Self { timeout, wrapper, running: Semaphore::new(core_count()), is_interrupted })
    }

    /// What the wrapper says if it cannot run even a command that does nothing.
    pub fn wrapper_complaint(&self) -> Result<Option<String>, Error> {
        if self.wrapper.words.is_empty() {
            return Ok(None);
        }
        let output = self.ask(&Job::new(["true"]))?;
        Ok((!output.has_succeeded())
            .then(|| printable(text::decode_visible(&output.stderr).trim())))
    }

    /// Runs a command of our own, which needs no files and is sure to end.
    pub fn ask(&self, job: &Job) -> Result<Output, Error> {
        const PATIENCE: Duration = Duration::from_secs(30);
        self.run(job, Scratch::new()?.path(), PATIENCE)
    }

    /// Runs someone's program in an empty folder, until it ends or `is_enough` says so.
    pub fn run_afresh(&self, job: &Job, is_enough: Option<IsEnough>) -> Result<Output, Error> {
        self.run_until(job, Scratch::new()?.path(), self.timeout, is_enough)
    }

    pub fn run(&self, job: &Job, folder: &Path, timeout: Duration) -> Result<Output, Error> {
        self.run_until(job, folder, timeout, None)
    }

    fn run_until(
        &self,
        job: &Job,
        folder: &Path,
        timeout: Duration,
        is_enough: Option<IsEnough>,
    ) -> Result<Output, Error> {
        let _permit = self.running.take();
        self.ensure_not_interrupted()?;
        // The streams are nameless files, so that neither side can ever wait for the other.
        let mut stdin = nameless_file()?;
        stdin.write_all(job.input.as_bytes())?;
        stdin.rewind()?;
        let stdout = nameless_file()?;
        let stderr = nameless_file()?;

        let mut command = self.command(job, folder);
        command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let mut child = process::spawn(&mut command).map_err(|source| Error::CannotStart {
            command: printable(&command.get_program().to_string_lossy()),
            source,
        })?;
        let ending = self.watch(&mut child, [&stdout, &stderr], timeout, is_enough);
        process::end(&mut child);
        Ok(Output { ending: ending?, stdout: contents(&stdout)?, stderr: contents(&stderr)? })
    }

    fn command(&self, job: &Job, folder: &Path) -> Command {
        let folder_name = folder.to_string_lossy();
        let wrapping =
            self.wrapper.words.iter().map(|word| word.replace("{dir}", &folder_name).into());
        let mut words = wrapping.chain(job.words.iter().cloned());
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words).current_dir(folder).env("TMPDIR", folder);
        // Python would otherwise leave compiled modules beside the program, and crash on a prompt
        // that the system's own encoding cannot spell.
        command.env("PYTHONDONTWRITEBYTECODE", "1");
        command.env("PYTHONUTF8", "1").env_remove("PYTHONIOENCODING");
        command.envs(&job.variables);
        command
    }

    /// Waits until `child` exits, goes beyond a limit, or has printed enough.
    fn watch(
        &self,
        child: &mut Child,
        [stdout, stderr]: [&File; 2],
        timeout: Duration,
        is_enough: Option<IsEnough>,
    ) -> Result<Ending, Error> {
        let mut elapsed = Duration::ZERO;
        let mut quiet = Quiet::default();
        loop {
            let look = Instant::now();
            let status = child.try_wait()?;
            self.ensure_not_interrupted()?;
            let printed = stdout.metadata()?.len();
            if printed.max(stderr.metadata()?.len()) > MAX_OUTPUT_BYTES {
                return Ok(Ending::TooMuchOutput);
            }
            if let Some(status) = status {
                return Ok(Ending::Exited(status));
            }
            if elapsed > timeout {
                return Ok(Ending::OutOfTime);
            }
            if let Some((is_enough, time)) = is_enough.zip(quiet.when_due(printed, elapsed))
                && is_enough(&contents(stdout)?, time)
            {
                return Ok(Ending::LeftWaiting);
            }
            pause(child, elapsed);
            elapsed += look.elapsed().min(MAX_COUNTED_PAUSE);
        }
    }

    /// Ends the runs that are under way, and refuses any more, as Ctrl-C does.
    pub fn interrupt(&self) {
        self.is_interrupted.store(true, Ordering::Relaxed);
    }

    pub fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed)
    }

    fn ensure_not_interrupted(&self) -> Result<(), Error> {
        if self.is_interrupted() { Err(Error::Interrupted) } else { Ok(()) }
    }
}

/// Keeps track of how long a program has printed nothing. Times are counted from its start.
#[derive(Default)]
struct Quiet {
    printed: u64,
    since: Duration,
    last_reported: Duration,
}

impl Quiet {
    /// How long it has been quiet, once in each [`QUIET_INTERVAL`].
    fn when_due(&mut self, printed: u64, now: Duration) -> Option<Duration> {
        if printed != self.printed {
            *self = Self { printed, since: now, last_reported: now };
        }
        (now - self.last_reported >= QUIET_INTERVAL).then(|| {
            self.last_reported = now;
            now - self.since
        })
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        process::end_strays();
    }
}

/// Waits until the next look at `child`, which has run for `elapsed`. Linux can wake us as it exits.
/// Elsewhere the pause starts short and then grows, since most runs take a millisecond.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn pause(child: &Child, elapsed: Duration) {
    #[cfg(target_os = "linux")]
    {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        use rustix::process::{Pid, PidfdFlags, pidfd_open};
        if let Ok(exit) = pidfd_open(Pid::from_child(child), PidfdFlags::empty()) {
            let longest = Timespec { tv_sec: 0, tv_nsec: MAX_PAUSE.subsec_nanos() as _ };
            // A signal may end the wait early, which only brings the next look forward.
            let _ = poll(&mut [PollFd::new(&exit, PollFlags::IN)], Some(&longest));
            return;
        }
    }
    thread::sleep((elapsed / 8).clamp(MIN_PAUSE, MAX_PAUSE));
}

/// Linux can keep such a file in memory, which is much quicker than making one on a disk.
fn nameless_file() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    if let Ok(file) = rustix::fs::memfd_create("stream", rustix::fs::MemfdFlags::CLOEXEC) {
        return Ok(file.into());
    }
    tempfile::tempfile()
}

/// What has been written to `stream` so far.
fn contents(stream: &File) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; stream.metadata()?.len().min(MAX_OUTPUT_BYTES) as usize];
    let length = process::read_from_start(stream, &mut bytes)?;
    bytes.truncate(length);
    Ok(bytes)
}
