//! A throw-away Debian server, on which the commands of docs/ssh.md run unchanged.
//!
//! It has its own `/etc`, `/home`, `/usr/local/bin`, `/run` and `/var/log`, its own processes, and
//! a network of loopback alone, where it is called `host`. The real machine is left as it was.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use portable_pty::CommandBuilder;
use tempfile::TempDir;

use super::{init, page};
use crate::support::{TROMINO, Terminal, command, eventually};

/// The password of every account. That is safe because only the tests can reach the server.
const PASSWORD: &str = "three-squares-21";
const ROOT_PATH: &str = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

pub struct Server {
    /// The server's files, which are removed when the server is dropped.
    _disk: TempDir,
    machine: Child,
}

impl Server {
    /// Starts a server, and installs the program on it.
    pub fn start() -> Self {
        assert!(
            rustix::process::geteuid().is_root(),
            "this test needs root, to make accounts in a private mount namespace"
        );
        let disk = tempfile::tempdir().unwrap();
        let machine = boot(disk.path());
        let server = Self { _disk: disk, machine };
        server.wait_for_sshd();
        succeed(server.log_in(page::line("scp ")));
        server.administer(page::block("install -m 755 tromino"));
        server
    }

    /// Returns the path at which the test can reach the server's file at the absolute `path`.
    pub fn path(&self, path: &str) -> PathBuf {
        format!("/proc/{}/root{path}", self.machine.id()).into()
    }

    /// Runs `commands` as root, and expects each of them to succeed.
    #[track_caller]
    pub fn administer(&self, commands: &str) {
        succeed(self.as_root(commands));
    }

    /// Runs `line` as an ordinary user, until it asks for a password.
    pub fn reach_prompt(&self, line: &str) -> Terminal {
        let terminal = self.as_owner(line);
        let is_asking_for_trust = || terminal.text().contains("continue connecting");
        let is_asking_for_password = || terminal.text().to_lowercase().contains("password:");
        eventually(|| is_asking_for_trust() || is_asking_for_password(), || terminal.text());
        if is_asking_for_trust() {
            terminal.press("yes\n", "password:");
        }
        terminal
    }

    /// Runs `line` as an ordinary user, and gives it the password.
    pub fn log_in(&self, line: &str) -> Terminal {
        let terminal = self.reach_prompt(line);
        type_password(&terminal);
        terminal
    }

    /// Logs in with `line`, and waits for the explorer.
    #[track_caller]
    pub fn open(&self, line: &str) -> Terminal {
        let terminal = self.log_in(line);
        terminal.wait_for("q quit");
        terminal
    }

    fn as_root(&self, commands: &str) -> Terminal {
        let processes = format!("--pid=/proc/{}/ns/pid_for_children", self.machine.id());
        let mut shell = self.enter();
        shell.args([&processes, "sh", "-ec", &format!("cd /home/owner\n{commands}")]);
        Terminal::run(shell)
    }

    /// Runs `line` as `owner`. The command stays outside the server's PID namespace, so that
    /// `Terminal::pid` is the command's own id.
    fn as_owner(&self, line: &str) -> Terminal {
        let mut shell = self.enter();
        shell.args(["setpriv", "--reuid=owner", "--regid=owner", "--clear-groups"]);
        shell.args(["sh", "-ec", &format!("cd /home/owner/checkout\nexec {line}")]);
        Terminal::run(shell)
    }

    fn enter(&self) -> CommandBuilder {
        let target = self.machine.id().to_string();
        let mut nsenter = command("nsenter", &["--target", &target, "--mount", "--net"]);
        nsenter.env("PATH", ROOT_PATH);
        nsenter
    }

    /// Waits until sshd listens. The commands that start or reload it return before then.
    fn wait_for_sshd(&self) {
        self.administer("until ssh-keyscan -t ed25519 host; do sleep 0.1; done");
    }

    fn power_off(&mut self) {
        drop(self.machine.stdin.take());
        let _ = self.machine.wait();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.power_off();
    }
}

fn boot(disk: &Path) -> Child {
    let mut machine = Command::new("unshare")
        .args(["--mount", "--net", "--pid", "--fork", "--mount-proc", "--kill-child"])
        .args(["sh", "-ec", init::SCRIPT, "init"])
        .args([disk, Path::new(TROMINO)])
        .env_clear()
        .env("PATH", ROOT_PATH)
        .env("PASSWORD", PASSWORD)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("this test needs `unshare`");
    let mut greeting = String::new();
    BufReader::new(machine.stdout.take().unwrap()).read_line(&mut greeting).unwrap();
    assert_eq!(greeting, "ready\n", "the server needs OpenSSH, `ip`, and leave to use `unshare`");
    machine
}

pub fn type_password(terminal: &Terminal) {
    terminal.send(&format!("{PASSWORD}\n"));
}

#[track_caller]
pub fn succeed(mut terminal: Terminal) {
    assert!(terminal.finish().success(), "{}", terminal.text());
}
