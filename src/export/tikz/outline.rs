//! A scene as lines along the grid: the outline of each piece, and the strokes of each frame.

use std::collections::{BTreeMap, BTreeSet};

use crate::scene::{FrameRect, Ink, PieceId, Scene, Spot};

/// A point at which grid lines cross.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Corner {
    y: isize,
    x: isize,
}

impl std::fmt::Display for Corner {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "({},{})", self.x, self.y)
    }
}

/// The squares of one piece that have one ink, or all the bare squares that do.
pub struct Region {
    pub is_piece: bool,
    pub ink: Ink,
    /// The corners of each closed line around it.
    pub loops: Vec<Vec<Corner>>,
}

/// The bare regions, and then the pieces in the order in which they were placed.
pub fn regions(scene: &Scene) -> Vec<Region> {
    let mut edges: BTreeMap<(Option<PieceId>, Ink), BTreeSet<[Corner; 2]>> = BTreeMap::new();
    for (spot, square) in scene.squares() {
        let own = edges.entry((square.piece, square.ink)).or_default();
        let corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[right, down]| Corner {
            x: spot.col as isize + right,
            y: spot.row as isize + down,
        });
        for (index, &from) in corners.iter().enumerate() {
            let to = corners[(index + 1) % corners.len()];
            // Two squares go along the edge between them in opposite ways, which cancel.
            if !own.remove(&[to, from]) {
                own.insert([from, to]);
            }
        }
    }
    let regions = edges.into_iter();
    regions
        .map(|((piece, ink), edges)| Region { is_piece: piece.is_some(), ink, loops: loops(edges) })
        .collect()
}

/// Joins `edges` end to end, and keeps only the corners at which the line turns.
fn loops(mut edges: BTreeSet<[Corner; 2]>) -> Vec<Vec<Corner>> {
    let mut loops = Vec::new();
    // The least corner is at the top left, so the line turns there.
    while let Some([start, mut at]) = edges.pop_first() {
        let mut corners = vec![start];
        while at != start {
            let Some(&edge @ [_, next]) = edges.iter().find(|[from, _]| *from == at) else { break };
            edges.remove(&edge);
            let last = corners[corners.len() - 1];
            if last.x != next.x && last.y != next.y {
                corners.push(at);
            }
            at = next;
        }
        loops.push(corners);
    }
    loops
}

/// The straight strokes of `frame` and of its cuts. They stop where a piece lies across them.
pub fn strokes(scene: &Scene, frame: &FrameRect) -> Vec<[Corner; 2]> {
    let square = |x: isize, y: isize| {
        let spot = Spot::new(y.try_into().ok()?, x.try_into().ok()?);
        scene.size().contains(spot).then(|| scene.square(spot))
    };
    let across = [frame.top, frame.bottom].into_iter().chain(frame.cut_across).flat_map(|y| {
        (frame.left..frame.right).map(move |x| [Corner { x, y }, Corner { x: x + 1, y }])
    });
    let down = [frame.left, frame.right].into_iter().chain(frame.cut_down).flat_map(|x| {
        (frame.top..frame.bottom).map(move |y| [Corner { x, y }, Corner { x, y: y + 1 }])
    });
    let is_joint = |&[from, to]: &[Corner; 2]| {
        // The edge has one square below or to the right of it, and the other above or to the left.
        let before = square(from.x - (to.y - from.y), from.y - (to.x - from.x));
        before.zip(square(from.x, from.y)).is_some_and(|(before, after)| before.joins(after))
    };
    let mut strokes: Vec<[Corner; 2]> = Vec::new();
    for [from, to] in across.chain(down).filter(|edge| !is_joint(edge)) {
        match strokes.last_mut() {
            Some([start, end]) if *end == from && (start.x == to.x || start.y == to.y) => *end = to,
            _ => strokes.push([from, to]),
        }
    }
    strokes
}
