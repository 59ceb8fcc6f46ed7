//! The real binary on a pty.
#![cfg(unix)]

use crate::support::{Link, Terminal, command, count, eventually, tromino};
use rustix::process::{Pid, Signal, kill_process};
use tromino::internal::Headless;

fn signal(terminal: &Terminal, signal: Signal) {
    kill_process(Pid::from_raw(terminal.pid() as i32).unwrap(), signal).unwrap();
}

#[test]
fn keys_drive_it_and_quitting_leaves_the_command_that_reopens_the_view() {
    for quit in ["q", "\x03"] {
        let mut terminal = Terminal::open("--mouse");
        terminal.press("\x1b[B\x1b[C\x1b[1;2C+\x1b[6~n", "step 3 of 85");
        assert!(!terminal.is_restored());
        terminal.send(quit);
        assert!(terminal.finish().success() && terminal.is_restored());
        assert_eq!(terminal.text().trim(), "tromino -k 4 --defect 6,14 --step 3 --mouse");
    }
}

#[test]
fn fatal_signals_restore_the_terminal_and_still_kill() {
    for fatal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let mut terminal = Terminal::open("--mouse -k 9 --play");
        signal(&terminal, fatal);
        assert!(terminal.finish().signal().is_some() && terminal.is_restored(), "{fatal:?}");
    }
}

#[test]
fn a_hang_up_ends_it_even_when_sighup_is_ignored() {
    use std::io::Read;
    for script in
        ["exec $TROMINO", "trap '' HUP; exec $TROMINO", "trap '' HUP; $TROMINO --play; exit"]
    {
        let pair = portable_pty::native_pty_system().openpty(Default::default()).unwrap();
        let mut child = pair.slave.spawn_command(command("sh", &["-c", script])).unwrap();
        pair.master.try_clone_reader().unwrap().read_exact(&mut [0; 500]).unwrap();
        drop(pair);
        eventually(|| child.try_wait().unwrap().is_some(), || script.to_owned());
    }
}

#[test]
fn sigterm_ends_it_when_nobody_reads_its_output() {
    use std::io::Read;
    // On macOS, a session's leader finishes exiting only once its pty has been read. So a shell
    // leads the session, and reports the program's id and exit status in files.
    let script = "exec 2>/dev/null; sh -c 'echo $$ >id; exec $TROMINO -k 9 2>&1'; echo $? >status";
    let folder = tempfile::tempdir().unwrap();
    let reported = |name| std::fs::read_to_string(folder.path().join(name)).unwrap_or_default();
    let mut shell = command("sh", &["-c", script]);
    shell.cwd(folder.path());
    let pair = portable_pty::native_pty_system()
        .openpty(portable_pty::PtySize { rows: 300, cols: 900, ..Default::default() })
        .unwrap();
    let _shell = pair.slave.spawn_command(shell).unwrap();
    pair.master.try_clone_reader().unwrap().read_exact(&mut [0; 500]).unwrap();
    let id = Pid::from_raw(reported("id").trim().parse().unwrap()).unwrap();
    kill_process(id, Signal::TERM).unwrap();
    let killed_by_sigterm = format!("{}\n", 128 + Signal::TERM.as_raw());
    eventually(|| reported("status") == killed_by_sigterm, || reported("status"));
}

#[test]
fn ctrl_z_hands_the_terminal_to_the_shell_and_fg_takes_it_back() {
    let mut terminal =
        Terminal::script("set -m; $TROMINO; echo stopped; read line; fg; echo ended");
    terminal.wait_for("q quit");
    terminal.press("n\x1a", "stopped");
    assert!(terminal.is_restored());
    terminal.press("\n", "step 2 of 21");
    terminal.press("n", "step 3 of 21");
    terminal.press("q", "ended");
    assert!(terminal.finish().success() && terminal.is_restored());
}

#[test]
fn ctrl_z_does_not_freeze_it_where_no_shell_could_resume_it() {
    let terminal = Terminal::open("");
    terminal.press("\x1an", "step 2 of 21");
    assert!(terminal.screen().alternate_screen());
}

#[test]
fn ctrl_l_repaints_without_asking_where_the_cursor_is() {
    let terminal = Terminal::open("");
    terminal.received.lock().unwrap().parser.process(b"\x1b[2J");
    let before = terminal.sent().len();
    terminal.press("\x0c", "q quit");
    assert_eq!(count(&terminal.sent()[before..], b"\x1b[6n"), 0);
}

#[test]
fn a_late_arrow_is_an_arrow_in_every_mode() {
    let terminal = Terminal::open("--pace off");
    // Each Esc is seen to act before its tail is sent.
    terminal.press("?", "page 1 of");
    terminal.press("\x1b", "step 1 of 21");
    terminal.press("[C", "page 2 of");
    terminal.press("?t", "page 1 of 1");
    terminal.press("\x1b", "step 1 of 21");
    terminal.press("[C", "(2, 6)");
    terminal.press("N", "page 2 of 1");
}

