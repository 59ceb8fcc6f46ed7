//! `tromino serve`, on loopback. The tests that are ignored need the clients of OpenSSH, PuTTY and
//! Dropbear, and run the server and the clients as an ordinary user.
#![cfg(all(target_os = "linux", feature = "serve"))]

use std::fs::{self, Permissions};
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;

use crate::crowd::{Crowd, Watcher, port_in};
use crate::support::{TROMINO, Terminal, command, eventually};
use russh::ChannelMsg;
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

/// A home folder that holds the program. An ordinary user can use it even if the tests run as root.
struct Home(TempDir);

impl Home {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::set_permissions(folder.path(), Permissions::from_mode(0o777)).unwrap();
        // Copying in this process would race with other tests' forks, and cause "text file busy".
        assert!(
            std::process::Command::new("cp")
                .arg(TROMINO)
                .arg(folder.path())
                .status()
                .unwrap()
                .success()
        );
        Self(folder)
    }

    fn run(&self, line: &str) -> Terminal {
        let user = if rustix::process::geteuid().is_root() {
            "setpriv --reuid=65534 --regid=65534 --clear-groups"
        } else {
            ""
        };
        let mut shell = command("sh", &["-c", &format!("exec {user} {line}")]);
        shell.cwd(self.0.path());
        shell.env("HOME", self.0.path());
        Terminal::run(shell)
    }
}

struct Room {
    home: Home,
    teacher: Terminal,
    port: u16,
    password: String,
    fingerprint: String,
}

impl Room {
    fn open(arguments: &str) -> Self {
        Self::open_in(Home::new(), arguments)
    }

    fn open_in(home: Home, arguments: &str) -> Self {
        let teacher = home.run(&format!("./tromino serve --listen 0 {arguments}"));
        Self::around(home, teacher)
    }

    /// Reads the port, password and fingerprint from the screen of a server that has been started.
    fn around(home: Home, teacher: Terminal) -> Self {
        let fingerprint = || {
            teacher
                .text()
                .split_whitespace()
                .find(|word| word.starts_with("SHA256:") && word.len() == 50)
                .map(str::to_owned)
        };
        eventually(|| fingerprint().is_some(), || teacher.text());
        teacher.wait_for("password ");
        let text = teacher.text();
        let password =
            text.split_once("password ").unwrap().1.split_whitespace().next().unwrap().to_owned();
        let fingerprint = fingerprint().unwrap();
        // Close the card that tells pupils how to join.
        teacher.send(" ");
        Self { fingerprint, port: port_in(&text), password, home, teacher }
    }

    /// Runs the client command `line`, with `PORT` replaced by the port, and types the password.
    fn connect(&self, line: &str) -> Terminal {
        let client = self.home.run(&line.replace("PORT", &self.port.to_string()));
        client.wait_for("assword:");
        client.send(&format!("{}\n", self.password));
        client
    }

    fn ssh(&self, rest: &str) -> Terminal {
        self.connect(&format!("ssh {SSH_OPTIONS} -p PORT {rest}"))
    }

    fn pupil(&self) -> Terminal {
        let pupil = self.ssh("me@127.0.0.1");
        pupil.wait_for("q quit");
        pupil
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_raw(self.teacher.pid() as i32).unwrap(), signal).unwrap();
    }
}

const SSH_OPTIONS: &str = "-F none -o UserKnownHostsFile=known -o StrictHostKeyChecking=accept-new";

#[track_caller]
fn wait_for(watcher: &Watcher, text: &str) {
    eventually(|| watcher.lock().unwrap().text().contains(text), || watcher.lock().unwrap().text());
}

