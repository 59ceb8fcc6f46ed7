//! `tromino export`, read back with decoders.

use std::num::NonZero;
use std::path::Path;
use std::process::{Command, Output};

const RED: [u8; 3] = [255, 0, 0];
const YELLOW: [u8; 3] = [255, 255, 0];

fn run(folder: &Path, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tromino"));
    command
        .current_dir(folder)
        .env("LC_ALL", "C")
        .arg("export")
        .args(arguments.split_whitespace())
        .output()
        .unwrap()
}

fn export(name: &str, arguments: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let output = run(folder.path(), &format!("-o {name} {arguments}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    std::fs::read(folder.path().join(name)).unwrap()
}

/// A picture 640 wide, in which the board is 560 wide.
fn picture(arguments: &str) -> Vec<[u8; 3]> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(export(
        "a.png",
        &format!("--width 640 {arguments}"),
    )))
    .read_info()
    .unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes.as_chunks().0.to_vec()
}

/// The colour of a cell of an 8×8 board, away from its label.
fn colour(picture: &[[u8; 3]], (row, col): (usize, usize)) -> [u8; 3] {
    picture[(50 + 70 * row) * 640 + 50 + 70 * col]
}

#[test]
fn a_png_shows_the_defect_and_the_current_tromino() {
    let step = picture("--step 12");
    assert_eq!(
        [(2, 5), (5, 1), (6, 1), (6, 2)].map(|cell| colour(&step, cell)),
        [RED, YELLOW, YELLOW, YELLOW]
    );
    assert!(!picture("").contains(&YELLOW));
    assert_eq!(colour(&picture("--step 3 --order level"), (1, 6)), YELLOW);
}

#[test]
fn paper_styles_are_grey_and_a_worksheet_is_bare() {
    let (plain, worksheet) = (picture("--style bw"), picture("--style worksheet"));
    assert!(plain.iter().chain(&worksheet).all(|[red, green, blue]| red == green && green == blue));
    assert_eq!([colour(&worksheet, (0, 0)), colour(&worksheet, (2, 5))], [[255; 3], [0; 3]]);
    assert_ne!(colour(&plain, (0, 0)), [255; 3]);
}

#[test]
fn an_svg_has_its_numbers_and_caption_and_states_the_scale_of_an_overview() {
    let svg = |arguments| String::from_utf8(export("a.SVG", arguments)).unwrap();
    let step = svg("--step 12 --lang zh-CN");
    assert!(step.contains(">12</text>") && !step.contains(">13</text>") && step.contains("子棋盘"));
    assert!(svg("-k 63").contains("one block is 2^56×2^56 cells"));
}

#[test]
fn a_gif_has_a_frame_for_each_step_and_then_the_finished_board() {
    let bytes = export("a.gif", "-k 2 --speed 4 --width 320");
    let frames = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap().into_iter();
    assert_eq!(
        frames.map(|frame| frame.unwrap().delay).collect::<Vec<_>>(),
        [25, 25, 25, 25, 25, 50, 200]
    );
}

#[test]
fn a_cast_plays_the_explorers_screen_and_never_varies() {
    let bytes = export("a.cast", "--step 2 --to 12");
    assert!(bytes == export("b.cast", "--step 2 --to 12"));
    let lines: Vec<serde_json::Value> =
        String::from_utf8(bytes).unwrap().lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!([&lines[0]["version"], &lines[0]["width"], &lines[0]["height"]], [2, 80, 24]);
    let mut player = vt100::Parser::new(NonZero::new(24).unwrap(), NonZero::new(80).unwrap(), 0);
    for event in &lines[1..] {
        player.process(event[2].as_str().unwrap().as_bytes());
        let step = (2.0 + 2.0 * event[0].as_f64().unwrap()).min(12.0);
        assert!(
            event == &lines[1]
                || player.screen().contents().contains(&format!("step {step} of 21"))
        );
    }
}

#[test]
fn a_refused_export_leaves_the_folder_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("old.gif"), "precious").unwrap();
    std::fs::create_dir(folder.path().join("folder.png")).unwrap();
    let cases = [
        ("-o old.gif -k 63", "2000 frames"),
        ("-o old.gif -k 7", "--speed 69"),
        ("-o old.gif --width 9999", "320 to 1600"),
        ("-o old.gif --step 5 --to 4", "before"),
        ("-o new.jpg", ".svg, .png, .gif or .cast"),
        ("-o new.cast --terminal 5x5", "40x16"),
        ("-o missing/new.svg", "cannot write"),
        ("-o folder.png", "not a regular file"),
    ];
    for (arguments, cause) in cases {
        let output = run(folder.path(), arguments);
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && error.contains(cause), "{arguments}: {error}");
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
    assert_eq!(std::fs::read(folder.path().join("old.gif")).unwrap(), b"precious");
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_half_way_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("old.png"), "precious").unwrap();
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" export -o old.png";
    let output = Command::new("sh")
        .current_dir(folder.path())
        .args(["-c", script, env!("CARGO_BIN_EXE_tromino")])
        .output()
        .unwrap();
    assert_eq!(
        (output.status.code(), std::fs::read_dir(folder.path()).unwrap().count()),
        (Some(2), 1)
    );
    assert_eq!(std::fs::read(folder.path().join("old.png")).unwrap(), b"precious");
}
