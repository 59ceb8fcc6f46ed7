//! Runs one command in a scratch folder, within a time limit and a cap on its output.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::parallel::{Semaphore, core_count};
use super::{Error, process};
use crate::text;
use crate::text::notation::printable;

/// A program that writes more than this to either stream is stopped.
const MAX_OUTPUT_BYTES: u64 = 1 << 20;
/// Most runs take a millisecond, so the pause between two looks at one starts short and then grows.
const MIN_PAUSE: Duration = Duration::from_micros(60);
const MAX_PAUSE: Duration = Duration::from_millis(5);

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
    TooMuchOutput,
}

#[derive(Debug)]
pub struct Output {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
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
        const PATIENCE: Duration = Duration::from_secs(30);
        if self.wrapper.words.is_empty() {
            return Ok(None);
        }
        let output = self.run(&["true".into()], "", Scratch::new()?.path(), PATIENCE)?;
        let has_worked = matches!(output.ending, Ending::Exited(status) if status.success());
        Ok((!has_worked).then(|| printable(text::decode_visible(&output.stderr).trim())))
    }

    /// Runs the command in `words`, of which there must be at least one.
    pub fn run(
        &self,
        words: &[OsString],
        input: &str,
        folder: &Path,
        timeout: Duration,
    ) -> Result<Output, Error> {
        let _permit = self.running.take();
        self.ensure_not_interrupted()?;
        // The streams are nameless files, so that neither side can ever wait for the other.
        let mut stdin = nameless_file()?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let stdout = nameless_file()?;
        let stderr = nameless_file()?;

        let mut command = self.command(words, folder);
        command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let mut child = process::spawn(&mut command).map_err(|source| Error::CannotStart {
            command: printable(&command.get_program().to_string_lossy()),
            source,
        })?;
        let ending = self.watch(&mut child, [&stdout, &stderr], timeout);
        process::end(&mut child);
        Ok(Output { ending: ending?, stdout: contents(stdout)?, stderr: contents(stderr)? })
    }

    fn command(&self, words: &[OsString], folder: &Path) -> Command {
        let folder_name = folder.to_string_lossy();
        let wrapping =
            self.wrapper.words.iter().map(|word| word.replace("{dir}", &folder_name).into());
        let mut words = wrapping.chain(words.iter().cloned());
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words).current_dir(folder).env("TMPDIR", folder);
        // Python would otherwise leave compiled modules beside the program.
        command.env("PYTHONDONTWRITEBYTECODE", "1");
        command
    }

    /// Waits until `child` exits or goes beyond a limit.
    fn watch(
        &self,
        child: &mut Child,
        streams: [&File; 2],
        timeout: Duration,
    ) -> Result<Ending, Error> {
        let start = Instant::now();
        loop {
            let status = child.try_wait()?;
            self.ensure_not_interrupted()?;
            for stream in streams {
                if stream.metadata()?.len() > MAX_OUTPUT_BYTES {
                    return Ok(Ending::TooMuchOutput);
                }
            }
            match status {
                Some(status) => return Ok(Ending::Exited(status)),
                None if start.elapsed() > timeout => return Ok(Ending::OutOfTime),
                None => thread::sleep((start.elapsed() / 8).clamp(MIN_PAUSE, MAX_PAUSE)),
            }
        }
    }

    fn ensure_not_interrupted(&self) -> Result<(), Error> {
        if self.is_interrupted.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        process::end_strays();
    }
}

/// Linux can keep such a file in memory, which is much quicker than making one on a disk.
fn nameless_file() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    if let Ok(file) = rustix::fs::memfd_create("stream", rustix::fs::MemfdFlags::CLOEXEC) {
        return Ok(file.into());
    }
    tempfile::tempfile()
}

fn contents(mut stream: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.rewind()?;
    stream.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
