//! Paints in square pixels of one column by half a row.

use ratatui::style::Color;

use super::super::canvas::Canvas;
use crate::layout::Placement;
use crate::scene::{Ink, Scene};

pub fn paint(canvas: &mut Canvas, scene: &Scene, placement: Placement) {
    let Placement { area, metrics } = placement;
    let width = usize::from(area.width);
    let mut pixels = vec![Ink::Backdrop.colour().0; width * 2 * usize::from(area.height)];
    scene.shapes(metrics, |rect, ink| {
        let colour = ink.colour().0;
        for y in rect.y..rect.y + rect.height {
            pixels[y * width + rect.x..][..rect.width].fill(colour);
        }
    });
    for (y, rows) in (area.y..).zip(pixels.chunks(2 * width)) {
        let (upper, lower) = rows.split_at(width);
        for (x, (&upper, &lower)) in (area.x..).zip(upper.iter().zip(lower)) {
            let Some(cell) = canvas.buffer.cell_mut((x, y)) else { continue };
            cell.reset();
            // Two colours always make the same pen, whichever is on top, which saves changes of pen.
            cell.bg = Color::Indexed(upper.max(lower));
            // A space costs fewer bytes than a block, and shows no seam in any font.
            if upper != lower {
                cell.set_symbol(if upper < lower { "▀" } else { "▄" }).fg =
                    Color::Indexed(upper.min(lower));
            }
        }
    }
    // Below three pixels, a square does not hold a whole character.
    if metrics.pitch >= 3 {
        super::labels(canvas, scene, placement);
    }
}
