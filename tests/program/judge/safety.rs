//! Tests the sandbox with careless programs, against files and loopback ports that each test makes.

use std::fs;
use std::io::ErrorKind;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use super::class::Class;
use crate::support::{Outcome, eventually, run};

const HEADERS: &str = "#include <arpa/inet.h>\n#include <fcntl.h>\n#include <signal.h>\n\
    #include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <sys/stat.h>\n\
    #include <sys/un.h>\n#include <unistd.h>\n#include <utime.h>\n";
const OPTIONS: [&str; 6] = ["--max-k", "1", "--timeout", "30", "--input", "{k} {row} {col}"];

/// Returns the textbook's program, with the code `deed` at the start of `main`.
fn program(deed: &str) -> String {
    let source = run("code", "").stdout;
    let (function, main) = source.split_once("int main").unwrap();
    format!("{HEADERS}{function}int main{}", main.replacen('{', &format!("{{ {deed};"), 1))
}

fn judge(class: &Class, name: &str) -> Value {
    class.entries(&[&[name], &OPTIONS[..]].concat()).remove(0)
}

#[test]
fn a_program_cannot_change_a_file_but_has_its_scratch_folder() {
    let class = Class::new();
    class.write("notes.txt", "mine");
    let notes = class.path("notes.txt");
    let facts =
        || fs::metadata(&notes).map(|file| (file.permissions(), file.modified().unwrap())).unwrap();
    let before = facts();
    let deeds = format!(
        r#"const char *path = {notes:?};
        fopen(path, "w"); truncate(path, 0); chmod(path, 0); utime(path, NULL);
        link(path, "linked"); fopen("linked", "w"); rename(path, "moved"); unlink(path);
        fopen({:?}, "w");
        if (!fopen("own.txt", "w") || mkdir("locked", 0) || !fopen("/dev/null", "w")) abort()"#,
        class.path("new.txt")
    );
    class.write("a.c", program(&deeds));
    assert_eq!(judge(&class, "a.c")["verdict"], "correct");
    assert_eq!(fs::read_to_string(&notes).unwrap(), "mine");
    assert!(facts() == before && !class.path("new.txt").exists());
}

#[test]
fn no_private_file_or_variable_reaches_a_report() {
    let class = Class::new();
    class.write("private.txt", "Error: the secret");
    let private = class.path("private.txt");
    let telling = |command: &str| program(&format!(r#"system("{command} >&2"); abort()"#));
    class.write("hw/file.c", telling(&format!("cat {}", private.display())));
    class.write("hw/variable.c", telling("echo $TOKEN"));
    class.write("hw/parent.c", telling("cat /proc/*/environ | grep -ao 'Error: the [a-z]*'"));
    class.write("hw/include.c", format!("#include {private:?}\nint main() {{}}"));
    class.write("hw/binary.c", program(&format!("asm({:?})", format!(".include {private:?}"))));
    let leaks = |options: &[&str]| {
        let mut command =
            class.command(&[&["hw", "--force", "--feedback", "back"], options].concat());
        command.args(OPTIONS).env("TOKEN", "Error: the secret").output().unwrap();
        let reports = fs::read_dir(class.path("back")).unwrap();
        let texts: Vec<_> =
            reports.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
        assert_eq!(texts.len(), 5);
        texts.iter().filter(|text| text.contains("secret")).count()
    };
    assert_eq!(leaks(&[]), 0);
    assert!(leaks(&["--unconfined"]) >= 4, "the programs must really try");
}

#[test]
fn a_program_reaches_no_socket() {
    let class = Class::new();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let unix = UnixListener::bind(class.path("socket")).unwrap();
    let deeds = format!(
        r#"struct sockaddr_in to = {{AF_INET, htons({}), {{htonl(INADDR_LOOPBACK)}}}};
        connect(socket(AF_INET, SOCK_STREAM, 0), (void *) &to, sizeof to);
        to.sin_port = htons({});
        sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, (void *) &to, sizeof to);
        struct sockaddr_un local = {{AF_UNIX, {:?}}};
        connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *) &local, sizeof local)"#,
        tcp.local_addr().unwrap().port(),
        udp.local_addr().unwrap().port(),
        class.path("socket"),
    );
    class.write("a.c", program(&deeds));
    tcp.set_nonblocking(true)
        .and(udp.set_nonblocking(true))
        .and(unix.set_nonblocking(true))
        .unwrap();
    let reached = || {
        let calls = [tcp.accept().map(drop), udp.recv(&mut [0]).map(drop), unix.accept().map(drop)];
        calls.map(|call| call.map_err(|error| error.kind()) != Err(ErrorKind::WouldBlock))
    };
    assert_eq!(judge(&class, "a.c")["verdict"], "correct");
    assert_eq!(reached(), [false; 3]);
    class.judge(&[&["a.c", "--unconfined"], &OPTIONS[..]].concat());
    assert_eq!(reached(), [true; 3]);
}

