//! The lesson: ten pages, each with a few beats that a clicker plays before it turns the page.

mod pictures;

use super::{Action, Activity, Context, Replay};
use crate::text::{Phrase, Word};
use crate::tiling::{Line, Order, Place, Quadrant, Tiling, trominoes_in};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Page {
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
}

/// Each page with its title and its text.
const PAGES: [(Page, Word, Word); 10] = [
    (Page::Puzzle, Word::PuzzleTitle, Word::PuzzleText),
    (Page::Orientations, Word::OrientationsTitle, Word::OrientationsText),
    (Page::Divisible, Word::DivisibleTitle, Word::DivisibleText),
    (Page::BaseCase, Word::BaseCaseTitle, Word::BaseCaseText),
    (Page::Split, Word::SplitTitle, Word::SplitText),
    (Page::Centre, Word::CentreTitle, Word::CentreText),
    (Page::Induction, Word::InductionTitle, Word::InductionText),
    (Page::Code, Word::CodeTitle, Word::CodeText),
    (Page::Cost, Word::CostTitle, Word::CostText),
    (Page::LargeL, Word::LargeLTitle, Word::LargeLText),
];

/// The size of the largest board in the lesson.
const K: u32 = 3;

#[derive(Clone, Debug)]
pub struct Lesson {
    page: usize,
    beat: usize,
    /// Smaller boards are this one zoomed out, so the defect keeps its place from page to page.
    board: Tiling,
}

impl Lesson {
    pub const K: u32 = K;
    pub const PAGE_COUNT: usize = PAGES.len();

    pub fn new(tiling: &Tiling, page: usize) -> Self {
        Self { page: page.min(Self::PAGE_COUNT - 1), beat: 0, board: tiling.resized(K) }
    }

    /// The page, from 0.
    pub fn page(&self) -> usize {
        self.page
    }

    /// The beat within the page, from 0.
    pub fn beat(&self) -> usize {
        self.beat
    }

    pub fn title(&self) -> Word {
        PAGES[self.page].1
    }

    pub fn text(&self) -> Word {
        PAGES[self.page].2
    }

    fn kind(&self) -> Page {
        PAGES[self.page].0
    }

    pub fn beat_count(&self) -> usize {
        match self.kind() {
            Page::Puzzle | Page::Split => 2,
            Page::BaseCase | Page::Cost | Page::LargeL => 3,
            Page::Orientations | Page::Divisible => 4,
            Page::Centre | Page::Induction => 5,
            Page::Code => self.code_tour().len(),
        }
    }

    /// The board from which every page's is made.
    pub fn full_board(&self) -> Tiling {
        self.board
    }

    /// The board on show.
    pub fn tiling(&self) -> Tiling {
        self.board.resized(match (self.kind(), self.beat) {
            (Page::BaseCase, 0) => 0,
            (Page::BaseCase, _) | (Page::Orientations, 0 | 1) => 1,
            (Page::Orientations, 2) | (Page::Code, _) => 2,
            _ => K,
        })
    }

    /// On the page about the code, the line that has been reached.
    pub fn code(&self) -> Option<Replay> {
        (self.kind() == Page::Code)
            .then(|| Replay::at_line(self.tiling(), self.code_tour()[self.beat]))
    }

    /// From the first line until the outer call uses its `t` after the counter has moved on, with
    /// only the main lines of the first inner call.
    fn code_tour(&self) -> Vec<Place> {
        let (tiling, mut tour) = (self.tiling(), Vec::new());
        for place in std::iter::successors(Some(Place::start(&tiling)), |place| place.next(&tiling))
        {
            let (is_outer, is_mark) =
                (place.sub().depth() == 0, matches!(place.line(), Line::Mark(_)));
            let is_main = is_mark || place.line() == Line::TakeNumber;
            if is_outer || place.line() == Line::Return || (is_main && place.counter() == 2) {
                tour.push(place);
            }
            if is_outer && is_mark && place.counter() > 1 {
                break;
            }
        }
        tour
    }

