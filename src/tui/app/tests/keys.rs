//! The key table, and everything that is generated from it.

use std::collections::HashSet;
use std::fmt::Debug;

use super::*;
use crate::text::Language;
use crate::tui::app::keymap::KeyRow;

/// Asserts that no key is bound twice, and that every action has a key that a VHS tape can send.
fn assert_sound<A: Copy + PartialEq + Debug>(keymap: Keymap<A>) {
    let is_plain = |key: &Key| !matches!(key, Key::Home | Key::End | Key::ShiftArrow(_));
    let action = |key: &Key| keymap.lookup(*key).unwrap();
    // `[` and `O` must stay unbound: after Esc they begin another key's escape sequence.
    let mut seen = HashSet::from(["[".to_owned(), "O".to_owned()]);
    for row in &keymap.rows {
        for key in &row.keys {
            assert!(seen.insert(key.name()), "{key:?} is bound twice");
            let has_plain_key =
                row.keys.iter().any(|other| is_plain(other) && action(other) == action(key));
            assert!(has_plain_key, "{key:?}");
        }
    }
}

#[test]
fn each_key_does_what_its_row_says_and_a_tape_can_do_the_same() {
    for device in [InputDevice::Keyboard, InputDevice::Clicker] {
        assert_sound(keymap::explorer(device));
        assert_sound(keymap::lesson(device));
        assert_sound(keymap::quiz(device, false));
        assert_sound(keymap::quiz(device, true));
        assert_sound(keymap::puzzle(device));
        assert_sound(keymap::help(device));
        assert_sound(keymap::slip_menu(device));
        assert_sound(keymap::page_menu(device));
    }
    assert_sound(keymap::teacher());
    assert_sound(keymap::follower(Voting::Open));
    assert_sound(keymap::review());
    assert_sound(keymap::prompt());
}

#[test]
fn the_documented_list_is_the_table() {
    let all = every_key_list().into_iter().flatten();
    let (general, mut rows): (Vec<_>, Vec<_>) = all.partition(|row| row.section == Term::General);
    // The general keys are listed once, at the end.
    for row in general {
        if !rows.iter().any(|listed| listed.section == Term::General && listed.keys == row.keys) {
            rows.push(row);
        }
    }
    let english = |term| Language::English.term(term);
    let mut expected = String::new();
    for section in rows.chunk_by(|a, b| a.section == b.section) {
        expected +=
            &format!("\n## {}\n\n| keys | action |\n|---|---|\n", english(section[0].section));
        for KeyRow { keys, help, .. } in section {
            expected +=
                &format!("| `{}` | {} |\n", Key::names(keys).replace(' ', "` `"), english(*help));
        }
    }
    assert!(
        include_str!("../../../../docs/keys.md").replace('\r', "").ends_with(&expected),
        "docs/keys.md must end with:\n{expected}"
    );
}

#[test]
fn the_readme_names_only_keys_that_are_bound() {
    let bound: Vec<_> = keymap::explorer(InputDevice::Keyboard)
        .rows
        .iter()
        .map(|row| Key::names(&row.keys))
        .collect();
    let table =
        include_str!("../../../../README.md").lines().skip_while(|line| *line != "## Keys").skip(4);
    let rows: Vec<_> = table.map_while(|row| row.split('|').nth(1)).collect();
    assert!(rows.len() > 5);
    for name in rows.iter().flat_map(|keys| keys.split('`').skip(1).step_by(2)) {
        assert!(
            bound.iter().any(|names| names.split(' ').any(|bound_name| bound_name == name)),
            "{name}"
        );
    }
}

#[test]
fn full_width_keys_work() {
    assert_eq!(explored("", "＋").board().tiling().unwrap().k(), 4);
    assert_eq!(after("", "？").help_page, Some(0));
    assert_eq!(defect("", "：defect ３，４\r"), Cell::new(3, 4));
}

#[test]
fn esc_never_quits_and_q_is_text_at_the_prompt() {
    for keys in ["", "?", ":", "t", "a", "m", "s", "i"] {
        assert_eq!(after("", keys).press(Key::Esc), None);
        assert_eq!(after("", keys).press(Key::Ctrl('c')), Some(Effect::Quit));
        assert_eq!(after("", keys).press(Key::Char('q')).is_none(), keys == ":");
    }
}

#[test]
fn a_paste_is_text_at_the_prompt_and_nothing_elsewhere() {
    let mut app = after("", ":defect ");
    app.paste("3\r\n4\r\n");
    assert_eq!(prompt(&app).text, "defect 3 4");
    press(&mut app, "\r");
    app.paste("lll:k 5\rq");
    assert_eq!(
        (explorer(&app).board().tiling().unwrap().k(), explorer(&app).board().defect()),
        (3, Cell::new(3, 4))
    );
}

#[test]
fn esc_returns_to_the_explorer_as_it_was_and_loses_no_work() {
    for keys in ["tnnnjl", "a1n2", "m +d "] {
        let mut app = after("--step 9 --play", "l>");
        let left = format!("{:?}", explorer(&app));
        press(&mut app, keys);
        let mode = format!("{:?}", app.shared.mode);
        press(&mut app, "\x1b");
        assert_eq!(format!("{:?}", explorer(&app)), left);
        press(&mut app, &keys[..1]);
        assert_eq!(format!("{:?}", app.shared.mode), mode);
    }
}
