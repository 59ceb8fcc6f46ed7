//! The lesson mode: the current page and click, and the scene that goes with them.
//!
//! A click is one stage in revealing a page. `layout` and `rows` fit a click to the screen,
//! `scroll` moves through text that does not fit, and `questions` handles multiple-choice
//! questions.

mod layout;
mod questions;
mod rows;
mod scroll;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use crate::lesson::{
    self, Block, Click, Course, Figure, LessonScene, Page, StyledText, TextStyle, figure,
};
use layout::LayoutKey;
pub use layout::{LessonLayout, TitlePlace};
pub use rows::{RowKind, TextRow};
use scroll::Scroll;

use super::action::{Action, Direction, LessonAction, MenuAction};
use super::{Explorer, Menu, Settings, keymap};
use crate::board::chessboard::{Chessboard, Resize};
use crate::board::tiling::{Quadrant, Tiling};
use crate::replay::Panes;
use crate::replay::program::{Listing, Slip};
use crate::text::notation::Notation;
use crate::text::{Language, Phrase, Term};
use crate::tui::app::asking::Tally;
use crate::tui::layout::Bands;

/// A lesson in progress. A page is revealed in clicks, as a slide is.
#[derive(Clone, Debug)]
pub struct Lesson {
    course: Arc<Course>,
    page_index: usize,
    click_index: usize,
    /// The board that smaller ones are scaled from, so the defect keeps its place across pages.
    full_board: Tiling,
    /// The teacher's change to the scene's board, which lasts until the page is turned.
    changed: Option<ChangedBoard>,
    /// The explorer that shows the current scene.
    explorer: Explorer,
    pub scroll: Scroll,
    /// Whether the teacher has chosen colours or a listing on this page, which overrides the
    /// scene's.
    is_look_chosen: bool,
    /// The choice that has been made for each question of the current page.
    answers: BTreeMap<usize, usize>,
    /// The votes on each question of the current page.
    tallies: Vec<Tally>,
    /// The last page that the list of pages may name, since a title can give an answer away.
    last_listed_page: Option<usize>,
    /// The cached layout for this screen. `layout_key` has the inputs from which it was computed.
    layout: Arc<LessonLayout>,
    layout_key: Option<LayoutKey>,
    /// The list of pages, while it is open.
    pub contents: Option<Menu>,
}

/// A scene's board as `written`, and as `shown` after the teacher resized it or moved the defect.
#[derive(Clone, Copy, Debug)]
struct ChangedBoard {
    written: Chessboard,
    shown: Chessboard,
}

impl Lesson {
    /// The k of the board whose defect all the pages share.
    pub const K: u32 = 3;

    /// Opens `course` at its first click, with the defect placed as on `board`.
    pub fn new(course: Arc<Course>, board: Chessboard) -> Self {
        let mut lesson = Self {
            course,
            page_index: 0,
            click_index: 0,
            full_board: board.as_square(Self::K),
            changed: None,
            explorer: Explorer::new(board),
            scroll: Scroll::default(),
            is_look_chosen: false,
            answers: BTreeMap::new(),
            tallies: Vec::new(),
            last_listed_page: None,
            layout: Arc::default(),
            layout_key: None,
            contents: None,
        };
        lesson.set_scene();
        lesson
    }

    /// Switches to a new version of the course. It stays on the page with the same title, or
    /// failing that the same number.
    pub fn reload(&mut self, course: Arc<Course>) {
        if Arc::ptr_eq(&course, &self.course) {
            return;
        }
        let title = self.page(Language::default()).title.clone();
        self.course = course;
        self.layout_key = None;
        self.answers.clear();
        let same_title = (0..self.page_count())
            .filter(|&index| self.pages(Language::default())[index].title == title);
        let nearest = same_title.min_by_key(|index| index.abs_diff(self.page_index));
        self.contents = None;
        self.go_to(nearest.unwrap_or(self.page_index), self.click_index);
    }

    /// All pages, in `language` if the lesson has it.
    pub fn pages(&self, language: Language) -> &[Page] {
        self.course.pages(language)
    }

    /// The current page.
    pub fn page(&self, language: Language) -> &Page {
        &self.pages(language)[self.page_index]
    }

    /// The index of the current page, counted from 0.
    pub fn page_index(&self) -> usize {
        self.page_index
    }

    /// How many pages there are, which is the same in every language.
    pub fn page_count(&self) -> usize {
        self.pages(Language::default()).len()
    }

    /// Returns the pages that may appear in the list of pages.
    pub fn listed_pages(&self, language: Language) -> &[Page] {
        let pages = self.pages(language);
        self.last_listed_page.and_then(|last| pages.get(..=last)).unwrap_or(pages)
    }

