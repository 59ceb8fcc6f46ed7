//! A lesson as data: its pages, the clicks that reveal each page, and their text and scenes.
//!
//! [`markdown`] reads a file into these types. Nothing here depends on the screen.

pub mod figure;
pub mod markdown;
pub mod multiple_choice;

use std::fmt::Alignment;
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
    /// The pages of each version: either a single version, or one for each of [`Language::ALL`]
    /// with the same pages, clicks and scenes. Every version has at least one page.
    pub versions: Vec<Vec<Page>>,
    /// Warnings for the author, about problems that do not stop the lesson from being shown.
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
    /// The clicks that reveal the page. There is at least one.
    pub clicks: Vec<Click>,
    /// The questions made from the page's task lists, in their unanswered state.
    pub questions: Vec<MultipleChoice>,
    /// The page's comments, which only the teacher's handout shows.
    pub notes: Vec<String>,
}

impl Page {
    /// The last click before the answer to the question at `index` is shown.
    pub fn last_click_asking(&self, index: usize) -> usize {
        self.clicks.iter().rposition(|click| click.questions_revealed <= index).unwrap_or(0)
    }
}

/// Returns the `blocks` that introduce the page's question at `index`: those between the previous
/// question's last choice and this question's first.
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
    /// The index of the first of the most recently revealed blocks, which scrolling keeps in view.
    pub blocks_before: usize,
    /// How many blocks were visible before the scene was set.
    pub blocks_before_scene: usize,
    /// How many of the page's questions are visible, and how many of those have their answer shown.
    pub questions_asked: usize,
    pub questions_revealed: usize,
    pub scene: Arc<LessonScene>,
    /// Whether the scene was carried over from an earlier page, rather than set on this one.
    pub is_scene_inherited: bool,
    /// How many lines or steps the scene has advanced since it was set.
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
    /// Whether the scene names its own defect. If not, a small board uses the lesson's defect.
    pub has_own_defect: bool,
    /// `colouring`, `listing` and `base` override the teacher's settings, if the block gives them.
    pub colouring: Option<Colouring>,
    pub listing: Option<Listing>,
    pub base: Option<Base>,
}

impl LessonScene {
    /// Whether the scene has a picture. Only `--figure none` has none.
    pub fn has_picture(&self) -> bool {
        self.figure != Some(Figure::Nothing)
    }
}

/// Advances `replay` by one step for each click, or by one line if it is stepping by line.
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
    /// How many lists the block is nested in.
    pub depth: usize,
    /// Whether the block is in a quotation that has not become a caption.
    pub is_quoted: bool,
    /// The block's text. It is empty for a table, whose text is in its cells.
    pub words: Vec<StyledText>,
}

impl Block {
    /// A block that is in no list and no quotation.
    pub fn new(kind: BlockKind, words: Vec<StyledText>) -> Self {
        Self { kind, depth: 0, is_quoted: false, words }
    }

    /// If the block is a choice, returns the index of its question on the page.
    pub fn question(&self) -> Option<usize> {
        if let BlockKind::Choice { question, .. } = self.kind { Some(question) } else { None }
    }

    /// Iterates over all of the block's text, including the text in a table's cells.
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
    /// A heading directly under a higher-level heading.
    Subtitle,
    /// An item of a list. The marker is a bullet or a number, with the space after it.
    Item {
        marker: String,
    },
    /// The choice at `index` of one of the page's questions.
    Choice {
        question: usize,
        index: usize,
    },
    Code,
    /// Display maths, set apart from the text.
    Formula,
    Table(Table),
}

/// Rows of cells. The first row is the header.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    /// The alignment of each column.
    pub alignments: Vec<Alignment>,
    pub rows: Vec<Vec<Vec<StyledText>>>,
}

/// A run of text in one style. It has no control characters but line breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StyledText {
    pub text: String,
    pub style: TextStyle,
    pub for_handout: Option<ForHandout>,
}

/// Extra information about a run of text, which a handout shows and the screen does not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ForHandout {
    /// The formula's TeX source, which is typeset in place of the text.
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

    /// Faint text, for a rule or a bar.
    pub fn faint(text: impl Into<String>) -> Self {
        Self::new(text, TextStyle::Faint)
    }
}

/// The style of a run of text. Where styles nest, the variant that is listed later wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TextStyle {
    Plain,
    Emphasis,
    Strong,
    Maths,
    Code,
    Struck,
    /// The text that is shown in place of an image.
    Image,
    /// A table's header. Only the layout adds this style, `Title` (page titles) and `Faint`
    /// (rules).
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
    /// The built-in lesson, which is parsed only when it is first needed.
    BuiltIn(fn() -> Arc<Course>),
    /// The last valid version of a teacher's file, and the file's current problem, if it has one.
    File { course: Arc<Course>, problem: Option<String> },
}

impl LessonSource {
    /// Returns the lesson. The built-in lesson is parsed on the first call.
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
