//! The questions of each round. A seed gives the same ones in every release.

mod code;
mod cost;
mod replay;

use super::question::{CHOICE_COUNT, Question};
use crate::board::tiling::Tiling;
use crate::text::notation::Notation;
use crate::tui::app::random::Random;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Round {
    /// What the replay does next.
    #[default]
    Replay,
    /// Counts, depth, the base case and the recurrence.
    Cost,
    /// A call's arguments, and the mistake behind a board.
    Code,
}

impl Round {
    pub fn number(self) -> usize {
        self as usize + 1
    }

    pub fn next(self) -> Option<Self> {
        match self {
            Self::Replay => Some(Self::Cost),
            Self::Cost => Some(Self::Code),
            Self::Code => None,
        }
    }

    pub fn questions(self, tiling: &Tiling, seed: u64, notation: Notation) -> Vec<Question> {
        let random = &mut Random::new(seed);
        match self {
            Self::Replay => replay::questions(tiling, notation, random),
            Self::Cost => spread_answers(cost::questions(tiling, random), random),
            Self::Code => {
                let questions = spread_answers(code::questions(notation, random), random);
                code::without_repeats(questions, notation, random)
            }
        }
    }
}

/// Shuffles each question's choices so that every place has the right one equally often.
fn spread_answers(mut questions: Vec<Question>, random: &mut Random) -> Vec<Question> {
    let mut places: Vec<_> = (0..questions.len()).map(|index| index % CHOICE_COUNT).collect();
    random.shuffle(&mut places);
    for (question, place) in questions.iter_mut().zip(places) {
        random.shuffle(&mut question.choices);
        let right = question.right_index();
        question.choices.swap(right, place);
    }
    questions
}