    /// The click within the page, counted from 0.
    pub fn click_index(&self) -> usize {
        self.click_index
    }

    /// How many clicks the current page has.
    pub fn click_count(&self) -> usize {
        self.page(Language::default()).clicks.len()
    }

    /// Whether this is the last click of the last page.
    pub fn is_at_end(&self) -> bool {
        self.page_index + 1 == self.page_count() && self.click_index + 1 == self.click_count()
    }

    /// The full-size board from which the smaller boards are scaled down.
    pub fn full_board(&self) -> Tiling {
        self.full_board
    }

    /// The explorer that shows the current scene.
    pub fn explorer(&self) -> &Explorer {
        &self.explorer
    }

    /// The scene's `--figure`, if it has one.
    pub fn figure(&self) -> Option<Figure> {
        self.scene().figure
    }

    /// Whether the click has a picture.
    pub fn has_picture(&self) -> bool {
        self.scene().has_picture()
    }

    /// Whether the click has a picture, and the layout has room for it.
    pub fn shows_picture(&self) -> bool {
        self.has_picture() && (self.layout_key.is_none() || self.layout.picture.is_some())
    }

    /// Whether a click in `direction` would scroll the text on this screen.
    pub fn hides_text(&self, direction: Direction) -> bool {
        self.scroll.hides_text(direction, &self.layout)
    }

    /// Whether a click in `direction` would only scroll the text, on this screen or a follower's.
    pub fn can_turn(&self, direction: Direction) -> bool {
        self.scroll.can_turn(direction, &self.layout)
    }

    /// The layout for this screen, as of the last call to `settle`.
    pub fn layout(&self) -> &LessonLayout {
        &self.layout
    }

    /// Whether the code or the tree is shown beside the picture.
    pub fn has_side_pane(&self) -> bool {
        self.explorer.side_pane.is_some() && self.shows_replay()
    }

    /// Whether the picture is the explorer's Replay pane.
    pub fn shows_replay(&self) -> bool {
        let is_of_replay =
            matches!(self.figure(), None | Some(Figure::MainLines | Figure::LateMark));
        is_of_replay && (self.explorer.panes != Panes::Board || self.explorer.side_pane.is_some())
    }

    /// Returns the teacher's `settings`, overridden by any that the scene specifies.
    pub fn settings(&self, settings: Settings) -> Settings {
        let scene = self.scene();
        let uses_scene_look = !self.is_look_chosen;
        Settings {
            colouring: scene.colouring.filter(|_| uses_scene_look).unwrap_or(settings.colouring),
            listing: scene.listing.filter(|_| uses_scene_look).unwrap_or(settings.listing),
            base: scene.base.unwrap_or(settings.base),
            ..settings
        }
    }

    /// Makes the teacher's colouring and listing override the scene's until the page is turned.
    pub(super) fn choose_look(&mut self) {
        self.is_look_chosen = true;
    }

    /// Returns the narration for a scene with no caption. It is empty for a bare board, for a scene
    /// inherited from an earlier page, and during a question, whose answer it might give away.
    pub fn narrate(&self, notation: Notation, listing: Listing) -> Vec<Phrase> {
        let replay = &self.explorer.replay;
        if self.is_asking() || self.click().is_scene_inherited {
            Vec::new()
        } else if self.figure() == Some(Figure::MainLines) && figure::is_before_late_mark(replay) {
            let name = listing.counter_name().to_owned();
            vec![Phrase::WhichNumber { name, count: replay.moment().counter }]
        } else if self.shows_replay() && (replay.focus().is_some() || !self.explorer.has_steps()) {
            replay.narrate(notation, listing)
        } else {
            Vec::new()
        }
    }

    /// All the blocks of the current page, with their placeholders filled in.
    pub fn blocks(&self, settings: &Settings) -> Vec<Block> {
        let mut blocks = self.page(settings.language).blocks.clone();
        self.fill_placeholders(blocks.iter_mut().flat_map(Block::all_words), settings);
        blocks
    }

    /// Returns the caption that the lesson file gives for this click, if there is one.
    pub fn styled_caption(&self, settings: &Settings) -> Option<Vec<StyledText>> {
        let mut words = self.page(settings.language).clicks[self.click_index].caption.clone()?;
        self.fill_placeholders(&mut words, settings);
        Some(words)
    }

    /// Returns the caption as plain text.
    pub fn caption(&self, settings: &Settings) -> Option<String> {
        self.styled_caption(settings).map(|words| lesson::plain(&words))
    }

