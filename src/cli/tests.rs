use clap::CommandFactory;
use proptest::prelude::*;

use super::options::ScreenOptions;
use super::*;
use crate::board::tiling::tests::seeded;
use crate::tui::app::tests::{after, explorer, press};
use crate::tui::terminal::Capabilities;
use crate::tui::ui::tests::screen;

fn reopening(arguments: &str, keys: &str) -> String {
    reopening::reopening_command(
        &after(arguments, keys),
        &ScreenOptions::default(),
        None,
        Capabilities::default(),
    )
    .unwrap()
    .to_string()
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
fn the_value_of_an_option_is_never_taken_for_the_command() {
    for line in ["--mark man print", "--mark=man print", "-k 2 --mark print print"] {
        let cli = Cli::read(["tromino"].into_iter().chain(line.split(' ')).map(Into::into));
        assert!(matches!(cli.unwrap().command, Some(Command::Print(_))), "{line}");
    }
}

#[test]
fn the_tree_is_reopened_by_its_name_and_its_old_one_is_still_read() {
    assert_eq!(reopening("--cost", ""), "tromino -k 3 --defect 2,5 --step 1 --tree");
}

#[test]
fn a_scene_that_is_opened_from_the_lesson_keeps_the_explorers_history() {
    assert_eq!(reopening("-k 5 --step 7", "lto\x7f"), reopening("-k 5 --step 7", "l"));
    assert_eq!(reopening("-k 5 --step 7", "lto\x7f\x7f"), reopening("-k 5 --step 7", ""));
}

#[test]
fn the_reopening_command_keeps_the_round() {
    assert!(reopening("quiz --seed 7 --round 3", "").contains("--round 3"));
}

/// Keys, or short key sequences, that leave the explorer showing with no overlay open.
#[rustfmt::skip]
const MOVES: [&str; 32] = [
    "s", "S", "n", "p", "N", "u", "G", "g", "5", "o", "v", "e", "T", "\t", "+", "-", "j", "l", "H", "z", "Z",
    "c", "C", "A", "w", ">", "i1", "i3", "i0", "x", ":size 7\r", ":k 4\r",
];

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_keys_lead_to_a_screen_that_the_command_reopens(
        moves in prop::collection::vec(prop::sample::select(&MOVES[..]), 1..12),
    ) {
        // Switching the theme twice clears the notice and the highlights of the last move.
        let keys = moves.concat() + "CC";
        let command = reopening("", &keys);
        let mut left = after("", &keys);
        let mut reopened = after(command.trim_start_matches("tromino"), "");
        prop_assert_eq!(screen(&reopened), screen(&left), "{}", &command);
        for app in [&mut left, &mut reopened] {
            press(app, "+");
        }
        prop_assert_eq!(explorer(&reopened).board(), explorer(&left).board(), "{}", &command);
    }
}

#[test]
fn the_puzzle_is_reopened_going_by_single_sizes() {
    let command = reopening("puzzle --side 7", "+");
    let grown = reopening(command.trim_start_matches("tromino"), "+");
    assert!(grown.starts_with("tromino puzzle --size 10x10"), "{command} led to {grown}");
}
