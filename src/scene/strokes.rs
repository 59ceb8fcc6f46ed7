//! The straight strokes of a frame, which run along the grid lines.

use super::{FrameKind, FrameRect, Scene};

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
    /// The strokes of `frame`, which is closed, and of its cuts, which stop where a piece lies
    /// across them. The light frame of an enclosing sub-board stops there too.
    pub fn strokes(&self, frame: &FrameRect) -> Vec<Stroke> {
        let edge = |x, y, right, down| Stroke {
            from: Corner { x, y },
            to: Corner { x: x + right, y: y + down },
        };
        let rows = [frame.top, frame.bottom].into_iter().chain(frame.cut_across);
        let cols = [frame.left, frame.right].into_iter().chain(frame.cut_down);
        let across = rows.flat_map(|y| (frame.left..frame.right).map(move |x| edge(x, y, 1, 0)));
        let down = cols.flat_map(|x| (frame.top..frame.bottom).map(move |y| edge(x, y, 0, 1)));
        let is_drawn = |&edge: &Stroke| {
            let is_cut = if edge.from.y == edge.to.y {
                frame.cut_across == Some(edge.from.y)
            } else {
                frame.cut_down == Some(edge.from.x)
            };
            (frame.kind != FrameKind::Enclosing && !is_cut) || !self.is_inside_piece(edge)
        };

        let mut strokes: Vec<Stroke> = Vec::new();
        for edge in across.chain(down).filter(is_drawn) {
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
