//! Types by which the lesson and the quiz describe their questions, and receive a class's votes.

use super::Round;
use crate::board::tiling::Tiling;
use crate::lesson::multiple_choice::{MultipleChoice, Score, VoteRound};

/// The location of a question in a lesson or a quiz. Pages and questions count from 0.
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
    /// The viewer's own vote, if they answer by voting and not by choosing on this screen.
    pub own: Option<OwnVote>,
}

/// One voter's choice on a question, and their score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OwnVote {
    /// The choice that is marked as theirs.
    pub marked: Option<usize>,
    /// The choice that counts for their score, once the answer has been revealed.
    pub scored: Option<usize>,
    /// Their score over all questions.
    pub score: Score,
}
