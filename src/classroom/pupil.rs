//! A pupil's side of a class: following the teacher, wandering off, and voting.
//!
//! A pupil who follows copies the teacher's shared state whenever it changes. A pupil who presses
//! one of the current mode's keys "wanders": the copying stops until they rejoin, or the teacher
//! recalls everyone.

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::widgets::Widget;

use super::ballots::{Ballots, OpenBallot, Vote};
use super::class::{Class, Snapshot, TextLength, VisitId};
use super::limits::{KEY_WORK, KeyBacklog, RateLimiter};
use super::pictures::Viewpoint;
use super::register::PupilId;
use crate::lesson::LessonSource;
use crate::text::{Phrase, Term};
use crate::tui::Program;
use crate::tui::app::action::{Action, ClassAction, LessonAction, ModeAction};
use crate::tui::app::asking::AskedQuestion;
use crate::tui::app::keymap::{self, Voting};
use crate::tui::app::{App, Direction, Effect, InputDevice, Key, Mode, Settings};
use crate::tui::ui::{ClassStatus, FullScreen, SharedPicture, VoterState};

/// The teacher's clicks do not wait for a window with fewer rows of text than this, since scrolling
/// it would cost the whole class too many clicks.
const MIN_ROWS_TO_WAIT_FOR: u16 = 6;
/// The longest pause after a key, however long that key took to handle on a busy machine.
const MAX_WAIT_AFTER_KEY: Duration = Duration::from_millis(250);

/// How a pupil's screen relates to the teacher's.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stance {
    /// The pupil has yet to copy the teacher's state, and will then follow.
    Joining,
    Following,
    Wandering,
    /// The server has no teacher.
    Alone,
}

/// A pupil's app, with the state that links it to the class. Dropping it ends the visit.
pub struct Pupil {
    pub app: App,
    pub class: Arc<Class>,
    pub visit: VisitId,
    stance: Stance,
    /// Whether the last key made the pupil stop following.
    has_just_wandered: bool,
    /// The snapshot that was last read.
    shown: Arc<Snapshot>,
    /// Whether the screen shows anything that is in neither `shown` nor a [`Viewpoint`], and so
    /// cannot be shared with other followers.
    has_own_change: bool,
    /// The vote that was open when the class was last read. A digit applies to this vote, even if
    /// the teacher has moved on since.
    ballot: Option<OpenBallot>,
    /// The choice that the arrow keys have selected, until Enter casts it as a vote.
    selection: Option<Vote>,
    /// Messages from the connection to show to the pupil, such as that a limit was exceeded.
    notices: Receiver<Phrase>,
    pub backlog: Arc<KeyBacklog>,
    key_work: RateLimiter,
}

impl Pupil {
    /// The pupil whom `class` has admitted for `visit`.
    pub fn new(class: Arc<Class>, visit: VisitId, notices: Receiver<Phrase>) -> Self {
        let shown = Arc::clone(&class.state().latest);
        let mut app = shown.app.clone();
        app.settings.device = InputDevice::Keyboard;
        app.help_page = None;
        if shown.recall_count.is_some() {
            app.outer_keys = keymap::follower(Voting::Open).rows;
            app.outer_keys.retain(|row| row.section == Term::Class);
        }
        app.set_own_notice(None);
        Self {
            app,
            class,
            visit,
            stance: if shown.recall_count.is_some() { Stance::Joining } else { Stance::Alone },
            has_just_wandered: false,
            shown,
            has_own_change: false,
            ballot: None,
            selection: None,
            notices,
            backlog: Arc::default(),
            key_work: RateLimiter::new(KEY_WORK),
        }
    }

    /// Handles `key` if it is one of the class's keys, and otherwise passes it to the app.
    fn dispatch(&mut self, key: Key) -> Option<Effect> {
        let is_watching = self.is_mirror() && self.app.help_page.is_none();
        let in_mode = self.app.keymap().lookup(key);
        let is_in_dialog =
            matches!(in_mode, Some(Action::Own(ModeAction::Prompt(_) | ModeAction::Menu(_))));
        let keymap = keymap::follower(if is_watching { self.voting() } else { Voting::NotAsked });
        let notice = match keymap.lookup(key) {
            _ if self.stance == Stance::Alone || (is_in_dialog && !is_watching) => {
                return self.app.press(key);
            }
            Some(Action::Common(action)) if is_watching => {
                self.app.set_own_notice(None);
                return self.app.perform(action);
            }
            Some(Action::Own(ClassAction::Recall)) => {
                self.stance = Stance::Joining;
                None
            }
            Some(Action::Own(action)) if is_watching => self.vote(action),
            Some(Action::Own(action)) if self.is_digit_for_class() => {
                self.vote_from_own_copy(action)
            }
            _ => {
                let scrolls =
                    matches!(in_mode, Some(Action::Own(action)) if self.only_scrolls(action));
                if is_watching && in_mode.is_some() && !scrolls {
                    self.wander_off();
                }
                self.has_own_change = true;
                return self.app.press(key);
            }
        };
        self.app.set_own_notice(None);
        self.read_class();
        if notice.is_some() || self.has_own_change {
            self.show_remark(notice);
        }
        None
    }