#[test]
fn keys_act_after_esc_and_a_stray_bracket() {
    let terminal = Terminal::open("--pace off");
    terminal.press("?", "page 1 of");
    terminal.press("\x1b", "step 1 of 21");
    terminal.press("[+++ 5>>", "10 steps/s");
    assert!(terminal.text().contains("k = 6"));
}

#[test]
fn a_paste_neither_quits_nor_reaches_the_shell() {
    let terminal = Terminal::script("$TROMINO; echo prompt; read line; echo \"got <$line>\"");
    terminal.wait_for("q quit");
    assert!(terminal.screen().bracketed_paste());
    terminal.send(&format!("\x1b[200~q\r{}\x1b[201~", "echo oops\r".repeat(600)));
    terminal.press(":\x1b[200~k 5\r\x1b[201~\r", "k = 5");
    terminal.press("q", "tromino -k 5");
    // Until its process has ended, the program may still read a key that is meant for the shell.
    terminal.wait_for("prompt");
    terminal.press("\n", "got <>");
}

#[test]
fn the_wheel_is_kept_from_sending_arrows_until_the_end() {
    let mut terminal = Terminal::open("");
    assert_eq!(count(&terminal.sent(), b"\x1b[?1007s\x1b[?1007l"), 1);
    terminal.send("q");
    terminal.finish();
    assert_eq!(count(&terminal.sent(), b"\x1b[?1007r"), 1);
}

#[test]
fn a_serial_line_gets_the_size_in_its_environment_or_80_by_24() {
    for (variables, last_row) in [("", 24), ("COLUMNS=100 LINES=30", 30)] {
        let script = command("sh", &["-c", &format!("{variables} $TROMINO")]);
        let terminal = Terminal::new(script, (0, 0), Link::default());
        let visits = |row: u16| count(&terminal.sent(), format!("\x1b[{row};").as_bytes());
        eventually(|| terminal.requests() > 1, || terminal.text());
        assert!(visits(last_row) > 0 && visits(last_row + 1) == 0);
    }
}

#[test]
fn an_unknown_keypad_sequence_does_not_freeze_the_replay() {
    let terminal = Terminal::open("--speed 100");
    terminal.press(" \x1bOE\x1b[", "step 21 of 21");
    assert_eq!(count(&terminal.sent(), b"\x1b>"), 1);
}

#[test]
fn a_burst_of_keys_is_not_lost() {
    let terminal = Terminal::open("-k 10 --defect 0,0");
    terminal.press(&"\x1b[C".repeat(1000), "defect (0, 1000)");
}

#[test]
fn keys_that_arrive_together_make_one_frame() {
    // One small write reaches the program whole, however the threads are scheduled.
    let terminal = Terminal::open("-k 10 --defect 0,0 --pace off");
    terminal.press(&"l".repeat(100), "defect (0, 100)");
    assert_eq!(count(&terminal.sent(), b"\x1b[?2026h"), 2);
}

#[test]
fn each_frame_is_bracketed_for_synchronized_output() {
    let mut terminal = Terminal::open("");
    terminal.press("n", "step 2 of 21");
    terminal.send("q");
    terminal.finish();
    let sent = String::from_utf8(terminal.sent()).unwrap();
    let (frames, _restoring) = sent.split_once('\x18').unwrap();
    let frames: Vec<_> = frames.split("\x1b[?2026h").skip(1).collect();
    assert!(frames.len() >= 2);
    for frame in frames {
        assert!(frame.replace("\x1b[5n", "").ends_with("\x1b[?2026l"), "{frame:?}");
    }
}

#[test]
fn a_key_straight_after_esc_acts() {
    let terminal = Terminal::open("--pace off");
    terminal.press("?", "page 1 of");
    terminal.press("\x1b", "step 1 of 21");
    terminal.press("n", "step 2 of 21");
}

#[test]
fn a_key_on_the_first_page_of_the_help_switches_to_ascii() {
    let mut terminal = Terminal::open("");
    terminal.press("?", "ASCII only");
    terminal.press("A?", "+ Board");
    eventually(|| terminal.text().is_ascii(), || terminal.text());
    terminal.send("q");
    terminal.finish();
    assert!(terminal.text().trim().ends_with("--ascii"));
}

#[test]
fn keys_that_change_nothing_send_nothing() {
    let mut terminal = Terminal::open("--defect 0,0 --pace off");
    terminal.send("hk~fq");
    terminal.finish();
    let sent = String::from_utf8(terminal.sent()).unwrap();
    // Restoring begins with CAN, and before it there must be only the first frame.
    let before_restoring = sent.split('\x18').next().unwrap();
    let first_frame = Headless::open("--defect 0,0", 80, 24).unwrap().frame(true).unwrap();
    assert!(before_restoring.ends_with(&(first_frame + "\x1b[?2026l")));
}