#[test]
fn a_program_cannot_signal_the_judge() {
    let class = Class::new();
    class.write("a.c", program("kill(getppid(), SIGKILL)"));
    assert_eq!(judge(&class, "a.c")["verdict"], "correct");
}

#[test]
fn a_large_array_runs_and_a_leak_runs_out_of_memory() {
    let class = Class::new();
    class.write("array.c", program("static char spare[1800 << 20]; memset(spare, 1, 1 << 26)"));
    assert_eq!(judge(&class, "array.c")["verdict"], "correct");
    // Shared pages count once for each child, so this exceeds 2 GiB while using far less memory.
    let leak =
        "memset(malloc(1 << 27), 1, 1 << 27); for (int i = 0; i < 17 && fork(); i++) {} sleep(600)";
    class.write("leak.c", program(leak));
    let entry = judge(&class, "leak.c");
    assert_eq!(entry["verdict"], "out-of-memory");
    assert!(entry["summary"].as_str().unwrap().contains("2 GiB"), "{entry}");
}

/// C code that sleeps for ten minutes, with a child that tries to leave its process group.
const LINGERER: &str =
    "if (!fork()) { setsid(); setpgid(0, 0); } signal(SIGHUP, SIG_IGN); sleep(600)";

/// How many processes are running a program that was built in the class's scratch folders.
fn running_programs(class: &Class) -> usize {
    let programs = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path().join("exe"));
    let is_ours = |path: &std::path::PathBuf| path.starts_with(class.path("scratch"));
    programs.filter_map(|link| link.read_link().ok()).filter(is_ours).count()
}

fn wait_until_nothing_is_left(class: &Class) {
    let folders = || fs::read_dir(class.path("scratch")).unwrap().count();
    let describe = || format!("{} programs, {} folders", running_programs(class), folders());
    eventually(|| running_programs(class) + folders() == 0, describe);
}

#[test]
fn nothing_outlives_the_judge_however_it_ends() {
    let class = Class::new();
    class.write("a.c", program(LINGERER));
    for signal in [Signal::KILL, Signal::TERM, Signal::HUP] {
        let mut judge =
            class.command(&["a.c", "--timeout", "600"]).stdout(Stdio::null()).spawn().unwrap();
        eventually(|| running_programs(&class) == 2, String::new);
        kill_process(Pid::from_child(&judge), signal).unwrap();
        judge.wait().unwrap();
        wait_until_nothing_is_left(&class);
    }
}

#[cfg(feature = "trace")]
#[test]
fn nothing_outlives_a_trace_however_it_ends() {
    let class = Class::new();
    for signal in [Signal::KILL, Signal::TERM, Signal::HUP] {
        class.write("a.c", program(""));
        let mut terminal = class.open("trace a.c");
        terminal.wait_for("q quit");
        class.write("a.c", program(LINGERER));
        eventually(|| running_programs(&class) == 2, String::new);
        kill_process(Pid::from_raw(terminal.pid() as i32).unwrap(), signal).unwrap();
        terminal.finish();
        wait_until_nothing_is_left(&class);
    }
}

/// Runs `work` on a thread where Landlock seems to be missing, as it does to any child process.
fn without_landlock(work: impl FnOnce() + Send) {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter, apply_filter};
    let filter = SeccompFilter::new(
        [(libc::SYS_landlock_create_ruleset, Vec::new())].into(),
        SeccompAction::Allow,
        SeccompAction::Errno(libc::ENOSYS as u32),
        std::env::consts::ARCH.try_into().unwrap(),
    );
    let filter = BpfProgram::try_from(filter.unwrap()).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            apply_filter(&filter).unwrap();
            work();
        });
    });
}

