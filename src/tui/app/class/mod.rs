//! The part of the app that deals with a class: following the teacher, wandering off, and voting.
//!
//! The teacher and each pupil have their own [`App`]. A pupil who follows copies the teacher's
//! shared state whenever it changes. A pupil who presses a key of the mode "wanders": the copying
//! stops until they come back, or the teacher recalls everyone.

mod ballots;
mod keys;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use ballots::{BallotId, Ballots, OwnVotes, Vote, VoteView};
pub use keys::Voting;

use super::multiple_choice::{MultipleChoice, Score, VoteCounts};
use super::{App, LessonSource, Mode, Settings};
use crate::text::Phrase;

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
    /// The fingerprint that is shown by clients which prefer ECDSA to Ed25519.
    pub older_fingerprint: String,
    /// Whether the server listens on loopback, so that no other machine can join.
    pub is_only_local: bool,
    /// Whether user names go into a file of results.
    pub keeps_names: bool,
}

/// The teacher's state in a class.
#[derive(Clone, Debug)]
pub struct Teacher {
    pub invitation: Arc<Invitation>,
    /// Whether the card that says how to join is on screen.
    pub shows_invitation: bool,
    pub attendance: Attendance,
    pub ballots: Arc<Ballots>,
    /// How many times the teacher has called everyone back.
    recall_count: u64,
}

/// What the server tells the teacher about the class.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attendance {
    pub joined: usize,
    pub wandering: usize,
    /// How many pupils have voted in the open ballot and then left.
    pub absent_voters: usize,
    /// Why the last client that could not get in was turned away.
    pub turned_away: Option<Phrase>,
}

/// A pupil's state in a class.
#[derive(Clone, Debug, Default)]
pub struct Pupil {
    /// Whether the pupil is exploring alone instead of following the teacher.
    pub is_wandering: bool,
    /// Whether the pupil has just joined or come back, and has yet to copy the teacher's state.
    pub needs_sync: bool,
    /// A vote that the server has yet to receive.
    pub unsent_vote: Option<Vote>,
    /// The choice that the arrows have reached, until Enter makes it a vote.
    selection: Option<Vote>,
    votes: OwnVotes,
    ballots: Arc<Ballots>,
    /// Whether a key has changed the screen since the teacher's state was last copied.
    has_own_change: bool,
    /// The teacher's `recall_count` when it was last read. A different one means a new recall.
    recalls_seen: u64,
}

/// How far a pupil has got in the ballot that is open. Choices count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VoterState {
    Undecided { choice_count: usize },
    Selected(usize),
    Voted(usize),
}

impl Pupil {
    /// What the pupil has done in the open ballot, if there is one.
    pub fn voter_state(&self) -> Option<VoterState> {
        let open = self.ballots.open()?;
        let selected = self.selection.filter(|vote| vote.ballot == open).map(|vote| vote.choice);
        Some(match (selected, self.votes.get(&open).copied()) {
            (Some(selected), voted) if voted != Some(selected) => VoterState::Selected(selected),
            (_, Some(voted)) => VoterState::Voted(voted),
            (_, None) => {
                VoterState::Undecided { choice_count: self.ballots.get(open).key.choice_count() }
            }
        })
    }

    fn marked_choice(&self) -> Option<usize> {
        match self.voter_state()? {
            VoterState::Undecided { .. } => None,
            VoterState::Selected(choice) | VoterState::Voted(choice) => Some(choice),
        }
    }
}

/// All that makes one follower's picture differ from another's.
#[derive(Clone, PartialEq)]
pub struct Viewpoint {
    size: ratatui::layout::Size,
    settings: Settings,
    own_notice: Option<Phrase>,
    voter_state: Option<VoterState>,
    questions: Vec<MultipleChoice>,
    quiz_score: Option<Score>,
}

impl ClassRole {
    /// The role for a pupil who joins this teacher's class, or `None` if this is no teacher.
    pub fn for_newcomer(&self) -> Option<Self> {
        let Self::Teacher(Teacher { recall_count, .. }) = *self else { return None };
        Some(Self::Pupil(Pupil {
            needs_sync: true,
            recalls_seen: recall_count,
            ..Pupil::default()
        }))
    }
}

impl App {
    /// Makes this the app of a teacher who has just started the server.
    pub fn lead_class(&mut self, invitation: Arc<Invitation>) {
        self.role = Some(ClassRole::Teacher(Teacher {
            invitation,
            shows_invitation: true,
            attendance: Attendance::default(),
            ballots: Arc::default(),
            recall_count: 0,
        }));
        if let LessonSource::File { course, .. } = &mut self.shared.lesson_source {
            *course = Arc::new(course.for_class());
        }
        self.settle();
    }

    /// The teacher's state, if this is a teacher's app.
    pub fn teacher(&self) -> Option<&Teacher> {
        if let Some(ClassRole::Teacher(teacher)) = &self.role { Some(teacher) } else { None }
    }

    /// The pupil's state, if this is a pupil's app.
    pub fn pupil(&self) -> Option<&Pupil> {
        if let Some(ClassRole::Pupil(pupil)) = &self.role { Some(pupil) } else { None }
    }

    /// The same, to change.
    pub fn pupil_mut(&mut self) -> Option<&mut Pupil> {
        if let Some(ClassRole::Pupil(pupil)) = &mut self.role { Some(pupil) } else { None }
    }

    /// Whether this is the app of a pupil who is following the teacher.
    pub fn is_following(&self) -> bool {
        self.pupil().is_some_and(|pupil| !pupil.is_wandering)
    }

