//! A lesson as data: its pages, the clicks that reveal each page, and their text and scenes.
//!
//! [`markdown`] reads a file into these types. Nothing here knows of a screen.

pub mod figure;
pub mod markdown;
pub mod multiple_choice;

use std::sync::Arc;

pub use figure::{Figure, Illustration};
pub use multiple_choice::MultipleChoice;

use crate::replay::program::Listing;
use crate::replay::{Replay, Setup};
use crate::scene::Colouring;
use crate::text::notation::Base;
use crate::text::{Language, Phrase};

/// A whole lesson, in one language or in all.
#[derive(Debug, PartialEq)]
pub struct Course {
    /// One version, or one for each of [`Language::ALL`] with the same pages, clicks and scenes.
    /// None is empty.
    pub versions: Vec<Vec<Page>>,
    /// What its author should be told of it, though it can be shown.
    pub warnings: Vec<Phrase>,
}

impl Course {
    /// The pages in `language`, or the only version if there is just one.
    pub fn pages(&self, language: Language) -> &[Page] {
        self.versions.get(language as usize).unwrap_or(&self.versions[0])
    }
}

/// One slide, which begins at a heading or a rule.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Page {
    pub title: String,
    pub blocks: Vec<Block>,
    /// There is at least one.
    pub clicks: Vec<Click>,
    /// The questions that its task lists ask, as they stand before anyone has answered.
    pub questions: Vec<MultipleChoice>,
    /// Its comments, which only the teacher's handout shows.
    pub notes: Vec<String>,
}

impl Page {
    /// The last click before the answer to the question at `index` is shown.
    pub fn last_click_asking(&self, index: usize) -> usize {
        self.clicks.iter().rposition(|click| click.questions_revealed <= index).unwrap_or(0)
    }
}

/// The `blocks` of a page that lead to its question at `index`, from the end of the one before.
pub fn lead_of_question(blocks: &[Block], index: usize) -> &[Block] {
    let end = blocks.iter().position(|block| block.question() == Some(index)).unwrap_or(0);
    let last_choice = blocks[..end].iter().rposition(|block| block.question().is_some());
    &blocks[last_choice.map_or(0, |last| last + 1)..end]
}

/// What the screen shows from one click until the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Click {
    /// How many of the page's blocks are visible.
    pub blocks_shown: usize,
    /// The index of the first of the newest blocks, which scrolling keeps in view.
    pub blocks_before: usize,
    /// How many blocks were visible before the scene was set.
    pub blocks_before_scene: usize,
    /// How many of the page's questions are visible, and how many of those have their answer shown.
    pub questions_asked: usize,
    pub questions_revealed: usize,
    pub scene: Arc<LessonScene>,
    /// Whether the scene is only left over from an earlier page.
    pub is_scene_inherited: bool,
    /// How many lines or steps the scene has moved on by.
    pub advance: usize,
    /// The words under the picture, in place of the narration.
    pub caption: Option<Vec<StyledText>>,
}

impl Click {
    /// The index of the question that can be answered now, if there is one.
    pub fn open_question(&self) -> Option<usize> {
        (self.questions_asked > self.questions_revealed).then(|| self.questions_asked - 1)
    }
}

/// The picture that a `tromino` block describes.
#[derive(Clone, Debug, PartialEq)]
pub struct LessonScene {
    pub setup: Setup,
    pub figure: Option<Figure>,
    /// Whether it names its own defect. If not, a small board takes the one of the whole lesson.
    pub has_own_defect: bool,
    /// This and the next two override the teacher's settings, where the block gives them.
    pub colouring: Option<Colouring>,
    pub listing: Option<Listing>,
    pub base: Option<Base>,
}

