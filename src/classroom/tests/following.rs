//! Tests of following, wandering, the invitation card, and ending the class.

use ratatui::layout::Size;

use super::*;
use crate::text::Term;
use crate::tui::app::keymap::{self, KeyRow};
use crate::tui::app::tests::{every_key_list, explorer};

#[test]
fn a_follower_sees_any_mode_as_it_would_be_drawn_for_their_own_screen() {
    for keys in ["l+nn", "sss", "tnnnn", "a", "mjj ", "i1", ":k 9"] {
        let mut room = Room::new(&["ann"], "");
        room.pupil(0, "wwCA");
        room.teach(keys);
        let mut alone = after("--seed 3 --lang zh-TW --theme light --ascii", "");
        alone.reload_lesson(Ok(crate::cli::parse_lesson(LESSON)));
        press(&mut alone, keys);
        let body = |shown: String| shown.lines().skip(1).take(22).collect::<String>();
        assert_eq!(body(room.pupil(0, "")), body(screen(&alone)), "{keys}");
    }
}

#[test]
fn only_a_key_of_the_mode_wanders_off_and_a_wanderer_is_left_alone_until_called() {
    let mut room = Room::new(&["ann"], "n");
    assert_shows(&room.pupil(0, "CAwww?n?y"), &["following"]);
    room.pupil(0, "n");
    room.teach("G");
    assert_eq!(explorer(&room.pupils[0].pupil.app).replay.step(), 3);
    room.teach("F");
    assert_shows(&room.pupil(0, ""), &["following", "step 21"]);
}

#[test]
fn the_teachers_clicks_pass_over_no_text_on_a_smaller_window() {
    let items: String = (1..=30).map(|number| format!("- item {number}.\n")).collect();
    let mut room =
        Room::with_lesson(&format!("# First\n\n# Long\n\n{items}\n# Last"), &["ann"], "t");
    room.teacher.app.resize(Size::new(120, 50));
    room.pupils[0].pupil.app.resize(Size::new(50, 16));
    for (key, last_page) in [("n", 2), ("p", 0)] {
        let (mut teachers, mut pupils) = (String::new(), String::new());
        while lesson(&room.teacher.app).page_index() != last_page {
            teachers += &room.teach(key);
            pupils += &room.pupil(0, "");
        }
        assert_shows(&teachers, &["smaller windows"]);
        assert!((1..=30).all(|number| pupils.contains(&format!("item {number}."))), "{pupils}");
    }
    room.teach("n");
    assert_shows(&room.pupil(0, "nn"), &["following", "item 30."]);
}

#[test]
fn a_window_with_hardly_any_room_for_text_adds_no_click() {
    let text = format!("# A\n\n```tromino\n```\n{}# B", "Text.\n\n".repeat(8));
    let mut room = Room::with_lesson(&text, &["ann"], "t");
    room.pupils[0].pupil.app.resize(Size::new(40, 16));
    assert_shows(&room.pupil(0, ""), &["more"]);
    assert_shows(&room.teach("n"), &["page 2"]);
}

#[test]
fn an_esc_that_began_an_arrow_key_is_taken_back() {
    let mut room = Room::new(&["ann"], "t");
    assert_shows(&room.pupil(0, "\x1b"), &["your own copy"]);
    room.pupils[0].pupil.take_back_escape();
    assert_shows(&room.pupil(0, "2"), &["following", "your vote: 2"]);
    for (keys, shown) in [("\x1b", "1 of 1 voted"), ("I\x1b", "SHA256")] {
        room.teach(keys);
        room.teacher.take_back_escape();
        assert_shows(&room.teach(""), &[shown]);
    }
}

#[test]
fn a_follower_can_leave_while_the_teacher_types() {
    let mut room = Room::new(&["ann"], ":k");
    assert_eq!(room.pupils[0].pupil.press(Key::Char('q')), Some(Effect::Quit));
}

#[test]
fn the_key_that_closes_the_card_does_nothing_else() {
    let mut room = Room::new(&[], "t");
    let before = room.teach("");
    for key in [" ", "\x1b", "n", "F", "I", "?", "y"] {
        assert_eq!(room.teach(&format!("I{key}")), before, "{key}");
    }
}

#[test]
fn the_teacher_is_shown_how_to_join_on_the_card_and_then_in_the_header() {
    for (keys, has_card) in [("", false), ("I", true)] {
        let shown = Room::new(&[], "").teach(keys);
        assert_shows(&shown, &["NAME@192.168.100.20", "123-456-789", "0 joined"]);
        assert_eq!([shown.contains("SHA256:"), shown.contains("own name")], [has_card; 2]);
    }
}

#[test]
fn no_mode_has_a_key_of_the_class() {
    let keys_of = |rows: &Vec<KeyRow>| {
        rows.iter()
            .filter(|row| row.section != Term::Class)
            .flat_map(|row| row.keys.clone())
            .collect::<Vec<_>>()
    };
    let of_modes: Vec<_> = every_key_list().iter().flat_map(keys_of).collect();
    assert!(
        keymap::teacher().rows.iter().flat_map(|row| &row.keys).all(|key| !of_modes.contains(key))
    );
}

#[test]
fn the_help_of_a_follower_in_a_lesson_begins_with_rejoining_and_voting() {
    let top: String = Room::new(&["ann"], "t").pupil(0, "?").lines().take(6).collect();
    assert_shows(&top, &["follow the teacher again", "vote"]);
}

#[test]
fn followers_share_a_picture_only_if_it_is_the_same() {
    let mut room = Room::new(&["a", "b", "c", "d"], "t");
    for (index, keys) in ["1", "2", "2", "j"].into_iter().enumerate() {
        room.pupil(index, keys);
    }
    for keys in ["", "c", "n", "n", "NN", "ea", "n"] {
        room.teach(keys);
        let shared = |Visitor { pupil, .. }: &Visitor| {
            let shared = pupil.shared_picture().unwrap();
            assert_eq!(shared.cells, picture(pupil));
            shared
        };
        let pictures: Vec<_> = room.pupils.iter().map(shared).collect();
        assert!(Arc::ptr_eq(&pictures[1], &pictures[2]));
    }
}

#[test]
fn q_asks_once_more_while_pupils_are_connected_and_only_the_teacher_sees_that() {
    let mut room = Room::new(&["ann"], "");
    for keys in ["q", "nq", "yq"] {
        assert_shows(&room.teach(keys), &["Press q again"]);
        assert!(!room.pupil(0, "").contains("again"));
    }
    assert_eq!(room.teacher.press(Key::Char('q')), Some(Effect::Quit));
    room.teach("n");
    assert_eq!(room.teacher.press(Key::Ctrl('c')), Some(Effect::Quit));
    room.pupils.clear();
    room.exchange();
    assert_eq!(room.teacher.press(Key::Char('q')), Some(Effect::Quit));
}