#[test]
fn it_starts_at_no_size_and_follows_resizes() {
    let terminal = Terminal::new(tromino(""), (0, 0), Link::default());
    eventually(|| terminal.screen().alternate_screen(), || terminal.text());
    for (cols, rows, expected) in
        [(36, 10, "needs 40×16"), (176, 40, "Call stack"), (80, 24, "q quit")]
    {
        terminal.resize(cols, rows);
        terminal.wait_for(expected);
    }
}

#[test]
fn it_draws_on_a_terminal_of_one_character_and_comes_back_from_it() {
    let terminal = Terminal::new(tromino(""), (1, 1), Link::default());
    // This is all that fits of "tromino needs 40×16".
    eventually(|| terminal.text() == "t", || terminal.text());
    terminal.resize(80, 24);
    terminal.wait_for("q quit");
}

#[test]
fn the_mouse_is_off_unless_asked_for() {
    assert_eq!(Terminal::open("").screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
    let terminal = Terminal::open("--mouse");
    assert_eq!(terminal.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::ButtonMotion);
    terminal.press("\x1b[<0;8;4M", "defect (0, 0)");
}

#[test]
fn the_environment_chooses_colours_characters_and_language() {
    // Whether anything is outside ASCII, in 256 colours, in red of the basic eight, and in 24 bits.
    let traits = |variable: &str, quit: &str| {
        let mut terminal = Terminal::script(&format!("{variable} exec $TROMINO"));
        terminal.wait_for(quit);
        terminal.send("q");
        terminal.finish();
        let sent = terminal.sent();
        [
            !sent.is_ascii(),
            count(&sent, b"8;5;") > 0,
            count(&sent, b"41m") > count(&sent, b"241m"),
            count(&sent, b"8;2;") > 0,
        ]
    };
    assert_eq!(traits("", "q quit"), [true, true, false, false]);
    assert_eq!(traits("COLORTERM=truecolor", "q quit"), [true, true, false, true]);
    assert_eq!(traits("LANG=zh_TW.UTF-8 NO_COLOR=1", "q 離開"), [true, false, false, false]);
    assert_eq!(traits("TERM=linux", "q quit"), [false, false, true, false]);
    assert_eq!(traits("TERM=vt100", "q quit"), [false; 4]);
}

#[test]
fn bad_input_is_refused_before_the_screen_is_touched() {
    for (script, cause) in [
        ("TERM=dumb $TROMINO", "tromino print"),
        ("$TROMINO </dev/null", "standard input"),
        ("$TROMINO --step 22", "0 to 21"),
    ] {
        let mut terminal = Terminal::script(script);
        assert_eq!(terminal.finish().exit_code(), 2);
        assert!(
            terminal.text().replace('\n', "").contains(cause) && !terminal.sent().contains(&0x1B),
            "{}",
            terminal.text()
        );
    }
}

#[test]
fn a_piped_board_can_be_viewed_and_keeps_its_exit_code() {
    let mut terminal = Terminal::script("$TROMINO print -k 3 --step 20 | $TROMINO check --view");
    terminal.wait_for("No tromino covers (6, 7)");
    terminal.press("nn", "fault 2 of 3");
    terminal.send("q");
    assert_eq!(terminal.finish().exit_code(), 1);
    assert!(terminal.is_restored() && terminal.text().starts_with("Wrong: 8×8 board"));
}

#[test]
fn long_printing_shows_progress() {
    let terminal = Terminal::script("$TROMINO print -k 11 | (sleep 1.5; cat >/dev/null)");
    eventually(|| count(&terminal.sent(), b"\rwriting ") > 0, || terminal.text());
}

#[test]
fn a_lesson_file_is_read_again_when_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mine.md");
    std::fs::write(&file, "# One\n\n# Two\n\nbefore\n").unwrap();
    let mut terminal = Terminal::open(&format!("lesson {} --page 2", file.display()));
    terminal.wait_for("before");
    std::fs::write(&file, "# One\n\n# Two\n\n```tromino\n-k 99\n```\n").unwrap();
    terminal.wait_for("line 6");
    assert!(terminal.text().contains("before"));
    // Many editors save by renaming a new file.
    std::fs::write(folder.path().join("new"), "# One\n\n# Two\n\nafter\n").unwrap();
    std::fs::rename(folder.path().join("new"), &file).unwrap();
    terminal.wait_for("after");
    terminal.send("q");
    assert!(terminal.finish().success());
    assert!(terminal.text().contains("mine.md"), "{}", terminal.text());
}
