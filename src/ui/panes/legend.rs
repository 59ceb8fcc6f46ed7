//! What the colours of a board stand for, and at what scale it is seen.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::app::Colours;
use crate::notation::Notation;
use crate::scene::{Colouring, Hue, Ink, View};
use crate::text::{Phrase, Term};
use crate::tiling::Quadrant;
use crate::ui::kit::Look;

/// From this width, a pane's title has room to give the scale in words.
const MIN_WIDTH_FOR_WORDS: u16 = 66;

/// The pane's name, with the scale of an overview.
pub fn title(look: Look, pane: Rect, name: Term, view: View) -> String {
    let name = look.term(name);
    match view.block_level() {
        0 => name.to_owned(),
        level if pane.width >= MIN_WIDTH_FOR_WORDS => {
            format!("{name}, {}", look.say(Phrase::Scale { size: Notation::size(level) }))
        }
        level => format!("{name} 1:{}", Notation::side(level)),
    }
}

/// A key to the colouring. Its name is left out if it would not fit into `room` columns.
pub fn colours(look: Look, view: View, room: usize) -> Line<'static> {
    let swatch = |text: String, hue| Span::styled(text, look.theme.on(Ink::Piece(hue)));
    let named = |name, swatches: Vec<Span<'static>>| {
        let has_swatches = !swatches.is_empty();
        let mut line = Line::from(swatches);
        let name = Span::raw(format!("{} ", look.term(name)));
        if has_swatches && name.width() + line.width() <= room {
            line.spans.insert(0, name);
        }
        line
    };
    match look.settings.colouring {
        _ if look.settings.colours == Colours::None => look.term(Term::Finished).into(),
        Colouring::Three => look.term(Term::ThreeColours).into(),
        Colouring::Orientation => {
            let corners = Quadrant::ALL.into_iter().zip(['┘', '└', '┐', '┌']);
            let swatches = corners
                .map(|(lacking, corner)| swatch(format!(" {corner} "), Hue::facing(lacking)));
            named(Term::Orientation, swatches.collect())
        }
        Colouring::Level => {
            let finest = view.block_level() + 1;
            let levels = finest..finest + view.size().longer_side().ilog2();
            let swatches = levels
                .map(|level| swatch(format!("{level:>2} "), Hue::of_level(level, level == finest)));
            named(Term::Level, swatches.collect())
        }
    }
}
