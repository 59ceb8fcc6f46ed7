//! Writes the numbers and glyphs on a painted board.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::replay::Numbers;
use crate::scene::{Ink, Inscription, Metrics, Scene, Spot};
use crate::text;
use crate::text::notation::Notation;
use crate::tui::layout::{Painter, Placement};
use crate::tui::ui::kit::Look;

/// Which trominoes have room for their numbers. At two columns a cell, those of the smallest would
/// run together, and outlines need one of the two columns for themselves.
pub fn numbers(painter: Painter, metrics: Metrics) -> Numbers {
    match (metrics.pitch, painter) {
        (3.., _) => Numbers::OnOneCell,
        (2, Painter::HalfBlocks) => Numbers::Major,
        _ => Numbers::None,
    }
}

/// Writes each inscription that has room, in the style for the ink under it.
pub fn write(look: Look, scene: &Scene, placement: Placement, buffer: &mut Buffer) {
    let metrics = placement.metrics;
    // A character is two pixels high.
    if metrics.pitch < 2 {
        return;
    }
    for inscription in &scene.inscriptions {
        let ink = metrics.shown(scene.square(inscription.spot).ink, inscription.spot);
        let text = if ink == Ink::Current {
            shortened(look, inscription, metrics)
        } else {
            inscription.text.clone()
        };
        let width = text::width(&text);
        let Some(room) = metrics.room_for(inscription, |room| width <= room) else { continue };
        let x = placement.area.x + (room.x + (room.width - width) / 2) as u16;
        let style =
            if ink == Ink::Current { look.styles.highlight().bold() } else { look.styles.on(ink) };
        buffer.set_string(x, placement.middle(inscription.spot).y, text, style);
    }
    if let Some(spot) = scene.named() {
        pick_out(spot, placement, look.styles.named_cell(), buffer);
    }
}

/// Gives `style` to the middle row of the square at `spot`, with whatever is written there.
fn pick_out(spot: Spot, placement: Placement, style: Style, buffer: &mut Buffer) {
    let middle = placement.middle(spot);
    let square = placement.metrics.square(spot);
    let row = Rect::new(placement.area.x + square.x as u16, middle.y, square.width as u16, 1);
    if row.positions().all(|position| buffer[position].symbol() == " ") {
        buffer[middle].set_symbol("●");
    }
    for position in row.positions() {
        buffer[position].set_style(style);
    }
}

/// The current tromino always shows a number, even if there is room for only its last digits.
fn shortened(look: Look, inscription: &Inscription, metrics: Metrics) -> String {
    let room = metrics.pitch - metrics.gutter + inscription.spread.map_or(0, |_| metrics.pitch);
    match inscription.text.parse::<u128>() {
        Ok(number) if room > 2 => Notation { digits: room, ..look.full_notation() }.number(number),
        _ => inscription.text.clone(),
    }
}
