//! The painters that turn a scene into characters.

mod half_blocks;
mod outlines;

use super::canvas::Canvas;
use crate::layout::{Painter, Placement};
use crate::scene::{Ink, Scene};
use crate::text;

pub fn scene(canvas: &mut Canvas, scene: &Scene, placement: Placement) {
    match canvas.settings.painter() {
        Painter::HalfBlocks => half_blocks::paint(canvas, scene, placement),
        Painter::Outlines => outlines::paint(canvas, scene, placement),
    }
}

/// The screen column and row at the middle of the square at `spot`.
pub fn middle(placement: Placement, spot: (usize, usize)) -> (usize, usize) {
    let square = placement.metrics.square(spot);
    let row = match (placement.metrics.pitch, placement.metrics.gutter) {
        // The smallest outlines have their top edge on a row of its own.
        (2, 1) => spot.0 + 1,
        _ => (square.y + square.height / 2) / 2,
    };
    (
        usize::from(placement.area.x) + square.x + (square.width - 1) / 2,
        usize::from(placement.area.y) + row,
    )
}

/// Writes each label that has room, in the style for the ink under it.
fn labels(canvas: &mut Canvas, scene: &Scene, placement: Placement) {
    for label in &scene.labels {
        let width = text::width(&label.text);
        let Some(spot) = scene.label_spot(label, placement.metrics, |room| width <= room) else {
            continue;
        };
        let x = usize::from(placement.area.x) + spot.area.x + (spot.area.width - width) / 2;
        let style = match spot.ink {
            Ink::Current => canvas.theme.highlight().bold(),
            ink => canvas.theme.on(ink),
        };
        canvas.put(x, middle(placement, label.spot).1, &label.text, style);
    }
}
