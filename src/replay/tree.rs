//! The recursion as a tree: the path to the current call, with the siblings of each call on it.

use super::{Call, DepthCount, Moment, Replay};
use crate::board::tiling::{Order, Quadrant, Statement};

/// How far a call of the tree has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallState {
    Done,
    /// It is on the stack, below the innermost call.
    Waiting,
    Current,
    ToCome,
}

#[derive(Clone, Copy, Debug)]
pub struct TreeNode {
    pub call: Call,
    pub state: CallState,
    /// Which quadrant of its caller it covers.
    pub quadrant: Quadrant,
}

/// One depth of the recursion.
#[derive(Clone, Debug)]
pub struct TreeRow {
    pub count: DepthCount,
    /// The calls that the path's call in the row above makes. There are none below the path.
    pub nodes: Vec<TreeNode>,
    /// Which of them is on the path.
    pub on_path: Option<usize>,
}

impl Replay {
    /// A row for each depth of the run, the outermost first.
    pub fn tree(&self) -> Vec<TreeRow> {
        let moment = self.moment();
        let row = |(depth, count): (usize, DepthCount)| {
            let calls = match depth.checked_sub(1) {
                None => vec![self.run().outermost()],
                Some(above) => moment
                    .stack
                    .get(above)
                    .map_or_else(Vec::new, |caller| self.run().children(caller)),
            };
            let on_path = calls.iter().position(|call| Some(call) == moment.stack.get(depth));
            let caller = depth.checked_sub(1).and_then(|above| moment.stack.get(above));
            let node = |(index, &call): (usize, &Call)| TreeNode {
                call,
                quadrant: call.quadrant_in(caller.unwrap_or(&call)),
                state: self.state_of(&moment, &call, index, on_path),
            };
            TreeRow { count, nodes: calls.iter().enumerate().map(node).collect(), on_path }
        };
        self.run().depths().into_iter().enumerate().map(row).collect()
    }

    /// The state of `call`, which is at `index` in a row whose call at `on_path` is on the stack.
    fn state_of(
        &self,
        moment: &Moment,
        call: &Call,
        index: usize,
        on_path: Option<usize>,
    ) -> CallState {
        let is_done = match (on_path, self.order()) {
            _ if self.is_finished() => true,
            (Some(on_path), _) if on_path == index && moment.call() == Some(*call) => {
                return CallState::Current;
            }
            (Some(on_path), _) if on_path == index => return CallState::Waiting,
            (_, Order::Level) => {
                self.run().step_of(call, Order::Level).is_some_and(|step| step < self.step())
            }
            (Some(on_path), Order::Depth) => index < on_path,
            // These are the current call's own calls, and its line says how many it has made.
            (None, Order::Depth) => match moment.line.map(|line| line.statement) {
                Some(
                    Statement::TestHole(next) | Statement::Mark(next) | Statement::Recurse(next),
                ) => Quadrant::ALL[index] < next,
                statement => statement == Some(Statement::Return),
            },
        };
        if is_done { CallState::Done } else { CallState::ToCome }
    }
}
