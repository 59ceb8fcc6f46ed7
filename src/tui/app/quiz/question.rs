//! One question of the quiz, with its choices and the words for each.

use crate::board::tiling::{Quadrant, SubBoard, Tiling};
use crate::replay::Call;
use crate::replay::program::Slip;
use crate::text::Phrase;

pub const CHOICE_COUNT: usize = 4;

/// What a choice says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// The next tromino lacks this cell.
    Facing(Quadrant),
    /// This call places the next tromino.
    Call(Call),
    Words(Phrase),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub answer: Answer,
    /// The mistake behind it, unless it is the right one.
    pub mistake: Option<Phrase>,
}

impl Choice {
    pub fn right(words: Phrase) -> Self {
        Self { answer: Answer::Words(words), mistake: None }
    }

    pub fn wrong(words: Phrase, mistake: Phrase) -> Self {
        Self { answer: Answer::Words(words), mistake: Some(mistake) }
    }
}

/// What the picture beside a question shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The replay, stopped just before this sub-board's tromino is placed.
    NextTromino(SubBoard),
    /// The same, where the question is which sub-board comes next.
    NextSubBoard(SubBoard),
    FinishedBoard,
    /// A call that is about to make its call on this quadrant.
    Call {
        caller: SubBoard,
        quadrant: Quadrant,
    },
    /// The board that a program with this slip prints.
    SlippedBoard(Slip),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    pub tiling: Tiling,
    pub subject: Subject,
    pub prompt: Phrase,
    pub choices: [Choice; CHOICE_COUNT],
    /// Why the right choice is right.
    pub reason: Phrase,
}

impl Question {
    pub fn right_index(&self) -> usize {
        self.choices.iter().position(|choice| choice.mistake.is_none()).unwrap_or(0)
    }

    /// The step that the question is about, if the replay stops for it.
    pub fn step(&self) -> Option<u128> {
        match self.subject {
            Subject::NextTromino(next) | Subject::NextSubBoard(next) => Some(next.number()),
            Subject::FinishedBoard | Subject::Call { .. } | Subject::SlippedBoard(_) => None,
        }
    }
}
