//! The lesson: pages of a few beats each, which a clicker plays before it turns the page.

mod page;
mod pictures;
mod script;

pub use script::{Beat, Exhibit};

use super::Settings;
use super::action::{Direction, LessonAction};
use crate::board::chessboard::Chessboard;
use crate::board::tiling::Tiling;
use crate::text::{Phrase, Term};
use page::Page;
use script::Storyboard;

#[derive(Clone, Debug)]
pub struct Lesson {
    page_index: usize,
    beat_index: usize,
    /// Smaller boards are this one zoomed out, so the defect keeps its place from page to page.
    full_board: Tiling,
    /// The board of another size on which the defect was last moved, until the page is turned.
    moved_rectangle: Option<Chessboard>,
}

impl Lesson {
    /// The size of the largest board in the lesson.
    pub const K: u32 = 3;
    pub const PAGE_COUNT: usize = Page::ALL.len();

    pub fn new(board: Chessboard) -> Self {
        Self {
            page_index: 0,
            beat_index: 0,
            full_board: board.as_square(Self::K),
            moved_rectangle: None,
        }
    }

    /// The page, counted from 0.
    pub fn page_index(&self) -> usize {
        self.page_index
    }

    /// The beat within the page, counted from 0.
    pub fn beat_index(&self) -> usize {
        self.beat_index
    }

    pub fn title(&self) -> Term {
        self.page().title()
    }

    /// The page's whole text. A beat shows its first few paragraphs.
    pub fn text(&self) -> Phrase {
        self.page().text()
    }

    /// The board from which every page's is made.
    pub fn full_board(&self) -> Tiling {
        self.full_board
    }

    pub fn beat_count(&self) -> usize {
        self.plain_beats().len()
    }

    /// The beat on show, with the keys and the code that suit `settings`.
    pub fn beat(&self, settings: &Settings) -> Beat {
        self.beats(settings).swap_remove(self.beat_index)
    }

    fn beats(&self, settings: &Settings) -> Vec<Beat> {
        let Settings { device, listing, base, .. } = *settings;
        Storyboard {
            board: self.full_board,
            moved_rectangle: self.moved_rectangle,
            device,
            listing,
            base,
        }
        .beats(self.page())
    }

    /// The beats, for when only their number and their boards matter. Settings change neither.
    fn plain_beats(&self) -> Vec<Beat> {
        self.beats(&Settings::default())
    }

    fn page(&self) -> Page {
        Page::ALL[self.page_index]
    }

    pub(super) fn update(&mut self, action: LessonAction) {
        let is_last_page = self.page_index + 1 == Self::PAGE_COUNT;
        match action {
            LessonAction::Next if self.beat_index + 1 < self.beat_count() => self.beat_index += 1,
            LessonAction::Next | LessonAction::NextPage if is_last_page => {}
            LessonAction::Next | LessonAction::NextPage => self.turn_to(self.page_index + 1),
            LessonAction::Previous if self.beat_index > 0 => self.beat_index -= 1,
            LessonAction::Previous if self.page_index == 0 => {}
            LessonAction::Previous => {
                self.turn_to(self.page_index - 1);
                self.beat_index = self.beat_count() - 1;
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
        self.beat_index = 0;
        self.moved_rectangle = None;
    }

    /// Moves the defect by one cell of the board on show, which may be several of the full board.
    fn move_defect(&mut self, direction: Direction) {
        let shown = self.plain_beats()[self.beat_index].board();
        let moved = shown.with_defect(direction.from(shown.defect(), 1, shown.size()));
        if moved == shown {
            return;
        }
        let Some(shown) = shown.tiling() else {
            self.moved_rectangle = Some(moved);
            return;
        };
        let distance = self.full_board.side() / shown.side();
        let defect = direction.from(self.full_board.defect(), distance, self.full_board.size());
        self.full_board = Tiling::clamped(Self::K, defect);
        self.beat_index = self.beat_index.min(self.beat_count() - 1);
    }
}