#[test]
#[ignore = "needs OpenSSH, PuTTY and Dropbear"]
fn every_client_follows_wanders_rejoins_and_leaves() {
    let room = Room::open("");
    for (step, client) in (2..).zip([
        format!("ssh {SSH_OPTIONS} -p PORT me@127.0.0.1"),
        format!("plink -ssh -t -no-antispoof -hostkey {} -P PORT me@127.0.0.1", room.fingerprint),
        "dbclient -y -y -p PORT me@127.0.0.1".to_owned(),
    ]) {
        let mut pupil = room.connect(&client);
        pupil.wait_for("following the teacher");
        room.teacher.press("n", "1 joined");
        pupil.wait_for(&format!("step {step} of 21"));
        pupil.press("+", "your own copy");
        room.teacher.wait_for("1 away");
        assert!(room.teacher.text().contains("k = 3"));
        pupil.press("F", "k = 3");
        pupil.resize(176, 40);
        pupil.wait_for("Call stack");
        pupil.send("q");
        assert!(pupil.finish().success() && pupil.is_restored(), "{client}");
        room.teacher.wait_for("0 joined");
    }
}

#[test]
#[ignore = "needs OpenSSH"]
fn a_class_votes_is_called_back_and_has_its_terminals_restored() {
    for signal in [None, Some(Signal::TERM), Some(Signal::HUP)] {
        let room = Room::open("");
        let mut pupils = [room.pupil(), room.pupil()];
        pupils[0].press("w\x1a", "回放");
        pupils[1].press("m", "your own copy");
        room.teacher.press("\x1aaF", "0 of 2 voted");
        pupils[1].wait_for("called everyone back");
        pupils[0].wait_for("投票");
        pupils[0].press("12", "你投了 2");
        pupils[1].press("\x1b[B", "Enter votes for 1");
        pupils[1].press("2", "your vote: 2");
        room.teacher.wait_for("2 of 2 voted");
        room.teacher.press("n", "━ 2");
        pupils.iter().for_each(|pupil| pupil.wait_for("━ 2"));
        match signal {
            Some(signal) => room.signal(signal),
            None => room.teacher.press("qq", "Pupils who came: 2"),
        }
        assert!(pupils.iter_mut().all(|pupil| pupil.finish().success() && pupil.is_restored()));
        pupils[0].wait_for("下课了");
        pupils[1].wait_for("The class is over");
    }
}

#[test]
#[ignore = "needs OpenSSH"]
fn a_connection_gets_the_screen_and_nothing_more() {
    let room = Room::open("");
    for (rest, refusal) in [
        ("me@127.0.0.1 touch proof", "runs no commands"),
        ("-T me@127.0.0.1", "needs a terminal"),
        ("-s me@127.0.0.1 sftp", "subsystem request failed"),
        ("-W 127.0.0.1:PORT me@127.0.0.1", "prohibited"),
        ("-N -o ExitOnForwardFailure=yes -R 0:127.0.0.1:PORT me@127.0.0.1", "forwarding failed"),
    ] {
        let mut client = room.ssh(rest);
        assert!(!client.finish().success() && client.text().contains(refusal), "{}", client.text());
    }
    assert!(!room.home.0.path().join("proof").exists());
    let pupil = room.home.run(&format!("ssh {SSH_OPTIONS} -p {} me@127.0.0.1", room.port));
    pupil.wait_for("assword:");
    pupil.press("wrong\n", "try again");
    eventually(|| pupil.text().matches("assword:").count() == 2, || pupil.text());
    pupil.press(&format!("{}\n", room.password), "q quit");
    pupil.resize(320, 30);
    pupil.wait_for("at most 300×100");
    pupil.press(&"C".repeat(1000), "100 a second");
}

#[test]
#[ignore = "needs OpenSSH"]
fn with_no_terminal_each_visitor_has_an_explorer_and_is_logged() {
    let mut room = Room::open("</dev/null");
    let [mut first, second] = [room.pupil(), room.pupil()];
    first.press("+", "k = 4");
    second.press("n", "step 2 of 21");
    room.teacher.wait_for("joined: 'me' from 127.0.0.1");
    second.send("q");
    room.teacher.wait_for("left: 'me'");
    room.signal(Signal::HUP);
    assert!(first.finish().success() && first.is_restored());
    assert!(room.teacher.finish().success());
}

