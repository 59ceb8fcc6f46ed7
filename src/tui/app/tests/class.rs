//! A teacher and a pupil, with no server between them.

use super::*;
use crate::tui::ui::tests::screen;

fn teacher(arguments: &str, keys: &str) -> App {
    let mut app = after(arguments, "");
    app.lead_class(invitation());
    press(&mut app, " ");
    press(&mut app, keys);
    app
}

fn pupil_of(teacher: &App, arguments: &str) -> App {
    let mut app = after(arguments, "");
    app.role = teacher.role.as_ref().and_then(ClassRole::for_newcomer);
    app.follow(teacher);
    app
}

#[test]
fn a_follower_sees_any_mode_as_it_would_be_drawn_for_their_own_screen() {
    let look = "--lang zh-TW --theme light --ascii";
    for keys in ["l+nn", "sss", "tnnnn", "a", "mjj ", "i1", ":k 9"] {
        let pupil = pupil_of(&teacher("--seed 3", keys), look);
        let body = |app: &App| screen(app).lines().skip(1).take(22).collect::<String>();
        assert_eq!(body(&pupil), body(&after(&format!("--seed 3 {look}"), keys)), "{keys}");
    }
}

#[test]
fn only_a_key_of_the_mode_wanders_off_and_a_wanderer_is_left_alone_until_called() {
    let mut teacher = teacher("", "n");
    let mut pupil = pupil_of(&teacher, "");
    press(&mut pupil, "CAwww?n?y");
    assert!(pupil.is_following());
    press(&mut pupil, "n");
    press(&mut teacher, "G");
    pupil.follow(&teacher);
    assert_eq!(explorer(&pupil).replay.step(), 3);
    press(&mut teacher, "F");
    pupil.follow(&teacher);
    assert!(pupil.is_following());
    assert_eq!(explorer(&pupil).replay.step(), 21);
}

#[test]
fn a_follower_can_leave_while_the_teacher_types() {
    let mut pupil = pupil_of(&teacher("", ":k"), "");
    assert_eq!(pupil.press(Key::Char('q')), Some(Effect::Quit));
}

#[test]
fn the_key_that_closes_the_card_does_nothing_else() {
    let before = screen(&teacher("", "t"));
    for key in [" ", "\x1b", "n", "F", "I", "?", "y"] {
        assert_eq!(screen(&teacher("", &format!("tI{key}"))), before, "{key}");
    }
}

#[test]
fn the_teacher_is_shown_how_to_join_on_the_card_and_then_in_the_header() {
    for (keys, has_card) in [("", false), ("I", true)] {
        let shown = screen(&teacher("", keys));
        assert!(
            shown.contains("me@192.168.100.200")
                && shown.contains("123-456-789")
                && shown.contains("0 joined"),
            "{shown}"
        );
        assert_eq!(shown.contains("SHA256:"), has_card);
    }
}

#[test]
fn no_mode_has_a_key_of_the_class() {
    let keys_of = |list: &KeyList| {
        list.rows
            .iter()
            .filter(|row| row.section != Term::Class)
            .flat_map(|row| row.keys.clone())
            .collect::<Vec<_>>()
    };
    let of_modes: Vec<_> = every_key_list().iter().flat_map(keys_of).collect();
    assert!(
        keymap::teacher()
            .list()
            .rows
            .iter()
            .flat_map(|row| &row.keys)
            .all(|key| !of_modes.contains(key))
    );
}

#[test]
fn the_help_of_a_follower_in_a_lesson_begins_with_rejoining_and_voting() {
    let mut pupil = pupil_of(&teacher("", "t"), "");
    press(&mut pupil, "?");
    let top: String = screen(&pupil).lines().take(6).collect();
    assert!(top.contains("follow the teacher again") && top.contains("vote"), "{top}");
}
