//! Notices a list of corners whose shape codes are right but for their order.

use super::entry::ListEntry;
use super::extent::Extent;
use crate::board::tiling::Quadrant;
use crate::grade::read::Note;
use crate::grade::read::shapes;

/// The note for `entries`, if another meaning of their codes makes them a tiling.
pub fn other_order(entries: &[ListEntry], extent: Extent) -> Option<Note> {
    let fits = |order: &[Quadrant; 4]| {
        extent
            .is_tiled_by(entries.len(), entries.iter().flat_map(|entry| entry.recoded(order).cells))
    };
    Some(Note::OtherShapeCodes { lacking: shapes::orders().find(fits)? })
}
