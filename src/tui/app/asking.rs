//! What the modes that ask questions tell of them, and how they are told of votes.

use super::Round;
use crate::board::tiling::Tiling;
use crate::lesson::multiple_choice::{MultipleChoice, Score, VoteRound};

/// Where a question is asked. Pages and questions count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuestionPlace {
    InLesson { page: usize, index: usize },
    InQuiz { tiling: Tiling, seed: u64, round: Round, index: usize },
}

/// A question that is on the screen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AskedQuestion {
    pub place: QuestionPlace,
    pub state: MultipleChoice,
}

/// The words of a question, as plain text.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct QuestionText {
    pub prompt: String,
    pub choices: Vec<String>,
}

/// The votes on one question, as one viewer is shown them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The rounds whose bars are shown.
    pub rounds: Vec<VoteRound>,
    /// The viewer's own part, if their vote takes the place of an answer made on this screen.
    pub own: Option<OwnVote>,
}

/// One voter's part in a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OwnVote {
    /// The choice that is marked as theirs.
    pub marked: Option<usize>,
    /// The choice that counts for their score, once the answer is out.
    pub scored: Option<usize>,
    /// Their score over all questions.
    pub score: Score,
}
