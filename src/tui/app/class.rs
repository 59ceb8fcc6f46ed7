//! The program's place in a class: at the teacher's screen, or at a pupil's.
//!
//! Each has an [`App`] of its own. A pupil who follows takes a copy of the teacher's whenever that
//! changes, so wandering off is no more than ceasing to.

use std::sync::Arc;

use super::action::{Action, ClassAction};
use super::keymap::KeyRow;
use super::quiz::{CHOICE_COUNT, QuestionId};
use super::{App, Handled, Key, Mode, Outcome, Settings, dispatch, keymap};
use crate::text::{Phrase, Term};

/// How many have voted for each choice of a question.
pub type Tally = [usize; CHOICE_COUNT];

#[derive(Clone, Debug)]
pub enum Seat {
    Teacher(Teacher),
    Pupil(Pupil),
}

/// What someone needs to know to join.
#[derive(Debug)]
pub struct Invitation {
    /// A command for each address of the server. There is at least one.
    pub commands: Vec<String>,
    pub password: String,
    pub fingerprint: String,
    pub is_only_local: bool,
}

#[derive(Clone, Debug)]
pub struct Teacher {
    pub invitation: Arc<Invitation>,
    pub shows_invitation: bool,
    pub attendance: Attendance,
    /// How many times everyone has been called back.
    calls: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attendance {
    pub joined: usize,
    pub wandering: usize,
    /// The votes on the question that is on show.
    pub tally: Tally,
}

#[derive(Clone, Copy, Debug)]
pub struct Pupil {
    pub is_wandering: bool,
    /// Whether the pupil has joined or come back, and has yet to be shown what the teacher shows.
    pub lacks_lead: bool,
    /// The last vote that was cast.
    pub vote: Option<Vote>,
    tally: Tally,
    calls_heard: u64,
}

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

impl Seat {
    pub fn teacher(invitation: Arc<Invitation>) -> Self {
        Self::Teacher(Teacher {
            invitation,
            shows_invitation: true,
            attendance: Attendance::default(),
            calls: 0,
        })
    }

    /// The seat of one who joins this seat's class.
    pub fn for_newcomer(&self) -> Option<Self> {
        let Self::Teacher(Teacher { calls, .. }) = *self else { return None };
        Some(Self::Pupil(Pupil {
            is_wandering: false,
            lacks_lead: true,
            vote: None,
            tally: Tally::default(),
            calls_heard: calls,
        }))
    }

    /// The name of the key that brings a pupil back, which the teacher has too.
    pub fn key_to_gather() -> String {
        keymap::pupil().key_for(Action::Own(ClassAction::Gather))
    }

    pub fn key_to_invite() -> String {
        keymap::teacher().key_for(Action::Own(ClassAction::ShowInvitation))
    }
}

impl App {
    pub fn pupil(&self) -> Option<Pupil> {
        match self.seat {
            Some(Seat::Pupil(pupil)) => Some(pupil),
            _ => None,
        }
    }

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

    /// The same, only until its answer is shown.
    pub fn open_question(&self) -> Option<QuestionId> {
        self.question()
            .filter(|_| matches!(&self.shared.mode, Mode::Quiz(quiz) if quiz.revealed().is_none()))
    }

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
    pub fn tally(&self) -> Option<Tally> {
        let tally = match self.seat.as_ref()? {
            Seat::Teacher(teacher) => teacher.attendance.tally,
            Seat::Pupil(pupil) if !pupil.is_wandering => pupil.tally,
            Seat::Pupil(_) => return None,
        };
        (tally != Tally::default()).then_some(tally)
    }

    /// Followers of `teacher` who have the same viewpoint can share one drawing.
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
    pub fn take_news(&mut self) -> bool {
        std::mem::take(&mut self.has_news)
    }

    /// Tells the teacher who is there.
    pub fn take_attendance(&mut self, attendance: Attendance) {
        if let Some(Seat::Teacher(teacher)) = &mut self.seat {
            self.has_changed |=
                std::mem::replace(&mut teacher.attendance, attendance) != attendance;
        }
    }

