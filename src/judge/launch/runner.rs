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
use super::process::{self, GroupId, ProcessTree};
use super::sandbox::Sandbox;
use super::watchdog::Watchdog;
use super::{Error, Job, Scratch, scratch};
use crate::text;
use crate::text::notation::printable;

/// A program that writes more than this to either stream is stopped.
pub const MAX_OUTPUT_BYTES: u64 = 1 << 20;
/// A program that uses more memory than this is stopped. Memory is measured rather than limited
/// with `RLIMIT_DATA`, under which a C program would just crash without showing why.
pub const MAX_MEMORY_GIBIBYTES: u64 = 2;
const MAX_MEMORY_BYTES: u64 = MAX_MEMORY_GIBIBYTES << 30;
/// How long a command of our own, such as `cc --version`, may take.
const TIMEOUT_OF_OUR_COMMANDS: Duration = Duration::from_secs(30);
/// How often a program's memory is measured.
const MEMORY_INTERVAL: Duration = Duration::from_millis(10);
/// The only environment variables that a confined program inherits. They say where tools and
/// libraries are, and how text is encoded.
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
/// Inherited variables too. These list extra folders of headers and libraries for C and C++.
pub const LIBRARY_VARIABLES: [&str; 4] =
    ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"];
/// The bounds of the pause between two polls of a running program.
const MIN_PAUSE: Duration = Duration::from_micros(60);
const MAX_PAUSE: Duration = Duration::from_millis(5);

/// A longer gap between polls means that we were suspended, so the excess is not charged to the
/// program.
const MAX_COUNTED_PAUSE: Duration = Duration::from_millis(100);
/// How often the [`StopCondition`] is checked while a program prints nothing.
const QUIET_INTERVAL: Duration = Duration::from_millis(20);

/// Runs commands. When it is dropped, it ends whatever they have left running.
pub struct Runner {
    /// How long one run of a program may take.
    pub timeout: Duration,
    confinement: Confinement,
    /// One slot for each core, so that programs do not compete for a core within their time limit.
    slots: Pool<Slot>,
    is_interrupted: Arc<AtomicBool>,
    is_cancelled: AtomicBool,
    watchdog: Watchdog,
    /// Every scratch folder is inside this one.
    folder: Scratch,
}

impl Runner {
    /// Creates a runner. Fails with [`Error::CannotConfine`] if the sandbox is wanted but
    /// unavailable.
    pub fn new(timeout: Duration, confinement: Confinement) -> Result<Self, Error> {
        let is_interrupted = Arc::default();
        process::catch_interrupts(&is_interrupted)?;
        process::adopt_orphans()?;
        process::prevent_core_dumps();
        let folder = Scratch::inside(&env::temp_dir())?;
        let (watchdog, groups) = Watchdog::start(folder.path(), core_count())
            .map_err(|source| Error::CannotStart { command: "the watchdog".to_owned(), source })?;
        let slot_for = |group| {
            let sandbox = matches!(confinement, Confinement::Sandbox).then(|| Sandbox::new(group));
            let sandbox = sandbox.transpose().map_err(Error::CannotConfine)?;
            Ok(Slot { group, sandbox, folder: Scratch::inside(folder.path())? })
        };
        let slots = Pool::new(groups.into_iter().map(slot_for).collect::<Result<_, Error>>()?);
        Ok(Self {
            timeout,
            confinement,
            slots,
            is_interrupted,
            is_cancelled: AtomicBool::default(),
            watchdog,
            folder,
        })
    }

    /// Makes an empty scratch folder.
    pub fn scratch(&self) -> io::Result<Scratch> {
        Scratch::inside(self.folder.path())
    }

    /// The folder that holds every scratch folder.
    pub fn scratch_root(&self) -> &Path {
        self.folder.path()
    }

    /// Tests the `--wrap` command on `true`, and returns its error message if it fails.
    pub fn wrapper_error(&self) -> Result<Option<String>, Error> {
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
        self.execute(job, Purpose::OurCommand, TIMEOUT_OF_OUR_COMMANDS)
    }

    /// Runs an untrusted program in an empty folder, until it ends or `is_enough` stops it.
    pub fn run_in_empty_folder(
        &self,
        job: &Job,
        is_enough: Option<StopCondition>,
    ) -> Result<Output, Error> {
        self.execute(job, Purpose::Program { is_enough }, self.timeout)
    }

    /// Runs a build or a host in the scratch `folder`, for at most `timeout`.
    pub fn run(&self, job: &Job, folder: &Path, timeout: Duration) -> Result<Output, Error> {
        self.execute(job, Purpose::Tool { folder }, timeout)
    }

