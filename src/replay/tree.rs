//! The recursion as a tree, with a row for each depth and each call under its caller.

use std::cmp::Ordering;

use super::{Call, DepthCount, Moment, Replay};
use crate::board::tiling::{Order, trominoes_in};
use crate::scene::{Colouring, Hue, Ink};
use crate::text::Phrase;
use crate::text::notation::Notation;

/// How far a call of the tree has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallState {
    Done,
    /// The call is on the stack, waiting for a deeper call to return.
    Waiting,
    Current,
    ToCome,
}

impl CallState {
    pub fn is_on_stack(self) -> bool {
        matches!(self, Self::Waiting | Self::Current)
    }
}

/// A segment of a row: one call, or a group of calls that are too narrow to tell apart.
#[derive(Clone, Copy, Debug)]
pub struct TreeNode {
    /// The node's start and end, as fractions of the row's width.
    pub start: f64,
    pub end: f64,
    pub state: CallState,
    /// The call, or `None` for a group.
    pub call: Option<Call>,
}

/// One depth of the recursion.
#[derive(Clone, Debug)]
pub struct TreeRow {
    pub count: DepthCount,
    pub nodes: Vec<TreeNode>,
}

impl Replay {
    /// Returns a row for each depth, the outermost first, for a width of `columns`. Calls narrower
    /// than one column are merged into groups, but a call on the stack always has its own node.
    pub fn tree(&self, columns: usize) -> Vec<TreeRow> {
        // At the end every call is done, so none is highlighted.
        let moment = if self.is_finished() { Moment::default() } else { self.moment() };
        let builder = TreeBuilder { replay: self, moment, narrowest: 1.0 / columns as f64 };
        let root_state = match builder.moment.stack.len() {
            0 if self.is_finished() => CallState::Done,
            0 => CallState::ToCome,
            1 => CallState::Current,
            _ => CallState::Waiting,
        };
        let call = Some(self.run().outermost());
        let root = TreeNode { start: 0.0, end: 1.0, state: root_state, call };
        let mut rows: Vec<TreeRow> = Vec::new();
        for (depth, count) in self.run().depths().into_iter().enumerate() {
            let nodes =
                rows.last().map_or(vec![root], |above| builder.row_below(&above.nodes, depth));
            rows.push(TreeRow { count, nodes });
        }
        rows
    }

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
                // While only some depths are revealed, the total is unknown, so show no percentage.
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
        // Label all the boxes of a row or none, so that labels do not suggest a difference in kind.
        let has_room =
            |node: &TreeNode| label_of(node).len() < column(node.end) - column(node.start);
        let has_labels = row.nodes.iter().filter(|node| node.call.is_some()).all(has_room);
        let call_box = |node: &TreeNode| CallBox {
            start: node.start,
            end: node.end,
            state: node.state,
            is_group: node.call.is_none(),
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
            CallState::ToCome => Ink::Bare,
            // A call on a single cell places no tromino, so it has no hue.
            CallState::Done if row.count.trominoes == 0 => Ink::Begun,
            CallState::Done => {
                let hue = row.count.hue.or_else(|| self.run().hue_of(&node.call?, colouring));
                Ink::Piece(hue.unwrap_or(Hue::of_level(1)))
            }
        }
    }
}

struct TreeBuilder<'a> {
    replay: &'a Replay,
    moment: Moment,
    /// The smallest fraction of a row's width that a call needs to get its own node.
    narrowest: f64,
}

impl TreeBuilder<'_> {
    fn row_below(&self, above: &[TreeNode], depth: usize) -> Vec<TreeNode> {
        let mut nodes: Vec<TreeNode> = Vec::new();
        // In level order, the finished calls of the current row are those left of the call stack.
        let on_stack = above.iter().position(|node| node.state == CallState::Waiting);
        let is_current_level =
            self.replay.order() == Order::Level && depth + 1 == self.moment.stack.len();
        let are_done = |index| is_current_level && on_stack.is_some_and(|waiting| index < waiting);
        let below = |(index, caller)| self.below(caller, depth, are_done(index));
        for node in above.iter().enumerate().flat_map(below) {
            match nodes.last_mut() {
                Some(last)
                    if last.call.is_none()
                        && node.call.is_none()
                        && last.state == node.state
                        && node.start - last.end < self.narrowest =>
                {
                    last.end = node.end;
                }
                _ => nodes.push(node),
            }
        }
        nodes
    }

    /// Returns the nodes at `depth` under `caller`. `are_done` means that all are known to be done.
    fn below(&self, caller: &TreeNode, depth: usize, are_done: bool) -> Vec<TreeNode> {
        let state_of =
            |index| if are_done { CallState::Done } else { self.state_below(caller, depth, index) };
        let is_on_stack = caller.state.is_on_stack();
        let has_room =
            |calls: usize| (caller.end - caller.start) / calls as f64 >= self.narrowest * 0.999;
        let Some(call) = caller.call.filter(|_| is_on_stack || has_room(2)) else {
            return vec![TreeNode { state: state_of(0), call: None, ..*caller }];
        };
        let calls = self.replay.run().children(&call);
        let width = (caller.end - caller.start) / calls.len() as f64;
        let on_stack = calls.iter().position(|call| Some(call) == self.moment.stack.get(depth));
        let node = |(index, &call): (usize, &Call)| {
            let state = match on_stack.map(|active| index.cmp(&active)) {
                Some(Ordering::Equal) if depth + 1 == self.moment.stack.len() => CallState::Current,
                Some(Ordering::Equal) => CallState::Waiting,
                Some(Ordering::Less) => CallState::Done,
                Some(Ordering::Greater) if !self.is_whole_level_done(depth) => CallState::ToCome,
                _ => state_of(index),
            };
            let start = caller.start + index as f64 * width;
            let is_apart = on_stack == Some(index) || has_room(calls.len());
            TreeNode { start, end: start + width, state, call: is_apart.then_some(call) }
        };
        calls.iter().enumerate().map(node).collect()
    }

    fn is_whole_level_done(&self, depth: usize) -> bool {
        let is_above_current = depth + 1 < self.moment.stack.len();
        self.replay.is_finished() || (self.replay.order() == Order::Level && is_above_current)
    }

    /// Returns the state of child `index` of `caller`, when none of its children is on the stack.
    fn state_below(&self, caller: &TreeNode, depth: usize, index: usize) -> CallState {
        let is_done = match (self.replay.order(), caller.state) {
            _ if self.is_whole_level_done(depth) => true,
            (Order::Level, _) => false,
            // These are the current call's children, and its line records how many have finished.
            (Order::Depth, CallState::Current) => {
                self.moment.line.is_some_and(|line| index < line.calls_made)
            }
            (Order::Depth, state) => state == CallState::Done,
        };
        if is_done { CallState::Done } else { CallState::ToCome }
    }
}

