//! Writes the numbers and glyphs on a painted board, where they have room.
//!
//! A character is two pixels high and has one background. So it is written only where both pixels
//! belong to its piece, and never changes a piece's shape.

use std::collections::HashSet;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

use super::tiles::Canvas;
use crate::scene::{Glyph, Ink, Inscription, Scene, Spot};
use crate::text;
use crate::tui::layout::{MIN_PITCH_FOR_TEXT, Placement};
use crate::tui::ui::kit::Look;

/// The glyph for a cell that is pointed at and has no text of its own.
const POINT: &str = "◆";

/// Writes each inscription that has room. Tiles have a `canvas`, and outlines have none.
pub fn write(
    look: Look,
    scene: &Scene,
    placement: Placement,
    canvas: Option<&Canvas>,
    buffer: &mut Buffer,
) {
    if canvas.is_some() && placement.metrics.pitch < MIN_PITCH_FOR_TEXT {
        return;
    }
    let mut writer = TextWriter { look, scene, placement, canvas, taken: HashSet::new(), buffer };
    let named = scene.named().filter(|spot| !scene.points().contains(spot));
    if let Some(spot) = named {
        writer.write_named(spot);
    }
    for &spot in scene.points() {
        writer.write_pointed(spot);
    }
    // At small pitches a glyph fits only in every second row. The defect's would flicker as it
    // moves, and a cell without its `?` would look written, so both are left out.
    let is_left_out = |inscription: &Inscription| {
        let misleads =
            scene.defect() == Some(inscription.spot) || inscription.text == Glyph::Unwritten.text();
        misleads && !placement.has_room_for_glyphs()
    };
    let is_done = |spot| named == Some(spot) || scene.points().contains(&spot);
    let others = (scene.inscriptions.iter())
        .filter(|inscription| !is_done(inscription.spot) && !is_left_out(inscription));
    let (glyphs, numbers): (Vec<_>, Vec<_>) = others.partition(|inscription| inscription.is_glyph);
    for inscription in glyphs.into_iter().chain(numbers) {
        writer.write(inscription, Style::new());
    }
}

struct TextWriter<'a> {
    look: Look,
    scene: &'a Scene,
    placement: Placement,
    canvas: Option<&'a Canvas>,
    /// The screen positions that already hold text.
    taken: HashSet<Position>,
    buffer: &'a mut Buffer,
}

impl TextWriter<'_> {
    /// Marks the cell that the current line of code refers to. The cell keeps its colour, and its
    /// text is put in brackets, or underlined if the brackets do not fit.
    fn write_named(&mut self, spot: Spot) {
        let text = self.text_on(spot).unwrap_or(" ".to_owned());
        let with = |text| Inscription { spot, spread: None, text, is_glyph: true };
        let _ = self.write(&with(format!("[{text}]")), Style::new().bold())
            || self.write(&with(text.replace(' ', "●")), Style::new().bold().underlined())
            || self.write(&with("●".to_owned()), Style::new().bold());
    }

    /// Draws a badge on a cell that is pointed at, showing the cell's own text if it has any.
    fn write_pointed(&mut self, spot: Spot) {
        let text = self.text_on(spot).unwrap_or(POINT.to_owned());
        let style = self.look.on(Ink::Point).bold();
        let badges = [format!(" {text} "), format!("{text:2}"), text, POINT.to_owned()];
        for text in badges {
            if self.write(&Inscription { spot, spread: None, text, is_glyph: true }, style) {
                break;
            }
        }
    }

    fn text_on(&self, spot: Spot) -> Option<String> {
        let found = self.scene.inscriptions.iter().find(|inscription| inscription.spot == spot);
        found.map(|inscription| inscription.text.clone())
    }

    /// Writes `inscription` if there is room, and returns whether there was.
    fn write(&mut self, inscription: &Inscription, emphasis: Style) -> bool {
        let ink = self.scene.square(inscription.spot).ink.on_screen(true);
        let Some(place) = self.place_for(inscription, ink) else { return false };
        let style = match ink {
            Ink::Current => self.look.highlight().bold(),
            Ink::Defect | Ink::Fault => self.look.on(ink).bold(),
            _ => self.look.on(ink),
        };
        self.buffer.set_string(place.x, place.y, &inscription.text, style.patch(emphasis));
        self.taken.extend(place.positions());
        true
    }

    /// Finds a place inside the piece that touches no other text. Failing that, a glyph (but not a
    /// number) may touch other text.
    fn place_for(&self, inscription: &Inscription, ink: Ink) -> Option<Rect> {
        let Placement { area, metrics, .. } = self.placement;
        let width = text::width(&inscription.text) as u16;
        let middle = self.placement.middle(inscription.spot).y;
        let rows = [middle].into_iter().chain(self.placement.rows_of(inscription.spot));
        let places = metrics.rooms_for(inscription).flat_map(|room| {
            let indent = (room.width as u16).checked_sub(width).map(|slack| slack / 2);
            let x = indent.map(|indent| area.x + room.x as u16 + indent);
            rows.clone().filter_map(move |y| Some(Rect::new(x?, y, width, 1)))
        });
        let touches_text = |place: Rect| {
            let mut xs = place.x.saturating_sub(1)..=place.right();
            xs.any(|x| self.taken.contains(&Position::new(x, place.y)))
        };
        let mut inside = places.filter(|&place| self.lies_on(place, ink));
        let clear = inside.clone().find(|&place| !touches_text(place));
        clear.or_else(|| inside.next().filter(|_| inscription.is_glyph))
    }

    /// Whether text at `place` would hide only pixels of `ink`.
    fn lies_on(&self, place: Rect, ink: Ink) -> bool {
        self.canvas.is_none_or(|canvas| {
            place.positions().all(|position| canvas.halves(position) == [ink; 2])
        })
    }
}
