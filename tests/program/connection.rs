//! The real binary over links that are slow, laggy or stalled, and with pacing on and off.
#![cfg(unix)]

use std::time::Duration;

use crate::support::{
    Link, POSITION_REQUEST, STATUS_REQUEST, Terminal, command, count, eventually, tromino,
};
use rustix::process::{Pid, Signal, kill_process};

/// Runs the program from a shell, which first writes its process id and afterwards reads a line.
fn in_shell(options: &str, size: (u16, u16), link: Link) -> Terminal {
    let script = format!(
        "sh -c 'echo pid $$.; exec $TROMINO {options}'; echo prompt; read line; echo \"got <$line>\""
    );
    let terminal = Terminal::new(command("sh", &["-c", &script]), size, link);
    eventually(|| terminal.requests() > 0, || terminal.text());
    terminal
}

#[track_caller]
fn assert_clean_prompt(terminal: &Terminal) {
    terminal.wait_for("prompt");
    terminal.press("\n", "got <");
    terminal.wait_for(">");
    assert!(terminal.text().contains("got <>"), "{}", terminal.text());
}

#[test]
fn no_answer_reaches_the_shell_after_an_early_quit() {
    let terminal = in_shell("", (80, 24), Link::laggy(1600));
    terminal.send("q");
    assert_clean_prompt(&terminal);
}

#[test]
fn no_answer_reaches_the_shell_after_a_large_first_frame() {
    let terminal = in_shell("-k 5 --play --speed 10", (200, 60), Link::slow(12_000));
    terminal.send("nq");
    assert_clean_prompt(&terminal);
}

#[test]
fn no_answer_reaches_the_shell_after_a_stall() {
    let terminal = in_shell("-k 9 --play --speed 1000", (80, 24), Link::laggy(100));
    terminal.wait_for("playing");
    terminal.stall(Duration::from_secs(3));
    let requests = terminal.requests();
    eventually(|| terminal.requests() > requests + 20, || terminal.text());
    terminal.stall(Duration::from_secs(2));
    terminal.send("q");
    assert_clean_prompt(&terminal);
}

#[test]
fn no_answer_reaches_the_shell_after_sigterm() {
    let terminal = in_shell("-k 9 --play --speed 1000", (80, 24), Link::laggy(800));
    eventually(|| terminal.requests() > 10, || terminal.text());
    let sent = String::from_utf8_lossy(&terminal.sent()).into_owned();
    let pid = sent.trim_start_matches("pid ").split('.').next().unwrap().parse().unwrap();
    kill_process(Pid::from_raw(pid).unwrap(), Signal::TERM).unwrap();
    assert_clean_prompt(&terminal);
    assert!(terminal.is_restored());
}

#[test]
fn it_ends_on_a_terminal_that_never_answers() {
    let mut terminal = Terminal::new(tromino("--play --speed 100"), (80, 24), Link::mute());
    terminal.wait_for("step 21 of 21");
    terminal.send("q");
    assert!(terminal.finish().success() && terminal.is_restored());
}

#[test]
fn quitting_again_ends_the_wait_for_answers() {
    for again in ["q", "\x03"] {
        // The answers reach the shell only if the program has stopped waiting to read them.
        let terminal = in_shell("", (80, 24), Link::laggy(2000));
        terminal.send("q");
        terminal.send(again);
        terminal.wait_for("prompt");
        terminal.press("\n", "got <");
        eventually(|| count(&terminal.sent(), b"got <\x1b[") == 1, || terminal.text());
    }
}

#[test]
fn frames_do_not_pile_up_on_a_slow_link() {
    let terminal = Terminal::new(tromino("-k 18 --speed 1e9"), (80, 24), Link::slow(20_000));
    terminal.wait_for("q quit");
    terminal.press(" ", "playing");
    let has_played = || {
        assert!(terminal.requests_under_way() <= 2);
        terminal.requests() > 12
    };
    eventually(has_played, || terminal.text());
    terminal.press(" ", "paused");
}

#[test]
fn motion_is_left_out_on_a_link_with_no_room_for_it() {
    let mut terminal = Terminal::new(tromino("--step 19 --play"), (80, 24), Link::slow(10_000));
    terminal.wait_for("step 21 of 21");
    terminal.send("q");
    terminal.finish();
    assert!(count(&terminal.sent(), b"\x1b[?2026h") <= 3);
}

#[test]
fn a_laggy_link_has_several_frames_under_way() {
    let terminal = Terminal::new(tromino("-k 9 --play --speed 100"), (80, 24), Link::laggy(600));
    eventually(|| terminal.requests_under_way() >= 4, || terminal.text());
}

/// Everything that the program writes while it plays a short replay and quits.
fn output(variables: &str, options: &str) -> Vec<u8> {
    let mut terminal = Terminal::script(&format!(
        "unset SSH_TTY; {variables} $TROMINO -k 2 --play --speed 50 {options}"
    ));
    terminal.wait_for("step 5 of 5");
    terminal.send("q");
    terminal.finish();
    terminal.sent()
}

#[test]
fn status_is_asked_for_over_ssh_or_on_request() {
    let asks = |variables, options| count(&output(variables, options), STATUS_REQUEST) > 0;
    assert!(asks("SSH_CONNECTION=x", "") && asks("", "--pace on"));
    assert!(!asks("SSH_CONNECTION=x", "--pace off"));
}

#[test]
fn a_local_run_asks_the_terminal_nothing_at_all() {
    let output = String::from_utf8(output("", "")).unwrap();
    for sequence in output.split('\x1b').skip(1).filter(|sequence| !sequence.starts_with('>')) {
        // These move the cursor, erase, or set a style or a mode. None of them asks for an answer.
        let command = sequence.chars().find(char::is_ascii_alphabetic).unwrap();
        assert!(sequence.starts_with('[') && "BCDHJmhlsr".contains(command), "{sequence:?}");
    }
}

#[test]
fn the_width_of_a_line_is_asked_for_once_over_ssh_or_in_a_cjk_locale() {
    let questions = |variables, options| count(&output(variables, options), POSITION_REQUEST);
    assert_eq!(questions("SSH_CONNECTION=x", ""), 1);
    assert_eq!(questions("LANG=ja_JP.UTF-8", ""), 1);
    assert_eq!(questions("LANG=ja_JP.UTF-8", "--pace off"), 0);
    assert_eq!(questions("SSH_CONNECTION=x", "--ascii"), 0);
}

#[test]
fn a_terminal_that_draws_lines_two_columns_wide_gets_ascii() {
    let link = Link { has_double_lines: true, ..Link::default() };
    let terminal = Terminal::new(tromino(""), (80, 24), link);
    terminal.wait_for("+ Board");
    eventually(|| terminal.text().is_ascii(), || terminal.text());
}

#[test]
fn the_answer_on_the_width_of_a_line_never_reaches_the_shell() {
    let script =
        "unset SSH_TTY; LANG=ko_KR.UTF-8 $TROMINO; echo prompt; read line; echo \"got <$line>\"";
    let terminal = Terminal::new(command("sh", &["-c", script]), (80, 24), Link::laggy(200));
    // The key is sent before the terminal receives the request, so it arrives before the answer.
    eventually(|| !terminal.sent().is_empty(), || terminal.text());
    terminal.send("q");
    assert_clean_prompt(&terminal);
}
