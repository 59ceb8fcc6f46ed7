//! The teacher's side of a class: an app that the pupils follow, and whose questions they vote on.
//!
//! At a question that has votes, the teacher's first click does not reach the app: it closes the
//! vote and shows the bars without the answer. From there, going back opens another round, and
//! going on reveals the answer.

use std::sync::Arc;

use ratatui::Frame;

use super::class::{Class, CoalescingWaker};
use crate::lesson::Course;
use crate::text::{Phrase, Term};
use crate::tui::app::action::{Action, ClassAction, LessonAction, ModeAction, QuizAction};
use crate::tui::app::asking::QuestionPlace;
use crate::tui::app::{App, Direction, Effect, Key, Mode, keymap};
use crate::tui::ui::{Attendance, ClassStatus, FullScreen, Invitation};
use crate::tui::{Program, Waker};

/// The teacher's app, with the state that links it to the class.
pub struct Teacher {
    pub app: App,
    class: Arc<Class>,
    invitation: Arc<Invitation>,
    /// Whether the card that says how to join is on screen.
    shows_card: bool,
    /// Whether the last key closed that card, and so never reached the app.
    has_just_closed_card: bool,
    attendance: Attendance,
    /// How many times the teacher has called everyone back.
    recall_count: u64,
    /// The app's revision and the lesson's version that were last published to the class.
    published: u64,
    course: Option<Arc<Course>>,
    /// The last warning that was shown about the results file.
    warning: Option<Phrase>,
}

impl Teacher {
    /// Makes `app` lead `class`, starting on the card that shows the `invitation`.
    pub fn new(mut app: App, class: Arc<Class>, invitation: Arc<Invitation>) -> Self {
        app.outer_keys = keymap::teacher().rows;
        let mut teacher = Self {
            app,
            class,
            invitation,
            shows_card: true,
            has_just_closed_card: false,
            attendance: Attendance::default(),
            recall_count: 0,
            published: 0,
            course: None,
            warning: None,
        };
        teacher.publish(None);
        teacher
    }

    /// Handles `key` if it is for the card, the class or the vote, or else passes it to the app.
    fn dispatch(&mut self, key: Key) -> Option<Effect> {
        let keymap = if self.shows_card { keymap::invitation() } else { keymap::teacher() };
        let action = keymap.lookup(key).filter(|_| self.shows_card || self.app.prompt().is_none());
        self.app.set_own_notice(None);
        self.has_just_closed_card = false;
        self.wait_for_smaller_windows();
        match action {
            Some(Action::Common(action)) => return self.app.perform(action),
            _ if self.shows_card => (self.shows_card, self.has_just_closed_card) = (false, true),
            Some(Action::Own(ClassAction::ShowInvitation)) => self.shows_card = true,
            Some(Action::Own(_)) => self.recall_count += 1,
            None if self.steer_vote(key) => {}
            None => return self.press_in_app(key),
        }
        self.app.shared.last_key = Some(key);
        self.app.shared.notice = None;
        None
    }

    /// Makes the teacher's clicks scroll, rather than advance, until every follower has seen all
    /// the text.
    fn wait_for_smaller_windows(&mut self) {
        let Mode::Lesson(lesson) = &mut self.app.shared.mode else { return };
        let here = [lesson.page_index(), lesson.click_index()];
        let state = self.class.state();
        let followers = state.visits.values().filter(|visit| !visit.is_wandering);
        let lengths = followers
            .filter_map(|visit| visit.text_length.filter(|length| length.page_and_click == here));
        lesson.scroll.screens_of_others = lengths.map(|length| length.turns).max().unwrap_or(0);
    }

    /// Passes `key` to the app, and shows a notice if it scrolls only the pupils' screens.
    fn press_in_app(&mut self, key: Key) -> Option<Effect> {
        let direction = match self.app.keymap().lookup(key) {
            Some(Action::Own(ModeAction::Lesson(LessonAction::Next))) => Direction::Down,
            Some(Action::Own(ModeAction::Lesson(LessonAction::Previous))) => Direction::Up,
            _ => return self.app.press(key),
        };
        let is_for_others = matches!(&self.app.shared.mode, Mode::Lesson(lesson) if lesson.can_turn(direction) && !lesson.hides_text(direction));
        let effect = self.app.press(key);
        self.app.set_own_notice(is_for_others.then_some(Phrase::ScrollingForOthers));
        effect
    }

