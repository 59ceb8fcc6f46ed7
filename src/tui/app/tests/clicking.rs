//! The program under `--clicker`.

use super::*;
use crate::tui::ui::tests::screen;

const FORWARD: [Key; 3] =
    [Key::Arrow(Direction::Right), Key::Arrow(Direction::Down), Key::PageDown];
const BACK: [Key; 3] = [Key::Arrow(Direction::Left), Key::Arrow(Direction::Up), Key::PageUp];

fn clicked(keys: &str, buttons: &[Key]) -> App {
    let mut app = after("--clicker --seed 7", keys);
    for &button in buttons {
        app.press(button);
        wait(&mut app, 5000);
    }
    app
}

#[test]
fn each_button_steps_whatever_is_being_stepped() {
    for (forward, back) in FORWARD.into_iter().zip(BACK) {
        for (start, one_more) in [("n", "nn"), ("s", "ss"), ("t", "tn")] {
            assert_eq!(
                screen(&clicked(start, &[forward, forward, back])),
                screen(&clicked(one_more, &[]))
            );
        }
    }
    assert_eq!(
        screen(&clicked("gs", &[BACK[0], BACK[0], FORWARD[0]])),
        screen(&clicked("gss", &[]))
    );
}

#[test]
fn the_start_and_blank_buttons_do_nothing_and_the_keyboard_still_does_everything() {
    for mode in ["", "s", "T", "tn", "a", "m", "?"] {
        assert_eq!(screen(&clicked(&format!("{mode}\x1b.b"), &[])), screen(&clicked(mode, &[])));
    }
    assert_eq!(defect("--clicker", "jl"), Cell::new(3, 6));
    for mode in ["s", "T", "t", "a", "m"] {
        assert_eq!(screen(&clicked(&format!("{mode}e"), &[])), screen(&clicked("", &[])));
    }
}

#[test]
fn in_the_quiz_forward_shows_the_answer_and_then_moves_on_with_no_score() {
    let after_clicks = |count| clicked("a", &vec![Key::PageDown; count]);
    assert_eq!(quiz(&after_clicks(0)).revealed(), None);
    assert!(quiz(&after_clicks(1)).revealed().is_some());
    assert_eq!((quiz(&after_clicks(2)).index(), quiz(&after_clicks(2)).revealed()), (1, None));
    for count in 1..=20 {
        let mut app = after_clicks(count);
        assert!(!screen(&app).contains("score") && quiz(&app).score().answered == 0);
        app.press(Key::PageUp);
        assert_eq!(screen(&app), screen(&after_clicks(count - 1)));
    }
}
