//! A teacher and pupils who share a real [`Class`], with no network between them.

use std::sync::{Arc, mpsc};

use super::class::{OpenConnection, PupilHandle};
use super::register::Identity;
use super::{Class, ResultsFile, TeacherHandle};
use crate::text::Language;
use crate::tui::LoopHooks;
use crate::tui::app::tests::{after, invitation, lesson, press, quiz};
use crate::tui::app::{App, ClassRole, Effect, Key};
use crate::tui::ui::tests::screen;

const LESSON: &str = "\
# Warm-up

How many, for k = 2?

- [ ] four
- [x] five
- [ ] =六, or \"so\"

<!-- pause -->

Fifteen cells.

# Poll

- [ ] easy
- [ ] hard

# Last

- [x] yes
- [ ] no
";

struct Visitor {
    app: App,
    handle: PupilHandle,
    _connection: OpenConnection,
}

struct Room {
    class: Arc<Class>,
    teacher: App,
    hooks: TeacherHandle,
    pupils: Vec<Visitor>,
    results: tempfile::NamedTempFile,
}

impl Room {
    /// A class of `names`, whose teacher has closed the card and pressed `keys`.
    fn new(names: &[&str], keys: &str) -> Self {
        let mut teacher = after("--seed 3", "");
        teacher.reload_lesson(Ok(crate::cli::parse_lesson(LESSON)));
        teacher.lead_class(invitation());
        let results = tempfile::NamedTempFile::new().unwrap();
        let file = ResultsFile::begin(results.reopen().unwrap()).unwrap();
        let class = Class::new(teacher.clone(), Some(file));
        let hooks = TeacherHandle::new(Arc::clone(&class));
        let mut room = Self { class, teacher, hooks, pupils: Vec::new(), results };
        names.iter().for_each(|name| room.join(name));
        room.teach(&format!(" {keys}"));
        room
    }

    fn join(&mut self, name: &str) {
        let who = Identity { name: name.to_owned(), address: [127, 0, 0, 1].into() };
        let (handle, _connection) =
            self.class.admit(who, mpsc::channel().0, mpsc::channel().1).unwrap();
        let mut app = handle.app();
        app.role = app.role.as_ref().and_then(ClassRole::for_newcomer);
        self.pupils.push(Visitor { app, handle, _connection });
        self.exchange();
    }

    fn exchange(&mut self) {
        for _ in 0..2 {
            self.hooks.exchange(&mut self.teacher);
            self.pupils.iter_mut().for_each(|own| own.handle.exchange(&mut own.app));
        }
    }

    fn teach(&mut self, keys: &str) -> String {
        press(&mut self.teacher, keys);
        self.exchange();
        screen(&self.teacher)
    }

    /// What the pupil at `index` sees after pressing `keys`.
    fn pupil(&mut self, index: usize, keys: &str) -> String {
        press(&mut self.pupils[index].app, keys);
        self.exchange();
        screen(&self.pupils[index].app)
    }

    /// The rows of the results, without their times.
    fn rows(&self) -> Vec<String> {
        let text = std::fs::read_to_string(self.results.path()).unwrap();
        text.lines().skip(1).map(|row| row.split_once(',').unwrap().1.to_owned()).collect()
    }
}

#[track_caller]
fn assert_shows(screen: &str, parts: &[&str]) {
    for part in parts {
        assert!(screen.contains(part), "{part:?} is not in:\n{screen}");
    }
}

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
    assert_shows(&room.teach("np"), &["0 of 2 voted"]);
    assert!(!room.teach("n").contains("round"), "a ballot with no votes is no round");
    room.teach("p");
    assert!(!room.pupil(0, "").contains(['►', '×']));
    room.pupil(0, "2");
    assert_shows(&room.teach("n"), &["round 1 ─", "round 2 ━", "1 of 1 got it right."]);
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
    let summary = room.class.summary(&room.teacher).unwrap();
    assert_shows(
        &summary,
        &["came: 2", "0 of 2 got it right.", "(round 2)\n    0  [ ] four\n    1  [x] five"],
    );
    assert!(!summary.contains("ann") && !summary.contains('李'));
}

