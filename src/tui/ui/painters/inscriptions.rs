//! Writes the numbers and glyphs on a painted board, where they have room.

use std::collections::HashSet;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

use super::tiles::{self, Canvas};
use crate::replay::Numbers;
use crate::scene::{Ink, Inscription, Metrics, Scene, Spot};
use crate::text;
use crate::tui::layout::{MIN_PITCH_FOR_GAPS, MIN_PITCH_FOR_NUMBERS, Placement};
use crate::tui::ui::kit::Look;

/// What stands on a cell that is pointed at, and has no text of its own.
const POINT: &str = "◆";

/// Which of the `wanted` numbers are shown, where they go up to `largest`. They are all shown only
/// if each has room in one cell, because more would cover the picture.
pub fn numbers(wanted: Numbers, metrics: Metrics, largest: u128) -> Numbers {
    let digits = largest.checked_ilog10().unwrap_or(0) as usize + 1;
    match metrics.pitch {
        ..=MIN_PITCH_FOR_GAPS => Numbers::None,
        pitch if pitch >= MIN_PITCH_FOR_NUMBERS && pitch > digits => wanted,
        _ => Numbers::Current,
    }
}

/// Writes each inscription that has room. Tiles have a `canvas`, and outlines have none.
pub fn write(
    look: Look,
    scene: &Scene,
    placement: Placement,
    canvas: Option<&Canvas>,
    buffer: &mut Buffer,
) {
    if placement.metrics.pitch < MIN_PITCH_FOR_GAPS {
        // A square is half a character, so only a point is worth hiding two of them.
        for &spot in scene.points() {
            let middle = placement.middle(spot);
            buffer.set_string(middle.x, middle.y, POINT, look.styles.on(Ink::Point));
        }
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
    let is_written = |spot| Some(spot) == named || scene.points().contains(&spot);
    let others = scene.inscriptions.iter().filter(|own| !is_written(own.spot));
    let (glyphs, numbers): (Vec<_>, Vec<_>) = others.partition(|own| own.is_glyph);
    for inscription in glyphs.into_iter().chain(numbers) {
        writer.write(inscription, Style::new());
    }
}

struct TextWriter<'a> {
    look: Look,
    scene: &'a Scene,
    placement: Placement,
    canvas: Option<&'a Canvas>,
    /// The characters that hold text already.
    taken: HashSet<Position>,
    buffer: &'a mut Buffer,
}

impl TextWriter<'_> {
    /// The cell that a line of the code names keeps its colour, and has its text in brackets. Where
    /// those have no room, it is underlined.
    fn write_named(&mut self, spot: Spot) {
        let text = self.text_on(spot).unwrap_or(" ".to_owned());
        let with = |text| Inscription { spot, spread: None, text, is_glyph: true };
        let _ = self.write(&with(format!("[{text}]")), Style::new().bold())
            || self.write(&with(text.replace(' ', "●")), Style::new().bold().underlined())
            || self.write(&with("●".to_owned()), Style::new().bold());
    }

    /// A cell that is pointed at has a badge, with its own text on it if it has any.
    fn write_pointed(&mut self, spot: Spot) {
        let text = self.text_on(spot).unwrap_or(POINT.to_owned());
        let style = self.look.styles.on(Ink::Point).bold();
        let badges = [format!(" {text} "), format!("{text:2}"), text, POINT.to_owned()];
        let is_written = badges.into_iter().any(|text| {
            self.write(&Inscription { spot, spread: None, text, is_glyph: true }, style)
        });
        if !is_written {
            // Someone is talking about this cell, so it is marked even at the cost of a frame.
            let middle = self.placement.middle(spot);
            self.buffer.set_string(middle.x, middle.y, POINT, style);
        }
    }

    fn text_on(&self, spot: Spot) -> Option<String> {
        let own = self.scene.inscriptions.iter().find(|inscription| inscription.spot == spot);
        own.map(|inscription| inscription.text.clone())
    }

    /// Returns whether it found room.
    fn write(&mut self, inscription: &Inscription, emphasis: Style) -> bool {
        let ink = self.scene.square(inscription.spot).ink;
        let ink = if self.canvas.is_some() { tiles::shown(ink, self.placement) } else { ink };
        let Some(place) = self.place_for(inscription, ink) else { return false };
        let style = match ink {
            Ink::Current => self.look.styles.highlight().bold(),
            Ink::Defect | Ink::Fault => self.look.styles.on(ink).bold(),
            _ => self.look.styles.on(ink),
        };
        if !self.lies_on(place, &[ink]) {
            // The square grows by half a row over its whole width, so that it keeps a straight edge.
            let square = self.placement.metrics.square(inscription.spot);
            let x = self.placement.area.x + square.x as u16;
            self.buffer.set_string(x, place.y, " ".repeat(square.width), self.look.styles.on(ink));
        }
        self.buffer.set_string(place.x, place.y, &inscription.text, style.patch(emphasis));
        self.taken.extend(place.positions());
        true
    }

    /// A place inside the piece that touches no other text. A glyph that finds none may take a
    /// part of the gap, and may touch other text, but it never breaks a frame.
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
        let clear =
            places.clone().find(|&place| self.lies_on(place, &[ink]) && !touches_text(place));
        let is_tolerable = |&place: &Rect| self.lies_on(place, &[ink, Ink::Backdrop]);
        clear.or_else(|| places.filter(|_| inscription.is_glyph).find(is_tolerable))
    }

    /// Whether text at `place` would hide only pixels of these `inks`.
    fn lies_on(&self, place: Rect, inks: &[Ink]) -> bool {
        self.canvas.is_none_or(|canvas| {
            let mut pixels = place.positions().flat_map(|position| canvas.halves(position));
            pixels.all(|pixel| inks.contains(&pixel))
        })
    }
}
