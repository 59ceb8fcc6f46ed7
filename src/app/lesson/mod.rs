//! The lesson: ten pages, each with a few beats that a clicker plays before it turns the page.

mod page;
mod pictures;

use std::rc::Rc;

use super::action::{Action, Activity, CommonAction, Direction, LessonAction};
use super::{InputDevice, keymap};
use crate::run::{BoardFacts, Recursion, Replay, quadrant_term};
use crate::text::{Phrase, Term};
use crate::tiling::{Order, Quadrant, Statement, Tiling, trominoes_in};
use page::Page;

#[derive(Clone, Debug)]
pub struct Lesson {
    page_index: usize,
    beat: usize,
    /// Smaller boards are this one zoomed out, so the defect keeps its place from page to page.
    full_board: Tiling,
}

impl Lesson {
    /// The size of the largest board in the lesson.
    pub const K: u32 = 3;
    pub const PAGE_COUNT: usize = Page::ALL.len();

    pub fn new(tiling: &Tiling) -> Self {
        Self { page_index: 0, beat: 0, full_board: tiling.resized(Self::K) }
    }

    /// The page, counted from 0.
    pub fn page_index(&self) -> usize {
        self.page_index
    }

    /// The beat within the page, counted from 0.
    pub fn beat(&self) -> usize {
        self.beat
    }

    pub fn title(&self) -> Term {
        self.page().title()
    }

    pub fn text(&self) -> Phrase {
        self.page().text()
    }

    fn page(&self) -> Page {
        Page::ALL[self.page_index]
    }

    pub fn beat_count(&self) -> usize {
        match self.page() {
            Page::Puzzle | Page::Split => 2,
            Page::BaseCase | Page::Cost | Page::LargeL => 3,
            Page::Orientations | Page::Divisible => 4,
            Page::Centre | Page::Induction => 5,
            Page::Code => self.code_tour().len(),
        }
    }

    /// The board from which every page's is made.
    pub fn full_board(&self) -> Tiling {
        self.full_board
    }

    /// The board on show.
    pub fn board(&self) -> BoardFacts {
        self.tiling().into()
    }

    fn tiling(&self) -> Tiling {
        self.full_board.resized(match (self.page(), self.beat) {
            (Page::BaseCase, 0) => 0,
            (Page::BaseCase, _) | (Page::Orientations, 0 | 1) => 1,
            (Page::Orientations, 2) | (Page::Code, _) => 2,
            _ => Self::K,
        })
    }

    /// On the page about the code, the line that has been reached.
    pub fn code(&self) -> Option<Replay> {
        (self.page() == Page::Code).then(|| self.code_tour().swap_remove(self.beat))
    }

    /// The lines from the first until the outer call uses its `t` after the counter has moved on.
    /// Of the first inner call, only the main lines are among them.
    fn code_tour(&self) -> Vec<Replay> {
        let mut replay = Replay::new(Rc::new(Recursion(self.tiling())), 0, Order::Depth);
        let mut tour = Vec::new();
        loop {
            replay.next_line();
            let moment = replay.moment();
            let statement = moment.line.map(|line| line.statement);
            let is_outer = moment.stack.len() == 1;
            let is_mark = matches!(statement, Some(Statement::Mark(_)));
            let is_main = is_mark || statement == Some(Statement::TakeNumber);
            let is_first_inner = moment.counter == 2;
            if is_outer || statement == Some(Statement::Return) || (is_main && is_first_inner) {
                tour.push(replay.clone());
            }
            if is_outer && is_mark && moment.counter > 1 {
                return tour;
            }
        }
    }

