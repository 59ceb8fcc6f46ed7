//! Tests that no answer is shown before the teacher reveals it.

use super::*;

const SPOILERS: &str = "\
# One

- [x] a
- [ ] b

<!-- pause -->

First secret.

# It was a

Second secret.

# Three

- [x] c
- [ ] d

# It was c
";

#[test]
fn a_pupils_own_copy_of_a_lesson_shows_only_the_answers_that_are_out() {
    let mut room = Room::new(&["ann"], "t");
    for keys in ["n", "nnn", "N", "NN", "etn", "Gn"] {
        let shown = room.pupil(0, keys);
        assert_shows(&shown, &["yet to reveal", "rejoins to vote"]);
        assert!(
            !shown.contains("Fifteen")
                && !lesson(&room.pupils[0].pupil.app).question(0).is_revealed
        );
    }
    room.teach("nn");
    assert_shows(&room.pupil(0, "gn"), &["Fifteen"]);
    room.teach("g");
    assert!(!room.pupil(0, "").contains("Fifteen"));
}

#[test]
fn a_pupils_copy_stops_at_the_first_question_that_is_not_revealed() {
    let mut room = Room::with_lesson(SPOILERS, &["ann"], "tNP");
    for keys in ["N", "G", "i", "j\r", "No"] {
        assert_hides(&room.pupil(0, keys), &["secret", "It was"]);
    }
    room.teach("nF");
    assert_shows(&room.pupil(0, "N"), &["Second secret"]);
    assert_shows(&room.pupil(0, "G"), &["page 3 of 4", "yet to reveal"]);
}

#[test]
fn a_question_that_the_teacher_skipped_keeps_nobody_from_the_pages_shown_since() {
    let mut room = Room::with_lesson(SPOILERS, &["ann"], "tNN");
    assert_shows(&room.pupil(0, "P"), &["Second secret"]);
    assert_hides(&room.pupil(0, "p"), &["First secret", "►"]);
}

#[test]
fn going_back_to_a_question_that_was_skipped_asks_it() {
    for keys in ["tNp", "tGp", "tGPPp"] {
        let mut room = Room::with_lesson(SPOILERS, &["ann"], keys);
        assert_shows(&room.teach(""), &["0 of 1 voted"]);
        assert_hides(&room.pupil(0, ""), &["secret", "►"]);
    }
    let mut room = Room::with_lesson(SPOILERS, &["ann"], "tnNp");
    assert_shows(&room.teach(""), &["First secret", "►"]);
}

#[test]
fn a_save_that_takes_a_pause_away_reveals_nothing() {
    let mut room = Room::with_lesson(
        &SPOILERS.replacen("- [x]", "Hi.\n\n<!-- pause -->\n\n- [x]", 1),
        &[],
        "tn",
    );
    assert_hides(&room.save(SPOILERS), &["secret", "►"]);
}

#[test]
fn an_open_question_shows_no_fact_that_its_author_did_not_put_there() {
    for scene in ["--step 0", "--step 21", "--step 5", "--panes board"] {
        let text = format!("# Q\n\n```tromino\n{scene}\n```\n\n- [x] a\n- [ ] b\n");
        let mut room = Room::with_lesson(&text, &["ann"], "t");
        assert_hides(&room.pupil(0, ""), &["21 trominoes", "of 21", "k = 3", "Tromino", "level"]);
        assert_shows(&room.teach("n"), &["k = 3"]);
    }
}

#[test]
fn a_pupils_own_quiz_gives_away_nothing_of_the_teachers() {
    let mut room = Room::new(&["ann"], "");
    assert_shows(&room.pupil(0, "a1"), &["score", "seed 4"]);
    assert_shows(&room.teach("aF"), &["seed 3"]);
    for keys in ["eann", "nn", "rnn"] {
        assert_shows(&room.pupil(0, keys), &["yet to reveal"]);
        assert_eq!(quiz(&room.pupils[0].pupil.app).score().answered, 0);
    }
    room.teach("nF");
    assert_shows(&room.pupil(0, "nnnn"), &["yet to reveal"]);
}
