//! Tests that the screen is legible and informative, even from the back of a classroom.

use ratatui::style::Color;

use super::*;
use crate::scene::{Colour, Ink};

#[test]
fn all_text_has_a_contrast_of_four_and_a_half_to_one_whatever_the_terminals_own_colours() {
    for theme in ["dark", "light", "dark --color truecolor", "light --color truecolor"] {
        for keys in [
            "", "3l", "+3", "5sss", "5T", "?", ":x\r", "c", "tNNNNNn", "a1", "a2", "m ", "mrr ",
            "i1", "i6x",
        ] {
            let buffer = drawn(&after(&format!("--theme {theme} --seed 1 --show-keys"), keys));
            for cell in &buffer.content {
                let [fg, bg] = std::array::from_fn(|layer| match [cell.fg, cell.bg][layer] {
                    Color::Indexed(index) => Colour::Indexed(index),
                    Color::Rgb(red, green, blue) => Colour::True([red, green, blue]),
                    _ => panic!("{cell:?} is unpainted after {keys:?} in {theme}"),
                });
                let is_text = cell
                    .symbol()
                    .contains(|c: char| c.is_alphanumeric() || c.is_ascii_punctuation());
                assert!(!is_text || fg.contrast(bg) >= 4.5, "{cell:?} after {keys:?} in {theme}");
            }
        }
    }
}

#[test]
fn the_two_panes_say_what_the_colours_mean_on_a_small_screen() {
    for language in LANGUAGES {
        for (k, colours) in [(2, 2), (3, 3), (4, 4), (5, 3)] {
            let shown = screen(&after(&format!("-k {k} {language}"), ""));
            assert!(shown.lines().nth(1).unwrap().matches('■').count() >= colours, "{shown}");
        }
    }
}

#[test]
fn the_first_tromino_bears_its_number() {
    for (width, height) in [(80, 24), (80, 22), (120, 30), (200, 55)] {
        let app = sized(after("", ""), width, height);
        let pixels = pixels::Pixels::of_replay_pane(&app);
        let cells = pixels.placement.area.positions().map(|position| &pixels.buffer[position]);
        let on_gold = cells.filter(|cell| cell.bg == pixels.colour(Ink::Current));
        let text: String = on_gold.map(|cell| cell.symbol().trim_matches([' ', '▄'])).collect();
        assert_eq!(text, "1");
    }
}

#[test]
fn the_code_says_where_its_branches_are_folded() {
    for listing in ["c", "java", "python"] {
        let shown = screen(&after(&format!("--step 3 --code {listing}"), "sssss"));
        let row = |text| shown.lines().position(|line| line.contains(text)).expect(&shown);
        let rows = [row("… 1 branch folded"), row("►  if"), row("… 2 branches folded")];
        assert!(rows.is_sorted(), "{shown}");
    }
    assert!(!screen(&sized(after("", "s"), 200, 55)).contains("folded"));
}

#[test]
fn the_narration_explains_holes_first_and_says_where_the_recursion_goes_on() {
    for (step, words) in [
        (1, "Tromino 1 takes a cell from each of the others, so all four lack one cell."),
        (2, "The 4×4 at (0, 0) lacks one cell, its hole: (3, 3), bottom-right."),
        (3, "Tromino 3 finishes it. The recursion moves on to the top-right 2×2."),
        (11, "Tromino 11 finishes it, and its 4×4 too. Next is the bottom-left 4×4."),
        (21, "the whole board is done."),
    ] {
        assert_whole(&screen(&after(&format!("--step {step}"), "")), words);
    }
}

#[test]
fn a_key_that_caps_lock_or_an_input_method_has_changed_gets_a_hint() {
    for keys in ["Q", "你", "й", "ё", "tQ", "aQ", "mQ", "?Q"] {
        assert_whole(&screen(&after("", keys)), "Caps Lock or an input method");
    }
    for keys in ["Qn", ":Q", "~"] {
        assert!(!screen(&after("", keys)).contains("Caps Lock"), "{keys}");
    }
}

#[test]
fn the_code_is_whole_where_it_fits_and_holds_still_where_it_does_not() {
    for keys in ["", "s"] {
        assert_eq!(screen(&sized(after("", keys), 200, 55)).matches("else {").count(), 4);
    }
    for (width, height) in [(80, 24), (120, 30), (176, 40)] {
        let mut app = sized(after("-k 2", "gs"), width, height);
        let rows = |app: &App| {
            let shown = screen(app);
            ["void cover", "int t =", "if (dr", "else {"]
                .map(|code| shown.lines().position(|line| line.contains(code)))
        };
        let first = rows(&app);
        assert!(first.iter().all(Option::is_some), "{}", screen(&app));
        for _ in 0..80 {
            press(&mut app, "s");
            assert_eq!(rows(&app), first, "{}", screen(&app));
        }
    }
}