    fn wander_off(&mut self) {
        self.stance = Stance::Wandering;
        self.has_just_wandered = true;
        // Change the seed, or the pupil's own quiz would be the one that the teacher is going to
        // ask.
        self.app.settings.seed = self.app.settings.seed.wrapping_add(1);
    }

    /// Shows `notice` until the next key, or the teacher's next change.
    fn show_remark(&mut self, notice: Option<Phrase>) {
        self.app.shared.notice = notice;
        self.has_own_change = true;
        self.app.redraw();
    }

    fn voting(&self) -> Voting {
        match &self.app.shared.mode {
            _ if self.ballot.is_some() => Voting::Open,
            Mode::Lesson(lesson) if lesson.questions_on_show().is_empty() => Voting::NotAsked,
            Mode::Lesson(_) | Mode::Quiz(_) => Voting::Closed,
            Mode::Explorer(_) | Mode::Puzzle(_) | Mode::Review(_) => Voting::Impossible,
        }
    }

    /// Whether a wanderer would expect a digit to be a vote: either a vote is open, or their lesson
    /// is at a question whose answer is still withheld.
    fn is_digit_for_class(&self) -> bool {
        let mode = &self.app.shared.mode;
        let lesson_question = mode.open_question().filter(|_| matches!(mode, Mode::Lesson(_)));
        let is_unfinished =
            |question: AskedQuestion| self.class.state().ballots.withholds(question.place);
        self.app.help_page.is_none()
            && (self.ballot.is_some() || lesson_question.is_some_and(is_unfinished))
    }

    /// Makes a wanderer rejoin if a vote is open. The digit counts as their vote, unless their own
    /// screen was showing a different question.
    fn vote_from_own_copy(&mut self, action: ClassAction) -> Option<Phrase> {
        let Some(ballot) = &self.ballot else { return Some(Phrase::VotingIsClosed) };
        self.stance = Stance::Joining;
        match self.app.shared.mode.open_question() {
            Some(question) if question.place != ballot.place => Some(Phrase::VoteIsOnThisQuestion),
            _ => self.vote(action),
        }
    }

    /// Selects a choice or votes for one, and returns a notice if that is not possible.
    fn vote(&mut self, action: ClassAction) -> Option<Phrase> {
        let Some(ballot) = &self.ballot else { return Some(Phrase::VotingIsClosed) };
        let count = ballot.options.len();
        let marked = self.selected().or(ballot.voted);
        let choice = match action {
            ClassAction::Select(direction) => {
                self.selection = Some(ballot.options[direction.choice_beside(marked, count)]);
                return None;
            }
            ClassAction::Vote(choice) => Some(choice),
            _ => marked,
        };
        let Some(&vote) = choice.and_then(|choice| ballot.options.get(choice)) else {
            return Some(Phrase::VoteByNumber { count });
        };
        self.selection = None;
        (!self.class.cast(self.visit, vote)).then_some(Phrase::VotingIsClosed)
    }

    /// The index of the option that the arrow keys have selected in the open ballot.
    fn selected(&self) -> Option<usize> {
        self.ballot.as_ref()?.options.iter().position(|&option| Some(option) == self.selection)
    }

    fn voter_state(&self) -> Option<VoterState> {
        let ballot = self.ballot.as_ref()?;
        Some(match (self.selected(), ballot.voted) {
            (Some(selected), voted) if voted != Some(selected) => VoterState::Selected(selected),
            (_, Some(voted)) => VoterState::Voted(voted),
            (_, None) => VoterState::Undecided { choice_count: ballot.options.len() },
        })
    }

