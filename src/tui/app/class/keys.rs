//! What keys do in a class, before the mode gets them.

use super::{ClassRole, Pupil, Teacher, Vote};
use crate::text::{Phrase, Term};
use crate::tui::app::action::{Action, ClassAction, CommonAction, Effect, LessonAction};
use crate::tui::app::keymap::{KeyRow, Keymap};
use crate::tui::app::{App, Handled, InputDevice, Key, KeyOutcome, Mode, dispatch, keymap};

/// Whether a follower's screen has anything to vote on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Voting {
    /// The mode asks no questions.
    Impossible,
    /// This part of a lesson has no question, but a vote for an earlier one may come late.
    NotAsked,
    Open,
    Closed,
}

impl ClassRole {
    /// The name of the key with which a pupil returns to following, or the teacher recalls
    /// everyone.
    pub fn key_to_recall() -> String {
        keymap::pupil().key_for(Action::Own(ClassAction::Recall))
    }

    /// The name of the key that shows the invitation.
    pub fn key_to_invite() -> String {
        keymap::teacher().key_for(Action::Own(ClassAction::ShowInvitation))
    }

    /// The name of the key that votes for the selected choice.
    pub fn key_to_vote() -> String {
        keymap::follower(Voting::Open).key_for(Action::Own(ClassAction::VoteForSelected))
    }
}

/// The name of the key that goes to a lesson's next page.
pub fn key_to_skip_page() -> String {
    keymap::lesson(InputDevice::Keyboard).key_for(Action::Own(LessonAction::NextPage))
}

impl App {
    /// The keys that take the place of the mode's in the footer: the join card's, or a follower's.
    pub(in crate::tui::app) fn class_keymap(&self) -> Option<Keymap<ClassAction>> {
        if self.teacher().is_some_and(|teacher| teacher.shows_invitation) {
            Some(keymap::invitation())
        } else if self.is_following() && self.help_page.is_none() {
            Some(keymap::follower(self.voting()))
        } else {
            None
        }
    }

    /// The rows that a class adds to the help.
    pub(in crate::tui::app) fn class_keys(&self) -> Vec<KeyRow> {
        let keymap = match self.role {
            None => return Vec::new(),
            Some(ClassRole::Teacher(_)) => keymap::teacher(),
            Some(ClassRole::Pupil(_)) if self.is_following() => keymap::follower(Voting::Open),
            Some(ClassRole::Pupil(_)) => keymap::pupil(),
        };
        keymap.list().rows.into_iter().filter(|row| row.section == Term::Class).collect()
    }

    /// Handles `key` if it is one of the class's keys, and otherwise passes it to the mode.
    pub(in crate::tui::app) fn hand_to_class(&mut self, key: Key) -> Option<Handled> {
        let keymap = self.class_keymap().or_else(|| match self.role.as_ref()? {
            _ if self.prompt().is_some() && !self.is_following() => None,
            ClassRole::Teacher(_) => Some(keymap::teacher()),
            ClassRole::Pupil(_) => Some(keymap::pupil()),
        });
        self.pupil_mut().into_iter().for_each(|pupil| pupil.has_own_change = true);
        let as_class_key =
            keymap.and_then(|keymap| dispatch(keymap, key, |action| self.update_class(action)));
        if as_class_key.is_some() {
            return as_class_key;
        }
        if let Some(ClassRole::Teacher(Teacher { shows_invitation: shown @ true, .. })) =
            &mut self.role
        {
            *shown = false;
            return Some(Handled { help: None, outcome: KeyOutcome::Done(None) });
        }
        let wanders_off =
            self.is_following() && self.help_page.is_none() && !self.only_scrolls(key);
        let handled = self.hand_to_mode(key)?;
        if wanders_off && let Some(pupil) = self.pupil_mut() {
            pupil.is_wandering = true;
            // With the teacher's seed, the pupil's own quiz would be the one that is to come.
            self.settings.seed = self.settings.seed.wrapping_add(1);
        }
        Some(handled)
    }

    /// The question to ask before `action` ends a class that has pupils in it. Ctrl-C does not ask.
    pub(in crate::tui::app) fn confirmation_for(
        &self,
        action: CommonAction,
        key: Key,
    ) -> Option<Phrase> {
        let count = self.teacher()?.attendance.joined;
        let quits = action == CommonAction::Request(Effect::Quit) && !matches!(key, Key::Ctrl(_));
        (quits && count > 0).then(|| Phrase::ConfirmEndOfClass { count, key: key.name() })
    }

    fn voting(&self) -> Voting {
        match &self.shared.mode {
            mode if mode.open_question().is_some() => Voting::Open,
            Mode::Lesson(lesson) if lesson.questions_on_show().is_empty() => Voting::NotAsked,
            Mode::Lesson(_) | Mode::Quiz(_) => Voting::Closed,
            Mode::Explorer(_) | Mode::Puzzle(_) | Mode::Review(_) => Voting::Impossible,
        }
    }

    /// Whether `key` scrolls a lesson's text. A pupil with a small window needs that to see a whole
    /// question, and should not leave the class for it.
    fn only_scrolls(&self, key: Key) -> bool {
        let action = keymap::lesson(self.settings.device).lookup(key).map(|found| found.action);
        matches!(&self.shared.mode, Mode::Lesson(lesson) if lesson.contents.is_none())
            && matches!(action, Some(Action::Own(LessonAction::Scroll(_))))
    }

    fn update_class(&mut self, action: ClassAction) -> Option<Phrase> {
        match (self.role.as_mut()?, action) {
            (ClassRole::Teacher(teacher), ClassAction::ShowInvitation) => {
                teacher.shows_invitation ^= true
            }
            (ClassRole::Teacher(teacher), ClassAction::Recall) => teacher.recall_count += 1,
            (ClassRole::Pupil(pupil), ClassAction::Recall) => {
                pupil.needs_sync |= std::mem::take(&mut pupil.is_wandering)
            }
            (ClassRole::Pupil(pupil), _) => return pupil.update_vote(action),
            (ClassRole::Teacher(_), _) => {}
        }
        None
    }
}

impl Pupil {
    /// Selects a choice or votes for one, and returns a notice if that is not possible.
    fn update_vote(&mut self, action: ClassAction) -> Option<Phrase> {
        let Some(ballot) = self.ballots.open() else { return Some(Phrase::VotingIsClosed) };
        let key = &self.ballots.get(ballot).key;
        let choice = match action {
            ClassAction::Select(direction) => {
                let choice = key.choice_beside(self.marked_choice(), direction);
                self.selection = Some(Vote { ballot, choice });
                return None;
            }
            ClassAction::Vote(choice) => Some(choice).filter(|&own| own < key.choice_count()),
            ClassAction::VoteForSelected => self.marked_choice(),
            ClassAction::ShowInvitation | ClassAction::Recall => return None,
        };
        let Some(choice) = choice else {
            return Some(Phrase::VoteByNumber { count: key.choice_count() });
        };
        self.selection = None;
        self.votes.insert(ballot, choice);
        self.unsent_vote = Some(Vote { ballot, choice });
        None
    }
}
