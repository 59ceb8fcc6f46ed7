//! The recursion as a tree, with a row for each depth and each call under its caller.

use std::cmp::Ordering;

use super::{Call, DepthCount, Moment, Replay};
use crate::board::tiling::Order;

/// How far a call of the tree has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallState {
    Done,
    /// It is on the stack, below the innermost call.
    Waiting,
    Current,
    ToCome,
}

impl CallState {
    pub fn is_on_stack(self) -> bool {
        matches!(self, Self::Waiting | Self::Current)
    }
}

/// A stretch of a row: one call, or a crowd of calls that are too narrow to tell apart.
#[derive(Clone, Copy, Debug)]
pub struct TreeNode {
    /// Where it starts and ends, as shares of the whole row.
    pub start: f64,
    pub end: f64,
    pub state: CallState,
    /// A crowd has none.
    pub call: Option<Call>,
}

/// One depth of the recursion.
#[derive(Clone, Debug)]
pub struct TreeRow {
    pub count: DepthCount,
    pub nodes: Vec<TreeNode>,
}

impl Replay {
    /// A row for each depth of the run, the outermost first. Calls that would have less than one of
    /// `columns` each are gathered into crowds, but a call on the stack always has its own node.
    pub fn tree(&self, columns: usize) -> Vec<TreeRow> {
        // At the end every call is done, so none is picked out.
        let moment = if self.is_finished() { Moment::default() } else { self.moment() };
        let grower = Grower { replay: self, moment, narrowest: 1.0 / columns as f64 };
        let root_state = match grower.moment.stack.len() {
            0 if self.is_finished() => CallState::Done,
            0 => CallState::ToCome,
            1 => CallState::Current,
            _ => CallState::Waiting,
        };
        let root = TreeNode {
            start: 0.0,
            end: 1.0,
            state: root_state,
            call: Some(self.run().outermost()),
        };
        let mut rows: Vec<TreeRow> = Vec::new();
        for (depth, count) in self.run().depths().into_iter().enumerate() {
            let nodes =
                rows.last().map_or(vec![root], |above| grower.row_below(&above.nodes, depth));
            rows.push(TreeRow { count, nodes });
        }
        rows
    }
}

struct Grower<'a> {
    replay: &'a Replay,
    moment: Moment,
    /// The least share of a row that a call needs.
    narrowest: f64,
}

impl Grower<'_> {
    /// The nodes at `depth`, from those of the row `above`.
    fn row_below(&self, above: &[TreeNode], depth: usize) -> Vec<TreeNode> {
        let mut nodes: Vec<TreeNode> = Vec::new();
        // Level by level, what is done of the current row is what lies to the left of the stack.
        let on_stack = above.iter().position(|node| node.state == CallState::Waiting);
        let is_current_level =
            self.replay.order() == Order::Level && depth + 1 == self.moment.stack.len();
        let below = |(index, caller)| {
            self.below(caller, depth, is_current_level && on_stack.is_some_and(|own| index < own))
        };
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

    /// The nodes at `depth` that lie under `caller`. They may be known to be all done.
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
            let state = match on_stack.map(|own| index.cmp(&own)) {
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

    /// The state of the call at `index` under `caller`, where none of those is on the stack.
    fn state_below(&self, caller: &TreeNode, depth: usize, index: usize) -> CallState {
        let is_done = match (self.replay.order(), caller.state) {
            _ if self.is_whole_level_done(depth) => true,
            (Order::Level, _) => false,
            // These are the current call's own calls, and its line says how many it has made.
            (Order::Depth, CallState::Current) => {
                self.moment.line.is_some_and(|line| index < line.calls_made)
            }
            (Order::Depth, state) => state == CallState::Done,
        };
        if is_done { CallState::Done } else { CallState::ToCome }
    }
}
