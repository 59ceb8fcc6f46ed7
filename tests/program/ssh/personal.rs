//! The explorer, run over SSH in a user's own account.

use super::server::Server;
use super::{assert_board_is_in_blocks, lose_connection, page};
use crate::support::eventually;

#[test]
#[ignore = "needs root and OpenSSH"]
fn keys_resizing_ctrl_z_and_quitting_work_through_ssh() {
    let server = Server::start();
    let mut terminal = server.open(page::line("ssh -t host tromino"));
    assert_board_is_in_blocks(&terminal);
    terminal.press("\x1b[C+n", "step 2 of 85");
    terminal.resize(176, 40);
    // Only a wide screen has room to number every column of the 16×16 board.
    terminal.wait_for("8   9   10  11  12  13  14  15");
    terminal.press("\x1an", "step 3 of 85");
    terminal.press("q", "tromino -k 4 --defect 4,12 --step 3");
    assert!(terminal.finish().success());
    assert!(terminal.is_restored());
}

#[test]
#[ignore = "needs root and OpenSSH"]
fn chinese_arrives_without_a_locale() {
    let server = Server::start();
    let terminal = server.log_in(page::line("--lang zh-CN"));
    terminal.wait_for("棋盘");
    assert_board_is_in_blocks(&terminal);
}

#[test]
#[ignore = "needs root and OpenSSH"]
fn ctrl_z_and_fg_work_in_a_remote_shell() {
    let server = Server::start();
    let terminal = server.log_in("ssh -t host PS1=ready bash --norc");
    terminal.wait_for("ready");
    terminal.press("tromino\n", "q quit");
    terminal.press("n\x1a", "Stopped");
    terminal.press("fg\n", "step 2 of 21");
}

#[test]
#[ignore = "needs root and OpenSSH"]
fn a_killed_client_leaves_no_process_behind() {
    let server = Server::start();
    for options in ["", "-k 20 --play --speed 1000"] {
        let terminal = server.open(&format!("ssh -t host 'echo $$ >pid; exec tromino {options}'"));
        let pid = std::fs::read_to_string(server.path("/home/owner/pid")).unwrap();
        let process = server.path(&format!("/proc/{}/exe", pid.trim()));
        assert!(process.exists());
        lose_connection(&terminal);
        eventually(|| !process.exists(), || format!("{} is still there", process.display()));
    }
}
