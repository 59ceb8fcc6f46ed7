//! Notices a list of corners whose shape codes are right but for their order.

use super::entry::ListEntry;
use super::extent::Extent;
use crate::formats::Note;
use crate::formats::read::shapes;
use crate::tiling::{BoardSize, Quadrant};

/// The note for `entries`, if another meaning of their codes makes them a tiling.
pub fn other_order(entries: &[ListEntry], extent: Extent) -> Option<Note> {
    let is_whole_list = entries.len() == extent.side * extent.side / 3;
    let mut orders = shapes::orders().filter(|_| is_whole_list);
    let lacking = orders.find(|order| fits(entries, extent, order))?;
    Some(Note::OtherShapeCodes { lacking })
}

/// Whether `entries` stay on the board and off each other, with their codes meaning `order`.
fn fits(entries: &[ListEntry], extent: Extent, order: &[Quadrant; 4]) -> bool {
    let side = extent.side as u64;
    let size = BoardSize::square(side);
    let mut is_covered = vec![false; size.cell_count()];
    entries.iter().flat_map(|entry| entry.recoded(order).cells).all(|listed| {
        let cell = listed.on_board(side, extent.base);
        cell.is_some_and(|cell| !std::mem::replace(&mut is_covered[size.index_of(cell)], true))
    })
}
