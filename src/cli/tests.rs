use clap::CommandFactory;

use super::options::ScreenOptions;
use super::*;
use crate::tui::app::tests::after;
use crate::tui::terminal::Capabilities;
use crate::tui::ui::tests::screen;

fn reopening(arguments: &str, keys: &str) -> String {
    reopen::command(&after(arguments, keys), &ScreenOptions::default(), Capabilities::default())
        .unwrap()
}

#[test]
fn the_definitions_are_consistent() {
    Cli::command().debug_assert();
}

#[test]
fn the_reopening_command_names_the_board_and_then_only_what_differs() {
    assert_eq!(reopening("", "jll+nn"), "tromino -k 4 --defect 6,14 --step 3");
    assert_eq!(
        reopening("--base 1", "o>\tcw"),
        "tromino -k 3 --defect 3,6 --step 1 --order level --speed 5 --panes replay --base 1 --palette orientation --lang zh-CN"
    );
}

#[test]
fn the_reopening_command_reopens_the_same_screen() {
    let by_line = (0..60).map(|lines| format!("g{}", "s".repeat(lines)));
    for keys in by_line.chain(
        [
            "nS",
            "sS",
            "---s",
            "++++zzf",
            "++zz<<",
            "+++zzjjjjlllllllhng",
            ":k 63\r:zoom 59\rjjjjjhhhhhhhhhhhhkg",
            "T",
            "Gssssssssssssssssssssss",
            "tNNN",
            "a",
            "ar",
            "m+",
            "sv",
            "svvv",
            "i1",
            "i6x",
            "i7NN",
        ]
        .map(String::from),
    ) {
        let command = reopening("--seed 5", &keys);
        assert_eq!(
            screen(&after(command.trim_start_matches("tromino"), "")),
            screen(&after("--seed 5", &keys)),
            "{command}"
        );
    }
}

#[test]
fn a_defect_needs_no_quotes() {
    for defect in ["3 5", "3, 5", "(3, 5)", "３，５"] {
        assert_eq!(
            reopening(&format!("--defect {defect} --step 2"), ""),
            "tromino -k 3 --defect 3,5 --step 2"
        );
    }
}

#[test]
fn options_may_come_before_their_command() {
    assert_eq!(
        reopening("--lang zh-cn lesson", ""),
        "tromino lesson -k 3 --defect 2,5 --page 1 --lang zh-CN"
    );
}

#[test]
fn the_reopening_command_keeps_the_round() {
    assert!(reopening("quiz --seed 7 --round 3", "").contains("--round 3"));
}