    /// Tells the class whether the pupil is wandering, and updates the screen from the class's
    /// state.
    fn read_class(&mut self) {
        let mut state = self.class.state();
        let (latest, ballots) = (Arc::clone(&state.latest), Arc::clone(&state.ballots));
        let Some(record) = state.visits.get_mut(&self.visit) else { return };
        let pupil = record.pupil;
        let is_wandering =
            self.stance == Stance::Wandering && latest.recall_count == self.shown.recall_count;
        record.waker.is_pending = false;
        if std::mem::replace(&mut record.is_wandering, is_wandering) != is_wandering {
            state.wake_teacher();
        }
        drop(state);
        if self.stance == Stance::Alone {
            return;
        }

        let before = self.viewpoint();
        let mut has_changed = self.take_snapshot(latest);
        if is_wandering && self.withhold_answers(&ballots) {
            let rejoin = keymap::teacher().key_for(Action::Own(ClassAction::Recall));
            self.show_remark(Some(Phrase::AnswerIsWithheld { rejoin }));
            has_changed = true;
        }
        self.ballot = ballots.open_ballot(pupil);
        self.show_votes(&ballots, pupil);
        if has_changed || self.viewpoint() != before {
            self.app.settle();
        }
        self.report_text_length();
    }

    /// Tells the class how far this pupil must scroll, so that the teacher's clicks can wait for
    /// them.
    fn report_text_length(&self) {
        let Mode::Lesson(lesson) = &self.app.shared.mode else { return };
        let page_and_click = [lesson.page_index(), lesson.click_index()];
        if let Some(record) = self.class.state().visits.get_mut(&self.visit) {
            let length = TextLength { page_and_click, turns: lesson.layout().turns() };
            let has_room = lesson.layout().text_area.height >= MIN_ROWS_TO_WAIT_FOR;
            record.text_length = has_room.then_some(length);
        }
    }

    /// Whether `action` would only scroll. A pupil with a small window must scroll to see all the
    /// text, so scrolling does not count as wandering.
    fn only_scrolls(&self, action: ModeAction) -> bool {
        let (Mode::Lesson(lesson), ModeAction::Lesson(action)) = (&self.app.shared.mode, action)
        else {
            return false;
        };
        match action {
            LessonAction::Next => lesson.hides_text(Direction::Down),
            LessonAction::Previous => lesson.hides_text(Direction::Up),
            _ => matches!(action, LessonAction::Scroll(_)),
        }
    }

    /// Copies the teacher's state from `latest` if it is due. Returns whether it was copied.
    fn take_snapshot(&mut self, latest: Arc<Snapshot>) -> bool {
        let earlier = std::mem::replace(&mut self.shown, Arc::clone(&latest));
        let is_recalled = earlier.recall_count != latest.recall_count;
        let course = latest.app.shared.lesson_source.course();
        if self.stance == Stance::Following && Arc::ptr_eq(&earlier, &latest) {
            return false;
        }
        if self.stance == Stance::Wandering && !is_recalled {
            // Wanderers reload too, since the ballots locate questions in the newest lesson.
            if !Arc::ptr_eq(&course, &self.app.shared.lesson_source.course()) {
                self.app.reload_lesson(Ok(course));
            }
            return false;
        }
        self.app.shared = latest.app.shared.clone();
        // Only the teacher sees errors in the saved lesson file.
        self.app.shared.lesson_source = LessonSource::File { course, problem: None };
        // The pupil keeps the settings for appearance, and takes the rest from the teacher.
        let Settings { device, language, theme, colours, ascii, .. } = self.app.settings;
        self.app.settings =
            Settings { device, language, theme, colours, ascii, ..latest.app.settings };
        self.app.help_page.take_if(|_| is_recalled);
        self.has_own_change = false;
        match &mut self.app.shared.mode {
            Mode::Quiz(quiz) => quiz.is_presented = false,
            Mode::Lesson(lesson) => lesson.scroll.screens_of_others = 0,
            Mode::Explorer(_) | Mode::Puzzle(_) | Mode::Review(_) => {}
        }
        if std::mem::replace(&mut self.stance, Stance::Following) == Stance::Wandering {
            self.show_remark(Some(Phrase::CalledBack));
        }
        true
    }

    /// Moves a wanderer's screen back to before any answer that the teacher has yet to reveal.
    /// Returns whether the screen moved.
    fn withhold_answers(&mut self, ballots: &Ballots) -> bool {
        let is_withheld = |place| ballots.withholds(place);
        match &mut self.app.shared.mode {
            Mode::Lesson(lesson) => {
                let [before, ahead] = [lesson.page_index(), usize::MAX]
                    .map(|page| lesson.first_withheld(ballots.last_page_shown(page), is_withheld));
                lesson.list_pages_up_to(ahead);
                before.is_some_and(|place| lesson.stop_at(place))
            }
            Mode::Quiz(quiz) if ballots.could_be_spoiled_by_quiz(quiz.seed()) => {
                quiz.hide_answer(is_withheld)
            }
            _ => false,
        }
    }

