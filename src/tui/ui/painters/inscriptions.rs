//! Writes the numbers and glyphs on a painted board.

use std::collections::HashSet;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

use crate::replay::Numbers;
use crate::scene::{Ink, Inscription, Metrics, Scene, Spot};
use crate::text;
use crate::tui::layout::{COMFORTABLE_PITCH, Placement};
use crate::tui::ui::kit::Look;

/// What stands on a cell that is pointed at, and has no text of its own.
const POINT: &str = "◆";

/// Which of the `wanted` numbers are shown, where they go up to `largest`. They are all shown only
/// if each has room in one cell with a gap after it, because more would cover the picture.
pub fn numbers(wanted: Numbers, metrics: Metrics, largest: u128) -> Numbers {
    let digits = largest.checked_ilog10().unwrap_or(0) as usize + 1;
    match metrics.pitch {
        ..COMFORTABLE_PITCH => Numbers::None,
        pitch
            if pitch > digits && (pitch > COMFORTABLE_PITCH || wanted == Numbers::OnEveryCell) =>
        {
            wanted
        }
        _ => Numbers::Current,
    }
}

/// Writes each inscription that has room, if it can outside the characters that a frame `wants`.
/// Returns the characters that it has taken.
pub fn write(
    look: Look,
    scene: &Scene,
    placement: Placement,
    wants: &HashSet<Position>,
    buffer: &mut Buffer,
) -> HashSet<Position> {
    let mut scribe = Scribe { look, scene, placement, wants, taken: HashSet::new(), buffer };
    // A character is two pixels high.
    if placement.metrics.pitch >= COMFORTABLE_PITCH {
        let named = scene.named().filter(|spot| !scene.points().contains(spot));
        if let Some(spot) = named {
            scribe.write_named(spot);
        }
        for &spot in scene.points() {
            scribe.write_pointed(spot);
        }
        let is_written = |spot| Some(spot) == named || scene.points().contains(&spot);
        let others = scene.inscriptions.iter().filter(|own| !is_written(own.spot));
        for inscription in
            others.clone().filter(|own| own.is_glyph).chain(others.filter(|own| !own.is_glyph))
        {
            scribe.write(inscription, Style::new());
        }
    } else {
        for &spot in scene.points() {
            let middle = placement.middle(spot);
            scribe.buffer.set_string(middle.x, middle.y, POINT, look.styles.on(Ink::Point));
        }
    }
    scribe.taken
}

struct Scribe<'a> {
    look: Look,
    scene: &'a Scene,
    placement: Placement,
    wants: &'a HashSet<Position>,
    taken: HashSet<Position>,
    buffer: &'a mut Buffer,
}

impl Scribe<'_> {
    /// The cell that a line of the code names keeps its colour, and has its text in brackets. Where
    /// those have no room, it is underlined.
    fn write_named(&mut self, spot: Spot) {
        let own = self.scene.inscriptions.iter().find(|inscription| inscription.spot == spot);
        let text = own.map_or(" ", |inscription| &inscription.text);
        let with = |text| Inscription { spot, spread: None, text, is_glyph: true };
        let _ = self.write(&with(format!("[{text}]")), Style::new().bold())
            || self.write(&with(text.replace(' ', "●")), Style::new().bold().underlined())
            || self.write(&with("●".to_owned()), Style::new().bold());
    }

    /// A cell that is pointed at has a badge, with its own text on it if it has any.
    fn write_pointed(&mut self, spot: Spot) {
        let own = self.scene.inscriptions.iter().find(|inscription| inscription.spot == spot);
        let text = own.map_or(POINT, |inscription| &inscription.text);
        let style = self.look.styles.on(Ink::Point).bold();
        let badges = [format!(" {text} "), format!("{text:2}"), text.to_owned(), POINT.to_owned()];
        badges.into_iter().any(|text| {
            self.write(&Inscription { spot, spread: None, text, is_glyph: true }, style)
        });
    }

    /// Returns whether it found room.
    fn write(&mut self, inscription: &Inscription, emphasis: Style) -> bool {
        let Some(place) = self.place_for(inscription) else { return false };
        let spot = inscription.spot;
        let ink = self.scene.square(spot).ink;
        let style = match self.placement.metrics.shown(ink, self.scene.view().in_phase(spot)) {
            Ink::Current => self.look.styles.highlight().bold(),
            ink @ (Ink::Defect | Ink::Fault) => self.look.styles.on(ink).bold(),
            ink => self.look.styles.on(ink),
        };
        self.buffer.set_string(place.x, place.y, &inscription.text, style.patch(emphasis));
        self.taken.extend(place.positions());
        true
    }

    /// The place nearest to the middle that is inside its piece, and touches no other text.
    fn place_for(&self, inscription: &Inscription) -> Option<Rect> {
        let Placement { area, metrics, .. } = self.placement;
        let width = text::width(&inscription.text) as u16;
        let middle = self.placement.middle(inscription.spot).y;
        let rows = self.placement.rows_of(inscription.spot);
        // A frame takes no more than the outermost character, so one step aside is enough.
        let rows =
            [middle, middle + 1, middle.saturating_sub(1)].into_iter().filter(|y| rows.contains(y));
        let places = metrics.rooms_for(inscription).flat_map(|room| {
            let slack = (room.width as u16).checked_sub(width);
            let indents = slack.into_iter().flat_map(|slack| {
                let centred = slack / 2;
                [centred, centred + 1, centred.saturating_sub(1)]
                    .into_iter()
                    .filter(move |&own| own <= slack)
            });
            let xs = indents.map(move |indent| area.x + room.x as u16 + indent);
            rows.clone().flat_map(move |y| xs.clone().map(move |x| Rect::new(x, y, width, 1)))
        });
        let touches_text = |place: &Rect| {
            let beside = [place.x.saturating_sub(1), place.right()];
            let xs = (place.x..place.right()).chain(beside);
            xs.into_iter().any(|x| self.taken.contains(&Position::new(x, place.y)))
        };
        let is_in_the_way = |place: &Rect| place.positions().any(|own| self.wants.contains(&own));
        let mut clear = places.clone().filter(|place| !touches_text(place));
        let best = clear.clone().find(|place| !is_in_the_way(place)).or_else(|| clear.next());
        best.or_else(|| places.clone().next().filter(|_| inscription.is_glyph))
    }
}
