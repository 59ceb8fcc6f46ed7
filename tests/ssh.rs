//! The explorer through a real OpenSSH on loopback, set up as docs/ssh.md says.
//!
//! These need `sshd`, `ssh` and `tmux`: run them with `cargo test --test ssh -- --ignored`.
#![cfg(target_os = "linux")]

mod support;

use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use support::{TROMINO, Terminal, command, eventually};

/// A throw-away sshd that lets the current user in with a key of its own.
struct Server {
    folder: tempfile::TempDir,
    port: u16,
    daemon: Child,
}

impl Server {
    /// `settings` go at the end of its configuration; `DIR` in them is its folder.
    fn start(settings: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let dir = folder.path().display().to_string();
        for key in ["host", "user"] {
            let made = Command::new("ssh-keygen")
                .args(["-q", "-t", "ed25519", "-N", "", "-f", &format!("{dir}/{key}")])
                .status();
            assert!(made.unwrap().success());
        }
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let common = "HostKey DIR/host\nAuthorizedKeysFile DIR/user.pub\nPidFile none\nStrictModes no\nUsePAM no";
        std::fs::write(
            format!("{dir}/config"),
            format!("ListenAddress 127.0.0.1:{port}\n{common}\n{settings}\n").replace("DIR", &dir),
        )
        .unwrap();
        let daemon = Command::new("/usr/sbin/sshd")
            .args(["-D", "-f", &format!("{dir}/config")])
            .spawn()
            .unwrap();
        eventually(
            || TcpStream::connect(("127.0.0.1", port)).is_ok(),
            || "sshd is not listening".to_owned(),
        );
        Self { folder, port, daemon }
    }

    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    fn arguments(&self, options: &str, remote: &str) -> Vec<String> {
        let (port, key, hosts) = (self.port, self.path("user"), self.path("known_hosts"));
        let common = format!(
            "-F none -p {port} -i {key} -o UserKnownHostsFile={hosts} -o StrictHostKeyChecking=accept-new -o BatchMode=yes"
        );
        format!("{common} {options} 127.0.0.1")
            .split_whitespace()
            .chain((!remote.is_empty()).then_some(remote))
            .map(String::from)
            .collect()
    }

    /// `ssh -tt`, once `expected` is on its screen.
    fn connect(&self, remote: &str, expected: &str) -> Terminal {
        let mut ssh = command("ssh", &[]);
        ssh.args(self.arguments("-tt", remote));
        let terminal = Terminal::run(ssh);
        terminal.wait_for(expected);
        terminal
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.daemon.kill();
        let _ = self.daemon.wait();
    }
}

/// The block of docs/ssh.md that has `marker` in it, for this user and this binary.
fn documented(marker: &str) -> String {
    let block = include_str!("../docs/ssh.md")
        .split("```")
        .skip(1)
        .step_by(2)
        .find(|block| block.contains(marker))
        .unwrap();
    let lines = block
        .lines()
        .skip(1)
        .map(|line| if line.starts_with("Match") { "Match all" } else { line });
    lines.collect::<Vec<_>>().join("\n").replace("/usr/local/bin/tromino", TROMINO)
}

#[test]
#[ignore = "needs OpenSSH"]
fn keys_resizing_ctrl_z_and_quitting_work_through_ssh() {
    let server = Server::start("");
    let mut terminal = server.connect(TROMINO, "q quit");
    terminal.press("\x1b[C+n", "step 2 of 85");
    terminal.resize(176, 40);
    terminal.wait_for("Call stack");
    terminal.press("\x1an", "step 3 of 85");
    terminal.press("q", "tromino -k 4 --defect 4,12 --step 3");
    assert!(terminal.finish().success() && terminal.is_restored());
}

#[test]
#[ignore = "needs OpenSSH"]
fn ctrl_z_and_fg_work_in_a_remote_shell() {
    let server = Server::start("");
    let terminal = server.connect("PS1='ready ' bash --norc", "ready");
    terminal.press(&format!("{TROMINO}\n"), "q quit");
    terminal.press("n\x1a", "Stopped");
    terminal.press("fg\n", "step 2 of 21");
}

#[test]
#[ignore = "needs OpenSSH"]
fn a_killed_client_leaves_no_process_behind() {
    let server = Server::start("");
    for options in ["", "-k 20 --play --speed 1000"] {
        let terminal = server.connect(
            &format!("echo $$ >{}; exec {TROMINO} {options}", server.path("pid")),
            "q quit",
        );
        let process =
            format!("/proc/{}/exe", std::fs::read_to_string(server.path("pid")).unwrap().trim());
        assert!(Path::new(&process).exists());
        kill_process(Pid::from_raw(terminal.pid() as i32).unwrap(), Signal::KILL).unwrap();
        eventually(|| !Path::new(&process).exists(), || format!("{process} is still there"));
    }
}

#[test]
#[ignore = "needs OpenSSH"]
fn a_classroom_account_gets_the_explorer_and_nothing_else() {
    let server = Server::start(&documented("ForceCommand /usr/local/bin/tromino"));
    let mut terminal = server.connect(&format!("touch {}", server.path("escaped")), "q quit");
    terminal.press("\x1a:!sh\r", "is not a command");
    terminal.send("\x03");
    assert!(terminal.finish().success() && !Path::new(&server.path("escaped")).exists());

    // To the test server's own port, so that a failure here reaches nothing else.
    let forward = server.arguments(&format!("-W 127.0.0.1:{}", server.port), "");
    let refusal = Command::new("ssh").args(forward).stdin(Stdio::null()).output().unwrap().stderr;
    assert!(String::from_utf8(refusal).unwrap().contains("administratively prohibited"));
}

#[test]
#[ignore = "needs OpenSSH and tmux"]
fn a_class_watches_through_read_only_tmux() {
    let server = Server::start(&documented("attach-session").replace("/run/tromino", "DIR"));
    let mut teacher =
        Terminal::script(&documented("new-session").replace("/run/tromino", &server.path("")));
    teacher.wait_for("q quit");
    let pupil = server.connect("", "step 1 of 21");
    pupil.send("G\x02c\x02:\x02sq");
    teacher.press("n", "step 2 of 21");
    pupil.wait_for("step 2 of 21");
    // Smaller than the teacher's, which must not shrink to match.
    pupil.resize(50, 20);
    teacher.press("n", "step 3 of 21");
    assert!(teacher.text().contains("Board") && teacher.text().contains("Replay"));
    teacher.send("q");
    assert!(teacher.finish().success());
}