impl LessonScene {
    /// Whether there is anything to see, which there is not after `--figure none`.
    pub fn has_picture(&self) -> bool {
        self.figure != Some(Figure::Nothing)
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

/// The marker of an item in a list that has no numbers.
pub const BULLET: &str = "• ";

/// A paragraph, an item of a list, some code, a formula or a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub kind: BlockKind,
    /// How many lists it is inside.
    pub depth: usize,
    /// Whether it is in a quotation that has not become a caption.
    pub is_quoted: bool,
    /// A table has its words in its cells instead.
    pub words: Vec<StyledText>,
}

impl Block {
    /// The index of the page's question, if this is one of its choices.
    pub fn question(&self) -> Option<usize> {
        if let BlockKind::Choice { question, .. } = self.kind { Some(question) } else { None }
    }

    /// All of its text, in a table's cells too.
    pub fn all_words(&mut self) -> impl Iterator<Item = &mut StyledText> {
        let rows = if let BlockKind::Table(table) = &mut self.kind {
            &mut table.rows[..]
        } else {
            &mut []
        };
        self.words.iter_mut().chain(rows.iter_mut().flatten().flatten())
    }
}

/// How a [`Block`] is laid out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Paragraph,
    /// A heading directly under a higher one.
    Subtitle,
    /// The marker is a bullet or a number, with the space after it.
    Item {
        marker: String,
    },
    /// The choice at `index` of one of the page's questions.
    Choice {
        question: usize,
        index: usize,
    },
    Code,
    /// Maths that stands apart from the text.
    Formula,
    Table(Table),
}

/// Rows of cells. The first row is the head.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    /// One for each column.
    pub alignments: Vec<Alignment>,
    pub rows: Vec<Vec<Vec<StyledText>>>,
}

/// Where text stands in a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignment {
    Left,
    Centre,
    Right,
}

/// A run of text in one style. It has no control characters but line breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StyledText {
    pub text: String,
    pub style: TextStyle,
    pub for_handout: Option<ForHandout>,
}

/// What a handout shows of a run of text, and a screen does not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ForHandout {
    /// The formula as it was typed, which is set in place of the text.
    Tex(String),
    /// The address of the link or the image that ends with this run.
    Address(String),
}

impl StyledText {
    /// `text` in `style`.
    pub fn new(text: impl Into<String>, style: TextStyle) -> Self {
        Self { text: text.into(), style, for_handout: None }
    }

    /// Ordinary text.
    pub fn plain(text: impl Into<String>) -> Self {
        Self::new(text, TextStyle::Plain)
    }

    /// A rule or a bar.
    pub fn faint(text: impl Into<String>) -> Self {
        Self::new(text, TextStyle::Faint)
    }
}

/// The style of a run of text. Where styles nest, the last of these wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TextStyle {
    Plain,
    Emphasis,
    Strong,
    Maths,
    Code,
    Struck,
    /// The words that stand for an image.
    Image,
    /// The layout adds these three: for a table's head, a page's title, and rules.
    Heading,
    Title,
    Faint,
}

/// The text of `words`, without their styles.
pub fn plain(words: &[StyledText]) -> String {
    words.iter().map(|words| words.text.as_str()).collect()
}

/// Where the lesson comes from. Parsing a scene needs the command line's parser, so `cli` supplies
/// this.
#[derive(Clone, Debug)]
pub enum LessonSource {
    /// Our own lesson, which is read only when it is first wanted.
    BuiltIn(fn() -> Arc<Course>),
    /// The last good version of a teacher's file, and what is wrong with the file now, if anything.
    File { course: Arc<Course>, problem: Option<String> },
}

impl LessonSource {
    /// The lesson, which is parsed now if it is the built-in one and has not been yet.
    pub fn course(&self) -> Arc<Course> {
        match self {
            Self::BuiltIn(read) => read(),
            Self::File { course, .. } => Arc::clone(course),
        }
    }

    /// Why the file could not be reloaded when it was last saved.
    pub fn problem(&self) -> Option<&str> {
        match self {
            Self::BuiltIn(_) => None,
            Self::File { problem, .. } => problem.as_deref(),
        }
    }
}
