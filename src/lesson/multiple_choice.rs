//! The state of a multiple-choice question on the screen, in a lesson or in the quiz.

use crate::text::Phrase;

/// How many of someone's answers were right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub right: usize,
    pub answered: usize,
}

/// How many have voted for each choice of a question.
pub type VoteCounts = [usize; MultipleChoice::MAX_CHOICES];

/// The result of one round of voting. Rounds are numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VoteRound {
    pub number: usize,
    pub counts: VoteCounts,
}

/// The votes for one choice in one round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VoteBar {
    pub votes: usize,
    /// All the votes of that round.
    pub total: usize,
    /// The round's number, if there has been more than one.
    pub round: Option<usize>,
    pub is_latest: bool,
    pub is_right: bool,
}

/// A question's state: which choices are right, which is chosen, and whether the answer has been
/// revealed. The text of the choices is kept by the lesson or the quiz.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MultipleChoice {
    is_right: Vec<bool>,
    pub chosen: Option<usize>,
    pub is_revealed: bool,
    /// The rounds of voting whose bars are shown.
    pub rounds: Vec<VoteRound>,
    /// The pupil's score, if `chosen` is a pupil's vote.
    pub voter_score: Option<Score>,
}

/// How a choice is marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChoiceMark {
    None,
    /// It has been chosen, and nothing is said about whether it is right.
    Chosen,
    Right,
    /// It has been chosen, and is wrong.
    Wrong,
}

impl MultipleChoice {
    /// The limit on choices, since each is picked with a digit key.
    pub const MAX_CHOICES: usize = 9;

    /// Makes an unanswered question, with a choice for each entry of `is_right`.
    pub fn new(is_right: Vec<bool>) -> Self {
        Self { is_right, chosen: None, is_revealed: false, rounds: Vec::new(), voter_score: None }
    }

    /// Adds a choice, and returns its index.
    pub fn add_choice(&mut self, is_right: bool) -> usize {
        self.is_right.push(is_right);
        self.is_right.len() - 1
    }

    /// How many choices there are.
    pub fn choice_count(&self) -> usize {
        self.is_right.len()
    }

    /// Whether the question asks for an opinion, so that no choice is right or wrong.
    pub fn is_poll(&self) -> bool {
        !self.is_right.contains(&true)
    }

    /// Whether the choice at `index` is right.
    pub fn is_right(&self, index: usize) -> bool {
        self.is_right.get(index) == Some(&true)
    }

    /// The bars for the choice at `index`, one for each round. The latest round comes last.
    pub fn bars(&self, index: usize) -> Vec<VoteBar> {
        let latest = self.rounds.last().map_or(0, |round| round.number);
        let bar = |round: &VoteRound| VoteBar {
            votes: round.counts[index],
            total: round.counts.iter().sum(),
            round: (latest > 1).then_some(round.number),
            is_latest: round.number == latest,
            is_right: self.is_revealed && self.is_right(index),
        };
        self.rounds.iter().map(bar).collect()
    }

    /// Describes in a sentence how a class did, given its vote `counts`.
    pub fn describe_votes(&self, counts: &VoteCounts) -> Phrase {
        let count = counts.iter().sum();
        let right = (0..).zip(counts).filter(|&(index, _)| self.is_right(index));
        match right.map(|(_, votes)| votes).sum() {
            _ if self.is_poll() => Phrase::VotesWereCast { count },
            right => Phrase::ClassResult { right, count },
        }
    }

    /// Describes the last round of voting: how the viewer did if they voted, or else how the class
    /// did. Until the answer is revealed, it gives only the number of votes.
    pub fn describe_result(&self) -> Option<Phrase> {
        let round = self.rounds.last()?;
        if !self.is_revealed && !self.is_poll() {
            return Some(Phrase::AnswerIsToCome { count: round.counts.iter().sum() });
        }
        Some(match self.chosen.zip(self.voter_score).filter(|_| !self.is_poll()) {
            Some((chosen, Score { right, answered })) if self.is_right(chosen) => {
                Phrase::YouWereRight { right, answered }
            }
            Some((_, Score { right, answered })) => Phrase::YouWereWrong { right, answered },
            None => self.describe_votes(&round.counts),
        })
    }

    /// The mark of the choice at `index`. It gives nothing away until the answer is revealed.
    pub fn mark(&self, index: usize) -> ChoiceMark {
        let is_chosen = self.chosen == Some(index);
        match (self.is_revealed && !self.is_poll(), is_chosen) {
            (true, _) if self.is_right[index] => ChoiceMark::Right,
            (true, true) => ChoiceMark::Wrong,
            (false, true) => ChoiceMark::Chosen,
            (_, false) => ChoiceMark::None,
        }
    }
}
