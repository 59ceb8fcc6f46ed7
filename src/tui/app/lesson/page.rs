//! The pages of the lesson, with their titles and texts.

use crate::text::{Phrase, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    Puzzle,
    Orientations,
    Divisible,
    BaseCase,
    Split,
    Centre,
    Induction,
    Code,
    Cost,
    LargeL,
    OtherBoards,
    Summary,
}

impl Page {
    /// The pages in order. Their numbers are released, as `--page`.
    pub const ALL: [Self; 12] = [
        Self::Puzzle,
        Self::Orientations,
        Self::Divisible,
        Self::BaseCase,
        Self::Split,
        Self::Centre,
        Self::Induction,
        Self::Code,
        Self::Cost,
        Self::LargeL,
        Self::OtherBoards,
        Self::Summary,
    ];

    pub fn title(self) -> Term {
        match self {
            Self::Puzzle => Term::PuzzleTitle,
            Self::Orientations => Term::OrientationsTitle,
            Self::Divisible => Term::DivisibleTitle,
            Self::BaseCase => Term::BaseCaseTitle,
            Self::Split => Term::SplitTitle,
            Self::Centre => Term::CentreTitle,
            Self::Induction => Term::InductionTitle,
            Self::Code => Term::CodeTitle,
            Self::Cost => Term::CostTitle,
            Self::LargeL => Term::LargeLTitle,
            Self::OtherBoards => Term::OtherBoardsTitle,
            Self::Summary => Term::SummaryTitle,
        }
    }

    pub fn text(self) -> Phrase {
        match self {
            Self::Puzzle => Phrase::PuzzleText,
            Self::Orientations => Phrase::OrientationsText,
            Self::Divisible => Phrase::DivisibleText,
            Self::BaseCase => Phrase::BaseCaseText,
            Self::Split => Phrase::SplitText,
            Self::Centre => Phrase::CentreText,
            Self::Induction => Phrase::InductionText,
            Self::Code => Phrase::CodeText,
            Self::Cost => Phrase::CostText,
            Self::LargeL => Phrase::LargeLText,
            Self::OtherBoards => Phrase::OtherBoardsText,
            Self::Summary => Phrase::SummaryText,
        }
    }
}
