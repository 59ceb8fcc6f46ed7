//! The textbook's solution to the defective-chessboard problem.
//!
//! A board of side 2^k lacks one cell. Put one L-shaped tromino at its centre, so that it covers a
//! cell in each of the three quadrants that lack nothing. Now all four quadrants have one hole, so
//! each is the same problem at half the size.
//!
//! Run it with `cargo run --example textbook`. It prints what `tromino print -k 3 --defect 2,5` does.

fn main() {
    for row in tile(3, 2, 5) {
        let numbers: Vec<String> = row.iter().map(|number| format!("{number:2}")).collect();
        println!("{}", numbers.join(" "));
    }
}

/// Tiles the board of side 2^`k`. Each cell gets the number of its tromino, and the defect keeps 0.
pub fn tile(k: u32, defect_row: usize, defect_col: usize) -> Vec<Vec<u32>> {
    let size = 2_usize.pow(k);
    let mut board = Board { cells: vec![vec![0; size]; size], tromino_count: 0 };
    board.cover(0, 0, defect_row, defect_col, size);
    board.cells
}

struct Board {
    cells: Vec<Vec<u32>>,
    /// How many trominoes have been given a number so far.
    tromino_count: u32,
}

impl Board {
    /// Covers all but the hole of the `size` × `size` square whose first cell is (`top`, `left`).
    fn cover(&mut self, top: usize, left: usize, hole_row: usize, hole_col: usize, size: usize) {
        if size == 1 {
            return; // The only cell is the hole, so there is nothing to cover.
        }
        self.tromino_count += 1;
        let number = self.tromino_count; // Keep a copy, because the calls below raise the count.
        let half = size / 2;

        // The quadrants in turn: top left, top right, bottom left, bottom right.
        for (down, right) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let quadrant_top = top + down * half;
            let quadrant_left = left + right * half;
            let has_hole = (quadrant_top..quadrant_top + half).contains(&hole_row)
                && (quadrant_left..quadrant_left + half).contains(&hole_col);
            if has_hole {
                self.cover(quadrant_top, quadrant_left, hole_row, hole_col, half);
            } else {
                // The tromino covers this quadrant's cell at the centre, which becomes its hole.
                let row = top + half - 1 + down;
                let col = left + half - 1 + right;
                self.cells[row][col] = number;
                self.cover(quadrant_top, quadrant_left, row, col, half);
            }
        }
    }
}
