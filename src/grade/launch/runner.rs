//! Runs one command in a scratch folder, within limits on its time, its memory and its output.

use std::env;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use super::parallel::{Pool, core_count};
use super::process::{self, GroupId, Running};
use super::sandbox::Sandbox;
use super::watchdog::Watchdog;
use super::{Error, Job, Scratch, scratch};
use crate::text;
use crate::text::notation::printable;

/// A program that writes more than this to either stream is stopped.
pub const MAX_OUTPUT_BYTES: u64 = 1 << 20;
/// A program that uses more memory than this is stopped. It is measured, and not set with
/// `RLIMIT_DATA`, under which a C program would only crash and not show why.
pub const MAX_MEMORY_GIBIBYTES: u64 = 2;
const MAX_MEMORY_BYTES: u64 = MAX_MEMORY_GIBIBYTES << 30;
const MEMORY_INTERVAL: Duration = Duration::from_millis(10);
/// All that a confined program sees of our environment. These say where tools and libraries are,
/// and how text is encoded.
const INHERITED_VARIABLES: [&str; 8] = [
    "PATH",
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "LD_LIBRARY_PATH",
    "PYENV_VERSION",
    "PYTHONPATH",
    "PYTHONUSERBASE",
];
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
#[derive(Clone, Debug)]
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

/// What keeps programs from doing harm.
#[derive(Clone, Debug)]
pub enum Confinement {
    /// Our own sandbox.
    Sandbox,
    /// The user's sandbox, which could not work inside ours.
    Wrapped(Wrapper),
    /// Nothing does.
    Unconfined,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(ExitStatus),
    OutOfTime,
    /// It was still running, but had printed all that was wanted.
    LeftWaiting,
    TooMuchOutput,
    OutOfMemory,
}

/// What a run did.
#[derive(Debug)]
pub struct Output {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// How many bytes of its input it took, with those that only went into its buffer.
    pub input_taken: u64,
}

impl Output {
    pub fn has_succeeded(&self) -> bool {
        matches!(self.ending, Ending::Exited(status) if status.success())
    }

    /// Whether it had to be stopped for its time or its memory, so that more runs would be costly.
    pub fn has_hung(&self) -> bool {
        matches!(self.ending, Ending::OutOfTime | Ending::OutOfMemory)
    }

    /// Whether the program came to its own end, with whatever status.
    pub fn has_finished(&self) -> bool {
        matches!(self.ending, Ending::Exited(status) if !process::was_killed(status))
    }
}

/// Runs commands. When it is dropped, it ends whatever they have left running.
pub struct Runner {
    /// How long one run of a program may take.
    pub timeout: Duration,
    confinement: Confinement,
    /// There is one for each core, so that the time limit is fair to each program.
    slots: Pool<Slot>,
    is_interrupted: Arc<AtomicBool>,
    watchdog: Watchdog,
    /// Every scratch folder is inside this one.
    folder: Scratch,
}

/// The place of one running program.
struct Slot {
    group: GroupId,
    sandbox: Option<Sandbox>,
    /// It is emptied for each run, which is quicker than making a new one.
    folder: Scratch,
}

/// Whose code a job runs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Author {
    Ourselves,
    Stranger,
}

/// A job, and how it is to be run.
#[derive(Clone, Copy)]
struct Launch<'a> {
    job: &'a Job,
    author: Author,
    /// Without one, it runs in an empty folder.
    folder: Option<&'a Path>,
    timeout: Duration,
    is_enough: Option<IsEnough<'a>>,
}

impl Runner {
    /// Fails with [`Error::CannotConfine`] if the sandbox is wanted and this system has none.
    pub fn new(timeout: Duration, confinement: Confinement) -> Result<Self, Error> {
        let is_interrupted = Arc::default();
        process::catch_interrupts(&is_interrupted)?;
        process::adopt_orphans()?;
        let folder = Scratch::inside(&env::temp_dir())?;
        let (watchdog, groups) = Watchdog::start(folder.path(), core_count())
            .map_err(|source| Error::CannotStart { command: "the watchdog".to_owned(), source })?;
        let slot_for = |group| {
            let sandbox = matches!(confinement, Confinement::Sandbox).then(|| Sandbox::new(group));
            let sandbox = sandbox.transpose().map_err(Error::CannotConfine)?;
            Ok(Slot { group, sandbox, folder: Scratch::inside(folder.path())? })
        };
        let slots = Pool::new(groups.into_iter().map(slot_for).collect::<Result<_, Error>>()?);
        Ok(Self { timeout, confinement, slots, is_interrupted, watchdog, folder })
    }

    /// Makes an empty scratch folder.
    pub fn scratch(&self) -> io::Result<Scratch> {
        Scratch::inside(self.folder.path())
    }

    /// What the wrapper says if it cannot run even a command that does nothing.
    pub fn wrapper_complaint(&self) -> Result<Option<String>, Error> {
        if !matches!(self.confinement, Confinement::Wrapped(_)) {
            return Ok(None);
        }
        let output = self.ask(&Job::new(["true"]))?;
        Ok((!output.has_succeeded())
            .then(|| printable(text::decode_visible(&output.stderr).trim())))
    }

    /// Runs a command of our own, such as `cc --version`, outside the sandbox. It must not touch a
    /// submission.
    pub fn ask(&self, job: &Job) -> Result<Output, Error> {
        let launch = self.launch(job);
        self.carry_out(Launch {
            author: Author::Ourselves,
            timeout: Duration::from_secs(30),
            ..launch
        })
    }