    /// All the text at this click: the title, each block that is shown, and the caption or
    /// narration.
    pub fn passages(&self, settings: &Settings) -> Vec<String> {
        let page = self.page(settings.language);
        let blocks = page.blocks[..page.clicks[self.click_index].blocks_shown].iter().cloned();
        let text_of =
            |mut block: Block| block.all_words().map(|words| words.text.as_str()).collect();
        let mut passages = vec![page.title.clone()];
        passages.extend(blocks.map(text_of));
        match self.caption(settings) {
            Some(caption) => passages.push(caption),
            None => {
                let sentences = self.narrate(Notation::full(settings.base), settings.listing);
                passages.extend(sentences.iter().map(|phrase| settings.language.say(phrase)));
            }
        }
        passages
    }

    /// Replaces placeholders such as `{defect}`, ignoring case, except in code and maths. Also
    /// labels images, and in ASCII mode spells out the symbols that have no one-character
    /// substitute.
    fn fill_placeholders<'a>(
        &self,
        words: impl IntoIterator<Item = &'a mut StyledText>,
        settings: &Settings,
    ) {
        const IN_ASCII: [[&str; 2]; 6] =
            [["≥", ">="], ["≤", "<="], ["≠", "!="], ["≡", "=="], ["√", "sqrt "], ["Θ", "Theta"]];
        let board = self.explorer.board();
        let keys = keymap::lesson(settings.device);
        let quadrant = Quadrant::about(board.window().middle(), board.defect());
        let values = [
            ("{defect}", Notation::full(settings.base).cell(board.defect())),
            ("{quadrant}", settings.language.term(quadrant.into()).to_owned()),
            ("{arrows}", keys.keys_for_hint(Term::HintDefect)),
            ("{esc}", keys.keys_for_hint(Term::HintLeave)),
        ];
        for StyledText { text, style, .. } in words {
            match style {
                TextStyle::Image => {
                    *text = settings.language.say(&Phrase::Image { words: text.clone() })
                }
                // A terminal with too few colours for a palette may lack strikethrough too.
                TextStyle::Struck if settings.palette().is_none() => *text = format!("~~{text}~~"),
                _ => {}
            }
            for (name, value) in values.iter().filter(|_| *style < TextStyle::Maths) {
                for (start, _) in text.to_ascii_lowercase().rmatch_indices(name) {
                    text.replace_range(start..start + name.len(), value);
                }
            }
            for [symbol, spelling] in IN_ASCII.into_iter().filter(|_| settings.ascii) {
                *text = text.replace(symbol, spelling);
            }
        }
    }

    /// The name of the key that scrolls the text in `direction`.
    pub fn key_to_scroll(direction: Direction, settings: &Settings) -> String {
        keymap::lesson(settings.device).key_for(Action::Own(LessonAction::Scroll(direction)))
    }

    fn click(&self) -> &Click {
        &self.page(Language::default()).clicks[self.click_index]
    }

    fn scene(&self) -> &LessonScene {
        &self.click().scene
    }

    /// Performs `action`. Returns a notice if the scene does not allow it.
    pub(super) fn update(&mut self, action: LessonAction) -> Option<Phrase> {
        self.explorer.clear_passing_marks();
        let Self { page_index, click_index, .. } = *self;
        let is_last_page = page_index + 1 == self.page_count();
        match action {
            LessonAction::Next if self.can_turn(Direction::Down) => {
                self.scroll.turn(Direction::Down, &self.layout)
            }
            LessonAction::Previous if self.can_turn(Direction::Up) => {
                self.scroll.turn(Direction::Up, &self.layout)
            }
            LessonAction::Next if click_index + 1 < self.click_count() => {
                self.go_to(page_index, click_index + 1)
            }
            LessonAction::Next | LessonAction::NextPage if is_last_page => {}
            LessonAction::Next | LessonAction::NextPage => self.go_to(page_index + 1, 0),
            LessonAction::Previous if page_index == 0 && click_index == 0 => {}
            LessonAction::Previous => {
                match click_index.checked_sub(1) {
                    Some(earlier) => self.go_to(page_index, earlier),
                    None => self.go_to(page_index - 1, usize::MAX),
                }
                self.scroll = Scroll::at_end();
            }
            LessonAction::PreviousPage => self.go_to(page_index.saturating_sub(1), 0),
            LessonAction::FirstPage => self.go_to(0, 0),
            LessonAction::LastPage => self.go_to(usize::MAX, 0),
            LessonAction::Answer(choice) => {
                let has_choice = |&index: &usize| choice < self.question(index).choice_count();
                if let Some(index) = self.click().open_question().filter(has_choice) {
                    self.answers.insert(index, choice);
                }
            }
            LessonAction::Move(direction) => return self.move_defect(direction),
            LessonAction::Resize(resize) => return self.resize(resize),
            LessonAction::Scroll(direction) => self.scroll.nudge(direction, &self.layout),
            LessonAction::ListPages => self.contents = Some(Menu { selected: page_index }),
        }
        None
    }

    /// Performs `action` in the list of pages.
    pub(super) fn update_contents(&mut self, action: MenuAction) {
        let count = self.listed_pages(Language::default()).len();
        if let Some(page) = Menu::update(&mut self.contents, action, count) {
            self.go_to(page, 0);
        }
    }

    /// Goes to a click of a page. An index that is too large means the last one.
    pub fn go_to(&mut self, page_index: usize, click_index: usize) {
        let page_index = page_index.min(self.page_count() - 1);
        if std::mem::replace(&mut self.page_index, page_index) != page_index {
            self.changed = None;
            self.answers.clear();
            self.is_look_chosen = false;
        }
        self.click_index = click_index.min(self.click_count() - 1);
        self.scroll = Scroll::default();
        self.set_scene();
    }

    /// The k of the scene's board, if it takes its defect from `full_board`.
    fn shared_k(&self) -> Option<u32> {
        let scene = self.scene();
        scene.setup.board.size().k().filter(|&k| k <= Self::K && !scene.has_own_defect)
    }

    /// The scene's board, before the teacher has changed it on this page.
    fn written_board(&self) -> Chessboard {
        self.shared_k().map_or(self.scene().setup.board, |k| self.full_board.resized(k).into())
    }

    /// Rebuilds the explorer for the current click. Keeps the teacher's change to the board if the
    /// new scene has the same board as written, and allows the change.
    fn set_scene(&mut self) {
        let written = self.written_board();
        let suits = |board: Chessboard| self.why_unsuitable(board).is_none();
        let changed =
            self.changed.filter(|changed| changed.written == written && suits(changed.shown));
        let Click { scene, advance, .. } = self.click();
        let mut explorer =
            Explorer::of_scene(scene, changed.map_or(written, |changed| changed.shown), *advance);
        explorer.follow_on_from(&mut self.explorer);
        self.explorer = explorer;
    }

    fn move_defect(&mut self, direction: Direction) -> Option<Phrase> {
        let shown = self.explorer.board();
        if shown.size().longer_side() == 1 {
            return Some(Phrase::DefectHasOnePlace);
        }
        let moved = shown.with_defect(direction.from(shown.defect(), 1, shown.size()));
        let written = self.written_board();
        match self.shared_k().filter(|_| shown == written) {
            _ if moved == shown => {}
            // A move of one cell on a scaled-down board is several cells on the full board.
            Some(k) => {
                let full = self.full_board;
                let defect = direction.from(full.defect(), 1 << (Self::K - k), full.size());
                self.full_board = Tiling::clamped(Self::K, defect);
            }
            None => self.changed = Some(ChangedBoard { written, shown: moved }),
        }
        self.set_scene();
        self.explorer.show_move_from(shown.defect());
        None
    }

    fn resize(&mut self, resize: Resize) -> Option<Phrase> {
        let shown = self.explorer.board();
        let Some(size) = self.explorer.growth.next(shown.size(), resize) else {
            return Some(Phrase::NoFurtherSize);
        };
        let written = self.written_board();
        let shown = if size == written.size() { written } else { shown.resized(size) };
        let refusal = self.why_unsuitable(shown);
        if refusal.is_none() {
            self.changed = Some(ChangedBoard { written, shown });
            self.set_scene();
        }
        refusal
    }

    /// Why the scene cannot be shown on `board`, if it cannot.
    fn why_unsuitable(&self, board: Chessboard) -> Option<Phrase> {
        let LessonScene { setup, figure, .. } = self.scene();
        if !setup.points.is_empty() && board.size() != setup.board.size() {
            return Some(Phrase::SceneKeepsSize);
        }
        let limits = [figure.and_then(Figure::sizes), setup.slip.map(|_| 0..=Slip::MAX_K)];
        let broken = limits
            .into_iter()
            .flatten()
            .find(|sizes| board.size().k().is_none_or(|k| !sizes.contains(&k)))?;
        Some(Phrase::SceneTakesK { min: *broken.start(), max: *broken.end() })
    }

    /// Lays out the click and updates the cameras, after the screen or the click has changed.
    pub(super) fn settle(&mut self, bands: Bands, settings: &Settings, may_move: bool) {
        self.layout = self.arrange(bands, settings);
        self.layout_key = Some(self.key_of_layout(bands, settings));
        let picture = self.layout.picture;
        let replay = picture.filter(|_| self.shows_replay());
        self.explorer.aim_cameras(picture, replay, settings.painter(), may_move);
    }

    /// Advances time by `elapsed`, and returns whether the scene changed.
    pub(super) fn tick(&mut self, elapsed: Duration) -> bool {
        self.explorer.tick(elapsed)
    }
}
