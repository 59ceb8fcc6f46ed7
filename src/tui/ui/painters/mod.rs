//! The renderer for all boards, which turns a scene into characters.

mod inscriptions;
mod outlines;
mod rulers;
mod tiles;

pub use outlines::outline_sample;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;
use tiles::Canvas;

use super::kit::Look;
use crate::replay::{Leg, Numbers};
use crate::scene::{Scene, View};
use crate::tui::layout::{MIN_PITCH_FOR_NUMBERS, MIN_PITCH_FOR_TEXT, Painter, Placement};

/// A widget that draws a scene centred in a pane, as large as fits. Render it to the whole pane,
/// after the border, because the column ruler may have to overwrite the border.
pub struct Picture<'a> {
    pub look: Look,
    pub scene: &'a Scene,
    /// Whether to show the numbers of the rows and columns.
    pub has_rulers: bool,
    /// The animated frame that is moving from one sub-board to another.
    pub moving_frame: Option<Leg>,
}

impl<'a> Picture<'a> {
    /// Creates a picture with rulers.
    pub fn new(look: Look, scene: &'a Scene) -> Self {
        Self { look, scene, has_rulers: true, moving_frame: None }
    }

    /// Returns which of the `wanted` numbers, up to `largest`, to show when `view` is in `pane`.
    /// All are shown only if each fits in one cell, because longer numbers would cover the picture.
    pub fn numbers(look: Look, view: View, pane: Rect, wanted: Numbers, largest: u128) -> Numbers {
        let placement = Placement::in_pane(pane, view.size(), look.settings.painter());
        let digits = largest.checked_ilog10().unwrap_or(0) as usize + 1;
        match placement.map_or(0, |at| at.metrics.pitch) {
            ..MIN_PITCH_FOR_TEXT => Numbers::None,
            pitch if pitch >= MIN_PITCH_FOR_NUMBERS && pitch > digits => wanted,
            _ => Numbers::Current,
        }
    }
}

impl Widget for Picture<'_> {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        let Self { look, scene, .. } = self;
        let painter = look.settings.painter();
        let place = if self.has_rulers { Placement::in_pane } else { Placement::without_rulers };
        let Some(placement) = place(pane, scene.size(), painter) else { return };
        if self.has_rulers {
            rulers::BoardRulers { look, scene, placement }.render(pane, buffer);
        }
        match look.settings.palette().filter(|_| painter == Painter::Tiles) {
            Some(palette) => {
                let mut canvas = Canvas::of(scene, placement);
                if let Some(leg) = self.moving_frame {
                    canvas.add_moving_frame(scene.view(), leg);
                }
                canvas.show(palette, buffer);
                inscriptions::write(look, scene, placement, Some(&canvas), buffer);
            }
            None => {
                outlines::paint(look, scene, placement, buffer);
                inscriptions::write(look, scene, placement, None, buffer);
            }
        }
    }
}