    /// Waits for a free slot, and runs the job in it.
    fn execute(&self, job: &Job, purpose: Purpose, timeout: Duration) -> Result<Output, Error> {
        self.slots.with_one(|slot| {
            self.ensure_may_run(purpose)?;
            let folder = match purpose {
                Purpose::Tool { folder } => folder,
                _ => slot.folder.emptied()?,
            };
            // The streams are anonymous files and not pipes, so that neither side can block the
            // other.
            let mut stdin = anonymous_file()?;
            stdin.write_all(job.input.as_bytes())?;
            stdin.rewind()?;
            let stdout = anonymous_file()?;
            let stderr = anonymous_file()?;

            let sandbox = slot.sandbox.as_ref().filter(|_| !matches!(purpose, Purpose::OurCommand));
            let mut command = self.command(job, folder, sandbox.is_some());
            command
                .stdin(stdin.try_clone()?)
                .stdout(stdout.try_clone()?)
                .stderr(stderr.try_clone()?);
            let name = command.get_program().to_owned();
            let spawn = |mut command: Command| match sandbox {
                Some(sandbox) => sandbox.spawn(command, folder, &job.readable),
                None => command.spawn(),
            };
            let running = ProcessTree::start(command, slot.group, spawn).map_err(|source| {
                Error::CannotStart { command: printable(&name.to_string_lossy()), source }
            })?;
            Ok(Output {
                ending: self.watch(running, [&stdout, &stderr], purpose, timeout)?,
                stdout: contents(&stdout)?,
                stderr: contents(&stderr)?,
                input_taken: stdin.stream_position()?,
            })
        })
    }

    /// The command for `job`, with any wrapper before it and with its environment set.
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
            // With `HOME` changed, Python would not find the packages of `pip install --user`.
            command.envs(env::home_dir().map(|home| ("PYTHONUSERBASE", home.join(".local"))));
            let inherited = INHERITED_VARIABLES.iter().chain(&LIBRARY_VARIABLES);
            command.envs(inherited.filter_map(|name| Some((name, env::var_os(name)?))));
            // ccache could not reach its cache, and would fail.
            command.env("CCACHE_DISABLE", "1");
        }
        command.args(words).current_dir(folder).env("TMPDIR", folder);
        // Python would otherwise leave compiled modules beside the program, and crash on a prompt
        // that the system's encoding cannot represent.
        command.env("PYTHONDONTWRITEBYTECODE", "1");
        command.env("PYTHONUTF8", "1").env_remove("PYTHONIOENCODING");
        command.envs(&job.variables);
        command
    }

    /// Waits until the program exits, goes beyond a limit, or has printed enough, and then ends it.
    fn watch(
        &self,
        mut running: ProcessTree,
        [stdout, stderr]: [&File; 2],
        purpose: Purpose,
        timeout: Duration,
    ) -> Result<Ending, Error> {
        let mut elapsed = Duration::ZERO;
        let mut last_measured = Duration::ZERO;
        let mut quiet = QuietTimer::default();
        loop {
            let poll_start = Instant::now();
            let status = running.child.try_wait()?;
            self.ensure_may_run(purpose)?;
            let printed = stdout.metadata()?.len();
            if printed.max(stderr.metadata()?.len()) > MAX_OUTPUT_BYTES {
                return Ok(Ending::TooMuchOutput);
            }
            if let Some(status) = status {
                return Ok(Ending::Exited(status));
            }
            if elapsed > timeout {
                // Filling a huge allocation can take longer than the time limit. Memory is then the
                // real cause.
                let was_filling = running.memory().allocated > MAX_MEMORY_BYTES;
                return Ok(if was_filling { Ending::OutOfMemory } else { Ending::OutOfTime });
            }
            if elapsed - last_measured >= MEMORY_INTERVAL {
                last_measured = elapsed;
                if running.memory().resident > MAX_MEMORY_BYTES {
                    return Ok(Ending::OutOfMemory);
                }
            }
            if let Purpose::Program { is_enough: Some(is_enough) } = purpose
                && let Some(time) = quiet.when_due(printed, elapsed)
                && is_enough(&contents(stdout)?, time)
            {
                return Ok(Ending::StoppedEarly);
            }
            pause(&running.child, elapsed);
            elapsed += poll_start.elapsed().min(MAX_COUNTED_PAUSE);
        }
    }

    /// Returns a function that kills all programs and removes the scratch folders, from any thread.
    pub fn cleanup_hook(&self) -> impl Fn() + Send + Sync + 'static {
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

    /// Whether Ctrl-C or [`Self::interrupt`] has stopped the runs.
    pub fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed)
    }

    /// While `is_cancelled` is set, programs are killed and refused as after [`Self::interrupt`].
    /// Commands that look for tools still run, since their results are cached.
    pub fn set_cancelled(&self, is_cancelled: bool) {
        self.is_cancelled.store(is_cancelled, Ordering::Relaxed);
    }

    fn ensure_may_run(&self, purpose: Purpose) -> Result<(), Error> {
        let is_cancelled =
            !matches!(purpose, Purpose::OurCommand) && self.is_cancelled.load(Ordering::Relaxed);
        if self.is_interrupted() || is_cancelled { Err(Error::Interrupted) } else { Ok(()) }
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.cleanup_hook()();
    }
}

