//! Follows the steps in docs/ssh.md for a personal account, word for word, against a real sshd.
//!
//! These need root on Debian, with `openssh-server` and `iproute2` installed. Run them with
//! `cargo test --test program -- --ignored ssh::`.
#![cfg(target_os = "linux")]

mod init;
mod page;
mod personal;
mod server;

use crate::support::{Terminal, eventually};
use rustix::process::{Pid, Signal, kill_process};

#[track_caller]
fn assert_board_is_in_blocks(terminal: &Terminal) {
    let is_block = |character| ('\u{2580}'..='\u{259f}').contains(&character);
    eventually(|| terminal.text().contains(is_block), || terminal.text());
}

/// Kills the client, so that it cannot close the connection cleanly.
fn lose_connection(terminal: &Terminal) {
    let client = Pid::from_raw(terminal.pid() as i32).unwrap();
    kill_process(client, Signal::KILL).unwrap();
}
