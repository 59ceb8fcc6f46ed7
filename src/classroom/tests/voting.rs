//! Tests of voting: one vote for each person, rounds, and the results file.

use std::fs;

use super::*;

#[test]
fn pupils_vote_on_a_lessons_question_and_each_is_told_their_own_result() {
    let mut room = Room::new(&["ann", "bo", "cy"], "t");
    assert_shows(&room.pupil(0, "12"), &["your vote: 2", "following"]);
    assert_shows(&room.pupil(1, "jjj"), &["Enter votes for 3"]);
    assert_shows(&room.pupil(2, "9"), &["from 1 to 3"]);
    assert_shows(&room.teach("1"), &["1 of 3 voted"]);
    assert!(!room.pupil(2, "").contains('►'), "the teacher's mark is not the pupil's vote");
    room.pupil(1, "\r");
    assert!(!room.teach("").contains("━ 1"));
    room.teach("n");
    assert_shows(&room.teach("n"), &["━ 1", "1 of 2 got it right.", "Fifteen"]);
    assert_shows(&room.pupil(0, ""), &["━ 1", "Right. Your score is 1/1."]);
    assert_shows(&room.pupil(1, ""), &["×3", "Not quite. Your score is 0/1."]);
    assert_shows(
        &room.pupil(2, "2\rj"),
        &["1 of 2 got it right.", "following", "No question is open"],
    );
}

#[test]
fn going_back_is_a_second_round_and_both_are_shown_and_kept() {
    let mut room = Room::new(&["ann", "李雷"], "t");
    room.pupil(0, "1");
    room.pupil(1, "3");
    assert_shows(&room.teach("NP"), &["2 of 2 voted"]);
    assert_shows(&room.teach("nnp"), &["0 of 2 voted"]);
    assert!(!room.teach("nn").contains("round"), "a ballot with no votes is no round");
    room.teach("p");
    assert!(!room.pupil(0, "").contains(['►', '×']));
    room.pupil(0, "2");
    assert_shows(&room.teach("nn"), &["round 1 ─", "round 2 ━", "1 of 1 got it right."]);
    assert_shows(&room.pupil(0, ""), &["Right. Your score is 0/1."]);
    room.teach("n");
    room.pupil(1, "2");
    assert_shows(&room.teach("n"), &["Poll", "━ 1", "1 voted."]);
    assert_eq!(
        room.rows(),
        [
            "join,1,ann,,,,",
            "join,2,李雷,,,,",
            "vote,1,ann,\"Warm-up: How many, for k = 2?\",1,four,no",
            "vote,2,李雷,\"Warm-up: How many, for k = 2?\",1,\"'=六, or \"\"so\"\"\",no",
            "vote,1,ann,\"Warm-up: How many, for k = 2?\",2,five,yes",
            "vote,2,李雷,Poll,1,hard,",
        ]
    );
    let summary = room.summary();
    assert_shows(
        &summary,
        &["came: 2", "0 of 2 got it right.", "(round 2)\n    0  [ ] four\n    1  [x] five"],
    );
    assert!(!summary.contains("ann") && !summary.contains('李'));
}

#[test]
fn the_class_votes_sees_the_bars_alone_votes_again_and_is_scored_on_that() {
    let mut room = Room::new(&["ann", "bo"], "t");
    room.pupil(0, "1");
    room.pupil(1, "2");
    assert_shows(&room.teach("n"), &["━ 1", "2 voted.", "p opens another round"]);
    for shown in [room.teach(""), room.pupil(0, "2"), room.pupil(1, "")] {
        assert_shows(&shown, &["━ 1", "still to come"]);
        assert_hides(&shown, &["×1", "right", "Right", "quite", "Fifteen"]);
    }
    assert_shows(&room.teach("NP"), &["2 voted."]);
    assert_shows(&room.teach("p"), &["0 of 2 voted"]);
    assert_hides(&room.pupil(0, "2"), &["━ 1"]);
    assert_shows(&room.teach("n"), &["round 1 ─", "round 2 ━", "1 voted."]);
    assert_shows(&room.teach("n"), &["Fifteen", "1 of 1 got it right."]);
    for index in [0, 1] {
        assert_shows(&room.pupil(index, ""), &["Right. Your score is 1/1."]);
    }
}

#[test]
fn bars_that_come_before_the_answer_have_one_colour() {
    let mut room = Room::new(&["ann", "bo"], "t");
    room.pupil(0, "1");
    room.pupil(1, "2");
    let mut colours_after = |keys| {
        room.teach(keys);
        let cells = picture(&room.teacher).content;
        let rows = cells.chunks(80).take(20);
        let bars = rows.filter_map(|row| row.iter().find(|cell| cell.symbol() == "━"));
        bars.map(|cell| cell.fg).collect::<std::collections::HashSet<_>>().len()
    };
    assert_eq!([colours_after("n"), colours_after("n")], [1, 2]);
}

#[test]
fn those_who_type_a_placeholder_are_never_taken_for_each_other() {
    for name in ["me", "NAME"] {
        let mut room = Room::new(&[name], "t");
        room.pupil(0, "1");
        room.pupils.clear();
        room.join(name);
        assert_shows(&room.pupil(0, ""), &["vote now"]);
        room.pupil(0, "2");
        assert_shows(&room.teach(""), &["2 of 2 voted"]);
    }
}

