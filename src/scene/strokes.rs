//! The straight strokes of a frame, which run along the grid lines and never through a piece.

use super::{FrameRect, Scene};

/// A point at which grid lines cross. Line `n` runs just before square `n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Corner {
    pub y: isize,
    pub x: isize,
}

/// A straight line from one corner to another, to the right or downwards.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    pub from: Corner,
    pub to: Corner,
}

impl Scene {
    /// The strokes of `frame` and of its cuts. They stop where a piece lies across them.
    pub fn strokes(&self, frame: &FrameRect) -> Vec<Stroke> {
        // The cuts of a 2×2 would only hide how its tromino hangs together.
        let has_cuts = (frame.bottom - frame.top).max(frame.right - frame.left) > 2;
        let rows =
            [frame.top, frame.bottom].into_iter().chain(frame.cut_across.filter(|_| has_cuts));
        let cols = [frame.left, frame.right].into_iter().chain(frame.cut_down.filter(|_| has_cuts));
        let edge = |x, y, right, down| Stroke {
            from: Corner { x, y },
            to: Corner { x: x + right, y: y + down },
        };
        let across = rows.flat_map(|y| (frame.left..frame.right).map(move |x| edge(x, y, 1, 0)));
        let down = cols.flat_map(|x| (frame.top..frame.bottom).map(move |y| edge(x, y, 0, 1)));

        let mut strokes: Vec<Stroke> = Vec::new();
        for edge in across.chain(down).filter(|&edge| !self.is_inside_piece(edge)) {
            let is_in_line = |last: &Stroke| last.from.x == edge.to.x || last.from.y == edge.to.y;
            match strokes.last_mut() {
                Some(last) if last.to == edge.from && is_in_line(last) => last.to = edge.to,
                _ => strokes.push(edge),
            }
        }
        strokes
    }

    /// Whether the squares on both sides of `edge`, which is one square long, are of one piece.
    fn is_inside_piece(&self, Stroke { from, to }: Stroke) -> bool {
        let before = if from.y == to.y {
            self.square_at(from.y - 1, from.x)
        } else {
            self.square_at(from.y, from.x - 1)
        };
        before
            .zip(self.square_at(from.y, from.x))
            .is_some_and(|(before, after)| before.joins(after))
    }
}