#[test]
fn a_server_under_nohup_outlives_a_hangup() {
    let home = Home::new();
    let teacher = home.run("sh -c \"trap '' HUP; exec ./tromino serve --listen 0 </dev/null\"");
    let mut room = Room::around(home, teacher);
    room.signal(Signal::HUP);
    let crowd = Crowd::at(room.port);
    wait_for(&crowd.watch(crowd.log_in(&room.password).unwrap()), "q quit");
    room.signal(Signal::TERM);
    assert!(room.teacher.finish().success());
}

#[test]
#[ignore = "needs OpenSSH"]
fn pupils_terminals_are_restored_when_the_teachers_window_is_closed() {
    let home = Home::new();
    // Killing `script` closes its terminal, just as closing a window does.
    let teacher = home.run("script -qc 'exec ./tromino serve --listen 0' /dev/null");
    let room = Room::around(home, teacher);
    let mut pupils = [room.pupil(), room.pupil()];
    room.signal(Signal::KILL);
    assert!(pupils.iter_mut().all(|pupil| pupil.finish().success() && pupil.is_restored()));
}

#[test]
#[ignore = "needs OpenSSH"]
fn a_lessons_votes_are_in_the_results_at_once_and_the_last_line_starts_the_class_again() {
    let home = Home::new();
    let lesson = "# One\n\nText.\n\n# Two\n\nWhich?\n\n- [ ] 甲\n- [x] 乙\n";
    fs::write(home.0.path().join("my lesson.md"), lesson).unwrap();
    let mut room = Room::open_in(home, "'my lesson.md' --results day.csv");
    let results = |room: &Room| fs::read_to_string(room.home.0.path().join("day.csv")).unwrap();
    let mut pupil = room.ssh("-l 李雷 127.0.0.1");
    pupil.wait_for("keeps your user name");
    room.teacher.press("n", "0 of 1 voted");
    pupil.wait_for("vote now");
    pupil.press("\x1b[B\x1b[B\r", "your vote: 2");
    room.teacher.wait_for("1 of 1 voted");
    assert!(results(&room).starts_with('\u{feff}'));
    assert!(
        results(&room).ends_with(",vote,1,李雷,Two: Which?,1,乙,yes\r\n"),
        "{}",
        results(&room)
    );
    pupil.send("q");
    pupil.finish();
    room.teacher.wait_for("0 joined");
    let pupil = room.ssh("-l 李雷 127.0.0.1");
    pupil.wait_for("your vote: 2");
    room.teacher.press("n", "still to come");
    room.teacher.press("n", "1 of 1 got it right");
    pupil.wait_for("Your score is 1/1");
    room.teacher.resize(200, 30);
    room.teacher.press("q", "again");
    room.teacher.send("q");
    assert!(room.teacher.finish().success());

    let (text, kept) = (room.teacher.text(), results(&room));
    assert!(
        text.contains("came: 1") && text.contains("1  [x] 乙") && !text.contains('李'),
        "{text}"
    );
    let mut refused = room.home.run("./tromino serve --listen 0 --results day.csv");
    assert!(refused.finish().exit_code() == 2 && refused.text().contains("--force"));
    let restarted = room.home.run(&format!("./{}", text.trim_end().lines().last().unwrap()));
    restarted.wait_for("NAME@");
    restarted.press(" ", "page 2 of 2");
    assert_eq!(results(&room), kept);
    assert!(room.home.0.path().join("day-2.csv").exists());
}