#[test]
fn a_wanderers_digit_is_a_vote_and_brings_them_back() {
    let mut room = Room::new(&["ann"], "t");
    for (keys, choice) in [("c", "1"), ("e", "2"), ("+", "3"), ("n", "1")] {
        assert_shows(&room.pupil(0, keys), &["your own copy"]);
        assert_shows(&room.pupil(0, choice), &["following", &format!("your vote: {choice}")]);
        assert_shows(&room.teach(""), &["1 of 1 voted"]);
    }
    assert_shows(&room.pupil(0, "e:k 2"), &[":k 2"]);
}

#[test]
fn a_digit_that_is_not_counted_never_looks_like_a_vote() {
    let mut room = Room::new(&["ann"], "");
    let early = room.pupil(0, "t1");
    assert_shows(&early, &["No question is open"]);
    assert_hides(&early, &["►"]);
    room.teach("tN");
    assert_shows(&room.pupil(0, "1"), &["was not counted", "easy", "vote now"]);
    assert_shows(&room.teach(""), &["0 of 1 voted"]);
}

#[test]
fn a_pupil_who_reconnects_has_their_vote_and_a_late_vote_is_not_shown_as_counted() {
    let mut room = Room::new(&["bo", "ann"], "t");
    room.pupil(1, "2");
    room.pupils.pop();
    assert_shows(&room.teach(""), &["1 joined", "1 of 2 voted"]);
    room.join("ann");
    assert_shows(&room.pupil(1, ""), &["your vote: 2"]);
    press(&mut room.teacher, "nn");
    assert_shows(&room.pupil(0, "1"), &["No question is open"]);
    assert_shows(&room.teach(""), &["1 of 1 got it right."]);
    assert!(!room.pupil(0, "").contains('×'));
    assert_eq!(room.rows().len(), 4);
}

#[test]
fn in_the_quiz_the_teachers_n_reveals_and_each_pupil_has_their_own_score() {
    let mut room = Room::new(&["ann", "bo"], "a");
    let mut right_for_bo = 0;
    for _ in 0..10 {
        let question = quiz(&room.teacher.app).multiple_choice();
        let right = (0..4).find(|&index| question.is_right(index)).unwrap();
        right_for_bo += usize::from(right == 0);
        room.pupil(0, &(right + 1).to_string());
        room.pupil(1, "1");
        assert_shows(&room.teach("n"), &["━"]);
        assert_eq!(quiz(&room.teacher.app).revealed(), None);
        let revealed = room.teach("n");
        assert!(revealed.contains('━') && !revealed.contains("score"));
        assert_eq!(quiz(&room.teacher.app).selected(), None);
        room.teach("n");
        room.teacher.app.tick(std::time::Duration::from_secs(5));
        room.exchange();
    }
    let said = |room: &Room, index: usize| {
        Language::English.say(&quiz(&room.pupils[index].pupil.app).prompt())
    };
    assert_shows(&said(&room, 0), &["You got 10 of 10"]);
    assert_shows(&said(&room, 1), &[&format!("You got {right_for_bo} of 10")]);
}

#[test]
fn the_results_are_made_whole_after_an_editor_saves_an_older_copy_or_removes_them() {
    let mut room = Room::new(&["ann", "bo"], "t");
    let older = fs::read(room.results()).unwrap();
    let save_older = |room: &Room| {
        let copy = room.folder.path().join("copy");
        fs::write(&copy, &older).unwrap();
        fs::rename(copy, room.results()).unwrap();
    };
    room.pupil(0, "1");
    save_older(&room);
    room.pupil(1, "1");
    assert_eq!(room.rows().len(), 4);
    fs::remove_file(room.results()).unwrap();
    room.pupil(1, "2");
    assert_eq!(room.rows().len(), 5);
    save_older(&room);
    room.pupils.clear();
    room.class.end();
    assert_eq!((room.rows().len(), room.class.results_warning()), (5, None));
}

#[test]
fn a_file_that_the_teacher_has_edited_is_kept_and_all_rows_go_beside_it() {
    let mut room = Room::new(&["ann"], "t");
    let edited = fs::read_to_string(room.results()).unwrap().replace("ann", "Ann Lee");
    fs::write(room.results(), &edited).unwrap();
    room.pupil(0, "12");
    assert_shows(&room.teach(""), &["Another program", "day-2.csv"]);
    assert_eq!(fs::read_to_string(room.results()).unwrap(), edited);
    let beside = fs::read_to_string(room.folder.path().join("day-2.csv")).unwrap();
    assert_eq!(beside.lines().count(), 4);
}

#[test]
fn the_teacher_is_warned_for_as_long_as_rows_cannot_be_written() {
    let mut room = Room::new(&["ann"], "t");
    fs::remove_dir_all(room.folder.path()).unwrap();
    room.pupil(0, "1");
    assert_shows(&room.teach("cc"), &["could not be written"]);
    fs::create_dir(room.folder.path()).unwrap();
    room.pupil(0, "2");
    assert_hides(&room.teach(""), &["could not be written"]);
    assert_eq!(room.rows().len(), 3);
}
