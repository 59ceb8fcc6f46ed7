//! Writes the numbers and glyphs on a painted board.

use ratatui::buffer::Buffer;

use crate::layout::Placement;
use crate::scene::{Ink, Metrics, Scene};
use crate::text;
use crate::ui::kit::Look;

/// Below this pitch, a square does not hold a whole character.
const MIN_PITCH: usize = 3;

pub fn have_room(metrics: Metrics) -> bool {
    metrics.pitch >= MIN_PITCH
}

/// Writes each inscription that has room, in the style for the ink under it.
pub fn write(look: Look, scene: &Scene, placement: Placement, buffer: &mut Buffer) {
    if !have_room(placement.metrics) {
        return;
    }
    for inscription in &scene.inscriptions {
        let width = text::width(&inscription.text);
        let Some(room) = scene.room_for(inscription, placement.metrics, |room| width <= room)
        else {
            continue;
        };
        let x = placement.area.x + (room.area.x + (room.area.width - width) / 2) as u16;
        let style = match room.ink {
            Ink::Current => look.theme.highlight().bold(),
            ink => look.theme.on(ink),
        };
        buffer.set_string(x, placement.middle(inscription.spot).y, &inscription.text, style);
    }
}