    /// What this beat shows; `None` on the page about the code, which is narrated like any line.
    pub fn caption(&self) -> Option<Phrase> {
        let (tiling, beat) = (self.tiling(), self.beat as u32);
        let quadrant = |index: u32| super::quadrant_word(Quadrant::ALL[index as usize]);
        let key = |activity| Context::Explorer.key_for(Action::Open(activity));
        let hole_quadrant = || tiling.whole().tromino().orientation() as u32;
        Some(match (self.kind(), beat) {
            (Page::Puzzle, 0) => Phrase::Word(Word::PuzzleBare),
            (Page::Puzzle, _) => Phrase::Word(Word::PuzzleCovered),
            (Page::Orientations, 0) => Phrase::Lacks(quadrant(hole_quadrant())),
            (Page::Orientations, _) => Phrase::BoardCount(tiling.k(), tiling.side().pow(2)),
            (Page::Divisible, 0) => Phrase::Word(Word::DivisibleStart),
            (Page::Divisible, _) => Phrase::Divides(beat, sum_of_fours(beat), trominoes_in(beat)),
            (Page::BaseCase, 0) => Phrase::Word(Word::BaseCase),
            (Page::BaseCase, 1) => Phrase::Word(Word::BaseCaseNext),
            (Page::BaseCase, _) => Phrase::Word(Word::BaseCaseCovered),
            (Page::Split, 0) => Phrase::Word(Word::SplitInFour),
            (Page::Split, _) => Phrase::OnlyOneHasHole(quadrant(hole_quadrant())),
            (Page::Centre, 0) => Phrase::Word(Word::CentrePlaced),
            (Page::Centre, _) if beat - 1 == hole_quadrant() => {
                Phrase::HoleIsDefect(quadrant(beat - 1))
            }
            (Page::Centre, _) => Phrase::HoleIsCorner(quadrant(beat - 1)),
            (Page::Induction, 4) => Phrase::Word(Word::InductionDone),
            (Page::Induction, _) => Phrase::QuadrantCovered(quadrant(beat)),
            (Page::Code, _) => return None,
            (Page::Cost, _) => Phrase::LevelsSoFar(1 << (K - beat), sum_of_fours(beat + 1)),
            (Page::LargeL, 2) => Phrase::TheEnd(key(Activity::Quiz), key(Activity::Puzzle)),
            (Page::LargeL, _) => Phrase::LargeL(1 << (K - 1 - beat), 4u64.pow(K - 1 - beat)),
        })
    }

    pub fn update(&mut self, action: Action) {
        let last_page = Self::PAGE_COUNT - 1;
        match action {
            Action::Next if self.beat + 1 < self.beat_count() => self.beat += 1,
            Action::Next | Action::Skip if self.page < last_page => self.turn_to(self.page + 1),
            Action::Previous if self.beat > 0 => self.beat -= 1,
            Action::Previous if self.page > 0 => {
                self.turn_to(self.page - 1);
                self.beat = self.beat_count() - 1;
            }
            Action::SkipBack => self.turn_to(self.page.saturating_sub(1)),
            Action::First => self.turn_to(0),
            Action::Last => self.turn_to(last_page),
            Action::Move(direction) => {
                let shown = self.tiling();
                if direction.from(shown.defect(), 1, shown.side() - 1) != shown.defect() {
                    let defect = direction.from(
                        self.board.defect(),
                        1 << (K - shown.k()),
                        self.board.side() - 1,
                    );
                    self.board = Tiling::clamped(K, defect);
                    self.beat = self.beat.min(self.beat_count() - 1);
                }
            }
            _ => {}
        }
    }

    fn turn_to(&mut self, page: usize) {
        (self.page, self.beat) = (page, 0);
    }

    fn last_step_of_quadrant(&self, index: usize) -> u128 {
        self.tiling().whole().child(Quadrant::ALL[index]).last_step(Order::Depth)
    }
}

/// `1 + 4 + 16`, for three terms.
fn sum_of_fours(terms: u32) -> String {
    (0..terms).map(|power| 4u64.pow(power).to_string()).collect::<Vec<_>>().join(" + ")
}
