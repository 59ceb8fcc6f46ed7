//! The one board renderer: it turns any scene into characters.

mod half_blocks;
mod inscriptions;
mod outlines;
mod rulers;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;

use super::kit::Look;
use crate::replay::Numbers;
use crate::scene::{Scene, View};
use crate::tui::layout::{Painter, Placement};

/// A scene as large as fits in the middle of a pane. It is rendered to the whole pane, after the
/// border, because the column ruler may have to lie in the border.
pub struct Picture<'a> {
    look: Look,
    scene: &'a Scene,
    has_rulers: bool,
}

impl<'a> Picture<'a> {
    pub fn new(look: Look, scene: &'a Scene) -> Self {
        Self { look, scene, has_rulers: true }
    }

    pub fn rulers(self, has_rulers: bool) -> Self {
        Self { has_rulers, ..self }
    }

    /// Which trominoes of `view` have room for their numbers in `pane`.
    pub fn numbers(look: Look, view: View, pane: Rect) -> Numbers {
        let painter = look.settings.painter();
        let placement = Placement::in_pane(pane, view.size(), painter);
        placement
            .map_or(Numbers::None, |placement| inscriptions::numbers(painter, placement.metrics))
    }
}

impl Widget for Picture<'_> {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        let painter = self.look.settings.painter();
        let place = if self.has_rulers { Placement::in_pane } else { Placement::without_rulers };
        let Some(placement) = place(pane, self.scene.size(), painter) else { return };
        paint(self.look, self.scene, placement, buffer);
        if self.has_rulers {
            rulers::BoardRulers { look: self.look, scene: self.scene, placement }
                .render(pane, buffer);
        }
    }
}

/// Paints `scene` at a place that has already been chosen.
pub fn paint(look: Look, scene: &Scene, placement: Placement, buffer: &mut Buffer) {
    match look.settings.painter() {
        Painter::HalfBlocks => half_blocks::paint(look.settings.theme, scene, placement, buffer),
        Painter::Outlines => outlines::paint(look, scene, placement, buffer),
    }
    inscriptions::write(look, scene, placement, buffer);
}
