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
