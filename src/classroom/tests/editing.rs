//! Tests that votes stay with their question when the lesson is saved, and never move to another.

use super::*;

const PAGE: &str = "\
# Count

```tromino
-k 2
```

Look at the board. It has $4^k$ cells.

How many trominoes does it need for k = 2?

- [ ] four
- [x] five
- [ ] sixteen

";

/// A room in which Ann has voted for "five" on the first page of `text`.
fn voted(text: &str) -> Room {
    let mut room = Room::with_lesson(text, &["ann"], "t");
    room.pupil(0, "2");
    room
}

/// Edits that make [`PAGE`] ask something else.
fn other_questions() -> Vec<String> {
    let edits = [
        ("k = 2?", "k = 3?"),
        ("$4^k$", "$4^n$"),
        ("-k 2\n", "-k 3\n"),
        ("-k 2\n", "-k 2 --defect 3,3\n"),
        ("Look at the board. It has", "Forget what was said of bricks, and of their"),
        ("How many trominoes does it need", "What is the depth of the recursion"),
        ("[x] five", "[x] seven"),
        ("does it need", "does it not need"),
    ];
    edits.iter().map(|(old, new)| PAGE.replace(old, new)).collect()
}

#[test]
fn votes_stay_through_ordinary_edits() {
    let twin = PAGE.replace("k = 2?", "k = 3?");
    let edits = [
        PAGE.replace("need", "take"),
        PAGE.replace("# Count", "# Question 7"),
        PAGE.replace("five", "five pieces"),
        PAGE.replace("five", "fiev"),
        PAGE.replace("trominoes", "**trominoes**"),
        PAGE.replace("How many", "Hint: see page 12.\n\n<!-- pause -->\n\nHow many"),
        PAGE.replace("Look at the board. It has $4^k$ cells.\n", ""),
        PAGE.replace("-k 2\n", "-k 2 --palette three\n"),
        PAGE.replace("- [ ] four\n", ""),
        PAGE.replace("- [ ] four\n", "- [ ] one\n- [ ] four\n"),
        PAGE.replace("- [ ] four\n- [x] five\n", "- [x] five\n- [ ] four\n"),
        format!("# New\n\nText.\n\n{PAGE}"),
        format!("{twin}{PAGE}"),
    ];
    for edited in edits {
        let mut room = voted(PAGE);
        assert_shows(&room.save(&edited), &["1 of 1 voted"]);
        assert_shows(&room.teach("nn"), &["1 of 1 got it right."]);
        assert_shows(&room.pupil(0, ""), &["Right. Your score is 1/1."]);
        assert_eq!(room.summary().matches("    1  [x] fi").count(), 1, "{edited}");
    }
}

#[test]
fn votes_do_not_pass_to_a_question_that_takes_the_place_of_theirs_and_return_with_it() {
    for other in other_questions() {
        let mut room = voted(PAGE);
        assert_shows(&room.save(&other), &["0 of 1 voted"]);
        assert_shows(&room.summary(), &["1  [x] five"]);
        assert_shows(&room.save(PAGE), &["1 of 1 voted"]);
    }
}

#[test]
fn other_words_with_another_answer_are_another_question() {
    let slow = "# Q\n\nIs this method slow?\n\n- [ ] yes\n- [x] no\n";
    let fast = "# Q\n\nIs this method fast?\n\n- [x] yes\n- [ ] no\n";
    assert_shows(&voted(slow).save(fast), &["0 of 1 voted"]);
}

#[test]
fn twins_are_two_questions_and_one_that_is_deleted_leaves_the_other_nothing() {
    let alike = [PAGE.to_owned(), PAGE.replace("need", "take")];
    for twin in other_questions().into_iter().chain(alike) {
        let mut room = voted(&format!("{PAGE}# Between\n\n{twin}"));
        assert_shows(&room.teach("nnNN"), &["0 of 1 voted"]);
        room.pupil(0, "1");
        assert_hides(&room.teach("nn"), &["round"]);
        let rows = room.rows();
        let label = |row: &String| row.split(",1,f").next().unwrap().to_owned();
        assert_ne!(label(&rows[1]), label(&rows[2]));

        let mut room = voted(&format!("{PAGE}# Between\n\n{twin}"));
        room.save(&format!("# Between\n\n{twin}"));
        assert_shows(&room.teach("G"), &["0 of 1 voted"]);
    }
}

#[test]
fn a_question_that_has_only_a_title_may_gain_words_but_no_other_title() {
    let lesson = |lead| format!("# {lead}\n\n- [ ] a\n- [x] b\n");
    let save = |lead| voted(&lesson("The cost")).save(&lesson(lead));
    assert_shows(&save("The cost\n\nThink of the calls."), &["1 of 1 voted"]);
    assert_shows(&save("Other boards"), &["0 of 1 voted"]);
}

#[test]
fn a_number_in_words_or_a_turned_choice_makes_another_question() {
    for [old, new] in [
        ["How many on side four?", "How many on side eight?"],
        ["边长为四的棋盘要几块骨牌？", "边长为八的棋盘要几块骨牌？"],
    ] {
        let lesson = |words| format!("# Q\n\n{words}\n\n- [ ] a\n- [x] b\n");
        assert_shows(&voted(&lesson(old)).save(&lesson(new)), &["0 of 1 voted"]);
    }
    let lesson = "# Q\n\n- [x] Centre\n- [ ] Upper right\n";
    assert_shows(&voted(lesson).save(&lesson.replace("Upper", "Lower")), &["0 of 1 voted"]);
}

#[test]
fn votes_stay_with_the_original_when_a_copy_of_it_is_made_and_then_edited() {
    let other = PAGE.replace("trominoes", "calls");
    for (edited, page) in [(other.clone() + PAGE, "page 2"), (PAGE.to_owned() + &other, "page 1")] {
        let mut room = voted(PAGE);
        room.save(&PAGE.repeat(2));
        assert_shows(&room.save(&edited), &["1 of 1 voted", "trominoes", page]);
    }
}

#[test]
fn a_word_mended_in_one_of_two_equal_questions_leaves_its_votes_there() {
    let mut room = voted(&PAGE.repeat(2));
    assert_shows(&room.save(&(PAGE.replace("need", "take") + PAGE)), &["1 of 1 voted", "page 1"]);
}

#[test]
fn a_mended_answer_changes_the_score_the_summary_and_the_rows_together() {
    let mut room = voted(PAGE);
    room.save(&PAGE.replace("need", "take"));
    room.teach("nn");
    room.save(&PAGE.replace("need", "take").replace("[x]", "[ ]").replace("[ ] four", "[x] four"));
    assert_shows(&room.pupil(0, ""), &["Your score is 0/1."]);
    assert_shows(&room.summary(), &["need", "0 of 1 got it right."]);
    assert_shows(&room.rows()[1], &["need", ",five,no"]);
}
