//! The textbook program, written plainly and sharing nothing with the engine.

/// A call's top row, left column, side, and its hole's row and column.
pub type Call = [usize; 5];

/// What the program looked like after one line.
pub struct Moment {
    pub line: &'static str,
    pub call: Call,
    pub counter: u128,
    pub calls: u128,
    pub marked: Vec<Vec<bool>>,
}

#[derive(Default)]
pub struct Run {
    /// Tromino numbers, and 0 for the defect.
    pub tiles: Vec<Vec<u128>>,
    /// The same, from a counter that advances on every call.
    pub calls: Vec<Vec<u128>>,
    /// The call stack at each step.
    pub stacks: Vec<Vec<Call>>,
    /// Kept for boards up to 8×8.
    pub trace: Vec<Moment>,
    stack: Vec<Call>,
    call_count: u128,
}

impl Run {
    pub fn new(k: u32, row: u64, col: u64) -> Self {
        let side = 1 << k;
        let blank = vec![vec![0; side]; side];
        let mut run = Self { tiles: blank.clone(), calls: blank, ..Self::default() };
        run.cover([0, 0, side, row as usize, col as usize]);
        run
    }

    /// The board renumbered by first appearance.
    pub fn rows(&self) -> Vec<Vec<u128>> {
        let mut seen = std::collections::HashMap::from([(0, 0)]);
        let mut renumber = |&tile: &u128| {
            let next = seen.len() as u128;
            *seen.entry(tile).or_insert(next)
        };
        self.tiles.iter().map(|row| row.iter().map(&mut renumber).collect()).collect()
    }

    fn cover(&mut self, call: Call) {
        let [top, left, side, hole_row, hole_col] = call;
        self.call_count += 1;
        self.note("size", call);
        if side == 1 {
            return;
        }
        self.stack.push(call);
        self.stacks.push(self.stack.clone());
        let (t, own_call, half) = (self.stacks.len() as u128, self.call_count, side / 2);
        self.note("number", call);
        for (down, right) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let (r, c) = (top + down * half, left + right * half);
            self.note("hole", call);
            let (mut row, mut col) = (hole_row, hole_col);
            if !((r..r + half).contains(&row) && (c..c + half).contains(&col)) {
                (row, col) = (top + half - 1 + down, left + half - 1 + right);
                self.tiles[row][col] = t;
                self.calls[row][col] = own_call;
                self.note("mark", call);
            }
            self.note("recurse", call);
            self.cover([r, c, half, row, col]);
        }
        self.note("return", call);
        self.stack.pop();
    }

    fn note(&mut self, line: &'static str, call: Call) {
        if self.tiles.len() <= 8 {
            let marked =
                self.tiles.iter().map(|row| row.iter().map(|&t| t > 0).collect()).collect();
            self.trace.push(Moment {
                line,
                call,
                counter: self.stacks.len() as u128,
                calls: self.call_count,
                marked,
            });
        }
    }
}