    /// What this beat shows. The page about the code has none, as it is narrated like any line.
    pub fn caption(&self, device: InputDevice) -> Option<Phrase> {
        let tiling = self.tiling();
        let beat = self.beat as u32;
        let keys = keymap::lesson(device).keys_for_hint(Term::HintDefect);
        let defect_quadrant = || tiling.whole().tromino().orientation();
        let key = |activity| {
            keymap::explorer(device).key_for(Action::Common(CommonAction::Open(activity)))
        };
        Some(match (self.page(), beat) {
            (Page::Puzzle, 0) => Phrase::PuzzleBare { keys },
            (Page::Puzzle, _) => Phrase::PuzzleCovered,
            (Page::Orientations, 0) => {
                Phrase::Lacks { keys, quadrant: quadrant_term(defect_quadrant()) }
            }
            (Page::Orientations, _) => {
                Phrase::BoardCount { keys, k: tiling.k(), count: tiling.side().pow(2) }
            }
            (Page::Divisible, 0) => Phrase::DivisibleStart,
            (Page::Divisible, k) => {
                Phrase::Divides { k, sum: sum_of_fours(k), count: trominoes_in(k) }
            }
            (Page::BaseCase, 0) => Phrase::BaseCase,
            (Page::BaseCase, 1) => Phrase::BaseCaseNext,
            (Page::BaseCase, _) => Phrase::BaseCaseCovered,
            (Page::Split, 0) => Phrase::SplitInFour,
            (Page::Split, _) => {
                Phrase::OnlyOneHasHole { quadrant: quadrant_term(defect_quadrant()) }
            }
            (Page::Centre, 0) => Phrase::CentrePlaced,
            (Page::Centre, _) => {
                let shown = Quadrant::ALL[self.beat - 1];
                let quadrant = quadrant_term(shown);
                if shown == defect_quadrant() {
                    Phrase::HoleIsDefect { quadrant }
                } else {
                    Phrase::HoleIsCorner { quadrant }
                }
            }
            (Page::Induction, _) => match Quadrant::ALL.get(self.beat) {
                Some(&shown) => Phrase::QuadrantCovered { quadrant: quadrant_term(shown) },
                None => Phrase::InductionDone,
            },
            (Page::Code, _) => return None,
            (Page::Cost, depth) => {
                Phrase::LevelsSoFar { side: 1 << (Self::K - depth), sum: sum_of_fours(depth + 1) }
            }
            (Page::LargeL, 2) => Phrase::TheEnd {
                leave: keymap::lesson(device).keys_for_hint(Term::HintLeave),
                quiz: key(Activity::Quiz),
                puzzle: key(Activity::Puzzle),
            },
            (Page::LargeL, _) => {
                let block_level = self.large_l_level();
                Phrase::LargeL { side: 1 << block_level, count: 4u64.pow(block_level) }
            }
        })
    }

    /// On the last page, the level of the blocks that make the large Ls.
    fn large_l_level(&self) -> u32 {
        Self::K - 1 - self.beat as u32
    }

    pub(super) fn update(&mut self, action: LessonAction) {
        let is_last_page = self.page_index + 1 == Self::PAGE_COUNT;
        match action {
            LessonAction::Next if self.beat + 1 < self.beat_count() => self.beat += 1,
            LessonAction::Next | LessonAction::NextPage if is_last_page => {}
            LessonAction::Next | LessonAction::NextPage => self.turn_to(self.page_index + 1),
            LessonAction::Previous if self.beat > 0 => self.beat -= 1,
            LessonAction::Previous if self.page_index == 0 => {}
            LessonAction::Previous => {
                self.turn_to(self.page_index - 1);
                self.beat = self.beat_count() - 1;
            }
            LessonAction::PreviousPage => self.turn_to(self.page_index.saturating_sub(1)),
            LessonAction::FirstPage => self.turn_to(0),
            LessonAction::LastPage => self.turn_to(Self::PAGE_COUNT - 1),
            LessonAction::Move(direction) => self.move_defect(direction),
        }
    }

    /// Goes to the first beat of the page at `index`.
    pub fn turn_to(&mut self, index: usize) {
        self.page_index = index.min(Self::PAGE_COUNT - 1);
        self.beat = 0;
    }

    /// Moves the defect by one cell of the board on show, which may be several of the full board.
    fn move_defect(&mut self, direction: Direction) {
        let shown = self.tiling();
        if direction.from(shown.defect(), 1, shown.size()) == shown.defect() {
            return;
        }
        let distance = self.full_board.side() / shown.side();
        let defect = direction.from(self.full_board.defect(), distance, self.full_board.size());
        self.full_board = Tiling::clamped(Self::K, defect);
        self.beat = self.beat.min(self.beat_count() - 1);
    }
}

/// The first powers of four as a sum, such as `1 + 4 + 16` for three terms.
fn sum_of_fours(terms: u32) -> String {
    (0..terms).map(|power| 4u64.pow(power).to_string()).collect::<Vec<_>>().join(" + ")
}
