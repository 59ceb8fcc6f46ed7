//! The part of the app that deals with a class: following the teacher, wandering off, and voting.
//!
//! The teacher and each pupil have their own [`App`]. A pupil who follows copies the teacher's
//! shared state whenever it changes. A pupil who presses a key "wanders": the copying stops until
//! they come back, or the teacher recalls everyone.

use std::sync::Arc;

use super::action::{Action, ClassAction};
use super::keymap::KeyRow;
use super::quiz::{CHOICE_COUNT, QuestionId};
use super::{App, Handled, Key, KeyOutcome, Mode, Settings, dispatch, keymap};
use crate::text::{Phrase, Term};

/// How many have voted for each choice of a question.
pub type VoteCounts = [usize; CHOICE_COUNT];

/// The role of this screen's user in a class.
#[derive(Clone, Debug)]
pub enum ClassRole {
    Teacher(Teacher),
    Pupil(Pupil),
}

/// What someone needs to know to join.
#[derive(Debug)]
pub struct Invitation {
    /// A command for each address of the server. There is at least one.
    pub commands: Vec<String>,
    pub password: String,
    /// The host key's fingerprint, which `ssh` asks a pupil to confirm.
    pub fingerprint: String,
    /// Whether the server listens on loopback, so that no other machine can join.
    pub is_only_local: bool,
}

/// The teacher's state in a class.
#[derive(Clone, Debug)]
pub struct Teacher {
    pub invitation: Arc<Invitation>,
    /// Whether the card that says how to join is on screen.
    pub shows_invitation: bool,
    pub attendance: Attendance,
    /// How many times the teacher has called everyone back.
    recall_count: u64,
}

/// The counts that the teacher's header shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attendance {
    pub joined: usize,
    pub wandering: usize,
    /// The votes on the question that is on show.
    pub tally: VoteCounts,
}

/// A pupil's state in a class.
#[derive(Clone, Copy, Debug)]
pub struct Pupil {
    /// Whether the pupil is exploring alone instead of following the teacher.
    pub is_wandering: bool,
    /// Whether the pupil has just joined or come back, and has yet to copy the teacher's state.
    pub needs_sync: bool,
    /// The last vote that was cast.
    pub vote: Option<Vote>,
    tally: VoteCounts,
    /// The teacher's `recall_count` when it was last read. A different one means a new recall.
    recalls_seen: u64,
}

/// A pupil's answer to a question of the quiz. `choice` counts from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vote {
    pub question: QuestionId,
    pub choice: usize,
}

/// Whether a follower's screen has anything to vote on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Voting {
    NoQuiz,
    Open,
    Closed,
}

/// All that makes one follower's picture differ from another's.
#[derive(Clone, Copy, PartialEq)]
pub struct Viewpoint {
    size: ratatui::layout::Size,
    settings: Settings,
    choice: Option<usize>,
}

impl ClassRole {
    /// The role of a teacher who has just started the server.
    pub fn teacher(invitation: Arc<Invitation>) -> Self {
        Self::Teacher(Teacher {
            invitation,
            shows_invitation: true,
            attendance: Attendance::default(),
            recall_count: 0,
        })
    }

    /// The role for a pupil who joins this teacher's class, or `None` if this is no teacher.
    pub fn for_newcomer(&self) -> Option<Self> {
        let Self::Teacher(Teacher { recall_count, .. }) = *self else { return None };
        Some(Self::Pupil(Pupil {
            is_wandering: false,
            needs_sync: true,
            vote: None,
            tally: VoteCounts::default(),
            recalls_seen: recall_count,
        }))
    }

    /// The name of the key with which a pupil returns to following, or the teacher recalls
    /// everyone.
    pub fn key_to_recall() -> String {
        keymap::pupil().key_for(Action::Own(ClassAction::Recall))
    }

    /// The name of the key that shows the invitation.
    pub fn key_to_invite() -> String {
        keymap::teacher().key_for(Action::Own(ClassAction::ShowInvitation))
    }
}

impl App {
    /// The pupil's state, if this is a pupil's app.
    pub fn pupil(&self) -> Option<Pupil> {
        match self.role {
            Some(ClassRole::Pupil(pupil)) => Some(pupil),
            _ => None,
        }
    }

    /// Whether this is the app of a pupil who is following the teacher.
    pub fn is_following(&self) -> bool {
        self.pupil().is_some_and(|pupil| !pupil.is_wandering)
    }

    /// The question of the quiz that is on show, if one is.
    pub fn question(&self) -> Option<QuestionId> {
        match &self.shared.mode {
            Mode::Quiz(quiz) => quiz.question_id(),
            _ => None,
        }
    }

    /// Like [`Self::question`], but `None` once the answer has been revealed.
    pub fn open_question(&self) -> Option<QuestionId> {
        self.question()
            .filter(|_| matches!(&self.shared.mode, Mode::Quiz(quiz) if quiz.revealed().is_none()))
    }

    /// Whether a quiz is on screen, and whether its question can still be voted on.
    pub(super) fn voting(&self) -> Voting {
        match self.shared.mode {
            _ if self.open_question().is_some() => Voting::Open,
            Mode::Quiz(_) => Voting::Closed,
            _ => Voting::NoQuiz,
        }
    }

    /// A follower's vote on the question that is on show.
    pub fn own_choice(&self) -> Option<usize> {
        let vote = self.pupil().filter(|pupil| !pupil.is_wandering)?.vote?;
        (Some(vote.question) == self.question()).then_some(vote.choice)
    }

    /// The votes of the class on the question that is on show, if it has cast any.
    pub fn tally(&self) -> Option<VoteCounts> {
        let tally = match self.role.as_ref()? {
            ClassRole::Teacher(teacher) => teacher.attendance.tally,
            ClassRole::Pupil(pupil) if !pupil.is_wandering => pupil.tally,
            ClassRole::Pupil(_) => return None,
        };
        (tally != VoteCounts::default()).then_some(tally)
    }