#[test]
#[ignore = "needs OpenSSH, PuTTY and Dropbear"]
fn namesakes_stay_apart_and_a_pupil_whose_link_is_dead_comes_back_as_one_voter() {
    let mut room = Room::open("--results day.csv");
    room.teacher.send("a");
    let mut pupils = Vec::new();
    for (count, client) in (1..).zip([
        format!("plink -ssh -t -no-antispoof -hostkey {} -P PORT li@127.0.0.1", room.fingerprint),
        "dbclient -y -y -p PORT li@127.0.0.1".to_owned(),
        format!("ssh {SSH_OPTIONS} -p PORT li@127.0.0.1"),
        format!("ssh {SSH_OPTIONS} -p PORT li@127.0.0.1"),
    ]) {
        let pupil = room.connect(&client);
        pupil.wait_for("vote now");
        pupil.press(&count.to_string(), "your vote");
        room.teacher.wait_for(&format!("{count} of {count} voted"));
        pupils.push(pupil);
    }
    // A stopped client is as silent as one whose link has dropped.
    let silent = Pid::from_raw(pupils[2].pid() as i32).unwrap();
    kill_process(silent, Signal::STOP).unwrap();
    let again = room.ssh("li@127.0.0.1");
    again.wait_for("your vote: 3");
    again.press("4", "your vote: 4");
    room.teacher.wait_for("4 joined  4 of 4 voted");
    kill_process(silent, Signal::CONT).unwrap();
    pupils[2].wait_for("did not answer");
    assert!(!pupils[2].finish().success() && pupils[2].is_restored());
    room.teacher.resize(120, 30);
    room.teacher.press("qq", "Pupils who came: 4");
    assert!(room.teacher.finish().success());
    let results = fs::read_to_string(room.home.0.path().join("day.csv")).unwrap();
    let voters = results.lines().filter_map(|row| row.split_once(",vote,")?.1.split(',').next());
    assert_eq!(voters.collect::<Vec<_>>(), ["1", "2", "3", "4", "3"]);
}

#[test]
#[ignore = "needs OpenSSH"]
fn two_who_join_as_me_in_turn_have_two_votes() {
    let room = Room::open("");
    room.teacher.send("a");
    for count in [1, 2] {
        let mut pupil = room.pupil();
        pupil.wait_for("vote now");
        pupil.press("1", "your vote");
        pupil.send("q");
        pupil.finish();
        room.teacher.wait_for(&format!("0 joined  {count} of {count} voted"));
    }
}

