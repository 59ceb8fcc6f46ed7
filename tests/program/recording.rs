//! `--record`, on a pty.
#![cfg(unix)]

use std::fs;
use std::num::NonZero;
use std::path::Path;
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::tempdir;

use crate::support::{TROMINO, Terminal, tromino};

fn started_in(folder: &Path, arguments: &str) -> Terminal {
    let mut command = tromino(arguments);
    command.cwd(folder);
    Terminal::run(command)
}

fn opened_in(folder: &Path, arguments: &str) -> Terminal {
    let terminal = started_in(folder, arguments);
    terminal.wait_for("quit");
    terminal
}

/// Returns the text of the last screen of the cast at `path`.
fn last_screen(path: &Path) -> String {
    last_picture(path).contents()
}

fn last_picture(path: &Path) -> vt100::Screen {
    let length = |cells: &str| cells.parse::<NonZero<u16>>().unwrap();
    let cast = fs::read_to_string(path).unwrap();
    let mut lines = cast.lines().map(|line| line.parse::<Value>().unwrap());
    let header = lines.next().unwrap();
    let [rows, columns] = ["height", "width"].map(|name| length(&header[name].to_string()));
    let mut player = vt100::Parser::new(rows, columns, 0);
    for event in lines {
        let text = event[2].as_str().unwrap();
        assert!(!text.contains("\x1b[5n") && !text.contains("\x1b[6n"), "a status request");
        match text.split_once('x').filter(|_| event[1] == "r") {
            Some((columns, rows)) => player.screen_mut().set_size(length(rows), length(columns)),
            None => player.process(text.as_bytes()),
        }
    }
    player.screen().clone()
}

/// Returns the rows of `screen`, without trailing spaces.
fn rows(screen: &str) -> Vec<&str> {
    screen.trim_end().lines().map(str::trim_end).collect()
}

/// Counts the frames of the GIF at `path`, and asserts that the file is complete.
fn frame_count(path: &Path) -> usize {
    let bytes = fs::read(path).unwrap();
    assert_eq!(bytes.last(), Some(&b';'));
    gif::DecodeOptions::new().read_info(&bytes[..]).unwrap().into_iter().map(Result::unwrap).count()
}

#[test]
fn a_cast_ends_on_the_screen_as_it_was_even_after_a_resize() {
    let folder = tempdir().unwrap();
    let mut terminal = opened_in(folder.path(), "--motion off --record a.cast");
    terminal.press("n", "step 2 of");
    terminal.resize(160, 40);
    terminal.wait_for("Call stack");
    terminal.press("+", "k = 4");
    terminal.wait_for_whole_frame();
    let screen = terminal.text();
    terminal.send("\x03");
    assert!(terminal.finish().success());
    assert_eq!(rows(&last_screen(&folder.path().join("a.cast"))), rows(&screen));
}

#[test]
fn a_closed_window_leaves_a_whole_file() {
    let folder = tempdir().unwrap();
    for name in ["a.gif", "a.cast", "a.keys"] {
        let mut terminal = opened_in(folder.path(), &format!("--record {name}"));
        terminal.resize(12, 3);
        terminal.wait_for("40");
        terminal.resize(120, 50);
        terminal.press("n", "step 2 of");
        terminal.press("n", "step 3 of");
        kill_process(Pid::from_raw(terminal.pid() as i32).unwrap(), Signal::HUP).unwrap();
        terminal.finish();
    }
    assert!(frame_count(&folder.path().join("a.gif")) >= 1);
    // The signal may come just before the last frame is recorded.
    let screen = last_screen(&folder.path().join("a.cast"));
    assert!(screen.contains("step 3 of") || screen.contains("step 2 of"), "{screen}");
    let script = fs::read_to_string(folder.path().join("a.keys")).unwrap();
    assert!(script.lines().last().unwrap().starts_with('n'), "{script}");
}

#[test]
fn a_killed_recording_leaves_the_keys_so_far_and_the_old_take() {
    let folder = tempdir().unwrap();
    for (options, name) in [("", "a.keys"), ("--force", "a-2.keys")] {
        let mut terminal = opened_in(folder.path(), &format!("--record a.keys {options}"));
        terminal.press(if options.is_empty() { "n" } else { "+" }, "quit");
        terminal.press("?", "╭ Help");
        kill_process(Pid::from_raw(terminal.pid() as i32).unwrap(), Signal::KILL).unwrap();
        terminal.finish();
        let script = fs::read_to_string(folder.path().join(name)).unwrap();
        assert!(script.lines().last().unwrap().starts_with('?'), "{script}");
    }
    assert!(fs::read_to_string(folder.path().join("a.keys")).unwrap().contains("\nn"));
}