/// Decides whether to stop a program early, given its output and how long it has printed nothing.
/// This saves waiting for the timeout when a program prints its board and then waits for a key.
pub type StopCondition<'a> = &'a dyn Fn(&[u8], Duration) -> bool;

/// A command prefix, such as the user's own sandbox, through which every command is run.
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
    /// The user's own sandbox. It replaces ours, because it could not work inside ours.
    Wrapped(Wrapper),
    /// None: programs have all the user's rights.
    Unconfined,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(ExitStatus),
    OutOfTime,
    /// The program was stopped early, because its [`StopCondition`] was met.
    StoppedEarly,
    TooMuchOutput,
    OutOfMemory,
}

/// The result of one run.
#[derive(Debug)]
pub struct Output {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// How many bytes of standard input the program read, including those that it only buffered.
    pub input_taken: u64,
}

impl Output {
    /// Whether the program exited with status 0.
    pub fn has_succeeded(&self) -> bool {
        matches!(self.ending, Ending::Exited(status) if status.success())
    }

    /// Whether the program hit the time or the memory limit, so that more runs would be costly.
    pub fn has_hung(&self) -> bool {
        matches!(self.ending, Ending::OutOfTime | Ending::OutOfMemory)
    }

    /// Whether we stopped the program, at a limit or because it had printed enough.
    pub fn had_to_be_stopped(&self) -> bool {
        !matches!(self.ending, Ending::Exited(_))
    }

    /// Whether the program exited by itself, with any status, and was not killed by a signal.
    pub fn has_finished(&self) -> bool {
        matches!(self.ending, Ending::Exited(status) if !process::was_killed(status))
    }
}

/// The resources for one running program. A run waits until a slot is free.
struct Slot {
    group: GroupId,
    sandbox: Option<Sandbox>,
    /// The working folder. It is emptied for each run, which is quicker than making a new one.
    folder: Scratch,
}

/// What a job is, which decides where it runs and whether it is confined.
#[derive(Clone, Copy)]
enum Purpose<'a> {
    /// A command of our own. Only this kind of job is not confined, as it touches no submission.
    OurCommand,
    /// A compiler or a host, which works on the files in `folder`.
    Tool {
        folder: &'a Path,
    },
    Program {
        is_enough: Option<StopCondition<'a>>,
    },
}

/// Keeps track of how long a program has printed nothing. Times are counted from its start.
#[derive(Default)]
struct QuietTimer {
    printed: u64,
    since: Duration,
    last_reported: Duration,
}

impl QuietTimer {
    /// Records that `printed` bytes have been written by `now`. Once in each [`QUIET_INTERVAL`]
    /// without new output, returns how long the program has been quiet.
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

/// Waits until the next poll of `child`, which has run for `elapsed`. Linux wakes us when it exits.
/// Elsewhere the pause starts short and then grows, since most runs take a millisecond.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn pause(child: &Child, elapsed: Duration) {
    #[cfg(target_os = "linux")]
    {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        use rustix::process::{Pid, PidfdFlags, pidfd_open};
        if let Ok(exit) = pidfd_open(Pid::from_child(child), PidfdFlags::empty()) {
            let longest = Timespec { tv_sec: 0, tv_nsec: MAX_PAUSE.subsec_nanos() as _ };
            // A signal may end the wait early, which only brings the next poll forward.
            let _ = poll(&mut [PollFd::new(&exit, PollFlags::IN)], Some(&longest));
            return;
        }
    }
    thread::sleep((elapsed / 8).clamp(MIN_PAUSE, MAX_PAUSE));
}

/// A temporary file with no name. Linux keeps it in memory, which is much quicker than a disk.
fn anonymous_file() -> io::Result<File> {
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