#[test]
fn a_pupil_who_reconnects_has_their_vote_and_a_late_vote_is_not_shown_as_counted() {
    let mut room = Room::new(&["bo", "ann"], "t");
    room.pupil(1, "2");
    room.pupils.pop();
    assert_shows(&room.teach(""), &["1 joined", "1 of 2 voted"]);
    room.join("ann");
    assert_shows(&room.pupil(1, ""), &["your vote: 2"]);
    press(&mut room.pupils[0].app, "1");
    assert_shows(&room.teach("n"), &["1 of 1 got it right."]);
    assert!(!room.pupil(0, "").contains('×'));
    assert_eq!(room.rows().len(), 4);
}

#[test]
fn a_pupils_own_copy_of_a_lesson_shows_only_the_answers_that_are_out() {
    let mut room = Room::new(&["ann"], "t");
    for keys in ["n", "nnn", "Np", "et2n", "Gn"] {
        let shown = room.pupil(0, keys);
        assert_shows(&shown, &["yet to reveal", "rejoins to vote"]);
        assert!(!shown.contains("Fifteen") && !lesson(&room.pupils[0].app).question(0).is_revealed);
    }
    room.teach("nn");
    assert_shows(&room.pupil(0, "gn"), &["Fifteen"]);
    room.teach("g");
    assert!(!room.pupil(0, "").contains("Fifteen"));
}

#[test]
fn a_pupils_own_quiz_gives_away_nothing_of_the_teachers() {
    let mut room = Room::new(&["ann"], "");
    assert_shows(&room.pupil(0, "a1"), &["score", "seed 4"]);
    assert_shows(&room.teach("aF"), &["seed 3"]);
    for keys in ["ea1", "nn", "r1"] {
        assert_shows(&room.pupil(0, keys), &["yet to reveal"]);
        assert_eq!(quiz(&room.pupils[0].app).score().answered, 0);
    }
    room.teach("nF");
    assert_shows(&room.pupil(0, "n11"), &["yet to reveal"]);
}

#[test]
fn in_the_quiz_the_teachers_n_reveals_and_each_pupil_has_their_own_score() {
    let mut room = Room::new(&["ann", "bo"], "a");
    let mut right_for_bo = 0;
    for _ in 0..10 {
        let question = quiz(&room.teacher).multiple_choice();
        let right = (0..4).find(|&index| question.is_right(index)).unwrap();
        right_for_bo += usize::from(right == 0);
        room.pupil(0, &(right + 1).to_string());
        room.pupil(1, "1");
        let revealed = room.teach("n");
        assert!(revealed.contains('━') && !revealed.contains("score"));
        assert_eq!(quiz(&room.teacher).selected(), None);
        room.teach("n");
        room.teacher.tick(std::time::Duration::from_secs(5));
        room.exchange();
    }
    let said =
        |room: &Room, index: usize| Language::English.say(&quiz(&room.pupils[index].app).prompt());
    assert_shows(&said(&room, 0), &["You got 10 of 10"]);
    assert_shows(&said(&room, 1), &[&format!("You got {right_for_bo} of 10")]);
}

#[test]
fn followers_share_a_picture_only_if_it_is_the_same() {
    let mut room = Room::new(&["a", "b", "c", "d"], "t");
    for (index, keys) in ["1", "2", "2", "j"].into_iter().enumerate() {
        room.pupil(index, keys);
    }
    for keys in ["c", "n", "NN", "ea", "n"] {
        room.teach(keys);
        for Visitor { app, handle, .. } in &room.pupils {
            assert_eq!(
                handle.shown.shared_picture(app).unwrap().cells,
                crate::tui::ui::picture(app)
            );
        }
    }
    assert!(room.pupils[1].app.viewpoint() == room.pupils[2].app.viewpoint());
}

#[test]
fn q_asks_once_more_while_pupils_are_connected_and_only_the_teacher_sees_that() {
    let mut room = Room::new(&["ann"], "");
    for keys in ["q", "nq", "yq"] {
        assert_shows(&room.teach(keys), &["Press q again"]);
        assert!(!room.pupil(0, "").contains("again"));
    }
    assert_eq!(room.teacher.clone().press(Key::Char('q')), Some(Effect::Quit));
    room.teach("n");
    assert_eq!(room.teacher.clone().press(Key::Ctrl('c')), Some(Effect::Quit));
    room.pupils.clear();
    room.exchange();
    assert_eq!(room.teacher.press(Key::Char('q')), Some(Effect::Quit));
}