#[test]
#[ignore = "needs OpenSSH"]
fn an_older_client_gets_in_and_the_card_says_why_others_do_not() {
    let mut room = Room::open("");
    room.password =
        room.password.chars().map(|ascii| char::from_u32(ascii as u32 + 0xFEE0).unwrap()).collect();
    let older = "-o KexAlgorithms=ecdh-sha2-nistp256 -o HostKeyAlgorithms=ecdsa-sha2-nistp256";
    room.ssh(&format!("{older} me@127.0.0.1")).wait_for("following");
    let mut listing = room.home.run("ssh-keygen -lf known");
    listing.finish();
    room.teacher.press("I", listing.text().split(' ').nth(1).unwrap());
    for (options, reason) in [
        ("-o KexAlgorithms=diffie-hellman-group14-sha1", "shares no algorithm"),
        (r#"-l "$(printf '\300\356')""#, "sent a name or password"),
    ] {
        room.home.run(&format!("ssh {SSH_OPTIONS} {options} -p {} 127.0.0.1", room.port)).finish();
        room.teacher.wait_for(reason);
    }
}

#[test]
#[ignore = "needs a JDK and JSch"]
fn jsch_gets_its_terminal_after_sftp_and_a_command_were_refused() {
    const CLIENT: &str = r#"
        import com.jcraft.jsch.*;
        class Client {
            public static void main(String[] words) throws Exception {
                Session session = new JSch().getSession("me", "127.0.0.1", Integer.parseInt(words[0]));
                session.setPassword(words[1]);
                session.setConfig("StrictHostKeyChecking", "no");
                session.connect();
                try { session.openChannel("sftp").connect(); } catch (JSchException refusal) {}
                ChannelExec command = (ChannelExec) session.openChannel("exec");
                command.setCommand("ls");
                command.connect();
                Channel shell = session.openChannel("shell");
                shell.setOutputStream(System.out);
                shell.connect();
                session.openChannel("exec").connect();
            }
        }"#;
    let room = Room::open("");
    fs::write(room.home.0.path().join("Client.java"), CLIENT).unwrap();
    let line =
        format!("java -cp /usr/share/java/jsch.jar Client.java {} {}", room.port, room.password);
    let client = room.home.run(&line);
    client.wait_for("following the teacher");
    room.teacher.send("G");
    client.wait_for("step 21 of 21");
}

#[test]
fn the_help_has_the_servers_own_options_and_points_to_the_explorers() {
    let help = crate::support::run("serve --help", "").stdout;
    assert!(help.contains("--results") && help.contains("explorer's options"), "{help}");
    assert!(!help.contains("--defect"), "{help}");
}

/// Uses russh's client, because OpenSSH does not wait for the answers and so cannot show a refusal.
#[test]
fn neither_an_agent_nor_a_display_is_forwarded() {
    let room = Room::open("");
    let crowd = Crowd::at(room.port);
    let mut client = crowd.log_in(&room.password).unwrap();
    let channel = &mut client.channel;
    crowd.runtime.block_on(async {
        channel.agent_forward(true).await.unwrap();
        channel.request_x11(true, false, "MIT-MAGIC-COOKIE-1", "00", 0).await.unwrap();
        let mut refusals = 0;
        while refusals < 2 {
            let message = channel.wait().await.unwrap();
            assert!(!matches!(message, ChannelMsg::Success));
            refusals += usize::from(matches!(message, ChannelMsg::Failure));
        }
    });
}

#[test]
fn one_who_floods_is_sent_away_and_one_who_stalls_holds_nobody_up() {
    let room = Room::open("-k 9 --speed 1000");
    let crowd = Crowd::at(room.port);
    let _stalled = crowd.log_in_and_stall(&room.password).unwrap();
    let [flooder, follower] = [(); 2].map(|()| crowd.log_in(&room.password).unwrap());
    let follower = crowd.watch(follower);
    room.teacher.wait_for("3 joined");
    room.teacher.send(" ");
    let _ = crowd.runtime.block_on(flooder.channel.data_bytes(vec![b'C'; 100_000]));
    wait_for(&crowd.watch(flooder), "too much input");
    room.teacher.wait_for("2 joined");
    room.teacher.send("G");
    wait_for(&follower, "Tromino 87381");
}

#[test]
fn neither_idle_connections_nor_wrong_guesses_keep_a_class_out_until_it_is_full() {
    let room = Room::open("");
    let crowd = Crowd::at(room.port);
    let _idle: Vec<_> =
        (0..260).map(|_| TcpStream::connect(("127.0.0.1", room.port)).unwrap()).collect();
    std::thread::scope(|scope| {
        for _ in 0..25 {
            scope.spawn(|| assert!(crowd.log_in("wrong").is_none()));
        }
    });
    let _class: Vec<_> =
        (0..250).map(|_| crowd.watch(crowd.log_in(&room.password).unwrap())).collect();
    room.teacher.wait_for("250 joined");
    wait_for(&crowd.watch(crowd.log_in(&room.password).unwrap()), "the class is full");
}

#[test]
fn the_host_key_is_made_once_for_its_owner_and_is_never_replaced() {
    let mut room = Room::open("");
    room.teacher.send("q");
    assert!(room.teacher.finish().success() && room.teacher.is_restored());
    let key = room.home.0.path().join(".local/share/tromino/host_key");
    assert_eq!(key.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    room.home.run("./tromino serve --listen 0").wait_for(&room.fingerprint);

    let damaged = fs::read(&key).unwrap()[..200].to_vec();
    fs::write(&key, &damaged).unwrap();
    let mut refused = room.home.run("./tromino serve --listen 0");
    assert_eq!(refused.finish().exit_code(), 2);
    assert!(refused.text().contains("host key"), "{}", refused.text());
    assert_eq!(fs::read(&key).unwrap(), damaged);
}
