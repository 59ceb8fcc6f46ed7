//! What the colours of a board stand for, and at what scale it is seen.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::canvas::Canvas;
use crate::app::Colours;
use crate::notation::Notation;
use crate::scene::{Colouring, Hue, Ink, View};
use crate::text::{Phrase, Term};
use crate::tiling::Quadrant;

/// The pane's name, with the scale of an overview.
pub fn title(canvas: &Canvas, pane: Rect, name: Term, view: View) -> String {
    match view.zoom() {
        0 => canvas.term(name).to_owned(),
        zoom if pane.width >= 66 => {
            format!(
                "{}, {}",
                canvas.term(name),
                canvas.say(Phrase::Scale { size: Notation::size(zoom) })
            )
        }
        zoom => format!("{} 1:{}", canvas.term(name), Notation::side(zoom)),
    }
}

/// A key to the colouring, in at most `room` columns.
pub fn colours(canvas: &Canvas, view: View, room: usize) -> Line<'static> {
    let swatch = |text: String, hue| Span::styled(text, canvas.theme.on(Ink::Piece(hue)));
    let (name, swatches): (_, Vec<_>) = match canvas.settings.colouring {
        _ if canvas.settings.colours == Colours::None => (Term::Finished, Vec::new()),
        Colouring::Three => (Term::ThreeColours, Vec::new()),
        Colouring::Orientation => {
            let corner =
                |quadrant: Quadrant| format!(" {} ", ['┘', '└', '┐', '┌'][quadrant as usize]);
            (
                Term::Orientation,
                Quadrant::ALL
                    .map(|quadrant| swatch(corner(quadrant), Hue::facing(quadrant)))
                    .into(),
            )
        }
        Colouring::Level => {
            let levels =
                (1..=view.squares().ilog2()).map(|above| (view.zoom() + above, above == 1));
            (
                Term::Level,
                levels
                    .map(|(level, finest)| {
                        swatch(format!("{level:>2} "), Hue::of_level(level, finest))
                    })
                    .collect(),
            )
        }
    };
    let mut line =
        Line::from(if name == Term::Level && swatches.is_empty() { "" } else { canvas.term(name) });
    if !swatches.is_empty() {
        line.push_span(" ");
        line.spans.extend(swatches);
    }
    if line.width() > room {
        line.spans.drain(..line.spans.len().min(2));
    }
    line
}