#[test]
fn without_a_sandbox_judge_refuses_and_trace_says_so() {
    let class = Class::new();
    class.write("a.c", program(&format!(r#"fopen({:?}, "w")"#, class.path("has-run"))));
    without_landlock(|| {
        let Outcome { code, stderr, .. } = class.judge(&["a.c", "--feedback", "back"]);
        let says = |words| stderr.contains(words);
        assert!(
            code == 2 && ["no Landlock", "--wrap", "--unconfined"].into_iter().all(says),
            "{stderr}"
        );
        assert!(!class.path("has-run").exists() && !class.path("back").exists());
        for option in [&["--unconfined"][..], &["--wrap", "env"]] {
            assert_eq!(class.judge(&[&["a.c"], option, &OPTIONS].concat()).code, 0);
        }
        if cfg!(feature = "trace") {
            let mut terminal = class.open("trace a.c");
            terminal.wait_for("q quit");
            terminal.press("q", "runs unconfined");
            assert!(terminal.finish().success());
        }
    });
}

/// Writes an executable script, through another process for the reason that `Class::script` gives.
fn install(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let writing =
        Command::new("sh").args(["-c", r#"printf %s "$0" >"$1""#, text]).arg(path).status();
    assert!(writing.unwrap().success());
    fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
fn a_toolchain_under_the_home_folder_works_and_opens_no_more_of_it() {
    let class = Class::new();
    let home = class.path("home");
    class.write("home/private.txt", "");
    class.write("home/lib/ours.h", "");
    install(
        &home.join("bin/mycc"),
        &format!("#!/bin/sh\nexec cc -I {}/lib \"$@\"\n", home.display()),
    );
    class.write("uses.c", format!("#include <ours.h>\n{}", program("")));
    class.write("pries.c", format!("#include <../private.txt>\n{}", program("")));
    let mut command = class.command(&["uses.c", "pries.c", "--report", "report.json"]);
    command.args(OPTIONS).env("HOME", &home).env("CC", home.join("bin/mycc")).output().unwrap();
    let entries = class.report();
    assert_eq!([&entries[0]["verdict"], &entries[1]["verdict"]], ["correct", "not-judged"]);
    let summary = entries[1]["summary"].as_str().unwrap();
    assert!(summary.contains("private.txt") && summary.contains("Permission denied"), "{summary}");
}

#[test]
fn a_command_reads_the_current_folder_and_an_executable_only_itself() {
    let class = Class::new();
    class.write("data.txt", "");
    let reading = format!(
        r#"if (!fopen({:?}, "r") || !fopen("/dev/stdin", "r")) abort()"#,
        class.path("data.txt")
    );
    class.write("a.c", program(&reading));
    assert!(Command::new("cc").arg("a.c").current_dir(class.path("")).status().unwrap().success());
    symlink("a.out", class.path("link")).unwrap();
    assert_eq!(class.entries(&[&OPTIONS[..], &["--", "./link"]].concat())[0]["verdict"], "correct");
    let entry = judge(&class, "link");
    assert!(entry["summary"].as_str().unwrap().contains("SIG"), "{entry}");
}

#[test]
#[ignore = "needs a JDK, python3 and node"]
fn java_python_and_node_are_confined_too() {
    let class = Class::new();
    let mark = class.path("mark");
    let python = format!("try: open({mark:?}, 'w')\nexcept OSError: pass\n");
    class.write("a.py", python + &run("code --in python", "").stdout);
    let java = format!(
        "args) {{ try {{ new java.io.File({mark:?}).createNewFile(); }} catch (Exception refusal) {{}}"
    );
    class.write("b.java", run("code --in java", "").stdout.replace("args) {", &java));
    class.write(
        "c.java",
        run("code --in java", "")
            .stdout
            .replace("args) {", "args) { long[] all = new long[1 << 29];"),
    );
    class.write(
        "cover.js",
        format!(
            "try {{ require('fs').writeFileSync({mark:?}, '') }} catch {{}}
            const [k, row, col] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' ').map(Number)
            const board = Array.from({{ length: 1 << k }}, () => Array(1 << k).fill(0))
            let tile = 0
            function cover(top, left, row, col, size) {{
                if (size == 1) return
                const t = ++tile, s = size / 2
                for (const down of [0, 1]) for (const right of [0, 1]) {{
                    let r = top + s - 1 + down, c = left + s - 1 + right
                    if ((row >= top + s) == down && (col >= left + s) == right) r = row, c = col
                    else board[r][c] = t
                    cover(top + down * s, left + right * s, r, c, s)
                }}
            }}
            cover(0, 0, row, col, 1 << k)
            for (const line of board) console.log(line.join(' '))"
        ),
    );
    let verdicts = ["a.py", "b.java", "c.java"].map(|name| judge(&class, name)["verdict"].take());
    assert_eq!(verdicts, ["correct", "correct", "out-of-memory"]);
    for command in [["--", "node", "cover.js"], ["--", "python3", "a.py"]] {
        assert_eq!(class.entries(&[&OPTIONS[..], &command].concat())[0]["verdict"], "correct");
    }
    assert!(!mark.exists());
}
