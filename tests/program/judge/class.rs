//! A folder of programs to judge.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::Pid;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Outcome, TROMINO, Terminal, run};

/// Returns the program that `tromino code` prints with `options`.
pub fn code(options: &str) -> String {
    run(&format!("code {options}"), "").stdout
}

/// A temporary folder of programs, with a subfolder for the judge's scratch folders.
pub struct Class {
    folder: TempDir,
    /// Whether a script was added. Scripts call `tromino print` and write files in this folder, so
    /// they must run unconfined.
    has_scripts: AtomicBool,
}

impl Class {
    /// Creates a folder with no programs in it.
    pub fn new() -> Self {
        let class =
            Self { folder: tempfile::tempdir().unwrap(), has_scripts: AtomicBool::new(false) };
        fs::create_dir(class.path("scratch")).unwrap();
        class
    }

    /// Returns the path of the file `name` in this folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Adds a file, and any folders in its `name`.
    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Adds a script, in which `board K ROW COL` prints the right board.
    pub fn script(&self, name: &str, body: &str) {
        self.has_scripts.store(true, Ordering::Relaxed);
        let preamble = "#!/bin/sh\nboard() { \"$TROMINO\" print -k \"$1\" --defect \"$2,$3\"; }\n";
        self.write("script", format!("{preamble}{body}\n"));
        // A file cannot be executed while any process has it open for writing, and processes forked
        // by other tests briefly inherit our open files. So `cp` writes the copy that is run.
        let copied = Command::new("cp").arg(self.path("script")).arg(self.path(name)).status();
        assert!(copied.unwrap().success());
        fs::set_permissions(self.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// Returns a command that runs `tromino judge` with `arguments` in this folder.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(TROMINO);
        let is_unconfined =
            self.has_scripts.load(Ordering::Relaxed) && !arguments.contains(&"--wrap");
        command.arg("judge").args(is_unconfined.then_some("--unconfined"));
        command.args(arguments).current_dir(self.path(""));
        // Cargo puts its own folders on this path, and each judged run would search them all.
        command.env_remove("LD_LIBRARY_PATH");
        command
            .env("TROMINO", TROMINO)
            .env("CLASS", self.path(""))
            .env("TMPDIR", self.path("scratch"));
        command
    }

    /// Starts `tromino` with `arguments` on a terminal, in this folder.
    pub fn open(&self, arguments: &str) -> Terminal {
        let folder = self.path("");
        Terminal::script(&format!(
            "cd {} && TMPDIR=$PWD/scratch exec $TROMINO {arguments} --timeout 30",
            folder.display()
        ))
    }

    /// Runs `tromino judge`, and asserts that it removes its scratch folders.
    pub fn judge(&self, arguments: &[&str]) -> Outcome {
        let outcome = Outcome::of(self.command(arguments).output().unwrap());
        self.assert_no_scratch_is_left();
        outcome
    }

    /// Runs `tromino judge`, asserts that it exits with 0 or 1, and returns its JSON entries.
    pub fn entries(&self, arguments: &[&str]) -> Vec<Value> {
        let outcome = self.judge(&[&["--force", "--report", "report.json"], arguments].concat());
        assert!(outcome.code < 2, "{outcome:?}");
        self.report()
    }

    /// Like `entries`, but allows any exit code, because some programs may be `not-judged`.
    pub fn all_entries(&self, arguments: &[&str]) -> Vec<Value> {
        let _ = fs::remove_file(self.path("report.json"));
        self.judge(&[&["--report", "report.json"], arguments].concat());
        self.report()
    }

    /// Reads the entries in `report.json`.
    pub fn report(&self) -> Vec<Value> {
        serde_json::from_slice(&fs::read(self.path("report.json")).unwrap()).unwrap()
    }

    /// Asserts that every scratch folder has been removed.
    pub fn assert_no_scratch_is_left(&self) {
        assert_eq!(fs::read_dir(self.path("scratch")).unwrap().count(), 0);
    }

    /// Returns the process ids that the scripts have written to the file `ids`.
    pub fn noted_processes(&self) -> Vec<Pid> {
        let ids = fs::read_to_string(self.path("ids")).unwrap_or_default();
        ids.lines().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
    }
}
