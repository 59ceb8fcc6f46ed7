//! Snapshot tests of whole screens.

use insta::assert_snapshot;

use super::*;

fn plain(arguments: &str, keys: &str) -> App {
    after(&format!("{arguments} --color never"), keys)
}

#[test]
fn explorer() {
    assert_snapshot!("step_12", screen(&plain("--step 12", "")));
    assert_snapshot!("ascii_after_a_move", screen(&plain("-k 4 --step 44 --ascii --base 1", "l")));
    assert_snapshot!("k_63", screen(&plain("-k 63", "3")));
    assert_snapshot!(
        "by_line_in_chinese",
        screen(&plain("--lang zh-CN --step 6", &"s".repeat(17)))
    );
    assert_snapshot!("slip", screen(&plain("--slip old-hole", "")));
    assert_snapshot!("first_harm", screen(&plain("--slip global-t --code python", "x")));
    assert_snapshot!("wide", screen(&sized(plain("--step 9", ""), 160, 34)));
}

#[test]
fn other_modes() {
    assert_snapshot!(
        "lesson_code",
        screen(&plain("lesson --page 8 --defect 6,6", &"n".repeat(11)))
    );
    assert_snapshot!("quiz_wrong", screen(&plain("quiz --seed 4", "1")));
    assert_snapshot!("puzzle", screen(&plain("puzzle", " llr")));
    assert_snapshot!("review", screen(&reviewing("--color never")));
}

/// Snapshots the Replay pane's text, and then its background colours as one letter per character.
/// Letters are assigned to colours in order of appearance.
#[test]
fn tiles() {
    let buffer = drawn(&after("--step 12", ""));
    let pane = Rect::new(40, 1, 40, 19);
    let mut colours = Vec::new();
    let mut picture = text_in(&buffer, pane);
    for row in pane.rows() {
        for colour in row.positions().map(|position| buffer[position].bg) {
            colours.extend((!colours.contains(&colour)).then_some(colour));
            let index = colours.iter().position(|&known| known == colour).unwrap();
            picture.extend(" abcdefghijklmnop".chars().nth(index));
        }
        picture += "|\n";
    }
    assert_snapshot!("tiles", format!("{picture}{colours:?}"));
}
