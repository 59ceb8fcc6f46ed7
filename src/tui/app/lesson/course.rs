//! What a lesson file holds: pages, each of some clicks, each with its text and its scene.

use std::sync::Arc;

use super::Figure;
use crate::board::chessboard::Chessboard;
use crate::replay::Replay;
use crate::replay::program::Listing;
use crate::scene::Colouring;
use crate::text::Language;
use crate::text::notation::Base;
use crate::tui::app::{Explorer, Setup};

/// A whole lesson, in one language or in all.
#[derive(Debug, PartialEq)]
pub struct Course {
    /// One version, or one for each of [`Language::ALL`] with the same pages, clicks and scenes.
    /// None is empty.
    pub versions: Vec<Vec<Page>>,
}

impl Course {
    pub fn pages(&self, language: Language) -> &[Page] {
        self.versions.get(language as usize).unwrap_or(&self.versions[0])
    }
}

#[derive(Debug, PartialEq)]
pub struct Page {
    pub title: String,
    pub blocks: Vec<Block>,
    /// There is at least one.
    pub clicks: Vec<Click>,
}

/// What the screen shows from one click until the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Click {
    /// How many of the page's blocks are out, and how many were before this click's text came.
    pub blocks_out: usize,
    pub blocks_before: usize,
    /// How many were out when the scene was set.
    pub blocks_before_scene: usize,
    pub scene: Arc<LessonScene>,
    /// How many lines or steps the scene has moved on by.
    pub advance: usize,
    /// The words under the picture, in place of the narration.
    pub caption: Option<Vec<Words>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LessonScene {
    pub setup: Setup,
    pub figure: Option<Figure>,
    /// Whether it names its own defect. If not, a small board takes the one of the whole lesson.
    pub has_own_defect: bool,
    /// How it is to look, where it says so.
    pub colouring: Option<Colouring>,
    pub listing: Option<Listing>,
    pub base: Option<Base>,
}

impl LessonScene {
    /// The scene on `board`, when it has moved on by `advance` lines or steps.
    pub fn open(&self, board: Chessboard, advance: usize) -> Explorer {
        let mut setup = self.setup.on(board);
        setup.slip.take_if(|_| self.figure.is_some_and(|figure| !figure.can_show_slip()));
        let mut explorer = setup.open();
        match self.figure {
            Some(figure) => figure.place(&mut explorer.replay, advance),
            None => move_on(&mut explorer.replay, advance),
        }
        if explorer.replay.is_by_line() {
            explorer.stop_here();
        }
        explorer
    }
}

/// Moves `replay` on by a step for each click, or by a line if it is at one.
pub fn move_on(replay: &mut Replay, clicks: usize) {
    if replay.is_by_line() {
        (0..clicks).for_each(|_| replay.next_line());
    } else {
        replay.seek(replay.step() + clicks as u128);
    }
}

/// A paragraph, an item of a list, or some code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub kind: BlockKind,
    /// How many lists it is inside.
    pub depth: usize,
    pub words: Vec<Words>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Paragraph,
    /// The marker is a bullet or a number, with the space after it.
    Item {
        marker: String,
    },
    Code,
}

/// Some text that is all in one style. It is safe to show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Words {
    pub text: String,
    pub stress: Stress,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stress {
    Plain,
    Emphasis,
    Strong,
    Code,
}

/// The text of `words`, without their styles.
pub fn plain(words: &[Words]) -> String {
    words.iter().map(|words| words.text.as_str()).collect()
}

/// Reading a lesson takes the command line's parser, so whoever starts the program supplies it.
#[derive(Clone, Debug)]
pub enum LessonSource {
    /// Our own lesson, which is read only when it is first wanted.
    BuiltIn(fn() -> Arc<Course>),
    /// The last good version of a teacher's file, and what is wrong with the file now, if anything.
    File { course: Arc<Course>, problem: Option<String> },
}

impl LessonSource {
    pub fn course(&self) -> Arc<Course> {
        match self {
            Self::BuiltIn(read) => read(),
            Self::File { course, .. } => Arc::clone(course),
        }
    }

    pub fn problem(&self) -> Option<&str> {
        match self {
            Self::BuiltIn(_) => None,
            Self::File { problem, .. } => problem.as_deref(),
        }
    }
}
