//! What is drawn of the recursion tree, line by line. The screen and the picture files both follow it.

use super::Replay;
use super::tree::{CallState, TreeNode, TreeRow};
use crate::scene::{Colouring, Floor, Hue, Ink, Shade};
use crate::text::Phrase;
use crate::text::notation::Notation;

/// A depth takes a line for its words, and one for its calls.
pub const LINES_PER_DEPTH: usize = 2;
/// More calls than this are written as a power of four.
const MAX_CALLS_IN_DIGITS: u128 = 999_999;

#[derive(Clone, Copy, Debug)]
pub struct DiagramRequest {
    /// The room that there is, in characters and in lines.
    pub columns: usize,
    pub height: usize,
    /// How many depths are unrolled, if not all.
    pub depths: Option<usize>,
    pub colouring: Colouring,
}

pub enum DiagramLine {
    /// Says how many depths are left out here.
    Gap(Phrase),
    /// How many calls a depth has and on what, and their share of all calls if that is known.
    Words { calls: Phrase, share: String },
    /// The calls of that depth, from back to front.
    Boxes(Vec<CallBox>),
}

/// A call, or a crowd of calls that are too narrow to tell apart.
pub struct CallBox {
    /// Where it starts and ends, as shares of the whole line.
    pub start: f64,
    pub end: f64,
    pub state: CallState,
    pub is_crowd: bool,
    pub ink: Ink,
    /// The number of its tromino, if it has one and there is room.
    pub label: String,
}

impl Replay {
    pub fn tree_diagram(&self, request: DiagramRequest) -> Vec<DiagramLine> {
        let rows = self.tree(request.columns);
        let all_calls: f64 = rows.iter().map(|row| row.count.calls as f64).sum();
        let count = request.depths.unwrap_or(rows.len()).min(rows.len());
        let current = self.moment().stack.len().saturating_sub(1);
        let mut lines = Vec::new();
        let mut next_depth = 0;
        for depth in shown_depths(count, current, request.height) {
            if depth > next_depth {
                lines.push(DiagramLine::Gap(Phrase::MoreDepths { count: depth - next_depth }));
            }
            next_depth = depth + 1;
            let row = &rows[depth];
            let share = match 100.0 * row.count.calls as f64 / all_calls.max(1.0) {
                // Until the tree is unrolled, there is no whole to have a share of.
                _ if request.depths.is_some() => String::new(),
                ..0.5 => "<1%".to_owned(),
                percent => format!("{percent:.0}%"),
            };
            lines.push(DiagramLine::Words { calls: calls_of(row, depth), share });
            lines.push(DiagramLine::Boxes(self.boxes(row, request)));
        }
        lines
    }

    fn boxes(&self, row: &TreeRow, request: DiagramRequest) -> Vec<CallBox> {
        let column = |share: f64| (share * request.columns as f64).round() as usize;
        // Numbers on some boxes of a row and not on others would look like a difference between them.
        let has_room =
            |node: &TreeNode| label_of(node).len() < column(node.end) - column(node.start);
        let has_labels = row.nodes.iter().filter(|node| node.call.is_some()).all(has_room);
        let call_box = |node: &TreeNode| CallBox {
            start: node.start,
            end: node.end,
            state: node.state,
            is_crowd: node.call.is_none(),
            ink: self.ink_of(node, row, request.colouring),
            label: if has_labels { label_of(node) } else { String::new() },
        };
        let mut boxes: Vec<_> = row.nodes.iter().map(call_box).collect();
        boxes.sort_by_key(|call| call.state.is_on_stack());
        boxes
    }

    fn ink_of(&self, node: &TreeNode, row: &TreeRow, colouring: Colouring) -> Ink {
        match node.state {
            CallState::Current => Ink::Current,
            CallState::Waiting => Ink::Frame,
            CallState::ToCome => Ink::Bare(Floor::Whole),
            // A call on a single cell places no tromino, so it has no hue.
            CallState::Done if row.count.trominoes == 0 => Ink::Begun,
            CallState::Done => {
                let hue = row.count.hue.or_else(|| self.run().hue_of(&node.call?, colouring));
                Ink::Piece(hue.unwrap_or(Hue::Shade(Shade::FineEven)))
            }
        }
    }
}

fn calls_of(row: &TreeRow, depth: usize) -> Phrase {
    let calls = row.count.calls;
    let count = if calls <= MAX_CALLS_IN_DIGITS { calls.to_string() } else { format!("4^{depth}") };
    match row.count.size {
        Some(size) => Phrase::CallsOn { count, size: Notation::dimensions(size) },
        None => Phrase::CallsOnParts { count },
    }
}

fn label_of(node: &TreeNode) -> String {
    node.call
        .filter(|call| call.trominoes > 0)
        .map(|call| call.number.to_string())
        .unwrap_or_default()
}

/// The depths, of `count`, that are shown in `height` lines. The `current` one comes first, then the
/// leaves and the root, and then those nearest to the current one.
fn shown_depths(count: usize, current: usize, height: usize) -> Vec<usize> {
    let mut wanted: Vec<_> = (0..count).collect();
    wanted.sort_by_key(|&depth| {
        (depth != current, depth + 1 != count, depth != 0, depth.abs_diff(current))
    });
    let first_few = |few: usize| {
        let mut depths = wanted[..few].to_vec();
        depths.sort_unstable();
        depths
    };
    // Each gap takes a line, which counts the depths that it leaves out.
    let lines_for = |depths: &[usize]| {
        let gaps = depths.windows(2).filter(|pair| pair[1] > pair[0] + 1).count();
        LINES_PER_DEPTH * depths.len() + gaps + usize::from(depths[0] > 0)
    };
    let most = count.min(height / LINES_PER_DEPTH);
    (1..=most).rev().map(first_few).find(|depths| lines_for(depths) <= height).unwrap_or_default()
}
