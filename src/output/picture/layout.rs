//! What a picture holds and how it is arranged, whatever its file format.
//!
//! Positions here are relative: a panel's row in a strip, a square's index on a ruler, a box's
//! fraction of the tree's width. The pixel renderer and the TikZ writer only turn them into
//! lengths.

use std::slice::Chunks;

use crate::replay::{CallState, DiagramLine};
use crate::scene::{Ink, Scene, Spot};
use crate::text::Language;
use crate::text::notation::Base;

/// A strip of up to this many panels is one row.
const MAX_PANELS_IN_A_ROW: usize = 6;

/// The parts of a picture, from top to bottom.
pub struct Composition {
    pub heading: Option<Heading>,
    pub body: Body,
    pub caption: Option<Caption>,
}

impl Composition {
    /// Whether the body is several boards side by side.
    pub fn is_strip(&self) -> bool {
        matches!(&self.body, Body::Boards(panels) if panels.len() > 1)
    }
}

/// The text above a worksheet.
pub struct Heading {
    /// The word before the line on which a pupil writes their name.
    pub name: String,
    pub task: String,
}

/// The main part of a picture.
pub enum Body {
    /// One picture of the board, or a strip of them.
    Boards(Vec<Panel>),
    Tree(TreeLayout),
}

/// The text under the body.
pub struct Caption {
    pub lines: Vec<String>,
    /// The font size is chosen so that this many columns fill the picture's width.
    pub columns: usize,
}

/// One board of a picture.
pub struct Panel {
    pub scene: Scene,
    /// Whether the rows and columns are numbered. A figure of several boards has no rulers.
    pub has_rulers: bool,
    /// In a strip, the text under this board.
    pub label: Option<String>,
}

/// One number on a ruler.
pub enum RulerMark {
    /// Above the squares of column `col`.
    Top { col: usize, text: String },
    /// To the left of the squares of row `row`.
    Left { row: usize, text: String },
}

impl Panel {
    /// A panel with rulers and no label.
    pub fn of(scene: Scene) -> Self {
        Self { scene, has_rulers: true, label: None }
    }

    /// The numbers on the rulers, which are at least `min_stride` squares apart.
    pub fn ruler_marks(&self, min_stride: usize, base: Base) -> Vec<RulerMark> {
        if !self.has_rulers {
            return Vec::new();
        }
        let view = self.scene.view();
        let stride = min_stride.next_power_of_two();
        let top = (0..view.size().cols).step_by(stride).map(|col| RulerMark::Top {
            col,
            text: base.show(view.cell(Spot::new(0, col)).col).to_string(),
        });
        let left = (0..view.size().rows).step_by(stride).map(|row| RulerMark::Left {
            row,
            text: base.show(view.cell(Spot::new(row, 0)).row).to_string(),
        });
        top.chain(left).collect()
    }
}

/// How many of `count` panels stand side by side. A long strip wraps into balanced rows, so 8
/// panels make 4 + 4 and not 6 + 2.
pub fn panels_in_a_row(count: usize) -> usize {
    count.div_ceil(count.div_ceil(MAX_PANELS_IN_A_ROW))
}

/// The rows of a strip, from the top.
pub fn panel_rows(panels: &[Panel]) -> Chunks<'_, Panel> {
    panels.chunks(panels_in_a_row(panels.len()))
}

/// The recursion tree, as lines of equal height from the top.
pub struct TreeLayout {
    pub lines: Vec<Vec<TreeItem>>,
}

/// A box or a text on one line of the tree.
pub enum TreeItem {
    /// The box of a call. `left` and `right` are shares of the tree's width, from 0 to 1.
    Call { left: f64, right: f64, ink: Ink, label: String },
    /// Text at the left edge, which says how many calls a depth has.
    Count(String),
    /// Text at the right edge, which gives that depth's share of all calls.
    Share(String),
    /// Text in the middle, which says how many depths are left out.
    Gap(String),
}

impl TreeLayout {
    /// The tree's width in characters. Text of that size can be read on a slide.
    pub const COLUMNS: usize = 64;
    /// The most lines that fit on a slide.
    pub const MAX_LINES: usize = 14;
    /// The gap after a box, and also a box's minimum width, as a fraction of the tree's width.
    const BOX_GAP: f64 = 0.004;

    /// Arranges `diagram`, with its text in `language`, or with no text for `None`.
    pub fn new(diagram: Vec<DiagramLine>, language: Option<Language>) -> Self {
        let arrange = |line| match (line, language) {
            (DiagramLine::Boxes(boxes), _) => {
                let items = boxes.into_iter().map(|call| TreeItem::Call {
                    left: call.start,
                    right: (call.end - Self::BOX_GAP).max(call.start + Self::BOX_GAP),
                    // A box has no outline, so the white of a bare board would not show on paper.
                    ink: if call.state == CallState::ToCome { Ink::Outside } else { call.ink },
                    label: call.label,
                });
                items.collect()
            }
            (DiagramLine::Words { calls, share }, Some(language)) => {
                vec![TreeItem::Count(language.say(&calls)), TreeItem::Share(share)]
            }
            (DiagramLine::Gap(gap), Some(language)) => vec![TreeItem::Gap(language.say(&gap))],
            (_, None) => Vec::new(),
        };
        Self { lines: diagram.into_iter().map(arrange).collect() }
    }
}