    /// Shows a pupil what `teacher` shows, unless the pupil is wandering and has not been called back.
    pub fn follow(&mut self, teacher: &Self) {
        let (Some(Seat::Pupil(pupil)), Some(Seat::Teacher(seat))) = (&mut self.seat, &teacher.seat)
        else {
            return;
        };
        let is_called = std::mem::replace(&mut pupil.calls_heard, seat.calls) != seat.calls;
        if pupil.is_wandering && !is_called {
            pupil.lacks_lead = false;
            return;
        }
        let was_wandering = std::mem::take(&mut pupil.is_wandering);
        pupil.lacks_lead = false;
        pupil.tally = seat.attendance.tally;
        self.shared = teacher.shared.clone();
        self.settings = self.settings.following(teacher.settings);
        self.help_page.take_if(|_| is_called);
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
        let keymap = match self.seat {
            None => return Vec::new(),
            Some(Seat::Teacher(_)) => keymap::teacher(),
            Some(Seat::Pupil(_)) if self.is_following() => keymap::follower(Voting::Open),
            Some(Seat::Pupil(_)) => keymap::pupil(),
        };
        keymap.list().rows.into_iter().filter(|row| row.section == Term::Class).collect()
    }

    /// Deals with `key` if it is one of a class's own, and else gives it to the mode.
    pub(super) fn hand_to_class(&mut self, key: Key) -> Option<Handled> {
        let is_typing = self.prompt().is_some();
        let keymap = match &self.seat {
            _ if self.is_following() && self.help_page.is_none() => keymap::follower(self.voting()),
            Some(Seat::Teacher(_)) if !is_typing => keymap::teacher(),
            Some(Seat::Pupil(_)) if !is_typing => keymap::pupil(),
            _ => return self.hand_to_mode(key),
        };
        if let Some(handled) = dispatch(keymap, key, |action| self.update_class(action)) {
            return Some(handled);
        }
        if let Some(Seat::Teacher(teacher)) = &mut self.seat
            && std::mem::take(&mut teacher.shows_invitation)
        {
            // The key has done that much, even if the mode has no use for it.
            return self
                .hand_to_mode(key)
                .or(Some(Handled { help: None, outcome: Outcome::Done(None) }));
        }
        let wanders_off = self.is_following() && self.help_page.is_none();
        // The teacher's key bar offers the arrows, and a pupil who wandered off by one would lose the vote.
        if wanders_off && self.voting() == Voting::Open && matches!(key, Key::Arrow(_)) {
            return Some(Handled {
                help: None,
                outcome: Outcome::Done(Some(Phrase::VoteByNumber)),
            });
        }
        let handled = self.hand_to_mode(key)?;
        if wanders_off && let Some(Seat::Pupil(pupil)) = &mut self.seat {
            pupil.is_wandering = true;
        }
        Some(handled)
    }

    fn update_class(&mut self, action: ClassAction) -> Option<Phrase> {
        let open_question = self.open_question();
        match (self.seat.as_mut()?, action) {
            (Seat::Teacher(teacher), ClassAction::ShowInvitation) => {
                teacher.shows_invitation ^= true
            }
            (Seat::Teacher(teacher), ClassAction::Gather) => {
                teacher.calls += 1;
                teacher.shows_invitation = false;
            }
            (Seat::Pupil(pupil), ClassAction::Gather) => {
                pupil.lacks_lead |= std::mem::take(&mut pupil.is_wandering)
            }
            (Seat::Pupil(pupil), ClassAction::Vote(choice)) => match open_question {
                Some(question) => pupil.vote = Some(Vote { question, choice }),
                None => return Some(Phrase::VotingIsClosed),
            },
            (Seat::Teacher(_), ClassAction::Vote(_))
            | (Seat::Pupil(_), ClassAction::ShowInvitation) => {}
        }
        None
    }
}
