//! The questions that a teacher has put to the class, and how the class voted on them.
//!
//! Each time a question is asked afresh it gets a [`Ballot`]. The server knows who voted for what.
//! A screen knows only the counts, and its own pupil's votes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::tui::app::multiple_choice::{
    MultipleChoice, QuestionId, QuestionText, Score, VoteCounts, VoteRound,
};
use crate::tui::app::{Mode, Settings};

/// A ballot's place among all that the class has held.
pub type BallotId = usize;

/// One pupil's choice in each ballot in which they voted. Choices count from 0.
pub type OwnVotes = BTreeMap<BallotId, usize>;

/// Under a question, the bars of this many rounds are shown.
const ROUNDS_SHOWN: usize = 2;

/// One round of voting on one question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ballot {
    pub id: QuestionId,
    pub text: Arc<QuestionText>,
    /// Which choices are right.
    pub key: MultipleChoice,
    pub counts: VoteCounts,
    is_revealed: bool,
}

impl Ballot {
    /// How many pupils have voted.
    pub fn vote_count(&self) -> usize {
        self.counts.iter().sum()
    }
}

/// A pupil's choice in one ballot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vote {
    pub ballot: BallotId,
    pub choice: usize,
}

/// Every ballot of a class so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ballots {
    ballots: Vec<Ballot>,
    open: Option<BallotId>,
    /// The questions whose answer the teacher has shown, with or without a vote.
    revealed: BTreeSet<QuestionId>,
    /// The seeds of the quizzes that the teacher has opened.
    quiz_seeds: BTreeSet<u64>,
    is_quiz_on_show: bool,
}

impl Ballots {
    /// Opens and closes ballots to match the teacher's screen. A question that was left before its
    /// answer was revealed goes on with the same ballot, so that a stray key loses no votes.
    pub(super) fn observe(&mut self, mode: &Mode, settings: &Settings) {
        for id in mode.revealed_questions() {
            self.revealed.insert(id);
            let own = self.ballots.iter_mut().filter(|ballot| ballot.id == id);
            own.for_each(|ballot| ballot.is_revealed = true);
        }
        self.open = mode.open_question().map(|(id, key)| {
            let is_unfinished = |ballot: &Ballot| ballot.id == id && !ballot.is_revealed;
            self.ballots.iter().position(is_unfinished).unwrap_or_else(|| {
                let text = Arc::new(mode.open_question_text(settings));
                let counts = VoteCounts::default();
                self.ballots.push(Ballot { id, text, key, counts, is_revealed: false });
                self.ballots.len() - 1
            })
        });
        self.is_quiz_on_show = matches!(mode, Mode::Quiz(_));
        if let Mode::Quiz(quiz) = mode {
            self.quiz_seeds.insert(quiz.seed());
        }
    }

    /// Stores the server's counts.
    pub fn set_counts(&mut self, counts: &BTreeMap<BallotId, VoteCounts>) {
        for (&id, &counts) in counts {
            self.ballots.get_mut(id).into_iter().for_each(|ballot| ballot.counts = counts);
        }
    }

    /// The ballot that takes votes now, if one does.
    pub fn open(&self) -> Option<BallotId> {
        self.open
    }

    /// The ballot `id`.
    pub fn get(&self, id: BallotId) -> &Ballot {
        &self.ballots[id]
    }

    /// Which round of its question the ballot is, counted from 1. A ballot in which nobody voted,
    /// as when the teacher only pages past the question, is no round.
    pub fn round_of(&self, id: BallotId) -> usize {
        let question = self.ballots[id].id;
        1 + self.with_votes().filter(|&(own, ballot)| own < id && ballot.id == question).count()
    }

    /// The ballots in which anyone voted, in the order in which they were held.
    pub fn with_votes(&self) -> impl DoubleEndedIterator<Item = (BallotId, &Ballot)> {
        self.ballots.iter().enumerate().filter(|(_, ballot)| ballot.vote_count() > 0)
    }

    /// Whether a pupil's own copy must keep the answer to `question` hidden.
    pub(super) fn withholds(&self, question: QuestionId) -> bool {
        !self.revealed.contains(&question)
            || self.open.is_some_and(|open| self.ballots[open].id == question)
    }

    /// Whether a pupil's quiz with `seed` could give away the teacher's answers. While the teacher
    /// holds a quiz any could, since quizzes have questions in common.
    pub(super) fn could_be_spoiled_by_quiz(&self, seed: u64) -> bool {
        self.is_quiz_on_show || self.quiz_seeds.contains(&seed)
    }

    fn revealed_rounds(&self, question: QuestionId) -> impl Iterator<Item = (BallotId, &Ballot)> {
        self.with_votes().filter(move |(_, ballot)| ballot.id == question && ballot.is_revealed)
    }
}

/// The votes as one viewer may see them.
#[derive(Clone, Copy)]
pub struct VoteView<'a> {
    pub ballots: &'a Ballots,
    /// The viewer's own votes, if the viewer is a pupil who follows the teacher.
    pub own: Option<&'a OwnVotes>,
    /// The choice that such a pupil has marked in the open ballot.
    pub marked: Option<usize>,
}

impl VoteView<'_> {
    /// Whether the screen shows a pupil's own choices in place of the teacher's.
    pub fn is_voter(&self) -> bool {
        self.own.is_some()
    }

    /// The latest rounds of `question` whose results are out.
    pub fn rounds(&self, question: QuestionId) -> Vec<VoteRound> {
        let numbered = (1..).zip(self.ballots.revealed_rounds(question));
        let mut rounds: Vec<_> = numbered
            .map(|(number, (_, ballot))| VoteRound { number, counts: ballot.counts })
            .collect();
        rounds.split_off(rounds.len().saturating_sub(ROUNDS_SHOWN))
    }

    /// The choice to show as the viewer's: the one marked while `question` is open, and after that
    /// their last vote on it.
    pub fn choice(&self, question: QuestionId) -> Option<usize> {
        let is_open = self.ballots.open.is_some_and(|open| self.ballots.get(open).id == question);
        if is_open { self.marked } else { self.revealed_votes(question).last() }
    }

    /// The vote that counts for the viewer's score. Later rounds come after the answer was shown.
    pub fn first_vote(&self, question: QuestionId) -> Option<usize> {
        self.revealed_votes(question).next()
    }

    /// A voter's score over all the questions whose answers are out.
    pub fn score(&self) -> Option<Score> {
        let mut score = Score::default();
        let mut counted = BTreeSet::new();
        for (&id, &choice) in self.own? {
            let Some(ballot) = self.ballots.ballots.get(id) else { continue };
            if ballot.is_revealed && !ballot.key.is_poll() && counted.insert(ballot.id) {
                score.answered += 1;
                score.right += usize::from(ballot.key.is_right(choice));
            }
        }
        Some(score)
    }

    fn revealed_votes(&self, question: QuestionId) -> impl Iterator<Item = usize> {
        self.ballots.revealed_rounds(question).filter_map(|(id, _)| self.own?.get(&id).copied())
    }
}