/// Each depth takes one line for its caption, and one for its boxes.
pub const LINES_PER_DEPTH: usize = 2;
/// More calls than this are written as a power of four.
const MAX_CALLS_IN_DIGITS: u128 = 999_999;

#[derive(Clone, Copy, Debug)]
pub struct DiagramRequest {
    /// The available space, in columns and in lines.
    pub columns: usize,
    pub height: usize,
    /// How many depths are revealed, or `None` for all of them.
    pub depths: Option<usize>,
    pub colouring: Colouring,
}

pub enum DiagramLine {
    /// Says how many depths are left out here.
    Gap(Phrase),
    /// A depth's caption: the number and size of its calls, and their percentage of all, if known.
    Words { calls: Phrase, share: String },
    /// The calls of that depth, from back to front.
    Boxes(Vec<CallBox>),
}

/// A call, or a group of calls that are too narrow to tell apart.
pub struct CallBox {
    /// The box's start and end, as fractions of the line's width.
    pub start: f64,
    pub end: f64,
    pub state: CallState,
    pub is_group: bool,
    pub ink: Ink,
    /// The number of the call's tromino. It is empty if there is no tromino or no room.
    pub label: String,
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
    let placing = node.call.filter(|call| call.trominoes > 0);
    placing.map(|call| call.number.to_string()).unwrap_or_default()
}

/// Chooses which of `count` depths to show in `height` lines. The `current` depth has priority,
/// then the leaves and the root, and then the depths nearest to the current one.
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
    // Each gap takes a line, which says how many depths are left out.
    let lines_for = |depths: &[usize]| {
        let gaps = depths.windows(2).filter(|pair| pair[1] > pair[0] + 1).count();
        LINES_PER_DEPTH * depths.len() + gaps + usize::from(depths[0] > 0)
    };
    let most = count.min(height / LINES_PER_DEPTH);
    (1..=most).rev().map(first_few).find(|depths| lines_for(depths) <= height).unwrap_or_default()
}

/// Up to this k, the number of calls is short enough to be written in digits.
const MAX_K_IN_DIGITS: u32 = 15;

/// The cost of a run: the sum of its calls, and how that grows with the board.
#[derive(Clone, Debug)]
pub struct Cost {
    /// The total number of calls at all depths, if that is meaningful for this run.
    pub total: Option<Phrase>,
    /// The lines of the derivation that come before the result.
    pub working: Vec<Phrase>,
    pub result: Phrase,
    /// Remarks that are shown after the result, as far as there is room.
    pub remarks: Vec<Phrase>,
    /// The result as one line that makes sense without the derivation.
    pub in_short: Phrase,
}

impl Cost {
    /// Creates a cost with a one-line result and no derivation.
    pub fn stated(total: Option<Phrase>, result: Phrase) -> Self {
        Self { total, working: Vec::new(), in_short: result.clone(), result, remarks: Vec::new() }
    }

    /// The textbook's recurrence, solved line by line, for a square of side 2^`k`.
    pub fn of_square(k: u32) -> Self {
        let formula = |text: &str| Phrase::Formula { text: text.to_owned() };
        let total = if k <= MAX_K_IN_DIGITS {
            format!("T({k}) = {}", trominoes_in(k + 1))
        } else {
            format!("T({k}) = (4^{} − 1)/3", k + 1)
        };
        Self {
            total: Some(formula(&total)),
            working: ["T(0) = 1", "T(k) = 4T(k−1) + 1", "     = 1 + 4 + … + 4^k"]
                .map(formula)
                .into(),
            result: formula("     = (4^(k+1) − 1)/3 = O(4^k)"),
            remarks: vec![Phrase::CostInSide, Phrase::CostInCells],
            in_short: formula("T(k) = 4T(k−1) + 1 = O(4^k)"),
        }
    }

    /// Returns how many lines the derivation, the result and the remarks take together.
    pub fn line_count(&self) -> usize {
        self.working.len() + 1 + self.remarks.len()
    }
}