    /// Shows the bars that have been released, and `pupil`'s own votes, except on questions that a
    /// wanderer is answering only for practice.
    fn show_votes(&mut self, ballots: &Ballots, pupil: PupilId) {
        let is_following = self.is_mirror();
        let selected = self.selected();
        let mode = &mut self.app.shared.mode;
        let is_lesson = matches!(mode, Mode::Lesson(_));
        mode.show_votes(|place| {
            let is_voter = is_following || (is_lesson && ballots.withholds(place));
            let mut tally = ballots.tally(place, is_voter.then_some(pupil));
            let is_current = ballots.current_place() == Some(place);
            if let Some(own_vote) = tally.own.as_mut().filter(|_| is_current) {
                own_vote.marked = selected.or(own_vote.marked);
            }
            tally
        });
    }

    fn viewpoint(&self) -> Viewpoint {
        let mode = &self.app.shared.mode;
        Viewpoint {
            size: self.app.size(),
            settings: self.app.settings,
            own_notice: self.app.own_notice().cloned(),
            voter_state: self.voter_state(),
            questions: mode.questions_on_show(),
            quiz_score: if let Mode::Quiz(quiz) = mode { Some(quiz.score()) } else { None },
        }
    }

    fn screen(&self) -> FullScreen<'_> {
        let mut hints = match self.is_mirror() && self.app.help_page.is_none() {
            true => keymap::follower(self.voting()).hints(&[]),
            false => self.app.hints(),
        };
        for hint in hints.iter_mut().filter(|hint| hint.word == Term::HintVote) {
            hint.keys.truncate(self.ballot.as_ref().map_or(0, |ballot| ballot.options.len()));
        }
        let class = match self.stance {
            Stance::Joining | Stance::Following => Some(ClassStatus::Follower(self.voter_state())),
            Stance::Wandering => Some(ClassStatus::Wanderer(self.voter_state())),
            Stance::Alone => None,
        };
        FullScreen { app: &self.app, hints, class }
    }
}

impl Program for Pupil {
    fn app(&self) -> &App {
        &self.app
    }

    fn app_mut(&mut self) -> &mut App {
        &mut self.app
    }

    fn press(&mut self, key: Key) -> Option<Effect> {
        let start = Instant::now();
        self.has_just_wandered = false;
        let effect = self.dispatch(key);
        // Withhold answers after every key, so that the next key of a burst cannot act on a hidden
        // page.
        self.read_class();
        let microseconds = start.elapsed().as_micros().try_into().unwrap_or(u32::MAX);
        let wait = self.key_work.borrow(microseconds, Instant::now());
        // Skip the pause once the class is over, so that the pupil's terminal is restored in time.
        if effect.is_none() && !wait.is_zero() && !self.class.state().is_over {
            std::thread::sleep(wait.min(MAX_WAIT_AFTER_KEY));
        }
        effect
    }

    fn take_back_escape(&mut self) {
        self.app.take_back_escape();
        if std::mem::take(&mut self.has_just_wandered) {
            self.stance = Stance::Joining;
            self.read_class();
        }
    }

    fn render(&self, frame: &mut Frame) {
        frame.render_widget(self.screen(), frame.area());
    }

    fn exchange(&mut self) {
        self.backlog.catch_up();
        self.notices.try_iter().for_each(|notice| self.app.show_notice(notice));
        self.read_class();
    }

    fn is_mirror(&self) -> bool {
        matches!(self.stance, Stance::Joining | Stance::Following)
    }

    fn shared_picture(&self) -> Option<Arc<SharedPicture>> {
        if self.stance != Stance::Following || self.has_own_change || self.app.help_page.is_some() {
            return None;
        }
        let slot = self.shown.pictures.slot_for(self.viewpoint())?;
        let draw = || {
            let mut cells = Buffer::empty(self.app.size().into());
            self.screen().render(cells.area, &mut cells);
            SharedPicture::new(cells)
        };
        Some(Arc::clone(slot.get_or_init(draw)))
    }
}

impl Drop for Pupil {
    fn drop(&mut self) {
        self.class.dismiss(self.visit);
    }
}