    /// Closes the vote to show its bars, or opens another round, if `key` asks for either. Returns
    /// whether it did.
    fn steer_vote(&mut self, key: Key) -> bool {
        let (on, back, is_at_end) = match &self.app.shared.mode {
            Mode::Lesson(lesson) => (
                ModeAction::Lesson(LessonAction::Next),
                ModeAction::Lesson(LessonAction::Previous),
                lesson.is_at_end_of_question(),
            ),
            _ => (ModeAction::Quiz(QuizAction::Forward), ModeAction::Quiz(QuizAction::Back), true),
        };
        let keymap = self.app.keymap();
        let Some(Action::Own(action)) = keymap.lookup(key) else {
            return false;
        };
        let mut state = self.class.state();
        let ballots = Arc::make_mut(&mut state.ballots);
        if action == on && is_at_end && ballots.begin_discussion() {
            let [on, back] = [on, back].map(|action| keymap.key_for(Action::Own(action)));
            let question = self.app.shared.mode.open_question();
            let is_poll = question.is_some_and(|question| question.state.is_poll());
            self.app.show_notice(Phrase::DiscussOrGoOn { on, back, is_poll });
            return true;
        }
        action == back && ballots.end_discussion()
    }

    fn publish_if_changed(&mut self) {
        if self.app.revision() != self.published {
            self.publish(None);
        }
    }

    /// Synchronises the screen and the ballots, and publishes both to the pupils. The only answer
    /// that may be newly revealed is that of `was_open`, the question that was open before the key.
    fn publish(&mut self, was_open: Option<QuestionPlace>) {
        let course = self.app.shared.lesson_source.course();
        let old_course = self.course.replace(Arc::clone(&course));
        let is_edited = old_course.is_none_or(|old| !Arc::ptr_eq(&old, &course));
        let mut state = self.class.state();
        let ballots = Arc::make_mut(&mut state.ballots);
        if is_edited {
            ballots.follow_edit(&course);
        }
        match &mut self.app.shared.mode {
            Mode::Lesson(lesson) => {
                // An edit may have moved the open question to another page or click.
                if let Some(place) = ballots.current_place().filter(|_| is_edited) {
                    lesson.go_to_question(place);
                }
                let is_withheld = |place| Some(place) != was_open && !ballots.is_revealed(place);
                if let Some(place) = lesson.first_withheld(lesson.page_index(), is_withheld) {
                    lesson.stop_at(place);
                }
            }
            Mode::Quiz(quiz) => quiz.is_presented = true,
            Mode::Explorer(_) | Mode::Puzzle(_) | Mode::Review(_) => {}
        }
        ballots.observe(&self.app.shared.mode, &self.app.shown_settings());
        self.app.shared.mode.show_votes(|place| ballots.tally(place, None));
        if is_edited {
            state.rewrite_results();
        }
        self.app.settle();
        self.published = self.app.revision();
        state.publish(self.app.clone(), self.recall_count);
    }
}

impl Program for Teacher {
    fn app(&self) -> &App {
        &self.app
    }

    fn app_mut(&mut self) -> &mut App {
        &mut self.app
    }

    fn press(&mut self, key: Key) -> Option<Effect> {
        // The passing of time alone may have brought up a question since the last frame.
        self.publish_if_changed();
        let is_confirmed = matches!(self.app.own_notice(), Some(Phrase::ConfirmEndOfClass { .. }));
        let was_open = self.app.shared.mode.open_question().map(|question| question.place);
        let effect = self.dispatch(key);
        self.publish(was_open);
        let count = self.attendance.joined;
        let needs_confirming = count > 0 && !is_confirmed && !matches!(key, Key::Ctrl(_));
        if effect == Some(Effect::Quit) && needs_confirming {
            self.app.show_notice(Phrase::ConfirmEndOfClass { count, key: key.name() });
            return None;
        }
        effect
    }

    fn take_back_escape(&mut self) {
        if std::mem::take(&mut self.has_just_closed_card) {
            self.shows_card = true;
        } else {
            self.app.take_back_escape();
        }
        self.publish(None);
    }

    fn render(&self, frame: &mut Frame) {
        let Self { app, invitation, attendance, shows_card, .. } = self;
        let mut hints = if *shows_card { keymap::invitation().hints(&[]) } else { app.hints() };
        // A teacher leaves the answering to the class.
        hints.retain(|hint| hint.word != Term::HintAnswer);
        let status = ClassStatus::Teacher { invitation, attendance, shows_card: *shows_card };
        frame.render_widget(FullScreen { app, hints, class: Some(status) }, frame.area());
    }

    fn start(&mut self, Waker(events): Waker) {
        self.class.state().teacher = Some(CoalescingWaker::new(events));
    }

    fn exchange(&mut self) {
        self.publish_if_changed();
        let mut state = self.class.state();
        state.teacher.iter_mut().for_each(|waker| waker.is_pending = false);
        let attendance = state.attendance();
        drop(state);
        if attendance != self.attendance {
            self.attendance = attendance;
            self.app.redraw();
        }
        let warning = self.class.results_warning();
        // While rows cannot be saved, the warning comes back after any key that clears it.
        let is_losing = matches!(warning, Some(Phrase::ResultsAreNotSaved { .. }));
        if warning != self.warning || (is_losing && self.app.own_notice().is_none()) {
            self.warning.clone_from(&warning);
            self.app.set_own_notice(warning);
        }
    }
}
