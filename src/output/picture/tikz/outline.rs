//! The outline of each piece of a scene, as closed lines along the grid.

use std::collections::{BTreeMap, BTreeSet};

use crate::scene::{Corner, Ink, PieceId, Scene};

/// The squares of one piece that have one ink, or all the bare squares that do.
pub struct Region {
    pub is_piece: bool,
    pub ink: Ink,
    /// The corners of each closed line around it.
    pub loops: Vec<Vec<Corner>>,
}

/// What the squares of one region have in common. Bare squares sort before pieces.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    piece: Option<PieceId>,
    ink: Ink,
}

/// One side of a square, going clockwise around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    from: Corner,
    to: Corner,
}

/// The bare regions, and then the pieces in the order in which they were placed.
pub fn regions(scene: &Scene) -> Vec<Region> {
    let mut edges: BTreeMap<Likeness, BTreeSet<Edge>> = BTreeMap::new();
    for (spot, square) in scene.squares() {
        let own = edges.entry(Likeness { piece: square.piece, ink: square.ink }).or_default();
        let corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[right, down]| Corner {
            x: spot.col as isize + right,
            y: spot.row as isize + down,
        });
        for (index, &from) in corners.iter().enumerate() {
            let to = corners[(index + 1) % corners.len()];
            // Two squares go along the edge between them in opposite ways, which cancel.
            if !own.remove(&Edge { from: to, to: from }) {
                own.insert(Edge { from, to });
            }
        }
    }
    let regions = edges.into_iter();
    regions
        .map(|(Likeness { piece, ink }, edges)| Region {
            is_piece: piece.is_some(),
            ink,
            loops: loops(edges),
        })
        .collect()
}

/// Joins `edges` end to end, and keeps only the corners at which the line turns.
fn loops(mut edges: BTreeSet<Edge>) -> Vec<Vec<Corner>> {
    let mut loops = Vec::new();
    // The least corner is at the top left, so the line turns there.
    while let Some(Edge { from: start, to: mut at }) = edges.pop_first() {
        let mut corners = vec![start];
        while at != start {
            let Some(&edge) = edges.iter().find(|edge| edge.from == at) else { break };
            edges.remove(&edge);
            let last = corners[corners.len() - 1];
            if last.x != edge.to.x && last.y != edge.to.y {
                corners.push(at);
            }
            at = edge.to;
        }
        loops.push(corners);
    }
    loops
}
