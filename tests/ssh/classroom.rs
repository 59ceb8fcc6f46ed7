//! The classroom's accounts: what they give, and what they do not.

use crate::server::{Server, succeed, type_password};
use crate::{assert_board_is_in_blocks, page};

#[test]
#[ignore = "needs root and OpenSSH"]
fn thirty_pupils_log_in_at_once_and_each_gets_an_explorer() {
    let server = Server::with_classroom();
    let line = page::line("ssh chessboard@");
    let pupils: Vec<_> = (0..30).map(|_| server.reach_prompt(line)).collect();
    pupils.iter().for_each(type_password);
    for pupil in pupils {
        pupil.wait_for("q quit");
        assert_board_is_in_blocks(&pupil);
        pupil.press("n", "step 2 of 21");
        pupil.send("q");
        succeed(pupil);
    }
}

#[test]
#[ignore = "needs root and OpenSSH"]
fn a_pupil_who_asks_for_a_shell_gets_the_explorer() {
    let server = Server::with_classroom();
    for line in ["ssh -t chessboard@host sh", "su --shell /bin/sh chessboard"] {
        let pupil = server.open(line);
        pupil.press("\x1a:!sh\r", "is not a command");
        pupil.send("\x03");
        succeed(pupil);
    }
}

#[test]
#[ignore = "needs root and OpenSSH"]
fn no_classroom_account_forwards_a_port() {
    let server = Server::with_classroom();
    for account in ["chessboard", "teach", "watch"] {
        // The target is the test server's own port, so a failure here reaches nothing else.
        let mut terminal = server.log_in(&format!("ssh -W host:22 {account}@host"));
        terminal.wait_for("administratively prohibited");
        assert!(!terminal.finish().success());
    }
}

#[test]
#[ignore = "needs root and OpenSSH"]
fn other_accounts_keep_their_shell_and_have_no_locale() {
    let server = Server::with_classroom();
    let terminal = server.log_in("ssh host locale charmap");
    terminal.wait_for("ANSI_X3.4-1968");
    succeed(terminal);
}

#[test]
#[ignore = "needs root and OpenSSH"]
fn a_locked_account_is_closed_until_it_has_a_new_password() {
    let server = Server::with_classroom();
    let line = page::line("ssh chessboard@");
    server.administer(page::block("passwd --lock"));
    server.log_in(line).wait_for("Permission denied");
    server.set_password(page::line("passwd chessboard"));
    assert_board_is_in_blocks(&server.open(line));
}