#[test]
fn a_recording_ends_on_a_settled_picture() {
    let folder = tempdir().unwrap();
    for (name, keys) in [("still.cast", "n 2s"), ("cut.cast", "n q@50ms")] {
        let arguments = ["export", "--lang", "en", "--keys", keys, "-o", name];
        assert!(
            Command::new(TROMINO).args(arguments).current_dir(&folder).status().unwrap().success()
        );
    }
    let mut terminal = opened_in(folder.path(), "--pace off --record live.cast");
    terminal.press("n", "step 2 of");
    terminal.send("q");
    terminal.finish();
    let last = |name| {
        let screen = last_picture(&folder.path().join(name));
        let cells = (0..24).flat_map(|row| (0..80).map(move |column| (row, column)));
        cells.map(|(row, column)| screen.cell(row, column).unwrap().bgcolor()).collect::<Vec<_>>()
    };
    assert!(last("cut.cast") == last("still.cast") && last("live.cast") == last("still.cast"));
}

#[test]
fn the_first_line_of_a_script_names_no_gif_that_was_recorded_live() {
    let folder = tempdir().unwrap();
    for name in ["demo.gif", "demo.keys"] {
        let mut terminal = opened_in(folder.path(), &format!("--record {name}"));
        terminal.send("q");
        terminal.finish();
    }
    assert!(fs::read_to_string(folder.path().join("demo.keys")).unwrap().contains("-o demo-2.gif"));
}

#[test]
fn the_first_line_of_a_script_plays_it() {
    for (start, keys, expected) in [
        ("-k 4 --code java --base 1", "rnn", "step 3 of"),
        ("lesson --page 3", "nn?", "╭ Help"),
        ("quiz", "1?", "╭ Help"),
        ("puzzle -k 2 --lang en", "jl\r?", "╭ Help"),
    ] {
        let folder = tempdir().unwrap();
        let mut terminal =
            opened_in(folder.path(), &format!("{start} --motion off --record a.keys"));
        terminal.press(keys, expected);
        terminal.wait_for_whole_frame();
        let screen = terminal.text();
        terminal.send("\x03");
        terminal.finish();

        let script = fs::read_to_string(folder.path().join("a.keys")).unwrap();
        let command = script.lines().next().unwrap().replace("a.gif", "a.cast");
        let arguments = command.strip_prefix("# tromino ").unwrap().split(' ');
        let played = Command::new(TROMINO).args(arguments).current_dir(&folder).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&played.stderr), "", "{script}");
        assert_eq!(rows(&last_screen(&folder.path().join("a.cast"))), rows(&screen), "{script}");
    }
}

#[test]
fn what_cannot_be_recorded_is_refused_before_the_screen_opens() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("old.gif"), "kept").unwrap();
    fs::write(folder.path().join("old.keys"), "kept").unwrap();
    fs::write(folder.path().join("a.c"), "int main() {}").unwrap();
    for (arguments, cause) in [
        ("--record old.gif", "--force"),
        ("--record none/a.gif", "No such file"),
        ("--record a.mp4", ".gif, .cast or .keys"),
        ("--mouse --record old.keys --force", "the mouse"),
        ("quiz --round 2 --record a.keys", "--round"),
        ("lesson old.keys --record old.keys --force", "reads that file"),
        #[cfg(feature = "trace")]
        ("trace a.c --record a.keys", "your program"),
    ] {
        let mut terminal = started_in(folder.path(), arguments);
        assert_eq!(terminal.finish().exit_code(), 2, "{arguments}");
        let sent = String::from_utf8(terminal.sent()).unwrap();
        assert!(sent.contains(cause) && !sent.contains("\x1b[?1049h"), "{sent}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
    assert_eq!(fs::read(folder.path().join("old.keys")).unwrap(), b"kept");

    let mut terminal = opened_in(folder.path(), "--record old.gif --force");
    terminal.send("q");
    terminal.finish();
    assert_eq!(frame_count(&folder.path().join("old.gif")), 1);
}
