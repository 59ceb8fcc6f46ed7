//! What a picture file holds, apart from its format: scenes, and the words around them.

use crate::replay::{CallBox, DiagramLine};
use crate::scene::Scene;
use crate::text::Language;

/// A strip of up to this many pictures is one row.
const MAX_PANELS_IN_A_ROW: usize = 6;

pub struct Composition {
    pub heading: Option<Heading>,
    pub body: Body,
    pub caption: Option<Caption>,
}

pub enum Body {
    /// One picture of the board, or a strip of them.
    Boards(Vec<Panel>),
    Tree(TreePicture),
}

/// The recursion tree, and the language for its words unless it is to have none.
pub struct TreePicture {
    pub lines: Vec<DiagramLine>,
    pub language: Option<Language>,
}

impl TreePicture {
    /// The room that a tree has, in characters and in lines. That much can be read on a slide.
    pub const COLUMNS: usize = 64;
    pub const MAX_LINES: usize = 14;

    /// Where the box of `call` ends. It leaves a gap before the next, but is never too thin to see.
    pub fn end_of(call: &CallBox) -> f64 {
        const GAP: f64 = 0.004;
        (call.end - GAP).max(call.start + GAP)
    }
}

impl Body {
    pub fn panels(&self) -> &[Panel] {
        match self {
            Self::Boards(panels) => panels,
            Self::Tree(_) => &[],
        }
    }
}

/// What stands above a worksheet.
pub struct Heading {
    /// The word before the line on which a pupil writes their name.
    pub name: String,
    pub task: String,
}

pub struct Panel {
    pub scene: Scene,
    /// Whether the scene is one board, whose rows and columns are numbered.
    pub has_rulers: bool,
    /// In a strip, the words under this picture.
    pub label: Option<String>,
}

impl Panel {
    pub fn of(scene: Scene) -> Self {
        Self { scene, has_rulers: true, label: None }
    }
}

/// The words under all the pictures.
pub struct Caption {
    pub lines: Vec<String>,
    /// The letters are as large as lets this many columns fill the width.
    pub columns: usize,
}

/// How many of `count` pictures stand side by side. A long strip wraps into rows of equal length.
pub fn panels_in_a_row(count: usize) -> usize {
    count.div_ceil(count.div_ceil(MAX_PANELS_IN_A_ROW))
}