#[test]
fn the_footer_offers_the_keys_of_what_is_on_screen() {
    let footer =
        |arguments, keys| screen(&after(arguments, keys)).lines().last().unwrap().to_owned();
    assert!(footer("", "s").starts_with(" s S line  v language  Esc close"));
    assert!(footer("", " ").starts_with(" Space pause  < > speed"));
    assert_whole(&screen(&after("-k 10 --play", "")), "49 hours to go");
}

#[test]
fn a_partial_view_says_which_part_it_is() {
    assert!(screen(&after("-k 7 --step 900", "")).contains("Replay 8×8 at (56, 0)"));
    let huge = screen(&after("-k 63", "3s"));
    assert!(
        huge.contains("Replay 8×8 …") && huge.contains("…") && huge.contains(" corner"),
        "{huge}"
    );
}

#[test]
fn the_opening_screen_and_the_help_say_what_a_newcomer_needs() {
    for language in LANGUAGES {
        let mut app = after(language, "");
        let term = |term| app.settings.language.term(term);
        assert_whole(&screen(&app), &format!("t {}", term(text::Term::HintLesson)));
        let expected =
            [text::Term::LegendDefect, text::Term::LegendFault, text::Term::KeyAscii].map(term);
        press(&mut app, "?");
        for words in expected {
            assert_whole(&screen(&app), words);
        }
    }
    assert_whole(
        &screen(&after("", "")),
        "Cover 8×8, all but the defect (2, 5), with 21 L-trominoes",
    );
}

#[test]
fn the_tree_shows_the_current_call_at_any_size_and_is_always_on_a_wide_screen() {
    for (width, height) in [(150, 16), (150, 24), (176, 40), (200, 55)] {
        assert!(screen(&sized(after("", ""), width, height)).contains("Recursion tree"));
    }
    for (k, order) in [(1, "depth"), (5, "level"), (7, "depth"), (63, "depth"), (63, "level")] {
        for keys in ["gs", "3", "5sss", "8s"] {
            let buffer = drawn(&after(&format!("-k {k} --order {order} --tree"), keys));
            let current = Look { settings: after("", "").settings }.on(Ink::Current).bg.unwrap();
            let has_current = Rect::new(0, 1, 40, 19)
                .positions()
                .any(|position| [buffer[position].bg, buffer[position].fg].contains(&current));
            assert!(has_current || (k == 1 && keys == "3"), "{}", text_in(&buffer, buffer.area));
        }
    }
}

#[test]
fn the_tree_of_the_lesson_has_a_box_for_each_of_its_64_last_calls_where_there_is_room() {
    for (width, height, box_height) in [(120, 24, 3), (120, 30, 3), (176, 40, 3)] {
        let shown = screen(&sized(after("", "tNNNNNNNNnnnnn"), width, height));
        let rows_of_64_boxes = shown.lines().filter(|row| row.matches('▊').count() == 64);
        assert_eq!(rows_of_64_boxes.count(), box_height, "{shown}");
    }
}

#[test]
fn the_first_call_says_what_the_parameters_stand_for() {
    assert_whole(&screen(&after("", "gs")), "at (tr, tc) = (0, 0), with hole (dr, dc) = (2, 5).");
    // Here the two sentences share a row, and the numbers are shortened.
    assert_whole(&screen(&after("-k 63", "gs")), "(dr, dc) = (30…02, 61…05).");
}

#[test]
fn no_number_of_the_ruler_touches_the_pointer() {
    for col in 0..32 {
        let shown = screen(&after(&format!("-k 5 --defect 3,{col}"), ""));
        let characters: Vec<_> = shown.chars().collect();
        let touches = |pair: &[char]| pair.contains(&'▲') && pair.iter().any(char::is_ascii_digit);
        assert!(shown.contains('▲') && !characters.windows(2).any(touches), "{shown}");
    }
}

#[test]
fn the_tree_counts_one_hidden_size_in_the_singular() {
    let shown = screen(&sized(after("", "+T"), 176, 40));
    assert!(shown.contains("… 1 more size "), "{shown}");
}

#[test]
fn the_puzzle_lists_its_keys_once() {
    for (width, height) in [(80, 24), (80, 18), (200, 55)] {
        assert_eq!(screen(&sized(after("puzzle", ""), width, height)).matches("←↑↓→").count(), 1);
    }
}
