//! A class that watches the teacher through tmux.

use crate::server::{Server, succeed};
use crate::support::Terminal;
use crate::{assert_board_is_in_blocks, lose_connection, page};

fn teach(server: &Server) -> Terminal {
    server.open(page::line("ssh teach@"))
}

fn watch(server: &Server) -> Terminal {
    server.open(page::line("ssh watch@"))
}

#[track_caller]
fn assert_pupils_are_turned_away(server: &Server) {
    let mut pupil = server.log_in(page::line("ssh watch@"));
    assert!(!pupil.finish().success(), "{}", pupil.text());
}

#[test]
#[ignore = "needs root, OpenSSH and tmux"]
fn a_class_sees_the_board_until_the_teacher_quits() {
    let server = Server::with_classroom();
    assert_pupils_are_turned_away(&server);
    let teacher = teach(&server);
    let pupil = watch(&server);
    assert_board_is_in_blocks(&teacher);
    assert_board_is_in_blocks(&pupil);

    // Neither Ctrl-Z nor tmux's usual prefix takes the teacher out of the explorer.
    teacher.press("\x1a\x02n", "step 2 of 21");
    pupil.wait_for("step 2 of 21");

    teacher.send("q");
    succeed(teacher);
    succeed(pupil);
}

#[test]
#[ignore = "needs root, OpenSSH and tmux"]
fn a_pupil_changes_nothing_and_can_leave() {
    let server = Server::with_classroom();
    let teacher = teach(&server);
    let mut pupil = watch(&server);
    pupil.send("G\x02c\x02:\x02sq");
    teacher.press("n", "step 2 of 21");
    pupil.wait_for("step 2 of 21");

    // This is smaller than the teacher's window, which must not shrink to match.
    pupil.resize(50, 20);
    teacher.press("n", "step 3 of 21");
    assert!(teacher.text().contains("Board"));
    assert!(teacher.text().contains("Replay"));

    pupil.press("\r~.", "Connection to host closed");
    pupil.finish();
    teacher.press("n", "step 4 of 21");
}

#[test]
#[ignore = "needs root, OpenSSH and tmux"]
fn the_teacher_returns_after_a_lost_connection() {
    let server = Server::with_classroom();
    let teacher = teach(&server);
    let pupil = watch(&server);
    teacher.press("n", "step 2 of 21");
    lose_connection(&teacher);
    teach(&server).press("n", "step 3 of 21");
    pupil.wait_for("step 3 of 21");
}

#[test]
#[ignore = "needs root, OpenSSH and tmux"]
fn the_classroom_survives_a_reboot_during_a_class() {
    let mut server = Server::with_classroom();
    teach(&server).press("nn", "step 3 of 21");
    server.reboot();

    assert_pupils_are_turned_away(&server);
    let teacher = teach(&server);
    let pupil = watch(&server);
    teacher.press("n", "step 2 of 21");
    pupil.wait_for("step 2 of 21");
    assert_board_is_in_blocks(&server.open(page::line("ssh chessboard@")));
}
