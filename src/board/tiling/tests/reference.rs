//! A reference implementation that gives the expected answers. It shares no code with `tiling`.
//!
//! The board comes from `examples/textbook.rs`. That program keeps no record of its calls, so
//! [`Textbook::trace_call`] walks the same recursion to list them.

#[path = "../../../../examples/textbook.rs"]
#[expect(dead_code, reason = "the tests do not call the example's `main`")]
mod example;

use std::collections::HashMap;

/// A trace copies the board at every line, so it is kept only for boards up to this side.
const MAX_TRACED_SIDE: usize = 8;

/// The arguments of one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arguments {
    pub top: usize,
    pub left: usize,
    pub side: usize,
    pub hole_row: usize,
    pub hole_col: usize,
}

/// The program's state just after one line has run.
pub struct TraceEntry {
    pub line: &'static str,
    pub call: Arguments,
    /// How many numbers have been taken.
    pub counter: u128,
    /// How many calls have begun.
    pub calls: u128,
    /// Which cells have been written to.
    pub marked: Vec<Vec<bool>>,
}

/// A record of the textbook program's run on one board.
#[derive(Default)]
pub struct Textbook {
    /// The example's board: tromino numbers, and 0 for the defect.
    pub tiles: Vec<Vec<u128>>,
    /// The same board, numbered by a counter that advances on every call.
    pub calls: Vec<Vec<u128>>,
    /// The call stack at each step.
    pub stacks: Vec<Vec<Arguments>>,
    /// An entry for each line that ran. It is empty on a board above [`MAX_TRACED_SIDE`].
    pub trace: Vec<TraceEntry>,
    stack: Vec<Arguments>,
    call_count: u128,
}

impl Textbook {
    /// Runs the program on the board of side 2^`k` whose defect is at `row` and `col`.
    pub fn new(k: u32, row: u64, col: u64) -> Self {
        let (hole_row, hole_col) = (row as usize, col as usize);
        let widen = |row: Vec<u32>| row.into_iter().map(u128::from).collect();
        let tiles = example::tile(k, hole_row, hole_col).into_iter().map(widen).collect();
        let side = 1 << k;
        let mut textbook = Self { tiles, calls: vec![vec![0; side]; side], ..Self::default() };
        textbook.trace_call(Arguments { top: 0, left: 0, side, hole_row, hole_col });
        textbook
    }

    /// The board renumbered by first appearance.
    pub fn rows(&self) -> Vec<Vec<u128>> {
        // The defect keeps its 0.
        let mut new_numbers = HashMap::from([(0, 0)]);
        let mut board = self.tiles.clone();
        for tile in board.iter_mut().flatten() {
            let next = new_numbers.len() as u128;
            *tile = *new_numbers.entry(*tile).or_insert(next);
        }
        board
    }

    /// Records the stack, the lines and the call numbers of `call` and of the calls below it.
    fn trace_call(&mut self, call: Arguments) {
        self.call_count += 1;
        self.record_line("size", call);
        if call.side == 1 {
            return;
        }
        self.stack.push(call);
        self.stacks.push(self.stack.clone());
        let call_number = self.call_count;
        self.record_line("number", call);

        let half = call.side / 2;
        for (down, right) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let top = call.top + down * half;
            let left = call.left + right * half;
            let mut inner = Arguments { top, left, side: half, ..call };
            let has_hole = (top..top + half).contains(&call.hole_row)
                && (left..left + half).contains(&call.hole_col);
            self.record_line("hole", call);
            if !has_hole {
                inner.hole_row = call.top + half - 1 + down;
                inner.hole_col = call.left + half - 1 + right;
                self.calls[inner.hole_row][inner.hole_col] = call_number;
                self.record_line("mark", call);
            }
            self.record_line("recurse", call);
            self.trace_call(inner);
        }
        self.record_line("return", call);
        self.stack.pop();
    }

    /// Records that `line` of `call` has just run.
    fn record_line(&mut self, line: &'static str, call: Arguments) {
        if self.tiles.len() > MAX_TRACED_SIDE {
            return;
        }
        let marked =
            self.calls.iter().map(|row| row.iter().map(|&call| call > 0).collect()).collect();
        self.trace.push(TraceEntry {
            line,
            call,
            counter: self.stacks.len() as u128,
            calls: self.call_count,
            marked,
        });
    }
}