    /// The key under which this follower's picture can be cached for others. It is `None` if the
    /// screen has anything of the pupil's own on it, such as the help or a notice.
    pub fn viewpoint(&self, teacher: &Self) -> Option<Viewpoint> {
        let is_plain = self.is_following()
            && self.help_page.is_none()
            && self.shared.notice == teacher.shared.notice
            && self.shared.last_key == teacher.shared.last_key;
        is_plain.then(|| Viewpoint {
            size: self.size,
            settings: self.settings,
            choice: self.own_choice(),
        })
    }

    /// Whether anything that followers see may have changed since this was last asked.
    pub fn take_unpublished_change(&mut self) -> bool {
        std::mem::take(&mut self.has_unpublished_change)
    }

    /// Stores the latest counts in the teacher's app.
    pub fn take_attendance(&mut self, attendance: Attendance) {
        if let Some(ClassRole::Teacher(teacher)) = &mut self.role {
            self.has_changed |=
                std::mem::replace(&mut teacher.attendance, attendance) != attendance;
        }
    }

    /// Shows a pupil what `teacher` shows, unless the pupil is wandering and has not been called back.
    pub fn follow(&mut self, teacher: &Self) {
        let (Some(ClassRole::Pupil(pupil)), Some(ClassRole::Teacher(role))) =
            (&mut self.role, &teacher.role)
        else {
            return;
        };
        let is_recalled =
            std::mem::replace(&mut pupil.recalls_seen, role.recall_count) != role.recall_count;
        if pupil.is_wandering && !is_recalled {
            pupil.needs_sync = false;
            return;
        }
        let was_wandering = std::mem::take(&mut pupil.is_wandering);
        pupil.needs_sync = false;
        pupil.tally = role.attendance.tally;
        self.shared = teacher.shared.clone();
        self.settings = self.settings.following(teacher.settings);
        self.help_page.take_if(|_| is_recalled);
        if was_wandering {
            self.shared.notice = Some(Phrase::CalledBack);
        }
        // Whoever has voted is told of their own choice, and not of the teacher's.
        if let (Some(choice), Mode::Quiz(quiz)) = (self.own_choice(), &mut self.shared.mode) {
            quiz.explain_for(choice);
        }
        self.settle();
    }

    /// The keys that a class adds to those of the mode.
    pub(super) fn class_keys(&self) -> Vec<KeyRow> {
        let keymap = match self.role {
            None => return Vec::new(),
            Some(ClassRole::Teacher(_)) => keymap::teacher(),
            Some(ClassRole::Pupil(_)) if self.is_following() => keymap::follower(Voting::Open),
            Some(ClassRole::Pupil(_)) => keymap::pupil(),
        };
        keymap.list().rows.into_iter().filter(|row| row.section == Term::Class).collect()
    }

    /// Handles `key` if it is one of the class's keys, and otherwise passes it to the mode. A
    /// follower whose key the mode accepts starts wandering.
    pub(super) fn hand_to_class(&mut self, key: Key) -> Option<Handled> {
        let is_typing = self.prompt().is_some();
        let keymap = match &self.role {
            _ if self.is_following() && self.help_page.is_none() => keymap::follower(self.voting()),
            Some(ClassRole::Teacher(_)) if !is_typing => keymap::teacher(),
            Some(ClassRole::Pupil(_)) if !is_typing => keymap::pupil(),
            _ => return self.hand_to_mode(key),
        };
        if let Some(handled) = dispatch(keymap, key, |action| self.update_class(action)) {
            return Some(handled);
        }
        if let Some(ClassRole::Teacher(teacher)) = &mut self.role
            && std::mem::take(&mut teacher.shows_invitation)
        {
            // The key closed the invitation, so it counts as handled even if the mode ignores it.
            return self
                .hand_to_mode(key)
                .or(Some(Handled { help: None, outcome: KeyOutcome::Done(None) }));
        }
        let wanders_off = self.is_following() && self.help_page.is_none();
        // The teacher's footer offers the arrows, but a pupil who pressed one would wander off and
        // miss the vote.
        if wanders_off && self.voting() == Voting::Open && matches!(key, Key::Arrow(_)) {
            return Some(Handled {
                help: None,
                outcome: KeyOutcome::Done(Some(Phrase::VoteByNumber)),
            });
        }
        let handled = self.hand_to_mode(key)?;
        if wanders_off && let Some(ClassRole::Pupil(pupil)) = &mut self.role {
            pupil.is_wandering = true;
        }
        Some(handled)
    }

    fn update_class(&mut self, action: ClassAction) -> Option<Phrase> {
        let open_question = self.open_question();
        match (self.role.as_mut()?, action) {
            (ClassRole::Teacher(teacher), ClassAction::ShowInvitation) => {
                teacher.shows_invitation ^= true
            }
            (ClassRole::Teacher(teacher), ClassAction::Recall) => {
                teacher.recall_count += 1;
                teacher.shows_invitation = false;
            }
            (ClassRole::Pupil(pupil), ClassAction::Recall) => {
                pupil.needs_sync |= std::mem::take(&mut pupil.is_wandering)
            }
            (ClassRole::Pupil(pupil), ClassAction::Vote(choice)) => match open_question {
                Some(question) => pupil.vote = Some(Vote { question, choice }),
                None => return Some(Phrase::VotingIsClosed),
            },
            (ClassRole::Teacher(_), ClassAction::Vote(_))
            | (ClassRole::Pupil(_), ClassAction::ShowInvitation) => {}
        }
        None
    }
}
