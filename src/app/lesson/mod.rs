//! The lesson: ten pages, each with a few beats that a clicker plays before it turns the page.

mod pictures;

use super::{Action, Activity, Context, Replay};
use crate::text::{Phrase, Term};
use crate::tiling::{Order, Place, Quadrant, Statement, Tiling, trominoes_in};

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
const PAGES: [(Page, Term, Phrase); 10] = [
    (Page::Puzzle, Term::PuzzleTitle, Phrase::PuzzleText),
    (Page::Orientations, Term::OrientationsTitle, Phrase::OrientationsText),
    (Page::Divisible, Term::DivisibleTitle, Phrase::DivisibleText),
    (Page::BaseCase, Term::BaseCaseTitle, Phrase::BaseCaseText),
    (Page::Split, Term::SplitTitle, Phrase::SplitText),
    (Page::Centre, Term::CentreTitle, Phrase::CentreText),
    (Page::Induction, Term::InductionTitle, Phrase::InductionText),
    (Page::Code, Term::CodeTitle, Phrase::CodeText),
    (Page::Cost, Term::CostTitle, Phrase::CostText),
    (Page::LargeL, Term::LargeLTitle, Phrase::LargeLText),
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

    pub fn title(&self) -> Term {
        PAGES[self.page].1
    }

    pub fn text(&self) -> Phrase {
        PAGES[self.page].2.clone()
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
                (place.sub().depth() == 0, matches!(place.statement(), Statement::Mark(_)));
            let is_main = is_mark || place.statement() == Statement::TakeNumber;
            if is_outer
                || place.statement() == Statement::Return
                || (is_main && place.counter() == 2)
            {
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
        let quadrant = |index: u32| super::quadrant_term(Quadrant::ALL[index as usize]);
        let key = |activity| Context::Explorer.key_for(Action::Open(activity));
        let hole_quadrant = || tiling.whole().tromino().orientation() as u32;
        Some(match (self.kind(), beat) {
            (Page::Puzzle, 0) => Phrase::PuzzleBare,
            (Page::Puzzle, _) => Phrase::PuzzleCovered,
            (Page::Orientations, 0) => Phrase::Lacks { quadrant: quadrant(hole_quadrant()) },
            (Page::Orientations, _) => {
                Phrase::BoardCount { k: tiling.k(), count: tiling.side().pow(2) }
            }
            (Page::Divisible, 0) => Phrase::DivisibleStart,
            (Page::Divisible, _) => {
                Phrase::Divides { k: beat, sum: sum_of_fours(beat), count: trominoes_in(beat) }
            }
            (Page::BaseCase, 0) => Phrase::BaseCase,
            (Page::BaseCase, 1) => Phrase::BaseCaseNext,
            (Page::BaseCase, _) => Phrase::BaseCaseCovered,
            (Page::Split, 0) => Phrase::SplitInFour,
            (Page::Split, _) => Phrase::OnlyOneHasHole { quadrant: quadrant(hole_quadrant()) },
            (Page::Centre, 0) => Phrase::CentrePlaced,
            (Page::Centre, _) if beat - 1 == hole_quadrant() => {
                Phrase::HoleIsDefect { quadrant: quadrant(beat - 1) }
            }
            (Page::Centre, _) => Phrase::HoleIsCorner { quadrant: quadrant(beat - 1) },
            (Page::Induction, 4) => Phrase::InductionDone,
            (Page::Induction, _) => Phrase::QuadrantCovered { quadrant: quadrant(beat) },
            (Page::Code, _) => return None,
            (Page::Cost, _) => {
                Phrase::LevelsSoFar { side: 1 << (K - beat), sum: sum_of_fours(beat + 1) }
            }
            (Page::LargeL, 2) => {
                Phrase::TheEnd { quiz: key(Activity::Quiz), puzzle: key(Activity::Puzzle) }
            }
            (Page::LargeL, _) => {
                Phrase::LargeL { side: 1 << (K - 1 - beat), count: 4u64.pow(K - 1 - beat) }
            }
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