    /// Runs someone's program in an empty folder, until it ends or `is_enough` says so.
    pub fn run_afresh(&self, job: &Job, is_enough: Option<IsEnough>) -> Result<Output, Error> {
        self.carry_out(Launch { is_enough, ..self.launch(job) })
    }

    /// Runs a build or a host in the scratch `folder`, for at most `timeout`.
    pub fn run(&self, job: &Job, folder: &Path, timeout: Duration) -> Result<Output, Error> {
        self.carry_out(Launch { folder: Some(folder), timeout, ..self.launch(job) })
    }

    fn launch<'a>(&self, job: &'a Job) -> Launch<'a> {
        Launch {
            job,
            author: Author::Stranger,
            folder: None,
            timeout: self.timeout,
            is_enough: None,
        }
    }

    fn carry_out(&self, launch: Launch) -> Result<Output, Error> {
        self.slots.with_one(|slot| {
            self.ensure_not_interrupted()?;
            let folder = launch.folder.map_or_else(|| slot.folder.emptied(), Ok)?;
            // The streams are nameless files, so that neither side can ever wait for the other.
            let mut stdin = nameless_file()?;
            stdin.write_all(launch.job.input.as_bytes())?;
            stdin.rewind()?;
            let stdout = nameless_file()?;
            let stderr = nameless_file()?;

            let sandbox = slot.sandbox.as_ref().filter(|_| launch.author == Author::Stranger);
            let mut command = self.command(launch.job, folder, sandbox.is_some());
            command
                .stdin(stdin.try_clone()?)
                .stdout(stdout.try_clone()?)
                .stderr(stderr.try_clone()?);
            let name = command.get_program().to_owned();
            let spawn = |mut command: Command| match sandbox {
                Some(sandbox) => sandbox.spawn(command, folder, &launch.job.readable),
                None => command.spawn(),
            };
            let running = Running::start(command, slot.group, spawn).map_err(|source| {
                Error::CannotStart { command: printable(&name.to_string_lossy()), source }
            })?;
            Ok(Output {
                ending: self.watch(running, [&stdout, &stderr], launch)?,
                stdout: contents(&stdout)?,
                stderr: contents(&stderr)?,
                input_taken: stdin.stream_position()?,
            })
        })
    }

    fn command(&self, job: &Job, folder: &Path, is_confined: bool) -> Command {
        let wrapper = match &self.confinement {
            Confinement::Wrapped(wrapper) => &wrapper.words[..],
            _ => &[],
        };
        let folder_name = folder.to_string_lossy();
        let wrapping = wrapper.iter().map(|word| word.replace("{dir}", &folder_name).into());
        let mut words = wrapping.chain(job.words.iter().cloned());
        let mut command = Command::new(words.next().unwrap_or_default());
        if is_confined {
            command.env_clear().env("HOME", folder);
            // Python would look for what `pip install --user` brought in the new home.
            command.envs(env::home_dir().map(|home| ("PYTHONUSERBASE", home.join(".local"))));
            command.envs(
                INHERITED_VARIABLES.iter().filter_map(|name| Some((name, env::var_os(name)?))),
            );
        }
        command.args(words).current_dir(folder).env("TMPDIR", folder);
        // Python would otherwise leave compiled modules beside the program, and crash on a prompt
        // that the system's own encoding cannot spell.
        command.env("PYTHONDONTWRITEBYTECODE", "1");
        command.env("PYTHONUTF8", "1").env_remove("PYTHONIOENCODING");
        command.envs(&job.variables);
        command
    }

    /// Waits until the program exits, goes beyond a limit, or has printed enough, and then ends it.
    fn watch(
        &self,
        mut running: Running,
        [stdout, stderr]: [&File; 2],
        Launch { timeout, is_enough, .. }: Launch,
    ) -> Result<Ending, Error> {
        let mut elapsed = Duration::ZERO;
        let mut last_measured = Duration::ZERO;
        let mut quiet = Quiet::default();
        loop {
            let look = Instant::now();
            let status = running.child.try_wait()?;
            self.ensure_not_interrupted()?;
            let printed = stdout.metadata()?.len();
            if printed.max(stderr.metadata()?.len()) > MAX_OUTPUT_BYTES {
                return Ok(Ending::TooMuchOutput);
            }
            if let Some(status) = status {
                return Ok(Ending::Exited(status));
            }
            if elapsed > timeout {
                // Filling that much memory can take longer than the time limit.
                let was_filling = running.memory().allocated > MAX_MEMORY_BYTES;
                return Ok(if was_filling { Ending::OutOfMemory } else { Ending::OutOfTime });
            }
            if elapsed - last_measured >= MEMORY_INTERVAL {
                last_measured = elapsed;
                if running.memory().resident > MAX_MEMORY_BYTES {
                    return Ok(Ending::OutOfMemory);
                }
            }
            if let Some((is_enough, time)) = is_enough.zip(quiet.when_due(printed, elapsed))
                && is_enough(&contents(stdout)?, time)
            {
                return Ok(Ending::LeftWaiting);
            }
            pause(&running.child, elapsed);
            elapsed += look.elapsed().min(MAX_COUNTED_PAUSE);
        }
    }

    /// A function that kills every program and removes the scratch folders, from any thread.
    pub fn clean_up(&self) -> impl Fn() + Send + Sync + 'static {
        let is_interrupted = Arc::clone(&self.is_interrupted);
        let watchdog = self.watchdog.id();
        let folder = self.folder.path().to_owned();
        move || {
            is_interrupted.store(true, Ordering::Relaxed);
            process::kill_all_programs(watchdog);
            scratch::remove(&folder);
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
        self.clean_up()();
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
