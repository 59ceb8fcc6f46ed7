//! Paints in square pixels of one column by half a row.

use std::cmp::Ordering;

use ratatui::buffer::{Buffer, Cell};
use ratatui::style::Color;

use crate::scene::{Ink, Scene, Theme};
use crate::tui::layout::Placement;

pub fn paint(theme: Theme, scene: &Scene, placement: Placement, buffer: &mut Buffer) {
    let area = placement.area;
    let width = usize::from(area.width);
    let mut pixels = vec![Ink::Backdrop.colour(theme).0; width * 2 * usize::from(area.height)];
    scene.shapes(placement.metrics, |rect, ink| {
        let colour = ink.colour(theme).0;
        for y in rect.y..rect.y + rect.height {
            pixels[y * width + rect.x..][..rect.width].fill(colour);
        }
    });
    for (y, two_rows) in (area.y..).zip(pixels.chunks(2 * width)) {
        let (uppers, lowers) = two_rows.split_at(width);
        for (x, (&upper, &lower)) in (area.x..).zip(uppers.iter().zip(lowers)) {
            if let Some(cell) = buffer.cell_mut((x, y)) {
                show_pixels(cell, upper, lower);
            }
        }
    }
}

fn show_pixels(cell: &mut Cell, upper: u8, lower: u8) {
    // A space costs fewer bytes than a block, and shows no seam in any font.
    *cell = match upper.cmp(&lower) {
        Ordering::Equal => Cell::EMPTY,
        Ordering::Less => const { Cell::new("▀") },
        Ordering::Greater => const { Cell::new("▄") },
    };
    // Two colours always make the same pen, whichever is on top, which saves changes of pen.
    cell.bg = Color::Indexed(upper.max(lower));
    if upper != lower {
        cell.fg = Color::Indexed(upper.min(lower));
    }
}