    /// The key under which this follower's picture can be cached for others. It is `None` if the
    /// screen has anything on it that the key does not describe, such as the help.
    pub fn viewpoint(&self) -> Option<Viewpoint> {
        let pupil = self.pupil().filter(|pupil| !pupil.is_wandering && !pupil.has_own_change)?;
        self.help_page.is_none().then(|| Viewpoint {
            size: self.size,
            settings: self.settings,
            own_notice: self.own_notice.clone(),
            voter_state: pupil.voter_state(),
            questions: self.shared.mode.questions_on_show(),
            quiz_score: if let Mode::Quiz(quiz) = &self.shared.mode {
                Some(quiz.score())
            } else {
                None
            },
        })
    }

    /// Whether anything that followers see may have changed since this was last asked.
    pub fn take_unpublished_change(&mut self) -> bool {
        std::mem::take(&mut self.has_unpublished_change)
    }

    /// Stores the server's latest `attendance`, and its `counts` of votes, in the teacher's app.
    pub fn take_attendance(
        &mut self,
        attendance: Attendance,
        counts: &BTreeMap<BallotId, VoteCounts>,
    ) {
        let Some(ClassRole::Teacher(teacher)) = &mut self.role else { return };
        self.has_changed |= teacher.attendance != attendance;
        teacher.attendance = attendance;
        if change(&mut teacher.ballots, |ballots| ballots.set_counts(counts)) {
            // A vote may have come just before the answer was revealed. Followers need no news of
            // the others, whose counts are not shown yet.
            let was_unpublished = self.has_unpublished_change;
            self.settle();
            self.has_unpublished_change = was_unpublished;
        }
    }

    /// Stores the votes that the server has counted for this pupil.
    pub fn take_own_votes(&mut self, votes: OwnVotes) {
        if let Some(pupil) = self.pupil_mut().filter(|pupil| pupil.votes != votes) {
            pupil.votes = votes;
            self.settle();
        }
    }

    /// Shows a pupil what `teacher` shows, unless the pupil is wandering and has not been called back.
    pub fn follow(&mut self, teacher: &Self) {
        let (Some(ClassRole::Pupil(pupil)), Some(role)) = (&mut self.role, teacher.teacher())
        else {
            return;
        };
        pupil.needs_sync = false;
        let is_recalled =
            std::mem::replace(&mut pupil.recalls_seen, role.recall_count) != role.recall_count;
        let old_ballots = std::mem::replace(&mut pupil.ballots, Arc::clone(&role.ballots));
        if pupil.is_wandering && !is_recalled {
            if !Arc::ptr_eq(&old_ballots, &role.ballots) {
                self.settle();
            }
            return;
        }
        let was_wandering = std::mem::take(&mut pupil.is_wandering);
        pupil.has_own_change = was_wandering;
        self.shared = teacher.shared.clone();
        self.settings = self.settings.following(teacher.settings);
        self.help_page.take_if(|_| is_recalled);
        if was_wandering {
            self.shared.notice = Some(Phrase::CalledBack);
        }
        self.settle();
    }

    /// Brings the ballots and the questions on screen into line with each other.
    pub(super) fn settle_class(&mut self) {
        let settings = self.shown_settings();
        let mode = &mut self.shared.mode;
        let view = match &mut self.role {
            None => return,
            Some(ClassRole::Teacher(Teacher { ballots, .. })) => {
                change(ballots, |ballots| ballots.observe(mode, &settings));
                VoteView { ballots, own: None, marked: None }
            }
            Some(ClassRole::Pupil(Pupil { is_wandering: true, ballots, .. })) => {
                if let Some(notice) = withhold_answers(mode, ballots) {
                    self.shared.notice = Some(notice);
                }
                VoteView { ballots, own: None, marked: None }
            }
            Some(ClassRole::Pupil(pupil)) => VoteView {
                ballots: &pupil.ballots,
                own: Some(&pupil.votes),
                marked: pupil.marked_choice(),
            },
        };
        match mode {
            Mode::Lesson(lesson) => lesson.show_votes(view),
            Mode::Quiz(quiz) => quiz.show_votes(view),
            Mode::Explorer(_) | Mode::Puzzle(_) | Mode::Review(_) => {}
        }
    }
}

/// Applies `edit`, and returns whether it changed anything. If not, the pupils still hold the same
/// allocation, which is how they know that there is no news.
fn change(ballots: &mut Arc<Ballots>, edit: impl FnOnce(&mut Ballots)) -> bool {
    let mut edited = Ballots::clone(ballots);
    edit(&mut edited);
    let has_changed = edited != **ballots;
    if has_changed {
        *ballots = Arc::new(edited);
    }
    has_changed
}

/// Takes a pupil's own copy back to before any answer that the teacher has yet to reveal. Returns
/// what to tell the pupil if it had to.
fn withhold_answers(mode: &mut Mode, ballots: &Ballots) -> Option<Phrase> {
    let rejoin = ClassRole::key_to_recall();
    match mode {
        Mode::Lesson(lesson) => lesson
            .go_back_before_answer(|question| ballots.withholds(question))
            .then(|| Phrase::AnswerIsWithheldOnPage { rejoin, skip: keys::key_to_skip_page() }),
        Mode::Quiz(quiz) if ballots.could_be_spoiled_by_quiz(quiz.seed()) => quiz
            .hide_answer(|question| ballots.withholds(question))
            .then_some(Phrase::AnswerIsWithheld { rejoin }),
        _ => None,
    }
}
